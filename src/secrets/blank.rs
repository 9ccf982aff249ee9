//! The one door out for source text: excerpts, links and zips for sharing get it from here.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::disguises::Disguises;
use super::seal::overlapping;
use super::search::is_slight;
use super::source::Purpose;
use super::{Mark, Secrets, WITHHELD, tidy};
use crate::diagnostic::{Diagnostic, Fix};
use crate::source::{File, Text};
use crate::value::MASK;

/// Why a value is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reason {
    Hidden,
    /// No template in the workspace declares its name, so nothing says that it is not hidden.
    Undeclared,
}

#[derive(Debug)]
pub struct Omission {
    pub range: Range<usize>,
    /// The parameter that the text is meant for. Empty if that is not known.
    pub name: Text,
    pub reason: Reason,
}

/// A file's text without its secrets, their copies, and the values that nothing vouches for.
#[derive(Debug)]
pub struct Blanked {
    text: String,
    /// Each range that was taken out of the file, and where its replacement is in `text`.
    gaps: Vec<(Range<usize>, Range<usize>)>,
}

impl Blanked {
    fn new(file: &File, omissions: &[Omission], replacement: &str) -> Self {
        let is_json = file.text.trim_start().starts_with(['{', '[']);
        let mut blanked = Self { text: String::new(), gaps: Vec::new() };
        let mut done = 0;
        for Omission { range, .. } in omissions {
            blanked.text += &file.text[done..range.start];
            let start = blanked.text.len();
            if file.text[range.clone()].starts_with(char::is_whitespace) {
                blanked.text.push(' ');
            }
            let quote = if is_json && blanked.text.trim_end().ends_with("\":") { "\"" } else { "" };
            blanked.text.extend([quote, replacement, quote]);
            blanked.gaps.push((range.clone(), start..blanked.text.len()));
            done = range.end;
        }
        blanked.text += &file.text[done..];
        blanked
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a range of the file is in this text.
    pub fn place(&self, range: Range<usize>) -> Range<usize> {
        let moved = |offset: usize, is_end: bool| {
            let before = self.gaps.partition_point(|(taken, _)| taken.start < offset);
            match self.gaps[..before].last() {
                None => offset,
                Some((taken, put)) if offset >= taken.end => put.end + offset - taken.end,
                Some((_, put)) if is_end => put.end,
                Some((_, put)) => put.start,
            }
        };
        let start = self.text.floor_char_boundary(moved(range.start, false));
        start..self.text.floor_char_boundary(moved(range.end, true)).max(start)
    }

    /// The whole lines under a range of the file, cut at `reach` bytes around its start. Also the range's place in them.
    pub fn excerpt(&self, range: Range<usize>, reach: usize) -> (&str, Range<usize>) {
        let place = self.place(range);
        let first = self.text.ceil_char_boundary(place.start.saturating_sub(reach));
        let last = self.text.floor_char_boundary(place.start + reach);
        let start = self.text[first..place.start].rfind(['\n', '\r']).map_or(first, |at| first + at + 1);
        let marked_end = place.end.min(last);
        let end = self.text[marked_end..last].find(['\n', '\r']).map_or(last, |at| marked_end + at);
        (&self.text[start..end], place.start - start..marked_end - start)
    }
}

impl Secrets {
    /// For showing: each omission is a mask.
    pub fn blank(&self, file: &File) -> Blanked {
        Blanked::new(file, &self.omissions(file), MASK)
    }

    /// For sending: each omission is marked as withheld, but for the values of the parameters named in `sent`.
    pub fn withhold(&self, file: &File, sent: &BTreeSet<Text>) -> Blanked {
        let mut omissions = self.omissions(file);
        omissions.retain(|omission| !sent.contains(&omission.name));
        Blanked::new(file, &omissions, WITHHELD)
    }

