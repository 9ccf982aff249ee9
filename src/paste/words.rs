//! The language's own keywords, in HOT's spelling and in CloudFormation's.

use super::lines::Line;
use crate::dialect::{Spelling, Version};

const NEWEST: [Version; 3] = [Version::NEWEST_HOT, Version::Aws, Version::HeatAws];

/// A section that declares things by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Parameters,
    Conditions,
    Resources,
    Outputs,
}

impl Section {
    pub const ALL: [Self; 4] = [Self::Parameters, Self::Conditions, Self::Resources, Self::Outputs];

    /// What it declares.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Parameters => "parameter",
            Self::Conditions => "condition",
            Self::Resources => "resource",
            Self::Outputs => "output",
        }
    }

    pub(super) fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|section| key.strip_suffix('s').is_some_and(|noun| is(noun, section.noun())))
    }

    /// Whether a key may stand directly under a name in this section.
    pub(super) fn has_keyword(self, key: &str) -> bool {
        NEWEST.into_iter().any(|version| match self {
            Self::Parameters => version.parameter_keys().contains(&key),
            Self::Resources => version.resource_keys().contains(&key),
            Self::Outputs => version.output_keys().contains(&key),
            Self::Conditions => Spelling::named(key).is_some(),
        })
    }
}

pub(super) fn template_sections() -> Vec<&'static str> {
    NEWEST.into_iter().flat_map(Version::sections).copied().collect()
}

/// Whether a key is this keyword in either spelling: `depends_on` or `DependsOn`.
pub(super) fn is(key: &str, hot: &str) -> bool {
    let capitalised = || {
        let parts = hot.split('_').flat_map(|part| part.bytes().enumerate());
        parts.map(|(index, byte)| if index == 0 { byte.to_ascii_uppercase() } else { byte })
    };
    key == hot || key.bytes().eq(capitalised())
}

/// What follows this keyword, if the line starts with it.
pub(super) fn value_of<'a>(line: Line<'a>, hot: &str) -> Option<&'a str> {
    line.entry().filter(|(key, _)| is(key, hot)).map(|(_, value)| value)
}
