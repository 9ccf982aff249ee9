//! Problems as a list to read in a terminal: one for each cause, with the errors last, where the screen ends.

use super::terminal::{Excerpts, printable};
use crate::analysis::Analysis;
use crate::diagnostic::fold::{Fold, count_by_severity, fold};
use crate::diagnostic::{Diagnostic, Severity};

/// Of a longer list, only this many errors get an excerpt, and each other problem one line.
const MOST_IN_FULL: usize = 10;
const MOST_OTHER_PLACES: usize = 5;

pub struct Listing<'a> {
    analyses: &'a [Analysis],
    /// For each analysis.
    folds: Vec<Vec<Fold<'a>>>,
    /// Whether to leave nothing out.
    is_full: bool,
}

impl<'a> Listing<'a> {
    pub fn new(analyses: &'a [Analysis], is_full: bool) -> Self {
        let folds = analyses.iter().map(|analysis| fold(analysis.diagnostics.iter().enumerate())).collect();
        Self { analyses, folds, is_full }
    }

    fn is_crowded(&self) -> bool {
        !self.is_full && self.folds.iter().map(Vec::len).sum::<usize>() > MOST_IN_FULL
    }

    fn most_other_places(&self) -> usize {
        if self.is_full { usize::MAX } else { MOST_OTHER_PLACES }
    }

    pub fn problems(&self) -> String {
        let is_crowded = self.is_crowded();
        let mut excerpts: Vec<Excerpts> = self.analyses.iter().map(Excerpts::new).collect();
        let mut lines = String::new();
        let mut paragraphs = Vec::new();
        for severity in [Severity::Note, Severity::Warning, Severity::Error] {
            for (index, analysis) in self.analyses.iter().enumerate() {
                for fold in self.folds[index].iter().filter(|fold| fold.severity == severity) {
                    if is_crowded && (severity != Severity::Error || paragraphs.len() == MOST_IN_FULL) {
                        lines += &one_line(analysis, fold);
                    } else {
                        let others = self.other_places(analysis, fold);
                        paragraphs.push(excerpts[index].render(fold.lead, severity, others) + "\n\n");
                    }
                }
            }
        }
        if !lines.is_empty() {
            lines.push('\n');
        }
        lines + &paragraphs.concat()
    }

    fn other_places(&self, analysis: &Analysis, fold: &Fold) -> Option<String> {
        if fold.others.is_empty() {
            return None;
        }
        let mut text = format!("{}:", fold.others_in_words());
        for other in fold.others.iter().take(self.most_other_places()) {
            let mut line = place(analysis, other);
            if other.message != fold.lead.message {
                line += &format!(": {}", other.message);
            }
            text += &format!("\n{}", printable(&line));
        }
        if fold.others.len() > self.most_other_places() {
            text += &format!("\nand {} more", fold.others.len() - self.most_other_places());
        }
        Some(text)
    }

    pub fn counts(&self, checked: &str) -> String {
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let [errors, warnings, notes] = count_by_severity(self.folds.iter().flatten());
        let counts = [counted(errors, "error"), counted(warnings, "warning"), counted(notes, "note")];
        format!("{checked}: {}", counts.join(", "))
    }

    pub fn summary(&self, checked: &str) -> String {
        let mut summary = self.counts(checked);
        if self.is_crowded() || self.folds.iter().flatten().any(|fold| fold.others.len() > self.most_other_places()) {
            summary += ". Add --full for every excerpt and place.";
        }
        summary + "\n"
    }
}

fn place(analysis: &Analysis, problem: &Diagnostic) -> String {
    let Some(file) = analysis.files.get(problem.span.file) else { return String::new() };
    let position = file.position(problem.span.start);
    format!("{}:{}:{}", file.path, position.line, position.column)
}

fn one_line(analysis: &Analysis, fold: &Fold) -> String {
    let problem = fold.lead;
    let mut line =
        format!("{}: {}[{}]: {}", place(analysis, problem), fold.severity.name(), problem.code.name, problem.message);
    if !fold.others.is_empty() {
        line += &format!(" (and {})", fold.others_in_words());
    }
    printable(&line) + "\n"
}
