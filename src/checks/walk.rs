//! Walks over expressions that skip their constant parts.

use crate::dialect::Function;
use crate::template::{Call, Expr};

/// Every call, on every branch and in the conditions of `if`.
pub(super) fn calls<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Call)) {
    if expr.constant.is_none() {
        if let Some(call) = expr.as_call() {
            visit(call);
        }
        for child in expr.children() {
            calls(child, visit);
        }
    }
}

/// Every part whose value can flow into the result: the conditions of `if` are left out.
pub(super) fn values(expr: &Expr, visit: &mut dyn FnMut(&Expr)) {
    visit(expr);
    if let Some(call) = expr.as_call()
        && call.function == Function::If
    {
        for branch in call.operands().iter().skip(1) {
            values(branch, visit);
        }
    } else {
        for child in expr.children().filter(|child| child.constant.is_none()) {
            values(child, visit);
        }
    }
}
