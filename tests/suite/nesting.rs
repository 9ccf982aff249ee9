//! Environments, nested stacks and groups.

use std::rc::Rc;

use heatscope::diagnostic::Severity;
use serde_json::json;

use crate::project::{HOT, Project};

const ECHO: &str = "heat_template_version: wallaby
parameters:
  word: {type: string, default: own}
  list: {type: comma_delimited_list, default: []}
outputs:
  word: {value: {get_param: word}}
  list: {value: {get_param: list}}
";

fn project(body: &str, others: &[(&str, &str)]) -> Project {
    let main = format!("{HOT}{body}");
    Project::new(&[&[("main.yaml", main.as_str()), ("lib/echo.yaml", ECHO)], others].concat())
}

fn reading(resource: &str, attribute: &str, others: &[(&str, &str)]) -> Project {
    project(&format!("resources:\n  r: {resource}\noutputs:\n  o: {{value: {{get_attr: [r, {attribute}]}}}}"), others)
}

#[test]
fn properties_flow_down_and_outputs_flow_up() {
    let defaults = [("env.yaml", "parameter_defaults: {word: shared}")];
    for (properties, attribute, expected) in [
        ("{}", "word", r#""shared""#),
        ("{word: 5}", "word", r#""5""#),
        ("{word: null}", "word", r#""""#),
        ("{list: ['a,b', c]}", "list", r#"["a", "b", "c"]"#),
        ("{list: [a, b]}", "list, 1", r#""b""#),
        ("{list: [a, b]}", "list, 7", "null"),
        ("{list: [{k: v}]}", "list", r#"[".member.0.k=v"]"#),
    ] {
        assert_eq!(
            reading(&format!("{{type: lib/echo.yaml, properties: {properties}}}"), attribute, &defaults).output(),
            expected,
            "{properties}"
        );
    }
}

#[test]
fn values_flow_through_value_resources_in_any_order() {
    let body = "resources:
  second: {type: OS::Heat::Value, properties: {type: number, value: {get_attr: [first, value, n]}}}
  first: {type: OS::Heat::Value, properties: {value: {n: '7'}}}
outputs: {o: {value: {get_attr: [second, value]}}}";
    assert_eq!(project(body, &[]).output(), r#""7""#);
}

#[test]
fn group_attribute_forms() {
    let group = "{type: OS::Heat::ResourceGroup, properties: {count: 2, index_var: '#', removal_policies: [{resource_list: [1]}],
        resource_def: {type: lib/echo.yaml, properties: {word: 'n#'}}}}";
    let chain = "{type: OS::Heat::ResourceChain, properties: {resources: [My::Echo, OS::Heat::None]}}";
    let scaling =
        "{type: OS::Heat::AutoScalingGroup, properties: {min_size: 2, max_size: 3, resource: {type: lib/echo.yaml}}}";
    let deployments = "{type: OS::Heat::SoftwareDeployments, properties: {servers: {web: id}, config: c}}";
    let registry = [("env.yaml", "resource_registry: {My::Echo: lib/echo.yaml}")];
    for (resource, attribute, expected) in [
        (group, "word", r#"["n0", "n2"]"#),
        (group, "attributes, word", r#"{0: "n0", 2: "n2"}"#),
        (group, "resource.2.word", r#""n2""#),
        (group, "refs", "[‹0›, ‹2›]"),
        (chain, "word", r#"["own", null]"#),
        (scaling, "outputs_list, word", r#"["own", "own"]"#),
        (scaling, "current_size", "2"),
        (deployments, "deploy_stdouts", "{web: ‹web.deploy_stdout›}"),
    ] {
        assert_eq!(reading(resource, attribute, &registry).output(), expected, "{attribute}");
    }
    assert_eq!(
        reading(chain, "word", &[]).report()["resources"]["r"]["stack"]["resources"]["1"]["depends_on"],
        json!(["0"])
    );
}

#[test]
fn a_huge_group_is_counted_and_its_lists_are_unknown() {
    let mut project = reading(
        "{type: OS::Heat::ResourceGroup, properties: {count: 100000, resource_def: {type: lib/echo.yaml}}}",
        "word",
        &[],
    );
    assert_eq!(project.output(), "‹r.word›");
    let analysis = project.analyze();
    assert_eq!(analysis.stack_at(["r"]).unwrap().group.unwrap().size, 100_000);
    assert_eq!(analysis.stacks.len(), 3, "identical members share one stack");
}

#[test]
fn registry_rules() {
    let resolved = |registry: &str| {
        let environment = format!("resource_registry: {registry}");
        let analysis = project("resources: {r: {type: My::Web}}", &[("env/a.yaml", &environment)]).analyze();
        analysis.root.unwrap().resources[0].resolved_type.to_string()
    };
    assert_eq!(resolved("{My::Web: ../lib/echo.yaml}"), "lib/echo.yaml");
    assert_eq!(resolved("{base_url: ../lib, My::Web: echo.yaml}"), "lib/echo.yaml");
    assert_eq!(resolved("{My::Web: My::Other, My::Other: OS::Heat::None}"), "OS::Heat::None");
    assert_eq!(resolved("{'My::*': 'Our::*', Our::Web: x.yaml}"), "env/x.yaml");
    assert_eq!(resolved("{My::Web: x.yaml, 'My::*': OS::Heat::None}"), "OS::Heat::None");
    assert_eq!(
        resolved("{My::Web: x.yaml, resources: {r: {My::Web: y.yaml}, other: {My::Web: z.yaml}}}"),
        "env/y.yaml"
    );
    assert_eq!(resolved("{My::Web: My::Loop, My::Loop: My::Web}")[..4], *"My::");
}

#[test]
fn a_provider_template_may_use_the_type_that_it_replaces() {
    let wrapper = format!("{HOT}resources: {{inner: {{type: OS::Heat::RandomString}}}}");
    let others =
        [("wrap.yaml", wrapper.as_str()), ("env.yaml", "resource_registry: {OS::Heat::RandomString: wrap.yaml}")];
    let report = project("resources: {r: {type: OS::Heat::RandomString}}", &others).clean_report();
    assert_eq!(report["resources"]["r"]["stack"]["resources"]["inner"].get("stack"), None);
}

#[test]
fn merge_strategies() {
    let merged = |kind: &str, strategy: &str, first: &str, second: &str| {
        let first = format!("parameter_merge_strategies: {{p: {strategy}}}\nparameter_defaults: {{p: {first}}}");
        let second = format!("parameter_defaults: {{p: {second}}}");
        let body = format!("parameters: {{p: {{type: {kind}}}}}\noutputs: {{o: {{value: {{get_param: p}}}}}}");
        project(&body, &[("env1.yaml", &first), ("env2.yaml", &second)])
    };
    assert_eq!(merged("string", "overwrite", "a", "b").output(), r#""b""#);
    assert_eq!(merged("string", "overwrite", "a", "null").output(), r#""a""#);
    assert_eq!(merged("string", "merge", "a", "b").output(), r#""ab""#);
    assert_eq!(merged("comma_delimited_list", "merge", "[a]", "[b]").output(), r#"["a", "b"]"#);
    assert_eq!(merged("json", "merge", "{a: [1], b: 1}", "{a: [2]}").output(), "{a: [2], b: 1}");
    assert_eq!(
        merged("json", "deep_merge", "{a: {l: [1], s: x}}", "{a: {l: [2], s: y}}").output(),
        r#"{a: {l: [1, 2], s: "xy"}}"#
    );
    assert!(merged("number", "merge", "1", "2").analyze().has_errors());
}

#[test]
fn names_in_the_wrong_place_are_flagged() {
    let with =
        |environment| project("resources: {r: {type: lib/echo.yaml, condition: false}}", &[("env.yaml", environment)]);
    with("parameters: {«word»: x}").error("undeclared-value");
    assert!(
        with("parameter_defaults: {word: x, «wrod»: x}")
            .expect(Severity::Warning, "unused-parameter-default")
            .contains("`word`")
    );
    assert!(
        with("parameter_defaults: {«My::Web»: web.yaml}")
            .expect(Severity::Warning, "unused-parameter-default")
            .contains("resource_registry")
    );
    with("«parameter_default»: {word: x}").error("environment");
}

#[test]
fn a_parent_is_checked_against_its_child() {
    reading("{type: lib/echo.yaml, properties: {«wrod»: x, «word»: [x]}}", "word", &[]).error("nested-property");
    reading("{type: lib/echo.yaml}", "«words»", &[]).error("nested-output");
    let needy = format!("{HOT}parameters: {{key: {{type: string}}}}");
    project("resources: {r: {type: «needy.yaml»}}", &[("needy.yaml", &needy)]).error("nested-property");
}

#[test]
fn a_nested_problem_has_its_chain_and_missing_files_are_listed() {
    let child = format!("{HOT}resources: {{again: {{type: «main.yaml»}}, lost: {{type: absent.yaml}}}}");
    let mut project = project("resources: {outer: {type: child.yaml}}", &[("child.yaml", &child)]);
    project.error("nesting");
    assert_eq!(project.report()["diagnostics"][0]["stack"], json!(["outer"]));
    assert_eq!(project.analyze().missing_files, ["absent.yaml".into()]);
}

#[test]
fn nesting_past_heats_default_is_a_warning() {
    let level = |depth: usize| {
        let name = if depth == 5 { "«r»" } else { "r" };
        (format!("{depth}.yaml"), format!("{HOT}resources: {{{name}: {{type: {}.yaml}}}}", depth + 1))
    };
    let files: Vec<_> = (0..7).map(level).collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    Project::new(&files).expect(Severity::Warning, "nesting");
}

#[test]
fn files_and_the_facade_reach_a_child() {
    let child = format!("{HOT}outputs:\n  all: {{value: [{{get_file: run.sh}}, {{resource_facade: metadata}}]}}");
    let others = [("lib/child.yaml", child.as_str()), ("lib/run.sh", "echo")];
    assert_eq!(reading("{type: lib/child.yaml, metadata: {a: 1}}", "all", &others).output(), r#"["echo", {a: 1}]"#);
}

#[test]
fn the_client_trims_a_projects_files_but_a_lone_template_is_read_as_written() {
    let text = format!("{HOT}outputs:\n  o:\n    value: |\n      line\n");
    assert_eq!(Project::of(&text).output(), r#""line\n""#);
    assert_eq!(reading("{type: last.yaml}", "o", &[("last.yaml", &text)]).output(), r#""line""#);
}

#[test]
fn an_edit_evaluates_only_the_stacks_that_it_reaches() {
    let other = format!("{HOT}description: one");
    let mut project = project(
        "resources: {a: {type: lib/echo.yaml}, b: {type: other.yaml}}",
        &[("other.yaml", &other), ("env.yaml", "")],
    );
    let kept = |project: &mut Project, path: &str, text: &str| {
        let before = project.analyze();
        project.analyzer.files.set(path, text);
        let after = project.analyze();
        ["a", "b"].map(|name| Rc::ptr_eq(before.stack_at([name]).unwrap(), after.stack_at([name]).unwrap()))
    };
    assert_eq!(kept(&mut project, "other.yaml", HOT), [true, false]);
    assert_eq!(kept(&mut project, "env.yaml", "parameter_defaults: {word: new}"), [false, true]);
}

#[test]
fn a_plain_parameter_is_hidden_if_a_nested_stack_hides_its_value() {
    let main = "heat_template_version: wallaby
parameters:
  typed: {type: string}
  keys: {type: json, default: {db: sesame2}}
  host: {type: string, default: db.example.org}
  shared: {type: string}
resources:
  middle: {type: middle.yaml, properties: {plain: {get_param: typed}}}
  group:
    type: OS::Heat::ResourceGroup
    properties:
      resource_def: {type: leaf.yaml, properties: {key: {if: [true, {get_param: [keys, db]}, '']}}}
  url: {type: leaf.yaml, properties: {key: {list_join: ['@', [user, {get_param: host}]]}}}
outputs:
  copy: {value: {list_join: ['', [{get_param: typed}, '!']]}}
";
    let middle = "heat_template_version: wallaby
parameters: {plain: {type: string}}
resources: {leaf: {type: leaf.yaml, properties: {key: {get_param: plain}}}}";
    let leaf = "heat_template_version: wallaby
parameters: {key: {type: string, hidden: true}, shared: {type: string, hidden: true}}";
    let environment = "parameter_defaults: {shared: sesame3}";
    let files = [("main.yaml", main), ("middle.yaml", middle), ("leaf.yaml", leaf), ("env.yaml", environment)];
    let mut project = Project::new(&files).with("typed", "sesame1");
    for _ in 0..2 {
        let report = project.clean_report().to_string();
        assert!(!report.contains("sesame") && !report.contains("db.example.org"), "{report}");
    }
    let revealed =
        heatscope::export::report::report(&project.analyze(), heatscope::value::Secrets::Revealed).to_string();
    assert!(revealed.contains("sesame1!"), "{revealed}");
}

#[test]
fn a_secret_is_followed_through_a_renamed_key() {
    let leaf = "heat_template_version: wallaby\nparameters: {key: {type: string, hidden: true}, host: {type: string}}";
    for (keys, shows_host) in [("{old: key}", true), ("{get_param: renames}", false)] {
        let main = format!(
            "heat_template_version: wallaby
parameters:
  all: {{type: json, default: {{old: sesame, host: db}}}}
  renames: {{type: json, default: {{old: key}}}}
resources: {{leaf: {{type: leaf.yaml, properties: {{map_replace: [{{get_param: all}}, {{keys: {keys}}}]}}}}}}"
        );
        let report = Project::new(&[("main.yaml", &main), ("leaf.yaml", leaf)]).report().to_string();
        assert!(!report.contains("sesame") && report.contains("\"db\"") == shows_host, "{report}");
    }
}
