//! Problems that have one cause, gathered for people to read. Reports and editors keep each place apart.

use super::{Diagnostic, Severity};
use crate::source::{HashMap, Span};

/// One problem, and its other places.
pub struct Fold<'a> {
    /// That of the worst among them.
    pub severity: Severity,
    /// Its index in the list that was folded.
    pub index: usize,
    pub lead: &'a Diagnostic,
    pub others: Vec<&'a Diagnostic>,
}

/// Problems that share any of these are folded together.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Cause(&'a str),
    Words(&'a str, Severity, &'a str),
    /// A Jinja loop, or a template that is used many times, gives one line several problems.
    Place(&'a str, Severity, Span),
}

fn likenesses(problem: &Diagnostic) -> Vec<Likeness<'_>> {
    match &problem.cause {
        Some(cause) => vec![Likeness::Cause(&cause.name)],
        // Each broken file needs its own excerpt.
        None if problem.stops_reading() => Vec::new(),
        None => vec![
            Likeness::Words(problem.code.name, problem.severity, &problem.message),
            Likeness::Place(problem.code.name, problem.severity, problem.span),
        ],
    }
}

/// Takes problems with their indexes, the most severe first, and keeps that order.
pub fn fold<'a>(problems: impl IntoIterator<Item = (usize, &'a Diagnostic)>) -> Vec<Fold<'a>> {
    let mut folds: Vec<Fold> = Vec::new();
    let mut fold_of = HashMap::<Likeness, usize>::default();
    for (index, problem) in problems {
        let likenesses = likenesses(problem);
        let position = likenesses.iter().find_map(|likeness| fold_of.get(likeness).copied()).unwrap_or(folds.len());
        for likeness in likenesses {
            fold_of.entry(likeness).or_insert(position);
        }
        match folds.get_mut(position) {
            None => folds.push(Fold { severity: problem.severity, index, lead: problem, others: Vec::new() }),
            Some(fold) if problem.is_origin() && !fold.lead.is_origin() => {
                fold.others.insert(0, fold.lead);
                fold.lead = problem;
                fold.index = index;
            }
            Some(fold) => fold.others.push(problem),
        }
    }
    folds
}

impl Fold<'_> {
    /// Such as "3 more places".
    pub fn others_in_words(&self) -> String {
        let count = self.others.len();
        match (self.lead.is_origin(), count) {
            (true, 1) => "1 problem that follows from it".into(),
            (true, _) => format!("{count} problems that follow from it"),
            (false, 1) => "1 more place".into(),
            (false, _) => format!("{count} more places"),
        }
    }
}

/// Errors, warnings and notes.
pub fn count_by_severity<'a>(folds: impl IntoIterator<Item = &'a Fold<'a>>) -> [usize; 3] {
    let mut counts = [0; 3];
    for fold in folds {
        counts[fold.severity as usize] += 1;
    }
    counts
}
