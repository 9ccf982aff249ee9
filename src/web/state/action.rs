//! Every change to the state.

use std::rc::Rc;

use super::{Notice, Progress, Reveal, Session, State, Theme};
use crate::analysis::Request;
use crate::scene::{Kind, Selection, View, ViewOptions};
use crate::source::Text;
use crate::template::Dialect;
use crate::web::engine::Place;
use crate::web::engine::baseline::Baseline;
use crate::web::examples::EXAMPLES;
use crate::web::workspace::FileMap;

#[derive(Clone, Debug)]
pub enum Action {
    /// Shows another workspace, or an earlier state of this one, with a notice that offers to undo it.
    Open(Rc<Session>, String),
    /// Starts where the last visit ended.
    Resume(Rc<Session>),
    /// The editor's text changed. `pasted_over` if little of the old text is left.
    Type {
        path: Text,
        text: Text,
        pasted_over: bool,
    },
    /// Gives files new text, creating them if need be. With a notice, that offers to undo it.
    Write(FileMap, Option<String>),
    /// Takes files in from outside; with `apply`, as the last environments.
    Add {
        files: FileMap,
        apply: bool,
        notice: String,
    },
    RenameFile(Text, Text),
    DeleteFile(Text),
    OpenTab(Text),
    CloseTab(Text),
    SetRoot(String),
    SetEnvironments(Vec<String>),
    /// Each parameter's text as typed, or `None` to take the form's value away.
    SetValues(Vec<(String, Option<String>)>),
    ForceCondition(String, Option<bool>),
    SetDialect(Option<Dialect>),
    /// The root's parameters, and whether each is hidden.
    LearnParameters(Vec<(String, bool)>),
    /// Starts a comparison with an old version, or ends it.
    Compare(Option<Rc<Baseline>>),
    ShowView(View),
    SetView(ViewOptions),
    /// Enters the stack at this path of resource names; the root's is empty.
    Enter(Vec<String>),
    Select(Option<Selection>),
    /// Selects the dependency of the second resource on the first.
    SelectEdge(Selection, Selection),
    SelectByCursor(Option<Selection>),
    /// Shows text in the editor; `true` also moves the keyboard there. Line 0 leaves the cursor alone.
    Reveal(Place, bool),
    ShowPanel(&'static str),
    /// Turns from the form to the selection's details, unless the form is where the selection shows.
    OfferDetails,
    TogglePanel,
    ShowTree(bool),
    PutTextInFront(bool),
    ShowPictureAlone(bool),
    SetTheme(Theme),
    SetSystemDark(bool),
    Notify(Rc<Notice>),
    Dismiss(Rc<Notice>),
    SetProgress(Option<Progress>),
    SetSaveFailure(Option<String>),
}

impl Action {
    pub fn inform(text: impl Into<String>) -> Self {
        Self::Notify(Rc::new(Notice { text: text.into(), is_warning: false, offer: None }))
    }

