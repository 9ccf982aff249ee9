//! What one change to a repository does to each deployment that it reaches.

mod sketch;
mod text;

use serde_json::{Value as Json, json};

pub use self::sketch::sketch;
use super::model::{Comparison, Problem};
use crate::diagnostic::Severity;
use crate::scene::Change;

pub struct Changeset {
    /// The old version's name and the new one's.
    pub labels: [String; 2],
    pub deployments: Vec<Reached>,
    /// Changed templates and environments that no comparison covers.
    pub skipped: Vec<Skipped>,
    /// Changed files that are neither, and that no template reads.
    pub other_files: Vec<String>,
}

pub struct Reached {
    pub name: String,
    pub root: String,
    pub environments: Vec<String>,
    /// If it is another in the old version.
    pub old_name: Option<String>,
    /// One that is added or removed is compared with an empty template.
    pub change: Change,
    /// It is meant to be nested, and was compared on its own.
    pub is_part: bool,
    /// If there is a `failure`, it has only problems.
    pub comparison: Comparison,
    /// Why the versions could not be compared.
    pub failure: Option<String>,
    /// In Mermaid.
    pub picture: Option<String>,
}

pub struct Skipped {
    pub path: String,
    /// Follows the path in a sentence, and holds no text from the repository.
    pub reason: String,
}

impl Reached {
    fn new_problems(&self) -> impl Iterator<Item = &Problem> {
        self.comparison.problems.iter().filter(|problem| problem.change == Change::Added)
    }

    pub fn has_new_errors(&self) -> bool {
        self.new_problems().any(|problem| problem.severity == Severity::Error)
    }

    /// Whether something could not be compared, or an edit takes effect only with other values.
    fn may_do_more(&self) -> bool {
        let mut causes = self.comparison.review.sections.iter().flat_map(|section| &section.causes);
        self.change == Change::Changed
            && (!self.comparison.notices.is_empty() || causes.any(|cause| !cause.when.is_empty()))
    }

    /// Whether both versions were read whole, and mean the same.
    fn is_unchanged(&self) -> bool {
        let comparison = &self.comparison;
        self.change == Change::Changed
            && self.failure.is_none()
            && self.old_name.is_none()
            && !comparison.review.has_changes()
            && comparison.notices.is_empty()
            && comparison.problems.is_empty()
    }
}

impl Changeset {
    pub fn json(&self) -> Json {
        let deployment = |reached: &Reached| {
            json!({
                "name": reached.name,
                "root": reached.root,
                "old_name": reached.old_name,
                "environments": reached.environments,
                "change": if reached.is_unchanged() { "unchanged" } else { reached.change.name() },
                "not_compared": reached.failure,
                "comparison": super::json(&reached.comparison),
            })
        };
        let skipped = self.skipped.iter().map(|file| json!({"file": file.path, "reason": file.reason}));
        json!({
            "old": self.labels[0],
            "new": self.labels[1],
            "deployments": Json::from_iter(self.deployments.iter().map(deployment)),
            "not_compared": Json::from_iter(skipped),
            "other_files": self.other_files,
        })
    }
}
