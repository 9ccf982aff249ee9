//! A tree of explanations that is worked out only as far as it is open.

use std::hash::BuildHasher;

use serde::{Deserialize, Serialize};

use super::derivation::Source;
use crate::source::{Files, HashMap, Span};
use crate::trace::Selection;
use crate::value::{Data, Value};

/// Characters of a value on its row.
pub(super) const PREVIEW: usize = 200;
/// Longer text opens into a block of its own.
const SHORT_TEXT: usize = 60;
const LONGEST_TEXT: usize = 20_000;
const ROWS_AT_ONCE: usize = 50;
const DEPTH: usize = 60;
/// Beyond this many, rows open only when asked to.
const ROWS_UNASKED: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    /// The branch taken, the operand that decides, the value that won.
    Chosen,
    /// Has no effect with these values.
    Idle,
    /// The title of a section.
    Heading,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Outlives edits elsewhere.
    pub id: u32,
    pub label: String,
    /// Unknown parts stand between `‹` and `›`.
    pub value: String,
    /// The function that gives the value, or the name that it is read from.
    pub source: String,
    pub note: String,
    pub tone: Tone,
    pub span: Option<Span>,
    /// What `source` names or, if that is empty, what `label` does.
    pub link: Option<Selection>,
    /// `None` if there is nothing inside.
    pub open: Option<bool>,
    /// A long text in full, while the row is open.
    pub text: String,
    pub children: Vec<Row>,
}

/// A row before its value and children are known.
#[derive(Clone, Default)]
pub(super) struct Node {
    pub row: Row,
    pub source: Source,
    pub starts_open: bool,
}

impl Node {
    pub fn new(label: impl Into<String>, source: Source) -> Self {
        Self { row: Row { label: label.into(), ..Row::default() }, source, ..Self::default() }
    }

    /// Nothing if there are no nodes.
    pub fn section(title: &str, nodes: Vec<Node>) -> Option<Self> {
        (!nodes.is_empty()).then(|| Self::new(title, Source::Nodes(nodes)).toned(Tone::Heading).opened(true))
    }

    pub fn at(mut self, span: Span) -> Self {
        self.row.span = Some(span);
        self
    }

    pub fn noted(mut self, note: impl Into<String>) -> Self {
        self.row.note = note.into();
        self
    }

    pub fn toned(mut self, tone: Tone) -> Self {
        self.row.tone = tone;
        self
    }

    pub fn linked(mut self, link: Option<Selection>) -> Self {
        self.row.link = link;
        self
    }

    pub fn opened(mut self, starts_open: bool) -> Self {
        self.starts_open = starts_open;
        self
    }
}

pub(super) struct Unfolder<'a> {
    pub files: &'a Files,
    /// The rows that are not as they start.
    pub toggled: &'a [u32],
    pub count: usize,
}

impl Unfolder<'_> {
    pub fn rows(&mut self, mut nodes: Vec<Node>, parent: u32, depth: usize) -> Vec<Row> {
        let mut namesakes: HashMap<String, u32> = HashMap::default();
        let hash = |label: &str, nth: u32| foldhash::fast::FixedState::default().hash_one((parent, label, nth)) as u32;
        let pages = (0..).take_while(|page| self.toggled.contains(&hash("", u32::MAX - page))).count();
        let hidden = nodes.len().saturating_sub(ROWS_AT_ONCE << pages.min(10));
        nodes.truncate(nodes.len() - hidden);
        let mut rows = Vec::new();
        for node in nodes {
            let nth = namesakes.entry(node.row.label.clone()).and_modify(|nth| *nth += 1).or_default();
            let id = hash(&node.row.label, *nth);
            rows.push(self.row(node, id, depth));
        }
        let id = hash("", u32::MAX - pages as u32);
        if hidden > 0 {
            let label = format!("{hidden} more");
            rows.push(Row { id, label, tone: Tone::Idle, open: Some(false), ..Row::default() });
        }
        rows
    }

    fn row(&mut self, node: Node, id: u32, depth: usize) -> Row {
        self.count += 1;
        let Node { mut row, source, starts_open } = node;
        let value = source.value();
        let text = value.as_ref().and_then(long_text);
        let children = if depth < DEPTH { source.children(self.files, value.as_ref()) } else { Vec::new() };
        let is_open = (starts_open && self.count < ROWS_UNASKED) != self.toggled.contains(&id);
        row.open = (text.is_some() || !children.is_empty()).then_some(is_open);
        if is_open {
            row.text = match text.unwrap_or_default() {
                text if text.len() > LONGEST_TEXT => format!("{}…", &text[..text.floor_char_boundary(LONGEST_TEXT)]),
                text => text.to_owned(),
            };
            row.children = self.rows(children, id, depth + 1);
        }
        Row { id, value: value.map(|value| value.preview(PREVIEW)).unwrap_or_default(), ..row }
    }
}

fn long_text(value: &Value) -> Option<&str> {
    let text = match value.data() {
        Data::Str(text) => text,
        Data::Unknown(unknown) => &unknown.text,
        _ => return None,
    };
    (text.len() > SHORT_TEXT || text.trim_end().contains('\n')).then_some(text)
}
