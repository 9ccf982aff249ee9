//! Each JSON object that has a record's fields. A parser would refuse a text that is cut off or has prompts in it.

use std::borrow::Cow;

use crate::deployment::record::Record;
use crate::limits;

pub fn read(text: &str) -> Vec<Record> {
    let mut records = Vec::new();
    let mut open: Vec<Record> = Vec::new();
    let mut last_string = None;
    let mut key = None;
    let mut at = 0;
    while let Some(letter) = text.as_bytes().get(at) {
        at += 1;
        match letter {
            b'"' => {
                let length = string_length(&text.as_bytes()[at..]);
                last_string = text.get(at - 1..at + length).and_then(unquoted);
                at += length;
                if let (Some(key), Some(value), Some(record)) = (key.take(), &last_string, open.last_mut()) {
                    let key: Cow<str> = key;
                    record.set(&key, value);
                }
            }
            b':' => key = last_string.take(),
            b',' | b'[' => key = None,
            b'{' => {
                key = None;
                // Other output may open braces that it never closes.
                if open.len() == limits::YAML_DEPTH {
                    open.clear();
                }
                open.push(Record::default());
            }
            b'}' => records.extend(open.pop().filter(Record::is_whole)),
            _ => {}
        }
    }
    records
}

/// Through the closing quote, or to the end of the line if there is none.
fn string_length(rest: &[u8]) -> usize {
    let mut length = 0;
    while let Some(found) = rest.get(length..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
        length += found + 1;
        if rest[length - 1] != b'\\' {
            return length;
        }
        length += 1;
    }
    rest.len()
}

fn unquoted(string: &str) -> Option<Cow<'_, str>> {
    if string.contains('\\') {
        return serde_json::from_str::<String>(string).ok().map(Cow::Owned);
    }
    string.strip_prefix('"')?.strip_suffix('"').map(Cow::Borrowed)
}
