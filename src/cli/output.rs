//! Writing to files and to standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::print;
use crate::dialect::VERSION_KEYS;
use crate::project::{FileKind, has_yaml_ending, is_project_file};

/// Programs would take a file with one of these extensions for a damaged one.
const FOREIGN_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "tif", "tiff", "ico", "pdf", "eps", "ps", "svgz"];

/// Writes the result to the file given with `-o`, or else to standard output.
pub fn write(path: Option<&Path>, text: &str) -> Result<(), String> {
    let extension = extension(path);
    if let Some(path) = path
        && FOREIGN_EXTENSIONS.contains(&extension.as_str())
    {
        return Err(format!(
            "cannot write {}: {} is not the format of this output; write a .svg file and convert it",
            path.display(),
            extension.to_uppercase()
        ));
    }
    write_bytes(path, text.as_bytes())
}

/// Like [`write`], but not to a terminal, which would take some of the bytes for commands.
pub fn write_image(path: Option<&Path>, bytes: &[u8]) -> Result<(), String> {
    if named_file(path).is_none() && io::stdout().is_terminal() {
        return Err("a PNG cannot be shown here; name a file with -o".into());
    }
    write_bytes(path, bytes)
}

fn write_bytes(path: Option<&Path>, bytes: &[u8]) -> Result<(), String> {
    let Some(path) = named_file(path) else { return print(bytes) };
    if is_source(path) {
        return Err(format!("{} is one of your sources, so it is left as it is; give -o another name", path.display()));
    }
    std::fs::write(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// A slip after `-o` must not cost a template, an environment or the project file.
fn is_source(path: &Path) -> bool {
    let name = super::input::with_slashes(path);
    if !has_yaml_ending(&name) || !path.is_file() {
        return false;
    }
    let Ok(text) = std::fs::read_to_string(path) else { return false };
    match serde_json::from_str::<serde_json::Value>(&text) {
        // What an earlier run wrote has `parameters` and `resources` too.
        Ok(json) => {
            VERSION_KEYS.iter().chain(&["Resources", "Parameters"]).any(|key| json.get(key).is_some())
                || json[0].get("ParameterKey").is_some()
        }
        Err(_) => is_project_file(&name) || FileKind::among_strangers(&name, &text) != FileKind::Other,
    }
}

fn named_file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

/// In lower case; empty if there is none.
pub fn extension(path: Option<&Path>) -> String {
    path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Tells one line that may hold a template's text or a file's name.
pub fn say(line: &str) {
    tell(&super::terminal::printable(line));
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed or full.
pub fn tell(message: &str) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", message.trim_end());
}
