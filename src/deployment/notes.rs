//! What a log cannot tell, and how to get one that can.

use super::diagnosis::{Outcome, State};
use super::record::Kind;
use super::runs::Run;
use super::tree::{Node, ROOT, Tree};

const HEAT_EVENTS: &str = "`openstack stack event list --nested-depth 5 STACK`";
const AWS_EVENTS: &str = "`aws cloudformation describe-stack-events --stack-name STACK`";
/// The names given in one note.
const MOST_NAMES: usize = 3;

pub fn notes(tree: &Tree, run: &Run, paths: &[String]) -> Vec<String> {
    let mut notes = Vec::new();
    let records = || run.events.iter().chain(&run.listed).map(|entry| &entry.record);
    if records().next().is_none() {
        return vec![format!(
            "The log is empty. `openstack stack failures list` prints nothing if no resource has failed, and \
             `--nested-depth` nothing for a deleted stack. For the timeline, give `openstack stack event list STACK`."
        )];
    }
    let is_aws = records().any(|record| record.is_aws());
    let events = if is_aws { AWS_EVENTS } else { HEAT_EVENTS };
    let named = |fits: &dyn Fn(&Node) -> bool| {
        let found = Vec::from_iter((1..tree.nodes.len()).filter(|node| fits(&tree.nodes[*node])));
        let shown = Vec::from_iter(found.iter().take(MOST_NAMES).map(|node| paths[*node].as_str())).join(", ");
        match found.len() {
            0 => None,
            1..=MOST_NAMES => Some(shown),
            count => Some(format!("{shown} and {} more", count - MOST_NAMES)),
        }
    };

    if records().all(|record| record.kind == Kind::Failure) {
        notes.push(format!("A list of failures has no times and no other resources. For those, give {events}."));
    } else if run.events.is_empty() {
        let lacks = if records().all(|record| record.reason.is_empty()) { "reasons or durations" } else { "durations" };
        notes.push(format!(
            "A list of resources has no {lacks}, and may show what an earlier operation left. For more, give {events}."
        ));
    } else {
        if run.start().is_none() {
            notes.push(format!("This log has no times. For the timeline, give {events}."));
        }
        if !run.has_start {
            notes.push("The log lacks the start of this operation, so earlier events may be missing.".into());
        }
        if run.status.is_empty() || run.outcome() == Outcome::Unfinished {
            notes.push("The log ends before the stack does, so later events may be missing.".into());
        }
    }

    if tree.top != ROOT {
        notes.push(format!("The log is of the nested stack {} alone. Add its parent's for the rest.", paths[tree.top]));
    }

    let is_closed = |node: &Node| {
        let holds_stack = node.inner.is_some_and(|stack| !stack.resources.is_empty())
            || !node.children.is_empty()
            || node.resource_type == super::record::AWS_STACK;
        let is_listed_inside = node.children.iter().any(|child| tree.nodes[*child].is_listed);
        let has_worked = node.work.status.starts_with("CREATE") || node.work.is_failed();
        let is_reported = node.has_events_inside || is_listed_inside || !node.inner_work.is_empty();
        let is_outermost = node.holder == ROOT || !tree.nodes[node.holder].work.is_empty();
        holds_stack && has_worked && !is_reported && is_outermost && node.state != State::Cancelled
    };
    if let Some(names) = named(&is_closed) {
        let how = if is_aws { "Add the events of each nested stack" } else { "Ask the client for `--nested-depth 5`" };
        notes.push(format!("The log does not look inside {names}. {how}."));
    }
    if !run.events.is_empty()
        && let Some(names) = named(&|node| node.state == State::Failed && node.work.reason.is_empty())
    {
        notes.push(format!("The log has no reason for {names}. A resource that was cancelled also counts as failed."));
    }

    let root = &tree.nodes[ROOT];
    if root.inner.is_none() {
        notes.push("Without the template there are no source lines, blocked resources or critical path.".into());
    } else if !root.children.is_empty() && root.children.iter().all(|child| tree.nodes[*child].resource.is_none()) {
        notes.push("The template has none of the log's resources. Is it the one that was deployed?".into());
    } else {
        let is_extra = |node: &Node| {
            let is_in_plain_stack = tree.nodes[node.holder].inner.is_some_and(|stack| stack.group.is_none());
            is_in_plain_stack && node.resource.is_none() && !node.work.is_empty() && !node.work.deletes()
        };
        if let Some(names) = named(&is_extra) {
            notes.push(format!("The template lacks {names}, so it may not be the version that was deployed."));
        }
    }
    notes
}
