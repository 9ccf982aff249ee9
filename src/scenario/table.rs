//! The combinations of conditions that can occur, and the resources that exist in each.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::{Formula, Solver, Witness};
use crate::cdk::is_boilerplate;
use crate::dialect::Function;
use crate::eval::Stack;
use crate::sorting::Sorting;
use crate::source::{HashMap, HashSet};
use crate::template::{Expr, Item};
use crate::value::Truth;

const SCENARIOS: usize = 64;
/// Conditions in one table.
const COLUMNS: usize = 500;
/// Independent tables are shown as one if that has no more scenarios than this.
const MERGED_SCENARIOS: usize = 8;

/// Conditions that depend on each other. Different tables combine freely.
#[derive(Debug)]
pub struct Table {
    pub columns: Vec<Column>,
    pub scenarios: Vec<Scenario>,
    /// There are, or may be, more scenarios than these.
    pub is_cut_short: bool,
}

/// A named condition, or the inline condition of a resource.
#[derive(Clone, Debug)]
pub struct Column {
    /// `None` if it is inline.
    pub condition: Option<usize>,
    /// Those that exist exactly when it holds.
    pub resources: Vec<usize>,
    expr: Expr,
}

#[derive(Debug)]
pub struct Scenario {
    /// One for each column.
    pub values: Vec<Truth>,
    /// Empty for the current scenario.
    pub witness: Witness,
}

/// Those that decide about the most resources first.
pub fn tables(stack: &Stack) -> Vec<Table> {
    let mut solver = Solver::new(stack);
    let columns = columns(stack);
    let mut related = UnionFind::new(columns.len());
    let mut reads = Vec::new();
    let mut last_user = HashMap::default();
    for (at, column) in columns.iter().enumerate() {
        let mut pending = vec![solver.condition(&column.expr, true)];
        while let Some(formula) = pending.pop() {
            if solver.formulas.first_variable(formula).is_none() {
                continue;
            }
            // A part that conditions share is read once.
            if let Some(other) = last_user.insert(formula, at) {
                related.union(at, other);
                continue;
            }
            match solver.formulas.parts(formula) {
                [] => reads.extend(solver.reads(formula).into_iter().map(|(variable, key)| (at, variable, key))),
                parts => pending.extend(parts),
            }
        }
    }
    // The keys of a map are independent of each other, unless something reads the whole of it.
    let whole: HashSet<usize> =
        reads.iter().filter(|(.., key)| key.is_none()).map(|(_, variable, _)| *variable).collect();
    let mut first_reader = HashMap::default();
    for (at, variable, key) in reads {
        let key = if whole.contains(&variable) { None } else { key };
        related.union(at, *first_reader.entry((variable, key)).or_insert(at));
    }
    let mut groups: BTreeMap<usize, Vec<Column>> = BTreeMap::new();
    columns
        .iter()
        .enumerate()
        .for_each(|(at, column)| groups.entry(related.find(at)).or_default().push(column.clone()));
    let mut tables: Vec<Table> = groups.into_values().map(|group| table(&mut solver, group)).collect();
    let together = tables.iter().fold(1usize, |product, table| product.saturating_mul(table.scenarios.len()));
    if tables.len() > 1 && together <= MERGED_SCENARIOS {
        return vec![table(&mut solver, columns)];
    }
    tables.order_by_key(|table| {
        std::cmp::Reverse(table.columns.iter().map(|column| column.resources.len()).sum::<usize>())
    });
    tables
}

fn columns(stack: &Stack) -> Vec<Column> {
    let template = &stack.template;
    let named = template.conditions.values().enumerate();
    let mut columns: Vec<Column> = named
        .map(|(index, named)| Column { condition: Some(index), resources: Vec::new(), expr: named.expr.clone() })
        .collect();
    for (index, resource) in template.resources.values().enumerate() {
        let Some(expr) = resource.condition() else { continue };
        let name =
            expr.as_call().filter(|call| call.function == Function::Condition).and_then(|call| call.arguments.as_str());
        match name.and_then(|name| template.conditions.get_index_of(name)) {
            Some(condition) => columns[condition].resources.push(index),
            None => columns.push(Column { condition: None, resources: vec![index], expr: expr.clone() }),
        }
    }
    columns.retain(|column| !column.condition.is_some_and(|index| is_boilerplate(template, Item::Condition(index))));
    columns
}

fn table(solver: &mut Solver, mut columns: Vec<Column>) -> Table {
    let mut partial = vec![(Formula::TRUE, Scenario { values: Vec::new(), witness: Witness::new() })];
    let mut is_cut_short = columns.len() > COLUMNS;
    columns.truncate(COLUMNS);
    for column in &columns {
        let mut longer = Vec::new();
        for (so_far, scenario) in partial {
            let extended = |value: Truth| [&scenario.values[..], &[value]].concat();
            let before = longer.len();
            for value in [true, false] {
                let step = solver.condition(&column.expr, value);
                let goal = solver.all(&[so_far, step]);
                let found = solver.solve(goal).witness();
                longer.extend(found.map(|witness| (goal, Scenario { values: extended(value.into()), witness })));
            }
            if longer.len() == before {
                longer.push((so_far, Scenario { values: extended(Truth::Undecided), witness: scenario.witness }));
            }
        }
        // Where some must go, those nearest to the current values stay.
        longer.order_by_key(|(_, scenario)| scenario.witness.len());
        is_cut_short |= longer.len() > SCENARIOS;
        longer.truncate(SCENARIOS);
        partial = longer;
    }
    let mut scenarios: Vec<Scenario> = partial.into_iter().map(|(_, scenario)| scenario).collect();
    // A few keep their places whichever is current. Of many, the nearest come first.
    if scenarios.len() <= MERGED_SCENARIOS {
        scenarios.order_by(|left, right| right.values.cmp(&left.values));
    }
    is_cut_short |= solver.is_cut_short();
    Table { columns, scenarios, is_cut_short }
}

#[cfg(test)]
mod tests {
    use crate::analysis::Analysis;

    #[test]
    fn the_keys_of_one_map_get_tables_of_their_own() {
        let keys: String =
            (0..4).map(|key| format!("c{key}: {{equals: [{{get_param: [role, k{key}]}}, 1]}},")).collect();
        let sizes = |more: &str| {
            let text = format!(
                "heat_template_version: rocky\nparameters: {{role: {{type: json, default: {{}}}}}}\nconditions: {{{keys}{more}}}"
            );
            let tables = super::tables(&Analysis::of_text(&text, &[]).root.unwrap());
            tables.iter().map(|table| table.scenarios.len()).collect::<Vec<_>>()
        };
        assert_eq!(sizes(""), [2, 2, 2, 2]);
        assert_eq!(sizes("none: {equals: [{get_param: role}, {}]}"), [17]);
    }
}
