//! What a link carries in place of its secrets: the tests, counts and problems that they decide.

use super::{Extras, Snapshot};
use crate::analysis::{Analysis, Analyzer};
use crate::diagnostic::Diagnostic;
use crate::secrets::{Reason, SentProblem};
use crate::source::HashSet;

pub(super) fn add(snapshot: &mut Snapshot, sender: &Analysis, extras: &Extras) {
    if let Some(root) = &sender.root {
        snapshot.request.withheld.answers = root.answers().into();
    }
    let recipient = analyze_as_received(snapshot, sender, extras);
    let seen: HashSet<_> = recipient.diagnostics.iter().map(|problem| (problem.code.name, &problem.message)).collect();
    for problem in &sender.diagnostics {
        if !seen.contains(&(problem.code.name, &problem.message)) {
            snapshot.request.withheld.problems.extend(sent(problem, sender, extras));
        }
    }
}

fn analyze_as_received(snapshot: &Snapshot, sender: &Analysis, extras: &Extras) -> Analysis {
    let mut analyzer = Analyzer::default();
    analyzer.catalog = sender.catalog.clone();
    analyzer.aws_catalog = sender.aws_catalog.clone();
    for (path, text) in &snapshot.files {
        analyzer.files.set(path, text);
    }
    // There is no Jinja renderer here, so the sender's renderings stand in.
    for file in sender.renderings.keys().filter_map(|id| sender.files.get(*id)) {
        analyzer.files.set(&file.path, sender.secrets.withhold(file, &extras.values).text());
    }
    analyzer.analyze(&snapshot.request)
}

fn sent(problem: &Diagnostic, sender: &Analysis, extras: &Extras) -> Option<SentProblem> {
    let file = sender.files.get(problem.span.file)?;
    let place = problem.span.range();
    // Such a value is not sealed, so a message may quote it.
    let is_about_undeclared = sender.secrets.omissions(file).iter().any(|omission| {
        omission.reason == Reason::Undeclared && omission.range.start < place.end && place.start < omission.range.end
    });
    if is_about_undeclared && !problem.stops_reading() {
        return None;
    }
    let blanked = sender.secrets.withhold(file, &extras.values);
    let number = blanked.text()[..blanked.place(place).start].matches('\n').count();
    let line = blanked.text().lines().nth(number)?;
    Some(SentProblem {
        code: problem.code.name.into(),
        severity: problem.severity,
        message: problem.message.clone(),
        hint: problem.hint.clone(),
        path: file.path.to_string(),
        line: line.into(),
        repeats: blanked.text().lines().take(number).filter(|earlier| *earlier == line).count(),
    })
}
