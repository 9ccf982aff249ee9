//! The panels and exports do not give a what-if, a stale picture or one stack of several as the whole truth.

use std::rc::Rc;

use heatscope::explain::{Cell, Heading};
use heatscope::export::report::report;
use heatscope::value::{Secrets, Truth};
use heatscope::web::engine::explain::GetScenarios;
use heatscope::web::engine::{Engine, Query};
use heatscope::web::workspace::{Workspace, changes};

const TEMPLATE: &str = "heat_template_version: rocky
parameters: {stage: {type: string, default: test}}
conditions:
  live: {equals: [{get_param: stage}, live]}
  idle: {not: live}
resources:
  disk: {type: OS::Heat::None, condition: live}
";

fn engine(workspace: &Workspace) -> Engine {
    let mut engine = Engine::default();
    engine.update(true, changes(&Rc::default(), &workspace.files), Some(workspace.request.clone()));
    engine
}

fn forcing(value: bool) -> Engine {
    let mut workspace = Workspace::of_text(TEMPLATE);
    workspace.request.forced_conditions.insert("live".into(), value);
    engine(&workspace)
}

#[test]
fn the_marked_scenario_is_the_one_that_is_drawn() {
    let scenarios = |value| GetScenarios { stack: Vec::new(), limit: 9 }.answer(&mut forcing(value)).tables.remove(0);
    let table = scenarios(true);
    assert!(matches!(table.headings[..], [Heading::WhatIf, Heading::Other(_), Heading::Unforced]), "{table:?}");
    let disk = table.rows.iter().find(|row| row.label == "disk").unwrap();
    assert_eq!(disk.cells, [Truth::True, Truth::True, Truth::False].map(Cell::Resource));
    assert!(matches!(scenarios(false).headings[..], [Heading::Other(_), Heading::Current]));
}

#[test]
fn the_report_says_which_conditions_are_forced() {
    let forced = report(&forcing(true).current(), Secrets::Masked);
    assert_eq!(forced["what_if"]["forced_conditions"], serde_json::json!({"live": true}));
    let plain = report(&engine(&Workspace::of_text(TEMPLATE)).current(), Secrets::Masked);
    assert_eq!(plain.get("what_if"), None);
}
