//! Renaming a declaration or a file, throughout the workspace.

mod environments;
mod paths;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::navigation::Cursor;
use super::{Query, Service, some_files};
use crate::analysis::Analysis;
use crate::checks::edits;
use crate::editing::Caret;
use crate::project::FileKind;
use crate::source::{File, FileMap, Span, Text, file_name};
use crate::trace::Selection;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Renamed {
    /// Something that a template declares.
    Item {
        old: Selection,
        new: String,
    },
    File {
        old: Text,
        new: Text,
    },
}

impl Renamed {
    pub fn reversed(self) -> Self {
        match self {
            Self::Item { old, new } => Self::Item { new: old.name.clone(), old: Selection { name: new, ..old } },
            Self::File { old, new } => Self::File { old: new, new: old },
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Item { old, new } => format!("Renamed `{}` to `{new}`", old.name),
            Self::File { old, new } => format!("Renamed `{old}` to `{new}`"),
        }
    }
}

/// Each costs an analysis.
const MOST_TRIED_ENVIRONMENTS: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Renaming {
    pub renamed: Renamed,
    /// The new text of the files that have the name, by their old paths.
    pub files: FileMap,
    /// A sentence on the files that may mean the same name, and are left alone.
    pub remark: Option<String>,
}

/// The name at the cursor, and the new one.
#[derive(Serialize, Deserialize)]
pub struct RenameItem(pub Cursor, pub String);

impl Query for RenameItem {
    type Answer = Result<Renaming, String>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let Plan { analysis, changes, unchanged, old } = self.plan(service)?;
        Ok(Renaming {
            remark: remark(&old.name, &unchanged),
            renamed: Renamed::Item { old, new: self.1 },
            files: super::problems::edited_files(&analysis, &changes)?,
        })
    }
}

pub(super) struct Plan {
    pub analysis: Rc<Analysis>,
    pub changes: Changes,
    /// The files that may mean the same name.
    pub unchanged: Vec<Text>,
    pub old: Selection,
}

impl RenameItem {
    pub(super) fn plan(&self, service: &mut Service) -> Result<Plan, String> {
        let Self(cursor, new) = self;
        let analysis = reaching(service, &cursor.path);
        let (file, offset) = cursor.resolve(&analysis).ok_or("The file is gone.")?;
        let caret = Caret::new(&analysis, file.id, offset, None).ok_or("The file is gone.")?;
        let mut changes = caret.rename(new)?;
        let (stack, item) = caret.item().ok_or("There is no name to rename here.")?;
        let template = &stack.template;
        let unchanged = environments::rename(&analysis, template, item, new, &mut changes);

        // A template that the root does not reach has no path, and must not pass for the root.
        let instance = cursor.find_stack(&analysis, &|stack| stack.template.file.id == template.file.id);
        let path = instance.map_or_else(|| vec![template.file.path.to_string()], |(path, _)| path);
        let old = Selection::of(&path, template, item).ok_or("There is no name to rename here.")?;
        Ok(Plan { analysis, changes, unchanged, old })
    }
}

/// The current analysis or, if only an environment that is not in use leads to this template, one that uses it.
/// The template's parents are then known.
fn reaching(service: &mut Service, path: &str) -> Rc<Analysis> {
    let reaches = |analysis: &Analysis| analysis.stacks.iter().any(|stack| *stack.template.file.path == *path);
    let current = service.current();
    if reaches(&current) {
        return current;
    }
    let leading_there = current.files.iter().filter(|file| {
        file.text.contains(file_name(path)) && FileKind::of(&file.path, &file.text) == FileKind::Environment
    });
    for environment in leading_there.take(MOST_TRIED_ENVIRONMENTS) {
        let mut request = service.request.clone();
        request.environments.push(environment.path.to_string());
        let analysis = service.analyzer.analyze(&request);
        if reaches(&analysis) {
            return Rc::new(analysis);
        }
    }
    current
}

/// A file's path, and the new one.
#[derive(Serialize, Deserialize)]
pub struct RenameFile(pub Text, pub Text);

impl Query for RenameFile {
    type Answer = Renaming;

    fn answer(self, service: &mut Service) -> Renaming {
        let Self(old, new) = self;
        let analysis = service.current();
        let mut files = FileMap::new();
        let mut unchanged = Vec::new();
        for file in own_files(&analysis).filter(|file| file.path == old || file.text.contains(file_name(&old))) {
            match paths::after_move(file, &old, &new, &analysis.files) {
                Some(changes) if changes.is_empty() => {}
                Some(changes) => {
                    files.insert(file.path.clone(), edits::apply(file, &changes).into());
                }
                None if file.path == old => {}
                None => unchanged.push(file.path.clone()),
            }
        }
        Renaming { remark: remark(file_name(&old), &unchanged), renamed: Renamed::File { old, new }, files }
    }
}

/// Those that are not rendered from Jinja.
fn own_files(analysis: &Analysis) -> impl Iterator<Item = &Rc<File>> {
    analysis.files.iter().filter(|file| !analysis.renderings.contains_key(&file.id))
}

type Changes = Vec<(Span, String)>;

pub(crate) fn remark(name: &str, unchanged: &[Text]) -> Option<String> {
    if unchanged.is_empty() {
        return None;
    }
    Some(format!("`{name}` was left as it is in {}, where it may mean something else.", some_files(unchanged)))
}
