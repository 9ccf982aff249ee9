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
mod sweep;

use super::Node;
use super::blocks::Blocks;
use sift::Sifter;
use smooth::smooth;
pub use start::as_given;
use sweep::sweep;

/// Sweeps and sifting visit a lane once for each layer that it passes. Past this mean, that is too slow.
const LONGEST_MEAN_SPAN: usize = 100;
const LARGEST_SWEPT: usize = 400;
const SMOOTHING_ROUNDS: usize = 16;

#[derive(Clone)]
struct Attempt {
    order: Vec<usize>,
    crossings: u64,
}

struct Search<'a> {
    graph: &'a Blocks,
    /// Steps left to spend.
    budget: usize,
}

pub fn order(graph: &Blocks, nodes: &[Node]) -> Vec<usize> {
    let budget = budget(graph.links.len() - (graph.len() - graph.node_count));
    let known = nodes.iter().filter(|node| node.previous.is_some()).count();
    if known >= 2 && 2 * known >= nodes.len() {
        let is_new = |block: usize| nodes.get(block).is_none_or(|node| node.previous.is_none());
        let mut search = Search { graph, budget };
        let kept = search.attempt(start::as_before(graph, nodes));
        let kept = search.polish(kept, u64::MAX, &is_new);
        // The reader's mental map is worth some crossings, but not a tangle.
        let is_tangled = |other: u64| kept.crossings > other + other / 2 + 8;
        if !(is_tangled(0) && is_tangled(Search { graph, budget: budget / 3 }.afresh().crossings)) {
            return tuck_leaves(graph, kept.order, &is_new);
        }
    }
    tuck_leaves(graph, Search { graph, budget }.afresh().order, &|_| true)
}

/// Small graphs come near their best in few steps for each edge, and large ones gain most in the first rounds.
fn budget(edges: usize) -> usize {
    edges.saturating_mul(if edges <= 600 { 300 + 26 * edges.min(100) } else { 1900 })
}

/// Moves leaves next to the chain that they feed, where that costs no crossing. A lane between the two would have to
/// pass outside the chain's earlier leaves, and push the chain into a staircase.
fn tuck_leaves(graph: &Blocks, order: Vec<usize>, is_free: &dyn Fn(usize) -> bool) -> Vec<usize> {
    let is_loose = |block: usize| is_free(block) && sift::chain_beside(graph, block).is_some();
    if graph.mean_span() > LONGEST_MEAN_SPAN || !(0..graph.node_count).any(is_loose) {
        return order;
    }
    let mut sifter = Sifter::new(graph, order);
    sifter.round(&is_loose, usize::MAX);
    sifter.order
}

impl Search<'_> {
    fn afresh(&mut self) -> Attempt {
        let graph = self.graph;
        let mut best = self.attempt(start::depth_first(graph, false));
        let mut waiting = Vec::new();
        // Sweeps lose the long axis of a large graph.
        let starts = if graph.len() <= LARGEST_SWEPT { 4 } else { 3 };
        for number in 0..starts {
            if best.crossings == 0 {
                return best;
            }
            let order = match number {
                0 => smooth(graph, &start::depth_first(graph, true), SMOOTHING_ROUNDS),
                1 => smooth(graph, &start::depth_first(graph, false), SMOOTHING_ROUNDS),
                2 => smooth(graph, &start::as_written(graph), SMOOTHING_ROUNDS),
                _ => self.sweep(&smooth(graph, &start::depth_first(graph, true), SMOOTHING_ROUNDS), 3, false),
            };
            let attempt = self.attempt(order);
            if attempt.crossings < best.crossings {
                best = attempt.clone();
            }
            let at = waiting.partition_point(|other: &Attempt| other.crossings > attempt.crossings);
            waiting.insert(at, attempt);
        }
        if graph.len() > LARGEST_SWEPT && waiting.last().is_some_and(|start| start.crossings > best.crossings) {
            waiting.push(best.clone());
        }
        let mut turn = 0;
        while best.crossings > 0 && self.budget > 0 {
            turn += 1;
            // With no fresh start left, shake the best order.
            let next = waiting.pop().unwrap_or_else(|| {
                let order = if turn % 2 == 0 {
                    smooth(graph, &best.order, turn % 3 + 1)
                } else {
                    self.sweep(&best.order, 2, turn % 4 == 1)
                };
                self.attempt(order)
            });
            let polished = self.polish(next, best.crossings, &|_| true);
            if polished.crossings < best.crossings {
                best = polished;
            }
        }
        best
    }

    fn attempt(&mut self, order: Vec<usize>) -> Attempt {
        self.spend(80 * self.graph.len());
        Attempt { crossings: count::crossings(self.graph, &order), order }
    }

    fn sweep(&mut self, order: &[usize], count: usize, rightward: bool) -> Vec<usize> {
        if self.graph.mean_span() > LONGEST_MEAN_SPAN {
            return order.to_vec();
        }
        self.spend((30 + 10 * count * self.graph.mean_span()) * self.graph.len());
        sweep(self.graph, order, count, rightward)
    }

    /// Sifts until that stops paying, or until there is no hope of beating `rival`.
    fn polish(&mut self, mut best: Attempt, rival: u64, is_free: &dyn Fn(usize) -> bool) -> Attempt {
        let mut sifter = Sifter::new(self.graph, best.order.clone());
        let mut idle_rounds = 0;
        if self.graph.mean_span() > LONGEST_MEAN_SPAN {
            self.budget = 0;
        }
        while best.crossings > 0 && self.budget > 0 && idle_rounds < 2 {
            let work = sifter.round(is_free, self.budget.saturating_add(self.graph.len().saturating_mul(2000)));
            self.spend(work + 20 * self.graph.links.len());
            let crossings = count::crossings(self.graph, &sifter.order);
            let saved = best.crossings.saturating_sub(crossings);
            if saved > 0 {
                best = Attempt { order: sifter.order.clone(), crossings };
            }
            idle_rounds = if saved * 200 <= crossings { idle_rounds + 1 } else { 0 };
            if best.crossings > rival.saturating_add(3 * saved + 2) {
                break;
            }
        }
        best
    }

    fn spend(&mut self, steps: usize) {
        self.budget = self.budget.saturating_sub(steps);
    }
}
