//! A stretch of the order, with the links that touch it. Sifting works on one band at a time, which keeps it linear.
//!
//! The band answers one question: how do an edge's crossings change as a block passes each place? The `add` methods
//! gather those changes piece by piece, with no branch in their loops, and `take_costs` sums them up.

use std::ops::Range;

use crate::layout::blocks::Blocks;
use crate::layout::lists::filled;

#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Right,
}

/// The blocks on the left and the right of a link, or twice the same for a lane that passes a gap.
type Piece = [u32; 2];

/// Pieces sorted by gap. Gap `g` lies left of layer `g`.
struct ByGap {
    pieces: Box<[Piece]>,
    starts: Box<[usize]>,
}

pub struct Band {
    pub places: Range<usize>,
    links: ByGap,
    links_and_lanes: ByGap,
    /// The change at each place, and a last entry that swallows the places outside the band.
    steps: Box<[i32]>,
    pub work: usize,
}

impl Band {
    pub fn new(graph: &Blocks, order: &[usize], all_places: &[u32], places: Range<usize>) -> Self {
        let mut links = Vec::with_capacity(2 * places.len());
        let mut pieces = Vec::with_capacity(4 * places.len());
        for &block in &order[places.clone()] {
            let span = graph.blocks[block];
            let id = block as u32;
            links.extend(graph.left[block].iter().map(|&left| (span.first, [left as u32, id])));
            let leaving = graph.right[block].iter().filter(|&&right| !places.contains(&(all_places[right] as usize)));
            links.extend(leaving.map(|&right| (span.last + 1, [id, right as u32])));
            pieces.extend((span.first..span.last).map(|layer| (layer + 1, [id, id])));
        }
        pieces.extend_from_slice(&links);
        let gaps = graph.layer_count + 1;
        Self {
            links: ByGap::new(&links, gaps),
            links_and_lanes: ByGap::new(&pieces, gaps),
            steps: filled(0, places.len() + 1),
            work: 4 * (pieces.len() + gaps),
            places,
        }
    }

    /// A row of costs: one for standing just above each place, and one for standing below the last.
    pub fn row(&self) -> Box<[i32]> {
        filled(0, self.steps.len())
    }

    /// For a link across `gap` to `neighbour`, which is on `side` of it.
    pub fn add_link(&mut self, places: &[u32], gap: usize, side: Side, neighbour: usize) {
        let pieces = self.links_and_lanes.get(gap..gap + 1);
        let anchor = places[neighbour];
        let start = self.places.start;
        let steps = &mut *self.steps;
        for piece in pieces {
            let far = places[piece[side as usize] as usize];
            let near = places[piece[1 - side as usize] as usize];
            *step(steps, start, near) += i32::from(far > anchor) - i32::from(far < anchor);
        }
        self.work += pieces.len();
    }

    /// For a level run across `gaps`.
    pub fn add_run(&mut self, places: &[u32], gaps: Range<usize>) {
        let links = self.links.get(gaps);
        let start = self.places.start;
        let steps = &mut *self.steps;
        for &[left, right] in links {
            let (left, right) = (places[left as usize], places[right as usize]);
            *step(steps, start, left.min(right)) += 1;
            *step(steps, start, left.max(right)) -= 1;
        }
        self.work += links.len();
    }

    /// Takes one link out of the run that was added last. The places are those of its ends, in any order.
    pub fn remove_from_run(&mut self, one: u32, other: u32) {
        *step(&mut self.steps, self.places.start, one.min(other)) -= 1;
        *step(&mut self.steps, self.places.start, one.max(other)) += 1;
    }

    /// For sliding along a layer, past everything that reaches it from `gap`, which is on `side` of it.
    pub fn add_slide(&mut self, places: &[u32], gap: usize, side: Side) {
        let pieces = self.links_and_lanes.get(gap..gap + 1);
        let start = self.places.start;
        let steps = &mut *self.steps;
        for piece in pieces {
            *step(steps, start, places[piece[1 - side as usize] as usize]) += 1;
        }
        self.work += pieces.len();
    }

    /// Writes out what has been added, counted from the top, and starts afresh. Passing `own` places costs nothing.
    pub fn take_costs(&mut self, own: &[u32], costs: &mut [i32]) {
        own.iter().for_each(|&place| *step(&mut self.steps, self.places.start, place) = 0);
        let mut sum = 0;
        for (cost, step) in costs.iter_mut().zip(&mut self.steps) {
            *cost = sum;
            sum += std::mem::take(step);
        }
        self.work += costs.len() / 2;
    }
}

#[inline(always)]
fn step(steps: &mut [i32], start: usize, place: u32) -> &mut i32 {
    &mut steps[(place as usize).wrapping_sub(start).min(steps.len() - 1)]
}

impl ByGap {
    fn new(unsorted: &[(usize, Piece)], gaps: usize) -> Self {
        let mut starts = filled(0, gaps + 1);
        unsorted.iter().for_each(|&(gap, _)| starts[gap] += 1);
        (0..gaps).for_each(|gap| starts[gap + 1] += starts[gap]);
        let mut pieces = filled([0; 2], unsorted.len());
        for &(gap, piece) in unsorted {
            starts[gap] -= 1;
            pieces[starts[gap]] = piece;
        }
        Self { pieces, starts }
    }

    #[inline(always)]
    fn get(&self, gaps: Range<usize>) -> &[Piece] {
        &self.pieces[self.starts[gaps.start]..self.starts[gaps.end]]
    }
}
