//! Lines of text that may not be YAML at all, each with its place.

use std::ops::Range;

const QUOTES: [char; 4] = ['"', '\'', '“', '”'];

/// A line, or what is left of it, without its line break.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
    while start < text.len() {
        let end = text[start..].find(['\n', '\r']).map_or(text.len(), |length| start + length);
        lines.push(Line { start, text: &text[start..end] });
        start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines
}

pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Looks like a space, but is text to YAML.
pub(super) fn is_false_space(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}')
}

pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || is_invisible(character)
}

pub(super) fn unquoted(text: &str) -> &str {
    text.trim_matches(QUOTES)
}

impl<'a> Line<'a> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Where a slice of this line stands.
    pub fn range_of(self, part: &str) -> Range<usize> {
        let start = self.start + (part.as_ptr() as usize - self.text.as_ptr() as usize);
        start..start + part.len()
    }

    /// The line from `rest` on, which must be a tail of it.
    pub fn from(self, rest: &'a str) -> Self {
        Self { start: self.start + self.text.len() - rest.len(), text: rest }
    }

    pub fn content(self) -> &'a str {
        self.text.trim_matches(is_blank)
    }

    /// In characters that take room.
    pub fn indentation(self) -> usize {
        self.text.chars().take_while(|character| is_blank(*character)).filter(|blank| !is_invisible(*blank)).count()
    }

    /// Without the line numbers, quotation marks and indentation that may stand before the text.
    pub fn undecorated(self) -> Self {
        let decorates = |character: char| {
            is_blank(character) || matches!(character, '0'..='9' | '|' | ':' | '.' | '>' | ')' | '→' | '│')
        };
        self.from(self.text.trim_start_matches(decorates))
    }

    /// Neither empty nor a comment.
    pub fn is_significant(self) -> bool {
        !self.content().is_empty() && !self.content().starts_with('#')
    }

    pub fn is_item(self) -> bool {
        self.content().strip_prefix('-').is_some_and(|rest| rest.is_empty() || rest.starts_with(is_blank))
    }

    /// The key and the value of `key: value`, without a comment. An unquoted key of several words is taken for prose.
    pub fn entry(self) -> Option<(&'a str, &'a str)> {
        let content = self.content();
        let (key, rest) = match content.strip_prefix(QUOTES) {
            Some(quoted) => {
                let (key, rest) = quoted.split_once(QUOTES)?;
                (key, rest.trim_start().strip_prefix(':')?)
            }
            None if content.starts_with(['#', '{', '[', '!', '|', '>']) || self.is_item() => return None,
            None => {
                let (word, rest) = content.split_at(content.find(is_blank).unwrap_or(content.len()));
                match word.strip_suffix(':') {
                    Some(key) => (key, rest),
                    None => (word, rest.trim_start().strip_prefix(':').filter(|rest| !rest.starts_with(':'))?),
                }
            }
        };
        let comment = rest.find(" #").or(rest.find("\t#")).unwrap_or(rest.len());
        (!key.is_empty()).then(|| (key, rest[..comment].trim_matches(is_blank)))
    }

    pub fn key(self) -> Option<&'a str> {
        self.entry().map(|(key, _)| key)
    }

    pub fn has_key(self, keys: &[&str]) -> bool {
        self.key().is_some_and(|key| keys.contains(&key))
    }

    /// The key of a line whose value is on the lines below.
    pub fn opening_key(self) -> Option<&'a str> {
        let is_anchor = |value: &str| value.starts_with('&') && !value.contains(' ');
        self.entry().filter(|(_, value)| matches!(*value, "" | "{") || is_anchor(value)).map(|(key, _)| key)
    }
}
