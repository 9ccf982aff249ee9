//! Folds resources that look alike and do not wait for each other.

use std::hash::Hash;

use super::Kinship;
use super::groups::Groups;
use super::names::{last_word, splits, without_numbers};
use crate::scene::Family;
use crate::sorting::Sorting;
use crate::source::{HashSet, IndexMap};

/// Types that people make up differ from role to role, but end alike.
fn kind<'a>(groups: &Groups<'a>, group: usize) -> (Family, &'a str) {
    let card = groups.cards[group];
    (card.family, last_word(card.type_name.as_deref().unwrap_or_default()))
}

/// `web1` and `web2`; `SubnetA` and `SubnetB`.
pub(super) fn fold_numbered(groups: &mut Groups) {
    fold_by(groups, |groups, group| Some((kind(groups, group), without_numbers(groups.names[group]))));
}

/// `WebServiceChain` and `DbServiceChain`, and then also `Web` and `Db` themselves. An ending that only repeats the
/// type, as in `web_port`, says nothing.
pub(super) fn fold_roles(groups: &mut Groups) {
    let mut endings: IndexMap<_, Vec<usize>> = IndexMap::default();
    for group in groups.all() {
        let type_name = groups.cards[group].type_name.as_deref().unwrap_or_default();
        let type_word = last_word(type_name).to_lowercase();
        for (_, ending) in splits(groups.names[group]) {
            if !type_word.starts_with(&ending.to_lowercase()) {
                endings.entry((kind(groups, group), ending)).or_default().push(group);
            }
        }
    }
    let mut endings = Vec::from_iter(endings.into_iter().filter(|(_, members)| members.len() > 1));
    endings.order_by_key(|((_, ending), members)| std::cmp::Reverse((members.len(), ending.len())));
    let mut taken = HashSet::default();
    let mut roles = HashSet::default();
    for ((_, ending), mut members) in endings {
        members.retain(|member| !taken.contains(member));
        if members.len() > 1 {
            taken.extend(members.iter().copied());
            for member in &members {
                let name = groups.names[*member];
                roles.insert(name[..name.len() - ending.len()].trim_end_matches(['_', '-', '.']));
            }
            merge_independent(groups, members);
        }
    }
    fold_by(groups, |groups, group| roles.contains(groups.names[group]).then(|| kind(groups, group)));
}

/// Resources of one kind that stand between the same neighbours.
pub(super) fn fold_parallel(groups: &mut Groups) {
    fold_by(groups, |groups, group| Some((kind(groups, group), groups.previous(group), groups.next(group))));
}

/// Resources of one kind whose names end alike.
pub(super) fn fold_namesakes(groups: &mut Groups) {
    fold_by(groups, |groups, group| Some((kind(groups, group), last_word(groups.names[group]))));
}

pub(super) fn fold_kinds(groups: &mut Groups) {
    fold_by(groups, |groups, group| Some(kind(groups, group)));
}

fn fold_by<'a, K: Hash + Eq>(groups: &mut Groups<'a>, key: impl Fn(&Groups<'a>, usize) -> Option<K>) {
    let mut buckets: IndexMap<K, Vec<usize>> = IndexMap::default();
    for group in groups.all() {
        if let Some(key) = key(groups, group) {
            buckets.entry(key).or_default().push(group);
        }
    }
    buckets.into_values().for_each(|members| merge_independent(groups, members));
}

fn merge_independent(groups: &mut Groups, members: Vec<usize>) {
    let mut leads = Vec::new();
    for member in members {
        match leads.iter().find(|lead| groups.are_independent(**lead, member)) {
            Some(lead) => groups.merge(*lead, member, Kinship::Alike),
            None => leads.push(member),
        }
    }
}
