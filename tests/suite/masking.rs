//! A parent's values that nested stacks hide.

use heatscope::export::report::report;
use heatscope::value::Secrets;

use crate::project::{HOT, Project};

const HIDES: &str = "heat_template_version: wallaby\nparameters: {pw: {type: string, hidden: true}}";

fn with_children(body: &str) -> Project {
    let counts = "heat_template_version: wallaby
parameters: {n: {type: string}}
resources:
  hides: {type: hides.yaml, properties: {pw: {get_param: n}}}
  group: {type: OS::Heat::ResourceGroup, properties: {count: {get_param: n}, resource_def: {type: open.yaml, properties: {c: 1}}}}
outputs: {n: {value: {get_param: n}}}";
    let middle = "heat_template_version: wallaby
parameters: {all: {type: json}}
resources: {hides: {type: hides.yaml, properties: {get_param: all}}}";
    Project::new(&[
        ("main.yaml", &format!("{HOT}{body}")),
        ("hides.yaml", HIDES),
        ("open.yaml", HOT),
        ("counts.yaml", counts),
        ("middle.yaml", middle),
        ("type.yaml", &HIDES.replace("pw", "type")),
    ])
}

#[test]
fn only_the_entry_that_is_passed_is_masked() {
    for holder in [
        "type: hides.yaml, properties: {pw: {get_param: [all, db, pw]}}",
        "type: hides.yaml, properties: {get_param: [all, db]}",
        "type: hides.yaml, properties: {map_merge: [{pw: {get_param: [all, db, pw]}}, {}]}",
        "type: hides.yaml, properties: {if: [true, {get_param: [all, db]}, {pw: x}]}",
        "type: middle.yaml, properties: {all: {get_param: [all, db]}}",
        "type: OS::Heat::ResourceChain, properties: {resources: [hides.yaml], resource_properties: {get_param: [all, db]}}",
        "type: OS::Heat::ResourceGroup, properties: {resource_def: {type: OS::Heat::ResourceGroup, properties:
          {resource_def: {type: hides.yaml, properties: {pw: {get_param: [all, db, pw]}}}}}}",
    ] {
        let mut project = with_children(&format!(
            "parameters: {{all: {{type: json, default: {{db: {{pw: sesame}}, size: small}}}}}}
resources: {{r: {{{holder}}}}}
outputs: {{o: {{value: {{get_param: all}}}}}}"
        ));
        for _ in 0..2 {
            assert_eq!(project.output(), r#"{db: {pw: ******}, size: "small"}"#, "{holder}");
            assert!(!project.report().to_string().contains("sesame"), "{holder}");
        }
        let typed = project.with("all", r#"{"db": {"pw": "sesame"}}"#).clean_report();
        assert!(!typed.to_string().contains("sesame"), "{holder}");
    }
}

#[test]
fn masking_changes_neither_stacks_nor_errors() {
    let body = "parameters: {n: {type: string, default: '2'}, kind: {type: string, default: open.yaml}}
resources:
  a: {type: hides.yaml, properties: {pw: {get_param: kind}}}
  counts: {type: counts.yaml, properties: {n: {get_param: n}}}
  group:
    type: OS::Heat::ResourceGroup
    properties: {count: {get_attr: [counts, n]}, resource_def: {type: {get_param: kind}, properties: {a: 1}}}
  chain: {type: OS::Heat::ResourceChain, properties: {resources: [{get_param: kind}], resource_properties: {b: 1}}}
outputs: {o: {value: {get_attr: [a, {get_param: kind}]}}}";
    let outcome = |project: &mut Project| {
        let analysis = project.analyze();
        let errors = analysis.diagnostics.iter().filter(|problem| problem.is_error()).count();
        (errors, report(&analysis, Secrets::Revealed))
    };
    let mut open = with_children(body);
    open.analyzer.files.set("hides.yaml", &HIDES.replace("true", "false"));
    let (errors, revealed) = outcome(&mut open);
    assert_eq!(errors, 4);
    let mut masked = with_children(body);
    for _ in 0..2 {
        assert_eq!(masked.report()["parameters"]["n"]["value"], "******");
        let (masked_errors, masked_revealed) = outcome(&mut masked);
        assert_eq!((masked_errors, &masked_revealed["resources"]), (errors, &revealed["resources"]));
        // The form marks what is typed for such a parameter.
        masked = masked.with("n", "2");
        masked.request.secret_values.insert("n".into());
    }
}

#[test]
fn a_loop_runs_over_a_list_that_a_nested_stack_hides() {
    let main = "Transform: AWS::LanguageExtensions
Parameters: {L: {Type: CommaDelimitedList, Default: 'a,b'}}
Resources:
  Fn::ForEach::Topics: [i, !Ref L, {'Topic${i}': {Type: AWS::SNS::Topic}}]
  Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml, Parameters: {Key: !Ref L}}}";
    let child = "Parameters: {Key: {Type: CommaDelimitedList, NoEcho: true}}\nResources: {T: {Type: AWS::SNS::Topic}}";
    let root = Project::new(&[("main.yaml", main), ("child.yaml", child)]).analyze().root.unwrap();
    assert_eq!(Vec::from_iter(root.template.resources.keys().map(|name| &**name)), ["Topica", "Topicb", "Child"]);
    assert!(root.parameters[0].value.is_secret());
}

#[test]
fn a_member_hides_none_of_the_keys_of_its_group() {
    let group = "{type: OS::Heat::ResourceGroup, properties: {resource_def: {type: type.yaml, properties: {type: a}}}}";
    let root = with_children(&format!("resources: {{group: {group}}}")).analyze().root.unwrap();
    let shown = r#"{resource_def: {type: "type.yaml", properties: {type: ******}}}"#;
    assert_eq!(root.resources[0].properties.to_string(), shown);
}
