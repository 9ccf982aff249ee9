//! One parameter as the form shows it. A field holds no offsets, so that typing elsewhere leaves it equal.

use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::dialect::{ParameterType, Version};
use crate::eval::{Origin, Setting, Stack};
use crate::service::{Place, Query, Service};
use crate::template::{Item, Parameter, Rule};
use crate::trace::Selection;
use crate::value::{MASK, Value, list_text, python};

/// A nested value past this many bytes is not offered for editing on one line.
const LONGEST_INPUT: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// `None` for a pseudo parameter.
    pub selection: Option<Selection>,
    /// For a search result from nested stacks: which templates declare it. Names stand in backticks.
    pub place: String,
    /// For such a result that no parent passes: the name as `parameter_defaults` sets it, in every stack at once.
    pub shared: Option<Selection>,
    pub description: String,
    /// The type and its constraints in a few words.
    pub rules: String,
    pub control: Control,
    /// What the control holds while the form gives no value. `None` if nothing does, or if it is secret.
    pub text: Option<String>,
    pub placeholder: String,
    pub error: Option<String>,
    /// The values on offer, the winner first.
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Control {
    #[default]
    Text,
    Lines,
    Secret,
    Switch,
    Number {
        min: Option<f64>,
        max: Option<f64>,
    },
    Choice(Vec<String>),
    /// Any number of the allowed values.
    Choices(Vec<String>),
    /// A nested stack's values come from its parent and the environments, not from the form.
    Nested {
        /// What to offer for changing; `None` if it is hidden, since the new value would be written to a file.
        input: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub origin: Origin,
    pub label: String,
    pub value: String,
}

fn control(parameter: &Parameter, version: Version, is_hidden: bool) -> Control {
    let allowed = parameter
        .allowed_values()
        .map(|values| values.iter().map(|value| parameter.input_text(version, value)).collect());
    let range = parameter.constraints.iter().find_map(|constraint| match constraint.rule {
        Rule::Range { min, max } => Some((min, max)),
        _ => None,
    });
    let (min, max) = range.unwrap_or_default();
    match (parameter.kind, allowed) {
        _ if is_hidden => Control::Secret,
        (ParameterType::Boolean, _) => Control::Switch,
        (ParameterType::List, Some(allowed)) => Control::Choices(allowed),
        (_, Some(allowed)) => Control::Choice(allowed),
        (ParameterType::Number, _) => Control::Number { min, max },
        (ParameterType::Json, _) => Control::Lines,
        _ => Control::Text,
    }
}

fn field_text(parameter: &Parameter, version: Version, value: &Value) -> String {
    match value.as_list() {
        Some(items) if parameter.kind == ParameterType::List && !version.rules().scalars_are_text => {
            list_text::write(&Vec::from_iter(items.iter().map(python::text)))
        }
        _ => parameter.input_text(version, value),
    }
}

fn error(stack: &Stack, parameter: &Parameter, setting: &Setting) -> Option<String> {
    let is_typed_list = parameter.kind == ParameterType::List && setting.origin == Origin::User;
    if is_typed_list && setting.value.as_str().is_some_and(list_text::is_broken_json) {
        return Some("is not valid JSON, so it is split at every comma".into());
    }
    stack.admit(parameter, &setting.value).err()
}

fn rules(parameter: &Parameter) -> String {
    let number = |number: f64| Value::from(number).to_string().trim_end_matches(".0").to_owned();
    let bounds = |min: Option<f64>, max: Option<f64>| match (min.map(number), max.map(number)) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max.unwrap_or_default()),
    };
    let constraints = parameter.constraints.iter().filter_map(|constraint| match &constraint.rule {
        Rule::Range { min, max } => Some(bounds(*min, *max)),
        Rule::Length { min, max } => Some(format!("length {}", bounds(*min, *max))),
        Rule::Modulo { step, offset } => Some(format!("steps of {} from {}", number(*step), number(*offset))),
        Rule::AllowedPattern(pattern) => Some(format!("matches {pattern}")),
        Rule::Custom(name) => Some(name.to_string()),
        Rule::AllowedValues(_) => None,
    });
    let secrecy = parameter.has_secret_part().then(|| "hidden, never saved".into());
    [parameter.type_name.to_string()].into_iter().chain(constraints).chain(secrecy).collect::<Vec<_>>().join(" · ")
}

