//! A workspace and where the user is in it: what is saved.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Folder;
use super::history::Step;
use crate::analysis::Request;
use crate::scene::ViewOptions;
use crate::service::baseline::Baseline;
use crate::service::workspace::Workspace;
use crate::source::{FileMap, Text};
use crate::trace::Selection;
use crate::web::examples::EXAMPLES;

#[derive(Clone, Debug)]
pub struct Session {
    /// The same for every snapshot of one workspace while the page lives.
    pub id: u32,
    /// Shared with the workspace that this one was pasted over, so that the editor can undo the paste.
    pub editor_id: u32,
    pub workspace: Workspace,
    pub tabs: Vec<Text>,
    /// The path in the editor: one of `tabs`, and possibly a rendered file, which the workspace does not hold.
    pub active: Text,
    pub view: ViewOptions,
    /// What to select when it comes on show. While it is on show, the state has the selection.
    pub selection: Option<Selection>,
    /// Parameters known not to be hidden. Only their values may be saved or shared.
    pub public_names: Rc<BTreeSet<String>>,
    /// Whether it holds anything that opening its source again would not give.
    pub edited: bool,
    /// The version that it is compared with. It is saved, but not shared.
    pub baseline: Option<Rc<Baseline>>,
    /// The folder on disk that it follows.
    pub folder: Option<Folder>,
    /// The latest last.
    pub history: Rc<Vec<Rc<Step>>>,
    /// When the user removed it from the saved workspaces, where it can still be restored.
    pub removed_at: Option<u64>,
    /// Whether it is to go from the store altogether.
    pub is_discarded: bool,
}

impl Session {
    pub fn new(workspace: Workspace) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let active = Text::from(workspace.request.root.as_str());
        Self {
            id,
            editor_id: id,
            workspace,
            tabs: vec![active.clone()],
            active,
            view: ViewOptions::default(),
            selection: None,
            public_names: Rc::default(),
            edited: false,
            baseline: None,
            folder: None,
            history: Rc::default(),
            removed_at: None,
            is_discarded: false,
        }
    }

    pub fn name(&mut self, name: Text) {
        self.workspace.name = name;
        self.edited = true;
    }

    /// One of this session's requests without hidden values, and without what-ifs, which must not pass for facts later.
    pub fn storable(&self, request: &Request) -> Request {
        let mut storable = request.clone();
        storable.values.retain(|name, _| self.public_names.contains(name) && !request.secret_values.contains(name));
        storable.secret_values.clear();
        storable.forced_conditions.clear();
        storable
    }

    /// The root and the environments, without what was set for this very template.
    pub(super) fn bare_request(&self) -> Request {
        let request = &self.workspace.request;
        Request { root: request.root.clone(), environments: request.environments.clone(), ..Request::default() }
    }

    pub fn has_baseline_of(&self, other: &Self) -> bool {
        self.baseline.as_ref().map(Rc::as_ptr) == other.baseline.as_ref().map(Rc::as_ptr)
    }

    /// An untouched example or empty template is a click away.
    pub fn is_worth_keeping(&self) -> bool {
        let is_blank = || self.workspace.files.values().all(|text| text.is_empty()) && self.workspace.logs.is_empty();
        !self.is_discarded && (self.edited || !(self.is_untouched_example() || is_blank()))
    }

    pub(super) fn is_untouched_example(&self) -> bool {
        let is_example = EXAMPLES.iter().any(|example| *example.title == *self.workspace.name);
        is_example && !self.edited && self.workspace.logs.is_empty()
    }

    /// A parameter has become hidden, so no value that it was ever given may be saved.
    pub(super) fn hide_values_of(&mut self, name: &str) {
        let is_exposed = |request: &Request| request.values.contains_key(name) && !request.secret_values.contains(name);
        let hide = |request: &mut Request| {
            if is_exposed(request) {
                request.secret_values.insert(name.into());
            }
        };
        let hide_in_baseline = |baseline: &mut Option<Rc<Baseline>>| {
            if let Some(baseline) = baseline.as_mut().filter(|baseline| is_exposed(&baseline.request)) {
                hide(&mut Rc::make_mut(baseline).request);
            }
        };
        hide(&mut self.workspace.request);
        hide_in_baseline(&mut self.baseline);
        let exposing = self.history.iter().filter(|step| step.requests().any(is_exposed));
        for id in Vec::from_iter(exposing.map(|step| step.id)) {
            for side in self.step_mut(id).into_iter().flat_map(Step::sides_mut) {
                hide(&mut side.request);
                hide_in_baseline(&mut side.baseline);
            }
        }
    }

    /// `None` takes a value away. A value for one of `secret_names` stays a secret until then.
    pub(super) fn set_values(&mut self, values: Vec<(String, Option<String>)>, secret_names: &BTreeSet<String>) {
        self.edited = true;
        let request = &mut self.workspace.request;
        for (name, text) in values {
            let Some(text) = text else {
                request.values.remove(&name);
                request.secret_values.remove(&name);
                continue;
            };
            if secret_names.contains(&name) {
                request.secret_values.insert(name.clone());
            }
            request.values.insert(name, text);
        }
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
        self.follow_path(from, to);
    }

    /// The root, the environments and the tabs go with a file that has moved.
    pub(super) fn follow_path(&mut self, from: &str, to: &Text) {
        let request = &mut self.workspace.request;
        for path in request.environments.iter_mut().chain([&mut request.root]) {
            if path == from {
                *path = to.to_string();
            }
        }
        for path in self.tabs.iter_mut().chain([&mut self.active]) {
            if **path == *from {
                *path = to.clone();
            }
        }
    }

    /// A workspace always has a root, so the last file leaves an empty one behind.
    pub(super) fn delete_file(&mut self, path: &str) {
        self.files_mut().remove(path);
        if self.workspace.files.is_empty() {
            self.workspace.files = Workspace::of_text("").files;
        }
        if self.workspace.request.root == path {
            self.set_root(crate::project::suggest_root(&self.workspace.files).unwrap_or_default());
        }
        self.workspace.request.environments.retain(|environment| environment != path);
        self.close_tab(path);
    }

    /// Values belong to the template that they were typed for, though another may have parameters of the same names.
    pub(super) fn set_root(&mut self, root: String) {
        if root == self.workspace.request.root {
            return;
        }
        let mut request =
            Request { root, deployment: self.workspace.request.deployment.clone(), ..self.bare_request() };
        request.environments.retain(|environment| *environment != request.root);
        if let Some(earlier) = self.request_for_root(&request.root) {
            request.values = earlier.values.clone();
            request.secret_values = earlier.secret_values.clone();
            request.dialect = earlier.dialect;
        }
        self.workspace.request = request;
    }
}
