//! Nobody edits what the CDK writes, so remarks on its style are of no use, and nor are its logical ids.

use super::{redundant_depends_on, unused_condition, unused_parameter};
use crate::cdk::is_boilerplate;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::Stack;
use crate::sorting::Sorting;
use crate::template::Item;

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
    boilerplate.order();
    let style = [&redundant_depends_on::CODE, &unused_condition::CODE, &unused_parameter::CODE];
    problems.retain(|problem| {
        let after =
            boilerplate.partition_point(|span| (span.file, span.start) <= (problem.span.file, problem.span.start));
        let is_in_boilerplate = boilerplate[..after].last().is_some_and(|span| span.contains(problem.span));
        let is_style = problem.severity == Severity::Note && style.iter().any(|code| problem.is(code));
        problem.is_error() || !(is_style || is_in_boilerplate)
    });
}

/// Hints keep the logical ids, since they tell what to write.
pub fn name_constructs(stack: &Stack, problems: &mut [Diagnostic]) {
    if stack.constructs.is_empty() {
        return;
    }
    for problem in problems {
        problem.message = with_titles(stack, &problem.message);
        for (_, label) in &mut problem.related {
            *label = with_titles(stack, label);
        }
    }
}

fn with_titles(stack: &Stack, message: &str) -> String {
    let mut pieces: Vec<&str> = message.split('`').collect();
    for quoted in pieces.iter_mut().skip(1).step_by(2) {
        if let Some(index) = stack.template.resources.get_index_of(*quoted) {
            *quoted = stack.title(Item::Resource(index));
        }
    }
    pieces.join("`")
}
