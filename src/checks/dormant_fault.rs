//! Undeclared names and malformed calls on a branch that is not taken, or in a resource that is off.
//!
//! They keep the code that they will have as errors.

use super::{Subject, witness};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::Version;
use crate::eval::Stack;
use crate::scenario::{Outcome, Solver};
use crate::source::{HashSet, Span};
use crate::template::{Item, Reference, ReferenceKind, Site};
use crate::value::Truth;

pub(super) fn check(subject: &Subject, solver: &mut Solver, reported: &HashSet<Span>) -> Vec<Diagnostic> {
    let stack = subject.stack;
    let template = &subject.stack.template;
    // CloudFormation checks every branch, so there the evaluation has reported them all.
    if template.version == Version::Aws {
        return Vec::new();
    }
    let references = template.references.iter().zip(&stack.references);
    let dormant =
        references.filter(|(reference, state)| state.taken.and(stack.enabled(reference.site.owner)) != Truth::True);
    let undeclared = dormant.filter_map(|(reference, _)| Some((&reference.site, undeclared(stack, reference)?)));
    let malformed =
        template.faulty_calls.iter().filter_map(|site| Some((site, (**site.expr.as_call()?.fault.as_ref()?).clone())));
    let is_dormant = |(site, problem): &(&Site, Diagnostic)| {
        matches!(site.owner, Item::Resource(_) | Item::Output(_)) && !reported.contains(&problem.span)
    };
    let describe = |(site, mut problem): (&Site, Diagnostic)| {
        let goal = solver.reaching_site(site);
        match solver.solve(goal) {
            Outcome::Found(found) => {
                solver.probe.assume(&found);
                let found = if solver.probe.reaches(site) { &found[..] } else { &[] };
                return witness::attach(problem, stack, found);
            }
            Outcome::Impossible => problem.message += ", in a place that no parameter values reach",
            Outcome::Unsure => problem.message += ", in a place that the current values may not reach",
        }
        Diagnostic { severity: Severity::Warning, ..problem }
    };
    undeclared.chain(malformed).filter(is_dormant).map(describe).collect()
}

/// A name that the template does not declare, or an output that a nested one does not.
fn undeclared(stack: &Stack, reference: &Reference) -> Option<Diagnostic> {
    let template = &stack.template;
    let name = reference.name.constant.as_ref()?;
    match reference.target {
        None if name.as_str().is_some_and(|name| {
            reference.kind == ReferenceKind::Parameter && template.version.pseudo_parameters().contains(&name)
        }) =>
        {
            None
        }
        None => Some(template.undeclared(reference.kind, name, reference.name.span)),
        Some(Item::Resource(index))
            if reference.kind == ReferenceKind::Attribute && stack.resources[index].nested.stack().is_some() =>
        {
            stack.try_evaluate(&reference.site.expr).1.into_iter().find(|problem| problem.is(&codes::NESTED_OUTPUT))
        }
        Some(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, witnesses};
    use crate::diagnostic::{Severity, codes};

    const START: &str =
        "parameters: {debug: {type: string, default: ''}}\nconditions: {unset: {equals: [{get_param: debug}, '']}}\n";

    #[test]
    fn finds_a_name_on_the_other_branch() {
        let text = format!("{START}outputs: {{o: {{value: {{if: [unset, 1, {{get_param: «Debug»}}]}}}}}}");
        assert_eq!(witnesses(&codes::UNDECLARED_PARAMETER, &text), ["debug is \"example\""]);
        assert_eq!(check(&codes::UNDECLARED_PARAMETER, &text)[0].severity, Severity::Warning);
    }

    #[test]
    fn gives_no_witness_where_no_values_reach() {
        let text = format!(
            "{START}resources: {{r: {{type: T, condition: {{not: unset}}, properties: {{p: {{if: [unset, {{get_resource: «gone»}}, 1]}}}}}}}}"
        );
        let problem = check(&codes::UNDECLARED_RESOURCE, &text).remove(0);
        assert!(problem.witness.is_empty() && problem.message.ends_with("no parameter values reach"));
    }
}
