//! Small changes to YAML or JSON text that leave the rest as it was.

use crate::sorting::Sorting;
use crate::source::{File, FileId, Span};
use crate::template::{Declaration, Template};
use crate::yaml::{self, Entry, Node};

/// The text after those of the edits that are in this file. They must not overlap.
pub fn apply(file: &File, edits: &[(Span, String)]) -> String {
    let mut here: Vec<_> = edits.iter().filter(|(span, _)| span.file == file.id).collect();
    here.order_by_key(|(span, _)| std::cmp::Reverse(*span));
    let mut text = file.text.to_string();
    for (span, replacement) in here {
        text.replace_range(span.range(), replacement);
    }
    text
}

/// `text` as a YAML string: bare if it reads back as itself anywhere, otherwise quoted.
pub fn scalar(text: &str) -> String {
    let is_word = text.chars().all(|character| character.is_alphanumeric() || "_-./:".contains(character));
    let reads_back = || yaml::parse(FileId::default(), text).root.is_some_and(|node| node.as_str() == Some(text));
    if is_word && reads_back() { text.to_owned() } else { format!("'{}'", text.replace('\'', "''")) }
}

pub fn line_start(file: &File, offset: u32) -> usize {
    file.text[..offset as usize].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

/// Where the next line starts.
pub fn line_end(file: &File, offset: u32) -> usize {
    file.text[offset as usize..].find('\n').map_or(file.text.len(), |at| offset as usize + at + 1)
}

pub fn line_break(file: &File) -> &'static str {
    if file.text[..line_end(file, 0)].ends_with("\r\n") { "\r\n" } else { "\n" }
}

pub fn is_json(file: &File) -> bool {
    file.text.trim_start_matches('\u{feff}').trim_start().starts_with('{')
}

/// The spaces before `offset`, if nothing else precedes it on its line.
pub fn indentation(file: &File, offset: u32) -> Option<&str> {
    let before = &file.text[..offset as usize];
    let rest = before.trim_end_matches(' ');
    (rest.is_empty() || rest.ends_with(['\n', '\r'])).then_some(&before[rest.len()..])
}

/// What to delete to take an entry or an item out of its map or list: its lines, or it and one comma.
///
/// `None` if that would take an anchor, or if the layout is unusual.
pub fn removal(file: &File, part: Span) -> Option<Span> {
    let written = file.slice(part).trim_end();
    let (start, end) = (part.start as usize, part.start as usize + written.len());
    if written.is_empty() || written.split([' ', '[', '{']).any(|word| word.starts_with('&')) {
        return None;
    }
    let (before, after) = (file.text[..start].trim_end(), file.text[end..].trim_start());
    let range = if let Some(rest) = after.strip_prefix(',') {
        start..file.text.len() - rest.trim_start().len()
    } else if after.starts_with([']', '}']) {
        before.strip_suffix(',').map_or(start, str::len)..end
    } else {
        let is_item = before.ends_with('-') && indentation(file, part.start).is_none();
        let first = if is_item { before.len() - 1 } else { start };
        start.min(first) - indentation(file, first as u32)?.len()..line_end(file, end as u32)
    };
    Some(Span::new(file.id, range))
}

/// What to delete to take a declaration out. The last one takes its section along, as Heat refuses an empty one.
pub fn declaration_removal(template: &Template, declaration: &Declaration) -> Option<Span> {
    let is_only =
        |section: &&Entry<Node>| matches!(section.value.entries(), [only] if only.key_span == declaration.name_span);
    removal(&template.file, template.tree.entries().iter().find(is_only).map_or(declaration.span, Entry::span))
}

/// Inserts `name` with a one-line definition at the top of a section, which is added if missing. Block YAML only.
pub fn add_declaration(template: &Template, section: &str, name: &str, definition: &str) -> Option<(Span, String)> {
    let file = &*template.file;
    let name = scalar(name);
    let newline = line_break(file);
    let declaration = |step: &str| format!("{step}{name}:{newline}{step}{step}{definition}{newline}");
    let (at, text) = match template.tree.entry(section) {
        _ if is_json(file) => return None,
        Some(entry) if file.slice(entry.value.span).is_empty() => {
            (line_end(file, entry.key_span.end), declaration("  "))
        }
        Some(entry) if is_flow(file, &entry.value) => return None,
        Some(entry) => {
            let first = entry.value.entries().first()?;
            (line_end(file, entry.key_span.end), declaration(indentation(file, first.key_span.start)?))
        }
        None => {
            let is_later = |key: &str| ["conditions", "resources", "outputs"].contains(&&*key.to_lowercase());
            let next = template.tree.entries().iter().find(|entry| is_later(&entry.key))?;
            indentation(file, next.key_span.start).filter(|indent| indent.is_empty())?;
            (next.key_span.start as usize, format!("{section}:{newline}{}", declaration("  ")))
        }
    };
    Some((Span::new(file.id, at..at), text))
}

fn is_flow(file: &File, node: &Node) -> bool {
    file.slice(node.span).starts_with(['{', '['])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removes_a_part_with_its_line_or_comma() {
        for (text, part, expected) in [
            ("k: [a, b, c]", "b", Some("k: [a, c]")),
            ("k: [a, b]", "b", Some("k: [a]")),
            ("k:\n  - a\n  - b # why\nz: 1", "b", Some("k:\n  - a\nz: 1")),
            ("k:\r\n  a:\r\n    x: 1\r\n  b: 2", "a:\r\n    x: 1", Some("k:\r\n  b: 2")),
            ("{\"a\": 1,\n \"b\": 2\n}", "\"b\": 2", Some("{\"a\": 1\n}")),
            ("k:\n  a: &shared 1\n", "a: &shared 1", None),
        ] {
            let file = File::new(FileId(0), "f".into(), text.into());
            let start = text.find(part).unwrap();
            let removed = removal(&file, Span::new(file.id, start..start + part.len()));
            assert_eq!(removed.map(|span| apply(&file, &[(span, String::new())])).as_deref(), expected);
        }
    }
}
