//! Evaluates single expressions under other values, at a cost that does not grow with the template.

use super::{Choice, Variable};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::Function;
use crate::eval::{Budget, Stack};
use crate::source::HashSet;
use crate::template::{Expr, Item, Parameter, ReferenceKind, Site, Template};
use crate::value::{Truth, Value};

pub(super) const REGION: &str = "AWS::Region";
const FROM_REGION: [&str; 2] = ["AWS::Partition", "AWS::URLSuffix"];
const NOT_CHOSEN: [&str; 2] = ["AWS::NoValue", "AWS::NotificationARNs"];
/// Levels of expressions and named conditions inside one another.
const DEPTH: usize = 300;
/// For all that one probe evaluates, in bytes built or scanned, and more as the template grows. Past it, functions give unknown.
const WORK: usize = 64 << 20;
const WORK_PER_REFERENCE: usize = 8 << 10;
const WORK_PER_EXPRESSION: usize = 256;

/// Attributes are unknown here, and what-ifs do not apply.
pub struct Probe<'s> {
    pub stack: &'s Stack,
    /// Its conditions and resources are undecided, but for those in `settled`.
    scratch: Stack,
    settled: HashSet<Item>,
    changed: Vec<usize>,
    budget: Budget,
    was_too_deep: bool,
}

impl<'s> Probe<'s> {
    pub fn new(stack: &'s Stack) -> Self {
        Self {
            stack,
            scratch: stack.undecided(),
            settled: HashSet::default(),
            changed: Vec::new(),
            budget: Budget::of(WORK.saturating_add(WORK_PER_REFERENCE.saturating_mul(stack.template.references.len()))),
            was_too_deep: false,
        }
    }

    /// From now on these values hold, and otherwise the stack's own.
    pub fn assume(&mut self, choices: &[Choice]) {
        for item in std::mem::take(&mut self.settled) {
            match item {
                Item::Condition(index) => self.scratch.conditions[index].value = Truth::Undecided,
                Item::Resource(index) => self.scratch.resources[index].enabled = Truth::Undecided,
                _ => {}
            }
        }
        for index in self.changed.drain(..) {
            self.scratch.parameters[index].value = self.stack.parameters[index].value.clone();
        }
        self.scratch.pseudo_parameters.clone_from(&self.stack.pseudo_parameters);
        for choice in choices {
            match &choice.variable {
                Variable::Parameter(index) => {
                    self.scratch.parameters[*index].value = choice.value.clone();
                    self.changed.push(*index);
                }
                Variable::Pseudo(name) => {
                    drop(self.scratch.pseudo_parameters.insert(name.clone(), choice.value.clone()))
                }
            }
        }
    }

    /// The whole template evaluated with the assumed values, which costs as much as the stack did.
    pub fn whole_stack(&self) -> Stack {
        let values: Vec<_> =
            self.changed.iter().map(|index| (*index, self.scratch.parameters[*index].value.clone())).collect();
        self.stack.with_pseudo_values(&values, &Vec::from_iter(self.scratch.pseudo_parameters.clone()), true)
    }

    pub fn truth(&mut self, condition: &Expr) -> Truth {
        self.settle(condition, 0);
        self.scratch.truth_within(condition, &self.budget)
    }

    pub fn evaluate(&mut self, expr: &Expr) -> (Value, Vec<Diagnostic>) {
        self.settle(expr, 0);
        let (value, mut problems) = self.scratch.try_evaluate_within(expr, &self.budget);
        problems.retain(|problem| !problem.is(&codes::LIMIT));
        (value, problems)
    }

    pub(super) fn is_cut_short(&self) -> bool {
        self.was_too_deep || self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.budget.is_spent()
    }

    pub fn enabled(&mut self, item: Item) -> Truth {
        switch(&self.stack.template, item).map_or(Truth::True, |condition| self.truth(condition))
    }

    /// Whether the owner is on and every `if` on the way takes the site's branch.
    pub fn reaches(&mut self, site: &Site) -> bool {
        self.enabled(site.owner) == Truth::True
            && site.guards.iter().all(|guard| self.truth(&guard.condition) == guard.branch.into())
    }

    /// Decides the conditions and resources that the expression names.
    fn settle(&mut self, expr: &Expr, depth: usize) {
        if expr.constant.is_some() || self.budget.spend(WORK_PER_EXPRESSION).is_err() {
            return;
        }
        expr.children().for_each(|child| self.settle(child, depth + 1));
        let Some(call) = expr.as_call() else { return };
        let kind = match call.function {
            Function::Condition => ReferenceKind::Condition,
            Function::GetResource | Function::GetAttr => ReferenceKind::Resource,
            _ => return,
        };
        let template = &self.stack.template;
        let name = call
            .operands()
            .first()
            .map(|name| self.scratch.try_evaluate_within(name, &self.budget).0)
            .unwrap_or_default();
        let Some(item) = name.as_str().and_then(|name| template.find(kind, name)) else { return };
        self.was_too_deep |= depth > DEPTH;
        if depth > DEPTH || !self.settled.insert(item) {
            return;
        }
        let definition = if let Item::Condition(index) = item {
            Some(&template.conditions[index].expr)
        } else {
            switch(template, item)
        };
        definition.into_iter().for_each(|definition| self.settle(definition, depth + 1));
        let value = definition.map_or(Truth::True, |definition| self.scratch.truth_within(definition, &self.budget));
        match item {
            Item::Condition(index) => self.scratch.conditions[index].value = value,
            Item::Resource(index) => self.scratch.resources[index].enabled = value,
            _ => {}
        }
    }

    /// The variable that this very call reads.
    pub fn variable_read_by(&self, expr: &Expr) -> Option<Variable> {
        let call =
            expr.as_call().filter(|call| matches!(call.function, Function::GetParam | Function::ParameterRef))?;
        let name = call.operands().first()?.as_str()?;
        let template = &self.stack.template;
        if let Some(index) = template.parameters.get_index_of(name) {
            return Some(Variable::Parameter(index));
        }
        let is_variable = template.version.pseudo_parameters().contains(&name) && !NOT_CHOSEN.contains(&name);
        is_variable.then(|| Variable::Pseudo(if self.follows_from_region(name) { REGION } else { name }.into()))
    }

    /// The region decides these, unless they have been given values of their own.
    pub(super) fn follows_from_region(&self, name: &str) -> bool {
        FROM_REGION.contains(&name) && !self.stack.pseudo_parameters.contains_key(name)
    }

    pub(super) fn parameter(&self, variable: &Variable) -> Option<&'s Parameter> {
        if let Variable::Parameter(index) = variable { Some(&self.stack.template.parameters[*index]) } else { None }
    }

    /// The stack's own value.
    pub(super) fn current(&self, variable: &Variable) -> Option<Value> {
        match variable {
            Variable::Parameter(index) => Some(self.stack.parameters[*index].value.clone()),
            Variable::Pseudo(name) => self.stack.pseudo_parameters.get(name).cloned(),
        }
    }
}

/// The condition that turns a resource or an output on.
pub(super) fn switch(template: &Template, item: Item) -> Option<&Expr> {
    match item {
        Item::Resource(index) => template.resources[index].condition(),
        Item::Output(index) => template.outputs[index].condition.as_ref(),
        _ => None,
    }
}
