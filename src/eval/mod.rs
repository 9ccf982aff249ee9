//! Templates and values to stacks.

mod stack;
pub mod yaql;

pub use stack::*;

use crate::diagnostic::Diagnostic;
use crate::template::{Expr, Parameter};
use crate::value::{Truth, Value};

impl Stack {
    /// The value of any expression of this stack's template, on a taken branch or not. What fails is unknown.
    pub fn evaluate(&self, expr: &Expr) -> Value {
        self.try_evaluate(expr).0
    }

    /// The value, with the failures met on the way.
    pub fn try_evaluate(&self, _expr: &Expr) -> (Value, Vec<Diagnostic>) {
        (Value::NULL, Vec::new())
    }

    /// The value of a condition: named, inline, or an operand of another.
    pub fn truth(&self, _condition: &Expr) -> Truth {
        Truth::Undecided
    }

    /// This template alone, evaluated again with some parameters (by index) changed. Nested outputs are unknown.
    pub fn with_values(&self, _values: &[(usize, Value)]) -> Stack {
        unimplemented!()
    }

    /// The same, but only as far as parameters and conditions: much cheaper. Resources and outputs are left out.
    pub fn conditions_with_values(&self, _values: &[(usize, Value)]) -> Stack {
        unimplemented!()
    }

    /// A given value as this parameter would hold it, or why its type or constraints refuse it.
    pub fn admit(&self, _parameter: &Parameter, given: &Value) -> Result<Value, String> {
        Ok(given.clone())
    }
}
