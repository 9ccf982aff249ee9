//! The tree that YAML and JSON are read into.

use std::rc::Rc;

use crate::source::{Span, Text};
use crate::value::Value;

/// Cheap to clone. A node reached through an alias has the spans of its anchor.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Scalar(Value),
    List(Rc<[Node]>),
    /// Keys are unique: merges are applied, and the last duplicate has won.
    Map(Rc<[Entry<Node>]>),
}

#[derive(Clone, Debug)]
pub struct Entry<T> {
    pub key: Text,
    pub key_span: Span,
    pub value: T,
}

impl Node {
    pub fn scalar(&self) -> Option<&Value> {
        if let NodeKind::Scalar(value) = &self.kind { Some(value) } else { None }
    }

    /// With a mask in place of any secret.
    pub fn as_text(&self) -> Option<&Text> {
        self.scalar()?.readable_text()
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(|text| &**text)
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let NodeKind::List(items) = &self.kind { Some(items) } else { None }
    }

    /// A list's items; anything else as the only one.
    pub fn one_or_many(&self) -> &[Node] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn as_map(&self) -> Option<&[Entry<Node>]> {
        if let NodeKind::Map(entries) = &self.kind { Some(entries) } else { None }
    }

    /// A map's entries; nothing for other nodes.
    pub fn entries(&self) -> &[Entry<Node>] {
        self.as_map().unwrap_or_default()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<Node>> {
        self.entries().iter().find(|entry| &*entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn is_null(&self) -> bool {
        self.scalar().is_some_and(Value::is_null)
    }

    /// Null, false, zero or without contents: what Heat takes for an absent section.
    pub fn is_empty(&self) -> bool {
        match &self.kind {
            NodeKind::Scalar(value) => !value.truthiness().possible(),
            NodeKind::List(items) => items.is_empty(),
            NodeKind::Map(entries) => entries.is_empty(),
        }
    }

    /// For messages: "a string", "a list".
    pub fn kind_name(&self) -> &'static str {
        match &self.kind {
            NodeKind::Scalar(value) => value.kind_name(),
            NodeKind::List(_) => "a list",
            NodeKind::Map(_) => "a map",
        }
    }

    pub fn to_value(&self) -> Value {
        match &self.kind {
            NodeKind::Scalar(value) => value.clone(),
            NodeKind::List(items) => Value::list(items.iter().map(Node::to_value)),
            NodeKind::Map(entries) => {
                Value::map(entries.iter().map(|entry| (entry.key.clone(), entry.value.to_value())))
            }
        }
    }
}

impl Entry<Node> {
    /// From the key to the end of the value.
    pub fn span(&self) -> Span {
        self.key_span.through(self.value.span)
    }
}
