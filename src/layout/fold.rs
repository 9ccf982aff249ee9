//! Folds crowded layers into several columns, so that the picture comes nearer to the shape of the screen.
//!
//! A folded layer's nodes fill rows from left to right. Edges reach a node under the nodes before it in its row, and
//! leave over the nodes after it, each on a lane of its own. So every layer keeps its order and no crossing is added.

use super::blocks::{Block, Blocks, Link};
use super::lists::NONE;
use super::position::LANE_GAP;
use super::{Node, Options};

/// A layer is left alone unless it has more nodes than this, and they are taller than `TALL_LAYER` together.
const CROWDED_LAYER: usize = 12;
const TALL_LAYER: f64 = 1300.0;
/// Folding makes edges harder to follow, so it stops when the picture is this much taller than the shape asked for.
const TOLERANCE: f64 = 1.6;

pub struct Folded {
    pub graph: Blocks,
    pub order: Vec<usize>,
    /// Blocks from here on are lanes within a folded layer.
    pub first_fold_lane: usize,
    /// For each node, the next node of its folded layer, or `NONE`.
    pub next_in_fold: Vec<usize>,
}

impl Folded {
    pub fn unchanged(graph: Blocks, order: Vec<usize>) -> Self {
        Self { first_fold_lane: graph.len(), next_in_fold: vec![NONE; graph.node_count], graph, order }
    }
}

pub fn fold(graph: Blocks, order: Vec<usize>, nodes: &[Node], options: &Options) -> Folded {
    let columns = columns_per_layer(&graph, nodes, options);
    if columns.iter().all(|&count| count == 1) {
        return Folded::unchanged(graph, order);
    }
    let mut starts = vec![0];
    columns.iter().for_each(|count| starts.push(starts[starts.len() - 1] + count));
    let widened = |block: &Block| Block { first: starts[block.first], last: starts[block.last + 1] - 1, ..*block };
    let mut blocks: Vec<Block> = graph.blocks.iter().map(widened).collect();

    let (arriving, leaving) = graph.sorted_links(&order);
    // For each link, the lanes that it gains after its start and before its end.
    let mut added = vec![[NONE; 2]; graph.links.len()];
    let mut latest = vec![(NONE, 0); graph.layer_count];
    let mut next_in_fold = vec![NONE; graph.node_count];
    let mut new_order = Vec::with_capacity(2 * order.len());
    for &block in &order {
        new_order.push(block);
        let layer = graph.blocks[block].first;
        if !graph.is_node(block) || columns[layer] == 1 {
            continue;
        }
        let (previous, filled) = latest[layer];
        latest[layer] = (block, filled + 1);
        if previous != NONE {
            next_in_fold[previous] = block;
        }
        let Block { first, last, .. } = blocks[block];
        let column = starts[layer] + filled % columns[layer];
        blocks[block] = Block { first: column, last: column, edge: NONE };
        for (side, links, span) in [(0, &leaving, column + 1..last + 1), (1, &arriving, first..column)] {
            if span.is_empty() {
                continue;
            }
            for &link in &links[block] {
                added[link][side] = blocks.len();
                new_order.push(blocks.len());
                blocks.push(Block { first: span.start, last: span.end - 1, edge: graph.links[link].edge });
            }
        }
    }

    let mut links = Vec::with_capacity(2 * graph.links.len());
    for (&Link { mut from, to, edge }, [after_start, before_end]) in graph.links.iter().zip(added) {
        for to in [after_start, before_end, to].into_iter().filter(|&block| block != NONE) {
            links.push(Link { from, to, edge });
            from = to;
        }
    }
    let first_fold_lane = graph.len();
    Folded { graph: Blocks::new(blocks, links, graph.node_count), order: new_order, first_fold_lane, next_in_fold }
}

#[derive(Clone, Copy, Default)]
struct Load {
    nodes: usize,
    width: f64,
    /// The height of the nodes, gaps included.
    height: f64,
    /// Lanes that pass the layer, and links that end in it.
    lanes: f64,
    links: f64,
}

/// Lowers a limit on the layers' height until the estimated picture has a good shape.
fn columns_per_layer(graph: &Blocks, nodes: &[Node], options: &Options) -> Vec<usize> {
    let mut loads = vec![Load::default(); graph.layer_count + 1];
    for lane in &graph.blocks[graph.node_count..] {
        loads[lane.first].lanes += 1.0;
        loads[lane.last + 1].lanes -= 1.0;
    }
    loads.pop();
    for layer in 1..loads.len() {
        loads[layer].lanes += loads[layer - 1].lanes;
    }
    for (index, node) in nodes.iter().enumerate() {
        let load = &mut loads[graph.blocks[index].first];
        load.nodes += 1;
        load.width = load.width.max(node.width + options.layer_gap);
        load.height += node.height + options.node_gap;
        // A hub's links share trunks, and take little room.
        let room = |degree: usize| if degree > CROWDED_LAYER { 0.1 } else { 1.0 };
        load.links += graph.left[index].iter().map(|&block| room(graph.right[block].len())).sum::<f64>();
        load.links += graph.right[index].iter().map(|&block| room(graph.left[block].len())).sum::<f64>();
    }

    if options.breadth.is_finite() {
        let count = |load: &Load| {
            let length = load.height - options.node_gap + load.lanes * LANE_GAP as f64 / 2.0;
            ((length / options.breadth).ceil() as usize).clamp(1, load.nodes.div_ceil(2))
        };
        return loads.iter().map(count).collect();
    }
    let mut limit = loads.iter().map(|load| load.height).fold(TALL_LAYER, f64::max);
    loop {
        let count = |load: &Load| ((load.height / limit).ceil() as usize).clamp(1, load.nodes.div_ceil(CROWDED_LAYER));
        let (mut width, mut height) = (0.0, 0.0_f64);
        for load in &loads {
            let columns = count(load) as f64;
            let lanes = load.lanes + load.links * (1.0 - 1.0 / columns) / 4.0;
            width += columns * load.width;
            height = height.max(load.height / columns + lanes * LANE_GAP as f64);
        }
        if limit <= TALL_LAYER || height * options.aspect_ratio <= TOLERANCE * width {
            return loads.iter().map(count).collect();
        }
        limit = TALL_LAYER.max(limit * 0.85);
    }
}
