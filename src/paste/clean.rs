//! Takes away what copying from a web page, a terminal or a message adds to a file.

use std::ops::Range;

use super::cleaned::{Cleaned, Clutter};
use super::lines::{Line, is_blank, is_false_space, is_invisible, lines};
use super::words::Section;
use crate::dialect::VERSION_KEYS;
use crate::source::File;
use crate::yaml::Document;

/// Fewer numbers or bars than this, each on a line of its own, may be the file's own.
const FEWEST_STRAY_LINES: usize = 2;

/// What only parsing can settle.
#[derive(Clone, Copy)]
struct Guess {
    /// Short line numbers are followed by more spaces than long ones.
    padded_numbers: bool,
    has_footer: bool,
}

/// `None` if there is no sign of clutter. `sections` are the file's top-level keys.
pub(super) fn clean<'a>(file: &'a File, sections: &[&str]) -> Option<(Cleaned<'a>, Document)> {
    let all = lines(&file.text);
    let mut first: Option<(Cleaned, Document)> = None;
    for (padded_numbers, has_footer) in [(false, false), (false, true), (true, false), (true, true)] {
        let cleaned = Cleaner::new(all.clone(), sections)?.run(file, Guess { padded_numbers, has_footer })?;
        if first.as_ref().is_some_and(|(first, _)| first.text == cleaned.text) {
            continue;
        }
        let document = cleaned.parse();
        if document.root.is_some() {
            return Some((cleaned, document));
        }
        first.get_or_insert((cleaned, document));
    }
    first
}

struct Cleaner<'a> {
    lines: Vec<Line<'a>>,
    sections: &'a [&'a str],
    /// A line that is known to be the file's own, and not indented in it.
    anchor: usize,
    is_json: bool,
    clutter: Vec<Clutter>,
}

