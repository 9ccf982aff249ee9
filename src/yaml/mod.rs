//! Text to a tree with spans, read as Heat reads it: JSON if it is JSON, otherwise YAML 1.1.

mod builder;
mod json;
pub(crate) mod libyaml;
mod node;
pub mod outline;
mod scalar;
mod syntax_error;

pub use node::{Entry, Node, NodeKind};

use crate::diagnostic::{Diagnostic, codes};
use crate::limits;
use crate::source::{FileId, Span};

#[derive(Debug, Default)]
pub struct Document {
    /// `None` if the text is broken. Empty text gives a null node.
    pub root: Option<Node>,
    /// Each of CloudFormation's short tags. The tree holds their long form: `!Ref a` is `{Ref: a}`.
    pub short_tags: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(file: FileId, whole_text: &str) -> Document {
    let text = whole_text.trim_start_matches('\u{feff}');
    let mut builder = builder::Builder::new(file, text, whole_text.len() - text.len());
    if text.len() > limits::FILE_BYTES {
        let message = format!("The file is larger than {} MB", limits::FILE_BYTES >> 20);
        builder.stop(Diagnostic::error(&codes::LIMIT, builder.span(0..0), message));
    } else if json::is_json(text) {
        json::read(text, &mut builder);
    } else if let Err(error) = libyaml::parse(text, &mut |event| builder.receive(event)) {
        builder.stop(syntax_error::explain(&error, text, &builder));
    }
    builder.finish()
}

/// The value of strict JSON text, such as a `json` parameter's.
pub fn parse_json(text: &str) -> Option<crate::value::Value> {
    let wrapped = format!("[{text}]");
    let root = json::is_json(&wrapped).then(|| parse(FileId::default(), &wrapped).root)??;
    if let [only] = root.as_list()? { Some(only.to_value()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> String {
        parse(FileId(0), text).root.unwrap().to_value().to_string()
    }

    /// The first problem's code, and the text from its place on.
    fn problem(text: &str) -> (&'static str, &str) {
        let problem = parse(FileId(0), text).diagnostics.remove(0);
        (problem.code.name, &text[problem.span.start as usize..])
    }

    #[test]
    fn merges_with_the_first_source_and_own_keys_winning() {
        let text = "a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc: {<<: [*a, *b], y: 3}";
        assert!(value(text).ends_with("c: {x: 1, z: 2, y: 3}}"));
        assert!(parse(FileId(0), text).diagnostics.is_empty());
    }

    #[test]
    fn last_duplicate_wins_with_a_warning() {
        assert_eq!(value("{a: 1, b: 2, a: 3}"), "{a: 3, b: 2}");
        assert_eq!(problem("{a: 1, b: 2, a: 3}"), ("duplicate-key", "a: 3}"));
    }

    #[test]
    fn keys_become_their_json_text() {
        assert_eq!(value("{2: a, yes: b, ~: c, 0x10: d}"), r#"{2: "a", true: "b", null: "c", 16: "d"}"#);
    }

    #[test]
    fn keys_that_python_finds_equal_are_one() {
        assert_eq!(value("{1: a, true: b, off: c, 0: d, 1.0: e}"), r#"{1: "e", false: "d"}"#);
        assert_eq!(problem("{1: a, true: b}"), ("duplicate-key", "true: b}"));
    }

    #[test]
    fn json_is_read_as_json() {
        assert_eq!(value("{\n\t\"a\": [1e3, \"\\ud83d\\ude00\", null]}"), r#"{a: [1000.0, "😀", null]}"#);
        assert_eq!(parse_json("1, 2"), None);
    }

    #[test]
    fn spans_cover_the_text_after_a_byte_order_mark() {
        let text = "\u{feff}é: |\r\n  one\r\n\r\nb: !Ref  name\r\nc: [1, &n 2]\r\n";
        let root = parse(FileId(0), text).root.unwrap();
        let under = |node: &Node| &text[node.span.range()];
        assert_eq!(under(root.get("é").unwrap()), "|\r\n  one");
        assert_eq!(under(root.get("b").unwrap().get("Ref").unwrap()), "name");
        assert_eq!(under(root.get("c").unwrap()), "[1, &n 2]");
    }

    #[test]
    fn errors_point_at_the_cause() {
        assert_eq!(problem("a:\n\tb: 1"), ("syntax", "\tb: 1"));
        assert_eq!(problem("a: 'open\nb: 1"), ("syntax", "'open\nb: 1"));
        assert_eq!(problem("a: 1\n---\nb: 2"), ("syntax", "---\nb: 2"));
        assert_eq!(problem("a: &a [*a]"), ("syntax", "*a]"));
    }

    #[test]
    fn refuses_deep_nesting_and_alias_bombs() {
        assert_eq!(problem(&"[".repeat(100_000)).0, "limit");
        let level = |n: usize| format!("a{n}: &a{n} [*a{m}, *a{m}, *a{m}, *a{m}]\n", m = n - 1);
        assert_eq!(problem(&format!("a0: &a0 x\n{}", (1..40).map(level).collect::<String>())).0, "limit");
    }
}
