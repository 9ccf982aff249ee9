//! OpenStack Heat: its rules, and its words in HOT and in CloudFormation's syntax.

mod functions;
mod groups;
mod release;

pub(super) use self::functions::FUNCTIONS;
pub use self::groups::GroupKind;
pub use self::release::{RELEASES, Release};
use super::ParameterType::{Boolean, Json, List, Number, String};
use super::version::Words;
use super::{Rules, aws};

pub(super) static RULES: Rules = Rules {
    name: "heat",
    label: "Heat",
    needs_version_line: true,
    has_plain_names: false,
    has_transforms: false,
    reads_short_tags: false,
    takes_empty_fields: false,
    refuses_stray_output_keys: false,
    refuses_unsuited_constraints: true,
    has_java_patterns: false,
    most_operands: usize::MAX,
    has_mapping_defaults: false,
    scalars_are_text: false,
    has_dynamic_references: false,
    evaluates_every_argument: false,
    has_attribute_paths: true,
    selects_leniently: true,
    encodes_base64: false,
    checks_every_branch: false,
    evaluates_fields_together: false,
    skips_disabled_prerequisites: true,
    has_plugins: true,
    has_environments: true,
    type_wanted: "a type's name or a template's path",
    how_to_pass: "Pass it as a property, or set it under `parameter_defaults` in an environment.",
    how_to_use_value: "Remove it. To reach a nested template, set it under `parameter_defaults`.",
    part_names: &[],
};

#[rustfmt::skip]
pub(super) static HOT_WORDS: Words = Words {
    sections: &["heat_template_version", "description", "parameter_groups", "parameters", "resources", "outputs", "conditions"],
    resource_keys: &["type", "properties", "metadata", "depends_on", "deletion_policy", "update_policy", "description", "external_id", "condition"],
    output_keys: &["value", "description", "condition"],
    parameter_keys: &["type", "description", "default", "constraints", "hidden", "label", "immutable", "schema", "tags"],
    parameter_types: &[(String, "string"), (Number, "number"), (List, "comma_delimited_list"), (Boolean, "boolean"), (Json, "json")],
    pseudo_parameters: &["OS::stack_name", "OS::stack_id", "OS::project_id"],
    deletion_policies: &["Delete", "Retain", "Snapshot", "delete", "retain", "snapshot"],
};

#[rustfmt::skip]
pub(super) static CFN_WORDS: Words = Words {
    sections: &["AWSTemplateFormatVersion", "HeatTemplateFormatVersion", "Description", "Mappings", "Parameters", "Resources", "Outputs", "Conditions"],
    resource_keys: &["Type", "Properties", "Metadata", "DependsOn", "DeletionPolicy", "UpdatePolicy", "Description", "Condition"],
    output_keys: &["Value", "Description", "Condition"],
    parameter_keys: aws::WORDS.parameter_keys,
    parameter_types: &[(String, "String"), (Number, "Number"), (List, "CommaDelimitedList"), (Boolean, "Boolean"), (Json, "Json")],
    pseudo_parameters: &["AWS::StackName", "AWS::StackId", "AWS::Region"],
    deletion_policies: &["Delete", "Retain", "Snapshot"],
};

pub const ENVIRONMENT_SECTIONS: &[&str] = &[
    "parameters",
    "parameter_defaults",
    "resource_registry",
    "parameter_merge_strategies",
    "encrypted_param_names",
    "event_sinks",
];
