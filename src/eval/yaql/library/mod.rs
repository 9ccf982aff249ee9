//! The standard library: each function's signature, and the choice among those of one name.
//!
//! A signature reads `where|filter(collection:bag predicate:lambda)`. After a parameter's type, `?` makes it optional
//! and `*` gives it all remaining arguments. A function's body gets one object for each parameter, of the declared type.

mod collections;
mod numbers;
mod operators;
mod ordering;
mod queries;
mod regex;
mod text;

use std::rc::Rc;

pub use self::ordering::Sorting;
pub use self::regex::Pattern;
use super::interpreter::{Lambda, Scope, argument_name};
use super::object::{Kind, Object};
use super::parser::{Argument, Node};
use super::{Step, Stop, failed, meter, unsupported};
use crate::source::HashMap;
use crate::value::{Data, Shape, Value};

/// In yaql's library but not here: dates, chance, and the rarely used.
const UNSUPPORTED: &str =
    "call characters datetime generateMany selectAllCases isDatetime isTimespan localtz now random timespan utctz";

type Body = fn(&[Object]) -> Step<Object>;

#[derive(Clone, Copy)]
struct Builtin {
    signature: &'static str,
    body: Body,
    as_function: bool,
    as_method: bool,
    /// The result holds parts of the arguments, in their order, rather than being computed from them.
    moves: bool,
}

const fn function(signature: &'static str, body: Body) -> Builtin {
    Builtin { signature, body, as_function: true, as_method: false, moves: false }
}

const fn method(signature: &'static str, body: Body) -> Builtin {
    Builtin { as_function: false, as_method: true, ..function(signature, body) }
}

const fn either(signature: &'static str, body: Body) -> Builtin {
    Builtin { as_method: true, ..function(signature, body) }
}

impl Builtin {
    const fn moving(self) -> Self {
        Self { moves: true, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Any,
    Text,
    NullableText,
    Int,
    Number,
    Bool,
    List,
    Dict,
    Set,
    Regex,
    Sorted,
    /// Any collection, whose order matters to the result.
    Collection,
    /// Any collection, in any order.
    Bag,
    /// Left for the body to evaluate.
    Lambda,
    /// Not an argument but the caller's scope.
    Scope,
}

impl Type {
    fn named(name: &str) -> Self {
        match name {
            "" => Self::Any,
            "text" => Self::Text,
            "text|null" => Self::NullableText,
            "int" => Self::Int,
            "number" => Self::Number,
            "bool" => Self::Bool,
            "list" => Self::List,
            "dict" => Self::Dict,
            "set" => Self::Set,
            "regex" => Self::Regex,
            "sorted" => Self::Sorted,
            "collection" => Self::Collection,
            "bag" => Self::Bag,
            "lambda" => Self::Lambda,
            "scope" => Self::Scope,
            _ => unreachable!("a signature names an unknown type"),
        }
    }

    fn admits(self, object: &Object) -> bool {
        match self {
            Self::Any | Self::Lambda | Self::Scope => true,
            _ if object.as_unknown().is_some() => {
                !object.has_shape(Shape::Text) || matches!(self, Self::Text | Self::NullableText)
            }
            Self::Text => object.as_str().is_some(),
            Self::NullableText => object.as_str().is_some() || object.is_null(),
            Self::Int => object.as_int().is_some(),
            Self::Number => object.as_number().is_some(),
            Self::Bool => matches!(object.data(), Some(Data::Bool(_))),
            Self::List => object.is_list(),
            Self::Dict => object.is_dict(),
            Self::Set => object.is_set(),
            Self::Regex => matches!(object.kind, Kind::Regex(_)),
            Self::Sorted => matches!(object.kind, Kind::Sorted(_)),
            Self::Collection | Self::Bag => object.is_iterable(),
        }
    }
}

struct Parameter {
    name: &'static str,
    kind: Type,
    optional: bool,
    repeated: bool,
}

struct Overload {
    builtin: Builtin,
    parameters: Vec<Parameter>,
}

fn overloads_by_name() -> HashMap<&'static str, Vec<Overload>> {
    let tables = [operators::ALL, queries::ALL, ordering::ALL, collections::ALL, text::ALL, regex::ALL, numbers::ALL];
    let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
    for &builtin in tables.into_iter().flatten() {
        let (names, parameters) = builtin.signature.trim_end_matches(')').split_once('(').unwrap_or_default();
        let parameter = |written: &'static str| {
            let bare = written.trim_end_matches(['?', '*']);
            let (name, kind) = bare.split_once(':').unwrap_or((bare, ""));
            Parameter {
                name,
                kind: Type::named(kind),
                optional: written.ends_with('?'),
                repeated: written.ends_with('*'),
            }
        };
        for name in names.split('|') {
            let parameters = parameters.split(' ').filter(|written| !written.is_empty()).map(parameter).collect();
            by_name.entry(name).or_default().push(Overload { builtin, parameters });
        }
    }
    by_name
}

/// An argument, which is evaluated at most once however many overloads are tried.
struct Supplied<'a> {
    name: Option<&'a str>,
    node: Option<&'a Rc<Node>>,
    object: Option<Object>,
}

