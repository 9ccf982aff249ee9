//! What happens to environments on their way through the OpenStack client.

use crate::diagnostic::{Diagnostic, codes};
use crate::source::{Named, Span};
use crate::value::{Data, python};
use crate::yaml::{Entry, Node, NodeKind};

/// The shape of the client's own merge of the files so far. The engine does not use it, but the client can fail on it.
#[derive(Debug, Default)]
pub(super) struct ClientMerge {
    entries: Named<ClientMerge>,
    /// Where a value is written that is neither a map nor null.
    other_value: Option<Span>,
}

impl ClientMerge {
    pub fn add(&mut self, map: &Node, problems: &mut Vec<Diagnostic>) {
        for Entry { key, key_span, value } in map.entries() {
            let merged = self.entries.entry(key.clone()).or_default();
            if value.is_null() {
                merged.other_value = None;
            } else if value.as_map().is_none() {
                *merged = Self { entries: Named::default(), other_value: Some(value.span) };
            } else if !value.is_empty()
                && let Some(earlier) = merged.other_value
            {
                let message =
                    "The client cannot merge this map with an earlier environment's value, which is not a map";
                let problem = Diagnostic::error(&codes::ENVIRONMENT, *key_span, message);
                problems.push(
                    problem
                        .with_hint("Make both maps. An empty one is `{}`.")
                        .with_related(earlier, "The earlier value"),
                );
            } else {
                merged.add(value, problems);
            }
        }
    }
}

/// The client writes JSON and the engine reads that as YAML, to which a number such as `1e-05` is text.
pub(super) fn as_received(entry: &Entry<Node>) -> Entry<Node> {
    Entry { value: reread(&entry.value), key: entry.key.clone(), ..*entry }
}

fn reread(node: &Node) -> Node {
    let kind = match &node.kind {
        NodeKind::List(items) => NodeKind::List(items.iter().map(reread).collect()),
        NodeKind::Map(entries) => NodeKind::Map(entries.iter().map(as_received).collect()),
        NodeKind::Scalar(value) => NodeKind::Scalar(match value.data() {
            Data::Float(number) if !python::float_text(*number).contains('.') => python::json(value).into(),
            _ => value.clone(),
        }),
    };
    Node { span: node.span, kind }
}