impl<'a> Cleaner<'a> {
    fn new(lines: Vec<Line<'a>>, sections: &'a [&'a str]) -> Option<Self> {
        let past_brace = |line: &Line<'a>| line.from(line.undecorated().text.trim_start_matches('{'));
        let opens_section = |line: &Line<'a>| {
            let inner = past_brace(line);
            inner.has_key(sections) && (inner.opening_key().is_some() || line.undecorated().text.starts_with('{'))
        };
        let versioned = lines.iter().position(|line| past_brace(line).has_key(VERSION_KEYS));
        let anchor = versioned.or_else(|| lines.iter().position(opens_section))?;
        let mut cleaner = Self { lines, sections, anchor, is_json: false, clutter: Vec::new() };
        cleaner.leave_fence();
        let starts = |index: usize, marks: &[char]| cleaner.lines[index].undecorated().text.starts_with(marks);
        if starts(cleaner.anchor, &['{', '"', '“'])
            && let Some(brace) = (0..=cleaner.anchor).find(|index| starts(*index, &['{']))
        {
            cleaner.anchor = brace;
            cleaner.is_json = true;
        }
        Some(cleaner)
    }

    fn run<'f>(mut self, file: &'f File, guess: Guess) -> Option<Cleaned<'f>> {
        self.strip_quotation();
        self.strip_numbers(guess.padded_numbers);
        self.drop_lines_of(|byte| byte.is_ascii_digit(), Clutter::LineNumbers);
        self.drop_lines_of(|byte| byte == b'|', Clutter::Borders);
        self.drop_title();
        self.dedent();
        self.find_false_characters();
        // On its own, a stray line at the end is more likely a key that is being typed.
        if self.clutter.is_empty() {
            return None;
        }
        if guess.has_footer {
            self.drop_footer();
        }
        Some(Cleaned::new(file, &self.lines, self.clutter))
    }

    fn found(&mut self, clutter: Clutter) {
        if !self.clutter.contains(&clutter) {
            self.clutter.push(clutter);
        }
    }

    fn keep(&mut self, kept: Range<usize>, clutter: Clutter) {
        self.lines.truncate(kept.end);
        self.lines.drain(..kept.start);
        self.anchor -= kept.start;
        self.found(clutter);
    }

    /// What stands before the anchor's text.
    fn margin(&self) -> &'a str {
        let line = self.lines[self.anchor];
        &line.text[..line.undecorated().start - line.start]
    }

    fn leave_fence(&mut self) {
        // A fence inside a description is indented further than the file's own keys.
        let margin = self.margin().chars().count();
        let is_fence = |line: &Line| {
            let text = line.undecorated().text;
            let is_outside = line.text[..line.text.len() - text.len()].chars().count() <= margin;
            is_outside && (text.starts_with("```") || text.starts_with("~~~"))
        };
        let (above, below) = self.lines.split_at(self.anchor);
        if above.iter().filter(|line| is_fence(line)).count() % 2 == 1 {
            let start = above.iter().rposition(is_fence).map_or(0, |fence| fence + 1);
            let end = self.anchor + below.iter().position(is_fence).unwrap_or(below.len());
            self.keep(start..end, Clutter::Fence);
        }
    }

    fn strip_quotation(&mut self) {
        let is_quoted = self.margin().trim_start().starts_with('>');
        let (true, Some(last)) = (is_quoted, self.margin().rfind('>')) else { return };
        let marks = &self.margin()[..=last];
        for line in &mut self.lines {
            if let Some(rest) = line.text.strip_prefix(marks) {
                *line = line.from(rest.strip_prefix(' ').unwrap_or(rest));
            }
        }
        self.found(Clutter::Quotation);
    }

    fn strip_numbers(&mut self, padded: bool) {
        fn split(text: &str) -> Option<(&str, &str)> {
            let text = text.trim_start_matches(is_blank);
            let digits = text.bytes().take_while(u8::is_ascii_digit).count();
            (digits > 0).then(|| text.split_at(digits))
        }
        let Some((first, separator)) = split(self.margin()) else { return };
        let next = self.lines[self.anchor + 1..].iter().find(|line| !line.content().is_empty());
        let counts_on =
            |next: &Line| split(next.text).is_some_and(|(next, _)| (next.len(), next) > (first.len(), first));
        if !next.is_some_and(counts_on) {
            return;
        }
        let width = separator.chars().count();
        let is_crowded = |(number, rest): (&str, &str)| {
            let gap = rest.chars().take_while(|blank| is_blank(*blank)).count();
            number.len() > first.len() && (1..width).contains(&gap) && gap < rest.chars().count()
        };
        let padded = padded
            || (separator.trim().is_empty() && self.lines.iter().filter_map(|line| split(line.text)).any(is_crowded));
        for line in &mut self.lines {
            let Some((number, rest)) = split(line.text) else { continue };
            let spare = if padded { number.len().saturating_sub(first.len()) } else { 0 };
            let expected = separator.chars().take(width.saturating_sub(spare));
            let alike = |(own, expected): &(char, char)| own == expected || (is_blank(*own) && is_blank(*expected));
            let length: usize = rest.chars().zip(expected).take_while(alike).map(|(own, _)| own.len_utf8()).sum();
            *line = line.from(&rest[length..]);
        }
        self.found(Clutter::LineNumbers);
    }

    /// The other cells and the borders of a table, copied above the text, below it, or between its lines.
    fn drop_lines_of(&mut self, is_part: fn(u8) -> bool, clutter: Clutter) {
        let anchor = self.lines[self.anchor];
        let margin = anchor.indentation();
        let is_stray = |line: &Line| {
            let only_parts = !line.content().is_empty() && line.content().bytes().all(is_part);
            only_parts && (line.start < anchor.start || line.indentation() <= margin)
        };
        if self.lines.iter().filter(|line| is_stray(line)).count() >= FEWEST_STRAY_LINES {
            self.lines.retain(|line| !is_stray(line));
            self.anchor = self.lines.partition_point(|line| line.start < anchor.start);
            self.found(clutter);
        }
    }

    fn drop_title(&mut self) {
        let anchor = self.lines[self.anchor];
        let margin = anchor.indentation();
        let capital = |line: &Line| line.key().is_some_and(|key| key.starts_with(char::is_uppercase));
        let is_own = |line: &Line| {
            !self.is_json
                && line.has_key(self.sections)
                && line.indentation() <= margin
                && capital(line) == capital(&anchor)
        };
        let first = self.lines[..self.anchor].iter().position(is_own).unwrap_or(self.anchor);
        let is_prologue =
            |line: &Line| !line.is_significant() || line.text.starts_with("%YAML") || line.content() == "---";
        let last = self.lines[..first].iter().rposition(|line| match self.is_json {
            true => !line.content().is_empty(),
            false => !is_prologue(line),
        });
        let Some(last) = last else { return };
        let title: Vec<Line> = self.lines[..=last].iter().copied().filter(|line| line.is_significant()).collect();
        let nests = |pair: &[Line]| {
            pair[0].opening_key().is_some() && pair[1].key().is_some() && pair[1].indentation() > pair[0].indentation()
        };
        let is_jinja = |line: &Line| line.content().starts_with("{%") || line.content().starts_with("{#");
        // Keys in line with the file's own are mistakes in it, which their own messages explain.
        let lines_up =
            |line: &Line| line.indentation() > margin || (line.key().is_some() && line.indentation() == margin);
        let is_yaml = !self.is_json
            && self.clutter.is_empty()
            && title.first().is_some_and(|line| line.key().is_some())
            && title.iter().all(lines_up);
        if !is_yaml && !title.windows(2).any(nests) && !title.iter().any(is_jinja) {
            let gap = self.lines[last + 1..].iter().take_while(|line| line.content().is_empty()).count();
            self.keep(last + 1 + gap..self.lines.len(), Clutter::Title);
        }
    }

    /// A selection that starts at the first character leaves that line alone without the margin.
    fn dedent(&mut self) {
        let Some(first) = self.lines.iter().position(|line| line.is_significant()) else {
            return;
        };
        let later = &self.lines[first + 1..];
        let is_top = |line: &&Line| {
            line.has_key(VERSION_KEYS)
                || line.opening_key().is_some_and(|key| self.sections.contains(&key) || Section::named(key).is_some())
        };
        let own = self.lines[first].indentation();
        let tops = later.iter().filter(|line| !self.is_json && is_top(line));
        let margin = tops.map(|line| line.indentation()).min().unwrap_or(own);
        let body = later.iter().rposition(|line| line.indentation() > margin).map_or(0, |last| last + 1);
        let sticks_out = later[..body].iter().any(|line| line.key().is_some() && line.indentation() < margin);
        // Below a key with no value, deeper lines are that key's own.
        let holds_rest = own < margin && self.lines[first].opening_key().is_some();
        if margin == 0 || own > margin || sticks_out || holds_rest {
            return;
        }
        for line in &mut self.lines {
            let blanks = line.text.chars().take_while(|blank| is_blank(*blank)).take(margin);
            *line = line.from(&line.text[blanks.map(char::len_utf8).sum()..]);
        }
        self.found(Clutter::Indentation);
    }

    fn find_false_characters(&mut self) {
        let is_false = |character: char| is_false_space(character) || is_invisible(character);
        let spoils_key = |line: &Line| {
            line.entry()
                .is_some_and(|(_, value)| line.text[..line.range_of(value).start - line.start].contains(is_false))
        };
        if self.lines.iter().any(spoils_key) {
            self.found(Clutter::FalseSpaces);
        }
        if self.lines.iter().any(|line| line.content().starts_with('“') && line.has_key(self.sections)) {
            self.found(Clutter::CurlyQuotes);
        }
    }

    fn drop_footer(&mut self) {
        let is_own = |line: &Line| match self.is_json {
            true => line.content().ends_with('}'),
            false => line.has_key(self.sections) || (line.indentation() > 0 && line.is_significant()),
        };
        let last = self.lines.iter().rposition(is_own).unwrap_or_default().max(self.anchor);
        // What follows a section's key without indentation is that section, flattened.
        let is_closed = self.lines[last].indentation() > 0 || self.lines[last].opening_key().is_none();
        if is_closed && self.lines[last + 1..].iter().any(|line| line.is_significant()) {
            self.keep(0..last + 1, Clutter::Footer);
        }
    }
}
