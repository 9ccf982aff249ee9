//! A workspace and where the user is in it: what is saved, and what undo brings back.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::shelf::Shelf;
use crate::scene::ViewOptions;
use crate::source::Text;
use crate::web::engine::baseline::Baseline;
use crate::web::workspace::{FileMap, Workspace};

#[derive(Clone, Debug)]
pub struct Session {
    /// The same for every snapshot of one workspace while the page lives.
    pub id: u32,
    pub workspace: Workspace,
    pub tabs: Vec<Text>,
    /// The path in the editor: one of `tabs`, and possibly a rendered file, which the workspace does not hold.
    pub active: Text,
    pub view: ViewOptions,
    /// Parameters known not to be hidden. Only their values may be saved or shared.
    pub public_names: Rc<BTreeSet<String>>,
    /// Whether it holds anything that opening its source again would not give.
    pub edited: bool,
    /// The version that it is compared with. It is neither saved nor shared.
    pub baseline: Option<Rc<Baseline>>,
    pub shelf: Shelf,
}

impl Session {
    pub fn new(workspace: Workspace) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        let active = Text::from(workspace.request.root.as_str());
        let (view, public_names, edited, shelf) = Default::default();
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, workspace, tabs: vec![active.clone()], active, view, public_names, edited, baseline: None, shelf }
    }

    pub fn public_values(&self) -> impl Iterator<Item = (&String, &String)> {
        let request = &self.workspace.request;
        request
            .values
            .iter()
            .filter(|(name, _)| self.public_names.contains(*name) && !request.secret_values.contains(*name))
    }

    pub(super) fn files_mut(&mut self) -> &mut FileMap {
        self.edited = true;
        Rc::make_mut(&mut self.workspace.files)
    }

    pub(super) fn open_tab(&mut self, path: Text) {
        if !self.tabs.contains(&path) {
            self.tabs.push(path.clone());
        }
        self.active = path;
    }

    /// Closing the last tab shows the root.
    pub(super) fn close_tab(&mut self, path: &str) {
        let Some(index) = self.tabs.iter().position(|tab| **tab == *path) else { return };
        self.tabs.remove(index);
        if *self.active == *path {
            let next = self.tabs.get(index).or(self.tabs.last()).cloned();
            self.open_tab(next.unwrap_or_else(|| self.workspace.request.root.as_str().into()));
        }
    }

    pub(super) fn add_files(&mut self, files: FileMap, as_environments: bool) {
        let single = files.len() == 1;
        for (path, text) in files {
            let request = &mut self.workspace.request;
            if as_environments && request.root != *path && !request.environments.iter().any(|chosen| **chosen == *path)
            {
                request.environments.push(path.to_string());
            }
            self.files_mut().insert(path.clone(), text);
            if single {
                self.open_tab(path);
            }
        }
    }

    pub(super) fn rename_file(&mut self, from: &str, to: &Text) {
        let Some(text) = self.files_mut().remove(from) else { return };
        self.files_mut().insert(to.clone(), text);
        let request = &mut self.workspace.request;
        let chosen = request.environments.iter_mut().chain([&mut request.root]);
        chosen.filter(|path| *path == from).for_each(|path| *path = to.to_string());
        let shown = self.tabs.iter_mut().chain([&mut self.active]);
        shown.filter(|path| ***path == *from).for_each(|path| *path = to.clone());
    }

    /// A workspace always has a root, so the last file leaves an empty one behind.
    pub(super) fn delete_file(&mut self, path: &str) {
        self.files_mut().remove(path);
        let workspace = &mut self.workspace;
        if workspace.files.is_empty() {
            workspace.files = Workspace::of_text("").files;
        }
        if workspace.request.root == path {
            workspace.request.root = crate::web::workspace::survey::suggest_root(&workspace.files).unwrap_or_default();
        }
        workspace.request.environments.retain(|environment| environment != path);
        self.close_tab(path);
    }
}
