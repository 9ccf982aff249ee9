//! What is laid over a scene to say something that one analysis does not know, such as what has changed.
//!
//! An overlay only marks boxes and lines. Drawing, folding and exports know marks, and not where they come from.

use serde::{Deserialize, Serialize};

use super::{Badge, Card, Edge, Node, Note, Opening, Scene, deployment};
use crate::deployment::State;

/// Something that puts marks on a scene, such as a comparison.
pub trait Overlay {
    fn node(&self, node: &Node) -> Marking;
    fn edge(&self, from: &Node, to: &Node) -> Option<Mark>;
}

/// What an overlay says about one box.
#[derive(Default)]
pub struct Marking {
    pub mark: Option<Mark>,
    /// Shown unless the box needs its own badge to be opened.
    pub badge: Option<Badge>,
    /// Shown before the box's own.
    pub notes: Vec<Note>,
}

/// A colour and a sign on a box or a line. Each kind of overlay has a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mark {
    Change(Change),
    /// How it fared in a deployment.
    Status(State),
}

/// How a node or an edge differs between two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Change {
    Added,
    Removed,
    Changed,
}

impl Change {
    /// For classes and exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

impl Mark {
    /// The attributes that marks can give to a node's element.
    pub const ATTRIBUTES: [&str; 2] = ["data-change", "data-status"];

    /// The `data-` attribute that carries it in SVG.
    pub fn attribute(self) -> &'static str {
        match self {
            Self::Change(_) => "data-change",
            Self::Status(_) => "data-status",
        }
    }

    /// Its key in JSON.
    pub fn key(self) -> &'static str {
        self.attribute().trim_start_matches("data-")
    }

    /// Also its class.
    pub fn name(self) -> &'static str {
        match self {
            Self::Change(change) => change.name(),
            Self::Status(state) => state.key(),
        }
    }

    /// In a label or a sentence.
    pub fn word(self) -> &'static str {
        match self {
            Self::Change(change) => change.name(),
            Self::Status(state) => state.label(),
        }
    }

    /// Its colour in the palette.
    pub(crate) fn colour(self) -> &'static str {
        match self {
            Self::Change(change) => change.name(),
            Self::Status(state) => deployment::colour(state),
        }
    }

    /// For the legend.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Change(Change::Added) => "Added",
            Self::Change(Change::Removed) => "Removed",
            Self::Change(Change::Changed) => "Changed",
            Self::Status(State::Failed) => "Failed: a cause",
            Self::Status(State::PassedOn) => "Failed inside",
            Self::Status(State::RollbackFailed) => "Not undone",
            Self::Status(State::Cancelled) => "Cancelled",
            Self::Status(State::InProgress) => "In progress",
            Self::Status(State::Blocked) => "Blocked, never started",
            Self::Status(State::RolledBack) => "Rolled back",
            Self::Status(State::NotStarted) => "Not started",
            Self::Status(State::Deleted) => "Deleted",
            Self::Status(State::Complete) => "Complete",
            Self::Status(State::Unchanged) => "Unchanged",
            Self::Status(State::Unknown) => "Not in the log",
        }
    }

    /// A character or, for a status, an SVG path to stroke.
    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Change(Change::Added) => "+",
            Self::Change(Change::Removed) => "−",
            Self::Change(Change::Changed) => "~",
            Self::Status(state) => deployment::icon(state),
        }
    }
}

impl Card {
    /// Takes on the mark of something that is folded into it. Of two statuses, the worse stays.
    pub(super) fn take_mark(&mut self, mark: Mark) {
        for own in &mut self.marks {
            if let (Mark::Status(held), Mark::Status(state)) = (*own, mark) {
                if deployment::rank(state) < deployment::rank(held) {
                    *own = mark;
                }
                return;
            }
        }
        if !self.marks.contains(&mark) {
            self.marks.push(mark);
        }
    }

    /// The words for its marks, but for one that its badge says already.
    pub(crate) fn mark_words(&self) -> impl Iterator<Item = &str> {
        let badge = self.badge.as_ref().map(|badge| &*badge.text);
        self.marks.iter().map(|mark| mark.word()).filter(move |word| Some(*word) != badge)
    }
}

impl Scene {
    pub(crate) fn lay_over(&mut self, overlay: &dyn Overlay) {
        for node in &mut self.nodes {
            let marking = overlay.node(node);
            node.card.marks.extend(marking.mark);
            node.notes.splice(0..0, marking.notes);
            let has_room = node.card.badge.as_ref().is_none_or(|badge| badge.opening == Opening::Notice);
            if has_room && marking.badge.is_some() {
                node.card.badge = marking.badge;
            }
        }
        for edge in &mut self.edges {
            if let Some(mark) = overlay.edge(&self.nodes[edge.from], &self.nodes[edge.to]) {
                edge.mark(mark);
            }
        }
    }
}

impl Edge {
    /// Replaces any mark of the same overlay.
    pub fn mark(&mut self, mark: Mark) {
        self.marks.retain(|earlier| earlier.key() != mark.key());
        self.marks.push(mark);
    }
}
