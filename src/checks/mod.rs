//! Problems beyond those that reading and evaluating find. One a file: its explanation, its check, its tests.

mod addresses;
mod aws;
mod built_in;
mod cloud_limit;
mod conditional_cycle;
mod consequences;
mod constant_condition;
mod custom_constraint;
mod cycle;
mod dormant_fault;
pub mod edits;
mod failing_function;
#[cfg(test)]
mod fixture;
mod function_too_new;
mod generated_text;
pub mod ignore;
mod lookalike;
mod misread_scalar;
mod missed_placeholder;
mod missing_path;
mod nested_holder;
mod nested_validation;
mod not_a_function;
mod null_attribute;
mod optional_resource;
mod placeholder_in_word;
mod placeholders;
mod redundant_depends_on;
#[cfg(test)]
mod reference;
mod repeated_key;
mod replaced_map;
mod sam_cycle;
mod search_cut_short;
mod stray_key;
mod swallowed_section;
mod unreplaced_index;
mod unused_condition;
mod unused_parameter;
mod unused_placeholder;
mod walk;
mod witness;

pub(crate) use aws::check_imports;
pub use aws::excuse_under_macro;
pub use consequences::link_failures;
pub use generated_text::{drop_style_notes, name_constructs};
pub use nested_validation::check as check_nested_validation;

use crate::catalog::{AwsCatalog, Catalog};
use crate::diagnostic::{Code, Diagnostic, codes};
use crate::dialect::Version;
use crate::eval::Stack;
use crate::graph::Graph;
use crate::scenario::Solver;
use crate::source::{Files, HashSet, Span};
use crate::template::Template;

static CODES: &[&Code] = &[
    &addresses::address_outside_subnet::CODE,
    &addresses::address_used_twice::CODE,
    &addresses::overlapping_subnets::CODE,
    &addresses::subnet_outside_vpc::CODE,
    &built_in::invalid_property::CODE,
    &built_in::missing_property::CODE,
    &built_in::property_rules::CODE,
    &built_in::retired_type::CODE,
    &built_in::unknown_attribute::CODE,
    &built_in::unknown_property::CODE,
    &built_in::unknown_type::CODE,
    &cloud_limit::CODE,
    &conditional_cycle::CODE,
    &constant_condition::CODE,
    &custom_constraint::CODE,
    &function_too_new::CODE,
    &ignore::CODE,
    &misread_scalar::CODE,
    &missed_placeholder::CODE,
    &missing_path::CODE,
    &not_a_function::CODE,
    &null_attribute::CODE,
    &optional_resource::CODE,
    &placeholder_in_word::CODE,
    &redundant_depends_on::CODE,
    &repeated_key::CODE,
    &replaced_map::CODE,
    &search_cut_short::CODE,
    &stray_key::CODE,
    &swallowed_section::CODE,
    &unreplaced_index::CODE,
    &unused_condition::CODE,
    &unused_parameter::CODE,
    &unused_placeholder::CODE,
];

/// Every code that an analysis can report.
pub fn all_codes() -> impl Iterator<Item = &'static Code> {
    codes::ALL.iter().chain(CODES).chain(aws::CODES).copied()
}

/// What a check of one stack may look at.
pub struct Subject<'a> {
    pub stack: &'a Stack,
    pub graph: &'a Graph,
    /// `None` until it has been loaded.
    pub catalog: Option<&'a Catalog>,
    pub aws_catalog: &'a AwsCatalog,
    pub is_root: bool,
    /// True for one instance of each template, so that checks over all values run once, not once an instance.
    pub is_first_instance: bool,
}

/// Runs once for each version of a file's text. Not for the templates that stand for groups.
pub fn check_template(template: &Template) -> Vec<Diagnostic> {
    let mut problems = unused_condition::check(template);
    problems.extend(redundant_depends_on::check(template));
    lookalike::visit_maps(template, &mut |map, in_condition| {
        problems.extend(function_too_new::check(template, map, in_condition));
        problems.extend(not_a_function::check(template, map, in_condition));
        problems.extend(stray_key::check(template, map, in_condition));
    });
    if template.version == Version::Aws {
        problems.extend(aws::check_template(template));
    }
    problems.extend(custom_constraint::check(template));
    problems.extend(repeated_key::check(template));
    problems.extend(swallowed_section::check(template));
    problems.extend(cloud_limit::check_size(template));
    problems.extend(ignore::check(template));
    problems
}

/// Runs once for each distinct stack.
pub fn check_stack(subject: &Subject) -> Vec<Diagnostic> {
    let mut problems = cycle::check(subject);
    // The other checks evaluate again what has just proved too costly.
    if subject
        .stack
        .diagnostics
        .iter()
        .any(|problem| problem.is_error() && problem.is(&crate::diagnostic::codes::LIMIT))
    {
        return problems;
    }
    problems.extend(built_in::check(subject));
    problems.extend(null_attribute::check(subject));
    problems.extend(nested_holder::check(subject.stack));
    problems.extend(replaced_map::check(subject.stack));
    problems.extend(unreplaced_index::check(subject.stack));
    problems.extend(missing_path::check(subject));
    problems.extend(addresses::check(subject.stack));
    if subject.is_first_instance {
        problems.extend(unused_parameter::check(subject));
        problems.extend(misread_scalar::check(subject));
        placeholders::visit(subject.stack, &mut |replacement| {
            problems.extend(unused_placeholder::check(&subject.stack.template, replacement));
            problems.extend(placeholder_in_word::check(replacement));
            problems.extend(missed_placeholder::check(replacement));
        });
        problems.extend(check_other_values(subject));
    }
    if subject.stack.template.version == Version::Aws {
        problems.extend(aws::check_stack(subject, &problems));
    }
    problems
}

/// What breaks under values other than the current ones. A place that is at fault already is not reported again.
fn check_other_values(subject: &Subject) -> Vec<Diagnostic> {
    let solver = &mut Solver::new(subject.stack);
    let mut reported: HashSet<Span> = subject.stack.diagnostics.iter().map(|problem| problem.span).collect();
    let mut problems = dormant_fault::check(subject, solver, &reported);
    problems.extend(optional_resource::check(subject, solver));
    problems.extend(failing_function::check(subject, solver));
    problems.retain(|problem| reported.insert(problem.span));
    problems.extend(conditional_cycle::check(subject, solver));
    problems.extend(constant_condition::check(subject, solver));
    if solver.is_cut_short() {
        problems.push(search_cut_short::note(&subject.stack.template));
    }
    problems
}

/// Runs last, on the problems of the whole tree.
pub fn finish(root: Option<&Stack>, files: &Files, problems: &mut Vec<Diagnostic>) {
    if let Some(root) = root {
        problems.extend(cloud_limit::check_resources(root));
        for problem in problems.iter_mut() {
            witness::lift(root, problem);
        }
    }
    ignore::apply(files, problems);
}
