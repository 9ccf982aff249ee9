//! Entries of `resource_registry` that the client or the engine refuses.

use super::registry::SETTINGS;
use crate::diagnostic::{Diagnostic, codes};
use crate::source::is_url;
use crate::yaml::{Entry, Node};

const HOOKS: &[&str] = &["pre-create", "pre-update", "pre-delete", "post-create", "post-update", "post-delete"];
const RESTRICTED_ACTIONS: &[&str] = &["update", "replace"];

pub(super) fn check(registry: &Node, problems: &mut Vec<Diagnostic>) {
    check_choices(registry, problems);
    let base = registry.get("base_url");
    check_read_by_client(registry, base, problems);
    let Some(resources) = registry.entry("resources") else { return };
    for level in [resources].into_iter().chain(resources.value.entries()) {
        if level.value.as_map().is_none() {
            let message = format!("`{}` must be a map, but is {}", level.key, level.value.kind_name());
            let hint = "Under `resources`, write a resource's name, and under that its types or hooks.";
            problems.push(Diagnostic::error(&codes::ENVIRONMENT, level.key_span, message).with_hint(hint));
        }
    }
    for resource in resources.value.entries() {
        check_read_by_client(&resource.value, resource.value.get("base_url").or(base), problems);
    }
}

/// The client goes through the top level, and the level of each resource of the root, to upload their files.
fn check_read_by_client(level: &Node, base: Option<&Node>, problems: &mut Vec<Diagnostic>) {
    for Entry { key, key_span, value } in level.entries() {
        if SETTINGS.contains(&&**key) || &**key == "resources" || value.as_map().is_some() {
            continue;
        }
        let Some(target) = value.as_str() else {
            let message = format!("`{key}` is mapped to {}, not to a type or a template", value.kind_name());
            let hint = if key.contains("::") {
                "To turn a type off, map it to `OS::Heat::None`."
            } else {
                "If it is a parameter, move it to `parameter_defaults`."
            };
            problems.push(Diagnostic::error(&codes::ENVIRONMENT, *key_span, message).with_hint(hint));
            continue;
        };
        let is_relative_path = !target.contains("::") && !is_url(target);
        if let Some(base) =
            base.filter(|base| is_relative_path && !base.as_str().is_some_and(|url| url.contains("://")))
        {
            let problem =
                Diagnostic::error(&codes::ENVIRONMENT, base.span, "`base_url` must be a whole address, not a folder");
            problems.push(problem.with_hint("Remove it, and put the folder in each path."));
        }
    }
}

fn check_choices(level: &Node, problems: &mut Vec<Diagnostic>) {
    for entry in level.entries() {
        let (role, choices) = match &*entry.key {
            "hooks" => ("a hook", HOOKS),
            "restricted_actions" => ("an action that can be restricted", RESTRICTED_ACTIONS),
            _ => {
                check_choices(&entry.value, problems);
                continue;
            }
        };
        for item in entry.value.one_or_many() {
            let name = item.as_str().unwrap_or_default();
            if !choices.contains(&name) {
                let message = format!("{} is not {role}", item.to_value().preview(40));
                let problem = Diagnostic::error(&codes::ENVIRONMENT, item.span, message);
                problems
                    .push(problem.with_hint(format!("Use one of: {}.", choices.join(", "))).suggesting(name, choices));
            }
        }
    }
}
