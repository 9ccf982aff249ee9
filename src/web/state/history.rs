//! The steps that replaced or removed something in a workspace. Each can be undone on its own, however much later.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Session;
use super::renaming::carry_over;
use crate::analysis::Request;
use crate::limits::HISTORY_STEPS;
use crate::service::baseline::Baseline;
use crate::service::renaming::Renamed;
use crate::service::workspace::changes;
use crate::source::{FileMap, inserted};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub id: u32,
    /// What was done, as a sentence without its full stop. Names stand in `backticks`.
    pub label: String,
    /// Milliseconds since 1970.
    pub time: u64,
    pub is_undone: bool,
    /// What the step changed, on the side that is in force: after it or, once it is undone, before it.
    pub(super) this_side: Side,
    /// What undoing or redoing brings back.
    pub(super) other_side: Side,
    /// For a rename, from the name on this side to that on the other.
    pub(super) renamed: Option<Renamed>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Side {
    /// Only those that the step changed. One that the other side alone has does not exist on this one.
    pub files: FileMap,
    /// Likewise.
    #[serde(default)]
    pub logs: FileMap,
    pub request: Request,
    /// `None` on both sides unless the step changed it.
    pub baseline: Option<Rc<Baseline>>,
}

impl Step {
    /// Whether it added or removed logs.
    pub fn is_of_logs(&self) -> bool {
        !self.this_side.logs.is_empty() || !self.other_side.logs.is_empty()
    }

    pub(super) fn sides_mut(&mut self) -> [&mut Side; 2] {
        [&mut self.this_side, &mut self.other_side]
    }

    /// Those of both sides, and of their old versions.
    pub(super) fn requests(&self) -> impl Iterator<Item = &Request> {
        let sides = [&self.this_side, &self.other_side].into_iter();
        sides.flat_map(|side| side.baseline.iter().map(|baseline| &baseline.request).chain([&side.request]))
    }
}

impl Session {
    /// Makes a change as one step. Returns the step's id, unless nothing changed.
    pub(super) fn record(&mut self, label: String, time: u64, change: impl FnOnce(&mut Self)) -> Option<u32> {
        let before = self.clone();
        change(self);
        let changed = changes(&before.workspace.files, &self.workspace.files);
        let changes_baseline = !before.has_baseline_of(self);
        let changed_logs = changes(&before.workspace.logs, &self.workspace.logs);
        if changed.is_empty()
            && changed_logs.is_empty()
            && !changes_baseline
            && before.workspace.request == self.workspace.request
        {
            return None;
        }
        let paths = Vec::from_iter(changed.iter().map(|(path, _)| &**path));
        let logs = Vec::from_iter(changed_logs.iter().map(|(name, _)| &**name));
        let id = self.history.last().map_or(0, |last| last.id + 1);
        let step = Step {
            id,
            label,
            time,
            is_undone: false,
            this_side: self.side(&paths, &logs, changes_baseline),
            other_side: before.side(&paths, &logs, changes_baseline),
            renamed: None,
        };
        self.edited = true;
        let history = Rc::make_mut(&mut self.history);
        history.push(Rc::new(step));
        history.drain(..history.len().saturating_sub(HISTORY_STEPS));
        Some(id)
    }

    fn side(&self, paths: &[&str], logs: &[&str], with_baseline: bool) -> Side {
        Side {
            files: some_of(&self.workspace.files, paths),
            logs: some_of(&self.workspace.logs, logs),
            request: self.workspace.request.clone(),
            baseline: if with_baseline { self.baseline.clone() } else { None },
        }
    }

    pub fn step(&self, id: u32) -> Option<&Rc<Step>> {
        self.history.iter().find(|step| step.id == id)
    }

    pub(super) fn step_mut(&mut self, id: u32) -> Option<&mut Step> {
        Rc::make_mut(&mut self.history).iter_mut().find(|step| step.id == id).map(Rc::make_mut)
    }

