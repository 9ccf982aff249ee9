//! Turns the secrets in what has been read into opaque values, before anything else sees them.

use std::ops::Range;

use super::{Mark, Secrecy, Secrets, WITHHELD};
use crate::dialect::Spelling;
use crate::source::{File, Named, Text};
use crate::template::Template;
use crate::value::{MASK, Shape, Value};
use crate::yaml::{Entry, Node, NodeKind};

impl Secrets {
    /// A tree of this file, or a part of one.
    pub fn seal_tree(&self, file: &File, tree: &Node) -> Node {
        if self.marks(file.id).is_empty() && self.copies.values.is_empty() && !file.text.contains(WITHHELD) {
            return tree.clone();
        }
        self.seal_node(tree, self.marks(file.id)).unwrap_or_else(|| tree.clone())
    }

    /// `None` if it holds no secret.
    fn seal_node(&self, node: &Node, marks: &[Mark]) -> Option<Node> {
        let end = node.span.end as usize;
        let is_marked_from = |start: u32| {
            overlapping(marks, start as usize..end).is_some_and(|mark| mark.start <= start as usize && end <= mark.end)
        };
        let kind = match &node.kind {
            NodeKind::Scalar(value) if overlapping(marks, node.span.range()).is_some() && !value.is_null() => {
                NodeKind::Scalar(withheld(value).unwrap_or_else(|| value.sealed()))
            }
            NodeKind::Scalar(value) => NodeKind::Scalar(self.seal_copies(value)?),
            NodeKind::List(items)
                if items.first().is_some_and(|first| is_marked_from(first.span.start.saturating_sub(1))) =>
            {
                NodeKind::Scalar(node.to_value().sealed())
            }
            NodeKind::Map(entries) if entries.first().is_some_and(|first| is_marked_from(first.key_span.start)) => {
                NodeKind::Scalar(node.to_value().sealed())
            }
            NodeKind::Map(entries) if entries.iter().any(|entry| self.is_copy(entry, marks)) && is_data(node) => {
                NodeKind::Scalar(node.to_value().sealed())
            }
            NodeKind::List(items) => {
                let sealed: Vec<Option<Node>> = items.iter().map(|item| self.seal_node(item, marks)).collect();
                sealed.iter().flatten().next()?;
                NodeKind::List(
                    sealed.into_iter().zip(&**items).map(|(new, old)| new.unwrap_or_else(|| old.clone())).collect(),
                )
            }
            NodeKind::Map(entries) => {
                let sealed: Vec<Option<Entry<Node>>> =
                    entries.iter().map(|entry| self.seal_entry(entry, marks)).collect();
                sealed.iter().flatten().next()?;
                NodeKind::Map(
                    sealed.into_iter().zip(&**entries).map(|(new, old)| new.unwrap_or_else(|| old.clone())).collect(),
                )
            }
        };
        Some(Node { span: node.span, kind })
    }

    fn is_copy(&self, entry: &Entry<Node>, marks: &[Mark]) -> bool {
        !self.copies.find(&entry.key).is_empty() && overlapping(marks, entry.key_span.range()).is_none()
    }

    fn seal_entry(&self, entry: &Entry<Node>, marks: &[Mark]) -> Option<Entry<Node>> {
        // A pattern with a mask in it would be no pattern.
        if matches!(&*entry.key, "allowed_pattern" | "AllowedPattern") {
            return None;
        }
        let value = self.seal_node(&entry.value, marks);
        let is_marked = overlapping(marks, entry.key_span.range()).is_some();
        // A key can only be text. Where the map cannot be sealed as a whole, a secret in one is lost.
        let key: Text = if is_marked {
            MASK.into()
        } else if !self.copies.find(&entry.key).is_empty() {
            self.mask(&entry.key).into()
        } else {
            value.as_ref()?;
            entry.key.clone()
        };
        Some(Entry { key, key_span: entry.key_span, value: value.unwrap_or_else(|| entry.value.clone()) })
    }

    /// `None` unless the value has a copy of a secret in it.
    fn seal_copies(&self, value: &Value) -> Option<Value> {
        if let Some(number) = value.as_int() {
            return self.copies.values.contains_key(&*number.to_string()).then(|| value.sealed());
        }
        let text = value.as_str()?;
        withheld(value).or_else(|| (!self.copies.find(text).is_empty()).then(|| value.sealed_as(&self.mask(text))))
    }

    /// What the user has typed for the root's parameters.
    pub fn typed_values(&self) -> Named<Value> {
        self.typed.values.iter().map(|(name, text)| (name.as_str().into(), self.seal_typed(name, text))).collect()
    }

    fn seal_typed(&self, name: &str, text: &str) -> Value {
        let value = Value::from(text);
        if self.secrecy(name).is_some() && !text.contains(WITHHELD) {
            return value.sealed();
        }
        self.seal_copies(&value).unwrap_or(value)
    }

    /// What `get_file` gives.
    pub fn seal_file(&self, file: &File) -> Value {
        let value = Value::from(file.text.clone());
        match self.marks(file.id) {
            [] => self.seal_copies(&value).unwrap_or(value),
            _ => value.sealed_as(self.blank(file).text()),
        }
    }

    /// Hides the parameters that are secret only because of another template.
    pub fn hide_parameters(&self, template: &mut Template) {
        for (name, parameter) in template.parameters.iter_mut().filter(|(_, parameter)| !parameter.hidden) {
            let Some(secrecy) = self.secrecy(name) else { continue };
            parameter.hidden_by_child = true;
            if secrecy == Secrecy::Whole {
                parameter.hide();
            }
        }
    }
}

/// Whether it calls no function.
fn is_data(node: &Node) -> bool {
    node.entries().iter().all(|entry| Spelling::named(&entry.key).is_none() && is_data(&entry.value))
        && node.as_list().unwrap_or_default().iter().all(is_data)
}

pub(super) fn overlapping(marks: &[Mark], range: Range<usize>) -> Option<&Range<usize>> {
    let mark = marks.get(marks.partition_point(|mark| mark.range.end <= range.start))?;
    (mark.range.start < range.end).then_some(&mark.range)
}

/// What a link's sender has withheld is a secret whose content is unknown.
fn withheld(value: &Value) -> Option<Value> {
    let text = value.as_str().filter(|text| text.contains(WITHHELD))?;
    let shape = if text.trim() == WITHHELD { Shape::Any } else { Shape::Text };
    Some(Value::unknown_shaped(text, shape).sealed_as(&text.replace(WITHHELD, MASK)))
}
