//! Breaks cycles by turning round the edges that close them.
//!
//! After: the edges form no cycle. An edge that is on no cycle is never turned.

use super::Edge;
use super::lists::Lists;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    Open,
    Done,
}

/// Returns which edges it turned, and the nodes in an order in which every edge points forward.
pub fn break_cycles(node_count: usize, edges: &mut [Edge]) -> (Vec<bool>, Vec<usize>) {
    let outgoing = Lists::new(node_count, edges.iter().enumerate().map(|(index, edge)| (edge.from, index)));
    let mut is_target = vec![false; node_count];
    edges.iter().for_each(|edge| is_target[edge.to] = true);

    let mut turned = vec![false; edges.len()];
    let mut visits = vec![Visit::Waiting; node_count];
    let mut finished = Vec::with_capacity(node_count);
    let mut stack = Vec::new();
    // Starting from the sources enters each cycle where the flow enters it.
    for start in (0..node_count).filter(|&node| !is_target[node]).chain(0..node_count) {
        if visits[start] == Visit::Waiting {
            stack.push((start, 0));
        }
        while let Some((node, next)) = stack.pop() {
            let Some(&index) = outgoing[node].get(next) else {
                visits[node] = Visit::Done;
                finished.push(node);
                continue;
            };
            visits[node] = Visit::Open;
            stack.push((node, next + 1));
            let target = edges[index].to;
            match visits[target] {
                Visit::Waiting => stack.push((target, 0)),
                Visit::Open => (turned[index], edges[index]) = (true, Edge { from: target, to: node }),
                Visit::Done => {}
            }
        }
    }
    finished.reverse();
    (turned, finished)
}
