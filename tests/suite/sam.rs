//! What SAM deploys. The lists beside the templates in `sam/` are what AWS's translator (1.115) makes of them.

use heatscope::diagnostic::Severity;
use serde_json::{Value as Json, json};

use crate::project::Project;

fn sam(rest: &str) -> Project {
    Project::of(&format!("Transform: AWS::Serverless-2016-10-31\n{rest}"))
}

/// A template with a function `F` that has these properties, and other resources or sections after it.
fn function(properties: &str, rest: &str) -> Project {
    sam(&format!("Resources:\n  F: {{Type: AWS::Serverless::Function, Properties: {{{properties}}}}}\n{rest}"))
}

/// A line for each resource: its name, its deployed type and what it refers to.
fn deployed(report: &Json) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, resource) in report["resources"].as_object().unwrap() {
        let lists = ["depends_on", "inactive_depends_on"].map(|key| resource[key].as_array().unwrap());
        let mut words: Vec<&str> = lists.into_iter().flatten().filter_map(Json::as_str).collect();
        words.sort_unstable();
        let type_name = resource.get("resolved_type").unwrap_or(&resource["type"]).as_str().unwrap();
        lines.push([&[name.as_str(), type_name], &words[..]].concat().join(" "));
    }
    lines.sort();
    lines
}

#[test]
fn every_type_and_event_expands_as_in_the_translator() {
    for (template, translated) in [
        (include_str!("sam/functions.yaml"), include_str!("sam/functions.txt")),
        (include_str!("sam/apis.yaml"), include_str!("sam/apis.txt")),
        (include_str!("sam/sockets.yaml"), include_str!("sam/sockets.txt")),
        (include_str!("sam/machines.yaml"), include_str!("sam/machines.txt")),
        (include_str!("sam/graphql.yaml"), include_str!("sam/graphql.txt")),
        (include_str!("sam/connectors.yaml"), include_str!("sam/connectors.txt")),
    ] {
        let report = Project::of(template).report();
        assert_eq!(deployed(&report), Vec::from_iter(translated.lines()));
        let about_text = |problem: &&Json| !problem["code"].as_str().unwrap().contains("property");
        let mut problems = report["diagnostics"].as_array().unwrap().iter().filter(about_text);
        assert_eq!(problems.next(), None);
    }
}

#[test]
fn the_report_tells_written_from_generated() {
    let resources = function("Policies: [ReadOnlyAccess]", "").clean_report()["resources"].clone();
    assert_eq!(resources["F"]["type"], "AWS::Serverless::Function");
    assert_eq!(resources["F"]["resolved_type"], "AWS::Lambda::Function");
    assert_eq!(resources["F"].get("generated_by"), None);
    assert_eq!(resources["FRole"]["generated_by"], "F");
    assert_eq!(resources["FRole"]["properties"], json!({"Policies": ["ReadOnlyAccess"]}));
}

#[test]
fn a_name_that_is_not_generated_is_an_error() {
    let output = |properties: &str, value: &str| function(properties, &format!("Outputs: {{o: {{Value: {value}}}}}"));
    assert!(output("", "!GetAtt «FRoel».Arn").error("undeclared-resource").contains("Did you mean `FRole`?"));
    assert!(output("", "!GetAtt «FExecution».Arn").error("undeclared-resource").contains("SAM generates `FRole`"));
    output("Role: given", "!GetAtt «FRole».Arn").error("undeclared-resource");
    output("", "!Ref «F.Alias»").error("undeclared-parameter");
    assert!(output("", "!Ref «ServerlessRestApi»").error("undeclared-parameter").contains("without `RestApiId`"));
    let unhashed = output("AutoPublishAlias: live", "!Ref «FVersion»").error("undeclared-resource");
    assert!(unhashed.contains("Write `F.Version`"), "{unhashed}");
    for value in ["!Ref F.Version", "!Ref FVersion0123abcdef", "!Sub '${F.Version}'"] {
        assert_eq!(output("AutoPublishAlias: live", value).output(), "‹FVersion›");
    }
}

#[test]
fn names_follow_parameters_but_never_secrets() {
    let with = |declared: &str| {
        function(
            "AutoPublishAlias: !Ref A",
            &format!("Parameters: {{A: {{Type: String{declared}}}}}\nOutputs: {{o: {{Value: !Ref FAliasblue}}}}"),
        )
    };
    assert!(with(", Default: red").with("A", "blue").clean_report()["resources"]["FAliasblue"].is_object());
    assert!(with(", Default: red").analyze().has_errors());
    assert!(with("").clean_report()["resources"]["FAlias"].is_object());
    assert!(!with(", NoEcho: true").with("A", "hunter2go").report().to_string().contains("hunter2go"));
}

