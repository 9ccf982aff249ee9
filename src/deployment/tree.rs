//! One operation's resources, nested like the stacks, each joined to its place in the template.

use super::diagnosis::State;
use super::nesting::{Address, Addresses};
use super::status::{action, is_failed, is_running};
use super::time::Time;
use crate::dialect::GroupKind;
use crate::eval::Stack;
use crate::limits::STACK_DEPTH;
use crate::source::HashMap;

/// The node of the root stack.
pub const ROOT: usize = 0;

/// A holder comes before what it holds.
pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    /// The stack that the log is of: the root, unless it has only a nested stack's events.
    pub top: usize,
    by_name: HashMap<(usize, String), usize>,
}

#[derive(Default)]
pub struct Node<'a> {
    pub name: String,
    pub holder: usize,
    /// 1 in the root stack.
    pub depth: usize,
    pub children: Vec<usize>,
    /// Its index in the holder's `inner`.
    pub resource: Option<usize>,
    /// The stack that it holds, by the template.
    pub inner: Option<&'a Stack>,
    /// Whether it is, or is inside, a member of a group for which the template's first member stands in.
    pub is_stood_in_for: bool,
    pub resource_type: &'a str,
    pub work: Work<'a>,
    /// What the stack that it holds says of itself.
    pub inner_work: Work<'a>,
    pub undo: Work<'a>,
    /// Whether `undo` is a rollback, and no clean-up.
    pub is_rolled_back: bool,
    /// Whether `work` is from a list, and so may be that of an earlier operation.
    pub is_listed: bool,
    /// Whether the log has events from inside it.
    pub has_events_inside: bool,
    pub state: State,
    /// The first few causes that are, or are inside, this node; or that it waits for.
    pub causes: Vec<usize>,
}

/// From a resource's first event to its last. The status is empty if there was none.
#[derive(Clone, Copy, Default)]
pub struct Work<'a> {
    pub status: &'a str,
    pub reason: &'a str,
    pub start: Option<Time>,
    pub end: Option<Time>,
    /// When AWS had only checks left to do.
    pub configured: Option<Time>,
    /// The numbers of the events, which tell apart those of one second.
    pub first: usize,
    pub last: usize,
}

impl Work<'_> {
    pub fn is_empty(&self) -> bool {
        self.status.is_empty()
    }

    pub fn is_running(&self) -> bool {
        is_running(self.status)
    }

    pub fn is_failed(&self) -> bool {
        is_failed(self.status)
    }

    pub fn deletes(&self) -> bool {
        action(self.status) == "DELETE"
    }
}

impl<'a> Tree<'a> {
    pub fn new(root: Option<&'a Stack>) -> Self {
        Self { nodes: vec![Node { inner: root, ..Node::default() }], top: ROOT, by_name: HashMap::default() }
    }

    /// Adds it if it is new.
    pub fn child(&mut self, holder: usize, name: &str) -> usize {
        if let Some(known) = self.by_name.get(&(holder, name.to_owned())) {
            return *known;
        }
        let above = &self.nodes[holder];
        let mut node = Node { name: name.into(), holder, depth: above.depth + 1, ..Node::default() };
        node.is_stood_in_for = above.is_stood_in_for;
        if let Some(stack) = above.inner {
            node.resource = stack.template.resources.get_index_of(name);
            if node.resource.is_none()
                && let Some(meant) = shortened(stack, name)
            {
                let known = self.child(holder, meant);
                self.by_name.insert((holder, name.into()), known);
                return known;
            }
            // Only a group's first members are evaluated, and a scaling group's names are random.
            let has_like_members = |kind| matches!(kind, GroupKind::Counted | GroupKind::Scaling);
            let is_group = stack.group.is_some_and(|group| has_like_members(group.kind)) && !stack.resources.is_empty();
            let like = node.resource.or(is_group.then_some(0));
            node.is_stood_in_for |= like != node.resource;
            node.inner = like.and_then(|index| stack.resources[index].nested.stack()).map(|inner| &**inner);
        }
        let index = self.nodes.len();
        self.nodes.push(node);
        self.nodes[holder].children.push(index);
        self.by_name.insert((holder, name.into()), index);
        index
    }

    /// The node at an address. `has_start` if the log has the first event of every holder.
    pub fn at(&mut self, address: &Address, addresses: &Addresses, has_start: bool, reason: &str) -> usize {
        if let Some(names) = &address.names {
            return self.below(self.top, names.iter().map(String::as_str));
        }
        let mut node = self.top;
        let mut done = 0;
        while done < address.dotted.len() {
            let rest = &address.dotted[done..];
            let mut ends = Vec::from_iter(rest.match_indices('.').take(STACK_DEPTH).map(|(at, _)| at));
            let stack = self.nodes[node].inner;
            let is_declared = |end: &usize| stack.is_some_and(|it| it.template.resources.contains_key(&rest[..*end]));
            let is_reported = |end: &usize| addresses.has(address.root, &address.dotted[..done + end]);
            let has_member = rest.split('.').any(|name| name.parse::<u32>().is_ok());
            let is_one_name = (has_start && !has_member) || super::error_path(reason) == [rest];
            let reported = ends.iter().copied().find(is_reported);
            ends.push(rest.len());
            let mut end = ends.iter().copied().rfind(is_declared).or(reported);
            if self.nodes[node].depth >= STACK_DEPTH || (end.is_none() && is_one_name) {
                end = Some(rest.len());
            }
            let end = end.unwrap_or(ends[0]);
            node = self.child(node, &rest[..end]);
            done += end + 1;
        }
        node
    }

    pub fn below<'n>(&mut self, mut node: usize, names: impl Iterator<Item = &'n str>) -> usize {
        for name in names {
            if self.nodes[node].depth > STACK_DEPTH {
                break;
            }
            node = self.child(node, name);
        }
        node
    }

    /// The stack that declares a node, and its index there.
    pub fn declared(&self, node: usize) -> Option<(&'a Stack, usize)> {
        let node = &self.nodes[node];
        Some((self.nodes[node.holder].inner?, node.resource?))
    }

    /// From a node up to, but without, the root.
    pub fn upwards(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| Some(self.nodes[*node].holder)).take_while(|node| *node != ROOT)
    }
}

/// The CDK prints a construct's path or the two ends of a long id, and AWS cuts the id in a nested stack's name.
fn shortened<'a>(stack: &'a Stack, name: &str) -> Option<&'a str> {
    if stack.constructs.is_empty() {
        return None;
    }
    if let Some(id) = stack.logical_id(name) {
        return Some(id);
    }
    let (start, end) = name.split_once("...").unwrap_or((name, ""));
    let mut fitting = stack.template.resources.keys().enumerate().filter(|(index, id)| {
        let may_be_cut = !end.is_empty() || stack.resources[*index].nested.stack().is_some();
        may_be_cut && id.starts_with(start) && id.ends_with(end)
    });
    match (fitting.next(), fitting.next()) {
        (Some((_, only)), None) => Some(only),
        _ => None,
    }
}