    pub fn warn(text: impl Into<String>) -> Self {
        Self::Notify(Rc::new(Notice { text: text.into(), is_warning: true, offer: None }))
    }
}

const MOST_NOTICES: usize = 3;
const CLEARED: &str = "The form's values were for another template, and are cleared.";

impl State {
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Open(session, notice) => {
                self.offer_undo(notice);
                if session.id != self.session.id {
                    (self.reveal, self.tree_open) = (None, None);
                    self.notices.retain(|notice| !matches!(notice.offer, Some((_, Action::SetValues(_)))));
                    self.change_subject();
                }
                self.session = Rc::unwrap_or_clone(session);
            }
            Action::Resume(session) => self.session = Rc::unwrap_or_clone(session),
            Action::Type { path, text, pasted_over } => {
                let (old, is_root) = (self.root_text(), *path == *self.session.workspace.request.root);
                if is_root && self.session.shelf.is_replaced(&path, &old, &text, pasted_over) {
                    self.swap_values(&path, &text);
                }
                if pasted_over && is_root {
                    self.change_subject();
                    self.session.workspace.request.dialect = None;
                    self.notices.retain(|notice| notice.offer.is_some() || notice.is_warning || notice.text == CLEARED);
                    if EXAMPLES.iter().any(|example| *example.title == *self.session.workspace.name) {
                        self.session.workspace.name = "Pasted template".into();
                    }
                }
                self.withdraw_undo();
                self.session.files_mut().insert(path, text);
            }
            Action::Write(files, notice) => {
                self.withdraw_undo();
                notice.into_iter().for_each(|notice| self.offer_undo(notice));
                self.session.files_mut().extend(files);
            }
            Action::Add { files, apply, mut notice } => {
                let held = &self.session.workspace.files;
                match files.keys().filter(|path| held.contains_key(*path)).count() {
                    0 => {}
                    1 => notice += " 1 file was replaced.",
                    replaced => notice += &format!(" {replaced} files were replaced."),
                }
                self.offer_undo(notice);
                self.session.add_files(files, apply);
            }
            Action::RenameFile(from, to) => {
                self.withdraw_undo();
                self.session.rename_file(&from, &to);
            }
            Action::DeleteFile(path) => {
                self.offer_undo(format!("Deleted `{path}`."));
                self.session.delete_file(&path);
            }
            Action::OpenTab(path) => {
                self.session.open_tab(path);
                self.text_in_front = true;
            }
            Action::CloseTab(path) => self.session.close_tab(&path),
            Action::SetRoot(path) => {
                self.change_subject();
                if path != self.session.workspace.request.root {
                    let text = self.session.workspace.files.get(&*path).cloned().unwrap_or_default();
                    self.swap_values(&path, &text);
                }
                self.request().environments.retain(|environment| *environment != path);
                self.request().root = path;
            }
            Action::SetEnvironments(paths) => self.request().environments = paths,
            Action::SetValues(values) => values.into_iter().for_each(|(name, text)| self.set_value(name, text)),
            Action::ForceCondition(name, Some(value)) => drop(self.request().forced_conditions.insert(name, value)),
            Action::ForceCondition(name, None) => drop(self.request().forced_conditions.remove(&name)),
            Action::SetDialect(dialect) => self.request().dialect = dialect,
            Action::LearnParameters(parameters) => {
                let public = Rc::make_mut(&mut self.session.public_names);
                for (name, hidden) in parameters {
                    let request = &mut self.session.workspace.request;
                    if hidden && request.values.contains_key(&name) {
                        request.secret_values.insert(name.clone());
                    }
                    let (now, before) = if hidden {
                        (&mut self.secret_names, &mut *public)
                    } else {
                        (&mut *public, &mut self.secret_names)
                    };
                    before.remove(&name);
                    now.insert(name);
                }
            }
            Action::Compare(baseline) => {
                self.session.view.filters.unchanged &= baseline.is_some();
                if baseline.is_some() {
                    (self.panel, self.panel_open) = ("Changes", true);
                }
                self.session.baseline = baseline;
            }
            Action::ShowView(view) => {
                self.session.view = self.session.view.switched_to(view);
                self.show_conditions_of_selection();
            }
            Action::SetView(options) => self.session.view = options,
            Action::Enter(stack) => (self.session.view.stack, self.session.view.focus) = (stack, None),
            Action::Select(selection) => {
                (self.selection, self.selected_by_cursor, self.edge) = (selection, false, None);
                self.show_conditions_of_selection();
            }
            Action::SelectEdge(prerequisite, dependent) => {
                (self.selection, self.selected_by_cursor) = (Some(dependent.clone()), false);
                self.edge = Some((prerequisite, dependent));
            }
            Action::SelectByCursor(selection) if selection == self.selection => {}
            Action::SelectByCursor(selection) => (self.selection, self.selected_by_cursor) = (selection, true),
            Action::Reveal(place, focus) => {
                self.session.open_tab(place.path.clone());
                self.text_in_front |= focus;
                self.picture_alone &= !focus;
                self.reveal = Some(Rc::new(Reveal { place, focus }));
            }
            Action::ShowPanel(name) => (self.panel, self.panel_open, self.picture_alone) = (name, true, false),
            Action::OfferDetails => {
                let is_in_form = self.selection.as_ref().is_none_or(|selection| selection.kind == Kind::Parameter);
                if self.panel == "Parameters" && !is_in_form {
                    self.panel = "Details";
                }
            }
            Action::TogglePanel => self.panel_open = !self.panel_open,
            Action::ShowTree(open) => self.tree_open = Some(open),
            Action::PutTextInFront(front) => self.text_in_front = front,
            Action::ShowPictureAlone(alone) => self.picture_alone = alone,
            Action::SetTheme(theme) => self.theme = theme,
            Action::SetSystemDark(dark) => self.system_is_dark = dark,
            Action::Notify(notice) => self.notify(notice),
            Action::Dismiss(notice) => self.notices.retain(|shown| !Rc::ptr_eq(shown, &notice)),
            Action::SetProgress(progress) => self.progress = progress,
            Action::SetSaveFailure(failure) => self.save_failure = failure,
        }
    }

    fn request(&mut self) -> &mut Request {
        self.withdraw_undo();
        self.session.edited = true;
        &mut self.session.workspace.request
    }

    fn set_value(&mut self, name: String, text: Option<String>) {
        let is_secret = self.secret_names.contains(&name);
        let request = self.request();
        if text.is_none() {
            request.secret_values.remove(&name);
        } else if is_secret {
            request.secret_values.insert(name.clone());
        }
        match text {
            Some(text) => drop(request.values.insert(name, text)),
            None => drop(request.values.remove(&name)),
        }
    }

    fn root_text(&self) -> Text {
        let workspace = &self.session.workspace;
        workspace.files.get(&*workspace.request.root).cloned().unwrap_or_default()
    }

    /// Call before this file, with this text, becomes the root.
    fn swap_values(&mut self, path: &str, text: &str) {
        let back = self.session.public_values().map(|(name, text)| (name.clone(), Some(text.clone())));
        let back = Vec::from_iter(back);
        let old = self.root_text();
        let Session { workspace, shelf, .. } = &mut self.session;
        let had_values = !workspace.request.values.is_empty();
        if shelf.swap(&mut workspace.request, &old, path, text) {
            self.notices.retain(|notice| notice.text != CLEARED);
        } else if had_values {
            let offer = (!back.is_empty()).then_some(("Restore", Action::SetValues(back)));
            self.notify(Rc::new(Notice { text: CLEARED.into(), is_warning: false, offer }));
        }
    }

    fn change_subject(&mut self) {
        self.subject += 1;
        self.selection = None;
        self.session.view = ViewOptions { view: self.session.view.view, ..ViewOptions::default() };
        self.session.workspace.request.forced_conditions.clear();
    }

    /// The other views can draw a nested stack's things in place. That of conditions shows one stack only.
    fn show_conditions_of_selection(&mut self) {
        let stack = self.stack_in_question().clone();
        let view = &mut self.session.view;
        if view.view == View::Conditions && view.stack != stack {
            (view.stack, view.focus) = (stack, None);
        }
    }

    fn notify(&mut self, notice: Rc<Notice>) {
        self.notices.retain(|shown| shown.text != notice.text);
        if self.notices.len() == MOST_NOTICES {
            let oldest_plain = self.notices.iter().position(|shown| shown.offer.is_none());
            self.notices.remove(oldest_plain.unwrap_or(0));
        }
        self.notices.push(notice);
    }

    /// Call before the change. Undoing is itself undoable, so neither state can be lost by a slip.
    fn offer_undo(&mut self, text: String) {
        self.notices.retain(|notice| !matches!(notice.offer, Some((_, Action::Open(..)))));
        let back = Action::Open(
            Rc::new(self.session.clone()),
            format!("Went back to `{}` as it was.", self.session.workspace.name),
        );
        self.notify(Rc::new(Notice { text, is_warning: false, offer: Some(("Undo", back)) }));
    }

    /// Going back to a snapshot of this workspace would now take later work away with it.
    fn withdraw_undo(&mut self) {
        let id = self.session.id;
        self.notices.retain(|notice| !matches!(&notice.offer, Some((_, Action::Open(session, _))) if session.id == id));
    }
}
