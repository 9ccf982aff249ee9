use super::*;

const SITE: &str = "Parameters:
  Key: {Type: String, NoEcho: true, Default: Kq83hdPw0ZmxT61vBn47LsYe92}
Resources:
  Queue: {Type: AWS::SQS::Queue}
  BucketForTheUploadsOfVisitors: {Type: AWS::S3::Bucket, Properties: {BucketName: !Ref Key}}
  Data: {Type: AWS::CloudFormation::Stack, DependsOn: Queue, Properties: {TemplateURL: data.yaml}}
  Topic: {Type: AWS::SNS::Topic, DependsOn: [Data, BucketForTheUploadsOfVisitors]}
";
const DATA: &str = "Resources:
  Table:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: FREE
  Alarm: {Type: AWS::CloudWatch::Alarm, DependsOn: Table}
";
const CONSTRUCTS: &str = "Resources:
  Orderqueue1A2B3C4D: {Type: AWS::SQS::Queue, Metadata: {'aws:cdk:path': Site/Order queue/Resource}}
  WorkerRole5E6F7A8B:
    {Type: AWS::IAM::Role, DependsOn: Orderqueue1A2B3C4D, Metadata: {'aws:cdk:path': Site/Worker/Role/Resource}}
  Worker9C0D1E2F:
    {Type: AWS::Lambda::Function, DependsOn: WorkerRole5E6F7A8B, Metadata: {'aws:cdk:path': Site/Worker/Resource}}
";
const ROOT_EVENTS: &str = include_str!("logs/aws-root.json");
const NESTED_EVENTS: &str = include_str!("logs/aws-nested.json");
const BUCKET: &str = "BucketForTheUploadsOfVisitors";

fn site() -> Analysis {
    analysis(&[("site.yaml", SITE), ("data.yaml", DATA)])
}

#[test]
fn the_events_of_nested_stacks_are_joined_in_any_order() {
    let diagnosis = diagnose(&[ROOT_EVENTS, NESTED_EVENTS], Some(&site()));
    assert_eq!(diagnosis.operation().title(), "Creation of site failed after 12 s, and was rolled back");
    assert_eq!((causes(&diagnosis), diagnosis.operations.len()), (vec!["Data/Table"], 1));
    assert_eq!(diagnosis.causes[0].place.as_ref().unwrap().line, 5);
    assert_eq!(paths(&diagnosis, State::PassedOn), ["Data"]);
    assert_eq!(paths(&diagnosis, State::Cancelled), [BUCKET]);
    assert_eq!(paths(&diagnosis, State::RolledBack), ["Queue"]);
    assert_eq!(paths(&diagnosis, State::Blocked), ["Data/Alarm", "Topic"]);
    assert_eq!(diagnosis.rows[0].duration(), Some(2250));
    assert_eq!(diagnose(&[NESTED_EVENTS, ROOT_EVENTS, ROOT_EVENTS], Some(&site())), diagnosis);
    assert_eq!(diagnose(&[&[ROOT_EVENTS, "$ aws\n", NESTED_EVENTS].concat()], Some(&site())), diagnosis);
    assert!(!masked_log(NESTED_EVENTS, &site()).contains("resolved-by-aws"));
}

#[test]
fn yaml_tells_what_json_does() {
    let yaml = serde_yaml::to_string(&serde_json::from_str::<serde_json::Value>(ROOT_EVENTS).unwrap()).unwrap();
    let folded = yaml.replace(" was not successfully", "\n    was not successfully");
    for text in [folded, yaml.replace("\n  ", "\n\t")] {
        assert_eq!(diagnose(&[&text], Some(&site())), diagnose(&[ROOT_EVENTS], Some(&site())));
    }
}

#[test]
fn without_its_events_a_nested_stack_still_names_what_failed() {
    let diagnosis = diagnose(&[ROOT_EVENTS], Some(&site()));
    assert_eq!(causes(&diagnosis), ["Data/Table"]);
    assert!(has_note(&diagnosis, "does not look inside Data") && has_note(&diagnosis, "no reason for Data/Table"));
}

#[test]
fn a_list_of_resources_has_no_timeline() {
    let resource = |name: &str, status: &str, reason: &str| {
        serde_json::json!({
            "StackName": "site", "LogicalResourceId": name, "ResourceType": "AWS::SQS::Queue", "ResourceStatus": status,
            "ResourceStatusReason": reason, "Timestamp": "2026-03-01T10:00:00Z", "DriftInformation": {"Status": "x"},
        })
    };
    let resources =
        [resource(BUCKET, "CREATE_FAILED", "Resource creation cancelled"), resource("Queue", "CREATE_FAILED", "No")];
    let list = serde_json::json!({"StackResources": resources});
    for text in [format!("{list:#}"), serde_yaml::to_string(&list).unwrap()] {
        let diagnosis = diagnose(&[&text], Some(&site()));
        assert_eq!((causes(&diagnosis), diagnosis.span), (vec!["Queue"], 0));
        assert_eq!(paths(&diagnosis, State::Blocked), ["Data", "Topic"]);
    }
}

#[test]
fn sam_wraps_every_column() {
    let diagnosis = diagnose(&[include_str!("logs/sam.txt")], Some(&site()));
    assert_eq!(diagnosis.operation().title(), "Update of site failed, and was rolled back");
    assert_eq!(causes(&diagnosis), [BUCKET]);
    assert_eq!(diagnosis.causes[0].reason, "The name ****** is taken by another account");
    assert_eq!(paths(&diagnosis, State::Cancelled), ["Queue"]);
    assert_eq!(paths(&diagnosis, State::Blocked), ["Topic"]);
    assert!(has_note(&diagnosis, "no times"));
}

#[test]
fn the_cdk_has_only_the_time_of_day() {
    let diagnosis = diagnose(&[include_str!("logs/cdk.txt")], Some(&analysis(&[("site.yaml", CONSTRUCTS)])));
    assert_eq!(diagnosis.operation().title(), "Creation of Site failed after 16 s, and was rolled back");
    assert_eq!(diagnosis.critical_path, ["Orderqueue1A2B3C4D", "WorkerRole5E6F7A8B"]);
    assert_eq!(diagnosis.causes[0].reason, "Invalid principal (Service: Iam) | 400");
    assert_eq!(diagnosis.rows[1].title, "Worker/Role");
}

#[test]
fn in_a_terminal_the_cdk_shortens_names_and_puts_the_reason_below() {
    for name in ["Worker/Role", "WorkerRo...7A8B", "WorkerRole5E6F7A8B"] {
        let text = format!("[███·····] (1/4)\n\n4:03:43 PM | CREATE_FAILED  | AWS::IAM::Role | {name}\nDenied\n\nDone");
        let diagnosis = diagnose(&[&text], Some(&analysis(&[("site.yaml", CONSTRUCTS)])));
        assert_eq!((causes(&diagnosis), &*diagnosis.causes[0].reason), (vec!["WorkerRole5E6F7A8B"], "Denied"));
        assert_eq!(paths(&diagnosis, State::Blocked), ["Worker9C0D1E2F"]);
    }
}