    /// In order, and not overlapping.
    pub fn omissions(&self, file: &File) -> Vec<Omission> {
        let mut marks = self.marks(file.id).to_vec();
        for (range, name) in self.copies.find(&file.text) {
            marks.push(Mark { range, name: name.clone() });
        }
        marks.extend(self.undeclared_values(file));
        tidy(&mut marks);
        let reason = |name: &str| if self.secrecy(name).is_some() { Reason::Hidden } else { Reason::Undeclared };
        marks.into_iter().map(|Mark { range, name }| Omission { range, reason: reason(&name), name }).collect()
    }

    fn undeclared_values(&self, file: &File) -> Vec<Mark> {
        let mut marks = Vec::new();
        let Some(contents) = self.source(file.id).map(|source| source.contents()) else { return marks };
        let outline = &contents.outline;
        for (name, range) in &contents.given_in_text {
            let text = &outline.text[range.clone()];
            if !self.is_declared(name) && !is_slight(text) && text != WITHHELD {
                marks.push(Mark { range: range.clone(), name: name.clone() });
            }
        }
        for (name, part) in &contents.given {
            let mut range = contents.value_range(*part);
            let mut name = name.clone();
            // A line such as `"Name=value"` has its name inside.
            if name.is_empty()
                && let Some((written, _)) = outline.text[range.clone()].split_once('=')
                && written.chars().all(char::is_alphanumeric)
            {
                range.start += written.len() + 1;
                name = written.into();
            }
            let is_computed = outline.text[outline.parts[*part].key.clone()].contains("{{");
            if is_computed || self.is_declared(&name) {
                continue;
            }
            let mut ranges = vec![range];
            let inside = *part..outline.parts[*part].next;
            if inside.clone().any(|part| contents.is_linked(part, contents.is_template)) {
                let literals = inside.filter(|part| contents.is_literal(*part));
                ranges = literals.map(|literal| contents.value_range(literal)).collect();
            }
            for range in ranges {
                let text = outline.text[range.clone()].trim();
                if !is_slight(text) && text != WITHHELD {
                    marks.push(Mark { range, name: name.clone() });
                }
            }
        }
        marks
    }

    /// Text that is no file's, without any copy of a secret.
    pub fn mask(&self, text: &str) -> String {
        self.copies.replace(text, MASK)
    }

    /// For what an engine or a script said, which may have escaped, encoded, wrapped or cut a value.
    pub fn mask_reason(&self, reason: &str) -> String {
        let disguises = self.copies.disguises.get_or_init(|| Disguises::of(&self.copies.values));
        disguises.replace(&self.mask(reason), MASK)
    }

    /// Like `mask`, for sending.
    pub fn withhold_copies(&self, text: &str) -> String {
        self.copies.replace(text, WITHHELD)
    }

    /// Values are sealed, but a message may also quote text that was misread as a name.
    pub fn mask_problem(&self, problem: &mut Diagnostic) {
        let mut quoted = Vec::new();
        if let Some(source) = self.source(problem.span.file) {
            let mut marks = self.marks(source.file.id).to_vec();
            if source.purpose == Purpose::Environment {
                marks.extend(self.undeclared_values(&source.file));
                tidy(&mut marks);
            }
            quoted
                .extend(overlapping(&marks, problem.span.range()).map(|range| source.file.text[range.clone()].trim()));
        }
        let related = problem.related.iter_mut().map(|(_, label)| label);
        for text in related.chain(&mut problem.hint).chain([&mut problem.message]) {
            *text = self.mask(text);
            for secret in quoted.iter().filter(|secret| !secret.is_empty()) {
                *text = text.replace(&format!("{secret}`"), &format!("{MASK}`"));
            }
        }
    }

    /// Whether a fix can be printed: it may write a secret out again.
    pub fn is_harmless(&self, fix: &Fix) -> bool {
        fix.edits.iter().all(|(span, text)| {
            let Some(source) = self.source(span.file) else { return true };
            let touches = |omission: &Omission| {
                omission.range.start < span.range().end && span.range().start < omission.range.end
            };
            self.copies.find(text).is_empty() && !self.omissions(&source.file).iter().any(touches)
        })
    }
}
