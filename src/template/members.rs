//! The template that the engine writes for the members of a group.

use super::calls::Place;
use super::read::Reader;
use super::{Declaration, Expr, Field, Resource, Template};
use crate::dialect::{Release, Spelling, Version};
use crate::source::{Span, Text};
use crate::value::{Data, Value};
use crate::yaml::{Entry, Node, NodeKind};

pub struct Member {
    pub name: Text,
    pub type_name: Text,
    pub type_span: Span,
    pub properties: Value,
    pub metadata: Value,
    /// The member that it waits for.
    pub after: Option<Text>,
}

impl Template {
    /// Every span points at `definition`, the text in this template that the members come from.
    pub fn for_members(&self, definition: Span, members: impl IntoIterator<Item = Member>) -> Template {
        // Whatever the holder's version, Heat writes this one.
        let version = if self.version.rules().has_plugins { Version::Hot(Release::Kilo) } else { self.version };
        let mut template = Self::empty(&self.file, version, node_of(&Value::NULL, definition));
        let reader = Reader {
            file: &self.file,
            deployment: None,
            version,
            resource_names: Default::default(),
            has_macros: false,
            problems: Vec::new(),
        };
        let literal = |value| Expr::literal(definition, value);
        // What was data in the holder, such as a `json` parameter, is read as a template here.
        let read = |value: Value| {
            if holds_call(&value) { reader.expr(&node_of(&value, definition), Place::Value) } else { literal(value) }
        };
        for Member { name, type_name, type_span, properties, metadata, after } in members {
            let given = [(Field::Properties, properties), (Field::Metadata, metadata)]
                .into_iter()
                .filter(|(_, value)| !value.is_null());
            let wait = after.map(|name| (Field::DependsOn, Expr::list(definition, [literal(name.into())].into())));
            let fields = given.map(|(field, value)| (field, read(value))).chain(wait).collect();
            let declaration = Declaration { name: name.clone(), name_span: type_span, span: definition };
            template.resources.insert(name, Resource { declaration, type_name, type_span, fields, origin: None });
        }
        template.collect_references();
        template
    }
}

fn holds_call(value: &Value) -> bool {
    match value.data() {
        Data::List(items) => items.iter().any(holds_call),
        Data::Map(entries) => {
            entries.iter().any(|(key, item)| entries.len() == 1 && Spelling::named(key).is_some() || holds_call(item))
        }
        _ => false,
    }
}

fn node_of(value: &Value, span: Span) -> Node {
    let entry = |(key, item): (&Text, &Value)| Entry { key: key.clone(), key_span: span, value: node_of(item, span) };
    let kind = match value.data() {
        Data::List(items) => NodeKind::List(items.iter().map(|item| node_of(item, span)).collect()),
        Data::Map(entries) => NodeKind::Map(entries.iter().map(entry).collect()),
        _ => NodeKind::Scalar(value.clone()),
    };
    Node { span, kind }
}
