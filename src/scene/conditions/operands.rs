//! A condition's expression as rows, each operator before its operands.

use super::trees::parameter_read;
use crate::dialect::Function;
use crate::scene::draft::{Draft, NOTE_CHARACTERS, condition_index};
use crate::scene::{Card, Edge, Family, LineStyle, Node, Note, Shape, Stroke};
use crate::template::{Call, Expr, Item};
use crate::trace::{self, Selection};
use crate::value::{Truth, Value};

const LITERAL_CHARACTERS: usize = 80;

pub(super) struct Operands<'d, 'a> {
    pub draft: &'d mut Draft<'a>,
    /// What the expression is written in.
    pub owner: Item,
}

/// A comparison of one expression with a constant.
struct Comparison<'e> {
    subject: &'e Expr,
    constant: &'e Value,
    /// The words between the two, if it is to hold and if it is not.
    holds: &'static str,
    fails: &'static str,
}

impl<'e> Comparison<'e> {
    fn of(expr: &'e Expr) -> Option<Self> {
        let call = expr.as_call()?;
        let [first, second] = call.operands() else { return None };
        let (subject, constant) = match (&first.constant, &second.constant) {
            (None, Some(constant)) => (first, constant),
            (Some(constant), None) => (second, constant),
            _ => return None,
        };
        let (holds, fails) = match call.function {
            Function::Equals => ("=", "≠"),
            Function::Contains if first.constant.is_none() => ("in", "not in"),
            Function::Contains => ("contains", "lacks"),
            _ => return None,
        };
        Some(Self { subject, constant, holds, fails })
    }

    fn text(&self, is_negated: bool) -> String {
        let words = if is_negated { self.fails } else { self.holds };
        format!("{words} {}", self.constant.preview(LITERAL_CHARACTERS))
    }
}

impl Operands<'_, '_> {
    /// Draws an expression that is true or false, and gives the index of its first node.
    pub fn condition(&mut self, expr: &Expr, id: &str) -> usize {
        let stack = &**self.draft.stack;
        let truth = stack.truth(expr);
        if let Some(index) = condition_index(stack, expr) {
            let node = self.named(Item::Condition(index), expr);
            return self.add(Node { card: node.card.truth(truth), ..node }, id);
        }
        if let Some(root) = self.comparison(expr, id) {
            return root;
        }
        if let Some(node) = self.parameter(expr, "") {
            return self.add_read(Node { card: node.card.truth(truth), ..node }, expr, id);
        }
        let Some(call) = expr.as_call() else { return self.value(expr, id) };
        match call.function {
            Function::And | Function::Or | Function::Not => self.operator(expr, call, id),
            Function::Condition => {
                let card = self.chip().line(LineStyle::Code, call.arguments.as_str().unwrap_or("condition"));
                self.add(Node::new(String::new(), card.line(LineStyle::Caption, "not declared"), expr.span), id)
            }
            _ => {
                let card = self.chip().line(LineStyle::Title, call.name).truth(truth);
                let root = self.add(Node::new(String::new(), card, expr.span), id);
                self.inputs(arguments(call), root, id);
                root
            }
        }
    }

    /// One node for a comparison of a parameter with a constant, or for its negation.
    fn comparison(&mut self, expr: &Expr, id: &str) -> Option<usize> {
        let call = expr.as_call()?;
        let is_negated = call.function == Function::Not;
        let comparison = match call.operands() {
            [inner] if is_negated => Comparison::of(inner)?,
            _ => Comparison::of(expr)?,
        };
        let text = comparison.text(is_negated);
        let truth = self.draft.stack.truth(expr);
        if let Some(node) = self.parameter(comparison.subject, &text) {
            let node = Node { card: node.card.truth(truth), span: Some(expr.span), ..node };
            return Some(self.add_read(node, comparison.subject, id));
        }
        let card = self.chip().line(LineStyle::Code, text).truth(truth);
        let root = self.add(Node::new(String::new(), card, expr.span), id);
        self.inputs(vec![comparison.subject], root, id);
        Some(root)
    }

    fn operator(&mut self, expr: &Expr, call: &Call, id: &str) -> usize {
        let stack = &**self.draft.stack;
        let truth = stack.truth(expr);
        let card = self.chip().line(LineStyle::Title, call.name).truth(truth);
        let root = self.add(Node::new(String::new(), card, expr.span), id);
        for (index, operand) in call.operands().iter().enumerate() {
            let child = self.condition(operand, &format!("{id}.{index}"));
            let own = stack.truth(operand);
            if call.function == Function::Not || own == truth {
                self.link(child, root, Stroke::Deciding(own), Note::new("Operand", "decides it").at(operand.span));
            } else {
                self.link(child, root, Stroke::Value, Note::new("Operand", "does not decide it").at(operand.span));
            }
        }
        root
    }

