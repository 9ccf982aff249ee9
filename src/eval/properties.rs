//! How a resource's properties become a nested template's parameters, or an `OS::Heat::Value`'s attribute.

use super::ResourceState;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::aws::as_text;
use crate::dialect::{ParameterType, Version};
use crate::environment::Environment;
use crate::source::{Named, Span};
use crate::template::{Expr, Parameter, Resource, Template};
use crate::value::{Data, Shape, Value, python};

pub const VALUE_TYPE: &str = "OS::Heat::Value";

/// Heat's conversion of a property to a declared type; otherwise, what the type needs.
/// Null becomes the type's empty value. `lenient` is for parameters, whose lists and maps may come as text.
fn convert(kind: ParameterType, value: &Value, lenient: bool) -> Result<Value, &'static str> {
    use ParameterType as T;
    let converted = match (kind, value.data()) {
        (_, Data::Unknown(_))
        | (T::String, Data::Str(_))
        | (T::Boolean, Data::Bool(_))
        | (T::List, Data::List(_))
        | (T::Json, Data::Map(_)) => value.clone(),
        (T::List | T::Json, Data::Str(_)) | (T::Json, Data::List(_)) if lenient => value.clone(),
        (T::String, Data::Null) => "".into(),
        (T::Number, Data::Null) => 0.into(),
        (T::Boolean, Data::Null) => false.into(),
        (T::List, Data::Null) => Value::list([]),
        (T::Json, Data::Null) => Value::map([]),
        (T::String, Data::Bool(_) | Data::Int(_)) => python::text(value).into(),
        (T::String, _) => return Err("a string"),
        (T::Number, _) => python::to_number(value).ok_or("a number")?,
        (T::Boolean, _) => {
            value.as_str().and_then(|text| text.to_lowercase().parse::<bool>().ok()).ok_or("true or false")?.into()
        }
        (T::List, _) => return Err("a list"),
        (T::Json, _) => return Err("a map"),
    };
    Ok(converted)
}

/// A list travels to a nested stack as text with commas, so an item with a comma arrives as two.
fn through_text(list: &Value) -> Result<Value, &'static str> {
    let Some(items) = list.as_list() else { return Ok(list.clone()) };
    let mut arrived = Vec::new();
    let has_maps = items.first().is_some_and(|first| first.as_map().is_some());
    for (index, item) in items.iter().enumerate() {
        let texts: Vec<String> = match item.data() {
            _ if !item.is_known() => {
                arrived.push(Value::unknown_shaped(&python::text(item), Shape::MaybeAbsent));
                continue;
            }
            Data::Map(entries) if has_maps => {
                entries.iter().map(|(key, value)| format!(".member.{index}.{key}={}", python::text(value))).collect()
            }
            Data::Null if !has_maps => vec![String::new()],
            Data::Str(text) if !has_maps => vec![text.to_string()],
            _ => return Err("a list of strings"),
        };
        arrived.extend(texts.iter().flat_map(|text| text.split(',')).map(Value::from));
    }
    if matches!(&arrived[..], [only] if only.as_str() == Some("")) {
        arrived.clear();
    }
    Ok(Value::from(arrived))
}

/// A property as a parameter of a nested Heat template receives it; otherwise, what the parameter needs.
pub fn as_parameter(kind: ParameterType, value: &Value) -> Result<Value, &'static str> {
    let converted = convert(kind, value, true)?;
    if kind == ParameterType::List { through_text(&converted) } else { Ok(converted) }
}

/// The values that a holder passes to a nested template, checked against the template's parameters.
pub(super) struct Handover<'a> {
    pub resource: &'a Resource,
    /// The map as written, if it is written as one.
    pub written: Option<&'a Expr>,
    pub values: &'a Value,
    pub child: &'a Template,
}

