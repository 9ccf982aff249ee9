//! Puts each change in a stack under the cause that is nearest to it.

use indexmap::IndexMap;

use super::causes::Found;
use super::flow::{Element, Flow, Node};
use super::{Consequence, Instance};
use crate::compare::model::{Changes, Detail, Effect, Entry, Remark, path_of};
use crate::compare::when::Piece;
use crate::scene::Change;
use crate::source::{HashMap, Span};
use crate::trace::Kind;

/// Returns the changes that no cause leads to.
pub(super) fn attach<'a>(instances: &[Instance<'a>], found: &mut [Found<'a>]) -> Vec<Consequence> {
    let mut owners: HashMap<Node, usize> = HashMap::default();
    let mut seeds = Vec::new();
    for (index, found) in found.iter().enumerate() {
        owners.extend(found.own.iter().map(|node| (node.clone(), index)));
        // An edited thing belongs to its edit, whatever else reaches it.
        seeds.extend(found.own.iter().map(|node| (node.clone(), index)));
    }
    for (index, found) in found.iter().enumerate() {
        seeds.extend(found.seeds.iter().map(|node| (node.clone(), index)));
    }
    let reached = Flow::of(instances).spread(seeds);
    let only_cause = if found.len() == 1 { Some(0) } else { None };

    let mut listed: Vec<Listed> = Vec::new();
    for (index, instance) in instances.iter().enumerate() {
        for entry in &instance.changes.entries {
            let node = Node(index, Element::of(entry));
            let mut entry = entry.clone();
            entry.details.retain(|detail| detail.remark != Some(Remark::Inside));
            if let Some(&owner) = owners.get(&node) {
                if found[owner].own.len() == 1 {
                    found[owner].cause.entry = entry;
                    continue;
                }
                entry.details.retain(|detail| !detail.is_written);
                if entry.details.is_empty() && entry.effect.is_none() {
                    continue;
                }
            } else if entry.change == Change::Changed && entry.details.is_empty() {
                continue;
            }
            let (distance, cause) =
                reached.get_full(&node).map_or((usize::MAX, only_cause), |(at, _, cause)| (at, Some(*cause)));
            listed.push(Listed { cause, distance, stack: instance.path, entry, sentence: Vec::new() });
        }
        let cause_of =
            |name: &'a str| reached.get(&Node(index, Element::Declaration(Some(Kind::Resource), name))).copied();
        for change in order_changes(instance.path, instance.changes, &cause_of, only_cause) {
            match owners.get(&Node(index, Element::Declaration(Some(Kind::Resource), &change.entry.names[0]))).copied()
            {
                Some(owner) if found[owner].own.len() == 1 => found[owner].cause.order.push(change.sentence),
                _ => listed.push(change),
            }
        }
    }

    listed.sort_by_key(|listed| {
        (std::cmp::Reverse(listed.entry.effect.filter(|effect| *effect > Effect::Created)), listed.distance)
    });
    let mut alike = IndexMap::<(Option<usize>, Entry, Vec<Piece>), Consequence, foldhash::fast::FixedState>::default();
    for Listed { cause, stack, entry, sentence, .. } in listed {
        let path = path_of(stack, &entry.names[0]);
        let details = entry.details.iter().map(|detail| Detail { span: None, ..detail.clone() }).collect();
        let likeness = Entry { names: Vec::new(), span: Span::default(), follows: None, details, ..entry.clone() };
        let first = Consequence { paths: Vec::new(), stack: stack.to_vec(), entry, sentence: sentence.clone() };
        alike.entry((cause, likeness, sentence)).or_insert(first).paths.push(path);
    }
    let mut others = Vec::new();
    for ((cause, ..), consequence) in alike {
        cause.map_or(&mut others, |cause| &mut found[cause].cause.consequences).push(consequence);
    }
    others
}

struct Listed<'a> {
    cause: Option<usize>,
    distance: usize,
    stack: &'a [String],
    entry: Entry,
    sentence: Vec<Piece>,
}

/// An edge belongs to the cause of one of its ends, and a move to that of the nearest changed edge.
fn order_changes<'a>(
    stack: &'a [String],
    changes: &'a Changes,
    cause_of: &dyn Fn(&'a str) -> Option<usize>,
    only_cause: Option<usize>,
) -> Vec<Listed<'a>> {
    let mut listed = Vec::new();
    let mut by_dependent = HashMap::default();
    let mut first_cause = only_cause;
    for edge in &changes.edges {
        let cause = cause_of(&edge.dependent).or_else(|| cause_of(&edge.prerequisite)).or(only_cause);
        by_dependent.entry(&edge.dependent).or_insert(cause);
        first_cause = first_cause.or(cause);
        let mut sentence = vec![Piece::Words(format!("{} ", edge.verb())), Piece::Code(edge.prerequisite.clone())];
        sentence.extend(edge.remark().map(|remark| Piece::Words(format!(" ({remark})"))));
        let entry = Entry::new(Some(Kind::Resource), &edge.dependent, edge.change, edge.span);
        listed.push(Listed { cause, distance: usize::MAX, stack, entry, sentence });
    }
    for moved in &changes.moves {
        let cause = by_dependent.get(&moved.name).copied().flatten().or(first_cause);
        let [before, after] = moved.waves;
        let sentence = vec![Piece::Words(format!("moves from wave {before} to wave {after}"))];
        let entry = Entry::new(Some(Kind::Resource), &moved.name, Change::Changed, moved.span);
        listed.push(Listed { cause, distance: usize::MAX, stack, entry, sentence });
    }
    listed
}
