//! A required property that is not given.

use super::schema::Walk;
use crate::catalog::{Property, ResourceType};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::value::Value;

pub static CODE: Code =
    Code { name: "missing-property", explanation: "A resource lacks a property that its built-in type requires." };

pub(super) fn check(walk: &Walk, name: &str, property: &Property, map: &Value, span: Span) -> Option<Diagnostic> {
    let is_given =
        || [Some(name), property.old_name.as_deref()].into_iter().flatten().any(|name| map.get(name).is_some());
    if !property.required || property.moved || !property.default.is_null() || is_given() {
        return None;
    }
    Some(problem(walk.facts, &walk.path, name, property, span))
}

/// `path` leads to the map that lacks the property.
pub(in crate::checks) fn problem(
    facts: &ResourceType,
    path: &str,
    name: &str,
    property: &Property,
    span: Span,
) -> Diagnostic {
    let place = if path.is_empty() { String::new() } else { format!(" under `{path}`") };
    let problem = Diagnostic::error(&CODE, span, format!("`{}` needs the property `{name}`{place}", facts.name));
    problem.with_hint(format!("Add `{name}` ({}).", property.kind.name()))
}

#[cfg(test)]
mod tests {
    use super::super::problems_of;
    use super::CODE;

    #[test]
    fn finds_required_properties_at_any_depth() {
        assert_eq!(
            problems_of(&CODE, "p: {type: OS::Neutron::Port, properties: {allowed_address_pairs: [{}]}}"),
            [
                "error: `OS::Neutron::Port` needs the property `network`",
                "error: `OS::Neutron::Port` needs the property `ip_address` under `allowed_address_pairs[0]`"
            ]
        );
    }

    #[test]
    fn accepts_an_old_name_and_an_external_resource() {
        let resources =
            "a: {type: OS::Neutron::Port, properties: {network_id: n}}, b: {type: OS::Neutron::Port, external_id: x}";
        assert!(problems_of(&CODE, resources).is_empty());
    }
}
