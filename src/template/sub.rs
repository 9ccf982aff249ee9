//! The variables inside `Fn::Sub`'s text.

use super::calls::{Place, attribute_pair, implied_call};
use super::read::Reader;
use super::{Expr, Function};
use crate::source::{HashSet, Span, Text};
use crate::yaml::{Entry, Node};

#[derive(Debug, PartialEq)]
pub enum SubPiece<'a> {
    Text(&'a str),
    Variable(&'a str),
}

/// Splits the text at each `${name}`. `${!name}` is the text `${name}`.
pub fn sub_pieces(mut text: &str) -> Vec<SubPiece<'_>> {
    let mut pieces = Vec::new();
    while let Some((at, _)) = text.match_indices('$').find(|(at, _)| text[at + 1..].starts_with('{')) {
        let (before, after) = (&text[..at], &text[at + 2..]);
        let Some((name, rest)) = after.split_once('}') else { break };
        if let Some(literal) = after.strip_prefix('!') {
            pieces.push(SubPiece::Text(&text[..before.len() + 2]));
            text = literal;
        } else {
            pieces.extend([SubPiece::Text(before), SubPiece::Variable(name.trim())]);
            text = rest;
        }
    }
    pieces.push(SubPiece::Text(text));
    pieces
}

impl Reader<'_> {
    /// `[text, variables]`, with a `Ref` or `Fn::GetAtt` added for each use of a variable that is not given.
    /// A variable used twice has two entries, so that each use has its span.
    pub fn bind_sub(&self, node: &Node, place: Place) -> Option<Expr> {
        let (text, given) = match node.as_list() {
            Some([text, given]) => (text, given.as_map()?),
            _ => (node, &[][..]),
        };
        let read = |entry: &Entry<Node>| Entry {
            key: entry.key.clone(),
            key_span: entry.key_span,
            value: self.expr(&entry.value, place),
        };
        let mut variables: Vec<Entry<Expr>> = given.iter().map(read).collect();
        let given: HashSet<&str> = given.iter().map(|entry| &*entry.key).collect();
        // Quotes and indentation shift the source against the text, so the source is searched for the same variables.
        let source = self.file.slice(text.span);
        let mut written = sub_pieces(source)
            .into_iter()
            .filter_map(|piece| if let SubPiece::Variable(name) = piece { Some(name) } else { None });
        let content = text.scalar()?.revealed();
        for piece in sub_pieces(content.readable_text()?) {
            let SubPiece::Variable(name) = piece else { continue };
            let start = written
                .next()
                .filter(|found| *found == name)
                .map(|found| found.as_ptr().addr() - source.as_ptr().addr() + text.span.start as usize);
            let span = start.map_or(text.span, |start| Span::new(text.span.file, start..start + name.len()));
            if !given.contains(name) {
                let value = match attribute_pair(name, span) {
                    Some(pair) => implied_call(Function::GetAttr, "Fn::GetAtt", span, pair),
                    None => implied_call(
                        self.meaning_of_ref(Some(name), place),
                        "Ref",
                        span,
                        Expr::literal(span, name.into()),
                    ),
                };
                variables.push(Entry { key: Text::from(name), key_span: span, value });
            }
        }
        Some(Expr::list(
            node.span,
            [Expr::literal(text.span, text.to_value()), Expr::map(node.span, variables.into())].into(),
        ))
    }
}
