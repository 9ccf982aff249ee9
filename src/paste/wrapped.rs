//! The template inside what `aws cloudformation get-template` prints: a map for JSON, one long string for YAML.

use super::cleaned::{Cleaned, Clutter};
use crate::source::File;
use crate::yaml::{self, Node};

const BODY: &str = "TemplateBody";

pub(super) fn unwrap(file: &File) -> Option<Cleaned<'_>> {
    // With `--query TemplateBody` there is only the string.
    let is_bare_string = file.text.trim_start_matches('\u{feff}').starts_with('"');
    if !is_bare_string && !file.text.contains(BODY) {
        return None;
    }
    let root = yaml::parse(file.id, &file.text).root?;
    if root.get("Parameters").is_some() || root.get("Resources").is_some() {
        return None;
    }
    let body = if root.as_map().is_some() { root.get(BODY)? } else { &root };
    let source = file.slice(body.span);
    let (text, quoting) = match body.as_str() {
        Some(text) if text.contains("Resources") => (text.to_owned(), source.chars().next()?),
        None if body.as_map().is_some() => (dedented(file, body), ' '),
        _ => return None,
    };
    let opening = match quoting {
        '"' | '\'' => 1,
        '|' | '>' => source.find('\n')?,
        _ => 0,
    };
    let runs = align(&text, &source[opening..], body.span.start as usize + opening, quoting);
    Some(Cleaned::of_runs(file, text, runs, Clutter::Wrapper))
}

/// The template inside a wrapper, padded with spaces so that each word has the offset that it has in the file.
pub fn unwrapped_in_place(file: &File) -> Option<String> {
    let cleaned = unwrap(file)?;
    let text = &cleaned.text;
    let mut padded = String::new();
    let mut blanks_start = 0;
    for (here, character) in text.char_indices().filter(|(_, character)| !character.is_ascii_whitespace()) {
        let blanks = &text[blanks_start..here];
        blanks_start = here + character.len_utf8();
        // A closing quote stays next to its text, in the place of the backslash that escapes it.
        let closes = character == '"' && blanks.is_empty() && !padded.ends_with(['[', '{', ',', ':']);
        let room = if closes { 0 } else { (cleaned.span(here..here).start as usize).saturating_sub(padded.len()) };
        let blanks = &blanks[..blanks.len().min(room)];
        padded.extend(std::iter::repeat_n(' ', room - blanks.len()));
        padded += blanks;
        padded.push(character);
    }
    (padded.len() <= file.text.len()).then_some(padded)
}

fn dedented(file: &File, map: &Node) -> String {
    let source = file.slice(map.span);
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let first_line = file.text[..map.span.start as usize].rsplit('\n').next().unwrap_or_default();
    let margin = indentation(first_line);
    source.lines().flat_map(|line| [&line[indentation(line).min(margin)..], "\n"]).collect()
}

/// Where each run of `text` is written in `source`, which starts at `start` in the file. Quoting, folding and
/// indentation change the blanks, so only the other characters are matched up.
fn align(text: &str, source: &str, start: usize, quoting: char) -> Vec<(usize, usize)> {
    let mut runs: Vec<(usize, usize)> = vec![(0, start)];
    let mut rest = source;
    for (here, character) in text.char_indices().filter(|(_, character)| !character.is_ascii_whitespace()) {
        rest = skip_blanks(rest, quoting);
        let length = match (quoting, rest.as_bytes()) {
            ('"', [b'\\', b'u', ..]) if character.len_utf16() == 2 => 12,
            ('"', [b'\\', b'u', ..]) => 6,
            ('"', [b'\\', b'U', ..]) => 10,
            ('"', [b'\\', b'x', ..]) => 4,
            ('"', [b'\\', ..]) | ('\'', [b'\'', ..]) => 2,
            _ => character.len_utf8(),
        };
        rest = &rest[rest.ceil_char_boundary(length.min(rest.len()))..];
        // An escape is matched by its end, so that a span which ends with one covers it whole.
        let there = (start + source.len() - rest.len()).saturating_sub(character.len_utf8());
        if runs.last().is_some_and(|(run_here, run_there)| run_there + here - run_here != there) {
            runs.push((here, there));
        }
    }
    runs
}

fn skip_blanks(mut source: &str, quoting: char) -> &str {
    loop {
        source = source.trim_ascii_start();
        match source.as_bytes() {
            [b'\\', b'n' | b'r' | b't' | b'f' | b' ' | b'\r' | b'\n', ..] if quoting == '"' => source = &source[2..],
            _ => return source,
        }
    }
}
