//! Jinja sources, read as YAML without rendering them.

use std::ops::Range;

/// Stands for what an expression would print. YAML takes it for an ordinary letter.
pub const WILDCARD: char = '^';

pub struct Tag<'a> {
    pub range: Range<usize>,
    /// `{` for an expression, `%` for a statement, `#` for a comment.
    pub kind: u8,
    pub body: &'a str,
}

pub fn tags(text: &str) -> Vec<Tag<'_>> {
    let (mut tags, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find('{').map(|found| at + found) {
        at = start + 1;
        let (kind, closer) = match text.as_bytes().get(at) {
            Some(b'{') => (b'{', "}}"),
            Some(b'%') => (b'%', "%}"),
            Some(b'#') => (b'#', "#}"),
            _ => continue,
        };
        let Some(length) = text[at + 1..].find(closer) else { break };
        let body = text[at + 1..][..length].trim_matches(['-', '+']).trim();
        at += length + 3;
        tags.push(Tag { range: start..at, kind, body });
    }
    tags
}

/// The text with every branch taken once and every expression a wildcard. Offsets stay the same.
pub fn mask(text: &str, tags: &[Tag]) -> String {
    let mut masked = text.as_bytes().to_vec();
    for tag in tags {
        // A line that is all tag prints nothing or, as a macro's call, whole lines.
        let is_line = text[..tag.range.start].ends_with('\n') && text[tag.range.end..].starts_with(['\r', '\n']);
        for byte in &mut masked[tag.range.clone()] {
            *byte = match tag.kind {
                _ if is_line => b'\n',
                b'{' => WILDCARD as u8,
                _ if *byte == b'\n' => b'\n',
                _ => b' ',
            };
        }
    }
    String::from_utf8_lossy(&masked).into_owned()
}

impl<'a> Tag<'a> {
    /// The variables and fields that may hold what it prints. A role's or network's name is on show everywhere.
    pub fn sources(&self) -> impl Iterator<Item = &'a str> {
        const SYNTAX: &[&str] = &["", "default", "set", "for", "in", "if", "else"];
        let paths = self.body.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '.'));
        let paths = paths.filter(|path| !path.ends_with(".name") && !path.ends_with(".name_lower"));
        paths.flat_map(|path| path.split('.')).filter(|word| !SYNTAX.contains(word))
    }

    /// The variables that a `set`, `with` or `for` statement gives values.
    pub fn bound(&self) -> Vec<&'a str> {
        let names = match self.body.split_once(' ').filter(|_| self.kind == b'%') {
            Some(("set" | "with", rest)) => rest.split('=').next(),
            Some(("for", rest)) => rest.split(" in ").next(),
            _ => None,
        };
        names.iter().flat_map(|names| names.split(',')).map(str::trim).collect()
    }

    /// Whether it spells out a value, or opens a block that does.
    pub fn holds_literal(&self) -> bool {
        let is_block = self.body.starts_with("set ") && !self.body.contains('=');
        is_block || self.body.contains(['"', '\'']) || self.sources().any(|word| word.parse::<u64>().is_ok())
    }
}

/// Whether Jinja supplies all of a name, so that it says nothing.
pub fn is_anything(name: &str) -> bool {
    name.chars().all(|letter| letter == WILDCARD)
}

/// Whether two names can be the same once rendered.
pub fn may_be_same(one: &str, other: &str) -> bool {
    fn ends(name: &str) -> Option<(&str, &str)> {
        Some((name.split_once(WILDCARD)?.0, name.rsplit_once(WILDCARD)?.1))
    }
    let fits = |name: &str, pattern: &str, (start, end): (&str, &str)| {
        name.starts_with(start) && name.ends_with(end) && pattern.split(WILDCARD).all(|piece| name.contains(piece))
    };
    match (ends(one), ends(other)) {
        (None, None) => one == other,
        (Some(ends), None) => fits(other, one, ends),
        (None, Some(ends)) => fits(one, other, ends),
        (Some((a, y)), Some((b, z))) => (a.starts_with(b) || b.starts_with(a)) && (y.ends_with(z) || z.ends_with(y)),
    }
}
