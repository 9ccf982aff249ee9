//! Copies of secret values that another program has escaped, encoded, wrapped or cut short, as in a log's reasons.
//!
//! The values and the text are both reduced to the letters that survive such treatment, and those are compared.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;
use aho_corasick::{Input, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::copies::{DISTINCTIVE, Values, is_plain_word};

/// Heat cuts an event's reason to this many characters.
const LONGEST_REASON: usize = 255;
const ENTITIES: &[(&str, char)] = &[("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&apos;", '\'')];
/// What stands before and after a character's number, its radix, and how many digits it has.
const NUMBERED: &[(&str, &str, u32, usize)] = &[
    ("%", "", 16, 2),
    ("\\x", "", 16, 2),
    ("\\u", "", 16, 4),
    ("&#x", ";", 16, 2),
    ("&#", ";", 10, 2),
    ("&#", ";", 10, 3),
];

#[derive(Debug)]
pub struct Disguises {
    /// Reduced.
    spellings: BTreeSet<String>,
    longest: usize,
    matcher: Option<NFA>,
}

/// Printable ASCII, each letter with its place in the text.
#[derive(Default)]
struct Reduced {
    letters: String,
    places: Vec<Range<usize>>,
}

impl Disguises {
    pub fn of(values: &Values) -> Self {
        let mut spellings = BTreeSet::new();
        for value in values.keys() {
            // The second is for a value that itself looks escaped, such as `50%41`.
            let written = [value.to_string(), value.replace('%', "%25").replace('&', "&amp;")];
            for spelling in written.into_iter().chain(in_base64(value)) {
                let letters = reduce(&spelling).letters;
                if is_distinctive(&letters) {
                    spellings.insert(letters);
                }
            }
        }
        let mut matcher = None;
        if !spellings.is_empty() {
            let texts = spellings.iter().map(String::as_bytes);
            matcher = NFA::builder().match_kind(MatchKind::LeftmostLongest).build(texts).ok();
        }
        let longest = spellings.iter().map(String::len).max().unwrap_or(0);
        Self { spellings, longest, matcher }
    }

    pub fn replace(&self, text: &str, replacement: &str) -> String {
        let Some(matcher) = &self.matcher else { return text.into() };
        let Reduced { letters, places } = reduce(text);
        let mut copies = Vec::from_iter(
            matcher.try_find_iter(Input::new(&letters)).into_iter().flatten().map(|found| found.range()),
        );
        copies.extend(self.cut_short(&letters));
        let mut replaced = String::new();
        let mut done = 0;
        for copy in copies {
            // In Base64, the letters on either side hold some of its bits.
            let is_word = |letter: char| letter.is_ascii_alphanumeric();
            let start = places[copy.start].start;
            let end = places[copy.end - 1].end;
            if start >= done {
                replaced += text[done..start].trim_end_matches(is_word);
                replaced += replacement;
            }
            if end > done {
                done = text.len() - text[end..].trim_start_matches(is_word).len();
            }
        }
        replaced + &text[done..]
    }

    /// The start of a value at the end of the text.
    fn cut_short(&self, letters: &str) -> Option<Range<usize>> {
        let end = letters.trim_end_matches('.').len();
        for start in end.saturating_sub(self.longest.min(LONGEST_REASON))..end {
            let tail = &letters[start..end];
            let next = self.spellings.range::<str, _>((Bound::Included(tail), Bound::Unbounded)).next();
            if is_distinctive(tail) && next.is_some_and(|spelling| spelling.starts_with(tail)) {
                return Some(start..end);
            }
        }
        None
    }
}

fn is_distinctive(letters: &str) -> bool {
    letters.len() >= DISTINCTIVE && !is_plain_word(letters)
}

/// The letters that the value alone decides, for each place in a group of three bytes at which it may begin.
fn in_base64(value: &str) -> [String; 3] {
    [0, 1, 2].map(|skipped| {
        let bytes = value.as_bytes().get(skipped..).unwrap_or_default();
        let mut encoded = STANDARD_NO_PAD.encode(bytes);
        encoded.truncate(bytes.len() * 4 / 3);
        encoded
    })
}

/// Without what wrapping and quoting add, and what has too many spellings: `+` for a space, and all but ASCII.
fn reduce(text: &str) -> Reduced {
    let mut reduced = Reduced::default();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (letter, length) = escape(&text[at..]).unwrap_or((first, first.len_utf8()));
        if letter.is_ascii_graphic() && !matches!(letter, '\\' | '+') {
            reduced.letters.push(letter);
            reduced.places.push(at..at + length);
        }
        at += length;
    }
    reduced
}

/// What the escape at the start of a text stands for, and its length.
fn escape(text: &str) -> Option<(char, usize)> {
    if !text.starts_with(['%', '\\', '&']) {
        return None;
    }
    for (entity, letter) in ENTITIES {
        if text.starts_with(entity) {
            return Some((*letter, entity.len()));
        }
    }
    for (start, end, radix, count) in NUMBERED {
        if let Some((digits, rest)) = text.strip_prefix(start).and_then(|rest| rest.split_at_checked(*count))
            && rest.starts_with(end)
            && let Ok(number) = u32::from_str_radix(digits, *radix)
        {
            return Some((char::from_u32(number).unwrap_or(' '), start.len() + count + end.len()));
        }
    }
    None
}
