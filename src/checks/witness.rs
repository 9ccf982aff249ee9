//! Problems that need other parameter values.

use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::Stack;
use crate::scenario::{self, Choice, Lifted};

/// The problem as a warning that says when it appears.
pub(super) fn attach(mut problem: Diagnostic, stack: &Stack, witness: &[Choice]) -> Diagnostic {
    problem.severity = Severity::Warning;
    problem.witness = scenario::named(&stack.template, witness);
    if !witness.is_empty() {
        problem.message += &format!(", when {}", scenario::describe(&problem.witness));
    }
    problem
}

/// A witness holds values for the root. One that was found in a nested stack is translated, or else becomes a hint.
pub(super) fn lift(root: &Stack, problem: &mut Diagnostic) {
    if problem.witness.is_empty() || problem.stack_path.is_empty() {
        return;
    }
    let path: Vec<&str> = problem.stack_path.iter().map(|(name, _)| &**name).collect();
    let advice = match scenario::lift(root, &path, &std::mem::take(&mut problem.witness)) {
        Lifted::Root(values) => {
            problem.witness = values;
            &format!("That is so when, in the root, {}.", scenario::describe(&problem.witness))
        }
        Lifted::Defaults(values) => {
            problem.witness_defaults = values;
            "To see it, set that under an environment's `parameter_defaults`."
        }
        Lifted::Fixed => "Here the parent template decides that. To see it, open this template on its own.",
    };
    problem.hint = Some(problem.hint.iter().map(String::as_str).chain([advice]).collect::<Vec<_>>().join(" "));
}

#[cfg(test)]
mod tests {
    use super::super::fixture::analyze;

    #[test]
    fn a_nested_witness_names_the_roots_parameter_or_none() {
        let child = "parameters: {on_: {type: boolean, default: false}}\noutputs: {o: {value: {if: [{get_param: on_}, {get_param: gone}, 1]}}}";
        for (properties, witness, hint) in [
            ("{on_: {get_param: debug}}", "`debug` is true", "in the root"),
            ("{}", "", "parameter_defaults"),
            ("{on_: false}", "", "the parent template decides"),
        ] {
            let root = format!(
                "parameters: {{debug: {{type: boolean, default: false}}}}\nresources: {{r: {{type: child.yaml, properties: {properties}}}}}"
            );
            let analysis = analyze(&[("root.yaml", &root), ("child.yaml", child)]);
            let problem = analysis
                .diagnostics
                .iter()
                .find(|problem| problem.is(&crate::diagnostic::codes::UNDECLARED_PARAMETER))
                .unwrap();
            assert_eq!(crate::scenario::describe(&problem.witness), witness);
            assert!(problem.hint.as_deref().unwrap_or_default().contains(hint));
        }
    }
}
