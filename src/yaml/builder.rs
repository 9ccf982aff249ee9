//! Events to a tree: anchors, merge keys, duplicate keys, tags and limits.

use std::ops::Range;
use std::rc::Rc;

use super::libyaml::{Event, Marked};
use super::{Document, Entry, Node, NodeKind, scalar};
use crate::diagnostic::{Diagnostic, codes};
use crate::limits;
use crate::source::{FileId, HashMap, HashSet, Named, Span, Text};
use crate::value::{Value, python};

const STANDARD_TAG: &str = "tag:yaml.org,2002:";
/// Up to this many keys, comparing each pair is quicker than hashing.
const FEW_KEYS: usize = 12;

pub struct Builder<'a> {
    file: FileId,
    text: &'a str,
    /// Bytes before the text that the parser sees: a byte-order mark.
    skipped: usize,
    open: Vec<Collection>,
    /// The children of every open collection, keys and values alternating in maps.
    children: Vec<Node>,
    anchors: HashMap<Box<str>, (Node, Extent)>,
    aliased_bytes: usize,
    nodes: usize,
    stopped: bool,
    document: Document,
}

struct Collection {
    is_map: bool,
    start: Span,
    first_child: usize,
    extent: Extent,
    anchor: Option<Box<str>>,
    tag: Option<Box<str>>,
}

/// How large a node is with its aliases expanded.
#[derive(Clone, Copy)]
struct Extent {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

impl<'a> Builder<'a> {
    pub fn new(file: FileId, text: &'a str, skipped: usize) -> Self {
        Self {
            file,
            text,
            skipped,
            open: Vec::with_capacity(16),
            children: Vec::with_capacity(128),
            anchors: HashMap::default(),
            aliased_bytes: 0,
            nodes: 0,
            stopped: false,
            document: Document::default(),
        }
    }

    pub fn has_stopped(&self) -> bool {
        self.stopped
    }

    pub fn finish(mut self) -> Document {
        let empty = Node { span: self.span(0..0), kind: NodeKind::Scalar(Value::NULL) };
        self.document.root = (!self.stopped).then(|| self.children.pop().unwrap_or(empty));
        self.document
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range.start + self.skipped..range.end + self.skipped)
    }

    /// Gives up on the file.
    pub fn stop(&mut self, problem: Diagnostic) {
        self.stopped = true;
        self.document.diagnostics.push(problem);
    }

    fn complain(&mut self, span: Span, message: &str, hint: &str) {
        self.document.diagnostics.push(Diagnostic::error(&codes::SYNTAX, span, message).with_hint(hint));
    }

    /// Returns whether to go on.
    pub fn receive(&mut self, Marked { event, range, anchor, tag }: Marked<'_>) -> bool {
        match event {
            Event::DocumentStart if self.children.is_empty() => {}
            Event::DocumentStart => {
                let hint = "A template is one document: remove this `---`, or move what follows to its own file.";
                self.complain(self.span(range), "A second YAML document starts here", hint);
                return false;
            }
            Event::Alias(name) => self.alias(name, self.span(range)),
            Event::Scalar { text, plain } => self.scalar(text, plain, range, anchor, tag),
            Event::ListStart => self.open(false, range, anchor, tag),
            Event::MapStart => self.open(true, range, anchor, tag),
            Event::End => self.close(range),
        }
        !self.stopped
    }

    pub fn value(&mut self, value: Value, range: Range<usize>) {
        let span = self.span(range);
        self.add_scalar(value, span, None, None);
    }

    fn add_scalar(&mut self, value: Value, span: Span, anchor: Option<&str>, tag: Option<&str>) {
        let extent = Extent { nodes: 1, bytes: value.size().max(8), depth: 0 };
        self.admit(extent, span);
        self.add(Node { span, kind: NodeKind::Scalar(value) }, extent, anchor, tag);
    }

