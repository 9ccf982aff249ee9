//! Operators and choices.

use std::cmp::Ordering;

use super::super::compare::insert;
use super::super::interpreter::missing_key;
use super::super::object::{Form, Kind, Object, derived_from};
use super::super::stream::{Stream, Yield};
use super::super::{Step, Stop, failed, meter};
use super::collections::contains;
use super::queries::chain;
use super::{Builtin, at_most, count, function, method, numbers, ok, text};
use crate::value::{Data, Shape, python};

pub const ALL: &[Builtin] = &[
    function("=(left right)", |a| ok(a[0].is_equal_to(&a[1])?)),
    function("!=(left right)", |a| ok(!a[0].is_equal_to(&a[1])?)),
    function("<(left right)", |a| ordered(a, Ordering::is_lt)),
    function("<=(left right)", |a| ordered(a, Ordering::is_le)),
    function(">(left right)", |a| ordered(a, Ordering::is_gt)),
    function(">=(left right)", |a| ordered(a, Ordering::is_ge)),
    function("not (value)", |a| ok(!a[0].is_true()?)),
    function("bool(value)", |a| ok(a[0].is_true()?)),
    function("+(left right)", |a| add(&a[0], &a[1])).moving(),
    function("*(left:text right:int)", |a| repeat_text(&a[0], &a[1])),
    function("*(left:int right:text)", |a| repeat_text(&a[1], &a[0])),
    function("*(left:list right:int)", |a| repeat_list(&a[0], &a[1])).moving(),
    function("*(left:int right:list)", |a| repeat_list(&a[1], &a[0])).moving(),
    function("in(left:text right:text)", |a| ok(a[1].text().contains(a[0].text()))),
    function("in(value collection:bag)", |a| contains(&a[1], &a[0])),
    function("[](items*)", |a| Ok(Object::tuple(a.to_vec()))).moving(),
    function("[(dict:dict key)", |a| a[0].lookup(&a[1])?.map_or_else(|| missing_key(&a[1]), Ok)).moving(),
    function("[(dict:dict key default)", |a| Ok(a[0].lookup(&a[1])?.unwrap_or_else(|| a[2].clone()))).moving(),
    function("[(list:list index:int)", |a| item_at(&a[0], a[1].int())).moving(),
    function("isString(arg)", |a| is(&a[0], a[0].as_str().is_some() || a[0].has_shape(Shape::Text))),
    function("isBoolean(value)", |a| is(&a[0], matches!(a[0].data(), Some(Data::Bool(_))))),
    function("isInteger(value)", |a| is(&a[0], matches!(a[0].data(), Some(Data::Int(_))))),
    function("isNumber(value)", |a| is(&a[0], a[0].as_number().is_some())),
    function("isList(arg)", |a| is(&a[0], a[0].is_list())),
    function("isDict(arg)", |a| is(&a[0], a[0].is_dict())),
    function("isSet(arg)", |a| is(&a[0], a[0].is_set())),
    function("isIterable(value)", |a| is(&a[0], a[0].is_iterable())),
    function("isRegex(value)", |a| is(&a[0], matches!(a[0].kind, Kind::Regex(_)))),
    function("coalesce(args:lambda*)", coalesce).moving(),
    function("selectCase(args:lambda*)", select_case),
    function("examine(args:lambda*)", |a| Stream::of(a.to_vec()).expand(examine).done()),
    method("switchCase(case:int args:lambda*)", |a| {
        a[1..].get(at_most(a[0].int())).or(a[1..].last()).map_or(Ok(Object::NULL), |case| case.call(&[]))
    })
    .moving(),
    method("assert(obj condition:lambda message:text?)", |a| {
        let subject = a[0].remembered()?;
        if a[1].call(&[&subject])?.is_true()? { Ok(subject) } else { failed("an `assert` does not hold") }
    })
    .moving(),
    method("unpack(sequence:collection scope:scope args:text*)", unpack).moving(),
];

fn ordered(a: &[Object], wanted: fn(Ordering) -> bool) -> Step<Object> {
    ok(a[0].compare(&a[1])?.is_some_and(wanted))
}

fn is(object: &Object, answer: bool) -> Step<Object> {
    match object.as_unknown() {
        Some(source) if !object.has_shape(Shape::Text) => Err(Stop::Unknown(source)),
        _ => ok(answer),
    }
}

