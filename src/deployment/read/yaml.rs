//! Each item of a YAML list that has a record's fields. Read by line, so that a text may be cut off or very long.

use super::indentation;
use crate::deployment::record::Record;
use crate::source::FileId;

pub fn read(text: &str) -> Vec<Record> {
    let mut records = Vec::new();
    let mut record = Record::default();
    // Where the keys of the current item begin.
    let mut margin = None;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let mut start = indentation(line);
        if line[start..].starts_with("- ") {
            records.extend(Some(std::mem::take(&mut record)).filter(Record::is_whole));
            start += 2;
            margin = Some(start);
        }
        // An editor may have turned the indentation into a tab.
        if line.starts_with('\t') && margin == Some(2 * start) {
            margin = Some(start);
        }
        if margin != Some(start) {
            margin = None;
            continue;
        }
        let Some((key, value)) = line[start..].split_once(": ") else {
            // A map inside the item, such as `DriftInformation`, has nothing to take; a list may hold records.
            while lines.next_if(|next| indentation(next) > start && !next.trim_start().starts_with("- ")).is_some() {}
            continue;
        };
        let mut value = value.trim().to_owned();
        while let Some(more) = lines.next_if(|next| indentation(next) > start || next.trim().is_empty()) {
            value.extend(["\n", more]);
        }
        record.set(key, &scalar(value.trim_end()));
    }
    if !is_cut_short(&record, &records) {
        records.push(record);
    }
    records
}

/// Nothing closes an item, so the last one is held against the others.
fn is_cut_short(last: &Record, others: &[Record]) -> bool {
    let lacks_time = last.time.is_none() && others.last().is_some_and(|other| other.time.is_some());
    let is_new_stack = others.iter().all(|other| other.stack != last.stack);
    lacks_time || (is_new_stack && others.iter().any(|other| other.stack.starts_with(&last.stack)))
}

fn scalar(written: &str) -> String {
    if written == "null" {
        return String::new();
    }
    if !written.contains('\n') {
        let inside = written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        if let Some(inside) = inside {
            return inside.replace("''", "'");
        }
        if !written.starts_with('"') {
            return written.into();
        }
    }
    let document = crate::yaml::parse(FileId::default(), &format!("text: {written}"));
    let parsed = document.root.as_ref().and_then(|root| root.get("text")?.as_str());
    parsed.unwrap_or(written).into()
}
