//! "Fold similar siblings": a plainer rule than the summary's, which is quick at any size.

use std::hash::Hash;

use super::names::without_numbers;
use super::{Kinship, Merge};
use crate::scene::Card;
use crate::scene::dependencies::{Order, adjacency};
use crate::source::IndexMap;

/// Siblings have one type and one depth in the graph, so folding makes no cycle. They also have the same name but for
/// numbers, or else the same prerequisites.
pub(super) fn merges(cards: &[&Card], pairs: &[(usize, usize)]) -> Vec<Merge> {
    let depths = Order::of(cards.len(), pairs).waves;
    let sorted = |mut lists: Vec<Vec<usize>>| {
        lists.iter_mut().for_each(|list| list.sort_unstable());
        lists
    };
    let dependents = sorted(adjacency(cards.len(), pairs.iter().copied()));
    let prerequisites = sorted(adjacency(cards.len(), pairs.iter().map(|&(from, to)| (to, from))));

    let outside_cycles = (0..cards.len()).filter(|card| depths[*card].is_some()).collect();
    let (mut groups, rest) = group_by(outside_cycles, |index| {
        (&cards[index].type_name, depths[index], without_numbers(&cards[index].name()))
    });
    // Having no prerequisite is no likeness, so those must serve the same dependents.
    let (by_neighbours, _) = group_by(rest, |index| {
        (&cards[index].type_name, &prerequisites[index], prerequisites[index].is_empty().then(|| &dependents[index]))
    });
    groups.extend(by_neighbours);
    let mut merges = Vec::new();
    for group in groups {
        merges.extend(group[1..].iter().map(|from| Merge { into: group[0], from: *from, kinship: Kinship::Alike }));
    }
    merges
}

/// The groups of two or more, and those left over.
fn group_by<K: Hash + Eq>(members: Vec<usize>, key: impl Fn(usize) -> K) -> (Vec<Vec<usize>>, Vec<usize>) {
    let mut groups: IndexMap<K, Vec<usize>> = IndexMap::default();
    for member in members {
        groups.entry(key(member)).or_default().push(member);
    }
    let (groups, single): (Vec<_>, Vec<_>) = groups.into_values().partition(|group| group.len() > 1);
    (groups, single.concat())
}
