//! Queries over collections.

use std::cmp::Ordering;

use super::super::interpreter::or_unknown;
use super::super::object::{Form, Object};
use super::super::stream::{Stream, Yield};
use super::super::{Step, Stop, failed, unsupported};
use super::operators::add;
use super::{Builtin, at_most, count, either, function, method, ok};
use crate::source::HashSet;
use crate::value::{Shape, Truth};

pub const ALL: &[Builtin] = &[
    method("where|filter(collection:bag predicate:lambda)", |a| each(a, keep_if)).moving(),
    method("select|map(collection:bag selector:lambda)", |a| each(a, |item, by| by.call(&[&item]).map(Yield::One)))
        .moving(),
    method("selectMany(collection:bag selector:lambda)", |a| each(a, |item, by| spread(by.call(&[&item])?, false)))
        .moving(),
    method("flatten(collection:bag)", |a| flatten(&a[0])?.done()).moving(),
    either("distinct(collection:bag keySelector:lambda?)", |a| distinct(a[0].iterate()?, a[1].clone()).done()).moving(),
    either("concat(first:bag collections:bag*)", chain).moving(),
    either("append(collection:bag args*)", |a| chain(&[a[0].clone(), Object::tuple(a[1..].to_vec())])).moving(),
    method("skip(collection:collection count:int)", |a| window(&a[0], a[1].int(), i64::MAX)).moving(),
    method("take|limit(collection:collection count:int)", |a| window(&a[0], 0, a[1].int())).moving(),
    method("takeWhile(collection:collection predicate:lambda)", take_while).moving(),
    method("skipWhile(collection:collection predicate:lambda)", skip_while).moving(),
    either("enumerate(collection:collection start:int?)", enumerate).moving(),
    method("zip(collections:collection*)", |a| zip(a, None)).moving(),
    method("zipLongest(first:collection collections:collection* default?)", |a| {
        a.split_last()
            .map_or(Ok(Object::NULL), |(fill, all)| zip(all, Some(fill.given().cloned().unwrap_or(Object::NULL))))
    })
    .moving(),
    method("join(collection1:collection collection2:collection predicate:lambda selector:lambda)", join).moving(),
    method("first(collection:collection default?)", |a| or_default(a[0].iterate()?.next_present()?, &a[1])).moving(),
    method("last(collection:collection default?)", |a| or_default(a[0].iterate()?.collect()?.pop(), &a[1])?.present())
        .moving(),
    method("single(collection:collection)", |a| {
        let items = a[0].iterate()?;
        let only = items.next_present()?;
        if items.next_present()?.is_some() {
            failed("`single` finds several items")
        } else {
            or_default(only, &Object::MISSING)
        }
    })
    .moving(),
    method("count(collection:bag)", |a| Ok(count(a[0].all_present()?.len()))),
    either("any(collection:bag predicate:lambda?)", |a| exists(&a[0], &a[1], true)),
    either("all(collection:bag predicate:lambda?)", |a| exists(&a[0], &a[1], false)),
    method("indexOf(collection:collection item)", |a| index_where(&a[0], false, &|item| item.is_equal_to(&a[1]))),
    method("lastIndexOf(collection:collection item)", |a| index_where(&a[0], true, &|item| item.is_equal_to(&a[1]))),
    method("indexWhere(collection:collection predicate:lambda)", |a| {
        index_where(&a[0], false, &|item| holds(&a[1], item))
    }),
    method("lastIndexWhere(collection:collection predicate:lambda)", |a| {
        index_where(&a[0], true, &|item| holds(&a[1], item))
    }),
    method("aggregate|reduce(collection:collection selector:lambda seed?)", |a| {
        fold(&a[0], &a[2], &|total, item| a[1].call(&[total, item]))
    })
    .moving(),
    method("accumulate(collection:collection selector:lambda seed?)", accumulate).moving(),
    method("sum(collection:collection initial?)", |a| fold(&a[0], &a[1], &|total, item| or_unknown(add(total, item))))
        .moving(),
    method("max(collection:bag initial?)", |a| fold(&a[0], &a[1], &larger)),
    method("min(collection:bag initial?)", |a| fold(&a[0], &a[1], &smaller)),
    function("max(a b)", |a| larger(&a[0], &a[1])),
    function("min(a b)", |a| smaller(&a[0], &a[1])),
    function("range(stop:int)", |a| range(0, a[0].int(), 1)),
    function("range(start:int stop:int step:int?)", |a| range(a[0].int(), a[1].int(), a[2].as_int().unwrap_or(1))),
    function("sequence(start:int? step:int?)", |a| counter(a[0].int(), a[1].as_int().unwrap_or(1), None)),
    method("repeat(value times:int?)", |a| cycle(vec![a[0].clone()], a[1].as_int().unwrap_or(-1))).moving(),
    method("cycle(collection:collection)", |a| cycle(a[0].all_present()?, -1)).moving(),
    function("generate(initial predicate:lambda producer:lambda selector:lambda? decycle:bool?)", generate).moving(),
];

