//! The problems that only one version has.

use super::files::FileNames;
use super::model::Problem;
use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, Severity};
use crate::scene::Change;
use crate::source::HashMap;

/// What makes two problems one, wherever an edit has moved it.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    code: &'static str,
    severity: Severity,
    file: String,
    message: String,
}

pub(super) fn differing(analyses: [&Analysis; 2], names: &FileNames) -> Vec<Problem> {
    let likeness = |side: usize, problem: &Diagnostic| {
        let path = analyses[side].files.get(problem.span.file).map_or("", |file| &file.path);
        let message = names.in_message(side, &problem.message);
        Likeness { code: problem.code.name, severity: problem.severity, file: names.name(side, path).into(), message }
    };
    // Tells apart problems in the same words.
    let excerpt = |side: usize, problem: &Diagnostic| {
        let file = analyses[side].files.get(problem.span.file)?;
        file.text.get(..problem.span.range().end)?.lines().next_back().map(str::trim)
    };
    let mut problems: Vec<Problem> = Vec::new();
    for (side, change) in [(1, Change::Added), (0, Change::Removed)] {
        let mut others = HashMap::<Likeness, Vec<Option<&str>>>::default();
        for problem in &analyses[1 - side].diagnostics {
            others.entry(likeness(1 - side, problem)).or_default().push(excerpt(1 - side, problem));
        }
        let mut unmatched = Vec::from_iter(&analyses[side].diagnostics);
        for must_look_alike in [true, false] {
            unmatched.retain(|problem| {
                let Some(excerpts) = others.get_mut(&likeness(side, problem)) else { return true };
                let twin = excerpts.iter().position(|other| !must_look_alike || *other == excerpt(side, problem));
                twin.map(|twin| excerpts.swap_remove(twin)).is_none()
            });
        }
        let mut listed = HashMap::<(&str, String), usize>::default();
        for problem in unmatched {
            let Likeness { code, severity, message, .. } = likeness(side, problem);
            let index = *listed.entry((code, message.clone())).or_insert(problems.len());
            if let Some(first) = problems.get_mut(index) {
                first.others += 1;
                continue;
            }
            let span = problem.span;
            let file = analyses[side].files.get(span.file);
            let line = file.map_or(1, |file| file.position(span.start).line);
            let file = file.map_or("", |file| names.inside_folder(side, &file.path)).into();
            problems.push(Problem { change, severity, code: code.into(), message, file, line, span, others: 0 });
        }
    }
    problems
}
