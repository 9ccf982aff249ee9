//! What differs between Heat and AWS. Code elsewhere asks for a [`Rules`] field or a word, not for which one it is.
//!
//! `heat` and `aws` each hold one engine's rules, words and functions.

pub mod aws;
pub mod detect;
mod function;
pub mod heat;
mod nesting;
mod version;

use serde::{Deserialize, Serialize};

pub use self::function::{Availability, Function, Spelling};
pub use self::heat::{GroupKind, Release};
pub use self::nesting::{CFN_STACK_TYPE, passed_path, stack_properties};
pub use self::version::{ParameterType, VERSION_KEYS, Version};

/// Whose rules apply to a template. HOT is always Heat's; a CloudFormation-style template may be meant for either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// OpenStack Heat.
    #[default]
    Heat,
    /// AWS CloudFormation.
    Aws,
}

impl Dialect {
    pub(crate) const ALL: [Self; 2] = [Self::Heat, Self::Aws];

    pub(crate) fn rules(self) -> &'static Rules {
        match self {
            Self::Heat => &heat::RULES,
            Self::Aws => &aws::RULES,
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.rules().name == name)
    }
}

/// How one engine treats a template.
pub struct Rules {
    /// On the command line and in stored work.
    pub name: &'static str,
    /// For people.
    pub label: &'static str,
    /// Whether a template must say which version it is written in.
    pub needs_version_line: bool,
    /// Whether a name may hold only letters and digits.
    pub has_plain_names: bool,
    /// Whether macros and loops may rewrite a template before it is read.
    pub has_transforms: bool,
    /// Whether `!Ref a` and `!GetAtt a.b` may be written.
    pub reads_short_tags: bool,
    /// Whether a resource's field may be null, and its metadata anything at all.
    pub takes_empty_fields: bool,
    /// Whether an unknown key in an output is an error.
    pub refuses_stray_output_keys: bool,
    /// Whether a constraint that does not apply to its parameter's type is an error.
    pub refuses_unsuited_constraints: bool,
    /// Whether a pattern is in Java's syntax rather than Python's.
    pub has_java_patterns: bool,
    /// Of `and` and `or`.
    pub most_operands: usize,
    /// Whether `Fn::FindInMap` takes a fourth item with a `DefaultValue`.
    pub has_mapping_defaults: bool,
    /// Whether `1` is `"1"` and `true` is `"true"`. Constraints then apply to each item of a list.
    pub scalars_are_text: bool,
    /// Whether `{{resolve:...}}` is filled in during deployment.
    pub has_dynamic_references: bool,
    /// Whether a delimiter, and the resource that `Ref` names, may come from a function.
    pub evaluates_every_argument: bool,
    /// Whether keys may follow an attribute, each of which must be text or an index.
    pub has_attribute_paths: bool,
    /// Whether `Fn::Select` takes maps, JSON text and any index, and gives empty text for a miss.
    pub selects_leniently: bool,
    /// Whether `Fn::Base64` changes its text.
    pub encodes_base64: bool,
    /// Whether names and forms must be right on untaken branches too. Otherwise disabled resources are only parsed.
    pub checks_every_branch: bool,
    /// Whether metadata and policies are evaluated like properties, and so may wait for other resources.
    pub evaluates_fields_together: bool,
    /// Whether `depends_on` may name a resource that is turned off.
    pub skips_disabled_prerequisites: bool,
    /// Whether Heat's resource types, its client and its limits apply: the catalogue, implicit edges, validation.
    pub has_plugins: bool,
    /// Whether a registry maps types to templates, and `parameter_defaults` reach nested ones.
    pub has_environments: bool,
    /// What a resource's type must be.
    pub type_wanted: &'static str,
    /// For a nested template's parameter that gets no value.
    pub how_to_pass: &'static str,
    /// For a value that the root does not declare.
    pub how_to_use_value: &'static str,
    /// The parts of a definition that it does not call what HOT calls them.
    pub part_names: &'static [(&'static str, &'static str)],
}
