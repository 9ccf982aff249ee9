//! Stand-ins for ids and for other values that only the cloud knows. None of them is ever shown.

use std::hash::BuildHasher;

use crate::value::{Data, Shape, Truth, Value, python};

// Characters for private use, which no template has a reason to hold.
const ID: char = '\u{e000}';
const NEW_ID: char = '\u{e001}';
const END: char = '\u{e002}';

#[derive(Clone, Default)]
pub(super) struct Marks {
    ids: usize,
    replaced: Vec<Replaced>,
}

#[derive(Clone)]
pub(super) struct Replaced {
    pub path: String,
    /// The path as people are shown it.
    pub title: String,
    pub follows: Option<String>,
    pub is_certain: bool,
    /// The title of a resource that stays, if the new id comes by way of one of its attributes.
    pub through: Option<String>,
}

impl Replaced {
    /// What a reader gets before and after the update, as people are shown it.
    pub fn sides(&self) -> [String; 2] {
        let title = &self.title;
        match &self.through {
            Some(through) => [format!("‹from {through}›"), format!("‹from {through} with the new {title}›")],
            None => [format!("‹{title}›"), format!("‹the new {title}›")],
        }
    }
}

impl Marks {
    pub fn id(&mut self) -> Value {
        self.ids += 1;
        format!("{ID}{}{END}", self.ids).into()
    }

    /// The id of a resource that replaces another.
    pub fn new_id(&mut self, replaced: Replaced) -> Value {
        self.replaced.push(replaced);
        format!("{NEW_ID}{}{END}", self.replaced.len() - 1).into()
    }

    /// The first replaced resource that a value is made from.
    pub fn source(&self, value: &Value) -> Option<&Replaced> {
        if self.replaced.is_empty() {
            return None;
        }
        self.replaced.get(first_new_id(&python::sorted_json(value))?)
    }

    /// For each property that is made from a new id, that id as it comes out of the resource with this title.
    pub fn relay(&mut self, properties: &Value, title: &str) -> Value {
        let mut relayed = Vec::new();
        for (key, value) in properties.as_map().into_iter().flatten() {
            if let Some(source) = self.source(value).cloned() {
                relayed.push((key.clone(), self.new_id(Replaced { through: Some(title.into()), ..source })));
            }
        }
        if relayed.is_empty() { Value::NULL } else { Value::map(relayed) }
    }
}

fn first_new_id(json: &str) -> Option<usize> {
    // JSON text holds the character as it is, or escaped.
    let (_, rest) = json.split_once(NEW_ID).or_else(|| json.split_once("\\ue001"))?;
    rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

/// An unknown value that is the same for the same ingredients.
pub(super) fn unknown(ingredients: &[Value]) -> Value {
    shaped(ingredients, Shape::Any)
}

pub(super) fn shaped(ingredients: &[Value], shape: Shape) -> Value {
    let json = python::sorted_json(&Value::list(ingredients.iter().cloned()));
    let digest = foldhash::quality::FixedState::default().hash_one(&json);
    let source = first_new_id(&json).map(|number| format!("{NEW_ID}{number}{END}")).unwrap_or_default();
    Value::unknown_shaped(&format!("‹{digest:x}{source}›"), shape)
}

/// The part that these keys and indexes lead to, or null.
pub(super) fn select(value: &Value, path: impl IntoIterator<Item = Value>) -> Value {
    let mut value = value.clone();
    for key in path {
        value = match value.data() {
            Data::Map(entries) if key.is_known() => entries.get(&*python::text(&key)).cloned().unwrap_or_default(),
            Data::List(items) if key.is_known() && !items.iter().any(Value::may_be_absent) => {
                let position = python::to_int(&key).and_then(|index| python::position(index, items.len()));
                position.map(|position| items[position].clone()).unwrap_or_default()
            }
            Data::Null | Data::Bool(_) | Data::Int(_) | Data::Float(_) => Value::NULL,
            _ => unknown(&[value, key]),
        };
    }
    value
}

/// Python's `!=`, given that unknown values of one name are equal.
pub(super) fn differs(old: &Value, new: &Value) -> Truth {
    if old == new {
        return Truth::False;
    }
    match (old.data(), new.data()) {
        (Data::List(old), Data::List(new)) if old.len() == new.len() => {
            Truth::any(old.iter().zip(&**new).map(|(old, new)| differs(old, new)))
        }
        (Data::Map(old), Data::Map(new)) if old.len() == new.len() && old.keys().all(|key| new.contains_key(key)) => {
            Truth::any(old.iter().map(|(key, item)| differs(item, &new[key])))
        }
        _ if old.is_unknown() || new.is_unknown() => match (text_of(old), text_of(new)) {
            (Some(old), Some(new)) if known_parts_differ(old, new) => Truth::True,
            _ => !old.equals(new),
        },
        _ => !old.equals(new),
    }
}

fn text_of(value: &Value) -> Option<&str> {
    match value.as_unknown() {
        Some(unknown) if unknown.shape == Shape::Text => Some(&unknown.text),
        _ => value.as_str(),
    }
}

/// For two texts with holes that are not the same text: whether no way of filling the holes makes them equal.
fn known_parts_differ(old: &str, new: &str) -> bool {
    fn holes(text: &str) -> Vec<&str> {
        text.split('‹').skip(1).filter_map(|rest| rest.split('›').next()).collect()
    }
    let [old_start, new_start] = [old, new].map(|text| text.split('‹').next().unwrap_or_default());
    let [old_end, new_end] = [old, new].map(|text| text.rsplit('›').next().unwrap_or_default());
    let starts_agree = old_start.starts_with(new_start) || new_start.starts_with(old_start);
    let ends_agree = old_end.ends_with(new_end) || new_end.ends_with(old_end);
    !starts_agree || !ends_agree || holes(old) == holes(new)
}
