//! A comparison as a reviewer reads it: what was edited, file by file, each with the changes that follow from it.

mod causes;
mod consequences;
mod flow;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::files::{ChangedFiles, FileNames};
use super::listing::Listing;
use super::model::{Changes, Entry};
use super::when::Piece;
use crate::analysis::Analysis;
use crate::eval::Stack;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub sections: Vec<Section>,
    /// Changes that no cause was found for.
    pub others: Vec<Consequence>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub origin: Origin,
    /// The file's name; empty where the origin is no file.
    pub file: String,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// The form, or `--parameter`.
    Values,
    Environment,
    Template,
    /// A file that `get_file` reads.
    Included,
    /// Heat does it whether or not anything changed.
    AnyUpdate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub entry: Entry,
    /// The first stack that has it; `None` if these values give none.
    pub stack: Option<Vec<String>>,
    /// Such as "takes effect when `debug` is true". Empty if it does with these values.
    pub when: Vec<Piece>,
    /// How its own place in the order of creation changes, such as "now waits for `disk`".
    pub order: Vec<Vec<Piece>>,
    /// Those that replace, delete or refuse come first; then the nearest.
    pub consequences: Vec<Consequence>,
}

/// Things that change alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Consequence {
    pub paths: Vec<String>,
    /// The stack of the first, which the entry names.
    pub stack: Vec<String>,
    pub entry: Entry,
    /// For a change of order, such as "now waits for `disk`".
    pub sentence: Vec<Piece>,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Values => "value",
            Self::Environment => "environment",
            Self::Template => "template",
            Self::Included => "file",
            Self::AnyUpdate => "update",
        }
    }

    /// The heading of a section that is no file.
    pub fn title(self) -> Option<&'static str> {
        match self {
            Self::Values => Some("Given values"),
            Self::AnyUpdate => Some("On any update"),
            Self::Environment | Self::Template | Self::Included => None,
        }
    }
}

impl Review {
    /// Whether anything differs, beyond what Heat does on any update.
    pub fn has_changes(&self) -> bool {
        !self.others.is_empty() || self.sections.iter().any(|section| section.origin != Origin::AnyUpdate)
    }

    pub(super) fn causes_outside_templates(&self) -> usize {
        let outside =
            self.sections.iter().filter(|section| matches!(section.origin, Origin::Environment | Origin::Included));
        outside.map(|section| section.causes.len()).sum()
    }
}

/// One stack that differs.
struct Instance<'a> {
    path: &'a [String],
    changes: &'a Changes,
    stacks: [&'a Rc<Stack>; 2],
    /// Its template's name, if it is made from the same file in both versions.
    file: Option<&'a str>,
}

pub(super) fn of(analyses: [&Analysis; 2], names: &FileNames, files: &ChangedFiles, listing: &Listing) -> Review {
    let (Some(old_root), Some(new_root)) = (&analyses[0].root, &analyses[1].root) else { return Review::default() };
    let mut instances = Vec::new();
    for (path, changes) in &listing.stacks {
        // Only a group's member can lack a stack: one that goes by another name in the cloud.
        let [old, new] = analyses.map(|analysis| analysis.stack_at(path));
        let Some(either) = new.or(old) else { continue };
        let stacks = [old.unwrap_or(either), either];
        let [old_name, name] = [0, 1].map(|side| names.name(side, &stacks[side].template.file.path));
        let is_one_file = old_name == name && stacks.iter().all(|stack| stack.group.is_none());
        instances.push(Instance { path, changes, stacks, file: is_one_file.then_some(name) });
    }
    let mut found = causes::find(analyses, [old_root, new_root], names, files, &instances);
    let others = consequences::attach(&instances, &mut found);
    let mut sections = indexmap::IndexMap::<(Origin, String), Vec<Cause>, foldhash::fast::FixedState>::default();
    for found in found {
        sections.entry((found.origin, found.file)).or_default().push(found.cause);
    }
    let sections = sections.into_iter().map(|((origin, file), causes)| Section { origin, file, causes }).collect();
    Review { sections, others }
}
