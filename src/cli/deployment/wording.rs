//! What the text and the Markdown both say.

use crate::deployment::{Diagnosis, Place, State};
use crate::scene::text::grouped;

/// The lists after the causes, each with its heading.
const LISTS: [(State, &str); 6] = [
    (State::PassedOn, "Passed the failure on"),
    (State::Blocked, "Blocked"),
    (State::NotStarted, "Not started"),
    (State::Cancelled, "Cancelled"),
    (State::InProgress, "Still in progress"),
    (State::RolledBack, "Rolled back"),
];

/// Each heading with its paths. None is empty.
pub fn lists(diagnosis: &Diagnosis) -> Vec<(&'static str, Vec<&str>)> {
    let mut lists = Vec::new();
    for (state, heading) in LISTS {
        let paths = Vec::from_iter(diagnosis.in_state(state).map(|row| row.path.as_str()));
        if !paths.is_empty() {
            lists.push((heading, paths));
        }
    }
    lists
}

/// The first `most` items, and how many more there are.
pub fn joined(items: &[&str], separator: &str, most: usize, show: fn(&str) -> String) -> String {
    let shown = Vec::from_iter(items.iter().take(most).map(|item| show(item))).join(separator);
    if items.len() > most { format!("{shown} and {} more", grouped(items.len() - most)) } else { shown }
}

/// "1 failed, 3 blocked, 12 complete".
pub fn tally(diagnosis: &Diagnosis) -> String {
    let mut parts = Vec::new();
    for state in State::ALL {
        let count = diagnosis.in_state(state).count();
        if count > 0 {
            parts.push(format!("{} {}", grouped(count), state.label()));
        }
    }
    parts.join(", ")
}

/// Each resource whose rollback or clean-up failed, with the reason.
pub fn undo_failures(diagnosis: &Diagnosis) -> Vec<(&str, &str)> {
    let mut failures = Vec::new();
    for row in &diagnosis.rows {
        let undo = row.undo.as_ref().filter(|undo| undo.status.ends_with("_FAILED"));
        if let Some(undo) = undo {
            failures.push((row.path.as_str(), undo.reason.as_str()));
        } else if row.state == State::RollbackFailed {
            failures.push((row.path.as_str(), row.reason.as_str()));
        }
    }
    failures
}

pub fn place(place: &Place) -> String {
    format!("{}:{}:{}", place.file, place.line, place.column)
}
