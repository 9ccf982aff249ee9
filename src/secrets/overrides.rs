//! A samconfig gives many values in one text. Each is found exactly, so that blanking it spares the others.

use std::ops::Range;

use super::source::Contents;
use crate::dialect::aws::samconfig::{OVERRIDES, Pair, pairs};
use crate::source::Text;

impl Contents {
    /// Corrects what was found by reading the file as an environment.
    pub(super) fn index_overrides(&mut self) {
        if self.is_template {
            return;
        }
        let outline = self.outline.clone();
        let text = &*outline.text;
        self.given.clear();
        for overrides in (0..outline.parts.len()).filter(|part| outline.key(*part) == OVERRIDES) {
            let is_entry = |part: &usize| outline.key(*part).chars().all(char::is_alphanumeric);
            let entries = (overrides + 1..outline.parts[overrides].next).filter(is_entry);
            self.given.extend(entries.map(|part| (Text::from(outline.key(part)), part)));
        }
        self.given.retain(|(name, _)| !name.is_empty());
        let pairs = pairs(text);
        for pair in &pairs {
            self.mentions.remove(&text[pair.name.clone()]);
        }
        for Pair { name, value } in pairs {
            let is_option = text[name.end..].starts_with(' ') && !text[name.clone()].contains(char::is_uppercase);
            let name = Text::from(&text[name]);
            let value = with_stray_words(text, value);
            if !is_option {
                self.given_in_text.push((name.clone(), value.clone()));
            }
            self.mentions.entry(name).or_default().push(value);
        }
        for comment in &outline.comments {
            self.index_mentions(comment.clone(), &[':', '=']);
        }
    }
}

/// SAM ends a value without quotes at a space, but the words after it were meant to belong to it.
fn with_stray_words(text: &str, value: Range<usize>) -> Range<usize> {
    if !text[..value.start].ends_with('=') {
        return value;
    }
    let rest = &text[value.end..];
    let mut words = &rest[..rest.find(['"', '\'', '\n', '=', '#']).unwrap_or(rest.len())];
    if rest[words.len()..].starts_with('=') {
        words = words.trim_end_matches(|letter| letter != ' ');
    }
    value.start..value.end + words.trim_end_matches([' ', '\r', '\\']).len()
}
