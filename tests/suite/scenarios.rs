//! The checks over all values, against trying every combination of values.

use std::collections::BTreeSet;

use heatscope::analysis::Analysis;
use heatscope::diagnostic::Diagnostic;
use heatscope::internals::{Item, Outcome, Solver, named_scenario, tables};
use heatscope::source::Text;
use heatscope::value::{Truth, Value};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PARAMETERS: &str = "parameters:
  flag: {type: boolean, default: false}
  tier: {type: string, default: a, constraints: [allowed_values: [a, b, c]]}
  name: {type: string, default: a}
  size: {type: number, default: 1, constraints: [allowed_values: [1, 2]]}
";
/// `name` is free text, and `zzz` stands for all that the tests do not mention.
const VALUES: [(&str, &[&str]); 4] = [
    ("flag", &["false", "true"]),
    ("tier", &["a", "b", "c"]),
    ("name", &["a", "b", "c", "zzz"]),
    ("size", &["1", "2"]),
];
const TESTS: &[&str] = &[
    "{get_param: flag}",
    "{equals: [{get_param: tier}, a]}",
    "{equals: [b, {get_param: tier}]}",
    "{contains: [{get_param: tier}, [b, c]]}",
    "{equals: [{get_param: tier}, d]}",
    "{equals: [{get_param: name}, a]}",
    "{equals: [{get_param: name}, b]}",
    "{equals: [{get_param: name}, {get_param: tier}]}",
    "{equals: [{get_param: size}, 2]}",
];
const CONDITIONS: usize = 3;
const RESOURCES: usize = 4;

/// May use the first `named` named conditions.
fn condition(named: usize) -> BoxedStrategy<String> {
    let names = (0..named).flat_map(|index| std::iter::repeat_n(format!("c{index}"), 3));
    let leaf = select(TESTS.iter().map(|test| test.to_string()).chain(names).collect::<Vec<_>>());
    let compound = |inner: BoxedStrategy<String>| {
        prop_oneof![
            inner.clone().prop_map(|operand| format!("{{not: {operand}}}")),
            (select(&["and", "or"][..]), inner.clone(), inner)
                .prop_map(|(name, a, b)| format!("{{{name}: [{a}, {b}]}}")),
        ]
    };
    leaf.prop_recursive(2, 4, 2, compound).boxed()
}

fn value() -> BoxedStrategy<String> {
    let leaf = prop_oneof![
        4 => Just("x".to_owned()),
        4 => (0..RESOURCES).prop_map(|index| format!("{{get_resource: r{index}}}")),
        1 => Just("{get_param: undeclared}".to_owned()),
        1 => Just("{str_split: [',', 'a,b', {get_param: size}]}".to_owned()),
        1 => condition(CONDITIONS).prop_map(|condition| format!("{{map_merge: [{{if: [{condition}, {{}}, 1]}}]}}")),
    ];
    let choice = |inner: BoxedStrategy<String>| {
        (condition(CONDITIONS), inner.clone(), inner)
            .prop_map(|(condition, a, b)| format!("{{if: [{condition}, {a}, {b}]}}"))
    };
    leaf.prop_recursive(2, 4, 2, choice).boxed()
}

fn template() -> impl Strategy<Value = String> {
    let conditions: Vec<_> = (0..CONDITIONS).map(condition).collect();
    let resource = (prop::option::of(condition(CONDITIONS)), value(), prop::option::weighted(0.2, 0..RESOURCES));
    (conditions, prop::collection::vec(resource, RESOURCES)).prop_map(|(conditions, resources)| {
        let mut text = format!("heat_template_version: rocky\n{PARAMETERS}conditions:\n");
        for (index, condition) in conditions.iter().enumerate() {
            text += &format!("  c{index}: {{not: {condition}}}\n");
        }
        text += "resources:\n";
        for (index, (condition, value, wait)) in resources.iter().enumerate() {
            text += &format!("  r{index}:\n    type: T\n    properties: {{p: {value}}}\n");
            text.extend(condition.iter().map(|condition| format!("    condition: {condition}\n")));
            text.extend(wait.iter().map(|other| format!("    depends_on: r{other}\n")));
        }
        text
    })
}

