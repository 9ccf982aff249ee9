//! Tables with bars between their cells and a row of headings. A cell may be wrapped over several rows.

use super::unwrap_cell;
use crate::deployment::record::Record;
use crate::deployment::status::{begins_like_status, is_status};
use crate::deployment::time::Time;

struct Table<'a> {
    headings: Vec<&'a str>,
    status: usize,
    reason: Option<usize>,
    /// The record so far, and the last line of its reason.
    cells: Vec<String>,
    last_line: &'a str,
}

pub fn read(text: &str) -> Vec<Record> {
    let mut records = Vec::new();
    let mut table: Option<Table> = None;
    for line in text.lines().filter(|line| line.contains('|')) {
        if table.is_none() {
            table = Table::without_headings(line);
        }
        if let Some(next) = Table::headed(line) {
            records.extend(table.replace(next).as_mut().and_then(Table::take));
        } else if let Some(table) = &mut table
            && let Some(cells) = table.split(line)
        {
            let status = cells[table.status].trim();
            let has_whole_status = table.cells.get(table.status).is_none_or(|so_far| is_status(so_far));
            if is_status(status) || (has_whole_status && !status.is_empty() && !status.starts_with('_')) {
                records.extend(table.take());
            }
            if !table.cells.is_empty() || begins_like_status(status) {
                table.add(&cells);
            }
        }
    }
    records.extend(table.as_mut().and_then(Table::take));
    records
}

impl<'a> Table<'a> {
    fn headed(line: &'a str) -> Option<Self> {
        if !line.contains("resource_status") && !line.contains("ResourceStatus") {
            return None;
        }
        Self::new(line.split('|').map(str::trim).collect())
    }

    /// `grep FAILED` and `tail` leave a row of one of Heat's tables without its headings.
    fn without_headings(line: &str) -> Option<Self> {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        let ["", _, _, third, fourth, time, rest @ .., ""] = &cells[..] else { return None };
        Time::parse(time)?;
        let is_type = !third.contains(' ') && third.contains([':', '.']);
        let middle = if is_status(third) {
            ["id", "resource_status", "resource_status_reason", "event_time"]
        } else if is_status(fourth) && is_type {
            ["physical_resource_id", "resource_type", "resource_status", "updated_time"]
        } else {
            ["id", "resource_status_reason", "resource_status", "event_time"]
        };
        let end: &[&str] = match rest.len() {
            0 => &[],
            1 => &["stack_name"],
            3 => &["physical_resource_id", "stack_name", "logical_resource_id"],
            _ => return None,
        };
        Self::new([&["", "resource_name"][..], &middle, end, &[""]].concat())
    }

    fn new(headings: Vec<&'a str>) -> Option<Self> {
        let column = |names: [&str; 2]| headings.iter().position(|heading| names.contains(heading));
        let status = column(["resource_status", "ResourceStatus"])?;
        let reason = column(["resource_status_reason", "ResourceStatusReason"]);
        Some(Self { headings, status, reason, cells: Vec::new(), last_line: "" })
    }

    /// Any bars too many are part of the reason.
    fn split(&self, line: &'a str) -> Option<Vec<&'a str>> {
        let count = self.headings.len();
        let before = self.reason.unwrap_or(count - 1);
        let mut cells = Vec::from_iter(line.splitn(before + 1, '|'));
        let rest = cells.pop()?;
        let after = Vec::from_iter(rest.rsplitn(count - before, '|'));
        cells.extend(after.iter().rev());
        (cells.len() == count).then_some(cells)
    }

    fn add(&mut self, cells: &[&'a str]) {
        self.cells.resize(cells.len(), String::new());
        for (column, (so_far, cell)) in self.cells.iter_mut().zip(cells).enumerate() {
            if Some(column) == self.reason {
                unwrap_cell(so_far, self.last_line, cell.trim(), cell.chars().count().saturating_sub(2));
                self.last_line = cell.trim();
            } else {
                so_far.push_str(cell.trim());
            }
        }
    }

    fn take(&mut self) -> Option<Record> {
        if self.cells.is_empty() {
            return None;
        }
        let mut record = Record::default();
        for (heading, cell) in self.headings.iter().zip(self.cells.drain(..)) {
            record.set(heading, &cell);
        }
        Some(record)
    }
}
