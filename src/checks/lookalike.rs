//! Maps that look like calls, but that the engine keeps as data.

use crate::dialect::{Function, Spelling};
use crate::template::{Expr, Field, Template};

/// Visits each map in the template that is not a call, saying whether it is inside a condition.
pub(super) fn visit_maps(template: &Template, visit: &mut dyn FnMut(&Expr, bool)) {
    for item in template.items() {
        for (field, expr) in template.fields(item) {
            descend(expr, matches!(field, Field::Condition | Field::Definition), visit);
        }
    }
}

fn descend(expr: &Expr, in_condition: bool, visit: &mut dyn FnMut(&Expr, bool)) {
    match expr.as_call().map(|call| (call.function, call.arguments.items())) {
        Some((Function::If, [condition, branches @ ..])) => {
            descend(condition, true, visit);
            for branch in branches {
                descend(branch, in_condition, visit);
            }
        }
        // The variables that its text implies are no map of the author's.
        Some((Function::Sub, [_, variables])) => {
            for value in variables.children() {
                descend(value, in_condition, visit);
            }
        }
        _ => {
            if expr.as_map().is_some() {
                visit(expr, in_condition);
            }
            for child in expr.children() {
                descend(child, in_condition, visit);
            }
        }
    }
}

/// Whether a key with this value is surely meant as the function. Words such as `filter` are common in data too.
pub(super) fn is_meant(spelling: &Spelling, arguments: &Expr) -> bool {
    let count = arguments.items().len();
    match spelling.function {
        Function::Condition | Function::External => false,
        _ if spelling.name.contains(['_', ':']) => true,
        Function::ParameterRef => arguments.as_str().is_some(),
        Function::If => (2..=3).contains(&count),
        Function::Equals => count == 2,
        Function::Filter => count == 2 && arguments.items()[0].as_list().is_some(),
        Function::Contains => count == 2 && arguments.items()[1].as_str().is_none(),
        Function::Digest => count == 2 && arguments.items()[0].as_str().is_some(),
        Function::Repeat => arguments.get("for_each").is_some(),
        Function::Yaql => arguments.get("expression").is_some(),
        _ => false,
    }
}
