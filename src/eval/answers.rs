//! What secrets decide. A link carries these answers in place of the secrets, so both ends get the same picture.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Stack;
use crate::dialect::Function;
use crate::limits;
use crate::secrets::Answers;
use crate::source::HashSet;
use crate::template::{Expr, Field};
use crate::value::{MASK, Truth};

impl Stack {
    /// What a link's sender got for a test that is undecided here.
    pub(super) fn told_truth(&self, test: &Expr) -> Truth {
        if self.told.tests.is_empty() {
            return Truth::Undecided;
        }
        let answer = self.test_question(test).and_then(|question| self.told.tests.get(&question));
        answer.map_or(Truth::Undecided, |answer| Truth::from(*answer))
    }

    /// The test, spelt out with the values that it reads but without their secrets. `None` if it meets no secret.
    fn test_question(&self, test: &Expr) -> Option<String> {
        let mut question = String::new();
        let mut meets_secret = false;
        test.walk(&mut |part| {
            let value = match part.as_call() {
                Some(call) => {
                    question.extend([" ", call.name]);
                    // A computed name may hold a test, which would ask again.
                    let is_read = matches!(call.function, Function::GetParam | Function::ParameterRef);
                    let name = if is_read { call.operands().first().and_then(Expr::as_str) } else { None };
                    let Some(index) = name.and_then(|name| self.template.parameters.get_index_of(name)) else { return };
                    &self.parameters[index].value
                }
                None if part.children().next().is_some() => return,
                None => match &part.constant {
                    Some(constant) => constant,
                    None => return,
                },
            };
            // An empty secret is not withheld, so the recipient needs no answer.
            let is_withheld = value.holds_secret() && value.revealed().as_str() != Some("");
            meets_secret |= is_withheld;
            let _ = write!(question, " {}", if is_withheld { MASK.into() } else { value.preview(200) });
        });
        meets_secret.then_some(question)
    }

    /// For this stack and all inside it.
    pub fn answers(&self) -> Answers {
        self.answers_within(&mut HashSet::default(), &mut { limits::RESOURCES })
    }

    /// Instances share their stacks, but each has its own answers in a link, so `room` bounds their number.
    fn answers_within(&self, unaffected: &mut HashSet<u64>, room: &mut usize) -> Answers {
        let mut answers = Answers { tests: self.secret_tests(), ..Answers::default() };
        for (index, child) in self.children() {
            let name = &self.template.resources[index].declaration.name;
            let properties = &self.resources[index].properties;
            let mut sizes = ["count", "desired_capacity", "min_size"].into_iter().filter_map(|key| properties.get(key));
            if let Some(group) = child.group
                && sizes.any(|size| size.is_unknown())
            {
                answers.counts.insert(name.clone(), group.size);
            }
            if *room == 0 || unaffected.contains(&child.id) {
                continue;
            }
            *room -= 1;
            let inside = child.answers_within(unaffected, room);
            if inside == Answers::default() {
                unaffected.insert(child.id);
            } else {
                answers.nested.insert(name.clone(), inside.into());
            }
        }
        answers
    }

    /// Each test of a secret in this stack that is decided.
    fn secret_tests(&self) -> BTreeMap<String, bool> {
        let mut pending: Vec<&Expr> = Vec::new();
        for item in self.template.items() {
            for (field, expr) in self.template.fields(item) {
                if matches!(field, Field::Condition | Field::Definition) {
                    pending.push(expr);
                }
                expr.walk(&mut |part| {
                    if let Some(call) = part.as_call().filter(|call| call.function == Function::If) {
                        pending.extend(call.operands().first());
                    }
                });
            }
        }
        let mut tests = BTreeMap::new();
        while let Some(test) = pending.pop() {
            match test.as_call() {
                Some(call) if matches!(call.function, Function::Not | Function::And | Function::Or) => {
                    pending.extend(call.operands());
                }
                _ => tests.extend(self.test_question(test).zip(self.truth(test).decided())),
            }
        }
        tests
    }
}
