//! What is drawn. Spans and notes are not serialised, so an edit that only shifts text gives the same bytes.

use serde::{Deserialize, Serialize};

use super::{Card, Label, Mark, Match, Tint, ViewOptions};
use crate::architecture::LinkKind;
use crate::graph::EdgeKind;
use crate::layout::{Direction, Rect, Route};
use crate::source::Span;
use crate::trace::Influence;
use crate::trace::Selection;
use crate::value::Truth;

/// One view of an analysis, as boxes and lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub options: ViewOptions,
    /// The stack that is shown: that of the focus, or as much of the entered path as still exists.
    pub stack: Vec<String>,
    /// The name of what the focus was found to mean.
    pub focus: Option<String>,
    /// Whether the template has CloudFormation's words, which the legend then uses.
    pub is_cloudformation: bool,
    pub direction: Direction,
    /// A list to scroll through rather than a graph.
    pub is_list: bool,
    /// A list of parameters that the page shows as a table, to sort and filter.
    pub is_table: bool,
    pub width: f64,
    pub height: f64,
    /// A frame comes before what it holds.
    pub nodes: Vec<Node>,
    /// At most one from a node to another. Only an architecture's cross frames. Many may meet at a junction.
    pub edges: Vec<Edge>,
    /// Such as "13 resources · 18 edges"; for an empty scene, why it is empty.
    pub summary: String,
    /// What filters and the focus leave out, such as "4 implied edges".
    pub hidden: Vec<String>,
    /// Whether there is a nested stack or a group to open.
    pub has_stacks: bool,
    /// Whether the stack opens on a summary: it is large, or SAM or the CDK has generated parts of it.
    pub has_summary: bool,
    /// What the summary leaves out, if this is one.
    pub folded: Option<String>,
    /// What is missing from the picture for other reasons, and what to do about it.
    pub notices: Vec<String>,
    /// Why the picture is not what the text gives. An export carries these; the page has its banners.
    pub warnings: Vec<String>,
    /// How many of the stack's resources each wave holds, drawn or not. Empty unless waves are shown.
    pub wave_sizes: Vec<usize>,
    /// For the trace of a nested stack's parameter: in how many other stacks `parameter_defaults` sets it too.
    pub namesakes: usize,
    /// The paths of the resources that go by a CDK construct's name, each with that name. Sorted.
    pub titles: Vec<(String, String)>,
}

/// A box at its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Unique in the scene, and the same after an edit elsewhere. A resource's is its path.
    pub id: String,
    pub card: Card,
    /// The index of the frame that holds it.
    pub parent: Option<usize>,
    pub rect: Rect,
    #[serde(skip)]
    pub span: Option<Span>,
    #[serde(skip)]
    pub notes: Vec<Note>,
}

/// A line between two nodes, which are given by their indexes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub stroke: Stroke,
    /// False on a branch that is not taken, or at a disabled resource.
    pub active: Truth,
    pub in_cycle: bool,
    pub on_longest_chain: bool,
    pub marks: Vec<Mark>,
    /// It has no arrowhead, because other lines lead on from its end.
    pub ends_at_junction: bool,
    /// The junction inside the open stack `to` at which the route ends.
    pub inlet: Option<usize>,
    pub route: Route,
    /// As much of `labels` as is drawn.
    pub label: Option<Label>,
    pub tint: Option<Tint>,
    /// Addresses, ports or rights, uncut.
    #[serde(skip)]
    pub labels: Vec<String>,
    /// In a draft: the nodes inside the open stack `to` that use the value which it brings.
    #[serde(skip)]
    pub users: Vec<usize>,
    /// One of its reasons is on a branch of an `if`, so values can change its style.
    #[serde(skip)]
    pub is_conditional: bool,
    /// If the engine adds it, whatever other reasons it has: how surely.
    #[serde(skip)]
    pub implicit: Option<Truth>,
    /// The first that has a span is the text to reveal.
    #[serde(skip)]
    pub notes: Vec<Note>,
}

/// What an edge means, which its line style shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stroke {
    Waits(EdgeKind),
    /// A value flows along it.
    Value,
    /// A condition chooses a branch, or whether something exists.
    Decides,
    /// An output reads an attribute of a resource that has the property.
    Indirect,
    /// An operand that settles its operator, with the operand's value.
    Deciding(Truth),
    /// A value comes from another stack, with how sure it is which.
    Imports(Match),
    /// A path through resources that are hidden.
    Through,
    /// How two things of an architecture are joined.
    Link(LinkKind),
}

impl From<Influence> for Stroke {
    fn from(influence: Influence) -> Self {
        match influence {
            Influence::Value => Self::Value,
            Influence::Decides => Self::Decides,
            Influence::Indirect => Self::Indirect,
        }
    }
}

/// One line of detail, shown on hover.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub label: String,
    pub text: String,
    pub span: Option<Span>,
}

impl Note {
    /// A note with no place in the text.
    pub fn new(label: &str, text: impl Into<String>) -> Self {
        Self { label: label.to_owned(), text: text.into(), span: None }
    }

    /// Gives it the text to reveal.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }
}

