//! Parses only the entries that an edit has touched, and takes the rest from the last tree.
//!
//! The entries of a block map begin at line starts and cannot affect each other, except through anchors and equal keys.
//! Wherever that is in doubt, the whole text is parsed, so the result is always that of [`parse`].

use std::ops::Range;

use super::builder::Builder;
use super::{Document, Entry, Node, NodeKind, libyaml, parse};
use crate::limits;
use crate::source::{FileId, HashSet, Span, Text};

/// Stands for the entry after a piece, so that the piece ends as it does in the file.
const NEXT_ENTRY: &str = "' ': 0";

/// Remembers the last document that had no problem and no anchor.
#[derive(Default)]
pub struct Rereader {
    last: Option<Known>,
}

struct Known {
    text: Text,
    length: usize,
    root: Node,
    short_tags: Vec<Span>,
    /// No fewer than the tree has.
    nodes: usize,
}

impl Rereader {
    /// [`parse`] of the first `length` bytes of `text`.
    pub fn parse(&mut self, file: FileId, text: &Text, length: usize) -> Document {
        let known = self.last.as_ref().filter(|known| known.root.span.file == file);
        let document = known.and_then(|known| known.reread(&text[..length]));
        let document = document.unwrap_or_else(|| parse(file, &text[..length]));
        if let Some((root, nodes)) = document.root.clone().zip(document.plain_nodes) {
            self.last =
                Some(Known { text: text.clone(), length, root, short_tags: document.short_tags.clone(), nodes });
        }
        document
    }
}

/// One run of bytes of the old text that the new text replaces.
struct Edit<'a> {
    old: &'a str,
    new: &'a str,
    replaced: Range<usize>,
}

/// Some entries of a map, and their lines in the old text.
struct Piece {
    /// The entry to follow in each map above, from the root.
    path: Vec<usize>,
    entries: Range<usize>,
    lines: Range<usize>,
    indentation: usize,
}

impl Known {
    fn reread(&self, new: &str) -> Option<Document> {
        let edit = Edit::between(&self.text[..self.length], new);
        let redefines_tags = edit.old[..self.root.span.start as usize].contains("%TAG");
        let piece =
            edit.piece_in(&self.root, edit.old.len()).filter(|_| !redefines_tags && new.len() <= limits::FILE_BYTES)?;
        let (entries, read) = edit.read(&piece, self.root.span.file, self.nodes)?;
        let root = edit.splice(&self.root, &piece.path, &piece, entries)?;
        let before = self.short_tags.iter().copied().filter(|span| (span.start as usize) < piece.lines.start);
        let after = self.short_tags.iter().filter(|span| span.start as usize >= piece.lines.end);
        let short_tags = before.chain(read.short_tags).chain(after.map(|span| edit.moved_span(*span))).collect();
        Some(Document { root: Some(root), short_tags, ..read })
    }
}

