//! Whether a fault is met with the current values, only with others, or never.

use crate::catalog::Property;
use crate::checks::witness;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::Stack;
use crate::scenario::{Formula, Outcome, Solver};
use crate::source::HashSet;
use crate::template::{Guard, Item};
use crate::value::{Truth, Value};

pub(super) struct Reach<'s> {
    stack: &'s Stack,
    /// Most templates never need it.
    solver: Option<Solver<'s>>,
    /// The wording of calls that suit a property under every value, each with when it is reached.
    pub sound_calls: HashSet<(*const Property, Vec<Value>, Formula)>,
}

impl<'s> Reach<'s> {
    pub fn new(stack: &'s Stack) -> Self {
        Self { stack, solver: None, sound_calls: HashSet::default() }
    }

    pub fn is_cut_short(&self) -> bool {
        self.solver.as_ref().is_some_and(Solver::is_cut_short)
    }

    pub fn solver(&mut self) -> &mut Solver<'s> {
        self.solver.get_or_insert_with(|| Solver::new(self.stack))
    }

    /// Whether the current values lead past these guards.
    pub fn is_met(&self, owner: Item, guards: &[Guard]) -> bool {
        let is_passed = |guard: &Guard| self.stack.truth(&guard.condition) == guard.branch.into();
        self.stack.enabled(owner) == Truth::True && guards.iter().all(is_passed)
    }

    /// The error as it is, a warning if only other values lead past these guards, or nothing if none do.
    pub fn judge(&mut self, error: Diagnostic, owner: Item, guards: &[Guard]) -> Option<Diagnostic> {
        let stack = self.stack;
        if self.is_met(owner, guards) {
            return Some(error);
        }
        let solver = self.solver();
        let goal = solver.reaching(owner, guards);
        match solver.solve(goal) {
            Outcome::Found(values) => Some(witness::attach(error, stack, &values)),
            Outcome::Unsure => Some(Diagnostic { severity: Severity::Warning, ..error }),
            Outcome::Impossible => None,
        }
    }
}
