//! The problems that a link's sender saw, and that only the withheld values show.

use super::{Analysis, Request};
use crate::checks;
use crate::diagnostic::Diagnostic;
use crate::secrets::SentProblem;
use crate::source::{File, Span};

pub(super) fn add(analysis: &mut Analysis, request: &Request) {
    for sent in &request.withheld.problems {
        let is_retyped =
            |name: &String| request.values.contains_key(name) && sent.message.contains(&format!("`{name}`"));
        if request.withheld.values.iter().any(is_retyped) {
            continue;
        }
        let Some(code) = checks::all_codes().find(|code| code.name == sent.code) else { continue };
        let Some(span) = analysis.files.find(&sent.path).and_then(|file| place(file, sent)) else { continue };
        let hint = format!("The sender's withheld values show this. {}", sent.hint.as_deref().unwrap_or_default());
        let problem = Diagnostic::new(sent.severity, code, span, sent.message.clone());
        analysis.diagnostics.push(problem.with_hint(hint.trim_end()));
    }
}

fn place(file: &File, sent: &SentProblem) -> Option<Span> {
    let line = file.text.lines().filter(|line| *line == sent.line).nth(sent.repeats)?.trim();
    let start = line.as_ptr().addr() - file.text.as_ptr().addr();
    Some(Span::new(file.id, start..start + line.len()))
}
