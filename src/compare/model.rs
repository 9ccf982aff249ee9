//! What differs, as plain text that is ready to show: secrets are masked already.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::review::Review;
use crate::diagnostic::Severity;
use crate::dialect::Dialect;
use crate::scene::Change;
use crate::scene::text::count;
use crate::source::Span;
use crate::trace::Kind;

/// In the order in which they are listed. `None` is the template itself.
pub const KINDS: [Option<Kind>; 5] =
    [Some(Kind::Resource), Some(Kind::Parameter), Some(Kind::Condition), Some(Kind::Output), None];
pub const CHANGES: [Change; 3] = [Change::Added, Change::Removed, Change::Changed];
/// What a reviewer must not miss, the worst first.
pub const DRASTIC_EFFECTS: [Effect; 5] =
    [Effect::Refused, Effect::MayBeRefused, Effect::Replaced, Effect::MayReplace, Effect::Deleted];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The stacks that differ, parents first. What an added or removed resource holds is not listed.
    pub stacks: Vec<Instances>,
    /// The same differences as a reviewer reads them: each cause once, with what follows from it.
    pub review: Review,
    /// Those that only one version has: first the new one's, then the old one's.
    pub problems: Vec<Problem>,
    /// What limits the comparison. They hold no text from a template.
    pub notices: Vec<String>,
    /// Whether people are shown AWS's words for the parts of a definition.
    pub dialect: Dialect,
    /// What people are shown for the resources that the CDK has named.
    #[serde(skip)]
    pub titles: super::Titles,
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
    /// What goes with the old resource, and with all that it holds.
    pub data_loss: Option<DataLoss>,
    /// The path of the resource whose replacement leads to this effect.
    pub follows: Option<String>,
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
    /// Whether the text itself differs here, and not only what it gives.
    pub is_written: bool,
    /// In the new version.
    pub span: Option<Span>,
}

/// A problem that the change brings or removes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub change: Change,
    pub severity: Severity,
    pub code: String,
    pub message: String,
    pub file: String,
    pub line: u32,
    /// In the version that has it.
    pub span: Span,
    /// How many more places have the same problem.
    pub others: usize,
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
    /// The rest say why an update has an effect, where no two sides show it.
    Differs,
    Unknown,
    Always,
    WithHolder,
    NoReplace,
    NoUpdate,
    Unconverted,
    Sometimes,
    NameTaken,
    ExportGoes,
    ExportChanges,
}

/// What a stack update does to a resource, the least drastic first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Effect {
    /// In place, and only because it refers to a resource that is replaced.
    Updated,
    Created,
    MayReplace,
    Replaced,
    Deleted,
    MayBeRefused,
    Refused,
}

/// A resource that holds data is deleted or replaced, and no policy keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DataLoss {
    Possible,
    Certain,
}

/// A resource whose data an update puts at risk.
pub struct Loss {
    pub path: String,
    pub certainty: DataLoss,
    pub effect: Effect,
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
    pub span: Span,
}

impl Remark {
    pub fn text(self) -> &'static str {
        match self {
            Self::Evaluated => "evaluated",
            Self::Input => "a value that it reads",
            Self::SameValue => "gives the same value",
            Self::Inside => "has changes of its own",
            Self::More => "more changes are not listed",
            Self::Differs => "gets another value",
            Self::Unknown => "may get another value, which only the deployment knows",
            Self::Always => "Heat replaces it every time",
            Self::WithHolder => "goes with the resource that holds it",
            Self::NoReplace => "the environment forbids replacing it",
            Self::NoUpdate => "the environment forbids updating it",
            Self::Unconverted => "it is immutable, and Heat compares its value with the text that is given for it",
            Self::Sometimes => "AWS replaces the resource for some changes of this property",
            Self::NameTaken => "AWS cannot replace a resource that keeps its custom name; give it another",
            Self::ExportGoes => "CloudFormation refuses to remove or rename an export that is in use",
            Self::ExportChanges => "CloudFormation refuses to change the value of an export that is in use",
        }
    }
}

impl Effect {
    pub fn text(self) -> &'static str {
        match self {
            Self::Updated => "updated in place",
            Self::Created => "created",
            Self::MayReplace => "may be replaced",
            Self::Replaced => "replaced",
            Self::Deleted => "deleted",
            Self::MayBeRefused => "update may be refused",
            Self::Refused => "update refused",
        }
    }
}

impl DataLoss {
    pub fn text(self) -> &'static str {
        match self {
            Self::Possible => "data may be lost",
            Self::Certain => "data will be lost",
        }
    }

    /// Short enough for the narrowest card.
    pub(super) fn badge(self) -> &'static str {
        match self {
            Self::Possible => "data loss?",
            Self::Certain => "data loss",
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

impl Entry {
    pub fn new(kind: Option<Kind>, name: &str, change: Change, span: Span) -> Self {
        let (caption, details) = Default::default();
        Self {
            kind,
            names: vec![name.into()],
            change,
            caption,
            details,
            effect: None,
            data_loss: None,
            follows: None,
            span,
        }
    }

    /// Such as "replaced, data will be lost". Empty if an update does nothing of note.
    pub fn effect_text(&self) -> String {
        Vec::from_iter(self.effect.map(Effect::text).into_iter().chain(self.data_loss.map(DataLoss::text))).join(", ")
    }

    /// Such as `parameter`, before a name. A resource needs no such word.
    pub fn kind_word(&self) -> Option<&'static str> {
        self.kind.filter(|kind| *kind != Kind::Resource).map(Kind::name)
    }
}

impl Detail {
    pub(super) fn inside() -> Self {
        Self { path: "nested stack".into(), remark: Some(Remark::Inside), ..Self::default() }
    }

