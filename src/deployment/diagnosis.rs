//! What a log tells, as plain data with secrets masked. Times are milliseconds since the operation's first event.

use serde::{Deserialize, Serialize};

use crate::source::Span;

/// One creation, update or deletion of a stack, with its rollback.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    /// Empty if the log does not say, as are `action` and `status`.
    pub stack: String,
    /// Such as `CREATE`.
    pub action: String,
    /// The stack's last, such as `UPDATE_ROLLBACK_COMPLETE`.
    pub status: String,
    pub outcome: Outcome,
    /// `2027-01-02T16:40:56Z`, or `16:40:56` if the log has no dates.
    pub started: Option<String>,
    /// Until it succeeded or failed, or until the log ends.
    pub duration: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Succeeded,
    Failed,
    Unfinished,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// Oldest first.
    pub operations: Vec<Operation>,
    /// The one that the rest is about.
    pub shown: usize,
    /// The stack's own reason, if it failed and no resource explains it.
    pub reason: String,
    /// A holder, then what it holds, each in the order of starting.
    pub rows: Vec<Row>,
    /// The first failure first.
    pub causes: Vec<Cause>,
    /// In order of time. A holder is followed by the path inside it.
    pub critical_path: Vec<String>,
    /// The largest first.
    pub savings: Vec<Saving>,
    /// The length of the time axis; 0 if the log has no times.
    pub span: u64,
    /// What this log cannot tell, and how to find out.
    pub notes: Vec<String>,
}

/// One resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Such as `workers/1/install`.
    pub path: String,
    pub depth: usize,
    /// Its name, or that of its CDK construct.
    pub title: String,
    pub resource_type: String,
    pub state: State,
    /// The engine's word, before any rollback. Empty if the log has none for it.
    pub status: String,
    pub reason: String,
    pub start: Option<u64>,
    pub end: Option<u64>,
    /// The same as times of the clock.
    pub started: Option<String>,
    pub ended: Option<String>,
    pub undo: Option<Undo>,
    /// The paths of the first few causes that it waits for.
    pub blocked_by: Vec<String>,
    pub is_critical: bool,
    /// Whether deeper rows follow.
    pub is_holder: bool,
    pub in_template: bool,
}

/// A rollback, or the removal of what a replacement left behind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Undo {
    pub status: String,
    pub reason: String,
    pub start: Option<u64>,
    pub end: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum State {
    Complete,
    Deleted,
    InProgress,
    /// A cause.
    Failed,
    /// Failed only because something inside it did.
    PassedOn,
    Cancelled,
    RolledBack,
    /// Failed while it was undone or cleaned up.
    RollbackFailed,
    /// Never started, and waits for a failure.
    Blocked,
    /// Never started, though it waits for no failure.
    NotStarted,
    /// An update left it alone.
    Unchanged,
    #[default]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub path: String,
    pub resource_type: String,
    pub status: String,
    pub reason: String,
    /// The resource's name in its template, or the property that the reason names.
    pub place: Option<Place>,
    /// Its properties, then the parameters that it reads.
    pub inputs: Vec<Input>,
}

/// The line and column count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub value: String,
    pub is_parameter: bool,
}

/// How much sooner the stack could have finished without one `depends_on`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saving {
    pub dependent: String,
    pub prerequisite: String,
    pub milliseconds: u64,
    pub place: Option<Place>,
}

impl Operation {
    /// Such as "Update of shop failed after 11 s".
    pub fn title(&self) -> String {
        let stack = if self.stack.is_empty() { "the stack" } else { &self.stack };
        let action = match self.action.as_str() {
            "CREATE" => "Creation",
            "UPDATE" => "Update",
            "DELETE" => "Deletion",
            "CHECK" => "Check",
            "SUSPEND" => "Suspension",
            "RESUME" => "Resumption",
            "SNAPSHOT" => "Snapshot",
            "IMPORT" => "Import",
            _ => "Deployment",
        };
        let (verb, link) = match self.outcome {
            Outcome::Succeeded => ("succeeded", "in"),
            Outcome::Failed => ("failed", "after"),
            Outcome::Unfinished => ("was still running", "after"),
            Outcome::Unknown => return format!("{action} of {stack}: no failure is listed"),
        };
        let time = self.duration.map(|time| format!(" {link} {}", duration_text(time))).unwrap_or_default();
        let rollback = match self.status.split_once("ROLLBACK") {
            Some((_, "_COMPLETE")) => ", and was rolled back",
            Some((_, "_FAILED")) => ", and so did its rollback",
            Some(_) => ", and was being rolled back",
            None => "",
        };
        format!("{action} of {stack} {verb}{time}{rollback}")
    }
}

impl Diagnosis {
    pub fn operation(&self) -> &Operation {
        &self.operations[self.shown]
    }

    pub fn in_state(&self, state: State) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| row.state == state)
    }
}

impl Row {
    /// If the log has both its start and its end.
    pub fn duration(&self) -> Option<u64> {
        Some(self.end?.saturating_sub(self.start?))
    }
}

impl State {
    /// What matters most comes first.
    pub const ALL: [Self; 12] = [
        Self::Failed,
        Self::PassedOn,
        Self::RollbackFailed,
        Self::Cancelled,
        Self::Blocked,
        Self::NotStarted,
        Self::InProgress,
        Self::RolledBack,
        Self::Complete,
        Self::Deleted,
        Self::Unchanged,
        Self::Unknown,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Deleted => "deleted",
            Self::InProgress => "in progress",
            Self::Failed => "failed",
            Self::PassedOn => "failed inside",
            Self::Cancelled => "cancelled",
            Self::RolledBack => "rolled back",
            Self::RollbackFailed => "not undone",
            Self::Blocked => "blocked",
            Self::NotStarted => "not started",
            Self::Unchanged => "unchanged",
            Self::Unknown => "not in the log",
        }
    }

    /// For JSON, attributes and style sheets.
    pub fn key(self) -> &'static str {
        match self {
            Self::InProgress => "in-progress",
            Self::PassedOn => "passed-on",
            Self::RolledBack => "rolled-back",
            Self::RollbackFailed => "rollback-failed",
            Self::NotStarted => "not-started",
            Self::Unknown => "unknown",
            _ => self.label(),
        }
    }
}

impl Saving {
    pub fn sentence(&self) -> String {
        format!(
            "{} waits for {} but takes no value from it. If it need not wait, the stack could finish {} sooner.",
            self.dependent,
            self.prerequisite,
            duration_text(self.milliseconds)
        )
    }
}

/// Such as "0.4 s", "12 s", "1 min 23 s" and "2 h 5 min".
pub fn duration_text(milliseconds: u64) -> String {
    let tenths = (milliseconds + 50) / 100;
    if tenths < 100 && !tenths.is_multiple_of(10) {
        return format!("{}.{} s", tenths / 10, tenths % 10);
    }
    let seconds = (milliseconds + 500) / 1000;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds} s"),
        (0, minutes, 0) => format!("{minutes} min"),
        (0, minutes, seconds) => format!("{minutes} min {seconds} s"),
        (hours, 0, _) => format!("{hours} h"),
        (hours, minutes, _) => format!("{hours} h {minutes} min"),
    }
}