fn every_analysis(text: &str) -> Vec<Analysis> {
    let mut combinations: Vec<Vec<(&str, &str)>> = vec![Vec::new()];
    for (name, values) in VALUES {
        let longer = combinations
            .iter()
            .flat_map(|so_far| values.iter().map(move |value| [&so_far[..], &[(name, *value)]].concat()));
        combinations = longer.collect();
    }
    combinations.iter().map(|values| Analysis::of_text(text, values)).collect()
}

/// As if typed into the form.
fn applied(text: &str, analysis: &Analysis, witness: &[(Text, Value)]) -> Analysis {
    let parameters = &analysis.root.as_ref().unwrap().template.parameters;
    let typed: Vec<String> = witness
        .iter()
        .map(|(name, value)| parameters[name].input_text(heatscope::internals::Version::NEWEST_HOT, value))
        .collect();
    Analysis::of_text(
        text,
        &witness.iter().zip(&typed).map(|((name, _), typed)| (&**name, &**typed)).collect::<Vec<_>>(),
    )
}

/// A fault's offset; `None` for any cycle, because one loop can be told from any of its edges.
fn faults(analysis: &Analysis, counts: impl Fn(&Diagnostic) -> bool) -> BTreeSet<Option<u32>> {
    analysis.diagnostics.iter().filter(|problem| counts(problem)).map(place).collect()
}

fn place(problem: &Diagnostic) -> Option<u32> {
    (!problem.code.name.ends_with("cycle")).then_some(problem.span.start)
}

/// Each named condition's value, and whether each resource exists.
fn situation(analysis: &Analysis) -> (Vec<Truth>, Vec<Truth>) {
    let stack = analysis.root.as_ref().unwrap();
    (
        stack.conditions.iter().map(|state| state.value).collect(),
        (0..RESOURCES).map(|index| stack.enabled(Item::Resource(index))).collect(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn checks_and_scenarios_agree_with_brute_force(text in template()) {
        let (current, all) = (Analysis::of_text(&text, &[]), every_analysis(&text));
        let real: BTreeSet<_> = all.iter().flat_map(|analysis| faults(analysis, Diagnostic::is_error)).collect();
        prop_assert_eq!(faults(&current, |problem| problem.is_error() || !problem.witness.is_empty()), real, "{}", text);
        for problem in current.diagnostics.iter().filter(|problem| !problem.witness.is_empty()) {
            let shown = faults(&applied(&text, &current, &problem.witness), Diagnostic::is_error);
            prop_assert!(shown.contains(&place(problem)), "{}\n{}", problem.message, text);
        }

        let stack = current.root.as_ref().unwrap();
        let situations: BTreeSet<_> = all.iter().map(situation).collect();
        let mut solver = Solver::new(stack);
        for (index, condition) in stack.template.conditions.values().enumerate() {
            for value in [true, false] {
                let goal = solver.condition(&condition.expr, value);
                let occurs = situations.iter().any(|(conditions, _)| conditions[index] == value.into());
                prop_assert_eq!(matches!(solver.solve(goal), Outcome::Found(_)), occurs, "c{} {}\n{}", index, value, text);
            }
        }

        let tables = tables(stack);
        prop_assert_eq!(tables.iter().map(|table| table.scenarios.len()).product::<usize>(), situations.len(), "{}", text);
        for (table, row) in tables.iter().flat_map(|table| table.scenarios.iter().map(move |row| (table, row))) {
            let (conditions, resources) = situation(&applied(&text, &current, &named_scenario(&stack.template, &row.witness)));
            for (column, value) in table.columns.iter().zip(&row.values) {
                prop_assert!(column.condition.is_none_or(|index| conditions[index] == *value));
                prop_assert!(column.resources.iter().all(|index| resources[*index] == *value));
            }
        }
    }
}
