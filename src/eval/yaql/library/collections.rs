//! Lists, dictionaries and sets.

use super::super::compare::insert;
use super::super::interpreter::or_unknown;
use super::super::object::{Entries, Form, Object};
use super::super::stream::Stream;
use super::super::{Step, Stop, failed, meter, unsupported};
use super::operators::update;
use super::queries::distinct;
use super::{Builtin, count, either, function, method, ok};
use crate::value::Truth;

pub const ALL: &[Builtin] = &[
    function("list(args*)", |a| {
        Ok(Object { unordered: a.iter().any(is_shuffled), ..Object::tuple(unwrap_streams(a)?) })
    })
    .moving(),
    method("toList(collection:bag)", |a| a[0].to_tuple()).moving(),
    method("memorize(collection:bag)", |a| a[0].remembered()).moving(),
    method("defaultIfEmpty(collection:collection default:collection)", |a| {
        let held = a[0].remembered()?;
        Ok(if held.iterate()?.next_present()?.is_some() { held } else { a[1].clone() })
    })
    .moving(),
    either("len(string:text)", |a| Ok(count(a[0].text().chars().count()))),
    either("len(dict:dict)", |a| Ok(count(view(&a[0], Form::Keys, |key, _| key)?.all_present()?.len()))),
    either("len(collection:bag)", length),
    method("contains(collection:bag value)", |a| contains(&a[0], &a[1])),
    function("dict(items:collection)", from_pairs).moving(),
    method("toDict(collection:collection keySelector:lambda valueSelector:lambda?)", |a| {
        let mut entries = Entries::default();
        for item in a[0].all_present()? {
            insert(&mut entries, a[1].call(&[&item])?, a[2].select(&item)?)?;
        }
        Ok(Object::dict(Form::Mutable, entries))
    })
    .moving(),
    method("get(dict:dict key default?)", |a| {
        Ok(a[0].lookup(&a[1])?.or_else(|| a[2].given().cloned()).unwrap_or(Object::NULL))
    })
    .moving(),
    method("keys(dict:dict)", |a| view(&a[0], Form::Keys, |key, _| key)).moving(),
    method("values(dict:dict)", |a| view(&a[0], Form::Values, |_, item| item)).moving(),
    method("items(dict:dict)", |a| view(&a[0], Form::Keys, |key, item| Object::tuple(vec![key, item]))).moving(),
    method("containsKey(dict:dict key)", |a| ok(a[0].lookup(&a[1])?.is_some())),
    method("containsValue(dict:dict value)", |a| contains(&view(&a[0], Form::Values, |_, item| item)?, &a[1])),
    method("set(dict:dict replacements:dict)", |a| update(&a[0], &a[1])).moving(),
    method("set(dict:dict key value)", |a| {
        let mut entries = a[0].entries()?;
        insert(&mut entries, a[1].clone(), a[2].clone())?;
        Ok(Object::dict(Form::Frozen, entries))
    })
    .moving(),
    method("delete(dict:dict keys*)", |a| without(&a[0], &Object::tuple(a[1..].to_vec()))).moving(),
    method("deleteAll(dict:dict keys:bag)", |a| without(&a[0], &a[1])).moving(),
    method("mergeWith(dict:dict another:dict listMerger:lambda? itemMerger:lambda? maxLevels:int?)", |a| {
        merge(&a[0], &a[1], &a[2], &a[3], a[4].int())
    })
    .moving(),
    function("set(args*)", |a| to_set(&Object::tuple(unwrap_streams(a)?))).moving(),
    method("toSet(collection:bag)", |a| to_set(&a[0])).moving(),
    method("add(set:set values*)", |a| union(&a[0], &Object::tuple(a[1..].to_vec()))).moving(),
    method("remove(set:set values*)", |a| sift(&a[0], &Object::tuple(a[1..].to_vec()), false)),
    method("union(left:set right:set)", |a| union(&a[0], &a[1])).moving(),
    method("intersect(left:set right:set)", |a| sift(&a[0], &a[1], true)),
    method("difference(left:set right:set)", |a| sift(&a[0], &a[1], false)),
    function("-(left:set right:set)", |a| sift(&a[0], &a[1], false)),
    method("symmetricDifference(left:set right:set)", |a| {
        union(&sift(&a[0], &a[1], false)?, &sift(&to_set(&a[1])?, &a[0], false)?)
    }),
];

fn is_shuffled(item: &Object) -> bool {
    item.is_stream() && item.unordered
}

/// `list` and `set` take the items of a lazy sequence, but a list as one item.
fn unwrap_streams(items: &[Object]) -> Step<Vec<Object>> {
    let _level = meter::descend()?;
    let mut all = Vec::new();
    for item in items {
        match item.as_unknown() {
            _ if item.is_stream() => all.extend(unwrap_streams(&item.iterate()?.collect()?)?),
            // What yaql computed from an unknown may have been a lazy sequence.
            Some(source) if source.as_unknown().is_some_and(|unknown| unknown.text.starts_with("‹yaql")) => {
                all.push(Object::gap(&source));
            }
            _ => all.push(item.clone()),
        }
    }
    Ok(all)
}

