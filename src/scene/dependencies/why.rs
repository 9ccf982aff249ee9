//! "Why does B wait for A?"

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::order::adjacency;
use crate::analysis::Analysis;
use crate::scene::Note;
use crate::template::Item;
use crate::trace::Selection;
use crate::value::Truth;

/// One step of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub dependent: Selection,
    pub prerequisite: Selection,
    pub reason: Note,
    pub active: Truth,
}

/// How the creation of one resource is tied to that of a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Relation {
    /// The first waits for the second, by these steps.
    Waits(Vec<Wait>),
    /// The second waits for the first.
    HoldsUp(Vec<Wait>),
    /// One is a stack or a group, and the other is created as a part of it.
    Nested {
        outer: Selection,
        inner: Selection,
    },
    /// Neither waits for the other, and this one is not created with these values.
    Disabled(Selection),
    /// This one is not in the template. A comparison still draws what is removed.
    Absent(Selection),
    Parallel,
}

impl Relation {
    /// The chain of edges that makes one wait for the other.
    pub fn steps(&self) -> &[Wait] {
        match self {
            Self::Waits(steps) | Self::HoldsUp(steps) => steps,
            _ => &[],
        }
    }
}

pub fn relation(analysis: &Analysis, first: &Selection, second: &Selection) -> Relation {
    let mut disabled = None;
    for resource in [second, first] {
        match resource.resolve(analysis) {
            None => return Relation::Absent(resource.clone()),
            Some((stack, item)) if !stack.enabled(item).possible() => disabled = Some(resource),
            Some(_) => {}
        }
    }
    for (outer, inner) in [(first, second), (second, first)] {
        if inner.stack.starts_with(&outer.inner_stack()) {
            return Relation::Nested { outer: outer.clone(), inner: inner.clone() };
        }
    }
    let forwards = path(analysis, first, second);
    let backwards = path(analysis, second, first);
    // A path that holds outranks one on an untaken branch, and any path outranks none.
    let certainty = |steps: &[Wait]| steps.iter().map(|step| step.active).min();
    if certainty(&backwards) > certainty(&forwards) {
        return Relation::HoldsUp(backwards);
    }
    if !forwards.is_empty() {
        return Relation::Waits(forwards);
    }
    disabled.cloned().map_or(Relation::Parallel, Relation::Disabled)
}

/// A shortest path from the dependent back to the prerequisite, over edges that hold with these values if there is
/// one. Resources in different stacks wait as the resources that hold them do. Empty if it does not wait.
fn path(analysis: &Analysis, dependent: &Selection, prerequisite: &Selection) -> Vec<Wait> {
    let waiter = dependent.inner_stack();
    let awaited = prerequisite.inner_stack();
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
