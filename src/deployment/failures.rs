//! Tells the failures that caused the trouble from those that followed.

use super::diagnosis::{Outcome, State};
use super::error_path;
use super::reason::{is_cancellation, is_of_stack, named_failures};
use super::runs::Run;
use super::status::action;
use super::tree::{Node, Tree, Work};

/// How many causes are named for one blocked resource.
pub const MOST_BLOCKERS: usize = 5;

/// Gives a state to each node that the log tells of. Returns the causes, the first failure first.
pub fn judge<'a>(tree: &mut Tree<'a>, run: &'a Run) -> Vec<usize> {
    let top = &mut tree.nodes[tree.top].work;
    if top.reason.is_empty() || !top.is_failed() {
        top.reason = &run.reason;
    }
    add_failures_named_in_reasons(tree, run);
    let has_succeeded = run.outcome() == Outcome::Succeeded;
    for node in &mut tree.nodes[1..] {
        node.state = state(node, has_succeeded);
    }
    // Heat fails an update if it cannot remove what was replaced.
    if !has_succeeded && tree.nodes.iter().all(|node| node.state != State::Failed) {
        for node in tree.nodes.iter_mut().filter(|node| node.undo.is_failed() && !node.is_rolled_back) {
            node.work = std::mem::take(&mut node.undo);
            node.state = State::Failed;
        }
    }
    pass_on(tree);
    let mut causes = Vec::from_iter((1..tree.nodes.len()).filter(|node| tree.nodes[*node].state == State::Failed));
    causes.sort_by_cached_key(|cause| tree.nodes[*cause].work.last);
    for cause in &causes {
        for node in Vec::from_iter(tree.upwards(*cause)) {
            let found = &mut tree.nodes[node].causes;
            if found.len() < MOST_BLOCKERS {
                found.push(*cause);
            }
        }
    }
    causes
}

/// A log without the nested stacks' events still has their failures in the holder's reason.
fn add_failures_named_in_reasons(tree: &mut Tree, run: &Run) {
    for holder in (0..tree.nodes.len()).rev() {
        let node = &tree.nodes[holder];
        let work = node.work;
        let has_failed = work.is_failed() || (holder == tree.top && run.outcome() == Outcome::Failed);
        if !has_failed || is_cancellation(work.reason) || node.children.iter().any(|it| holds_failure(tree, *it)) {
            continue;
        }
        let mut paths = Vec::from_iter(named_failures(work.reason).into_iter().map(|name| vec![name]));
        let is_aws = !paths.is_empty();
        let path = error_path(work.reason);
        if holder == tree.top || is_of_stack(work.reason) {
            paths.push(path);
        } else if path.first() == Some(&node.name.as_str()) {
            paths.push(path[1..].to_vec());
        }
        for path in paths {
            let named = tree.below(holder, path.into_iter());
            let found = &mut tree.nodes[named].work;
            if named != holder && (found.is_empty() || found.is_running()) {
                // AWS's sentence says only that it failed.
                let reason = if is_aws { "" } else { work.reason };
                let status = failed_status(if found.is_empty() { work.status } else { found.status }, work.reason);
                *found = Work { status, reason, end: work.end, last: work.last, ..*found };
            }
        }
    }
}

fn holds_failure(tree: &Tree, node: usize) -> bool {
    let node = &tree.nodes[node];
    let failed_cleaning_up = node.undo.is_failed() && !node.is_rolled_back;
    node.work.is_failed() || failed_cleaning_up || node.children.iter().any(|child| holds_failure(tree, *child))
}

fn failed_status(holders_status: &str, reason: &str) -> &'static str {
    let says = |heat: &str, aws: &str| reason.contains(heat) || reason.contains(aws);
    if says("Resource CREATE failed", "failed to create") {
        "CREATE_FAILED"
    } else if says("Resource DELETE failed", "failed to delete") || action(holders_status) == "DELETE" {
        "DELETE_FAILED"
    } else if says("Resource UPDATE failed", "failed to update") || action(holders_status) == "UPDATE" {
        "UPDATE_FAILED"
    } else if action(holders_status) == "CHECK" {
        "CHECK_FAILED"
    } else {
        "CREATE_FAILED"
    }
}

fn state(node: &Node, has_succeeded: bool) -> State {
    let Node { work, undo, .. } = node;
    if work.is_failed() && !is_cancellation(work.reason) {
        // AWS completes an update whose clean-up fails.
        return if has_succeeded && work.deletes() { State::RollbackFailed } else { State::Failed };
    }
    if undo.is_failed() {
        State::RollbackFailed
    } else if work.is_failed() || (work.is_running() && node.is_rolled_back) {
        State::Cancelled
    } else if work.is_running() || (node.is_rolled_back && undo.is_running()) {
        State::InProgress
    } else if node.is_rolled_back && !undo.status.ends_with("_SKIPPED") {
        State::RolledBack
    } else if work.is_empty() {
        State::Unknown
    } else if work.status.ends_with("_SKIPPED") {
        State::Unchanged
    } else {
        match action(work.status) {
            "INIT" => State::NotStarted,
            "DELETE" => State::Deleted,
            "ROLLBACK" => State::RolledBack,
            _ => State::Complete,
        }
    }
}

fn pass_on(tree: &mut Tree) {
    let mut holds_cause = vec![false; tree.nodes.len()];
    let mut holds_cancelled = vec![false; tree.nodes.len()];
    for (index, node) in tree.nodes.iter_mut().enumerate().skip(1).rev() {
        let only_lists_them = !named_failures(node.work.reason).is_empty();
        if holds_cause[index] && (node.work.is_failed() || node.work.is_empty()) {
            node.state = State::PassedOn;
        } else if holds_cancelled[index] && (node.work.is_empty() || (node.state == State::Failed && only_lists_them)) {
            node.state = State::Cancelled;
        }
        holds_cause[node.holder] |= holds_cause[index] || node.state == State::Failed;
        holds_cancelled[node.holder] |= node.state == State::Cancelled;
    }
}
