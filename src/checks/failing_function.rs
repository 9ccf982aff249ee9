//! Functions that fail with other values: on another branch, or with another of a parameter's allowed values.
//!
//! They keep the code that they will have as errors. Only the calls whose input can change are evaluated again.

use super::{Subject, witness};
use crate::diagnostic::{Diagnostic, Severity};
use crate::dialect::Function;
use crate::eval::Stack;
use crate::scenario::{Choice, Formula, Solver, Variable, Witness};
use crate::source::HashSet;
use crate::template::{Call, Expr, ExprKind, Guard, Item};
use crate::value::{Truth, Value};

/// Up to this many combinations of a call's choices are all tried; beyond it, each choice once.
const COMBINATIONS: usize = 256;
const EVERYTHING: u8 = u8::MAX / 2;

/// How a function can fail because of the values that reach it.
struct Demands {
    /// Levels of lists and maps that it looks into, counting its own arguments as one.
    depth: u8,
    /// It can refuse one string and accept another, and not only a value of the wrong type.
    on_contents: bool,
}

fn demands(call: &Call) -> Option<Demands> {
    let (depth, on_contents) = match call.function {
        Function::GetParam | Function::ParameterRef | Function::GetResource | Function::GetAttr => {
            call.operands().first().filter(|name| name.constant.is_none())?;
            (2, true)
        }
        Function::If | Function::GetFile | Function::ResourceFacade | Function::Condition | Function::External => {
            return None;
        }
        Function::MapMerge
        | Function::ListConcat
        | Function::ListConcatUnique
        | Function::Filter
        | Function::Contains => (2, false),
        Function::Join | Function::StrReplace | Function::Replace | Function::Sub | Function::Repeat => (3, false),
        Function::Yaql => (EVERYTHING, false),
        _ => (4, true),
    };
    Some(Demands { depth, on_contents })
}

/// A call that can fail, with all that can change what it is given.
struct Scope<'t> {
    expr: &'t Expr,
    guards: Vec<Guard>,
    /// For each `if` inside, the guards on the way to it, and its condition.
    branches: Vec<(Vec<Guard>, &'t Expr)>,
    parameters: Vec<usize>,
    on_contents: bool,
}

/// The wording of calls that no value makes fail, each with when it is reached. Templates repeat the same few.
type Sound = HashSet<(Vec<Value>, Formula)>;

struct Finder<'t> {
    stack: &'t Stack,
    scopes: Vec<Scope<'t>>,
    guards: Vec<Guard>,
}

/// What an enclosing call does with the expression being visited.
#[derive(Clone, Copy)]
struct Seen {
    scope: usize,
    /// The innermost call.
    function: Function,
    depth: u8,
    on_contents: bool,
}

impl Seen {
    /// Whether the call takes this operand whatever is inside it. Most branches in large templates are like that.
    fn accepts(self, operand: &Expr) -> bool {
        match self.function {
            Function::MapMerge => self.depth == 1 && operand.as_map().is_some(),
            Function::ListConcat | Function::ListConcatUnique => self.depth == 1 && operand.as_list().is_some(),
            _ => false,
        }
    }
}

pub(super) fn check(subject: &Subject, solver: &mut Solver) -> Vec<Diagnostic> {
    let stack = subject.stack;
    let mut finder = Finder { stack, scopes: Vec::new(), guards: Vec::new() };
    let mut problems = Vec::new();
    let mut sound = Sound::default();
    for owner in stack.template.items().filter(|item| matches!(item, Item::Resource(_) | Item::Output(_))) {
        for (field, expr) in stack.template.fields(owner) {
            if field != crate::template::Field::Condition {
                finder.visit(expr, None);
            }
        }
        for scope in finder.scopes.drain(..) {
            problems.extend(try_other_values(stack, solver, owner, &scope, &mut sound));
        }
    }
    problems
}

