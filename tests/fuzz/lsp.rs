//! The language server, with files that are only open in the editor.

use std::io::{Cursor, sink};
use std::path::Path;

use heatscope::analysis::ReadFailure;
use heatscope::internals::{Disk, serve};

struct EmptyDisk;

impl Disk for EmptyDisk {
    fn documents(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn text(&self, _: &Path) -> Result<String, ReadFailure> {
        Err(ReadFailure::absent())
    }
}

/// Mutations rarely keep a length right, so each line that starts with `{` gets its header. Others go as they are.
pub fn fuzz(bytes: &[u8]) {
    let mut stream = Vec::new();
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        if line.starts_with(b"{") {
            stream.extend(format!("Content-Length: {}\r\n\r\n", line.len()).bytes());
        }
        stream.extend(line);
    }
    serve(Cursor::new(stream), sink(), Box::new(|_| Ok(Box::new(EmptyDisk))));
}
