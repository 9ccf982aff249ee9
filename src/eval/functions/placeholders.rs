//! Where placeholders stand in a text.

use aho_corasick::Input;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;
use fixedbitset::FixedBitSet;

use super::{Budget, Fault};

/// Up to this many bytes of text times bytes of placeholders, one search for each is quicker than building a matcher.
const SEARCHED_ONE_BY_ONE: usize = 8 << 20;
const OCCURRENCE_BYTES: usize = 16;

/// The start of each place that is replaced, in order, with its placeholder's index.
///
/// The placeholders are not empty, and the longest come first. Each takes what those before it have left.
pub fn placeholder_places(text: &str, placeholders: &[&str], budget: &Budget) -> Result<Vec<(usize, usize)>, Fault> {
    let bytes: usize = placeholders.iter().map(|placeholder| placeholder.len()).sum();
    let mut found = if text.len().saturating_mul(bytes) <= SEARCHED_ONE_BY_ONE {
        budget.spend(text.len() * placeholders.len() / 8)?;
        find_one_by_one(text, placeholders, budget)?
    } else {
        budget.spend(text.len() + OCCURRENCE_BYTES * bytes)?;
        find_at_once(text, placeholders, budget)?
    };
    let mut taken = FixedBitSet::with_capacity(text.len());
    found.retain(|(start, index)| {
        let end = start + placeholders[*index].len();
        // What was taken before is no shorter, so it cannot lie between the two ends.
        let is_free = !taken[*start] && !taken[end - 1];
        if is_free {
            taken.insert_range(*start..end);
        }
        is_free
    });
    found.sort_unstable();
    Ok(found)
}

/// Every occurrence, also those that overlap, by placeholder and then by place.
fn find_one_by_one(text: &str, placeholders: &[&str], budget: &Budget) -> Result<Vec<(usize, usize)>, Fault> {
    let mut found = Vec::new();
    for (index, placeholder) in placeholders.iter().enumerate() {
        let finder = memchr::memmem::Finder::new(placeholder);
        let mut from = 0;
        while let Some(offset) = finder.find(&text.as_bytes()[from..]) {
            budget.spend(OCCURRENCE_BYTES)?;
            found.push((from + offset, index));
            from += offset + 1;
        }
    }
    Ok(found)
}

/// The same, in one pass over the text.
fn find_at_once(text: &str, placeholders: &[&str], budget: &Budget) -> Result<Vec<(usize, usize)>, Fault> {
    let matcher = NFA::new(placeholders).map_err(|_| Fault::Limit("has too many placeholders".into()))?;
    let mut found = Vec::new();
    for occurrence in matcher.try_find_overlapping_iter(Input::new(text)).into_iter().flatten() {
        budget.spend(OCCURRENCE_BYTES)?;
        found.push((occurrence.pattern().as_usize(), occurrence.start()));
    }
    found.sort_unstable();
    Ok(found.into_iter().map(|(index, start)| (start, index)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_placeholder_takes_its_place_first() {
        let places = |text, placeholders| placeholder_places(text, placeholders, &Budget::default()).unwrap();
        assert_eq!(places("abcd ab", &["bcd", "ab"]), [(1, 0), (5, 1)]);
        assert_eq!(places("xbaaaa", &["xba", "aa"]), [(0, 0), (3, 1)]);
        assert_eq!(places("éabé", &["ab", "é"]), [(0, 1), (2, 0), (4, 1)]);
    }

    #[test]
    fn both_ways_find_the_same() {
        let text = "aaabaaéabéaab";
        let placeholders = ["aab", "aa", "éa", "b"];
        let budget = Budget::default();
        let found = find_at_once(text, &placeholders, &budget).unwrap();
        assert_eq!(found.len(), 11);
        assert_eq!(found, find_one_by_one(text, &placeholders, &budget).unwrap());
    }

    #[test]
    fn the_work_is_in_step_with_the_number_of_placeholders() {
        let names: Vec<String> = (10_000..30_000).map(|number| format!("key{number}")).collect();
        let placeholders: Vec<&str> = names.iter().map(String::as_str).collect();
        let places = placeholder_places(&names.join(" "), &placeholders, &Budget::of(200 * names.len())).unwrap();
        assert!(places.into_iter().eq((0..names.len()).map(|index| (9 * index, index))));
    }
}
