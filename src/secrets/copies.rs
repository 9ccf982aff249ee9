//! Literal copies of secret values in any text.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;
use aho_corasick::{Input, MatchKind};

use super::disguises::Disguises;
use crate::source::Text;
use crate::value::{Data, Value, python};
use crate::yaml;
use crate::yaml::outline::is_name_letter;

/// A shorter value would be found all over ordinary text.
pub const SHORTEST: usize = 4;
/// From this length on, a value that is no plain word is found inside other words too.
pub const DISTINCTIVE: usize = 6;

/// Each text to look for, with the name of the parameter whose value it is.
pub type Values = BTreeMap<Text, Text>;

#[derive(Debug, Default)]
pub struct Copies {
    pub values: Values,
    /// The entries of `values`, by the matcher's numbers.
    patterns: Vec<(Text, Text)>,
    matcher: Option<NFA>,
    /// Only a log needs these.
    pub disguises: OnceCell<Disguises>,
}

/// Such as `changeme`, `Database` or `my-app`, which may as well be a part of a name.
pub fn is_plain_word(text: &str) -> bool {
    const LONGEST: usize = 16;
    let is_plain = |letter: char| letter.is_ascii_lowercase() || matches!(letter, '_' | '-' | '.');
    let rest = text.strip_prefix(|first: char| first.is_ascii_uppercase()).unwrap_or(text);
    text.len() <= LONGEST && rest.chars().all(is_plain)
}

/// Adds a value with its lines, its items or entries, and the ways in which quotes spell it.
pub fn add_value(values: &mut Values, text: &str, name: &Text) {
    match yaml::parse_json(text) {
        Some(json) if json.depth() > 0 => add_leaves(values, &json, name),
        _ => {
            for piece in text.lines().chain(text.split(',')) {
                add_text(values, piece.trim(), name);
            }
        }
    }
}

fn add_leaves(values: &mut Values, value: &Value, name: &Text) {
    match value.data() {
        Data::List(items) => items.iter().for_each(|item| add_leaves(values, item, name)),
        Data::Map(entries) => entries.values().for_each(|item| add_leaves(values, item, name)),
        _ => add_text(values, &python::text(value), name),
    }
}

fn add_text(values: &mut Values, text: &str, name: &Text) {
    let is_ordinary = is_plain_word(text) || text.parse::<f64>().is_ok() || text.chars().all(char::is_alphabetic);
    let shortest = if is_ordinary { DISTINCTIVE } else { SHORTEST };
    if text.len() < shortest || !text.contains(char::is_alphanumeric) || text.contains(super::WITHHELD) {
        return;
    }
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    for spelling in [text, &escaped, &text.replace('\'', "''")] {
        values.entry(spelling.into()).or_insert_with(|| name.clone());
    }
}

impl Copies {
    pub fn of(values: Values) -> Self {
        let patterns: Vec<(Text, Text)> = values.clone().into_iter().collect();
        let mut matcher = None;
        if !patterns.is_empty() {
            let texts = patterns.iter().map(|(text, _)| text.as_bytes());
            matcher = NFA::builder().match_kind(MatchKind::LeftmostLongest).build(texts).ok();
        }
        Self { values, patterns, matcher, disguises: OnceCell::new() }
    }

    /// Each copy's place, in order, and its parameter's name.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, &Text)> {
        let mut copies = Vec::new();
        let Some(matcher) = &self.matcher else { return copies };
        for found in matcher.try_find_iter(Input::new(text)).into_iter().flatten() {
            let (value, name) = &self.patterns[found.pattern().as_usize()];
            let is_distinctive = value.len() >= DISTINCTIVE && !is_plain_word(value);
            if is_distinctive || stands_alone(text, found.range()) {
                copies.push((found.range(), name));
            }
        }
        copies
    }

    pub fn replace(&self, text: &str, replacement: &str) -> String {
        let mut replaced = String::new();
        let mut done = 0;
        for (copy, _) in self.find(text) {
            replaced += &text[done..copy.start];
            replaced += replacement;
            done = copy.end;
        }
        replaced + &text[done..]
    }
}

/// Whether it is no part of a longer name, path or type. It may follow a flag, as in `mysql -psecret`.
fn stands_alone(text: &str, range: Range<usize>) -> bool {
    let before = &text[..range.start];
    let after = &text[range.end..];
    let follows_flag = matches!(before.as_bytes(), [.., b' ', b'-', _] | [.., b'\\', b'n']);
    let starts_word = !before.ends_with(is_name_letter) && !before.ends_with("::");
    let has_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let ends_word = !after.starts_with(is_name_letter) && !after.starts_with("::") && !after.starts_with('/');
    (starts_word || follows_flag) && ends_word && !has_extension
}
