//! `make_url`, assembled as Python's `urlunsplit` does it.

use super::{Fault, Outcome, TextBuilder, map, string, wrong};
use crate::value::{Data, Value, python};

/// The schemes that get `//` even without a host.
#[rustfmt::skip]
const HOST_SCHEMES: &[&str] = &[
    "ftp", "http", "gopher", "nntp", "telnet", "imap", "wais", "file", "mms", "https", "shttp", "snews", "prospero",
    "rtsp", "rtsps", "rtspu", "rsync", "svn", "svn+ssh", "sftp", "nfs", "git", "git+ssh", "ws", "wss",
];

fn quote(text: &str, safe: &str) -> String {
    let keep = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-~".contains(&byte) || safe.as_bytes().contains(&byte);
    text.bytes().map(|byte| if keep(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

pub fn make_url(arguments: &Value) -> Outcome {
    let part = |key: &str, encode: &dyn Fn(&str) -> String| match arguments.get(key) {
        Some(value) if value.is_unknown() => Ok(python::text(&value)),
        Some(value) => string(&value, &format!("`{key}`")).map(encode),
        None => Ok(String::new()),
    };
    let scheme = part("scheme", &str::to_owned)?;
    if arguments.get("scheme").is_some_and(|scheme| scheme.as_str().is_some_and(|scheme| scheme.contains(':'))) {
        return Err(Fault::Failed("needs a `scheme` without `:`".into()));
    }
    let username = part("username", &|text| quote(text, ""))?;
    let password = part("password", &|text| quote(text, ""))?;
    let host = part("host", &host)?;
    let port = port(arguments)?;
    let mut path = part("path", &|text| quote(text, "/"))?;
    let before = |mark: &str, text: &str| if text.is_empty() { String::new() } else { [mark, text].concat() };
    let credentials = [username, before(":", &password)].concat();
    let place =
        [credentials.as_str(), if credentials.is_empty() { "" } else { "@" }, &host, &before(":", &port)].concat();
    if !place.is_empty() || (HOST_SCHEMES.contains(&scheme.as_str()) && !path.starts_with("//")) {
        path = format!("//{place}{}", if path.starts_with('/') { path } else { before("/", &path) });
    }
    let query = query(arguments)?;
    let fragment = part("fragment", &|text| quote(text, "/"))?;
    let url = [
        scheme.as_str(),
        if scheme.is_empty() { "" } else { ":" },
        &path,
        &before("?", &query),
        &before("#", &fragment),
    ]
    .concat();
    TextBuilder::of(&url, arguments.is_known())
}

fn host(text: &str) -> String {
    let quoted = quote(text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text), ":");
    if quoted.contains(':') { format!("[{quoted}]") } else { quoted }
}

fn port(arguments: &Value) -> Result<String, Fault> {
    match arguments.get("port") {
        None => Ok(String::new()),
        Some(port)
            if port.is_unknown() || python::to_int(&port).is_some_and(|number| (1..=65535).contains(&number)) =>
        {
            Ok(python::text(&port))
        }
        Some(port) => Err(wrong(&port, "`port`", "a number from 1 to 65535")),
    }
}

fn query(arguments: &Value) -> Result<String, Fault> {
    let Some(query) = arguments.get("query") else { return Ok(String::new()) };
    if let Data::Unknown(unknown) = query.data() {
        return Ok(unknown.text.to_string());
    }
    let encode = |text: &str| quote(text, " /").replace(' ', "+");
    let pair = |(key, value): (&crate::source::Text, &Value)| {
        format!("{}={}", encode(key), if value.is_known() { encode(&python::text(value)) } else { python::text(value) })
    };
    Ok(map(&query, "`query`")?.iter().map(pair).collect::<Vec<_>>().join("&"))
}
