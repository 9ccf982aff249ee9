//! Merging, concatenating and filtering lists and maps.

use std::collections::BTreeMap;

use super::{Budget, Fault, Outcome, check_size, decided, fixed_list, list, map, string, wrong};
use crate::source::{HashMap, Named, Text};
use crate::value::{Truth, Value, python};

/// What copying one item or entry costs, whatever it holds, since contents are shared.
const ITEM_BYTES: usize = 8;

/// Null counts as an empty map.
fn entries(value: &Value, role: &str) -> Result<Option<Named<Value>>, Fault> {
    if value.is_null() { Ok(None) } else { map(value, role).cloned().map(Some) }
}

/// Reports a wrong item even when an earlier one is unknown.
fn each_part(arguments: &Value, mut take: impl FnMut(&Value) -> Result<(), Fault>) -> Result<(), Fault> {
    list(arguments, "its argument")?;
    arguments.items().filter(|part| !part.is_null() && !part.is_unknown()).try_for_each(|part| take(&part))?;
    if arguments.items().any(|part| part.is_unknown()) { Err(Fault::Unknown) } else { Ok(()) }
}

pub fn map_merge(arguments: &Value, budget: &Budget) -> Outcome {
    let mut merged = Named::default();
    // Python takes empty text for an empty sequence.
    if arguments.as_str() != Some("") {
        each_part(arguments, |part| {
            let entries = map(part, "each item")?;
            merged.extend(entries.iter().map(|(key, value)| (key.clone(), value.clone())));
            budget.spend(ITEM_BYTES * entries.len())
        })?;
    }
    Ok(merged.into())
}

pub fn map_replace(arguments: &Value, budget: &Budget) -> Outcome {
    fixed_list(arguments, "its arguments")?;
    let [input, rules] = &arguments.items().collect::<Vec<_>>()[..] else {
        return Err(Fault::Failed("needs a map and the replacements".into()));
    };
    if entries(rules, "the replacements")?.unwrap_or_default().keys().any(|key| !matches!(&**key, "keys" | "values")) {
        return Err(Fault::Failed("takes only `keys` and `values` as replacements".into()));
    }
    let new_keys = rules.get("keys").unwrap_or_default();
    let new_values = rules.get("values").unwrap_or_default();
    entries(&new_keys, "`keys`")?;
    let replaces_values = entries(&new_values, "`values`")?.is_some_and(|values| !values.is_empty());
    let original = entries(input, "the map to change")?.unwrap_or_default();
    budget.spend(ITEM_BYTES * original.len())?;
    let mut replaced = Named::default();
    for (key, value) in &original {
        let mut name = key.clone();
        if let Some(new_key) = new_keys.get(key).filter(|new_key| !new_key.is_null()) {
            name = match new_key.as_number() {
                Some(_) => python::json(&new_key).into(),
                None => Text::from(string(&new_key, "a new key")?),
            };
            if (name != *key && original.contains_key(&name) && new_key.as_number().is_none())
                || replaced.contains_key(&name)
            {
                return Err(Fault::Failed(format!("would give the key {} twice", new_key.preview(60))));
            }
        }
        let changed = match value.as_str() {
            Some(text) => new_values.get(text),
            None if replaces_values && value.is_unknown() && !value.may_be_absent() => {
                Some(Value::unknown("map_replace"))
            }
            None => None,
        };
        replaced.insert(name, changed.unwrap_or_else(|| value.clone()));
    }
    Ok(Value::from(replaced))
}

/// A list that answers `in` quickly where values are known.
#[derive(Default)]
struct Seen {
    by_fingerprint: HashMap<u64, Vec<Value>>,
    partly_unknown: Vec<Value>,
}

impl Seen {
    fn add(&mut self, item: &Value) {
        if item.is_known() {
            self.by_fingerprint.entry(item.fingerprint()).or_default().push(item.clone());
        } else {
            self.partly_unknown.push(item.clone());
        }
    }