    /// The path as a template of the dialect spells it. Programs get [`Detail::path`], which is the same for both.
    pub fn label(&self, dialect: Dialect) -> String {
        let renamed = dialect.rules().part_names.iter().find(|(part, _)| self.is_within(part));
        renamed.map_or_else(|| self.path.clone(), |(part, word)| format!("{word}{}", &self.path[part.len()..]))
    }

    /// Whether it is about this part of a definition, or something in it.
    pub(super) fn is_within(&self, part: &str) -> bool {
        self.path.strip_prefix(part).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', ',']))
    }
}

/// As people write it: `Controller/0/UserData`.
pub fn path_of(stack: &[String], name: &str) -> String {
    stack.iter().flat_map(|name| [name, "/"]).chain([name]).collect()
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.edges.is_empty() && self.moves.is_empty()
    }
}

/// A heading for the things of one kind.
pub fn title(kind: Option<Kind>) -> &'static str {
    match kind {
        Some(Kind::Resource) => "Resources",
        Some(Kind::Parameter) => "Parameters",
        Some(Kind::Condition) => "Conditions",
        Some(Kind::Output) => "Outputs",
        Some(Kind::Import) => "Imports",
        Some(Kind::Template) | None => "Template",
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
        let others = [0, 0, self.review.causes_outside_templates()];
        named
            .into_iter()
            .chain([("Edges", edges), ("Other files", others)])
            .filter(|(_, counts)| *counts != [0; 3])
            .collect()
    }

    /// The paths of the resources and parameters with this effect.
    pub fn with_effect(&self, effect: Effect) -> Vec<String> {
        let mut paths = Vec::new();
        for Instances { paths: stacks, changes } in &self.stacks {
            for entry in changes.entries.iter().filter(|entry| entry.effect == Some(effect)) {
                for stack in stacks {
                    paths.extend(entry.names.iter().map(|name| path_of(stack, name)));
                }
            }
        }
        paths
    }

    /// The certain ones first.
    pub fn losses(&self) -> Vec<Loss> {
        let mut losses = Vec::new();
        for certainty in [DataLoss::Certain, DataLoss::Possible] {
            for Instances { paths: stacks, changes } in &self.stacks {
                for entry in changes.entries.iter().filter(|entry| entry.data_loss == Some(certainty)) {
                    let Some(effect) = entry.effect else { continue };
                    let paths = stacks.iter().flat_map(|stack| entry.names.iter().map(|name| path_of(stack, name)));
                    losses.extend(paths.map(|path| Loss { path, certainty, effect }));
                }
            }
        }
        losses
    }

    /// Such as "Data will be lost: `Orders` is replaced, and no UpdateReplacePolicy keeps it." `quote` writes a name.
    pub fn loss_warnings(&self, quote: &dyn Fn(&str) -> String) -> Vec<String> {
        const MOST_NAMED: usize = 8;
        let losses = self.losses();
        let mut warnings = Vec::new();
        for (certainty, start) in [(DataLoss::Certain, "Data will be lost"), (DataLoss::Possible, "Data may be lost")] {
            for effect in [Effect::Deleted, Effect::Replaced, Effect::MayReplace] {
                let alike =
                    Vec::from_iter(losses.iter().filter(|loss| loss.certainty == certainty && loss.effect == effect));
                let mut names =
                    Vec::from_iter(alike.iter().take(MOST_NAMED).map(|loss| quote(&self.titles.of_path(&loss.path))));
                if alike.len() > MOST_NAMED {
                    names.push(format!("{} more", alike.len() - MOST_NAMED));
                }
                let (verb, pronoun) = match alike.len() {
                    0 => continue,
                    1 => ("is ", "it"),
                    _ => ("are ", "them"),
                };
                let verb = if effect == Effect::MayReplace { "" } else { verb };
                let policy = if effect == Effect::Deleted { "DeletionPolicy" } else { "UpdateReplacePolicy" };
                let names = crate::paste::listed(names);
                warnings.push(format!("{start}: {names} {verb}{}, and no {policy} keeps {pronoun}.", effect.text()));
            }
        }
        warnings
    }

    /// Such as "A stack update replaces 2 resources.", if an update would do more than change things in place.
    pub fn warning(&self) -> Option<String> {
        let mut said = Vec::new();
        for effect in DRASTIC_EFFECTS {
            let (verb, noun) = match effect {
                Effect::Refused => ("is refused for", "change"),
                Effect::MayBeRefused => ("may be refused for", "change"),
                Effect::Deleted => ("deletes", "resource"),
                Effect::Replaced => ("replaces", "resource"),
                Effect::MayReplace | Effect::Created | Effect::Updated => ("may replace", "resource"),
            };
            let number = self.with_effect(effect).len();
            if number > 0 {
                said.push(format!("{verb} {}", count(number, noun)));
            }
        }
        if said.is_empty() { None } else { Some(format!("A stack update {}.", crate::paste::listed(said))) }
    }

    /// Such as "The change brings 1 warning and removes 2 errors."
    pub fn problems_in_words(&self) -> Option<String> {
        let mut said = Vec::new();
        for (change, verb) in [(Change::Added, "brings"), (Change::Removed, "removes")] {
            let mut counts = Vec::new();
            for severity in [Severity::Error, Severity::Warning, Severity::Note] {
                let alike =
                    self.problems.iter().filter(|problem| problem.change == change && problem.severity == severity);
                match alike.count() {
                    0 => {}
                    number => counts.push(count(number, severity.name())),
                }
            }
            if !counts.is_empty() {
                said.push(format!("{verb} {}", crate::paste::listed(counts)));
            }
        }
        if said.is_empty() { None } else { Some(format!("The change {}.", said.join(", and "))) }
    }
}
