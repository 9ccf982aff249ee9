//! What `heatscope diff` says that an update of a CloudFormation stack does.

use serde_json::Value as Json;

use super::version;
use crate::command_line::run;

const STORE: &str = "Resources: {Events: {Type: AWS::Kinesis::Stream}}";
const KEY: &str = "KeySchema: [{AttributeName: id, KeyType: HASH}]";

fn diff(resources: &str, format: &str) -> String {
    let template = format!("Resources:\n  Calm: {{Type: AWS::SNS::Topic}}\n  {}", resources.replace("\n    ", "\n"));
    let files =
        [("old.yaml", version(&template, 0)), ("new.yaml", version(&template, 1)), ("store.yaml", STORE.into())];
    let files = files.each_ref().map(|(path, text)| (*path, text.as_bytes()));
    run(&files, &format!("diff old.yaml new.yaml --format {format}"), "").1
}

/// Each as `name: what`, from one of the JSON's lists.
fn listed(resources: &str, list: &str, key: &str) -> Vec<String> {
    let comparison: Json = serde_json::from_str(&diff(resources, "json")).unwrap();
    let items = comparison[list].as_array().unwrap().iter();
    let mut found: Vec<String> =
        items.filter_map(|item| Some(format!("{}: {}", item["name"].as_str()?, item[key].as_str()?))).collect();
    found.sort();
    found
}

#[test]
fn the_changed_property_decides() {
    for (resource, expected) in [
        ("SQS::Queue, Properties: {QueueName: «a|b»}", "replaced"),
        ("SQS::Queue, Properties: {QueueName: !Sub '${AWS::StackName}-«a|b»'}", "replaced"),
        ("SQS::Queue, Properties: {QueueName: '{{resolve:ssm:«a|b»}}'}", "may be replaced"),
        ("SQS::Queue, Properties: {DelaySeconds: «1|2», FifoQueue: «true|'true'»}", ""),
        ("EC2::Instance, Properties: {InstanceType: «t3.small|t3.large»}", "may be replaced"),
        ("OpenSearchService::Domain, Properties: {EncryptionAtRestOptions: {KmsKeyId: «a|b»}}", "may be replaced"),
        ("OpenSearchService::Domain, Properties: {AdvancedSecurityOptions: {AnonymousAuthEnabled: «true|false»}}", ""),
        ("SQS::Queue, Properties: {QueueName: a.fifo, FifoQueue: «false|true»}", "update refused"),
        ("SQS::Queue, Properties: {QueueName: «a|a.fifo», FifoQueue: «false|true»}", "replaced"),
        ("RDS::DBInstance, Properties: {DBInstanceIdentifier: a, Engine: «mysql|mariadb»}", "update may be refused"),
        ("«SQS::Queue|SNS::Topic»", "update refused"),
    ] {
        let found = listed(&format!("R: {{Type: AWS::{resource}}}"), "details", "effect");
        assert_eq!(found.join("").trim_start_matches("R: "), expected, "{resource}");
    }
}

#[test]
fn sams_types_count_as_what_they_deploy() {
    for (resource, expected) in [
        ("Serverless::SimpleTable, Properties: {PrimaryKey: {Name: «a|b», Type: String}}", "R: replaced"),
        ("«Serverless::SimpleTable|SQS::Queue»", "R: update refused"),
        ("«Serverless::SimpleTable|DynamoDB::Table»", "R: may be replaced"),
    ] {
        let resources = format!("R: {{Type: AWS::{resource}}}\nTransform: AWS::Serverless-2016-10-31");
        assert_eq!(listed(&resources, "details", "effect"), [expected], "{resource}");
    }
}

#[test]
fn a_replacement_reaches_what_refers_to_it() {
    let resources = "Queue: {Type: AWS::SQS::Queue, Properties: {QueueName: «a|b»}}
      Feed: {Type: AWS::Lambda::EventSourceMapping, Properties: {FunctionName: f, EventSourceArn: !GetAtt Queue.Arn}}
      Note: {Type: AWS::SSM::Parameter, Properties: {Type: String, Value: !Sub 'at ${Queue}'}}
      Other: {Type: AWS::SSM::Parameter, Properties: {Type: String, Value: !Ref Calm}}";
    assert_eq!(listed(resources, "details", "effect"), ["Feed: replaced", "Note: updated in place", "Queue: replaced"]);
}

#[test]
fn a_new_cycle_replaces_nothing_that_only_follows_it() {
    let resources =
        "Feed: {Type: AWS::Lambda::EventSourceMapping, Properties: {FunctionName: f, EventSourceArn: !Ref Late}}
      Late: {Type: AWS::SQS::Queue, DependsOn: A}
      A: {Type: AWS::SQS::Queue, DependsOn: B}
      B: {Type: AWS::SQS::Queue«|, DependsOn: A»}";
    assert_eq!(listed(resources, "details", "effect"), [""; 0]);
}

#[test]
fn data_is_lost_unless_the_right_policy_keeps_it() {
    let renamed = format!("Type: AWS::DynamoDB::Table, Properties: {{{KEY}, TableName: «a|b»}}");
    for (resource, expected) in [
        (format!("R: {{{renamed}}}"), "data will be lost"),
        (format!("R: {{{renamed}, DeletionPolicy: Retain}}"), "data will be lost"),
        (format!("R: {{{renamed}«|, UpdateReplacePolicy: Retain»}}"), ""),
        ("«R: {Type: AWS::SQS::Queue, UpdateReplacePolicy: Retain}|»".into(), "data will be lost"),
        ("«R: {Type: AWS::EC2::Volume, DeletionPolicy: Snapshot}|»".into(), ""),
        ("«R: {Type: AWS::RDS::DBCluster}|»".into(), ""),
        ("«R: {Type: AWS::RDS::DBCluster, DeletionPolicy: Delete}|»".into(), "data will be lost"),
        ("«R: {Type: AWS::S3::Bucket}|»".into(), "data may be lost"),
        ("«R: {Type: AWS::SNS::Topic}|»".into(), ""),
        ("«R: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: store.yaml}}|»".into(), "data will be lost"),
    ] {
        assert_eq!(
            listed(&resource, "data_loss", "message").join("").trim_start_matches("R: "),
            expected,
            "{resource}"
        );
    }
}

#[test]
fn every_format_says_first_that_data_is_lost() {
    let resource = "Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: «a|b»}}";
    for format in ["text", "markdown"] {
        let text = diff(resource, format).replace(['*', '`'], "");
        assert_eq!(
            text.lines().nth(2),
            Some("Data will be lost: Jobs is replaced, and no UpdateReplacePolicy keeps it.")
        );
    }
    assert!(diff(resource, "json").starts_with("{\n  \"data_loss\": [\n"));
    assert!(diff(resource, "svg").split("<text").nth(1).unwrap().contains("Data will be lost: Jobs"));
}
