//! The rows of the timeline that the page draws.

use serde::{Deserialize, Serialize};

use crate::deployment::{Diagnosis, Row, State, duration_text};
use crate::export::svg::Theme;
use crate::export::timeline;
use crate::scene::text::shortened;
use crate::service::{Query, Service};
use crate::sorting::Sorting;

const MOST_ROWS: usize = 200;
/// With more rows than this, only the stacks that hold a failure or the critical path start open.
const ALL_OPEN_ROWS: usize = 12;
/// With more rows than this, there is a filter.
const FEW_ROWS: usize = 30;
const HINT_CHARACTERS: usize = 300;
const MOST_TICKS: u64 = 5;
/// In seconds.
const TICK_STEPS: [u64; 16] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GetTimeline {
    pub operation: Option<usize>,
    /// The paths of the holders that the user has opened or closed.
    pub toggled: Vec<String>,
    /// If there are any words, only the rows whose path or state has them all, and their holders.
    pub filter: String,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub rows: Vec<TimelineRow>,
    /// Rows that are in open stacks or match the filter, and for which there was no room.
    pub left_out: usize,
    /// Whether there are enough rows to want a filter.
    pub is_long: bool,
    /// Each with its place on the axis. Empty if the log has no times.
    pub ticks: Vec<(u16, String)>,
    pub has_critical_path: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct TimelineRow {
    pub path: String,
    pub title: String,
    pub depth: usize,
    pub state: State,
    /// `None` unless it holds rows.
    pub is_open: Option<bool>,
    pub is_critical: bool,
    pub in_template: bool,
    pub bar: Option<Bar>,
    /// Its rollback or clean-up.
    pub undo: Option<Bar>,
    pub duration: String,
    /// For a tooltip.
    pub hint: String,
}

/// In thousandths of the axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub start: u16,
    pub end: u16,
}

impl Query for GetTimeline {
    type Answer = Timeline;

    fn answer(self, service: &mut Service) -> Timeline {
        let Some(diagnosis) = service.diagnosis(self.operation) else { return Timeline::default() };
        let all = &diagnosis.rows;
        let holders = holders(all);
        let is_notable = notable(all, &holders);
        let opens_all = all.len() <= ALL_OPEN_ROWS;
        let is_open = |index: usize| (opens_all || is_notable[index]) != self.toggled.contains(&all[index].path);
        let filter = self.filter.to_lowercase();
        let is_filtered = !filter.trim().is_empty();

        let mut is_wanted = Vec::new();
        for (row, holder) in all.iter().zip(&holders) {
            is_wanted.push(match holder {
                _ if is_filtered => matches(row, &filter),
                Some(holder) => is_wanted[*holder] && is_open(*holder),
                None => true,
            });
        }
        let is_drawn = choose(all, &holders, &is_wanted);
        let mut rows = Vec::new();
        for index in (0..all.len()).filter(|index| is_drawn[*index]) {
            let has_switch = all[index].is_holder && !is_filtered;
            rows.push(drawn_row(&all[index], has_switch.then(|| is_open(index)), diagnosis.span));
        }
        Timeline {
            rows,
            left_out: (0..all.len()).filter(|index| is_wanted[*index] && !is_drawn[*index]).count(),
            is_long: all.len() > FEW_ROWS,
            ticks: ticks(&diagnosis),
            has_critical_path: !diagnosis.critical_path.is_empty(),
        }
    }
}

/// The timeline of this operation as an SVG file.
#[derive(Serialize, Deserialize)]
pub struct ExportTimeline {
    pub operation: Option<usize>,
    pub dark: bool,
}

impl Query for ExportTimeline {
    type Answer = Option<String>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let diagnosis = service.diagnosis(self.operation)?;
        Some(timeline::svg(&diagnosis, if self.dark { Theme::Dark } else { Theme::Light }, MOST_ROWS))
    }
}

/// For each row, the index of the one that holds it.
fn holders(rows: &[Row]) -> Vec<Option<usize>> {
    let mut way: Vec<usize> = Vec::new();
    let mut holders = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        way.truncate(row.depth);
        holders.push(way.last().copied());
        way.push(index);
    }
    holders
}

