//! What the user has chosen to look at.

use serde::{Deserialize, Serialize};

use super::Selection;
use crate::graph::EdgeKind;
use crate::layout::Direction;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum View {
    #[default]
    Dependencies,
    Parameters,
    Conditions,
}

impl View {
    pub const ALL: [View; 3] = [Self::Dependencies, Self::Parameters, Self::Conditions];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dependencies => "dependencies",
            Self::Parameters => "parameters",
            Self::Conditions => "conditions",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Dependencies => "Dependencies",
            Self::Parameters => "Parameters",
            Self::Conditions => "Conditions",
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewOptions {
    pub view: View,
    /// The nested stack that has been entered; empty for the root.
    pub stack: Vec<String>,
    pub focus: Option<Focus>,
    /// Steps from the focus in the dependency view; `None` for all.
    pub depth: Option<u32>,
    /// `None` takes whichever fills the screen better.
    pub direction: Option<Direction>,
    /// Paths of the nested stacks and groups that are open in place.
    pub open: Vec<String>,
    pub filters: Filters,
    /// Number each resource with the wave in which it can be created.
    pub waves: bool,
    pub longest_chain: bool,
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
}

impl ViewOptions {
    /// For a view's tab. A focus belongs to the view in which it was chosen.
    #[must_use]
    pub fn switched_to(&self, view: View) -> Self {
        Self { view, focus: self.focus.clone().filter(|_| view == self.view), ..self.clone() }
    }
}