fn each(a: &[Object], step: fn(Object, &Object) -> Step<Yield>) -> Step<Object> {
    let lambda = a[1].clone();
    a[0].iterate()?.expand(move |item| step(item, &lambda)).done()
}

pub fn holds(predicate: &Object, item: &Object) -> Step<bool> {
    predicate.call(&[item])?.is_true()
}

fn keep_if(item: Object, predicate: &Object) -> Step<Yield> {
    let test = predicate.call(&[&item])?;
    Ok(match test.is_true() {
        Ok(true) => Yield::One(item),
        Ok(false) => Yield::Nothing,
        Err(_) => Yield::One(Object::gap(&test.first_unknown().unwrap_or_default())),
    })
}

/// A collection's items, or anything else as it is.
fn spread(item: Object, deeply: bool) -> Step<Yield> {
    if item.unordered {
        unsupported("what depends on the order of a set, which varies")
    } else if item.is_iterable() || item.has_shape(Shape::Any) {
        Ok(Yield::All(if deeply { flatten(&item)? } else { item.iterate()? }))
    } else {
        Ok(Yield::One(item))
    }
}

fn flatten(collection: &Object) -> Step<Stream> {
    Ok(collection.iterate()?.expand(|item| spread(item, true)))
}

pub fn chain(collections: &[Object]) -> Step<Object> {
    let mut streams = Vec::new();
    for collection in collections {
        streams.push(collection.iterate()?);
    }
    let turns = vec![Object::NULL; streams.len()];
    let mut streams = streams.into_iter();
    Stream::of(turns).expand(move |_| Ok(streams.next().map_or(Yield::End, Yield::All))).done()
}

/// An item that may or may not equal an earlier one becomes a gap.
pub fn distinct(items: Stream, selector: Object) -> Stream {
    let mut ids = HashSet::default();
    let mut earlier = Vec::new();
    let mut vague = Vec::<Object>::new();
    items.expand_with(Box::new(move |item| {
        let key = if item.is_gap() { item.clone() } else { selector.select(&item)? };
        let unknown = key.first_unknown();
        if unknown.is_none() && !ids.insert(key.key()?) {
            return Ok(Yield::Nothing);
        }
        let mut twin = None;
        for other in if unknown.is_some() { &earlier } else { &vague } {
            if key.equals(other)?.possible() {
                twin = Some(unknown.clone().or_else(|| other.first_unknown()).unwrap_or_default());
                break;
            }
        }
        vague.extend(unknown.map(|_| key.clone()));
        earlier.push(key);
        Ok(Yield::One(twin.map_or(item, |source| Object::gap(&source))))
    }))
}

fn window(collection: &Object, mut skipped: i64, mut taken: i64) -> Step<Object> {
    if skipped < 0 || taken < 0 {
        return failed("`skip` and `take` need a count of 0 or more");
    }
    let items = collection.iterate()?;
    let bounded = taken < i64::MAX;
    Stream::new(move || {
        while skipped > 0 && items.next_present()?.is_some() {
            skipped -= 1;
        }
        taken -= 1;
        match taken {
            ..0 => Ok(None),
            _ if bounded => items.next_present(),
            _ => items.next(),
        }
    })
    .done()
}

fn take_while(a: &[Object]) -> Step<Object> {
    let predicate = a[1].clone();
    let step = move |item: Object| {
        let test = predicate.call(&[&item])?;
        Ok(if test.is_true()? { Yield::One(item) } else { Yield::End })
    };
    a[0].iterate()?.scan(step).done()
}

fn skip_while(a: &[Object]) -> Step<Object> {
    let predicate = a[1].clone();
    let mut skipping = true;
    let step = move |item: Object| {
        if skipping {
            skipping = predicate.call(&[&item])?.is_true()?;
        }
        Ok(if skipping { Yield::Nothing } else { Yield::One(item) })
    };
    a[0].iterate()?.scan(step).done()
}

fn enumerate(a: &[Object]) -> Step<Object> {
    let indexes = counter(a[1].int(), 1, None)?.iterate()?;
    let step = move |item| {
        Ok(Yield::One(Object::sequence(Form::Mutable, indexes.next()?.into_iter().chain([item]).collect())))
    };
    a[0].iterate()?.scan(step).done()
}