impl<'t> Finder<'t> {
    fn visit(&mut self, expr: &'t Expr, seen: Option<Seen>) {
        let call = match &expr.kind {
            _ if expr.constant.is_some() => return,
            ExprKind::Call(call) if call.fault.is_none() => call,
            ExprKind::Call(_) => return,
            _ => {
                let inner = seen.map(|seen| Seen { depth: seen.depth - 1, ..seen }).filter(|seen| seen.depth > 0);
                for child in expr.children() {
                    self.visit(child, inner);
                }
                return;
            }
        };
        if let (Function::If, [condition, branches @ ..]) = (call.function, call.arguments.items()) {
            if let Some(seen) = seen.filter(|seen| !branches.iter().all(|branch| seen.accepts(branch))) {
                self.scopes[seen.scope].branches.push((self.guards.clone(), condition));
            }
            for (index, branch) in branches.iter().enumerate() {
                self.guards.push(Guard { condition: condition.clone(), branch: index == 0 });
                self.visit(branch, seen);
                self.guards.pop();
            }
        } else if let Some(Demands { depth, on_contents }) = demands(call) {
            let scope = seen.map_or(self.scopes.len(), |seen| seen.scope);
            if seen.is_none() {
                self.scopes.push(Scope {
                    expr,
                    guards: self.guards.clone(),
                    branches: Vec::new(),
                    parameters: Vec::new(),
                    on_contents: false,
                });
            }
            self.scopes[scope].on_contents |= on_contents;
            // What an outer call looks into may come out of this one.
            let depth = depth.max(seen.map_or(0, |seen| (seen.depth + 1).min(EVERYTHING)));
            self.visit(
                &call.arguments,
                Some(Seen {
                    scope,
                    function: call.function,
                    depth,
                    on_contents: on_contents || seen.is_some_and(|seen| seen.on_contents),
                }),
            );
        } else {
            if let Some(Seen { scope, on_contents: true, .. }) = seen
                && matches!(call.function, Function::GetParam | Function::ParameterRef)
                && let Some(name) = call.operands().first().and_then(Expr::as_str)
            {
                self.scopes[scope].parameters.extend(self.stack.template.parameters.get_index_of(name));
            }
            self.visit(&call.arguments, seen);
        }
    }
}

fn try_other_values(
    stack: &Stack,
    solver: &mut Solver,
    owner: Item,
    scope: &Scope,
    sound: &mut Sound,
) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let is_taken = |guard: &Guard| stack.truth(&guard.condition) == guard.branch.into();
    let is_evaluated = stack.enabled(owner) == Truth::True && scope.guards.iter().all(is_taken);
    if is_evaluated && scope.branches.is_empty() && scope.parameters.is_empty() || !solver.can_go_on() {
        return problems;
    }
    let reached = solver.reaching(owner, &scope.guards);
    let key = if scope.parameters.is_empty() { None } else { Some((scope.expr.wording(), reached)) };
    if key.as_ref().is_some_and(|key| sound.contains(key)) {
        return problems;
    }
    let mut tried: HashSet<Witness> = HashSet::default();
    let mut places = HashSet::default();
    for choice in choices(solver, owner, scope) {
        let goal = solver.all(&[reached, choice]);
        let Some(found) = solver.solve(goal).witness().filter(|found| !found.is_empty() && !tried.contains(found))
        else {
            continue;
        };
        solver.probe.assume(&found);
        let (_, failures) = solver.probe.evaluate(scope.expr);
        for failure in failures.into_iter().filter(|failure| failure.severity != Severity::Note) {
            if !places.contains(&failure.span) && !rests_on_invention(solver, scope.expr, &failure, &found) {
                places.insert(failure.span);
                problems.push(witness::attach(failure, stack, &found));
            }
        }
        tried.insert(found);
    }
    if problems.is_empty() {
        sound.extend(key);
    }
    problems
}

