//! Puts the events of several texts in one order of time. Heat's clock has only seconds, so many are at once.

use super::nesting::{Addresses, Entry};
use super::status::{action, is_rollback, is_running};
use crate::source::HashMap;

/// How many of a resource's events in one moment are searched for the one that must come next.
const LOOKAHEAD: usize = 8;

pub fn merge(mut events: Vec<Entry>, addresses: &Addresses) -> Vec<Entry> {
    let mut sizes: HashMap<usize, usize> = HashMap::default();
    let mut last_time = events.iter().find_map(|event| event.record.time);
    for event in &mut events {
        *sizes.entry(event.text).or_default() += 1;
        // A line that is cut at its start has lost its time.
        last_time = event.record.time.or(last_time);
        event.record.time = last_time;
    }
    // Without times, the texts follow one another as they were given.
    if last_time.is_none() {
        return events;
    }
    // Within a moment, the fullest text knows the order best.
    events.sort_by_cached_key(|event| (event.record.time, usize::MAX - sizes[&event.text]));
    drop_repeats(&mut events);
    let mut open = HashMap::default();
    for moment in events.chunk_by_mut(|left, right| left.record.time == right.record.time) {
        start_before_ending(moment, &mut open);
        start_stacks_first(moment, addresses);
    }
    events
}

/// Two texts may hold the same events. What one text has twice happened twice.
fn drop_repeats(events: &mut Vec<Entry>) {
    let mut counts: HashMap<_, usize> = HashMap::default();
    let mut first_text = HashMap::default();
    let mut is_new = Vec::new();
    for event in events.iter() {
        let what = (event.record.time, event.address, event.record.status.as_str());
        let count = counts.entry((what, event.text)).or_default();
        *count += 1;
        is_new.push(*first_text.entry((what, *count)).or_insert(event.text) == event.text);
    }
    let mut is_new = is_new.into_iter();
    events.retain(|_| is_new.next() == Some(true));
}

/// `open` has the action that each resource or stack is in the middle of.
fn start_before_ending(moment: &mut [Entry], open: &mut HashMap<(usize, bool), String>) {
    let mut places: HashMap<(usize, bool), Vec<usize>> = HashMap::default();
    for (place, event) in moment.iter().enumerate() {
        places.entry((event.address, event.is_own)).or_default().push(place);
    }
    for (subject, places) in places {
        let doing = open.entry(subject).or_default();
        for (index, place) in places.iter().enumerate() {
            let status = &moment[*place].record.status;
            let is_early = if doing.is_empty() { !is_running(status) } else { action(status) != doing };
            let comes_first = |later: &&usize| {
                let later = &moment[**later].record.status;
                if doing.is_empty() {
                    is_running(later) && action(later) == action(status)
                } else {
                    !is_running(later) && action(later) == doing
                }
            };
            if is_early && let Some(later) = places[index + 1..].iter().take(LOOKAHEAD).find(comes_first) {
                moment.swap(*place, *later);
            }
            let status = &moment[*place].record.status;
            doing.clear();
            if is_running(status) {
                doing.push_str(action(status));
            }
        }
    }
}

/// An operation begins before the resources that begin in the same moment.
fn start_stacks_first(moment: &mut [Entry], addresses: &Addresses) {
    let mut after_last_root = 0;
    for place in 0..moment.len() {
        let event = &moment[place];
        if addresses.all[event.address].root == event.address {
            if is_running(&event.record.status) && !is_rollback(&event.record.status) {
                moment[after_last_root..=place].rotate_right(1);
            }
            after_last_root = place + 1;
        }
    }
}
