//! The templates that a resource holds, or would hold with other values.

use std::rc::Rc;

use crate::eval::Stack;
use crate::source::{HashSet, resolve_path};

/// One instance of each template file that a resource holds, with the number of groups in between.
///
/// A resource that is off, or an empty group, holds none, so its template is looked for among the `known` stacks.
pub(super) fn nested_templates<'s>(
    stack: &'s Stack,
    resource: usize,
    known: &'s [Rc<Stack>],
) -> Vec<(&'s Rc<Stack>, usize)> {
    let mut found: Vec<(&Rc<Stack>, usize)> = Vec::new();
    let mut seen = HashSet::default();
    let mut pending = Vec::from_iter(stack.resources[resource].nested.stack().map(|child| (child, 0)));
    while let Some((child, groups)) = pending.pop() {
        if child.group.is_some() {
            let members = child.resources.iter().rev().filter_map(|member| member.nested.stack());
            pending.extend(members.filter(|member| seen.insert(member.id)).map(|member| (member, groups + 1)));
        } else if !found.iter().any(|(other, _)| other.template.file.id == child.template.file.id) {
            found.push((child, groups));
        }
    }
    if found.is_empty() {
        found.extend(dormant_template(stack, resource, known));
    }
    found
}

fn dormant_template<'s>(stack: &Stack, resource: usize, known: &'s [Rc<Stack>]) -> Option<(&'s Rc<Stack>, usize)> {
    let at = |path: &str| known.iter().find(|other| other.group.is_none() && &*other.template.file.path == path);
    let properties = stack.template.resources[resource].properties();
    let member =
        properties.and_then(|properties| properties.get("resource_def").or_else(|| properties.get("resource")));
    let Some(type_name) = member.and_then(|member| member.get("type")?.as_str()) else {
        return Some((at(&stack.resources[resource].resolved_type)?, 0));
    };
    let mut resources = known.iter().flat_map(|other| other.template.resources.values().zip(&other.resources));
    let mut mapped = || at(&resources.find(|(other, _)| &*other.type_name == type_name)?.1.resolved_type);
    Some((at(&resolve_path(&stack.template.file.path, type_name)).or_else(&mut mapped)?, 1))
}
