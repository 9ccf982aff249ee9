//! Diagnostics for the problems list and an editor's margin, and the text that a fix gives.

use serde::{Deserialize, Serialize};

use super::{Place, Query, Service};
use crate::analysis::Analysis;
use crate::checks;
use crate::diagnostic::fold::{Fold, count_by_severity, fold};
use crate::diagnostic::{Diagnostic, Severity};
use crate::explain::Change;
use crate::source::{FileMap, Span, Text, TextRange};

#[derive(Serialize, Deserialize)]
pub struct GetProblems {
    /// Whether to list errors, warnings and notes.
    pub severities: [bool; 3],
    /// Only those in this file.
    pub path: Option<Text>,
    pub limit: usize,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Problems {
    pub listed: Vec<Problem>,
    /// How many the limit leaves out.
    pub more: usize,
    /// Errors, warnings and notes, whichever are listed.
    pub counts: [usize; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// For [`ApplyFix`].
    pub index: usize,
    pub severity: Severity,
    pub code: String,
    pub message: String,
    pub hint: Option<String>,
    pub place: Place,
    pub related: Vec<(String, Place)>,
    /// The resources that lead from the root to the stack with the problem.
    pub chain: Vec<(String, Place)>,
    pub fixes: Vec<String>,
    /// Values under which it appears.
    pub witness: Option<Change>,
    /// Such as "3 more places"; empty if it has only one.
    pub others_title: String,
    /// The first of those places, each with its message if that differs.
    pub others: Vec<(String, Place)>,
    /// How many more there are.
    pub others_left_out: usize,
}

/// The editor marks the rest.
const MOST_OTHERS: usize = 100;

impl Problem {
    fn of(analysis: &Analysis, fold: &Fold) -> Self {
        let diagnostic = fold.lead;
        let place = |span: &Span| Place::of(analysis, *span);
        let witness = match (&diagnostic.witness[..], &diagnostic.witness_defaults[..]) {
            ([], []) => None,
            ([], defaults) => Some(Change::of_defaults(analysis, defaults)),
            (values, _) => Some(Change::of_root(analysis, values)),
        };
        let other = |problem: &&Diagnostic| {
            let message = if problem.message == diagnostic.message { "" } else { &problem.message };
            (message.to_owned(), place(&problem.span))
        };
        Self {
            index: fold.index,
            severity: fold.severity,
            code: diagnostic.code.name.into(),
            message: diagnostic.message.clone(),
            hint: diagnostic.hint.clone(),
            place: place(&diagnostic.span),
            related: diagnostic.related.iter().map(|(span, message)| (message.clone(), place(span))).collect(),
            chain: diagnostic.stack_path.iter().map(|(name, span)| (name.to_string(), place(span))).collect(),
            fixes: diagnostic.fixes.iter().map(|fix| fix.title.clone()).collect(),
            witness,
            others_title: if fold.others.is_empty() { String::new() } else { fold.others_in_words() },
            others: fold.others.iter().take(MOST_OTHERS).map(other).collect(),
            others_left_out: fold.others.len().saturating_sub(MOST_OTHERS),
        }
    }
}

/// Each with its index. An empty root is a place to paste into, not a mistake.
fn in_file<'a>(analysis: &'a Analysis, path: Option<&str>) -> impl Iterator<Item = (usize, &'a Diagnostic)> + use<'a> {
    let wanted = path.map(|path| analysis.files.find(path).map(|file| file.id));
    let blank = |span: Span| analysis.files.get(span.file).is_some_and(|file| file.text.trim().is_empty());
    analysis.diagnostics.iter().enumerate().filter(move |(_, diagnostic)| {
        wanted.is_none_or(|file| file == Some(diagnostic.span.file))
            && !(analysis.root.is_none() && blank(diagnostic.span))
    })
}

impl Query for GetProblems {
    type Answer = Problems;

    fn answer(self, service: &mut Service) -> Problems {
        let analysis = service.current();
        let folds = fold(in_file(&analysis, self.path.as_deref()));
        let wanted: Vec<&Fold> = folds.iter().filter(|fold| self.severities[fold.severity as usize]).collect();
        Problems {
            listed: wanted.iter().take(self.limit).map(|fold| Problem::of(&analysis, fold)).collect(),
            more: wanted.len().saturating_sub(self.limit),
            counts: count_by_severity(&folds),
        }
    }
}

/// The problems in the file at this path, to underline in its text.
pub struct GetMarks(pub Text);

#[derive(Debug, Serialize)]
pub struct Mark {
    /// For [`ApplyFix`].
    pub index: usize,
    pub range: TextRange,
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub hint: Option<String>,
    pub fixes: Vec<String>,
}

impl Query for GetMarks {
    type Answer = Vec<Mark>;

    fn answer(self, service: &mut Service) -> Vec<Mark> {
        const MOST_MARKS: usize = 1000;
        let analysis = service.current();
        let mark = |(index, problem): (usize, &Diagnostic)| Mark {
            index,
            range: Place::of(&analysis, problem.span).range,
            severity: problem.severity,
            code: problem.code.name,
            message: problem.message.clone(),
            hint: problem.hint.clone(),
            fixes: problem.fixes.iter().map(|fix| fix.title.clone()).collect(),
        };
        in_file(&analysis, Some(&self.0)).take(MOST_MARKS).map(mark).collect()
    }
}

/// The files as a problem's fix leaves them. The title guards against a list that has since changed.
#[derive(Serialize, Deserialize)]
pub struct ApplyFix {
    pub index: usize,
    pub title: String,
}

impl Query for ApplyFix {
    type Answer = Result<FileMap, String>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.current();
        let fixes = analysis.diagnostics.get(self.index).map_or(&[][..], |problem| &problem.fixes);
        let fix = fixes.iter().find(|fix| fix.title == self.title);
        edited_files(&analysis, &fix.ok_or("The text has changed, and that fix no longer applies.")?.edits)
    }
}

pub(super) const COMPUTED_BY_JINJA: &str = "Some of that text is computed by Jinja, so edit its source.";

/// The whole text of each file that the edits touch.
pub(super) fn edited_files(analysis: &Analysis, edits: &[(Span, String)]) -> Result<FileMap, String> {
    let edits = &analysis.edits_at_origin(edits).ok_or(COMPUTED_BY_JINJA)?;
    let mut files = FileMap::new();
    for (span, _) in edits {
        let file = analysis.files.get(span.file).ok_or("A file to change is gone.")?;
        files.entry(file.path.clone()).or_insert_with(|| checks::edits::apply(file, edits).into());
    }
    Ok(files)
}
