//! Properties as Heat compares them: renamed ones moved, defaults filled in, and types converted.

use crate::catalog::{Kind, Property};
use crate::source::Named;
use crate::value::{Data, Value, python};

/// Has every key of the schema; null for one that has neither a value nor a default.
pub(super) fn normalised(schema: &Named<Property>, given: &Value) -> Value {
    let mut entries = Vec::new();
    for (key, property) in schema {
        let read = |key: &str| match given.as_map() {
            Some(given) => given.get(key).cloned(),
            None if given.is_unknown() => Some(super::marks::select(given, [key.into()])),
            None => None,
        };
        let renamed = property.old_name.as_deref().and_then(read).filter(|value| !value.is_null());
        let value = match renamed.or_else(|| read(key)) {
            _ if property.moved => Value::NULL,
            None if property.default.is_null() => Value::NULL,
            value => converted(property, &value.unwrap_or_default()),
        };
        entries.push((key.clone(), value));
    }
    Value::map(entries)
}

/// A null that is written out is not the same as no value: it becomes the default, or else the type's empty value.
fn converted(property: &Property, value: &Value) -> Value {
    let value = if value.is_null() { &property.default } else { value };
    match (property.kind, value.data()) {
        (Kind::Any, _) | (_, Data::Unknown(_)) => value.clone(),
        (Kind::String, Data::Null) => "".into(),
        (Kind::String, Data::Bool(_) | Data::Int(_)) => python::text(value).into(),
        (Kind::Integer | Kind::Number, Data::Null) => 0.into(),
        (Kind::Integer, _) => python::to_int(value).map_or_else(|| value.clone(), Value::from),
        (Kind::Number, _) => python::to_number(value).unwrap_or_else(|| value.clone()),
        (Kind::Boolean, Data::Null) => false.into(),
        (Kind::Boolean, Data::Str(text)) => text.eq_ignore_ascii_case("true").into(),
        (Kind::List, Data::Null) => Value::list([]),
        (Kind::List, Data::List(items)) => match &property.item {
            Some(item) => Value::list(items.iter().map(|value| converted(item, value))),
            None => value.clone(),
        },
        (Kind::Map, Data::Null | Data::Map(_)) if !property.entries.is_empty() => normalised(&property.entries, value),
        (Kind::Map, Data::Null) => Value::map([]),
        _ => value.clone(),
    }
}