    fn scalar(&mut self, text: &str, plain: bool, range: Range<usize>, anchor: Option<&str>, tag: Option<&str>) {
        // A block scalar's range runs on over the blank lines after it.
        let written = self.text.get(range.clone()).unwrap_or_default().trim_ascii_end();
        let mut span = self.span(range.start..range.start + written.len());
        if plain && (anchor.is_some() || tag.is_some()) && !tag.is_some_and(is_short_tag) && written.ends_with(text) {
            span.start = span.end - text.len() as u32;
        }
        let is_key = self
            .open
            .last()
            .is_some_and(|open| open.is_map && (self.children.len() - open.first_child).is_multiple_of(2));
        // libyaml puts the value of a `? key` that has none where the next entry begins.
        if range.is_empty()
            && !is_key
            && self.open.last().is_some_and(|open| open.is_map)
            && !self.text.as_bytes()[..range.start].ends_with(b":")
            && let Some(key) = self.children.last()
        {
            span = Span { start: key.span.end, ..key.span };
        }
        if plain && !is_key && tag.is_none() && matches!(text, "=" | "<<") {
            self.complain(span, &format!("A bare `{text}` has a special meaning in YAML 1.1"), "Put it in quotes.");
        }
        let value = match tag.map(|tag| tag.strip_prefix(STANDARD_TAG).unwrap_or(tag)) {
            None | Some("!") if plain => scalar::resolve(text),
            Some("int" | "bool") => scalar::resolve(text),
            Some("float") => python::parse_number(text)
                .and_then(|number| number.as_number())
                .map_or_else(|| scalar::resolve(text), Value::from),
            Some("null") => Value::NULL,
            _ => text.into(),
        };
        self.add_scalar(value, span, anchor, tag);
    }

    fn alias(&mut self, name: &str, span: Span) {
        let Some((node, extent)) = self.anchors.get(name).cloned() else {
            let problem = Diagnostic::error(&codes::SYNTAX, span, "This alias has no finished anchor before it");
            return self.stop(
                problem
                    .with_hint("Define the anchor earlier with `&name`, or put text that starts with `*` in quotes."),
            );
        };
        self.aliased_bytes += extent.bytes;
        if self.aliased_bytes > limits::ALIAS_BYTES {
            let message = format!("Aliases expand to more than {} MB", limits::ALIAS_BYTES >> 20);
            return self.stop(Diagnostic::error(&codes::LIMIT, span, message));
        }
        self.admit(extent, span);
        self.add(node, extent, None, None);
    }

    fn admit(&mut self, extent: Extent, span: Span) {
        self.nodes += extent.nodes;
        if self.nodes > limits::YAML_NODES {
            let message =
                format!("The file has more than {} values, counting those that aliases repeat", limits::YAML_NODES);
            self.stop(Diagnostic::error(&codes::LIMIT, span, message));
        } else if self.open.len() + extent.depth > limits::YAML_DEPTH {
            let message = format!("Lists and maps are nested more than {} deep", limits::YAML_DEPTH);
            self.stop(Diagnostic::error(&codes::LIMIT, span, message));
        }
    }

    pub fn open(&mut self, is_map: bool, range: Range<usize>, anchor: Option<&str>, tag: Option<&str>) {
        let start = self.span(range);
        let first_child = self.children.len();
        let extent = Extent { nodes: 1, bytes: 8, depth: 1 };
        self.admit(extent, start);
        self.open.push(Collection {
            is_map,
            start,
            first_child,
            extent,
            anchor: anchor.map(Into::into),
            tag: tag.map(Into::into),
        });
    }

    pub fn close(&mut self, range: Range<usize>) {
        let Some(Collection { is_map, start, first_child, extent, anchor, tag }) = self.open.pop() else { return };
        let in_block = range.is_empty();
        let span = self.children[first_child..].iter().fold(start, |span, child| span.through(child.span));
        let span = if in_block { span } else { span.through(self.span(range)) };
        let kind = if is_map {
            NodeKind::Map(self.take_entries(first_child))
        } else {
            NodeKind::List(self.children.drain(first_child..).collect())
        };
        self.add(Node { span, kind }, extent, anchor.as_deref(), tag.as_deref());
    }

    fn add(&mut self, mut node: Node, extent: Extent, anchor: Option<&str>, tag: Option<&str>) {
        if let Some(tag) = tag {
            node = self.apply_tag(node, tag);
        }
        if let Some(name) = anchor
            && self.anchors.insert(name.into(), (node.clone(), extent)).is_some()
        {
            self.complain(
                node.span,
                &format!("The anchor `&{name}` is defined twice"),
                "Give each anchor its own name.",
            );
        }
        if let Some(parent) = self.open.last_mut() {
            parent.extent = Extent {
                nodes: parent.extent.nodes + extent.nodes,
                bytes: parent.extent.bytes + extent.bytes,
                depth: parent.extent.depth.max(extent.depth + 1),
            };
        }
        self.children.push(node);
    }

