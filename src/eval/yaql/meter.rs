//! What the running evaluation has spent and seen.
//!
//! Lazy streams outlive the calls that make them, so this is kept for the thread rather than passed along.

use std::cell::Cell;

use super::{Failure, Step, Stop};
use crate::limits;

const BYTES_PER_STEP: usize = 16;

thread_local! {
    static STEPS: Cell<usize> = const { Cell::new(0) };
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static MOST_ITEMS: Cell<usize> = const { Cell::new(0) };
    static ALL_KNOWN: Cell<bool> = const { Cell::new(true) };
}

pub fn start(all_known: bool) {
    [&STEPS, &DEPTH, &MOST_ITEMS].into_iter().for_each(|count| count.set(0));
    ALL_KNOWN.set(all_known);
}

/// Steps, and the longest collection.
pub fn totals() -> (usize, usize) {
    (STEPS.get().min(limits::YAQL_STEPS), MOST_ITEMS.get())
}

pub fn all_known() -> bool {
    ALL_KNOWN.get()
}

pub fn spend(steps: usize) -> Step<()> {
    STEPS.set(STEPS.get().saturating_add(steps));
    within(STEPS.get(), limits::YAQL_STEPS, "steps")
}

pub fn spend_bytes(bytes: usize) -> Step<()> {
    spend(bytes / BYTES_PER_STEP)
}

pub fn check_depth(depth: usize) -> Step<()> {
    within(depth, limits::YAQL_DEPTH, "levels of nesting")
}

fn within(used: usize, limit: usize, unit: &str) -> Step<()> {
    if used <= limit {
        return Ok(());
    }
    Err(Stop::Failure(Failure::Limit(format!("the expression takes more than {limit} {unit}"))))
}

/// Enters one level of recursion, which the guard leaves.
pub fn descend() -> Step<Level> {
    spend(1)?;
    check_depth(DEPTH.get() + 1)?;
    DEPTH.set(DEPTH.get() + 1);
    Ok(Level)
}

pub struct Level;

impl Drop for Level {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

pub fn count_items(items: usize) {
    MOST_ITEMS.set(MOST_ITEMS.get().max(items));
}
