//! The keys and values of a file, found by indentation and brackets alone.
//!
//! The YAML reader gives nothing for broken text or Jinja, and drops comments and repeated keys. Completion works on
//! half-typed text and secrets stand in all of those, so this reader accepts any text and accounts for all of it.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

use crate::limits;
use crate::source::Text;

pub const ROOT: usize = 0;
const USUAL_BYTES_A_PART: usize = 24;

/// An entry of a map, an item of a list, or a line that is neither.
#[derive(Debug, Default)]
pub struct Part {
    /// Empty if it has none.
    pub key: Range<usize>,
    /// The key without quotes, or what a slip of the keyboard leaves around it.
    bare_key: Range<usize>,
    pub is_item: bool,
    /// An anchor or a tag before the value.
    pub head: Range<usize>,
    /// The value as far as it is a scalar or in brackets.
    pub inline: Range<usize>,
    pub has_brackets: bool,
    /// Where the value ends, with all that is indented under it.
    pub end: usize,
    pub parent: usize,
    /// The index after its last descendant.
    pub next: usize,
}

/// The parts are in the order written.
#[derive(Debug)]
pub struct Outline {
    pub text: Text,
    pub parts: Vec<Part>,
    /// What follows each `#`.
    pub comments: Vec<Range<usize>>,
}

impl Outline {
    pub fn read(text: &Text) -> Self {
        // A `\r` alone breaks a line too. Replacing it moves nothing.
        let text = &match text.contains('\r') {
            true => Vec::from_iter(text.split("\r\n").map(|line| line.replace('\r', "\n"))).join("\r\n").into(),
            false => text.clone(),
        };
        let mut first_lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(2);
        let has_line_numbers = first_lines.all(|line| line.starts_with(|first: char| first.is_ascii_digit()));
        let mut parts = Vec::with_capacity(text.len() / USUAL_BYTES_A_PART);
        parts.push(Part::default());
        let mut reader = Reader { text, at: 0, parts, comments: Vec::new(), open: Vec::new() };
        while reader.at < text.len() {
            reader.line(has_line_numbers);
        }
        let Reader { mut parts, comments, .. } = reader;
        for index in (0..parts.len()).rev() {
            parts[index].next = parts[index].next.max(index + 1);
            let Part { parent, end, next, .. } = parts[index];
            parts[parent].end = parts[parent].end.max(end);
            parts[parent].next = parts[parent].next.max(next);
        }
        Self { text: text.clone(), parts, comments }
    }

    pub fn key(&self, part: usize) -> &str {
        &self.text[self.parts[part].bare_key.clone()]
    }

    pub fn children(&self, part: usize) -> impl Iterator<Item = usize> + '_ {
        let end = self.parts[part].next;
        let within = move |index: usize| (index < end).then_some(index);
        std::iter::successors(within(part + 1), move |child| within(self.parts[*child].next))
    }

    pub fn has_children(&self, part: usize) -> bool {
        self.parts[part].next > part + 1
    }

    /// The children with this key, in any case of letters.
    pub fn entries<'a>(&'a self, part: usize, key: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.children(part).filter(move |child| self.key(*child).eq_ignore_ascii_case(key))
    }

    pub fn entry(&self, part: usize, key: &str) -> Option<usize> {
        self.entries(part, key).next()
    }

    /// Whether text, rather than a list or a map, follows the key on its line.
    pub fn has_scalar(&self, part: usize) -> bool {
        !self.parts[part].inline.is_empty() && !self.parts[part].has_brackets
    }

    /// Where a scalar is, without its quotes. It may stand on the line after its key.
    pub fn scalar_range(&self, part: usize) -> Range<usize> {
        let inline = self.parts[part].inline.clone();
        if inline.is_empty() && self.has_children(part) && self.is_loose(part + 1) {
            return self.scalar_range(part + 1);
        }
        match self.text[inline.clone()].as_bytes() {
            _ if self.parts[part].has_brackets => inline.start..inline.start,
            [b'"', .., b'"'] | [b'\'', .., b'\''] => inline.start + 1..inline.end - 1,
            _ => inline,
        }
    }

    pub fn scalar(&self, part: usize) -> &str {
        &self.text[self.scalar_range(part)]
    }

    /// Text that is neither an entry nor an item.
    pub fn is_loose(&self, part: usize) -> bool {
        self.parts[part].key.is_empty() && !self.parts[part].is_item && self.has_scalar(part)
    }

    pub fn anchor(&self, part: usize) -> Option<&str> {
        self.text[self.parts[part].head.clone()].split_whitespace().find_map(|word| word.strip_prefix('&'))
    }

    pub fn tag(&self, part: usize) -> Option<&str> {
        self.text[self.parts[part].head.clone()].split_whitespace().find_map(|word| word.strip_prefix('!'))
    }

    pub fn alias(&self, part: usize) -> Option<&str> {
        self.text[self.parts[part].inline.clone()].strip_prefix('*')
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    parts: Vec<Part>,
    comments: Vec<Range<usize>>,
    /// The parts that a further line may belong to, each with its column.
    open: Vec<(usize, usize)>,
}

