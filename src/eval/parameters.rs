//! A parameter's value: which setting wins, and what it is coerced to.

use super::constraints::Judge;
use super::functions::Budget;
use super::properties::comes_from_tripleo;
use super::{Origin, ParameterState, Setting, Stack};
use crate::catalog::is_placeholder;
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::aws::{as_text, is_ssm_type, pseudo_value};
use crate::dialect::{ParameterType, Version};
use crate::environment::{Assignments, Environment};
use crate::source::{Named, Span};
use crate::template::Parameter;
use crate::value::{Shape, Value, python};
use crate::yaml;

/// Where a stack's parameter values come from, besides defaults.
pub(super) struct Sources<'a> {
    pub environment: &'a Environment,
    /// The user's values for the root, or the holder's properties for a nested stack.
    pub given: &'a Named<Value>,
    pub is_root: bool,
    pub budget: &'a Budget,
}

pub(super) fn resolve(
    parameter: &Parameter,
    version: Version,
    sources: &Sources,
    problems: &mut Vec<Diagnostic>,
) -> ParameterState {
    let name = &parameter.declaration.name;
    let mut settings = Vec::new();
    let mut winner = None;
    let mut offer =
        |origin, value: &Value, span| settings.push(Setting { origin, value: as_held(parameter, value), span });
    if let Some(value) = sources.given.get(name) {
        offer(if sources.is_root { Origin::User } else { Origin::Property }, value, None);
        winner = Some(value.clone());
    }
    let sections = [
        (Origin::EnvironmentParameters, &sources.environment.parameters),
        (Origin::EnvironmentDefaults, &sources.environment.defaults),
    ];
    // In a nested template, Heat writes the value from `parameter_defaults` over the default before it checks that.
    let mut checked_default = parameter.default.clone();
    if !sources.is_root && sources.environment.empty_defaults.contains_key(name) {
        checked_default = None;
    }
    for (origin, section) in &sections[usize::from(!sources.is_root)..] {
        if let Some(assignments) = section.get(name) {
            for assignment in assignments.given.iter().rev() {
                offer(*origin, &assignment.value, Some(assignment.span));
            }
            let combined = combine(parameter, assignments, problems);
            if !sources.is_root {
                checked_default = Some((as_held(parameter, &combined), assignments.last().span));
            }
            winner.get_or_insert(combined);
        }
    }
    let mut judge = Judge::new(parameter, version, sources.budget);
    let mut default_problem = None;
    // TripleO's client replaces the empty defaults of its keys, which their own constraints refuse.
    let is_stand_in = |(default, _): &(Value, Span)| default.revealed().as_str() == Some("");
    if !sources.is_root
        && !sources.environment.defaults.contains_key(name)
        && checked_default.as_ref().is_some_and(is_stand_in)
        && comes_from_tripleo(parameter, sources.environment)
        && judge.check_default(&"".into()).is_err()
    {
        checked_default = None;
    } else if let Some((default, span)) = &parameter.default {
        offer(Origin::TemplateDefault, default, Some(*span));
    }
    if let Some((default, span)) = &checked_default {
        default_problem =
            judge.check_default(default).err().map(|reason| refusal(parameter, "default", &reason, *span));
    }
    let is_default = winner.is_none();
    let Some(given) = winner.or_else(|| settings.first().map(|setting| setting.value.clone())) else {
        return ParameterState { value: unknown_of(parameter, &format!("‹{name}›")), settings };
    };
    let given = as_held(parameter, &given);
    let coerced = coerce(parameter, version, &given);
    let refused = coerced.as_ref().map_err(String::clone).and_then(|value| judge.check(&given, value)).err();
    let span = settings[0].span.unwrap_or(parameter.declaration.name_span);
    let is_reported = default_problem.as_ref().is_some_and(|problem| problem.span == span);
    if !is_reported && let Some(reason) = refused {
        let mut problem = refusal(parameter, if is_default { "default" } else { "value" }, &reason, span);
        let is_given_to_root = matches!(settings[0].origin, Origin::User | Origin::EnvironmentParameters);
        if is_given_to_root
            && is_placeholder(&given)
            && judge.check_default(&given).is_ok()
            && parameter.kind == ParameterType::String
        {
            problem.severity = Severity::Warning;
        }
        problems.push(problem);
    }
    problems.extend(default_problem.into_iter().chain(judge.unchecked_pattern));
    ParameterState { value: coerced.unwrap_or_else(|_| unknown_of(parameter, &format!("‹{name}›"))), settings }
}