impl Handover<'_> {
    pub fn parameter_values(&self, environment: &Environment, problems: &mut Vec<Diagnostic>) -> Named<Value> {
        let path = &self.child.file.path;
        let parameters = &self.child.parameters;
        let values = self.values.with_entries_sealed();
        let Some(entries) = values.as_map() else {
            let names = parameters.keys().map(|name| (name.clone(), Value::unknown(name)));
            return if self.values.is_unknown() { names.collect() } else { Named::default() };
        };
        let mut given = Named::default();
        for (name, value) in entries {
            if problems.len() > crate::limits::PROBLEMS_PER_CODE {
                break;
            }
            let error = |message: String| Diagnostic::error(&codes::NESTED_PROPERTY, self.span_of(name), message);
            let Some(parameter) = parameters.get(name) else {
                if !value.may_be_absent() {
                    let shown = if self.values.is_secret() { crate::value::MASK } else { name };
                    let problem = error(format!("`{path}` has no parameter `{shown}`"))
                        .with_hint("Declare it there, or remove this property.");
                    problems.push(problem.suggesting(shown, parameters.keys()));
                }
                continue;
            };
            let converted = value.compute(|value| match parameter.kind {
                _ if self.child.version.rules().scalars_are_text => Ok(as_text(value)),
                kind => as_parameter(kind, value),
            });
            given.insert(
                name.clone(),
                converted.unwrap_or_else(|needed| {
                    let message = format!(
                        "`{name}` must be {needed}, but is {}",
                        if parameter.hidden { value.sealed() } else { value.clone() }.preview(60)
                    );
                    problems.push(
                        error(message)
                            .with_hint("Pass a value of the parameter's type.")
                            .with_related(parameter.declaration.name_span, "Declared here"),
                    );
                    Value::unknown(name)
                }),
            );
        }
        for (name, parameter) in parameters {
            if entries.contains_key(name) || !environment.leaves_required(parameter) {
                continue;
            }
            if parameter.default.is_some()
                && let Some(span) = environment.empty_defaults.get(name)
            {
                let message = format!("This empty value takes away the default of `{name}` in `{path}`");
                let problem = Diagnostic::error(&codes::NESTED_PROPERTY, *span, message)
                    .with_hint("Give it a value, or remove the line. For empty text, write `''`.");
                problems.push(problem.with_related(self.resource.type_span, "This resource passes no value for it"));
            } else if comes_from_tripleo(parameter, environment) {
                let message =
                    "TripleO's client supplies the values that are missing here, such as passwords and image names";
                let hint = "They are shown as unknown. To give them values, set them under `parameter_defaults`.";
                problems
                    .push(Diagnostic::note(&codes::NESTED_PROPERTY, self.resource.type_span, message).with_hint(hint));
            } else {
                let problem = Diagnostic::error(
                    &codes::NESTED_PROPERTY,
                    self.resource.type_span,
                    format!("`{path}` needs a value for `{name}`"),
                );
                let hint = self.child.version.rules().how_to_pass;
                problems.push(
                    problem
                        .with_hint(hint)
                        .with_related(parameter.declaration.name_span, "Declared here, with no default"),
                );
            }
        }
        given
    }

    fn span_of(&self, name: &str) -> Span {
        self.written.and_then(|written| written.entry(name)).map_or(self.resource.type_span, |entry| entry.key_span)
    }
}

/// Whether `openstack overcloud deploy` adds a value to the environments: no file in a TripleO tree holds these.
pub(super) fn comes_from_tripleo(parameter: &Parameter, environment: &Environment) -> bool {
    const ENDINGS: &[&str] = &["Password", "Secret", "Token", "Key", "Keys", "FSID", "Image", "HashSuffix"];
    const NAMES: &[&str] = &[
        "DeployIdentifier",
        "KeystoneCredential",
        "RootStackName",
        "StackAction",
        "StackUpdateType",
        "UpdateIdentifier",
    ];
    let name = parameter.declaration.name.trim_end_matches(|character: char| character.is_ascii_digit());
    (parameter.hidden || NAMES.contains(&name) || ENDINGS.iter().any(|ending| name.ends_with(ending)))
        && environment.registry.mappings().any(|(type_name, _)| type_name.starts_with("OS::TripleO::"))
}

/// The attribute of an `OS::Heat::Value` with these properties; otherwise, what its `type` needs.
pub fn typed_value(properties: &Value) -> Result<Value, &'static str> {
    let (Some(value), declared) = (properties.get("value"), properties.get("type").unwrap_or_default()) else {
        return Err("");
    };
    if declared.is_unknown() {
        return Err("");
    }
    let Some(kind) = declared.as_str().and_then(|name| Version::NEWEST_HOT.parameter_type(name)) else {
        return Ok(value.certainly_present());
    };
    // Heat checks the value against the type, but gives it back unconverted.
    let value = value.certainly_present();
    value.compute(|value| convert(kind, value, false))?;
    Ok(value)
}

pub(super) fn check_value_resource(resource: &Resource, state: &ResourceState) -> Option<Diagnostic> {
    if &*state.resolved_type != VALUE_TYPE {
        return None;
    }
    let needed = typed_value(&state.properties).err().filter(|needed| !needed.is_empty())?;
    let span = resource
        .properties()
        .and_then(|properties| properties.entry("value"))
        .map_or(resource.type_span, |entry| entry.key_span);
    let message =
        format!("`value` must be {needed}, as `type` says, but is {}", state.properties.get("value")?.preview(60));
    Some(
        Diagnostic::error(&codes::FUNCTION_FAILED, span, message)
            .with_hint("Change `type`, or leave it out to keep the value as it is."),
    )
}
