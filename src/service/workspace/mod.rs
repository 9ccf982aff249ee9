//! The user's files, and what to analyse in them.

pub mod archive;
pub mod choices;
pub mod import;
pub mod likeness;
pub mod logs;

use std::rc::Rc;

use crate::analysis::Request;
use crate::project;
use crate::source::{FileMap, Text, file_name, inserted};

/// A path with its new text, or with none if the file is gone.
pub type FileChange = (Text, Option<Text>);

/// Cheap to clone: the worker's link, the store and undo each keep a snapshot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workspace {
    pub name: Text,
    pub files: Rc<FileMap>,
    /// Its paths are those of `files`, so a Jinja template goes by its source's name.
    pub request: Request,
    /// What a client printed about a deployment of it, by name.
    pub logs: Rc<FileMap>,
}

impl Workspace {
    /// With the root and environments that the files suggest.
    pub fn suggested(name: &str, files: FileMap) -> Self {
        let root = project::suggest_root(&files).unwrap_or_default();
        let environments = project::suggest_environment(&files, &root).into_iter().collect();
        let name = if name.is_empty() { file_name(&root) } else { name }.into();
        let request = Request { root, environments, ..Request::default() };
        Self { name, files: Rc::new(files), request, logs: Rc::default() }
    }

    /// Whether any file has text.
    pub fn has_files(&self) -> bool {
        self.files.values().any(|text| !text.trim().is_empty())
    }

    /// Whether it holds this file, or the Jinja source that renders to it.
    pub fn has_source_of(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.files.contains_key(&*path.replace(".yaml", ".j2.yaml"))
    }

    pub fn of_text(text: &str) -> Self {
        Self::suggested("", inserted([("template.yaml".into(), text.into())]))
    }

    /// The path that a user means for a new file, or why there cannot be one there.
    pub fn free_path(&self, typed: &str) -> Result<Text, String> {
        let path = if typed.trim().ends_with('/') { None } else { import::safe_path(typed.trim()) };
        let path = path.ok_or("Give a file's path inside the workspace, such as `roles/web.yaml`.")?;
        let inside = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        match self.files.keys().find(|held| ***held == *path || inside(held, &path) || inside(&path, held)) {
            Some(held) => Err(format!("`{held}` is already there.")),
            None => Ok(path.into()),
        }
    }
}

/// What turns `old` into `new`. Texts are compared by address, so that a keystroke costs no scan of them.
pub fn changes(old: &Rc<FileMap>, new: &Rc<FileMap>) -> Vec<FileChange> {
    if Rc::ptr_eq(old, new) {
        return Vec::new();
    }
    let mut changed = Vec::new();
    let mut removed = Vec::new();
    let mut old_files = old.iter().peekable();
    for (path, text) in new.iter() {
        while let Some((gone, _)) = old_files.next_if(|(held, _)| *held < path) {
            removed.push((gone.clone(), None));
        }
        if old_files.next_if(|(held, _)| *held == path).is_none_or(|(_, held)| !Rc::ptr_eq(held, text)) {
            changed.push((path.clone(), Some(text.clone())));
        }
    }
    changed.append(&mut removed);
    changed.extend(old_files.map(|(gone, _)| (gone.clone(), None)));
    changed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::file_map;

    #[test]
    fn a_new_file_cannot_replace_a_file_or_a_folder() {
        let workspace = Workspace::suggested("", file_map(&[("a/b.yaml", "")]));
        for taken in ["a/b.yaml", "./a//b.yaml", "a", "a/b.yaml/c", "../x.yaml", " ", "c/"] {
            assert!(workspace.free_path(taken).is_err(), "{taken}");
        }
        assert_eq!(workspace.free_path(" a\\b.yml "), Ok("a/b.yml".into()));
    }
}