impl Scene {
    /// The node with this id.
    pub fn node(&self, id: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == id)
    }

    /// The name of a resource's CDK construct.
    pub fn construct(&self, path: &str) -> Option<&str> {
        let index = self.titles.binary_search_by(|(own, _)| own.as_str().cmp(path)).ok()?;
        Some(&self.titles[index].1)
    }

    /// What people are shown for the thing at a path.
    pub fn title(&self, path: &str) -> String {
        self.construct(path).unwrap_or(path).to_owned()
    }

    /// The edge between the nodes with these ids.
    pub fn edge(&self, from: &str, to: &str) -> Option<&Edge> {
        self.edges.iter().find(|edge| self.nodes[edge.from].id == from && self.nodes[edge.to].id == to)
    }

    /// What an export says under the picture: what it holds, and what it leaves out.
    pub(crate) fn status_lines(&self) -> Vec<String> {
        let mut lines = vec![self.summary.clone()];
        lines.extend(self.folded.clone());
        if !self.hidden.is_empty() {
            lines.push(format!("Hidden: {}", self.hidden.join(", ")));
        }
        lines.extend_from_slice(&self.notices);
        lines
    }

    /// The indexes of the nodes that stand for something, or for a part of it.
    pub fn showing<'a>(&'a self, selection: &'a Selection) -> impl Iterator<Item = usize> + 'a {
        (0..self.nodes.len()).filter(move |index| self.nodes[*index].card.shows() == Some(selection))
    }
}

impl Edge {
    /// An edge with no route yet.
    pub fn new(from: usize, to: usize, stroke: Stroke, active: Truth) -> Self {
        Self {
            from,
            to,
            stroke,
            active,
            in_cycle: false,
            on_longest_chain: false,
            marks: Vec::new(),
            ends_at_junction: false,
            inlet: None,
            users: Vec::new(),
            is_conditional: false,
            implicit: None,
            route: Route::default(),
            label: None,
            tint: None,
            labels: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Takes in another edge between the same nodes. The most active, and of those the most telling, gives the style.
    pub(super) fn absorb(&mut self, other: Self) {
        if (other.active, self.stroke) > (self.active, other.stroke) {
            self.active = other.active;
            self.stroke = other.stroke;
        }
        self.in_cycle |= other.in_cycle;
        self.on_longest_chain |= other.on_longest_chain;
        self.is_conditional &= other.is_conditional;
        self.implicit = self.implicit.max(other.implicit);
        if self.labels.is_empty() {
            self.labels = other.labels;
        }
        self.users.extend(other.users);
        self.notes.extend(other.notes);
        for mark in other.marks {
            if !self.marks.contains(&mark) {
                self.marks.push(mark);
            }
        }
    }
}

impl Stroke {
    /// In the legend's order.
    pub const ALL: [Stroke; 19] = [
        Self::Link(LinkKind::Attachment),
        Self::Link(LinkKind::Flow),
        Self::Link(LinkKind::Route),
        Self::Link(LinkKind::Grant),
        Self::Link(LinkKind::Reference),
        Self::Waits(EdgeKind::Reference),
        Self::Waits(EdgeKind::Attribute),
        Self::Waits(EdgeKind::DependsOn),
        Self::Waits(EdgeKind::Implicit),
        Self::Imports(Match::Named),
        Self::Imports(Match::Inferred),
        Self::Imports(Match::Ambiguous),
        Self::Through,
        Self::Value,
        Self::Decides,
        Self::Indirect,
        Self::Deciding(Truth::True),
        Self::Deciding(Truth::False),
        Self::Deciding(Truth::Undecided),
    ];

    /// For classes and exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waits(EdgeKind::Attribute) => "attribute",
            Self::Waits(EdgeKind::Reference) => "reference",
            Self::Waits(EdgeKind::DependsOn) => "depends_on",
            Self::Waits(EdgeKind::Implicit) => "implicit",
            Self::Imports(Match::Named | Match::Outside) => "import",
            Self::Imports(Match::Inferred) => "inferred",
            Self::Imports(Match::Ambiguous) => "candidate",
            Self::Link(LinkKind::Attachment) => "attachment",
            Self::Link(LinkKind::Route) => "route",
            Self::Link(LinkKind::Flow) => "traffic",
            Self::Link(LinkKind::Grant) => "grant",
            Self::Link(LinkKind::Reference) => "mention",
            Self::Through => "through",
            Self::Value => "value",
            Self::Decides => "decides",
            Self::Indirect => "indirect",
            Self::Deciding(Truth::True) => "deciding-true",
            Self::Deciding(Truth::False) => "deciding-false",
            Self::Deciding(Truth::Undecided) => "deciding-undecided",
        }
    }

    /// For the legend.
    pub fn meaning(self, scene: &Scene) -> &'static str {
        match self {
            Self::Waits(EdgeKind::Attribute) if scene.is_cloudformation => "Fn::GetAtt",
            Self::Waits(EdgeKind::Reference) if scene.is_cloudformation => "Ref",
            Self::Waits(EdgeKind::DependsOn) if scene.is_cloudformation => "DependsOn",
            Self::Waits(EdgeKind::Attribute) => "Reads an attribute",
            Self::Waits(EdgeKind::Reference) => "Refers to it",
            Self::Waits(EdgeKind::DependsOn) => "depends_on",
            Self::Waits(EdgeKind::Implicit) => "Implicit: the engine adds it",
            Self::Imports(Match::Named | Match::Outside) => "Fn::ImportValue",
            Self::Imports(Match::Inferred) => "Inferred",
            Self::Imports(Match::Ambiguous) => "From one of several",
            Self::Link(LinkKind::Attachment) => "Plugged into",
            Self::Link(LinkKind::Route) => "Routed to",
            Self::Link(LinkKind::Flow) => "Requests or events",
            Self::Link(LinkKind::Grant) => "May use",
            Self::Link(LinkKind::Reference) => "Refers to",
            Self::Through => "Through something hidden",
            Self::Value => "A value flows",
            Self::Decides => "A condition decides",
            Self::Indirect => "Through the resource's attributes",
            Self::Deciding(Truth::True) => "Deciding operand, true",
            Self::Deciding(Truth::False) => "Deciding operand, false",
            Self::Deciding(Truth::Undecided) => "Leaves it undecided",
        }
    }
}
