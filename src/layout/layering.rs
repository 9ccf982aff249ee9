//! Chooses layers and their order together: for a small graph, the better of two ways to assign layers.
//!
//! Before: no cycles. After: every block has its layers, and its place in the order.

use std::cmp::Ordering;

use super::blocks::Blocks;
use super::lists::sorted_indices;
use super::order::{self, Effort};
use super::parts::Part;
use super::rank::{self, Ranking};
use super::{Node, Options};

/// A part with more edges is laid out in one way only.
const MOST_EDGES_TO_COMPARE: usize = 160;
/// What one more layer costs, in crossings.
const LAYER_COST: u64 = 1;
const LAYER_COST_WHEN_FITTING: u64 = 6;

pub fn layer(part: &Part, sorted: &[usize], options: &Options) -> (Blocks, Vec<usize>) {
    let ranks = |ranking: Ranking| {
        let mut ranks = rank::rank(&part.edges, sorted, ranking);
        rank::lead_with_entries(&mut ranks, &part.nodes);
        ranks
    };
    let is_small = options.bundles && part.edges.len() <= MOST_EDGES_TO_COMPARE;
    let must_fit = options.breadth.is_finite();
    let ordered = |ranks: &[usize]| {
        let graph = Blocks::from_ranks(ranks, &part.edges);
        let effort = if is_small && !must_fit { Effort::Thorough } else { Effort::Usual };
        let order =
            if options.keep_order { order::as_given(&graph) } else { order::order(&graph, &part.nodes, effort) };
        (graph, order)
    };
    let loose = ranks(Ranking::Loose);
    if !is_small {
        return ordered(&loose);
    }
    let tight = ranks(Ranking::Tight);
    match moves(&part.nodes, &tight).cmp(&moves(&part.nodes, &loose)) {
        Ordering::Greater => ordered(&loose),
        Ordering::Equal if tight != loose => {
            let layer_cost = if must_fit { LAYER_COST_WHEN_FITTING } else { LAYER_COST };
            let cost = |(graph, order): &(Blocks, Vec<usize>)| {
                order::crossings(graph, order) + layer_cost * graph.layer_count as u64
            };
            std::cmp::min_by_key(ordered(&tight), ordered(&loose), cost)
        }
        _ => ordered(&tight),
    }
}

/// How often two boxes that followed each other along the last picture would change places, or stop being level.
fn moves(nodes: &[Node], ranks: &[usize]) -> u64 {
    let along = |node: usize| nodes[node].previous.map(|point| point.x as i64);
    let mut known = sorted_indices(nodes.len(), |node| along(node).unwrap_or_default());
    known.retain(|&node| along(node).is_some());
    let differs = |pair: &&[usize]| {
        let were_level = along(pair[1]).unwrap_or_default() - along(pair[0]).unwrap_or_default() < 8;
        if were_level { ranks[pair[0]] != ranks[pair[1]] } else { ranks[pair[0]] > ranks[pair[1]] }
    };
    known.windows(2).filter(differs).count() as u64
}
