//! Definitions as values, in one spelling, so that they can be compared like any other.

use super::values::Step;
use crate::dialect::Function;
use crate::source::{Span, Text};
use crate::template::{Call, Constraint, Expr, ExprKind, Rule};
use crate::value::{Shape, Value};

/// A call is a map with one key.
pub(super) fn form(expr: &Expr) -> Value {
    match (&expr.constant, &expr.kind) {
        (Some(constant), _) => constant.clone(),
        (_, ExprKind::Map(entries)) => Value::map(entries.iter().map(|entry| (entry.key.clone(), form(&entry.value)))),
        (_, ExprKind::Call(call)) => match (call.function, call.operands()) {
            (Function::Condition, [only]) => name(only),
            (Function::Not, [only]) => called(call, form(only)),
            (Function::GetParam | Function::ParameterRef | Function::GetResource, [only]) => called(call, name(only)),
            (Function::GetParam | Function::GetAttr, path) => called(call, Value::list(path.iter().map(name))),
            (Function::Sub, [text, variables]) => {
                let given = variables.entries().iter().filter(|entry| !text.span.contains(entry.key_span));
                let given: Vec<_> = given.map(|entry| (entry.key.clone(), form(&entry.value))).collect();
                called(call, if given.is_empty() { form(text) } else { Value::list([form(text), Value::map(given)]) })
            }
            _ => called(call, form(&call.arguments)),
        },
        _ => Value::list(expr.items().iter().map(form)),
    }
}

fn name(expr: &Expr) -> Value {
    expr.as_str().map_or_else(|| form(expr), word)
}

fn called(call: &Call, arguments: Value) -> Value {
    Value::map([(call.name.into(), arguments)])
}

/// A name, which is shown without quotes.
pub(super) fn word(name: &str) -> Value {
    Value::unknown_shaped(name, Shape::Text)
}

/// Text for people, in which line breaks and spacing mean nothing.
pub(super) fn prose(text: &Option<Text>) -> Option<Value> {
    let words: Vec<&str> = text.as_deref()?.split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" ").into())
}

/// By kind: all must hold, so their order means nothing.
pub(super) fn constraints(constraints: &[Constraint]) -> Value {
    let number = |number: f64| {
        if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { Value::from(number) }
    };
    let bounds = |pairs: [(&str, Option<f64>); 2]| {
        Value::map(pairs.into_iter().filter_map(|(key, bound)| Some((key.into(), number(bound?)))))
    };
    let mut by_kind = crate::source::Named::<Value>::default();
    for constraint in constraints {
        let (key, value) = match &constraint.rule {
            Rule::Range { min, max } => ("range", bounds([("min", *min), ("max", *max)])),
            Rule::Length { min, max } => ("length", bounds([("min", *min), ("max", *max)])),
            Rule::Modulo { step, offset } => ("modulo", bounds([("step", Some(*step)), ("offset", Some(*offset))])),
            Rule::AllowedValues(values) => ("allowed_values", values.clone().into()),
            Rule::AllowedPattern(pattern) => ("allowed_pattern", pattern.clone().into()),
            Rule::Custom(name) => ("custom_constraint", name.clone().into()),
        };
        let key = if by_kind.contains_key(key) { format!("{key} {}", by_kind.len() + 1) } else { key.into() };
        by_kind.insert(key.into(), value);
    }
    by_kind.into()
}

/// The text that comes nearest to a place in an expression's [`form`], or in its value.
pub(super) fn place(mut expr: &Expr, steps: &[Step]) -> Span {
    let mut span = expr.span;
    for step in steps {
        let inner = match (step, expr.as_call()) {
            (Step::Key(key), Some(call)) => (call.name == &**key).then_some((call.name_span, &call.arguments)),
            (Step::Key(key), None) => expr.entry(key).map(|entry| (entry.key_span, &entry.value)),
            (Step::Index(index), _) => expr.items().get(*index).map(|item| (item.span, item)),
            (Step::Line(_), _) => None,
        };
        let Some(inner) = inner else { break };
        (span, expr) = inner;
    }
    span
}
