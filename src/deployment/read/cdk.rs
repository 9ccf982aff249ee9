//! `cdk deploy`: `Shop | 3/9 | 4:40:56 PM | CREATE_FAILED | AWS::S3::Bucket | Site/Bucket (SiteBucket1A2B) reason`.
//!
//! In a terminal it prints neither the stack nor the count, names only the construct, and puts the reason below.

use crate::deployment::record::{Kind, Record};
use crate::deployment::status::{is_failed, is_rollback, is_status};
use crate::deployment::time::Time;
use crate::source::HashSet;

pub fn read(text: &str) -> Vec<Record> {
    let mut records = Vec::new();
    let mut seen = HashSet::default();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let Some(mut record) = event(line) else { continue };
        if record.reason.is_empty() && (is_failed(&record.status) || is_rollback(&record.status)) {
            while let Some(more) = lines.next_if(|next| continues_reason(next)) {
                record.reason.extend([if record.reason.is_empty() { "" } else { "\n" }, more.trim()]);
            }
        }
        // It redraws its lines, and repeats the failures at the end.
        if seen.insert((record.time, [&*record.stack, &record.name, &record.status].join(" "))) {
            records.push(record);
        }
    }
    records
}

fn continues_reason(line: &str) -> bool {
    let is_other_output = line.starts_with(['\t', ' ']) || line.starts_with("[█") || line.starts_with("[·");
    !line.is_empty() && !is_other_output && !line.contains(" | ")
}

fn event(line: &str) -> Option<Record> {
    if line.trim_start().starts_with('|') {
        return None;
    }
    let cells = Vec::from_iter(line.split('|').take(8).map(str::trim));
    let at = cells.iter().position(|cell| is_status(cell))?;
    let (clock, before) = cells[..at].split_last()?;
    let resource_type = cells.get(at + 1).filter(|cell| cell.contains("::"))?;
    let rest = line.splitn(at + 3, '|').nth(at + 2)?.trim();
    let mut record = Record { kind: Kind::Event, time: time_at_end(clock), ..Record::default() };
    record.set("ResourceStatus", cells[at]);
    record.set("ResourceType", resource_type);
    let is_count = |word: &&str| word.starts_with(|letter: char| letter.is_ascii_digit());
    let mut words = before.iter().rev().filter_map(|cell| cell.split(' ').next_back());
    record.set("StackName", words.find(|word| !is_count(word)).unwrap_or_default());
    let (name, reason) = name_and_reason(rest);
    record.set("LogicalResourceId", name);
    record.set("ResourceStatusReason", reason);
    Some(record)
}

/// A build server may put its own words first.
fn time_at_end(cell: &str) -> Option<Time> {
    let mut starts = cell.rmatch_indices(' ').take(2).map(|(at, _)| at + 1);
    starts.find_map(|start| Time::parse(&cell[start..])).or_else(|| Time::parse(cell))
}

fn name_and_reason(text: &str) -> (&str, &str) {
    if let Some((construct, rest)) = text.split_once(" (")
        && let Some((id, reason)) = rest.split_once(')')
        && id.chars().all(|letter| letter.is_ascii_alphanumeric())
    {
        // A construct's name may hold spaces, and then the logical id begins with its letters.
        let letters = String::from_iter(construct.chars().filter(char::is_ascii_alphanumeric));
        let first_word = construct.split(' ').next().unwrap_or_default();
        if first_word == construct || first_word.contains('/') || id.starts_with(&letters) {
            return (id, reason);
        }
    }
    text.split_once(' ').unwrap_or((text, ""))
}
