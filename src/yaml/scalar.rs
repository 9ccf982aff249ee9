//! What an unquoted scalar means in YAML 1.1, as PyYAML resolves it. Heat keeps dates as text.

use crate::value::Value;

pub fn resolve(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::NULL,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => true.into(),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => false.into(),
        ".nan" | ".NaN" | ".NAN" => f64::NAN.into(),
        _ if matches!(text.as_bytes()[0], b'0'..=b'9' | b'+' | b'-' | b'.') => {
            number(text).unwrap_or_else(|| text.into())
        }
        _ => text.into(),
    }
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let negative = text.starts_with('-');
    if unsigned.contains('.') {
        let magnitude = float(unsigned, unsigned.len() < text.len())?;
        return Some((if negative { -magnitude } else { magnitude }).into());
    }
    let signed =
        integer(unsigned)?.and_then(|magnitude| i64::try_from(if negative { -magnitude } else { magnitude }).ok());
    Some(signed.map_or_else(|| Value::unknown(text), Value::from))
}

fn all_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|character| character == '_' || character.is_digit(radix))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

/// The leading number of `1:30:00` and the places that follow it. Text without a colon has no places.
fn base_sixty(text: &str) -> Option<(&str, Vec<u8>)> {
    let mut parts = text.split(':');
    let head = parts.next().filter(|head| starts_with_digit(head) && all_digits(head, 10))?;
    let place =
        |part: &str| part.parse().ok().filter(|place| *place < 60 && part.len() <= 2 && starts_with_digit(part));
    Some((head, parts.map(place).collect::<Option<_>>()?))
}

/// `None` if it is no integer; `Some(None)` if it is one, but too large.
fn integer(text: &str) -> Option<Option<i128>> {
    let value = |digits: &str, radix| i128::from_str_radix(&digits.replace('_', ""), radix).ok();
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', _, ..] => (&text[2..], 16),
        [b'0', b'b', _, ..] => (&text[2..], 2),
        [b'0', ..] => (text, 8),
        _ => {
            let (head, places) = base_sixty(text)?;
            let shift = |sum: Option<i128>, place: &u8| sum?.checked_mul(60)?.checked_add((*place).into());
            return Some(places.iter().fold(value(head, 10), shift));
        }
    };
    all_digits(digits, radix).then(|| value(digits, radix))
}

fn float(text: &str, signed: bool) -> Option<f64> {
    if matches!(text, ".inf" | ".Inf" | ".INF") {
        return Some(f64::INFINITY);
    }
    let (whole, rest) = text.split_once('.')?;
    let (fraction, exponent) = rest.split_once(['e', 'E']).map_or((rest, None), |(left, right)| (left, Some(right)));
    let value = |digits: &str| digits.replace('_', "").parse::<f64>().ok();
    let exponent_has_sign = exponent.is_none_or(|exponent| exponent.starts_with(['+', '-']) && !exponent.contains('_'));
    if !all_digits(fraction, 10) || !exponent_has_sign {
        return None;
    }
    if whole.is_empty() {
        return if !signed && starts_with_digit(fraction) { value(text) } else { None };
    }
    let (head, places) = base_sixty(whole)?;
    if places.is_empty() {
        return value(text);
    }
    let seconds = places.iter().fold(value(head)?, |sum, place| sum * 60.0 + f64::from(*place));
    if exponent.is_some() { None } else { Some(seconds + value(&format!("0.{fraction}"))?) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_yaml_1_1() {
        for (text, expected) in [
            ("yes", "true"),
            ("Off", "false"),
            ("~", "null"),
            ("0644", "420"),
            ("0x1F", "31"),
            ("-0b11", "-3"),
            ("1_000", "1000"),
            ("52:54:00:12:34:56", "41135085296"),
            ("1:30.5", "90.5"),
            ("1.", "1.0"),
            (".5", "0.5"),
            ("1.0e+3", "1000.0"),
            ("-.inf", "-inf"),
        ] {
            assert_eq!(resolve(text).to_string(), expected, "{text}");
        }
    }

    #[test]
    fn keeps_near_misses_as_text() {
        for text in
            ["y", "089", "0o7", "1e3", "1.0e3", "-.5", "1:60", "00:30", "10.0.0.1", "2016-10-14", "-", ".", "0x"]
        {
            assert_eq!(resolve(text).as_str(), Some(text));
        }
    }
}
