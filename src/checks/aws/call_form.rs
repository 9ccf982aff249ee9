//! Places where AWS takes only plain text, a condition's name, or certain functions.

use crate::checks::walk;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::Function;
use crate::source::Span;
use crate::template::{Call, Expr, Field, Item, Template};

const NEEDS_EXTENSIONS: &str = "Add `Transform: AWS::LanguageExtensions`, which allows more functions here.";

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let is_extended = template.expansion.has_language_extensions();
    for item in template.items() {
        template.visit_calls(item, &mut |_, _, call| {
            if call.fault.is_some() {
                return;
            }
            problems.extend(check_conditions(call, is_extended));
            problems.extend(check_import(call));
            if !is_extended {
                problems.extend(check_nesting(call));
            }
        });
        if let Item::Condition(index) = item {
            problems.extend(demand_test(&template.conditions[index].expr, is_extended));
        }
        if matches!(item, Item::Resource(_) | Item::Output(_)) {
            let condition = template.fields(item).into_iter().find(|(field, _)| *field == Field::Condition);
            problems.extend(condition.and_then(|(_, expr)| demand_name("`Condition`", expr, is_extended)));
        }
    }
    problems
}

/// Whether it is written as a bare name, which the reader has turned into a call.
fn is_bare_name(expr: &Expr) -> bool {
    expr.as_call().is_some_and(|call| call.function == Function::Condition && call.name_span == expr.span)
}

fn demand_name(place: &str, expr: &Expr, is_extended: bool) -> Option<Diagnostic> {
    use Function as F;
    let gives_name = |call: &Call| matches!(call.function, F::Sub | F::Join | F::ParameterRef | F::FindInMap);
    if is_bare_name(expr) || (is_extended && expr.as_call().is_some_and(gives_name)) {
        return None;
    }
    let problem = Diagnostic::error(&codes::INVALID_CONDITION, expr.span, format!("{place} takes a condition's name"));
    Some(problem.with_hint("Declare the condition under `Conditions`, and write only its name here."))
}

/// To AWS every value is text, which is neither true nor false.
fn demand_test(definition: &Expr, is_extended: bool) -> Option<Diagnostic> {
    let call = definition.as_call()?;
    if is_extended || call.function != Function::ParameterRef {
        return None;
    }
    let problem = Diagnostic::error(&codes::INVALID_CONDITION, definition.span, "`Ref` gives text, not a condition");
    Some(problem.with_hint("Compare it with `Fn::Equals`."))
}

fn check_conditions(call: &Call, is_extended: bool) -> Option<Diagnostic> {
    match call.function {
        Function::If => demand_name("`Fn::If`", &call.operands()[0], is_extended),
        Function::And | Function::Or | Function::Not => {
            let bare = call.operands().iter().find(|operand| is_bare_name(operand))?;
            let message = format!("`{}` takes conditions, not their bare names", call.name);
            let problem = Diagnostic::error(&codes::INVALID_CONDITION, bare.span, message);
            Some(problem.with_hint("Write `!Condition Name`, or `{\"Condition\": \"Name\"}`."))
        }
        _ => None,
    }
}

fn check_import(call: &Call) -> Option<Diagnostic> {
    if call.name != "Fn::ImportValue" {
        return None;
    }
    let (span, source) = first_late_call(&call.arguments)?;
    let message = format!("The name that `Fn::ImportValue` reads cannot depend on {source}");
    Some(Diagnostic::error(&codes::FUNCTION_ARGUMENTS, span, message).with_hint("Build it from parameters."))
}

/// AWS needs the names of exports and imports before it creates or looks up anything.
pub(super) fn first_late_call(name: &Expr) -> Option<(Span, &'static str)> {
    let mut first = None;
    walk::calls(name, &mut |call| {
        let source = match call.function {
            Function::GetResource | Function::GetAttr => "a resource",
            Function::GetAzs => "`Fn::GetAZs`",
            Function::External if call.name == "Fn::ImportValue" => "`Fn::ImportValue`",
            _ => return,
        };
        first.get_or_insert((call.name_span, source));
    });
    first
}

fn check_nesting(call: &Call) -> Option<Diagnostic> {
    let refuse = |operand: &Expr, role: &str, allowed: &[&str], hint: &str| {
        let inner = operand.as_call()?;
        if allowed.contains(&inner.name) || inner.name == "Fn::Transform" {
            return None;
        }
        let message = format!("`{}` cannot take `{}` as {role}", call.name, inner.name);
        Some(Diagnostic::error(&codes::FUNCTION_ARGUMENTS, inner.name_span, message).with_hint(hint))
    };
    match (call.function, call.operands()) {
        (Function::ParameterRef, [name]) => refuse(name, "its name", &[], NEEDS_EXTENSIONS),
        (Function::GetAttr, [resource, attribute]) => refuse(resource, "the resource's name", &[], NEEDS_EXTENSIONS)
            .or_else(|| refuse(attribute, "the attribute's name", &["Ref"], NEEDS_EXTENSIONS)),
        (Function::FindInMap, [_, _, _, options]) => {
            let message = "`Fn::FindInMap` takes a `DefaultValue` only under the language extensions";
            let hint = "Add `Transform: AWS::LanguageExtensions`.";
            Some(Diagnostic::error(&codes::FUNCTION_ARGUMENTS, options.span, message).with_hint(hint))
        }
        (Function::FindInMap, keys) => {
            keys.iter().find_map(|key| refuse(key, "a key", &["Ref", "Fn::FindInMap"], NEEDS_EXTENSIONS))
        }
        (Function::Join | Function::Split, [delimiter, _]) => {
            refuse(delimiter, "its delimiter", &[], "Write the delimiter out.")
        }
        (Function::Sub, [text, _]) => refuse(text, "its text", &[], "Write the text out, and pass parts as variables."),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, property, with};
    use crate::diagnostic::codes::{FUNCTION_ARGUMENTS, INVALID_CONDITION};

    #[test]
    fn conditions_are_named() {
        check(
            &INVALID_CONDITION,
            &property("[!If [«!Equals [a, a]», 1, 2], !If [«!Condition Live», 1, 2], !If [Live, 1, 2]]"),
        );
        check(&INVALID_CONDITION, &with("Conditions: {A: «!Ref AWS::Region»}"));
        let conditions = "Conditions: {A: !Equals [a, a], B: !Not [«A»], C: !Not [!Condition A]}";
        check(
            &INVALID_CONDITION,
            &with(&format!("{conditions}\nOutputs: {{O: {{Value: 1, Condition: «!Equals [a, a]»}}}}")),
        );
    }

    #[test]
    fn the_language_extensions_allow_more() {
        for value in [
            "!FindInMap [Regions, «!Sub» '${AWS::Region}', Short]",
            "!FindInMap [Regions, a, Short, «{DefaultValue: b}»]",
            "{Ref: «!Sub» '${Text}'}",
            "!GetAtt [«!Ref» Text, Arn]",
            "!Join [«!Ref» Text, [a, b]]",
        ] {
            check(&FUNCTION_ARGUMENTS, &property(value));
            check(
                &FUNCTION_ARGUMENTS,
                &(property(value).replace(['«', '»'], "") + "\nTransform: AWS::LanguageExtensions"),
            );
        }
    }

    #[test]
    fn an_import_is_named_before_resources_exist() {
        check(
            &FUNCTION_ARGUMENTS,
            &property("[{Fn::ImportValue: !Sub '${«Queue»}'}, {Fn::ImportValue: !Sub '${Text}'}]"),
        );
    }
}
