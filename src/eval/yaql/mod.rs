//! The yaql query language, as yaql 3 behaves under Heat.
//!
//! Queries are lazy, as they are in Python. Where a result depends on something unknown, only that part is unknown.

mod compare;
mod interpreter;
mod lexer;
mod library;
mod meter;
mod object;
mod parser;
mod stream;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use self::parser::Node;
use crate::source::{HashMap, Text};
use crate::value::Value;

/// The default of Heat's `limit_iterators` option.
pub const STOCK_ITEM_LIMIT: usize = 200;
pub const NO_FORMAT: &str = "yaql 3 no longer has `format` for strings; use `concat` or `+`";

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// Heat refuses the expression when it validates the template.
    Syntax(String),
    /// Heat fails on this data.
    Failed(String),
    /// heatscope cannot tell: the value is unknown, with a note.
    Unsupported(String),
    Limit(String),
}

#[derive(Debug)]
pub struct Outcome {
    pub result: Result<Value, Failure>,
    /// The longest collection that Heat would hold against its limit.
    pub most_items: usize,
    pub steps: usize,
}

/// Why a part of an expression gives no object.
#[derive(Clone)]
enum Stop {
    /// It depends on this unknown value. The nearest call turns it into an unknown result.
    Unknown(Value),
    /// A function does not fit its arguments, or an index is out of range: the failures that `groupBy` recovers from.
    Mismatch(String),
    Failure(Failure),
}

type Step<T> = Result<T, Stop>;

fn failed<T>(message: &str) -> Step<T> {
    Err(Stop::Failure(Failure::Failed(message.into())))
}

fn unsupported<T>(what: &str) -> Step<T> {
    Err(Stop::Failure(Failure::Unsupported(format!("heatscope does not evaluate {what}"))))
}

/// Remembers what is costly to build from text. It starts afresh when full, since typing makes endless variants.
struct Cache<T>(RefCell<HashMap<Text, T>>);

impl<T: Clone> Cache<T> {
    const MOST_ENTRIES: usize = 512;

    fn new() -> Self {
        Self(RefCell::default())
    }

    fn get(&self, text: &str, build: impl FnOnce() -> T) -> T {
        let mut entries = self.0.borrow_mut();
        if let Some(known) = entries.get(text) {
            return known.clone();
        }
        if entries.len() >= Self::MOST_ENTRIES {
            entries.clear();
        }
        entries.entry(text.into()).or_insert(build()).clone()
    }
}

fn parsed(expression: &str) -> Result<Rc<Node>, Failure> {
    thread_local!(static PARSED: Cache<Result<Rc<Node>, Failure>> = Cache::new());
    PARSED.with(|cache| cache.get(expression, || parser::parse(expression)))
}

/// Whether Heat can parse the expression.
pub fn check_syntax(expression: &str) -> Result<(), Failure> {
    parsed(expression).map(drop)
}

/// The result for `$.data`, which may be partly unknown.
pub fn evaluate(expression: &str, data: &Value) -> Result<Value, Failure> {
    run(expression, data).result
}

/// The same as [`evaluate`], with what it took.
pub fn run(expression: &str, data: &Value) -> Outcome {
    meter::start(data.is_known());
    let result = parsed(expression).and_then(|tree| {
        let root = Value::map([("data".into(), data.clone())]);
        match interpreter::evaluate(&tree, root.into()).and_then(|object| object.to_value()) {
            Ok(value) => Ok(value),
            Err(Stop::Unknown(source)) => Ok(object::derived_from(&source, crate::value::Shape::Any)),
            Err(Stop::Mismatch(message)) => Err(Failure::Failed(message)),
            Err(Stop::Failure(failure)) => Err(failure),
        }
    });
    let (steps, most_items) = meter::totals();
    Outcome { result, most_items, steps }
}
