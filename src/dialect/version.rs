//! A template's version: its syntax, the engine that reads it and, for HOT, the release.

use super::{Dialect, Release, Rules, aws, heat};
use crate::value::{Shape, Value};

pub const VERSION_KEYS: &[&str] = &["heat_template_version", "HeatTemplateFormatVersion", "AWSTemplateFormatVersion"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Version {
    /// Heat's own syntax.
    Hot(Release),
    /// CloudFormation's syntax under `HeatTemplateFormatVersion`.
    HeatCfn,
    /// `AWSTemplateFormatVersion` as Heat reads it.
    HeatAws,
    /// CloudFormation as AWS reads it.
    Aws,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum ParameterType {
    String,
    Number,
    Boolean,
    List,
    Json,
}

type Keys = &'static [&'static str];

/// The keywords of one syntax. Each list ends with its newest keys.
pub(super) struct Words {
    pub sections: Keys,
    pub resource_keys: Keys,
    pub output_keys: Keys,
    pub parameter_keys: Keys,
    pub parameter_types: &'static [(ParameterType, &'static str)],
    pub pseudo_parameters: Keys,
    pub deletion_policies: Keys,
}

impl Version {
    pub const NEWEST_HOT: Self = Self::Hot(Release::Wallaby);

    pub fn is_hot(self) -> bool {
        matches!(self, Self::Hot(_))
    }

    /// Whether it is HOT of this release or a later one.
    pub fn since(self, release: Release) -> bool {
        matches!(self, Self::Hot(own) if own >= release)
    }

    pub fn dialect(self) -> Dialect {
        if self == Self::Aws { Dialect::Aws } else { Dialect::Heat }
    }

    pub fn rules(self) -> &'static Rules {
        self.dialect().rules()
    }

    /// The latest version in the same syntax for the same engine.
    pub fn newest(self) -> Self {
        match self {
            Self::Hot(_) => Self::NEWEST_HOT,
            Self::HeatCfn | Self::HeatAws => Self::HeatAws,
            Self::Aws => Self::Aws,
        }
    }

    pub fn has_conditions(self) -> bool {
        matches!(self, Self::Aws | Self::HeatAws) || self.since(Release::Newton)
    }

    /// The key that declares this version.
    pub fn key(self) -> &'static str {
        match self {
            Self::Hot(_) => "heat_template_version",
            Self::HeatCfn => "HeatTemplateFormatVersion",
            Self::HeatAws | Self::Aws => "AWSTemplateFormatVersion",
        }
    }

    pub fn date(self) -> &'static str {
        match self {
            Self::Hot(release) => release.date(),
            Self::HeatCfn => "2012-12-12",
            Self::HeatAws | Self::Aws => "2010-09-09",
        }
    }

    /// The spelling for this version: HOT's, or CloudFormation's.
    pub fn word(self, hot: &'static str, cfn: &'static str) -> &'static str {
        if self.is_hot() { hot } else { cfn }
    }

    fn words(self) -> &'static Words {
        match self {
            Self::Hot(_) => &heat::HOT_WORDS,
            Self::HeatCfn | Self::HeatAws => &heat::CFN_WORDS,
            Self::Aws => &aws::WORDS,
        }
    }

    pub fn sections(self) -> Keys {
        without_newest(self.words().sections, usize::from(!self.has_conditions()))
    }

    pub fn resource_keys(self) -> Keys {
        // HOT got `external_id` together with `condition`.
        let too_new = if self.has_conditions() { 0 } else { 1 + usize::from(self.is_hot()) };
        without_newest(self.words().resource_keys, too_new)
    }

    pub fn output_keys(self) -> Keys {
        without_newest(self.words().output_keys, usize::from(!self.has_conditions()))
    }

    pub fn parameter_keys(self) -> Keys {
        without_newest(self.words().parameter_keys, usize::from(self.is_hot() && !self.since(Release::Queens)))
    }

    pub fn deletion_policies(self) -> Keys {
        let lower_case = if self.is_hot() && !self.since(Release::Newton) { 3 } else { 0 };
        without_newest(self.words().deletion_policies, lower_case)
    }

    pub fn parameter_types(self) -> &'static [(ParameterType, &'static str)] {
        self.words().parameter_types
    }

    /// Also knows the types that stand for things in an AWS account.
    pub fn parameter_type(self, name: &str) -> Option<ParameterType> {
        match self.parameter_types().iter().find(|(_, spelling)| *spelling == name) {
            Some((kind, _)) => Some(*kind),
            None if self == Self::Aws => aws::account_type(name),
            None => None,
        }
    }

    /// AWS fills in `{{resolve:...}}` while it deploys, so text that holds one is unknown.
    pub fn hide_dynamic_references(self, value: Value) -> Value {
        match value.as_str() {
            Some(text) if self.rules().has_dynamic_references && text.contains("{{resolve:") => {
                Value::unknown_shaped(text, Shape::Text)
            }
            _ => value,
        }
    }

    pub fn pseudo_parameters(self) -> Keys {
        self.words().pseudo_parameters
    }
}

fn without_newest(keys: Keys, count: usize) -> Keys {
    &keys[..keys.len() - count]
}
