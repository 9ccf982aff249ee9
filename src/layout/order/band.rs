//! A stretch of the order, with the links that touch it. Sifting works on one band at a time, which keeps it linear.
//!
//! The band answers one question: how do an edge's crossings change as a block passes each place? The answers are
//! added up in `steps`, which has one entry for each place and a last one that swallows places outside the band.

use std::ops::Range;

use crate::layout::blocks::Blocks;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left = 0,
    Right = 1,
}

/// What lies in a gap: a link, or a lane that passes.
#[derive(Clone, Copy, Default)]
struct Piece {
    /// The blocks on its left and right.
    blocks: [u32; 2],
    /// The nodes that its edge joins.
    nodes: [u32; 2],
}

pub struct Band {
    pub places: Range<usize>,
    /// Gap `g` lies left of layer `g`. Its links are `links[link_starts[g]..link_starts[g + 1]]`.
    links: Vec<Piece>,
    link_starts: Vec<usize>,
    /// The same, with the passing lanes as well.
    pieces: Vec<Piece>,
    piece_starts: Vec<usize>,
}

/// What to look at: where the blocks are, and whose edges to ignore because they are on the move too.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub places: &'a [u32],
    pub ignored: u32,
}

impl View<'_> {
    #[inline(always)]
    fn counts(&self, piece: &Piece) -> i32 {
        i32::from((piece.nodes[0] != self.ignored) & (piece.nodes[1] != self.ignored))
    }
}

impl Band {
    pub fn new(graph: &Blocks, order: &[usize], all_places: &[u32], places: Range<usize>) -> Self {
        let piece = |left: usize, right: usize| {
            let from = if graph.is_node(left) { left } else { graph.left[left][0] };
            let to = if graph.is_node(right) { right } else { graph.right[right][0] };
            Piece { blocks: [left as u32, right as u32], nodes: [from as u32, to as u32] }
        };
        let (mut links, mut passing) = (Vec::new(), Vec::new());
        for &block in &order[places.clone()] {
            let span = graph.blocks[block];
            for &left in &graph.left[block] {
                links.push((span.first, piece(left, block)));
            }
            for &right in &graph.right[block] {
                if !places.contains(&(all_places[right] as usize)) {
                    links.push((span.last + 1, piece(block, right)));
                }
            }
            passing.extend((span.first..span.last).map(|layer| (layer + 1, piece(block, block))));
        }
        passing.extend_from_slice(&links);
        let (links, link_starts) = by_gap(&links, graph.layer_count + 1);
        let (pieces, piece_starts) = by_gap(&passing, graph.layer_count + 1);
        Self { places, links, link_starts, pieces, piece_starts }
    }

    pub fn size(&self) -> usize {
        self.pieces.len() + self.piece_starts.len()
    }

    #[inline(always)]
    fn index(&self, place: u32, steps: &[i32]) -> usize {
        (place as usize).wrapping_sub(self.places.start).min(steps.len() - 1)
    }

    /// For a link across `gap` to `neighbour`, which is on `side` of it. Returns the work done.
    pub fn add_link(&self, view: View, gap: usize, side: Side, neighbour: usize, steps: &mut [i32]) -> usize {
        let pieces = &self.pieces[self.piece_starts[gap]..self.piece_starts[gap + 1]];
        let anchor = view.places[neighbour];
        for piece in pieces {
            let (far, near) = (piece.blocks[side as usize], piece.blocks[1 - side as usize]);
            let far = view.places[far as usize];
            steps[self.index(view.places[near as usize], steps)] +=
                view.counts(piece) * (i32::from(far > anchor) - i32::from(far < anchor));
        }
        pieces.len()
    }

    /// For a level run across `gaps`. Returns the work done.
    pub fn add_run(&self, view: View, gaps: Range<usize>, steps: &mut [i32]) -> usize {
        let links = &self.links[self.link_starts[gaps.start]..self.link_starts[gaps.end]];
        for link in links {
            let (left, right) = (view.places[link.blocks[0] as usize], view.places[link.blocks[1] as usize]);
            steps[self.index(left.min(right), steps)] += view.counts(link);
            steps[self.index(left.max(right), steps)] -= view.counts(link);
        }
        links.len()
    }

    /// Counts the pieces that reach each place from `gap`, which is on `side` of it.
    pub fn add_arrivals(&self, view: View, gap: usize, side: Side, steps: &mut [i32]) {
        for piece in &self.pieces[self.piece_starts[gap]..self.piece_starts[gap + 1]] {
            steps[self.index(view.places[piece.blocks[1 - side as usize] as usize], steps)] += view.counts(piece);
        }
    }
}

fn by_gap(pieces: &[(usize, Piece)], gaps: usize) -> (Vec<Piece>, Vec<usize>) {
    let mut starts = vec![0; gaps + 1];
    pieces.iter().for_each(|&(gap, _)| starts[gap] += 1);
    (0..gaps).for_each(|gap| starts[gap + 1] += starts[gap]);
    let mut sorted = vec![Piece::default(); pieces.len()];
    for &(gap, piece) in pieces {
        starts[gap] -= 1;
        sorted[starts[gap]] = piece;
    }
    (sorted, starts)
}
