//! The list of changes.

mod coverage;
mod rows;

use serde::{Deserialize, Serialize};

pub use self::coverage::Coverage;
use self::coverage::coverage;
use super::{Place, Query, Service};
use crate::compare::{self, Comparison, Style};
use crate::diagnostic::Severity;
use crate::scene::Change;
use crate::scene::text::count;
use crate::source::Span;
use crate::trace::{Kind, Selection};

const MOST_OLD_BYTES: usize = 20_000;

/// With at most this many rows.
#[derive(Serialize, Deserialize)]
pub struct GetChanges(pub usize);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChangeList {
    /// Of data that an update destroys. Names stand in backticks.
    pub losses: Vec<String>,
    pub warning: Option<String>,
    pub coverage: Coverage,
    /// What is left out. Names stand in backticks.
    pub gaps: Vec<String>,
    pub notices: Vec<String>,
    pub rows: Vec<Row>,
    pub has_more: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub role: Role,
    pub label: String,
    pub before: Option<String>,
    pub after: Option<String>,
    pub remark: String,
    pub effect: String,
    /// In the old version's files if the row is for something removed.
    pub span: Option<Span>,
    pub selection: Option<Selection>,
    /// What a fold holds.
    pub inner: Vec<Row>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Heading,
    Note,
    Fold {
        is_open: bool,
    },
    Problem(Severity, Change),
    Thing(Change),
    #[default]
    Detail,
}

impl Row {
    pub fn new(role: Role, label: &str) -> Self {
        Self { role, label: label.into(), ..Self::default() }
    }
}

impl Query for GetChanges {
    type Answer = Option<ChangeList>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let (old, comparison) = service.comparison()?;
        let (coverage, gaps) = coverage(service, &old, &comparison);
        let (rows, has_more) = rows::rows(&comparison, self.0);
        let notices = comparison.notices.clone();
        let losses = comparison.loss_warnings(&|name| format!("`{name}`"));
        Some(ChangeList { losses, warning: comparison.warning(), coverage, gaps, notices, rows, has_more })
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetTotals;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// How many resources are added, removed and changed.
    pub resources: [usize; 3],
    pub others: usize,
    pub coverage: Coverage,
}

impl Totals {
    /// What to say after the counts of resources.
    pub fn rest(&self) -> String {
        let has_resources = self.resources != [0; 3];
        match (self.coverage, self.others) {
            (Coverage::Nothing, _) => "Not compared".into(),
            (Coverage::Stale, _) => "Stale".into(),
            (_, 0) if has_resources => String::new(),
            (Coverage::Partial, 0) => "Not all compared".into(),
            (Coverage::Whole, 0) => "No change".into(),
            (_, others) => count(others, if has_resources { "other change" } else { "change" }),
        }
    }
}

impl Query for GetTotals {
    type Answer = Option<Totals>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let (old, comparison) = service.comparison()?;
        let (coverage, _) = coverage(service, &old, &comparison);
        let mut totals = Totals { coverage, ..Totals::default() };
        for (title, counts) in comparison.totals() {
            if title == compare::title(Some(Kind::Resource)) {
                totals.resources = counts;
            } else {
                totals.others += counts.iter().sum::<usize>();
            }
        }
        Some(totals)
    }
}

/// The whole lines of the old version under a span, which no editor shows.
#[derive(Serialize, Deserialize)]
pub struct GetOldText(pub Span);

impl Query for GetOldText {
    type Answer = Option<(Place, String)>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let (old, _) = service.comparison()?;
        let secrets = old.secrets.together_with(&service.shown().secrets);
        let blanked = secrets.as_ref().unwrap_or(&old.secrets).blank(old.files.get(self.0.file)?);
        Some((Place::of(&old, self.0), blanked.excerpt(self.0.range(), MOST_OLD_BYTES).0.into()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetMarkdown;

impl Query for GetMarkdown {
    /// The text, or a clause that says why there is none.
    type Answer = Result<String, String>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let (old, comparison) = service.comparison().ok_or("nothing is being compared")?;
        if old.root.is_none() {
            return Err("the old version cannot be read".into());
        }
        let (coverage, gaps) = coverage(service, &old, &comparison);
        if matches!(coverage, Coverage::Nothing | Coverage::Stale) {
            return Err("the new version cannot be read".into());
        }
        // A notice is written as it is, so these repeat no text from a template.
        let mut comparison = Comparison::clone(&comparison);
        if !gaps.is_empty() {
            comparison.notices.push("Some files are missing, unreadable or not in use, and are not compared.".into());
        }
        for (side, analysis) in [("old", &old), ("new", &service.shown())] {
            if analysis.root.as_ref().is_some_and(|root| root.forced_conditions().next().is_some()) {
                comparison.notices.push(format!("What-if: a condition is forced in the {side} version."));
            }
        }
        let old_root = service.old_request().map_or("", |request| &request.root);
        Ok(compare::text(&comparison, [old_root, &service.request().root], Style::Markdown))
    }
}
