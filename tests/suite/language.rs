//! Parameters, conditions, edges and structure, as Heat reads them.

use heatscope::diagnostic::Severity;
use serde_json::json;

use crate::project::Project;

fn parameter(definition: &str) -> Project {
    Project::hot(&format!("parameters:\n  p: {definition}\noutputs:\n  o: {{value: {{get_param: p}}}}"))
}

#[test]
fn parameters_are_coerced_to_their_type() {
    for (definition, expected) in [
        ("{type: string, default: true}", r#""True""#),
        ("{type: string, default: 1.50}", r#""1.5""#),
        ("{type: number, default: '2.50'}", "2.5"),
        ("{type: boolean, default: 't'}", "true"),
        ("{type: comma_delimited_list, default: 'x, y'}", r#"["x", " y"]"#),
        ("{type: comma_delimited_list, default: ''}", "[]"),
        ("{type: comma_delimited_list, default: [1]}", r#"["1"]"#),
        ("{type: json, default: '{\"a\": [1e1]}'}", "{a: [10.0]}"),
        ("{type: number, default: 7, constraints: [{modulo: {step: 3, offset: 1}}, {allowed_values: ['7']}]}", "7"),
        ("{type: json}", "‹p›"),
    ] {
        assert_eq!(parameter(definition).output(), expected, "{definition}");
    }
}

#[test]
fn constraints_refuse_values_and_unused_defaults() {
    for definition in [
        "{type: number, default: «eleven»}",
        "{type: number, default: «11», constraints: [{range: {max: 10}}]}",
        "{type: string, default: «ab», constraints: [{length: {min: 3}}]}",
        "{type: string, default: «abc1», constraints: [{allowed_pattern: '[a-z]+'}]}",
        "{type: comma_delimited_list, default: «'a,c'», constraints: [{allowed_values: [a, b]}]}",
        "{type: json, default: «'{'»}",
    ] {
        parameter(definition).error("parameter-value");
    }
    parameter("{type: number, default: «11», constraints: [{range: {max: 10}}]}")
        .with("p", "5")
        .error("parameter-value");
    let message = parameter("{type: string, hidden: true, default: «swordfish», constraints: [{length: {max: 3}}]}")
        .error("parameter-value");
    assert!(!message.contains("swordfish"), "{message}");
}

const SWITCHED: &str = "
parameters:
  backup: {type: boolean}
conditions:
  wanted: {get_param: backup}
resources:
  disk: {type: OS::Heat::None, condition: wanted}
  net: {type: OS::Heat::None}
  host:
    type: OS::Heat::None
    depends_on: disk
    properties:
      store: {if: [wanted, {get_resource: disk}, {get_attr: [net, share]}]}
";

#[test]
fn edges_follow_the_branches_taken() {
    let host = |mut project: Project| {
        let host = project.clean_report()["resources"]["host"].clone();
        (host["depends_on"].clone(), host["inactive_depends_on"].clone())
    };
    assert_eq!(host(Project::hot(SWITCHED).with("backup", "yes")), (json!(["disk"]), json!(["net"])));
    assert_eq!(host(Project::hot(SWITCHED).with("backup", "no")), (json!(["net"]), json!(["disk"])));
    assert_eq!(host(Project::hot(SWITCHED)), (json!(["disk", "net"]), json!([])));
}

#[test]
fn a_condition_without_its_value_is_undecided_until_forced() {
    let mut project = Project::hot(SWITCHED);
    assert_eq!(project.report()["resources"]["disk"]["enabled"], json!(null));
    project.request.forced_conditions.insert("wanted".into(), false);
    assert_eq!(project.report()["resources"]["disk"]["enabled"], json!(false));
}

#[test]
fn each_edge_keeps_its_kind_path_and_span() {
    let analysis = Project::hot(SWITCHED).with("backup", "yes").analyze();
    let root = analysis.root.as_ref().unwrap();
    let graph = analysis.graph(root);
    let reasons: Vec<_> = graph.edges[0]
        .reasons
        .iter()
        .map(|reason| format!("{:?} {} {}", reason.kind, reason.path, root.template.file.slice(reason.span)))
        .collect();
    assert_eq!(reasons, ["DependsOn depends_on disk", "Reference properties.store {get_resource: disk}"]);
}

#[test]
fn conditions_may_refer_forward_but_not_in_a_loop() {
    let report = Project::hot("conditions:\n  a: {not: b}\n  b: {or: [true, b, absent]}").clean_report();
    assert_eq!(report["conditions"], json!({"a": false, "b": true}));
    Project::hot("conditions:\n  «a»: {not: b}\n  b: {not: a}").error("invalid-condition");
    Project::hot("conditions:\n  a: {equals: [{«get_resource»: r}, 1]}").error("function-unavailable");
}

#[test]
fn a_cycle_is_spelt_out_edge_by_edge() {
    let mut project = Project::hot(
        "resources:\n  a: {type: T, depends_on: «b»}\n  b: {type: T, properties: {x: [{get_resource: a}]}}",
    );
    assert!(project.error("cycle").contains("`a` → `b` → `a`"));
    let steps: Vec<_> = project.analyze().diagnostics[0].related.iter().map(|(_, step)| step.clone()).collect();
    assert_eq!(steps, ["`a` waits for `b` through depends_on", "`b` waits for `a` through properties.x[0]"]);
}

#[test]
fn misspelt_names_get_a_suggestion() {
    let cases = [
        (
            "parameters: {flavor: {type: string}}\noutputs: {o: {value: {get_param: «flavour»}}}",
            "undeclared-parameter",
            "`flavor`",
        ),
        ("resources: {server: {type: T, depends_on: «sever»}}", "undeclared-resource", "`server`"),
        (
            "conditions: {is_prod: true}\nresources: {r: {type: T, condition: «isprod»}}",
            "undeclared-condition",
            "`is_prod`",
        ),
        ("«resource»: {}", "unknown-key", "`resources`"),
        ("parameters: {p: {type: «String»}}", "parameter-definition", "`string`"),
    ];
    for (body, code, meant) in cases {
        assert!(Project::hot(body).error(code).contains(&format!("Did you mean {meant}")), "{body}");
    }
}

#[test]
fn a_disabled_resource_is_parsed_but_not_evaluated() {
    let off = |properties: &str| {
        Project::hot(&format!("resources:\n  r: {{type: T, condition: false, properties: {{x: {properties}}}}}"))
    };
    off("{get_param: absent}").clean_report();
    off("{«get_attr»: r}").error("function-arguments");
    off("{if: [«absent», 1, 2]}").error("undeclared-condition");
}

#[test]
fn referring_to_a_disabled_resource_fails_where_heat_fails() {
    let with = |rest: &str| Project::hot(&format!("resources:\n  gone: {{type: T, condition: false}}\n{rest}"));
    with("  r: {type: T, properties: {x: {get_resource: «gone»}}}").error("disabled-resource");
    with("outputs: {o: {value: {get_resource: «gone»}}}").expect(Severity::Warning, "disabled-resource");
}

#[test]
fn a_template_with_errors_keeps_the_rest() {
    let report = Project::of("resources:\n  a: {type: T, properties: 3}\n  b: {depends_on: a}").report();
    assert_eq!(report["resources"]["b"]["depends_on"], json!(["a"]));
    let errors = report["diagnostics"].as_array().unwrap().iter().filter(|problem| problem["severity"] == "error");
    assert_eq!(
        errors.map(|problem| problem["code"].as_str().unwrap()).collect::<Vec<_>>(),
        ["version", "structure", "structure"]
    );
}
