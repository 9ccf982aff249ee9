//! Lets the nodes drift toward their neighbours for some rounds. That is the power method for the graph's long axis,
//! so it finds the overall arrangement, which moves of single blocks cannot.

use crate::layout::blocks::Blocks;
use crate::layout::lists::sorted_indices;

/// How far a node moves toward the mean of its neighbours. Going all the way would make layers swap to and fro.
const PULL: f32 = 0.75;

pub fn smooth(graph: &Blocks, order: &[usize], rounds: usize) -> Vec<usize> {
    let nodes = &graph.blocks[..graph.node_count];
    let far_end = |block: usize| if graph.is_node(block) { block } else { graph.right[block][0] };
    let edges: Vec<(usize, usize)> =
        graph.links.iter().filter(|link| graph.is_node(link.from)).map(|link| (link.from, far_end(link.to))).collect();
    let degrees: Vec<f32> = (0..nodes.len()).map(|node| graph.degree(node) as f32).collect();
    let mut layer_degrees = vec![0.0_f32; graph.layer_count];
    nodes.iter().zip(&degrees).for_each(|(node, degree)| layer_degrees[node.first] += degree);

    let mut heights = vec![0.0_f32; nodes.len()];
    for (place, &block) in order.iter().enumerate().filter(|&(_, &block)| graph.is_node(block)) {
        heights[block] = place as f32;
    }
    let (mut sums, mut layer_sums) = (heights.clone(), layer_degrees.clone());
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
        for &(from, to) in &edges {
            sums[from] += heights[to];
            sums[to] += heights[from];
        }
        for ((height, sum), degree) in heights.iter_mut().zip(&sums).zip(&degrees) {
            *height = ((1.0 - PULL) * *height + PULL * sum / degree) / spread;
        }
    }
    sorted_indices(graph.len(), |block| (heights[graph.anchor(block)] * 1e15) as i64)
}