#[test]
fn an_implicit_api_exists_while_any_of_its_functions_does() {
    let route = |name: &str| {
        format!(
            "  {name}: {{Type: AWS::Serverless::Function, Condition: Is{name}, Properties: {{Events: {{E: {{Type: Api, Properties: {{Path: /{name}, Method: get}}}}}}}}}}\n"
        )
    };
    let text = format!(
        "Parameters: {{P: {{Type: String}}}}\nConditions: {{IsA: !Equals [!Ref P, a], IsB: !Equals [!Ref P, b]}}\nResources:\n{}{}",
        route("A"),
        route("B")
    );
    for (value, is_enabled) in [("a", true), ("b", true), ("c", false)] {
        let report = sam(&text).with("P", value).report();
        assert_eq!(report["resources"]["ServerlessRestApiProdStage"]["enabled"], is_enabled);
        assert_eq!(report["diagnostics"], json!([]));
    }
}

#[test]
fn cycles_are_told_in_terms_of_the_events() {
    let upload = "Events: {Up: {Type: S3, Properties: {Bucket: !Ref B, Events: created}}}";
    let read = format!("Policies: [{{S3ReadPolicy: {{BucketName: «!Ref B»}}}}], {upload}");
    let problem = function(&read, "  B: {Type: AWS::S3::Bucket}").error("cycle");
    assert!(problem.contains("`F` refers to `B` and the S3 event `Up` of `F`"), "{problem}");
    assert!(problem.contains("Give the bucket a `BucketName`"), "{problem}");
    function(upload, "  B: {Type: AWS::S3::Bucket}").clean_report();

    let get = "Events: {Get: {Type: HttpApi}}, Environment: {Variables: {API: «!Ref ServerlessHttpApi»}}";
    assert!(function(get, "").error("cycle").contains("requestContext"));
}

#[test]
fn what_sam_refuses_is_an_error() {
    let event = |event: &str| function(&format!("Events: {{{event}}}"), "");
    event("E: {Type: S3, Properties: {Bucket: «elsewhere», Events: created}}").error("sam");
    event("E: {Type: Api, Properties: {RestApiId: !Ref «Absent», Path: /, Method: get}}").error("sam");
    event("«E»: {Type: Api, Properties: {Path: /}}").error("sam");
    event("«every-day»: {Type: Schedule, Properties: {Schedule: daily}}").error("sam");
    assert!(event("E: {Type: «Shedule»}").expect(Severity::Warning, "sam").contains("Did you mean `Schedule`?"));
    function("«DeploymentPreference»: {Type: AllAtOnce}", "").error("sam");
    function("", "  «FRole»: {Type: Custom::Role}").error("sam");
    sam("Resources: {C: {Type: AWS::Serverless::Connector, Properties: {Source: {Id: «Absent»}}}}").error("sam");
}

#[test]
fn what_cannot_be_expanded_leaves_names_open() {
    let events = "Events: {Fn::Transform: {Name: AWS::Include, Parameters: {Location: events.yaml}}}";
    function(events, "Outputs: {o: {Value: !Sub '${FNightly} ${ServerlessRestApi}'}}").clean_report();
}

#[test]
fn a_local_application_is_a_nested_stack() {
    let parent = "Transform: AWS::Serverless-2016-10-31
Resources:
  Local: {Type: AWS::Serverless::Application, Properties: {Location: parts/child.yaml, Parameters: {In: hi}}}
  Published: {Type: AWS::Serverless::Application, Properties: {Location: {ApplicationId: id, SemanticVersion: 1.0.0}}}
Outputs: {o: {Value: !GetAtt Local.Outputs.Out}}";
    let child = "Parameters: {In: {Type: String}}\nResources: {A: {Type: T}}\nOutputs: {Out: {Value: !Sub '${In}!'}}";
    assert_eq!(Project::new(&[("main.yaml", parent), ("parts/child.yaml", child)]).output(), r#""hi!""#);
}

#[test]
fn what_many_resources_inherit_is_bounded() {
    let items = vec!["0"; 2000].join(",");
    let keys: Vec<String> = (0..1000).map(|index| format!("K{index}: {{}}")).collect();
    let api = format!("Metadata: {{a: [{items}]}}, Properties: {{ApiKeys: {{{}}}}}", keys.join(","));
    let analysis = sam(&format!("Resources: {{A: {{Type: AWS::Serverless::GraphQLApi, {api}}}}}")).analyze();
    assert!(analysis.diagnostics.iter().any(|problem| problem.message.starts_with("SAM generates more than")));
}
