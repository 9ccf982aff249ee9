//! Divides a log's events into operations.

use super::diagnosis::{Operation, Outcome};
use super::nesting::{Addresses, Entry, without_suffix};
use super::reason::{USER_INITIATED, is_of_stack, named_failures, says_nothing};
use super::record::{Kind, Record};
use super::status::{action, is_clean_up, is_failed, is_rollback, is_running};
use super::time::Time;
use crate::source::HashMap;

/// What a log has of one operation on one root stack, with its rollback.
#[derive(Debug, Default)]
pub struct Run {
    pub root: usize,
    pub stack: String,
    pub events: Vec<Entry>,
    /// From lists of resources and of failures.
    pub listed: Vec<Entry>,
    /// Whether the log has the stack's first event, and so all that followed.
    pub has_start: bool,
    pub action: String,
    /// The stack's last.
    pub status: String,
    /// Why the stack failed.
    pub reason: String,
    /// When it succeeded or failed, before any rollback.
    decided: Option<Time>,
    has_failed: bool,
    last_root_time: Option<Time>,
}

/// Oldest first. A list tells of its stack's last operation.
pub fn divide(events: Vec<Entry>, listed: Vec<Entry>, addresses: &Addresses) -> Vec<Run> {
    let names = addresses.root_names();
    let mut runs: Vec<Run> = Vec::new();
    let mut current: HashMap<usize, usize> = HashMap::default();
    let mut begun_in: HashMap<(usize, bool), usize> = HashMap::default();
    for entry in events.into_iter().chain(listed) {
        let root = addresses.all[entry.address].root;
        let is_event = entry.record.kind == Kind::Event;
        let is_root = root == entry.address;
        if current.get(&root).is_none_or(|run| is_event && runs[*run].is_over_at(&entry.record, is_root)) {
            current.insert(root, runs.len());
            runs.push(Run { root, stack: names[&root].into(), ..Run::default() });
        }
        let mut run = current[&root];
        let subject = (entry.address, entry.is_own);
        if !is_event {
            runs[run].listed.push(entry);
            continue;
        } else if is_root {
            runs[run].note_root_event(&entry.record);
        } else if is_running(&entry.record.status) {
            begun_in.insert(subject, run);
        } else {
            // Heat lets a resource finish after its stack has failed, even during the next operation.
            run = begun_in.remove(&subject).unwrap_or(run);
        }
        runs[run].events.push(entry);
    }
    runs
}

/// Whether a stack's event begins or continues the undoing of its operation.
pub fn undoes(event: &Record) -> bool {
    // With `--on-failure DELETE`, AWS deletes the stack in place of a rollback.
    is_rollback(&event.status) || (event.status == "DELETE_IN_PROGRESS" && !named_failures(&event.reason).is_empty())
}

impl Run {
    /// AWS rolls back a parent's creation by deleting the nested stack that failed it.
    pub fn is_deleted_by_parent(&self, event: &Record) -> bool {
        let is_nested = event.is_aws() && without_suffix(&self.stack).is_some();
        is_nested && self.has_failed && self.action == "CREATE" && event.status == "DELETE_IN_PROGRESS"
    }

    /// Whether this event belongs to the next operation.
    fn is_over_at(&self, event: &Record, is_root: bool) -> bool {
        if !is_running(&event.status) {
            return false;
        }
        let is_later = event.time.is_none() || event.time > self.last_root_time;
        if !is_root {
            return self.status.ends_with("_COMPLETE") && !self.has_failed && is_later;
        }
        if undoes(event) || is_clean_up(&event.status) || self.is_deleted_by_parent(event) {
            return false;
        }
        let says_so = event.reason == USER_INITIATED || is_of_stack(&event.reason);
        if self.status.is_empty() {
            return says_so;
        }
        !is_running(&self.status) || (says_so && is_later)
    }

    fn note_root_event(&mut self, event: &Record) {
        let is_undoing = undoes(event);
        if self.action.is_empty() {
            self.has_start = self.events.is_empty() && is_running(&event.status) && !is_undoing;
            self.has_start &= !is_clean_up(&event.status);
            // AWS says `ROLLBACK` only of a creation; Heat says it of an update too.
            match action(&event.status) {
                "ROLLBACK" if event.is_aws() => self.action = "CREATE".into(),
                "ROLLBACK" => {}
                action => self.action = action.into(),
            }
        }
        let fails = is_undoing || is_failed(&event.status);
        if self.decided.is_none() && (fails || !is_running(&event.status)) {
            self.decided = event.time;
        }
        if fails && self.reason.is_empty() && !says_nothing(&event.reason) {
            self.reason.clone_from(&event.reason);
        }
        self.has_failed |= fails;
        self.status.clone_from(&event.status);
        self.last_root_time = event.time;
    }

    pub fn start(&self) -> Option<Time> {
        self.events.first()?.record.time
    }

    pub fn end(&self) -> Option<Time> {
        self.events.last()?.record.time
    }

    pub fn outcome(&self) -> Outcome {
        let statuses = || self.events.iter().chain(&self.listed).map(|entry| entry.record.status.as_str());
        if self.has_failed || (self.status.is_empty() && statuses().any(is_failed)) {
            Outcome::Failed
        } else if self.status.ends_with("_COMPLETE") {
            Outcome::Succeeded
        } else if !self.status.is_empty() || (self.events.is_empty() && statuses().any(is_running)) {
            Outcome::Unfinished
        } else {
            Outcome::Unknown
        }
    }

    pub fn summary(&self) -> Operation {
        let mut duration = None;
        if self.has_start
            && let (Some(start), Some(end)) = (self.start(), self.decided.or(self.end()))
        {
            duration = Some(end.since(start));
        }
        Operation {
            stack: self.stack.clone(),
            action: self.action.clone(),
            status: self.status.clone(),
            outcome: self.outcome(),
            started: self.start().map(Time::text),
            duration,
        }
    }
}