fn is_space(letter: char) -> bool {
    letter != '\n' && (letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}'))
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-')
}

fn ends_word(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(char::is_whitespace)
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn line_end(&self) -> usize {
        memchr(b'\n', self.rest().as_bytes()).map_or(self.text.len(), |length| self.at + length)
    }

    /// Returns how many letters it passed.
    fn skip(&mut self, unwanted: impl Fn(char) -> bool) -> usize {
        let mut count = 0;
        for letter in self.rest().chars().take_while(|letter| unwanted(*letter)) {
            self.at += letter.len_utf8();
            count += 1;
        }
        count
    }

    /// Quicker than `skip` for the indentation, which is much of a file.
    fn skip_spaces(&mut self) -> usize {
        let count = self.text.as_bytes()[self.at..].iter().take_while(|byte| **byte == b' ').count();
        self.at += count;
        count
    }

    fn set_key(&mut self, part: usize, key: Range<usize>) {
        let is_stray = |letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '<');
        let rest = self.text[key.clone()].trim_start_matches(is_stray);
        let start = key.end - rest.len();
        self.parts[part].bare_key = start..start + rest.trim_end_matches(is_stray).len();
        self.parts[part].key = key;
    }

    fn add(&mut self, parent: usize, is_item: bool) -> usize {
        let here = self.at..self.at;
        let part = Part { key: here.clone(), head: here.clone(), inline: here, end: self.at, ..Part::default() };
        self.parts.push(Part { parent, is_item, ..part });
        self.parts.len() - 1
    }

    fn add_at_column(&mut self, column: usize, is_item: bool) -> usize {
        while let Some(&(outer_column, outer)) = self.open.last() {
            // A list may stand at the column of its key.
            let is_inside = outer_column < column || (outer_column == column && is_item && !self.parts[outer].is_item);
            if is_inside && self.open.len() <= limits::YAML_DEPTH {
                break;
            }
            self.open.pop();
        }
        let part = self.add(self.open.last().map_or(ROOT, |(_, outer)| *outer), is_item);
        self.open.push((column, part));
        part
    }

    fn line(&mut self, has_line_numbers: bool) {
        if has_line_numbers {
            self.skip(is_space);
            self.skip(|letter| letter.is_ascii_digit() || letter == ':');
        }
        // Mail, diffs and tables put these before a line.
        let mut column = self.skip_spaces() + self.skip(|letter| is_space(letter) || matches!(letter, '>' | '+' | '|'));
        let mut item = None;
        while self.rest().strip_prefix('-').is_some_and(ends_word) {
            item = Some(self.add_at_column(column, true));
            self.at += 1;
            column += 1 + self.skip(is_space);
        }
        if ["---", "...", "```", "{%"].iter().any(|start| self.rest().starts_with(start)) && item.is_none() {
            self.at = self.line_end();
        } else if self.rest().starts_with("{#") {
            self.at += 1;
        } else if !self.at_line_end() {
            self.entry(column, item);
        }
        self.skip(is_space);
        if self.rest().starts_with('#') {
            self.comment();
        }
        self.skip(|letter| letter == '\n');
    }

    fn at_line_end(&self) -> bool {
        self.rest().is_empty() || self.rest().starts_with(['\n', '#'])
    }

    fn comment(&mut self) {
        let end = self.line_end();
        self.comments.push(self.at + 1..self.at + self.text[self.at..end].trim_end().len());
        self.at = end;
    }

    fn entry(&mut self, column: usize, item: Option<usize>) {
        let key_end = self.key_end(item.is_none());
        let part = match item {
            _ if key_end.is_some() => self.add_at_column(column, false),
            Some(item) => item,
            None if self.parts.len() == 1 && self.opens_brackets() => ROOT,
            None => self.add_at_column(column, false),
        };
        if let Some(end) = key_end {
            self.set_key(part, self.at..end);
            self.at = end + 1;
        }
        self.value(part);
    }

    /// Where the `:` after a key is. `forgiving` also takes `name:value` and `name=value` for entries.
    fn key_end(&self, forgiving: bool) -> Option<usize> {
        let line = &self.text[self.at..self.line_end()];
        if let Some(length) = quoted_length(line) {
            let after = line[length..].trim_start();
            return after.starts_with(':').then_some(self.at + line.len() - after.len());
        }
        if self.opens_brackets() || (!forgiving && line.starts_with('!')) {
            return None;
        }
        let word = line.find(|letter| !is_name_letter(letter)).unwrap_or(line.len());
        let after = &line[word..];
        if forgiving && word > 0 && after.starts_with([':', '=']) && !after[1..].starts_with([':', '/']) {
            return Some(self.at + word);
        }
        let (colon, _) = line.match_indices(':').find(|(colon, _)| ends_word(&line[colon + 1..]))?;
        comment_start(&line[..colon]).is_none().then_some(self.at + colon)
    }

    /// `{{` opens a Jinja expression.
    fn opens_brackets(&self) -> bool {
        self.rest().starts_with(['{', '[']) && !self.rest().starts_with("{{") && !self.rest().starts_with("{%")
    }

    /// Reads any anchor and tag, and stops where the value starts.
    fn head(&mut self, part: usize, in_brackets: bool) {
        let mut end = self.at;
        self.skip(is_space);
        let start = self.at;
        while self.rest().starts_with(['&', '!']) {
            self.skip(|letter| !(letter.is_whitespace() || in_brackets && matches!(letter, ',' | ']' | '}')));
            end = self.at;
            self.skip(is_space);
        }
        let part = &mut self.parts[part];
        part.head = start.min(end)..end;
        part.inline = end..end;
        part.end = end;
    }

    fn set_inline(&mut self, part: usize, start: usize) {
        let end = start + self.text[start..self.at].trim_end().len();
        self.parts[part].inline = start..end;
        self.parts[part].end = end;
    }

    fn value(&mut self, part: usize) {
        self.head(part, false);
        if self.at_line_end() {
            return;
        }
        let start = self.at;
        let column = self.open.last().map(|(column, _)| *column);
        // A description may have swallowed the lines that declare a secret, so its lines are read like any others.
        let is_description = self.text[self.parts[part].key.clone()].eq_ignore_ascii_case("description");
        if self.opens_brackets() {
            let parts = self.parts.len();
            let comments = self.comments.len();
            if !self.brackets(part, column) && part != ROOT {
                // The lines under a bracket that is never closed are not inside it.
                self.parts.truncate(parts);
                self.comments.truncate(comments);
                self.parts[part].inline = start..start;
                self.at = start;
                self.brackets(part, Some(usize::MAX));
            }
        } else if self.rest().starts_with(['|', '>']) && !is_description {
            self.at = self.line_end();
            while self.next_line_is_under(column) {
                self.at += 1;
                self.at = self.line_end();
            }
        } else if let Some(length) = quoted_length(self.rest()) {
            let (quoted, after) = self.rest().split_at(length);
            if after.trim_start_matches(is_space).starts_with(['\n', '#']) || after.is_empty() || !quoted.contains('\n')
            {
                self.at += length;
            }
        }
        let line = &self.text[self.at..self.line_end()];
        self.at += comment_start(line).unwrap_or(line.len());
        self.set_inline(part, start);
    }

    /// At the end of a line: whether the next is blank, or indented past the column.
    fn next_line_is_under(&self, column: Option<usize>) -> bool {
        let Some(line) = self.rest().strip_prefix('\n') else { return false };
        let content = line.trim_start_matches(is_space);
        content.starts_with('\n') || column.is_none_or(|column| line.len() - content.len() > column)
    }

    /// Returns whether they are closed before the indentation ends them.
    fn brackets(&mut self, outermost: usize, column: Option<usize>) -> bool {
        let mut open = Vec::new();
        let mut last = outermost;
        while let Some(letter) = self.rest().chars().next() {
            match (letter, open.last()) {
                ('{' | '[', _) if self.opens_brackets() && self.parts[last].inline.is_empty() => {
                    self.parts[last].has_brackets = true;
                    self.parts[last].inline = self.at..self.at + 1;
                    self.parts[last].end = self.at + 1;
                    if open.len() > limits::YAML_DEPTH {
                        open.pop();
                    }
                    open.push(last);
                    self.at += 1;
                }
                ('}' | ']', Some(&closed)) => {
                    // A `]` also ends a map that was left open inside its list.
                    let is_list = |part: &usize| self.text[self.parts[*part].inline.start..].starts_with('[');
                    if letter == '}' || is_list(&closed) || !open.iter().any(is_list) {
                        self.at += 1;
                    }
                    self.set_inline(closed, self.parts[closed].inline.start);
                    // JSON with a bracket too few or too many goes on all the same.
                    if closed != ROOT {
                        open.pop();
                    }
                    if open.is_empty() {
                        return true;
                    }
                }
                ('\n', _) if !self.next_line_is_under(column) && !self.rest().trim_start().starts_with(['}', ']']) => {
                    return false;
                }
                ('#', _) => self.comment(),
                (' ', _) => _ = self.skip_spaces(),
                (_, Some(&parent)) if letter != ',' && !letter.is_whitespace() => last = self.member(parent),
                _ => self.at += letter.len_utf8(),
            }
        }
        false
    }

    /// One entry or item inside brackets. If its value has brackets too, this stops before them.
    fn member(&mut self, parent: usize) -> usize {
        let mut part = self.add(parent, self.text[self.parts[parent].inline.start..].starts_with('['));
        let start = self.at;
        if !self.opens_brackets() && !self.rest().starts_with(['&', '!']) {
            self.scalar_in_brackets(!self.parts[part].is_item);
            self.skip(is_space);
            if !self.rest().starts_with(':') {
                self.set_inline(part, start);
                return part;
            }
            if self.parts[part].is_item {
                part = self.add(part, false);
            }
            self.set_key(part, start..self.at);
            self.at += 1;
        }
        self.head(part, true);
        let next = self.rest().trim_start();
        if self.rest().starts_with('\n') && next.starts_with(['{', '[']) {
            self.at = self.text.len() - next.len();
        }
        if !self.opens_brackets() && !self.at_line_end() {
            let start = self.at;
            self.scalar_in_brackets(false);
            self.set_inline(part, start);
        }
        part
    }

    fn scalar_in_brackets(&mut self, is_key: bool) {
        if let Some(length) = quoted_length(self.rest()).filter(|length| !self.rest()[..*length].contains('\n')) {
            self.at += length;
            return;
        }
        let start = self.at;
        while let Some(letter) = self.rest().chars().next() {
            let rest = self.rest();
            let word = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
            if word > 0 {
                self.at += word;
                continue;
            }
            let ends_key = letter == ':' && (ends_word(&rest[1..]) || is_key && !rest[1..].starts_with(':'));
            if rest.starts_with("{{") {
                self.at += 2;
                self.skip(|letter| !matches!(letter, '}' | '\n'));
                self.at += if self.rest().starts_with("}}") { 2 } else { 0 };
            } else if matches!(letter, ',' | ']' | '}' | '\n') || rest.starts_with(" #") || ends_key && self.at > start
            {
                return;
            } else {
                self.at += if rest.starts_with("::") { 2 } else { letter.len_utf8() };
            }
        }
    }
}

