//! Index lists that every phase uses.

use std::ops::Index;

/// Stands for "no index".
pub const NONE: usize = usize::MAX;

/// Hot loops index slices, not vectors: in a build that is optimised for size, indexing a vector is a call.
pub fn filled<T: Clone>(value: T, count: usize) -> Box<[T]> {
    vec![value; count].into()
}

/// A list of indices for each key, all in one allocation.
pub struct Lists {
    starts: Box<[usize]>,
    items: Box<[usize]>,
}

impl Lists {
    /// Groups `(key, item)` pairs, keeping their order within each key.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        Self::from_pairs(keys, &pairs.collect::<Vec<_>>())
    }

    fn from_pairs(keys: usize, pairs: &[(usize, usize)]) -> Self {
        let mut starts = filled(0, keys + 1);
        for &(key, _) in pairs {
            starts[key] += 1;
        }
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        let mut items = filled(0, pairs.len());
        for &(key, item) in pairs.iter().rev() {
            starts[key] -= 1;
            items[starts[key]] = item;
        }
        Self { starts, items }
    }
}

impl Index<usize> for Lists {
    type Output = [usize];

    #[inline(always)]
    fn index(&self, key: usize) -> &[usize] {
        &self.items[self.starts[key]..self.starts[key + 1]]
    }
}

/// A stable sort. All callers share one copy of the sorting code, which keeps the download small.
pub fn sort_by_key(items: &mut [usize], key: impl Fn(usize) -> i64) {
    if items.len() > 1 {
        let mut keyed: Vec<(i64, usize)> = items.iter().map(|&item| (key(item), item)).collect();
        sort_keyed(&mut keyed);
        items.iter_mut().zip(keyed).for_each(|(slot, (_, item))| *slot = item);
    }
}

/// Sorts `(key, item)` pairs by key alone, keeping the order of equal keys.
fn sort_keyed(pairs: &mut [(i64, usize)]) {
    pairs.sort_by_key(|pair| pair.0);
}

/// The indices below `count`, sorted by `key`.
pub fn sorted_indices(count: usize, key: impl Fn(usize) -> i64) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    sort_by_key(&mut indices, key);
    indices
}

/// For each item of a permutation, where it stands.
pub fn inverse(order: &[usize]) -> Box<[usize]> {
    let mut places = filled(0, order.len());
    for (place, &item) in order.iter().enumerate() {
        places[item] = place;
    }
    places
}
