//! Conditions that no values can change.

use super::Subject;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Function, ParameterType};
use crate::scenario::{Outcome, Solver, Variable};
use crate::template::{Call, Expr, Field, Item, Template};
use crate::value::{Value, python};

pub static CODE: Code = Code {
    name: "constant-condition",
    explanation: "The condition has the same result whatever the parameters' values. \
        Mostly the two sides of `equals` have different types: a list is never `''`, a string is never `true`, \
        and a boolean is never `'true'`. Or the value is not among those allowed, or two parts contradict each other. \
        A condition that is plainly `true` or `false`, or compares two constants, is taken for a deliberate switch.",
};

const ALWAYS_HINT: &str = "Every value that the parameters' types and constraints allow makes it true.";

pub(super) fn check(subject: &Subject, solver: &mut Solver) -> Vec<Diagnostic> {
    let template = &subject.stack.template;
    let mut finder = Finder { template, solver, problems: Vec::new() };
    for (index, condition) in template.conditions.values().enumerate() {
        if !template.is_generated(Item::Condition(index)) {
            finder.visit(&condition.expr, Some(&condition.declaration.name));
        }
    }
    let mut owners: Vec<_> =
        template.references.iter().filter(|used| used.site.in_condition).map(|used| used.site.owner).collect();
    owners.dedup();
    // The solver takes the rules as given, so the test of a rule would seem to be settled by that very rule.
    owners.retain(|owner| !matches!(owner, Item::Assertion(_)));
    for (field, expr) in owners.into_iter().flat_map(|owner| template.fields(owner)) {
        match field {
            Field::Definition => {}
            Field::Condition => {
                finder.visit(expr, None);
            }
            _ => super::walk::calls(expr, &mut |call| {
                if let (Function::If, [condition, ..]) = (call.function, call.arguments.items()) {
                    finder.visit(condition, None);
                }
            }),
        }
    }
    finder.problems
}

struct Finder<'a, 's> {
    template: &'a Template,
    solver: &'a mut Solver<'s>,
    problems: Vec<Diagnostic>,
}

impl Finder<'_, '_> {
    /// Reports the innermost part that is constant, and says whether there is one.
    fn visit(&mut self, expr: &Expr, holder: Option<&str>) -> bool {
        let Some(call) = expr.as_call() else { return true };
        let is_logic = matches!(call.function, Function::And | Function::Or | Function::Not);
        if is_logic && call.operands().iter().filter(|operand| self.visit(operand, holder)).count() > 0 {
            return true;
        }
        if call.function == Function::Not {
            return false;
        }
        let mut is_impossible = |value: &bool| {
            let goal = self.solver.condition(expr, !value);
            self.solver.solve(goal) == Outcome::Impossible
        };
        let Some(always) = [false, true].into_iter().find(&mut is_impossible) else { return false };
        // A named condition is reported where it is defined, and a switch without parameters is deliberate.
        let mut reads = is_logic;
        super::walk::values(expr, &mut |part| reads |= self.solver.probe.variable_read_by(part).is_some());
        let is_parameter =
            |operand: &&Expr| operand.as_str().is_some_and(|name| self.template.parameters.contains_key(name));
        if !reads
            && call.function == Function::Equals
            && let Some(name) = call.operands().iter().find(is_parameter)
        {
            let message = format!(
                "This compares the text `{}` and not the parameter, so it is always {always}",
                name.as_str().unwrap_or_default()
            );
            let function = self.template.version.word("get_param", "\"Ref\"");
            let written = self.template.file.slice(name.span);
            self.problems.push(Diagnostic::warning(&CODE, expr.span, message).with_fix(
                "Read the parameter",
                name.span,
                format!("{{{function}: {written}}}"),
            ));
        } else if reads && call.function != Function::Condition {
            let place = holder.map(|name| format!(" in `{name}`")).unwrap_or_default();
            let message = format!("This `{}`{place} is always {always}, whatever the parameters", call.name);
            let problem = Diagnostic::warning(&CODE, expr.span, message);
            self.problems.push(if always { problem.with_hint(ALWAYS_HINT) } else { self.explained(problem, call) });
        }
        true
    }

    /// Adds why a parameter never equals a constant, and the constant that was probably meant.
    fn explained(&self, problem: Diagnostic, call: &Call) -> Diagnostic {
        let (Function::Equals, [left, right]) = (call.function, call.arguments.items()) else { return problem };
        let (read, other) = if left.constant.is_some() { (right, left) } else { (left, right) };
        let (Some(Variable::Parameter(index)), Some(constant)) =
            (self.solver.probe.variable_read_by(read), &other.constant)
        else {
            return problem;
        };
        let parameter = &self.template.parameters[index];
        let name = &parameter.declaration.name;
        let shown = constant.preview(40);
        let (kind, meant): (_, Option<Value>) = match parameter.kind {
            ParameterType::String if constant.as_str().is_none() => {
                let written = self.template.file.slice(other.span);
                ("a string", constant.as_number().map(|_| written.into()))
            }
            ParameterType::Boolean => ("a boolean", python::to_bool(constant).map(Value::from)),
            ParameterType::Number if constant.as_number().is_none() => ("a number", python::to_number(constant)),
            ParameterType::List if constant.as_list().is_none() => {
                ("a list", (constant.as_str() == Some("")).then(|| Value::list([])))
            }
            _ => return problem.with_hint(format!("The constraints of `{name}` do not allow {shown}.")),
        };
        let problem =
            problem.with_hint(format!("`{name}` is {kind}, which never equals {}: {shown}.", constant.kind_name()));
        match meant.as_ref().map(python::json) {
            Some(meant) if !parameter.hidden => problem.with_fix(format!("Compare with {meant}"), other.span, meant),
            _ => problem,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    const START: &str = "parameters:
  list: {type: comma_delimited_list}
  text: {type: string}
  flag: {type: boolean}
conditions:\n";

    #[test]
    fn mends_comparisons_across_types() {
        for (name, constant, meant) in
            [("list", "''", "[]"), ("text", "true", "\"true\""), ("flag", "'False'", "false")]
        {
            let comparison = |constant| format!("{{equals: [{{get_param: {name}}}, {constant}]}}");
            let text = format!("{START}  c: {{not: «{}»}}\n  d: {{not: c}}", comparison(constant));
            assert!(fixed(&CODE, &text).contains(&comparison(meant)));
        }
    }

    #[test]
    fn finds_a_forgotten_get_param() {
        assert!(fixed(&CODE, &format!("{START}  c: «{{equals: [text, a]}}»")).ends_with("[{get_param: text}, a]}"));
    }

    #[test]
    fn finds_contradictions_and_spares_switches() {
        let conditions = "  a: {equals: [{get_param: text}, a]}
  b: «{and: [a, {equals: [{get_param: text}, b]}]}»
  off_: false
  c: {and: [off_, a]}
  d: {yaql: {expression: '$.data.len() > 500', data: {get_param: list}}}";
        check(&CODE, &format!("{START}{conditions}"));
    }
}
