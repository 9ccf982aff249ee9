//! Text to a tree with spans, read as Heat reads it: JSON if it is JSON, otherwise YAML 1.1.

mod node;

pub use node::{Entry, Node, NodeKind};

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};

#[derive(Debug, Default)]
pub struct Document {
    /// `None` if the text is broken. Empty text gives a null node.
    pub root: Option<Node>,
    /// Each of CloudFormation's short tags. The tree holds their long form: `!Ref a` is `{Ref: a}`.
    pub short_tags: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(_file: FileId, _text: &str) -> Document {
    Document::default()
}
