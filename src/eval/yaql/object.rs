//! What an expression works on. Unlike a [`Value`], it tells Python's many kinds of collection apart.

use std::rc::Rc;

use super::interpreter::{Lambda, Scope};
use super::library::{Pattern, Sorting};
use super::stream::Stream;
use super::{Step, Stop, failed, meter, unsupported};
use crate::source::{Named, Text};
use crate::value::{Data, Shape, Truth, Value, python};

#[derive(Clone)]
pub struct Object {
    pub kind: Kind,
    /// The items came from a set, whose order differs from one run of Heat to the next.
    pub unordered: bool,
    /// Levels of objects that this one holds, which bounds every recursion over it, dropping included.
    pub depth: u16,
}

#[derive(Clone)]
pub enum Kind {
    /// A scalar, an unknown, or a part of the input, in which lists are tuples and maps are frozen.
    Plain(Value),
    Items(Form, Rc<[Object]>),
    Dict(Form, Rc<Entries>),
    Stream(Stream),
    Sorted(Rc<Sorting>),
    Regex(Rc<Pattern>),
    /// What `let` gives.
    Scope(Rc<Scope>),
    Lambda(Lambda),
    /// An optional argument that was left out.
    Missing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A tuple or a frozen dictionary.
    Frozen,
    /// A list or a dictionary: never a key, and a list never equals a tuple.
    Mutable,
    Set,
    /// A dictionary's keys or items: a set that keeps its order.
    Keys,
    /// A dictionary's values, which can only be iterated.
    Values,
    /// A lazy sequence that `memorize` lets be read again.
    Remembered,
}

/// Keys and values, by [`Object::key`].
pub type Entries = Named<(Object, Object)>;

/// An unknown that is named after the first hole of the one it was computed from.
pub fn derived_from(source: &Value, shape: Shape) -> Value {
    let hole = source.as_unknown().and_then(|unknown| unknown.text.split(['‹', '›']).nth(1));
    let text = match hole {
        Some(label) if label.starts_with("yaql") => format!("‹{label}›"),
        Some(label) => format!("‹yaql({label})›"),
        None => "‹yaql›".into(),
    };
    Value::unknown_shaped(&text, shape)
}

impl<T: Into<Value>> From<T> for Object {
    fn from(source: T) -> Self {
        Self::new(Kind::Plain(source.into()), 0)
    }
}

impl Object {
    pub const NULL: Self = Self::new(Kind::Plain(Value::NULL), 0);
    pub const MISSING: Self = Self::new(Kind::Missing, 0);

    pub const fn new(kind: Kind, depth: u16) -> Self {
        Self { kind, unordered: false, depth }
    }

    pub fn sequence(form: Form, items: Vec<Object>) -> Self {
        let depth = items.iter().map(|item| item.depth).max().unwrap_or_default().saturating_add(1);
        Self { unordered: form == Form::Set && items.len() > 1, ..Self::new(Kind::Items(form, items.into()), depth) }
    }

    pub fn tuple(items: Vec<Object>) -> Self {
        Self::sequence(Form::Frozen, items)
    }

    pub fn dict(form: Form, entries: Entries) -> Self {
        let depth = entries.values().map(|(key, item)| key.depth.max(item.depth)).max().unwrap_or_default();
        Self::new(Kind::Dict(form, Rc::new(entries)), depth.saturating_add(1))
    }

    pub fn unknown(source: &Value) -> Self {
        derived_from(source, Shape::Any).into()
    }

    /// Stands for any number of items in a collection.
    pub fn gap(source: &Value) -> Self {
        derived_from(source, Shape::MaybeAbsent).into()
    }

    /// Some unknown part, if there is one.
    pub fn first_unknown(&self) -> Option<Value> {
        let mut value = self.find_plain(&|value| !value.is_known())?;
        while let Some(part) = unknown_part(&value) {
            value = part;
        }
        Some(value)
    }

    /// Stops if any part is unknown.
    pub fn known(&self) -> Step<&Self> {
        self.first_unknown().map_or(Ok(self), |source| Err(Stop::Unknown(source)))
    }

