//! Plays an operation's events into a tree, keeping what was done apart from what was undone.

use super::nesting::{Addresses, Entry, names_between_suffixes, without_suffix};
use super::reason::{CONFIGURED, says_nothing};
use super::record::{Kind, Record};
use super::runs::{Run, undoes};
use super::status::{action, is_clean_up, is_failed, is_running};
use super::tree::{ROOT, Tree, Work};
use crate::eval::Stack;
use crate::source::{HashMap, HashSet};

struct Replay<'a> {
    tree: Tree<'a>,
    run: &'a Run,
    /// The stacks that have begun to roll back.
    rolling_back: HashSet<usize>,
    is_cleaning_up: bool,
}

pub fn replay<'a>(run: &'a Run, addresses: &Addresses, root: Option<&'a Stack>) -> Tree<'a> {
    let mut replay = Replay { tree: Tree::new(root), run, rolling_back: HashSet::default(), is_cleaning_up: false };
    if let Some(root) = root {
        replay.tree.top = replay.tree.below(ROOT, way_to_stack(run, addresses, root).unwrap_or_default().into_iter());
    }
    let mut nodes = HashMap::default();
    for (number, entry) in run.events.iter().chain(&run.listed).enumerate() {
        let Entry { record, address, .. } = entry;
        // What an update did is in its events. The rest of a list is from before.
        if record.kind != Kind::Event && run.has_start && run.action != "CREATE" && !is_failed(&record.status) {
            continue;
        }
        let has_start = run.has_start && record.kind == Kind::Event;
        let find = || replay.tree.at(&addresses.all[*address], addresses, has_start, &record.reason);
        let node = *nodes.entry(*address).or_insert_with(find);
        if !record.resource_type.is_empty() {
            replay.tree.nodes[node].resource_type = &record.resource_type;
        }
        if record.kind != Kind::Event {
            replay.listed(node, record, number);
        } else if entry.is_own {
            replay.stack_event(node, record, number);
        } else {
            replay.resource_event(node, record, number);
        }
    }
    for node in &mut replay.tree.nodes {
        let ended_unreported = node.work.is_running() && node.inner_work.is_failed();
        if node.work.is_empty() || ended_unreported {
            node.work = Work { start: node.work.start.or(node.inner_work.start), ..node.inner_work };
        }
    }
    replay.tree
}

/// The names that lead from the template to a nested stack whose events came without its parent's.
fn way_to_stack<'a>(run: &'a Run, addresses: &Addresses, root: &'a Stack) -> Option<Vec<&'a str>> {
    let mut names = names_between_suffixes(without_suffix(&run.stack)?);
    // The first still begins with the root stack's name, which the template does not have.
    let first = names[0];
    let mut ends = first.match_indices('-').map(|(at, _)| &first[at + 1..]);
    names[0] = ends.find(|name| root.template.resources.contains_key(*name))?;
    let mut stack = root;
    for name in &names {
        stack = stack.resources[stack.template.resources.get_index_of(*name)?].nested.stack()?;
    }
    let shared = |stack: &Stack| stack.template.resources.keys().filter(|name| addresses.has(run.root, name)).count();
    (shared(stack) > shared(root)).then_some(names)
}

impl<'a> Replay<'a> {
    fn stack_event(&mut self, node: usize, event: &'a Record, number: usize) {
        let is_top = node == self.tree.top;
        if undoes(event) || (is_top && self.run.is_deleted_by_parent(event)) {
            self.rolling_back.insert(node);
        }
        self.is_cleaning_up |= is_top && is_clean_up(&event.status);
        let is_undoing = self.is_rolling_back(node) || self.rolling_back.contains(&node);
        if !is_undoing && !self.is_cleaning_up {
            add(&mut self.tree.nodes[node].inner_work, event, number);
        }
    }

    fn resource_event(&mut self, index: usize, event: &'a Record, number: usize) {
        let is_rolling_back = self.is_rolling_back(index);
        let holder = self.tree.nodes[index].holder;
        self.tree.nodes[holder].has_events_inside = true;
        let node = &mut self.tree.nodes[index];
        let ends = |work: &Work| {
            !is_running(&event.status) && work.is_running() && action(work.status) == action(&event.status)
        };
        let removes_old = action(&event.status) == "DELETE" && !node.work.deletes() && self.run.action != "DELETE";
        let cleans_up = !node.work.is_empty() && (removes_old || self.is_cleaning_up) && !node.work.deletes();
        if ends(&node.undo) {
            add(&mut node.undo, event, number);
        } else if !ends(&node.work) && (is_rolling_back || cleans_up) {
            node.is_rolled_back |= is_rolling_back;
            add(&mut node.undo, event, number);
        } else {
            // Heat deletes a resource that failed, and tries again.
            if node.work.is_failed() && is_running(&event.status) {
                node.undo = Work::default();
            }
            add(&mut node.work, event, number);
        }
    }

    /// Whether a step that the node begins now is part of a rollback.
    fn is_rolling_back(&self, node: usize) -> bool {
        if self.rolling_back.is_empty() {
            return false;
        }
        for holder in self.tree.upwards(node).skip(1) {
            let above = &self.tree.nodes[holder];
            if self.rolling_back.contains(&holder) || above.is_rolled_back {
                return true;
            }
            // Heat lets a nested stack go on until the rollback reaches it.
            if above.work.is_running() {
                return false;
            }
        }
        self.rolling_back.contains(&ROOT)
    }

    /// Events know better, but a list of failures has a script's output.
    fn listed(&mut self, node: usize, record: &'a Record, number: usize) {
        let node = &mut self.tree.nodes[node];
        if node.work.is_empty() && node.undo.is_empty() {
            node.work =
                Work { status: &record.status, reason: &record.reason, first: number, last: number, ..node.work };
            node.is_listed = true;
        } else if node.work.status == record.status && record.reason.len() > node.work.reason.len() {
            node.work.reason = &record.reason;
        }
    }
}

fn add<'a>(work: &mut Work<'a>, event: &'a Record, number: usize) {
    // A stack reports each failure inside it. The first is the one that failed it.
    if work.is_failed() && is_failed(&event.status) {
        return;
    }
    if work.is_empty() {
        work.first = number;
        work.start = if is_running(&event.status) { event.time } else { None };
    }
    // That a resource is replaced is said on the way, and worth keeping.
    let keeps_reason = !work.is_failed() && !is_failed(&event.status) && says_nothing(&event.reason);
    if !keeps_reason && (!event.reason.is_empty() || work.is_failed() || is_failed(&event.status)) {
        work.reason = &event.reason;
    }
    if event.reason == CONFIGURED {
        work.configured = event.time;
    }
    work.status = &event.status;
    work.end = if is_running(&event.status) { None } else { event.time };
    work.last = number;
}
