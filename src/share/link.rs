//! The code in a link: the format's number, a dot, and the snapshot's JSON through zlib and URL-safe Base64.
//!
//! Every later release must open each format. tests/fixtures/share holds a link in each.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate;
use miniz_oxide::inflate::{self, TINFLStatus};

use super::{Redacted, Snapshot};
use crate::limits;

const FORMAT: u32 = 1;
const COMPRESSION_LEVEL: u8 = 9;
/// What stands before the code in an address.
pub const FRAGMENT: &str = "#share=";

#[derive(Debug, PartialEq, Eq)]
pub enum Unreadable {
    Damaged,
    NewerFormat,
    TooLarge,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => out.write_str(
                "This link is cut short or damaged. Chat and mail programs often cut long links: ask for it again, \
                 or for a zip.",
            ),
            Self::NewerFormat => out.write_str("This link was made by a newer heatscope than this one."),
            Self::TooLarge => {
                write!(
                    out,
                    "This link unpacks to more than {} MB, which is the limit.",
                    limits::LINK_CONTENT_BYTES >> 20
                )
            }
        }
    }
}

/// `None` if it is too large for a link.
pub fn encode(redacted: &Redacted) -> Option<String> {
    let json = serde_json::to_vec(redacted.snapshot()).ok().filter(|json| json.len() <= limits::LINK_CONTENT_BYTES)?;
    Some(pack(&json)).filter(|code| code.len() <= limits::LINK_CHARACTERS)
}

fn pack(json: &[u8]) -> String {
    format!("{FORMAT}.{}", URL_SAFE_NO_PAD.encode(deflate::compress_to_vec_zlib(json, COMPRESSION_LEVEL)))
}

/// Takes a whole link or its code, also when mail has wrapped it or a sentence's punctuation clings to it.
pub fn decode(link: &str) -> Result<Snapshot, Unreadable> {
    let code = link.split_once(FRAGMENT).map_or(link, |(_, code)| code);
    let code = ["%20", "%0A", "%0D", " ", "\n", "\r"].iter().fold(code.to_owned(), |code, gap| code.replace(gap, ""));
    let (format, data) = code.split_once('.').ok_or(Unreadable::Damaged)?;
    match format.parse::<u32>() {
        Ok(FORMAT) => {}
        Ok(newer) if newer > FORMAT => return Err(Unreadable::NewerFormat),
        _ => return Err(Unreadable::Damaged),
    }
    let length = data.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')).count();
    let packed = URL_SAFE_NO_PAD.decode(&data[..length]).map_err(|_| Unreadable::Damaged)?;
    let json = inflate::decompress_to_vec_zlib_with_limit(&packed, limits::LINK_CONTENT_BYTES).map_err(|error| {
        if error.status == TINFLStatus::HasMoreOutput { Unreadable::TooLarge } else { Unreadable::Damaged }
    })?;
    let json = str::from_utf8(&json).map_err(|_| Unreadable::Damaged)?;
    let snapshot: Snapshot = serde_json::from_str(json).map_err(|_| Unreadable::Damaged)?;
    if snapshot.files.is_empty() { Err(Unreadable::Damaged) } else { Ok(snapshot) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Focus;
    use crate::trace::{Kind, Selection};

    fn holding(text: &str) -> Redacted {
        let snapshot = Snapshot { files: [("é.txt".into(), text.into())].into(), ..Snapshot::default() };
        Redacted { snapshot, contents: Default::default() }
    }

    #[test]
    fn opens_a_link_as_it_arrives_in_mail() {
        let shared = holding("a\r\n😀");
        let code = encode(&shared).unwrap();
        let (start, end) = code.split_at(20);
        for link in [code.clone(), format!("https://example.org/{FRAGMENT}{code})."), format!("{start}%0A%20{end}\n")] {
            assert_eq!(decode(&link).as_ref(), Ok(shared.snapshot()));
        }
    }

    /// Never change the fixture: links like it are in people's documents.
    #[test]
    fn opens_the_first_format() {
        let Snapshot { name, files, request, view, selection, .. } =
            decode(include_str!("../../tests/fixtures/share/format-1.txt")).unwrap();
        let server = Selection::new(Kind::Resource, "server");
        assert_eq!((&*name, files.len(), &*request.root), ("café", 2, "main.yaml"));
        assert_eq!((&*request.environments[0], &*request.values["size"]), ("env.yaml", "20"));
        assert!(request.forced_conditions["stores"] && request.dialect.is_some());
        assert_eq!((view.focus, view.depth), (Some(Focus::Item(server.clone())), Some(2)));
        assert!(view.direction.is_some() && view.waves && view.longest_chain && view.filters.implied);
        let filters = view.filters;
        assert_eq!([view.open, filters.resources, filters.types, filters.unfolded].concat().len(), 4);
        assert_eq!((filters.edge_kinds.len(), selection), (1, Some(server)));
    }

    #[test]
    fn no_prefix_is_taken_for_the_whole() {
        let code = encode(&holding("resources: {}")).unwrap();
        (0..code.len()).for_each(|length| assert_eq!(decode(&code[..length]), Err(Unreadable::Damaged), "{length}"));
    }

    #[test]
    fn names_what_it_cannot_open() {
        assert_eq!(decode("2.AAAA"), Err(Unreadable::NewerFormat));
        assert_eq!(decode(&pack(b"{}")), Err(Unreadable::Damaged));
        assert_eq!(decode(&pack(&vec![b' '; limits::LINK_CONTENT_BYTES + 1])), Err(Unreadable::TooLarge));
    }

    #[test]
    fn makes_no_link_that_is_too_long_or_that_it_would_refuse() {
        let noise: String = (0..30_000u64).map(|n| format!("{:x}", n.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
        assert_eq!(encode(&holding(&noise)), None);
        assert_eq!(encode(&holding(&"a".repeat(limits::LINK_CONTENT_BYTES))), None);
    }
}
