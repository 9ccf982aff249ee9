//! The yaql query language.

use crate::value::Value;

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// Heat refuses the expression when it validates the template.
    Syntax(String),
    /// Heat fails on this data.
    Failed(String),
    /// heatscope cannot tell: the value is unknown, with a note.
    Unsupported(String),
    Limit(String),
}

/// Whether Heat can parse the expression.
pub fn check_syntax(_expression: &str) -> Result<(), Failure> {
    Ok(())
}

/// The result for `$.data`, which may be partly unknown or secret.
pub fn evaluate(_expression: &str, _data: &Value) -> Result<Value, Failure> {
    Ok(Value::unknown("yaql"))
}
