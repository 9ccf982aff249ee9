//! The keys and scalars of YAML or JSON that may be half typed. Never fails: indentation decides when in doubt.

use crate::limits;

/// A key, a list item or the document, with what stands under it.
#[derive(Debug, Default)]
struct Slot<'t> {
    parent: usize,
    /// `None` for a list item. A short tag counts as a key: `!GetAtt` is `GetAtt`.
    key: Option<&'t str>,
    /// Among its siblings.
    index: usize,
    scalar: &'t str,
    /// Whether a key could have stood where the scalar does.
    may_be_key: bool,
    in_flow: bool,
    children: Vec<usize>,
}

pub(super) struct Outline<'t>(Vec<Slot<'t>>);

#[derive(Clone, Copy)]
pub(super) struct Part<'o> {
    slots: &'o [Slot<'o>],
    at: usize,
}

impl<'t> Outline<'t> {
    /// A quote left open on a line that contains `caret` ends with that line.
    pub fn of(text: &'t str, caret: char) -> Self {
        let root = Open { slot: 0, column: -1, bracket: None, takes_level_list: false };
        let mut scanner =
            Scanner { text, caret, at: 0, line_start: 0, indent: 0, slots: vec![Slot::default()], open: vec![root] };
        scanner.at = text.len() - text.trim_start_matches('\u{feff}').len();
        while scanner.at < text.len() {
            scanner.line();
        }
        Self(scanner.slots)
    }

    pub fn root(&self) -> Part<'_> {
        Part { slots: &self.0, at: 0 }
    }

    /// The part whose key or scalar contains the character.
    pub fn find(&self, character: char) -> Option<Part<'_>> {
        let holds =
            |slot: &Slot| slot.scalar.contains(character) || slot.key.is_some_and(|key| key.contains(character));
        Some(Part { slots: &self.0, at: self.0.iter().position(holds)? })
    }
}

impl<'o> Part<'o> {
    fn slot(self) -> &'o Slot<'o> {
        &self.slots[self.at]
    }

    /// Empty for a list item.
    pub fn key(self) -> &'o str {
        self.slot().key.unwrap_or_default()
    }

    pub fn scalar(self) -> &'o str {
        self.slot().scalar
    }

    pub fn may_be_key(self) -> bool {
        self.slot().may_be_key
    }

    pub fn in_flow(self) -> bool {
        self.slot().in_flow
    }

    /// Its position, if it is a list item.
    pub fn index(self) -> Option<usize> {
        (self.slot().key.is_none() && self.at != 0).then_some(self.slot().index)
    }

    pub fn parent(self) -> Option<Self> {
        (self.at != 0).then(|| Self { at: self.slot().parent, ..self })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.slot().children.iter().map(move |at| Self { at: *at, ..self })
    }

    /// Ignores case, so that one word serves HOT and CloudFormation.
    pub fn get(self, key: &str) -> Option<Self> {
        let exact = self.children().find(|child| child.key() == key);
        exact.or_else(|| self.children().find(|child| child.key().eq_ignore_ascii_case(key)))
    }

    /// The children of the child with this key.
    pub fn under(self, key: &str) -> impl Iterator<Item = Self> + use<'o> {
        self.get(key).into_iter().flat_map(Self::children)
    }

    /// The scalar under this key; empty if there is none.
    pub fn text(self, key: &str) -> &'o str {
        self.get(key).map_or("", Self::scalar)
    }

    /// From a top-level key down to this part.
    pub fn path(self) -> Vec<Self> {
        let mut path: Vec<Self> = std::iter::successors(Some(self), |part| part.parent()).collect();
        path.pop();
        path.reverse();
        path
    }
}

/// A slot that can still take contents.
struct Open {
    slot: usize,
    /// A line indented no further than this closes it.
    column: isize,
    /// Set if the contents are in brackets.
    bracket: Option<u8>,
    /// It is a key, or a key's tag, whose list may stand at the key's own column.
    takes_level_list: bool,
}

struct Scanner<'t> {
    text: &'t str,
    caret: char,
    at: usize,
    line_start: usize,
    indent: isize,
    slots: Vec<Slot<'t>>,
    open: Vec<Open>,
}

