//! Versions of the language, and the words that each uses.

use serde::{Deserialize, Serialize};

/// Whose rules apply to a CloudFormation-style template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Heat,
    Aws,
}

/// HOT versions come last, oldest first, so `version >= Newton` implies HOT.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// CloudFormation as AWS reads it.
    Aws,
    /// `HeatTemplateFormatVersion`.
    HeatCfn,
    /// `AWSTemplateFormatVersion` as Heat reads it.
    HeatAws,
    Icehouse,
    Juno,
    Kilo,
    Liberty,
    Mitaka,
    Newton,
    Ocata,
    Pike,
    Queens,
    Rocky,
    Wallaby,
}

/// Each HOT version's date, and its release name where Heat accepts one.
pub static HOT_VERSIONS: &[(Version, &str, Option<&str>)] = &[
    (Version::Icehouse, "2013-05-23", None),
    (Version::Juno, "2014-10-16", None),
    (Version::Kilo, "2015-04-30", None),
    (Version::Liberty, "2015-10-15", None),
    (Version::Mitaka, "2016-04-08", None),
    (Version::Newton, "2016-10-14", Some("newton")),
    (Version::Ocata, "2017-02-24", Some("ocata")),
    (Version::Pike, "2017-09-01", Some("pike")),
    (Version::Queens, "2018-03-02", Some("queens")),
    (Version::Rocky, "2018-08-31", Some("rocky")),
    (Version::Wallaby, "2021-04-16", Some("wallaby")),
];

impl Version {
    pub fn is_hot(self) -> bool {
        self >= Self::Icehouse
    }

    pub fn dialect(self) -> Dialect {
        if self == Self::Aws { Dialect::Aws } else { Dialect::Heat }
    }

    pub fn has_conditions(self) -> bool {
        matches!(self, Self::Aws | Self::HeatAws) || self >= Self::Newton
    }

    /// The key that declares this version.
    pub fn key(self) -> &'static str {
        match self {
            Self::Aws | Self::HeatAws => "AWSTemplateFormatVersion",
            Self::HeatCfn => "HeatTemplateFormatVersion",
            _ => "heat_template_version",
        }
    }

    pub fn date(self) -> &'static str {
        let cfn = if self == Self::HeatCfn { "2012-12-12" } else { "2010-09-09" };
        HOT_VERSIONS.iter().find(|(version, ..)| *version == self).map_or(cfn, |(_, date, _)| date)
    }

    /// The spelling for this version: HOT's, or CloudFormation's.
    pub fn word(self, hot: &'static str, cfn: &'static str) -> &'static str {
        if self.is_hot() { hot } else { cfn }
    }

    #[rustfmt::skip]
    pub fn sections(self) -> &'static [&'static str] {
        const HOT: &[&str] = &["heat_template_version", "description", "parameter_groups", "parameters", "resources", "outputs", "conditions"];
        const CFN: &[&str] = &["AWSTemplateFormatVersion", "HeatTemplateFormatVersion", "Description", "Mappings", "Parameters", "Resources", "Outputs", "Conditions"];
        const AWS: &[&str] = &["AWSTemplateFormatVersion", "Description", "Metadata", "Transform", "Mappings", "Parameters", "Rules", "Conditions", "Resources", "Outputs", "Hooks"];
        self.keys(HOT, CFN, AWS, usize::from(!self.has_conditions()))
    }

    #[rustfmt::skip]
    pub fn resource_keys(self) -> &'static [&'static str] {
        const HOT: &[&str] = &["type", "properties", "metadata", "depends_on", "deletion_policy", "update_policy", "description", "external_id", "condition"];
        const CFN: &[&str] = &["Type", "Properties", "Metadata", "DependsOn", "DeletionPolicy", "UpdatePolicy", "Description", "Condition"];
        const AWS: &[&str] = &["Type", "Properties", "Metadata", "DependsOn", "DeletionPolicy", "UpdatePolicy", "UpdateReplacePolicy", "CreationPolicy", "Description", "Version", "Condition"];
        self.keys(HOT, CFN, AWS, if self.has_conditions() { 0 } else { 1 + usize::from(self.is_hot()) })
    }

    #[rustfmt::skip]
    pub fn output_keys(self) -> &'static [&'static str] {
        const HOT: &[&str] = &["value", "description", "condition"];
        const CFN: &[&str] = &["Value", "Description", "Condition"];
        const AWS: &[&str] = &["Value", "Description", "Export", "Condition"];
        self.keys(HOT, CFN, AWS, usize::from(!self.has_conditions()))
    }

    #[rustfmt::skip]
    pub fn parameter_keys(self) -> &'static [&'static str] {
        const HOT: &[&str] = &["type", "description", "default", "constraints", "hidden", "label", "immutable", "schema", "tags"];
        const CFN: &[&str] = &["Type", "Description", "Default", "NoEcho", "AllowedValues", "AllowedPattern", "MinLength", "MaxLength", "MinValue", "MaxValue", "ConstraintDescription", "Label"];
        self.keys(HOT, CFN, CFN, usize::from(self.is_hot() && self < Self::Queens))
    }

    #[rustfmt::skip]
    pub fn pseudo_parameters(self) -> &'static [&'static str] {
        const HOT: &[&str] = &["OS::stack_name", "OS::stack_id", "OS::project_id"];
        const CFN: &[&str] = &["AWS::StackName", "AWS::StackId", "AWS::Region"];
        const AWS: &[&str] = &["AWS::StackName", "AWS::StackId", "AWS::Region", "AWS::AccountId", "AWS::Partition", "AWS::URLSuffix", "AWS::NotificationARNs", "AWS::NoValue"];
        self.keys(HOT, CFN, AWS, 0)
    }

    /// Each list ends with its newest keys; `too_new` says how many this version lacks.
    fn keys(self, hot: Keys, cfn: Keys, aws: Keys, too_new: usize) -> Keys {
        let keys = match self {
            Self::Aws => aws,
            Self::HeatCfn | Self::HeatAws => cfn,
            _ => hot,
        };
        &keys[..keys.len() - too_new]
    }
}

type Keys = &'static [&'static str];