/// With something to fill in, it goes on to the end of the longest.
fn zip(collections: &[Object], fill: Option<Object>) -> Step<Object> {
    let streams = collections.iter().map(Object::iterate).collect::<Step<Vec<_>>>()?;
    Stream::new(move || {
        let mut row = Vec::new();
        let mut any = false;
        for stream in &streams {
            let item = stream.next_present()?;
            any |= item.is_some();
            let Some(item) = item.or_else(|| fill.clone()) else { return Ok(None) };
            row.push(item);
        }
        Ok(any.then(|| Object::tuple(row)))
    })
    .done()
}

fn join(a: &[Object]) -> Step<Object> {
    let (a, lefts) = (a.to_vec(), a[0].iterate()?);
    Stream::deferred(move || {
        let rights = a[1].all_present()?;
        let mut rows = Vec::new();
        while let Some(left) = lefts.next_present()? {
            for right in &rights {
                let test = a[2].call(&[&left, right])?;
                if test.is_true()? {
                    rows.push(a[3].call(&[&left, right])?);
                }
            }
        }
        Ok(rows)
    })
    .done()
}

fn or_default(item: Option<Object>, default: &Object) -> Step<Object> {
    item.or_else(|| default.given().cloned())
        .map_or_else(|| failed("the collection is empty, and no default is given"), Ok)
}

/// `any` looks for a true item and `all` for a false one. One that is found settles it, whatever else is unknown.
fn exists(collection: &Object, predicate: &Object, wanted: bool) -> Step<Object> {
    let items = collection.iterate()?;
    let mut doubt = None;
    while let Some(item) = items.next()? {
        let test = match predicate.given() {
            _ if item.is_gap() => item,
            None if wanted => true.into(),
            _ => predicate.select(&item)?,
        };
        match test.truth() {
            Truth::Undecided => doubt = test.first_unknown(),
            truth if truth == wanted.into() => return ok(wanted),
            _ => {}
        }
    }
    doubt.map_or(ok(!wanted), |source| Err(Stop::Unknown(source)))
}

fn index_where(collection: &Object, last: bool, test: &dyn Fn(&Object) -> Step<bool>) -> Step<Object> {
    let items = collection.iterate()?;
    let mut index = 0;
    let mut found = -1;
    while (last || found < 0)
        && let Some(item) = items.next_present()?
    {
        if test(&item)? {
            found = index;
        }
        index += 1;
    }
    ok(found)
}

fn fold(collection: &Object, seed: &Object, combine: &dyn Fn(&Object, &Object) -> Step<Object>) -> Step<Object> {
    let items = collection.iterate()?;
    let mut total = or_default(if seed.given().is_some() { None } else { items.next_present()? }, seed)?;
    while let Some(item) = items.next_present()? {
        total = combine(&total, &item)?;
    }
    Ok(total)
}

fn accumulate(a: &[Object]) -> Step<Object> {
    let (a, items, mut total) = (a.to_vec(), a[0].iterate()?, None);
    Stream::new(move || {
        total = match &total {
            None => Some(or_default(if a[2].given().is_some() { None } else { items.next_present()? }, &a[2])?),
            Some(total) => items.next_present()?.map(|item| a[1].call(&[total, &item])).transpose()?,
        };
        Ok(total.clone())
    })
    .done()
}

fn larger(first: &Object, second: &Object) -> Step<Object> {
    Ok(if second.compare(first)? == Some(Ordering::Greater) { second } else { first }.clone())
}

fn smaller(first: &Object, second: &Object) -> Step<Object> {
    Ok(if second.compare(first)? == Some(Ordering::Greater) { first } else { second }.clone())
}

fn range(start: i64, stop: i64, step: i64) -> Step<Object> {
    if step == 0 { failed("`range` needs a step other than 0") } else { counter(start, step, Some(stop)) }
}

fn counter(start: i64, step: i64, stop: Option<i64>) -> Step<Object> {
    let mut next = Some(start);
    Stream::new(move || {
        let Some(number) = next else { return unsupported("integers past 64 bits") };
        next = number.checked_add(step);
        Ok(stop.is_none_or(|stop| number.cmp(&stop) == 0.cmp(&step)).then(|| number.into()))
    })
    .done()
}

fn cycle(items: Vec<Object>, length: i64) -> Step<Object> {
    let mut items = items.into_iter().cycle().take(at_most(length));
    Stream::new(move || Ok(items.next())).done()
}

fn generate(a: &[Object]) -> Step<Object> {
    let a = a.to_vec();
    let mut last = None;
    let mut seen = HashSet::default();
    Stream::new(move || {
        let state = last.as_ref().map_or_else(|| Ok(a[0].clone()), |last| a[2].call(&[last]))?;
        let test = a[1].call(&[&state])?;
        if !test.is_true()? || a[4].int() != 0 && !seen.insert(state.key()?) {
            return Ok(None);
        }
        a[3].select(last.insert(state)).map(Some)
    })
    .done()
}
