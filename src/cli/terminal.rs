//! Problems for a terminal. Template text cannot send it commands, and secrets are masked in excerpts.

use std::io::IsTerminal;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::listing::Listing;
use super::output;
use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::project::is_project_file;
use crate::secrets::Blanked;
use crate::source::{FileId, HashMap, Span};
use crate::value::Value;

/// Bytes of a long line shown on each side of a problem.
const CONTEXT_BYTES: usize = 200;
/// Related places beyond these are left to the JSON formats.
const MOST_RELATED: usize = 20;

fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line, with control and direction characters written as escapes.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(
            |character| {
                if is_unprintable(character) { character.escape_default().to_string() } else { character.into() }
            },
        )
        .collect()
}

/// JSON escapes the controls below a space itself; terminals obey some above it too.
pub fn escape_json_controls(json: String) -> String {
    let risky = |character: char| character > '~' && is_unprintable(character);
    if !json.contains(risky) {
        return json;
    }
    json.chars()
        .map(|character| if risky(character) { format!("\\u{:04x}", u32::from(character)) } else { character.into() })
        .collect()
}

/// For commands that do not list problems: that an input was not taken as it was given is told all the same.
pub fn warn_of_reading(analysis: &Analysis) {
    for problem in &analysis.diagnostics {
        let path = analysis.files.get(problem.span.file).map_or("", |file| &file.path);
        if crate::paste::tells_of_reading(problem) || problem.is(&codes::PROJECT_FILE) {
            output::tell(&printable(&format!("{}: {path}: {}", problem.severity.name(), problem.message)));
        } else if problem.is(&codes::OVERRIDDEN_VALUE) {
            output::tell(&printable(&format!("warning: {}", problem.message)));
        }
    }
}

pub fn problems(analysis: &Analysis) -> String {
    Listing::new(std::slice::from_ref(analysis), false).problems()
}

/// Draws the problems of one analysis, each with the lines that it is about.
pub struct Excerpts<'a> {
    analysis: &'a Analysis,
    texts: HashMap<FileId, Blanked>,
}

impl<'a> Excerpts<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        Self { analysis, texts: HashMap::default() }
    }

    /// `last_note` must be printable already.
    pub fn render(&mut self, problem: &'a Diagnostic, severity: Severity, last_note: Option<String>) -> String {
        let coloured =
            std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        let group = group(problem, severity, self.analysis, &mut self.texts);
        renderer.render(&[group.elements(last_note.map(|note| Level::NOTE.message(note)))])
    }
}

fn group<'a>(
    problem: &'a Diagnostic,
    severity: Severity,
    analysis: &'a Analysis,
    texts: &mut HashMap<FileId, Blanked>,
) -> Group<'a> {
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut excerpt = |span: Span, kind: AnnotationKind, label: Option<&String>| {
        let file = analysis.files.get(span.file)?;
        // Any part of its line may be a secret that does not belong there.
        if is_project_file(&file.path) {
            let place = file.position(span.start);
            let origin = Origin::path(printable(&file.path)).line(place.line as usize);
            return Some(Element::from(origin.char_column(place.column as usize)));
        }
        let (line, marked) = line_at(texts.entry(file.id).or_insert_with(|| analysis.secrets.blank(file)), span);
        let snippet =
            Snippet::source(line).line_start(file.position(span.start).line as usize).path(printable(&file.path));
        Some(snippet.annotation(kind.span(marked).label(label.map(|label| printable(label)))).into())
    };
    let primary = excerpt(problem.span, AnnotationKind::Primary, None);
    let related = problem
        .related
        .iter()
        .take(MOST_RELATED)
        .filter_map(|(span, label)| excerpt(*span, AnnotationKind::Context, Some(label)));
    let path: Vec<&str> = problem.stack_path.iter().map(|(name, _)| &**name).collect();
    let values: Vec<String> =
        problem.witness.iter().map(|(name, value): &(_, Value)| format!("{name}={}", value.preview(100))).collect();
    let notes = [("in the nested stack ", path.join("/")), ("happens with ", values.join(", "))]
        .into_iter()
        .filter(|(_, text)| !text.is_empty());
    Group::with_title(level.primary_title(printable(&problem.message)).id(problem.code.name))
        .elements(primary.into_iter().chain(related))
        .elements(notes.map(|(lead, text)| Level::NOTE.message(printable(&format!("{lead}{text}")))))
        .elements(problem.hint.iter().map(|hint| Level::HELP.message(printable(hint))))
}

/// The line on which a span starts, and the span's place in it.
fn line_at(text: &Blanked, span: Span) -> (String, std::ops::Range<usize>) {
    let (lines, place) = text.excerpt(span.range(), CONTEXT_BYTES);
    let line = lines.split(['\n', '\r']).next().unwrap_or_default();
    let shown =
        |end: usize| line[..end.min(line.len())].replace(|letter| letter != '\t' && is_unprintable(letter), "\u{fffd}");
    (shown(line.len()), shown(place.start).len()..shown(place.end).len())
}
