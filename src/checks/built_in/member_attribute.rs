//! An attribute that is read from a group, and that its members' built-in type does not have.

use super::{unknown_attribute, unless_certain};
use crate::catalog::Catalog;
use crate::diagnostic::Diagnostic;
use crate::dialect::GroupKind;
use crate::eval::Stack;
use crate::template::{Expr, Item, Reference, ReferenceKind};
use crate::value::Truth;

pub(super) fn check(stack: &Stack, catalog: &Catalog) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (reference, state) in stack.template.references.iter().zip(&stack.references) {
        let (ReferenceKind::Attribute, Some(Item::Resource(holder))) = (reference.kind, state.target) else { continue };
        let Some(members) = stack.resources[holder].nested.stack() else { continue };
        let is_certain = state.taken.and(stack.enabled(reference.site.owner)) == Truth::True;
        if members.group.is_some_and(|group| group.kind == GroupKind::Scaling) {
            // In an output, this breaks only that output.
            let fails_stack = is_certain && matches!(reference.site.owner, Item::Resource(_));
            problems.extend(check_scaling(reference, catalog).map(|problem| unless_certain(problem, fails_stack)));
        }
        let Some(read) = members.group.and_then(|group| member_read(group.kind, reference)) else { continue };
        let lacking = members.template.resources.keys().zip(&members.resources).find_map(|(name, member)| {
            let facts = catalog.find(&member.resolved_type)?;
            let is_read = read.member.is_none_or(|member| member == &**name);
            (is_read && !facts.open_attributes && !facts.attributes.contains_key(read.attribute)).then_some(facts)
        });
        if let Some(facts) = lacking {
            let names: Vec<&str> = facts.attributes.keys().map(|name| &**name).collect();
            let message = format!(
                "The group's members are of the type `{}`, which has no attribute `{}`",
                facts.name, read.attribute
            );
            let problem = Diagnostic::error(&unknown_attribute::CODE, read.written.span, message)
                .with_hint(format!("It has: {}.", names.join(", ")));
            problems.push(unless_certain(problem, is_certain));
        }
    }
    problems
}

/// Unlike other groups, a scaling group does not hand an attribute's name on to its members.
fn check_scaling(reference: &Reference, catalog: &Catalog) -> Option<Diagnostic> {
    let written = reference.selectors().first()?;
    let name = written.as_str()?;
    if name.starts_with("resource.") || catalog.find("OS::Heat::AutoScalingGroup")?.attributes.contains_key(name) {
        return None;
    }
    let problem =
        Diagnostic::error(&unknown_attribute::CODE, written.span, format!("A scaling group has no attribute `{name}`"));
    Some(problem.with_hint(format!("To read it from each member, write `outputs_list, {name}`.")))
}

struct Read<'a> {
    /// `None` for every member.
    member: Option<&'a str>,
    attribute: &'a str,
    written: &'a Expr,
}

fn member_read(kind: GroupKind, reference: &Reference) -> Option<Read<'_>> {
    let first = reference.selectors().first()?;
    let key = first.as_str()?;
    let second = |member| {
        let written = reference.selectors().get(1)?;
        Some(Read { member, attribute: written.as_str()?, written })
    };
    if let Some(path) = key.strip_prefix("resource.") {
        return match path.split_once('.') {
            Some((member, attribute)) => Some(Read { member: Some(member), attribute, written: first }),
            None => second(Some(path)),
        };
    }
    match (kind, key) {
        (GroupKind::Scaling, "outputs" | "outputs_list") | (GroupKind::Counted | GroupKind::Chain, "attributes") => {
            second(None)
        }
        (GroupKind::Scaling | GroupKind::Deployments(_), _) | (_, "refs" | "refs_map" | "removed_rsrc_list") => None,
        _ => Some(Read { member: None, attribute: key, written: first }),
    }
}

#[cfg(test)]
mod tests {
    use super::super::{problems_of, unknown_attribute};

    fn count(size: usize, path: &str) -> usize {
        let group = format!("{{count: {size}, resource_def: {{type: OS::Heat::RandomString}}}}");
        let user = format!("u: {{type: OS::Heat::Value, properties: {{value: {{get_attr: [g, {path}]}}}}}}");
        problems_of(
            &unknown_attribute::CODE,
            &format!("g: {{type: OS::Heat::ResourceGroup, properties: {group}}}, {user}"),
        )
        .len()
    }

    #[test]
    fn knows_each_way_to_read_a_member() {
        for path in ["NAME", "attributes, NAME", "resource.1.NAME", "resource.1, NAME"] {
            assert_eq!(count(2, &path.replace("NAME", "valeu")), 1, "{path}");
            assert_eq!(count(2, &path.replace("NAME", "value")), 0, "{path}");
        }
        assert_eq!(count(0, "valeu") + count(2, "refs") + count(2, "resource.0"), 0);
    }

    #[test]
    fn a_scaling_group_hands_no_attribute_on() {
        let text = "resources:
  g: {type: OS::Heat::AutoScalingGroup, properties: {min_size: 1, max_size: 1, resource: {type: OS::Heat::RandomString}}}
  u: {type: OS::Heat::Value, properties: {value: {get_attr: [g, «value»]}}}
outputs: {o: {value: {get_attr: [g, «value»]}}}";
        let found = crate::checks::fixture::check(&unknown_attribute::CODE, text);
        assert!(found[0].is_error() && !found[1].is_error());
    }
}
