//! Functions that fail only because a path into a parameter gave them an empty string.

use super::missing_path;
use crate::diagnostic::{Cause, Diagnostic, codes};
use crate::sorting::Sorting;
use crate::source::{HashMap, Span};
use crate::template::Template;

/// Gives each such failure among one stack's problems the cause of the miss inside it.
pub fn link_failures(template: &Template, problems: &mut [Diagnostic]) {
    let mut misses: Vec<(Span, Cause)> = Vec::new();
    for problem in problems.iter().filter(|problem| problem.is(&missing_path::CODE)) {
        misses.extend(problem.cause.clone().map(|cause| (problem.span, cause)));
    }
    if misses.is_empty() {
        return;
    }
    misses.order_by_key(|(span, _)| *span);
    let mut cause_of_call = HashMap::default();
    for item in template.items() {
        template.visit_calls(item, &mut |_, expr, call| {
            let first_inside = misses.partition_point(|(span, _)| span.start < expr.span.start);
            if let Some((span, cause)) = misses.get(first_inside)
                && expr.span.contains(*span)
            {
                cause_of_call.insert(call.name_span, cause);
            }
        });
    }
    for problem in problems.iter_mut().filter(|problem| problem.is(&codes::FUNCTION_FAILED)) {
        if let Some(cause) = cause_of_call.get(&problem.span) {
            problem.cause = Some(Cause::clone(cause));
        }
    }
}
