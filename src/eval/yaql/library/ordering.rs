//! Sorting, grouping, and cutting a collection by position.

use std::cmp::Ordering;
use std::rc::Rc;

use super::super::compare::insert;
use super::super::object::{Entries, Form, Kind, Object};
use super::super::stream::{Stream, Yield};
use super::super::{Step, Stop, failed};
use super::queries::holds;
use super::{Builtin, at_most, method, slice_bound};

pub const ALL: &[Builtin] = &[
    method("orderBy(collection:bag selector:lambda)", |a| order(&a[0], &[], &a[1], false)).moving(),
    method("orderByDescending(collection:bag selector:lambda)", |a| order(&a[0], &[], &a[1], true)).moving(),
    method("thenBy(collection:sorted selector:lambda)", |a| then_order(a, false)).moving(),
    method("thenByDescending(collection:sorted selector:lambda)", |a| then_order(a, true)).moving(),
    method("groupBy(collection:collection keySelector:lambda valueSelector:lambda? aggregator:lambda?)", group_by)
        .moving(),
    method("reverse(collection:collection)", |a| {
        Stream::of(a[0].iterate()?.collect()?.into_iter().rev().collect()).done()
    })
    .moving(),
    method("slice(collection:collection length:int)", |a| rearrange(a, slice)).moving(),
    method("splitWhere(collection:collection predicate:lambda)", |a| rearrange(a, split_where)).moving(),
    method("sliceWhere(collection:collection predicate:lambda)", |a| rearrange(a, slice_where)).moving(),
    method("splitAt(collection:collection index:int)", |a| {
        let mut head = a[0].all_present()?;
        let tail = head.split_off(slice_bound(a[1].int(), head.len()));
        Ok(Object::sequence(Form::Mutable, vec![Object::tuple(head), Object::tuple(tail)]))
    })
    .moving(),
    method("insert(collection:list position:int value)", |a| {
        let mut items = a[0].all_present()?;
        items.insert(slice_bound(a[1].int(), items.len()), a[2].clone());
        Ok(Object::sequence(Form::Mutable, items))
    })
    .moving(),
    method("insert(collection:collection position:int value)", |a| {
        rearrange(a, |items, a| Ok(if a[1].int() < 0 { items } else { insert_at(items, &a[1], vec![a[2].clone()]) }))
    })
    .moving(),
    method("insertMany(collection:collection position:int values:collection)", |a| {
        rearrange(a, |items, a| Ok(insert_at(items, &a[1], a[2].all_present()?)))
    })
    .moving(),
    method("delete(collection:collection position:int count:int?)", |a| {
        rearrange(a, |items, a| Ok(replace(items, &a[1], &a[2], Vec::new())))
    })
    .moving(),
    method("replace(collection:collection position:int value count:int?)", |a| {
        rearrange(a, |items, a| Ok(replace(items, &a[1], &a[3], vec![a[2].clone()])))
    })
    .moving(),
    method("replaceMany(collection:collection position:int values:collection count:int?)", |a| {
        rearrange(a, |items, a| Ok(replace(items, &a[1], &a[3], a[2].all_present()?)))
    })
    .moving(),
];

/// Sorts when it is first read, so that `thenBy` can still add keys.
pub struct Sorting {
    collection: Object,
    /// Each selector, and whether it sorts downwards.
    keys: Vec<(Object, bool)>,
    sorted: std::cell::OnceCell<Step<Vec<Object>>>,
}

fn order(collection: &Object, earlier: &[(Object, bool)], selector: &Object, descending: bool) -> Step<Object> {
    let keys = [earlier, &[(selector.clone(), descending)]].concat();
    Ok(Object::new(
        Kind::Sorted(Rc::new(Sorting { collection: collection.clone(), keys, sorted: Default::default() })),
        0,
    ))
}

fn then_order(a: &[Object], descending: bool) -> Step<Object> {
    let Kind::Sorted(sorting) = &a[0].kind else { return Ok(Object::NULL) };
    order(&sorting.collection, &sorting.keys, &a[1], descending)
}

impl Sorting {
    pub fn stream(self: Rc<Self>) -> Stream {
        Stream::deferred(move || match self.sorted.get() {
            Some(sorted) => sorted.clone(),
            None => {
                let sorted = self.collection.all_present().and_then(|items| self.merge_sort(items));
                self.sorted.get_or_init(|| sorted).clone()
            }
        })
    }

    /// The standard sorts cannot stop at a comparison that fails.
    fn merge_sort(&self, mut items: Vec<Object>) -> Step<Vec<Object>> {
        if items.len() < 2 {
            return Ok(items);
        }
        let mut rights = self.merge_sort(items.split_off(items.len() / 2))?.into_iter().peekable();
        let mut merged = Vec::new();
        for left in self.merge_sort(items)? {
            while rights.peek().map_or(Ok(false), |right| self.precedes(right, &left))? {
                merged.extend(rights.next());
            }
            merged.push(left);
        }
        merged.extend(rights);
        Ok(merged)
    }

