//! Problems as the workflow commands that GitHub Actions turns into annotations.

use std::path::Path;

use crate::analysis::Analysis;
use crate::cli::boundary::{absolute, work_tree};
use crate::cli::input::with_slashes;
use crate::cli::terminal::printable;
use crate::diagnostic::{Diagnostic, Severity};

/// GitHub shows only the first few, so errors come first.
pub fn annotations(analyses: &[Analysis]) -> String {
    let problems = analyses.iter().flat_map(|analysis| analysis.diagnostics.iter().map(move |one| (one, analysis)));
    let mut problems = Vec::from_iter(problems);
    problems.sort_by_key(|(problem, _)| problem.severity);
    let top = work_tree(Path::new("."));
    problems.into_iter().map(|(problem, analysis)| annotation(problem, analysis, top.as_deref())).collect()
}

fn annotation(problem: &Diagnostic, analysis: &Analysis, top: Option<&Path>) -> String {
    let level = if problem.severity == Severity::Note { "notice" } else { problem.severity.name() };
    let mut properties = String::new();
    if let Some(file) = analysis.files.get(problem.span.file) {
        let whole = absolute(Path::new(&*file.path));
        let path = top.and_then(|top| whole.strip_prefix(top).ok()).map_or(file.path.to_string(), with_slashes);
        let start = file.position(problem.span.start);
        let end = file.position(problem.span.end);
        let path = escaped(&path).replace(':', "%3A").replace(',', "%2C");
        properties = format!("file={path},line={},endLine={},", start.line, end.line);
        // GitHub takes columns only within one line.
        if start.line == end.line {
            properties += &format!("col={},endColumn={},", start.column, end.column);
        }
    }
    let lines = Vec::from_iter([&problem.message].into_iter().chain(&problem.hint).map(|line| escaped(line)));
    format!("::{level} {properties}title={}::{}\n", problem.code.name, lines.join("%0A"))
}

fn escaped(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}
