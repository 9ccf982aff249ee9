//! The marked section of a Markdown file. The file is taken as bytes, so that the rest of it stays exactly as it is.

use std::ops::Range;

const START: &str = "<!-- heatscope:start -->";
const END: &str = "<!-- heatscope:end -->";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A line that holds a marker and nothing else.
struct Marker {
    line: usize,
    /// With the line's end.
    bytes: Range<usize>,
}

#[derive(Default)]
struct Markers {
    starts: Vec<Marker>,
    ends: Vec<Marker>,
    /// The line of a code fence that is never closed.
    open_fence: Option<usize>,
}

/// The file with this content between its markers. A file without markers gains them at its end.
pub fn with_content(file: &[u8], content: &str) -> Result<Vec<u8>, String> {
    if file.contains(&0) {
        return Err("it is UTF-16, or no text at all; save it as UTF-8".into());
    }
    let Markers { starts, ends, open_fence } = markers(file);
    match (&starts[..], &ends[..], open_fence) {
        ([start], [end], _) if start.line < end.line => {
            let content = with_line_ends_of(&file[start.bytes.clone()], &format!("\n{content}\n"));
            Ok([&file[..start.bytes.end], content.as_bytes(), &file[end.bytes.start..]].concat())
        }
        ([start], [end], _) => Err(format!("`{END}` on line {} is before `{START}` on line {}", end.line, start.line)),
        ([first, second, ..], ..) => Err(format!("`{START}` is on lines {} and {}; keep one", first.line, second.line)),
        (_, [first, second, ..], _) => Err(format!("`{END}` is on lines {} and {}; keep one", first.line, second.line)),
        (.., Some(line)) => Err(format!("the code block that starts on line {line} is never closed")),
        ([start], [], _) => Err(format!("`{START}` on line {} needs a later line with only `{END}`", start.line)),
        ([], [end], _) => Err(format!("`{END}` on line {} needs an earlier line with only `{START}`", end.line)),
        ([], [], _) => {
            let gap = match file.last() {
                None => "",
                Some(b'\n') => "\n",
                Some(_) => "\n\n",
            };
            let section = with_line_ends_of(file, &format!("{gap}{START}\n\n{content}\n{END}\n"));
            Ok([file, section.as_bytes()].concat())
        }
    }
}

fn with_line_ends_of(sample: &[u8], text: &str) -> String {
    let first_line = sample.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
    if first_line.ends_with(b"\r\n") { text.replace('\n', "\r\n") } else { text.into() }
}

/// A marker in a code block is an example, and marks nothing.
fn markers(file: &[u8]) -> Markers {
    let mut markers = Markers::default();
    let mut fence: &[u8] = b"";
    let mut offset = 0;
    for (index, whole) in file.split_inclusive(|byte| *byte == b'\n').enumerate() {
        let marker = Marker { line: index + 1, bytes: offset..offset + whole.len() };
        offset += whole.len();
        let line = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
        let text = line.trim_ascii();
        let is_indented = line.starts_with(b"    ") || line.starts_with(b"\t");
        if markers.open_fence.is_some() {
            if text.starts_with(fence) && text.iter().all(|byte| *byte == fence[0]) {
                markers.open_fence = None;
            }
        } else if is_indented {
            continue;
        } else if text == START.as_bytes() {
            markers.starts.push(marker);
        } else if text == END.as_bytes() {
            markers.ends.push(marker);
        } else if let Some(opening) = opening_fence(text) {
            fence = opening;
            markers.open_fence = Some(marker.line);
        }
    }
    markers
}

fn opening_fence(text: &[u8]) -> Option<&[u8]> {
    // A fence may open on the line that starts an item of a list.
    let item = text.iter().take_while(|byte| b"-*+. ".contains(byte) || byte.is_ascii_digit()).count();
    let text = &text[item..];
    if !text.starts_with(b"```") && !text.starts_with(b"~~~") {
        return None;
    }
    let (fence, rest) = text.split_at(text.iter().take_while(|byte| **byte == text[0]).count());
    let is_code_span = fence[0] == b'`' && rest.contains(&b'`');
    if is_code_span { None } else { Some(fence) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str) -> String {
        text.replace("START", START).replace("END", END)
    }

    fn update(file: &str) -> Result<String, String> {
        with_content(marked(file).as_bytes(), "new\n").map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn changes_only_the_section_and_only_once() {
        for (before, after) in [
            ("", "START\n\nnew\n\nEND\n"),
            ("a", "a\n\nSTART\n\nnew\n\nEND\n"),
            ("a\r\n", "a\r\n\r\nSTART\r\n\r\nnew\r\n\r\nEND\r\n"),
            ("a \nSTART \r\nold\nEND\nb\r", "a \nSTART \r\n\r\nnew\r\n\r\nEND\nb\r"),
            ("\u{feff}START\nEND", "\u{feff}START\n\nnew\n\nEND"),
            ("```\nSTART\nmine\nEND\n```\n", "```\nSTART\nmine\nEND\n```\n\nSTART\n\nnew\n\nEND\n"),
            ("    START\n    END\n", "    START\n    END\n\nSTART\n\nnew\n\nEND\n"),
            ("1. ```sh\n   x\n   ```\n```a```\nSTART\nEND\n", "1. ```sh\n   x\n   ```\n```a```\nSTART\n\nnew\n\nEND\n"),
        ] {
            assert_eq!(update(before), Ok(marked(after)));
            assert_eq!(update(after), Ok(marked(after)));
        }
    }

    #[test]
    fn keeps_bytes_of_another_encoding() {
        assert!(with_content(b"caf\xe9\n", "new\n").unwrap().starts_with(b"caf\xe9\n\n<!--"));
    }

    #[test]
    fn refuses_where_the_section_is_in_doubt() {
        for (file, reason) in [
            ("START\nmine\n", "on line 1 needs a later line"),
            ("mine\nEND\n", "on line 2 needs an earlier line"),
            ("END\nmine\nSTART\n", "on line 1 is before"),
            ("START\nEND\nmine\nSTART\nEND\n", "lines 1 and 4"),
            ("START\nEND\nmine\nEND\n", "lines 2 and 4"),
            ("a\n~~~\n", "line 2 is never closed"),
            ("a\0", "UTF-16"),
        ] {
            assert!(update(file).unwrap_err().contains(reason), "{file}");
        }
    }
}
