//! What is masked in values, and what stays readable.

use heatscope::export::report::report;
use heatscope::internals::{Comparer, comparison_json};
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
            // Heat refuses some of these forms, but that must not uncover the secret.
            let shown = project.analyze().root.unwrap().outputs[0].value.to_string();
            assert_eq!(shown, r#"{db: {pw: ******}, size: "small"}"#, "{holder}");
            assert!(!project.report().to_string().contains("sesame"), "{holder}");
        }
        let typed = project.with("all", r#"{"db": {"pw": "sesame"}}"#).report();
        assert!(!typed.to_string().contains("sesame"), "{holder}");
    }
}

#[test]
fn a_secret_still_counts_a_group_and_breaks_a_constraint() {
    let mut project = with_children("resources: {counts: {type: counts.yaml, properties: {n: '2'}}}");
    let counts = project.report()["resources"]["counts"]["stack"].clone();
    assert_eq!(
        (&counts["outputs"]["n"]["value"], &counts["resources"]["group"]["stack"]["size"]),
        (&"******".into(), &2.into())
    );
    let message =
        Project::hot("parameters: {k: {type: string, hidden: true, default: «pin», constraints: [length: {min: 9}]}}")
            .error("parameter-value");
    assert!(message.contains("at least 9, but is ******"), "{message}");
}

#[test]
fn a_value_is_masked_whether_or_not_the_stack_that_hides_it_exists() {
    let group = "{type: OS::Heat::ResourceGroup, properties: {count: 0, resource_def: {type: hides.yaml, properties: {pw: pin}}}}";
    for resource in [
        "{type: hides.yaml, condition: false, properties: {pw: pin}}",
        "{type: hides.yaml, properties: {pwd: pin}}",
        group,
    ] {
        for child in [HIDES, &format!("{HIDES}\n x: [")] {
            let mut project = with_children(&format!("resources: {{r: {resource}}}"));
            project.analyzer.files.set("hides.yaml", child);
            let shown = project.report()["resources"].to_string();
            assert!(shown.contains("******") && !shown.contains("pin"), "{shown}");
        }
    }
}

#[test]
fn only_the_secret_is_masked_and_it_can_be_revealed() {
    for (value, masked, revealed) in [
        ("{str_replace: {template: 'a X b', params: {X: {get_param: k}}}}", "a ****** b", "a Tr0ub4dor b"),
        ("{str_replace: {template: '-pTr0ub4dor X', params: {X: shop}}}", "-p****** shop", "-pTr0ub4dor shop"),
        (
            "{make_url: {scheme: a, host: b, username: c, password: {get_param: k}}}",
            "a://c:******@b",
            "a://c:Tr0ub4dor@b",
        ),
        ("{yaql: {expression: $.data.toUpper(), data: {get_param: k}}}", "******", "TR0UB4DOR"),
        ("{str_split: ['4', {get_param: k}, 1]}", "******", "dor"),
    ] {
        let body = format!(
            "parameters: {{k: {{type: string, hidden: true, default: Tr0ub4dor}}}}\noutputs: {{o: {{value: {value}}}}}"
        );
        let analysis = Project::hot(&body).analyze();
        for (secrets, expected) in [(Secrets::Masked, masked), (Secrets::Revealed, revealed)] {
            assert_eq!(report(&analysis, secrets)["outputs"]["o"]["value"], expected);
        }
    }
}

#[test]
fn a_query_leaves_a_secrets_neighbours_readable() {
    let body = "parameters: {k: {type: string, hidden: true, default: pin}}
outputs: {o: {value: {yaql: {expression: '$.data.mergeWith({port => 1})', data: {user: ann, key: {get_param: k}}}}}}";
    assert_eq!(Project::hot(body).output(), r#"{user: "ann", key: ******, port: 1}"#);
}

#[test]
fn hiding_a_parameter_in_one_file_masks_a_kept_stack_of_another() {
    let mut project = with_children("resources: {r: {type: shows.yaml}}");
    project.analyzer.files.set("shows.yaml", &format!("{HOT}outputs: {{o: {{value: Tr0ub4dor}}}}"));
    for (default, is_shown) in [("other", true), ("Tr0ub4dor", false), ("other", true)] {
        project.analyzer.files.set("hides.yaml", &HIDES.replace("true", &format!("true, default: {default}")));
        assert_eq!(project.report().to_string().contains("Tr0ub4dor"), is_shown);
    }
}

#[test]
fn a_comparison_masks_a_password_that_moves_into_a_hidden_parameter() {
    let template = |parameters: &str, value: &str| {
        let text = format!(
            "Parameters: {{{parameters}}}\nResources:\n  R:\n    Type: AWS::EC2::Instance\n    Properties:\n      UserData: {value}"
        );
        Project::of(&text).analyze()
    };
    for (old, new) in [
        ("pin", "!Ref Key"),
        ("mysql -pTr0ub4dor shop", "!Sub mysql -p${Key} shop"),
        ("!Base64 login Tr0ub4dor", "{'Fn::Base64': !Sub 'login ${Key}'}"),
        ("!Join [' ', [login, Tr0ub4dor]]", "!Join [' ', [login, !Ref Key]]"),
    ] {
        let versions = [template("", old), template("Key: {Type: String, NoEcho: true}", new)];
        for [from, to] in [[0, 1], [1, 0]] {
            let listed = comparison_json(&Comparer::default().compare(&versions[from], &versions[to])).to_string();
            let leaks = ["pin\\", "Tr0ub4dor", "bG9naW4gVHIw"].iter().any(|secret| listed.contains(secret));
            assert!(listed.contains("******") && !leaks, "{listed}");
        }
    }
}

#[test]
fn a_member_hides_none_of_the_keys_of_its_group() {
    let group = "{type: OS::Heat::ResourceGroup, properties: {resource_def: {type: type.yaml, properties: {type: a}}}}";
    let root = with_children(&format!("resources: {{group: {group}}}")).analyze().root.unwrap();
    let shown = r#"{resource_def: {type: "type.yaml", properties: {type: ******}}}"#;
    assert_eq!(root.resources[0].properties.to_string(), shown);
}
