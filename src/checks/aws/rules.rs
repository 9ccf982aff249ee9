//! The assertions under `Rules`.

use crate::checks::Subject;
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::eval::{Origin, Stack};
use crate::template::Item;
use crate::value::Truth;

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let stack = subject.stack;
    let mut problems = Vec::new();
    for (index, assertion) in stack.template.assertions.iter().enumerate() {
        if assertion.condition.as_ref().is_some_and(|condition| stack.truth(condition) != Truth::True) {
            continue;
        }
        problems.extend(stack.try_evaluate(&assertion.test).1);
        if stack.truth(&assertion.test) != Truth::False {
            continue;
        }
        // A default such as "I do not accept the terms" is meant to be changed. A nested stack's cannot be.
        let (severity, culprit, hint) = if subject.is_root && reads_only_defaults(stack, Item::Assertion(index)) {
            (Severity::Warning, "defaults", "Whoever deploys the template must give other values.")
        } else {
            (Severity::Error, "values", "Change the parameter values that the rule tests.")
        };
        let mut message = format!("The {culprit} break the rule `{}`", assertion.declaration.name);
        if let Some(description) = &assertion.description {
            message += &format!(": {}", description.trim());
        }
        problems.push(Diagnostic::new(severity, &codes::RULE_FAILED, assertion.test.span, message).with_hint(hint));
    }
    problems
}

fn reads_only_defaults(stack: &Stack, assertion: Item) -> bool {
    let template = &stack.template;
    let mut reads_a_default = false;
    for reference in &template.references[template.references_from(assertion)] {
        if reference.name.as_str().is_some_and(|name| stack.pseudo_parameters.contains_key(name)) {
            return false;
        }
        let Some(Item::Parameter(index)) = reference.target else { continue };
        match stack.parameters[index].settings.first() {
            Some(setting) if setting.origin == Origin::TemplateDefault => reads_a_default = true,
            Some(_) => return false,
            None => {}
        }
    }
    reads_a_default
}