fn as_held(parameter: &Parameter, value: &Value) -> Value {
    if parameter.hidden { value.sealed() } else { value.clone() }
}

fn combine(parameter: &Parameter, assignments: &Assignments, problems: &mut Vec<Diagnostic>) -> Value {
    assignments.combined(parameter.kind).unwrap_or_else(|| {
        let name = &parameter.declaration.name;
        let last = assignments.last();
        let problem =
            Diagnostic::error(&codes::ENVIRONMENT, last.name_span, format!("Heat cannot merge the values of `{name}`"));
        problems.push(problem.with_hint("Only strings, lists and maps merge, and every file must give the same kind. For others, choose `overwrite`."));
        Value::unknown(name)
    })
}

fn refusal(parameter: &Parameter, role: &str, reason: &str, span: Span) -> Diagnostic {
    let declaration = &parameter.declaration;
    let problem =
        Diagnostic::error(&codes::PARAMETER_VALUE, span, format!("The {role} of `{}` {reason}", declaration.name));
    let problem = problem.with_hint(format!("Change the {role}, or the parameter's type or constraints."));
    if declaration.span.contains(span) { problem } else { problem.with_related(declaration.name_span, "Declared here") }
}

fn unknown_of(parameter: &Parameter, text: &str) -> Value {
    Value::unknown_shaped(text, if parameter.kind == ParameterType::String { Shape::Text } else { Shape::Any })
}

pub(super) fn admit(parameter: &Parameter, version: Version, given: &Value) -> Result<Value, String> {
    let given = as_held(parameter, given);
    let value = coerce(parameter, version, &given)?;
    Judge::new(parameter, version, &Budget::default()).check(&given, &value).map(|()| value)
}

pub(super) fn coerce(parameter: &Parameter, version: Version, given: &Value) -> Result<Value, String> {
    let coerced = given.compute(|given| convert(parameter, version, given));
    coerced.map_err(|needed| format!("must be {needed}, but is {}", given.preview(60)))
}

/// Fails with what the type needs.
fn convert(parameter: &Parameter, version: Version, given: &Value) -> Result<Value, &'static str> {
    let all_is_text = version.rules().scalars_are_text;
    let given = &if all_is_text { as_text(given) } else { given.clone() };
    let as_string = |value: &Value| {
        if value.is_known() { Value::from(python::text(value)) } else { value.clone() }
    };
    let (coerced, needed) = match (parameter.kind, given.as_str()) {
        _ if is_ssm_type(&parameter.type_name) => {
            (Some(Value::unknown(format_args!("SSM parameter {}", given.preview(80).trim_matches('"')))), "")
        }
        _ if given.is_unknown() => (Some(given.clone().certainly_present()), ""),
        (ParameterType::String, Some(_)) => (Some(version.hide_dynamic_references(given.clone())), ""),
        (ParameterType::String, None) => (Some(as_string(given)), ""),
        (ParameterType::Number, _) => {
            (python::to_number(given).map(|number| if all_is_text { given.clone() } else { number }), "a number")
        }
        (ParameterType::Boolean, _) => (python::to_bool(given).map(Value::from), "true or false"),
        (ParameterType::List, Some(text))
            if &*parameter.type_name == "List<Number>"
                && text.split(',').any(|item| !text.is_empty() && python::parse_number(item.trim()).is_none()) =>
        {
            (None, "a list of numbers")
        }
        (ParameterType::List, Some("")) if !all_is_text => (Some(Value::list([])), ""),
        (ParameterType::List, Some(text)) => {
            (Some(Value::list(text.split(',').map(|item| if all_is_text { item.trim() } else { item }.into()))), "")
        }
        (ParameterType::List, None) => {
            (given.as_list().map(|items| Value::list(items.iter().map(as_string))), "a list, or text with commas")
        }
        (ParameterType::Json, Some(text)) if !text.is_empty() => (yaml::parse_json(text), "valid JSON"),
        (ParameterType::Json, _) => (Some(given.clone()), ""),
    };
    coerced.ok_or(needed)
}

impl Stack {
    pub fn pseudo_value(&self, name: &str) -> Value {
        pseudo_value(name, &self.pseudo_parameters)
    }
}
