//! Orders the blocks from top to bottom, with as few crossings as it can find.
//!
//! It races a few starting orders and sifts the most promising. Effort is counted in steps, not time, so the result is
//! the same everywhere, and it is linear in the number of edges.
//!
//! After: one order of all blocks, which gives the order in every layer. Two lanes never cross.

mod band;
mod count;
mod sift;
mod smooth;
mod start;

use super::Node;
use super::blocks::Blocks;
pub use count::crossings;
use sift::Sifter;
use smooth::smooth;
pub use start::as_given;

/// Sifting visits a lane once for each layer that it passes. Past this mean, that is too slow.
const LONGEST_MEAN_SPAN: usize = 100;

const SHAKES: u64 = 32;

struct Attempt {
    order: Vec<usize>,
    crossings: u64,
}

struct Search<'a> {
    graph: &'a Blocks,
    /// Steps left to spend.
    budget: usize,
}

/// When sifting gives up.
#[derive(Clone, Copy)]
enum Patience {
    /// After a round that gains little, or that leaves no hope of beating these crossings.
    Racing(u64),
    /// After two rounds that gain next to nothing.
    Thorough,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Usual,
    /// A fresh order is shaken several times, to get out of the nearest minimum.
    Thorough,
}

pub fn order(graph: &Blocks, nodes: &[Node], effort: Effort) -> Vec<usize> {
    let budget = budget(graph.links.len() - (graph.len() - graph.node_count));
    let known = nodes.iter().filter(|node| node.previous.is_some()).count();
    if known >= 2 && 2 * known >= nodes.len() {
        let is_new = |block: usize| nodes.get(block).is_none_or(|node| node.previous.is_none());
        let mut search = Search { graph, budget };
        let kept = search.attempt(start::as_before(graph, nodes));
        let kept = search.polish(kept, Patience::Thorough, &is_new);
        // The reader's mental map is worth some crossings, but not a tangle.
        let is_tangled = |other: u64| kept.crossings > other + other / 2 + 8;
        if !(is_tangled(0) && is_tangled(Search { graph, budget: budget / 3 }.afresh().crossings)) {
            return tuck_leaves(graph, kept.order, &is_new);
        }
    }
    let mut best = Search { graph, budget }.afresh();
    if effort == Effort::Thorough && known < 2 {
        for seed in 0..(2 * best.crossings).min(SHAKES) {
            let mut search = Search { graph, budget };
            let start = search.attempt(start::shaken(graph, &best.order, seed));
            let other = search.polish(start, Patience::Racing(best.crossings), &|_| true);
            if other.crossings <= best.crossings {
                best = other;
            }
        }
    }
    tuck_leaves(graph, best.order, &|_| true)
}

/// Small graphs come near their best in few steps for each edge, and large ones gain most in the first rounds.
fn budget(edges: usize) -> usize {
    edges.saturating_mul(300 + 26 * edges.min(100)).min(edges.saturating_mul(1900).max(390_000))
}

/// Moves leaves next to the chain that they feed, where that costs no crossing. A lane between the two would have to
/// pass outside the chain's earlier leaves, and push the chain into a staircase.
fn tuck_leaves(graph: &Blocks, order: Vec<usize>, is_free: &dyn Fn(usize) -> bool) -> Vec<usize> {
    let is_loose = |block: usize| is_free(block) && sift::chain_beside(graph, block).is_some();
    if graph.mean_span() > LONGEST_MEAN_SPAN || !(0..graph.node_count).any(is_loose) {
        return order;
    }
    let mut sifter = Sifter::new(graph, &order);
    sifter.round(&is_loose, usize::MAX);
    sifter.order().to_vec()
}

impl Search<'_> {
    fn afresh(&mut self) -> Attempt {
        let graph = self.graph;
        // This settles every tree that has one root.
        let mut best = self.attempt(as_given(graph));
        if best.crossings == 0 {
            return best;
        }
        let reserve = self.budget / 4;
        let from_sources = start::depth_first(graph, true);
        let from_sinks = start::depth_first(graph, false);
        let written = start::as_written(graph);
        // Which way of reading the graph, smoothed for how many rounds, leads to the best order cannot be foreseen.
        let starts = [(&from_sources, 16), (&from_sinks, 32), (&written, 16), (&written, 3)];
        let mut starts = Vec::from(starts.map(|(order, rounds)| self.attempt(smooth(graph, order, rounds))));
        while best.crossings > 0
            && let Some(next) = (0..starts.len()).min_by_key(|&index| starts[index].crossings)
        {
            let polished = self.polish(starts.swap_remove(next), Patience::Racing(best.crossings), &|_| true);
            if polished.crossings < best.crossings {
                best = polished;
            }
            if self.budget <= reserve {
                break;
            }
        }
        self.polish(best, Patience::Thorough, &|_| true)
    }

    fn attempt(&mut self, order: Vec<usize>) -> Attempt {
        self.spend(80 * self.graph.len());
        Attempt { crossings: count::crossings(self.graph, &order), order }
    }

    fn polish(&mut self, mut best: Attempt, patience: Patience, is_free: &dyn Fn(usize) -> bool) -> Attempt {
        let graph = self.graph;
        let mut sifter = Sifter::new(graph, &best.order);
        let mut was_idle = false;
        while best.crossings > 0 && self.budget > 0 && graph.mean_span() <= LONGEST_MEAN_SPAN {
            // A round may overdraw, so that it seldom stops half way down the picture.
            let work = sifter.round(is_free, self.budget.saturating_add(graph.len().saturating_mul(2000)));
            self.spend(work + 20 * graph.links.len());
            let crossings = count::crossings(graph, sifter.order());
            let saved = best.crossings.saturating_sub(crossings);
            if saved > 0 {
                best = Attempt { order: sifter.order().to_vec(), crossings };
            }
            let is_idle = saved * 200 <= crossings;
            match patience {
                Patience::Racing(rival) if saved * 40 <= crossings || crossings > rival + 3 * saved + 2 => break,
                Patience::Thorough if is_idle && was_idle => break,
                _ => was_idle = is_idle,
            }
        }
        best
    }

    fn spend(&mut self, steps: usize) {
        self.budget = self.budget.saturating_sub(steps);
    }
}
