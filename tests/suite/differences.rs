//! Each difference from the Heat engine that tools/differential has found.

use heatscope::catalog::Catalog;
use heatscope::diagnostic::Severity;
use serde_json::json;

use crate::project::Project;

/// With a custom resource `other` and Neutron's `net` beside those given.
fn with_resources(resources: &str) -> Project {
    let mut project =
        Project::hot(&format!("resources: {{other: {{type: A::B}}, net: {{type: OS::Neutron::Net}}, {resources}}}"));
    project.analyzer.catalog = Some(Catalog::built_in().into());
    project
}

fn with_output(value: &str) -> Project {
    Project::hot(&format!("resources: {{other: {{type: A::B}}}}\noutputs: {{o: {{value: {value}}}}}"))
}

fn old_version(value: &str) -> Project {
    Project::of(&format!("heat_template_version: 2013-05-23\noutputs: {{o: {{value: {value}}}}}"))
}

#[test]
fn validation_does_not_evaluate_metadata() {
    with_resources("r: {type: A::B, metadata: {«map_merge»: [true]}}").expect(Severity::Warning, "function-failed");
    with_resources("r: {type: A::B, metadata: {a: {get_param: «p»}}}")
        .expect(Severity::Warning, "undeclared-parameter");
    with_resources("r: {type: A::B, metadata: {if: [{get_param: «p»}, {}, {}]}}").error("undeclared-parameter");
}

#[test]
fn filter_does_not_evaluate_what_to_remove_from_nothing() {
    assert_eq!(with_output("{filter: [{list_concat: {str_split: [',', a]}}, []]}").output(), "[]");
    with_output("{filter: [{«list_concat»: {str_split: [',', a]}}, [a]]}").error("function-failed");
}

#[test]
fn split_does_not_evaluate_its_delimiter() {
    old_version("{«'Fn::Split'»: [{'Fn::Join': ['', [a]]}, bab]}").error("function-failed");
}

#[test]
fn validation_does_not_know_the_zones() {
    old_version("{«'Fn::Join'»: [{'Fn::Select': [0, [1]]}, {'Fn::GetAZs': ''}]}")
        .expect(Severity::Warning, "function-failed");
}

#[test]
fn an_attribute_is_named_by_a_string() {
    with_output("{get_attr: [other, «0»]}").error("function-arguments");
    with_output("{get_attr: [other, a, «{b: 1}»]}").error("function-arguments");
    with_resources("r: {type: A::B, properties: {p: {get_attr: [net, «0», a]}}}").error("unknown-attribute");
}

#[test]
fn a_broken_pattern_is_refused() {
    Project::hot("parameters: {p: {type: string, constraints: [allowed_pattern: «'(a'»]}}")
        .error("parameter-definition");
}

#[test]
fn policies_and_external_ids_cannot_wait_for_resources() {
    with_resources("r: {type: A::B, condition: false, deletion_policy: «{get_resource: other}»}").error("structure");
    with_resources("r: {type: A::B, external_id: «{get_attr: [other, a]}»}").error("structure");
}

#[test]
fn an_external_resource_is_neither_validated_nor_ordered() {
    let report =
        with_resources("r: {type: A::B, external_id: {get_resource: other}, properties: {p: {get_resource: net}}}")
            .clean_report();
    assert_eq!(report["resources"]["r"]["depends_on"], json!([]));
    with_resources(
        "idle: {type: A::B, condition: false}, r: {type: A::B, external_id: x, properties: {p: {get_resource: idle}}}",
    )
    .clean_report();
}

#[test]
fn built_in_types_take_no_function_for_all_their_properties() {
    with_resources("r: {type: OS::Neutron::Net, properties: {«map_merge»: [{name: a}]}}").error("invalid-property");
}

#[test]
fn an_attribute_is_null_when_required_keys_are_checked() {
    let router = "r: {type: OS::Neutron::Router, properties: {external_gateway_info: «{get_attr: [other, a]}»}}";
    with_resources(router).error("missing-property");
}

#[test]
fn a_list_can_have_unimplemented_items() {
    with_resources("r: {type: AWS::EC2::RouteTable, properties: {VpcId: v, «Tags»: [{Key: a, Value: b}]}}")
        .error("unknown-property");
}

#[test]
fn a_property_cannot_be_given_under_both_its_names() {
    for properties in [
        "OS::Nova::Server, properties: {flavor: f, networks: [{«network»: a, uuid: {get_resource: other}}]}",
        "OS::Neutron::Port, properties: {«network»: a, network_id: {get_resource: other}}",
        "OS::Neutron::Router, properties: {«l3_agent_ids»: [a], l3_agent_id: b}",
    ] {
        with_resources(&format!("r: {{type: {properties}}}")).error("invalid-property");
    }
}

#[test]
fn an_absent_network_is_not_an_unset_one() {
    let subnet = "s: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 192.0.2.0/24}}";
    let report =
        with_resources(&format!("{subnet}, g: {{type: OS::Neutron::RouterGateway, properties: {{router_id: r}}}}"))
            .clean_report();
    assert_eq!(report["resources"]["g"]["implicit_depends_on"], json!([]));
}

#[test]
fn tags_are_a_list_in_every_version() {
    Project::hot("parameters: {p: {type: string, «tags»: a}}").error("structure");
}

#[test]
fn a_query_must_be_text_even_in_metadata() {
    with_resources("r: {type: A::B, metadata: {«yaql»: {expression: [a]}}}").error("function-failed");
}

#[test]
fn an_external_id_may_read_an_attribute_that_is_read_elsewhere() {
    let read = "{get_attr: [other, a]}";
    with_resources(&format!("r: {{type: A::B, external_id: {read}, properties: {{p: {read}}}}}")).clean_report();
    with_resources("r: {type: OS::Heat::Value, external_id: x, properties: {type: number, value: a}}").clean_report();
}

#[test]
fn a_removed_function_is_data_in_an_external_resource() {
    let report = with_resources("r: {type: A::B, external_id: x, properties: {p: {'Fn::Base64': a}}}").clean_report();
    assert_eq!(report["resources"]["r"]["properties"]["p"], json!({"Fn::Base64": "a"}));
}
