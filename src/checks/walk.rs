//! Walks over expressions that skip their constant parts.

use crate::template::{Call, Expr, Function};

/// Every call, on every branch and in the conditions of `if`.
pub(super) fn calls<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Call)) {
    if expr.constant.is_none() {
        expr.as_call().into_iter().for_each(&mut *visit);
        expr.children().for_each(|child| calls(child, visit));
    }
}

/// Every part whose value can flow into the result: the conditions of `if` are left out.
pub(super) fn values(expr: &Expr, visit: &mut dyn FnMut(&Expr)) {
    visit(expr);
    match expr.as_call() {
        Some(call) if call.function == Function::If => {
            call.operands().iter().skip(1).for_each(|branch| values(branch, visit))
        }
        _ => expr.children().filter(|child| child.constant.is_none()).for_each(|child| values(child, visit)),
    }
}
