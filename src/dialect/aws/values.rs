//! How AWS sees values: parameter types of its own, pseudo parameters, and text for every scalar.

use crate::dialect::ParameterType;
use crate::source::Named;
use crate::value::{Shape, Value, python};

/// Not a value, but a way to write nothing.
pub const NO_VALUE: &str = "AWS::NoValue";

/// The parameter types for one thing in an account.
pub const ACCOUNT_TYPES: [&str; 11] = [
    "AWS::EC2::AvailabilityZone::Name",
    "AWS::EC2::Image::Id",
    "AWS::EC2::Instance::Id",
    "AWS::EC2::KeyPair::KeyName",
    "AWS::EC2::SecurityGroup::GroupName",
    "AWS::EC2::SecurityGroup::Id",
    "AWS::EC2::Subnet::Id",
    "AWS::EC2::VPC::Id",
    "AWS::EC2::Volume::Id",
    "AWS::Route53::HostedZone::Id",
    "AWS::SSM::Parameter::Name",
];

/// For a type that stands for things in an account, such as `List<AWS::EC2::Subnet::Id>`.
pub fn account_type(name: &str) -> Option<ParameterType> {
    if name.starts_with("List<") {
        return Some(ParameterType::List);
    }
    name.starts_with("AWS::").then_some(ParameterType::String)
}

/// Whether a parameter of this type is given a key, and gets what the parameter store has under it.
pub fn is_ssm_type(name: &str) -> bool {
    name.starts_with("AWS::SSM::Parameter::Value")
}

/// To AWS every scalar is text: `true` is `"true"` and `1` is `"1"`.
pub fn as_text(value: &Value) -> Value {
    match value.as_list() {
        Some(items) => Value::list(items.iter().map(as_text)),
        None if value.as_number().is_some() => python::json(value).into(),
        None => value.clone(),
    }
}

/// What the user has set, or what follows from the region.
pub fn pseudo_value(name: &str, set: &Named<Value>) -> Value {
    let is_list = name == "AWS::NotificationARNs";
    let partition = set.get("AWS::Region").and_then(Value::as_str).and_then(partition_of);
    match (set.get(name).and_then(Value::as_str), partition) {
        (Some(text), _) if is_list => Value::list(text.split_terminator(',').map(Value::from)),
        (Some(text), _) => text.into(),
        (None, Some((partition, _))) if name == "AWS::Partition" => partition.into(),
        (None, Some((_, suffix))) if name == "AWS::URLSuffix" => suffix.into(),
        _ => Value::unknown_shaped(&format!("‹{name}›"), if is_list { Shape::Any } else { Shape::Text }),
    }
}

/// The partition's name, and how its addresses end.
fn partition_of(region: &str) -> Option<(&'static str, &'static str)> {
    match region.split('-').collect::<Vec<_>>()[..] {
        ["cn", ..] => Some(("aws-cn", "amazonaws.com.cn")),
        ["us", "gov", ..] => Some(("aws-us-gov", "amazonaws.com")),
        [area, _, _] if area.len() == 2 && !region.contains("iso") => Some(("aws", "amazonaws.com")),
        _ => None,
    }
}
