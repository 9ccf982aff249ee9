//! Parameter declarations.

use super::Declaration;
use crate::dialect::{ParameterType, Version};
use crate::source::{Span, Text};
use crate::value::{Value, python};

#[derive(Clone, Debug)]
pub struct Parameter {
    pub declaration: Declaration,
    pub kind: ParameterType,
    /// As written, such as `AWS::EC2::KeyPair::KeyName`.
    pub type_name: Text,
    pub label: Option<Text>,
    pub description: Option<Text>,
    /// As written, not yet coerced; sealed if the parameter is hidden.
    pub default: Option<(Value, Span)>,
    pub hidden: bool,
    /// Whether only another template hides its value or, if it is not `hidden`, a part of it.
    pub hidden_by_child: bool,
    pub immutable: bool,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub rule: Rule,
    pub description: Option<Text>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Rule {
    Range {
        min: Option<f64>,
        max: Option<f64>,
    },
    Length {
        min: Option<f64>,
        max: Option<f64>,
    },
    Modulo {
        step: f64,
        offset: f64,
    },
    AllowedValues(Vec<Value>),
    AllowedPattern(Text),
    /// Checked by the cloud, such as `nova.flavor`.
    Custom(Text),
}

#[derive(Clone, Debug)]
pub struct ParameterGroup {
    pub label: Option<Text>,
    pub description: Option<Text>,
    pub members: Vec<(Text, Span)>,
}

impl Parameter {
    pub fn hide(&mut self) {
        self.hidden = true;
        self.default = self.default.take().map(|(value, span)| (value.sealed(), span));
        for constraint in &mut self.constraints {
            // A short list of choices gives the secret away.
            if let Rule::AllowedValues(values) = &mut constraint.rule {
                *values = values.iter().map(Value::sealed).collect();
            }
        }
    }

    pub fn has_secret_part(&self) -> bool {
        self.hidden || self.hidden_by_child
    }

    pub fn allowed_values(&self) -> Option<&[Value]> {
        self.constraints.iter().find_map(|constraint| match &constraint.rule {
            Rule::AllowedValues(values) => Some(&values[..]),
            _ => None,
        })
    }

    /// What to type in the form, or after `--parameter NAME=`, to give this value. Does not mask.
    pub fn input_text(&self, version: Version, value: &Value) -> String {
        let value = &value.revealed();
        let text = |value: &Value| {
            if version.rules().scalars_are_text && value.as_bool().is_some() {
                python::json(value)
            } else {
                python::text(value)
            }
        };
        match (self.kind, value.as_list()) {
            (ParameterType::List, Some(items)) => items.iter().map(text).collect::<Vec<_>>().join(","),
            (ParameterType::Json, _) if value.as_str() == Some("") => String::new(),
            (ParameterType::Json | ParameterType::Boolean, _) => python::json(value),
            _ => text(value),
        }
    }
}
