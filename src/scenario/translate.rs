//! Conditions to formulas.

use std::rc::Rc;

use super::formula::{Formula, Node, Wanted};
use super::solver::{Solver, Test};
use super::{Variable, probe};
use crate::dialect::{Function, ParameterType};
use crate::source::HashSet;
use crate::template::{Call, Expr, ExprKind, Field, Guard, Item, ReferenceKind, Site};

/// Levels of operators and named conditions inside one another.
const DEPTH: usize = 100;

impl Solver<'_> {
    /// Holds where the condition has this value.
    pub fn condition(&mut self, condition: &Expr, value: bool) -> Formula {
        self.translate(condition, Wanted { value, or_undecided: false }, 0)
    }

    /// Holds where the resource or output is on, or off.
    pub fn enabled(&mut self, item: Item, value: bool) -> Formula {
        match probe::switch(&self.stack.template, item) {
            Some(condition) => self.condition(condition, value),
            None => Formula::constant(value),
        }
    }

    /// Holds where the owner is on and every `if` takes the given branch.
    pub fn reaching(&mut self, owner: Item, guards: &[Guard]) -> Formula {
        let mut parts = vec![self.enabled(owner, true)];
        parts.extend(guards.iter().map(|guard| self.condition(&guard.condition, guard.branch)));
        self.all(&parts)
    }

    /// Holds where the engine evaluates the site. An item's own condition is always evaluated.
    pub fn reaching_site(&mut self, site: &Site) -> Formula {
        if site.field == Field::Condition { Formula::TRUE } else { self.reaching(site.owner, &site.guards) }
    }

    pub fn all(&mut self, parts: &[Formula]) -> Formula {
        self.formulas.join(true, parts)
    }

    pub fn any(&mut self, parts: &[Formula]) -> Formula {
        self.formulas.join(false, parts)
    }

    /// One formula for each value of a parameter that has only a few; none for other parameters.
    pub fn each_value(&mut self, parameter: usize) -> Vec<Formula> {
        if !super::candidates::is_closed(&self.stack.template.parameters[parameter]) || !self.can_go_on() {
            return Vec::new();
        }
        let variable = self.unknown(Variable::Parameter(parameter));
        let count = self.domain(variable).candidates.len();
        self.steps += count;
        (0..count).map(|candidate| self.formulas.add(Node::Is { variable, candidate })).collect()
    }

    /// Meets every test, so that each variable's candidates suit all of them, and notes the template's rules.
    pub(super) fn read_template(&mut self) {
        let template = &self.stack.template;
        for condition in template.conditions.values() {
            self.condition(&condition.expr, true);
        }
        for assertion in &template.assertions {
            if !self.can_go_on() {
                break;
            }
            let lenient = |value| Wanted { value, or_undecided: true };
            let off = assertion.condition.as_ref().map_or(Formula::FALSE, |on| self.translate(on, lenient(false), 0));
            let holds = self.translate(&assertion.test, lenient(true), 0);
            let rule = self.any(&[off, holds]);
            let variables = self.formulas.variables(rule);
            for variable in &variables {
                self.unknowns[*variable].rules.push(self.rules.len());
            }
            self.steps += variables.len();
            self.rules.push((rule, variables));
        }
        let inline =
            template.references.iter().filter(|used| used.site.in_condition && used.kind == ReferenceKind::Parameter);
        let mut owners: Vec<Item> = inline.map(|used| used.site.owner).collect();
        owners.dedup();
        for owner in owners.into_iter().filter(|owner| matches!(owner, Item::Resource(_) | Item::Output(_))) {
            self.enabled(owner, true);
            template.visit_calls(owner, &mut |_, _, call| {
                if let (Function::If, [condition, ..]) = (call.function, call.arguments.items()) {
                    self.condition(condition, true);
                }
            });
        }
    }

    fn translate(&mut self, expr: &Expr, wanted: Wanted, depth: usize) -> Formula {
        let unsure = if wanted.or_undecided { Formula::TRUE } else { Formula::UNSURE };
        let call = match &expr.kind {
            ExprKind::Call(_) if depth >= DEPTH => {
                self.give_up();
                return unsure;
            }
            ExprKind::Call(call) if call.fault.is_none() => call,
            _ => {
                let constant = expr.constant.as_ref().and_then(|_| self.stack.truth(expr).decided());
                return constant.map_or(unsure, |value| Formula::constant(value == wanted.value));
            }
        };
        match (call.function, call.operands()) {
            (Function::Not, [operand]) => self.translate(operand, Wanted { value: !wanted.value, ..wanted }, depth + 1),
            (Function::And | Function::Or, operands) => {
                let parts: Vec<_> = operands.iter().map(|operand| self.translate(operand, wanted, depth + 1)).collect();
                self.formulas.join((call.function == Function::And) == wanted.value, &parts)
            }
            (Function::Condition, _) => {
                let conditions = &self.stack.template.conditions;
                let Some(index) = call.arguments.as_str().and_then(|name| conditions.get_index_of(name)) else {
                    return unsure;
                };
                if let Some(known) = self.named.get(&(index, wanted)) {
                    return *known;
                }
                // What a condition finds if it is defined in terms of itself.
                self.named.insert((index, wanted), unsure);
                let formula = self.translate(&conditions[index].expr, wanted, depth + 1);
                self.named.insert((index, wanted), formula);
                formula
            }
            _ => {
                let test = self.test(expr, call);
                let picked = self.tests[test].variables.iter().map(|variable| (*variable, None)).collect();
                self.test_formula(test, wanted, picked)
            }
        }
    }

    fn test(&mut self, expr: &Expr, call: &Rc<Call>) -> usize {
        if let Some(known) = self.tests.get_index_of(&Rc::as_ptr(call)) {
            return known;
        }
        let template = &self.stack.template;
        let test = self.tests.len();
        let mut variables = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![expr];
        let mut is_computed = false;
        while let Some(next) = pending.pop() {
            if seen.len() > DEPTH {
                self.give_up();
                is_computed = true;
                break;
            }
            next.walk(&mut |part| {
                let Some(call) = part.as_call() else { return };
                if call.function == Function::Condition {
                    let named = call.arguments.as_str().and_then(|name| template.conditions.get_full(name));
                    pending.extend(named.filter(|(index, ..)| seen.insert(*index)).map(|(.., named)| &named.expr));
                } else if let Some(read) = self.probe.variable_read_by(part) {
                    variables.push(self.unknown(read));
                } else if matches!(call.function, Function::GetParam | Function::ParameterRef) {
                    is_computed |= call.operands().first().is_some_and(|name| name.constant.is_none());
                }
            });
        }
        variables.sort_unstable();
        variables.dedup();
        variables.iter().for_each(|variable| self.unknowns[*variable].tests.push((test, expr.clone())));
        self.tests.insert(Rc::as_ptr(call), Test { expr: expr.clone(), variables, is_computed });
        test
    }

    fn unknown(&mut self, variable: Variable) -> usize {
        let is_json = self.probe.parameter(&variable).is_some_and(|parameter| parameter.kind == ParameterType::Json);
        let entry = self.unknowns.entry(variable);
        let index = entry.index();
        entry.or_default();
        self.formulas.last_resorts.extend(is_json.then_some(index));
        index
    }
}
