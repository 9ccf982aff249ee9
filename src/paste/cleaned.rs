//! A file's text without its clutter, and the way back to places in the file.

use std::ops::Range;
use std::rc::Rc;

use super::lines::{Line, is_false_space, is_invisible};
use crate::source::{File, Span};
use crate::yaml::{self, Document, Entry, Node, NodeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clutter {
    Fence,
    Quotation,
    LineNumbers,
    Borders,
    Title,
    Footer,
    Indentation,
    FalseSpaces,
    CurlyQuotes,
    Wrapper,
}

impl Clutter {
    fn name(self) -> &'static str {
        match self {
            Self::Fence => "a Markdown fence",
            Self::Quotation => "`>` before each line",
            Self::LineNumbers => "line numbers",
            Self::Borders => "the bars of a table",
            Self::Title => "a heading",
            Self::Footer => "a footer",
            Self::Indentation => "extra indentation",
            Self::FalseSpaces => "non-breaking or invisible spaces",
            Self::CurlyQuotes => "curly quotes",
            Self::Wrapper => "the wrapper that `get-template` prints",
        }
    }
}

pub(super) struct Cleaned<'a> {
    file: &'a File,
    pub text: String,
    clutter: Vec<Clutter>,
    /// Where each unbroken run starts, here and in the file.
    runs: Vec<(usize, usize)>,
}

impl<'a> Cleaned<'a> {
    pub fn new(file: &'a File, lines: &[Line], clutter: Vec<Clutter>) -> Self {
        let mut cleaned = Self { file, text: String::new(), clutter, runs: Vec::new() };
        lines.iter().for_each(|line| cleaned.push(*line));
        cleaned
    }

    pub fn of_runs(file: &'a File, text: String, runs: Vec<(usize, usize)>, clutter: Clutter) -> Self {
        Self { file, text, clutter: vec![clutter], runs }
    }

    pub fn untouched(file: &'a File) -> Self {
        Self { file, text: file.text.to_string(), clutter: Vec::new(), runs: vec![(0, 0)] }
    }

    /// Such as "a Markdown fence and line numbers".
    pub fn clutter(&self) -> String {
        super::listed(self.clutter.iter().map(|clutter| clutter.name().to_owned()).collect())
    }

    /// The place in the file of a part of the cleaned text.
    pub fn span(&self, range: Range<usize>) -> Span {
        let place = |offset: usize, runs_before: usize| {
            let (here, there) = self.runs.get(runs_before.saturating_sub(1)).copied().unwrap_or_default();
            self.file.text.ceil_char_boundary(there + offset - here)
        };
        let start = place(range.start, self.runs.partition_point(|(here, _)| *here <= range.start));
        let end = place(range.end, self.runs.partition_point(|(here, _)| *here < range.end));
        Span::new(self.file.id, start..end.max(start))
    }

    pub fn parse(&self) -> Document {
        let mut document = yaml::parse(self.file.id, &self.text);
        document.root = document.root.map(|root| self.placed(&root));
        let problems = document.diagnostics.iter_mut().flat_map(|problem| {
            problem.fixes.clear();
            problem.related.iter_mut().map(|(span, _)| span).chain([&mut problem.span])
        });
        problems.chain(&mut document.short_tags).for_each(|span| *span = self.span(span.range()));
        document
    }

    fn placed(&self, node: &Node) -> Node {
        let entry = |entry: &Entry<Node>| Entry {
            key: entry.key.clone(),
            key_span: self.span(entry.key_span.range()),
            value: self.placed(&entry.value),
        };
        let kind = match &node.kind {
            NodeKind::Scalar(_) => node.kind.clone(),
            NodeKind::List(items) => NodeKind::List(items.iter().map(|item| self.placed(item)).collect()),
            NodeKind::Map(entries) => NodeKind::Map(entries.iter().map(entry).collect::<Rc<_>>()),
        };
        Node { span: self.span(node.span.range()), kind }
    }

    fn push(&mut self, line: Line) {
        let spaces = self.clutter.contains(&Clutter::FalseSpaces);
        let quotes = self.clutter.contains(&Clutter::CurlyQuotes);
        self.runs.push((self.text.len(), line.start));
        for (offset, character) in line.text.char_indices() {
            let plain = match character {
                '“' | '”' if quotes => "\"",
                _ if spaces && is_false_space(character) => " ",
                _ if spaces && is_invisible(character) => "",
                _ => {
                    self.text.push(character);
                    continue;
                }
            };
            self.text.push_str(plain);
            self.runs.push((self.text.len(), line.start + offset + character.len_utf8()));
        }
        self.text.push('\n');
    }
}
