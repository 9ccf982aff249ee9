//! How much of two versions a comparison has looked at, so that the page never says "no change" about the rest.

use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Request};
use crate::compare::Comparison;
use crate::diagnostic::Diagnostic;
use crate::project::FileKind;
use crate::service::{Place, Service, some_files};
use crate::source::{HashSet, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Coverage {
    /// One of the roots cannot be read.
    #[default]
    Nothing,
    /// An edit has broken the new version, and the changes are those from before it.
    Stale,
    Partial,
    Whole,
}

/// With a sentence on each thing that the page knows to be left out. Names stand in backticks.
pub(super) fn coverage(service: &Service, old: &Analysis, comparison: &Comparison) -> (Coverage, Vec<String>) {
    let Some(old_request) = service.old_request() else { return Default::default() };
    let new = &service.shown;
    let mut gaps = Vec::new();
    for (side, analysis) in [("old", old), ("new", new)] {
        if let Some(problem) = obstacle(analysis) {
            gaps.push(format!("The {side} version cannot be read at {}", located(analysis, problem)));
        }
    }
    if old.root.is_none() || new.root.is_none() {
        return (Coverage::Nothing, gaps);
    }
    for path in &old_request.environments {
        if old.missing_files.iter().any(|missing| **missing == **path) {
            gaps.push(format!("The old version has no `{path}`, so it is analysed without that environment."));
        }
    }
    if comparison.stacks.is_empty() {
        gaps.extend(unused_differences([old, new], [old_request, &service.request]));
    }
    let coverage = if service.is_stale() {
        Coverage::Stale
    } else if gaps.is_empty() && comparison.notices.is_empty() {
        Coverage::Whole
    } else {
        Coverage::Partial
    };
    (coverage, gaps)
}

/// What keeps the root, or one of the files that it needs, from being read.
fn obstacle(analysis: &Analysis) -> Option<&Diagnostic> {
    let mut errors = analysis.diagnostics.iter().filter(|problem| problem.is_error());
    errors.find(|problem| analysis.root.is_none() || problem.stops_reading())
}

fn located(analysis: &Analysis, problem: &Diagnostic) -> String {
    let place = Place::of(analysis, problem.span);
    format!("`{}`, line {}: {}.", place.path, place.line, problem.message.trim_end_matches('.'))
}

/// Templates and environments whose text differs, but which neither version's stack is made from.
fn unused_differences([old, new]: [&Analysis; 2], requests: [&Request; 2]) -> Option<String> {
    let mut used: HashSet<&str> =
        requests.iter().flat_map(|request| &request.environments).map(String::as_str).collect();
    for analysis in [old, new] {
        used.extend(analysis.stacks.iter().map(|stack| &*stack.template.file.path));
        used.extend(analysis.renderings.values().map(|rendering| &*rendering.source.path));
    }
    let mut unused: Vec<Text> = Vec::new();
    for file in new.files.iter().filter(|file| !used.contains(&*file.path)) {
        let differs = old.files.find(&file.path).is_some_and(|before| before.text != file.text);
        if differs && FileKind::of(&file.path, &file.text) != FileKind::Other {
            unused.push(file.path.clone());
        }
    }
    if unused.is_empty() {
        return None;
    }
    Some(format!(
        "Changed, but not part of this stack with these values, and so not compared: {}.",
        some_files(&unused)
    ))
}
