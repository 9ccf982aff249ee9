//! Taking parts out of values.

use super::{Fault, Outcome, fixed_list, string, wrong};
use crate::value::{Data, Shape, Value, python};
use crate::yaml;

#[derive(Clone, Copy, PartialEq)]
pub enum PathRules {
    /// An index may be written as a string, and a path that misses gives `''`.
    Parameter,
    /// A path that misses gives null.
    Attribute,
}

pub fn select_path(mut value: Value, path: &[Value], rules: PathRules) -> Value {
    for (index, key) in path.iter().enumerate() {
        if value.is_secret() || key.holds_secret() {
            let rest: Vec<Value> = path[index..].iter().map(Value::revealed).collect();
            return select_path(value.revealed(), &rest, rules).sealed();
        }
        match step(&value, key, rules) {
            Some(part) => value = part,
            None if rules == PathRules::Parameter => return "".into(),
            None => return Value::NULL,
        }
    }
    value
}

fn step(value: &Value, key: &Value, rules: PathRules) -> Option<Value> {
    let index = || match key.data() {
        Data::Str(text) if rules == PathRules::Parameter => python::parse_int(text),
        Data::Int(_) | Data::Bool(_) => python::to_int(key),
        _ => None,
    };
    let part = match value.data() {
        Data::Null | Data::Bool(_) | Data::Int(_) | Data::Float(_) => return None,
        Data::Map(entries) if entries.is_empty() => return None,
        Data::Unknown(unknown) => {
            let label = unknown.text.strip_prefix('‹').and_then(|text| text.strip_suffix('›'));
            let label = if unknown.shape == Shape::Any { label } else { None };
            Value::unknown(format_args!("{}.{}", label.unwrap_or("…"), key.preview(60).trim_matches('"')))
        }
        _ if key.is_unknown() || matches!(fixed_list(value, ""), Err(Fault::Unknown)) => {
            Value::unknown(format_args!("item {}", key.preview(60)))
        }
        Data::Map(entries) => entries.get(key.as_str()?)?.clone().certainly_present(),
        Data::List(items) => items[python::position(index()?, items.len())?].clone(),
        Data::Str(text) => match usize::try_from(index()?) {
            Ok(from_start) => text.chars().nth(from_start)?,
            Err(_) => text.chars().nth_back(usize::try_from(!index()?).ok()?)?,
        }
        .to_string()
        .into(),
    };
    Some(part)
}

pub fn select(index: &Value, collection: &Value, is_lenient: bool) -> Outcome {
    let collection = match collection.as_str() {
        _ if !is_lenient => collection.clone(),
        Some("") => return Ok("".into()),
        Some(text) => {
            yaml::parse_json(text).ok_or_else(|| wrong(collection, "the collection", "a list, a map or JSON text"))?
        }
        None => collection.clone(),
    };
    if is_lenient && (collection.is_null() || collection.as_map().is_some()) {
        let found = if collection.is_null() { None } else { collection.get(string(index, "the key")?) };
        return Ok(found.map_or("".into(), Value::certainly_present));
    }
    let items = fixed_list(&collection, "the collection")?;
    let number = python::to_int(index).ok_or_else(|| wrong(index, "the index", "a whole number"))?;
    match python::position(number, items.len()) {
        Some(at) if is_lenient || number >= 0 => Ok(items[at].clone()),
        _ if is_lenient => Ok("".into()),
        _ => Err(Fault::Failed(format!("has no item {} in a list of {}", index.preview(20), items.len()))),
    }
}

pub fn find_in_map(mappings: &Value, arguments: &Value, keys_are_text: bool) -> Outcome {
    let fallback = arguments.items().nth(3).and_then(|options| options.get("DefaultValue"));
    let mut found = mappings.clone();
    for (level, key) in arguments.items().take(3).enumerate() {
        // AWS may fill a mapping from a macro, and compares every key as text.
        if found.is_unknown() || found.get("Fn::Transform").is_some() {
            return Err(Fault::Unknown);
        }
        let name =
            if keys_are_text && key.as_number().is_some() { python::json(&key) } else { string(&key, "a key")?.into() };
        found = match (found.get(&name), &fallback) {
            (Some(inner), _) => inner,
            (None, Some(fallback)) if level > 0 => return Ok(fallback.clone()),
            (None, _) if level == 0 => {
                return Err(Fault::Failed(format!("finds no mapping named {}", key.preview(60))));
            }
            (None, _) => return Err(Fault::Failed(format!("finds no key {} in its mapping", key.preview(60)))),
        };
    }
    Ok(found)
}
