//! Conversions as Python makes them, because Heat's results contain their exact text.
//!
//! An unknown or secret part is written as its readable text.

use std::fmt::Write;

use super::{Data, Value};
use crate::sorting::Sorting;

/// `str(value)`.
pub fn text(value: &Value) -> String {
    let mut out = String::new();
    match value.as_str() {
        Some(text) => out.push_str(text),
        None => write_value(&mut out, value, Style::Repr),
    }
    out
}

/// `json.dumps(value, sort_keys=True)`.
pub fn sorted_json(value: &Value) -> String {
    styled(value, Style::SortedJson)
}

/// `json.dumps(value)`.
pub fn json(value: &Value) -> String {
    styled(value, Style::Json)
}

/// `json.dumps(value, separators=(",", ":"))`.
pub fn compact_json(value: &Value) -> String {
    styled(value, Style::CompactJson)
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Repr,
    Json,
    SortedJson,
    CompactJson,
}

fn styled(value: &Value, style: Style) -> String {
    let mut out = String::new();
    write_value(&mut out, value, style);
    out
}

fn write_value(out: &mut String, value: &Value, style: Style) {
    let spelling = |repr, json| if style == Style::Repr { repr } else { json };
    let (comma, colon) = if style == Style::CompactJson { (",", ":") } else { (", ", ": ") };
    match value.data() {
        Data::Null => out.push_str(spelling("None", "null")),
        Data::Bool(true) => out.push_str(spelling("True", "true")),
        Data::Bool(false) => out.push_str(spelling("False", "false")),
        Data::Int(number) => out.push_str(&number.to_string()),
        Data::Float(number) if style == Style::Repr => out.push_str(&float_text(*number)),
        Data::Float(number) => out.push_str(&float_text(*number).replace("inf", "Infinity").replace("nan", "NaN")),
        Data::Str(text) => write_string(out, text, style),
        Data::Unknown(unknown) => out.push_str(&unknown.text),
        Data::List(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { comma });
                write_value(out, item, style);
            }
            out.push(']');
        }
        Data::Map(entries) => {
            let mut entries: Vec<_> = entries.iter().collect();
            if style == Style::SortedJson {
                entries.order_by_key(|(key, _)| *key);
            }
            out.push('{');
            for (index, (key, item)) in entries.into_iter().enumerate() {
                out.push_str(if index == 0 { "" } else { comma });
                write_string(out, key, style);
                out.push_str(colon);
                write_value(out, item, style);
            }
            out.push('}');
        }
    }
}

fn write_string(out: &mut String, text: &str, style: Style) {
    let repr = style == Style::Repr;
    let quote = if repr && (!text.contains('\'') || text.contains('"')) { '\'' } else { '"' };
    out.push(quote);
    for character in text.chars() {
        let code = u32::from(character);
        // Writing to a string cannot fail.
        let _ = match character {
            _ if character == quote || character == '\\' => write!(out, "\\{character}"),
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            '\x08' if !repr => out.write_str("\\b"),
            '\x0c' if !repr => out.write_str("\\f"),
            ' '..='~' => out.write_char(character),
            _ if !repr => character.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04x}")),
            '\0'..='\u{a0}' | '\u{ad}' => write!(out, "\\x{code:02x}"),
            '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{3000}' | '\u{feff}' => write!(out, "\\u{code:04x}"),
            _ => out.write_char(character),
        };
    }
    out.push(quote);
}

/// `repr(number)`: `1.0`, `1e+16`, `1e-05`.
pub fn float_text(number: f64) -> String {
    let shortest = format!("{number:?}");
    match shortest.split_once('e') {
        Some((digits, exponent)) => format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default()),
        None => shortest.to_lowercase(),
    }
}

/// Number text without its padding and digit separators; `None` if a separator is misplaced.
fn bare_number(text: &str) -> Option<String> {
    let parts: Vec<&str> = text.trim().split('_').collect();
    let digit = |character: char| character.is_ascii_digit();
    parts.windows(2).all(|pair| pair[0].ends_with(digit) && pair[1].starts_with(digit)).then(|| parts.concat())
}

/// `int(text)`.
pub fn parse_int(text: &str) -> Option<i64> {
    bare_number(text)?.parse().ok()
}

/// `int(text)`, or else `float(text)`. An integer past 64 bits is unknown rather than rounded.
pub fn parse_number(text: &str) -> Option<Value> {
    let bare = bare_number(text)?;
    let float = bare.parse::<f64>().ok()?;
    let integral = bare.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'));
    Some(if integral { bare.parse::<i64>().map_or_else(|_| Value::unknown(&bare), Value::from) } else { float.into() })
}

/// `int(value)`.
pub fn to_int(value: &Value) -> Option<i64> {
    match value.data() {
        Data::Str(text) => parse_int(text),
        Data::Int(number) => Some(*number),
        _ => value.as_number().filter(|number| number.is_finite()).map(|number| number as i64),
    }
}

/// A number as it is, or the number that a string spells.
pub fn to_number(value: &Value) -> Option<Value> {
    value.as_str().map_or_else(|| value.as_number().map(|_| value.clone()), parse_number)
}

/// The words that OpenStack accepts for true and false.
pub fn to_bool(value: &Value) -> Option<bool> {
    match text(value).trim().to_lowercase().as_str() {
        "1" | "t" | "true" | "on" | "y" | "yes" => Some(true),
        "0" | "f" | "false" | "off" | "n" | "no" => Some(false),
        _ => None,
    }
}

/// Where `items[index]` falls in a sequence of `length`; negative indexes count from the end.
pub fn position(index: i64, length: usize) -> Option<usize> {
    let from_start = if index < 0 { index + length as i64 } else { index };
    usize::try_from(from_start).ok().filter(|at| *at < length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_floats_as_python_does() {
        let texts = [1.0, 1e15, 1e16, 0.0001, 0.00001, -1.5e-7, f64::INFINITY].map(float_text);
        assert_eq!(texts, ["1.0", "1000000000000000.0", "1e+16", "0.0001", "1e-05", "-1.5e-07", "inf"]);
    }

    #[test]
    fn writes_containers_as_python_does() {
        let value = Value::from(&serde_json::json!({"b": [true, null, "it's"], "a": "é😀"}));
        assert_eq!(text(&value), r#"{'b': [True, None, "it's"], 'a': 'é😀'}"#);
        assert_eq!(sorted_json(&value), r#"{"a": "\u00e9\ud83d\ude00", "b": [true, null, "it's"]}"#);
    }

    #[test]
    fn reads_numbers_as_python_does() {
        assert_eq!(parse_number(" +1_000 "), Some(1000.into()));
        assert_eq!(parse_number("1e3"), Some(1000.0.into()));
        assert_eq!(parse_number("1__0"), None);
        assert_eq!(parse_number("0x10"), None);
        assert!(parse_number("123456789012345678901234567890").unwrap().is_unknown());
    }
}
