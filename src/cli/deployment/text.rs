//! A diagnosis for a terminal.

use super::wording::{self, joined};
use crate::cli::terminal::printable;
use crate::deployment::{Cause, Diagnosis, Row, duration_text};
use crate::export::timeline::{label, outline};
use crate::scene::text::{count, shortened};

const BAR_WIDTH: u64 = 32;
const WIDEST_NAME: usize = 40;

/// `most` is the length of the timeline. Lists are shorter.
pub fn text(diagnosis: &Diagnosis, most: usize) -> String {
    let most_listed = most / 4;
    let mut parts = vec![vec![diagnosis.operation().title()]];
    parts[0].extend(diagnosis.reason.lines().map(|line| format!("  {line}")));
    parts.extend(diagnosis.causes.iter().take(most_listed).map(cause));
    if diagnosis.causes.len() > most_listed {
        parts.push(vec![format!(
            "And {}; --all shows them.",
            count(diagnosis.causes.len() - most_listed, "later cause")
        )]);
    }
    let mut lists = Vec::new();
    for (heading, paths) in wording::lists(diagnosis) {
        lists.push(format!("{heading}: {}", joined(&paths, ", ", most_listed, str::to_owned)));
    }
    let undo_failures = wording::undo_failures(diagnosis);
    for (path, reason) in undo_failures.iter().take(most_listed) {
        lists.push(format!("Could not be undone: {path}"));
        lists.extend(reason.lines().map(|line| format!("  {line}")));
    }
    parts.push(lists);
    parts.push(timeline(diagnosis, most));
    parts.push(pace(diagnosis, most));
    parts.push(operations(diagnosis, most_listed));
    parts.push(diagnosis.notes.iter().map(|note| format!("note: {note}")).collect());

    let mut paragraphs = Vec::new();
    for lines in parts.iter().filter(|lines| !lines.is_empty()) {
        paragraphs.push(String::from_iter(lines.iter().map(|line| printable(line.trim_end()) + "\n")));
    }
    paragraphs.join("\n")
}

fn cause(cause: &Cause) -> Vec<String> {
    let about = [cause.resource_type.as_str(), &cause.status];
    let about = Vec::from_iter(about.into_iter().filter(|word| !word.is_empty())).join(", ");
    let mut lines = vec![format!("Cause: {} ({about})", cause.path)];
    lines.extend(cause.reason.lines().map(|line| format!("  {}", line.replace('\t', "    "))));
    lines.extend(cause.place.iter().map(|place| format!("  --> {}", wording::place(place))));
    for input in &cause.inputs {
        let kind = if input.is_parameter { "parameter " } else { "" };
        lines.push(format!("      {kind}{}: {}", input.name, input.value));
    }
    lines
}

fn timeline(diagnosis: &Diagnosis, most: usize) -> Vec<String> {
    let rows = outline(diagnosis, most);
    // `--all` cuts nothing short.
    let widest = WIDEST_NAME.max(most);
    let name = |row: &Row| "  ".repeat(row.depth) + &shortened(&row.title, widest);
    let width = rows.iter().map(|row| name(row).chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    if diagnosis.span > 0 {
        lines.push(format!("  {:width$}  0{:>2$}", "", duration_text(diagnosis.span), BAR_WIDTH as usize - 1));
    }
    for row in &rows {
        let mark = if row.is_critical { '*' } else { ' ' };
        let bar = if diagnosis.span > 0 { bar(row, diagnosis.span) + "  " } else { String::new() };
        lines.push(format!("{mark} {:width$}  {bar}{}", name(row), label(row)));
    }
    if rows.len() < diagnosis.rows.len() {
        let hidden = count(diagnosis.rows.len() - rows.len(), "more resource");
        lines.push(format!("  And {hidden}; --all shows them. In all: {}.", wording::tally(diagnosis)));
    }
    lines
}

fn bar(row: &Row, span: u64) -> String {
    let mut cells = [if row.start.or(row.end).is_some() { '·' } else { ' ' }; BAR_WIDTH as usize];
    let mut fill = |start: Option<u64>, end: Option<u64>, letter: char| {
        let Some(start) = start.or(end) else { return };
        let cell = |time: u64| ((time * BAR_WIDTH + span / 2) / span).min(BAR_WIDTH) as usize;
        let first = cell(start).min(cells.len() - 1);
        cells[first..cell(end.unwrap_or(span)).max(first + 1)].fill(letter);
    };
    fill(row.start, row.end, '█');
    if let Some(undo) = &row.undo {
        fill(undo.start, undo.end, '░');
    }
    cells.iter().collect()
}

fn pace(diagnosis: &Diagnosis, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let path = Vec::from_iter(diagnosis.critical_path.iter().map(String::as_str));
    if !path.is_empty() {
        lines.push(format!("* Critical path: {}", joined(&path, " → ", most, str::to_owned)));
    }
    for saving in diagnosis.savings.iter().take(most / 8) {
        lines.push(format!("  {}", saving.sentence()));
        lines.extend(saving.place.iter().map(|place| format!("  --> {}", wording::place(place))));
    }
    lines
}

fn operations(diagnosis: &Diagnosis, most: usize) -> Vec<String> {
    let all = &diagnosis.operations;
    if all.len() == 1 {
        return Vec::new();
    }
    let mut lines =
        vec![format!("This is operation {} of {}; --operation NUMBER shows another:", diagnosis.shown + 1, all.len())];
    for (index, operation) in all.iter().enumerate().skip(all.len().saturating_sub(most)) {
        let started = operation.started.as_ref().map(|time| format!("{time}  ")).unwrap_or_default();
        lines.push(format!("  {}  {started}{}", index + 1, operation.title()));
    }
    lines
}
