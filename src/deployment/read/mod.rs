//! Text to records. A pasted terminal may hold several formats among other output, so each reader takes the lines
//! that it knows and passes over the rest.

mod cdk;
mod event_lines;
mod failures;
mod json;
mod sam;
mod table;
mod yaml;

use std::borrow::Cow;

use super::record::{Kind, Record};
use super::status::is_running;
use crate::source::HashSet;

const READERS: [fn(&str) -> Vec<Record>; 7] =
    [event_lines::read, table::read, json::read, yaml::read, cdk::read, sam::read, failures::read];

/// With the events of each format oldest first, and no kind unsure.
pub fn records(text: &str) -> Vec<Record> {
    let text = plain(text.trim_start_matches('\u{feff}'));
    let mut all = Vec::new();
    for read in READERS {
        let mut records = read(&text);
        records.retain(Record::is_whole);
        decide_kinds(&mut records);
        count_days(&mut records);
        let (mut events, listed): (Vec<_>, Vec<_>) = records.into_iter().partition(|one| one.kind == Kind::Event);
        if is_newest_first(&events) {
            events.reverse();
        }
        all.extend(events);
        all.extend(listed);
    }
    let mut seen = HashSet::default();
    all.retain(|record| record.id.is_empty() || seen.insert([&*record.stack, &record.id].concat()));
    all
}

/// Colours and cursor movements go, a carriage return ends a line, and a web page's no-break space is a space.
fn plain(text: &str) -> Cow<'_, str> {
    const NO_BREAK_SPACE_END: u8 = 0xa0;
    if memchr::memchr3(0x1b, b'\r', NO_BREAK_SPACE_END, text.as_bytes()).is_none() {
        return text.into();
    }
    let mut pieces = text.split('\x1b');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some(code) = piece.strip_prefix('[') else {
            plain += piece;
            continue;
        };
        let last_letter = code.trim_start_matches(|letter| ('0'..='?').contains(&letter));
        plain += last_letter.get(1..).unwrap_or_default();
    }
    plain.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ").into()
}

/// A list names each resource once, and has no row for the stack itself.
fn decide_kinds(records: &mut [Record]) {
    let mut seen = HashSet::default();
    let mut unsure = records.iter().filter(|record| record.kind == Kind::Unsure);
    let are_events = unsure.any(|record| record.name == record.stack || !seen.insert((&record.stack, &record.name)));
    for record in records {
        if record.kind == Kind::Unsure {
            record.kind = if are_events { Kind::Event } else { Kind::Listed };
        }
    }
}

/// The CDK prints only the time of day.
fn count_days(records: &mut [Record]) {
    let mut previous = None;
    for time in records.iter_mut().filter_map(|record| record.time.as_mut()) {
        if !time.has_date() {
            *time = time.near(previous.unwrap_or(*time));
            previous = Some(*time);
        }
    }
}

fn is_newest_first(events: &[Record]) -> bool {
    let mut steps_back = 0;
    for pair in events.windows(2) {
        if let (Some(first), Some(second)) = (pair[0].time, pair[1].time) {
            steps_back += first.cmp(&second) as i64;
        }
    }
    if steps_back != 0 {
        return steps_back > 0;
    }
    let [first, .., last] = events else { return false };
    first.time.is_some() && !is_running(&first.status) && is_running(&last.status)
}

/// Adds the next line of a cell that was wrapped to `width`. Only a word longer than that is broken at the edge.
fn unwrap_cell(cell: &mut String, last_line: &str, next_line: &str, width: usize) {
    if next_line.is_empty() {
        return;
    }
    let last_word = cell.bytes().rev().take(width + 1).take_while(|letter| *letter != b' ').count();
    let next_word = next_line.bytes().take_while(|letter| *letter != b' ').count();
    let is_broken_word = last_line.chars().count() >= width && last_word + next_word > width;
    let is_broken_at_hyphen = last_word > 1 && cell.ends_with('-');
    if !cell.is_empty() && !is_broken_word && !is_broken_at_hyphen {
        cell.push(' ');
    }
    cell.push_str(next_line);
}

fn indentation(line: &str) -> usize {
    line.bytes().take_while(|letter| *letter == b' ' || *letter == b'\t').count()
}
