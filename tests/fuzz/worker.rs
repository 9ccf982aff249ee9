//! The page's messages to its worker.
//!
//! The input is parts with a form feed between them. The first is a template; each other is a message, by its first
//! byte: `E` edits the template, `B` compares with a text, `M` is an encoded message, and any other asks a question.

use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Once;

use heatscope::analysis::Request;
use heatscope::scene::ViewOptions;
use heatscope::service::assist::GetFixes;
use heatscope::service::baseline::Baseline;
use heatscope::web::protocol::{Listed, Message, Question, Responder, decode, encode};

const ROOT: &str = "main.yaml";
/// The worker stops on bytes that no page of its build can send. That is meant, and is no finding.
const NOT_FROM_A_PAGE: &str = "both sides come from the same build";

pub fn fuzz(bytes: &[u8]) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report_and_abort = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !panic.payload_as_str().is_some_and(|message| message.starts_with(NOT_FROM_A_PAGE)) {
                report_and_abort(panic);
            }
        }));
    });
    let mut parts = bytes.split(|byte| *byte == b'\x0c');
    let first = Message { request: Some(request()), ..edit(parts.next().unwrap_or_default()) };
    let mut responder = Responder::default();
    for message in [first].into_iter().chain(parts.filter_map(message)) {
        responder.accept(message);
        let _ = panic::catch_unwind(AssertUnwindSafe(|| responder.answer(&mut |reply| drop(encode(&reply)))));
    }
}

fn request() -> Request {
    Request { root: ROOT.into(), ..Request::default() }
}

fn edit(text: &[u8]) -> Message {
    Message { files: vec![(ROOT.into(), Some(String::from_utf8_lossy(text).into()))], ..Message::default() }
}

fn message(part: &[u8]) -> Option<Message> {
    match part {
        [b'E', text @ ..] => Some(edit(text)),
        [b'B', text @ ..] => {
            let files = Rc::new([(ROOT.into(), String::from_utf8_lossy(text).into())].into_iter().collect());
            let baseline = Baseline { label: "the old text".into(), files, request: request(), same_values: true };
            Some(Message { baseline: Some(Some(Rc::new(baseline))), ..Message::default() })
        }
        [b'M', encoded @ ..] => {
            let message: Message = postcard::from_bytes(&padded(encoded)).ok()?;
            Some(Message { asks: Vec::new(), watches: Vec::new(), ..message })
        }
        [_, kind, start, rest @ ..] => {
            Some(Message { asks: vec![(0, question(*kind, *start, rest))], ..Message::default() })
        }
        _ => None,
    }
}

/// Most queries start with a path, or with the view's options, which mutations would take long to spell.
fn question(kind: u8, start: u8, rest: &[u8]) -> Question {
    let mut bytes = match start % 3 {
        0 => Vec::new(),
        1 => encode(&ROOT),
        _ => encode(&ViewOptions::default()),
    };
    bytes.extend(padded(rest));
    decode(&encode(&(kind % (GetFixes::KIND + 1), bytes)))
}

/// Zeros read as whatever fields remain: empty, absent or the first variant.
fn padded(bytes: &[u8]) -> Vec<u8> {
    [bytes, &[0; 64]].concat()
}
