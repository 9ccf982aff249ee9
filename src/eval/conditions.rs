//! Decides a stack's named conditions, without recursion from one to the next.

use super::Stack;
use super::evaluator::{Evaluator, Reach};
use super::functions::Budget;
use super::order::prerequisites_first;
use crate::diagnostic::{Diagnostic, codes};
use crate::template::Item;

/// Conditions that are already marked as forced keep their value.
pub(super) fn decide(stack: &mut Stack, budget: &Budget) {
    let template = stack.template.clone();
    let uses = template.references.iter().filter_map(|reference| match (reference.site.owner, reference.target?) {
        (Item::Condition(user), Item::Condition(used)) => Some((user, used)),
        _ => None,
    });
    let mut settled: Vec<bool> = stack.conditions.iter().map(|state| state.forced).collect();
    let mut waiting = vec![false; settled.len()];
    // The order is right for names as written. A computed name, or a loop, makes a condition wait for another.
    for first in prerequisites_first(settled.len(), uses) {
        let mut chain = vec![first];
        while let Some(&index) = chain.last().filter(|index| !settled[**index]) {
            waiting[index] = true;
            let condition = &template.conditions[index];
            let mut evaluator = Evaluator::new(stack, budget, Reach::Evaluation);
            evaluator.settled = Some(&settled);
            let value = evaluator.value(&condition.expr);
            let truth = evaluator.boolean(&value, &condition.expr);
            let mut problems = evaluator.problems;
            let awaited = evaluator.awaited;
            match awaited {
                Some(other) if !waiting[other] => {
                    chain.push(other);
                    continue;
                }
                Some(other) => {
                    let own = &condition.declaration;
                    let other = &template.conditions[other].declaration;
                    let through =
                        if other.name == own.name { String::new() } else { format!(", through `{}`", other.name) };
                    let message = format!("The condition `{}` is defined in terms of itself{through}", own.name);
                    problems.push(
                        Diagnostic::error(&codes::INVALID_CONDITION, own.name_span, message)
                            .with_hint("Break the loop."),
                    );
                }
                None => {}
            }
            stack.diagnostics.append(&mut problems);
            stack.conditions[index].value = truth;
            settled[index] = true;
            chain.pop();
        }
    }
}
