//! Regular expressions.

use std::rc::Rc;

use fancy_regex::{Captures, Regex};

use super::super::compare::insert;
use super::super::lexer::control_escape;
use super::super::object::{Entries, Form, Kind, Object};
use super::super::stream::Stream;
use super::super::{Cache, Failure, Step, Stop, failed, meter, unsupported};
use super::{Builtin, at_most, count, function, method, ok};
use crate::pattern;

/// Charged for a pattern and for a search, since neither can be measured in steps.
const STEPS_TO_COMPILE: usize = 2000;
const STEPS_TO_SEARCH: usize = 20;

pub const ALL: &[Builtin] = &[
    function("regex(pattern:text ignoreCase? multiLine? dotAll?)", |a| {
        let mut flags = String::new();
        for (flag, letter) in a[1..].iter().zip(["(?i)", "(?m)", "(?s)"]) {
            flags += if flag.given().is_some() && flag.is_true()? { letter } else { "" };
        }
        Ok(Object::new(Kind::Regex(compile(&(flags + a[0].text()))?), 0))
    }),
    method("matches(regexp:regex string:text)", |a| ok(is_match(&a[0], &a[1])?)),
    method("matches(string:text regexp:text)", |a| ok(is_match(&a[1], &a[0])?)),
    function("=~(string:text regexp:regex)", |a| ok(is_match(&a[1], &a[0])?)),
    function("=~(string:text pattern:text)", |a| ok(is_match(&a[1], &a[0])?)),
    function("!~(string:text regexp:regex)", |a| ok(!is_match(&a[1], &a[0])?)),
    function("!~(string:text pattern:text)", |a| ok(!is_match(&a[1], &a[0])?)),
    method("search(regexp:regex string:text selector:lambda?)", |a| Ok(search(a, 1)?.pop().unwrap_or(Object::NULL))),
    method("searchAll(regexp:regex string:text selector:lambda?)", |a| Stream::of(search(a, usize::MAX)?).done()),
    method("split(regexp:regex string:text maxSplit:int?)", |a| split(&a[0], a[1].text(), &a[2])),
    method("split(string:text regexp:regex maxSplit:int?)", |a| split(&a[1], a[0].text(), &a[2])),
    method("replace(regexp:regex string:text repl:text count:int?)", |a| replace(&a[0], a[1].text(), &a[2], &a[3])),
    method("replace(string:text regexp:regex repl:text count:int?)", |a| replace(&a[1], a[0].text(), &a[2], &a[3])),
    method("replaceBy(regexp:regex string:text repl:lambda count:int?)", |a| replace(&a[0], a[1].text(), &a[2], &a[3])),
    method("replaceBy(string:text regexp:regex repl:lambda count:int?)", |a| replace(&a[1], a[0].text(), &a[2], &a[3])),
    function("escapeRegex(string:text)", |a| {
        let special = |character: &char| "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c".contains(*character);
        let escaped = |character| Some(character).filter(special).map(|_| '\\').into_iter().chain([character]);
        ok(a[0].text().chars().flat_map(escaped).collect::<String>())
    }),
];

pub struct Pattern {
    regex: Regex,
    /// It may match nothing at a place where it could also match something.
    has_choices: bool,
}

fn compile(source: &str) -> Step<Rc<Pattern>> {
    thread_local!(static COMPILED: Cache<Option<Rc<Pattern>>> = Cache::new());
    let build = || {
        meter::spend(STEPS_TO_COMPILE).ok();
        let has_choices = ["|", "*?", "??"].iter().any(|choice| source.contains(choice));
        pattern::compile(source).ok().map(|regex| Rc::new(Pattern { regex, has_choices }))
    };
    let refuse = || match pattern::fault(source) {
        Some(fault) => failed(&format!("a regular expression is not valid: {fault}")),
        None => unsupported("this regular expression"),
    };
    COMPILED.with(|cache| cache.get(source, build)).map_or_else(refuse, Ok)
}

fn pattern_of(object: &Object) -> Step<Rc<Pattern>> {
    if let Kind::Regex(pattern) = &object.kind { Ok(pattern.clone()) } else { compile(object.text()) }
}

impl Pattern {
    /// Unlike Rust, Python also finds an empty match right after another match.
    fn find<'a>(&self, text: &'a str, limit: usize) -> Step<Vec<Captures<'a>>> {
        let mut all = Vec::new();
        let mut from = 0;
        while all.len() < limit && from <= text.len() {
            meter::spend(STEPS_TO_SEARCH)?;
            let too_hard = |_| Stop::Failure(Failure::Limit("a regular expression takes too many steps".into()));
            let Some(found) = self.regex.captures_from_pos(text, from).map_err(too_hard)? else { break };
            let range = whole(&found);
            if range.is_empty() && self.has_choices && range.end < text.len() && all.len() + 1 < limit {
                return unsupported("repeated searches by a pattern that can choose to match nothing");
            }
            let step = text[range.end..].chars().next().map_or(1, char::len_utf8);
            from = range.end + if range.is_empty() { step } else { 0 };
            all.push(found);
        }
        Ok(all)
    }
}

