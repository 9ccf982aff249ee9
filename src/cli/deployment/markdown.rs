//! A diagnosis for a pull request or a job's summary.

use super::wording::{self, joined};
use crate::cli::docs::markdown::{prose, table};
use crate::deployment::{Cause, Diagnosis, duration_text};
use crate::export::timeline::{label, outline};
use crate::export::{code_span, harmless};
use crate::scene::text::count;

/// `most` is the length of the timeline. Lists are shorter.
pub fn markdown(diagnosis: &Diagnosis, most: usize) -> String {
    let most_listed = most / 4;
    let mut blocks = vec![format!("## {}", prose(&diagnosis.operation().title())), quoted(&diagnosis.reason)];
    blocks.extend(diagnosis.causes.iter().take(most_listed).flat_map(cause));
    if diagnosis.causes.len() > most_listed {
        blocks.push(format!("And {}.", count(diagnosis.causes.len() - most_listed, "later cause")));
    }
    let mut items = Vec::new();
    for (heading, paths) in wording::lists(diagnosis) {
        items.push(format!("- **{heading}:** {}", joined(&paths, ", ", most_listed, code_span)));
    }
    for (path, reason) in wording::undo_failures(diagnosis).iter().take(most_listed) {
        items.push(format!("- **Could not be undone:** {} {}", code_span(path), prose(reason)));
    }
    let path = Vec::from_iter(diagnosis.critical_path.iter().map(String::as_str));
    if !path.is_empty() {
        items.push(format!("- **Critical path:** {}", joined(&path, " → ", most, code_span)));
    }
    for saving in diagnosis.savings.iter().take(most / 8) {
        let place = saving.place.as_ref().map(|place| code_span(&wording::place(place))).unwrap_or_default();
        items.push(format!("  - {} {place}", prose(&saving.sentence())));
    }
    blocks.push(items.join("\n"));
    if !diagnosis.rows.is_empty() {
        blocks.extend(timeline(diagnosis, most));
    }
    if diagnosis.operations.len() > 1 {
        blocks.push(format!("This is operation {} of {} in the log.", diagnosis.shown + 1, diagnosis.operations.len()));
    }
    blocks.extend(diagnosis.notes.iter().map(|text| note(text)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn cause(cause: &Cause) -> Vec<String> {
    let mut about = vec![code_span(&cause.status)];
    if !cause.resource_type.is_empty() {
        about.push(code_span(&cause.resource_type));
    }
    about.extend(cause.place.iter().map(|place| format!("at {}", code_span(&wording::place(place)))));
    let mut blocks = vec![format!("### Cause: {}", code_span(&cause.path)), about.join(", "), quoted(&cause.reason)];
    let mut rows = Vec::new();
    for input in &cause.inputs {
        let kind = if input.is_parameter { "parameter " } else { "" };
        rows.push([format!("{kind}{}", code_span(&input.name)), code_span(&input.value)]);
    }
    if !rows.is_empty() {
        blocks.push(table(["Input", "Value"], &rows));
    }
    blocks
}

fn timeline(diagnosis: &Diagnosis, most: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for row in outline(diagnosis, most) {
        let name = if row.is_critical { format!("**{}**", code_span(&row.path)) } else { code_span(&row.path) };
        rows.push([name, row.start.map(duration_text).unwrap_or_default(), prose(&label(row))]);
    }
    let mut blocks = vec![
        format!("<details><summary>{}</summary>", wording::tally(diagnosis)),
        table(["Resource", "Began at", "Result"], &rows),
    ];
    if rows.len() < diagnosis.rows.len() {
        blocks.push(format!("And {}.", count(diagnosis.rows.len() - rows.len(), "more resource")));
    }
    blocks.push("</details>".into());
    blocks
}

/// A code block whose fence is longer than any inside it.
fn quoted(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let lines = text.lines().map(|line| String::from_iter(line.replace('\t', "    ").chars().map(harmless)) + "\n");
    format!("{fence}text\n{}{fence}", String::from_iter(lines))
}

/// A note has commands between backticks.
fn note(text: &str) -> String {
    let mut shown = String::from(">");
    for (index, piece) in text.split('`').enumerate() {
        if index % 2 == 1 || !piece.starts_with('.') {
            shown.push(' ');
        }
        shown += &if index % 2 == 1 { code_span(piece) } else { prose(piece) };
    }
    shown
}