    fn apply_tag(&mut self, mut node: Node, tag: &str) -> Node {
        let span = node.span;
        if !is_short_tag(tag) {
            let known = ["!", "str", "int", "float", "bool", "null", "map", "seq", "timestamp", "binary"];
            if !known.contains(&tag.strip_prefix(STANDARD_TAG).unwrap_or(tag)) {
                self.complain(
                    span,
                    "A template cannot have this YAML tag",
                    "Remove the tag, or put text that starts with `!` in quotes.",
                );
            }
            return node;
        }
        let written =
            self.text.get(span.start as usize - self.skipped..span.end as usize - self.skipped).unwrap_or_default();
        let at = if written.starts_with(tag) { Some(0) } else { written.find(tag) };
        let key_span =
            at.map_or(span, |at| Span::new(self.file, span.start as usize + at..span.start as usize + at + tag.len()));
        let rest = written.get((key_span.end - span.start) as usize..).unwrap_or_default();
        node.span.start = span.end - rest.trim_start().len() as u32;
        self.document.short_tags.push(key_span);
        let name = &tag[1..];
        let key = if matches!(name, "Ref" | "Condition") { name.into() } else { ["Fn::", name].concat().into() };
        Node { span, kind: NodeKind::Map([Entry { key, key_span, value: node }].into()) }
    }

    fn take_entries(&mut self, first_child: usize) -> Rc<[Entry<Node>]> {
        let (pairs, _) = self.children[first_child..].as_chunks_mut();
        let entries = if has_usual_keys(pairs) {
            let take = |[key, value]: &mut [Node; 2]| Entry {
                key: key.as_text().cloned().unwrap_or_default(),
                key_span: key.span,
                value: std::mem::replace(value, Node { span: value.span, kind: NodeKind::Scalar(Value::NULL) }),
            };
            pairs.iter_mut().map(take).collect()
        } else {
            let pairs = pairs.to_vec();
            self.resolve_keys(pairs).into()
        };
        self.children.truncate(first_child);
        entries
    }

    fn resolve_keys(&mut self, pairs: Vec<[Node; 2]>) -> Vec<Entry<Node>> {
        const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let mut spellings = crate::source::HashMap::<u64, Text>::default();
        let mut merged = Vec::new();
        let mut own = Vec::with_capacity(pairs.len());
        for [key, value] in pairs {
            let Some(scalar) = key.scalar() else {
                let problem =
                    Diagnostic::error(&codes::SYNTAX, key.span, format!("A key cannot be {}", key.kind_name()));
                self.stop(problem.with_hint("Put text that starts with `{` or `[` in quotes."));
                break;
            };
            if scalar.as_str() == Some("<<") && key.span.range().len() == 2 {
                // The first of several sources wins, so it is applied last.
                for source in value.one_or_many().iter().rev() {
                    if source.as_map().is_none() {
                        self.complain(
                            key.span,
                            &format!("`<<` cannot merge {}", source.kind_name()),
                            "Give it a map, or a list of maps.",
                        );
                    }
                    merged.extend_from_slice(source.entries());
                }
            } else {
                let mut name = scalar.as_text().cloned().unwrap_or_else(|| key_text(scalar));
                // To Python `1`, `1.0` and `true` are one key, which keeps its first spelling.
                if let Some(number) = scalar.as_number().filter(|number| number.abs() < EXACT_FLOATS) {
                    name = spellings.entry((number + 0.0).to_bits()).or_insert(name).clone();
                }
                own.push(Entry { key: name, key_span: key.span, value });
            }
        }
        let mut by_key = Named::with_capacity_and_hasher(merged.len() + own.len(), Default::default());
        for (entry, is_own) in
            merged.into_iter().map(|entry| (entry, false)).chain(own.into_iter().map(|entry| (entry, true)))
        {
            let span = entry.key_span;
            if let Some((lost, true)) = by_key.insert(entry.key.clone(), (entry, is_own)) {
                let message = format!("`{}` is given twice in this map, and only this last one counts", lost.key);
                let problem = Diagnostic::warning(&codes::DUPLICATE_KEY, span, message)
                    .with_hint("Rename one, or merge the two.");
                self.document.diagnostics.push(problem.with_related(lost.key_span, "This one is ignored"));
            }
        }
        by_key.into_values().map(|(entry, _)| entry).collect()
    }
}

/// Distinct strings, none of which merges.
fn has_usual_keys(pairs: &[[Node; 2]]) -> bool {
    let keys = || pairs.iter().map(|[key, _]| key.as_str());
    let mut seen =
        HashSet::with_capacity_and_hasher(if pairs.len() > FEW_KEYS { pairs.len() } else { 0 }, Default::default());
    keys().enumerate().all(|(index, key)| {
        key.is_some_and(|key| key != "<<")
            && if pairs.len() > FEW_KEYS { seen.insert(key) } else { keys().take(index).all(|earlier| earlier != key) }
    })
}

fn is_short_tag(tag: &str) -> bool {
    tag.len() > 1 && tag.starts_with('!')
}

/// The string that a key becomes on its way to Heat as JSON.
fn key_text(key: &Value) -> Text {
    python::json(key).trim_matches(['‹', '›']).into()
}
