//! Heat's lines: `2027-01-02 16:40:56Z ID [shop.web.port]: CREATE_COMPLETE  state changed`.

use crate::deployment::record::{Kind, Record};
use crate::deployment::status::{is_failed, is_status, leading_status};
use crate::deployment::time::{Time, is_date};

/// The most lines after a failure that are taken for the rest of its reason.
const MOST_REASON_LINES: usize = 40;

pub fn read(text: &str) -> Vec<Record> {
    let mut records: Vec<Record> = Vec::new();
    let mut between: Vec<&str> = Vec::new();
    for line in text.lines() {
        if let Some(record) = event(line) {
            // Only another event shows that these lines were no prompt or other output.
            if let Some(last) = records.last_mut()
                && is_failed(&last.status)
                && last.stack.is_empty()
                && is_failed(&record.status)
                && between.len() <= MOST_REASON_LINES
            {
                for more in between.iter().take_while(|line| !is_command(line)) {
                    last.reason.extend(["\n", more]);
                }
                last.reason.truncate(last.reason.trim_end().len());
            }
            between.clear();
            records.push(record);
        } else if let Some(last) = records.last()
            && let Some(verdict) = verdict(line)
        {
            records.push(Record { time: last.time, ..verdict });
        } else if between.len() <= MOST_REASON_LINES {
            between.push(line.trim_end());
        }
    }
    records
}

/// One that printed the next events, or came before it. It may give a password.
fn is_command(line: &str) -> bool {
    line.starts_with("$ ")
        || ["]$ ", "~$ ", "openstack stack ", "openstack overcloud "].iter().any(|it| line.contains(it))
}

fn event(line: &str) -> Option<Record> {
    let (at, status) =
        line.match_indices("]:").find_map(|(at, _)| Some((at, leading_status(line[at + 2..].trim_start())?)))?;
    let (before, name) = line[..at].rsplit_once('[')?;
    let reason = &line[at + 2..].trim_start()[status.len()..];
    let mut record = Record { kind: Kind::Event, status: status.into(), ..Record::default() };
    record.set("resource_path", name);
    record.set("resource_status_reason", reason);
    // A build server puts its own time first, and the oldest clients put the date after the time.
    let mut words = before.split_ascii_whitespace().rev().take(4);
    if let Some(id) = words.clone().next().filter(|word| word.len() == 36 && !word.contains(':')) {
        record.id = id.into();
    }
    let date = words.clone().find(|word| is_date(word));
    record.time = words.find_map(|word| date.and_then(|date| Time::on(date, word)).or_else(|| Time::parse(word)));
    Some(record)
}

/// The last line of `--wait`: ` Stack shop CREATE_FAILED`.
fn verdict(line: &str) -> Option<Record> {
    let mut words = line.split_ascii_whitespace().rev();
    let status = words.next().filter(|word| is_status(word))?;
    let name = words.next()?;
    if words.next()? != "Stack" {
        return None;
    }
    Some(Record {
        kind: Kind::Event,
        stack: name.into(),
        name: name.into(),
        status: status.into(),
        ..Record::default()
    })
}