    /// Gives up once the steps are spent, which the next step then reports.
    fn find_plain(&self, wanted: &dyn Fn(&Value) -> bool) -> Option<Value> {
        meter::spend(1).ok()?;
        match &self.kind {
            Kind::Plain(_) => self.plain().filter(wanted),
            Kind::Items(_, items) => items.iter().find_map(|item| item.find_plain(wanted)),
            Kind::Dict(_, entries) => entries.values().find_map(|(_, item)| item.find_plain(wanted)),
            _ => None,
        }
    }

    pub fn plain(&self) -> Option<Value> {
        if let Kind::Plain(value) = &self.kind { Some(value.clone()) } else { None }
    }

    pub fn data(&self) -> Option<&Data> {
        if let Kind::Plain(value) = &self.kind { Some(value.data()) } else { None }
    }

    /// The value, if it is unknown as a whole.
    pub fn as_unknown(&self) -> Option<Value> {
        matches!(self.data(), Some(Data::Unknown(_))).then(|| self.plain())?
    }

    pub fn has_shape(&self, shape: Shape) -> bool {
        matches!(self.data(), Some(Data::Unknown(unknown)) if unknown.shape == shape)
    }

    pub fn is_gap(&self) -> bool {
        self.has_shape(Shape::MaybeAbsent)
    }

    /// Stops at a gap.
    pub fn present(self) -> Step<Self> {
        match self.as_unknown() {
            Some(gap) if self.is_gap() => Err(Stop::Unknown(gap)),
            _ => Ok(self),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data(), Some(Data::Null))
    }

    /// The argument, unless it was left out.
    pub fn given(&self) -> Option<&Self> {
        if matches!(self.kind, Kind::Missing) { None } else { Some(self) }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Some(Data::Str(text)) = self.data() { Some(text) } else { None }
    }

    /// For an argument that the signature has made sure of.
    pub fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    /// Integers and, as in Python, booleans.
    pub fn as_int(&self) -> Option<i64> {
        match self.data()? {
            Data::Int(number) => Some(*number),
            Data::Bool(flag) => Some((*flag).into()),
            _ => None,
        }
    }

    pub fn int(&self) -> i64 {
        self.as_int().unwrap_or_default()
    }

