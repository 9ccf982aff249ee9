//! `parameter_merge_strategies`: how one parameter's values in several files combine.

use super::{Assignment, Assignments};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::ParameterType;
use crate::source::Named;
use crate::value::{Data, Value};
use crate::yaml::{self, Entry, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Overwrite,
    Merge,
    DeepMerge,
}

/// The first file that sets a parameter fixes its strategy, in `fixed`; later files may only agree.
pub(super) fn strategy_for(
    entry: &Entry<Node>,
    declared: Option<&Node>,
    fixed: &mut Named<Strategy>,
    problems: &mut Vec<Diagnostic>,
) -> Strategy {
    let named = |node: &Node| match node.as_str()? {
        "overwrite" => Some(Strategy::Overwrite),
        "merge" => Some(Strategy::Merge),
        "deep_merge" => Some(Strategy::DeepMerge),
        _ => None,
    };
    let fallback = declared.and_then(|declared| named(declared.get("default")?)).unwrap_or(Strategy::Overwrite);
    let Some(own) = declared.and_then(|declared| declared.get(&entry.key)) else {
        return if entry.value.is_null() { fallback } else { *fixed.entry(entry.key.clone()).or_insert(fallback) };
    };
    if named(own).is_none() {
        let problem = Diagnostic::warning(&codes::ENVIRONMENT, own.span, "Heat ignores this merge strategy");
        problems.push(problem.with_hint("Use `overwrite`, `merge` or `deep_merge`."));
    }
    let wanted = named(own).unwrap_or(fallback);
    let strategy = if entry.value.is_null() { wanted } else { *fixed.entry(entry.key.clone()).or_insert(wanted) };
    if strategy != wanted {
        let message = format!("An earlier environment sets `{}` with another merge strategy", entry.key);
        problems.push(
            Diagnostic::error(&codes::ENVIRONMENT, own.span, message)
                .with_hint("Declare the strategy in the first file that sets the parameter."),
        );
    }
    strategy
}

impl Assignments {
    /// The value that a parameter of this type receives, or `None` if Heat cannot merge the values.
    pub fn combined(&self, kind: ParameterType) -> Option<Value> {
        if self.strategy == Strategy::Overwrite {
            return Some(self.last().value.clone());
        }
        let mut combined = if kind == ParameterType::String && !self.starts_empty { "".into() } else { Value::NULL };
        for Assignment { value, is_merged, .. } in &self.given {
            combined = if *is_merged { self.merge(kind, &combined, value)? } else { value.clone() };
        }
        Some(combined)
    }

    fn merge(&self, kind: ParameterType, old: &Value, new: &Value) -> Option<Value> {
        let merge = |pair: &Value| match pair.as_list() {
            Some([old, new]) if old.is_unknown() || new.is_unknown() => Ok(Value::unknown("merged")),
            Some([old, new]) => self.merge_known(kind, old, new).ok_or(()),
            _ => Err(()),
        };
        Value::list([old.clone(), new.clone()]).compute(merge).ok()
    }

    fn merge_known(&self, kind: ParameterType, old: &Value, new: &Value) -> Option<Value> {
        let deep = self.strategy == Strategy::DeepMerge;
        match (kind, new.data()) {
            (ParameterType::Json, Data::Str(text)) if !text.is_empty() => {
                merge_maps(old, &yaml::parse_json(text)?, deep)
            }
            (ParameterType::Json, _) => merge_maps(old, new, deep),
            (ParameterType::List, Data::List(_) | Data::Str(_)) => merge_lists(old, new),
            (ParameterType::String, _) => concatenate(old, "", new),
            // Heat's code for adding numbers is never reached: it refuses them first.
            _ => None,
        }
    }
}

fn is_empty(value: &Value) -> bool {
    !value.truthiness().possible()
}

fn concatenate(old: &Value, between: &str, new: &Value) -> Option<Value> {
    Some([old.as_str()?, between, new.as_str()?].concat().into())
}

fn merge_lists(old: &Value, new: &Value) -> Option<Value> {
    match new.as_list() {
        _ if is_empty(old) => Some(new.clone()),
        Some(items) => Some([old.as_list()?, items].concat().into()),
        None => concatenate(old, ",", new),
    }
}

fn merge_maps(old: &Value, new: &Value, deep: bool) -> Option<Value> {
    if is_empty(old) {
        return Some(new.clone());
    }
    let mut merged = old.as_map()?.clone();
    for (key, value) in new.as_map()?.iter().filter(|(_, value)| !value.is_null()) {
        let combined = match (merged.get(key), value.data()) {
            _ if !deep => value.clone(),
            (Some(earlier), Data::Map(_)) => merge_maps(earlier, value, deep)?,
            (Some(earlier), Data::List(_)) => merge_lists(earlier, value)?,
            (Some(earlier), Data::Str(_)) => concatenate(earlier, "", value)?,
            _ => value.clone(),
        };
        merged.insert(key.clone(), combined);
    }
    Some(merged.into())
}
