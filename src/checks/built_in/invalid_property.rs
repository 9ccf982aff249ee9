//! A property whose value does not fit its type or constraints.

use crate::catalog::{Kind, Property, ResourceType, is_placeholder, unmet_format};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::eval::Stack;
use crate::pattern;
use crate::source::Span;
use crate::template::{Field, Resource};
use crate::value::{Data, Shape, Value, python};

pub static CODE: Code = Code {
    name: "invalid-property",
    explanation: "A property's value does not fit the type or the constraints that its built-in resource type declares. \
        Constraints that need a cloud, such as whether a flavor exists, are not checked.",
};

/// The value as the plug-in gets it; otherwise, what is needed. `is_id` if it is a resource's id.
pub(super) fn convert(property: &Property, value: &Value, is_id: bool) -> Result<Value, &'static str> {
    let is_text = value.as_unknown().is_some_and(|unknown| unknown.shape == Shape::Text);
    let converted = match (property.kind, value.data()) {
        (_, Data::Null) if !property.default.is_null() => property.default.clone(),
        (Kind::String, Data::Null) => "".into(),
        (Kind::Integer | Kind::Number, Data::Null) => 0.into(),
        (Kind::List, Data::Null) => Value::list([]),
        (Kind::Map, Data::Null) => Value::map([]),
        (Kind::List, _) if is_text => return Err("a list"),
        (Kind::Map, _) if is_text => return Err("a map"),
        (Kind::Integer | Kind::Number, _) if is_text && is_id => return Err("a number"),
        (Kind::Boolean, _) if is_text && is_id => return Err("true or false"),
        (Kind::Any, _)
        | (_, Data::Unknown(_))
        | (Kind::String, Data::Str(_))
        | (Kind::Boolean, Data::Bool(_) | Data::Null)
        | (Kind::List, Data::List(_))
        | (Kind::Map, Data::Map(_)) => value.clone(),
        (Kind::String, Data::Bool(_) | Data::Int(_)) => python::text(value).into(),
        (Kind::String, _) => return Err("a string"),
        (Kind::Integer, _) => {
            let too_large = || python::to_number(value).filter(Value::is_unknown);
            python::to_int(value).map(Value::from).or_else(too_large).ok_or("an integer")?
        }
        (Kind::Number, _) => python::to_number(value).ok_or("a number")?,
        (Kind::Boolean, _) => {
            value.as_str().and_then(|text| text.to_lowercase().parse::<bool>().ok()).ok_or("true or false")?.into()
        }
        (Kind::List, _) => return Err("a list"),
        (Kind::Map, _) => return Err("a map"),
    };
    Ok(converted)
}

pub(in crate::checks) fn wrong_type(path: &str, needed: &str, value: &Value, span: Span) -> Diagnostic {
    let problem = Diagnostic::error(&CODE, span, format!("`{path}` must be {needed}, but is {}", value.preview(60)));
    match (needed, value.data()) {
        ("a string", Data::Float(_)) => problem.with_hint("Put it in quotes."),
        ("a list", _) => problem.with_hint("For a list of one, put it in square brackets."),
        _ => problem.with_hint(format!("Give it {needed}.")),
    }
}

pub(super) fn check_constraints(path: &str, property: &Property, value: &Value, span: Span) -> Option<Diagnostic> {
    if !value.is_known() {
        return None;
    }
    let allowed = property.allowed.as_list().unwrap_or_default();
    let is_allowed = |item: &Value| {
        let same_text = |choice: &Value| value.as_str().is_some_and(|text| python::text(choice) == text);
        item.is_among(allowed).possible() || allowed.iter().any(same_text)
    };
    let length = value.as_str().map(|text| text.chars().count());
    let length = length.or(value.as_list().map(<[Value]>::len)).or(value.as_map().map(|map| map.len()));
    let mismatch =
        |pattern: &&str| value.as_str().and_then(|text| pattern::matches_whole(pattern, text, false)) == Some(false);
    let rule = if !allowed.is_empty() && !value.as_list().unwrap_or(std::slice::from_ref(value)).iter().all(is_allowed)
    {
        format!("be one of {}", property.allowed.preview(200))
    } else if value.as_number().is_some_and(|number| !property.range.admits(number)) {
        format!("be {}", property.range)
    } else if length.is_some_and(|length| !property.length.admits(length as f64)) {
        format!("have a length {}", property.length).replace("length at", "length of at")
    } else {
        format!("match `{}`", property.pattern.as_deref().filter(mismatch)?)
    };
    let problem = Diagnostic::error(&CODE, span, format!("`{path}` must {rule}, but is {}", value.preview(60)));
    let written = value.as_str().unwrap_or_default();
    Some(problem.with_hint("Change the value.").suggesting(written, allowed.iter().filter_map(Value::as_str)))
}

