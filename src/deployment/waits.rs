//! What waits for what inside one holder, by the template.

use super::tree::Tree;
use crate::analysis::Analysis;
use crate::graph::{Edge, EdgeKind};
use crate::source::Span;

/// Resources are named by their index in the template.
pub struct Waits {
    /// Each resource's node, if it has one.
    pub nodes: Vec<Option<usize>>,
    /// What each resource waits for.
    pub before: Vec<Vec<Wait>>,
    /// Each after all that it waits for. A resource in or after a cycle is left out.
    pub order: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Wait {
    pub resource: usize,
    /// The `depends_on`, if it is written in the template and is the only reason to wait.
    pub only_written: Option<Span>,
}

impl Waits {
    /// A deletion runs `backwards`.
    pub fn inside(tree: &Tree, holder: usize, analysis: &Analysis, backwards: bool) -> Option<Self> {
        let stack = tree.nodes[holder].inner?;
        let count = stack.resources.len();
        let mut nodes = vec![None; count];
        for child in &tree.nodes[holder].children {
            if let Some(resource) = tree.nodes[*child].resource {
                nodes[resource] = Some(*child);
            }
        }
        let mut before = vec![Vec::new(); count];
        let mut after = vec![Vec::new(); count];
        for edge in analysis.graph(stack).edges.iter().filter(|edge| edge.active().possible()) {
            let (first, then) =
                if backwards { (edge.dependent, edge.prerequisite) } else { (edge.prerequisite, edge.dependent) };
            let only_written = if stack.group.is_none() { only_written(edge) } else { None };
            before[then].push(Wait { resource: first, only_written });
            after[first].push(then);
        }
        let mut unmet = Vec::from_iter(before.iter().map(Vec::len));
        let mut order = Vec::from_iter((0..count).filter(|resource| unmet[*resource] == 0));
        let mut done = 0;
        while let Some(first) = order.get(done).copied() {
            done += 1;
            for then in &after[first] {
                unmet[*then] -= 1;
                if unmet[*then] == 0 {
                    order.push(*then);
                }
            }
        }
        Some(Self { nodes, before, order })
    }
}

fn only_written(edge: &Edge) -> Option<Span> {
    let mut span = None;
    for reason in edge.reasons.iter().filter(|reason| reason.active.possible()) {
        // What SAM writes itself has an empty span.
        if reason.kind != EdgeKind::DependsOn || reason.span.range().is_empty() {
            return None;
        }
        span = Some(reason.span);
    }
    span
}
