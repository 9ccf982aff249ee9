//! Orders to start from.
#![allow(dead_code)]

use crate::layout::Node;
use crate::layout::blocks::Blocks;
use crate::layout::lists::{Lists, sort_by_key, sorted_indices};

/// Depth first from the sources, or from the sinks, taking links in the order given. It draws a tree with no crossing.
pub fn depth_first(graph: &Blocks, from_sources: bool) -> Vec<usize> {
    let (ahead, behind): (&Lists, &Lists) =
        if from_sources { (&graph.right, &graph.left) } else { (&graph.left, &graph.right) };
    let ends = graph.links.iter().rev().map(|link| if from_sources { link.from } else { link.to });
    let mut stack: Vec<usize> = ends.filter(|&block| behind[block].is_empty()).collect();
    let mut seen = vec![false; graph.len()];
    let mut order = Vec::with_capacity(graph.len());
    while let Some(block) = stack.pop() {
        if !std::mem::replace(&mut seen[block], true) {
            order.push(block);
            stack.extend(ahead[block].iter().rev());
        }
    }
    order
}

/// The order of the edges, read from the side on which the tree has its root.
pub fn as_given(graph: &Blocks) -> Vec<usize> {
    let forks = |side: &Lists| (0..graph.node_count).filter(|&node| side[node].len() > 1).count();
    depth_first(graph, forks(&graph.right) > forks(&graph.left))
}

/// Breadth first from `start`, following links both ways. It unrolls a long, thin graph from one end to the other.
pub fn breadth_first(graph: &Blocks, start: usize, hub: usize) -> Vec<usize> {
    let mut seen = vec![false; graph.len()];
    let (mut order, mut hubs) = (vec![start], Vec::new());
    seen[start] = true;
    let mut next = 0;
    while order.len() < graph.len() {
        let block = match order.get(next) {
            Some(&block) => {
                next += 1;
                if graph.left[block].len() + graph.right[block].len() > hub {
                    hubs.push(block);
                    continue;
                }
                block
            }
            None => {
                let Some(&block) = hubs.last() else { break };
                match graph.left[block].iter().chain(&graph.right[block]).find(|&&other| !seen[other]) {
                    Some(&other) => {
                        seen[other] = true;
                        order.push(other);
                    }
                    None => {
                        hubs.pop();
                    }
                }
                continue;
            }
        };
        for &other in graph.left[block].iter().chain(&graph.right[block]) {
            if !std::mem::replace(&mut seen[other], true) {
                order.push(other);
            }
        }
    }
    order
}

/// The order of the nodes as given: authors write related things near each other.
pub fn as_written(graph: &Blocks) -> Vec<usize> {
    sorted_indices(graph.len(), |block| if graph.is_node(block) { block } else { quieter_end(graph, block) } as i64)
}

/// The order of the previous picture. New nodes start beside a neighbour, and lanes beside an end.
pub fn as_before(graph: &Blocks, nodes: &[Node]) -> Vec<usize> {
    let mut points: Vec<_> = nodes.iter().map(|node| node.previous).collect();
    let mut reached: Vec<usize> = (0..nodes.len()).filter(|&node| points[node].is_some()).collect();
    let mut next = 0;
    while let Some(&node) = reached.get(next) {
        next += 1;
        for side in [&graph.left, &graph.right] {
            for &block in &side[node] {
                let other = if graph.is_node(block) { block } else { side[block][0] };
                if points[other].is_none() {
                    points[other] = points[node];
                    reached.push(other);
                }
            }
        }
    }
    let point =
        |block| points[if graph.is_node(block) { block } else { quieter_end(graph, block) }].unwrap_or_default();
    // Nodes of a folded layer can be level with each other, and then come from left to right.
    let mut order = sorted_indices(graph.len(), |block| point(block).x as i64);
    sort_by_key(&mut order, |block| (point(block).y * 4.0).round() as i64);
    order
}

/// The end of a lane that has fewer edges on the lane's side. Lanes run level with it where they can.
fn quieter_end(graph: &Blocks, lane: usize) -> usize {
    let (from, to) = (graph.left[lane][0], graph.right[lane][0]);
    if graph.right[from].len() < graph.left[to].len() { from } else { to }
}
