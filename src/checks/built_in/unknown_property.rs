//! A property that the type does not have.

use super::schema::Walk;
use crate::catalog::{Property, Status};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Named, Span};

pub static CODE: Code = Code {
    name: "unknown-property",
    explanation: "A resource has a property that its built-in type does not have, or that Heat does not implement. \
        It is only a warning where Heat would not notice before it creates the resource.",
};

pub(super) fn check(walk: &Walk, schema: &Named<Property>, key: &str, span: Span) -> Option<Diagnostic> {
    let type_name = &walk.facts.name;
    let path = &walk.path;
    let place = if path.is_empty() { String::new() } else { format!(" under `{path}`") };
    if schema.get(key).is_some_and(|property| property.unimplemented) {
        return Some(unimplemented(walk, key, span));
    } else if schema.contains_key(key) {
        return None;
    }
    let current = || schema.iter().filter(|(_, property)| property.status != Status::Hidden).map(|(name, _)| &**name);
    let hint = match current().collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => "It takes none.".into(),
        names => format!("It takes: {names}."),
    };
    let problem = Diagnostic::error(&CODE, span, format!("`{type_name}` has no property `{key}`{place}"));
    Some(problem.with_hint(hint).suggesting(key, current()))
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
