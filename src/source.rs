//! Files by path, byte spans, and line and UTF-16 positions.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// Shared, immutable text.
pub type Text = Rc<str>;
/// Things by name, in the order written.
pub type Named<T> = indexmap::IndexMap<Text, T, foldhash::fast::FixedState>;
pub(crate) type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;
/// With a fixed seed, so that results are the same on every run.
pub type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;
/// Like [`HashMap`].
pub type HashSet<K> = std::collections::HashSet<K, foldhash::fast::FixedState>;

/// Names one path for as long as its [`Files`] lives, whatever happens to the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// These bytes of a file.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// Its bytes, to index the file's text with.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn through(self, last: Span) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    /// Whether a cursor at `offset` is inside or at either end.
    pub fn touches(self, offset: u32) -> bool {
        (self.start..=self.end).contains(&offset)
    }

    /// Whether the other lies wholly inside it.
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

/// A place as people count: from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A place as editors count, and as the Language Server Protocol has it: from 0, along the line in UTF-16 units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TextPosition {
    pub line: u32,
    pub character: u32,
}

/// The end is not included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextRange {
    pub start: TextPosition,
    pub end: TextPosition,
}

/// Offsets of one character, in each way of counting.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    byte: u32,
    line: u32,
    column: u32,
    utf16_column: u32,
}

impl Mark {
    /// Steps over the byte under the mark. `\r\n` is one line break.
    fn advance(&mut self, bytes: &[u8]) {
        let at = self.byte as usize;
        self.byte += 1;
        match bytes[at] {
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
            b'\r' | b'\n' => *self = Self { byte: self.byte, line: self.line + 1, column: 0, utf16_column: 0 },
            0x80..=0xbf => {}
            lead => {
                self.column += 1;
                self.utf16_column += if lead >= 0xf0 { 2 } else { 1 };
            }
        }
    }
}

/// Marks are evenly spaced, not one a line, so that a minified file is as quick as any other.
const BYTES_PER_MARK: usize = 128;

/// A path and its text.
#[derive(Debug)]
pub struct File {
    pub id: FileId,
    pub path: Text,
    pub text: Text,
    marks: OnceCell<Vec<Mark>>,
}

impl File {
    /// A file that is in no [`Files`] yet.
    pub fn new(id: FileId, path: Text, text: Text) -> Self {
        Self { id, path, text, marks: OnceCell::new() }
    }

    /// The line and column of a byte, as messages give them.
    pub fn position(&self, byte: u32) -> Position {
        let mark = self.first_mark(|mark| mark.byte >= byte);
        Position { line: mark.line + 1, column: mark.column + 1 }
    }

    /// The line and character of a byte, as editors count them.
    pub fn text_position(&self, byte: u32) -> TextPosition {
        let mark = self.first_mark(|mark| mark.byte >= byte);
        TextPosition { line: mark.line, character: mark.utf16_column }
    }

    pub(crate) fn text_range(&self, span: Span) -> TextRange {
        TextRange { start: self.text_position(span.start), end: self.text_position(span.end) }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn byte_offset(&self, TextPosition { line, character }: TextPosition) -> u32 {
        let ends_line =
            |mark: &Mark| matches!(self.text.as_bytes().get(mark.byte as usize), None | Some(b'\r' | b'\n'));
        let mark = self.first_mark(|mark| {
            mark.line > line || (mark.line == line && (mark.utf16_column >= character || ends_line(mark)))
        });
        self.text.ceil_char_boundary(mark.byte as usize) as u32
    }

    /// The text under a span; empty if the span is from another version of the file.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    fn first_mark(&self, reached: impl Fn(&Mark) -> bool) -> Mark {
        let bytes = self.text.as_bytes();
        let marks = self.marks.get_or_init(|| {
            let mut mark = Mark::default();
            let mut marks = vec![mark];
            for chunk in bytes.chunks(BYTES_PER_MARK) {
                chunk.iter().for_each(|_| mark.advance(bytes));
                marks.push(mark);
            }
            marks
        });
        let mut mark = marks[marks.partition_point(|mark| !reached(mark)).saturating_sub(1)];
        while !reached(&mark) && (mark.byte as usize) < bytes.len() {
            mark.advance(bytes);
        }
        mark
    }
}

/// The workspace. Paths use `/` and are normalised by [`resolve_path`]. Clones share the text.
#[derive(Clone, Debug, Default)]
pub struct Files(Named<Option<Rc<File>>>);

impl Files {
    /// Adds or replaces a file. Equal text keeps the same [`File`], so caches stay valid.
    pub fn set(&mut self, path: &str, text: &str) -> FileId {
        let entry = self.0.entry(resolve_path("", path).into());
        let id = FileId(entry.index() as u32);
        let path = entry.key().clone();
        let slot = entry.or_default();
        if slot.as_ref().is_none_or(|file| *file.text != *text) {
            *slot = Some(Rc::new(File::new(id, path, text.into())));
        }
        id
    }

