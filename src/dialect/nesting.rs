//! Where a holder's properties keep the values for the template inside it.

use super::GroupKind;

/// The resource type that holds a CloudFormation-style nested stack.
pub const CFN_STACK_TYPE: &str = "AWS::CloudFormation::Stack";

/// For a type that names its template in a property: that property, and the one with the parameters' values.
pub fn stack_properties(type_name: &str) -> Option<&'static [&'static str; 2]> {
    match type_name {
        CFN_STACK_TYPE => Some(&["TemplateURL", "Parameters"]),
        "AWS::Serverless::Application" => Some(&["Location", "Parameters"]),
        "OS::Heat::Stack" => Some(&["template", "parameters"]),
        _ => None,
    }
}

/// The keys that lead from a holder's properties to what it passes. A template resource passes them all.
pub fn passed_path(type_name: &str) -> &'static [&'static str] {
    match stack_properties(type_name) {
        Some(keys) => &keys[1..],
        None => GroupKind::of(type_name).map_or(&[], GroupKind::member_properties_path),
    }
}
