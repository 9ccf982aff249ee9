//! Input past a limit is refused with a message; long chains below the limits need no deep recursion.

use heatscope::export::report::report;
use heatscope::scene::{Composer, Pane, View, ViewOptions};
use heatscope::value::Secrets;

use crate::project::{HOT, Project};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|index| line(index) + "\n").collect()
}

#[track_caller]
fn expect_refusal(mut project: Project) {
    let analysis = project.analyze();
    let codes: Vec<_> =
        analysis.diagnostics.iter().filter(|problem| problem.is_error()).map(|problem| problem.code.name).collect();
    assert!(!codes.is_empty() && codes.iter().all(|code| *code == "limit"), "{codes:?}");
}

/// Each resource's value is built from the one before.
fn growing(first: &str, step: &str, count: usize) -> Project {
    let value =
        |index: usize, value: &str| format!("  v{index}: {{type: OS::Heat::Value, properties: {{value: {value}}}}}");
    let rest = lines(count, |index| {
        value(index, &step.replace("PREVIOUS", &format!("{{get_attr: [v{}, value]}}", index - 1)))
    });
    Project::hot(&format!("resources:\n{}\n{rest}", value(0, first)))
}

#[test]
fn values_cannot_grow_without_bound() {
    expect_refusal(growing("x", "[PREVIOUS, PREVIOUS]", 40));
    expect_refusal(growing("x", "[PREVIOUS]", 300));
    expect_refusal(growing(&"x".repeat(300), "{str_replace: {template: PREVIOUS, params: {x: PREVIOUS}}}", 2));
    let lists = lines(12, |index| format!("          k{index}: [a, b, c, d, e, f]"));
    expect_refusal(Project::hot(&format!(
        "outputs:\n  o:\n    value:\n      repeat:\n        template: x\n        for_each:\n{lists}"
    )));
}

#[test]
fn the_number_of_values_in_a_file_is_bounded() {
    let (row, rows) = ("1, ".repeat(1000), "*row, ".repeat(1000));
    expect_refusal(Project::hot(&format!("outputs: {{o: {{value: [&row [{row}], {rows}]}}}}")));
}

#[test]
fn a_pattern_that_takes_too_long_is_left_unchecked_with_a_note() {
    let body = format!(
        "parameters: {{p: {{type: string, default: {}, constraints: [{{«allowed_pattern: '(a*)*\\1b'»}}]}}}}",
        "a".repeat(60)
    );
    Project::hot(&body).expect(heatscope::diagnostic::Severity::Note, "not-evaluated");
}

#[test]
fn a_flood_of_one_problem_is_cut_short() {
    let analysis = Project::hot(&format!(
        "outputs:\n{}",
        lines(1500, |index| format!("  o{index}: {{value: {{get_param: absent}}}}"))
    ))
    .analyze();
    assert_eq!(analysis.diagnostics.len(), 1001);
    assert!(analysis.diagnostics[1000].message.contains("first 1000 `undeclared-parameter`"));
}

#[test]
fn an_endless_query_is_stopped() {
    expect_refusal(Project::hot(
        "outputs: {o: {value: {yaql: {expression: 'generate(0, $ < 40, $ * 2).accumulate($1 + $2)'}}}}",
    ));
}

#[test]
fn comparing_is_bounded_and_not_repeated_by_the_checks() {
    let conditions = lines(2000, |index| format!("  c{index}: {{equals: [{{get_param: p}}, {{get_param: p}}]}}"));
    let mut project = Project::hot(&format!(
        "parameters: {{p: {{type: string, default: {}}}}}\nconditions:\n{conditions}",
        "x".repeat(1 << 20)
    ));
    let analysis = project.analyze();
    assert!(analysis.diagnostics.iter().all(|problem| problem.code.name != "constant-condition"));
    expect_refusal(project);
}

#[test]
fn nesting_is_bounded() {
    let files: Vec<_> = (0..30)
        .map(|depth| {
            (
                format!("{depth}.yaml"),
                format!("{HOT}resources: {{a: {{type: {0}.yaml}}, b: {{type: {0}.yaml}}}}", depth + 1),
            )
        })
        .collect();
    expect_refusal(Project::new(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>()));
}

