//! The layered graph.
//!
//! A block is a node, or a lane: the straight stretch on which an edge passes layers. A lane is one block however
//! many layers it passes, so the graph's size stays linear. One top-to-bottom order of all the blocks gives the order
//! in every layer.

use super::Edge;
use super::lists::{Lists, NONE, inverse};

#[derive(Clone, Copy)]
pub struct Block {
    /// The first and last layer that the block is in.
    pub first: usize,
    pub last: usize,
    /// A lane's edge; `NONE` for a node.
    pub edge: usize,
}

impl Block {
    /// How many layers it is in.
    pub fn span(&self) -> usize {
        self.last - self.first + 1
    }
}

/// The piece of an edge between two neighbouring layers.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub edge: usize,
}

pub struct Blocks {
    /// The nodes, then the lanes.
    pub blocks: Box<[Block]>,
    /// Edge by edge, each edge's from left to right.
    pub links: Vec<Link>,
    pub node_count: usize,
    pub layer_count: usize,
    /// The blocks that each block is linked to on its left, and on its right.
    pub left: Lists,
    pub right: Lists,
}

impl Blocks {
    pub fn from_ranks(ranks: &[usize], edges: &[Edge]) -> Self {
        let mut blocks: Vec<Block> = ranks.iter().map(|&rank| Block { first: rank, last: rank, edge: NONE }).collect();
        let mut links = Vec::with_capacity(2 * edges.len());
        for (edge, &Edge { mut from, to }) in edges.iter().enumerate() {
            if ranks[to] > ranks[from] + 1 {
                links.push(Link { from, to: blocks.len(), edge });
                blocks.push(Block { first: ranks[from] + 1, last: ranks[to] - 1, edge });
                from = blocks.len() - 1;
            }
            links.push(Link { from, to, edge });
        }
        Self::new(blocks, links, ranks.len())
    }

    pub fn new(blocks: Vec<Block>, links: Vec<Link>, node_count: usize) -> Self {
        let layer_count = blocks.iter().map(|block| block.last + 1).max().unwrap_or(0);
        let left = Lists::new(blocks.len(), links.iter().map(|link| (link.to, link.from)));
        let right = Lists::new(blocks.len(), links.iter().map(|link| (link.from, link.to)));
        Self { blocks: blocks.into(), links, node_count, layer_count, left, right }
    }

    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    pub fn is_node(&self, block: usize) -> bool {
        block < self.node_count
    }

    #[inline(always)]
    pub fn degree(&self, block: usize) -> usize {
        self.left[block].len() + self.right[block].len()
    }

    /// How many layers a block is in, on average, rounded up.
    pub fn mean_span(&self) -> usize {
        let total: u64 = self.blocks.iter().map(|block| block.span() as u64).sum();
        total.div_ceil(self.len() as u64) as usize
    }

    /// The node that a block should be level with: a node itself, or the end of a lane that fans out less.
    pub fn anchor(&self, block: usize) -> usize {
        if self.is_node(block) {
            return block;
        }
        let (from, to) = (self.left[block][0], self.right[block][0]);
        if self.right[from].len() < self.left[to].len() { from } else { to }
    }

    /// The links at each block's left side, and at its right side, from top to bottom.
    pub fn sorted_links(&self, order: &[usize]) -> (Lists, Lists) {
        let by_from = Lists::new(self.len(), self.links.iter().enumerate().map(|(index, link)| (link.from, index)));
        let arriving = order.iter().flat_map(|&block| &by_from[block]).map(|&index| (self.links[index].to, index));
        let arriving = Lists::new(self.len(), arriving);
        let leaving = order.iter().flat_map(|&block| &arriving[block]).map(|&index| (self.links[index].from, index));
        let leaving = Lists::new(self.len(), leaving);
        (arriving, leaving)
    }

    /// Pairs (upper, lower) that keep every layer in order, sorted by where the upper block stands in `order`.
    pub fn stacked_pairs(&self, order: &[usize]) -> Vec<(usize, usize)> {
        let places = inverse(order);
        let starting = Lists::new(self.layer_count, order.iter().map(|&block| (self.blocks[block].first, block)));
        let ending = Lists::new(self.layer_count, order.iter().map(|&block| (self.blocks[block].last, block)));
        let mut present = PlaceSet(vec![0; order.len().div_ceil(64)]);
        let mut pairs = Vec::with_capacity(2 * order.len());
        for layer in 0..self.layer_count {
            starting[layer].iter().for_each(|&block| present.toggle(places[block]));
            for &block in &starting[layer] {
                if let Some(above) = present.before(places[block]) {
                    pairs.push((above, block));
                }
                // A block that starts here too adds this pair itself.
                if let Some(below) = present.after(places[block])
                    && self.blocks[order[below]].first < layer
                {
                    pairs.push((places[block], order[below]));
                }
            }
            ending[layer].iter().for_each(|&block| present.toggle(places[block]));
        }
        let lower = Lists::new(order.len(), pairs.iter().copied());
        pairs.clear();
        for (place, &upper) in order.iter().enumerate() {
            pairs.extend(lower[place].iter().map(|&block| (upper, block)));
        }
        pairs
    }
}

struct PlaceSet(Vec<u64>);

impl PlaceSet {
    fn toggle(&mut self, place: usize) {
        self.0[place / 64] ^= 1 << (place % 64);
    }

    fn before(&self, place: usize) -> Option<usize> {
        let mut index = place / 64;
        let mut word = self.0[place / 64] & ((1 << (place % 64)) - 1);
        while word == 0 {
            index = index.checked_sub(1)?;
            word = self.0[index];
        }
        Some(index * 64 + word.ilog2() as usize)
    }

    fn after(&self, place: usize) -> Option<usize> {
        let mut index = place / 64;
        let mut word = self.0[place / 64] & (!1 << (place % 64));
        while word == 0 {
            index += 1;
            word = *self.0.get(index)?;
        }
        Some(index * 64 + word.trailing_zeros() as usize)
    }
}
