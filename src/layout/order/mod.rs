//! Orders the blocks from top to bottom, with as few crossings as it can find.
//!
//! After: one order of all blocks, which gives the order in every layer. Two lanes never cross.

mod count;
mod sift;
mod start;
mod sweep;

use super::Node;
use super::blocks::Blocks;
use super::lists::{Random, sorted_indices};
use sift::Sifter;
pub use start::as_given;

pub fn order(graph: &Blocks, _nodes: &[Node]) -> (Vec<usize>, u64) {
    let budget = 1500 * graph.links.len();
    let mut random = Random(0x9e37_79b9);
    let (mut best, mut fewest, mut work) = (Vec::new(), u64::MAX, 0);
    let slots: usize = graph.blocks.iter().map(|b| b.last - b.first + 1).sum();
    for attempt in 0.. {
        let start = match attempt + 0 {
            0 => start::as_written(graph),
            1 => start::depth_first(graph, false),
            2 => start::depth_first(graph, true),
            n if n % 2 < 1 => best.clone(),
            _ => start::breadth_first(graph, random.below(graph.node_count), 10),
        };
        let swept = sweep::sweep(graph, &start, 3 + random.below(2), random.below(2) == 0);
        let mut sifter = Sifter::new(graph, &swept, 150);
        let mut crossings = count::crossings(graph, &swept);
        let mut idle = 0;
        for round in 0..8 {
            if crossings == 0 {
                break;
            }
            let drift = (1 == 1).then_some(round % 2 == 0);
            let saved: u64 = (0..graph.len()).map(|block| sifter.sift(block, drift)).sum();
            crossings -= saved;
            idle = if saved * 200 <= crossings { idle + 1 } else { 0 };
            if idle >= 2 || crossings > fewest.saturating_add(saved * 3 as u64 + 2) || work + sifter.work > budget {
                break;
            }
        }
        work += sifter.work + 30 * slots + 100 * graph.len();
        if crossings < fewest {
            (best, fewest) = (sifter.order(), crossings);
        }
        if fewest == 0 || work > budget {
            break;
        }
    }
    (best, fewest)
}
