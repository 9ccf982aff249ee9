//! Python's regular expressions, with bounded work.

use std::cell::RefCell;
use std::rc::Rc;

use fancy_regex::{Error, Expr, ParseError, Regex, RegexBuilder};

use crate::limits;
use crate::source::HashMap;

const MOST_CACHED: usize = 256;

pub fn compile(pattern: &str) -> Result<Regex, String> {
    build(&translate(pattern, false))
}

/// Why Python certainly refuses a pattern. One that only this engine cannot read is not refused.
pub fn fault(pattern: &str) -> Option<&'static str> {
    let Err(Error::ParseError(_, cause)) = Expr::parse_tree(&translate(pattern, true)) else { return None };
    match cause {
        ParseError::UnclosedOpenParen => Some("a `(` is never closed"),
        ParseError::GeneralParseError(reason) if reason.contains("end of string not reached") => {
            Some("a `)` closes nothing")
        }
        ParseError::InvalidClass => Some("a `[` is never closed"),
        ParseError::TrailingBackslash => Some("it ends in a backslash"),
        ParseError::TargetNotRepeatable if pattern.starts_with(['*', '+', '?']) => {
            Some("it begins with nothing to repeat")
        }
        _ => None,
    }
}

fn build(translated: &str) -> Result<Regex, String> {
    let mut builder = RegexBuilder::new(translated);
    builder
        .backtrack_limit(limits::REGEX_STEPS)
        .delegate_size_limit(limits::REGEX_BYTES)
        .build()
        .map_err(|error| error.to_string())
}

/// Heat's test for `allowed_pattern`: the first match from the start must reach the end. With `try_all`, any
/// match may, as in AWS. `None` if the pattern cannot be read or takes too long.
pub fn matches_whole(pattern: &str, text: &str, try_all: bool) -> Option<bool> {
    thread_local! {
        static COMPILED: RefCell<HashMap<String, Option<Rc<Regex>>>> = RefCell::default();
    }
    // In AWS's Java patterns, unlike Python's, `&&` intersects classes.
    if (try_all && pattern.contains("&&")) || pattern.len().saturating_mul(text.len()) > limits::REGEX_WORK {
        return None;
    }
    let anchored = format!(r"\A(?:{}){}", translate(pattern, text.is_ascii()), if try_all { r"\z" } else { "" });
    let regex = COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() >= MOST_CACHED {
            compiled.clear();
        }
        compiled.entry(anchored).or_insert_with_key(|anchored| build(anchored).ok().map(Rc::new)).clone()
    })?;
    Some(regex.find(text).ok()?.is_some_and(|found| found.end() == text.len()))
}

/// Rewrites what the two syntaxes read differently. For `ascii` text, small classes do the work of Unicode's large ones.
fn translate(pattern: &str, ascii: bool) -> String {
    let mut out = String::with_capacity(pattern.len());
    let mut class_start = None;
    let mut characters = pattern.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, class_start) {
            ('\\', _) => match characters.next() {
                Some('Z') => out.push_str(r"\z"),
                Some('w') if ascii => out.push_str("[0-9A-Za-z_]"),
                Some('d') if ascii => out.push_str("[0-9]"),
                Some(literal @ ('<' | '>')) => out.push(literal),
                escaped => out.extend(['\\'].into_iter().chain(escaped)),
            },
            ('[', None) => {
                out.extend(['['].into_iter().chain(characters.next_if_eq(&'^')));
                class_start = Some(out.len());
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class_start = None;
            }
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', character]),
            ('-', Some(_)) if out.ends_with('-') => out.push_str(r"\-"),
            ('{', None) if characters.peek() == Some(&',') => out.push_str("{0"),
            _ => out.push(character),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_as_heat_does() {
        for (pattern, text, expected) in [
            ("[a-z]+", "abc1", false),
            ("a|ab", "ab", false),
            (r"(?=.*\d)\w+", "abc1", true),
            (r"\w+", "größe", true),
            (r"[[\]&&~]+\Z", "[&]", true),
            (r"\<a{,2}\>", "<aa>", true),
            (r"[\w.-]+", "a-b.c", true),
        ] {
            assert_eq!(matches_whole(pattern, text, false), Some(expected), "{pattern}");
        }
        assert_eq!(matches_whole("a|ab", "ab", true), Some(true));
        assert_eq!(matches_whole("[a-z&&[^a]]", "b", true), None);
    }

    #[test]
    fn finds_the_faults_that_python_finds() {
        assert!(["(a", "a)", "[a", "a\\", "*.yaml"].into_iter().all(|pattern| fault(pattern).is_some()));
        assert!(
            [r"[(]\)", "a{,2}", "[]a]", r"(?P<n>a)(?P=n)", "(?a)b"].into_iter().all(|pattern| fault(pattern).is_none())
        );
    }

    #[test]
    fn gives_up_on_runaway_backtracking() {
        assert_eq!(matches_whole(r"(a*)*\1b", &"a".repeat(60), false), None);
    }
}
