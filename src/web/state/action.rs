//! Every change to the state.

use std::rc::Rc;

use super::{DiskReport, Edit, Interruption, Notice, PanelTab, Progress, Reveal, Session, State, Theme};
use crate::analysis::Request;
use crate::dialect::Dialect;
use crate::scene::{Listing, View, ViewOptions};
use crate::service::Place;
use crate::service::baseline::Baseline;
use crate::service::renaming::Renaming;
use crate::source::{FileMap, Text};
use crate::trace::{Kind, Selection};

#[derive(Clone, Debug)]
pub enum Action {
    /// Shows another workspace, with a notice that offers to go back.
    Open(Rc<Session>, String),
    /// Shows a workspace without a word, as when starting where the last visit ended.
    Resume(Rc<Session>),
    /// Shows the workspace that has this id again.
    Return(u32),
    /// Holds a workspace that is not on show, in place of any with its id.
    Hold(Rc<Session>),
    /// Lets go of the workspace that has this id, which is saved.
    Forget(u32),
    NameWorkspace(Text),
    /// Undoes the step of the history that has this id, or redoes it.
    Flip(u32),
    /// The editor's text changed.
    Type(Edit),
    /// Goes back to the workspace as it was before a diff was pasted into it.
    TakeBackPaste(Rc<Session>),
    /// Gives files new text, creating them if need be. With a notice, it is a step that can be undone.
    Write(FileMap, Option<String>),
    /// Takes files in from outside; with `apply`, as the last environments.
    Add {
        files: FileMap,
        apply: bool,
        notice: String,
    },
    Rename(Renaming),
    DeleteFile(Text),
    /// A deployment's logs, by name. None takes the place of one that is there.
    AddLogs(FileMap),
    RemoveLogs(Vec<Text>),
    /// Turns to one of the logs' operations; `None` is the last.
    ShowOperation(Option<usize>),
    FollowDisk(DiskReport),
    /// Gives up the page's side of an unsaved file.
    TakeFromDisk(Text),
    /// Gives up the disk's side, which is about to be written over or deleted.
    OverruleDisk(Text),
    UnlinkFolder,
    SetInterruption(Option<Interruption>),
    OpenTab(Text),
    CloseTab(Text),
    SetRoot(String),
    SetEnvironments(Vec<String>),
    /// Switches to a deployment or, with the project file's new text, saves one.
    SetDeployment {
        request: Rc<Request>,
        files: FileMap,
        notice: String,
    },
    /// The deployment in use has been edited in its file. What the user has set is in the new request too.
    FollowProject(Rc<Request>),
    /// Each parameter's text as typed, or `None` to take the form's value away.
    SetValues(Vec<(String, Option<String>)>),
    /// [`SetValues`](Self::SetValues) at a click rather than by typing, as a step that can be undone.
    ReplaceValues(Vec<(String, Option<String>)>),
    ResetValues,
    ForceCondition(String, Option<bool>),
    SetDialect(Option<Dialect>),
    /// The root's parameters, and whether each is hidden.
    LearnParameters(Vec<(String, bool)>),
    /// The root's conditions.
    LearnConditions(Vec<String>),
    /// Starts a comparison with an old version, or ends it.
    Compare(Option<Rc<Baseline>>),
    ShowView(View),
    SetView(ViewOptions),
    SetListing(Listing),
    /// Enters the stack at this path of resource names; the root's is empty.
    Enter(Vec<String>),
    Select(Option<Selection>),
    /// Selects the dependency of the second resource on the first.
    SelectEdge(Selection, Selection),
    SelectByCursor(Option<Selection>),
    /// Brings a resource into the picture, and the camera to it.
    GoTo(Selection),
    /// Shows text in the editor; `true` also moves the keyboard there. Line 0 leaves the cursor alone.
    Reveal(Place, bool),
    ShowPanel(PanelTab),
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
            Action::Open(session, notice) => self.open(Rc::unwrap_or_clone(session), notice),
            Action::Resume(session) => self.show(Rc::unwrap_or_clone(session)),
            Action::Return(id) => self.return_to(id),
            Action::Hold(session) => self.hold(Rc::unwrap_or_clone(session)),
            Action::Forget(id) => self.forget(id),
            Action::NameWorkspace(name) => self.session.name(name),
            Action::Flip(step) => self.flip(step),
            Action::Type(edit) => self.edit(edit),
            Action::TakeBackPaste(before) => self.take_back_paste(before),
            Action::Write(files, None) => self.session.files_mut().extend(files),
            Action::Write(files, Some(notice)) => self.step(notice, |session| session.files_mut().extend(files)),
            Action::Add { files, apply, notice } => self.step(notice, |session| session.add_files(files, apply)),
            Action::Rename(renaming) => self.rename(renaming),
            Action::DeleteFile(path) => self.step(format!("Deleted `{path}`."), |session| session.delete_file(&path)),
            Action::AddLogs(logs) => self.add_logs(logs),
            Action::RemoveLogs(names) => self.remove_logs(names),
            Action::ShowOperation(operation) => self.show_operation(operation),
            Action::FollowDisk(report) => self.follow_disk(report),
            Action::TakeFromDisk(path) => self.take_from_disk(path),
            Action::OverruleDisk(path) => self.overrule_disk(path),
            Action::UnlinkFolder => self.session.folder = None,
            Action::SetInterruption(interruption) => self.interruption = interruption,
            Action::OpenTab(path) => {
                self.session.open_tab(path);
                self.text_in_front = true;
            }
            Action::CloseTab(path) => self.session.close_tab(&path),
            Action::SetRoot(path) => self.set_root(path),
            Action::SetEnvironments(paths) => {
                let change = |session: &mut Session| session.workspace.request.environments = paths;
                self.session.record("Changed the environments".into(), self.now, change);
            }
            Action::SetDeployment { request, files, notice } => self.set_deployment(request, files, notice),
            Action::FollowProject(request) => self.session.workspace.request = Rc::unwrap_or_clone(request),
            Action::SetValues(values) => self.session.set_values(values, &self.secret_names),
            Action::ReplaceValues(values) => {
                let names = Vec::from_iter(values.iter().map(|(name, _)| name.clone()));
                let label = format!("Changed the value of {}", crate::paste::named(&names));
                self.session.record(label, self.now, |session| session.set_values(values, &self.secret_names));
            }
            Action::ResetValues => self.step("Reset all values.".into(), |session| {
                session.workspace.request.values.clear();
                session.workspace.request.secret_values.clear();
            }),
            Action::ForceCondition(name, value) => self.force_condition(name, value),
            Action::SetDialect(dialect) => self.request().dialect = dialect,
            Action::LearnParameters(parameters) => self.learn_parameters(parameters),
            Action::LearnConditions(names) => self.learn_conditions(names),
            Action::Compare(baseline) => self.compare(baseline),
            Action::ShowView(view) => self.show_view(view),
            Action::SetView(options) => self.session.view = options,
            Action::SetListing(listing) => self.listing = listing,
            Action::Enter(stack) => {
                // The commands for a selection outside the stack would lead out of it again.
                self.selection.take_if(|selection| !selection.stack.starts_with(&stack));
                self.session.view.enter(stack);
            }
            Action::Select(selection) => {
                self.selection = selection;
                self.selected_by_cursor = false;
                self.edge = None;
                self.show_conditions_of_selection();
            }
            Action::SelectEdge(prerequisite, dependent) => {
                self.selection = Some(dependent.clone());
                self.selected_by_cursor = false;
                self.edge = Some((prerequisite, dependent));
            }
            Action::SelectByCursor(selection) if selection == self.selection => {}
            Action::SelectByCursor(selection) => (self.selection, self.selected_by_cursor) = (selection, true),
            Action::GoTo(resource) => self.destination = Some(Rc::new(resource)),
            Action::Reveal(place, focus) => {
                self.session.open_tab(place.path.clone());
                self.text_in_front |= focus;
                self.picture_alone &= !focus;
                self.reveal = Some(Rc::new(Reveal { place, focus }));
            }
            Action::ShowPanel(tab) => {
                self.panel = tab;
                self.panel_open = true;
                self.picture_alone = false;
            }
            Action::OfferDetails => {
                let is_in_form = self.selection.as_ref().is_none_or(|selection| selection.kind == Kind::Parameter);
                if self.panel == PanelTab::Parameters && !is_in_form {
                    self.panel = PanelTab::Details;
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
        self.session.edited = true;
        &mut self.session.workspace.request
    }

    fn force_condition(&mut self, name: String, value: Option<bool>) {
        let forced = &mut self.request().forced_conditions;
        match value {
            Some(value) => forced.insert(name, value),
            None => forced.remove(&name),
        };
    }

    fn set_root(&mut self, path: String) {
        let request = &self.session.workspace.request;
        let had_values = !request.values.is_empty();
        let old = request.root.clone();
        let step = self.session.record(format!("Made `{path}` the root"), self.now, |session| session.set_root(path));
        self.change_subject();
        if let Some(step) = step
            && had_values
        {
            let notice = format!("The form's values were for `{old}`, and come back with it.");
            self.offer("Undo", notice, Action::Flip(step));
        }
    }

    fn set_deployment(&mut self, request: Rc<Request>, files: FileMap, notice: String) {
        let has_other_root = request.root != self.session.workspace.request.root;
        self.step(notice, |session| {
            session.files_mut().extend(files);
            session.workspace.request = Rc::unwrap_or_clone(request);
        });
        if has_other_root {
            self.change_subject();
            self.session.open_tab(self.session.workspace.request.root.as_str().into());
        }
    }

    fn learn_parameters(&mut self, parameters: Vec<(String, bool)>) {
        let names = Vec::from_iter(parameters.iter().map(|(name, _)| name.clone()));
        let before = std::mem::replace(&mut self.parameter_names, names.clone());
        self.follow_retyped_name(Kind::Parameter, &before, &names);
        for (name, hidden) in parameters {
            if hidden {
                self.session.hide_values_of(&name);
                Rc::make_mut(&mut self.session.public_names).remove(&name);
                self.secret_names.insert(name);
            } else {
                self.secret_names.remove(&name);
                Rc::make_mut(&mut self.session.public_names).insert(name);
            }
        }
    }

    fn learn_conditions(&mut self, names: Vec<String>) {
        let before = std::mem::replace(&mut self.condition_names, names.clone());
        self.follow_retyped_name(Kind::Condition, &before, &names);
        self.session.workspace.request.forced_conditions.retain(|name, _| names.contains(name));
    }

    /// The old version may be the only copy of its text, so letting go of it is a step.
    fn compare(&mut self, baseline: Option<Rc<Baseline>>) {
        self.session.view.filters.unchanged &= baseline.is_some();
        if baseline.is_some() {
            self.panel = PanelTab::Changes;
            self.panel_open = true;
        }
        let is_kept = |old: &Baseline| {
            baseline.as_ref().is_some_and(|new| Rc::ptr_eq(&old.files, &new.files) && old.request == new.request)
        };
        match self.session.baseline.clone() {
            Some(old) if !is_kept(&old) => {
                self.step(format!("Stopped comparing with {}.", old.label), |session| session.baseline = baseline);
            }
            _ => {
                self.session.edited |= baseline.is_some();
                self.session.baseline = baseline;
            }
        }
    }

    pub(super) fn change_subject(&mut self) {
        self.subject += 1;
        self.listing = Listing::default();
        self.is_typing = false;
        self.selection = None;
        self.session.view = ViewOptions { view: self.session.view.view, ..ViewOptions::default() };
    }

    /// It may go on into the selection's stack, but not out of the one that is entered, nor at the cost of a focus.
    fn show_view(&mut self, view: View) {
        self.session.view = self.session.view.switched_to(view);
        let options = &self.session.view;
        let has_focus = options.focus.is_some() || !options.other_focuses.is_empty();
        if !has_focus && self.stack_in_question().starts_with(&options.stack) {
            self.show_conditions_of_selection();
        }
    }

    /// The other views can draw a nested stack's things in place. That of conditions shows one stack only.
    fn show_conditions_of_selection(&mut self) {
        let stack = self.stack_in_question().clone();
        let view = &mut self.session.view;
        if view.view == View::Conditions && view.stack != stack {
            view.enter(stack);
        }
    }

    pub(super) fn notify(&mut self, notice: Rc<Notice>) {
        self.notices.retain(|shown| shown.text != notice.text);
        if self.notices.len() == MOST_NOTICES {
            // Only the latest is on show, so a warning may not have been seen yet.
            let worth = |index: &usize| (self.notices[*index].offer.is_some(), self.notices[*index].is_warning);
            self.notices.remove((0..MOST_NOTICES).min_by_key(worth).unwrap_or(0));
        }
        self.notices.push(notice);
    }
}