/// A lower number gets its row first.
fn urgency(row: &Row) -> u8 {
    match row.state {
        State::Failed | State::RollbackFailed => 0,
        _ if row.is_critical => 1,
        State::InProgress => 2,
        _ => 3,
    }
}

/// The rows that are, or hold, a failure, a step of the critical path or something unfinished.
fn notable(rows: &[Row], holders: &[Option<usize>]) -> Vec<bool> {
    let mut is_notable = Vec::from_iter(rows.iter().map(|row| urgency(row) < 3));
    for index in (0..rows.len()).rev() {
        if let Some(holder) = holders[index] {
            is_notable[holder] |= is_notable[index];
        }
    }
    is_notable
}

fn matches(row: &Row, filter: &str) -> bool {
    let text = format!("{} {} {}", row.path, row.title, row.state.label()).to_lowercase();
    filter.split_whitespace().all(|word| text.contains(word))
}

/// As many of the wanted rows as there is room for, each with its holders: the most urgent, then the longest.
fn choose(rows: &[Row], holders: &[Option<usize>], is_wanted: &[bool]) -> Vec<bool> {
    let length = |row: &Row| row.end.zip(row.start).map_or(0, |(end, start)| end.saturating_sub(start));
    let mut wanted = Vec::from_iter((0..rows.len()).filter(|index| is_wanted[*index]));
    wanted.order_by_cached_key(|index| (urgency(&rows[*index]), std::cmp::Reverse(length(&rows[*index]))));
    let mut is_drawn = vec![false; rows.len()];
    let mut drawn = 0;
    for index in wanted {
        if drawn >= MOST_ROWS {
            break;
        }
        for step in std::iter::successors(Some(index), |step| holders[*step]) {
            drawn += usize::from(!is_drawn[step]);
            is_drawn[step] = true;
        }
    }
    is_drawn
}

fn thousandths(time: u64, span: u64) -> u16 {
    (time.min(span).saturating_mul(1000) / span) as u16
}

/// What has no end runs to the end of the axis.
fn bar(start: Option<u64>, end: Option<u64>, span: u64) -> Option<Bar> {
    let start = start.or(end)?;
    (span > 0).then(|| Bar { start: thousandths(start, span), end: thousandths(end.unwrap_or(span).max(start), span) })
}

fn drawn_row(row: &Row, is_open: Option<bool>, span: u64) -> TimelineRow {
    let duration = match (row.start, row.end) {
        _ if span == 0 => String::new(),
        (Some(start), Some(end)) => duration_text(end.saturating_sub(start)),
        (Some(start), None) => format!("≥ {}", duration_text(span.saturating_sub(start))),
        (None, _) => String::new(),
    };
    let mut hint = vec![row.path.clone(), row.resource_type.clone(), row.status.clone()];
    hint.extend(row.started.as_ref().map(|time| format!("Started {time}")));
    hint.extend(row.ended.as_ref().map(|time| format!("Ended {time}")));
    hint.push(shortened(&row.reason, HINT_CHARACTERS));
    hint.extend(row.undo.as_ref().map(|undo| format!("Then {}", undo.status)));
    hint.retain(|line| !line.is_empty());
    TimelineRow {
        path: row.path.clone(),
        title: row.title.clone(),
        depth: row.depth,
        state: row.state,
        is_open,
        is_critical: row.is_critical,
        in_template: row.in_template,
        bar: bar(row.start, row.end, span),
        undo: row.undo.as_ref().and_then(|undo| bar(undo.start, undo.end, span)),
        duration,
        hint: hint.join("\n"),
    }
}

fn ticks(diagnosis: &Diagnosis) -> Vec<(u16, String)> {
    let span = diagnosis.span;
    if span == 0 {
        return Vec::new();
    }
    let step = TICK_STEPS.map(|seconds| seconds * 1000).into_iter().find(|step| span / step < MOST_TICKS);
    let step = step.unwrap_or(span / (MOST_TICKS - 1));
    let label = |time: u64| if time == 0 { "0".to_owned() } else { duration_text(time) };
    (0..=span / step).map(|number| (thousandths(number * step, span), label(number * step))).collect()
}
