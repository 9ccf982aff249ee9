//! How the edges of a stack, and the order of creation that follows from them, differ.

use super::model::{EdgeChange, Move};
use crate::eval::Stack;
use crate::graph::{Edge, Graph};
use crate::scene::{Change, Order};
use crate::source::HashSet;

pub(super) fn changes(stacks: [&Stack; 2], graphs: [&Graph; 2]) -> (Vec<EdgeChange>, Vec<Move>) {
    let live = graphs.map(|graph| graph.edges.iter().filter(|edge| edge.active().possible()).collect::<Vec<_>>());
    let name = |side: usize, index: usize| &*stacks[side].template.resources[index].declaration.name;
    let names = |side: usize, edge: &Edge| (name(side, edge.prerequisite), name(side, edge.dependent));
    let sets = [0, 1].map(|side| live[side].iter().map(|edge| names(side, edge)).collect::<HashSet<_>>());
    if sets[0] == sets[1] {
        return Default::default();
    }
    let orders = [0, 1].map(|side| {
        let pairs: Vec<_> = live[side].iter().map(|edge| (edge.prerequisite, edge.dependent)).collect();
        Order::of(stacks[side].resources.len(), &pairs)
    });
    let index = |side: usize, name: &str| stacks[side].template.resources.get_index_of(name);
    let mut edges = Vec::new();
    for (own, other, change) in [(1, 0, Change::Added), (0, 1, Change::Removed)] {
        let mut in_both = Vec::new();
        let mut pairs = Vec::new();
        for edge in live[own].iter().filter(|edge| !sets[other].contains(&names(own, edge))) {
            let (prerequisite, dependent) = names(own, edge);
            if let Some(pair) = index(other, prerequisite).zip(index(other, dependent)) {
                in_both.push(edges.len());
                pairs.push(pair);
            }
            let dependent = dependent.into();
            let prerequisite = prerequisite.into();
            let span = edge.main_reason().span;
            edges.push(EdgeChange { dependent, prerequisite, change, keeps_order: false, span });
        }
        if !pairs.is_empty() {
            for (edge, implied) in in_both.into_iter().zip(orders[other].implies(&pairs)) {
                edges[edge].keeps_order = implied;
            }
        }
    }
    let moves = (0..stacks[1].resources.len()).filter_map(|new| {
        let old = index(0, name(1, new))?;
        let waves = [orders[0].waves[old]?, orders[1].waves[new]?];
        let is_created = stacks[0].resources[old].enabled.and(stacks[1].resources[new].enabled).possible();
        let span = stacks[1].template.resources[new].declaration.name_span;
        (is_created && waves[0] != waves[1]).then(|| Move { name: name(1, new).into(), waves, span })
    });
    (edges, moves.collect())
}
