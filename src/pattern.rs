//! Python's regular expressions, with bounded work.

use std::cell::RefCell;
use std::rc::Rc;

use fancy_regex::{Error, Expr, ParseError, Regex, RegexBuilder};

use crate::limits;
use crate::source::HashMap;

const MOST_CACHED: usize = 256;
/// The small engine's work is the product of the text's length and the compiled pattern's size.
const SMALL_TEXT_BYTES: usize = 256;
const SMALL_REGEX_BYTES: usize = 100_000;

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
    // In AWS's Java patterns, unlike Python's, `&&` intersects classes.
    if (try_all && pattern.contains("&&")) || pattern.len().saturating_mul(text.len()) > limits::REGEX_WORK {
        return None;
    }
    match_with_small_engine(pattern, text, try_all).or_else(|| match_with_full_engine(pattern, text, try_all))
}

/// Decides the usual patterns, which spares the page the download of the full engine. `None` leaves it to that one.
fn match_with_small_engine(pattern: &str, text: &str, try_all: bool) -> Option<bool> {
    thread_local! {
        static COMPILED: Cache<regex_lite::Regex> = RefCell::default();
    }
    // It knows no Unicode classes, and reads one quantifier after another differently, as in `a*+`.
    let has_stacked = pattern.as_bytes().windows(2).any(|pair| b"*+?}".contains(&pair[0]) && b"*+{".contains(&pair[1]));
    if text.len() > SMALL_TEXT_BYTES || !text.is_ascii() || !pattern.is_ascii() || has_stacked {
        return None;
    }
    let build = |anchored: &str| regex_lite::RegexBuilder::new(anchored).size_limit(SMALL_REGEX_BYTES).build().ok();
    let regex = COMPILED.with(|cache| cached(cache, anchored(&translate(pattern, false), try_all), build))?;
    Some(regex.find(text).is_some_and(|found| found.end() == text.len()))
}

#[inline(never)]
fn match_with_full_engine(pattern: &str, text: &str, try_all: bool) -> Option<bool> {
    thread_local! {
        static COMPILED: Cache<Regex> = RefCell::default();
    }
    let anchored = anchored(&translate(pattern, text.is_ascii()), try_all);
    let regex = COMPILED.with(|cache| cached(cache, anchored, |anchored| build(anchored).ok()))?;
    Some(regex.find(text).ok()?.is_some_and(|found| found.end() == text.len()))
}

fn anchored(translated: &str, at_both_ends: bool) -> String {
    format!(r"\A(?:{translated}){}", if at_both_ends { r"\z" } else { "" })
}

type Cache<R> = RefCell<HashMap<String, Option<Rc<R>>>>;

fn cached<R>(cache: &Cache<R>, pattern: String, build: impl Fn(&str) -> Option<R>) -> Option<Rc<R>> {
    let mut compiled = cache.borrow_mut();
    if compiled.len() >= MOST_CACHED {
        compiled.clear();
    }
    compiled.entry(pattern).or_insert_with_key(|pattern| build(pattern).map(Rc::new)).clone()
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
                // The engine's own word boundaries need tables that are not linked, and panic without them.
                Some('b') if class_start.is_some() => out.push_str(r"\x08"),
                Some('b') => out.push_str(r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))"),
                Some('B') => out.push_str(r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))"),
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
            ("a*+a", "aa", false),
            (r"\ba\Bb\b-", "ab-", true),
            (r"ö\bb", "öb", false),
        ] {
            assert_eq!(matches_whole(pattern, text, false), Some(expected), "{pattern}");
        }
        assert_eq!(matches_whole("a|ab", "ab", true), Some(true));
        assert_eq!(matches_whole("[a-z&&[^a]]", "b", true), None);
    }

    #[test]
    fn the_two_engines_agree() {
        let pieces = Vec::from_iter(
            r"a B 1 - . ^ $ | * + ? {2} {,2} { ( ) (?i) (a|aB) (a*) (?=a) [ ] [a-z] [^a] [\w.-] [+--] [\d-a] \w \W \d \s \b \Z \. \/ \x41 \1"
                .split(' '),
        );
        let texts = ["", "a", "aa", "aB", "b", "A", "a1", "a-", "a.a", "a a", "a\n", "/", ",", "a{"];
        let mut seed = 1_u64;
        let mut decided = 0;
        for round in 0..3000 {
            let mut pattern = String::new();
            for _ in 0..=round % 4 {
                seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
                pattern.push_str(pieces[(seed >> 33) as usize % pieces.len()]);
            }
            let try_all = round % 3 == 0;
            for text in texts {
                let small = match_with_small_engine(&pattern, text, try_all);
                let full = match_with_full_engine(&pattern, text, try_all);
                if small.is_some() && full.is_some() {
                    decided += 1;
                    assert_eq!(small, full, "{pattern} on {text:?}");
                }
            }
        }
        assert!(decided > 10_000);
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
