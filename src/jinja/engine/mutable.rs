//! Lists and maps that can be changed in place, which minijinja's own cannot.
//!
//! A variable set in a Jinja loop does not outlive it, so TripleO carries results out with `append` and `update`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Error, ErrorKind, State, Value};
use serde_json::Value as Json;

use crate::limits;
use crate::value::python;

#[derive(Debug)]
struct Mutable {
    contents: Mutex<Contents>,
    /// How deep it lies in other containers, which is limited because printing and dropping recurse.
    level: AtomicUsize,
}

#[derive(Debug)]
enum Contents {
    List(Vec<Value>),
    Map(IndexMap<Value, Value>),
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn invalid(message: &'static str) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}

fn wrap(contents: Contents, level: usize) -> Value {
    Value::from_object(Mutable { contents: Mutex::new(contents), level: level.into() })
}

pub fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => ().into(),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::from),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => wrap(Contents::List(items.iter().map(from_json).collect()), 0),
        Json::Object(entries) => {
            wrap(Contents::Map(entries.iter().map(|(key, item)| (key.as_str().into(), from_json(item))).collect()), 0)
        }
    }
}

/// The value with every list and map in it made mutable. Those that already are stay the same object.
pub fn adopt(state: &State, value: Value) -> Result<Value, Error> {
    adopt_at(state, value, 0, None)
}

/// `holder` is the container that the value is going into.
fn adopt_at(state: &State, value: Value, level: usize, holder: Option<&Mutable>) -> Result<Value, Error> {
    state.consume_fuel(1)?;
    if level > limits::YAML_DEPTH {
        return Err(invalid("lists and maps are nested too deeply"));
    }
    let inner = |item: Value| adopt_at(state, item, level + 1, holder);
    if let Some(own) = value.downcast_object_ref::<Mutable>() {
        if holder.is_some_and(|holder| std::ptr::eq(holder, own)) {
            return Err(invalid("a list or a map cannot hold itself"));
        }
        own.level.fetch_max(level, Ordering::Relaxed);
        let items = match &*lock(&own.contents) {
            Contents::List(items) => items.clone(),
            Contents::Map(entries) => entries.iter().flat_map(|(key, item)| [key.clone(), item.clone()]).collect(),
        };
        items.into_iter().try_for_each(|item| inner(item).map(drop))?;
    } else if let Some(entries) = value.downcast_object_ref::<IndexMap<Value, Value>>() {
        let entries = entries.iter().map(|(key, item)| Ok((inner(key.clone())?, inner(item.clone())?)));
        return Ok(wrap(Contents::Map(entries.collect::<Result<_, Error>>()?), level));
    } else if matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable) {
        let items: Vec<Value> = value.try_iter()?.map(inner).collect::<Result<_, _>>()?;
        return Ok(if value.is_tuple() {
            minijinja::value::Tuple::from(items).into()
        } else {
            wrap(Contents::List(items), level)
        });
    } else if value.kind() == ValueKind::Map && level > 0 {
        return Err(invalid("a namespace cannot be put in a list or a map"));
    }
    Ok(value)
}

impl Object for Mutable {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if matches!(*lock(&self.contents), Contents::List(_)) { ObjectRepr::Seq } else { ObjectRepr::Map }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let key = key.as_object().is_none_or(|_| key.is_tuple()).then_some(key)?;
        match &*lock(&self.contents) {
            Contents::List(items) => items.get(key.as_usize()?).cloned(),
            Contents::Map(entries) => entries.get(key).cloned(),
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match &*lock(&self.contents) {
            Contents::List(items) => Enumerator::Seq(items.len()),
            Contents::Map(entries) => Enumerator::Values(entries.keys().cloned().collect()),
        }
    }

    fn call_method(self: &Arc<Self>, state: &mut State, method: &str, arguments: &[Value]) -> Result<Value, Error> {
        if !matches!(method, "append" | "extend" | "insert" | "pop" | "remove" | "update" | "setdefault") {
            return Err(ErrorKind::UnknownMethod.into());
        }
        let level = self.level.load(Ordering::Relaxed) + 1;
        let own = |item: Value| adopt_at(state, item, level, Some(self));
        // Whatever reads other containers comes first, since one of them may be this one.
        let mut given = Vec::new();
        for argument in arguments {
            match method {
                "extend" => given.extend(argument.try_iter()?.map(own).collect::<Result<Vec<_>, _>>()?),
                "update" if argument.kind() == ValueKind::Map => {
                    for key in argument.try_iter()? {
                        given.extend([own(key.clone())?, own(argument.get_item(&key)?)?]);
                    }
                }
                "update" => return Err(invalid("`update` needs a map")),
                _ => given.push(own(argument.clone())?),
            }
        }
        let mut contents = lock(&self.contents);
        if !matches!(method, "append" | "extend" | "update") {
            state.consume_fuel(contents.length() as u64 / 16)?;
        }
        contents.change(method, &given)
    }
}

impl Contents {
    fn length(&self) -> usize {
        match self {
            Self::List(items) => items.len(),
            Self::Map(entries) => entries.len(),
        }
    }

    fn change(&mut self, method: &str, given: &[Value]) -> Result<Value, Error> {
        let length = self.length();
        match (self, method, given) {
            (Self::List(items), "append", [_]) | (Self::List(items), "extend", _) => items.extend_from_slice(given),
            (Self::List(items), "insert", [index, item]) => {
                let index = i64::try_from(index.clone())?;
                items.insert(
                    python::position(index, length).unwrap_or(if index < 0 { 0 } else { length }),
                    item.clone(),
                );
            }
            (Self::List(items), "pop", [] | [_]) => {
                let index = given.first().cloned().map_or(Ok(-1), i64::try_from)?;
                return python::position(index, length)
                    .map(|at| items.remove(at))
                    .ok_or_else(|| invalid("`pop` finds no such item"));
            }
            (Self::List(items), "remove", [unwanted]) => {
                let at = items
                    .iter()
                    .position(|item| item == unwanted)
                    .ok_or_else(|| invalid("`remove` finds no such item"))?;
                items.remove(at);
            }
            (Self::Map(entries), "update", _) => {
                entries.extend(given.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())))
            }
            (Self::Map(entries), "pop", [key, default @ ..]) => {
                return entries
                    .shift_remove(key)
                    .or_else(|| default.first().cloned())
                    .ok_or_else(|| invalid("`pop` finds no such key"));
            }
            (Self::Map(entries), "setdefault", [key, default @ ..]) => {
                return Ok(entries.entry(key.clone()).or_insert_with(|| default.first().cloned().into()).clone());
            }
            _ => return Err(invalid("the method does not take these arguments")),
        }
        Ok(().into())
    }
}
