//! Where the two versions come from.

use std::rc::Rc;

use yew::prelude::*;

use crate::service::baseline::Baseline;
use crate::service::pasted::{ApplyDiff, GetCleanText};
use crate::service::workspace::Workspace;
use crate::source::{FileMap, Text, file_name, inserted};
use crate::web::app::App;
use crate::web::browser::Destination;
use crate::web::components::icons::Icon;
use crate::web::components::menu::{item, menu};
use crate::web::hooks::{use_app, use_select};
use crate::web::state::{Action, Session};

pub const COMPARE: Icon = Icon("M8 4v8M4 8h8M12 17h8M19 5L5 19");

/// Which version the files that are picked are.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Old,
    New,
}

#[component]
pub fn CompareMenu() -> Html {
    let app = use_app();
    let is_comparing = use_select(|state| state.session.baseline.is_some());
    let pick = |folder, side| app.run(move |app| app.pick_files(folder, Destination::Version(side)));
    let mut items = vec![
        item("Pin this version", "Then edit it, paste another, or change values", app.run(App::pin)),
        item("With an older file or zip…", "", pick(false, Side::Old)),
        item("With an older folder…", "", pick(true, Side::Old)),
        item("With a newer file or a diff…", "Or paste the diff into the editor", pick(false, Side::New)),
    ];
    if is_comparing {
        items.push(item("Swap old and new", "", app.run(App::swap_versions)));
        items.push(item("Stop comparing", "", app.on(Action::Compare(None))));
    }
    menu("menu", COMPARE, "Compare", items)
}

fn baseline(label: String, Workspace { files, request, .. }: Workspace, same_values: bool) -> Rc<Baseline> {
    Rc::new(Baseline { label, files, request, same_values })
}

fn only_text(files: &FileMap) -> Option<Text> {
    if files.len() == 1 { files.values().next().cloned() } else { None }
}

impl App {
    fn pin(&self) {
        let workspace = self.state().session.workspace.clone();
        self.dispatch(Action::Compare(Some(baseline("the pinned version".into(), workspace, false))));
    }

    /// In a workspace of its own, so that the one that was open stays saved as it is.
    fn open_comparison(&self, new: Workspace, old: Rc<Baseline>, notice: String) {
        let mut session = Session::new(new);
        session.public_names = self.state().session.public_names.clone();
        self.dispatch(Action::Open(Rc::new(session), notice));
        self.dispatch(Action::Compare(Some(old)));
    }

    fn swap_versions(&self) {
        let Session { workspace, baseline: Some(old), .. } = self.state().session.clone() else { return };
        let request = old.request_beside(&workspace.request, &|| workspace.files.clone());
        // Swapping back leaves no third workspace behind.
        let is_mirror = |held: &&Session| {
            let is_compared_with_this = held.baseline.as_ref().is_some_and(|other| {
                let has_values = other.same_values || other.request == workspace.request;
                Rc::ptr_eq(&other.files, &workspace.files) && other.same_values == old.same_values && has_values
            });
            is_compared_with_this && Rc::ptr_eq(&held.workspace.files, &old.files) && held.workspace.request == request
        };
        if let Some(mirror) = self.state().left.iter().find(is_mirror) {
            return self.dispatch(Action::Return(mirror.id));
        }
        let is_named_after_root = *workspace.name == *file_name(&workspace.request.root);
        let name = if is_named_after_root { file_name(&request.root).into() } else { workspace.name.clone() };
        let files = if old.files.is_empty() { &workspace.files } else { &old.files }.clone();
        let new = Workspace { name, files, request, logs: workspace.logs.clone() };
        let other = baseline("the other version".into(), workspace, old.same_values);
        self.open_comparison(new, other, "Swapped the versions.".into());
    }

    /// One file takes the place of the open one that it is a version of; several are a workspace of their own.
    pub(in crate::web) async fn take_version(&self, folder: Option<String>, files: FileMap, side: Side) {
        let open = self.state().session.workspace.clone();
        if let Some(text) = only_text(&files)
            && let Some(outcome) = self.apply_diff(text, open.clone(), false, None).await
        {
            return outcome.unwrap_or_else(|reason| self.dispatch(Action::warn(reason + ".")));
        }
        let name = folder.clone().or_else(|| files.keys().next().map(|path| path.to_string())).unwrap_or_default();
        let Some(text) = only_text(&files) else {
            return match open.with_files(&name, &files) {
                Some(other) => self.compare_whole(other, side, true),
                None => self.compare_whole(Workspace::suggested(&name, files), side, false),
            };
        };
        let path = open.file_like(&name, &text);
        let other = open.with_file_replaced(&path, &name, text);
        if *path == open.request.root {
            self.compare_whole(other, side, true);
        } else if side == Side::Old {
            self.dispatch(Action::Compare(Some(baseline(format!("an older `{path}`"), other, true))));
            self.dispatch(Action::inform(format!("Opened `{name}` as the old version of `{path}`.")));
        } else {
            let old = baseline(format!("the earlier `{path}`"), open, true);
            self.open_comparison(other, old, format!("Opened `{name}` as the new version of `{path}`."));
            self.dispatch(Action::OpenTab(path));
        }
    }

