//! Whether a parameter's constraints admit a value.

use super::functions::Budget;
use super::parameters::coerce;
use crate::catalog::unmet_format;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::aws::as_text;
use crate::dialect::{ParameterType, Version};
use crate::source::{HashSet, Named};
use crate::template::{Constraint, Parameter, Rule};
use crate::value::{Value, python};
use crate::{limits, pattern};

/// Each check gives what the value must be, if it is not.
pub(super) struct Judge<'a> {
    parameter: &'a Parameter,
    version: Version,
    budget: &'a Budget,
    /// Says that a pattern could not be checked.
    pub unchecked_pattern: Option<Diagnostic>,
}

impl<'a> Judge<'a> {
    pub fn new(parameter: &'a Parameter, version: Version, budget: &'a Budget) -> Self {
        Self { parameter, version, budget, unchecked_pattern: None }
    }

    /// Heat checks a default as it is written, even when it is not used.
    pub fn check_default(&mut self, default: &Value) -> Result<(), String> {
        let seen = match self.parameter.kind {
            _ if self.version.rules().scalars_are_text => coerce(self.parameter, self.version, default)?,
            ParameterType::List if default.revealed().as_str() == Some("") => Value::list(["".into()]),
            ParameterType::List => coerce(self.parameter, self.version, default)?,
            _ => default.clone(),
        };
        self.check_rules(default, &seen, false)
    }

    pub fn check(&mut self, given: &Value, coerced: &Value) -> Result<(), String> {
        self.check_rules(given, coerced, true)
    }

    /// Custom constraints apply only to the value in use.
    fn check_rules(&mut self, given: &Value, coerced: &Value, is_used: bool) -> Result<(), String> {
        // Heat measures and matches a string before it is coerced, so a number there is refused.
        let as_given = self.parameter.kind == ParameterType::String && !self.version.rules().scalars_are_text;
        let value = if as_given { given } else { coerced };
        let content = value.revealed();
        if !content.is_known() {
            return Ok(());
        }
        for constraint in &self.parameter.constraints {
            if !is_used && matches!(constraint.rule, Rule::Custom(_)) {
                continue;
            }
            if let Some(demand) = self.broken_demand(constraint, &content) {
                let why = constraint.description.as_ref().map_or(String::new(), |text| format!(": {}", text.trim()));
                return Err(format!("must {demand}, but is {}{why}", value.preview(60)));
            }
        }
        Ok(())
    }

    fn broken_demand(&mut self, constraint: &Constraint, value: &Value) -> Option<String> {
        let all_is_text = self.version.rules().scalars_are_text;
        let number = || python::to_number(value)?.as_number();
        let members = value.as_list().unwrap_or(std::slice::from_ref(value));
        match &constraint.rule {
            Rule::Range { min, max } => outside(number(), *min, *max).map(|bounds| format!("be {bounds}")),
            Rule::Length { .. } if all_is_text && value.as_list().is_some() => None,
            Rule::Length { min, max } => {
                let characters = value.as_str().map(|text| text.chars().count());
                let length = characters.or(value.as_list().map(<[_]>::len)).or(value.as_map().map(Named::len));
                outside(length.map(|length| length as f64), *min, *max)
                    .map(|bounds| format!("have a length of {bounds}"))
            }
            Rule::Modulo { step, offset } => number()
                .is_none_or(|number| number - step * (number / step).floor() != *offset)
                .then(|| format!("be {offset} more than a multiple of {step}")),
            Rule::AllowedPattern(pattern) => {
                let texts = if all_is_text { members } else { std::slice::from_ref(value) };
                let fits = texts
                    .iter()
                    .all(|text| text.as_str().is_some_and(|text| self.may_match(constraint, pattern, text)));
                (!fits).then(|| format!("be a string that matches `{pattern}`"))
            }
            Rule::AllowedValues(allowed) => {
                let comparable = |item: &Value| match value.as_list() {
                    _ if all_is_text => Some(as_text(item)),
                    Some(_) => Some(item.clone()),
                    None => coerce(self.parameter, self.version, item).ok(),
                };
                self.budget.spend(members.len() + allowed.len()).ok()?;
                let choices: Option<Vec<Value>> = allowed.iter().map(|choice| comparable(&choice.revealed())).collect();
                let fits = choices.is_some_and(|choices| {
                    let texts: HashSet<&str> = choices.iter().filter_map(Value::as_str).collect();
                    let is_among = |member: Value| {
                        member.as_str().is_some_and(|text| texts.contains(text))
                            || self.budget.spend(choices.len()).is_err()
                            || member.is_among(&choices).possible()
                    };
                    members.iter().all(|member| comparable(member).is_some_and(is_among))
                });
                (!fits).then(|| format!("be one of {}", Value::from(allowed.clone()).preview(200)))
            }
            Rule::Custom(name) => unmet_format(name, value).map(|format| format!("be {format}")),
        }
    }

    fn may_match(&mut self, constraint: &Constraint, pattern: &str, text: &str) -> bool {
        let is_given_up = self.budget.is_spent() || self.unchecked_pattern.is_some();
        let is_java = self.version.rules().has_java_patterns;
        let verdict = if is_given_up { None } else { pattern::matches_whole(pattern, text, is_java) };
        if verdict.is_none() {
            // Giving up takes milliseconds, and a template may hold thousands of patterns.
            let _ = self.budget.spend(limits::REGEX_BYTES * 4);
            let note = Diagnostic::note(&codes::NOT_EVALUATED, constraint.span, "This pattern is not checked");
            self.unchecked_pattern =
                Some(note.with_hint(
                    "It is not valid, uses syntax that heatscope does not read, or takes too long to match.",
                ));
        }
        verdict != Some(false)
    }
}

/// The bounds in words, if the amount is missing or outside them.
fn outside(amount: Option<f64>, min: Option<f64>, max: Option<f64>) -> Option<String> {
    let inside =
        amount.is_some_and(|amount| !min.is_some_and(|min| amount < min) && !max.is_some_and(|max| amount > max));
    (!inside).then(|| {
        let bounds = [min.map(|min| format!("at least {min}")), max.map(|max| format!("at most {max}"))];
        bounds.into_iter().flatten().collect::<Vec<_>>().join(" and ")
    })
}
