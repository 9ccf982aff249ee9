//! `repeat`, and the substitution that groups also use for their index.

use super::{Budget, Fault, Outcome, check_size, fixed_list, map, wrong};
use crate::dialect::{Release, Version};
use crate::source::{Named, Text};
use crate::value::{Data, Shape, Value};

pub fn repeat(arguments: &Value, version: Version, budget: &Budget) -> Outcome {
    let for_each = arguments.get("for_each").unwrap_or_default();
    let permute =
        !version.since(Release::Pike) || arguments.get("permutations").and_then(|flag| flag.as_bool()) != Some(false);
    let takes_maps = version.since(Release::Newton) && permute;
    let placeholders = map(&for_each, "`for_each`")?;
    if placeholders.is_empty() {
        return Err(Fault::Failed("needs at least one placeholder in `for_each`".into()));
    }
    let lists: Vec<_> = placeholders.values().map(|values| items(values, takes_maps)).collect();
    let lists: Vec<Vec<Value>> = lists.into_iter().collect::<Result<_, _>>()?;
    let mut lengths =
        placeholders.values().zip(&lists).filter(|(values, _)| !values.is_null()).map(|(_, items)| items.len());
    if !permute && lengths.next().is_some_and(|first| lengths.any(|length| length != first)) {
        return Err(Fault::Failed("needs lists of one length when `permutations` is false".into()));
    }
    let lengths = lists.iter().map(Vec::len);
    let rounds = if permute { lengths.fold(1, usize::saturating_mul) } else { lengths.min().unwrap_or(0) };
    let template = arguments.get("template").unwrap_or_default();
    check_size(rounds.saturating_mul(template.size().max(8)))?;
    let mut results = Vec::with_capacity(rounds);
    let mut size = 0;
    for round in 0..rounds {
        // The last list varies fastest.
        let mut rest = round;
        let mut bindings: Vec<(&str, &Value)> = (placeholders.keys().zip(&lists).rev())
            .map(|(placeholder, items)| {
                let at = if permute { rest % items.len() } else { round };
                rest /= items.len();
                (&**placeholder, &items[at])
            })
            .collect();
        bindings.reverse();
        budget.spend(template.size().max(8).saturating_mul(bindings.len()))?;
        let result = substitute(&template, &bindings, true)?;
        size += result.size();
        check_size(size)?;
        results.push(result);
    }
    Ok(results.into())
}

fn items(values: &Value, takes_maps: bool) -> Result<Vec<Value>, Fault> {
    match values.data() {
        Data::Null => Ok(Vec::new()),
        Data::List(_) => fixed_list(values, "").map(|_| values.items().collect()),
        Data::Map(entries) if takes_maps && entries.values().any(Value::may_be_absent) => Err(Fault::Unknown),
        Data::Map(entries) if takes_maps => Ok(entries.keys().map(|key| Value::from(key.clone())).collect()),
        _ => Err(wrong(values, "each value of `for_each`", if takes_maps { "a list or a map" } else { "a list" })),
    }
}

/// Replaces each placeholder in turn in every string, and in every key if `in_keys`.
pub fn substitute(template: &Value, bindings: &[(&str, &Value)], in_keys: bool) -> Outcome {
    let mut size = 0;
    let mut inner = |part: &Value| {
        let result = substitute(part, bindings, in_keys)?;
        size += result.size();
        check_size(size).map(|()| result)
    };
    let result = match template.data() {
        Data::Str(text) => substitute_text(text, true, bindings)?,
        Data::Unknown(unknown) if unknown.shape == Shape::Text => substitute_text(&unknown.text, false, bindings)?,
        Data::List(items) => items.iter().map(inner).collect::<Result<Vec<_>, _>>()?.into(),
        Data::Map(entries) => {
            let mut replaced = Named::with_capacity_and_hasher(entries.len(), Default::default());
            for (key, value) in entries.iter() {
                let name = if in_keys { inner(&key.clone().into())? } else { key.clone().into() };
                replaced.insert(name.as_text().ok_or(Fault::Unknown)?.clone(), inner(value)?);
            }
            Value::from(replaced)
        }
        _ => template.clone(),
    };
    Ok(result)
}

fn substitute_text(text: &Text, mut known: bool, bindings: &[(&str, &Value)]) -> Outcome {
    let mut text = text.clone();
    for (placeholder, value) in bindings {
        let replacement = match value.data() {
            Data::Str(replacement) => replacement,
            Data::Unknown(unknown) => &unknown.text,
            _ => return Err(wrong(value, "each item of `for_each`", "a string")),
        };
        let uses = text.matches(placeholder).count();
        if uses > 0 {
            check_size(uses.saturating_mul(replacement.len()).saturating_add(text.len()))?;
            text = text.replace(placeholder, replacement).into();
            known &= value.is_known();
        }
    }
    Ok(if known { text.into() } else { Value::unknown_shaped(&text, Shape::Text) })
}
