//! An attribute that the type does not have.

use super::{is_certain, unless_certain};
use crate::catalog::{Catalog, ResourceType};
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::{ReferenceState, Stack};
use crate::source::Span;
use crate::template::{Item, Reference, ReferenceKind};
use crate::value::{Truth, python};

pub static CODE: Code = Code {
    name: "unknown-attribute",
    explanation: "`get_attr` or `Fn::GetAtt` reads an attribute that the resource's built-in type does not have. \
        For AWS's types, a name that resembles no known one is only a warning, since AWS may have added it.",
};

pub(super) fn check(stack: &Stack, catalog: &Catalog) -> Vec<Diagnostic> {
    let uses = stack.template.references.iter().zip(&stack.references);
    let check_use = |(reference, state): (&Reference, &ReferenceState)| {
        let (ReferenceKind::Attribute, Item::Resource(target)) = (reference.kind, state.target?) else { return None };
        let facts = catalog.find(&stack.resources[target].resolved_type).filter(|facts| !facts.open_attributes)?;
        let written = reference.selectors().first()?;
        let name = Some(stack.evaluate(written)).filter(|name| name.is_known() && !name.is_null())?;
        let name = &Some(python::text(&name)).filter(|name| !facts.attributes.contains_key(name.as_str()))?;
        let problem = problem(facts, name, written.span).suggesting(name, facts.attributes.keys());
        let owner = reference.site.owner;
        let is_external = matches!(owner, Item::Resource(index) if stack.resources[index].external);
        let is_read = state.taken.and(stack.enabled(owner)) == Truth::True && !is_external;
        Some(unless_certain(problem, is_read && is_certain(stack, target, facts)))
    };
    uses.filter_map(check_use).collect()
}

pub(in crate::checks) fn problem(facts: &ResourceType, name: &str, span: Span) -> Diagnostic {
    let names: Vec<&str> = facts.offered_attributes().map(|(name, _)| name).collect();
    let hint = if names.is_empty() { "It has none.".into() } else { format!("It has: {}.", names.join(", ")) };
    Diagnostic::error(&CODE, span, format!("`{}` has no attribute `{name}`", facts.name)).with_hint(hint)
}

#[cfg(test)]
mod tests {
    use super::super::problems_of;
    use super::CODE;

    fn problems(type_name: &str, read: &str) -> Vec<String> {
        problems_of(&CODE, &format!("r: {{type: '{type_name}'}}, user: {{type: My::Type, properties: {{p: {read}}}}}"))
    }

    #[test]
    fn finds_a_name_that_the_type_lacks() {
        let message = "`OS::Neutron::Net` has no attribute `address`";
        assert_eq!(problems("OS::Neutron::Net", "{get_attr: [r, address]}"), [format!("error: {message}")]);
        assert_eq!(
            problems("OS::Neutron::Net", "{if: [false, {get_attr: [r, address]}, 1]}"),
            [format!("warning: {message}")]
        );
    }

    #[test]
    fn accepts_known_names_and_open_types() {
        assert!(problems("OS::Neutron::Net", "[{get_attr: [r, show, x]}, {get_attr: [r]}]").is_empty());
        assert!(problems("OS::Heat::SoftwareDeployment", "{get_attr: [r, result]}").is_empty());
        assert!(problems("My::Type", "{get_attr: [r, anything]}").is_empty());
    }
}
