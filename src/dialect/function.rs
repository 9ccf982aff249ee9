//! The intrinsic functions, and the versions that have each.

use std::sync::LazyLock;

use super::Release::{self, Icehouse, Juno, Liberty};
use super::{Version, aws, heat};
use crate::source::HashMap;
use Function as F;

/// What a call does. Spellings with one meaning share a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    GetParam,
    /// `Ref` to anything but a resource.
    ParameterRef,
    GetResource,
    GetAttr,
    GetFile,
    ResourceFacade,
    /// A condition by name.
    Condition,
    /// `[condition, then, else]`; from Wallaby on, `else` may be missing.
    If,
    Equals,
    Not,
    And,
    Or,
    Contains,
    Join,
    Split,
    StrSplit,
    StrReplace,
    StrReplaceStrict,
    StrReplaceVeryStrict,
    /// `Fn::Replace`: `[params, template]`.
    Replace,
    /// `[text, variables]`.
    Sub,
    Digest,
    MakeUrl,
    Base64,
    Select,
    Filter,
    Repeat,
    ListConcat,
    ListConcatUnique,
    MapMerge,
    MapReplace,
    MemberListToMap,
    FindInMap,
    Yaql,
    GetAzs,
    Cidr,
    Length,
    ToJsonString,
    /// `Fn::Contains`: `[list, item]`.
    ListContains,
    EachMemberEquals,
    EachMemberIn,
    /// Answered by the cloud: imports, macros and look-ups in an account.
    External,
}

/// One name of a function.
#[derive(Debug)]
pub struct Spelling {
    pub name: &'static str,
    pub function: Function,
    /// How it is written, for hints and completion.
    pub usage: &'static str,
    /// The HOT release that added it, as a value and inside conditions.
    hot_since: Option<Release>,
    hot_condition_since: Option<Release>,
    /// The HOT release from which it is an error.
    hot_removed: Option<Release>,
    /// The CloudFormation-style versions that have it, as a value and inside conditions.
    cfn: &'static [Version],
    cfn_condition: &'static [Version],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Availability {
    Available,
    /// Not a function in this version: the engine keeps the map as data.
    Data,
    Removed,
    NotInConditions,
}

impl Spelling {
    pub fn all() -> impl Iterator<Item = &'static Spelling> + Clone {
        heat::FUNCTIONS.iter().chain(SHARED).chain(aws::FUNCTIONS)
    }

    pub fn named(name: &str) -> Option<&'static Spelling> {
        // Nearly every key of a template is asked about.
        static BY_NAME: LazyLock<HashMap<&str, &Spelling>> =
            LazyLock::new(|| Spelling::all().map(|spelling| (spelling.name, spelling)).collect());
        BY_NAME.get(name).copied()
    }

    pub fn availability(&self, version: Version, in_condition: bool) -> Availability {
        let reached = |since: Option<Release>| since.is_some_and(|since| version.since(since));
        let as_value = reached(self.hot_since) || self.cfn.contains(&version);
        let as_condition = reached(self.hot_condition_since) || self.cfn_condition.contains(&version);
        match (in_condition, as_value, as_condition) {
            _ if reached(self.hot_removed) => Availability::Removed,
            (true, _, true) | (false, true, _) => Availability::Available,
            (true, true, false) => Availability::NotInConditions,
            _ => Availability::Data,
        }
    }

    /// The first HOT release in which it works in this place.
    pub fn hot_release_for(&self, in_condition: bool) -> Option<Release> {
        if in_condition { self.hot_condition_since } else { self.hot_since }
    }

    pub(super) const fn hot(self, since: Release) -> Self {
        Self { hot_since: Some(since), ..self }
    }

    pub(super) const fn hot_condition(self, since: Release) -> Self {
        Self { hot_condition_since: Some(since), ..self }
    }

    pub(super) const fn hot_until(self, removed: Release) -> Self {
        Self { hot_since: Some(Icehouse), hot_removed: Some(removed), ..self }
    }

    pub(super) const fn cfn(self, cfn: &'static [Version], cfn_condition: &'static [Version]) -> Self {
        Self { cfn, cfn_condition, ..self }
    }
}

/// A function that no version has yet.
pub(super) const fn spelling(name: &'static str, function: Function, usage: &'static str) -> Spelling {
    Spelling {
        name,
        function,
        usage,
        hot_since: None,
        hot_condition_since: None,
        hot_removed: None,
        cfn: &[],
        cfn_condition: &[],
    }
}

pub(super) const AWS: &[Version] = &[Version::Aws];
const EVERY_CFN: &[Version] = &[Version::HeatCfn, Version::HeatAws, Version::Aws];
const WITH_CONDITIONS: &[Version] = &[Version::HeatAws, Version::Aws];

/// CloudFormation's functions that both engines have.
#[rustfmt::skip]
static SHARED: &[Spelling] = &[
    spelling("Ref", F::ParameterRef, "parameter or resource").hot_until(Juno).cfn(EVERY_CFN, WITH_CONDITIONS),
    spelling("Fn::GetAtt", F::GetAttr, "[resource, attribute]").cfn(EVERY_CFN, &[]),
    spelling("Fn::FindInMap", F::FindInMap, "[mapping, key, key]").cfn(EVERY_CFN, WITH_CONDITIONS),
    spelling("Fn::GetAZs", F::GetAzs, "region").hot_until(Juno).cfn(EVERY_CFN, AWS),
    spelling("Fn::Select", F::Select, "[index, list]").hot_until(Liberty).cfn(EVERY_CFN, AWS),
    spelling("Fn::Join", F::Join, "[delimiter, list]").hot_until(Juno).cfn(EVERY_CFN, AWS),
    spelling("Fn::Split", F::Split, "[delimiter, text]").hot_until(Juno).cfn(EVERY_CFN, AWS),
    spelling("Fn::Base64", F::Base64, "text").hot_until(Juno).cfn(EVERY_CFN, AWS),
    spelling("Fn::If", F::If, "[condition, value if true, value if false]").cfn(WITH_CONDITIONS, AWS),
    spelling("Fn::Equals", F::Equals, "[value, value]").cfn(&[], WITH_CONDITIONS),
    spelling("Fn::Not", F::Not, "[condition]").cfn(&[], WITH_CONDITIONS),
    spelling("Fn::And", F::And, "[condition, condition, ...]").cfn(&[], WITH_CONDITIONS),
    spelling("Fn::Or", F::Or, "[condition, condition, ...]").cfn(&[], WITH_CONDITIONS),
];
