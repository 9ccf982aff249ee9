use serde_json::{Value as Json, json};

use super::*;
use crate::value::{Secrets, Shape};

/// `"?"` is unknown, `"?text"` an unknown string, and `"?maybe"` may be absent.
fn value(json: &Json) -> Value {
    match json {
        Json::String(text) if text == "?" => Value::unknown("x"),
        Json::String(text) if text == "?text" => Value::unknown_shaped("‹x›", Shape::Text),
        Json::String(text) if text == "?maybe" => Value::unknown_shaped("‹x›", Shape::MaybeAbsent),
        Json::Array(items) => Value::list(items.iter().map(value)),
        Json::Object(entries) => Value::map(entries.iter().map(|(key, item)| (key.as_str().into(), value(item)))),
        _ => json.into(),
    }
}

#[track_caller]
fn check(expression: &str, data: Json, expected: &str) {
    let shown =
        evaluate(expression, &value(&data)).map_or_else(|failure| format!("{failure:?}"), |got| got.to_string());
    assert!(shown == expected || expected.ends_with('(') && shown.starts_with(expected), "{expression} gave {shown}");
}

/// `tools/compare_yaql.py --record` takes the answers from Python's yaql.
#[test]
fn agrees_with_recorded_answers() {
    let recorded: Json = serde_json::from_str(include_str!("../../../tests/fixtures/yaql.json")).unwrap();
    let data = Value::from(&recorded["data"]);
    for (expression, expected) in recorded["answers"].as_object().unwrap() {
        let got = match evaluate(expression, &data) {
            Ok(result) => result.to_json(Secrets::Revealed),
            Err(Failure::Syntax(_)) => "<syntax>".into(),
            Err(Failure::Failed(_)) => "<fails>".into(),
            Err(other) => format!("{other:?}").into(),
        };
        assert_eq!(got.to_string(), expected.to_string(), "{expression}");
    }
}

/// The data with each one of its parts made unknown in turn.
fn with_one_unknown(data: &Json) -> Vec<Json> {
    let pointers: Vec<String> = match data {
        Json::Array(items) => (0..items.len()).map(|index| format!("/{index}")).collect(),
        Json::Object(entries) => entries.keys().map(|key| format!("/{key}")).collect(),
        _ => Vec::new(),
    };
    let mut variants = vec![json!("?")];
    for pointer in pointers {
        for part in with_one_unknown(data.pointer(&pointer).unwrap()) {
            variants.push(data.clone());
            *variants.last_mut().unwrap().pointer_mut(&pointer).unwrap() = part;
        }
    }
    variants
}

#[test]
fn what_is_known_despite_an_unknown_agrees_with_the_whole() {
    let recorded: Json = serde_json::from_str(include_str!("../../../tests/fixtures/yaql.json")).unwrap();
    let variants: Vec<Value> = with_one_unknown(&recorded["data"]).iter().map(value).collect();
    let mut wrong = Vec::new();
    for expression in recorded["answers"].as_object().unwrap().keys() {
        let Ok(whole) = evaluate(expression, &value(&recorded["data"])) else { continue };
        let disagrees = |partial: &Result<Value, Failure>| match partial {
            Ok(partial) => !partial.equals(&whole).possible(),
            Err(failure) => !matches!(failure, Failure::Unsupported(_)),
        };
        let partial = variants.iter().map(|data| evaluate(expression, data)).find(disagrees);
        wrong.extend(partial.map(|partial| format!("{expression} gave {partial:?}, not {whole}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn keeps_what_does_not_depend_on_an_unknown() {
    check("$.data.select($.a)", json!([{"a": 1, "b": "?"}, {"a": "?"}]), "[1, ‹x›]");
    check("$.data.where($ != null).flatten()", json!([[1], null, "?", [2, "?"]]), "[1, ‹yaql(x)›, 2, ‹yaql(x)›]");
    check("$.data.reduce($1.mergeWith($2), {})", json!([{"a": "?", "b": [1]}, {"b": [2]}]), "{a: ‹x›, b: [1, 2]}");
    check("'http://' + $.data + ':80'", json!("?"), "http://‹x›:80");
    check("$.data.join(',')", json!(["a", "?"]), "a,‹x›");
    check("$.data.any($ = 2)", json!(["?", 2]), "true");
    check("[$.data.len(), $.data.first()]", json!([1, "?"]), "[2, 1]");
    check("[isString($.data), coalesce($.data, 1)]", json!("?text"), "[true, ‹x›]");
}

#[test]
fn does_not_guess_past_an_unknown() {
    for expression in [
        "$.data.where($ > 1).len()",
        "$.data.where($ > 1).first()",
        "$.data.where($ > 1).toList()[0]",
        "$.data.distinct().count()",
        "$.data.flatten().last()",
        "$.data.orderBy($).first()",
        "3 in $.data",
        "switch($.data[1] => 1, true => 2)",
        "dict($.data.select([$, 1]))",
    ] {
        check(expression, json!([1, "?"]), "‹yaql(x)›");
    }
    for expression in ["$.data.len()", "$.data.containsKey(b)", "$.data.get(b, 1)", "$.data.keys().last()"] {
        check(expression, json!({"a": 1, "b": "?maybe"}), "‹yaql(x)›");
    }
}

#[test]
fn says_what_it_cannot_know() {
    for expression in ["now()", "random()", "9223372036854775807 + 1", "set(a, b).toList()[0]", "set(a, b).first()"] {
        check(expression, json!(null), "Unsupported(");
    }
    check("set(b, a).orderBy($)", json!(null), r#"["a", "b"]"#);
}

#[test]
fn refuses_runaway_work() {
    let nested = format!("{}1{}", "(".repeat(5000), ")".repeat(5000));
    let chained = format!("1{}", "+1".repeat(5000));
    for expression in [
        "sequence().len()",
        "'a' * 9999999999",
        "[1] * 9999999999",
        "range(9999).reduce([$1], 0)",
        "range(60).reduce([$1, $1], 0)",
        "range(60).reduce($1 + $1, a)",
        "range(9999).reduce([1].select($), 0)",
        "range(9999).select([$].select($)).sum()",
        "def(f, f()) -> f()",
        &nested,
        &chained,
    ] {
        check(expression, json!(null), "Limit(");
    }
}

#[test]
fn counts_items_as_heat_does() {
    let data = Value::list((0..300).map(Value::from));
    let most = |expression| run(expression, &data).most_items;
    assert_eq!([most("$.data.where($ < 2)"), most("$.data"), most("$.data[0]"), most("len($.data)")], [300, 300, 0, 0]);
}
