//! What two versions' merged environments set differently.

use super::definitions::Details;
use super::files::FileNames;
use super::model::Entry;
use super::written::word;
use crate::analysis::Analysis;
use crate::environment::{Assignments, Environment, Strategy};
use crate::eval::Stack;
use crate::scene::Change;
use crate::source::{Named, Span};
use crate::value::Value;

pub(super) struct ChangedSetting {
    pub section: &'static str,
    /// Where the old and the new version have it.
    pub spans: [Option<Span>; 2],
    pub entry: Entry,
}

type Settings = Named<(Value, Option<Span>)>;

pub(super) fn differing(analyses: [&Analysis; 2], roots: [&Stack; 2], names: &FileNames) -> Vec<ChangedSetting> {
    let environments = analyses.map(|analysis| &*analysis.environment);
    let sections = [
        ("parameters", environments.map(|environment| values(&environment.parameters))),
        ("parameter_defaults", environments.map(|environment| values(&environment.defaults))),
        ("resource_registry", [0, 1].map(|side| mappings(environments[side], side, names))),
    ];
    let mut changed = Vec::new();
    for (section, [old, new]) in sections {
        for name in new.keys().chain(old.keys().filter(|name| !new.contains_key(*name))) {
            let sides = [old.get(name), new.get(name)];
            let spans = sides.map(|side| side.and_then(|(_, span)| *span));
            let mut details = Details::new(roots, names);
            let field = if section == "resource_registry" { "mapped to" } else { "value" };
            if !details.plain(field, sides.map(|side| side.map(|(value, _)| value.clone())), None, spans[1]) {
                continue;
            }
            let change = match sides {
                [None, _] => Change::Added,
                [_, None] => Change::Removed,
                _ => Change::Changed,
            };
            let entry = Entry::new(None, name, change, spans[1].or(spans[0]).unwrap_or_default());
            changed.push(ChangedSetting {
                section,
                spans,
                entry: Entry { caption: section.into(), details: details.found, ..entry },
            });
        }
    }
    changed
}

fn values(section: &Named<Assignments>) -> Settings {
    let mut settings = Settings::default();
    for (name, Assignments { strategy, given, .. }) in section {
        let Some(last) = given.last() else { continue };
        // How values merge depends on the type of the parameter that gets them, so all of them are compared.
        let is_merged = *strategy != Strategy::Overwrite && given.len() > 1;
        let value =
            if is_merged { Value::list(given.iter().map(|each| each.value.clone())) } else { last.value.clone() };
        settings.insert(name.clone(), (value, Some(last.name_span)));
    }
    settings
}

fn mappings(environment: &Environment, side: usize, names: &FileNames) -> Settings {
    let entries = environment.registry.entries().into_iter();
    entries.map(|(keys, target, span)| (keys.into(), (word(names.name(side, &target)), span))).collect()
}