    fn compare_whole(&self, other: Workspace, side: Side, same_values: bool) {
        let name = other.name.clone();
        if side == Side::Old {
            self.dispatch(Action::Compare(Some(baseline(format!("`{name}`"), other, same_values))));
            self.dispatch(Action::inform(format!("Opened `{name}` as the old version.")));
        } else {
            let open = self.state().session.workspace.clone();
            let old = baseline(format!("`{}`", open.name), open, same_values);
            self.open_comparison(other, old, format!("Opened `{name}` as the new version."));
        }
    }

    /// `None` if the text is no diff. `first` is done before the comparison opens.
    async fn apply_diff(
        &self,
        diff: Text,
        base: Workspace,
        only_if_whole: bool,
        first: Option<Action>,
    ) -> Option<Result<(), String>> {
        // Spares the worker a copy of every file for each paste.
        if !diff.contains("\n+") && !diff.contains("@@ -") {
            return None;
        }
        let active = &self.state().session.active;
        let open = if base.files.contains_key(active) { active.to_string() } else { base.request.root.clone() };
        let patched = self.ask(ApplyDiff { diff, files: base.files.clone(), open, only_if_whole }).await??;
        Some(patched.map(|patched| {
            if let Some(action) = first {
                self.dispatch(action);
            }
            let other = Workspace { files: patched.files, ..base.clone() };
            let (old, new) = if patched.is_reversed { (other, base) } else { (base, other) };
            self.open_comparison(new, baseline("the version before the diff".into(), old, true), patched.notice);
        }))
    }

    /// Returns whether it applied. Why it did not is only mentioned: it may never have been meant for these files.
    async fn try_diff(&self, diff: Text, base: Workspace, first: Option<Action>) -> bool {
        let is_blank = base.files.values().all(|text| text.trim().is_empty());
        let outcome = self.apply_diff(diff, base, true, first).await;
        if !is_blank && let Some(Err(reason)) = &outcome {
            self.dispatch(Action::inform(format!("{reason}.")));
        }
        outcome == Some(Ok(()))
    }

    /// A diff for the files that are open, or the files for a diff that is open. Returns whether it was either.
    pub(in crate::web) async fn pair_with_diff(&self, given: &Workspace) -> bool {
        let open = self.state().session.workspace.clone();
        for (diff, base) in [(given, &open), (&open, given)] {
            if let Some(text) = only_text(&diff.files)
                && self.try_diff(text, base.clone(), None).await
            {
                return true;
            }
        }
        false
    }

    /// For text that is pasted outside the editor.
    pub(in crate::web) fn open_pasted(&self, text: &str) {
        let app = self.clone();
        let given = Workspace::of_text(text);
        self.spawn(async move {
            if !app.pair_with_diff(&given).await && !app.refuse_stray(&given).await {
                // Unlike a file, it cannot be opened again.
                let mut session = Session { edited: true, ..Session::new(given) };
                app.state().pass_on_logs(&mut session);
                app.open_session(session, "Opened the pasted text.".into());
            }
        });
    }

    /// Call just before the editor reports the change that `pasted` makes to the file at `path`.
    pub(in crate::web) fn follow_paste(&self, path: Text, pasted: Text) {
        let app = self.clone();
        let before = Rc::new(self.state().session.clone());
        let Some(text) = before.workspace.files.get(&path).cloned() else { return };
        self.spawn(async move {
            let after = app.state().session.workspace.clone();
            let is_most = after.files.get(&path).is_some_and(|now| now.len() <= pasted.len() * 2);
            let is_applied = app.try_diff(pasted, before.workspace.clone(), Some(Action::TakeBackPaste(before))).await;
            if !is_applied && is_most && !app.try_diff(text, after, None).await {
                app.clean_up(path);
            }
        });
    }

    pub(super) fn clean_up(&self, path: Text) {
        self.ask_then(GetCleanText(path.clone()), move |app, cleaned| {
            let Some((clutter, text)) = cleaned else { return };
            let files = inserted([(path.clone(), text.into())]);
            app.dispatch(Action::Write(files, Some(format!("Removed {clutter} from the pasted text."))));
        });
    }
}
