//! Messages on a stream. lsp-server's own reader stops at the first that is malformed; this one finds the next.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use super::uri;
use crate::limits;

/// The largest file, with room for JSON's escapes.
const MOST_BYTES: u64 = 6 * limits::FILE_BYTES as u64;
const MOST_HEADER_BYTES: u64 = 1 << 16;
const LENGTH: &str = "content-length:";

/// What was no message.
#[derive(Debug)]
pub struct Malformed {
    code: ErrorCode,
    /// Null unless the text has one.
    id: Value,
    reason: &'static str,
}

impl Malformed {
    /// lsp-server's responses cannot have a null id.
    pub fn answer(&self, output: &mut dyn Write) -> io::Result<()> {
        let error = json!({"code": self.code as i32, "message": self.reason});
        let text = json!({"jsonrpc": "2.0", "id": self.id, "error": error}).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        output.flush()
    }
}

/// `None` once the stream has ended.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let length = read_headers(input)?;
    let mut body = Vec::new();
    if length <= MOST_BYTES {
        input.by_ref().take(length).read_to_end(&mut body).ok()?;
    }
    Some(parse(&body))
}

/// Passes over everything up to the next length and the empty line after it.
fn read_headers(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut bytes = Vec::new();
        if input.by_ref().take(MOST_HEADER_BYTES).read_until(b'\n', &mut bytes).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        // A body does not end with a line break, so what is left of one stands before the next header.
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return length;
        }
    }
}

fn parse(body: &[u8]) -> Result<Message, Malformed> {
    let Ok(mut json) = serde_json::from_slice::<Value>(body) else {
        return Err(Malformed { code: ErrorCode::ParseError, id: Value::Null, reason: "The message is not JSON." });
    };
    uri::tidy_all(&mut json);
    let id = json.get("id").filter(|id| id.is_number() || id.is_string()).cloned().unwrap_or_default();
    let has_method = json.get("method").is_some();
    match serde_json::from_value(json) {
        Ok(message @ Message::Request(_)) => Ok(message),
        Ok(message @ Message::Notification(_)) if id.is_null() => Ok(message),
        Ok(message @ Message::Response(_)) if !has_method => Ok(message),
        _ => Err(Malformed { code: ErrorCode::InvalidRequest, id, reason: "The message is not a request." }),
    }
}
