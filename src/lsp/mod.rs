//! The language server: a thin client of `service`, for the files that an editor has open.
//!
//! One thread reads messages and the other does the rest, in their order. Edits are only noted; they are analysed once
//! the input is quiet, or a request needs them.

// Standard output carries the protocol.
#![deny(clippy::print_stdout)]

mod assist;
mod convert;
mod hover;
mod names;
mod picture;
mod problems;
mod project;
mod server;
mod session;
mod texts;
mod transport;
mod uri;
mod workspace;

use std::collections::VecDeque;
use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Request, Response};
use serde_json::json;

use self::server::{Server, Stage};
pub use self::texts::Disk;
use self::transport::Malformed;

/// Edits that follow each other more closely than this are one burst.
const QUIET: Duration = Duration::from_millis(3);
/// The disk is looked at, and not watched: that works on every file system, and with editors that watch nothing.
const LEAST_PAUSE: Duration = Duration::from_secs(1);
/// In a large folder the pause grows, so that looking takes no more than this part of the time.
const PAUSE_PER_LOOK: u32 = 50;

/// Gives what the project in a folder may read.
pub(crate) type OpenDisk = Box<dyn Fn(&Path) -> Result<Box<dyn Disk>, String>>;

/// Runs until the editor says `exit` or goes. Returns whether it asked for a shutdown first.
pub fn serve(mut input: impl BufRead + Send + 'static, output: impl Write, open_disk: OpenDisk) -> bool {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || while transport::read(&mut input).is_some_and(|message| sender.send(message).is_ok()) {});
    let mut server = Server::new(output, open_disk);
    let mut queue = VecDeque::new();
    let mut pause = LEAST_PAUSE;
    loop {
        queue.extend(receiver.try_iter());
        let wait = if server.is_outdated { QUIET } else { pause };
        match queue.pop_front().map_or_else(|| receiver.recv_timeout(wait), Ok) {
            Ok(Ok(Message::Notification(notification))) if notification.method == "exit" => break,
            Ok(Ok(Message::Notification(notification))) => server.take_notification(notification),
            Ok(Ok(Message::Request(request))) if is_cancelled(&request, &queue) => {
                server.send(Response::new_err(request.id, ErrorCode::RequestCanceled as i32, "Cancelled.".into()));
            }
            Ok(Ok(Message::Request(request))) => server.take_request(request),
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(malformed)) => drop(malformed.answer(&mut server.output)),
            Err(RecvTimeoutError::Timeout) if server.is_outdated => server.analyze(),
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                server.look_at_disk();
                pause = LEAST_PAUSE.max(start.elapsed() * PAUSE_PER_LOOK);
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    server.stage == Stage::ShutDown
}

fn is_cancelled(request: &Request, later: &VecDeque<Result<Message, Malformed>>) -> bool {
    later.iter().any(|message| match message {
        Ok(Message::Notification(note)) => note.method == "$/cancelRequest" && note.params["id"] == json!(request.id),
        _ => false,
    })
}
