//! JSON-like values that may be partly unknown or secret.

pub(crate) mod address;
mod compare;
mod display;
pub mod list_text;
pub mod python;
mod secret;

use std::rc::Rc;

pub use compare::Truth;
pub use display::Secrets;
pub use secret::{MASK, WITHHELD};

use crate::source::{Named, Text};

/// Cheap to clone. Sizes and flags of the contents are summed on construction, so asking costs nothing.
#[derive(Clone, Default)]
pub struct Value {
    data: Data,
    size: u32,
    depth: u16,
    holds_secret: bool,
    holds_unknown: bool,
}

/// What a [`Value`] is.
#[derive(Clone, Default)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Text),
    List(Rc<[Value]>),
    /// Templates reach Heat as JSON, so every key is a string.
    Map(Rc<Named<Value>>),
    Unknown(Rc<Unknown>),
}

/// A value that only a deployment, or a parameter that has none yet, can give. Or a secret.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Unknown {
    /// Readable in place, holes between `‹` and `›`: `http://‹server.first_address›:8000`.
    pub text: Text,
    pub shape: Shape,
    /// What it really is, if it is a secret.
    content: Option<Value>,
}

/// What is known about an unknown value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Any,
    Text,
    /// May leave its list or map altogether: an undecided `if` with a missing branch.
    MaybeAbsent,
}

impl Value {
    /// YAML's `null`.
    pub const NULL: Value = Value { data: Data::Null, size: 0, depth: 0, holds_secret: false, holds_unknown: false };

    /// Wraps data, and measures it.
    pub fn new(data: Data) -> Self {
        let mut value = Self { size: 8, ..Self::NULL };
        match &data {
            Data::Str(text) => value.grow(text.len()),
            Data::List(items) => items.iter().for_each(|item| value.absorb(item)),
            Data::Map(entries) => entries.iter().for_each(|(key, item)| {
                value.grow(key.len());
                value.absorb(item);
            }),
            Data::Unknown(unknown) => {
                value.grow(unknown.content.as_ref().map_or(0, Value::size).max(unknown.text.len()));
                value.depth = unknown.content.as_ref().map_or(0, |content| content.depth);
                value.holds_secret = unknown.content.is_some();
                value.holds_unknown = true;
            }
            _ => {}
        }
        Self { data, ..value }
    }

    fn grow(&mut self, bytes: usize) {
        self.size = self.size.saturating_add(u32::try_from(bytes).unwrap_or(u32::MAX));
    }

    fn absorb(&mut self, item: &Value) {
        self.grow(item.size().max(8));
        self.depth = self.depth.max(item.depth.saturating_add(1));
        self.holds_secret |= item.holds_secret;
        self.holds_unknown |= item.holds_unknown;
    }

