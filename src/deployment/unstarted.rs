//! What the template has and the log does not: blocked by a failure, not reached, or left alone.

use super::diagnosis::{Outcome, State};
use super::failures::MOST_BLOCKERS;
use super::runs::Run;
use super::status::action;
use super::tree::{ROOT, Tree};
use super::waits::Waits;
use crate::analysis::Analysis;
use crate::dialect::GroupKind;
use crate::limits;
use crate::value::Truth;

pub fn add(tree: &mut Tree, run: &Run, analysis: &Analysis) {
    for holder in 0..tree.nodes.len() {
        let node = &tree.nodes[holder];
        let Some(stack) = node.inner else { continue };
        // With none in common, it is another template.
        let is_shown = node.children.iter().any(|child| tree.nodes[*child].resource.is_some());
        let has_random_names = stack.group.is_some_and(|group| group.kind == GroupKind::Scaling);
        if !is_shown || has_random_names || tree.nodes.len() > limits::RESOURCES {
            continue;
        }
        let action = if holder == ROOT { &run.action } else { action(node.work.status) };
        let first_cause = node.children.iter().find_map(|child| tree.nodes[*child].causes.first());
        let deletes =
            action == "DELETE" || (action.is_empty() && first_cause.is_some_and(|it| tree.nodes[*it].work.deletes()));
        for (name, resource) in stack.template.resources.keys().zip(&stack.resources) {
            if resource.enabled == Truth::True {
                tree.child(holder, name);
            }
        }
        let Some(waits) = Waits::inside(tree, holder, analysis, deletes) else { continue };
        block(tree, &waits, deletes);
        explain_silence(tree, holder, &waits, run, action);
    }
}

fn block(tree: &mut Tree, waits: &Waits, deletes: bool) {
    for resource in &waits.order {
        let Some(index) = waits.nodes[*resource] else { continue };
        let node = &tree.nodes[index];
        // A list shows what an earlier operation left, where this one did not get to.
        let is_stale = node.is_listed && matches!(node.state, State::Complete | State::NotStarted);
        if !node.causes.is_empty() || !(node.work.is_empty() || is_stale) {
            continue;
        }
        let mut causes = Vec::new();
        for earlier in waits.before[*resource].iter().filter_map(|wait| waits.nodes[wait.resource]) {
            // An update removes old resources last, so nothing in the template waits for that.
            if tree.nodes[earlier].work.deletes() && !deletes && tree.nodes[earlier].state != State::Blocked {
                continue;
            }
            for cause in &tree.nodes[earlier].causes {
                if causes.len() < MOST_BLOCKERS && !causes.contains(cause) {
                    causes.push(*cause);
                }
            }
        }
        if !causes.is_empty() {
            causes.sort_by_cached_key(|cause| tree.nodes[*cause].work.last);
            tree.nodes[index].causes = causes;
            tree.nodes[index].state = State::Blocked;
        }
    }
}

/// Gives a state to the resources of which the log says nothing, where that silence means something.
fn explain_silence(tree: &mut Tree, holder: usize, waits: &Waits, run: &Run, action: &str) {
    let above = &tree.nodes[holder];
    let sees_all = run.has_start && above.has_events_inside;
    let has_succeeded =
        if holder == ROOT { run.outcome() == Outcome::Succeeded } else { above.work.status.ends_with("_COMPLETE") };
    let mut was_passed = vec![false; waits.nodes.len()];
    for resource in waits.order.iter().rev() {
        let Some(index) = waits.nodes[*resource] else { continue };
        let node = &mut tree.nodes[index];
        let has_started = !node.work.is_empty() && !node.is_listed;
        if was_passed[*resource] || has_started || matches!(node.state, State::Failed | State::PassedOn) {
            for wait in &waits.before[*resource] {
                was_passed[wait.resource] = true;
            }
        }
        if node.state != State::Unknown {
            continue;
        }
        node.state = match (sees_all, action) {
            (true, "UPDATE") if has_succeeded || was_passed[*resource] => State::Unchanged,
            (true, "CREATE" | "DELETE") if !has_succeeded && !was_passed[*resource] => State::NotStarted,
            (false, "CREATE" | "UPDATE" | "") if was_passed[*resource] => State::Complete,
            _ => node.state,
        };
    }
}
