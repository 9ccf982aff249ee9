//! All that the page shows and is not computed by the worker. [`Action`]s change it.

mod action;
mod folder;
mod history;
mod logs;
mod pasting;
mod renaming;
pub mod saved;
mod session;
#[cfg(test)]
mod tests;
mod undo;

use std::rc::Rc;

pub use action::Action;
pub use folder::{DiskReport, Folder, Interruption, Unsaved};
pub use history::Step;
pub use logs::PASTED_LOG;
pub use pasting::Edit;
pub use session::Session;

use crate::scene::{Listing, View};
use crate::service::Place;
use crate::trace::Selection;

#[derive(Clone, Debug)]
pub struct State {
    pub session: Session,
    /// The other workspaces that this page holds, the latest last. One goes only once it is saved.
    pub left: Vec<Session>,
    /// The time of the action under way, in milliseconds since 1970.
    pub now: u64,
    /// Grows when another template comes on show: the one time that a picture should fit itself afresh.
    pub subject: u32,
    /// The parameters that were hidden when last seen.
    secret_names: std::collections::BTreeSet<String>,
    /// The root's parameters and conditions when last seen, in their order.
    parameter_names: Vec<String>,
    condition_names: Vec<String>,
    /// Whether the text was last changed by a small edit in the editor.
    is_typing: bool,
    pub selection: Option<Selection>,
    /// A prerequisite and its dependent. It counts for as long as the dependent is the selection.
    pub edge: Option<(Selection, Selection)>,
    /// Whether the selection only follows the editor's cursor.
    pub selected_by_cursor: bool,
    /// The last text to bring into view. Each request is a new `Rc`.
    pub reveal: Option<Rc<Reveal>>,
    /// The last resource to go to in the picture. Each request is a new `Rc`.
    pub destination: Option<Rc<Selection>>,
    /// How the table of parameters is filtered and sorted. It is neither saved nor shared.
    pub listing: Listing,
    pub panel: PanelTab,
    pub panel_open: bool,
    /// `None` shows the file tree when there are several files and it has room.
    pub tree_open: Option<bool>,
    /// Whether the page was wide enough, when it opened, for the tree beside both the text and the picture.
    pub has_room_for_tree: bool,
    /// Where there is room for only one: whether the editor shows instead of the picture.
    pub text_in_front: bool,
    /// Whether the picture has the whole width, with the text and the panel put away.
    pub picture_alone: bool,
    pub theme: Theme,
    pub system_is_dark: bool,
    pub notices: Vec<Rc<Notice>>,
    pub progress: Option<Progress>,
    /// Why the browser is not keeping the workspace.
    pub save_failure: Option<String>,
    pub interruption: Option<Interruption>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelTab {
    /// Only during a comparison.
    Changes,
    /// Only once a log has been given.
    Log,
    Parameters,
    Details,
    Scenarios,
    Problems,
    Project,
}

#[derive(Debug)]
pub struct Reveal {
    pub place: Place,
    pub focus: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// A message that stays until dismissed. Names stand in `backticks`.
#[derive(Debug)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    /// A button's label and what it does.
    pub offer: Option<(&'static str, Action)>,
}

impl PartialEq for Notice {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Theme {
    pub fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::System, Self::Light, Self::Dark].into_iter().find(|theme| theme.name() == name)
    }
}

pub fn view_named(name: &str) -> Option<View> {
    View::ALL.into_iter().find(|view| view.name() == name)
}

impl State {
    pub fn new(session: Session, theme: Theme) -> Self {
        Self {
            session,
            left: Vec::new(),
            now: 0,
            subject: 0,
            secret_names: Default::default(),
            parameter_names: Vec::new(),
            condition_names: Vec::new(),
            is_typing: false,
            selection: None,
            edge: None,
            selected_by_cursor: false,
            reveal: None,
            destination: None,
            listing: Listing::default(),
            panel: PanelTab::Parameters,
            panel_open: true,
            tree_open: None,
            has_room_for_tree: false,
            text_in_front: false,
            picture_alone: false,
            theme,
            system_is_dark: false,
            notices: Vec::new(),
            progress: None,
            save_failure: None,
            interruption: None,
        }
    }

    /// Every workspace that the page holds, the one on show first.
    pub fn sessions(&self) -> impl Iterator<Item = Session> {
        // A selection that follows the cursor is not worth a save at each move.
        let selection = if self.selected_by_cursor { None } else { self.selection.clone() };
        [Session { selection, ..self.session.clone() }].into_iter().chain(self.left.iter().rev().cloned())
    }

    pub fn is_dark(&self) -> bool {
        self.theme == Theme::Dark || (self.theme == Theme::System && self.system_is_dark)
    }

    /// The selection's stack, unless the user has gone on into one below it.
    pub fn stack_in_question(&self) -> &Vec<String> {
        let entered = &self.session.view.stack;
        match &self.selection {
            Some(selected) if !entered.starts_with(&selected.stack) => &selected.stack,
            _ => entered,
        }
    }

    pub fn shows_tree(&self) -> bool {
        self.tree_open.unwrap_or(self.has_room_for_tree && self.session.workspace.files.len() > 1)
    }
}
