//! `sam deploy`: columns of status, type, name and reason, each wrapped to its width. There are no times.

use super::unwrap_cell;
use crate::deployment::record::{Kind, Record};
use crate::deployment::status::begins_like_status;

/// Spaces after the widest cell of a column.
const GUTTER: usize = 3;

struct Row<'a> {
    record: Record,
    /// Where the four columns begin.
    columns: [usize; 4],
    /// Whether more follows the status in its column: `CREATE_FAILED - VALIDATION_FAILED`.
    has_detail: bool,
    last_line: &'a str,
}

pub fn read(text: &str) -> Vec<Record> {
    let mut records = Vec::new();
    let mut row: Option<Row> = None;
    for line in text.lines() {
        let next = Row::beginning(line);
        if next.is_some() || !row.as_mut().is_some_and(|row| row.continue_with(line)) {
            records.extend(std::mem::replace(&mut row, next).map(|row| row.record));
        }
    }
    records.extend(row.map(|row| row.record));
    records
}

impl<'a> Row<'a> {
    fn beginning(line: &'a str) -> Option<Self> {
        // `aws --output text` has the same words in another order, between tabs.
        if !line.contains("::") || line.trim_start().contains('\t') {
            return None;
        }
        let mut words = line.split_ascii_whitespace();
        // A build server may put a time or a job's name first.
        let status = words.by_ref().take(4).find(|word| word.contains('_') && begins_like_status(word))?;
        let has_detail = words.clone().next() == Some("-");
        let resource_type = words.by_ref().take(if has_detail { 3 } else { 1 }).find(|word| word.contains("::"))?;
        let name = words.next()?;
        let start = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
        let reason_start = words.next().map_or(line.len(), start);
        let reason = line[reason_start..].trim_end();
        let mut record = Record { kind: Kind::Event, ..Record::default() };
        record.set("ResourceStatus", status);
        record.set("ResourceType", resource_type);
        record.set("LogicalResourceId", name);
        record.set("ResourceStatusReason", if reason == "-" { "" } else { reason });
        let columns = [start(status), start(resource_type), start(name), reason_start];
        Some(Self { record, columns, has_detail, last_line: reason })
    }

    /// Whether the line holds more of this row.
    fn continue_with(&mut self, line: &'a str) -> bool {
        let [status, resource_type, name, reason] = self.columns;
        let cell = |start: usize, end: usize| line.get(start.min(line.len())..end.min(line.len())).map(str::trim_end);
        let is_piece =
            |cell: &&str| cell.chars().all(|letter| letter.is_ascii_alphanumeric() || "_:-@".contains(letter));
        let pieces = [cell(status, resource_type), cell(resource_type, name), cell(name, reason)];
        let [Some(more_status), Some(more_type), Some(more_name)] = pieces.map(|cell| cell.filter(is_piece)) else {
            return false;
        };
        let is_status_piece = more_status.chars().all(|letter| letter.is_ascii_uppercase() || letter == '_');
        if !is_status_piece || line.trim().is_empty() {
            return false;
        }
        if !self.has_detail {
            self.record.status += more_status;
        }
        self.record.resource_type += more_type;
        self.record.name += more_name;
        let more_reason = cell(reason, line.len()).unwrap_or_default().trim_start();
        unwrap_cell(&mut self.record.reason, self.last_line, more_reason, (reason - name).saturating_sub(GUTTER));
        self.last_line = more_reason;
        true
    }
}
