//! Uses of Heat's built-in types, held against the catalogue. Custom types are left alone.
//!
//! `aws` reports the same problems for AWS's types, by AWS's rules.

mod given;
pub(super) mod invalid_property;
mod member_attribute;
pub(super) mod missing_property;
pub(super) mod property_rules;
pub(super) mod retired_type;
mod schema;
pub(super) mod unknown_attribute;
pub(super) mod unknown_property;
pub(super) mod unknown_type;

use self::schema::Walk;
use super::Subject;
use crate::catalog::{Catalog, ResourceType};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::{Dialect, GroupKind};
use crate::eval::Stack;
use crate::graph::EdgeKind;
use crate::limits;
use crate::template::{Field, Item};
use crate::value::Truth;

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let Some(catalog) = subject.catalog else { return Vec::new() };
    if subject.stack.template.version.dialect() == Dialect::Aws {
        return Vec::new();
    }
    check_with(subject, catalog)
}

#[inline(never)]
fn check_with(subject: &Subject, catalog: &Catalog) -> Vec<Diagnostic> {
    let stack = subject.stack;
    if stack.group.is_some_and(|group| matches!(group.kind, GroupKind::Deployments(_))) {
        // The members have the group's own properties, which are checked where they are written.
        return Vec::new();
    }
    let mut problems = unknown_attribute::check(stack, catalog);
    problems.extend(member_attribute::check(stack, catalog));
    for (index, resource) in stack.template.resources.values().enumerate() {
        let state = &stack.resources[index];
        let Some(facts) = catalog.find(&state.resolved_type) else {
            problems.extend(unknown_type::check(resource, state, catalog));
            continue;
        };
        problems.extend(retired_type::check(resource, facts));
        if !facts.creates_nothing && !state.external {
            let found = check_resource(stack, catalog, index, facts);
            problems.extend(found.into_iter().map(|problem| unless_certain(problem, is_certain(stack, index, facts))));
        }
    }
    problems.extend(too_many_edges(subject));
    problems
}

/// Whether the resource is created, and as this type on every cloud rather than through a default alias.
fn is_certain(stack: &Stack, resource: usize, facts: &ResourceType) -> bool {
    stack.resources[resource].enabled == Truth::True && stack.resources[resource].resolved_type == facts.name
}

fn unless_certain(problem: Diagnostic, certain: bool) -> Diagnostic {
    if certain { problem } else { Diagnostic { severity: problem.severity.max(Severity::Warning), ..problem } }
}

fn check_resource(stack: &Stack, catalog: &Catalog, index: usize, facts: &ResourceType) -> Vec<Diagnostic> {
    let resource = &stack.template.resources[index];
    let mut walk = Walk::new(stack, catalog, facts);
    walk.section(&facts.properties, resource.properties(), &stack.resources[index].properties, resource.type_span);
    if let Some(policy) = resource.field(Field::UpdatePolicy) {
        walk.path.push_str(Field::UpdatePolicy.name());
        walk.section(&facts.update_policy, Some(policy), &stack.evaluate(policy), policy.span);
    }
    let mut problems = walk.problems;
    problems.extend(invalid_property::check_whole_function(resource));
    problems.extend(invalid_property::check_snapshot(stack, resource, facts));
    problems.extend(property_rules::check(stack, catalog, index, facts));
    problems
}

fn too_many_edges(subject: &Subject) -> Option<Diagnostic> {
    let edges = subject.graph.edges.iter();
    let mut implicit = edges
        .flat_map(|edge| edge.reasons.iter().filter(|reason| reason.kind == EdgeKind::Implicit).map(move |_| edge));
    let last = implicit.nth(limits::IMPLICIT_EDGES - 1)?;
    let span = subject.stack.template.declaration(Item::Resource(last.dependent)).name_span;
    let message = format!("Only the first {} of this stack's implicit dependencies are shown", limits::IMPLICIT_EDGES);
    Some(
        Diagnostic::warning(&codes::LIMIT, span, message)
            .with_hint("Move each network and its ports to a nested stack."),
    )
}

/// The problems of these codes in a template with the given `resources`, as `severity: message`.
#[cfg(test)]
fn problems_of(code: &crate::diagnostic::Code, resources: &str) -> Vec<String> {
    let parameters = "parameters: {open: {type: string}, key: {type: string, hidden: true, default: s3}}";
    let analysis = super::fixture::analyze(&[("t.yaml", &format!("{parameters}\nresources: {{{resources}}}"))]);
    let own = analysis.diagnostics.iter().filter(|problem| problem.is(code));
    own.map(|problem| format!("{}: {}", problem.severity.name(), problem.message)).collect()
}
