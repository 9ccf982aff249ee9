//! A parameter's value: which setting wins, what it is coerced to, and whether its constraints admit it.

use super::functions::as_text;
use super::{Origin, ParameterState, Setting};
use crate::diagnostic::{Diagnostic, codes};
use crate::environment::{Assignments, Environment};
use crate::source::{Named, Span};
use crate::template::{Constraint, Parameter, ParameterType, Rule, Version};
use crate::value::{Shape, Value, python};
use crate::{pattern, yaml};

/// Where a stack's parameter values come from, besides defaults.
pub(super) struct Sources<'a> {
    pub environment: &'a Environment,
    /// The user's values for the root, or the holder's properties for a nested stack.
    pub given: &'a Named<Value>,
    pub is_root: bool,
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
    let mut offer = |origin, value: &Value, span| {
        settings.push(Setting { origin, value: value.clone().secret_if(parameter.hidden), span })
    };
    if let Some(value) = sources.given.get(name) {
        offer(if sources.is_root { Origin::User } else { Origin::Property }, value, None);
        winner = Some(value.clone());
    }
    let sections = [
        (Origin::EnvironmentParameters, &sources.environment.parameters),
        (Origin::EnvironmentDefaults, &sources.environment.defaults),
    ];
    for (origin, section) in &sections[usize::from(!sources.is_root)..] {
        if let Some(assignments) = section.get(name) {
            assignments
                .given
                .iter()
                .rev()
                .for_each(|assignment| offer(*origin, &assignment.value, Some(assignment.span)));
            winner.get_or_insert_with(|| combine(parameter, assignments, problems));
        }
    }
    let mut default_problem = None;
    if let Some((default, span)) = &parameter.default {
        offer(Origin::TemplateDefault, default, Some(*span));
        default_problem = check_default(parameter, version, default)
            .err()
            .map(|reason| refusal(parameter, "default", &reason, *span));
    }
    let is_default = winner.is_none();
    let Some(given) = winner.or_else(|| settings.first().map(|setting| setting.value.clone())) else {
        return ParameterState { value: unknown_of(parameter, &format!("‹{name}›")), settings };
    };
    let given = given.secret_if(parameter.hidden);
    let coerced = coerce(parameter, version, &given);
    let refused =
        coerced.as_ref().map_err(String::clone).and_then(|value| check(parameter, version, &given, value)).err();
    if let Some(reason) = refused.filter(|_| !is_default || default_problem.is_none()) {
        let span = settings[0].span.unwrap_or(parameter.declaration.name_span);
        problems.push(refusal(parameter, if is_default { "default" } else { "value" }, &reason, span));
    }
    problems.extend(default_problem);
    ParameterState { value: coerced.unwrap_or_else(|_| unknown_of(parameter, &format!("‹{name}›"))), settings }
}

