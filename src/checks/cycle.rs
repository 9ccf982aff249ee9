//! Resources that wait for each other with the current values.

use super::Subject;
use crate::diagnostic::{Code, Diagnostic, codes};
use crate::eval::Stack;
use crate::graph::{Edge, EdgeKind, Reason};

/// A longer loop is cut short in the message; its edges are all listed as related places.
const NAMES_IN_MESSAGE: usize = 8;

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let link = |edge: &usize| (&subject.graph.edges[*edge], subject.graph.edges[*edge].main_reason().clone());
    let problem =
        |cycle: &Vec<usize>| describe(&codes::CYCLE, subject.stack, &cycle.iter().map(link).collect::<Vec<_>>());
    subject.graph.cycles.iter().map(problem).collect()
}

/// Spells a loop out, edge by edge.
pub(super) fn describe(code: &'static Code, stack: &Stack, links: &[(&Edge, Reason)]) -> Diagnostic {
    let name = |resource: usize| &stack.template.resources[resource].declaration.name;
    let mut message = format!("Circular dependency: `{}`", name(links[0].0.dependent));
    for (edge, _) in links.iter().take(NAMES_IN_MESSAGE) {
        message += &format!(" → `{}`", name(edge.prerequisite));
    }
    if links.len() > NAMES_IN_MESSAGE {
        message += &format!(" → … ({} resources)", links.len());
    }
    let problem = Diagnostic::error(code, links[0].1.span, message)
        .with_hint("Remove one of these references, or move it to a separate resource.");
    let problem = links.iter().fold(problem, |problem, (edge, reason)| {
        let link = if reason.kind == EdgeKind::Implicit { ":" } else { " through" };
        let step = format!("`{}` waits for `{}`{link} {}", name(edge.dependent), name(edge.prerequisite), reason.path);
        problem.with_related(reason.span, step)
    });
    super::sam_cycle::explain(&stack.template, links, problem)
}
