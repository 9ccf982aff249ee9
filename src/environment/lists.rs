//! The two sections of an environment that are lists.

use crate::diagnostic::{Diagnostic, codes};
use crate::source::Span;
use crate::yaml::{Entry, Node};

/// `earlier` is the same section in an earlier file.
pub(super) fn check(section: &Entry<Node>, earlier: Option<Span>) -> Option<Diagnostic> {
    let name = &*section.key;
    if !matches!(name, "event_sinks" | "encrypted_param_names") {
        return None;
    }
    if let Some(earlier) = earlier {
        let message = format!("Heat cannot merge `{name}` from two environments");
        let problem = Diagnostic::error(&codes::ENVIRONMENT, section.key_span, message);
        return Some(problem.with_hint("List them all in one file.").with_related(earlier, "The first list"));
    }
    if name != "event_sinks" {
        return None;
    }
    let wrong = match section.value.as_list() {
        Some(sinks) => sinks.iter().find(|sink| !is_sink(sink))?,
        None => &section.value,
    };
    let problem = Diagnostic::error(&codes::ENVIRONMENT, wrong.span, "This is not a list of event sinks");
    Some(problem.with_hint("Write each as `- {type: zaqar-queue, target: QUEUE}`."))
}

/// A cloud may add other types, with other keys.
fn is_sink(sink: &Node) -> bool {
    match sink.get("type").and_then(Node::as_str) {
        Some("zaqar-queue") => {
            sink.get("target").is_some()
                && sink.entries().iter().all(|entry| matches!(&*entry.key, "type" | "target" | "ttl"))
        }
        Some(_) => true,
        None => false,
    }
}
