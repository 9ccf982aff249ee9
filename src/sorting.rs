//! Stable sorting that is compiled once.
//!
//! The standard library's sorts add several kilobytes to the page's download for each type and comparison. These sort
//! indexes instead, and so take somewhat longer: hot loops, and lists of plain indexes, keep the standard ones.

use std::cmp::Ordering;

pub(crate) trait Sorting<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Computes each item's key only once.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|left, right| key(left).cmp(&key(right)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let sources = sorted_indexes(self.len(), &mut |left, right| compare(&self[left], &self[right]));
        rearrange(sources, &mut |left, right| self.swap(left, right));
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = sorted_indexes(keys.len(), &mut |left, right| keys[left].cmp(&keys[right]));
        rearrange(sources, &mut |left, right| self.swap(left, right));
    }
}

/// For each place, the index of the item that belongs there. Empty if all are in place already.
#[inline(never)]
fn sorted_indexes(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut indexes: Vec<usize> = (0..count).collect();
    indexes.sort_by(|left, right| compare(*left, *right));
    indexes
}

/// Follows each cycle of the permutation once.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_stable_sort_on_every_short_list() {
        for length in 0..=6 {
            for digits in 0..4_usize.pow(length) {
                let items: Vec<(usize, u32)> = (0..length).map(|at| (digits / 4_usize.pow(at) % 4, at)).collect();
                let mut expected = items.clone();
                expected.sort_by_key(|item| item.0);
                let mut by_key = items.clone();
                by_key.order_by_key(|item| item.0);
                assert_eq!(by_key, expected);
                let mut by_cached_key = items;
                by_cached_key.order_by_cached_key(|item| item.0);
                assert_eq!(by_cached_key, expected);
            }
        }
    }
}
