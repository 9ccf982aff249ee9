//! Two analyses to what differs between them in meaning. Spelling, layout and the order of keys make no difference.

mod definitions;
mod effects;
mod json;
mod model;
mod order;
mod picture;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod written;

use std::rc::Rc;

pub use json::json;
pub use model::*;
pub use picture::draft;
pub use text::{Style, text};

use self::definitions::Details;
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::limits;
use crate::scene::text::count;
use crate::scene::{Change, Selection};
use crate::source::{HashMap, HashSet, Span};
use crate::template::{Dialect, Item};

/// Remembers the pairs of stacks that it has compared, so that after an edit only those it reaches are compared again.
#[derive(Default)]
pub struct Comparer {
    earlier: HashMap<[u64; 2], Rc<Pair>>,
}

/// Two instances of one stack.
struct Pair {
    ids: [u64; 2],
    changes: Rc<Changes>,
    /// Every pair inside, by the name of its holder.
    inner: Vec<(String, Rc<Pair>)>,
}

struct Run<'a> {
    analyses: [&'a Analysis; 2],
    pairs: &'a mut HashMap<[u64; 2], Rc<Pair>>,
    /// Bytes of values that may still be compared.
    room: usize,
}

impl Comparer {
    /// The catalogue must be the same as in earlier calls.
    pub fn compare(&mut self, old: &Analysis, new: &Analysis) -> Comparison {
        let resealed = [old.hiding_secrets_of(new), new.hiding_secrets_of(old)];
        let old = resealed[0].as_ref().unwrap_or(old);
        let new = resealed[1].as_ref().unwrap_or(new);
        let mut comparison = Comparison::default();
        let (Some(old_root), Some(new_root)) = (&old.root, &new.root) else {
            let side = if new.root.is_some() { "old" } else { "new" };
            comparison.notices.push(format!("The {side} version cannot be read, so nothing is compared."));
            return comparison;
        };
        let mut run = Run { analyses: [old, new], pairs: &mut self.earlier, room: limits::COMPARED_BYTES };
        let root = run.pair([old_root, new_root]);
        let is_whole = (run.room > 0) & list(&root, &mut comparison.stacks);
        self.earlier.clear();
        let mut pending = Vec::from_iter(is_whole.then_some(&root));
        while let Some(pair) = pending.pop() {
            if self.earlier.insert(pair.ids, pair.clone()).is_none() {
                pending.extend(pair.inner.iter().map(|(_, inner)| inner));
            }
        }
        let errors = [old, new].map(|side| side.diagnostics.iter().filter(|problem| problem.is_error()).count());
        let is_outline = old_root.template.is_outline || new_root.template.is_outline;
        let notices = [
            (!is_whole).then(|| "The versions are too large to compare in full, so changes are missing here.".into()),
            is_outline
                .then(|| "A version is only a recovered outline, so only names, types and edges are compared.".into()),
            (errors != [0, 0] && !is_outline)
                .then(|| format!("The new version has {}; the old one has {}.", count(errors[1], "error"), errors[0])),
            (!new.missing_files.is_empty()).then(|| {
                format!(
                    "Not compared: {} that the template names and that cannot be found.",
                    count(new.missing_files.len(), "file")
                )
            }),
        ];
        comparison.notices.extend(notices.into_iter().flatten());
        comparison
    }
}

/// Returns whether every instance that differs is listed.
fn list(root: &Rc<Pair>, stacks: &mut Vec<Instances>) -> bool {
    let mut listed: HashMap<&Changes, usize> = HashMap::default();
    let (mut pending, mut room) = (vec![(Vec::new(), root)], limits::COMPARED_CHANGES);
    while let Some((path, pair)) = pending.pop().filter(|(_, pair)| !pair.changes.is_empty()) {
        let inner = pair.inner.iter().rev().filter(|(_, inner)| !inner.changes.is_empty());
        pending.extend(inner.map(|(name, inner)| ([&path[..], std::slice::from_ref(name)].concat(), inner)));
        let index = *listed.entry(&pair.changes).or_insert(stacks.len());
        if index == stacks.len() {
            stacks.push(Instances { paths: Vec::new(), changes: pair.changes.clone() });
        }
        stacks[index].paths.push(path);
        let names: usize = pair.changes.entries.iter().map(|entry| entry.names.len()).sum();
        room = room.saturating_sub(names + pair.changes.edges.len());
        if room == 0 {
            return pending.is_empty();
        }
    }
    true
}