    fn has(&self, item: &Value, budget: &Budget) -> Result<bool, Fault> {
        let mut compared = self.partly_unknown.len();
        let among_known = if item.is_known() {
            self.by_fingerprint.get(&item.fingerprint()).map_or(Truth::False, |alike| item.is_among(alike))
        } else {
            compared += self.by_fingerprint.len();
            Truth::any(self.by_fingerprint.values().map(|alike| item.is_among(alike)))
        };
        budget.spend(item.size().saturating_add(compared.saturating_mul(item.size() / 8)))?;
        among_known.or(item.is_among(&self.partly_unknown)).decided().ok_or(Fault::Unknown)
    }
}

pub fn list_concat(arguments: &Value, unique: bool, budget: &Budget) -> Outcome {
    let mut joined = Vec::new();
    let mut seen = Seen::default();
    each_part(arguments, |part| {
        let items = list(part, "each item")?;
        check_size(ITEM_BYTES * (joined.len() + items.len()))?;
        joined.extend_from_slice(items);
        budget.spend(ITEM_BYTES * items.len())
    })?;
    if !unique {
        return Ok(joined.into());
    }
    let mut distinct = Vec::new();
    for item in joined {
        if !seen.has(&item, budget)? {
            seen.add(&item);
            distinct.push(item);
        }
    }
    Ok(distinct.into())
}

pub fn filter(unwanted: &Value, sequence: &Value, budget: &Budget) -> Outcome {
    if !sequence.truthiness().possible() {
        return Ok(sequence.clone());
    }
    let items = list(sequence, "the list to filter")?;
    if !unwanted.truthiness().possible() {
        return Ok(sequence.clone());
    }
    let mut seen = Seen::default();
    list(unwanted, "the values to remove")?.iter().for_each(|value| seen.add(value));
    let kept =
        items.iter().filter_map(|item| seen.has(item, budget).map(|found| (!found).then(|| item.clone())).transpose());
    Ok(kept.collect::<Result<Vec<_>, _>>()?.into())
}

pub fn contains(needle: &Value, haystack: &Value, budget: &Budget) -> Outcome {
    budget.spend(haystack.size() / 8)?;
    match haystack.as_str() {
        Some(text) => Ok(text.contains(string(needle, "what to find in a string")?).into()),
        None => decided(needle.is_among(list(haystack, "the place to look")?)),
    }
}

/// Reads `.member.0.Name=key` and `.member.0.Value=value` items back into a map.
pub fn member_list_to_map(key_name: &Value, value_name: &Value, members: &Value) -> Outcome {
    list(members, "the members")?;
    let mut by_index: BTreeMap<u64, [Option<Text>; 2]> = BTreeMap::new();
    for member in members.items() {
        let (path, text) = string(&member, "each member")?
            .split_once('=')
            .ok_or_else(|| wrong(&member, "each member", "`name=value`"))?;
        let parsed = path
            .strip_prefix(".member.")
            .and_then(|rest| rest.split_once('.'))
            .and_then(|(index, field)| Some((index.parse().ok()?, field)));
        let Some((index, field)) = parsed else { continue };
        for (slot, name) in by_index.entry(index).or_default().iter_mut().zip([key_name, value_name]) {
            if name.as_str() == Some(field) {
                *slot = Some(text.into());
            }
        }
    }
    Ok(Value::map(by_index.into_values().filter_map(|[key, value]| Some((key?, value?.into())))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finding_distinct_items_is_in_step_with_their_number() {
        let rules = (0..20_000).map(|port| Value::map([(Text::from("port"), Value::from(i64::from(port)))]));
        let rules = Value::from(Vec::from_iter(rules));
        let twice = Value::from(vec![rules.clone(), rules.clone()]);
        let distinct = list_concat(&twice, true, &Budget::of(2 * twice.size())).unwrap();
        assert_eq!(distinct, rules);
    }
}