fn source(analysis: &Analysis, setting: &Setting) -> Source {
    let file = setting.span.and_then(|span| analysis.files.get(span.file)).map_or("", |file| &file.path);
    let label = match setting.origin {
        Origin::User => "this form".into(),
        Origin::Property => "the parent stack".into(),
        Origin::EnvironmentParameters => format!("{file} (parameters)"),
        Origin::EnvironmentDefaults => format!("{file} (parameter_defaults)"),
        Origin::TemplateDefault => "the template's default".into(),
    };
    Source { origin: setting.origin, label, value: setting.value.preview(120) }
}

impl Field {
    pub(super) fn of(analysis: &Analysis, path: &[String], stack: &Stack, index: usize) -> Self {
        let parameter = &stack.template.parameters[index];
        let state = &stack.parameters[index];
        let version = stack.template.version;
        let winner = state.settings.first();
        let from_form = winner.is_some_and(|setting| setting.origin == Origin::User);
        // What the parameter is without the form's value.
        let underlying = state.settings.get(usize::from(from_form)).map(|setting| {
            if state.value.is_known() && !from_form {
                return state.value.clone();
            }
            stack.admit(parameter, &setting.value).unwrap_or_else(|_| setting.value.clone())
        });
        let secret = underlying.as_ref().is_some_and(|value| parameter.hidden || value.holds_secret());
        let is_withheld = state.value.is_withheld();
        let is_unknown = underlying.as_ref().is_some_and(|value| value.is_unknown());
        let text = match underlying {
            _ if !path.is_empty() => Some(state.value.preview(200)),
            Some(value) if !secret && !is_unknown => Some(field_text(parameter, version, &value)),
            _ => None,
        };
        let placeholder = match (&text, parameter.kind) {
            _ if is_withheld => "withheld by the sender",
            _ if secret => MASK,
            (None, _) if is_unknown => "unknown",
            (None, _) => "no value yet",
            (_, ParameterType::List) => "empty; commas between items",
            _ => "empty",
        };
        let is_plain = state.value.is_known() && !state.value.holds_secret() && state.value.size() < LONGEST_INPUT;
        let input = || if is_plain { field_text(parameter, version, &state.value) } else { String::new() };
        let description: Vec<&str> =
            [&parameter.label, &parameter.description].into_iter().flatten().map(|text| text.trim()).collect();
        Self {
            name: parameter.declaration.name.to_string(),
            selection: Selection::of(path, &stack.template, Item::Parameter(index)),
            place: String::new(),
            shared: None,
            description: description.join(": "),
            rules: rules(parameter),
            control: if path.is_empty() {
                control(parameter, version, parameter.has_secret_part())
            } else {
                Control::Nested { input: (!parameter.has_secret_part()).then(input) }
            },
            text,
            placeholder: placeholder.into(),
            error: winner.and_then(|setting| error(stack, parameter, setting)),
            sources: state.settings.iter().map(|setting| source(analysis, setting)).collect(),
        }
    }

    pub(super) fn pseudo(name: &str) -> Self {
        Self { name: name.into(), placeholder: "known once deployed".into(), ..Self::default() }
    }
}

/// Where one of a field's sources is written.
#[derive(Serialize, Deserialize)]
pub struct LocateSetting(pub Selection, pub usize);

impl Query for LocateSetting {
    type Answer = Option<Place>;

    fn answer(self, service: &mut Service) -> Option<Place> {
        let analysis = service.shown();
        let (stack, Item::Parameter(index)) = self.0.resolve(&analysis)? else { return None };
        let written = stack.parameters[index].settings.get(self.1)?.span;
        let holder = || {
            let (name, parent) = self.0.stack.split_last()?;
            Some(analysis.stack_at(parent)?.template.resources.get(name.as_str())?.declaration.name_span)
        };
        Some(Place::of(&analysis, written.or_else(holder)?))
    }
}
