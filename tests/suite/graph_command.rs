//! `heatscope graph`, run as a user runs it.

use serde_json::Value as Json;

use crate::command_line::run;

const TEMPLATE: &str = "heat_template_version: wallaby
parameters: {size: {type: number, default: 1}}
resources:
  first: {type: child.yaml}
  second: {type: OS::Heat::None, depends_on: first, properties: {size: {get_param: size}}}
  third: {type: OS::Heat::None, depends_on: [first, second]}
";
const CHILD: &[u8] = b"heat_template_version: wallaby\nresources: {inner: {type: OS::Heat::None}}";

fn graph(arguments: &str) -> (i32, String, String) {
    run(
        &[("main.yaml", TEMPLATE.as_bytes()), ("child.yaml", CHILD)],
        format!("graph main.yaml {arguments}").trim_end(),
        "",
    )
}

fn drawn(arguments: &str) -> (Vec<String>, usize) {
    let scene: Json = serde_json::from_str(&graph(format!("--format json {arguments}").trim_end()).1).unwrap();
    let ids = scene["nodes"].as_array().unwrap().iter().map(|node| node["id"].as_str().unwrap().to_owned());
    (ids.collect(), scene["edges"].as_array().unwrap().len())
}

#[test]
fn writes_each_format() {
    for (arguments, start) in [
        ("", "<svg "),
        ("--format dot", "digraph "),
        ("--format mermaid", "flowchart "),
        ("--format drawio", "<mxfile>"),
    ] {
        let (status, output, _) = graph(arguments);
        assert!(status == 0 && output.starts_with(start), "{output}");
    }
    assert_eq!(graph("-o picture.svg"), (0, String::new(), String::new()));
}

#[test]
fn draws_every_edge_unless_told_otherwise() {
    assert_eq!((drawn("").1, drawn("--hide implied").1), (3, 2));
    assert_eq!(drawn("--open first").0, ["first", "first/inner", "second", "third"]);
    assert_eq!(drawn("--stack first").0, ["first/inner"]);
    assert_eq!(drawn("--view parameters --focus size").0, ["size", "second.size"]);
}

#[test]
fn only_a_summary_leaves_out_what_the_user_did_not_hide() {
    let mut text = String::from("heat_template_version: wallaby\nresources:\n");
    for index in 0..21 {
        text += &format!("  key{index}: {{type: OS::Heat::None}}\n");
        text += &format!("  web{index}: {{type: Acme::Server, depends_on: [key0, key1, key2, key{index}]}}\n");
    }
    let counts = |command: &str| {
        let scene: Json = serde_json::from_str(&run(&[], command, &text).1).unwrap();
        let nodes = scene["nodes"].as_array().unwrap();
        let resources: usize = nodes.iter().map(|node| node["members"].as_array().map_or(1, Vec::len)).sum();
        (nodes.len(), resources, scene["edges"].as_array().unwrap().len())
    };
    assert_eq!(counts("graph - --format json"), (42, 42, 21 * 4 - 3));
    assert_eq!(counts("graph - --format json --summary"), (1, 42, 0));
    assert_eq!(drawn("--open-all").0, ["first", "first/inner", "second", "third"]);
}

#[test]
fn a_wrong_name_is_bad_usage() {
    let (status, _, message) = graph("--focus secnod");
    assert!(status == 2 && message.contains("did you mean `second`?"), "{message}");
    assert_eq!(graph("--open second").0, 2);
}

#[test]
fn a_template_with_errors_is_drawn_and_a_broken_one_is_explained() {
    let (status, output, _) = run(&[], "graph -", &TEMPLATE.replace("depends_on: first", "depends_on: third"));
    assert!(status == 1 && output.contains("in a cycle"));
    let (status, output, message) = run(&[], "graph -", "a: [");
    assert!(status == 1 && output.is_empty() && message.contains("syntax"), "{message}");
}
