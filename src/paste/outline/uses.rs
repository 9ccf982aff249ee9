//! The names that a definition's lines use, found by the functions before them.

use std::ops::Range;

use crate::dialect::{Function, Spelling};
use crate::paste::lines::{Line, is_blank};

pub(super) struct Use<'a> {
    pub function: Function,
    pub name: &'a str,
    pub range: Range<usize>,
}

/// Each name that follows a function, and with `every_word` the other words too, as possible names of conditions.
/// Scripts are searched like the rest, so the caller keeps only declared names.
pub(super) fn uses<'a>(lines: &[Line<'a>], every_word: bool) -> Vec<Use<'a>> {
    let mut found = Vec::new();
    let mut awaiting = None;
    let mut substitutes = false;
    for line in lines {
        for word in words(line.text) {
            let range = line.range_of(word);
            let before = &line.text[..range.start - line.start];
            let is_key = line.text[range.end - line.start..].trim_start_matches(['"', '\'', ' ']).starts_with(':');
            let spelling = match before.ends_with('!') {
                true => Spelling::named(word).or_else(|| Spelling::named(&format!("Fn::{word}"))),
                false if is_key => Spelling::named(word),
                false => None,
            };
            let function = match spelling.map(|spelling| spelling.function) {
                Some(function) => {
                    substitutes |= function == Function::Sub;
                    awaiting = Some(if function == Function::If { Function::Condition } else { function });
                    continue;
                }
                None if substitutes && before.ends_with("${") => {
                    awaiting = None;
                    Some(if word.contains('.') { Function::GetAttr } else { Function::ParameterRef })
                }
                None => awaiting.take().filter(|function| takes_name(*function)),
            };
            let function = function.or(every_word.then_some(Function::Condition));
            found.extend(function.map(|function| Use { function, name: word, range }));
        }
    }
    found
}

fn takes_name(function: Function) -> bool {
    use Function::{Condition, GetAttr, GetParam, GetResource, ParameterRef};
    matches!(function, GetParam | ParameterRef | GetResource | GetAttr | Condition)
}

/// Names and keywords, up to a comment.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let code = text.split(" # ").next().unwrap_or_default();
    let parts = code.split(|character: char| is_blank(character) || "{}[](),\"'!$=<>|;`\\/".contains(character));
    parts.map(|part| part.trim_end_matches(':')).filter(|word| !matches!(*word, "" | "-"))
}