/// Where the space before a line's comment is.
fn comment_start(line: &str) -> Option<usize> {
    memchr_iter(b'#', line.as_bytes()).find(|hash| line[..*hash].ends_with(' ')).map(|hash| hash - 1)
}

/// The length of the quoted text at the start, if it is closed.
fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = *bytes.first().filter(|first| matches!(first, b'"' | b'\''))?;
    let mut at = 1;
    loop {
        match (*bytes.get(at)?, quote) {
            (b'\\', b'"') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (byte, _) if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_cut_anywhere_ends_after_it_starts() {
        let text = "a: {b:  [c, {d: &e {# note\n  f: 'g'}}]}\nh:\n  - [ ]";
        for end in 0..=text.len() {
            for part in Outline::read(&text[..end].into()).parts {
                assert!(part.inline.end <= part.end, "{:?}", &text[..end]);
            }
        }
    }

    /// Each scalar with the keys that lead to it.
    fn scalars(text: &str) -> String {
        let outline = Outline::read(&text.into());
        let mut lines = Vec::new();
        for part in (1..outline.parts.len()).filter(|part| outline.has_scalar(*part)) {
            let (mut path, mut at) = (String::new(), part);
            while at != ROOT {
                path = format!("/{}{path}", outline.key(at));
                at = outline.parts[at].parent;
            }
            lines.push(format!("{path}={}", outline.scalar(part)));
        }
        lines.join(" ")
    }

    #[test]
    fn reads_blocks_and_brackets_alike() {
        for text in [
            "a:\n  b: 1 # one\n  c:\n  - x\n  - d: 'y'\n",
            "a: {b: 1, c: [x, d: y]}",
            "{\"a\":{\"b\":1,\r\n\"c\":\n[\"x\",{\"d\":\"y\"}]}}",
            "> a: &a\n>   b: !Tag 1\n>   c: [x,\n       {d: y}]",
            "8 a:\n9   b:1\n10   c: [x, {d: y",
        ] {
            assert_eq!(scalars(text), "/a/b=1 /a/c/=x /a/c//d=y", "{text}");
        }
    }

    #[test]
    fn damage_stays_on_its_line() {
        assert_eq!(scalars("a: 'x\nb: [y\nc: 'z'\nc=w"), "/a='x /b/=y /c=z /c=w");
    }

    #[test]
    fn a_block_of_text_has_no_keys() {
        assert_eq!(scalars("a: |\n  b: 1\n\n  # c\nd: 2"), "/a=|\n  b: 1\n\n  # c /d=2");
    }
}
