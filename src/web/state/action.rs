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

impl State {
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Open(session, notice) => {
                self.offer_undo(notice);
                if session.id != self.session.id {
                    (self.reveal, self.tree_open) = (None, None);
                    self.change_subject();
                }
                self.session = Rc::unwrap_or_clone(session);
            }
            Action::Resume(session) => self.session = Rc::unwrap_or_clone(session),
            Action::Type { path, text, pasted_over } => {
                if pasted_over && *path == *self.session.workspace.request.root {
                    self.change_subject();
                    self.session.workspace.request.dialect = None;
                    self.notices.retain(|notice| notice.offer.is_some() || notice.is_warning);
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
                self.request().environments.retain(|environment| *environment != path);
                self.request().root = path;
            }
            Action::SetEnvironments(paths) => self.request().environments = paths,
            Action::SetValues(values) => values.into_iter().for_each(|(name, text)| match text {
                Some(text) => drop(self.request().values.insert(name, text)),
                None => drop(self.request().values.remove(&name)),
            }),
            Action::ForceCondition(name, Some(value)) => drop(self.request().forced_conditions.insert(name, value)),
            Action::ForceCondition(name, None) => drop(self.request().forced_conditions.remove(&name)),
            Action::SetDialect(dialect) => self.request().dialect = dialect,
            Action::LearnParameters(parameters) => {
                let public = Rc::make_mut(&mut self.session.public_names);
                for (name, hidden) in parameters {
                    if hidden {
                        public.remove(&name);
                        self.secret_names.insert(name);
                        continue;
                    }
                    // It was typed as a secret, and must not be shown or saved because the text has changed since.
                    if self.secret_names.remove(&name) {
                        self.session.workspace.request.values.remove(&name);
                    }
                    public.insert(name);
                }
            }
            Action::Compare(baseline) => {
                self.session.view.filters.unchanged &= baseline.is_some();
                if baseline.is_some() {
                    (self.panel, self.panel_open) = ("Changes", true);
                }
                self.session.baseline = baseline;
            }
            Action::ShowView(view) => self.session.view = self.session.view.switched_to(view),
            Action::SetView(options) => self.session.view = options,
            Action::Enter(stack) => (self.session.view.stack, self.session.view.focus) = (stack, None),
            Action::Select(selection) => {
                (self.selection, self.selected_by_cursor, self.edge) = (selection, false, None);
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

    fn change_subject(&mut self) {
        self.subject += 1;
        self.selection = None;
        self.session.view = ViewOptions { view: self.session.view.view, ..ViewOptions::default() };
        self.session.workspace.request.forced_conditions.clear();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::web::workspace::{Workspace, file_map};

    fn state() -> State {
        let files = file_map(&[("main.yaml", "resources: {}"), ("env.yaml", "parameters: {}")]);
        State::new(Session::new(Workspace::suggested("shop", files)), Theme::System)
    }

    fn undo(state: &mut State) {
        state.apply(state.notices.last().unwrap().offer.clone().unwrap().1);
    }

    #[test]
    fn a_value_typed_as_a_secret_is_dropped_when_its_parameter_stops_being_hidden() {
        let mut state = state();
        let learn = |hidden| Action::LearnParameters(vec![("key".into(), hidden), ("size".into(), false)]);
        state.apply(learn(true));
        state.apply(Action::SetValues(vec![("key".into(), Some("hunter2".into())), ("size".into(), Some("2".into()))]));
        state.apply(learn(false));
        assert_eq!(state.session.workspace.request.values, [("size".into(), "2".into())].into());
    }

    #[test]
    fn a_pasted_template_chooses_its_own_dialect() {
        let mut state = state();
        state.apply(Action::SetDialect(Some(Dialect::Aws)));
        state.apply(Action::Type { path: "main.yaml".into(), text: "other".into(), pasted_over: true });
        assert_eq!(state.session.workspace.request.dialect, None);
    }

    fn typing(path: &str) -> Action {
        Action::Type { path: path.into(), text: "typed".into(), pasted_over: false }
    }

    #[test]
    fn undoing_a_replacement_loses_neither_workspace() {
        let mut state = state();
        let first = state.session.workspace.clone();
        state.apply(Action::Open(Rc::new(Session::new(Workspace::of_text(""))), "Opened.".into()));
        state.apply(typing("template.yaml"));
        undo(&mut state);
        assert_eq!(state.session.workspace, first);
        undo(&mut state);
        assert_eq!(&*state.session.workspace.files["template.yaml"], "typed");
    }

    #[test]
    fn a_deletion_can_be_undone_until_that_would_lose_later_work() {
        let mut state = state();
        state.apply(Action::DeleteFile("env.yaml".into()));
        assert!(state.session.workspace.request.environments.is_empty());
        undo(&mut state);
        assert_eq!(state.session.workspace.request.environments, ["env.yaml"]);
        state.apply(typing("main.yaml"));
        assert!(state.notices.is_empty());
    }

    #[test]
    fn the_root_and_tabs_follow_a_renamed_file() {
        let mut state = state();
        state.apply(Action::RenameFile("main.yaml".into(), "top.yaml".into()));
        assert_eq!((&*state.session.active, &*state.session.workspace.request.root), ("top.yaml", "top.yaml"));
    }

    #[test]
    fn a_value_stops_being_public_when_its_parameter_is_hidden() {
        let mut state = state();
        state.apply(Action::SetValues(vec![("key".into(), Some("x".into()))]));
        for (hidden, public) in [(false, 1), (true, 0)] {
            state.apply(Action::LearnParameters(vec![("key".into(), hidden)]));
            assert_eq!(state.session.public_values().count(), public);
        }
    }
}