    /// Integers and floats, but not booleans.
    pub fn as_number(&self) -> Option<f64> {
        match self.data()? {
            Data::Int(number) => Some(*number as f64),
            Data::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// The form of a collection that holds its items.
    pub fn form(&self) -> Option<Form> {
        match &self.kind {
            Kind::Items(form, _) => Some(*form),
            _ => matches!(self.data(), Some(Data::List(_))).then_some(Form::Frozen),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.form(), Some(Form::Frozen | Form::Mutable))
    }

    pub fn is_set(&self) -> bool {
        matches!(self.form(), Some(Form::Set | Form::Keys))
    }

    pub fn is_dict(&self) -> bool {
        matches!(self.kind, Kind::Dict(..)) || matches!(self.data(), Some(Data::Map(_)))
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.kind, Kind::Stream(_) | Kind::Items(Form::Remembered, _))
    }

    /// Strings and dictionaries are not, in yaql.
    pub fn is_iterable(&self) -> bool {
        self.form().is_some() || matches!(self.kind, Kind::Stream(_) | Kind::Sorted(_))
    }

    /// What a collection with a [`Form`] holds, gaps included.
    pub fn items(&self) -> Step<Vec<Object>> {
        let items: Vec<Object> = match &self.kind {
            Kind::Items(_, items) => items.to_vec(),
            _ => self.plain().unwrap_or_default().items().map(Object::from).collect(),
        };
        meter::spend_bytes(items.len()).map(|()| items)
    }

    /// A dictionary's entries. One whose value is a gap may be absent.
    pub fn entries(&self) -> Step<Entries> {
        let entries: Entries = match (&self.kind, self.data()) {
            (Kind::Dict(_, entries), _) => Entries::clone(entries),
            (_, Some(Data::Map(map))) => {
                map.iter().map(|(key, item)| (key.clone(), (key.clone().into(), item.clone().into()))).collect()
            }
            _ => Entries::default(),
        };
        meter::spend_bytes(entries.len() * 2).map(|()| entries)
    }

    /// A dictionary's value; stops if the entry may be absent.
    pub fn lookup(&self, key: &Object) -> Step<Option<Object>> {
        let id = key.key()?;
        let found = match (&self.kind, self.data()) {
            (Kind::Dict(_, entries), _) => entries.get(&id).map(|(_, item)| item.clone()),
            (_, Some(Data::Map(map))) => map.get(&id).cloned().map(Object::from),
            _ => None,
        };
        found.map(Object::present).transpose()
    }

    pub fn truth(&self) -> Truth {
        let presence = |item: &Object| if item.is_gap() { Truth::Undecided } else { Truth::True };
        match &self.kind {
            Kind::Plain(value) => value.truthiness(),
            Kind::Items(Form::Remembered, _) => Truth::True,
            Kind::Items(_, items) => Truth::any(items.iter().map(presence)),
            Kind::Dict(_, entries) => Truth::any(entries.values().map(|(_, item)| presence(item))),
            _ => Truth::True,
        }
    }

    /// Python's `bool`; stops if that is not known.
    pub fn is_true(&self) -> Step<bool> {
        self.truth().decided().ok_or_else(|| Stop::Unknown(self.first_unknown().unwrap_or_default()))
    }

    pub fn kind_name(&self) -> &'static str {
        match &self.kind {
            Kind::Plain(value) => value.kind_name(),
            Kind::Dict(..) => "a map",
            Kind::Regex(_) => "a regular expression",
            _ if self.is_list() => "a list",
            _ if self.is_set() => "a set",
            _ if self.is_iterable() => "a lazy sequence",
            _ => "an expression",
        }
    }

    /// What Heat makes of a final result.
    pub fn to_value(&self) -> Step<Value> {
        let _level = meter::descend()?;
        let value = match &self.kind {
            Kind::Plain(value) => {
                meter::count_items(longest_collection(value)?);
                value.clone()
            }
            Kind::Dict(_, entries) => {
                meter::count_items(entries.len());
                let mut map = Named::default();
                for (key, item) in entries.values() {
                    map.insert(key.json_key()?, item.to_value()?);
                }
                map.into()
            }
            _ if self.is_iterable() => {
                let stream = self.iterate()?;
                let mut values = Vec::new();
                while let Some(item) = stream.next()? {
                    if self.is_set() && (item.is_iterable() || item.is_dict()) {
                        return failed("a set of lists or maps cannot be a result; add `.toList()`");
                    }
                    values.push(item.to_value()?);
                }
                values.into()
            }
            _ => return failed(&format!("{} cannot be a result", self.kind_name())),
        };
        Ok(value)
    }

    fn json_key(&self) -> Step<Text> {
        match self.data() {
            Some(Data::Str(text)) => Ok(text.clone()),
            Some(Data::Null | Data::Bool(_) | Data::Int(_) | Data::Float(_)) => {
                Ok(python::json(&self.plain().unwrap_or_default()).into())
            }
            _ if self.is_list() || self.is_dict() => failed("a list or a map cannot be a key in the result"),
            _ => unsupported("this kind of key"),
        }
    }
}

fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_list().into_iter().flatten().chain(value.as_map().into_iter().flat_map(|map| map.values()))
}

fn unknown_part(value: &Value) -> Option<Value> {
    parts(value).find(|part| !part.is_known()).cloned()
}

fn longest_collection(value: &Value) -> Step<usize> {
    // A part too small to hold more items than a stock cloud allows is not worth the walk.
    if value.size() <= super::STOCK_ITEM_LIMIT * 8 {
        return Ok(0);
    }
    let mut length = 0;
    let mut longest = 0;
    for part in parts(value) {
        length += 1;
        longest = longest.max(longest_collection(part)?);
    }
    meter::spend_bytes(length).map(|()| longest.max(length))
}
