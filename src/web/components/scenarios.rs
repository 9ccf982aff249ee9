//! The combinations of conditions that can occur, against the resources that exist in each.

use yew::prelude::*;

use super::details::truth_pill;
use super::icons::Icon;
use super::what_if::apply_button;
use super::widgets::*;
use crate::explain::{Apply, Cell, DecisionRow, DecisionTable, Heading, truth_text};
use crate::service::explain::GetScenarios;
use crate::value::Truth;
use crate::web::app::App;
use crate::web::hooks::{use_app, use_select, use_watch};

const PAGE: usize = 20;
const TICK: Icon = Icon("M5.5 12.5l4.5 4.5l8.5-10");

#[component]
pub fn ScenarioPanel() -> Html {
    let app = use_app();
    let limit = use_state_eq(|| PAGE);
    let stack = use_select(|state| state.stack_in_question().clone());
    let name = if stack.is_empty() { "This stack".into() } else { format!("The stack `{}`", stack.join("/")) };
    let place = if stack.is_empty() { String::new() } else { format!("{name}. ") };
    let Some(found) = use_watch(GetScenarios { stack, limit: *limit }) else { return Html::default() };
    if found.tables.is_empty() {
        return div(
            "empty",
            [tag("p", "", [prose(&format!("{name} has no conditions, so it always has the same resources."))])],
        );
    }
    let mut summary = match found.tables.len() + found.more {
        1 => "Each column is a combination of conditions that can occur.".to_owned(),
        count => format!("The conditions fall into {count} independent groups. Pick a column in each."),
    };
    summary.extend(
        (found.always > 0)
            .then(|| format!(" Not listed: {} that every scenario has.", counted(found.always, "resource"))),
    );
    let more = *limit + 2 * PAGE;
    let more = when(found.more > 0, || {
        button("button more", &format!("Show more ({} left)", found.more), setter(&limit).reform(move |_| more))
    });
    let tables = found.tables.iter().map(|one| table(&app, one));
    div("scenarios", [tag("p", "muted", [prose(&place), text(&summary)])].into_iter().chain(tables).chain([more]))
}

fn table(app: &App, table: &DecisionTable) -> Html {
    let column = |heading: &Heading| match heading {
        Heading::Current => tag("th", "current", [text("Current")]),
        Heading::WhatIf => tag("th", "current", [text("What-if")]),
        Heading::Unforced => tag("th", "muted", [text("Not forced")]),
        Heading::Other(change) if change.apply == Apply::Impossible => tag("th", "muted", [text("Parent decides")]),
        Heading::Other(change) => tag("th", "", [apply_button(app, "Apply", change)]),
    };
    let scenarios = table.headings.iter().filter(|heading| **heading != Heading::WhatIf).count();
    let count = format!("{}{}", if table.is_cut_short { "The nearest " } else { "" }, counted(scenarios, "scenario"));
    let head = tag("tr", "", [tag("th", "", [text(&count)])].into_iter().chain(table.headings.iter().map(column)));
    let rows = table.rows.iter().map(|one| row(app, one, &table.headings));
    let table = tag("table", "", [tag("thead", "", [head]), tag("tbody", "", rows)]);
    div("decision", [table])
}

fn row(app: &App, row: &DecisionRow, headings: &[Heading]) -> Html {
    let kind = match row.cells.first() {
        Some(Cell::Value(..)) => "parameter",
        Some(Cell::Condition(_)) => "condition",
        _ => "resource",
    };
    let label = match row.link.clone() {
        Some(link) => button("", &row.label, app.run(move |app| app.select_and_reveal(link.clone()))),
        None => text(&row.label),
    };
    let cell = |(cell, heading): (&Cell, &Heading)| {
        let content = match cell {
            Cell::Value(shown, is_changed) => {
                html! { <span class={if *is_changed { "value changed" } else { "value" }} title={shown.clone()}>{text(shown)}</span> }
            }
            Cell::Condition(value) => truth_pill(*value, truth_text(*value)),
            Cell::Resource(value) => {
                let (label, mark) = match value {
                    Truth::True => ("created", TICK.html()),
                    Truth::False => ("not created", text("–")),
                    Truth::Undecided => ("undecided", text("?")),
                };
                html! { <span class="exists" role="img" aria-label={label} title={label}>{mark}</span> }
            }
        };
        tag("td", if matches!(heading, Heading::Current | Heading::WhatIf) { "current" } else { "" }, [content])
    };
    tag(
        "tr",
        kind,
        [tag("th", "", [span("kind", kind), label])].into_iter().chain(row.cells.iter().zip(headings).map(cell)),
    )
}
