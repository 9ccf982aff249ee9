//! Made-up values, for when a parameter must differ from everything that the template mentions.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::{Variable, probe};
use crate::dialect::ParameterType;
use crate::template::{Parameter, Rule};
use crate::value::{Data, Value};

const LONGEST: usize = 300;

/// The most natural first. The parameter's constraints may refuse any of them.
pub(super) fn values(variable: &Variable, parameter: Option<&Parameter>, mentioned: &[Value]) -> Vec<Value> {
    let texts = |texts: &[&str]| texts.iter().map(|text| Value::from(*text)).collect::<Vec<_>>();
    let Some(parameter) = parameter else {
        return match variable {
            Variable::Pseudo(name) if &**name == probe::REGION => texts(&[
                "us-east-1",
                "eu-west-1",
                "cn-north-1",
                "us-gov-west-1",
                "ap-south-1",
                "sa-east-1",
                "ca-central-1",
            ]),
            _ => texts(&["example", "other"]),
        };
    };
    let rules = || parameter.constraints.iter().map(|constraint| &constraint.rule);
    let shortest = rules().find_map(|rule| if let Rule::Length { min, .. } = rule { *min } else { None });
    let shortest = (shortest.unwrap_or_default() as usize).clamp(1, LONGEST);
    let mut values: Vec<Value> = mentioned.iter().take(1).map(unlike).collect();
    match parameter.kind {
        ParameterType::String | ParameterType::Boolean => {
            values.retain(|value| value.as_str().is_some());
            values.extend(texts(&["example", "other", "", "x", "1", "user@example.org", "10.0.0.0/16"]));
            values.extend(["x", "y"].map(|letter| letter.repeat(shortest).into()));
            for rule in rules() {
                let Rule::AllowedPattern(pattern) = rule else { continue };
                let Ok(pattern) = regex_syntax::ParserBuilder::new().unicode(false).utf8(false).build().parse(pattern)
                else {
                    continue;
                };
                values.extend([(1, 0), (1, 1), (2, 0), (shortest, 0)].map(|way| matching(&pattern, way).into()));
            }
        }
        ParameterType::Number => {
            let mut near: Vec<f64> = mentioned.iter().filter_map(Value::as_number).chain([1.0]).collect();
            let mut step = 1.0;
            for rule in rules() {
                match *rule {
                    Rule::Range { min, max } => near.extend(min.into_iter().chain(max)),
                    Rule::Modulo { step: modulus, offset } => (step, _) = (modulus, near.push(offset)),
                    _ => {}
                }
            }
            let numbers =
                [step, -step, 0.0, 0.5].into_iter().flat_map(|shift| near.iter().map(move |number| number + shift));
            values = numbers
                .map(|number| if number.fract() == 0.0 { (number as i64).into() } else { number.into() })
                .collect();
        }
        ParameterType::List => {
            let items = parameter.allowed_values().map_or_else(|| texts(&["example", "other"]), <[Value]>::to_vec);
            values =
                items.iter().take(3).map(|item| Value::list(std::iter::repeat_n(item.clone(), shortest))).collect();
            values.extend([Value::list([]), items.into()]);
        }
        ParameterType::Json => {
            values.retain(|value| value.as_map().is_some() || value.as_list().is_some());
            values.extend([Value::map([]), Value::list([])].iter().flat_map(|empty| [unlike(empty), empty.clone()]));
        }
    }
    values
}

/// A different value of the same kind.
pub(super) fn unlike(value: &Value) -> Value {
    const OPPOSITES: [[&str; 2]; 6] =
        [["true", "false"], ["True", "False"], ["yes", "no"], ["Yes", "No"], ["enabled", "disabled"], ["", "example"]];
    match value.data() {
        Data::Bool(flag) => (!flag).into(),
        Data::Int(number) => (number ^ 1).into(),
        Data::List(_) => Value::list(value.items().chain(["example".into()])),
        Data::Map(entries) => Value::map(entries.is_empty().then(|| ("key".into(), "value".into()))),
        Data::Str(text) => {
            let opposite =
                OPPOSITES.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|word| *word == &**text)?]));
            opposite.unwrap_or(if &**text == "other" { "example" } else { "other" }).into()
        }
        _ => "example".into(),
    }
}

/// Text that is likely to match. Where they can, repetitions are taken `repeats` times, and choices pass over `skipped`.
fn matching(pattern: &Hir, way @ (repeats, skipped): (usize, usize)) -> String {
    let mut text = match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into(),
        HirKind::Class(class) => {
            let has = |byte: &u8| match class {
                Class::Bytes(class) => class.iter().any(|range| (range.start()..=range.end()).contains(byte)),
                Class::Unicode(class) => {
                    class.iter().any(|range| (range.start()..=range.end()).contains(&char::from(*byte)))
                }
            };
            b"a0A"
                .iter()
                .copied()
                .chain(b' '..=b'~')
                .filter(has)
                .take(skipped + 1)
                .last()
                .map(char::from)
                .into_iter()
                .collect()
        }
        HirKind::Repetition(repetition) => {
            let count = repeats.min(repetition.max.map_or(LONGEST, |max| max as usize)).max(repetition.min as usize);
            matching(&repetition.sub, way).repeat(count.min(LONGEST))
        }
        HirKind::Capture(capture) => matching(&capture.sub, way),
        HirKind::Concat(parts) => parts.iter().map(|part| matching(part, way)).collect(),
        HirKind::Alternation(parts) => parts
            .iter()
            .map(|part| matching(part, way))
            .filter(|text| !text.is_empty())
            .take(skipped + 1)
            .last()
            .unwrap_or_default(),
    };
    text.truncate(text.floor_char_boundary(LONGEST));
    text
}
