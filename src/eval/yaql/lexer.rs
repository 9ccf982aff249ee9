//! An expression's text to tokens.

use super::Failure;
use crate::value::{Value, python};

#[derive(Clone, PartialEq)]
pub enum Token<'a> {
    Constant(Value),
    /// A bare word, which stands for its own text.
    Keyword(&'a str),
    /// Without its `$`.
    Variable(&'a str),
    /// A name with its opening parenthesis.
    Function(&'a str),
    Symbol(&'static str),
    End,
}

/// Longer symbols come before those that they begin with.
const SYMBOLS: [&str; 23] = [
    "=>", "->", "?.", "=~", "!~", ">=", "<=", "!=", ".", "+", "-", "*", "/", ">", "<", "=", "(", ")", "[", "]", "{",
    "}", ",",
];
const OPERATOR_WORDS: [&str; 5] = ["and", "or", "not", "in", "mod"];

/// Each token with its byte offset. The last is [`Token::End`].
pub fn tokens(expression: &str) -> Result<Vec<(Token<'_>, usize)>, Failure> {
    let mut tokens = Vec::new();
    let mut rest = expression;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        let offset = expression.len() - rest.len();
        if rest.is_empty() {
            tokens.push((Token::End, offset));
            return Ok(tokens);
        }
        let (token, length) = next_token(rest)?.ok_or_else(|| unexpected(expression, offset))?;
        tokens.push((token, offset));
        rest = &rest[length..];
    }
}

pub fn unexpected(expression: &str, offset: usize) -> Failure {
    let position = expression[..offset].chars().count() + 1;
    Failure::Syntax(match expression[offset..].chars().next() {
        Some(character) => format!("unexpected `{}` at character {position}", character.escape_debug()),
        None => "the expression ends too early".into(),
    })
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn leading(text: &str, belongs: fn(char) -> bool) -> &str {
    &text[..text.find(|character| !belongs(character)).unwrap_or(text.len())]
}

fn next_token(text: &str) -> Result<Option<(Token<'_>, usize)>, Failure> {
    let word = leading(text, is_word);
    Ok(match text.as_bytes()[0] {
        b'$' => Some(leading(&text[1..], is_word)).map(|name| (Token::Variable(name), name.len() + 1)),
        quote @ (b'\'' | b'"' | b'`') => return quoted(text, quote),
        b'0'..=b'9' => number(text, word),
        _ if word.is_empty() => {
            SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)).map(|symbol| (Token::Symbol(symbol), symbol.len()))
        }
        _ if text[word.len()..].starts_with('(') => Some((Token::Function(word), word.len() + 1)),
        _ if word.starts_with("__") => None,
        _ => Some((keyword(word), word.len())),
    })
}

fn keyword(word: &str) -> Token<'_> {
    match word {
        "true" | "false" => Token::Constant((word == "true").into()),
        "null" => Token::Constant(Value::NULL),
        _ => OPERATOR_WORDS.into_iter().find(|symbol| *symbol == word).map_or(Token::Keyword(word), Token::Symbol),
    }
}

fn number<'a>(text: &str, whole: &str) -> Option<(Token<'a>, usize)> {
    let digits = |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let fraction = text[whole.len()..].strip_prefix('.').map(|rest| leading(rest, is_word)).filter(digits);
    let length = Some(whole).filter(digits)?.len() + fraction.map_or(0, |fraction| fraction.len() + 1);
    Some((Token::Constant(python::parse_number(&text[..length])?), length))
}

fn quoted<'a>(text: &str, quote: u8) -> Result<Option<(Token<'a>, usize)>, Failure> {
    let bytes = text.as_bytes();
    let mut end = 1;
    loop {
        match bytes.get(end..).unwrap_or_default() {
            [] | [b'\\', b'\n', ..] => return Ok(None),
            [b'\\', ..] => end += 2,
            [byte, ..] if *byte == quote => break,
            _ => end += 1,
        }
    }
    let inner = &text[1..end];
    let decoded = if quote == b'`' { inner.replace("\\`", "`") } else { decode_escapes(inner)? };
    Ok(Some((Token::Constant(decoded.into()), end + 1)))
}

/// The character that a backslash and this letter stand for in Python.
pub fn control_escape(letter: char) -> Option<char> {
    "abfnrtv\\".find(letter).map(|index| char::from(b"\x07\x08\x0c\n\r\t\x0b\\"[index]))
}

/// Python's escapes. Any other backslash stays, which is what lets `'\.'` reach a regular expression.
fn decode_escapes(mut rest: &str) -> Result<String, Failure> {
    let mut decoded = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        decoded.push_str(plain);
        let letter = escape.chars().next().unwrap_or_default();
        let (digits, radix) = match letter {
            'x' => (1..3, 16),
            'u' => (1..5, 16),
            'U' => (1..9, 16),
            _ => (0..leading(escape, |digit| digit.is_digit(8)).len().min(3), 8),
        };
        let length;
        if escape.starts_with("N{") {
            return Err(Failure::Unsupported("heatscope does not evaluate characters given by name".into()));
        } else if let Some(code) = escape.get(digits.clone()).filter(|code| !code.is_empty()) {
            let code = u32::from_str_radix(code, radix).map_err(|_| format!("`\\{letter}` needs hexadecimal digits"));
            let character = char::from_u32(code.map_err(Failure::Syntax)?);
            decoded.push(character.ok_or(Failure::Unsupported("heatscope does not evaluate surrogates".into()))?);
            length = digits.end;
        } else {
            let character = control_escape(letter).or(Some(letter).filter(|quote| "'\"".contains(*quote)));
            decoded.push(character.unwrap_or('\\'));
            length = usize::from(character.is_some());
        }
        rest = &escape[length..];
    }
    Ok(decoded + rest)
}
