//! A CDK's `cdk.out`, on the command line and in the page's service.

use std::rc::Rc;

use heatscope::scene::{Pane, View, ViewOptions};
use heatscope::service::explain::GetScenarios;
use heatscope::service::form::{GetForm, Scope};
use heatscope::service::overview::GetOverview;
use heatscope::service::picture::GetScene;
use heatscope::service::project::GetProject;
use heatscope::service::workspace::import::Import;
use heatscope::service::workspace::{Workspace, changes};
use heatscope::service::{Query, Service};
use serde_json::{Value as Json, json};

use crate::command_line::{folder_with, run_in};

const HASH: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

fn stack(mut resources: Json) -> Json {
    resources["CDKMetadata"] =
        json!({"Type": "AWS::CDK::Metadata", "Condition": "CDKMetadataAvailable", "Properties": {"Analytics": "v2:a"}});
    let version = json!({"Fn::Not": [{"Fn::Contains": [["1", "2"], {"Ref": "BootstrapVersion"}]}]});
    json!({
        "Resources": resources,
        "Conditions": {"CDKMetadataAvailable": {"Fn::Equals": [{"Ref": "AWS::Region"}, "eu-west-1"]}},
        "Parameters": {"BootstrapVersion": {"Type": "AWS::SSM::Parameter::Value<String>", "Default": "/cdk/version"}},
        "Rules": {"CheckBootstrapVersion": {"Assertions": [{"Assert": version}]}},
    })
}

