//! The problems that only one version has.

use super::files::FileNames;
use super::model::Problem;
use crate::analysis::Analysis;
use crate::diagnostic::fold::{Fold, fold};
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
        for mut problem in listed(analyses[side], unmatched, change) {
            problem.message = names.in_message(side, &problem.message);
            problem.file = names.inside_folder(side, &problem.file).into();
            problems.push(problem);
        }
    }
    problems
}

/// The errors of a new version that cannot be compared.
pub fn errors(analysis: &Analysis) -> Vec<Problem> {
    listed(analysis, analysis.diagnostics.iter().filter(|problem| problem.is_error()).collect(), Change::Added)
}

fn listed(analysis: &Analysis, diagnostics: Vec<&Diagnostic>, change: Change) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Fold { severity, lead, others, .. } in fold(diagnostics.into_iter().enumerate()) {
        let file = analysis.files.get(lead.span.file);
        problems.push(Problem {
            change,
            severity,
            code: lead.code.name.into(),
            message: lead.message.clone(),
            file: file.map_or("", |file| &file.path).into(),
            line: file.map_or(1, |file| file.position(lead.span.start).line),
            span: lead.span,
            others: others.len(),
        });
    }
    problems
}
