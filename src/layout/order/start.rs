//! Orders to start from.

use super::smooth::smooth;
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

/// The order of the nodes as given: authors write related things near each other.
pub fn as_written(graph: &Blocks) -> Vec<usize> {
    sorted_indices(graph.len(), |block| graph.anchor(block) as i64)
}

/// An order with one stretch of it turned upside down, or moved to the top. The seed says which.
pub fn shaken(graph: &Blocks, order: &[usize], seed: u64) -> Vec<usize> {
    let scramble = |number: u64| (number ^ (number >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let place = |salt: u64| (scramble(scramble(2 * seed + salt)) >> 33) as usize % order.len();
    let start = place(1).min(place(2));
    let end = place(1).max(place(2));
    let mut order = smooth(graph, order, 2);
    if seed.is_multiple_of(2) {
        order[start..=end].reverse()
    } else {
        order[..=end].rotate_left(start)
    }
    order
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
    let point = |block| points[graph.anchor(block)].unwrap_or_default();
    // Nodes of a folded layer can be level with each other, and then come from left to right.
    let mut order = sorted_indices(graph.len(), |block| point(block).x as i64);
    sort_by_key(&mut order, |block| (point(block).y * 4.0).round() as i64);
    order
}
