//! The panels and exports do not give a what-if, a stale picture or one stack of several as the whole truth.

use std::rc::Rc;

use heatscope::export::report::report;
use heatscope::internals::{Cell, Heading};
use heatscope::scene::Pane;
use heatscope::service::explain::GetScenarios;
use heatscope::service::form::{GetForm, Scope};
use heatscope::service::picture::GetScene;
use heatscope::service::sharing::{Export, Format};
use heatscope::service::workspace::{Workspace, changes};
use heatscope::service::{Query, Service};
use heatscope::value::{Secrets, Truth};
use heatscope::web::examples::EXAMPLES;
use heatscope::{Kind, Selection};

const TEMPLATE: &str = "heat_template_version: rocky
parameters: {stage: {type: string, default: test}}
conditions:
  live: {equals: [{get_param: stage}, live]}
  idle: {not: live}
resources:
  disk: {type: OS::Heat::None, condition: live}
";

fn service(workspace: &Workspace) -> Service {
    let mut service = Service::default();
    service.update(true, changes(&Rc::default(), &workspace.files), Some(workspace.request.clone()));
    service
}

fn forcing(value: bool) -> Service {
    let mut workspace = Workspace::of_text(TEMPLATE);
    workspace.request.forced_conditions.insert("live".into(), value);
    service(&workspace)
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
    let plain = report(&service(&Workspace::of_text(TEMPLATE)).current(), Secrets::Masked);
    assert_eq!(plain.get("what_if"), None);
}

#[test]
fn an_exported_picture_says_if_it_is_stale_or_a_what_if() {
    let marked = |service: &mut Service, word: &str| {
        GetScene { options: Default::default(), listing: Default::default(), pane: Some(Pane::default()), subject: 0 }
            .answer(service);
        [Format::Svg, Format::Dot, Format::Mermaid].map(|format| {
            Export { format, dark: false, selection: None, by_cursor: false }.answer(service).contains(word)
        })
    };
    let mut plain = service(&Workspace::of_text(TEMPLATE));
    assert_eq!([marked(&mut plain, "Stale"), marked(&mut plain, "What-if")], [[false; 3]; 2]);
    plain.update(false, vec![("template.yaml".into(), Some(format!("{TEMPLATE}  x: [").into()))], None);
    assert_eq!(marked(&mut plain, "Stale"), [true; 3]);
    assert_eq!(marked(&mut forcing(true), "live is forced true"), [true; 3]);
}

#[test]
fn the_form_finds_each_value_of_a_nested_name_and_traces_it_in_every_stack() {
    let shop = EXAMPLES.iter().find(|example| example.title == "Nested project").unwrap().workspace();
    let found = |search: &str| {
        let query = GetForm { stack: Vec::new(), search: search.into(), scope: Scope::All, limit: 9 };
        query.answer(&mut service(&shop)).groups.remove(0).1
    };
    let rows = |search| -> Vec<String> {
        found(search).iter().map(|field| format!("{} {}", field.text.as_ref().unwrap(), field.place)).collect()
    };
    assert_eq!(rows("flavor"), [r#""m1.medium" In `tiers/database.yaml`."#, r#""m1.small" In `tiers/web.yaml`."#]);
    assert_eq!(rows("image"), [r#""debian-12" In `tiers/database.yaml` and 1 other template."#]);
    assert_eq!(found("flavor")[1].shared, Some(Selection::new(Kind::Parameter, "flavor")));
    // The parent passes this one, so the name alone does not reach it.
    assert_eq!(found("database_url")[0].shared, None);
}
