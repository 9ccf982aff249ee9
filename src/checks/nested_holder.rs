//! What Heat refuses of a resource whose type is a template or goes through the registry.

use super::built_in::{invalid_property, unknown_property};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::Dialect;
use crate::environment::is_template_path;
use crate::eval::Stack;
use crate::source::Span;
use crate::template::Field;
use crate::value::{Truth, Value};

pub(super) fn check(stack: &Stack) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if stack.template.version.dialect() == Dialect::Aws {
        return problems;
    }
    for (resource, state) in stack.template.resources.values().zip(&stack.resources) {
        if state.enabled != Truth::True {
            continue;
        }
        if let Some(entry) = first_repeat(&state.mapped_by) {
            let message = format!("The mappings of `{}` go round in a circle", resource.type_name);
            problems.push(
                Diagnostic::error(&codes::ENVIRONMENT, *entry, message)
                    .with_hint("Map one of them to a template or to another type."),
            );
        }
        if state.external || !is_template_path(&state.resolved_type) {
            continue;
        }
        problems.extend(invalid_property::check_whole_function(resource));
        if let Some(policy) = resource.field(Field::DeletionPolicy)
            && stack.evaluate(policy).as_str().is_some_and(|name| name.eq_ignore_ascii_case("snapshot"))
        {
            let message = "A nested stack cannot take a snapshot on deletion";
            let hint = "Use `Delete` or `Retain` here, and set `Snapshot` on the volumes inside.";
            problems.push(Diagnostic::error(&invalid_property::CODE, policy.span, message).with_hint(hint));
        }
        if let Some(policy) = resource.field(Field::UpdatePolicy)
            && policy.constant.as_ref().map(Value::truthiness) != Some(Truth::False)
            && policy.as_call().is_none()
        {
            let problem =
                Diagnostic::error(&unknown_property::CODE, policy.span, "A nested stack takes no update policy");
            problems.push(problem.with_hint("Remove it, or set it on a group."));
        }
    }
    problems
}

fn first_repeat(entries: &[Span]) -> Option<&Span> {
    entries.iter().enumerate().find(|(index, entry)| entries[..*index].contains(entry)).map(|(_, entry)| entry)
}

#[cfg(test)]
mod tests {
    use super::super::built_in::{invalid_property, unknown_property};
    use super::super::fixture::check;

    #[test]
    fn refuses_policies() {
        check(
            &invalid_property::CODE,
            "resources: {a: {type: a.yaml, deletion_policy: «Snapshot»}, b: {type: a.yaml, deletion_policy: Retain}}",
        );
        check(
            &unknown_property::CODE,
            "resources: {a: {type: a.yaml, update_policy: «{rolling_update: {}}»}, b: {type: a.yaml, update_policy: {}}}",
        );
    }
}
