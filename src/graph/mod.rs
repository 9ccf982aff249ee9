//! What waits for what in one stack, and why.

mod implicit;

use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use crate::catalog::Catalog;
use crate::eval::Stack;
use crate::source::{HashMap, Span, Text};
use crate::template::{Field, Item, ReferenceKind};
use crate::value::Truth;

/// Resources are named by their index in the template.
#[derive(Debug)]
pub struct Graph {
    /// One for each pair of resources that the text or the engine connects, active or not.
    pub edges: Vec<Edge>,
    /// For each knot of resources that certainly wait for each other, one shortest loop, as indexes into `edges`.
    /// Each edge's prerequisite is the next one's dependent.
    pub cycles: Vec<Vec<usize>>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub prerequisite: usize,
    pub dependent: usize,
    /// Never empty.
    pub reasons: Vec<Reason>,
    /// Part of a knot in [`Graph::cycles`].
    pub in_cycle: bool,
}

#[derive(Clone, Debug)]
pub struct Reason {
    pub kind: EdgeKind,
    /// Such as `properties.networks[0].port`. For an implicit edge, a sentence that says why the engine adds it.
    pub path: Text,
    pub span: Span,
    /// Whether the branch is taken and both resources are enabled.
    pub active: Truth,
    /// Index into the template's references; `None` for an implicit edge.
    pub reference: Option<usize>,
}

/// The most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum EdgeKind {
    Attribute,
    Reference,
    DependsOn,
    Implicit,
}

impl Edge {
    pub fn active(&self) -> Truth {
        Truth::any(self.reasons.iter().map(|reason| reason.active))
    }

    /// The reason to draw: the most active, and of those the most telling.
    pub fn main_reason(&self) -> &Reason {
        let rank = |reason: &&Reason| (std::cmp::Reverse(reason.active), reason.kind);
        self.reasons.iter().min_by_key(rank).expect("an edge has a reason")
    }
}

impl Graph {
    pub fn of(stack: &Stack, catalog: Option<&Catalog>) -> Self {
        let mut edges: Vec<Edge> = Vec::new();
        let mut by_pair = HashMap::default();
        let implicit = catalog.map(|catalog| implicit::reasons(stack, catalog)).unwrap_or_default();
        for (prerequisite, dependent, reason) in written_reasons(stack).chain(implicit) {
            let index = *by_pair.entry((prerequisite, dependent)).or_insert_with(|| {
                edges.push(Edge { prerequisite, dependent, reasons: Vec::new(), in_cycle: false });
                edges.len() - 1
            });
            edges[index].reasons.push(reason);
        }
        let cycles = find_cycles(&mut edges);
        Self { edges, cycles }
    }
}

fn written_reasons(stack: &Stack) -> impl Iterator<Item = (usize, usize, Reason)> {
    let any_field_waits = stack.template.version.rules().evaluates_fields_together;
    stack.template.references.iter().zip(&stack.references).enumerate().filter_map(
        move |(index, (reference, state))| {
            let site = &reference.site;
            let target = state.target?;
            let (Item::Resource(dependent), Item::Resource(prerequisite)) = (site.owner, target) else {
                return None;
            };
            if !any_field_waits && !matches!(site.field, Field::Properties | Field::Metadata | Field::DependsOn) {
                return None;
            }
            let kind = match reference.kind {
                ReferenceKind::DependsOn => EdgeKind::DependsOn,
                ReferenceKind::Attribute => EdgeKind::Attribute,
                _ => EdgeKind::Reference,
            };
            let field = site.field.written(stack.template.version);
            let path = [field, if site.path.is_empty() { "" } else { "." }, &site.path].concat().into();
            let active = state
                .taken
                .and((!stack.resources[dependent].external).into())
                .and(stack.resources[dependent].enabled)
                .and(stack.resources[prerequisite].enabled);
            Some((prerequisite, dependent, Reason { kind, path, span: site.expr.span, active, reference: Some(index) }))
        },
    )
}

fn find_cycles(edges: &mut [Edge]) -> Vec<Vec<usize>> {
    let certain = edges.iter().enumerate().filter(|(_, edge)| edge.active() == Truth::True);
    let waits: DiGraph<(), usize> =
        DiGraph::from_edges(certain.map(|(index, edge)| (edge.dependent as u32, edge.prerequisite as u32, index)));
    // Kosaraju's algorithm is the one that petgraph runs without recursion.
    let knots = petgraph::algo::kosaraju_scc(&waits);
    let mut knot_of = vec![0; waits.node_count()];
    for (knot, members) in knots.iter().enumerate() {
        members.iter().for_each(|member| knot_of[member.index()] = knot);
    }
    for edge in waits.edge_references() {
        edges[*edge.weight()].in_cycle = knot_of[edge.source().index()] == knot_of[edge.target().index()];
    }
    let mut reached_by = vec![None; waits.node_count()];
    let mut cycles = Vec::new();
    for start in knots.iter().filter_map(|members| members.iter().min().copied()) {
        let mut queue = std::collections::VecDeque::from([start]);
        while reached_by[start.index()].is_none()
            && let Some(node) = queue.pop_front()
        {
            for edge in waits.edges(node).filter(|edge| edges[*edge.weight()].in_cycle) {
                if reached_by[edge.target().index()].is_none() {
                    reached_by[edge.target().index()] = Some(*edge.weight());
                    queue.push_back(edge.target());
                }
            }
        }
        let earlier = |edge: &usize| {
            if edges[*edge].dependent == start.index() { None } else { reached_by[edges[*edge].dependent] }
        };
        let mut cycle: Vec<usize> = std::iter::successors(reached_by[start.index()], earlier).collect();
        cycle.reverse();
        cycles.extend((!cycle.is_empty()).then_some(cycle));
    }
    cycles
}
