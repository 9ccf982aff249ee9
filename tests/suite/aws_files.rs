//! The files that AWS's tools write: parameter values, and a template inside `get-template`'s answer.

use serde_json::json;

use crate::project::{HOT, Project};

const TEMPLATE: &str = "Parameters:
  Env: {Type: String, Default: dev}
  Key: {Type: String, NoEcho: true, Default: \"swordfish\"}
Resources: {A: {Type: T, Properties: {Key: !Ref Key}}}
Outputs: {o: {Value: !Sub \"é ${Env} in ${AWS::Region}\"}}
";

fn with_values(values: &str) -> Project {
    Project::new(&[("main.yaml", TEMPLATE), ("env.json", values)])
}

#[test]
fn each_form_gives_the_value_as_it_is_written() {
    for values in [
        "- {ParameterKey: Env, ParameterValue: 0123, UsePreviousValue: false}",
        "{Parameters: {Env: 0123}, Tags: {team: web}}",
        "{StackName: shop, Capabilities: [], Parameters: [{ParameterKey: Env, ParameterValue: 0123}]}",
        "Stacks: [{Parameters: [{ParameterKey: Env, ParameterValue: 0123}]}]",
        "{template-file-path: main.yaml, parameters: {Env: 0123}, tags: {team: web}}",
        "{parameters: {Env: 0123}, tags: {team: web}}",
    ] {
        assert_eq!(with_values(values).output(), "é 0123 in ‹AWS::Region›", "{values}");
    }
}

#[test]
fn a_described_stack_gives_its_region_and_keeps_what_is_not_shown_unknown() {
    let stack = json!({
        "StackId": "arn:aws:cloudformation:eu-west-1:012345678901:stack/shop/1",
        "Parameters": [{"ParameterKey": "Env", "ParameterValue": "****"}],
    });
    assert_eq!(with_values(&json!({"Stacks": [stack]}).to_string()).output(), "é ‹value not shown› in eu-west-1");
    assert!(with_values(&format!("«»{}", json!({"Stacks": [stack, stack]}))).error("environment").contains("2 stacks"));
}

#[test]
fn a_mistake_in_a_parameter_file_is_named_in_awss_words() {
    let typo = with_values("[{ParameterKey: Env, «parameterValue»: a}]").error("environment");
    assert!(typo.contains("Did you mean `ParameterValue`?"), "{typo}");
    assert!(with_values("[{ParameterKey: «Env»}]").error("environment").contains("neither"));
    assert!(with_values("«»Env: prod").error("environment").contains("ParameterKey"));
    assert!(
        !with_values("[{ParameterKey: «Other», ParameterValue: a}]").error("undeclared-value").contains("parameter_")
    );
}

#[test]
fn a_file_of_values_has_no_tags() {
    with_values("Parameters: {Env: «!Ref» a}").error("syntax");
    Project::new(&[("main.yaml", HOT), ("env.yaml", "parameter_defaults:\n  a: «!word»")]).error("syntax");
    Project::new(&[("main.yaml", HOT), ("env.yaml", "«tags»: {a: b}")]).error("environment");
}

#[test]
fn get_templates_answer_is_read_as_the_template_in_it() {
    let as_json = json!({
        "Parameters": {
            "Env": {"Type": "String", "Default": "dev"},
            "Key": {"Type": "String", "NoEcho": true, "Default": "swordfish"},
        },
        "Resources": {"A": {"Type": "T", "Properties": {"Key": {"Ref": "Key"}}}},
        "Outputs": {"o": {"Value": {"Fn::Sub": "é ${Env} in ${AWS::Region}"}}},
    });
    let plain = Project::of(TEMPLATE).report();
    for body in [json!(TEMPLATE), json!(TEMPLATE.replace('\n', "\r\n")), json!(as_json.to_string()), as_json] {
        let answer = json!({"TemplateBody": body, "StagesAvailable": ["Original"]});
        let escaped = answer.to_string().replace('é', "\\u00e9");
        for text in [format!("{answer:#}"), escaped, serde_yaml::to_string(&answer).unwrap(), body.to_string()] {
            let mut project = Project::of(&text);
            let report = project.clean_report();
            for section in ["parameters", "resources", "outputs"] {
                assert_eq!(report[section], plain[section], "{text}");
            }
            let analysis = project.analyze();
            let file = analysis.files.find("main.yaml").unwrap();
            assert!(!analysis.secrets.blank(file).text().contains("swordfish"), "{text}");
            let template = &analysis.root.as_ref().unwrap().template;
            assert_eq!(file.slice(template.outputs[0].declaration.name_span).trim_matches(['"', '\\']), "o", "{text}");
        }
    }
}
