//! What a resource waits for, what waits for it, and why.

use super::Instance;
use super::derivation::{self, Source};
use super::row::{Node, Tone};
use crate::graph::{Edge, EdgeKind, Graph, Reason};
use crate::sorting::Sorting;
use crate::template::Item;
use crate::value::Truth;

/// One row for each edge from or to the resource.
pub(super) fn neighbours(instance: &Instance, graph: &Graph, resource: usize, prerequisites: bool) -> Vec<Node> {
    let ends = |edge: &Edge| {
        if prerequisites { (edge.dependent, edge.prerequisite) } else { (edge.prerequisite, edge.dependent) }
    };
    let mut edges: Vec<&Edge> = graph.edges.iter().filter(|edge| ends(edge).0 == resource).collect();
    edges.order_by_key(|edge| std::cmp::Reverse(edge.active()));
    let describe = |edge: &Edge| {
        let other = Item::Resource(ends(edge).1);
        let main = edge.main_reason();
        let properties = instance.stack.template.version.word("properties.", "Properties.");
        let how = if main.kind == EdgeKind::Implicit { "implicit" } else { main.path.trim_start_matches(properties) };
        let node = Node::new(&**instance.stack.title(other), Source::Nodes(reasons(instance, edge)));
        let node = node.linked(instance.select(other)).at(main.span);
        if edge.active().possible() {
            node.noted(how)
        } else {
            node.noted(format!("{how}, inactive")).toned(Tone::Idle)
        }
    };
    edges.into_iter().map(describe).collect()
}

pub(super) fn reasons(instance: &Instance, edge: &Edge) -> Vec<Node> {
    let stack = &instance.stack;
    let off = [edge.prerequisite, edge.dependent].into_iter().find(|end| stack.resources[*end].enabled == Truth::False);
    let describe = |reason: &Reason| {
        let site = reason.reference.map(|index| &stack.template.references[index].site);
        let node = match site {
            Some(site) if reason.kind != EdgeKind::DependsOn => {
                derivation::expression(&reason.path, instance, &site.expr, &[])
            }
            Some(_) => Node::new(&*reason.path, Source::Nothing).at(reason.span),
            None => Node::new("Heat adds it", Source::Nothing).noted(&*reason.path),
        };
        match (reason.active, off) {
            (Truth::True, _) => node,
            (Truth::Undecided, _) => node.noted("depends on a condition that is undecided"),
            (Truth::False, Some(end)) => {
                node.noted(format!("{} is off", stack.title(Item::Resource(end)))).toned(Tone::Idle)
            }
            (Truth::False, None) => node.noted("on a branch not taken").toned(Tone::Idle),
        }
    };
    edge.reasons.iter().map(describe).collect()
}
