//! Finds the resource that one of Heat's errors, or a line of its log, is about.

use crate::analysis::Analysis;
use crate::deployment::error_path;
use crate::trace::{self, Kind, Selection};

/// The likeliest first. Empty if the text names no resource in either of Heat's ways.
pub(super) fn resources_named_in(analysis: &Analysis, text: &str) -> Vec<Selection> {
    // Some releases put a colon between the stacks' parts of the path, and some repeat a part.
    let mut joined = Vec::new();
    for steps in text.split(": ").map(error_path) {
        if steps.starts_with(&joined) {
            joined.clear();
        }
        joined.extend(steps);
    }
    let steps = &joined[..];
    let Some(root) = &analysis.root else { return Vec::new() };
    // An event's reason goes on from the event's own resource.
    if let Some(reporter) = dotted_resource(analysis, text) {
        let deeper = [&reporter.inner_stack(), &reporter.stack].map(|stack| resource_at(analysis, stack, steps));
        return vec![deeper.into_iter().flatten().next().unwrap_or(reporter)];
    }
    if let Some(resource) = resource_at(analysis, &[], steps) {
        return vec![resource];
    }
    // A nested stack's own errors start at that stack.
    let stacks = if steps.is_empty() { Vec::new() } else { trace::distinct_stacks(root) };
    let nested = Vec::from_iter(stacks.iter().filter_map(|(stack, _)| resource_at(analysis, stack, steps)));
    if !nested.is_empty() {
        return nested;
    }
    // The rest of the way may be in a template that is missing.
    Vec::from_iter((1..steps.len()).rev().find_map(|length| resource_at(analysis, &[], &steps[..length])))
}

/// `shop.workers.1.install` alone, as in a list of failures, or in the brackets of an event.
fn dotted_resource(analysis: &Analysis, text: &str) -> Option<Selection> {
    let bracketed = text.split_once(" [").and_then(|(_, rest)| rest.split_once("]:"));
    let name = bracketed.map_or(text.trim().trim_end_matches(':'), |(name, _)| name);
    let steps = Vec::from_iter(name.split('.'));
    if steps.len() < 2 {
        return None;
    }
    resource_at(analysis, &[], &steps[1..]).or_else(|| resource_at(analysis, &[], &steps))
}

fn resource_at(analysis: &Analysis, stack: &[String], steps: &[&str]) -> Option<Selection> {
    let (name, holders) = steps.split_last()?;
    let stack = stack.iter().cloned().chain(holders.iter().map(|step| (*step).to_owned())).collect();
    let resource = Selection { kind: Kind::Resource, stack, name: (*name).to_owned() };
    resource.resolve(analysis).map(|_| resource)
}