    /// A list of these items.
    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::new(Data::List(items.into_iter().collect()))
    }

    /// A map that keeps the order of these entries.
    pub fn map(entries: impl IntoIterator<Item = (Text, Value)>) -> Self {
        entries.into_iter().collect::<Named<Value>>().into()
    }

    /// One hole, shown as `‹label›`.
    pub fn unknown(label: impl std::fmt::Display) -> Self {
        Self::unknown_shaped(&format!("‹{label}›"), Shape::Any)
    }

    pub(crate) fn unknown_shaped(text: &str, shape: Shape) -> Self {
        Self::new(Data::Unknown(Rc::new(Unknown { text: text.into(), shape, content: None })))
    }

    /// What it is, to match on.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// Roughly the bytes that writing it out would take, shared parts counted each time.
    pub fn size(&self) -> usize {
        self.size as usize
    }

    /// How many lists and maps lie inside one another; 0 for a scalar.
    pub fn depth(&self) -> usize {
        self.depth.into()
    }

    /// No part is unknown or secret.
    pub fn is_known(&self) -> bool {
        !self.holds_unknown
    }

    /// The value itself is unknown, not only a part.
    pub fn is_unknown(&self) -> bool {
        self.as_unknown().is_some()
    }

    pub(crate) fn may_be_absent(&self) -> bool {
        self.as_unknown().is_some_and(|unknown| unknown.shape == Shape::MaybeAbsent)
    }

    /// For a place that always holds something, where absence would be null.
    #[must_use]
    pub fn certainly_present(self) -> Self {
        match self.as_unknown() {
            Some(Unknown { text, shape: Shape::MaybeAbsent, content }) => {
                let content = content.clone().map(Value::certainly_present);
                Self::new(Data::Unknown(Rc::new(Unknown { text: text.clone(), shape: Shape::Any, content })))
            }
            _ => self,
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub(crate) fn as_unknown(&self) -> Option<&Unknown> {
        if let Data::Unknown(unknown) = &self.data { Some(unknown) } else { None }
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(flag) = self.data { Some(flag) } else { None }
    }

    pub(crate) fn as_int(&self) -> Option<i64> {
        if let Data::Int(number) = self.data { Some(number) } else { None }
    }

    /// Integers, floats and, as in Python, booleans.
    pub fn as_number(&self) -> Option<f64> {
        match self.data {
            Data::Bool(flag) => Some(flag.into()),
            Data::Int(number) => Some(number as f64),
            Data::Float(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn as_text(&self) -> Option<&Text> {
        if let Data::Str(text) = &self.data { Some(text) } else { None }
    }

    /// Its text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(|text| &**text)
    }

    /// A string, or the readable form of one that is partly unknown or secret.
    pub fn readable_text(&self) -> Option<&Text> {
        match &self.data {
            Data::Unknown(unknown) if unknown.shape == Shape::Text => Some(&unknown.text),
            _ => self.as_text(),
        }
    }

    pub(crate) fn as_list(&self) -> Option<&[Value]> {
        if let Data::List(items) = &self.data { Some(items) } else { None }
    }

    /// Its entries, if it is a map.
    pub fn as_map(&self) -> Option<&Named<Value>> {
        if let Data::Map(entries) = &self.data { Some(entries) } else { None }
    }

    /// The entry under a key, if it is a map that has one.
    pub fn get(&self, key: &str) -> Option<Value> {
        self.as_map()?.get(key).cloned()
    }

    /// A list's items. Nothing for other values.
    pub fn items(&self) -> impl Iterator<Item = Value> + '_ {
        self.as_list().unwrap_or_default().iter().cloned()
    }

    /// Python's idea of true: anything but null, false, zero and empty.
    pub fn truthiness(&self) -> Truth {
        match &self.data {
            Data::Unknown(_) => Truth::Undecided,
            Data::List(items) if !items.is_empty() && items.iter().all(Value::may_be_absent) => Truth::Undecided,
            Data::Map(map) if !map.is_empty() && map.values().all(Value::may_be_absent) => Truth::Undecided,
            Data::Str(text) => (!text.is_empty()).into(),
            Data::List(items) => (!items.is_empty()).into(),
            Data::Map(entries) => (!entries.is_empty()).into(),
            _ => self.as_number().is_some_and(|number| number != 0.0).into(),
        }
    }

    /// For messages: "a string", "a list".
    pub fn kind_name(&self) -> &'static str {
        match self.content().unwrap_or(self).data {
            Data::Null => "null",
            Data::Bool(_) => "a boolean",
            Data::Int(_) | Data::Float(_) => "a number",
            Data::Str(_) => "a string",
            Data::List(_) => "a list",
            Data::Map(_) => "a map",
            Data::Unknown(_) => "an unknown value",
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::new(Data::$variant(source.into()))
            }
        }
    )*};
}
value_from!(bool => Bool, i64 => Int, f64 => Float, &str => Str, String => Str, Text => Str, Vec<Value> => List, Named<Value> => Map);

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Value::NULL,
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => python::parse_number(&number.to_string()).unwrap_or_default(),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Value::list(items.iter().map(Value::from)),
            Json::Object(entries) => Value::map(entries.iter().map(|(key, item)| (key.as_str().into(), item.into()))),
        }
    }
}
