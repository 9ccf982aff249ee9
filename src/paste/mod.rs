//! Text as people paste it: with clutter around it, without its indentation, or not a template at all.
//!
//! A file that reads without an error never comes here. What does is read without being changed, and every span
//! points into the file as it is.

mod clean;
mod cleaned;
mod diff;
mod foreign;
mod lines;
mod outline;
#[cfg(test)]
mod tests;
mod words;
mod wrapped;

use std::rc::Rc;

pub use diff::{Edit, Patch};
pub use wrapped::unwrapped_in_place;

use self::cleaned::Cleaned;
use crate::diagnostic::{Diagnostic, codes};
use crate::source::{File, HashSet, Span};
use crate::template::{Reading, Template};
use crate::yaml::{self, Document, Entry, Node};

/// The most names that one message lists.
const MOST_NAMES: usize = 40;

/// What `read` makes of the document or, if that has errors, of the text without what pasting did to it.
pub fn read_template(
    file: &Rc<File>,
    document: Document,
    reading: Reading,
    read: &dyn Fn(Document) -> Result<Template, Vec<Diagnostic>>,
) -> Result<Template, Vec<Diagnostic>> {
    let plain = read(document);
    let problems = plain.as_ref().map_or_else(|problems| problems, |template| &template.diagnostics);
    // A macro may give meaning to any key, so a template with one reads without errors even when it is flat.
    let is_flat = plain.as_ref().is_ok_and(|template| template.tree.get("Type").is_some());
    if !(is_flat || problems.iter().any(Diagnostic::is_error))
        || problems.iter().any(|problem| problem.is(&codes::LIMIT))
    {
        return plain;
    }
    if plain.is_err()
        && let Some(unwrapped) = wrapped::unwrap(file)
    {
        let mut document = unwrapped.parse();
        document.diagnostics.push(announcement(file, &unwrapped));
        return read(document);
    }
    if let Some(patch) = Patch::read(&file.text) {
        return Err(patch.problems(file.id));
    }
    let has_version = plain.as_ref().is_ok_and(|template| template.tree.get(template.version.key()).is_some());
    if !has_version && let Some(problem) = foreign::identify(file, plain.is_ok()) {
        return Err(vec![problem]);
    }
    let Some((cleaned, mut document)) = clean::clean(file, &words::template_sections()) else {
        return outline::recover(file, &Cleaned::untouched(file), reading).map_or(plain, Ok);
    };
    if let Some(mut outline) = outline::recover(file, &cleaned, reading) {
        outline.diagnostics.push(announcement(file, &cleaned));
        return Ok(outline);
    }
    document.diagnostics.push(announcement(file, &cleaned));
    read(document)
}

/// [`yaml::parse`], for a pasted file whose top-level keys are `sections`.
pub fn parse(file: &File, sections: &[&str]) -> Document {
    let plain = yaml::parse(file.id, &file.text);
    let is_section = |section: &Entry<Node>| {
        let has_plain_keys = section.value.entries().iter().all(|entry| !entry.key.contains(lines::is_false_space));
        sections.contains(&&*section.key) && section.value.as_text().is_none() && has_plain_keys
    };
    let is_sound =
        plain.root.as_ref().is_some_and(|root| root.as_text().is_none() && root.entries().iter().all(is_section));
    if is_sound || plain.diagnostics.iter().any(|problem| problem.is(&codes::LIMIT)) {
        return plain;
    }
    clean::clean(file, sections).map_or(plain, |(cleaned, mut document)| {
        document.diagnostics.push(announcement(file, &cleaned));
        document
    })
}

/// The warning that a file was read without its clutter. Its fix is the cleaned text.
fn announcement(file: &File, cleaned: &Cleaned) -> Diagnostic {
    let start = cleaned.span(0..0);
    Diagnostic::warning(
        &codes::PASTED_TEXT,
        start,
        format!("The text came with {}, which heatscope left out", cleaned.clutter()),
    )
    .with_hint("Copying from a page or a terminal does this. The engine would refuse the file as it is.")
    .with_fix("Clean up the text", Span::new(file.id, 0..file.text.len()), &cleaned.text)
}

/// What a warning from this module says was left out, and the text without it.
pub fn clean_up(problem: &Diagnostic) -> Option<(&str, &str)> {
    if !problem.is(&codes::PASTED_TEXT) {
        return None;
    }
    let text = &problem.fixes.first()?.edits.first()?.1;
    Some((problem.message.split_once(" with ")?.1.rsplit_once(", which")?.0, text))
}

/// Whether a problem tells how a file was read, which matters also where problems are not listed.
pub fn tells_of_reading(problem: &Diagnostic) -> bool {
    [&codes::PASTED_TEXT, &codes::LOST_INDENTATION].iter().any(|code| problem.is(code))
}

/// Checks of an outline would be guesses, and a fix for cleaned text would not fit the file.
pub fn withhold_guesses(problems: &mut Vec<Diagnostic>) {
    let files = |code| -> HashSet<_> {
        problems.iter().filter(|problem| problem.is(code)).map(|problem| problem.span.file).collect()
    };
    let outlined = files(&codes::LOST_INDENTATION);
    let cleaned = files(&codes::PASTED_TEXT);
    problems.retain_mut(|problem| {
        if cleaned.contains(&problem.span.file) && !tells_of_reading(problem) {
            problem.fixes.clear();
        }
        tells_of_reading(problem) || !outlined.contains(&problem.span.file)
    });
}

/// "a, b and c".
pub(crate) fn listed(mut parts: Vec<String>) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}

/// The same, in backticks.
pub(crate) fn named(names: &[impl AsRef<str>]) -> String {
    let shown = names.iter().take(MOST_NAMES).map(|name| format!("`{}`", name.as_ref()));
    listed(shown.chain((names.len() > MOST_NAMES).then(|| format!("{} more", names.len() - MOST_NAMES))).collect())
}
