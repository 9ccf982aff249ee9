//! An environment's map that takes the place of a fuller one.

use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::ParameterType;
use crate::eval::{Origin, Setting, Stack};
use crate::template::{Item, Parameter};
use crate::value::Value;

pub static CODE: Code = Code {
    name: "replaced-map",
    explanation: "An environment gives a `json` parameter a map that lacks keys of the default, or of an earlier environment's map. \
        Heat does not merge them: the new map replaces the old one whole, and the other keys are lost.

Repeat the keys that should stay. Between environments, `parameter_merge_strategies` can merge instead, \
but nothing merges with a template's default.

An empty map is not reported. Nor is one that has no key in common with the default, unless the template reads a lost key.",
};

const NAMED_KEYS: usize = 3;

pub(super) fn check(stack: &Stack) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (index, parameter) in stack.template.parameters.values().enumerate() {
        let state = &stack.parameters[index];
        let [winner, overridden @ ..] = &state.settings[..] else { continue };
        let is_from_environment = matches!(winner.origin, Origin::EnvironmentParameters | Origin::EnvironmentDefaults);
        if parameter.kind != ParameterType::Json || !is_from_environment {
            continue;
        }
        let Some(kept) = state.value.as_map().filter(|kept| !kept.is_empty()) else { continue };
        for earlier in overridden {
            let lost = lost_keys(&earlier.value, &state.value);
            if lost.is_empty() {
                continue;
            }
            // A default with other keys altogether is likely an example.
            let is_related = earlier.origin != Origin::TemplateDefault
                || kept.keys().any(|key| earlier.value.get(key).is_some())
                || reads_any(stack, index, &lost);
            if is_related {
                problems.extend(describe(parameter, winner, earlier, &lost));
                break;
            }
        }
    }
    problems
}

/// Each as a path with dots.
fn lost_keys(old: &Value, new: &Value) -> Vec<String> {
    let (Some(old), Some(new)) = (old.as_map(), new.as_map()) else { return Vec::new() };
    let mut lost = Vec::new();
    for (key, value) in old {
        match new.get(key) {
            Some(other) => lost.extend(lost_keys(value, other).into_iter().map(|inner| format!("{key}.{inner}"))),
            None => lost.push(key.to_string()),
        }
    }
    lost
}

fn reads_any(stack: &Stack, parameter: usize, keys: &[String]) -> bool {
    let reads =
        stack.template.references.iter().filter(|reference| reference.target == Some(Item::Parameter(parameter)));
    reads.filter_map(|reference| reference.selectors().first()?.as_str()).any(|read| keys.iter().any(|key| key == read))
}

fn describe(parameter: &Parameter, winner: &Setting, earlier: &Setting, lost: &[String]) -> Option<Diagnostic> {
    let mut keys = lost.iter().take(NAMED_KEYS).map(|key| format!("`{key}`")).collect::<Vec<_>>().join(", ");
    if lost.len() > NAMED_KEYS {
        keys += &format!(" and {} more", lost.len() - NAMED_KEYS);
    }
    let name = &parameter.declaration.name;
    let hint = if earlier.origin == Origin::TemplateDefault {
        "Repeat those keys here. Or put them in an earlier environment and merge the two with `parameter_merge_strategies`, which never merges with a template's default.".into()
    } else {
        format!(
            "Repeat those keys here, or add `parameter_merge_strategies: {{{name}: deep_merge}}` to the first environment that sets it."
        )
    };
    let message = format!("This replaces the whole map of `{name}`, which loses {keys}");
    Some(
        Diagnostic::warning(&CODE, winner.span?, message)
            .with_hint(hint)
            .with_related(earlier.span?, "The map that is replaced")
            .origin_of(name.clone()),
    )
}
