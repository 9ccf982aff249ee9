//! Median sweeps: layer after layer, each block moves level with its neighbours in the layer before.
//! They move whole branches at once, which sifting cannot.

use crate::layout::blocks::Blocks;
use crate::layout::lists::{Lists, NONE, sort_by_key, sort_keyed};
use crate::layout::relax::{Spacing, relax};

/// Keys are slots in fixed point.
const UNIT: i64 = 256;

/// Sweeps `count` times, to and fro, and returns the new order.
pub fn sweep(graph: &Blocks, order: &[usize], count: usize, mut rightward: bool) -> Vec<usize> {
    let layers_of =
        |&block: &usize| (graph.blocks[block].first..graph.blocks[block].last + 1).map(move |layer| (layer, block));
    let mut layers = Lists::new(graph.layer_count, order.iter().flat_map(layers_of));
    let mut slots = vec![0; graph.len()];
    let (mut keyed, mut scratch) = (Vec::new(), Vec::new());
    for _ in 0..count {
        for step in 0..graph.layer_count {
            let layer = if rightward { step } else { graph.layer_count - 1 - step };
            let mut key = -1;
            keyed.clear();
            for &block in &layers[layer] {
                let (entry, behind) = match rightward {
                    true => (graph.blocks[block].first, &graph.left),
                    false => (graph.blocks[block].last, &graph.right),
                };
                // A block with nothing behind it follows the block above it.
                key = if entry == layer {
                    median(&behind[block], &slots, &mut scratch).unwrap_or(key)
                } else {
                    slots[block]
                };
                keyed.push((key, block));
            }
            sort_keyed(&mut keyed);
            for (slot, (entry, &(_, block))) in layers.list_mut(layer).iter_mut().zip(&keyed).enumerate() {
                (*entry, slots[block]) = (block, slot as i64 * UNIT);
            }
        }
        rightward = !rightward;
    }
    aligned(graph, merged(graph, &layers))
}

fn median(neighbours: &[usize], slots: &[i64], sorted: &mut Vec<(i64, usize)>) -> Option<i64> {
    match *neighbours {
        [] => None,
        [only] => Some(slots[only]),
        [one, other] => Some((slots[one] + slots[other]) / 2),
        _ => {
            sorted.clear();
            sorted.extend(neighbours.iter().map(|&block| (slots[block], block)));
            sort_keyed(sorted);
            Some((sorted[(sorted.len() - 1) / 2].0 + sorted[sorted.len() / 2].0) / 2)
        }
    }
}

/// One order that agrees with every layer's. It exists because a sweep never lets two lanes cross.
fn merged(graph: &Blocks, layers: &Lists) -> Vec<usize> {
    let head = graph.len();
    let mut below = vec![NONE; head + 1];
    for layer in 0..graph.layer_count {
        let mut above = head;
        for &block in &layers[layer] {
            if graph.blocks[block].first == layer {
                below[block] = std::mem::replace(&mut below[above], block);
            }
            above = block;
        }
    }
    std::iter::successors(Some(below[head]), |&block| below.get(block).copied()).take(head).collect()
}

/// The same layers, interleaved so that linked blocks stand near each other. Sifting a lane tries one cut through
/// all of its layers at each place, so the cuts should run level.
fn aligned(graph: &Blocks, mut order: Vec<usize>) -> Vec<usize> {
    let spacing = |(upper, lower)| Spacing { upper, lower, distance: UNIT };
    let spacings: Vec<Spacing> = graph.stacked_pairs(&order).into_iter().map(spacing).collect();
    let heights = relax(graph, &spacings, 2);
    sort_by_key(&mut order, |block| heights[block]);
    order
}