pub fn call(scope: &Rc<Scope>, name: &str, receiver: Option<Object>, arguments: &[Argument]) -> Step<Object> {
    thread_local!(static OVERLOADS: HashMap<&'static str, Vec<Overload>> = overloads_by_name());
    let is_method = receiver.is_some();
    let mut supplied = Vec::with_capacity(arguments.len() + 1);
    supplied.extend(receiver.map(|object| Supplied { name: None, node: None, object: Some(object) }));
    for argument in arguments {
        let (name, node) = match argument {
            Argument::Skipped => (None, None),
            Argument::Plain(node) => (None, Some(node)),
            Argument::Pair(name, node) => (Some(&**argument_name(name)?), Some(node)),
        };
        supplied.push(Supplied { name, node, object: None });
    }
    OVERLOADS.with(|by_name| {
        let fits =
            |overload: &&Overload| if is_method { overload.builtin.as_method } else { overload.builtin.as_function };
        let mut candidates = by_name.get(name).into_iter().flatten().filter(fits).peekable();
        if candidates.peek().is_none() {
            return absent(name, by_name.contains_key(name), is_method);
        }
        for overload in candidates {
            if let Some(typed) = overload.bind(scope, &mut supplied)? {
                return overload.invoke(scope, typed);
            }
        }
        let kinds: Vec<_> = supplied.iter().filter_map(|given| given.object.as_ref().map(Object::kind_name)).collect();
        let these = if kinds.len() < supplied.len().min(1) { "these arguments".into() } else { kinds.join(" and ") };
        let lazy = if these.starts_with("a lazy") { "; add `.toList()` before it" } else { "" };
        Err(Stop::Mismatch(format!("`{name}` cannot be called this way on {these}{lazy}")))
    })
}

fn absent(name: &str, exists: bool, is_method: bool) -> Step<Object> {
    match name {
        _ if UNSUPPORTED.split(' ').any(|listed| listed == name) => unsupported(&format!("yaql's `{name}`")),
        "format" => Err(Stop::Mismatch(super::NO_FORMAT.into())),
        "not" => failed("`not` needs a space before its parenthesis"),
        _ if exists && is_method => failed(&format!("`{name}` is a function, not a method: write `{name}(x)`")),
        _ if exists => failed(&format!("`{name}` is a method, not a function: write `x.{name}()`")),
        _ => failed(&format!("yaql has no function `{name}`")),
    }
}

impl Overload {
    /// The arguments in the order of the parameters, or `None` if they do not fit.
    fn bind(&self, scope: &Rc<Scope>, supplied: &mut [Supplied]) -> Step<Option<Vec<(Type, Object)>>> {
        let Some(places) = self.places(supplied) else { return Ok(None) };
        let mut typed = Vec::with_capacity(places.len());
        let lambda = |body| Object::new(Kind::Lambda(Lambda { body, scope: scope.clone() }), scope.depth);
        for (kind, place) in places {
            let object = match place.map(|index| &mut supplied[index]) {
                None if kind == Type::Scope => lambda(Rc::new(Node::Constant(Value::NULL))),
                None => Object::MISSING,
                Some(Supplied { node: Some(body), .. }) if kind == Type::Lambda => lambda((*body).clone()),
                Some(Supplied { object: Some(object), .. }) => object.clone(),
                Some(Supplied { node: Some(node), object, .. }) => object.insert(scope.evaluate(node)?).clone(),
                Some(_) => return unsupported("an item that is left out"),
            };
            if place.is_some() && !kind.admits(&object) {
                return Ok(None);
            }
            typed.push((kind, object));
        }
        Ok(Some(typed))
    }

    /// Which argument each parameter gets.
    fn places(&self, supplied: &[Supplied]) -> Option<Vec<(Type, Option<usize>)>> {
        let positional = supplied.iter().take_while(|given| given.name.is_none()).count();
        let mut places = Vec::with_capacity(self.parameters.len());
        let mut next = 0;
        let mut named = 0;
        for parameter in &self.parameters {
            if parameter.kind == Type::Scope {
                places.push((Type::Scope, None));
            } else if parameter.repeated {
                places.extend((next..positional).map(|index| (parameter.kind, Some(index))));
                next = next.max(positional);
            } else {
                let written = |index: &usize| supplied[*index].node.is_some() || supplied[*index].object.is_some();
                let place = Some(next).filter(|index| *index < positional).filter(written).or_else(|| {
                    supplied.iter().position(|given| given.name == Some(parameter.name)).inspect(|_| named += 1)
                });
                next += 1;
                places.push((parameter.kind, place.map_or(parameter.optional.then_some(None), |_| Some(place))?));
            }
        }
        (next >= positional && named == supplied.len() - positional).then_some(places)
    }

    fn invoke(&self, scope: &Scope, typed: Vec<(Type, Object)>) -> Step<Object> {
        let mut unordered = false;
        let mut depth = scope.depth;
        for (kind, object) in &typed {
            if *kind != Type::Any
                && let Some(source) = object.as_unknown()
            {
                return Err(Stop::Unknown(source));
            }
            if object.unordered && matches!(kind, Type::Collection | Type::List) {
                return unsupported("what depends on the order of a set, which varies");
            }
            meter::spend_bytes(object.text().len())?;
            unordered |= object.unordered && *kind == Type::Bag;
            depth = depth.max(object.depth);
        }
        let arguments: Vec<Object> = typed.into_iter().map(|(_, object)| object).collect();
        let mut result = (self.builtin.body)(&arguments)?;
        result.unordered |= unordered && self.builtin.moves && result.is_iterable() && !result.is_set();
        if matches!(result.kind, Kind::Stream(_) | Kind::Sorted(_)) {
            result.unordered &= result.is_stream();
            result.depth = result.depth.max(depth + 1);
        }
        Ok(result)
    }
}

fn ok(value: impl Into<Object>) -> Step<Object> {
    Ok(value.into())
}

fn count(number: usize) -> Object {
    (number as i64).into()
}

/// A limit on how often something is done; negative means none.
fn at_most(limit: i64) -> usize {
    usize::try_from(limit).unwrap_or(usize::MAX)
}

/// Where a bound of Python's `items[start:end]` falls.
fn slice_bound(index: i64, length: usize) -> usize {
    let from_start = if index < 0 { index.saturating_add(length as i64).max(0) } else { index };
    at_most(from_start).min(length)
}