fn whole(found: &Captures) -> std::ops::Range<usize> {
    found.get(0).map_or(0..0, |part| part.range())
}

fn is_match(pattern: &Object, text: &Object) -> Step<bool> {
    Ok(!pattern_of(pattern)?.find(text.text(), 1)?.is_empty())
}

/// A count of 0 means all, and a negative one none.
fn times(limit: &Object) -> usize {
    if limit.int() == 0 { usize::MAX } else { at_most(limit.int().max(0)) }
}

/// Calls a lambda with the whole match as `$1` and its groups after it.
fn select(selector: &Object, pattern: &Pattern, text: &str, found: &Captures) -> Step<Object> {
    if pattern.regex.capture_names().flatten().next().is_some() {
        return unsupported("named groups with a selector");
    }
    let mut records = Vec::new();
    for group in found.iter() {
        meter::spend_bytes(text.len())?;
        let position = |byte: Option<usize>| byte.map_or((-1).into(), |byte| count(text[..byte].chars().count()));
        let mut record = Entries::default();
        insert(&mut record, "value".into(), group.map_or(Object::NULL, |part| part.as_str().into()))?;
        insert(&mut record, "start".into(), position(group.map(|part| part.start())))?;
        insert(&mut record, "end".into(), position(group.map(|part| part.end())))?;
        records.push(Object::dict(Form::Mutable, record));
    }
    selector.call(&records.iter().collect::<Vec<_>>())
}

fn search(a: &[Object], limit: usize) -> Step<Vec<Object>> {
    let pattern = pattern_of(&a[0])?;
    let text = a[1].text();
    let result = |found: &Captures| match a[2].given() {
        Some(selector) => select(selector, &pattern, text, found),
        None => ok(&text[whole(found)]),
    };
    pattern.find(text, limit)?.iter().map(result).collect()
}

fn split(pattern: &Object, text: &str, limit: &Object) -> Step<Object> {
    let mut parts = Vec::new();
    let mut from = 0;
    for found in pattern_of(pattern)?.find(text, times(limit))? {
        parts.push(text[from..whole(&found).start].into());
        parts.extend(found.iter().skip(1).map(|group| group.map_or(Object::NULL, |part| part.as_str().into())));
        from = whole(&found).end;
    }
    parts.push(text[from..].into());
    Ok(Object::sequence(Form::Mutable, parts))
}

fn replace(pattern: &Object, text: &str, replacement: &Object, limit: &Object) -> Step<Object> {
    let pattern = pattern_of(pattern)?;
    let mut replaced = String::new();
    let mut from = 0;
    expand(replacement.text(), &pattern, None)?;
    for found in pattern.find(text, times(limit))? {
        let new = match replacement.as_str() {
            Some(template) => expand(template, &pattern, Some(&found))?.into(),
            None => select(replacement, &pattern, text, &found)?,
        };
        if new.known()?.as_str().is_none() && !new.is_null() {
            return failed("`replaceBy` needs a string for each match");
        }
        meter::spend_bytes(new.text().len())?;
        replaced.extend([&text[from..whole(&found).start], new.text()]);
        from = whole(&found).end;
    }
    ok(replaced + &text[from..])
}

/// Fills in `\1` and `\g<name>`. Without a match it only checks the template, as Python does first.
fn expand(mut template: &str, pattern: &Pattern, found: Option<&Captures>) -> Step<String> {
    let mut text = String::new();
    while let Some((plain, escape)) = template.split_once('\\') {
        text.push_str(plain);
        let digits = escape.bytes().take_while(u8::is_ascii_digit).count();
        let Some(letter) = escape.chars().next() else { return failed("the replacement ends in a backslash") };
        let group;
        (group, template) = match escape.strip_prefix("g<").and_then(|rest| rest.split_once('>')) {
            Some(named) => named,
            None if letter == '0' || digits > 2 => return unsupported("octal escapes in a replacement"),
            None if digits > 0 => escape.split_at(digits),
            None => {
                match control_escape(letter) {
                    Some(character) => text.push(character),
                    None if letter.is_ascii_alphabetic() => return failed("the replacement has an unknown escape"),
                    None => text.extend(['\\', letter]),
                }
                template = &escape[letter.len_utf8()..];
                continue;
            }
        };
        let index = group.parse().ok().or_else(|| pattern.regex.capture_names().position(|name| name == Some(group)));
        let Some(index) = index.filter(|index| *index < pattern.regex.captures_len()) else {
            return failed("the replacement names a group that the pattern lacks");
        };
        let part = found.and_then(|found| found.get(index)).map_or("", |part| part.as_str());
        meter::spend_bytes(16 + part.len())?;
        text.push_str(part);
    }
    Ok(text + template)
}