impl Run<'_> {
    /// Recurses no deeper than stacks may nest.
    fn pair(&mut self, stacks: [&Stack; 2]) -> Rc<Pair> {
        let ids = stacks.map(|stack| stack.id);
        if let Some(pair) = self.pairs.get(&ids) {
            return pair.clone();
        }
        let [old, new] = stacks;
        let (mut changes, mut inner) = (Changes::default(), Vec::new());
        let mut details = self.details(stacks);
        details.template();
        if !details.found.is_empty() && !is_outline(stacks) {
            let name = new.template.file.path.rsplit('/').next().unwrap_or_default().into();
            let span = details.found[0].span.unwrap_or(Span::new(new.template.file.id, 0..0));
            changes.entries.push(entry(None, name, Change::Changed, String::new(), details.found, span));
        }
        for (own, other, change) in [(new, old, Change::Added), (old, new, Change::Removed)] {
            for item in own.template.items() {
                let Some(Selection { kind, name, .. }) = Selection::of(&[], &own.template, item) else { continue };
                let (change, details) = match kind.find(&other.template, &name) {
                    None => (change, Vec::new()),
                    Some(_) if change == Change::Removed => continue,
                    Some(before) => (Change::Changed, self.item(stacks, [before, item], &mut inner)),
                };
                if change != Change::Changed || !details.is_empty() {
                    let is_typed = matches!(item, Item::Resource(_));
                    let caption =
                        if is_typed || details.is_empty() { Details::caption(own, item) } else { String::new() };
                    let declaration = own.template.declaration(item);
                    let span = if change == Change::Removed { declaration.span } else { declaration.name_span };
                    changes.entries.push(entry(Some(kind), name, change, caption, details, span));
                }
            }
        }
        self.follow_replacements(stacks, &mut changes.entries);
        if new.group.is_some() {
            changes.entries.dedup_by(|member, first| {
                let is_alike =
                    (member.change, &member.caption, &member.details) == (first.change, &first.caption, &first.details);
                is_alike.then(|| first.names.append(&mut member.names)).is_some()
            });
        }
        let graphs = [0, 1].map(|side| self.analyses[side].graph(stacks[side]));
        (changes.edges, changes.moves) = order::changes(stacks, [&graphs[0], &graphs[1]]);
        let pair = Rc::new(Pair { ids, changes: Rc::new(changes), inner });
        self.pairs.insert(ids, pair.clone());
        pair
    }

    /// The catalogue knows Heat's types, not AWS's of the same name.
    fn details<'s>(&self, stacks: [&'s Stack; 2]) -> Details<'s>
    where
        Self: 's,
    {
        let catalog =
            self.analyses[1].catalog.as_deref().filter(|_| stacks[1].template.version.dialect() == Dialect::Heat);
        Details { stacks, catalog, found: Vec::new() }
    }

    fn item(&mut self, stacks: [&Stack; 2], items: [Item; 2], inner: &mut Vec<(String, Rc<Pair>)>) -> Vec<Detail> {
        let size = match items[1] {
            Item::Parameter(index) => stacks[1].parameters[index].value.size(),
            Item::Resource(index) => {
                stacks[1].resources[index].properties.size() + stacks[1].resources[index].metadata.size()
            }
            Item::Output(index) => stacks[1].outputs[index].value.size(),
            _ => 0,
        };
        self.room = self.room.saturating_sub(size);
        let mut details = self.details(stacks);
        match items {
            [Item::Resource(old), Item::Resource(new)] if is_outline(stacks) => drop(details.resource_type([old, new])),
            _ if is_outline(stacks) || self.room == 0 => {}
            [Item::Parameter(old), Item::Parameter(new)] => details.parameter([old, new]),
            [Item::Condition(old), Item::Condition(new)] => details.condition([old, new]),
            [Item::Output(old), Item::Output(new)] => details.output([old, new]),
            [Item::Resource(old), Item::Resource(new)] => {
                details.resource([old, new]);
                let mut found = details.found;
                if let Some((before, after)) =
                    stacks[0].resources[old].nested.stack().zip(stacks[1].resources[new].nested.stack())
                {
                    let pair = self.pair([before, after]);
                    if !pair.changes.is_empty() {
                        found.push(Detail {
                            path: "nested stack".into(),
                            remark: Some(Remark::Inside),
                            ..Detail::default()
                        });
                    }
                    inner.push((stacks[1].template.resources[new].declaration.name.to_string(), pair));
                }
                return found;
            }
            _ => {}
        }
        details.found
    }

    fn follow_replacements(&self, stacks: [&Stack; 2], entries: &mut [Entry]) {
        let (resources, old) = (&stacks[1].template.resources, &stacks[0].template.resources);
        let index =
            |entry: &Entry| resources.get_index_of(&*entry.names[0]).filter(|_| entry.effect == Some(Effect::Replaced));
        let mut seen: HashSet<usize> = entries.iter().filter_map(index).collect();
        let Some(catalog) = self.details(stacks).catalog.filter(|_| !seen.is_empty()) else { return };
        let holders = effects::id_holders(stacks[1], catalog);
        for entry in entries {
            let others = index(entry).map(|replaced| effects::replaced_in_turn(&holders, replaced, &mut seen));
            let names = others.into_iter().flatten().map(|other| &resources[other].declaration.name);
            entry.also_replaces = names.filter(|name| old.contains_key(*name)).map(|name| name.to_string()).collect();
        }
    }
}

fn is_outline(stacks: [&Stack; 2]) -> bool {
    stacks.iter().any(|stack| stack.template.is_outline)
}

fn entry(
    kind: Option<crate::scene::Kind>,
    name: String,
    change: Change,
    caption: String,
    details: Vec<Detail>,
    span: Span,
) -> Entry {
    let effect = details.iter().filter_map(|detail| detail.effect).max();
    Entry { kind, names: vec![name], change, caption, details, effect, also_replaces: Vec::new(), span }
}
