//! Checks of the addresses and ranges in one stack. They are warnings, because only a deployment refuses them.

pub(super) mod address_outside_subnet;
pub(super) mod address_used_twice;
pub(super) mod overlapping_subnets;
mod plan;
pub(super) mod subnet_outside_vpc;

use crate::diagnostic::Diagnostic;
use crate::eval::Stack;

pub(super) fn check(stack: &Stack) -> Vec<Diagnostic> {
    let plan = plan::Plan::of(stack);
    let mut problems = address_outside_subnet::check(&plan);
    problems.extend(address_used_twice::check(&plan));
    problems.extend(overlapping_subnets::check(&plan));
    problems.extend(subnet_outside_vpc::check(&plan));
    problems
}
