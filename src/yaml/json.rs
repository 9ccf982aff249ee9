//! JSON with spans. It differs from YAML in numbers, escapes and tabs, so it cannot go through libyaml.

use super::builder::Builder;
use crate::value::{Value, python};

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Finds the tokens of text that [`is_json`] has accepted.
pub fn read(text: &str, builder: &mut Builder) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() && !builder.has_stopped() {
        let start = at;
        at += 1;
        match bytes[start] {
            bracket @ (b'{' | b'[') => builder.open(bracket == b'{', start..at, None, None),
            b'}' | b']' => builder.close(start..at),
            b'"' => {
                while bytes[at] != b'"' {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
                builder.value(string(&text[start..at]), start..at);
            }
            b',' | b':' | ..=b' ' => {}
            _ => {
                at += bytes[at..].iter().take_while(|byte| !matches!(byte, b',' | b']' | b'}' | ..=b' ')).count();
                let word = &text[start..at];
                let value = word.parse::<bool>().ok().map(Value::from).or_else(|| python::parse_number(word));
                builder.value(value.unwrap_or_default(), start..at);
            }
        }
    }
}

fn string(quoted: &str) -> Value {
    let inner = &quoted[1..quoted.len() - 1];
    if !inner.contains('\\') {
        return inner.into();
    }
    // Only half of a surrogate pair fails here, and Rust has no string for that.
    serde_json::from_str::<String>(quoted).map_or_else(|_| Value::unknown(inner), Value::from)
}
