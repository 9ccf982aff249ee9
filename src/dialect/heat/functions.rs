//! The functions that only Heat has, with the release that added or removed each.

use super::Release::*;
use crate::dialect::function::spelling;
use crate::dialect::{Function as F, Spelling, Version};

const HEAT_CFN: &[Version] = &[Version::HeatCfn, Version::HeatAws];
const REPLACE_USAGE: &str = "{template: text, params: {placeholder: value}}";

#[rustfmt::skip]
pub(in crate::dialect) static FUNCTIONS: &[Spelling] = &[
    spelling("get_param", F::GetParam, "name, or [name, key, ...]").hot(Icehouse).hot_condition(Newton),
    spelling("get_resource", F::GetResource, "resource").hot(Icehouse),
    spelling("get_attr", F::GetAttr, "[resource, attribute, key, ...]").hot(Icehouse),
    spelling("get_file", F::GetFile, "path").hot(Icehouse),
    spelling("list_join", F::Join, "[delimiter, list, ...]").hot(Icehouse),
    spelling("str_replace", F::StrReplace, REPLACE_USAGE).hot(Icehouse),
    spelling("resource_facade", F::ResourceFacade, "metadata, deletion_policy or update_policy").hot(Icehouse),
    spelling("repeat", F::Repeat, "{for_each: {placeholder: list}, template: value}").hot(Kilo),
    spelling("digest", F::Digest, "[algorithm, text]").hot(Kilo),
    spelling("str_split", F::StrSplit, "[delimiter, text], or [delimiter, text, index]").hot(Liberty),
    spelling("map_merge", F::MapMerge, "[map, map, ...]").hot(Mitaka),
    spelling("map_replace", F::MapReplace, "[map, {keys: {old: new}, values: {old: new}}]").hot(Newton),
    spelling("yaql", F::Yaql, "{expression: text, data: value}").hot(Newton).hot_condition(Pike),
    spelling("if", F::If, "[condition, value if true, value if false]").hot(Newton),
    spelling("equals", F::Equals, "[value, value]").hot_condition(Newton),
    spelling("not", F::Not, "condition").hot_condition(Newton),
    spelling("and", F::And, "[condition, condition, ...]").hot_condition(Newton),
    spelling("or", F::Or, "[condition, condition, ...]").hot_condition(Newton),
    spelling("filter", F::Filter, "[values to remove, list]").hot(Ocata),
    spelling("str_replace_strict", F::StrReplaceStrict, REPLACE_USAGE).hot(Ocata),
    spelling("str_replace_vstrict", F::StrReplaceVeryStrict, REPLACE_USAGE).hot(Pike),
    spelling("make_url", F::MakeUrl, "{scheme, username, password, host, port, path, query, fragment}").hot(Pike),
    spelling("list_concat", F::ListConcat, "[list, list, ...]").hot(Pike),
    spelling("list_concat_unique", F::ListConcatUnique, "[list, list, ...]").hot(Pike),
    spelling("contains", F::Contains, "[value, list]").hot(Pike).hot_condition(Pike),
    spelling("Fn::Replace", F::Replace, "[{placeholder: value}, text]").hot_until(Juno).cfn(HEAT_CFN, &[]),
    spelling("Fn::MemberListToMap", F::MemberListToMap, "[key name, value name, list]").hot_until(Juno).cfn(HEAT_CFN, &[]),
    spelling("Fn::ResourceFacade", F::ResourceFacade, "Metadata, DeletionPolicy or UpdatePolicy").hot_until(Juno).cfn(HEAT_CFN, &[]),
];
