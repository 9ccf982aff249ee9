//! Strings. Positions count characters, as in Python.

use super::super::object::{Form, Object};
use super::super::{Step, failed, meter};
use super::{Builtin, at_most, count, either, function, method, ok, slice_bound};
use crate::value::{Shape, Value};

pub const ALL: &[Builtin] = &[
    function("str(value)", |a| join(a, "")),
    function("concat(args*)", concat),
    method("join(sequence:collection separator:text)", |a| join(&a[0].all_present()?, a[1].text())),
    method("join(separator:text sequence:collection)", |a| join(&a[1].all_present()?, a[0].text())),
    method("toUpper(string:text)", |a| ok(a[0].text().to_uppercase())),
    method("toLower(string:text)", |a| ok(a[0].text().to_lowercase())),
    method("split(string:text separator:text|null? maxSplits:int?)", |a| split(a, false)),
    method("rightSplit(string:text separator:text|null? maxSplits:int?)", |a| split(a, true)),
    method("trim(string:text chars:text|null?)", |a| ok(trim(&a[0], &a[1])?)),
    method("trimLeft(string:text chars:text|null?)", |a| ok(a[0].text().trim_start_matches(among(&a[0], &a[1])?))),
    method("trimRight(string:text chars:text|null?)", |a| ok(a[0].text().trim_end_matches(among(&a[0], &a[1])?))),
    either("norm(string:text|null chars:text|null?)", |a| {
        Ok(Some(trim(&a[0], &a[1])?).filter(|rest| !rest.is_empty()).map_or(Object::NULL, Object::from))
    }),
    either("isEmpty(string:text|null trim:bool? chars:text|null?)", |a| {
        ok(if a[1].as_int() == Some(0) { a[0].text() } else { trim(&a[0], &a[2])? }.is_empty())
    }),
    method("replace(string:text old:text new:text count:int?)", |a| {
        ok(replace(a[0].text(), a[1].text(), a[2].text(), &a[3])?)
    }),
    method("replace(string:text replacements:dict count:int?)", |a| {
        let step =
            |text: String, (old, new): &(Object, Object)| replace(&text, &old.to_text()?, &new.to_text()?, &a[2]);
        ok(a[1].entries()?.values().try_fold(a[0].text().to_owned(), step)?)
    }),
    method("substring(string:text start:int length:int?)", substring),
    method("indexOf(string:text sub:text start:int? length:int?)", |a| find(a, false)),
    method("lastIndexOf(string:text sub:text start:int? length:int?)", |a| find(a, true)),
    method("startsWith(string:text prefixes:text*)", |a| {
        ok(a[1..].iter().any(|part| a[0].text().starts_with(part.text())))
    }),
    method("endsWith(string:text suffixes:text*)", |a| {
        ok(a[1..].iter().any(|part| a[0].text().ends_with(part.text())))
    }),
    method("toCharArray(string:text)", |a| {
        meter::spend(a[0].text().len())?;
        Ok(Object::tuple(a[0].text().chars().map(|character| character.to_string().into()).collect()))
    }),
];

/// Joins the text of each part. An unknown part stays readable in its place.
pub fn join(parts: &[Object], separator: &str) -> Step<Object> {
    let mut text = String::new();
    let mut known = true;
    for (index, part) in parts.iter().enumerate() {
        meter::spend_bytes(separator.len())?;
        text.push_str(if index == 0 { "" } else { separator });
        match part.as_unknown().as_ref().and_then(Value::as_unknown) {
            Some(unknown) => {
                meter::spend_bytes(unknown.text.len())?;
                text.push_str(&unknown.text);
                known = false;
            }
            None => text.push_str(&part.to_text()?),
        }
    }
    let joined = if known { text.into() } else { Value::unknown_shaped(&text, Shape::Text) };
    ok(joined)
}

/// What is left for it once `concat` of collections has not fitted.
fn concat(parts: &[Object]) -> Step<Object> {
    match parts.iter().find(|part| part.as_str().is_none() && part.as_unknown().is_none()) {
        Some(odd) => {
            Err(super::Stop::Mismatch(format!("`concat` cannot join {} to strings; use `str`", odd.kind_name())))
        }
        None => join(parts, ""),
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// A test for the characters to take off `text`: white space unless others are given.
fn among<'a>(text: &Object, characters: &'a Object) -> Step<impl Fn(char) -> bool + 'a> {
    meter::spend_bytes(text.text().len().saturating_mul(characters.text().len() / 64))?;
    Ok(|character| characters.as_str().map_or(is_space(character), |listed| listed.contains(character)))
}

fn trim<'a>(text: &'a Object, characters: &Object) -> Step<&'a str> {
    Ok(text.text().trim_matches(among(text, characters)?))
}

fn split(a: &[Object], from_right: bool) -> Step<Object> {
    let mut rest = a[0].text();
    let mut cuts = at_most(a[2].as_int().unwrap_or(-1));
    let mut parts = Vec::new();
    loop {
        meter::spend(1)?;
        let cut = match (a[1].as_str(), from_right) {
            (Some(""), _) => return failed("`split` needs a separator that is not empty"),
            (Some(separator), false) => rest.split_once(separator),
            (Some(separator), true) => rest.rsplit_once(separator),
            (None, false) => {
                rest = rest.trim_start_matches(is_space);
                rest.split_once(is_space)
            }
            (None, true) => {
                rest = rest.trim_end_matches(is_space);
                rest.rsplit_once(is_space)
            }
        };
        let (Some((left, right)), 1..) = (cut, cuts) else { break };
        parts.push(Object::from(if from_right { right } else { left }));
        rest = if from_right { left } else { right };
        cuts -= 1;
    }
    parts.extend((a[1].as_str().is_some() || !rest.is_empty()).then(|| rest.into()));
    if from_right {
        parts.reverse();
    }
    Ok(Object::sequence(Form::Mutable, parts))
}

fn replace(text: &str, old: &str, new: &str, limit: &Object) -> Step<String> {
    let times = text.matches(old).take(at_most(limit.as_int().unwrap_or(-1))).count();
    meter::spend_bytes(times.saturating_mul(new.len()).saturating_add(text.len()))?;
    Ok(text.replacen(old, new, times))
}

/// Python's `text[start:end]`, with the position at which it begins.
fn slice(text: &str, start: i64, end: i64) -> (usize, &str) {
    let length = text.chars().count();
    let start = slice_bound(start, length);
    let byte = |position| text.char_indices().nth(position).map_or(text.len(), |(byte, _)| byte);
    (start, &text[byte(start)..byte(slice_bound(end, length).max(start))])
}

fn substring(a: &[Object]) -> Step<Object> {
    let whole = a[0].text().chars().count() as i64;
    let start = a[1].int().saturating_add(if a[1].int() < 0 { whole } else { 0 });
    let length = a[2].as_int().filter(|length| *length >= 0).unwrap_or(whole);
    ok(slice(a[0].text(), start, start.saturating_add(length)).1)
}

fn find(a: &[Object], last: bool) -> Step<Object> {
    let whole = a[0].text().chars().count() as i64;
    let start = a[2].int().saturating_add(if a[2].int() < 0 && a[3].given().is_some() { whole } else { 0 });
    let end = a[3].as_int().filter(|length| *length >= 0).map_or(whole, |length| start.saturating_add(length));
    let (offset, part) = slice(a[0].text(), start, end);
    let found = if last { part.rfind(a[1].text()) } else { part.find(a[1].text()) };
    let found = if start <= whole && offset <= slice_bound(end, at_most(whole)) { found } else { None };
    Ok(found.map_or((-1).into(), |byte| count(offset + part[..byte].chars().count())))
}
