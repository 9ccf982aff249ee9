//! Resources that wait for each other with the current values.

use super::Subject;
use crate::diagnostic::{Diagnostic, codes};
use crate::graph::EdgeKind;

/// A longer loop is cut short in the message; its edges are all listed as related places.
const NAMES_IN_MESSAGE: usize = 8;

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let name = |resource: usize| &subject.stack.template.resources[resource].declaration.name;
    let describe = |cycle: &Vec<usize>| {
        let edges = || cycle.iter().map(|edge| &subject.graph.edges[*edge]);
        let first = &subject.graph.edges[cycle[0]];
        let mut message = format!("Circular dependency: `{}`", name(first.dependent));
        for edge in edges().take(NAMES_IN_MESSAGE) {
            message += &format!(" → `{}`", name(edge.prerequisite));
        }
        if cycle.len() > NAMES_IN_MESSAGE {
            message += &format!(" → … ({} resources)", cycle.len());
        }
        let problem = Diagnostic::error(&codes::CYCLE, first.main_reason().span, message)
            .with_hint("Remove one of these references, or move it to a separate resource.");
        edges().fold(problem, |problem, edge| {
            let reason = edge.main_reason();
            let link = if reason.kind == EdgeKind::Implicit { ":" } else { " through" };
            let step =
                format!("`{}` waits for `{}`{link} {}", name(edge.dependent), name(edge.prerequisite), reason.path);
            problem.with_related(reason.span, step)
        })
    };
    subject.graph.cycles.iter().map(describe).collect()
}
