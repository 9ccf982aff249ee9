//! A file's YAML as it is written. Unlike [`crate::yaml::Node`] it keeps what evaluation never sees and a reader of
//! the text does: overridden keys, later documents, and the places of aliases.

use std::ops::Range;

use crate::limits;
use crate::source::{HashMap, HashSet};
use crate::yaml::libyaml::{self, Event};

#[derive(PartialEq)]
pub enum Shape {
    Scalar,
    List,
    Map,
    Alias(usize),
}

pub struct Part {
    pub shape: Shape,
    pub range: Range<usize>,
    /// Empty unless it is a scalar.
    pub text: String,
    /// A CloudFormation short tag, such as `!Ref`.
    pub tag: Option<String>,
    pub is_aliased: bool,
    pub parent: Option<usize>,
    /// The key that it is the value of.
    pub key: Option<usize>,
    /// In a map, keys and values alternate.
    pub children: Vec<usize>,
}

/// Parts in the order written, so each is followed by all that it holds.
pub struct Outline(pub Vec<Part>);

impl Outline {
    /// Fails with the offset at which the text stops being YAML.
    pub fn read(whole_text: &str) -> Result<Self, usize> {
        let text = whole_text.trim_start_matches('\u{feff}');
        let skipped = whole_text.len() - text.len();
        // JSON may write a character as two surrogates, which libyaml refuses.
        let text = text.replace("\\ud", "_ud").replace("\\uD", "_uD");
        let (mut parts, mut open) = (Vec::<Part>::new(), Vec::<usize>::new());
        let mut anchors = HashMap::<String, usize>::default();
        let mut stopped = None;
        let outcome = libyaml::parse(&text, &mut |marked| {
            let length = text.get(marked.range.clone()).unwrap_or_default().trim_ascii_end().len();
            let range = marked.range.start + skipped..marked.range.start + skipped + length;
            let (shape, scalar) = match marked.event {
                Event::DocumentStart => return true,
                Event::End => {
                    let Some(closed) = open.pop() else { return true };
                    let last = parts[closed].children.last().map(|last| parts[*last].range.end);
                    parts[closed].range.end = last.filter(|_| range.is_empty()).unwrap_or(range.end);
                    return true;
                }
                Event::Scalar { text, .. } => (Some(Shape::Scalar), text),
                Event::Alias(name) => (anchors.get(name).copied().map(Shape::Alias), ""),
                Event::ListStart => (Some(Shape::List), ""),
                Event::MapStart => (Some(Shape::Map), ""),
            };
            let Some(shape) = shape.filter(|_| open.len() <= limits::YAML_DEPTH) else {
                stopped = Some(range.start);
                return false;
            };
            let (index, parent) = (parts.len(), open.last().copied());
            let key = parent.and_then(|parent| {
                let Part { shape, children, .. } = &mut parts[parent];
                children.push(index);
                (*shape == Shape::Map && children.len().is_multiple_of(2)).then(|| children[children.len() - 2])
            });
            if let Shape::Alias(target) = shape {
                parts[target].is_aliased = true;
            }
            anchors.extend(marked.anchor.map(|name| (name.to_owned(), index)));
            open.extend(matches!(shape, Shape::List | Shape::Map).then_some(index));
            let tag = marked.tag.filter(|tag| tag.len() > 1 && tag.starts_with('!')).map(String::from);
            parts.push(Part {
                shape,
                range,
                text: scalar.into(),
                tag,
                is_aliased: false,
                parent,
                key,
                children: Vec::new(),
            });
            true
        });
        outcome.map_err(|error| error.offset + skipped)?;
        // YAML allows a map as a key, which is how it reads Jinja's `{{name}}`. Heat does not.
        let odd_key = parts.iter().filter_map(|part| part.key).find(|key| !parts[*key].children.is_empty());
        stopped.or(odd_key.map(|key| parts[key].range.start)).map_or(Ok(Self(parts)), Err)
    }

    /// The part that an alias stands for, or the part itself.
    pub fn target(&self, part: usize) -> usize {
        if let Shape::Alias(target) = self.0[part].shape { target } else { part }
    }

    pub fn text(&self, part: usize) -> &str {
        &self.0[self.target(part)].text
    }

    /// Empty if the part is no map's value.
    pub fn key(&self, part: usize) -> &str {
        self.0[part].key.map_or("", |key| bare(self.text(key)))
    }

    /// The part and all that is written inside it.
    pub fn within(&self, part: usize) -> Range<usize> {
        let last = std::iter::successors(Some(part), |part| self.0[*part].children.last().copied()).last();
        part..last.unwrap_or(part) + 1
    }

    pub fn values(&self, map: usize, keys: &[&str]) -> Vec<usize> {
        self.values_where(map, &|key| keys.contains(&key))
    }

    /// Every value that a map gives such a key, whether it wins or not, and through merges too.
    pub fn values_where(&self, map: usize, wanted: &dyn Fn(&str) -> bool) -> Vec<usize> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![self.target(map)], HashSet::default());
        while let Some(map) = pending.pop() {
            for &child in &self.0[map].children {
                if self.key(child) == "<<" {
                    let source = self.target(child);
                    let is_list = self.0[source].shape == Shape::List;
                    let sources = if is_list { &self.0[source].children[..] } else { &[source] };
                    pending.extend(
                        sources.iter().map(|source| self.target(*source)).filter(|source| seen.insert(*source)),
                    );
                } else if self.0[child].key.is_some() && wanted(self.key(child)) {
                    found.push(child);
                }
            }
        }
        found
    }

    /// Null, or without contents: nothing to keep secret.
    pub fn is_blank(&self, part: usize) -> bool {
        let part = &self.0[self.target(part)];
        part.children.is_empty() && matches!(&*part.text, "" | "~" | "null")
    }
}

/// A name without what a slip of the keyboard, or a pasted line's number, leaves around it.
pub fn bare(name: &str) -> &str {
    let is_stray = |letter: char| "'\"[]{}:&*|>-+,?!".contains(letter);
    name.split_whitespace().map(|word| word.trim_matches(is_stray)).rfind(|word| !word.is_empty()).unwrap_or_default()
}