impl<'t> Scanner<'t> {
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(b'\n')
    }

    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) {
        while !matches!(self.byte(0), b'\n' | b'\r') && skipped(self.byte(0)) {
            self.at += 1;
        }
    }

    fn top(&self) -> &Open {
        &self.open[self.open.len() - 1]
    }

    fn bracket(&self) -> Option<usize> {
        self.open.iter().rposition(|open| open.bracket.is_some())
    }

    fn line(&mut self) {
        self.line_start = self.at;
        self.skip_while(|byte| byte == b' ' || byte == b'\t');
        self.indent = (self.at - self.line_start) as isize;
        let is_marker = self.indent == 0 && self.text[self.at..].starts_with("---");
        if !is_marker && !matches!(self.byte(0), b'\n' | b'\r' | b'#') {
            self.close_by_indentation();
            // A line under a finished scalar continues it.
            if self.slots[self.top().slot].scalar.is_empty() || self.bracket().is_some() {
                let mut may_be_key = true;
                while !matches!(self.byte(0), b'\n' | b'\r' | b'#') && self.open.len() < 3 * limits::YAML_DEPTH {
                    may_be_key = self.token(may_be_key);
                    self.skip_while(|byte| byte == b' ' || byte == b'\t');
                }
            }
        }
        self.skip_while(|_| true);
        self.at += 1;
    }

    fn close_by_indentation(&mut self) {
        let closes_bracket = matches!(self.byte(0), b']' | b'}');
        // A closing bracket may stand at the column of its opening line.
        let is_item = self.byte(0) == b'-' && self.byte(1).is_ascii_whitespace();
        while self.open.len() > 1 {
            let top = self.top();
            let level = closes_bracket || is_item && top.takes_level_list;
            if top.column < self.indent + isize::from(level) {
                break;
            }
            self.open.pop();
        }
    }

    fn enter(&mut self, key: Option<&'t str>, column: isize) {
        let parent = self.top().slot;
        let slot = self.slots.len();
        let index = self.slots[parent].children.len();
        self.slots[parent].children.push(slot);
        self.slots.push(Slot { parent, key, index, in_flow: self.bracket().is_some(), ..Slot::default() });
        self.open.push(Open { slot, column, bracket: None, takes_level_list: key.is_some() });
    }

    /// Reads one token, and says whether a key may follow it.
    fn token(&mut self, may_be_key: bool) -> bool {
        let byte = self.byte(0);
        let bracket = self.bracket();
        let column = match bracket {
            // Unindented JSON has only its brackets to go by.
            Some(_) if self.indent == 0 && self.top().column < 0 => -1,
            Some(_) => self.indent,
            None => (self.at - self.line_start) as isize,
        };
        if let (b',' | b']' | b'}', Some(bracket)) = (byte, bracket) {
            self.at += 1;
            self.open.truncate(bracket + usize::from(byte == b','));
            return true;
        }
        let starts_item = self.top().bracket == Some(b'[');
        if starts_item {
            self.enter(None, column);
        }
        match byte {
            b'[' | b'{' => {
                self.at += 1;
                let slot = self.top().slot;
                let column = if slot == 0 { -1 } else { self.top().column.min(self.indent) };
                self.open.push(Open { slot, column, bracket: Some(byte), takes_level_list: false });
                byte == b'{'
            }
            b'-' if bracket.is_none() && self.byte(1).is_ascii_whitespace() => {
                self.at += 1;
                self.enter(None, column);
                true
            }
            b'&' | b'!' => {
                let start = self.at + 1;
                self.skip_while(|byte| !b" \t[]{},".contains(&byte));
                if byte == b'!' && !self.text[start..].starts_with('!') {
                    let Open { column, takes_level_list, .. } = *self.top();
                    self.enter(Some(&self.text[start..self.at]), column);
                    self.open.last_mut().into_iter().for_each(|tag| tag.takes_level_list = takes_level_list);
                }
                false
            }
            b'|' | b'>' if bracket.is_none() => {
                self.block_scalar();
                false
            }
            _ => {
                let scalar = if matches!(byte, b'"' | b'\'') { self.quoted() } else { self.plain(bracket.is_some()) };
                self.skip_while(|byte| byte == b' ');
                if self.byte(0) == b':' {
                    self.at += 1;
                    self.enter(Some(scalar), column);
                } else {
                    let may_be_key = self.top().bracket.is_some() || may_be_key && bracket.is_none();
                    let slot = self.top().slot;
                    // A word among keys is a key being typed.
                    if may_be_key
                        && (slot == 0 || !self.slots[slot].children.is_empty() || self.top().bracket.is_some())
                    {
                        self.enter(Some(scalar), column);
                    } else if !self.slots[slot].scalar.contains(self.caret) {
                        let slot = &mut self.slots[slot];
                        slot.scalar = scalar;
                        slot.may_be_key = may_be_key;
                        slot.in_flow = bracket.is_some();
                        if may_be_key && scalar.contains(self.caret) && scalar.len() == self.caret.len_utf8() {
                            self.typed_before_keys(scalar, column);
                        }
                    }
                }
                false
            }
        }
    }

    /// A word that opens a block is a key if keys follow it at its column.
    fn typed_before_keys(&mut self, word: &'t str, column: isize) {
        let next = self.text[self.at..].lines().skip(1).find(|line| !line.trim().is_empty()).unwrap_or_default();
        if (next.len() - next.trim_start().len()) as isize == column {
            let slot = self.top().slot;
            self.slots[slot].scalar = "";
            self.enter(Some(word), column);
        }
    }

    fn plain(&mut self, in_flow: bool) -> &'t str {
        let start = self.at;
        loop {
            self.at += 1;
            let ends_word = |byte: u8| byte.is_ascii_whitespace() || in_flow && b",[]{}".contains(&byte);
            let ends = match self.byte(0) {
                b'\n' | b'\r' => true,
                b':' => ends_word(self.byte(1)),
                b' ' | b'\t' => self.byte(1) == b'#',
                byte => ends_word(byte),
            };
            if ends {
                return self.text[start..self.at].trim_end();
            }
        }
    }

    fn quoted(&mut self) -> &'t str {
        let quote = self.byte(0);
        let start = self.at + 1;
        let mut first_line_end = None;
        self.at = start;
        while self.at < self.text.len() {
            match self.byte(0) {
                b'\\' if quote == b'"' && !self.byte(1).is_ascii_whitespace() => self.at += 1,
                b'\'' if quote == b'\'' && self.byte(1) == b'\'' => self.at += 1,
                b'\n' | b'\r' if first_line_end.is_none() => first_line_end = Some(self.at),
                byte if byte == quote => break,
                _ => {}
            }
            self.at += 1;
        }
        let end = self.at.min(self.text.len());
        let closes_well = end < self.text.len() && b"\n\r ,]}".contains(&self.byte(1));
        match first_line_end {
            Some(line_end) if !closes_well || self.text[start..line_end].contains(self.caret) => {
                self.at = line_end;
                &self.text[start..line_end]
            }
            _ => {
                self.at = (end + 1).min(self.text.len());
                &self.text[start..end]
            }
        }
    }

    fn block_scalar(&mut self) {
        self.skip_while(|_| true);
        let start = self.at;
        let column = self.top().column;
        let inside = |line: &&str| line.trim().is_empty() || (line.len() - line.trim_start().len()) as isize > column;
        let length: usize = self.text[start..].split_inclusive('\n').take_while(inside).map(str::len).sum();
        let scalar = &self.text[start..start + length];
        self.at = start + scalar.strip_suffix('\n').unwrap_or(scalar).len();
        let slot = self.top().slot;
        self.slots[slot].scalar = scalar;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn path(text: &str) -> String {
        let outline = Outline::of(text, '§');
        let step = |part: Part| part.index().map_or(part.key().to_owned(), |index| index.to_string());
        outline
            .find('§')
            .map_or("nowhere".into(), |part| part.path().into_iter().map(step).collect::<Vec<_>>().join("."))
    }

    #[test]
    fn finds_the_path_in_broken_text() {
        for (text, expected) in [
            ("a:\n  b: {c: [x, §\n  d: 1", "a.b.c.1"),
            ("a:\n  b: {c: [x\n  d: §", "a.d"),
            ("a:\n- x\n- b:\n  - y\n  - §", "a.1.b.1"),
            ("a:\n  b: 'open\n  c: '§\n  d: 'x'", "a.c"),
            ("a: 'long\ntext'\nb: |\n  c: d\n\ne:\n  f: 1\n  §", "e.§"),
            ("a:\n  §\n  b: 1", "a.§"),
            ("a:\r\n  b: !If [c, !Ref §]\r\n", "a.b.If.1.Ref"),
            ("a: !Sub |\n  x ${§\nb: 1", "a.Sub"),
            ("{\n  \"a\": {\n    \"b\": {\"c\": 1},\n    \"d\": [\"§\n  }\n}", "a.d.0"),
            ("{\n\"a\": {\n\"b\": 1,\n\"c\": \"§\"}}", "a.c"),
            ("a: !If\n- !Ref b\n- !Join [c]\n- §", "a.If.2"),
            ("{\n \"a\": [\n  {\"b\": \"open\n  1\n ],\n \"c\": \"§\"}", "c"),
            ("a: {b: 1, §}", "a.§"),
            ("a: 1 # §", "nowhere"),
        ] {
            assert_eq!(path(text), expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..ProptestConfig::with_cases(2000) })]
        #[test]
        fn reads_any_text(text in "[-a§é:,'\"\\\\!&|#{}\\[\\] \n\r]{0,30}") {
            let outline = Outline::of(&text, '§');
            prop_assert!(outline.0.iter().enumerate().skip(1).all(|(at, slot)| slot.parent < at));
        }
    }
}
