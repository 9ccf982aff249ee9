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

/// `cdk deploy`'s lines, from `SECOND NAME STATUS [REASON]`.
fn cdk_lines(short: &str) -> String {
    let mut text = String::new();
    for line in short.lines() {
        let mut words = line.trim().splitn(4, ' ');
        let [second, name, status, reason] = [(); 4].map(|()| words.next().unwrap_or_default());
        let resource_type = if name == "site" { "AWS::CloudFormation::Stack" } else { "AWS::SQS::Queue" };
        text += &format!("site | 0/4 | 10:00:{second:0>2} | {status} | {resource_type} | {name} {reason}\n");
    }
    text
}

#[test]
fn the_critical_path_runs_through_a_resource_that_is_still_being_checked() {
    let template = "Resources:
  A: {Type: AWS::SQS::Queue}
  B: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref A}}
  C: {Type: AWS::SQS::Queue, DependsOn: B}";
    let text = cdk_lines(
        "0 site CREATE_IN_PROGRESS User Initiated
         0 A CREATE_IN_PROGRESS
         10 A CREATE_IN_PROGRESS Eventual consistency check initiated
         10 B CREATE_IN_PROGRESS
         20 B CREATE_COMPLETE
         20 C CREATE_IN_PROGRESS
         25 A CREATE_COMPLETE
         40 C CREATE_COMPLETE
         40 site CREATE_COMPLETE",
    );
    let diagnosis = diagnose(&[&text], Some(&analysis(&[("site.yaml", template)])));
    assert_eq!(diagnosis.critical_path, ["A", "B", "C"]);
    // Without its wait C ends at 20, and A's check still takes until 25.
    assert_eq!(Vec::from_iter(diagnosis.savings.iter().map(|it| (&*it.dependent, it.milliseconds))), [("C", 15_000)]);
}

#[test]
fn a_nested_stacks_events_alone_find_their_place_in_the_parents_template() {
    let diagnosis = diagnose(&[NESTED_EVENTS], Some(&site()));
    assert_eq!((causes(&diagnosis), diagnosis.operations.len()), (vec!["Data/Table"], 1));
    assert_eq!(diagnosis.causes[0].place.as_ref().unwrap().line, 5);
    assert_eq!(paths(&diagnosis, State::Blocked), ["Data/Alarm", "Topic"]);
    assert_eq!(paths(&diagnosis, State::Unknown), [BUCKET]);
    assert_eq!(diagnosis.critical_path, ["Data", "Data/Table"]);
    assert!(has_note(&diagnosis, "nested stack Data alone"));
    for own_template in [None, Some(&analysis(&[("data.yaml", DATA)]))] {
        assert_eq!(causes(&diagnose(&[NESTED_EVENTS], own_template)), ["Table"]);
    }
}

#[test]
fn sam_may_add_a_detail_to_a_status() {
    let wide = "CREATE_FAILED - VALIDATION_FAILED   AWS::SQS::Queue   Queue   No such key";
    let narrow = "\
CREATE_FAILED -     AWS::SQS::Queue     Queue               No such
VALIDATION_FAILED                                           key";
    for text in [wide, narrow] {
        let diagnosis = diagnose(&[&format!("CREATE_IN_PROGRESS   AWS::SQS::Queue   Queue   -\n{text}")], None);
        let cause = &diagnosis.causes[0];
        assert_eq!([&cause.path, &cause.status, &cause.reason], ["Queue", "CREATE_FAILED", "No such key"]);
    }
}

#[test]
fn logs_without_times_keep_the_order_in_which_they_were_given() {
    let earlier = "CREATE_IN_PROGRESS   AWS::CloudFormation::Stack   site   User Initiated
CREATE_COMPLETE      AWS::CloudFormation::Stack   site   -";
    let diagnosis = diagnose(&[earlier, include_str!("logs/sam.txt")], Some(&site()));
    assert_eq!((diagnosis.shown, causes(&diagnosis)), (1, vec![BUCKET]));
}

#[test]
fn text_and_table_output_are_refused_with_the_cure() {
    let text = "STACKEVENTS\t7\tQueue\t\tCREATE_FAILED\tAWS::SQS::Queue\tarn:aws:cloudformation:::stack/site/0\tsite";
    let table =
        "|    DescribeStackEvents    |\n||  LogicalResourceId |  Queue  ||\n||  ResourceStatus |  CREATE_FAILED  ||";
    for text in [text, table] {
        assert!(is_log(text));
        assert!(Log::read(&[("log", text)]).unwrap_err().contains("again with `--output json`"));
    }
}

#[test]
fn a_file_of_values_and_a_script_are_no_logs() {
    for text in [
        r#"{"Stacks": [{"StackName": "site", "StackStatus": "UPDATE_COMPLETE", "Parameters": []}]}"#,
        r#"{"ChangeSetName": "next", "Status": "CREATE_COMPLETE"}"#,
        "grep -E 'CREATE_FAILED|UPDATE_FAILED|DELETE_FAILED' events",
        "case $status in CREATE_FAILED | ROLLBACK_COMPLETE) exit 1;; esac",
    ] {
        assert!(!is_log(text), "{text}");
    }
}
