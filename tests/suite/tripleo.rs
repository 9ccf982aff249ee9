//! TripleO trees: from disk, and what is expected to be missing from them.

use heatscope::diagnostic::Severity;
use serde_json::{Value as Json, json};

use crate::command_line::run;
use crate::project::Project;

const TREE: [(&str, &[u8]); 5] = [
    ("roles_data.yaml", include_bytes!("../browser/fixtures/overcloud/roles_data.yaml")),
    ("overcloud.j2.yaml", include_bytes!("../browser/fixtures/overcloud/overcloud.j2.yaml")),
    ("registry.j2.yaml", include_bytes!("../browser/fixtures/overcloud/registry.j2.yaml")),
    ("roles/role.role.j2.yaml", include_bytes!("../browser/fixtures/overcloud/roles/role.role.j2.yaml")),
    ("one_role.yaml", b"- name: Edge"),
];

#[test]
fn rendered_paths_work_as_template_environment_and_nested_stack() {
    for arguments in ["report overcloud.yaml -e registry.yaml", "report ./overcloud.j2.yaml -e registry.j2.yaml"] {
        let (status, output, _) = run(&TREE, arguments, "");
        let report: Json = serde_json::from_str(&output).unwrap();
        let value = &report["resources"]["Controller"]["stack"]["resources"]["ControllerConfig"]["properties"]["value"];
        assert_eq!((status, &value[0]), (0, &json!(3)), "{output}");
    }
    assert_eq!(run(&TREE, "check roles/storage-role.yaml", "").0, 2);
}

#[test]
fn render_prints_one_file() {
    assert!(run(&TREE, "render roles/edge-role.yaml -r one_role.yaml", "").1.contains("  EdgeConfig:"));
    let (status, _, error) = run(&TREE, "render roles/role.role.j2.yaml", "");
    assert!(status == 2 && error.contains("roles/controller-role.yaml, roles/compute-role.yaml"), "{error}");
    let (status, _, error) = run(&TREE[1..], "render overcloud.yaml", "");
    assert!(status == 1 && error.contains("needs `roles_data.yaml`"), "{error}");
}

fn nesting(type_name: &str, child: &str) -> Project {
    Project::new(&[
        ("main.yaml", &format!("heat_template_version: rocky\nresources: {{r: {{type: {type_name}}}}}")),
        ("child.yaml", &format!("heat_template_version: rocky\n{child}")),
        ("env.yaml", &format!("resource_registry: {{{}: child.yaml}}", type_name.replace(['«', '»'], ""))),
    ])
}

#[test]
fn only_what_tripleos_client_supplies_may_be_missing() {
    let needs = |name: &str| format!("parameters: {{{name}: {{type: string}}}}");
    nesting("«OS::TripleO::Node»", &needs("NovaPassword")).expect(Severity::Note, "nested-property");
    nesting("«OS::TripleO::Node»", &needs("Workers")).error("nested-property");
    nesting("«My::Node»", &needs("NovaPassword")).error("nested-property");
}

#[test]
fn heat_never_evaluates_an_unused_condition() {
    let condition = "conditions: {c: {equals: [{get_param: «Absent»}, []]}}";
    nesting("My::Node", condition).expect(Severity::Warning, "undeclared-parameter");
    nesting("My::Node", &format!("{condition}\noutputs: {{o: {{value: 1, condition: c}}}}"))
        .error("undeclared-parameter");
}

#[test]
fn tripleos_client_replaces_an_empty_key_that_its_constraint_refuses() {
    let child = "parameters: {CephKey: {type: string, default: '', constraints: [{length: {min: 40}}]}}";
    assert!(!nesting("OS::TripleO::Node", child).analyze().has_errors());
    assert!(nesting("My::Node", child).analyze().has_errors());
}
