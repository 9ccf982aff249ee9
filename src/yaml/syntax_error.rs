//! libyaml's complaints in plain words, with the likely cause.

use super::builder::Builder;
use super::libyaml::SyntaxError;
use crate::diagnostic::{Diagnostic, codes};

/// A part of libyaml's wording, what it means, and what to do.
#[rustfmt::skip]
const MEANINGS: &[(&str, &str, &str)] = &[
    ("mapping values are not allowed", "This `:` is inside a value", "Check this line's indentation and the `:` on the line above, or put text that holds `: ` in quotes."),
    ("could not find expected ':'", "This line has no `:` after its key", "Add `:` and a space, or indent the line further if it continues the text above."),
    ("did not find expected key", "This does not line up with the keys before it", "Check the indentation, and any quotes on this line."),
    ("did not find expected '-'", "This does not line up with the list items before it", "Check the indentation, or start the line with `- `."),
    ("did not find expected ',' or ']'", "A `[` is not closed, or a comma is missing", "Add the `]` or the `,`."),
    ("did not find expected ',' or '}'", "A `{` is not closed, or a comma is missing", "Add the `}` or the `,`."),
    ("did not find expected node content", "A value is missing here", "Look for an unclosed bracket or an extra comma."),
    ("unexpected end of stream", "A quote is not closed", "Add the closing quote."),
    ("unknown escape character", "This backslash does not start an escape", "Write `\\\\`, or use single quotes."),
    ("cannot start any token", "A value cannot start with this character", "Put the value in quotes."),
    ("control characters", "A control character is not allowed in YAML", "Delete it. If every other character is one, the file is UTF-16: save it as UTF-8."),
    ("did not find expected <document start>", "This is indented less than the start of the file", "Check the indentation of the first lines."),
];

pub fn explain(error: &SyntaxError, text: &str, builder: &Builder) -> Diagnostic {
    let character_at = |offset: usize| {
        let start = text.floor_char_boundary(offset);
        builder.span(start..text.ceil_char_boundary(start + 1))
    };
    let begins_earlier = error.problem.contains("expected ':'") || error.problem.contains("end of stream");
    let offset = match &error.context {
        Some((_, start)) if begins_earlier => *start,
        _ => error.offset,
    };
    let on_tab = error.problem.contains("tab character") || text.as_bytes().get(offset) == Some(&b'\t');
    let meaning = MEANINGS.iter().find(|(part, ..)| error.problem.contains(part));
    let (message, hint) = match meaning {
        _ if on_tab => ("YAML does not allow a tab as indentation".into(), "Replace the tab with spaces."),
        Some((_, message, hint)) => (message.to_string(), *hint),
        None => (format!("Not valid YAML: {}", error.problem), "Check the indentation and quotes on this line."),
    };
    let problem = Diagnostic::error(&codes::SYNTAX, character_at(offset), message).with_hint(hint);
    match &error.context {
        Some((_, start)) if *start != offset => {
            problem.with_related(character_at(*start), "What was being read starts here")
        }
        _ => problem,
    }
}
