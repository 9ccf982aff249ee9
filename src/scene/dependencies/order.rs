//! Questions about order in a graph given as `(prerequisite, dependent)` pairs.

use std::collections::VecDeque;

pub(super) type Pair = (usize, usize);

/// Nodes that are in a cycle, or wait for one, have no place in it.
pub(crate) struct Order {
    /// Prerequisites first.
    pub sorted: Vec<usize>,
    /// From 1: one more than the latest prerequisite's.
    pub waves: Vec<Option<u32>>,
    prerequisites: Vec<Vec<usize>>,
}

pub(in crate::scene) fn adjacency(nodes: usize, pairs: impl IntoIterator<Item = Pair>) -> Vec<Vec<usize>> {
    let mut next = vec![Vec::new(); nodes];
    pairs.into_iter().for_each(|(from, to)| next[from].push(to));
    next
}

/// Marks what is within `depth` steps of the seeds, going with the arrows or against them but never turning round.
pub(in crate::scene) fn surroundings(nodes: usize, pairs: &[Pair], seeds: &[usize], depth: Option<u32>) -> Vec<bool> {
    let mut near = vec![false; nodes];
    for reversed in [false, true] {
        let mut next = adjacency(nodes, pairs.iter().map(|&(a, b)| if reversed { (b, a) } else { (a, b) }));
        let mut queue: VecDeque<_> = seeds.iter().map(|seed| (*seed, 0)).collect();
        while let Some((node, steps)) = queue.pop_front() {
            near[node] = true;
            if depth.is_none_or(|depth| steps < depth) {
                queue.extend(std::mem::take(&mut next[node]).into_iter().map(|next| (next, steps + 1)));
            }
        }
    }
    near
}

impl Order {
    pub fn of(nodes: usize, pairs: &[Pair]) -> Self {
        let dependents = adjacency(nodes, pairs.iter().copied());
        let prerequisites = adjacency(nodes, pairs.iter().map(|&(from, to)| (to, from)));
        let mut waiting: Vec<usize> = prerequisites.iter().map(Vec::len).collect();
        let mut sorted: Vec<usize> = (0..nodes).filter(|node| waiting[*node] == 0).collect();
        let mut waves = vec![None; nodes];
        let mut done = 0;
        while let Some(&node) = sorted.get(done) {
            done += 1;
            waves[node] = Some(1 + prerequisites[node].iter().filter_map(|before| waves[*before]).max().unwrap_or(0));
            for &dependent in &dependents[node] {
                waiting[dependent] -= 1;
                sorted.extend((waiting[dependent] == 0).then_some(dependent));
            }
        }
        Self { sorted, waves, prerequisites }
    }

    /// The nodes of one longest chain, last first.
    pub fn longest_chain(&self) -> Vec<usize> {
        let latest = |nodes: &[usize]| nodes.iter().rev().copied().max_by_key(|node| self.waves[*node]);
        std::iter::successors(latest(&self.sorted), |node| latest(&self.prerequisites[*node])).collect()
    }

    /// For each pair, whether a path of two or more of this order's edges joins it.
    pub fn implies(&self, pairs: &[Pair]) -> Vec<bool> {
        let mut implied = vec![false; pairs.len()];
        // Ancestors are tracked 128 at a time, so memory stays linear.
        for block in 0..self.waves.len().div_ceil(128) {
            let bit = |node: usize| if node / 128 == block { 1u128 << (node % 128) } else { 0 };
            let mut ancestors = vec![0; self.waves.len()];
            let mut distant = vec![0; self.waves.len()];
            for &node in &self.sorted {
                for &before in &self.prerequisites[node] {
                    distant[node] |= ancestors[before];
                    ancestors[node] |= ancestors[before] | bit(before);
                }
            }
            pairs.iter().zip(&mut implied).for_each(|(&(from, to), implied)| *implied |= distant[to] & bit(from) != 0);
        }
        implied
    }
}