fn length(a: &[Object]) -> Step<Object> {
    if a[0].is_list() || a[0].is_set() {
        let items = a[0].items()?;
        items.iter().filter(|item| item.is_gap()).try_for_each(|gap| gap.known().map(drop))?;
        Ok(count(items.len()))
    } else if a[0].is_stream() {
        Ok(count(a[0].all_present()?.len()))
    } else {
        Err(Stop::Mismatch("`len` does not take the result of `values` or `orderBy`; use `count`".into()))
    }
}

pub fn contains(collection: &Object, wanted: &Object) -> Step<Object> {
    if collection.form() == Some(Form::Set) {
        return ok(collection.members()?.contains_key(&wanted.key()?));
    }
    let items = collection.iterate()?;
    let mut doubt = None;
    while let Some(item) = items.next()? {
        match item.equals(wanted)? {
            Truth::True => return ok(true),
            Truth::Undecided => doubt = item.first_unknown().or_else(|| wanted.first_unknown()),
            Truth::False => {}
        }
    }
    doubt.map_or(ok(false), |source| Err(Stop::Unknown(source)))
}

fn view(dict: &Object, form: Form, part: fn(Object, Object) -> Object) -> Step<Object> {
    let shown = |(key, item): (Object, Object)| if item.is_gap() { item } else { part(key, item) };
    Ok(Object::sequence(form, dict.entries()?.into_values().map(shown).collect()))
}

fn from_pairs(a: &[Object]) -> Step<Object> {
    let mut entries = Entries::default();
    for pair in a[0].all_present()? {
        if pair.as_str().is_some() || pair.is_dict() || pair.unordered {
            return unsupported("`dict` of strings, maps or sets");
        }
        let parts =
            if pair.is_iterable() || pair.as_unknown().is_some() { pair.iterate()? } else { Stream::of(Vec::new()) };
        let (Some(key), Some(item)) = (parts.next_present()?, parts.next_present()?) else {
            return failed("`dict` needs pairs of a key and a value");
        };
        insert(&mut entries, key, item)?;
    }
    Ok(Object::dict(Form::Frozen, entries))
}

fn without(dict: &Object, keys: &Object) -> Step<Object> {
    let mut entries = dict.entries()?;
    let unwanted = keys.members()?;
    entries.retain(|id, _| !unwanted.contains_key(id));
    Ok(Object::dict(Form::Mutable, entries))
}

fn merge(base: &Object, other: &Object, lists: &Object, items: &Object, levels: i64) -> Step<Object> {
    let _level = meter::descend()?;
    let combine = |old: &Object, new: &Object| {
        let deep = levels != 1 && (new.is_dict() || new.is_list());
        let old_unknown = if deep || old.is_gap() { old.as_unknown() } else { None };
        if let Some(source) = new.as_unknown().or(old_unknown) {
            Err(Stop::Unknown(source))
        } else if !deep {
            items.given().map_or_else(|| Ok(new.clone()), |merger| merger.call(&[old, new]))
        } else if old.is_dict() && new.is_dict() {
            merge(old, new, lists, items, (levels - 1).max(0))
        } else if old.is_list() && new.is_list() && lists.given().is_some() {
            lists.call(&[old, new])
        } else if old.is_list() && old.form() == new.form() {
            let both = Stream::of([old.items()?, new.items()?].concat());
            distinct(both, Object::MISSING).done()?.to_tuple()
        } else {
            failed(&format!("`mergeWith` cannot merge {} with {}", old.kind_name(), new.kind_name()))
        }
    };
    let mut merged = base.entries()?;
    for (id, (key, new)) in other.entries()? {
        match merged.get_mut(&id) {
            Some((_, old)) if old.is_gap() && new.is_gap() => {}
            Some((_, old)) => *old = or_unknown(combine(old, &new))?,
            None => drop(merged.insert(id, (key, new))),
        }
    }
    Ok(Object::dict(Form::Mutable, merged))
}

fn set_of(members: Entries) -> Step<Object> {
    Ok(Object::sequence(Form::Set, members.into_values().map(|(member, _)| member).collect()))
}

fn to_set(collection: &Object) -> Step<Object> {
    set_of(collection.members()?)
}

fn real_set(set: &Object) -> Step<Entries> {
    if set.form() == Some(Form::Set) { set.members() } else { failed("`keys` and `items` need `.toSet()` before this") }
}

pub fn union(left: &Object, right: &Object) -> Step<Object> {
    let mut members = real_set(left)?;
    right.all_present()?.into_iter().try_for_each(|item| insert(&mut members, item, Object::NULL))?;
    set_of(members)
}

/// The members of `left` that are, or are not, in `right`.
fn sift(left: &Object, right: &Object, shared: bool) -> Step<Object> {
    let mut members = real_set(left)?;
    let others = right.members()?;
    members.retain(|id, _| others.contains_key(id) == shared);
    set_of(members)
}