    /// Undoes a step, or redoes one that is undone. Whatever that overwrites goes into the step, so flipping it again
    /// brings it back. Returns the files whose later edits were overwritten.
    pub(super) fn flip(&mut self, id: u32) -> Vec<String> {
        let Some(step) = self.step(id).cloned() else { return Vec::new() };
        let from = &step.this_side;
        let to = &step.other_side;
        let only_in_from = from.files.keys().filter(|path| !to.files.contains_key(*path));
        let paths = Vec::from_iter(to.files.keys().chain(only_in_from).map(|path| &**path));
        let changes_baseline = from.baseline.is_some() || to.baseline.is_some();
        let logs = Vec::from_iter(from.logs.keys().chain(to.logs.keys()).map(|name| &**name));
        let left = self.side(&paths, &logs, changes_baseline);

        if !logs.is_empty() {
            let held = Rc::make_mut(&mut self.workspace.logs);
            held.retain(|name, _| !logs.contains(&&**name));
            held.extend(to.logs.clone());
            self.edited = true;
        }
        revert_request(&mut self.workspace.request, &from.request, &to.request);
        if changes_baseline {
            self.baseline = to.baseline.clone();
        }
        let moved = match &step.renamed {
            Some(Renamed::File { old, new }) if left.files.contains_key(old) => Some((old, new)),
            _ => None,
        };
        let mut overwritten = Vec::new();
        for (path, text) in &to.files {
            let source = moved.filter(|(_, new)| *new == path).map_or(path, |(old, _)| old);
            let mut text = text.clone();
            if let Some(now) = left.files.get(source)
                && from.files.get(source) != Some(now)
            {
                let renamed_text = if step.renamed.is_some() { from.files.get(source) } else { None };
                match renamed_text.and_then(|renamed_text| carry_over(renamed_text, &text, now)) {
                    Some(merged) => text = merged.into(),
                    None => overwritten.push(source.to_string()),
                }
            }
            self.files_mut().insert(path.clone(), text);
        }
        if let Some((old, new)) = moved {
            self.files_mut().remove(old);
            self.follow_path(old, new);
        }
        for (path, text) in &left.files {
            if !to.files.contains_key(path) && self.workspace.files.contains_key(path) {
                if from.files.get(path) != Some(text) {
                    overwritten.push(path.to_string());
                }
                self.delete_file(path);
            }
        }
        if let [path] = paths[..]
            && to.files.contains_key(path)
        {
            self.open_tab(path.into());
        }

        let entered = self.side(&paths, &logs, changes_baseline);
        if let Some(step) = self.step_mut(id) {
            step.is_undone = !step.is_undone;
            step.this_side = entered;
            step.other_side = left;
            step.renamed = step.renamed.take().map(Renamed::reversed);
        }
        overwritten
    }

    /// Those that the user took in the page, the latest first.
    fn own_steps(&self) -> impl Iterator<Item = &Rc<Step>> {
        self.history.iter().rev().filter(|step| !step.is_from_disk())
    }

    /// The step that the editor's own undo or redo has just crossed, by giving this file this text.
    pub(super) fn step_back_to(&self, path: &str, text: &str) -> Option<u32> {
        let leads_there = |step: &&Rc<Step>| {
            step.other_side.files.get(path).is_some_and(|other| **other == *text)
                && step.this_side.files.get(path).is_some_and(|this| **this != *text)
        };
        self.own_steps().find(leads_there).map(|step| step.id)
    }

    /// What Ctrl+Z undoes, once the editor has nothing to undo.
    pub fn last_step(&self) -> Option<u32> {
        self.own_steps().find(|step| !step.is_undone).map(|step| step.id)
    }

    /// What Ctrl+Shift+Z redoes: the earliest of the undone steps at the history's end.
    pub fn next_step(&self) -> Option<u32> {
        self.own_steps().take_while(|step| step.is_undone).last().map(|step| step.id)
    }

    /// Whether a file's text is as this step left it. The editor's keys flip no other step.
    pub fn has_text_from(&self, id: u32, path: &str) -> bool {
        let left = self.step(id).and_then(|step| step.this_side.files.get(path));
        left.is_some() && left == self.workspace.files.get(path)
    }

    /// The request from when this file was last the root.
    pub(super) fn request_for_root(&self, root: &str) -> Option<&Request> {
        let left_it = |step: &&Rc<Step>| step.other_side.request.root == root && step.this_side.request.root != root;
        self.history.iter().rev().find(left_it).map(|step| &step.other_side.request)
    }
}

fn some_of(files: &FileMap, paths: &[&str]) -> FileMap {
    let held = paths.iter().filter_map(|path| files.get_key_value(*path));
    inserted(held.map(|(path, text)| (path.clone(), text.clone())))
}

/// Takes from `to` only what differs between the two, so that what was set since stays.
fn revert_request(request: &mut Request, from: &Request, to: &Request) {
    if from.root != to.root {
        request.root = to.root.clone();
    }
    if from.environments != to.environments {
        request.environments = to.environments.clone();
    }
    if from.dialect != to.dialect {
        request.dialect = to.dialect;
    }
    if from.deployment != to.deployment {
        request.deployment = to.deployment.clone();
    }
    if from.withheld != to.withheld {
        request.withheld = to.withheld.clone();
    }
    revert_entries(&mut request.values, &from.values, &to.values);
    revert_entries(&mut request.forced_conditions, &from.forced_conditions, &to.forced_conditions);
    request.secret_values.extend(to.secret_values.iter().cloned());
    request.secret_values.retain(|name| request.values.contains_key(name));
}

fn revert_entries<V: Clone + PartialEq>(
    entries: &mut BTreeMap<String, V>,
    from: &BTreeMap<String, V>,
    to: &BTreeMap<String, V>,
) {
    entries.retain(|name, _| to.contains_key(name) || !from.contains_key(name));
    for (name, value) in to {
        if from.get(name) != Some(value) {
            entries.insert(name.clone(), value.clone());
        }
    }
}
