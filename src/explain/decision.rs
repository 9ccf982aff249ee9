//! Scenarios as decision tables: a column for each, and a row for each parameter, condition and resource.

use serde::{Deserialize, Serialize};

use super::{Change, Instance};
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::scenario::{self, Column, Scenario, Table, Variable};
use crate::sorting::Sorting;
use crate::template::Item;
use crate::trace::Selection;
use crate::value::Truth;

/// Of those that one condition turns on.
const RESOURCES: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decisions {
    /// Each is independent of the others.
    pub tables: Vec<DecisionTable>,
    /// Tables that the limit leaves out.
    pub more: usize,
    /// Resources that have no condition.
    pub always: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DecisionTable {
    /// One for each scenario.
    pub headings: Vec<Heading>,
    pub rows: Vec<DecisionRow>,
    /// There are more scenarios, further from the current values.
    pub is_cut_short: bool,
}

/// How a scenario comes about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Heading {
    /// The current values give it, and it is drawn.
    Current,
    /// A condition is forced, and this is what is drawn.
    WhatIf,
    /// The current values give it once nothing is forced.
    Unforced,
    Other(Change),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DecisionRow {
    pub label: String,
    pub link: Option<Selection>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    /// A parameter's value, and whether it differs from the current one.
    Value(String, bool),
    Condition(Truth),
    Resource(Truth),
}

/// The first `limit` tables of the stack at `path`.
pub fn decisions(analysis: &Analysis, path: &[String], limit: usize) -> Decisions {
    let Some(instance) = Instance::at(analysis, path) else { return Decisions::default() };
    let tables = scenario::tables(&instance.stack);
    Decisions {
        more: tables.len().saturating_sub(limit),
        tables: tables.iter().take(limit).map(|table| describe(analysis, &instance, table)).collect(),
        always: instance.stack.template.resources.values().filter(|resource| resource.condition().is_none()).count(),
    }
}

fn describe(analysis: &Analysis, instance: &Instance, table: &Table) -> DecisionTable {
    let stack = &instance.stack;
    let template = &instance.stack.template;
    let path = instance.path();
    let what_if = what_if(stack, table);
    let scenarios: Vec<&Scenario> = what_if.iter().chain(&table.scenarios).collect();
    let mut variables: Vec<&Variable> =
        table.scenarios.iter().flat_map(|one| &one.witness).map(|choice| &choice.variable).collect();
    variables.order();
    variables.dedup();
    let mut rows = Vec::new();
    for variable in variables {
        let (current, link) = match variable {
            Variable::Parameter(index) => {
                (Some(&stack.parameters[*index].value), instance.select(Item::Parameter(*index)))
            }
            Variable::Pseudo(name) => (stack.pseudo_parameters.get(name), None),
        };
        let cell = |one: &&Scenario| {
            let changed = one.witness.iter().find(|choice| choice.variable == *variable).map(|choice| &choice.value);
            let value = changed.or(current.filter(|value| value.is_known()));
            let shown = value.map_or("any".into(), |value| value.preview(80));
            Cell::Value(shown, changed.is_some())
        };
        let label = variable.name(template).to_string();
        rows.push(DecisionRow { label, link, cells: scenarios.iter().map(cell).collect() });
    }
    let row = |item: Item, column: usize, cell: fn(Truth) -> Cell| DecisionRow {
        label: stack.title(item).to_string(),
        link: instance.select(item),
        cells: scenarios.iter().map(|one| cell(one.values[column])).collect(),
    };
    let columns = || table.columns.iter().enumerate();
    rows.extend(
        columns().filter_map(|(at, column)| Some(row(Item::Condition(column.condition?), at, Cell::Condition))),
    );
    for (at, column) in columns() {
        let mut resources = column.resources.iter().map(|index| row(Item::Resource(*index), at, Cell::Resource));
        rows.extend(resources.by_ref().take(RESOURCES));
        let label = format!("and {} more", resources.len());
        rows.extend(resources.next().map(|next| DecisionRow { label, link: None, ..next }));
    }
    let mut headings = Vec::new();
    if what_if.is_some() {
        headings.push(Heading::WhatIf);
    }
    for one in &table.scenarios {
        headings.push(if !one.witness.is_empty() {
            Heading::Other(Change::of(analysis, &path, &scenario::named(template, &one.witness)))
        } else if what_if.is_some() {
            Heading::Unforced
        } else {
            Heading::Current
        });
    }
    DecisionTable { headings, rows, is_cut_short: table.is_cut_short }
}

/// What is drawn, if forcing a condition makes that differ from what the current values give.
fn what_if(stack: &Stack, table: &Table) -> Option<Scenario> {
    stack.forced_conditions().next()?;
    let drawn = |column: &Column| match column.condition {
        Some(index) => stack.conditions[index].value,
        None => stack.resources[column.resources[0]].enabled,
    };
    let values: Vec<Truth> = table.columns.iter().map(drawn).collect();
    let is_current = table.scenarios.iter().any(|one| one.witness.is_empty() && one.values == values);
    if is_current { None } else { Some(Scenario { values, witness: Vec::new() }) }
}
