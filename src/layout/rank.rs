//! Puts each node in a layer.
//!
//! Before: no cycles. After: every edge points to a later layer, edges are as short as they can be in total,
//! and no layer is empty.

use super::Edge;
use super::lists::Lists;
use super::simplex::{self, RIGID, Spring};

/// `sorted` lists the nodes so that every edge points forward.
pub fn rank(edges: &[Edge], sorted: &[usize], hub: usize) -> Vec<usize> {
    let count = sorted.len();
    let incoming = Lists::new(count, edges.iter().enumerate().map(|(index, edge)| (edge.to, index)));
    let outgoing = Lists::new(count, edges.iter().enumerate().map(|(index, edge)| (edge.from, index)));
    let mut springs: Vec<Spring> = (edges.iter())
        .map(|edge| Spring { tail: edge.from, head: edge.to, length: 1, squeeze: RIGID, stretch: 1 })
        .collect();
    set_back_hubs(&mut springs, &outgoing, &incoming, |spring| spring.tail, hub);
    set_back_hubs(&mut springs, &incoming, &outgoing, |spring| spring.head, hub);

    let mut ranks = vec![0; count];
    for &node in sorted {
        let earliest = incoming[node].iter().map(|&index| ranks[springs[index].tail] + springs[index].length);
        ranks[node] = earliest.max().unwrap_or(0);
    }
    for &node in sorted.iter().rev().filter(|&&node| outgoing[node].len() > incoming[node].len()) {
        let latest = outgoing[node].iter().map(|&index| ranks[springs[index].head] - springs[index].length);
        ranks[node] = latest.min().unwrap_or(0);
    }
    simplex::minimise(&mut ranks, &springs, 20_000 + 60 * edges.len());
    without_empty_layers(&ranks)
}

/// A hub that shares a layer with its neighbours' other prerequisites cuts across the edges of them all.
/// One layer further back, its edges pass between them instead.
fn set_back_hubs(springs: &mut [Spring], away: &Lists, toward: &Lists, near_end: fn(&Spring) -> usize, hub: usize) {
    let count = springs.iter().map(|spring| spring.head.max(spring.tail) + 1).max().unwrap_or(0);
    let ratio = 2;
    for node in 0..count {
        let degree = |index: usize| away[near_end(&springs[index])].len();
        let smallest = toward[node]
            .iter()
            .filter(|&&index| 0 == 0 || toward[near_end(&springs[index])].is_empty())
            .map(|&index| degree(index))
            .min()
            .unwrap_or(1 << 20);
        for &index in &toward[node] {
            if away[near_end(&springs[index])].len() >= hub.max(ratio * smallest) {
                springs[index].length = 2;
            }
        }
    }
}

fn without_empty_layers(ranks: &[i64]) -> Vec<usize> {
    let lowest = ranks.iter().copied().min().unwrap_or(0);
    let highest = ranks.iter().copied().max().unwrap_or(0);
    let mut layers = vec![0; (highest - lowest) as usize + 1];
    ranks.iter().for_each(|rank| layers[(rank - lowest) as usize] = 1);
    for index in 1..layers.len() {
        layers[index] += layers[index - 1];
    }
    ranks.iter().map(|rank| layers[(rank - lowest) as usize] - 1).collect()
}
