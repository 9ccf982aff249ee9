//! A parameter's declaration in the report. Constraints have HOT's words in both dialects.

use serde_json::{Map, Value as Json, json};

use crate::analysis::Analysis;
use crate::template::{Constraint, Parameter, Rule};
use crate::value::Secrets;

pub(super) fn declaration(analysis: &Analysis, parameter: &Parameter, secrets: Secrets) -> Map<String, Json> {
    let mut fields = Map::new();
    fields.insert("type".into(), (*parameter.type_name).into());
    if let Some((default, _)) = &parameter.default {
        fields.insert("default".into(), default.to_json(secrets));
    }
    for (key, text) in [("label", &parameter.label), ("description", &parameter.description)] {
        if let Some(text) = text {
            fields.insert(key.into(), (**text).into());
        }
    }
    for (key, is_set) in [("hidden", parameter.hidden), ("immutable", parameter.immutable)] {
        if is_set {
            fields.insert(key.into(), true.into());
        }
    }
    if !parameter.constraints.is_empty() {
        let constraints = parameter.constraints.iter().map(|own| constraint(analysis, own, secrets));
        fields.insert("constraints".into(), constraints.collect());
    }
    fields
}

fn constraint(analysis: &Analysis, constraint: &Constraint, secrets: Secrets) -> Json {
    let mut entry = match &constraint.rule {
        Rule::Range { min, max } => json!({"range": numbers([("min", *min), ("max", *max)])}),
        Rule::Length { min, max } => json!({"length": numbers([("min", *min), ("max", *max)])}),
        Rule::Modulo { step, offset } => json!({"modulo": numbers([("step", Some(*step)), ("offset", Some(*offset))])}),
        Rule::AllowedValues(values) => {
            json!({"allowed_values": Json::from_iter(values.iter().map(|value| value.to_json(secrets)))})
        }
        // A pattern is not sealed, and may spell a secret out.
        Rule::AllowedPattern(pattern) if secrets == Secrets::Masked => {
            json!({"allowed_pattern": analysis.secrets.mask(pattern)})
        }
        Rule::AllowedPattern(pattern) => json!({"allowed_pattern": **pattern}),
        Rule::Custom(name) => json!({"custom_constraint": **name}),
    };
    if let Some(description) = &constraint.description {
        entry["description"] = (**description).into();
    }
    entry
}

fn numbers(named: [(&str, Option<f64>); 2]) -> Json {
    let mut numbers = json!({});
    for (key, number) in named {
        let Some(number) = number else { continue };
        let is_whole = number as i64 as f64 == number;
        numbers[key] = if is_whole { (number as i64).into() } else { number.into() };
    }
    numbers
}
