//! The name of an export or an import, of which parts may be unknown.

use crate::value::{MASK, Value};

/// Stands for a part that is not known.
const HOLE: char = '\u{1}';
/// Stands for a part that is not known, and is the name of a stack.
const STACK: char = '\u{2}';
const HOLES: [char; 2] = [HOLE, STACK];
/// AWS allows 255 characters. This leaves room for the labels of unknown parts.
const LONGEST: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pattern(String);

impl Pattern {
    /// `stack_label` is the label of the unknown part that is a stack's name. A secret counts as unknown.
    pub fn of(name: &Value, stack_label: &str) -> Self {
        let unknown = Self(HOLE.into());
        let text = match (name.as_str(), name.as_unknown()) {
            (Some(text), _) if text.len() <= LONGEST => return Self(text.into()),
            (_, Some(unknown)) if unknown.text.len() <= LONGEST => unknown.text.replace(MASK, "‹›"),
            _ => return unknown,
        };
        let mut pattern = String::new();
        let mut rest = &*text;
        while let Some((before, after)) = rest.split_once('‹') {
            let Some((label, after)) = after.split_once('›') else { return unknown };
            pattern += before;
            pattern.push(if label == stack_label { STACK } else { HOLE });
            rest = after;
        }
        pattern += rest;
        // One unknown part inside another, as an undecided `Fn::If` gives.
        if pattern.contains('›') { unknown } else { Self(pattern) }
    }

    /// The whole name, if no part of it is unknown.
    pub fn known(&self) -> Option<&str> {
        if self.0.contains(HOLES) { None } else { Some(&self.0) }
    }

    /// How many letters and digits are known. A name without any could be anything.
    pub fn letters(&self) -> usize {
        self.0.bytes().filter(u8::is_ascii_alphanumeric).count()
    }

    /// Two names that each have a last word can match only if it is the same.
    pub fn last_word(&self) -> Option<&str> {
        let word = self.0.rsplit(['-', ':']).next()?;
        if word.contains(HOLES) { None } else { Some(word) }
    }

    pub fn may_start_with_stack(&self, stack_name: &str) -> bool {
        self.0.starts_with(STACK) || self.0.starts_with(stack_name)
    }

    /// If this import can mean that export: how many letters speak for it.
    pub fn fit(&self, export: &Pattern) -> Option<usize> {
        // `‹Stack›-Role-Arn` is not the `-Arn` of a stack named `‹Stack›-Role`.
        let is_whole_stack = |part: &&str| part.len() == 1 || !part.contains(STACK);
        let is_one_thing = |part: &&str| part.len() == 1 || !part.contains(HOLES);
        let letters = if fill(&self.0, &HOLES, &export.0).is_some_and(|parts| parts.iter().all(is_one_thing)) {
            self.letters()
        } else if fill(&export.0, &HOLES, &self.0).is_some_and(|parts| parts.iter().all(is_whole_stack)) {
            export.letters()
        } else {
            0
        };
        (letters > 0).then_some(letters)
    }
}

/// What each wildcard must stand for to make the pattern into the text. None stands for nothing.
pub(super) fn fill<'t>(pattern: &str, wildcards: &[char], text: &'t str) -> Option<Vec<&'t str>> {
    let mut pieces = pattern.split(wildcards);
    let rest = text.strip_prefix(pieces.next()?)?;
    let Some(end) = pieces.next_back() else { return rest.is_empty().then(Vec::new) };
    let mut rest = rest.strip_suffix(end)?;
    let mut parts = Vec::new();
    for piece in pieces {
        let first = rest.chars().next()?.len_utf8();
        let at = first + rest[first..].find(piece)?;
        parts.push(&rest[..at]);
        rest = &rest[at + piece.len()..];
    }
    parts.push(rest);
    (!rest.is_empty()).then_some(parts)
}

/// A name as people read it: `‹NetworkStack›-VpcId`.
pub(super) fn shown(name: &Value) -> String {
    name.preview(LONGEST).trim_matches('"').to_owned()
}

/// The part of a shown name that tells its stack: what stands before a colon, or else before the last hyphen.
pub(super) fn head(shown: &str) -> &str {
    let mut is_in_hole = false;
    let mut end = shown.len();
    for (at, character) in shown.char_indices().skip_while(|(_, character)| matches!(character, '-' | ':')) {
        match character {
            '‹' | '›' => is_in_hole = character == '‹',
            ':' if !is_in_hole => return &shown[..at],
            '-' if !is_in_hole => end = at,
            _ => {}
        }
    }
    &shown[..end]
}

/// A name as people read it, without the part that tells its stack.
pub(super) fn short(name: &Value) -> String {
    let shown = shown(name);
    match shown[head(&shown).len()..].trim_start_matches(['-', ':']) {
        "" => shown,
        rest => rest.to_owned(),
    }
}

/// In lower case: `prodNetwork-2` has `prod`, `network` and `2`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_small_letter = false;
    for character in name.chars() {
        if follows_small_letter && character.is_uppercase() {
            spaced.push(' ');
        }
        follows_small_letter = character.is_lowercase();
        spaced.push(if character.is_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Shape;

    #[test]
    fn an_import_fits_the_exports_that_it_can_mean() {
        let pattern = |text: &str| Pattern::of(&Value::unknown_shaped(text, Shape::Text), "Stack");
        for (import, export, fits) in [
            ("‹Stack›-Vpc", "‹Stack›-Vpc", true),
            ("‹Stack›-Vpc", "prod-net-Vpc", true),
            ("prod-net-Vpc", "‹Stack›-Vpc", true),
            ("‹Env›-net-Vpc", "‹Stack›-Vpc", true),
            ("‹Stack›-Subnet‹Zone›", "‹Stack›-SubnetA", true),
            ("******-Vpc", "‹Stack›-Vpc", true),
            ("‹Stack›-Role-Arn", "‹Stack›-Arn", false),
            ("‹Stack›-Arn", "‹Stack›-Role-Arn", false),
            ("‹Stack›-Vpc", "‹Stack›-VpcId", false),
            ("‹Stack›-Vpc", "‹Stack›-‹Name›", false),
            ("‹Name›", "net-Vpc", false),
            ("‹‹Stack›-Vpc or b›", "‹Stack›-Vpc or b", false),
            ("-Vpc", "‹Stack›-Vpc", false),
        ] {
            assert_eq!(pattern(import).fit(&pattern(export)).is_some(), fits, "{import} and {export}");
        }
    }

    #[test]
    fn the_head_tells_the_stack() {
        let heads = ["Net:Exports-Vpc", "prod-net-Vpc", "‹AWS::Region›-Vpc", "Vpc", "-Vpc"].map(head);
        assert_eq!(heads, ["Net", "prod-net", "‹AWS::Region›", "Vpc", "-Vpc"]);
    }
}
