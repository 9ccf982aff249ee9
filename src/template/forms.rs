//! What the engine demands of a function's arguments as written, before it evaluates them.

use super::Expr;
use crate::dialect::{Function, Release, Spelling, Version};

pub struct Misuse {
    /// Follows the function's name.
    pub message: String,
    pub stops_parsing: bool,
}

const MAKE_URL_KEYS: &[&str] = &["scheme", "username", "password", "host", "port", "path", "query", "fragment"];

fn demand(holds: bool, message: impl Into<String>) -> Result<(), Misuse> {
    if holds { Ok(()) } else { Err(Misuse { message: message.into(), stops_parsing: true }) }
}

/// For what Heat checks only when it validates an enabled resource.
fn when_enabled(outcome: Result<(), Misuse>) -> Result<(), Misuse> {
    outcome.map_err(|misuse| Misuse { stops_parsing: false, ..misuse })
}

fn list_of(arguments: &Expr, least: usize, most: usize) -> Result<(), Misuse> {
    if arguments.as_list().is_some_and(|items| (least..=most).contains(&items.len())) {
        return Ok(());
    }
    let count = match most {
        usize::MAX => format!("at least {least}"),
        _ if least == most => least.to_string(),
        _ => format!("{least} to {most}"),
    };
    let found = arguments.as_list().map_or(String::new(), |items| format!(", but has {}", items.len()));
    demand(false, format!("takes a list of {count} {}{found}", if least == 1 { "item" } else { "items" }))
}

fn map_with(arguments: &Expr, keys: &[&str]) -> Result<(), Misuse> {
    demand(arguments.as_map().is_some(), "takes a map")?;
    keys.iter()
        .try_for_each(|key| if arguments.get(key).is_some() { Ok(()) } else { demand(false, format!("needs `{key}`")) })
}

fn only_keys(arguments: &Expr, keys: &[&str]) -> Result<(), Misuse> {
    let stray = arguments.entries().iter().find(|entry| !keys.contains(&&*entry.key));
    stray.map_or(Ok(()), |entry| demand(false, format!("does not take `{}`", entry.key)))
}

fn map_or_call(expr: Option<&Expr>, message: &str) -> Result<(), Misuse> {
    demand(expr.is_some_and(|expr| expr.as_map().is_some() || expr.as_call().is_some()), message)
}

pub fn check(spelling: &Spelling, version: Version, arguments: &Expr) -> Result<(), Misuse> {
    use Function as F;
    const ANY: usize = usize::MAX;
    let items = arguments.items();
    match spelling.function {
        F::GetAttr if !version.is_hot() => list_of(arguments, 2, 2),
        F::GetAttr => list_of(arguments, if version.since(Release::Liberty) { 1 } else { 2 }, ANY),
        F::Join => list_of(arguments, 2, if version.since(Release::Liberty) { ANY } else { 2 }),
        F::If => list_of(arguments, if version.since(Release::Wallaby) { 2 } else { 3 }, 3),
        F::And | F::Or => list_of(arguments, 2, version.rules().most_operands),
        F::Not if version.is_hot() => {
            let null = arguments.constant.as_ref().is_some_and(|value| value.is_null());
            demand(!null && arguments.as_list().is_none(), "takes one condition, without a list around it")
        }
        F::Not => list_of(arguments, 1, 1),
        F::Equals
        | F::Contains
        | F::Filter
        | F::Select
        | F::Split
        | F::ListContains
        | F::EachMemberEquals
        | F::EachMemberIn => list_of(arguments, 2, 2),
        F::Cidr => list_of(arguments, 2, 3),
        F::FindInMap => list_of(arguments, 3, if version.rules().has_mapping_defaults { 4 } else { 3 }),
        F::Replace => {
            list_of(arguments, 2, 2).and_then(|()| map_or_call(items.first(), "needs a map of placeholders first"))
        }
        F::Sub => demand(items.len() == 2 && items[1].as_map().is_some(), "takes text, or text and a map of variables"),
        F::MemberListToMap => list_of(arguments, 3, 3)
            .and_then(|()| demand(items[..2].iter().all(|name| name.as_str().is_some()), "needs two strings first")),
        F::StrSplit => demand(arguments.as_str().is_none() && arguments.as_map().is_none(), "takes a list"),
        F::StrReplace | F::StrReplaceStrict | F::StrReplaceVeryStrict => {
            map_with(arguments, &["template", "params"])?;
            map_or_call(arguments.get("params"), "needs a map as `params`")
        }
        F::ResourceFacade => {
            let parts = if spelling.name == "resource_facade" {
                ["metadata", "deletion_policy", "update_policy"]
            } else {
                ["Metadata", "DeletionPolicy", "UpdatePolicy"]
            };
            demand(
                arguments.as_call().is_some() || arguments.as_str().is_some_and(|part| parts.contains(&part)),
                "cannot read this",
            )
        }
        F::Repeat => {
            map_with(arguments, &["for_each", "template"])?;
            let flag = if version.since(Release::Pike) { arguments.get("permutations") } else { None };
            demand(
                flag.is_none_or(|flag| flag.constant.as_ref().is_some_and(|flag| flag.as_bool().is_some())),
                "needs true or false as `permutations`",
            )?;
            when_enabled(map_or_call(arguments.get("for_each"), "needs a map as `for_each`"))
        }
        F::Yaql => map_with(arguments, &["expression"]).and_then(|()| only_keys(arguments, &["expression", "data"])),
        F::MakeUrl => when_enabled(map_with(arguments, &[]).and_then(|()| only_keys(arguments, MAKE_URL_KEYS))),
        _ => Ok(()),
    }
}
