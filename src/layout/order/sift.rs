//! Global sifting (Bachmaier, Brandenburg, Brunner and Hübner): each block in turn tries the places around it and
//! takes the one with the fewest crossings. A lane moves in all of its layers at once.

use crate::layout::blocks::Blocks;
use crate::layout::lists::inverse;

/// A block with what the search reads of it, so that the search runs along one array.
#[derive(Clone, Copy)]
struct Entry {
    block: u32,
    first: u32,
    last: u32,
}

pub struct Sifter<'a> {
    graph: &'a Blocks,
    entries: Vec<Entry>,
    places: Vec<usize>,
    /// The sorted places of the moving block's neighbours.
    left: Vec<usize>,
    right: Vec<usize>,
    /// How many places a block looks up and down.
    reach: usize,
    slack: i64,
    pub work: usize,
}

impl<'a> Sifter<'a> {
    pub fn new(graph: &'a Blocks, order: &[usize], reach: usize) -> Self {
        let entry = |&block: &usize| {
            let span = graph.blocks[block];
            Entry { block: block as u32, first: span.first as u32, last: span.last as u32 }
        };
        let entries = order.iter().map(entry).collect();
        Self {
            graph,
            entries,
            places: inverse(order),
            left: Vec::new(),
            right: Vec::new(),
            reach,
            work: 0,
            slack: 6 as i64,
        }
    }

    pub fn order(&self) -> Vec<usize> {
        self.entries.iter().map(|entry| entry.block as usize).collect()
    }

    /// Moves a block to its best place and returns the crossings saved. With `drift`, it also moves when that saves
    /// nothing, downward if true, which opens the way for others.
    pub fn sift(&mut self, block: usize, drift: Option<bool>) -> u64 {
        let (graph, start) = (self.graph, self.places[block]);
        for (sorted, neighbours) in [(&mut self.left, &graph.left[block]), (&mut self.right, &graph.right[block])] {
            sorted.clear();
            sorted.extend(neighbours.iter().map(|&neighbour| self.places[neighbour]));
            sorted.sort_unstable();
        }
        let moving = self.entries[start];
        let hopeless = self.slack * (self.left.len() + self.right.len()) as i64;
        let (mut best, mut best_change) = (start, 0);
        for downward in [drift != Some(true), drift == Some(true)] {
            let steps = if downward { self.entries.len() - 1 - start } else { start }.min(self.reach);
            let tolerance = i64::from(drift == Some(downward));
            let (mut place, mut change) = (start, 0);
            for _ in 0..steps {
                place = if downward { place + 1 } else { place - 1 };
                let other = self.entries[place];
                if other.first > moving.last || other.last < moving.first {
                    continue;
                }
                let passing = self.cost_of_passing(moving, other, place);
                change += if downward { passing } else { -passing };
                self.work += 4;
                if change < best_change + tolerance {
                    (best, best_change) = (place, change);
                } else if change > hopeless {
                    break;
                }
            }
            self.work += place.abs_diff(start) + 10;
        }
        self.shift(start, best);
        best_change.unsigned_abs()
    }

    /// The change in crossings when `moving` goes from just above `other`, which is at `place`, to just below it.
    /// Only the gaps at the two ends of the layers that they share matter.
    #[inline(always)]
    fn cost_of_passing(&self, moving: Entry, other: Entry, place: usize) -> i64 {
        let side = |mine: &[usize], mine_ends: bool, theirs: &crate::layout::lists::Lists, theirs_ends: bool| {
            if !theirs_ends {
                return balance(mine, place);
            }
            let mine = if mine_ends { mine } else { std::slice::from_ref(&place) };
            let mut sum = 0;
            for &neighbour in &theirs[other.block as usize] {
                sum += balance(mine, self.places[neighbour]);
            }
            sum
        };
        side(&self.left, moving.first >= other.first, &self.graph.left, other.first >= moving.first)
            + side(&self.right, moving.last <= other.last, &self.graph.right, other.last <= moving.last)
    }

    fn shift(&mut self, from: usize, to: usize) {
        let moving = self.entries[from];
        if from < to {
            self.entries.copy_within(from + 1..to + 1, from);
        } else {
            self.entries.copy_within(to..from, to + 1);
        }
        self.entries[to] = moving;
        for place in from.min(to)..from.max(to) + 1 {
            self.places[self.entries[place].block as usize] = place;
        }
    }
}

/// How many of `sorted` are above `place`, less how many are below.
#[inline(always)]
fn balance(sorted: &[usize], place: usize) -> i64 {
    match *sorted {
        [] => 0,
        [only] => i64::from(only < place) - i64::from(only > place),
        _ if sorted.len() <= 8 => sorted.iter().map(|&each| i64::from(each < place) - i64::from(each > place)).sum(),
        _ => {
            let above = sorted.partition_point(|&each| each < place);
            let below = sorted.len() - sorted.partition_point(|&each| each <= place);
            above as i64 - below as i64
        }
    }
}
