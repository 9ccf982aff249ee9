//! The paths that lead through hidden resources.

use super::order::{Pair, adjacency};
use crate::graph::Edge;
use crate::source::HashMap;
use crate::value::Truth;

/// A hidden hub joins all that is before it to all that is after it, so the search is bounded for each edge.
const STEPS_AN_EDGE: usize = 200;

pub(super) struct Bridge {
    pub ends: Pair,
    pub active: Truth,
    /// The hidden resource that the dependent itself waits for.
    pub through: usize,
}

/// One for each pair of `shown` resources that a path of `hidden` ones joins, unless an edge does as surely.
/// `None` if there are too many.
pub(super) fn find(edges: &[&Edge], shown: &[bool], hidden: &[bool]) -> Option<Vec<Bridge>> {
    let leaving = adjacency(shown.len(), edges.iter().enumerate().map(|(index, edge)| (edge.prerequisite, index)));
    let mut steps_left = edges.len() * STEPS_AN_EDGE;
    let mut bridges = Vec::new();
    for start in (0..shown.len()).filter(|resource| shown[*resource]) {
        let mut surest: HashMap<usize, Truth> = HashMap::default();
        let mut own: Vec<Bridge> = Vec::new();
        let mut pending = vec![(start, Truth::True)];
        while let Some((near, so_far)) = pending.pop() {
            for edge in leaving[near].iter().map(|index| edges[*index]) {
                steps_left = steps_left.checked_sub(1)?;
                let far = edge.dependent;
                let active = so_far.and(edge.active());
                if surest.get(&far).is_some_and(|known| *known >= active) {
                    continue;
                }
                surest.insert(far, active);
                if hidden[far] {
                    pending.push((far, active));
                } else if shown[far] && near != start {
                    own.push(Bridge { ends: (start, far), active, through: near });
                }
            }
        }
        bridges.extend(own.into_iter().filter(|bridge| surest[&bridge.ends.1] == bridge.active));
    }
    Some(bridges)
}
