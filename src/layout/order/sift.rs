//! Sifting: each block in turn takes the place in its band where it has the fewest crossings.
//!
//! This is global sifting (Bachmaier, Brandenburg, Brunner and Hübner) with one addition. A node judges
//! each place by the best routes that its edges could take to it, so that its own lanes do not tie it down.

use super::band::{Band, Side};
use crate::layout::blocks::Blocks;
use crate::layout::lists::filled;

/// How many blocks a band holds.
const BAND: usize = 160;
/// A node with more links judges a place by a sample of them.
const SAMPLED_DEGREE: usize = 48;

pub struct Sifter<'a> {
    graph: &'a Blocks,
    order: Box<[usize]>,
    places: Box<[u32]>,
    rounds: usize,
}

/// A band, with rows of costs to work in.
struct Workspace {
    band: Band,
    total: Box<[i32]>,
    staying: Box<[i32]>,
    following: Box<[i32]>,
    sliding: Box<[i32]>,
    /// The places of the moving node and of its lanes.
    own: Vec<u32>,
}

impl<'a> Sifter<'a> {
    pub fn new(graph: &'a Blocks, order: &[usize]) -> Self {
        let mut places = filled(0, order.len());
        order.iter().enumerate().for_each(|(place, &block)| places[block] = place as u32);
        Self { graph, order: order.into(), places, rounds: 0 }
    }

    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Sifts every block that `is_free`, unless the work passes `limit` first. Returns the work done.
    pub fn round(&mut self, is_free: &dyn Fn(usize) -> bool, limit: usize) -> usize {
        let count = self.order.len();
        self.rounds += 1;
        // The bands' borders move from round to round, so that blocks can pass them.
        let mut end = if count <= BAND { count } else { BAND - self.rounds * (BAND * 3 / 8) % BAND };
        let mut start = 0;
        let mut work = 0;
        while start < count && work < limit {
            let band = Band::new(self.graph, &self.order, &self.places, start..end);
            let [total, staying, following, sliding] = [(); 4].map(|()| band.row());
            let mut space = Workspace { band, total, staying, following, sliding, own: Vec::new() };
            let mut blocks = self.order[start..end].to_vec();
            if self.drifts_up() {
                blocks.reverse();
            }
            blocks.into_iter().filter(|&block| is_free(block)).for_each(|block| self.sift(&mut space, block));
            work += space.band.work;
            (start, end) = (end, count.min(end + BAND));
        }
        work
    }

    /// Of equally cheap places, a block takes the first in one round and the last in the next, because moves that
    /// save nothing open the way for others.
    fn drifts_up(&self) -> bool {
        self.rounds.is_multiple_of(2)
    }

    fn sift(&mut self, space: &mut Workspace, block: usize) {
        let graph = self.graph;
        let lanes = graph.left[block].iter().chain(&graph.right[block]).filter(|&&other| !graph.is_node(other));
        let before = self.places[block];
        space.own.clear();
        space.own.extend(lanes.clone().map(|&lane| self.places[lane]).chain([before]));
        if space.own.len() == 1 || graph.degree(block) > SAMPLED_DEGREE {
            return self.sift_alone(space, block);
        }
        self.cost_with_lanes(space, block);
        self.settle(space, block);
        if self.places[block] != before {
            lanes.for_each(|&lane| self.sift_alone(space, lane));
        }
    }

    fn sift_alone(&mut self, space: &mut Workspace, block: usize) {
        let graph = self.graph;
        let span = self.graph.blocks[block];
        let band = &mut space.band;
        if !band.places.contains(&(self.places[block] as usize)) {
            return;
        }
        let stride = graph.degree(block).div_ceil(SAMPLED_DEGREE).max(1);
        for (side, neighbours, gap) in
            [(Side::Left, &graph.left, span.first), (Side::Right, &graph.right, span.last + 1)]
        {
            neighbours[block].iter().step_by(stride).for_each(|&other| band.add_link(&self.places, gap, side, other));
        }
        band.add_run(&self.places, span.first + 1..span.last + 1);
        band.take_costs(&[self.places[block]], &mut space.total);
        self.settle(space, block);
    }

