//! AWS's types as the worker loads them: by service, and with nothing false said meanwhile.

use std::rc::Rc;

use heatscope::service::addons::{Addon, Loaded};
use heatscope::service::baseline::Baseline;
use heatscope::service::changes::GetChanges;
use heatscope::service::workspace::{Workspace, changes};
use heatscope::service::{Query, Service};

const WHOLE: &[u8] = include_bytes!("../../src/catalog/aws-types.bin");

fn open(text: &str) -> Service {
    let workspace = Workspace::of_text(text);
    let mut service = Service::default();
    service.update(true, changes(&Default::default(), &workspace.files), Some(workspace.request));
    service
}

/// Supplies what is wanted now, and gives the names of those parts.
fn load(service: &mut Service) -> Vec<&'static str> {
    let Some(Addon::AwsTypes(parts)) = service.take_wanted_addons().pop() else { return Vec::new() };
    let loaded = parts.iter().map(|part| (part.name, WHOLE[part.bytes.clone()].to_vec())).collect();
    assert!(service.supply(Addon::AwsTypes(parts.clone()), Some(Loaded::AwsTypes(loaded))));
    parts.iter().map(|part| part.name).collect()
}

fn codes(service: &Service) -> Vec<&'static str> {
    service.current().diagnostics.iter().map(|problem| problem.code.name).collect()
}

#[test]
fn only_the_services_in_use_are_loaded() {
    let mut service =
        open("Resources: {A: {Type: AWS::SQS::Qeue}, B: {Type: AWS::IAM::Role}, C: {Type: Custom::Thing}}");
    assert!(codes(&service).is_empty());
    assert_eq!(load(&mut service), ["IAM", "SQS"]);
    assert_eq!(codes(&service), ["missing-property"]);
    assert_eq!(load(&mut service), ["names"]);
    assert_eq!(codes(&service), ["unknown-type", "missing-property"]);
    assert!(load(&mut service).is_empty());
}

#[test]
fn a_comparison_says_when_it_lacks_a_type() {
    let mut service = open("Resources: {A: {Type: AWS::SNS::Topic}}");
    assert_eq!(load(&mut service), ["SNS"]);
    let old = Workspace::of_text("Resources: {A: {Type: AWS::SNS::Topic}, Jobs: {Type: AWS::SQS::Queue}}");
    let baseline = Baseline { label: "old".into(), files: old.files, request: old.request, same_values: true };
    service.set_baseline(Some(Rc::new(baseline)));
    let list = GetChanges(10).answer(&mut service).unwrap();
    assert!(list.losses.is_empty() && list.notices[0].contains("not loaded"));
    assert_eq!(load(&mut service), ["SQS"]);
    let list = GetChanges(10).answer(&mut service).unwrap();
    assert!(list.losses[0].starts_with("Data will be lost: `Jobs`") && list.notices.is_empty());
}
