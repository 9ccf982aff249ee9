//! Half-typed text as completion walks it: keys and list items, where a short tag counts as a key.

use crate::yaml::outline::{Outline, ROOT};

/// A key, a list item or the document, with what stands under it.
#[derive(Clone, Copy)]
pub(super) struct Draft<'o> {
    outline: &'o Outline,
    part: usize,
    /// It is the part's tag, which holds the part's value: `!GetAtt` is the key `GetAtt`.
    is_tag: bool,
}

/// The closing quote may not have been typed yet.
fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

impl<'o> Draft<'o> {
    pub fn root(outline: &'o Outline) -> Self {
        Self { outline, part: ROOT, is_tag: false }
    }

    /// What has the character in its key or its scalar.
    pub fn find(self, character: char) -> Option<Self> {
        let parts = (0..self.outline.parts.len()).rev().map(|part| Self { part, is_tag: false, ..self });
        let mut all = parts.flat_map(|part| [part.contents(), part]);
        all.find(|draft| draft.key().contains(character) || draft.scalar().contains(character))
    }

    fn tag(self) -> Option<&'o str> {
        self.outline.tag(self.part).filter(|tag| !tag.starts_with('!'))
    }

    /// Its tag if it has one, or else itself.
    fn contents(self) -> Self {
        Self { is_tag: self.tag().is_some(), ..self }
    }

    fn holds_contents(self) -> bool {
        self.is_tag || self.tag().is_none()
    }

    /// Empty for a list item. A word among keys is a key being typed.
    pub fn key(self) -> &'o str {
        let part = &self.outline.parts[self.part];
        match self.tag() {
            Some(tag) if self.is_tag => tag,
            _ if self.outline.is_loose(self.part) => unquoted(&self.outline.text[part.inline.clone()]),
            _ => unquoted(&self.outline.text[part.key.clone()]),
        }
    }

    /// What stands after the key on its line.
    pub fn scalar(self) -> &'o str {
        let is_value = self.outline.has_scalar(self.part) && !self.outline.is_loose(self.part);
        if is_value && self.holds_contents() { unquoted(self.outline.scalar(self.part)) } else { "" }
    }

    /// The scalar, also if it stands on the next line.
    pub fn value(self) -> &'o str {
        if self.holds_contents() { unquoted(self.outline.scalar(self.part)) } else { "" }
    }

    /// Whether a key could have stood where the scalar does.
    pub fn may_be_key(self) -> bool {
        self.index().is_some() && !self.in_flow()
    }

    pub fn in_flow(self) -> bool {
        self.path().iter().any(|step| self.outline.parts[self.outline.parts[step.part].parent].has_brackets)
    }

    /// Its position, if it is a list item.
    pub fn index(self) -> Option<usize> {
        let part = &self.outline.parts[self.part];
        if self.is_tag || !part.is_item {
            return None;
        }
        self.outline.children(part.parent).position(|sibling| sibling == self.part)
    }

    pub fn parent(self) -> Option<Self> {
        match self.part {
            _ if self.is_tag => Some(Self { is_tag: false, ..self }),
            ROOT => None,
            part => Some(Self { part: self.outline.parts[part].parent, ..self }.contents()),
        }
    }

    pub fn children(self) -> std::vec::IntoIter<Self> {
        let parts = self.outline.children(self.part).map(|part| Self { part, is_tag: false, ..self });
        let children = if self.holds_contents() { parts.collect() } else { vec![self.contents()] };
        children.into_iter()
    }

    /// Ignores case, so that one word serves HOT and CloudFormation.
    pub fn get(self, key: &str) -> Option<Self> {
        let exact = self.children().find(|child| child.key() == key);
        exact.or_else(|| self.children().find(|child| child.key().eq_ignore_ascii_case(key)))
    }

    /// The children of the child with this key.
    pub fn under(self, key: &str) -> impl Iterator<Item = Self> + use<'o> {
        self.get(key).into_iter().flat_map(Self::children)
    }

    /// The scalar under this key; empty if there is none.
    pub fn text(self, key: &str) -> &'o str {
        self.get(key).map_or("", Self::value)
    }

    /// From a top-level key down to this part.
    pub fn path(self) -> Vec<Self> {
        let mut path: Vec<Self> = std::iter::successors(Some(self), |part| part.parent()).collect();
        path.pop();
        path.reverse();
        path
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn path(text: &str) -> String {
        let outline = Outline::read(&text.into());
        let step = |part: Draft| part.index().map_or(part.key().to_owned(), |index| index.to_string());
        Draft::root(&outline)
            .find('§')
            .map_or("nowhere".into(), |part| part.path().into_iter().map(step).collect::<Vec<_>>().join("."))
    }

    #[test]
    fn finds_the_path_in_broken_text() {
        for (text, expected) in [
            ("a:\n  b: {c: [x, §\n  d: 1", "a.b.c.1"),
            ("a:\n  b: {c: [x\n  d: §", "a.d"),
            ("a:\n- x\n- b:\n  - y\n  - §", "a.1.b.1"),
            ("a:\n  b: 'open\n  c: '§\n  d: 'x'", "a.c"),
            ("a: 'long\ntext'\nb: |\n  c: d\n\ne:\n  f: 1\n  §", "e.§"),
            ("a:\n  §\n  b: 1", "a.§"),
            ("a:\r\n  b: !If [c, !Ref §]\r\n", "a.b.If.1.Ref"),
            ("a: !Sub |\n  x ${§\nb: 1", "a.Sub"),
            ("{\n  \"a\": {\n    \"b\": {\"c\": 1},\n    \"d\": [\"§\n  }\n}", "a.d.0"),
            ("{\n\"a\": {\n\"b\": 1,\n\"c\": \"§\"}}", "a.c"),
            ("a: !If\n- !Ref b\n- !Join [c]\n- §", "a.If.2"),
            ("{\n \"a\": [\n  {\"b\": \"open\n  1\n ],\n \"c\": \"§\"}", "c"),
            ("a: {b: 1, §}", "a.§"),
            ("a: 1 # §", "nowhere"),
            ("a:\r  b: §\rc: 1", "a.b"),
        ] {
            assert_eq!(path(text), expected, "{text}");
        }
    }

    #[test]
    fn a_value_may_stand_on_the_next_line() {
        let outline = Outline::read(&"type:\n  My::Type\nb: 1".into());
        assert_eq!(Draft::root(&outline).text("type"), "My::Type");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..ProptestConfig::with_cases(2000) })]
        #[test]
        fn reads_any_text(text in "[-a§é:,'\"\\\\!&|#{}\\[\\] \n\r]{0,30}") {
            let outline = Outline::read(&text.into());
            prop_assert!(outline.parts.iter().enumerate().skip(1).all(|(at, part)| part.parent < at));
        }
    }
}
