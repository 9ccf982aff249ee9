//! What `heatscope diff` says that a stack update does. A running Heat engine does the same with these.

use serde_json::Value as Json;

use super::version;
use crate::command_line::run;

const HEAD: &str = "heat_template_version: wallaby\n";
const PORT: &str = "parameters: {net: {type: string}}
resources: {port: {type: OS::Neutron::Port, properties: {network: {get_param: net}}}}
outputs: {id: {value: {get_resource: port}}}";

/// Each effect as `name: effect`.
fn effects(template: &str, environment: &str) -> Vec<String> {
    let files = [
        ("old.yaml", HEAD.to_owned() + &version(template, 0)),
        ("new.yaml", HEAD.to_owned() + &version(template, 1)),
        ("old-env.yaml", version(environment, 0)),
        ("new-env.yaml", version(environment, 1)),
        ("port.yaml", HEAD.to_owned() + PORT),
        ("twin.yaml", HEAD.to_owned() + PORT),
    ];
    let arguments =
        "diff old.yaml new.yaml --old-environment old-env.yaml --new-environment new-env.yaml --format json";
    let (_, output, errors) = run(&files.each_ref().map(|(path, text)| (*path, text.as_bytes())), arguments, "");
    let comparison: Json = serde_json::from_str(&output).expect(&errors);
    let details = comparison["details"].as_array().unwrap().iter();
    let mut effects: Vec<String> = details
        .filter_map(|detail| Some(format!("{}: {}", detail["name"].as_str()?, detail["effect"].as_str()?)))
        .collect();
    effects.sort();
    effects
}

#[track_caller]
fn assert_effects(resources: &str, expected: &[&str]) {
    assert_eq!(effects(&format!("resources:\n  {}", resources.trim().replace("\n    ", "\n")), "{}"), expected);
}

const NET: &str = "net: {type: OS::Neutron::Net, properties: {tenant_id: «a|b»}}";

#[test]
fn a_new_id_is_followed_through_values_functions_and_nested_stacks() {
    assert_effects(
        &format!(
            "{NET}
      ids: {{type: OS::Heat::Value, properties: {{value: {{net: {{get_resource: net}}, other: x}}}}}}
      inner: {{type: port.yaml, properties: {{net: {{get_attr: [ids, value, net]}}}}}}
      calm: {{type: port.yaml, properties: {{net: {{get_attr: [ids, value, other]}}}}}}
      script: {{type: OS::Heat::SoftwareConfig, properties: {{config: {{list_join: [' ', [use, {{get_attr: [inner, id]}}]]}}}}}}
      unused: {{type: OS::Heat::SoftwareConfig, properties: {{config: {{str_replace: {{template: x, params: {{N: {{get_resource: net}}}}}}}}}}}}"
        ),
        &["inner/port: replaced", "net: replaced", "script: replaced"],
    );
}

#[test]
fn a_new_id_reaches_the_members_of_a_group_and_its_readers() {
    assert_effects(
        &format!(
            "{NET}
      ports: {{type: OS::Heat::ResourceGroup, properties: {{count: 2, resource_def: {{type: port.yaml, properties: {{net: {{get_resource: net}}}}}}}}}}
      script: {{type: OS::Heat::SoftwareConfig, properties: {{options: {{ids: {{get_attr: [ports, id]}}}}}}}}
      calm: {{type: OS::Heat::SoftwareConfig, properties: {{options: {{ids: {{get_attr: [ports, refs]}}}}}}}}"
        ),
        &["net: replaced", "ports/0/port: replaced", "ports/1/port: replaced", "script: replaced"],
    );
}

#[test]
fn like_instances_have_ids_of_their_own() {
    assert_effects(
        "a: {type: port.yaml, properties: {net: x}}
      b: {type: port.yaml, properties: {net: x}}
      script: {type: OS::Heat::SoftwareConfig, properties: {config: {get_attr: [«a|b», id]}}}",
        &["script: replaced"],
    );
}

#[test]
fn what_only_the_cloud_knows_may_replace() {
    assert_effects(
        &format!(
            "{NET}
      named: {{type: OS::Neutron::Net, properties: {{name: «a|b»}}}}
      script: {{type: OS::Heat::SoftwareConfig, properties: {{config: {{get_attr: [net, mtu]}}}}}}
      calm: {{type: OS::Heat::SoftwareConfig, properties: {{config: {{get_attr: [named, mtu]}}}}}}"
        ),
        &["net: replaced", "script: may be replaced"],
    );
}

#[test]
fn a_servers_policies_decide() {
    let server = |more: &str| format!("web: {{type: OS::Nova::Server, properties: {{image: i, {more}}}}}");
    assert_effects(&server("flavor: «a|b»"), &[]);
    assert_effects(&server("flavor: «a|b», flavor_update_policy: REPLACE"), &["web: replaced"]);
    assert_effects(&server("flavor: a, user_data: «a|b»"), &["web: replaced"]);
    assert_effects(&server("flavor: a, user_data: «a|b», user_data_update_policy: IGNORE"), &[]);
}

