//! The changes of each instance of a stack, with what an update does there.

use std::rc::Rc;

use indexmap::IndexMap;

use super::files::ChangedTemplate;
use super::model::{Changes, Detail, Effect, Entry, Instances, Remark};
use super::pairs::Pair;
use super::update::Fate;
use crate::analysis::Analysis;
use crate::limits;
use crate::scene::Change;
use crate::source::{HashMap, Span};
use crate::trace::Kind;

type ByPath<T> = IndexMap<Vec<String>, T, foldhash::fast::FixedState>;

pub(super) struct Listing<'a> {
    analyses: [&'a Analysis; 2],
    /// By the resources that lead to the stack, parents first.
    pub stacks: ByPath<Rc<Changes>>,
    pub is_whole: bool,
}

impl<'a> Listing<'a> {
    pub fn of(analyses: [&'a Analysis; 2], root: &Rc<Pair>) -> Self {
        let mut stacks = ByPath::default();
        let mut pending = vec![(Vec::new(), root)];
        let mut room = limits::COMPARED_CHANGES;
        while room > 0
            && let Some((path, pair)) = pending.pop()
        {
            if pair.changes.is_empty() {
                continue;
            }
            for (name, inner) in pair.inner.iter().rev().filter(|(_, inner)| !inner.changes.is_empty()) {
                pending.push(([&path[..], std::slice::from_ref(name)].concat(), inner));
            }
            room = room.saturating_sub(pair.changes.entries.len() + pair.changes.edges.len());
            stacks.insert(path, pair.changes.clone());
        }
        Self { analyses, stacks, is_whole: pending.is_empty() }
    }

    pub fn add_fates(&mut self, fates: Vec<(Vec<String>, Fate)>) {
        let mut by_stack = ByPath::<Vec<Fate>>::default();
        for (path, fate) in fates {
            by_stack.entry(path).or_default().push(fate);
        }
        for (path, fates) in by_stack {
            let entries = &mut self.open(&path).entries;
            let named = entries.iter().enumerate().map(|(index, entry)| ((entry.kind, entry.names[0].clone()), index));
            let mut indexes: HashMap<_, _> = named.collect();
            for fate in fates {
                let index = *indexes.entry((Some(fate.kind), fate.name.to_string())).or_insert(entries.len());
                if index == entries.len() {
                    let entry = Entry::new(Some(fate.kind), &fate.name, Change::Changed, fate.span);
                    entries.push(Entry { caption: fate.caption.clone(), ..entry });
                }
                mark(&mut entries[index], fate);
            }
        }
    }

    /// Marks an output, which need not differ itself, with the reason why its update fails.
    pub fn refuse_output(&mut self, stack: &[String], name: &str, span: Span, reason: Detail) {
        let entries = &mut self.open(stack).entries;
        let found = entries.iter().position(|entry| entry.kind == Some(Kind::Output) && entry.names[0] == name);
        let index = found.unwrap_or(entries.len());
        if found.is_none() {
            entries.push(Entry::new(Some(Kind::Output), name, Change::Changed, span));
        }
        entries[index].effect = reason.effect;
        entries[index].details.push(reason);
    }

    /// Lists a template that these values turn off where it would stand.
    pub fn add_dormant(&mut self, template: &ChangedTemplate) {
        let Some(path) = template.dormant_path() else { return };
        if !self.stacks.contains_key(&path) {
            self.open(&path).entries.clone_from(&template.entries);
        }
    }

    /// A stack's changes, to add to. Every holder on the way to it is then listed as changed.
    fn open(&mut self, path: &[String]) -> &mut Changes {
        if !self.stacks.contains_key(path)
            && let Some((holder, outer)) = path.split_last()
        {
            let declared =
                self.analyses[1].stack_at(outer).and_then(|stack| stack.template.resources.get(holder.as_str()));
            let entries = &mut self.open(outer).entries;
            match entries.iter_mut().find(|entry| entry.kind == Some(Kind::Resource) && entry.names[0] == *holder) {
                Some(entry) if entry.change == Change::Changed => entry.details.push(Detail::inside()),
                Some(_) => {}
                None => {
                    let span = declared.map_or(Span::default(), |resource| resource.declaration.name_span);
                    let caption = declared.map(|resource| resource.type_name.to_string()).unwrap_or_default();
                    let entry = Entry::new(Some(Kind::Resource), holder, Change::Changed, span);
                    entries.push(Entry { caption, details: vec![Detail::inside()], ..entry });
                }
            }
        }
        Rc::make_mut(self.stacks.entry(path.to_vec()).or_default())
    }

    /// Instances that differ alike become one, and so do a group's members.
    pub fn into_instances(self) -> Vec<Instances> {
        let mut instances = IndexMap::<Rc<Changes>, Vec<Vec<String>>, foldhash::fast::FixedState>::default();
        for (path, mut changes) in self.stacks {
            if self.analyses[1].stack_at(&path).is_some_and(|stack| stack.group.is_some()) {
                Rc::make_mut(&mut changes).entries.dedup_by(|member, first| {
                    let is_alike = Entry { names: first.names.clone(), span: first.span, ..member.clone() } == *first;
                    if is_alike {
                        first.names.append(&mut member.names);
                    }
                    is_alike
                });
            }
            instances.entry(changes).or_default().push(path);
        }
        instances.into_iter().map(|(changes, paths)| Instances { paths, changes }).collect()
    }
}

/// Each reason marks the difference that shows it, or else is listed itself.
fn mark(entry: &mut Entry, fate: Fate) {
    entry.effect = Some(fate.effect);
    entry.data_loss = fate.data_loss;
    entry.follows = fate.follows;
    if entry.change != Change::Changed {
        if fate.effect == Effect::Deleted {
            return;
        }
        // A group's member that goes by another name in the cloud than in the analysis.
        entry.change = Change::Changed;
    }
    for reason in fate.reasons {
        let shows_it = |detail: &&mut Detail| {
            let other_name = match reason.path.as_str() {
                "type" => "mapped to",
                "value" => "default",
                _ => "properties",
            };
            let is_whole = detail.path == other_name && (other_name != "properties" || reason.is_within(other_name));
            (detail.is_within(&reason.path) || is_whole) && detail.remark != Some(Remark::SameValue)
        };
        match entry.details.iter_mut().find(shows_it) {
            Some(detail) => detail.effect = detail.effect.max(reason.effect),
            None => entry.details.push(reason),
        }
    }
}
