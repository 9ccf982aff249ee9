//! What the user has chosen to look at.

use serde::{Deserialize, Serialize};

use crate::graph::EdgeKind;
use crate::layout::Direction;
use crate::trace::{Kind, Selection};

/// Which picture to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum View {
    #[default]
    Dependencies,
    Parameters,
    Conditions,
    /// What is plugged into what
    Architecture,
    /// The templates that exports and imports join, in deployment order
    Stacks,
}

impl View {
    /// In the order of the page's tabs.
    pub const ALL: [View; 5] =
        [Self::Dependencies, Self::Parameters, Self::Conditions, Self::Architecture, Self::Stacks];

    /// As in `--view` and links.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dependencies => "dependencies",
            Self::Parameters => "parameters",
            Self::Conditions => "conditions",
            Self::Architecture => "architecture",
            Self::Stacks => "stacks",
        }
    }

    /// As on its tab.
    pub fn title(self) -> &'static str {
        match self {
            Self::Dependencies => "Dependencies",
            Self::Parameters => "Parameters",
            Self::Conditions => "Conditions",
            Self::Architecture => "Architecture",
            Self::Stacks => "Stacks",
        }
    }
}

/// The one thing whose surroundings are drawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Focus {
    /// As typed: `name`, `stack/name` or `resource.property`. The view decides which kind is tried first.
    Named(String),
    Item(Selection),
    /// A path in a resource's properties or an output's value, such as `networks[0].port`.
    Property(Selection, String),
}

/// What to draw. The default is the root's whole dependency view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewOptions {
    pub view: View,
    /// The nested stack that has been entered; empty for the root.
    pub stack: Vec<String>,
    pub focus: Option<Focus>,
    /// The focus that each of the other views had when it was left.
    pub other_focuses: Vec<(View, Focus)>,
    /// Steps from the focus in the dependency view; `None` for all.
    pub depth: Option<u32>,
    /// `None` takes whichever fills the screen better.
    pub direction: Option<Direction>,
    /// Paths of the nested stacks and groups that are open in place.
    pub open: Vec<String>,
    /// Every nested stack is open, and `open` lists those that have been closed again.
    pub opens_all: bool,
    /// No summary, however large the stack.
    pub everything: bool,
    pub filters: Filters,
    /// Number each resource with the wave in which it can be created.
    pub waves: bool,
    pub longest_chain: bool,
    /// Which of a log's operations is shown, counted from the oldest; `None` for the last.
    pub operation: Option<usize>,
}

/// What the dependency view leaves out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filters {
    /// Edges that a longer path implies.
    pub implied: bool,
    pub disabled: bool,
    pub edge_kinds: Vec<EdgeKind>,
    /// By path.
    pub resources: Vec<String>,
    pub types: Vec<String>,
    /// Draw similar siblings as one card.
    pub fold: bool,
    /// Ids of the folded cards that have been opened again.
    pub unfolded: Vec<String>,
    /// In a comparison: what is the same in both versions.
    pub unchanged: bool,
    /// Paths of resources that were asked for, and are drawn even if disabled, of a hidden type or in a fold.
    pub exceptions: Vec<String>,
}

impl ViewOptions {
    /// From the summary to everything, or back to the summary with every fold closed.
    pub fn switch_summary(&mut self) {
        self.everything ^= true;
        self.close_folds();
    }

    pub(crate) fn close_folds(&mut self) {
        self.filters.unfolded.clear();
        self.filters.exceptions.clear();
    }

    /// Opens all nested stacks, or closes them again.
    pub fn switch_all_stacks(&mut self) {
        self.opens_all ^= true;
        self.open.clear();
    }

    /// Whether a stack or a fold has been opened in place.
    pub fn has_opened(&self) -> bool {
        self.opens_all
            || !self.open.is_empty()
            || !self.filters.unfolded.is_empty()
            || !self.filters.exceptions.is_empty()
    }

    /// Without what only adds detail to a picture.
    pub(super) fn without_details(&self) -> Self {
        let filters = Filters { unfolded: Vec::new(), exceptions: Vec::new(), ..self.filters.clone() };
        Self { open: Vec::new(), opens_all: false, waves: false, longest_chain: false, filters, ..self.clone() }
    }

    /// For a view's tab. A focus belongs to the view in which it was chosen, and comes back with it.
    #[must_use]
    pub fn switched_to(&self, view: View) -> Self {
        let mut options = self.clone();
        if let Some(focus) = options.focus.take() {
            options.other_focuses.push((self.view, focus));
        }
        options.view = view;
        options.focus = options.take_other_focus(view);
        options
    }

    pub(crate) fn take_other_focus(&mut self, view: View) -> Option<Focus> {
        let index = self.other_focuses.iter().position(|(owner, _)| *owner == view)?;
        Some(self.other_focuses.remove(index).1)
    }

    /// Shows the whole of a stack.
    pub fn enter(&mut self, stack: Vec<String>) {
        if stack != self.stack {
            self.other_focuses.clear();
        }
        self.stack = stack;
        self.focus = None;
    }

    /// Draws the surroundings of something, or of one of its properties.
    pub fn focus_on(&mut self, view: View, selection: &Selection, property: Option<&String>) {
        *self = self.switched_to(view);
        // A trace and an architecture cross stacks, so they need no other to be entered.
        if !matches!(view, View::Parameters | View::Architecture) {
            self.enter(selection.stack.clone());
        }
        self.focus = Some(match property {
            Some(path) => Focus::Property(selection.clone(), path.clone()),
            None => Focus::Item(selection.clone()),
        });
    }

    /// Changes as little as it takes to draw something that the picture lacks.
    pub fn show(&mut self, selection: &Selection) {
        let view = match selection.kind {
            Kind::Resource if self.view != View::Parameters => View::Dependencies,
            Kind::Condition => View::Conditions,
            Kind::Import => View::Dependencies,
            Kind::Template => View::Stacks,
            _ => return self.focus_on(View::Parameters, selection, None),
        };
        *self = self.switched_to(view);
        self.enter(selection.stack.clone());
        if matches!(selection.kind, Kind::Resource | Kind::Template) {
            self.filters.let_through(selection.path());
        }
    }

    /// Opens the stacks and folds on the way to each, as far as they lie in the stack on show.
    pub fn open_ways_to(&mut self, resources: &[Selection]) {
        for resource in resources {
            if self.opens_all || !resource.stack.starts_with(&self.stack) {
                continue;
            }
            for depth in self.stack.len()..resource.stack.len() {
                let holder = resource.stack[..=depth].join("/");
                if !self.open.contains(&holder) {
                    self.open.push(holder);
                }
            }
            self.filters.let_through(resource.path());
        }
    }

    /// Draws a resource where it stands among the stacks that hold it.
    pub fn show_in_place(&mut self, resource: &Selection) {
        *self = self.switched_to(View::Dependencies);
        self.enter(if resource.stack.starts_with(&self.stack) { self.stack.clone() } else { Vec::new() });
        if self.opens_all {
            self.switch_all_stacks();
        }
        self.open_ways_to(std::slice::from_ref(resource));
    }
}

impl Filters {
    /// Whether any filter is on.
    pub fn hide_something(&self) -> bool {
        Self { unfolded: Vec::new(), exceptions: Vec::new(), ..self.clone() } != Self::default()
    }

    fn let_through(&mut self, path: String) {
        self.resources.retain(|hidden| *hidden != path);
        self.unchanged = false;
        if !self.exceptions.contains(&path) {
            self.exceptions.push(path);
        }
    }
}
