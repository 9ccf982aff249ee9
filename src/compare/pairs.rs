//! Two instances of one stack, compared thing by thing.

use std::mem::take;
use std::rc::Rc;

use super::definitions::Details;
use super::files::FileNames;
use super::model::{Changes, Detail, Entry};
use super::{constructs, order};
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::limits;
use crate::scene::Change;
use crate::source::{HashMap, Span};
use crate::template::Item;
use crate::trace::{Kind, Selection};

pub(super) struct Pair {
    pub ids: [u64; 2],
    pub changes: Rc<Changes>,
    /// Every pair inside, by the name of its holder.
    pub inner: Vec<(String, Rc<Pair>)>,
}

pub(super) struct Pairing<'a> {
    analyses: [&'a Analysis; 2],
    files: &'a FileNames,
    pairs: &'a mut HashMap<[u64; 2], Rc<Pair>>,
    /// Bytes of values that may still be compared.
    room: usize,
}

impl<'a> Pairing<'a> {
    pub fn new(analyses: [&'a Analysis; 2], files: &'a FileNames, pairs: &'a mut HashMap<[u64; 2], Rc<Pair>>) -> Self {
        Self { analyses, files, pairs, room: limits::COMPARED_BYTES }
    }

    pub fn has_room(&self) -> bool {
        self.room > 0
    }

    /// Recurses no deeper than stacks may nest.
    pub fn pair(&mut self, stacks: [&Stack; 2]) -> Rc<Pair> {
        let ids = stacks.map(|stack| stack.id);
        if let Some(pair) = self.pairs.get(&ids) {
            return pair.clone();
        }
        let mut inner = Vec::new();
        for (index, after) in stacks[1].children() {
            let name = &stacks[1].template.resources[index].declaration.name;
            if let Some(before) = stacks[0].child(name) {
                inner.push((name.to_string(), self.pair([before, after])));
            }
        }
        let changed_inside: HashMap<&str, bool> =
            inner.iter().map(|(name, pair)| (name.as_str(), !pair.changes.is_empty())).collect();
        let has_changes_inside = |name: &str| changed_inside.get(name) == Some(&true);
        let entries = entries(stacks, self.files, &mut self.room, &has_changes_inside);
        let graphs = [0, 1].map(|side| self.analyses[side].graph(stacks[side]));
        let (edges, moves) = order::changes(stacks, [&graphs[0], &graphs[1]]);
        let pair = Rc::new(Pair { ids, changes: Rc::new(Changes { entries, edges, moves }), inner });
        self.pairs.insert(ids, pair.clone());
        pair
    }
}

/// What differs in the two stacks themselves.
pub(super) fn entries(
    stacks: [&Stack; 2],
    files: &FileNames,
    room: &mut usize,
    has_changes_inside: &dyn Fn(&str) -> bool,
) -> Vec<Entry> {
    let [old, new] = stacks;
    let mut entries = Vec::new();
    let mut details = Details::new(stacks, files);
    details.template();
    let found = take(&mut details.found);
    if !found.is_empty() && !is_outline(stacks) {
        let name = new.template.file.path.rsplit('/').next().unwrap_or_default();
        let span = found[0].span.unwrap_or(Span::new(new.template.file.id, 0..0));
        entries.push(Entry { details: found, ..Entry::new(None, name, Change::Changed, span) });
    }
    for item in new.template.items() {
        let Some(Selection { kind, name, .. }) = Selection::of(&[], &new.template, item) else { continue };
        let mut entry = Entry::new(Some(kind), &name, Change::Added, new.template.declaration(item).name_span);
        if let Some(before) = kind.find(&old.template, &name) {
            if constructs::is_metadata(old, before) && constructs::is_metadata(new, item) {
                continue;
            }
            *room = room.saturating_sub(size(new, item));
            entry.change = Change::Changed;
            if *room > 0 {
                entry.details = item_details(&mut details, [before, item]);
            }
            if kind == Kind::Resource && has_changes_inside(&name) {
                entry.details.push(Detail::inside());
            }
            if entry.details.is_empty() {
                continue;
            }
        }
        if kind == Kind::Resource || entry.change == Change::Added {
            entry.caption = Details::caption(new, item);
        }
        entries.push(entry);
    }
    for item in old.template.items() {
        let Some(Selection { kind, name, .. }) = Selection::of(&[], &old.template, item) else { continue };
        if kind.find(&new.template, &name).is_none() {
            let entry = Entry::new(Some(kind), &name, Change::Removed, old.template.declaration(item).span);
            entries.push(Entry { caption: Details::caption(old, item), ..entry });
        }
    }
    entries
}

fn size(stack: &Stack, item: Item) -> usize {
    match item {
        Item::Parameter(index) => stack.parameters[index].value.size(),
        Item::Resource(index) => stack.resources[index].properties.size() + stack.resources[index].metadata.size(),
        Item::Output(index) => stack.outputs[index].value.size(),
        _ => 0,
    }
}

fn item_details(details: &mut Details, items: [Item; 2]) -> Vec<Detail> {
    let stacks = details.stacks;
    match items {
        [Item::Resource(old), Item::Resource(new)] if is_outline(stacks) => {
            details.resource_type([old, new]);
        }
        _ if is_outline(stacks) => {}
        [Item::Parameter(old), Item::Parameter(new)] => details.parameter([old, new]),
        [Item::Condition(old), Item::Condition(new)] => details.condition([old, new]),
        [Item::Output(old), Item::Output(new)] => details.output([old, new]),
        [Item::Resource(old), Item::Resource(new)] => details.resource([old, new]),
        _ => {}
    }
    take(&mut details.found)
}

fn is_outline(stacks: [&Stack; 2]) -> bool {
    stacks.iter().any(|stack| stack.template.is_outline)
}
