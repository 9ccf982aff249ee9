//! Tokens to a tree, by precedence climbing.

use std::rc::Rc;

use super::Failure;
use super::lexer::{self, Token};
use crate::limits;
use crate::source::Text;
use crate::value::Value;

pub enum Node {
    Constant(Value),
    Keyword(Text),
    /// `$` is the variable `1`.
    Variable(Text),
    /// Kept because `a.(b)` is not `a.b`.
    Parenthesised(Rc<Node>),
    /// Operators are calls too, named by their symbols; `[]` and `{}` build, and `[` indexes.
    Call(Text, Vec<Argument>),
}

#[derive(Clone)]
pub enum Argument {
    /// Left out between two commas.
    Skipped,
    Plain(Rc<Node>),
    /// `left => right`.
    Pair(Rc<Node>, Rc<Node>),
}

const NOT: u8 = 4;
const SIGN: u8 = 9;

fn binary_precedence(symbol: &str) -> Option<u8> {
    Some(match symbol {
        "->" => 1,
        "or" => 2,
        "and" => 3,
        ">" | "<" | ">=" | "<=" | "!=" | "=" | "in" => 5,
        "+" | "-" => 6,
        "*" | "/" | "mod" => 7,
        "=~" | "!~" => 8,
        "[" => 10,
        "." | "?." => 11,
        _ => return None,
    })
}

pub fn parse(expression: &str) -> Result<Rc<Node>, Failure> {
    let mut parser = Parser { expression, tokens: lexer::tokens(expression)?, next: 0, deepest: 0 };
    let tree = parser.value(0, 0)?;
    if *parser.peek() == Token::End { Ok(tree) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    expression: &'a str,
    tokens: Vec<(Token<'a>, usize)>,
    next: usize,
    /// The depth that the lowest node of the value being read has reached. A chain sinks by one with each operator.
    deepest: usize,
}

fn call(name: &str, arguments: Vec<Argument>) -> Rc<Node> {
    Rc::new(Node::Call(name.into(), arguments))
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    fn unexpected(&self) -> Failure {
        lexer::unexpected(self.expression, self.tokens[self.next].1)
    }

    fn accept(&mut self, symbol: &'static str) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Result<(), Failure> {
        if self.accept(symbol) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn check_depth(&self) -> Result<(), Failure> {
        if self.deepest <= limits::YAQL_DEPTH {
            return Ok(());
        }
        Err(Failure::Limit(format!("the expression takes more than {} levels of nesting", limits::YAQL_DEPTH)))
    }

    /// A value whose operators bind more tightly than `floor`.
    fn value(&mut self, floor: u8, depth: usize) -> Result<Rc<Node>, Failure> {
        let before = std::mem::replace(&mut self.deepest, depth);
        self.check_depth()?;
        let mut left = self.operand(depth + 1)?;
        while let Token::Symbol(symbol) = *self.peek()
            && let Some(precedence) = binary_precedence(symbol).filter(|precedence| *precedence > floor)
        {
            self.next += 1;
            self.deepest += 1;
            self.check_depth()?;
            let mut arguments = vec![Argument::Plain(left)];
            match symbol {
                "[" => arguments.extend(self.arguments("]", depth + 1)?),
                "->" => arguments.push(Argument::Plain(self.value(0, depth + 1)?)),
                _ => arguments.push(Argument::Plain(self.value(precedence, depth + 1)?)),
            }
            left = call(symbol, arguments);
        }
        self.deepest = self.deepest.max(before);
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Rc<Node>, Failure> {
        let token = self.peek().clone();
        self.next += 1;
        Ok(match token {
            Token::Constant(value) => Rc::new(Node::Constant(value)),
            Token::Keyword(word) => Rc::new(Node::Keyword(word.into())),
            Token::Variable(name) => Rc::new(Node::Variable(if name.is_empty() { "1" } else { name }.into())),
            Token::Function(name) => call(name, self.arguments(")", depth)?),
            Token::Symbol("[") => call("[]", self.arguments("]", depth)?),
            Token::Symbol("{") => call("{}", self.arguments("}", depth)?),
            // `not(x)` calls a function that does not exist, so the operators need names that no function has.
            Token::Symbol("not") => call("not ", vec![Argument::Plain(self.value(NOT, depth)?)]),
            Token::Symbol(sign @ ("+" | "-")) => call(sign, vec![Argument::Plain(self.value(SIGN, depth)?)]),
            Token::Symbol("(") => {
                let inner = self.value(0, depth)?;
                self.expect(")")?;
                Rc::new(Node::Parenthesised(inner))
            }
            Token::Symbol(_) | Token::End => {
                self.next -= 1;
                return Err(self.unexpected());
            }
        })
    }

    fn arguments(&mut self, closer: &'static str, depth: usize) -> Result<Vec<Argument>, Failure> {
        let mut arguments = Vec::new();
        if self.accept(closer) {
            return Ok(arguments);
        }
        loop {
            let after_pair = matches!(arguments.last(), Some(Argument::Pair(..)));
            if !after_pair && self.accept(",") {
                arguments.push(Argument::Skipped);
                continue;
            }
            let first = self.value(0, depth)?;
            arguments.push(match self.accept("=>") {
                true => Argument::Pair(first, self.value(0, depth)?),
                false if after_pair => return Err(self.unexpected()),
                false => Argument::Plain(first),
            });
            if !self.accept(",") {
                return self.expect(closer).map(|()| arguments);
            }
        }
    }
}
