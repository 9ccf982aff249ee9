//! What went wrong, in the order in which the panel tells it.

use serde::{Deserialize, Serialize};

use crate::deployment::{self, Diagnosis, Input, Row, State};
use crate::scene::text::{listed, shortened};
use crate::service::{Place, Query, Service};
use crate::sorting::Sorting;

const MOST_CAUSES: usize = 20;
const MOST_INPUTS: usize = 30;
/// In each group. The timeline has the others.
const MOST_ENTRIES: usize = 30;
const MOST_SAVINGS: usize = 5;
const REASON_CHARACTERS: usize = 4000;
const REMARK_CHARACTERS: usize = 160;
const LISTED_STATES: [State; 7] = [
    State::Blocked,
    State::RollbackFailed,
    State::InProgress,
    State::PassedOn,
    State::Cancelled,
    State::RolledBack,
    State::NotStarted,
];

/// For this operation, or the last.
#[derive(Serialize, Deserialize)]
pub struct GetLogReport(pub Option<usize>);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogReport {
    /// Why logs could not be read.
    pub refusals: Vec<String>,
    /// Their titles, the oldest first. Empty if no log could be read.
    pub operations: Vec<String>,
    pub shown: usize,
    /// The stack's own, if no resource explains its failure.
    pub reason: String,
    pub causes: Vec<Failure>,
    /// Those left out of `causes`.
    pub more_causes: usize,
    pub groups: Vec<Group>,
    /// A sentence on each `depends_on` that cost time, with its place.
    pub savings: Vec<(String, Option<Place>)>,
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub path: String,
    pub resource_type: String,
    pub status: String,
    pub reason: String,
    /// `None` if the template lacks it.
    pub place: Option<Place>,
    pub inputs: Vec<Input>,
    pub more_inputs: usize,
}

/// The resources that are in one state.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub state: State,
    pub entries: Vec<Entry>,
    pub total: usize,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub path: String,
    pub in_template: bool,
    /// Neighbours with the same are shown together.
    pub remark: String,
}

impl Query for GetLogReport {
    type Answer = LogReport;

    fn answer(self, service: &mut Service) -> LogReport {
        let refusals = service.reading().refusals.clone();
        let Some(diagnosis) = service.diagnosis(self.0) else { return LogReport { refusals, ..LogReport::default() } };
        let analysis = service.shown();
        let locate = |place: &Option<deployment::Place>| Place::existing(&analysis, place.as_ref()?.span);
        let mut causes = Vec::new();
        for cause in diagnosis.causes.iter().take(MOST_CAUSES) {
            causes.push(Failure {
                path: cause.path.clone(),
                resource_type: cause.resource_type.clone(),
                status: cause.status.clone(),
                reason: cut(&cause.reason),
                place: locate(&cause.place),
                inputs: cause.inputs.iter().take(MOST_INPUTS).cloned().collect(),
                more_inputs: cause.inputs.len().saturating_sub(MOST_INPUTS),
            });
        }
        let savings = diagnosis.savings.iter().take(MOST_SAVINGS);
        LogReport {
            refusals,
            operations: operation_titles(&diagnosis),
            shown: diagnosis.shown,
            reason: cut(&diagnosis.reason),
            more_causes: diagnosis.causes.len() - causes.len(),
            causes,
            groups: LISTED_STATES.into_iter().filter_map(|state| group(&diagnosis, state)).collect(),
            savings: savings.map(|saving| (saving.sentence(), locate(&saving.place))).collect(),
            notes: diagnosis.notes.clone(),
        }
    }
}

/// A script's output ends with what went wrong, so the middle goes.
fn cut(reason: &str) -> String {
    if reason.len() <= REASON_CHARACTERS {
        return reason.to_owned();
    }
    let start = &reason[..reason.floor_char_boundary(REASON_CHARACTERS / 2)];
    let end = &reason[reason.ceil_char_boundary(reason.len() - REASON_CHARACTERS / 2)..];
    format!("{start}\n[…]\n{end}")
}

fn operation_titles(diagnosis: &Diagnosis) -> Vec<String> {
    let mut titles = Vec::new();
    for operation in &diagnosis.operations {
        titles.push(match &operation.started {
            Some(started) => format!("{} · {}", operation.title(), started.replace('T', " ")),
            None => operation.title(),
        });
    }
    titles
}

fn group(diagnosis: &Diagnosis, state: State) -> Option<Group> {
    let entry = |row: &Row| Entry { path: row.path.clone(), in_template: row.in_template, remark: remark(row) };
    let mut entries = Vec::from_iter(diagnosis.in_state(state).take(MOST_ENTRIES).map(entry));
    entries.order_by(|one, other| one.remark.cmp(&other.remark));
    (!entries.is_empty()).then(|| Group { state, entries, total: diagnosis.in_state(state).count() })
}

fn remark(row: &Row) -> String {
    match row.state {
        State::Blocked if !row.blocked_by.is_empty() => {
            format!("blocked by {}", listed(row.blocked_by.iter().cloned()))
        }
        State::RollbackFailed => {
            shortened(row.undo.as_ref().map_or(&row.reason, |undo| &undo.reason), REMARK_CHARACTERS)
        }
        _ => String::new(),
    }
}
