//! Values that are given for parameters that no template declares.

use std::rc::Rc;

use super::Request;
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::Dialect;
use crate::environment::{Assignments, Environment, is_template_path};
use crate::eval::{Nested, Placeholder, Stack};
use crate::parsing::{Fetch, Parser};
use crate::source::{HashSet, Span, Text, resolve_path};
use crate::template::{Expr, Reading, Template};

fn declares(template: &Template, name: &str) -> bool {
    template.parameters.contains_key(name) || template.version.pseudo_parameters().contains(&name)
}

fn place(assignments: &Assignments) -> Span {
    assignments.given[0].name_span
}

const MISPLACED_TYPE: &str = "It looks like a type mapping: move it to `resource_registry`.";

/// Names given to the root, by the user or under `parameters`.
pub(super) fn check_root_values(stacks: &[Rc<Stack>], request: &Request, environment: &Environment) -> Vec<Diagnostic> {
    let root = &stacks[0].template;
    let top = Span { end: root.tree.span.start, ..root.tree.span };
    let mut given: Vec<(&str, Span)> = Vec::new();
    if request.reject_undeclared_values {
        given.extend(request.values.keys().map(|name| (name.as_str(), top)));
    }
    given.extend(environment.parameters.iter().map(|(name, assignments)| (&**name, place(assignments))));
    given.extend(environment.empty_parameters.iter().map(|(name, span)| (&**name, *span)));
    // When Heat merges one file's values into earlier ones, it drops the names that no template declares.
    let follows_typed = request.environments_win && !request.values.is_empty();
    let is_dropped = |name: &str| {
        let is_merged = environment.parameters.get(name).is_some_and(|assignments| assignments.given[0].is_merged);
        let is_nested = stacks.iter().any(|stack| stack.template.parameters.contains_key(name));
        let is_empty = environment.empty_parameters.contains_key(name);
        root.version.rules().has_plugins
            && !request.values.contains_key(name)
            && (follows_typed || is_merged && !is_empty)
            && (!is_nested || !environment.parameters.contains_key(name))
    };
    let refuse = |(name, span): (&str, Span)| {
        let problem = Diagnostic::new(
            if is_dropped(name) || environment.samconfigs.contains(&span.file) {
                Severity::Warning
            } else {
                Severity::Error
            },
            &codes::UNDECLARED_VALUE,
            span,
            format!("A value is given for `{name}`, which `{}` does not declare", root.file.path),
        );
        let hint = if name.contains("::") { MISPLACED_TYPE } else { root.version.rules().how_to_use_value };
        problem.with_hint(hint).suggesting(name, root.parameters.keys())
    };
    given.into_iter().filter(|(name, _)| !declares(root, name)).map(refuse).collect()
}

/// Names under `parameter_defaults`. Templates that other values would bring into the tree count too.
pub(super) fn check_defaults(
    stacks: &[Rc<Stack>],
    environment: &Environment,
    parser: &mut Parser,
    fetch: &mut Fetch,
) -> Vec<Diagnostic> {
    let mut unclaimed: Vec<&Text> = environment.defaults.keys().collect();
    let mut seen = HashSet::default();
    let mut templates: Vec<Rc<Template>> = stacks
        .iter()
        .filter(|stack| stack.group.is_none() && seen.insert(stack.template.file.path.clone()))
        .map(|stack| stack.template.clone())
        .collect();
    unclaimed.retain(|name| !templates.iter().any(|template| template.parameters.contains_key(*name)));
    if unclaimed.is_empty() {
        return Vec::new();
    }
    let unseen =
        |nested: &Nested| matches!(nested, Nested::Placeholder(placeholder) if *placeholder != Placeholder::Undecided);
    let mut complete = !stacks.iter().any(|stack| stack.resources.iter().any(|resource| unseen(&resource.nested)));
    let mut paths: Vec<Text> = environment
        .registry
        .template_paths()
        .cloned()
        .chain(templates.iter().flat_map(|template| nested_paths(template)).map(|(path, _)| path))
        .collect();
    while !unclaimed.is_empty()
        && let Some(path) = paths.pop()
    {
        if seen.insert(path.clone()) {
            match fetch(&path).and_then(|file| parser.template(&file, Reading::in_project(Dialect::Heat)).ok()) {
                Some(template) => {
                    unclaimed.retain(|name| !template.parameters.contains_key(*name));
                    paths.extend(nested_paths(&template).into_iter().map(|(path, _)| path));
                    templates.push(template);
                }
                None => complete = false,
            }
        }
    }
    let describe = |name: &Text| {
        let (severity, scope) = if complete || name.contains("::") {
            (Severity::Warning, "in the tree")
        } else {
            (Severity::Note, "that is in the workspace")
        };
        let problem = Diagnostic::new(
            severity,
            &codes::UNUSED_DEFAULT,
            place(&environment.defaults[name]),
            format!("No template {scope} declares `{name}`"),
        );
        let hint = if name.contains("::") {
            MISPLACED_TYPE
        } else {
            "Remove it, or add the environment that brings in its template."
        };
        let close = templates
            .iter()
            .flat_map(|template| template.parameters.keys())
            .filter(|declared| declared.len().abs_diff(name.len()) <= 2);
        problem.with_hint(hint).suggesting(name, close)
    };
    unclaimed.into_iter().map(describe).collect()
}

/// The templates that resources and groups name by path, enabled or not.
pub(super) fn nested_paths(template: &Template) -> Vec<(Text, Span)> {
    let mut paths = Vec::new();
    let mut add = |type_name: &str, span| {
        if is_template_path(type_name) {
            paths.push((resolve_path(&template.file.path, type_name).into(), span));
        }
    };
    for resource in template.resources.values() {
        for definition in resource.properties().into_iter().flat_map(Expr::children) {
            if let Some(member_type) = definition.get("type") {
                add(member_type.as_str().unwrap_or_default(), member_type.span);
            }
        }
        add(&resource.type_name, resource.type_span);
    }
    paths
}
