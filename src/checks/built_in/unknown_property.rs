//! A property that the type does not have.

use super::schema::Walk;
use crate::catalog::{Property, ResourceType, Status};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Named, Span};

pub static CODE: Code = Code {
    name: "unknown-property",
    explanation: "A resource has a property that its built-in type does not have, or that Heat does not implement. \
        It is only a warning where Heat would not notice before it creates the resource, and for a name in one of AWS's \
        types that resembles no known one, since AWS may have added it.",
};

pub(super) fn check(walk: &Walk, schema: &Named<Property>, key: &str, span: Span) -> Option<Diagnostic> {
    if schema.get(key).is_some_and(|property| property.unimplemented) {
        return Some(unimplemented(walk, key, span));
    } else if schema.contains_key(key) {
        return None;
    }
    Some(problem(walk.facts, &walk.path, schema, key, span).suggesting(key, current_names(schema)))
}

fn current_names(schema: &Named<Property>) -> impl Iterator<Item = &str> {
    schema.iter().filter(|(_, property)| property.status != Status::Hidden).map(|(name, _)| &**name)
}

/// `path` leads to the map that has the key.
pub(in crate::checks) fn problem(
    facts: &ResourceType,
    path: &str,
    schema: &Named<Property>,
    key: &str,
    span: Span,
) -> Diagnostic {
    let place = if path.is_empty() { String::new() } else { format!(" under `{path}`") };
    let hint = match current_names(schema).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => "It takes none.".into(),
        names => format!("It takes: {names}."),
    };
    Diagnostic::error(&CODE, span, format!("`{}` has no property `{key}`{place}", facts.name)).with_hint(hint)
}

pub(super) fn unimplemented(walk: &Walk, name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(&CODE, span, format!("Heat does not implement `{name}` of `{}`", walk.facts.name))
        .with_hint("Remove it.")
}

#[cfg(test)]
mod tests {
    use super::super::problems_of;
    use super::CODE;

    #[test]
    fn finds_misspelt_names_at_any_depth() {
        let server = "s: {type: OS::Nova::Server, properties: {flavor: f, nmae: a, networks: [{prot: p}]}}";
        assert_eq!(
            problems_of(&CODE, server),
            [
                "error: `OS::Nova::Server` has no property `nmae`",
                "error: `OS::Nova::Server` has no property `prot` under `networks[0]`"
            ]
        );
    }

    #[test]
    fn only_warns_of_what_validation_does_not_reach() {
        for resources in [
            "n: {type: OS::Neutron::Net, condition: false, properties: {nmae: a}}",
            "n: {type: OS::Quantum::Net, properties: {nmae: a}}",
            "s: {type: OS::Nova::Server, properties: {flavor: f, networks: {if: [true, [], [{prot: p}]]}}}",
            "p: {type: My::Port}, s: {type: OS::Nova::Server, properties: {flavor: f, networks: [{prot: {get_resource: p}}]}}",
        ] {
            assert!(matches!(&problems_of(&CODE, resources)[..], [only] if only.starts_with("warning")), "{resources}");
        }
    }

    #[test]
    fn leaves_custom_and_empty_types_alone() {
        let resources = "a: {type: My::Type, properties: {x: 1}}, b: {type: OS::Heat::None, properties: {x: 1}}";
        assert!(problems_of(&CODE, resources).is_empty());
    }
}