#[test]
fn loops_are_bounded() {
    let items = format!("[{}]", (0..40).map(|item| format!("i{item}")).collect::<Vec<_>>().join(", "));
    let body = ["A", "B", "C", "D"].iter().fold("{'R${A}${B}${C}${D}': {Type: T}}".to_string(), |body, name| {
        format!("{{Fn::ForEach::{name}: [{name}, {items}, {body}]}}")
    });
    expect_refusal(Project::of(&format!("Transform: AWS::LanguageExtensions\nResources: {body}")));
}

#[test]
fn long_chains_fit_a_small_stack() {
    const LENGTH: usize = 10_000;
    let conditions = lines(LENGTH, |index| format!("  c{index}: {{not: c{}}}", index + 1));
    let resources = lines(LENGTH, |index| {
        format!(
            "  r{index}: {{type: OS::Heat::Value, condition: c1, properties: {{value: {{get_attr: [r{}, value]}}}}}}",
            index + 1
        )
    });
    let last = LENGTH + 1;
    let body = format!(
        "parameters: {{p: {{type: boolean, default: true}}}}\nconditions:\n{conditions}  c{last}: {{get_param: p}}\nresources:\n{resources}  r{last}: {{type: OS::Heat::Value, properties: {{value: end}}}}\noutputs: {{o: {{condition: c1, value: {{get_attr: [r1, value]}}}}}}"
    );
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    assert_eq!(small_stack.spawn(move || Project::hot(&body).output()).unwrap().join().unwrap(), r#""end""#);
}

/// Each condition joins the one before it with a parameter of its own.
fn chain_of_conditions(length: usize) -> Project {
    let parameters = lines(length, |index| format!("  p{index}: {{type: boolean, default: true}}"));
    let conditions = lines(length, |index| format!("  c{index}: {{and: [c{}, {{get_param: p{index}}}]}}", index - 1));
    Project::hot(&format!(
        "parameters:\n{parameters}conditions:\n  c0: true\n{conditions}resources: {{r: {{type: OS::Heat::None, condition: c{length}}}}}"
    ))
}

#[test]
fn a_chain_of_conditions_is_drawn_in_every_view_on_a_small_stack() {
    let draw = || {
        let analysis = chain_of_conditions(15_000).analyze();
        assert!(analysis.diagnostics.iter().any(|problem| problem.code.name == "search-cut-short"));
        assert_eq!(report(&analysis, Secrets::Masked)["resources"]["r"]["enabled"], true);
        for view in View::ALL {
            let scene =
                Composer::default().scene(&analysis, &ViewOptions { view, ..ViewOptions::default() }, Pane::default());
            if view == View::Parameters {
                let lines = || scene.nodes.iter().flat_map(|node| &node.card.lines);
                assert!(lines().any(|line| line.text == "1 resource, 1 condition"));
                assert!(lines().any(|line| line.text == "at least 50 conditions"));
            }
        }
    };
    // What WebAssembly has.
    std::thread::Builder::new().stack_size(1 << 20).spawn(draw).unwrap().join().unwrap();
}

#[test]
fn a_report_counts_its_indentation() {
    let rows = format!("[{}]", ["a"; 200].join(", "));
    let deep = format!("{}x{}", "[".repeat(80), "]".repeat(80));
    let outputs = lines(100, |index| format!("  o{index}: {{value: {{get_attr: [v, value]}}}}"));
    let mut project = Project::hot(&format!(
        "resources: {{v: {{type: OS::Heat::Value, properties: {{value: {{repeat: {{for_each: {{x: {rows}}}, template: {deep}}}}}}}}}}}\noutputs:\n{outputs}"
    ));
    let report = report(&project.analyze(), Secrets::Masked);
    assert!(report["outputs"]["o1"]["value"].is_array());
    assert!(report["outputs"]["o100"]["value"]["$unknown"].is_string());
    assert!(serde_json::to_vec_pretty(&report).unwrap().len() <= heatscope::limits::REPORT_BYTES);
}
