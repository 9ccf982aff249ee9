//! Finds siblings that are alike enough to draw as one card.

use std::hash::Hash;

use super::order::{Order, Pair, adjacency};
use crate::source::HashMap;
use crate::template::Template;

/// Groups of two or more of the `candidates`, each in the order written. Members have one type and one depth in the
/// graph, so folding makes no cycle. They also have the same name but for numbers, or else the same prerequisites.
pub(super) fn siblings(template: &Template, candidates: Vec<usize>, pairs: &[Pair]) -> Vec<Vec<usize>> {
    let resources = &template.resources;
    let depths = Order::of(resources.len(), pairs).waves;
    let sorted = |mut lists: Vec<Vec<usize>>| {
        lists.iter_mut().for_each(|list| list.sort_unstable());
        lists
    };
    let dependents = sorted(adjacency(resources.len(), pairs.iter().copied()));
    let prerequisites = sorted(adjacency(resources.len(), pairs.iter().map(|&(from, to)| (to, from))));

    let outside_cycles = candidates.into_iter().filter(|resource| depths[*resource].is_some()).collect();
    let (mut groups, rest) = group_by(outside_cycles, |index| {
        (&resources[index].type_name, depths[index], without_numbers(&resources[index].declaration.name))
    });
    // Having no prerequisite is no likeness, so those must serve the same dependents.
    let (by_neighbours, _) = group_by(rest, |index| {
        (
            &resources[index].type_name,
            &prerequisites[index],
            prerequisites[index].is_empty().then(|| &dependents[index]),
        )
    });
    groups.extend(by_neighbours);
    groups
}

/// The groups of two or more, and those left over.
fn group_by<K: Hash + Eq>(members: Vec<usize>, key: impl Fn(usize) -> K) -> (Vec<Vec<usize>>, Vec<usize>) {
    let mut groups = Vec::<Vec<usize>>::new();
    let mut indexes = HashMap::default();
    for member in members {
        let index = *indexes.entry(key(member)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(member);
    }
    let (groups, single): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| group.len() > 1);
    (groups, single.concat())
}

fn without_numbers(name: &str) -> String {
    let mut pattern = String::new();
    for character in name.chars().map(|character| if character.is_ascii_digit() { '*' } else { character }) {
        if character != '*' || !pattern.ends_with('*') {
            pattern.push(character);
        }
    }
    pattern
}

/// What the names share, with `*` for the rest: `web_*_port`.
pub(super) fn pattern(names: &[&str]) -> String {
    let first = without_numbers(names[0]);
    if names.iter().all(|name| without_numbers(name) == first) {
        return first;
    }
    let shared = |a: &mut dyn Iterator<Item = char>, b: &mut dyn Iterator<Item = char>| -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(character, _)| character.len_utf8()).sum()
    };
    let first = names[0];
    let start = names.iter().map(|name| shared(&mut first.chars(), &mut name.chars())).min().unwrap_or(0);
    let ends = names.iter().map(|name| shared(&mut first[start..].chars().rev(), &mut name[start..].chars().rev()));
    let end = ends.min().unwrap_or(0);
    if start + end < 3 {
        format!("{first}, …")
    } else {
        format!("{}*{}", &first[..start], &first[first.len() - end..])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_a_fold_by_what_its_members_share() {
        assert_eq!(super::pattern(&["web_1_port", "web_22_port"]), "web_*_port");
        assert_eq!(super::pattern(&["StoragePort", "TenantPort"]), "*Port");
        assert_eq!(super::pattern(&["left", "up"]), "left, …");
    }
}
