//! What differs, as plain text that is ready to show: secrets are masked already.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::scene::text::count;
use crate::scene::{Change, Kind};
use crate::source::Span;

/// In the order in which they are listed. `None` is the template itself.
pub const KINDS: [Option<Kind>; 5] =
    [Some(Kind::Resource), Some(Kind::Parameter), Some(Kind::Condition), Some(Kind::Output), None];
pub const CHANGES: [Change; 3] = [Change::Added, Change::Removed, Change::Changed];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The stacks that differ, parents first. What an added or removed resource holds is not listed.
    pub stacks: Vec<Instances>,
    /// What limits the comparison. They hold no text from a template.
    pub notices: Vec<String>,
}

/// Stacks that differ in the same way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instances {
    /// For each, the resources that lead to it from the root. Never empty.
    pub paths: Vec<Vec<String>>,
    pub changes: Rc<Changes>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Changes {
    pub entries: Vec<Entry>,
    /// Among the edges that hold with the values given.
    pub edges: Vec<EdgeChange>,
    /// Resources that can be created in another wave than before.
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    /// `None` for the template's own version, description, mappings and the like.
    pub kind: Option<Kind>,
    /// Several for members of a group that differ alike.
    pub names: Vec<String>,
    pub change: Change,
    /// Its type, or its value.
    pub caption: String,
    pub details: Vec<Detail>,
    pub effect: Option<Effect>,
    /// Resources that its new id would replace in turn.
    pub also_replaces: Vec<String>,
    /// Its name in the new version or, if it is removed, its whole definition in the old one.
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Detail {
    /// Such as `properties.networks[0].port`.
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
    pub remark: Option<Remark>,
    pub effect: Option<Effect>,
    /// In the new version.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Remark {
    /// The two sides are values, not text of the template.
    Evaluated,
    /// The two sides are a value that it reads; its own is unknown.
    Input,
    SameValue,
    /// The changes are listed under the nested stack.
    Inside,
    /// Stands for details that are left out.
    More,
}

/// What a stack update does to a resource, the least drastic first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Effect {
    Created,
    MayReplace,
    Replaced,
    Deleted,
    Refused,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EdgeChange {
    pub dependent: String,
    pub prerequisite: String,
    pub change: Change,
    /// In the version that lacks the edge, the one still waits for the other by a longer way.
    pub keeps_order: bool,
    /// In the version that has it.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move {
    pub name: String,
    /// Before and after, from 1.
    pub waves: [u32; 2],
}

impl Remark {
    pub fn text(self) -> &'static str {
        match self {
            Self::Evaluated => "evaluated",
            Self::Input => "a value that it reads",
            Self::SameValue => "gives the same value",
            Self::Inside => "has changes of its own",
            Self::More => "more changes are not listed",
        }
    }
}

impl Effect {
    pub fn text(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::MayReplace => "may be replaced",
            Self::Replaced => "replaced",
            Self::Deleted => "deleted",
            Self::Refused => "update refused",
        }
    }
}

impl EdgeChange {
    /// What stands between the two names.
    pub fn verb(&self) -> &'static str {
        if self.change == Change::Added { "now waits for" } else { "no longer waits for" }
    }

    pub fn remark(&self) -> Option<&'static str> {
        self.keeps_order.then_some(if self.change == Change::Added {
            "it did already, indirectly"
        } else {
            "it still does, indirectly"
        })
    }
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.edges.is_empty() && self.moves.is_empty()
    }

    /// Added, then removed, then changed.
    pub fn of_kind(&self, kind: Option<Kind>) -> Vec<&Entry> {
        let of = |change| self.entries.iter().filter(move |entry| entry.kind == kind && entry.change == change);
        CHANGES.into_iter().flat_map(of).collect()
    }
}

/// A heading for the things of one kind.
pub fn title(kind: Option<Kind>) -> &'static str {
    match kind {
        Some(Kind::Resource) => "Resources",
        Some(Kind::Parameter) => "Parameters",
        Some(Kind::Condition) => "Conditions",
        Some(Kind::Output) => "Outputs",
        None => "Template",
    }
}

pub fn sign(change: Change) -> &'static str {
    match change {
        Change::Added => "+",
        Change::Removed => "−",
        Change::Changed => "~",
    }
}

impl Comparison {
    /// For each of [`KINDS`] and then for edges: a heading, and how many are added, removed and changed.
    pub fn totals(&self) -> Vec<(&'static str, [usize; 3])> {
        let total = |own: &dyn Fn(&Changes, Change) -> usize| {
            CHANGES.map(|change| self.stacks.iter().map(|stack| stack.paths.len() * own(&stack.changes, change)).sum())
        };
        let named = KINDS.map(|kind| {
            let own = |changes: &Changes, change| {
                let entries = changes.entries.iter().filter(|entry| entry.kind == kind && entry.change == change);
                entries.map(|entry| entry.names.len()).sum()
            };
            (title(kind), total(&own))
        });
        let edges = total(&|changes, change| changes.edges.iter().filter(|edge| edge.change == change).count());
        named.into_iter().chain([("Edges", edges)]).filter(|(_, counts)| *counts != [0; 3]).collect()
    }

    /// Such as "A stack update replaces 2 resources.", if an update would do more than change things in place.
    pub fn warning(&self) -> Option<String> {
        let with = |effect| -> usize {
            let own = |changes: &Changes| -> usize {
                let affected = changes.entries.iter().filter(|entry| entry.effect == Some(effect));
                affected.map(|entry| entry.names.len() + entry.also_replaces.len()).sum()
            };
            self.stacks.iter().map(|stack| stack.paths.len() * own(&stack.changes)).sum()
        };
        let parts = [
            (Effect::Replaced, "replaces", "resource"),
            (Effect::MayReplace, "may replace", "resource"),
            (Effect::Refused, "is refused for", "change"),
        ];
        let said = parts.iter().filter(|(effect, ..)| with(*effect) > 0);
        let said: Vec<String> =
            said.map(|(effect, verb, noun)| format!("{verb} {}", count(with(*effect), noun))).collect();
        (!said.is_empty()).then(|| format!("A stack update {}.", said.join(" and ")))
    }
}
