//! Counts the crossings of an order, in O(n log n) however many layers the lanes pass.

use crate::layout::blocks::Blocks;
use crate::layout::lists::{Lists, filled, inverse};

pub fn crossings(graph: &Blocks, order: &[usize]) -> u64 {
    let places = inverse(order);
    let ending = Lists::new(graph.layer_count, order.iter().map(|&block| (graph.blocks[block].last, block)));
    let long = (graph.node_count..graph.len()).filter(|&lane| graph.blocks[lane].first < graph.blocks[lane].last);
    let starting = Lists::new(graph.layer_count, long.map(|lane| (graph.blocks[lane].first, lane)));
    // The lanes that pass the current gap, and the right ends of the links seen so far in it.
    let mut lanes = Tally(filled(0, order.len() + 1));
    let mut ends = Tally(filled(0, order.len() + 1));
    let mut total = 0;
    for layer in 0..graph.layer_count {
        starting[layer].iter().for_each(|&lane| lanes.add(places[lane], 1));
        for &lane in ending[layer].iter().filter(|&&block| graph.blocks[block].first < layer) {
            lanes.add(places[lane], -1);
        }
        for &block in ending[layer].iter().rev() {
            let lanes_above = lanes.above(places[block]);
            for &next in &graph.right[block] {
                total += u64::from(lanes.above(places[next]).abs_diff(lanes_above)) + ends.above(places[next]) as u64;
            }
            graph.right[block].iter().for_each(|&next| ends.add(places[next], 1));
        }
        for &block in &ending[layer] {
            graph.right[block].iter().for_each(|&next| ends.add(places[next], -1));
        }
    }
    total
}

/// A Fenwick tree over places.
struct Tally(Box<[i32]>);

impl Tally {
    fn add(&mut self, place: usize, amount: i32) {
        let mut index = place + 1;
        while let Some(sum) = self.0.get_mut(index) {
            *sum += amount;
            index += index & index.wrapping_neg();
        }
    }

    fn above(&self, mut place: usize) -> i32 {
        let mut sum = 0;
        while place > 0 {
            sum += self.0[place];
            place &= place - 1;
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::Edge;
    use crate::layout::lists::sorted_indices;
    use crate::layout::tests::Random;

    #[test]
    fn agrees_with_comparing_every_pair() {
        let mut random = Random(11);
        for _ in 0..100 {
            let ranks: Vec<usize> = (0..12).map(|_| random.below(6)).collect();
            let edges = (0..40).map(|_| Edge { from: random.below(12), to: random.below(12) });
            let edges: Vec<Edge> = edges.filter(|edge| ranks[edge.from] < ranks[edge.to]).collect();
            let graph = Blocks::from_ranks(&ranks, &edges);
            let keys: Vec<i64> = (0..graph.len()).map(|_| random.below(1000) as i64).collect();
            let order = sorted_indices(graph.len(), |block| keys[block]);
            let places = inverse(&order);

            let mut pieces: Vec<_> = graph
                .links
                .iter()
                .map(|link| (graph.blocks[link.from].last, places[link.from], places[link.to]))
                .collect();
            for (block, &place) in graph.blocks.iter().zip(&places) {
                pieces.extend((block.first..block.last).map(|gap| (gap, place, place)));
            }
            let crossed =
                |a: &(usize, usize, usize)| pieces.iter().filter(|b| a.0 == b.0 && a.1 < b.1 && a.2 > b.2).count();
            assert_eq!(crossings(&graph, &order), pieces.iter().map(crossed).sum::<usize>() as u64);
        }
    }
}