pub(super) fn check_format(
    path: &str,
    property: &Property,
    value: &Value,
    is_written_out: bool,
    span: Span,
) -> Option<Diagnostic> {
    let format = unmet_format(property.custom.as_deref()?, value)?;
    let severity = if !is_written_out && is_placeholder(value) { Severity::Warning } else { Severity::Error };
    let message = format!("`{path}` must be {format}, but is {}", value.preview(60));
    Some(Diagnostic::new(severity, &CODE, span, message).with_hint("Change the value, or leave the property out."))
}

/// `is_set` says whether the engine sees a value under a name.
pub(super) fn check_both_names(
    property: &Property,
    name: &str,
    is_set: &dyn Fn(&str) -> bool,
    span: Span,
) -> Option<Diagnostic> {
    let old_name = property
        .old_name
        .as_ref()
        .or(property.excludes.as_ref())
        .filter(|old_name| is_set(old_name) && is_set(name))?;
    let problem = Diagnostic::error(&CODE, span, format!("`{name}` and its old name `{old_name}` are both set"));
    Some(problem.with_hint(format!("Remove `{old_name}`.")))
}

pub(in crate::checks) fn check_whole_function(resource: &Resource) -> Option<Diagnostic> {
    let call = resource.properties()?.as_call()?;
    let message = format!("A resource's properties must be a map as written, not the result of `{}`", call.name);
    Some(
        Diagnostic::error(&CODE, call.name_span, message)
            .with_hint("Use a function for each property's value instead."),
    )
}

pub(super) fn check_snapshot(stack: &Stack, resource: &Resource, facts: &ResourceType) -> Option<Diagnostic> {
    let policy = resource.field(Field::DeletionPolicy)?;
    if facts.snapshots || !stack.evaluate(policy).as_str()?.eq_ignore_ascii_case("snapshot") {
        return None;
    }
    let problem = Diagnostic::error(&CODE, policy.span, format!("`{}` cannot take a snapshot on deletion", facts.name));
    Some(problem.with_hint("Use `Delete` or `Retain`."))
}

#[cfg(test)]
mod tests {
    use super::super::problems_of;
    use super::CODE;

    fn problems(properties: &str) -> Vec<String> {
        let port = format!("p: {{type: OS::Neutron::Port, properties: {{network: n, {properties}}}}}");
        problems_of(
            &CODE,
            &format!("{port}, group: {{type: OS::Neutron::SecurityGroup}}, other: {{type: OS::Heat::None}}"),
        )
    }

    #[test]
    fn converts_as_heat_does() {
        assert!(problems("name: 7, admin_state_up: 'False', tags: null, device_id: {get_param: open}").is_empty());
        assert_eq!(problems("name: 1.5"), ["error: `name` must be a string, but is 1.5"]);
        assert_eq!(problems("admin_state_up: 1"), ["error: `admin_state_up` must be true or false, but is 1"]);
        assert_eq!(problems("tags: [[a]]"), [r#"error: `tags[0]` must be a string, but is ["a"]"#]);
        assert_eq!(problems("tags: {get_param: key}"), ["error: `tags` must be a list, but is ******"]);
        assert_eq!(problems("network_id: m"), ["error: `network` and its old name `network_id` are both set"]);
    }

    #[test]
    fn an_id_is_no_list_but_validation_misses_one_that_is_unset() {
        assert_eq!(problems("tags: {get_resource: other}"), ["error: `tags` must be a list, but is ‹other›"]);
        assert_eq!(problems("tags: {get_resource: group}"), ["warning: `tags` must be a list, but is ‹group›"]);
    }

    #[test]
    fn checks_constraints() {
        assert_eq!(
            problems_of(&CODE, "r: {type: OS::Heat::RandomString, properties: {length: '600'}}"),
            ["error: `length` must be from 1 to 512, but is 600"]
        );
        assert_eq!(
            problems("replacement_policy: auto"),
            [r#"error: `replacement_policy` must be one of ["AUTO", "REPLACE_ALWAYS"], but is "auto""#]
        );
    }
}
