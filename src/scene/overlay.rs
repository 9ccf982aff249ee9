//! What is laid over a scene to say something that one analysis does not know, such as what has changed.
//!
//! An overlay only marks boxes and lines. Drawing, folding and exports know marks, and not where they come from.

use serde::{Deserialize, Serialize};

use super::{Badge, Edge, Node, Note, Opening, Scene};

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
    pub const ATTRIBUTES: [&str; 1] = ["data-change"];

    /// The `data-` attribute that carries it in SVG.
    pub fn attribute(self) -> &'static str {
        match self {
            Self::Change(_) => "data-change",
        }
    }

    /// Its key in JSON.
    pub fn key(self) -> &'static str {
        self.attribute().trim_start_matches("data-")
    }

    /// Also its class, and its colour in the palette.
    pub fn name(self) -> &'static str {
        match self {
            Self::Change(change) => change.name(),
        }
    }

    /// For the legend.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Change(Change::Added) => "Added",
            Self::Change(Change::Removed) => "Removed",
            Self::Change(Change::Changed) => "Changed",
        }
    }

    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Change(Change::Added) => "+",
            Self::Change(Change::Removed) => "−",
            Self::Change(Change::Changed) => "~",
        }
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