    /// Draws an expression of any type.
    fn value(&mut self, expr: &Expr, id: &str) -> usize {
        let stack = &**self.draft.stack;
        if let Some(constant) = &expr.constant {
            let card = self.chip().line(LineStyle::Code, constant.preview(LITERAL_CHARACTERS));
            let mut node = Node::new(String::new(), card, expr.span);
            node.notes.push(Note::new("Value", constant.preview(NOTE_CHARACTERS)));
            return self.add(node, id);
        }
        if let Some(node) = self.parameter(expr, "") {
            return self.add_read(node, expr, id);
        }
        let computed = || expr.children().filter(|part| part.constant.is_none()).collect();
        let (label, inputs) = match expr.as_call() {
            Some(call) if gives_truth(call) => return self.condition(expr, id),
            Some(call) => (call.name, arguments(call)),
            None if expr.as_list().is_some() => ("list", computed()),
            None => ("map", computed()),
        };
        let card = self.chip().line(LineStyle::Title, label);
        let root = self.add(Node::new(String::new(), card, expr.span).with_value(&stack.evaluate(expr)), id);
        self.inputs(inputs, root, id);
        root
    }

    fn inputs(&mut self, inputs: Vec<&Expr>, root: usize, id: &str) {
        for (index, input) in inputs.into_iter().enumerate() {
            let child = self.value(input, &format!("{id}.{index}"));
            let value = self.draft.stack.evaluate(input).preview(LITERAL_CHARACTERS);
            self.link(child, root, Stroke::Value, Note::new("Operand", value).at(input.span));
        }
    }

    /// Adds the node of a read, and under it whatever computes a key or the name.
    fn add_read(&mut self, node: Node, read: &Expr, id: &str) -> usize {
        let root = self.add(node, id);
        let operands = read.as_call().map_or(&[][..], Call::operands);
        self.inputs(operands.iter().filter(|part| part.constant.is_none()).collect(), root, id);
        root
    }

    /// The node of a read of a parameter, with `test` after its name.
    fn parameter(&mut self, expr: &Expr, test: &str) -> Option<Node> {
        let stack = &**self.draft.stack;
        let call = expr.as_call()?;
        let mut node = match parameter_read(stack, expr) {
            Some(index) => self.named(Item::Parameter(index), expr),
            None => {
                let name = stack.template.pseudo_parameter_read_by(expr)?;
                let card = Card { family: Family::Parameter, ..self.chip() };
                Node::new(String::new(), card.line(LineStyle::Title, name), expr.span)
            }
        };
        let code = format!("{} {test}", trace::selector_text(&call.operands()[1..]));
        if !code.trim().is_empty() {
            node.card = node.card.line(LineStyle::Code, code.trim());
        }
        let value = stack.evaluate(expr);
        let shown = if value.as_unknown().is_some() && !value.holds_secret() {
            "unknown".to_owned()
        } else {
            format!("now {}", value.preview(LITERAL_CHARACTERS))
        };
        node.card = node.card.line(LineStyle::Value, shown);
        node.notes.push(Note::new("Value", value.preview(NOTE_CHARACTERS)));
        Some(node)
    }

    fn named(&mut self, item: Item, expr: &Expr) -> Node {
        let stack = &**self.draft.stack;
        let path = self.draft.scene.stack.clone();
        self.draft.named(&path, stack, item, Some(expr.span)).into_row()
    }

    fn chip(&self) -> Card {
        let owner = Selection::of(&self.draft.scene.stack, &self.draft.stack.template, self.owner);
        Card::new(Shape::Chip, Family::Other, owner)
    }

    fn add(&mut self, node: Node, id: &str) -> usize {
        self.draft.add(Node { id: id.to_owned(), ..node.into_row() })
    }

    fn link(&mut self, from: usize, to: usize, stroke: Stroke, note: Note) {
        self.draft.connect(Edge { notes: vec![note], ..Edge::new(from, to, stroke, Truth::True) });
    }
}

fn gives_truth(call: &Call) -> bool {
    use Function::*;
    matches!(call.function, Condition | Equals | Contains | Not | And | Or)
}

fn arguments(call: &Call) -> Vec<&Expr> {
    match call.arguments.as_map() {
        Some(_) => call.arguments.children().collect(),
        None => call.operands().iter().collect(),
    }
}
