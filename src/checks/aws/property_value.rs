//! One value against one property, with AWS's conversions: any scalar is text, and text may spell a number.

use super::kinds::Kind as Written;
use super::misspelling;
use super::wrong_type::remedy;
use crate::catalog::{Kind, Property};
use crate::checks::built_in::invalid_property::{CODE, wrong_type};
use crate::diagnostic::{Diagnostic, Severity};
use crate::dialect::aws::as_text;
use crate::source::Span;
use crate::value::Value;

/// Longer lists of choices, such as instance types, grow all the time.
const SETTLED_CHOICES: usize = 8;

pub(super) fn takes(property: &Property, written: Written) -> bool {
    match (property.kind, written) {
        (Kind::Any, _) | (Kind::List, Written::List) | (Kind::Map, Written::Map) => true,
        // A document may be given as JSON.
        (Kind::Map, Written::Text) => property.own_keys().is_empty(),
        (Kind::List | Kind::Map, _) => false,
        (_, written) => written == Written::Text,
    }
}

fn needed(kind: Kind) -> &'static str {
    match kind {
        Kind::Any | Kind::String => "text",
        Kind::Integer => "an integer",
        Kind::Number => "a number",
        Kind::Boolean => "true or false",
        Kind::List => "a list",
        Kind::Map => "a map",
    }
}

pub(super) fn wrong_kind(path: &str, property: &Property, found: Written, span: Span) -> Diagnostic {
    let needed = needed(property.kind);
    let error = Diagnostic::error(&CODE, span, format!("`{path}` must be {needed}, but is {}", found.name()));
    match (property.kind, found) {
        (Kind::List, Written::Text) => error.with_hint(remedy(Written::List, found)),
        (Kind::List, _) => error.with_hint("Each item of a list starts with `- `."),
        (Kind::String, _) => error.with_hint(remedy(Written::Text, found)),
        _ => error.with_hint(format!("Give it {needed}.")),
    }
}

pub(super) fn check_scalar(path: &str, property: &Property, value: &Value, span: Span) -> Option<Diagnostic> {
    let text = as_text(value);
    let text = text.as_str()?;
    let fits = match property.kind {
        Kind::Any | Kind::String => true,
        Kind::Integer => text.trim().parse::<f64>().is_ok_and(|number| number.fract() == 0.0),
        Kind::Number => text.trim().parse::<f64>().is_ok(),
        Kind::Boolean => text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false"),
        Kind::List => false,
        Kind::Map => property.own_keys().is_empty() && text.trim_start().starts_with('{'),
    };
    let problem = if fits {
        check_choice(path, property, value, text, span)?
    } else {
        wrong_type(path, needed(property.kind), value, span)
    };
    // Many types take empty text for no value.
    Some(if text.is_empty() { Diagnostic { severity: Severity::Warning, ..problem } } else { problem })
}

fn check_choice(path: &str, property: &Property, value: &Value, text: &str, span: Span) -> Option<Diagnostic> {
    property.allowed.as_list()?;
    let allowed = as_text(&property.allowed);
    let choices: Vec<&str> = allowed.as_list()?.iter().filter_map(Value::as_str).collect();
    let number = text.trim().parse::<f64>().ok();
    let is_chosen = |choice: &&str| {
        *choice == text
            || (property.ignores_case || property.kind == Kind::Boolean) && choice.eq_ignore_ascii_case(text)
            || number.is_some() && choice.parse().ok() == number
    };
    if choices.iter().any(is_chosen) {
        return None;
    }
    let message = format!("`{path}` must be one of {}, but is {}", property.allowed.preview(200), value.preview(60));
    let error = Diagnostic::error(&CODE, span, message);
    let has_versions = choices.iter().any(|choice| choice.contains(|letter: char| letter.is_ascii_digit()));
    if property.kind == Kind::String && (choices.len() > SETTLED_CHOICES || has_versions) {
        return Some(misspelling::judge(error, text, choices.into_iter(), ""));
    }
    Some(error.with_hint("Change the value.").suggesting(text, choices))
}
