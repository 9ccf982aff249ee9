//! Gives a stack to each record that was printed without one.

use super::error_path;
use super::nesting::without_suffix;
use super::reason::{STATE_CHANGED, USER_INITIATED, is_of_stack};
use super::record::{AWS_STACK, Kind, Record};
use super::status::{is_clean_up, is_failed, is_rollback, is_running};
use crate::source::HashSet;

/// A stack's name may hold dots, but hardly more than this.
const MOST_DOTS: usize = 8;
const NEARBY_EVENTS: usize = 20;
const BARE_NAMES: &str = "This client does not say which stack a resource is in, so all but the failures are shown at \
    the top. With `-f table`, it does.";

/// Afterwards, a stack's own event has the stack's name as its name, and no path begins with it.
pub fn name_stacks(texts: &mut [Vec<Record>], notes: &mut Vec<String>) {
    let mut stacks: HashSet<String> = HashSet::default();
    let mut first_roots = Vec::new();
    for records in texts.iter() {
        let mut named = roots_among(records);
        named.extend(records.iter().map(|record| record.stack.as_str()).filter(|stack| !stack.is_empty()));
        first_roots.push(named.iter().min_by_key(|name| name.len()).map(|name| name.to_string()));
        for name in named {
            if !stacks.contains(name) {
                stacks.insert(name.into());
            }
        }
    }
    let any_root = first_roots.iter().flatten().min_by_key(|name| name.len()).cloned().unwrap_or_default();
    for (records, first_root) in texts.iter_mut().zip(first_roots) {
        let mut root = first_root.unwrap_or_else(|| any_root.clone());
        if has_only_bare_names(records, &root) {
            notes.push(BARE_NAMES.into());
            place_bare_failures(records, &root);
        }
        for record in records.iter_mut().filter(|record| record.stack.is_empty()) {
            name_stack(record, &stacks, &mut root);
        }
    }
}

/// The oldest clients print the resources of nested stacks without a path.
fn has_only_bare_names(records: &[Record], root: &str) -> bool {
    let mut lines = records.iter().filter(|record| record.kind == Kind::Event && record.is_dotted);
    lines.clone().all(|line| !line.name.contains('.')) && lines.any(|line| is_nested_in(&line.name, root))
}

/// A stack fails just after its resource does, and names it.
fn place_bare_failures(records: &mut [Record], root: &str) {
    for index in 0..records.len() {
        let failure = &records[index];
        if !is_failed(&failure.status) || !is_of_resource(failure) {
            continue;
        }
        let names_it = |later: &&Record| {
            is_nested_in(&later.name, root) && error_path(&later.reason).first() == Some(&failure.name.as_str())
        };
        if let Some(stack) = records[index..].iter().take(NEARBY_EVENTS).find(names_it) {
            records[index].stack = stack.name.clone();
        }
    }
}

fn name_stack(record: &mut Record, stacks: &HashSet<String>, root: &mut String) {
    let name = record.name.clone();
    let may_be_stack = record.kind == Kind::Event && record.reason != STATE_CHANGED;
    if may_be_stack && (stacks.contains(&name) || is_nested_in(&name, root)) {
        if without_suffix(&name).is_none() {
            root.clone_from(&name);
        }
        record.stack = name;
        record.is_dotted = false;
        return;
    }
    record.stack.clone_from(root);
    if !record.is_dotted {
        return;
    }
    for (at, _) in name.match_indices('.').take(MOST_DOTS) {
        if stacks.contains(&name[..at]) || is_nested_in(&name[..at], root) {
            record.stack = name[..at].into();
            record.name = name[at + 1..].into();
            return;
        }
    }
    // The path of a failure begins with what the user typed, which may be the stack's id.
    if record.kind == Kind::Failure
        && let Some((typed, path)) = name.split_once('.')
    {
        record.name = path.into();
        if root.is_empty() {
            record.stack = typed.into();
        }
    }
}

fn is_nested_in(name: &str, root: &str) -> bool {
    without_suffix(name).and_then(|rest| rest.strip_prefix(root)).is_some_and(|rest| rest.starts_with('-'))
}

/// The names that are stacks, among events that do not say which are.
fn roots_among(records: &[Record]) -> Vec<&str> {
    let events = Vec::from_iter(records.iter().filter(|one| one.kind == Kind::Event && one.stack.is_empty()));
    let Some(last) = events.last() else { return Vec::new() };
    // Heat reports a nested stack under the name of the resource that holds it.
    let resources: HashSet<&str> = events.iter().filter(|event| is_of_resource(event)).map(|one| &*one.name).collect();
    let mut shared = last.name.as_str();
    for event in &events {
        while !shared.is_empty() && !is_within(&event.name, shared) {
            shared = shared.rsplit_once('.').map_or("", |(start, _)| start);
        }
    }
    let mut roots = Vec::new();
    for event in &events {
        let name = event.name.as_str();
        let is_whole_name = !event.is_dotted || !name.contains('.') || (name == shared && is_running(&event.status));
        if is_of_root(event) && is_whole_name && !resources.contains(name) {
            roots.push(name);
        }
    }
    // The SAM CLI used to print only the stack's last event.
    if last.resource_type == AWS_STACK && events.iter().filter(|event| event.name == last.name).count() == 1 {
        let has_ended = !is_running(&last.status) && last.reason.is_empty();
        roots.extend(has_ended.then_some(last.name.as_str()));
    }
    let first_step = shared.split('.').next().unwrap_or_default();
    let has_paths = events.iter().any(|event| event.is_dotted && event.name.contains('.'));
    if roots.is_empty() && has_paths && !first_step.is_empty() && !resources.contains(first_step) {
        roots.push(first_step);
    }
    roots
}

fn is_within(path: &str, holder: &str) -> bool {
    path.strip_prefix(holder).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn is_of_resource(event: &Record) -> bool {
    let names_itself = || error_path(&event.reason).first().is_some_and(|first| event.name.ends_with(first));
    event.reason == STATE_CHANGED || (is_failed(&event.status) && !is_of_stack(&event.reason) && names_itself())
}

fn is_of_root(event: &Record) -> bool {
    if event.is_aws() {
        // A logical id has no hyphen.
        let is_only_for_stacks = is_rollback(&event.status) || is_clean_up(&event.status) || event.name.contains('-');
        return event.resource_type == AWS_STACK && (is_only_for_stacks || event.reason == USER_INITIATED);
    }
    is_of_stack(&event.reason) || (is_failed(&event.status) && !error_path(&event.reason).is_empty())
}
