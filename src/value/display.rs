//! Values for people and reports. Everything here masks secrets unless told otherwise.

use std::fmt::{self, Write};

use serde_json::{Value as Json, json};

use super::{Data, MASK, Value, python};

/// Whether hidden values are written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrets {
    Masked,
    Revealed,
}

impl Value {
    /// The report's form: an unknown part is `{"$unknown": text}`.
    pub fn to_json(&self, secrets: Secrets) -> Json {
        match &self.data {
            Data::Null => Json::Null,
            Data::Bool(flag) => (*flag).into(),
            Data::Int(number) => (*number).into(),
            Data::Float(number) if number.is_finite() => (*number).into(),
            Data::Float(number) => python::float_text(*number).into(),
            Data::Str(text) => (**text).into(),
            Data::List(items) => items.iter().map(|item| item.to_json(secrets)).collect(),
            Data::Map(entries) => entries.iter().map(|(key, item)| (key.to_string(), item.to_json(secrets))).collect(),
            Data::Unknown(unknown) => match self.content() {
                Some(content) if secrets == Secrets::Revealed => content.to_json(secrets),
                Some(content) if content.is_known() || *unknown.text == *MASK => (*unknown.text).into(),
                _ => json!({"$unknown": *unknown.text}),
            },
        }
    }

    /// The [`Display`](fmt::Display) form, cut to `limit` characters. Costs no more than what it keeps.
    pub fn preview(&self, limit: usize) -> String {
        let mut short = Limited { text: String::new(), room: limit };
        if write!(short, "{self}").is_err() {
            short.text.pop();
            short.text.push('…');
        }
        short.text
    }
}

struct Limited {
    text: String,
    room: usize,
}

impl Write for Limited {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(character);
        }
        Ok(())
    }
}

fn write_on_one_line(out: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.chars().try_for_each(|character| match character {
        '"' => out.write_str("\\\""),
        _ if character.is_control() => write!(out, "{}", character.escape_debug()),
        _ => out.write_char(character),
    })
}

/// One line in flow style, secrets masked: `{name: "web", address: ‹port.ip›}`.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match &self.data {
            Data::Null => out.write_str("null"),
            Data::Bool(flag) => write!(out, "{flag}"),
            Data::Int(number) => write!(out, "{number}"),
            Data::Float(number) => out.write_str(&python::float_text(*number)),
            Data::Unknown(unknown) => write_on_one_line(out, &unknown.text),
            Data::Str(text) => {
                out.write_char('"')?;
                write_on_one_line(out, text)?;
                out.write_char('"')
            }
            Data::List(items) => {
                out.write_char('[')?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(out, "{}{item}", comma(index)))?;
                out.write_char(']')
            }
            Data::Map(entries) => {
                out.write_char('{')?;
                for (index, (key, item)) in entries.iter().enumerate() {
                    out.write_str(comma(index))?;
                    if key.is_empty() {
                        out.write_str("\"\"")?
                    } else {
                        write_on_one_line(out, key)?
                    }
                    write!(out, ": {item}")?;
                }
                out.write_char('}')
            }
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
