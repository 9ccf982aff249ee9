//! The files that the roots reach with any values, and what is written differently in them.

use std::rc::Rc;

use super::model::{Entry, Remark};
use super::pairs;
use crate::analysis::{Analysis, Step};
use crate::eval::{Nested, Placeholder, Stack};
use crate::limits;
use crate::scene::Change;
use crate::source::{File, HashSet, Named, Text, resolve_path};

/// Gives a file one name in both versions, though they may lie in two folders.
pub(super) struct FileNames {
    roots: [Text; 2],
    folders: [String; 2],
}

impl FileNames {
    pub fn of(roots: [&Stack; 2]) -> Self {
        let roots = roots.map(|root| root.template.file.path.clone());
        let [mut old, mut new] = roots.each_ref().map(|path| path.split_inclusive('/').collect::<Vec<_>>());
        old.pop();
        new.pop();
        while !old.is_empty() && old.last() == new.last() {
            old.pop();
            new.pop();
        }
        let folders = [old.concat(), new.concat()];
        Self { roots, folders }
    }

    /// Any other text, such as a type's name, stays as it is.
    pub fn name<'a>(&'a self, side: usize, path: &'a str) -> &'a str {
        if *path == *self.roots[side] {
            return self.inside_folder(1, &self.roots[1]);
        }
        self.inside_folder(side, path)
    }

    /// The same, but each root keeps its own name.
    pub fn inside_folder<'a>(&self, side: usize, path: &'a str) -> &'a str {
        // A file that both versions share may lie in the other one's folder.
        let names =
            [side, 1 - side].map(|side| path.strip_prefix(&self.folders[side]).filter(|name| name.len() < path.len()));
        names[0].or(names[1]).unwrap_or(path)
    }

    /// A message with each path in it replaced by its name.
    pub fn in_message(&self, side: usize, message: &str) -> String {
        message.split('`').map(|part| self.name(side, part)).collect::<Vec<_>>().join("`")
    }
}

#[derive(Default)]
pub(super) struct ChangedFiles {
    pub templates: Vec<ChangedTemplate>,
    /// What `get_file` reads.
    pub included: Vec<ChangedInclude>,
    /// How many are named but missing, or no template.
    pub unread: usize,
}

pub(super) struct ChangedTemplate {
    pub name: String,
    pub stacks: [Rc<Stack>; 2],
    /// The way to it, if the new version's values turn it off.
    pub route: Option<Vec<Step>>,
    pub entries: Vec<Entry>,
}

pub(super) struct ChangedInclude {
    pub name: String,
    pub file: Rc<File>,
    /// The first template that reads it.
    pub reader: Rc<Stack>,
    pub route: Option<Vec<Step>>,
}

impl ChangedTemplate {
    pub fn dormant_path(&self) -> Option<Vec<String>> {
        if self.entries.is_empty() {
            return None;
        }
        Some(self.route.as_ref()?.iter().flat_map(Step::names).collect())
    }
}

struct Reached<'a> {
    stack: &'a Rc<Stack>,
    route: Option<&'a Vec<Step>>,
}

pub(super) fn compare(analyses: [&Analysis; 2], names: &FileNames) -> ChangedFiles {
    let mut files = ChangedFiles::default();
    let mut unread = HashSet::default();
    let mut templates: [Named<Reached>; 2] = Default::default();
    let mut included: [Named<(&Rc<File>, &Reached)>; 2] = Default::default();
    for (side, analysis) in analyses.into_iter().enumerate() {
        for stack in analysis.stacks.iter().filter(|stack| stack.group.is_none()) {
            let name = names.name(side, &stack.template.file.path);
            templates[side].entry(name.into()).or_insert(Reached { stack, route: None });
        }
        for resource in analysis.stacks.iter().flat_map(|stack| &stack.resources) {
            if let Nested::Placeholder(Placeholder::Unreadable(path)) = &resource.nested {
                unread.insert(names.name(side, path).to_owned());
            }
        }
        for dormant in &analysis.dormant {
            let name = names.name(side, &dormant.path);
            if let Some(stack) = &dormant.stack {
                templates[side].entry(name.into()).or_insert(Reached { stack, route: Some(&dormant.route) });
            } else {
                unread.insert(name.to_owned());
            }
        }
        unread.extend(analysis.missing_files.iter().map(|path| names.name(side, path).to_owned()));
    }
    for (side, analysis) in analyses.into_iter().enumerate() {
        for reader in templates[side].values() {
            let template = &reader.stack.template;
            for (written, _) in &template.included_paths {
                let path = resolve_path(&template.file.path, written);
                let name = names.name(side, &path);
                if let Some(file) = analysis.files.find(&path) {
                    included[side].entry(name.into()).or_insert((file, reader));
                } else {
                    unread.insert(name.to_owned());
                }
            }
        }
    }
    let mut room = limits::COMPARED_BYTES;
    for (name, new) in &templates[1] {
        let Some(old) = templates[0].get(name) else { continue };
        if old.stack.template.file.text == new.stack.template.file.text {
            continue;
        }
        let mut entries = pairs::entries([old.stack, new.stack], names, &mut room, &|_| false);
        entries.retain_mut(keep_written);
        let stacks = [old.stack.clone(), new.stack.clone()];
        files.templates.push(ChangedTemplate { name: name.to_string(), stacks, route: new.route.cloned(), entries });
    }
    for (name, (file, reader)) in &included[1] {
        if included[0].get(name).is_some_and(|(old, _)| old.text != file.text) {
            let route = reader.route.cloned();
            let reader = reader.stack.clone();
            files.included.push(ChangedInclude { name: name.to_string(), file: Rc::clone(file), reader, route });
        }
    }
    files.unread = unread.len();
    files
}

/// The two stacks may have had any values, so nothing that depends on them counts. Returns whether anything is left.
fn keep_written(entry: &mut Entry) -> bool {
    entry.details.retain(|detail| detail.is_written);
    for detail in &mut entry.details {
        detail.remark.take_if(|remark| *remark == Remark::SameValue);
    }
    entry.change != Change::Changed || !entry.details.is_empty()
}
