//! The intrinsic functions, and the versions that have each.

use std::sync::LazyLock;

use super::Version::{self, *};
use crate::source::HashMap;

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
    /// The HOT version that added it, as a value and inside conditions.
    pub hot_since: Option<Version>,
    hot_condition_since: Option<Version>,
    /// The HOT version from which it is an error.
    hot_removed: Option<Version>,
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
    pub fn named(name: &str) -> Option<&'static Spelling> {
        // Nearly every key of a template is asked about.
        static BY_NAME: LazyLock<HashMap<&str, &Spelling>> =
            LazyLock::new(|| SPELLINGS.iter().map(|spelling| (spelling.name, spelling)).collect());
        BY_NAME.get(name).copied()
    }

    pub fn availability(&self, version: Version, in_condition: bool) -> Availability {
        let reached = |since: Option<Version>| version.is_hot() && since.is_some_and(|since| version >= since);
        let as_value = reached(self.hot_since) || self.cfn.contains(&version);
        let as_condition = reached(self.hot_condition_since) || self.cfn_condition.contains(&version);
        match (in_condition, as_value, as_condition) {
            _ if reached(self.hot_removed) => Availability::Removed,
            (true, _, true) | (false, true, _) => Availability::Available,
            (true, true, false) => Availability::NotInConditions,
            _ => Availability::Data,
        }
    }

    /// The first HOT version in which it works in this place.
    pub fn hot_version_for(&self, in_condition: bool) -> Option<Version> {
        if in_condition { self.hot_condition_since } else { self.hot_since }
    }

    const fn new(name: &'static str, function: Function, usage: &'static str) -> Self {
        let cfn = &[];
        let cfn_condition = &[];
        Self {
            name,
            function,
            usage,
            hot_since: None,
            hot_condition_since: None,
            hot_removed: None,
            cfn,
            cfn_condition,
        }
    }

    const fn hot(self, since: Version) -> Self {
        Self { hot_since: Some(since), ..self }
    }

    const fn hot_condition(self, since: Version) -> Self {
        Self { hot_condition_since: Some(since), ..self }
    }

    const fn hot_until(self, removed: Version) -> Self {
        Self { hot_since: Some(Icehouse), hot_removed: Some(removed), ..self }
    }

    const fn cfn(self, cfn: &'static [Version], cfn_condition: &'static [Version]) -> Self {
        Self { cfn, cfn_condition, ..self }
    }
}

const EVERY_CFN: &[Version] = &[HeatCfn, HeatAws, Aws];
const HEAT_CFN: &[Version] = &[HeatCfn, HeatAws];
const WITH_CONDITIONS: &[Version] = &[HeatAws, Aws];
const AWS: &[Version] = &[Aws];
const REPLACE_USAGE: &str = "{template: text, params: {placeholder: value}}";