fn combine(parameter: &Parameter, assignments: &Assignments, problems: &mut Vec<Diagnostic>) -> Value {
    assignments.combined(parameter.kind).unwrap_or_else(|| {
        let (name, last) = (&parameter.declaration.name, &assignments.given[assignments.given.len() - 1]);
        let problem =
            Diagnostic::error(&codes::ENVIRONMENT, last.name_span, format!("Heat cannot merge the values of `{name}`"));
        problems.push(problem.with_hint("Only strings, lists and maps merge, and every file must give the same kind."));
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
    let given = given.clone().secret_if(parameter.hidden);
    let value = coerce(parameter, version, &given)?;
    check(parameter, version, &given, &value).map(|()| value)
}

fn coerce(parameter: &Parameter, version: Version, given: &Value) -> Result<Value, String> {
    let aws = version == Version::Aws;
    let given = &if aws { as_text(given) } else { given.clone() };
    let as_string = |value: &Value| {
        if value.is_known() { Value::from(python::text(value)) } else { value.clone() }.secret_if(value.holds_secret())
    };
    let (coerced, needed) = match (parameter.kind, given.as_str()) {
        _ if parameter.type_name.starts_with("AWS::SSM::Parameter::Value") => {
            (Some(Value::unknown(format_args!("SSM parameter {}", given.preview(80)))), "")
        }
        _ if given.is_unknown() => (Some(given.clone().certainly_present()), ""),
        (ParameterType::String, Some(_)) => (Some(version.hide_dynamic_references(given.clone())), ""),
        (ParameterType::String, None) => (Some(as_string(given)), ""),
        (ParameterType::Number, _) => {
            (python::to_number(given).map(|number| if aws { given.clone() } else { number }), "a number")
        }
        (ParameterType::Boolean, _) => (python::to_bool(given).map(Value::from), "true or false"),
        (ParameterType::List, Some("")) if !aws => (Some(Value::list([])), ""),
        (ParameterType::List, Some(text)) => {
            (Some(Value::list(text.split(',').map(|item| if aws { item.trim() } else { item }.into()))), "")
        }
        (ParameterType::List, None) => {
            (given.as_list().map(|items| Value::list(items.iter().map(as_string))), "a list, or text with commas")
        }
        (ParameterType::Json, Some(text)) if !text.is_empty() => (yaml::parse_json(text), "valid JSON"),
        (ParameterType::Json, _) => (Some(given.clone()), ""),
    };
    coerced
        .map(|value| value.secret_if(given.is_secret()))
        .ok_or_else(|| format!("must be {needed}, but is {}", given.preview(60)))
}

/// Heat checks a default as it is written, even when it is not used.
fn check_default(parameter: &Parameter, version: Version, default: &Value) -> Result<(), String> {
    let seen = match parameter.kind {
        _ if version == Version::Aws => coerce(parameter, version, default)?,
        ParameterType::List if default.as_str() == Some("") => Value::list(["".into()]).secret_if(default.is_secret()),
        ParameterType::List => coerce(parameter, version, default)?,
        _ => default.clone(),
    };
    check(parameter, version, default, &seen)
}

fn check(parameter: &Parameter, version: Version, given: &Value, coerced: &Value) -> Result<(), String> {
    // Heat measures and matches a string before it is coerced, so a number there is refused.
    let as_given = parameter.kind == ParameterType::String && version != Version::Aws;
    let value = if as_given { given } else { coerced };
    let mut constraints = parameter.constraints.iter().filter(|_| value.is_known());
    constraints.try_for_each(|constraint| {
        broken_demand(constraint, parameter, version, value).map_or(Ok(()), |demand| {
            let why = constraint
                .description
                .as_ref()
                .map_or(String::new(), |description| format!(": {}", description.trim()));
            Err(format!("must {demand}, but is {}{why}", value.preview(60)))
        })
    })
}

/// What the constraint demands, if the value does not meet it.
fn broken_demand(constraint: &Constraint, parameter: &Parameter, version: Version, value: &Value) -> Option<String> {
    let number = || python::to_number(value)?.as_number();
    let outside = |amount: Option<f64>, min: &Option<f64>, max: &Option<f64>| {
        let inside =
            amount.is_some_and(|amount| !min.is_some_and(|min| amount < min) && !max.is_some_and(|max| amount > max));
        let bounds = [min.map(|min| format!("at least {min}")), max.map(|max| format!("at most {max}"))];
        (!inside).then(|| bounds.into_iter().flatten().collect::<Vec<_>>().join(" and "))
    };
    let members = value.as_list().unwrap_or(std::slice::from_ref(value));
    match &constraint.rule {
        Rule::Range { min, max } => outside(number(), min, max).map(|bounds| format!("be {bounds}")),
        Rule::Length { .. } if version == Version::Aws && value.as_list().is_some() => None,
        Rule::Length { min, max } => {
            let length = value
                .as_str()
                .map(|text| text.chars().count())
                .or(value.as_list().map(<[_]>::len))
                .or(value.as_map().map(Named::len));
            outside(length.map(|length| length as f64), min, max).map(|bounds| format!("have a length of {bounds}"))
        }
        Rule::Modulo { step, offset } => number()
            .is_none_or(|number| number - step * (number / step).floor() != *offset)
            .then(|| format!("be {offset} more than a multiple of {step}")),
        Rule::AllowedPattern(pattern) => {
            let aws = version == Version::Aws;
            let text_only = value.as_str().is_none() && !aws;
            let fails = |member: &Value| {
                member.as_str().is_none_or(|text| pattern::matches_whole(pattern, text, aws) == Some(false))
            };
            (text_only || members.iter().any(fails)).then(|| format!("be a string that matches `{pattern}`"))
        }
        Rule::AllowedValues(allowed) => {
            let comparable = |item: &Value| match value.as_list() {
                _ if version == Version::Aws => Some(as_text(item)),
                Some(_) => Some(item.clone()),
                None => coerce(parameter, version, item).ok(),
            };
            let choices: Option<Vec<Value>> = allowed.iter().map(comparable).collect();
            let fits = choices.is_some_and(|choices| {
                members
                    .iter()
                    .all(|member| comparable(member).is_some_and(|member| member.is_among(&choices).possible()))
            });
            (!fits)
                .then(|| format!("be one of {}", Value::from(allowed.clone()).secret_if(parameter.hidden).preview(200)))
        }
        Rule::Custom(_) => None,
    }
}

/// What the user has set, or what follows from the region.
pub(super) fn pseudo_value(name: &str, set: &Named<Value>) -> Value {
    let partition = || {
        let region = set.get("AWS::Region")?.as_str()?;
        let (partition, suffix) = match region.split('-').collect::<Vec<_>>()[..] {
            ["cn", ..] => ("aws-cn", "amazonaws.com.cn"),
            ["us", "gov", ..] => ("aws-us-gov", "amazonaws.com"),
            [area, _, _] if area.len() == 2 && !region.contains("iso") => ("aws", "amazonaws.com"),
            _ => return None,
        };
        [("AWS::Partition", partition), ("AWS::URLSuffix", suffix)]
            .into_iter()
            .find(|(key, _)| *key == name)
            .map(|(_, text)| text.into())
    };
    let is_list = name == "AWS::NotificationARNs";
    match set.get(name).and_then(Value::as_str) {
        Some(text) if is_list => Value::list(text.split_terminator(',').map(Value::from)),
        Some(text) => text.into(),
        None => partition().unwrap_or_else(|| {
            Value::unknown_shaped(&format!("‹{name}›"), if is_list { Shape::Any } else { Shape::Text })
        }),
    }
}
