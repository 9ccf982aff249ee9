//! The graph of one stack while its cards are merged. No merge makes a cycle.

use fixedbitset::FixedBitSet;

use super::names::plain_name;
use super::{Kinship, Merge, is_group_member};
use crate::scene::Card;

/// A group is named by the index of the card that leads it.
pub(super) struct Groups<'a> {
    pub cards: Vec<&'a Card>,
    pub names: Vec<&'a str>,
    /// How many resources each group holds.
    pub sizes: Vec<usize>,
    pub merges: Vec<Merge>,
    /// The groups that may still be merged. What is in a cycle never is, nor a new card or a group's member.
    free: FixedBitSet,
    after: Vec<FixedBitSet>,
    before: Vec<FixedBitSet>,
    /// All that waits for each group, however indirectly.
    reach: Vec<FixedBitSet>,
}

impl<'a> Groups<'a> {
    pub fn new(cards: Vec<&'a Card>, pairs: &[(usize, usize)]) -> Self {
        let count = cards.len();
        let mut after = vec![FixedBitSet::with_capacity(count); count];
        let mut before = after.clone();
        for &(from, to) in pairs {
            after[from].insert(to);
            before[to].insert(from);
        }
        let mut reach = after.clone();
        for middle in 0..count {
            let onward = reach[middle].clone();
            reach.iter_mut().filter(|set| set.contains(middle)).for_each(|set| set.union_with(&onward));
        }
        let mut free = FixedBitSet::with_capacity(count);
        let is_free =
            |card: &usize| !reach[*card].contains(*card) && !cards[*card].is_new && !is_group_member(cards[*card]);
        free.extend((0..count).filter(is_free));
        let names = cards.iter().map(|card| plain_name(card)).collect();
        Self { cards, names, sizes: vec![1; count], merges: Vec::new(), free, after, before, reach }
    }

    pub fn all(&self) -> Vec<usize> {
        self.free.ones().collect()
    }

    pub fn exists(&self, group: usize) -> bool {
        self.free.contains(group)
    }

    /// The groups that wait for this one, and not also through another.
    pub fn next(&self, group: usize) -> Vec<usize> {
        let mut next = self.after[group].clone();
        for later in self.after[group].ones() {
            next.difference_with(&self.reach[later]);
        }
        next.ones().collect()
    }

    /// The groups that this one waits for, and not also through another.
    pub fn previous(&self, group: usize) -> Vec<usize> {
        let before = &self.before[group];
        before.ones().filter(|earlier| self.reach[*earlier].is_disjoint(before)).collect()
    }

    pub fn are_independent(&self, one: usize, other: usize) -> bool {
        !self.reach[one].contains(other) && !self.reach[other].contains(one)
    }

    /// The two must be independent, or one must be next after the other.
    pub fn merge(&mut self, into: usize, from: usize, kinship: Kinship) {
        self.merges.push(Merge { into, from, kinship });
        self.sizes[into] += self.sizes[from];
        self.free.remove(from);
        for sets in [&mut self.after, &mut self.before, &mut self.reach] {
            let taken = std::mem::take(&mut sets[from]);
            sets[into].union_with(&taken);
            for set in sets.iter_mut().filter(|set| set.contains(from)) {
                set.remove(from);
                set.insert(into);
            }
            sets[into].remove(into);
        }
        let onward = self.reach[into].clone();
        self.reach.iter_mut().filter(|set| set.contains(into)).for_each(|set| set.union_with(&onward));
    }
}