fn manifest(stacks: &[(&str, Json)]) -> String {
    let mut artifacts = json!({});
    for (name, metadata) in stacks {
        let properties = json!({"templateFile": format!("{name}.template.json"), "parameters": {}});
        artifacts[name] = json!({"type": "aws:cloudformation:stack", "properties": properties, "metadata": metadata});
    }
    artifacts["App"]["additionalMetadataFile"] = "App.metadata.json".into();
    format!(r#"{{"version": "40.0.0", "artifacts": {artifacts}}}"#)
}

/// As synthesized without path and asset metadata, so that everything has to come from the files beside the templates.
fn assembly() -> Vec<(String, String)> {
    let id = |id: &str| json!([{"type": "aws:cdk:logicalId", "data": id}]);
    let queue = json!({"Type": "AWS::SQS::Queue"});
    let url = json!({"Fn::Sub": format!("https://s3.${{AWS::URLSuffix}}/assets/{HASH}.json")});
    let app = stack(json!({
        "Jobs1A2B3C4D": {"Type": "AWS::SQS::Queue", "Properties": {"DelaySeconds": 1}},
        "JobsAlerts5E6F7A8B": {
            "Type": "AWS::SNS::Topic",
            "DependsOn": ["Jobs1A2B3C4D"],
            "Properties": {"DisplayName": {"Fn::GetAtt": ["Jobs1A2B3C4D", "QueueName"]}},
        },
        "DataStack9C0D1E2F": {"Type": "AWS::CloudFormation::Stack", "Properties": {"TemplateURL": url}},
    }));
    let metadata = json!({
        "/App/Jobs/Resource": id("Jobs1A2B3C4D"),
        "/App/Data.NestedStack/Data.NestedStackResource": id("DataStack9C0D1E2F"),
        "/App/Data/Inbox/Resource": id("Inbox3A4B5C6D"),
        "/App/Data/Jobs/Resource": id("Jobs1A2B3C4D"),
    });
    let nested = json!({"Resources": {"Inbox3A4B5C6D": queue, "Jobs1A2B3C4D": queue}});
    let large = json!({"Resources": {"A": queue, "B": queue, "C": queue, "D": queue, "E": queue}});
    let inline = json!({"/App/Jobs/Alerts/Resource": id("JobsAlerts5E6F7A8B")});
    let assets = json!({HASH: {"source": {"path": "AppData.nested.template.json"}}});
    let files = [
        ("cdk.out", r#"{"version": "40.0.0"}"#.to_owned()),
        ("manifest.json", manifest(&[("App", inline), ("Base", json!({}))])),
        ("tree.json", r#"{"version": "tree-0.1", "tree": {"attributes": {"Resources": []}}}"#.to_owned()),
        ("App.template.json", app.to_string()),
        ("App.metadata.json", metadata.to_string()),
        ("App.assets.json", format!(r#"{{"version": "40.0.0", "files": {assets}}}"#)),
        ("AppData.nested.template.json", nested.to_string()),
        ("Base.template.json", stack(json!({"Dead": queue})).to_string()),
        ("Gone.template.json", large.to_string()),
        ("assembly-Live/manifest.json", manifest(&[("LiveApp", json!({}))])),
        ("assembly-Live/LiveApp.template.json", large.to_string()),
        (&format!("asset.{HASH}/test.template.json"), "{\"Resources\": [".to_owned()),
    ];
    files.into_iter().map(|(path, text)| (format!("cdk.out/{path}"), text)).collect()
}

fn run(files: &[(String, String)], arguments: &str) -> (i32, String, String) {
    let files = Vec::from_iter(files.iter().map(|(path, text)| (&**path, text.as_bytes())));
    run_in(folder_with(&files).path(), arguments, "")
}

fn drawn(options: &str) -> Vec<String> {
    let (status, output, errors) = run(&assembly(), &format!("graph cdk.out --format json {options}"));
    assert_eq!(status, 0, "{errors}");
    let scene: Json = serde_json::from_str(&output).unwrap();
    let describe = |node: &Json| format!("{} {}", node["id"].as_str().unwrap(), node["text"][0].as_str().unwrap());
    scene["nodes"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn check_takes_every_stack_and_makes_no_noise() {
    let (status, output, errors) = run(&assembly(), "check cdk.out");
    assert_eq!((status, output.trim()), (0, "4 templates: 0 errors, 0 warnings, 0 notes"));
    assert!(errors.lines().count() == 1 && errors.contains("no longer lists") && errors.contains("Gone"), "{errors}");
}

#[test]
fn report_takes_the_largest_stack_and_names_the_others() {
    let (_, output, errors) = run(&assembly(), "report cdk.out");
    let resources = &serde_json::from_str::<Json>(&output).unwrap()["resources"];
    assert_eq!(resources["Jobs1A2B3C4D"]["construct"], "App/Jobs/Resource");
    assert_eq!(
        resources["DataStack9C0D1E2F"]["stack"]["resources"]["Jobs1A2B3C4D"]["construct"],
        "App/Data/Jobs/Resource"
    );
    assert!(
        errors.contains("Base.template.json") && errors.contains("LiveApp") && !errors.contains("Gone"),
        "{errors}"
    );
}

#[test]
fn diff_takes_a_stack_that_differs() {
    let mut files = assembly();
    for (path, text) in assembly() {
        files.push((format!("new/{path}"), text.replace("\"Dead\"", "\"Failed\"")));
    }
    let (_, output, errors) = run(&files, "diff cdk.out new/cdk.out");
    assert!(output.contains("Data will be lost: Dead"), "{output}{errors}");
}

#[test]
fn problems_values_and_exports_go_by_constructs() {
    let queue = |path: &str, needs: &str| json!({"Type": "AWS::SQS::Queue", "DependsOn": needs, "Metadata": {"aws:cdk:path": format!("App/{path}/Resource")}});
    let export = json!({"Value": {"Fn::GetAtt": ["Jobs1A2B3C4D", "Arn"]}, "Export": {"Name": "App:Jobs"}});
    let template = json!({
        "Resources": {"Jobs1A2B3C4D": queue("Jobs", "Dead5E6F7A8B"), "Dead5E6F7A8B": queue("Dead", "Jobs1A2B3C4D")},
        "Outputs": {"ExportsOutputJobs": export},
    });
    let files = [("App.template.json".to_owned(), template.to_string())];
    let report = run(&files, "report App.template.json").1;
    assert!(report.contains("`Jobs` → `Dead`") && report.contains("‹Jobs.Arn›"), "{report}");
    let trace = run(&files, "graph App.template.json --view parameters --focus ExportsOutputJobs --format json").1;
    assert!(trace.contains("Exports/Jobs.Arn"), "{trace}");
}

#[test]
fn json_keeps_ids_and_every_node_unless_asked_for_less() {
    let summary = ["DataStack9C0D1E2F Data", "Jobs1A2B3C4D Jobs"];
    let mut all = drawn("");
    all.sort();
    assert_eq!(all, ["CDKMetadata CDKMetadata", summary[0], summary[1], "JobsAlerts5E6F7A8B Jobs/Alerts"]);
    let mut folded = drawn("--summary");
    folded.sort();
    assert_eq!(folded, summary);
    assert_eq!(drawn("--stack Data --hide-resource Data/Jobs"), ["DataStack9C0D1E2F/Inbox3A4B5C6D Inbox"]);
}

#[test]
fn stacks_that_import_nothing_still_have_an_overview() {
    assert_eq!(drawn("--view stacks"), ["App App", "Base Base"]);
}

#[test]
fn a_nested_stack_is_found_by_its_metadata() {
    let holder = "Resources:
  Data:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: 'https://example.org/0123.json'}
    Metadata: {aws:asset:path: inner.json}";
    let files = [("t.yaml", holder), ("inner.json", r#"{"Resources": {"Inbox": {"Type": "AWS::SQS::Queue"}}}"#)];
    let files = files.map(|(path, text)| (path.to_owned(), text.to_owned()));
    assert!(run(&files, "report t.yaml").1.contains("\"Inbox\""));
    let (status, output, _) = run(&files[..1], "check t.yaml");
    assert!(status == 0 && output.contains("inner.json"), "{output}");
}

#[test]
fn a_comparison_names_constructs_and_only_mentions_the_metadata() {
    let edit = |text: &str| text.replace("\"DelaySeconds\":1", "\"DelaySeconds\":2").replace("v2:a", "v2:b");
    let mut files = assembly();
    files.extend(assembly().iter().map(|(path, text)| (format!("new/{path}"), edit(text))));
    let (_, output, _) = run(&files, "diff cdk.out new/cdk.out");
    assert!(output.contains("Jobs (AWS::SQS::Queue)") && output.contains("CDKMetadata differs"), "{output}");
    assert!(!output.contains("Analytics") && !output.contains("1A2B3C4D"), "{output}");
}

#[test]
fn the_page_opens_the_same_stack_without_assets_or_boilerplate() {
    let mut import = Import::default();
    for (path, text) in assembly() {
        if import.admits(&path, text.len() as u64).unwrap() {
            import.add(&path, text.as_bytes());
        }
    }
    let workspace = Workspace::suggested("", import.finish().unwrap().files);
    assert_eq!((&*workspace.request.root, workspace.request.environments.len()), ("App.template.json", 0));
    let mut service = Service::default();
    service.update(true, changes(&Rc::default(), &workspace.files), Some(workspace.request.clone()));
    let project = GetProject.answer(&mut service);
    assert!(project.templates.len() == 5 && project.unused_environments.is_empty(), "{project:?}");

    for view in [View::Parameters, View::Conditions] {
        let options = ViewOptions { view, ..ViewOptions::default() };
        let query = GetScene { options, listing: Default::default(), pane: Some(Pane::PAGE), subject: 0 };
        let (_, scene) = query.answer(&mut service).unwrap();
        assert!(["BootstrapVersion", "CDKMetadataAvailable", "AWS::Region"].iter().all(|id| scene.node(id).is_none()));
        assert_eq!(scene.notices.len(), 1);
    }
    assert!(GetOverview(Vec::new()).answer(&mut service).has_joined_stacks);
    assert!(GetScenarios { stack: Vec::new(), limit: 5 }.answer(&mut service).tables.is_empty());
    let mut fields = |search: &str| {
        let form =
            GetForm { stack: Vec::new(), search: search.into(), scope: Scope::All, limit: 50 }.answer(&mut service);
        form.groups.iter().filter(|(label, _)| label.is_empty()).count()
    };
    assert_eq!([fields(""), fields("bootstrap")], [0, 1]);
}