    fn precedes(&self, first: &Object, second: &Object) -> Step<bool> {
        for (selector, descending) in &self.keys {
            let order = selector.call(&[first])?.compare(&selector.call(&[second])?)?;
            if let Some(order) = order.filter(|order| order.is_ne()) {
                return Ok((order == Ordering::Less) != *descending);
            }
        }
        Ok(false)
    }
}

fn group_by(a: &[Object]) -> Step<Object> {
    let mut keys = Entries::default();
    let mut groups = Vec::<Vec<Object>>::new();
    for item in a[0].all_present()? {
        let member = a[2].select(&item)?;
        let key = a[1].call(&[&item])?;
        let index = keys.get_index_of(&key.key()?).unwrap_or(groups.len());
        insert(&mut keys, key, Object::NULL)?;
        groups.resize_with(keys.len(), Vec::new);
        groups[index].push(member);
    }
    let pair = |((key, _), members)| Object::tuple(vec![key, Object::sequence(Form::Mutable, members)]);
    let mut aggregator = Aggregator { lambda: a[3].clone(), may_be_old_style: true, failure: None };
    let pairs = Stream::of(keys.into_values().zip(groups).map(pair).collect());
    pairs.expand(move |group| aggregator.apply(group).map(Yield::One)).done()
}

/// Since yaql 1.1.2 an aggregator gets a group's members. If that fails, it gets `[key, members]` as it used to.
struct Aggregator {
    lambda: Object,
    may_be_old_style: bool,
    failure: Option<Stop>,
}

impl Aggregator {
    fn apply(&mut self, group: Object) -> Step<Object> {
        let parts = group.items()?;
        let ([key, members], Some(lambda)) = (&parts[..], self.lambda.given()) else { return Ok(group) };
        let failure = match self.failure.clone().map_or_else(|| lambda.call(&[members]), Err) {
            Ok(result) => {
                let members = members.items()?;
                let listed = if result.is_list() { result.items()? } else { Vec::new() };
                if self.may_be_old_style {
                    // Had its value been known, an unknown member might have made the call fail.
                    members.iter().filter_map(Object::as_unknown).try_for_each(|source| Err(Stop::Unknown(source)))?;
                    self.may_be_old_style =
                        members.len() == 2 && listed.len() == 2 && listed[0].is_equal_to(&members[0])?;
                }
                return Ok(Object::tuple(vec![key.clone(), result]));
            }
            Err(failure @ Stop::Mismatch(_)) => self.failure.insert(failure).clone(),
            Err(other) => return Err(other),
        };
        match lambda.call(&[&group]) {
            Ok(result) if self.may_be_old_style && result.as_unknown().is_some() => Ok(result),
            Ok(result) if self.may_be_old_style && result.is_list() && result.items()?.len() == 2 => Ok(result),
            _ => Err(failure),
        }
    }
}

/// A lazy result that needs all the items of the first argument.
fn rearrange(a: &[Object], work: fn(Vec<Object>, &[Object]) -> Step<Vec<Object>>) -> Step<Object> {
    let a = a.to_vec();
    Stream::deferred(move || work(a[0].all_present()?, &a)).done()
}

fn slice(items: Vec<Object>, a: &[Object]) -> Step<Vec<Object>> {
    match a[1].int() {
        ..0 => failed("`slice` needs a length of 0 or more"),
        0 => Ok(Vec::new()),
        length => Ok(items.chunks(at_most(length)).map(|chunk| Object::tuple(chunk.to_vec())).collect()),
    }
}

fn split_where(items: Vec<Object>, a: &[Object]) -> Step<Vec<Object>> {
    let mut parts = Vec::new();
    let mut part = Vec::new();
    for item in items {
        if holds(&a[1], &item)? { parts.push(Object::tuple(std::mem::take(&mut part))) } else { part.push(item) }
    }
    parts.extend((!part.is_empty()).then(|| Object::tuple(part)));
    Ok(parts)
}

fn slice_where(items: Vec<Object>, a: &[Object]) -> Step<Vec<Object>> {
    let mut parts = Vec::new();
    let mut part = Vec::new();
    let mut previous = Object::NULL;
    for item in items {
        let mark = a[1].call(&[&item])?;
        if !part.is_empty() && !mark.is_equal_to(&previous)? {
            parts.push(Object::tuple(std::mem::take(&mut part)));
        }
        part.push(item);
        previous = mark;
    }
    parts.extend((!part.is_empty()).then(|| Object::tuple(part)));
    Ok(parts)
}

fn insert_at(mut items: Vec<Object>, position: &Object, new: Vec<Object>) -> Vec<Object> {
    let tail = items.split_off(slice_bound(position.int().max(0), items.len()));
    [items, new, tail].concat()
}

/// A negative count reaches to the end. Nothing is put in unless something is taken out.
fn replace(items: Vec<Object>, position: &Object, count: &Object, new: Vec<Object>) -> Vec<Object> {
    let count = count.as_int().unwrap_or(1);
    let end = if count < 0 { i64::MAX } else { position.int().saturating_add(count) };
    let [start, end] = [position.int(), end].map(|bound| slice_bound(bound.max(0), items.len()));
    if start < end { [&items[..start], &new, &items[end..]].concat() } else { items }
}
