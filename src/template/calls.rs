//! Nodes to expressions: finds the calls, and spells out their shorthands.

use super::read::Reader;
use super::{Call, Expr, forms};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::{Availability, Function, Spelling};
use crate::source::Span;
use crate::yaml::{Entry, Node, NodeKind};

/// Conditions have their own set of functions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Value,
    Condition,
}

/// A call that the text implies without naming a function.
pub(super) fn implied_call(function: Function, name: &'static str, span: Span, arguments: Expr) -> Expr {
    Expr::call(span, Call { function, name, name_span: span, arguments, fault: None, fault_stops_parsing: false })
}

impl Reader<'_> {
    pub fn expr(&self, node: &Node, place: Place) -> Expr {
        match &node.kind {
            NodeKind::Scalar(value) => Expr::literal(node.span, self.version.hide_dynamic_references(value.clone())),
            NodeKind::List(items) => Expr::list(node.span, items.iter().map(|item| self.expr(item, place)).collect()),
            NodeKind::Map(entries) => self.call(node.span, entries, place).unwrap_or_else(|| {
                let read = |entry: &Entry<Node>| Entry {
                    key: entry.key.clone(),
                    key_span: entry.key_span,
                    value: self.expr(&entry.value, place),
                };
                Expr::map(node.span, entries.iter().map(read).collect())
            }),
        }
    }

    /// A place that takes a condition, where a string is a condition's name.
    pub fn operand(&self, node: &Node) -> Expr {
        let expr = self.expr(node, Place::Condition);
        let name = self.version.word("condition", "Condition");
        if node.as_text().is_some() { implied_call(Function::Condition, name, node.span, expr) } else { expr }
    }

    fn call(&self, span: Span, entries: &[Entry<Node>], place: Place) -> Option<Expr> {
        let [Entry { key, key_span, value }] = entries else { return None };
        let spelling = Spelling::named(key)?;
        let availability = spelling.availability(self.version, place == Place::Condition);
        let name = spelling.name;
        let unavailable = |message: String, hint: &str| {
            Diagnostic::error(&codes::FUNCTION_UNAVAILABLE, *key_span, message).with_hint(hint)
        };
        let (function, arguments) = match availability {
            Availability::Data => return None,
            Availability::Available => {
                let (function, arguments) = self.spelt_out(spelling.function, value, place);
                self.with_generated_name(function, arguments, false)
            }
            _ => (spelling.function, self.expr(value, place)),
        };
        let (fault, fault_stops_parsing) = match availability {
            Availability::Removed => {
                let message = format!("`{name}` was removed before template version {}", self.version.date());
                (Some(unavailable(message, &format!("Use {}.", successor(function)))), false)
            }
            Availability::NotInConditions => {
                let hint = "Conditions are decided from parameters alone, with the condition functions of this template version.";
                (Some(unavailable(format!("`{name}` is not allowed in a condition"), hint)), true)
            }
            _ => match forms::check(spelling, self.version, &arguments) {
                Ok(()) => (None, false),
                Err(misuse) => {
                    let problem = Diagnostic::error(
                        &codes::FUNCTION_ARGUMENTS,
                        *key_span,
                        format!("`{name}` {}", misuse.message),
                    );
                    (Some(problem.with_hint(format!("Write `{name}: {}`.", spelling.usage))), misuse.stops_parsing)
                }
            },
        };
        Some(Expr::call(
            span,
            Call { function, name, name_span: *key_span, arguments, fault: fault.map(Box::new), fault_stops_parsing },
        ))
    }

    fn spelt_out(&self, function: Function, node: &Node, place: Place) -> (Function, Expr) {
        let arguments = match (function, node.as_list()) {
            (Function::ParameterRef, _) => return (self.meaning_of_ref(node.as_str(), place), self.expr(node, place)),
            (Function::If, Some([condition, branches @ ..])) => {
                let branches = branches.iter().map(|branch| self.expr(branch, place));
                Expr::list(node.span, [self.operand(condition)].into_iter().chain(branches).collect())
            }
            (Function::And | Function::Or | Function::Not, Some(operands)) => {
                Expr::list(node.span, operands.iter().map(|operand| self.operand(operand)).collect())
            }
            (Function::Not, None) => self.operand(node),
            (Function::GetAttr, None) if self.version.rules().reads_short_tags => {
                let dotted = node.as_str().and_then(|text| attribute_pair(text, self.inner_span(node.span, text)));
                dotted.unwrap_or_else(|| self.expr(node, place))
            }
            (Function::Sub, _) => self.bind_sub(node, place).unwrap_or_else(|| self.expr(node, place)),
            _ => self.expr(node, place),
        };
        (function, arguments)
    }

    pub fn meaning_of_ref(&self, name: Option<&str>, place: Place) -> Function {
        let resource = place == Place::Value && name.is_some_and(|name| self.resource_names.contains(name));
        if resource { Function::GetResource } else { Function::ParameterRef }
    }

    /// Where `text` stands inside a span that may hold quotes too.
    fn inner_span(&self, span: Span, text: &str) -> Span {
        let found = self.file.slice(span).find(text).map(|at| span.start as usize + at);
        found.map_or(span, |start| Span::new(span.file, start..start + text.len()))
    }
}

/// `Resource.Attribute` as a list of the two.
pub(super) fn attribute_pair(text: &str, span: Span) -> Option<Expr> {
    let (resource, attribute) = text.split_once('.')?;
    let dot = span.start + resource.len() as u32;
    let exact = span.range().len() == text.len();
    let spans = if exact { [Span { end: dot, ..span }, Span { start: dot + 1, ..span }] } else { [span; 2] };
    Some(Expr::list(span, [Expr::literal(spans[0], resource.into()), Expr::literal(spans[1], attribute.into())].into()))
}

fn successor(function: Function) -> &'static str {
    match function {
        Function::ParameterRef => "`get_param` or `get_resource`",
        Function::Join => "`list_join`",
        Function::Split => "`str_split`",
        Function::Replace => "`str_replace`",
        Function::Select => "a path in `get_param` or `get_attr`",
        Function::ResourceFacade => "`resource_facade`",
        _ => "the value itself, or a parameter",
    }
}
