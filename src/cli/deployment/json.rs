//! A diagnosis for programs. A key for which the log has nothing is null, or an empty list.

use serde_json::{Map, Value as Json, json};

use crate::deployment::{Cause, Diagnosis, Operation, Place, Row, State};
use crate::source::HashMap;

pub fn json(diagnosis: &Diagnosis) -> Json {
    let causes: HashMap<&str, &Cause> = diagnosis.causes.iter().map(|cause| (cause.path.as_str(), cause)).collect();
    let mut resources = Map::new();
    for row in &diagnosis.rows {
        resources.insert(row.path.clone(), resource(row, causes.get(row.path.as_str()).copied()));
    }
    let paths = |state: State| Vec::from_iter(diagnosis.in_state(state).map(|row| &row.path));
    let mut savings = Vec::new();
    for saving in &diagnosis.savings {
        savings.push(json!({
            "resource": saving.dependent,
            "depends_on": saving.prerequisite,
            "seconds": seconds(saving.milliseconds),
            "source": saving.place.as_ref().map(place),
        }));
    }
    let operations = Vec::from_iter(diagnosis.operations.iter().enumerate().map(operation));
    json!({
        "operation": operations[diagnosis.shown],
        "reason": given(&diagnosis.reason),
        "causes": Vec::from_iter(diagnosis.causes.iter().map(|cause| &cause.path)),
        "passed_on": paths(State::PassedOn),
        "blocked": paths(State::Blocked),
        "cancelled": paths(State::Cancelled),
        "rolled_back": paths(State::RolledBack),
        "critical_path": diagnosis.critical_path,
        "savings": savings,
        "notes": diagnosis.notes,
        "operations": operations,
        "resources": resources,
    })
}

fn operation((index, operation): (usize, &Operation)) -> Json {
    json!({
        "number": index + 1,
        "stack": given(&operation.stack),
        "action": given(&operation.action),
        "status": given(&operation.status),
        "outcome": operation.outcome,
        "start": operation.started,
        "seconds": operation.duration.map(seconds),
    })
}

fn resource(row: &Row, cause: Option<&Cause>) -> Json {
    let mut resource = json!({
        "status": given(&row.status),
        "state": row.state.key(),
        "type": given(&row.resource_type),
        "start": row.started,
        "end": row.ended,
        "seconds": row.duration().map(seconds),
        "reason": given(&row.reason),
    });
    if let Some(undo) = &row.undo {
        resource["undo"] = json!({"status": undo.status, "reason": given(&undo.reason)});
    }
    if row.state == State::Blocked {
        resource["blocked_by"] = json!(row.blocked_by);
    }
    if let Some(cause) = cause {
        resource["source"] = json!(cause.place.as_ref().map(place));
        for input in &cause.inputs {
            resource[if input.is_parameter { "parameters" } else { "properties" }][&input.name] = json!(input.value);
        }
    }
    resource
}

fn place(place: &Place) -> Json {
    json!({"file": place.file, "line": place.line, "column": place.column})
}

fn given(text: &str) -> Option<&str> {
    if text.is_empty() { None } else { Some(text) }
}

fn seconds(milliseconds: u64) -> f64 {
    milliseconds as f64 / 1000.0
}
