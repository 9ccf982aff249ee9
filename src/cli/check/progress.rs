//! One line on a terminal that says how far a long run has got.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::cli::terminal::printable;
use crate::source::file_name;

const QUIET_START: Duration = Duration::from_millis(300);
const CLEAR_LINE: &str = "\r\x1b[K";
const LONGEST_NAME: usize = 40;

pub struct Progress {
    /// `None` where no person is watching.
    start: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    pub fn start() -> Self {
        let is_watched = io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb");
        Self { start: is_watched.then(Instant::now), is_shown: false }
    }

    pub fn show(&mut self, done: usize, all: usize, path: &str) {
        if self.start.is_some_and(|start| start.elapsed() > QUIET_START) {
            let name: String = printable(file_name(path)).chars().take(LONGEST_NAME).collect();
            let _ = write!(io::stderr(), "{CLEAR_LINE}Checking {} of {all}: {name}", done + 1);
            self.is_shown = true;
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            let _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    }
}