#[test]
fn values_are_compared_after_defaults_renaming_and_conversion() {
    assert_effects(
        "port: {type: OS::Neutron::Port, properties: {«network_id|network»: private}}
      key: {type: OS::Heat::RandomString, properties: {length: «8|'8'»}}
      config: {type: OS::Heat::SoftwareConfig, properties: {outputs: [{name: a«|, error_output: 'False'»}]}}
      nulled: {type: OS::Heat::RandomString, properties: {«|salt: null»}}",
        &["nulled: replaced"],
    );
}

#[test]
fn another_type_replaces_but_another_template_does_not() {
    assert_effects(
        "moved: {type: «OS::Neutron::Port|port.yaml», properties: {«network|net»: x}}
      swapped: {type: «port|twin».yaml, properties: {net: x}}
      stubbed: {type: «port.yaml|OS::Heat::None», properties: {net: x}}",
        &["moved: replaced", "stubbed: deleted"],
    );
}

#[test]
fn some_resources_are_replaced_on_any_update() {
    assert_effects(
        "handle: {type: OS::Heat::UpdateWaitConditionHandle}
      port: {type: OS::Neutron::Port, properties: {network: n, replacement_policy: REPLACE_ALWAYS}}
      inner: {type: port.yaml, properties: {net: {get_resource: port}}}",
        &["handle: replaced", "inner/port: replaced", "port: replaced"],
    );
}

#[test]
fn an_external_id_cannot_change_and_its_resource_is_left_alone() {
    assert_effects("a: {type: OS::Heat::TestResource, external_id: «x|y»}", &["a: update refused"]);
    assert_effects("a: {type: OS::Heat::TestResource«|, external_id: x»}", &["a: update refused"]);
    assert_effects("a: {type: OS::Heat::TestResource, external_id: x, properties: {update_replace_value: «a|b»}}", &[]);
}

#[test]
fn restrictions_come_from_the_new_environment() {
    let restricted =
        |action: &str| format!("resource_registry: {{resources: {{'k*': {{restricted_actions: {action}}}}}}}");
    let replaced = "resources: {key: {type: OS::Heat::RandomString, properties: {length: «8|9»}}}";
    let updated = "resources: {key: {type: OS::Heat::TestResource, properties: {value: «a|b»}}}";
    assert_eq!(effects(replaced, &restricted("replace")), ["key: update refused"]);
    assert_eq!(effects(replaced, &restricted("«update|replace»")), ["key: update refused"]);
    assert_eq!(effects(replaced, &restricted("«replace|update»")), ["key: replaced"]);
    assert_eq!(effects(updated, &restricted("update")), ["key: update refused"]);
    assert_eq!(effects(updated, &restricted("replace")), [""; 0]);
}

#[test]
fn an_immutable_parameter_is_compared_with_what_is_given() {
    let template = "parameters: {size: {type: number, default: 1, immutable: true}}";
    assert_eq!(effects(template, "parameters: {size: «1|2»}"), ["size: update refused"]);
    assert_eq!(effects(template, "parameters: {size: '1'}"), ["size: update refused"]);
    assert_eq!(effects(template, "parameters: {size: 1}"), [""; 0]);
}

#[test]
fn aws_refuses_another_type() {
    let template = "Transform: AWS::Serverless-2016-10-31
Resources: {A: {Type: AWS::«SNS::Topic|SQS::Queue»}, B: {Type: AWS::«Serverless|Lambda»::Function}}";
    let [old, new] = [0, 1].map(|side| version(template, side));
    let (_, output, _) =
        run(&[("old.yaml", old.as_bytes()), ("new.yaml", new.as_bytes())], "diff old.yaml new.yaml", "");
    assert!(output.contains("update refused: A\n"), "{output}");
}

#[test]
fn a_new_id_that_comes_through_an_attribute_names_the_resource_between() {
    let template = "resources:
  subnet: {type: OS::Neutron::Subnet, properties: {network: n, cidr: 10.«0|1».0.0/24}}
  db: {type: OS::Nova::Server, properties: {flavor: f, image: i, networks: [{subnet: {get_resource: subnet}}]}}
  script: {type: OS::Heat::SoftwareConfig, properties: {config: {get_attr: [db, first_address]}}}
  calm: {type: OS::Heat::SoftwareConfig, properties: {config: {get_attr: [db, name]}}}";
    assert_eq!(effects(template, "{}"), ["db: updated in place", "script: may be replaced", "subnet: replaced"]);
    let [old, new] = [0, 1].map(|side| HEAD.to_owned() + &version(template, side));
    let (_, output, _) = run(&[("a.yaml", old.as_bytes()), ("b.yaml", new.as_bytes())], "diff a.yaml b.yaml", "");
    assert!(output.contains("properties.networks: ‹subnet› → ‹the new subnet›"), "{output}");
    assert!(output.contains("properties.config: ‹from db› → ‹from db with the new subnet›"), "{output}");
}
