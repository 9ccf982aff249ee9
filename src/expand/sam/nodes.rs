//! Builds the nodes that nobody wrote, and moves written ones between maps.

use crate::expand::globals::{is_call, with_entries};
use crate::source::{Named, Span, Text};
use crate::value::Value;
use crate::yaml::{Entry, Node, NodeKind};

/// The text that asks for something. What is built for it points there.
///
/// Keys and scalars get an empty span, so that nothing takes them for text that can be edited.
#[derive(Clone)]
pub(super) struct Maker {
    /// The resource that things are generated for.
    pub owner: Text,
    pub key_span: Span,
    pub value_span: Span,
    /// What each generated resource inherits, such as `Condition`.
    pub attributes: Fields,
    /// The tags that `PropagateTags` hands on.
    pub tags: Option<Node>,
}

impl Maker {
    /// The same owner, asked by this entry.
    pub fn at(&self, entry: &Entry<Node>) -> Self {
        Self { key_span: entry.key_span, value_span: entry.value.span, ..self.clone() }
    }

    /// For what SAM generates without the owner's condition and policies.
    pub fn without_attributes(&self) -> Self {
        Self { attributes: self.fields(), ..self.clone() }
    }

    pub fn condition(&self) -> Option<&Text> {
        self.attributes.get("Condition")?.as_text()
    }

    pub fn name(&self, ending: &str) -> Text {
        [&self.owner, ending].concat().into()
    }

    pub fn fields(&self) -> Fields {
        Fields { span: self.key_span, entries: Named::default() }
    }

    pub fn text(&self, text: &str) -> Node {
        Node { span: start_of(self.key_span), kind: NodeKind::Scalar(Value::from(text)) }
    }

    pub fn list(&self, items: Vec<Node>) -> Node {
        Node { span: self.key_span, kind: NodeKind::List(items.into()) }
    }

    /// A map of one entry, which a call is too.
    pub fn map(&self, key: &str, value: Node) -> Node {
        self.fields().with(key, value).into_node()
    }

    pub fn reference(&self, name: &str) -> Node {
        self.map("Ref", self.text(name))
    }

    pub fn attribute(&self, name: &str, attribute: &str) -> Node {
        self.map("Fn::GetAtt", self.list(vec![self.text(name), self.text(attribute)]))
    }

    /// `resource` has `${Id}` where the id goes. Region and account are elided, so that nobody is asked for them.
    pub fn arn(&self, service: &str, resource: &str, id: Node) -> Node {
        let text = format!("arn:…:{service}:…:{resource}");
        self.map("Fn::Sub", self.list(vec![self.text(&text), self.map("Id", id)]))
    }

    pub fn choice(&self, condition: &str, when_true: Node, when_false: Node) -> Node {
        self.map("Fn::If", self.list(vec![self.text(condition), when_true, when_false]))
    }

    /// For a place in another resource: the node, or nothing while the owner is turned off.
    pub fn while_enabled(&self, node: Node) -> Node {
        match self.condition() {
            Some(condition) => self.choice(condition, node, self.reference("AWS::NoValue")),
            None => node,
        }
    }

    /// One statement of a policy, without the parts that refer to nothing.
    pub fn statement(&self, action: &str, resource: Node) -> Fields {
        self.fields().with("Action", self.text(action)).with("Resource", resource)
    }

    pub fn policy(&self, statement: Fields) -> Node {
        self.map("Statement", self.list(vec![statement.into_node()]))
    }
}

fn start_of(span: Span) -> Span {
    Span { end: span.start, ..span }
}

/// A map that is being taken apart or put together. As in SAM, an empty value counts as absent.
#[derive(Clone, Default)]
pub(super) struct Fields {
    pub span: Span,
    entries: Named<Entry<Node>>,
}

impl Fields {
    pub fn of(map: &Node) -> Self {
        Self { span: map.span, entries: map.entries().iter().map(|entry| (entry.key.clone(), entry.clone())).collect() }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<Node>> {
        self.entries.get(key).filter(|entry| !entry.value.is_null())
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        Some(&self.entry(key)?.value)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).is_some_and(|flag| !flag.is_empty())
    }

    pub fn take_entry(&mut self, key: &str) -> Option<Entry<Node>> {
        self.entries.shift_remove(key).filter(|entry| !entry.value.is_null())
    }

    pub fn take(&mut self, key: &str) -> Option<Node> {
        Some(self.take_entry(key)?.value)
    }

    /// The entries of the map under a key.
    pub fn take_all(&mut self, key: &str) -> Vec<Entry<Node>> {
        self.take(key).map_or_else(Vec::new, |map| map.entries().to_vec())
    }

    pub fn set(&mut self, key: &str, value: Node) {
        let key_span = self.entries.get(key).map_or(start_of(value.span), |entry| entry.key_span);
        self.entries.insert(key.into(), Entry { key: key.into(), key_span, value });
    }

    pub fn with(mut self, key: &str, value: Node) -> Self {
        self.set(key, value);
        self
    }

    pub fn with_any(self, key: &str, value: Option<Node>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Moves entries here. `keys` has spaces between them, and `Old>New` gives one another key.
    pub fn taking(mut self, from: &mut Fields, keys: &str) -> Self {
        for keys in keys.split(' ') {
            let (old, new) = keys.split_once('>').unwrap_or((keys, keys));
            if let Some(entry) = from.take_entry(old) {
                self.entries.insert(new.into(), Entry { key: new.into(), ..entry });
            }
        }
        self
    }

    pub fn copying(mut self, from: &Fields, keys: &str) -> Self {
        for entry in keys.split(' ').filter_map(|key| from.entry(key)) {
            self.entries.insert(entry.key.clone(), entry.clone());
        }
        self
    }

    /// Adds all that is left of another map, so that no change to it goes unseen.
    pub fn and(mut self, rest: Fields) -> Self {
        self.entries.extend(rest.entries);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn into_node(self) -> Node {
        Node { span: self.span, kind: NodeKind::Map(self.entries.into_values().collect()) }
    }
}

/// The node, with `added` joined to the list or the map at the end of a path of keys.
pub(super) fn extended(node: Option<&Node>, path: &[&str], added: Node) -> Node {
    let node = node.filter(|node| !node.is_null());
    if let [key, rest @ ..] = path {
        let value = extended(node.and_then(|node| node.get(key)), rest, added);
        return match node {
            Some(node) if is_call(node) => node.clone(),
            Some(node) => Fields::of(node).with(key, value).into_node(),
            None => Fields { span: value.span, ..Fields::default() }.with(key, value).into_node(),
        };
    }
    match (node, added.as_list()) {
        (Some(node), _) if is_call(node) => node.clone(),
        (Some(node), Some(items)) => {
            Node { span: node.span, kind: NodeKind::List(node.one_or_many().iter().chain(items).cloned().collect()) }
        }
        (Some(node), None) => with_entries(node, added.entries().iter().cloned()),
        (None, _) => added,
    }
}

/// The resource that a `Ref` or an `Fn::GetAtt` names.
pub(super) fn named_by(call: &Node) -> Option<&str> {
    let name = call.get("Ref").or_else(|| call.get("Fn::GetAtt")?.one_or_many().first())?;
    name.as_str()?.split('.').next()
}

pub(super) fn is_no_value(node: &Node) -> bool {
    node.get("Ref").and_then(Node::as_str) == Some("AWS::NoValue")
}

pub(super) fn inside<'n>(node: &'n Node, path: &[&str]) -> Option<&'n Node> {
    path.iter().try_fold(node, |node, key| node.get(key))
}