impl<'a> Edit<'a> {
    fn between(old: &'a str, new: &'a str) -> Self {
        // Whole blocks are compared many times faster than single bytes.
        fn shared<'b>(blocks: impl Iterator<Item = (&'b [u8], &'b [u8])>) -> usize {
            blocks.take_while(|(left, right)| left == right).map(|(block, _)| block.len()).sum()
        }
        let mut before = old.as_bytes();
        let mut after = new.as_bytes();
        let mut start = 0;
        for size in [256, 1] {
            let head = shared(before.chunks(size).zip(after.chunks(size)));
            before = &before[head..];
            after = &after[head..];
            start = start + head;
        }
        for size in [256, 1] {
            let tail = shared(before.rchunks(size).zip(after.rchunks(size)));
            (before, after) = (&before[..before.len() - tail], &after[..after.len() - tail]);
        }
        Self { old, new, replaced: start..start + before.len() }
    }

    /// Where an offset at or after the end of the replaced bytes has gone.
    fn moved(&self, offset: usize) -> usize {
        offset + self.new.len() - self.old.len()
    }

    fn moved_span(&self, span: Span) -> Span {
        Span::new(span.file, self.moved(span.start as usize)..self.moved(span.end as usize))
    }

    fn moved_entry(&self, Entry { key, key_span, value }: &Entry<Node>) -> Entry<Node> {
        Entry { key: key.clone(), key_span: self.moved_span(*key_span), value: self.moved_node(value) }
    }

    fn moved_node(&self, node: &Node) -> Node {
        let kind = match &node.kind {
            NodeKind::Scalar(value) => NodeKind::Scalar(value.clone()),
            NodeKind::List(items) => NodeKind::List(items.iter().map(|item| self.moved_node(item)).collect()),
            NodeKind::Map(entries) => NodeKind::Map(entries.iter().map(|entry| self.moved_entry(entry)).collect()),
        };
        Node { span: self.moved_span(node.span), kind }
    }

    /// The start of an entry's line, if only spaces stand before its key and it begins as keys usually do.
    fn line_of(&self, entry: &Entry<Node>) -> Option<usize> {
        let (before, key) = self.old.split_at(entry.key_span.start as usize);
        let before = before.trim_end_matches(' ');
        let is_usual = key.starts_with(|first: char| first.is_alphanumeric() || "_'\"".contains(first));
        (is_usual && (matches!(before, "" | "\u{feff}") || before.ends_with('\n'))).then_some(before.len())
    }

    /// The fewest entries that hold the edit, in `map` or deeper. The lines of `map` stop at `end`.
    fn piece_in(&self, map: &Node, end: usize) -> Option<Piece> {
        let entries = map.as_map()?;
        // A map in braces, or with a tag, starts before its first key.
        let opening = entries.first().filter(|first| first.key_span.start == map.span.start)?;
        let indentation = map.span.start as usize - self.line_of(opening)?;
        // The first letter of the first key must stay, or its line could join the entry before.
        let first = entries.partition_point(|entry| (entry.key_span.start as usize) < self.replaced.start);
        let first = first.checked_sub(1)?;
        let next = entries.partition_point(|entry| entry.key_span.start as usize <= self.replaced.end + indentation);
        let line_of = |entry: &Entry<Node>| {
            self.line_of(entry).filter(|line| line + indentation == entry.key_span.start as usize)
        };
        let lines = line_of(&entries[first])?..entries.get(next).map_or(Some(end), line_of)?;
        match Some(&entries[first].value).filter(|_| next == first + 1).and_then(|map| self.piece_in(map, lines.end)) {
            Some(mut inner) => {
                inner.path.insert(0, first);
                Some(inner)
            }
            None => Some(Piece { path: Vec::new(), entries: first..next, lines, indentation }),
        }
    }

    /// The entries that the piece's lines now hold.
    fn read(&self, piece: &Piece, file: FileId, nodes: usize) -> Option<(Vec<Entry<Node>>, Document)> {
        let (start, end) = (piece.lines.start, self.moved(piece.lines.end));
        let mut text = self.new[start..end].to_owned();
        let is_followed = end < self.new.len();
        if is_followed {
            text.extend([&" ".repeat(piece.indentation), NEXT_ENTRY]);
        }
        let mut builder = Builder::new(file, &text, start).inside(piece.path.len(), nodes);
        libyaml::parse(&text, &mut |event| builder.receive(event)).ok()?;
        let document = builder.finish();
        let root = document.plain_nodes.and(document.root.as_ref())?;
        let mut entries = root.as_map()?.to_vec();
        let begins = |entry: Option<&Entry<Node>>, line: usize| {
            entry.is_some_and(|entry| entry.key_span.start as usize == line + piece.indentation)
        };
        let ends_alike = !is_followed || begins(entries.pop().as_ref(), end);
        (ends_alike && begins(entries.first(), start)).then_some((entries, document))
    }

    /// `map` with the piece's entries replaced. `None` if a new key is in the map already.
    fn splice(&self, map: &Node, path: &[usize], piece: &Piece, new: Vec<Entry<Node>>) -> Option<Node> {
        let old = map.entries();
        let (replaced, new) = match path.split_first() {
            Some((&index, deeper)) => {
                let value = self.splice(&old[index].value, deeper, piece, new)?;
                (index..index + 1, vec![Entry { value, ..old[index].clone() }])
            }
            None => (piece.entries.clone(), new),
        };
        let (before, after) = (&old[..replaced.start], &old[replaced.end..]);
        let keys: HashSet<&str> = new.iter().map(|entry| &*entry.key).collect();
        if before.iter().chain(after).any(|entry| keys.contains(&*entry.key)) {
            return None;
        }
        let after = after.iter().map(|entry| self.moved_entry(entry));
        let entries: std::rc::Rc<[_]> = before.iter().cloned().chain(new).chain(after).collect();
        let span = Span { end: entries.last()?.span().end, ..map.span };
        Some(Node { span, kind: NodeKind::Map(entries) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &str = "# note\nfirst: 1\nsection:\n  plain: one\n    two\n  empty:\n  kept: |+\n    text\n\n  'quoted key': \"a\n    b\"\n  \
        # between\n  list:\n  - a: !Ref é\n    b: [1,\n      2]\n  - !If [a, b]\n  deep:\n    short: 1\n    ? long\n    : value\n    tagged: !Sub\n      \
        a: 1\n      b: 2\n    flow: {\n    a: 1,\n    b: 2 }\n    last: >\n      folded\nend:\n  a: 1\n  b: |\n    x\n";
    #[rustfmt::skip]
    const INSERTIONS: &[&str] = &[
        "", "x", "é", " ", "  ", "\n", "\r\n", "\r", "\t", ":", ": ", "- ", "? ", "#", "'", "\"", "[", "]", "{", "}", "|", ">+", ",",
        "&a ", "*a", "<<: {z: 1}\n", "!Ref ", "!!str ", "...\n", "---\n", "%YAML 1.1\n", "\u{85}", "\u{2028}", "\u{feff}", "\u{1}",
        "new: 1\n", "  new: 1\n", "    new: 1\n", "  plain: again\n", "\n  ' ': 0\n", "  b:\n", "  ? k\n", "\n      \n",
    ];

    fn known(text: &str) -> Known {
        let mut reader = Rereader::default();
        reader.parse(FileId(0), &text.into(), text.len());
        reader.last.unwrap()
    }

    fn described(document: Document) -> String {
        format!("{:?}", (document.root, document.short_tags, document.diagnostics))
    }

    #[test]
    fn reads_only_the_entry_that_changed() {
        let new = TEXT.replace("folded", "folded again");
        let piece = Edit::between(TEXT, &new).piece_in(&known(TEXT).root, TEXT.len()).unwrap();
        assert_eq!(&TEXT[piece.lines], "    last: >\n      folded\n");
        assert_eq!(known(TEXT).reread(&new).map(described), Some(described(parse(FileId(0), &new))));
    }

    #[test]
    fn limits_count_the_whole_file() {
        let nested = |depth| format!("a:\n  b:\n    c: {}{}\n", "[".repeat(depth), "]".repeat(depth));
        assert!(known(&nested(1)).reread(&nested(limits::YAML_DEPTH - 3)).is_some());
        assert!(known(&nested(1)).reread(&nested(limits::YAML_DEPTH - 2)).is_none());
        assert!(Known { nodes: limits::YAML_NODES, ..known(&nested(1)) }.reread(&nested(2)).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(1500) })]

        #[test]
        fn gives_what_a_whole_parse_gives(
            edits in prop::collection::vec((0..TEXT.len() + 8, prop_oneof![Just(0), 0..4usize, 0..40usize], prop::sample::select(INSERTIONS)), 1..6),
            line_break in prop::sample::select(&["\n", "\r\n"][..]),
        ) {
            let mut text = TEXT.replace('\n', line_break);
            let mut reader = Rereader { last: Some(known(&text)) };
            for (at, removed, inserted) in edits {
                let mut edited = text.clone();
                edited.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + removed), inserted);
                let document = reader.parse(FileId(0), &edited.as_str().into(), edited.len());
                let is_sound = document.plain_nodes.is_some();
                prop_assert_eq!(described(document), described(parse(FileId(0), &edited)), "{:?}", edited);
                text = if is_sound { edited } else { text };
            }
        }
    }
}
