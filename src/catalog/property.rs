//! What a built-in type accepts for one property.

use std::fmt;

use serde::{Deserialize, Deserializer};

use super::Status;
use super::aws::Table;
use crate::source::{Named, Text};
use crate::value::Value;

/// The schema of a property, or of a part of one.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Property {
    pub kind: Kind,
    pub required: bool,
    /// Null if there is none.
    #[serde(deserialize_with = "value")]
    pub default: Value,
    /// Has a meaning for top-level properties only.
    pub update: Update,
    pub status: Status,
    /// Declared for compatibility with AWS, but refused.
    pub unimplemented: bool,
    /// A sibling whose value the engine takes for this property.
    pub old_name: Option<Text>,
    /// A sibling that this property has replaced, and that cannot be given with it.
    pub excludes: Option<Text>,
    /// The engine moves the value to another property, and validates it there.
    pub moved: bool,
    /// A list, or null if any value will do.
    #[serde(deserialize_with = "value")]
    pub allowed: Value,
    pub range: Bounds,
    pub length: Bounds,
    pub pattern: Option<Text>,
    /// A constraint that a cloud checks, such as `nova.flavor`.
    pub custom: Option<Text>,
    /// The keys of a map. Empty if it takes any.
    pub entries: Named<Property>,
    /// The items of a list.
    pub item: Option<Box<Property>>,
    /// The values of a map that takes any keys.
    pub(crate) values: Option<Box<Property>>,
    /// The map takes keys beyond those listed.
    pub(crate) is_open: bool,
    /// For the allowed values.
    pub(crate) ignores_case: bool,
    /// Stands for `entries` in AWS's types.
    pub(super) table: Option<Table>,
}

fn value<'de, D: Deserializer<'de>>(source: D) -> Result<Value, D::Error> {
    serde_json::Value::deserialize(source).map(|json| Value::from(&json))
}

/// The type of value that a property takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Any,
    String,
    Integer,
    Number,
    Boolean,
    List,
    Map,
}

/// What a stack update does when a property changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    InPlace,
    /// Another property decides, such as a server's `user_data_update_policy`.
    MayReplace,
    #[default]
    Replace,
    /// The update fails.
    Refused,
}

/// The least and the most, both allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Bounds(pub Option<f64>, pub Option<f64>);

impl Kind {
    /// As messages spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::List => "list",
            Self::Map => "map",
        }
    }
}

impl Update {
    /// Follows "Changing it".
    pub fn effect(self) -> &'static str {
        match self {
            Self::InPlace => "updates the resource in place",
            Self::MayReplace => "may replace the resource",
            Self::Replace => "replaces the resource",
            Self::Refused => "makes the update fail",
        }
    }
}

impl Bounds {
    /// Whether a number lies within them.
    pub fn admits(self, number: f64) -> bool {
        !(self.0.is_some_and(|least| number < least) || self.1.is_some_and(|most| number > most))
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(Some(least), Some(most)) => write!(out, "from {least} to {most}"),
            Self(Some(least), None) => write!(out, "at least {least}"),
            Self(None, Some(most)) => write!(out, "at most {most}"),
            Self(None, None) => out.write_str("any"),
        }
    }
}

impl Property {
    /// The keys that can be written under this property: its own if it is a map, or those of its items.
    pub fn keys(&self) -> &Named<Property> {
        match &self.item {
            Some(item) if self.own_keys().is_empty() => item.keys(),
            _ => self.own_keys(),
        }
    }

    pub(crate) fn own_keys(&self) -> &Named<Property> {
        self.table.as_ref().map_or(&self.entries, Table::entries)
    }

    /// What stands under a key of this map, or of this list's items.
    pub(super) fn under(&self, key: &str) -> Option<&Property> {
        self.keys().get(key).or(self.values.as_deref())
    }

    /// One line for a completion or a hover: `list of map, required`.
    pub fn summary(&self) -> String {
        let mut summary = self.kind.name().to_owned();
        if let (Kind::List, Some(item)) = (self.kind, &self.item) {
            summary += &format!(" of {}", item.kind.name());
        }
        if !self.default.is_null() {
            summary += &format!(", default {}", self.default.preview(40));
        } else if self.required {
            summary += ", required";
        }
        if self.status != Status::Supported {
            summary += &format!(", {}", self.status.name());
        }
        summary
    }
}