/// One formula for each way to evaluate the call that is worth trying.
fn choices(solver: &mut Solver, owner: Item, scope: &Scope) -> Vec<Formula> {
    let mut parameters = scope.parameters.clone();
    parameters.sort_unstable();
    parameters.dedup();
    let mut sets: Vec<Vec<Formula>> =
        parameters.into_iter().map(|parameter| solver.each_value(parameter)).filter(|set| !set.is_empty()).collect();
    let mut each: Vec<Formula> = [Formula::TRUE].into_iter().chain(sets.concat()).collect();
    for (guards, condition) in &scope.branches {
        let reached = solver.reaching(owner, guards);
        let branches = [true, false].map(|value| solver.condition(condition, value));
        each.extend(branches.map(|branch| solver.all(&[reached, branch])));
        // Past this many sets there are too many combinations anyway.
        if sets.len() <= COMBINATIONS && !sets.contains(&branches.to_vec()) {
            sets.push(branches.to_vec());
        }
    }
    if scope.on_contents
        && sets.len() > 1
        && sets.iter().fold(1usize, |product, set| product.saturating_mul(set.len())) <= COMBINATIONS
    {
        let mut combined = vec![Formula::TRUE];
        for set in &sets {
            let pairs = combined.iter().flat_map(|so_far| set.iter().map(move |next| [*so_far, *next]));
            combined = pairs.map(|pair| solver.all(&pair)).collect();
        }
        each.extend(combined);
    }
    each
}

/// A made-up value may not have the form that a real one would, so a failure counts only if it stays without it.
fn rests_on_invention(solver: &mut Solver, expr: &Expr, failure: &Diagnostic, found: &[Choice]) -> bool {
    let around =
        std::iter::successors(Some(expr), |expr| expr.children().find(|child| child.span.contains(failure.span)));
    let failing = around.filter(|expr| expr.as_call().is_some()).last().unwrap_or(expr);
    let mut read: Vec<Variable> = Vec::new();
    super::walk::values(failing, &mut |part| read.extend(solver.probe.variable_read_by(part)));
    let is_suspect = |choice: &Choice| choice.invented && read.contains(&choice.variable);
    if !found.iter().any(is_suspect) {
        return false;
    }
    let blurred = |choice: &Choice| Choice {
        value: if is_suspect(choice) { Value::unknown("any") } else { choice.value.clone() },
        ..choice.clone()
    };
    solver.probe.assume(&found.iter().map(blurred).collect::<Witness>());
    solver.probe.evaluate(failing).1.iter().all(|again| again.span != failure.span)
}

#[cfg(test)]
mod tests {
    use super::super::fixture::analyze;
    use crate::scenario::describe;

    fn witnesses(text: &str) -> Vec<String> {
        let found = analyze(&[("t.yaml", text)])
            .diagnostics
            .into_iter()
            .filter(|problem| problem.is(&crate::diagnostic::codes::FUNCTION_FAILED));
        found.map(|problem| describe(&problem.witness).replace('`', "")).collect()
    }

    #[test]
    fn tries_other_branches_without_blaming_made_up_values() {
        for (value, expected) in [
            ("{if: [set, {str_split: [':', a, 1]}, x]}", &["url is \"example\""][..]),
            ("{map_merge: [{}, {if: [set, [a], {}]}]}", &["url is \"example\""]),
            ("{map_merge: {if: [set, {a: 1}, [{}]]}}", &["url is \"example\""]),
            ("{map_merge: {list_concat: [{if: [set, [a], []]}]}}", &["url is \"example\""]),
            ("{if: [set, {str_split: [':', {get_param: url}, 1]}, x]}", &[]),
            ("{if: [set, {if: [set, x, {str_split: [':', a, 1]}]}, x]}", &[]),
        ] {
            let start = "parameters: {url: {type: string, default: ''}}\nconditions: {set: {not: {equals: [{get_param: url}, '']}}}";
            assert_eq!(witnesses(&format!("{start}\noutputs: {{o: {{value: {value}}}}}")), expected, "{value}");
        }
    }

    #[test]
    fn tries_combinations_of_allowed_values() {
        let text = "AWSTemplateFormatVersion: '2010-09-09'
Parameters:
  Env: {Type: String, Default: dev, AllowedValues: [dev, prod]}
  Size: {Type: String, Default: s, AllowedValues: [s, l]}
Mappings: {Types: {dev: {s: a, l: b}, prod: {s: c}}}
Resources: {R: {Type: A::B::C, Properties: {T: !FindInMap [Types, !Ref Env, !Ref Size]}}}";
        assert_eq!(witnesses(text), ["Env is \"prod\" and Size is \"l\""]);
    }
}
