//! "Why does B wait for A?"

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::order::adjacency;
use crate::analysis::Analysis;
use crate::scene::{Note, Selection};
use crate::template::Item;
use crate::value::Truth;

/// One step of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub dependent: Selection,
    pub prerequisite: Selection,
    pub reason: Note,
    pub active: Truth,
}

/// A shortest path from the dependent back to the prerequisite, over edges that hold with these values if there is
/// one. Resources in different stacks wait as the resources that hold them do. Empty if it does not wait.
pub fn why(analysis: &Analysis, dependent: &Selection, prerequisite: &Selection) -> Vec<Wait> {
    let (waiter, awaited) = (dependent.inner_stack(), prerequisite.inner_stack());
    let shared = dependent.stack.iter().zip(&prerequisite.stack).take_while(|(a, b)| a == b).count();
    let path = &waiter[..shared];
    let Some(stack) = analysis.stack_at(path) else { return Vec::new() };
    let index = |names: &[String]| stack.template.resources.get_index_of(&*names[shared]);
    let (Some(start), Some(goal)) = (index(&waiter), index(&awaited)) else { return Vec::new() };
    let graph = analysis.graph(stack);
    let search = |least: Truth| {
        let usable = graph.edges.iter().enumerate().filter(|(_, edge)| edge.active() >= least);
        let edges_of = adjacency(stack.resources.len(), usable.map(|(index, edge)| (edge.dependent, index)));
        let mut reached_by = vec![None; stack.resources.len()];
        let mut queue = VecDeque::from([start]);
        while let Some(resource) = queue.pop_front() {
            for edge in edges_of[resource].iter().map(|edge| &graph.edges[*edge]) {
                if edge.prerequisite != start && reached_by[edge.prerequisite].is_none() {
                    reached_by[edge.prerequisite] = Some(edge);
                    queue.push_back(edge.prerequisite);
                }
            }
        }
        Some(std::iter::successors(Some(reached_by[goal]?), |edge| reached_by[edge.dependent]).collect::<Vec<_>>())
    };
    let edges = [Truth::True, Truth::Undecided, Truth::False].into_iter().find_map(search).unwrap_or_default();
    let name = |resource| Selection::of(path, &stack.template, Item::Resource(resource));
    let describe = |edge: &crate::graph::Edge| {
        let reason = super::reason_note(edge.main_reason());
        Some(Wait {
            dependent: name(edge.dependent)?,
            prerequisite: name(edge.prerequisite)?,
            reason,
            active: edge.active(),
        })
    };
    edges.into_iter().rev().filter_map(describe).collect()
}
