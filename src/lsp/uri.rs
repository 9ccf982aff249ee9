//! Between paths and `file:` URIs. Editors disagree on what to escape, so files are told apart by their paths.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use serde_json::Value;

use crate::source::resolve_path;

/// `None` for what is not a file on this machine.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let host = uri.authority().map_or("", |authority| authority.as_str());
    if !uri.scheme()?.eq_lowercase("file") {
        return None;
    }
    let path = resolve_path("", &uri.path().as_estr().decode().into_string().ok()?);
    let path = match path.as_bytes() {
        _ if !matches!(host, "" | "localhost") => cfg!(windows).then(|| format!("//{host}{path}"))?,
        [b'/', drive, b':', ..] if cfg!(windows) => format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]),
        _ => path,
    };
    Some(PathBuf::from(path)).filter(|path| path.is_absolute())
}

pub fn from_path(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let start = if path.starts_with("//") { "file:" } else { "file://" };
    let slash = if path.starts_with('/') { "" } else { "/" };
    format!("{start}{slash}{}", escape(&path, "")).parse().ok()
}

/// Escapes what some editors leave in a URI and lsp-types refuses, such as brackets and letters beyond ASCII.
pub fn tidy_all(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(tidy_all),
        Value::Object(entries) => {
            for (key, value) in entries {
                match value {
                    Value::String(uri) if key == "uri" || key == "rootUri" => *uri = escape(uri, "%?#"),
                    _ => tidy_all(value),
                }
            }
        }
        _ => {}
    }
}

fn escape(text: &str, also_kept: &str) -> String {
    let mut escaped = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~/:@!$&'()*+,;=".contains(&byte) || also_kept.as_bytes().contains(&byte)
        {
            escaped.push(byte as char);
        } else {
            let _ = write!(escaped, "%{byte:02X}");
        }
    }
    escaped
}
