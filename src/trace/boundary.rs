//! How values cross between a resource and the stack inside it. A group's own stack is stepped over.

use std::rc::Rc;

use super::keys::Keys;
use crate::dialect::{GroupKind, passed_path};
use crate::eval::Stack;
use crate::source::{HashSet, Text};

/// A template's stack inside a resource.
#[derive(Clone)]
pub(super) struct Inner {
    /// The resource, then the members of groups on the way.
    pub path: Vec<String>,
    pub stack: Rc<Stack>,
    /// Where its parameters stand in the resource's properties.
    pub parameters: Keys,
}

/// The stacks inside a resource. A group's members are alike, so one stands for all: the one that `preferred` names,
/// or else the first. A chain's members all differ.
pub(super) fn inner_stacks(holder: &Stack, resource: usize, preferred: &[String]) -> Vec<Inner> {
    let state = &holder.resources[resource];
    let Some(stack) = state.nested.stack() else { return Vec::new() };
    let name = holder.template.resources[resource].declaration.name.to_string();
    let wrappers = passed_path(&state.resolved_type);
    let Some(group) = stack.group else {
        return vec![Inner { path: vec![name], stack: stack.clone(), parameters: Keys::of(wrappers) }];
    };
    let preferred = preferred.strip_prefix(std::slice::from_ref(&name)).unwrap_or_default();
    let one = preferred.first().and_then(|member| stack.template.resources.get_index_of(&**member)).unwrap_or(0);
    let members = (0..stack.resources.len()).filter(|member| group.kind == GroupKind::Chain || *member == one);
    let wrap = |inner: Inner| Inner {
        path: [name.clone()].into_iter().chain(inner.path).collect(),
        parameters: inner.parameters.keys.iter().fold(Keys::of(wrappers), |keys, key| keys.then(key)),
        stack: inner.stack,
    };
    members.flat_map(|member| inner_stacks(stack, member, preferred)).map(wrap).collect()
}

impl Inner {
    /// The place in this stack's outputs that an attribute of the holding resource reads.
    pub fn output_read(&self, attribute: &Keys) -> Keys {
        let in_group = self.path.len() > 1;
        let mut keys = &attribute.keys[..];
        let gathered =
            in_group && keys.first().is_some_and(|key| ["attributes", "outputs", "outputs_list"].contains(&&**key));
        if gathered {
            keys = &keys[1..];
        }
        let Some((first, rest)) = keys.split_first() else { return Keys::anywhere() };
        let member = if in_group { first.strip_prefix("resource.") } else { None };
        let names: Vec<Text> = match member.map(|member| member.split_once('.')) {
            Some(Some((_, output))) => vec![output.into()],
            Some(None) if !rest.is_empty() => Vec::new(),
            Some(None) => vec!["OS::stack_id".into()],
            None if in_group && ["refs", "refs_map"].contains(&&**first) => {
                return Keys::of(&["OS::stack_id"]).blurred();
            }
            None => vec![first.strip_prefix("Outputs.").unwrap_or(first).into()],
        };
        // These forms put each member's output under the member's name.
        Keys { keys: names.into_iter().chain(rest.iter().cloned()).collect(), exact: attribute.exact && !gathered }
    }
}

/// Each distinct stack of a tree once, the shallowest first, with the path of its first instance.
pub fn distinct_stacks(root: &Rc<Stack>) -> Vec<(Vec<String>, &Rc<Stack>)> {
    let mut stacks = vec![(Vec::new(), root)];
    let mut seen = HashSet::from_iter([root.id]);
    let mut done = 0;
    while let Some((path, stack)) = stacks.get(done).cloned() {
        for (name, state) in stack.template.resources.keys().zip(&stack.resources) {
            if let Some(inner) = state.nested.stack().filter(|inner| seen.insert(inner.id)) {
                stacks.push(([&path[..], &[name.to_string()]].concat(), inner));
            }
        }
        done += 1;
    }
    stacks
}