#[rustfmt::skip]
pub static SPELLINGS: &[Spelling] = {
    use Function as F;
    const fn f(name: &'static str, function: Function, usage: &'static str) -> Spelling {
        Spelling::new(name, function, usage)
    }
    &[
        f("get_param", F::GetParam, "name, or [name, key, ...]").hot(Icehouse).hot_condition(Newton),
        f("get_resource", F::GetResource, "resource").hot(Icehouse),
        f("get_attr", F::GetAttr, "[resource, attribute, key, ...]").hot(Icehouse),
        f("get_file", F::GetFile, "path").hot(Icehouse),
        f("list_join", F::Join, "[delimiter, list, ...]").hot(Icehouse),
        f("str_replace", F::StrReplace, REPLACE_USAGE).hot(Icehouse),
        f("resource_facade", F::ResourceFacade, "metadata, deletion_policy or update_policy").hot(Icehouse),
        f("repeat", F::Repeat, "{for_each: {placeholder: list}, template: value}").hot(Kilo),
        f("digest", F::Digest, "[algorithm, text]").hot(Kilo),
        f("str_split", F::StrSplit, "[delimiter, text], or [delimiter, text, index]").hot(Liberty),
        f("map_merge", F::MapMerge, "[map, map, ...]").hot(Mitaka),
        f("map_replace", F::MapReplace, "[map, {keys: {old: new}, values: {old: new}}]").hot(Newton),
        f("yaql", F::Yaql, "{expression: text, data: value}").hot(Newton).hot_condition(Pike),
        f("if", F::If, "[condition, value if true, value if false]").hot(Newton),
        f("equals", F::Equals, "[value, value]").hot_condition(Newton),
        f("not", F::Not, "condition").hot_condition(Newton),
        f("and", F::And, "[condition, condition, ...]").hot_condition(Newton),
        f("or", F::Or, "[condition, condition, ...]").hot_condition(Newton),
        f("filter", F::Filter, "[values to remove, list]").hot(Ocata),
        f("str_replace_strict", F::StrReplaceStrict, REPLACE_USAGE).hot(Ocata),
        f("str_replace_vstrict", F::StrReplaceVeryStrict, REPLACE_USAGE).hot(Pike),
        f("make_url", F::MakeUrl, "{scheme, username, password, host, port, path, query, fragment}").hot(Pike),
        f("list_concat", F::ListConcat, "[list, list, ...]").hot(Pike),
        f("list_concat_unique", F::ListConcatUnique, "[list, list, ...]").hot(Pike),
        f("contains", F::Contains, "[value, list]").hot(Pike).hot_condition(Pike),
        f("Ref", F::ParameterRef, "parameter or resource").hot_until(Juno).cfn(EVERY_CFN, WITH_CONDITIONS),
        f("Fn::GetAtt", F::GetAttr, "[resource, attribute]").cfn(EVERY_CFN, &[]),
        f("Fn::FindInMap", F::FindInMap, "[mapping, key, key]").cfn(EVERY_CFN, WITH_CONDITIONS),
        f("Fn::GetAZs", F::GetAzs, "region").hot_until(Juno).cfn(EVERY_CFN, AWS),
        f("Fn::Select", F::Select, "[index, list]").hot_until(Liberty).cfn(EVERY_CFN, AWS),
        f("Fn::Join", F::Join, "[delimiter, list]").hot_until(Juno).cfn(EVERY_CFN, AWS),
        f("Fn::Split", F::Split, "[delimiter, text]").hot_until(Juno).cfn(EVERY_CFN, AWS),
        f("Fn::Base64", F::Base64, "text").hot_until(Juno).cfn(EVERY_CFN, AWS),
        f("Fn::Replace", F::Replace, "[{placeholder: value}, text]").hot_until(Juno).cfn(HEAT_CFN, &[]),
        f("Fn::MemberListToMap", F::MemberListToMap, "[key name, value name, list]").hot_until(Juno).cfn(HEAT_CFN, &[]),
        f("Fn::ResourceFacade", F::ResourceFacade, "Metadata, DeletionPolicy or UpdatePolicy").hot_until(Juno).cfn(HEAT_CFN, &[]),
        f("Fn::If", F::If, "[condition, value if true, value if false]").cfn(WITH_CONDITIONS, AWS),
        f("Fn::Equals", F::Equals, "[value, value]").cfn(&[], WITH_CONDITIONS),
        f("Fn::Not", F::Not, "[condition]").cfn(&[], WITH_CONDITIONS),
        f("Fn::And", F::And, "[condition, condition, ...]").cfn(&[], WITH_CONDITIONS),
        f("Fn::Or", F::Or, "[condition, condition, ...]").cfn(&[], WITH_CONDITIONS),
        f("Condition", F::Condition, "name").cfn(&[], AWS),
        f("Fn::Sub", F::Sub, "text, or [text, {name: value}]").cfn(AWS, AWS),
        f("Fn::Cidr", F::Cidr, "[block, count, host bits]").cfn(AWS, AWS),
        f("Fn::Length", F::Length, "list").cfn(AWS, AWS),
        f("Fn::ToJsonString", F::ToJsonString, "map or list").cfn(AWS, AWS),
        f("Fn::ImportValue", F::External, "export name").cfn(AWS, &[]),
        f("Fn::GetStackOutput", F::External, "{StackName: name, OutputName: name}").cfn(AWS, &[]),
        f("Fn::Transform", F::External, "{Name: macro, Parameters: {name: value}}").cfn(AWS, AWS),
        f("Fn::Contains", F::ListContains, "[list, text]").cfn(&[], AWS),
        f("Fn::EachMemberEquals", F::EachMemberEquals, "[list, text]").cfn(&[], AWS),
        f("Fn::EachMemberIn", F::EachMemberIn, "[list, allowed list]").cfn(&[], AWS),
        f("Fn::RefAll", F::External, "parameter type").cfn(&[], AWS),
        f("Fn::ValueOf", F::External, "[parameter, attribute]").cfn(&[], AWS),
        f("Fn::ValueOfAll", F::External, "[parameter type, attribute]").cfn(&[], AWS),
    ]
};
