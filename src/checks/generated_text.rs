//! Nobody edits what the CDK writes, so remarks on its style are of no use.

use super::{redundant_depends_on, unused_condition, unused_parameter};
use crate::cdk::is_boilerplate;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::Stack;

/// Errors always stay, and so does whatever the application's author can mend.
pub fn drop_style_notes(stack: &Stack, problems: &mut Vec<Diagnostic>) {
    let template = &stack.template;
    if problems.is_empty() || !template.version.rules().has_transforms {
        return;
    }
    let boilerplate = template.items().filter(|item| is_boilerplate(template, *item));
    let mut boilerplate = Vec::from_iter(boilerplate.map(|item| template.declaration(item).span));
    if boilerplate.is_empty() && stack.constructs.is_empty() {
        return;
    }
    boilerplate.sort_unstable();
    let style = [&redundant_depends_on::CODE, &unused_condition::CODE, &unused_parameter::CODE];
    problems.retain(|problem| {
        let after =
            boilerplate.partition_point(|span| (span.file, span.start) <= (problem.span.file, problem.span.start));
        let is_in_boilerplate = boilerplate[..after].last().is_some_and(|span| span.contains(problem.span));
        let is_style = problem.severity == Severity::Note && style.iter().any(|code| problem.is(code));
        problem.is_error() || !(is_style || is_in_boilerplate)
    });
}
