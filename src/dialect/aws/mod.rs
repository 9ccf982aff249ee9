//! AWS CloudFormation: its rules, words and functions. `expand` has its transforms.

pub(crate) mod samconfig;
mod sub;
pub mod value_files;
mod values;

pub use self::sub::{SubPiece, sub_pieces};
pub use self::values::{ACCOUNT_TYPES, NO_VALUE, account_type, as_text, is_ssm_type, pseudo_value};
use super::ParameterType::{List, Number, String};
use super::function::{AWS, spelling};
use super::version::Words;
use super::{Function as F, Rules, Spelling};

pub(super) static RULES: Rules = Rules {
    name: "aws",
    label: "AWS",
    needs_version_line: false,
    has_plain_names: true,
    has_transforms: true,
    reads_short_tags: true,
    takes_empty_fields: true,
    refuses_stray_output_keys: true,
    refuses_unsuited_constraints: false,
    has_java_patterns: true,
    most_operands: 10,
    has_mapping_defaults: true,
    scalars_are_text: true,
    has_dynamic_references: true,
    evaluates_every_argument: true,
    has_attribute_paths: false,
    selects_leniently: false,
    encodes_base64: true,
    checks_every_branch: true,
    evaluates_fields_together: true,
    skips_disabled_prerequisites: false,
    has_plugins: false,
    has_environments: false,
    type_wanted: "a type's name",
    how_to_pass: "Pass it under `Parameters`.",
    how_to_use_value: "Remove it, or declare it under `Parameters`.",
    part_names: &PART_NAMES,
};

#[rustfmt::skip]
pub(super) static WORDS: Words = Words {
    sections: &["AWSTemplateFormatVersion", "Description", "Metadata", "Transform", "Mappings", "Parameters", "Rules", "Conditions", "Resources", "Outputs", "Hooks"],
    resource_keys: &["Type", "Properties", "Metadata", "DependsOn", "DeletionPolicy", "UpdatePolicy", "UpdateReplacePolicy", "CreationPolicy", "Description", "Version", "Condition"],
    output_keys: &["Value", "Description", "Export", "Condition"],
    parameter_keys: &["Type", "Description", "Default", "NoEcho", "AllowedValues", "AllowedPattern", "MinLength", "MaxLength", "MinValue", "MaxValue", "ConstraintDescription", "Label"],
    parameter_types: &[(String, "String"), (Number, "Number"), (List, "CommaDelimitedList")],
    pseudo_parameters: &["AWS::StackName", "AWS::StackId", "AWS::Region", "AWS::AccountId", "AWS::Partition", "AWS::URLSuffix", "AWS::NotificationARNs", "AWS::NoValue"],
    deletion_policies: &["Delete", "Retain", "Snapshot", "RetainExceptOnCreate"],
};

/// The parts of a definition, as HOT and as AWS name them.
#[rustfmt::skip]
const PART_NAMES: [(&str, &str); 20] = [
    ("properties", "Properties"), ("metadata", "Metadata"), ("depends_on", "DependsOn"), ("condition", "Condition"),
    ("deletion_policy", "DeletionPolicy"), ("update_policy", "UpdatePolicy"), ("creation_policy", "CreationPolicy"),
    ("update_replace_policy", "UpdateReplacePolicy"), ("type", "Type"), ("default", "Default"), ("hidden", "NoEcho"),
    ("description", "Description"), ("value", "Value"), ("export", "Export"),
    ("constraints.range.min", "MinValue"), ("constraints.range.max", "MaxValue"),
    ("constraints.length.min", "MinLength"), ("constraints.length.max", "MaxLength"),
    ("constraints.allowed_values", "AllowedValues"), ("constraints.allowed_pattern", "AllowedPattern"),
];

/// The functions that only AWS has.
#[rustfmt::skip]
pub(super) static FUNCTIONS: &[Spelling] = &[
    spelling("Condition", F::Condition, "name").cfn(&[], AWS),
    spelling("Fn::Sub", F::Sub, "text, or [text, {name: value}]").cfn(AWS, AWS),
    spelling("Fn::Cidr", F::Cidr, "[block, count, host bits]").cfn(AWS, AWS),
    spelling("Fn::Length", F::Length, "list").cfn(AWS, AWS),
    spelling("Fn::ToJsonString", F::ToJsonString, "map or list").cfn(AWS, AWS),
    spelling("Fn::ImportValue", F::External, "export name").cfn(AWS, &[]),
    spelling("Fn::GetStackOutput", F::External, "{StackName: name, OutputName: name}").cfn(AWS, &[]),
    spelling("Fn::Transform", F::External, "{Name: macro, Parameters: {name: value}}").cfn(AWS, AWS),
    spelling("Fn::Contains", F::ListContains, "[list, text]").cfn(&[], AWS),
    spelling("Fn::EachMemberEquals", F::EachMemberEquals, "[list, text]").cfn(&[], AWS),
    spelling("Fn::EachMemberIn", F::EachMemberIn, "[list, allowed list]").cfn(&[], AWS),
    spelling("Fn::RefAll", F::External, "parameter type").cfn(&[], AWS),
    spelling("Fn::ValueOf", F::External, "[parameter, attribute]").cfn(&[], AWS),
    spelling("Fn::ValueOfAll", F::External, "[parameter type, attribute]").cfn(&[], AWS),
];
