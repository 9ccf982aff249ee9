//! The values under which a change takes effect, where the present ones hide it.

use serde::{Deserialize, Serialize};

use super::model::path_of;
use super::values::same;
use super::written::form;
use crate::analysis::{Reason, Step};
use crate::dialect::Function;
use crate::eval::Stack;
use crate::scenario::{self, Formula, Lifted, Outcome, Solver};
use crate::source::Text;
use crate::template::{Expr, Field, Guard, Item};
use crate::value::{Truth, Value};

/// A part of a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    /// Text from a template.
    Code(String),
}

impl Piece {
    pub fn text(&self) -> &str {
        let (Self::Words(text) | Self::Code(text)) = self;
        text
    }
}

fn words(text: &str) -> Piece {
    Piece::Words(text.into())
}

/// Things that must all hold.
#[derive(Clone, Default)]
pub(super) struct Needs {
    clauses: Vec<Vec<Piece>>,
    is_impossible: bool,
}

impl Needs {
    /// What brings a dormant template into the stack.
    pub fn of_route(root: &Stack, route: &[Step]) -> Self {
        let mut needs = Self::default();
        let mut path = Vec::new();
        for step in route {
            if step.stack.resources[step.holder].enabled == Truth::False {
                let mut solver = Solver::new(&step.stack);
                let goal = solver.enabled(Item::Resource(step.holder), true);
                needs.solve(&mut solver, goal, root, &path);
            }
            match step.reason {
                Reason::Holds => {}
                Reason::NoMembers => needs.add_members(&step.stack, step.holder, &path),
                Reason::MayHold => {
                    let name = path_of(&path, &step.stack.template.resources[step.holder].declaration.name);
                    needs.add(vec![Piece::Code(name), words(" has a member of this type")]);
                }
            }
            path.extend(step.names());
        }
        needs
    }

    /// `path` leads to the stack that holds the group.
    pub fn add_members(&mut self, stack: &Stack, group: usize, path: &[String]) {
        let name = path_of(path, &stack.template.resources[group].declaration.name);
        self.add(match size_parameter(stack, group) {
            Some(parameter) if path.is_empty() => vec![Piece::Code(parameter.into()), words(" is above 0")],
            _ => vec![Piece::Code(name), words(" has members")],
        });
    }

    fn add(&mut self, clause: Vec<Piece>) {
        if !self.clauses.contains(&clause) {
            self.clauses.push(clause);
        }
    }

    /// `path` leads to the solver's stack.
    pub fn solve(&mut self, solver: &mut Solver, goal: Formula, root: &Stack, path: &[String]) {
        let witness = match solver.solve(goal) {
            Outcome::Found(witness) => witness,
            Outcome::Impossible => return self.is_impossible = true,
            Outcome::Unsure => return self.add(vec![words("the conditions around it hold")]),
        };
        let is_invented = witness.iter().any(|choice| choice.invented);
        let values = scenario::named(&solver.probe.stack.template, &witness);
        let (values, place) = match scenario::lift(root, path, &values) {
            Lifted::Root(values) => (values, Vec::new()),
            Lifted::Defaults(values) => (values, vec![words(" under parameter_defaults")]),
            Lifted::Fixed => (values, vec![words(" in "), Piece::Code(path.join("/"))]),
        };
        for (name, value) in values {
            self.add([is(&name, &value, is_invented), place.clone()].concat());
        }
    }

    /// Empty if nothing is needed.
    pub fn sentence(&self) -> Vec<Piece> {
        if self.is_impossible {
            return vec![words("takes effect under no values")];
        }
        let mut sentence = Vec::new();
        for clause in &self.clauses {
            sentence.push(words(if sentence.is_empty() { "takes effect when " } else { " and " }));
            sentence.extend(clause.iter().cloned());
        }
        sentence
    }
}

fn is(name: &Text, value: &Value, is_invented: bool) -> Vec<Piece> {
    let verb = if is_invented { " is, for example, " } else { " is " };
    vec![Piece::Code(name.to_string()), words(verb), Piece::Code(value.preview(60))]
}

/// The parameter that a group's size is read from.
fn size_parameter(stack: &Stack, holder: usize) -> Option<&str> {
    let properties = stack.template.resources[holder].properties()?;
    let call = ["count", "desired_capacity", "min_size"].into_iter().find_map(|key| properties.get(key))?.as_call()?;
    match (call.function, call.operands()) {
        (Function::GetParam | Function::ParameterRef, [name]) => name.as_str(),
        _ => None,
    }
}

/// For each place where two definitions are written differently, the `if`s on the way to it.
pub(super) fn guards_of_changes(stacks: [&Stack; 2], items: [Item; 2]) -> Vec<Vec<Guard>> {
    let old_fields = stacks[0].template.fields(items[0]);
    let mut found = Vec::new();
    for (field, new) in stacks[1].template.fields(items[1]) {
        match old_fields.iter().find(|(own, _)| *own == field) {
            _ if field == Field::Condition => {}
            Some((_, old)) => descend(old, new, &mut Vec::new(), &mut found),
            None => found.push(Vec::new()),
        }
    }
    found
}

fn descend(old: &Expr, new: &Expr, guards: &mut Vec<Guard>, found: &mut Vec<Vec<Guard>>) {
    if same(&form(old), &form(new)) {
        return;
    }
    let known = found.len();
    if let (Some(old_call), Some(call)) = (old.as_call(), new.as_call()) {
        match (old_call.function, call.function, old_call.operands(), call.operands()) {
            (Function::If, Function::If, [old_test, ..], [test, ..]) if !same(&form(old_test), &form(test)) => {}
            (Function::If, Function::If, [_, old_branches @ ..], [test, branches @ ..]) => {
                for (index, (old, new)) in old_branches.iter().zip(branches).enumerate() {
                    guards.push(Guard { condition: test.clone(), branch: index == 0 });
                    descend(old, new, guards, found);
                    guards.pop();
                }
            }
            (before, after, ..) if before == after => descend(&old_call.arguments, &call.arguments, guards, found),
            _ => {}
        }
    } else if new.constant.is_none() && old.children().count() == new.children().count() {
        for (old, new) in old.items().iter().zip(new.items()) {
            descend(old, new, guards, found);
        }
        let old_entries: crate::source::HashMap<_, _> =
            old.entries().iter().map(|entry| (&entry.key, &entry.value)).collect();
        for entry in new.entries() {
            match old_entries.get(&entry.key) {
                Some(old) => descend(old, &entry.value, guards, found),
                None => found.push(guards.clone()),
            }
        }
    }
    if found.len() == known {
        found.push(guards.clone());
    }
}
