//! Puts each node in a layer.
//!
//! Before: no cycles. After: every edge points to a later layer, edges are as short as they can be in total
//! (but for hubs and twins, below), and no layer is empty.

use super::lists::Lists;
use super::simplex::{self, RIGID, Spring};
use super::{Edge, Node};

const HUB_DEGREE: usize = 5;
/// The crossings that staggering twins must be expected to save.
const WORTH_A_LAYER: i64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Ranking {
    Tight,
    /// Hubs and twins stand a layer further back.
    Loose,
}

/// `sorted` lists the nodes so that every edge points forward.
pub fn rank(edges: &[Edge], sorted: &[usize], ranking: Ranking) -> Vec<usize> {
    let count = sorted.len();
    let incoming = Lists::new(count, edges.iter().enumerate().map(|(index, edge)| (edge.to, index)));
    let outgoing = Lists::new(count, edges.iter().enumerate().map(|(index, edge)| (edge.from, index)));
    let mut springs: Vec<Spring> = (edges.iter())
        .map(|edge| Spring { tail: edge.from, head: edge.to, length: 1, squeeze: RIGID, stretch: 1 })
        .collect();
    let solve = |springs: &[Spring]| {
        let mut ranks = vec![0; count];
        for &node in sorted {
            let earliest = incoming[node].iter().map(|&index| ranks[springs[index].tail] + springs[index].length);
            ranks[node] = earliest.max().unwrap_or(0);
        }
        for &node in sorted.iter().rev().filter(|&&node| outgoing[node].len() > incoming[node].len()) {
            let latest = outgoing[node].iter().map(|&index| ranks[springs[index].head] - springs[index].length);
            ranks[node] = latest.min().unwrap_or(0);
        }
        simplex::minimise(&mut ranks, springs, edges.len().saturating_mul(60).max(20_000));
        ranks
    };

    let mut ranks = solve(&springs);
    if ranking == Ranking::Loose {
        set_back_hubs(&mut springs, &ranks, &outgoing, &incoming, |spring| spring.tail);
        set_back_hubs(&mut springs, &ranks, &incoming, &outgoing, |spring| spring.head);
        stagger_twins(&mut springs, &ranks, &outgoing, &incoming);
        stagger_twins(&mut springs, &ranks, &incoming, &outgoing);
    }
    if springs.iter().any(|spring| spring.length > 1) {
        ranks = solve(&springs);
    }
    without_empty_layers(&ranks)
}

/// Gives the entries a first layer of their own.
pub fn lead_with_entries(ranks: &mut Vec<usize>, nodes: &[Node]) {
    if nodes.iter().any(|node| node.is_entry) {
        let moved = ranks.iter().zip(nodes).map(|(rank, node)| if node.is_entry { -1 } else { *rank as i64 });
        *ranks = without_empty_layers(&Vec::from_iter(moved));
    }
}

/// A hub that shares a layer with small sources cuts across the edges of them all. One layer further back, its edges
/// pass between them instead. The same holds for sinks, with the sides swapped.
fn set_back_hubs(springs: &mut [Spring], ranks: &[i64], away: &Lists, toward: &Lists, near_end: fn(&Spring) -> usize) {
    let smallest_source = |node: usize| {
        let sources = toward[node].iter().map(|&index| near_end(&springs[index])).filter(|&end| toward[end].is_empty());
        sources.map(|source| away[source].len()).min().unwrap_or(usize::MAX)
    };
    let smallest_sources: Vec<usize> = (0..ranks.len()).map(smallest_source).collect();
    for hub in (0..ranks.len()).filter(|&node| away[node].len() >= HUB_DEGREE) {
        let is_crowded = |&index: &usize| {
            let Spring { tail, head, .. } = springs[index];
            ranks[head] - ranks[tail] == 1 && smallest_sources[head ^ tail ^ hub] <= away[hub].len() / 2
        };
        let crowded: Vec<usize> = away[hub].iter().copied().filter(is_crowded).collect();
        // A leaf beside a single edge of the hub costs too little to be worth a layer.
        let meets_leaf = |index: usize| smallest_sources[springs[index].head ^ springs[index].tail ^ hub] == 1;
        if crowded.len() > 1 || crowded.iter().any(|&index| !meets_leaf(index)) {
            crowded.into_iter().for_each(|index| springs[index].length = 2);
        }
    }
}

/// Two nodes of one layer with `k` common neighbours make k(k-1)/2 crossings. With one of them a layer further back,
/// its edges pass round the other, which saves half of those but makes the other's outer edges cross them.
fn stagger_twins(springs: &mut [Spring], ranks: &[i64], away: &Lists, toward: &Lists) {
    let mut common = vec![0; ranks.len()];
    let mut twins = Vec::new();
    for outer in (0..ranks.len()).filter(|&node| away[node].len() >= 4) {
        let across = |index: usize, node: usize| {
            let Spring { tail, head, length, .. } = springs[index];
            (length == 1 && ranks[head] - ranks[tail] == 1).then_some(head ^ tail ^ node)
        };
        for middle in away[outer].iter().filter_map(|&index| across(index, outer)) {
            let siblings = toward[middle].iter().take(2 * HUB_DEGREE).filter_map(|&index| across(index, middle));
            twins.extend(siblings.filter(|&inner| inner != outer).inspect(|&inner| common[inner] += 1));
        }
        let mut pays = false;
        for inner in twins.drain(..) {
            let shared = std::mem::take(&mut common[inner]) as i64;
            let saved = shared * shared / 4 - shared / 2 * toward[inner].len() as i64;
            pays |= saved >= WORTH_A_LAYER && toward[inner].len() <= toward[outer].len();
        }
        if pays {
            away[outer].iter().for_each(|&index| springs[index].length = 2);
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
