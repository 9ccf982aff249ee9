//! Binds each variable in `Fn::Sub`'s text to the call that it stands for.

use super::Expr;
use super::calls::{Place, attribute_pair, implied_call};
use super::read::Reader;
use crate::dialect::Function;
use crate::dialect::aws::{SubPiece, sub_pieces};
use crate::source::{HashSet, Span, Text};
use crate::yaml::{Entry, Node};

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
                let (function, arguments) = match attribute_pair(name, span) {
                    Some(pair) => (Function::GetAttr, pair),
                    None => (self.meaning_of_ref(Some(name), place), Expr::literal(span, name.into())),
                };
                let (function, arguments) = self.with_generated_name(function, arguments, true);
                let spelling = if function == Function::GetAttr { "Fn::GetAtt" } else { "Ref" };
                let value = implied_call(function, spelling, span, arguments);
                variables.push(Entry { key: Text::from(name), key_span: span, value });
            }
        }
        Some(Expr::list(
            node.span,
            [Expr::literal(text.span, text.to_value()), Expr::map(node.span, variables.into())].into(),
        ))
    }
}
