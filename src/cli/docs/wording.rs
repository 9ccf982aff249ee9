//! Expressions and constraints in a few words, whatever values are given.

use super::markdown::{folded, prose};
use crate::analysis::Analysis;
use crate::dialect::Function;
use crate::export::code_span;
use crate::template::{Expr, Parameter, Rule};
use crate::trace::selector_text;
use crate::value::Value;

/// Characters of a default or another value.
pub const LONGEST_VALUE: usize = 200;

/// Such as `env = "prod" and not small`.
pub fn expression(expr: &Expr) -> String {
    if let Some(constant) = &expr.constant {
        return constant.preview(LONGEST_VALUE);
    }
    let Some(call) = expr.as_call() else {
        if expr.as_list().is_some() {
            return format!("[{}]", joined(expr.items(), ", ", expression));
        }
        let entries = expr.entries().iter().map(|entry| format!("{}: {}", entry.key, expression(&entry.value)));
        return format!("{{{}}}", Vec::from_iter(entries).join(", "));
    };
    match (call.function, call.operands()) {
        (Function::Condition | Function::ParameterRef | Function::GetResource, [only]) => name(only),
        (Function::GetParam | Function::GetAttr, [first, path @ ..]) => name(first) + &selector_text(path),
        (Function::Equals, sides @ [_, _]) => joined(sides, " = ", operand),
        (Function::And, operands) => joined(operands, " and ", operand),
        (Function::Or, operands) => joined(operands, " or ", operand),
        (Function::Not, [only]) => match only.as_call() {
            Some(inner) if inner.function == Function::Equals => joined(inner.operands(), " ≠ ", operand),
            _ => format!("not {}", operand(only)),
        },
        // Otherwise the text has variables of its own, which need their values beside it.
        (Function::Sub, [text, variables])
            if variables.entries().iter().all(|entry| text.span.contains(entry.key_span)) =>
        {
            expression(text)
        }
        (_, arguments) => format!("{}({})", call.name, joined(arguments, ", ", expression)),
    }
}

fn name(expr: &Expr) -> String {
    expr.as_str().map_or_else(|| expression(expr), str::to_owned)
}

fn operand(expr: &Expr) -> String {
    let is_compound = expr.as_call().is_some_and(|call| matches!(call.function, Function::And | Function::Or));
    if is_compound { format!("({})", expression(expr)) } else { expression(expr) }
}

fn joined(exprs: &[Expr], separator: &str, write: fn(&Expr) -> String) -> String {
    Vec::from_iter(exprs.iter().map(write)).join(separator)
}

/// As Markdown, one for each line of a cell.
pub fn constraints(analysis: &Analysis, parameter: &Parameter) -> Vec<String> {
    let mut lines = Vec::new();
    for constraint in &parameter.constraints {
        lines.push(match &constraint.rule {
            Rule::Range { min, max } => format!("Range: {}", bounds(*min, *max)),
            Rule::Length { min, max } => format!("Length: {}", bounds(*min, *max)),
            Rule::Modulo { step, offset } => format!("In steps of {step} from {offset}"),
            Rule::AllowedValues(values) => allowed(values),
            // A pattern is not sealed, and may spell a secret out.
            Rule::AllowedPattern(pattern) => {
                format!("Pattern: {}", code_span(&analysis.secrets.mask(pattern.trim_end())))
            }
            Rule::Custom(name) => format!("Constraint: {}", code_span(name)),
        });
    }
    // In CloudFormation, all of a parameter's constraints share one description.
    let mut descriptions = Vec::from_iter(parameter.constraints.iter().flat_map(|own| own.description.as_deref()));
    descriptions.dedup();
    lines.extend(descriptions.into_iter().map(prose));
    lines
}

fn allowed(values: &[Value]) -> String {
    let mut choices = Vec::from_iter(values.iter().map(|value| code_span(&value.preview(LONGEST_VALUE))));
    if let Some(first) = choices.first_mut() {
        first.insert_str(0, "One of: ");
    }
    folded(&choices, ", ", &format!("{} allowed values", values.len()))
}

fn bounds(min: Option<f64>, max: Option<f64>) -> String {
    match (min, max) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "any".into(),
    }
}
