//! Lets the nodes drift toward their neighbours for some rounds. That is the power method for the graph's long axis,
//! so it finds the overall arrangement, which moves of single blocks cannot.

use crate::layout::blocks::{Blocks, Link};
use crate::layout::lists::{filled, sorted_indices};

/// How far a node moves toward the mean of its neighbours. Going all the way would make layers swap to and fro.
const PULL: f32 = 0.75;
const HUB_DEGREE: usize = 8;

pub fn smooth(graph: &Blocks, order: &[usize], rounds: usize) -> Vec<usize> {
    let nodes = &graph.blocks[..graph.node_count];
    let far_end = |block: usize| if graph.is_node(block) { block } else { graph.right[block][0] };
    // A hub is near everything, so its edges say little about where their other ends belong.
    let weighted = |link: &Link| {
        let (from, to) = (link.from, far_end(link.to));
        (from, to, HUB_DEGREE as f32 / graph.degree(from).max(graph.degree(to)).max(HUB_DEGREE) as f32)
    };
    let edges: Vec<(usize, usize, f32)> =
        graph.links.iter().filter(|link| graph.is_node(link.from)).map(weighted).collect();
    let mut degrees = filled(0.0_f32, nodes.len());
    for &(from, to, weight) in &edges {
        degrees[from] += weight;
        degrees[to] += weight;
    }
    let mut layer_degrees = filled(0.0_f32, graph.layer_count);
    nodes.iter().zip(&degrees).for_each(|(node, degree)| layer_degrees[node.first] += degree);

    let mut heights = filled(0.0_f32, nodes.len());
    for (place, &block) in order.iter().enumerate().filter(|&(_, &block)| graph.is_node(block)) {
        heights[block] = place as f32;
    }
    let mut sums = heights.clone();
    let mut layer_sums = layer_degrees.clone();
    for _ in 0..rounds {
        // Centring each layer keeps the axis from simply following the flow.
        layer_sums.fill(0.0);
        (0..nodes.len()).for_each(|node| layer_sums[nodes[node].first] += degrees[node] * heights[node]);
        let mut spread = f32::EPSILON;
        for (height, node) in heights.iter_mut().zip(nodes) {
            *height -= layer_sums[node.first] / layer_degrees[node.first];
            spread += height.abs();
        }
        sums.fill(0.0);
        for &(from, to, weight) in &edges {
            sums[from] += weight * heights[to];
            sums[to] += weight * heights[from];
        }
        for ((height, sum), degree) in heights.iter_mut().zip(&sums).zip(&degrees) {
            *height = ((1.0 - PULL) * *height + PULL * sum / degree) / spread;
        }
    }
    sorted_indices(graph.len(), |block| (heights[graph.anchor(block)] * 1e15) as i64)
}