/// An unknown side is taken to be of the other's kind, since anything else would fail.
pub fn add(left: &Object, right: &Object) -> Step<Object> {
    let sides = [left, right];
    let open = |side: &Object| side.as_unknown().is_some() && !side.has_shape(Shape::Text);
    let both = |test: fn(&Object) -> bool| {
        sides.iter().any(|side| test(side)) && sides.iter().all(|side| test(side) || open(side))
    };
    if both(|side| side.as_str().is_some() || side.has_shape(Shape::Text)) {
        text::join(&[left.clone(), right.clone()], "")
    } else if left.form() == Some(Form::Set) && right.form() == Some(Form::Set) {
        super::collections::union(left, right)
    } else if both(|side| side.form() == Some(Form::Frozen)) {
        let mut items = Vec::new();
        for side in sides {
            items.extend(side.iterate()?.collect()?);
        }
        Ok(Object { unordered: left.unordered || right.unordered, ..Object::tuple(items) })
    } else if both(Object::is_iterable) {
        let unordered = left.unordered || right.unordered;
        let depth = left.depth.max(right.depth) + 1;
        meter::check_depth(depth.into())?;
        Ok(Object { unordered, depth, ..chain(&[left.clone(), right.clone()])? })
    } else if let Some(source) = [left, right].into_iter().filter(|side| open(side)).find_map(|side| side.as_unknown())
    {
        Ok(derived_from(&source, Shape::Any).into())
    } else if both(Object::is_dict) {
        update(left, right)
    } else if both(|side| side.as_number().is_some()) {
        numbers::arithmetic(left, right, i64::checked_add, |a, b| a + b)
    } else {
        Err(Stop::Mismatch(format!("`+` cannot join {} and {}", left.kind_name(), right.kind_name())))
    }
}

pub fn update(base: &Object, changes: &Object) -> Step<Object> {
    let mut entries = base.entries()?;
    changes.entries()?.into_values().try_for_each(|(key, item)| insert(&mut entries, key, item))?;
    Ok(Object::dict(Form::Frozen, entries))
}

fn repeat_text(text: &Object, times: &Object) -> Step<Object> {
    let times = at_most(times.int().max(0));
    meter::spend_bytes(text.text().len().saturating_mul(times))?;
    ok(text.text().repeat(times))
}

fn repeat_list(list: &Object, times: &Object) -> Step<Object> {
    let items = list.items()?;
    let length = items.len().saturating_mul(at_most(times.int().max(0)));
    meter::spend(length)?;
    Ok(Object::sequence(list.form().unwrap_or(Form::Frozen), items.iter().cycle().take(length).cloned().collect()))
}

fn item_at(list: &Object, index: i64) -> Step<Object> {
    let mut items = list.items()?;
    let position = python::position(index, items.len());
    let counted = position.map_or(&items[..], |at| if index < 0 { &items[at..] } else { &items[..=at] });
    counted.iter().filter(|item| item.is_gap()).try_for_each(|gap| gap.known().map(drop))?;
    let outside = || Stop::Mismatch("an index is past the end of its list".into());
    position.map(|at| items.swap_remove(at)).ok_or_else(outside)
}

fn coalesce(choices: &[Object]) -> Step<Object> {
    for choice in choices {
        let result = choice.call(&[])?;
        if !result.is_equal_to(&Object::NULL)? {
            return Ok(result);
        }
    }
    Ok(Object::NULL)
}

fn select_case(tests: &[Object]) -> Step<Object> {
    for (index, test) in tests.iter().enumerate() {
        if test.call(&[])?.is_true()? {
            return Ok(count(index));
        }
    }
    Ok(count(tests.len()))
}

fn examine(test: Object) -> Step<Yield> {
    let result = test.call(&[])?;
    Ok(Yield::One(Object::from(result.is_true()?)))
}

fn unpack(a: &[Object]) -> Step<Object> {
    let mut items = a[0].all_present()?;
    let names = &a[2..];
    if names.is_empty() {
        // yaql takes one item to see whether there are any, and a lazy sequence does not give it back.
        items.drain(..usize::from(a[0].form().is_none()).min(items.len()));
        Ok(a[1].bind(items, Vec::new()))
    } else if names.len() == items.len() {
        Ok(a[1].bind(Vec::new(), names.iter().map(|name| name.text().into()).zip(items).collect()))
    } else {
        failed("`unpack` needs as many names as there are items")
    }
}
