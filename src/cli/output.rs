//! Writing to files and to standard error.

use std::io::{self, Write};
use std::path::Path;

use super::print;

/// Programs would take a file with one of these extensions for a damaged one.
const FOREIGN_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "tif", "tiff", "ico", "pdf", "eps", "ps", "svgz"];

/// Writes the result to the file given with `-o`, or else to standard output.
pub fn write(path: Option<&Path>, text: &str) -> Result<(), String> {
    let Some(path) = path else { return print(text.as_bytes()) };
    if path == Path::new("-") {
        return print(text.as_bytes());
    }
    let extension = extension(Some(path));
    if FOREIGN_EXTENSIONS.contains(&extension.as_str()) {
        return Err(format!(
            "cannot write {}: {} is not one of the formats; write a .svg file and convert it",
            path.display(),
            extension.to_uppercase()
        ));
    }
    std::fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// In lower case; empty if there is none.
pub fn extension(path: Option<&Path>) -> String {
    path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed or full.
pub fn tell(message: &str) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", message.trim_end());
}
