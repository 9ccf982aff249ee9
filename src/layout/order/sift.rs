//! Sifting: each block in turn takes the place in its band where it has the fewest crossings.
//!
//! This is global sifting (Bachmaier, Brandenburg, Brunner and Hübner) with one addition. A node judges
//! each place by the best routes that its edges could take to it, so that its own lanes do not tie it down.

use super::band::{Band, Side, View};
use crate::layout::blocks::Blocks;

/// How many blocks a band holds.
const BAND: usize = 160;
/// A node with more links judges a place by a sample of them.
const SAMPLED_DEGREE: usize = 48;

pub struct Sifter<'a> {
    graph: &'a Blocks,
    pub order: Vec<usize>,
    places: Vec<u32>,
    /// Scratch rows with an entry for each place in the band and one more.
    steps: Vec<i32>,
    costs: Vec<i32>,
    staying: Vec<i32>,
    following: Vec<i32>,
    arrivals: Vec<i32>,
    rounds: usize,
    work: usize,
}

impl<'a> Sifter<'a> {
    pub fn new(graph: &'a Blocks, order: Vec<usize>) -> Self {
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &block)| places[block] = place as u32);
        let row = Vec::new;
        Self {
            graph,
            order,
            places,
            steps: row(),
            costs: row(),
            staying: row(),
            following: row(),
            arrivals: row(),
            rounds: 0,
            work: 0,
        }
    }

    /// Sifts every block that `is_free`, unless the work passes `limit` first. Returns the work done.
    pub fn round(&mut self, is_free: &dyn Fn(usize) -> bool, limit: usize) -> usize {
        let (graph, count) = (self.graph, self.order.len());
        self.rounds += 1;
        // The bands' borders move from round to round, so that blocks can pass them.
        let mut end = if count <= BAND { count } else { BAND - self.rounds * (BAND * 3 / 8) % BAND };
        let mut start = 0;
        while start < count && self.work < limit {
            let band = Band::new(graph, &self.order, &self.places, start..end);
            self.work += 4 * band.size();
            for row in [&mut self.steps, &mut self.costs, &mut self.staying, &mut self.following, &mut self.arrivals] {
                row.resize(end - start + 1, 0);
            }
            let mut blocks = self.order[start..end].to_vec();
            if self.rounds.is_multiple_of(2) {
                blocks.reverse();
            }
            for block in blocks.into_iter().filter(|&block| is_free(block)) {
                let lanes =
                    || graph.left[block].iter().chain(&graph.right[block]).filter(|&&other| !graph.is_node(other));
                if graph.degree(block) <= SAMPLED_DEGREE && lanes().next().is_some() {
                    let before = self.places[block];
                    self.sift_with_lanes(&band, block);
                    if self.places[block] != before {
                        for &lane in lanes() {
                            self.sift(&band, lane);
                        }
                    }
                } else {
                    self.sift(&band, block);
                }
            }
            (start, end) = (end, count.min(end + BAND));
        }
        std::mem::take(&mut self.work)
    }

    fn sift(&mut self, band: &Band, block: usize) {
        if !band.places.contains(&(self.places[block] as usize)) {
            return;
        }
        let (graph, span) = (self.graph, self.graph.blocks[block]);
        let view = View { places: &self.places, ignored: u32::MAX };
        self.steps.fill(0);
        let stride = graph.degree(block).div_ceil(SAMPLED_DEGREE).max(1);
        for &left in graph.left[block].iter().step_by(stride) {
            self.work += band.add_link(view, span.first, Side::Left, left, &mut self.steps);
        }
        for &right in graph.right[block].iter().step_by(stride) {
            self.work += band.add_link(view, span.last + 1, Side::Right, right, &mut self.steps);
        }
        self.work += band.add_run(view, span.first + 1..span.last + 1, &mut self.steps);
        self.steps[self.places[block] as usize - band.places.start] = 0;
        accumulate(&self.steps, &mut self.costs);
        self.settle(band, block);
    }

    fn sift_with_lanes(&mut self, band: &Band, node: usize) {
        let (graph, layer) = (self.graph, self.graph.blocks[node].first);
        let view = View { places: &self.places, ignored: node as u32 };
        let is_movable = |block: usize| !graph.is_node(block) && band.places.contains(&(view.places[block] as usize));
        let sides = [(Side::Left, &graph.left, layer), (Side::Right, &graph.right, layer + 1)];
        self.steps.fill(0);
        for (side, neighbours, gap) in sides {
            for &neighbour in neighbours[node].iter().filter(|&&block| !is_movable(block)) {
                self.work += band.add_link(view, gap, side, neighbour, &mut self.steps);
            }
        }
        accumulate(&self.steps, &mut self.costs);

        for (side, neighbours, gap) in sides {
            for &lane in neighbours[node].iter().filter(|&&block| is_movable(block)) {
                // The edge's crossings if the lane stays where it is, and if it moves level with the node.
                self.steps.fill(0);
                self.work += 2 * band.add_link(view, gap, side, lane, &mut self.steps);
                accumulate(&self.steps, &mut self.staying);
                let span = graph.blocks[lane];
                let (far_gap, run) = match side {
                    Side::Left => (span.first, span.first + 1..gap + 1),
                    Side::Right => (span.last + 1, gap..span.last + 1),
                };
                self.steps.fill(0);
                self.work += band.add_link(view, far_gap, side, neighbours[lane][0], &mut self.steps);
                self.work += band.add_run(view, run, &mut self.steps) + 2 * self.steps.len();
                accumulate(&self.steps, &mut self.following);
                // With the node at the lane's place, the two are the same drawing.
                let here = view.places[lane] as usize - band.places.start;
                let offset = self.staying[here] - self.following[here];

                // The lane may also run elsewhere, and slide to the node past whatever arrives in between.
                self.arrivals.fill(0);
                band.add_arrivals(view, gap, side, &mut self.arrivals);
                let mut best = i32::MAX / 2;
                for (cost, passed) in self.following.iter_mut().zip(&self.arrivals) {
                    *cost = best.min(*cost);
                    best = *cost + passed;
                }
                best = i32::MAX / 2;
                let rows = self.costs.iter_mut().zip(&self.staying).zip(self.following.iter().zip(&self.arrivals));
                for ((total, staying), (following, passed)) in rows.rev() {
                    best = (best + passed).min(*following);
                    *total += (best + offset).min(*staying);
                }
            }
        }
        self.settle(band, node);
    }

    /// Moves a block to the cheapest place in `costs`. Of equally cheap places it takes the first in one round and the
    /// last in the next, because moves that save nothing open the way for others.
    fn settle(&mut self, band: &Band, block: usize) {
        let from = self.places[block] as usize;
        let least = self.costs.iter().fold(i32::MAX, |least, &cost| least.min(cost));
        let mut cheapest = self.costs.iter();
        let found = if let Some(chain) = chain_beside(self.graph, block) {
            let chain = self.places[chain] as usize;
            // Just above or just below it, whichever side the leaf is on.
            let target = chain + usize::from(from > chain);
            let ties = (0..self.costs.len()).filter(|&index| self.costs[index] == least);
            ties.min_by_key(|index| target.abs_diff(band.places.start + index))
        } else if self.rounds.is_multiple_of(2) {
            cheapest.position(|&cost| cost == least)
        } else {
            cheapest.rposition(|&cost| cost == least)
        };
        let above = band.places.start + found.unwrap_or(0);
        let to = if above > from { above - 1 } else { above };
        if from < to {
            self.order.copy_within(from + 1..to + 1, from);
        } else {
            self.order.copy_within(to..from, to + 1);
        }
        self.order[to] = block;
        for place in from.min(to)..from.max(to) + 1 {
            self.places[self.order[place]] = place as u32;
        }
        self.work += self.costs.len() + 80;
    }
}

/// For a leaf whose neighbour has both a lane and a node of a longer chain on the leaf's side: that node.
pub fn chain_beside(graph: &Blocks, block: usize) -> Option<usize> {
    let siblings = match (&graph.left[block], &graph.right[block]) {
        ([], [next]) => &graph.left[*next],
        ([previous], []) => &graph.right[*previous],
        _ => return None,
    };
    if siblings.len() > SAMPLED_DEGREE || siblings.iter().all(|&sibling| graph.is_node(sibling)) {
        return None;
    }
    siblings.iter().copied().find(|&sibling| graph.is_node(sibling) && graph.degree(sibling) > 1)
}

/// `costs[i]` becomes the cost of standing just above place `i`, counted from the top of the band.
fn accumulate(steps: &[i32], costs: &mut [i32]) {
    let mut sum = 0;
    for (cost, step) in costs.iter_mut().zip(steps) {
        *cost = sum;
        sum += step;
    }
}