    /// The id that a file at this path has or would have.
    pub fn reserve(&mut self, path: &str) -> FileId {
        let entry = self.0.entry(resolve_path("", path).into());
        let id = FileId(entry.index() as u32);
        entry.or_default();
        id
    }

    /// Adds a file whose id was [reserved](Self::reserve).
    pub fn insert(&mut self, file: Rc<File>) {
        self.0.insert(file.path.clone(), Some(file));
    }

    /// Changes the paths that files are shown with. They are still found by the old ones.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn show_as(&mut self, shown: &dyn Fn(&str) -> Option<Text>) {
        for file in self.0.values_mut().flatten() {
            if let Some(path) = shown(&file.path) {
                *file = Rc::new(File::new(file.id, path, file.text.clone()));
            }
        }
    }

    /// Takes a file out, if it is there.
    pub fn remove(&mut self, path: &str) {
        if let Some(slot) = self.0.get_mut(resolve_path("", path).as_str()) {
            *slot = None;
        }
    }

    /// The file that a span's id stands for.
    pub fn get(&self, id: FileId) -> Option<&Rc<File>> {
        self.0.get_index(id.0 as usize)?.1.as_ref()
    }

    /// The file at a path.
    pub fn find(&self, path: &str) -> Option<&Rc<File>> {
        self.0.get(path).or_else(|| self.0.get(resolve_path("", path).as_str()))?.as_ref()
    }

    /// Every file.
    pub fn iter(&self) -> impl Iterator<Item = &Rc<File>> {
        self.0.values().flatten()
    }
}

/// A file's bytes as text. The error follows "it" or the file's name in a sentence.
pub fn decode(bytes: &[u8]) -> Result<&str, String> {
    str::from_utf8(bytes).map_err(|error| {
        if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return "is UTF-16, not UTF-8 text".into();
        }
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
        format!("is not UTF-8 text (line {line})")
    })
}

pub fn is_url(path: &str) -> bool {
    path.contains("://")
}

/// The path or URL that `written` means inside the file at `holder`.
pub fn resolve_path(holder: &str, written: &str) -> String {
    let written = written.strip_prefix("file://").unwrap_or(written);
    let base = if is_url(written) { written } else { holder };
    let origin = base.find("://").map_or(0, |at| base[at + 3..].find('/').map_or(base.len(), |end| at + 3 + end));
    let path = if is_url(written) {
        written[origin..].to_owned()
    } else if written.starts_with('/') {
        written.to_owned()
    } else {
        format!("{}{written}", &holder[origin..holder.rfind('/').map_or(0, |at| at + 1).max(origin)])
    };
    let rooted = path.starts_with('/') || origin > 0;
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if rooted || parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}{}", &base[..origin], if rooted { "/" } else { "" }, parts.join("/"))
}

/// Texts by path.
pub type FileMap = std::collections::BTreeMap<Text, Text>;

/// Like `collect`, which for an ordered map or set would add a sort of its own to the page's first load.
pub(crate) fn inserted<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
pub(crate) fn file_map(files: &[(&str, &str)]) -> FileMap {
    files.iter().map(|(path, text)| ((*path).into(), (*text).into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_characters_and_editor_units() {
        let text = format!("{}\r\né😀x\n", "a".repeat(300));
        let file = File::new(FileId(0), "f".into(), text.as_str().into());
        let x = text.find('x').unwrap() as u32;
        assert_eq!(file.position(x), Position { line: 2, column: 3 });
        let at = |line, character| TextPosition { line, character };
        assert_eq!(file.text_position(x), at(1, 3));
        assert_eq!(file.byte_offset(at(1, 3)), x);
        assert_eq!(file.byte_offset(at(1, 0)), 302);
        assert_eq!(file.byte_offset(at(0, 9999)), 300);
        assert_eq!(file.byte_offset(at(9, 0)), text.len() as u32);
    }

    #[test]
    fn resolves_paths_against_the_holding_file() {
        for (holder, written, expected) in [
            ("env/prod.yaml", "../roles/./web.yaml", "roles/web.yaml"),
            ("main.yaml", "../../up.yaml", "../../up.yaml"),
            ("/a/main.yaml", "../../up.yaml", "/up.yaml"),
            ("a/main.yaml", "file:///srv/x.yaml", "/srv/x.yaml"),
            ("https://example.org/a/b.yaml", "../c.yaml", "https://example.org/c.yaml"),
            ("a/b.yaml", "https://example.org/x//y.yaml", "https://example.org/x/y.yaml"),
        ] {
            assert_eq!(resolve_path(holder, written), expected);
        }
    }
}