    /// Fills `total` with what the node's edges cost at each place, if each takes its best route there.
    fn cost_with_lanes(&self, space: &mut Workspace, node: usize) {
        let Workspace { band, total, staying, following, sliding, own } = space;
        let graph = self.graph;
        let places = &*self.places;
        let layer = self.graph.blocks[node].first;
        let within = band.places.clone();
        let is_movable = |block: usize| !graph.is_node(block) && within.contains(&(places[block] as usize));
        let sides = [(Side::Left, &graph.left, layer), (Side::Right, &graph.right, layer + 1)];
        for (side, neighbours, gap) in sides {
            let fixed = neighbours[node].iter().filter(|&&block| !is_movable(block));
            fixed.for_each(|&block| band.add_link(places, gap, side, block));
        }
        band.take_costs(own, total);

        for (side, neighbours, gap) in sides {
            // How many layers lie between the node and the far end of the edge that goes through this neighbour.
            let length = |block: usize| if graph.is_node(block) { 0 } else { graph.blocks[block].span() };
            let lanes = neighbours[node].iter().filter(|&&block| is_movable(block));
            for (number, &lane) in lanes.enumerate() {
                if number == 0 {
                    band.add_slide(places, gap, side);
                    band.take_costs(own, sliding);
                }
                band.add_link(places, gap, side, lane);
                band.take_costs(own, staying);

                let (far_gap, run) = match side {
                    Side::Left => (gap - length(lane), gap + 1 - length(lane)..gap + 1),
                    Side::Right => (gap + length(lane), gap..gap + length(lane)),
                };
                band.add_link(places, far_gap, side, neighbours[lane][0]);
                band.add_run(places, run);
                // The node's shorter edges move with it, so they are not in the way.
                for &other in neighbours[node].iter().filter(|&&other| length(other) < length(lane)) {
                    let (near, far) = if graph.is_node(other) { (node, other) } else { (other, neighbours[other][0]) };
                    if within.contains(&(places[near] as usize)) || within.contains(&(places[far] as usize)) {
                        band.remove_from_run(places[near], places[far]);
                    }
                }
                band.take_costs(own, following);
                add_best_route(total, staying, following, sliding, places[lane] as usize - within.start);
                band.work += total.len();
            }
        }
    }

    /// Moves a block to the cheapest place in `total`.
    fn settle(&mut self, space: &mut Workspace, block: usize) {
        let costs = &*space.total;
        let start = space.band.places.start;
        let from = self.places[block] as usize;
        let least = costs.iter().fold(i32::MAX, |least, &cost| least.min(cost));
        let found = if let Some(chain) = chain_beside(self.graph, block) {
            // Just above or just below it, whichever side the leaf is on.
            let chain = self.places[chain] as usize;
            let target = chain + usize::from(from > chain);
            (0..costs.len()).filter(|&index| costs[index] == least).min_by_key(|index| target.abs_diff(start + index))
        } else if self.drifts_up() {
            costs.iter().position(|&cost| cost == least)
        } else {
            costs.iter().rposition(|&cost| cost == least)
        };
        let above = start + found.unwrap_or(0);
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
        space.band.work += costs.len() / 2 + 80;
    }
}

/// Adds to `total`, for each place of a node, the cheapest of three routes for one edge. Its lane stays where it is, at
/// `here`; or it follows the node; or it runs anywhere else and then slides along the node's layer.
fn add_best_route(total: &mut [i32], staying: &[i32], following: &mut [i32], sliding: &[i32], here: usize) {
    // With the node at the lane's place, staying and following are the same drawing.
    let offset = staying[here] - following[here];
    let mut best = i32::MAX / 2;
    for (cost, slid) in following.iter_mut().zip(sliding) {
        best = best.min(*cost - slid);
        *cost = best + slid;
    }
    best = i32::MAX / 2;
    for index in (0..total.len()).rev() {
        best = best.min(following[index] + sliding[index]);
        total[index] += (best - sliding[index] + offset).min(staying[index]);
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
