//! Templates that the root reaches only with other values: under a disabled resource, or in a group without members.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Analysis;
use crate::dialect::{CFN_STACK_TYPE, Function, GroupKind, passed_path};
use crate::environment::{Scope, Target};
use crate::eval::{Cache, RootInputs, Stack, evaluate_tree};
use crate::parsing::{Fetch, Parser};
use crate::source::{HashSet, Named, Text, is_url, resolve_path};
use crate::template::{Expr, Reading};
use crate::value::{Value, python};

/// A template that these values leave out of the tree.
#[derive(Debug)]
pub struct Dormant {
    pub path: Text,
    /// The template on its own, with what its first holder would pass. `None` if it is missing or cannot be read.
    pub stack: Option<Rc<Stack>>,
    /// The shortest way to it from the root.
    pub route: Vec<Step>,
}

/// One resource on the way from the root to a dormant template.
#[derive(Clone, Debug)]
pub struct Step {
    pub stack: Rc<Stack>,
    pub holder: usize,
    pub reason: Reason,
}

/// How a resource leads on, whether it is enabled or not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Holds,
    /// It is a group of size 0.
    NoMembers,
    /// It is a group whose members have this type only with other values.
    MayHold,
}

impl Step {
    /// The holder's name, and for a group whose members are not evaluated, the name that the first would have.
    pub fn names(&self) -> Vec<String> {
        let state = &self.stack.resources[self.holder];
        let name = self.stack.template.resources[self.holder].declaration.name.to_string();
        let is_entered = self.reason == Reason::Holds && state.nested.stack().is_some();
        if GroupKind::of(&state.resolved_type).is_some() && !is_entered { vec![name, "0".into()] } else { vec![name] }
    }
}

/// Each file is found once.
pub(super) fn find(analysis: &Analysis, parser: &mut Parser, fetch: &mut Fetch) -> Vec<Dormant> {
    let stacks = &analysis.stacks;
    let registry = &analysis.environment.registry;
    let mut paths: HashSet<Text> = stacks.iter().map(|stack| stack.template.file.path.clone()).collect();
    let mut visited = HashSet::default();
    let mut pending: VecDeque<(Rc<Stack>, Scope, Vec<Step>)> = VecDeque::new();
    pending.extend(stacks.first().map(|root| (root.clone(), registry.root_scope(), Vec::new())));
    let mut found = Vec::new();
    while let Some((stack, scope, route)) = pending.pop_front() {
        let base = &stack.template.file.path;
        for (holder, (name, resource)) in stack.template.resources.iter().enumerate() {
            let state = &stack.resources[holder];
            let mut inner_scope =
                registry.inner_scope(&scope, name, &registry.resolve(&scope, base, name, &resource.type_name));
            let route_by = |reason| [&route[..], &[Step { stack: stack.clone(), holder, reason }]].concat();
            if let Some(inner) = state.nested.stack().filter(|inner| visited.insert(inner.id)) {
                pending.push_back((inner.clone(), inner_scope.clone(), route_by(Reason::Holds)));
            }
            let mut held = Vec::new();
            if let Some(kind) = GroupKind::of(&state.resolved_type) {
                for (type_name, reason) in member_types(&stack, holder, kind) {
                    let member = registry.resolve(&inner_scope, base, "0", &type_name);
                    if member.target == Target::Template {
                        held.push((member.name, reason));
                    }
                }
                inner_scope = Scope::default();
            } else if state.nested.stack().is_none() {
                held.extend(template_path(&stack, holder, fetch).map(|path| (path, Reason::Holds)));
            }
            for (path, reason) in held.into_iter().filter(|(path, _)| paths.insert(path.clone())) {
                let alone = evaluate_alone(&path, &stack, holder, analysis, parser, fetch).map(Rc::new);
                pending.extend(alone.iter().map(|alone| (alone.clone(), inner_scope.clone(), route_by(reason))));
                found.push(Dormant { path, stack: alone, route: route_by(reason) });
            }
        }
    }
    found
}

fn template_path(stack: &Stack, holder: usize, fetch: &mut Fetch) -> Option<Text> {
    let state = &stack.resources[holder];
    if crate::environment::is_template_path(&state.resolved_type) {
        return Some(state.resolved_type.clone());
    }
    if &*state.resolved_type != CFN_STACK_TYPE {
        return None;
    }
    if let Some(path) = crate::cdk::asset_path(&stack.template, holder) {
        return Some(path.into());
    }
    // As for an enabled stack, an address may stand for a file with the same ending.
    let url = python::text(&state.properties.get("TemplateURL")?);
    let base = &stack.template.file.path;
    if !is_url(&url) && !url.contains('›') {
        return Some(resolve_path(base, &url).into());
    }
    let known_end = url.rsplit('›').next().unwrap_or_default();
    let mut paths = known_end.match_indices('/').map(|(at, _)| resolve_path(base, &known_end[at + 1..]));
    Some(paths.find(|path| **base != **path && fetch(path).is_some()).unwrap_or(url.clone()).into())
}

/// The types that a group's members have with these values, and those that it names on any branch.
fn member_types(stack: &Stack, holder: usize, kind: GroupKind) -> Vec<(Text, Reason)> {
    let keys: &[&str] = match kind {
        GroupKind::Counted => &["resource_def", "type"],
        GroupKind::Scaling => &["resource", "type"],
        GroupKind::Chain => &["resources"],
        GroupKind::Deployments(_) => return Vec::new(),
    };
    let properties = &stack.resources[holder].properties;
    let size = ["count", "desired_capacity", "min_size"].into_iter().find_map(|key| properties.get(key));
    let has_none = size.is_some_and(|size| python::to_int(&size).is_none_or(|size| size == 0));
    let mut types = Vec::new();
    let given = keys.iter().try_fold(properties.clone(), |value, key| value.get(key)).unwrap_or_default();
    for name in given.as_list().unwrap_or(std::slice::from_ref(&given)) {
        types.extend(
            name.as_text().map(|name| (name.clone(), if has_none { Reason::NoMembers } else { Reason::Holds })),
        );
    }
    if let Some(written) = stack.template.resources[holder].properties() {
        add_written(written, keys, &mut types);
    }
    types
}

fn add_written(expr: &Expr, keys: &[&str], types: &mut Vec<(Text, Reason)>) {
    let mut add = |name: &Expr| types.extend(name.as_str().map(|name| (name.into(), Reason::MayHold)));
    match (expr.as_call(), keys) {
        (Some(call), _) if call.function == Function::If => {
            for branch in call.operands().iter().skip(1) {
                add_written(branch, keys, types);
            }
        }
        (_, []) => expr.walk(&mut add),
        (_, [key, rest @ ..]) => {
            if let Some(inner) = expr.get(key) {
                add_written(inner, rest, types);
            }
        }
    }
}

fn evaluate_alone(
    path: &str,
    parent: &Stack,
    holder: usize,
    analysis: &Analysis,
    parser: &mut Parser,
    fetch: &mut Fetch,
) -> Option<Stack> {
    let template = parser.template(&fetch(path)?, Reading::in_project(parent.template.version.dialect())).ok()?;
    let state = &parent.resources[holder];
    let passed =
        passed_path(&state.resolved_type).iter().try_fold(state.properties.clone(), |value, key| value.get(key));
    let values: Named<Value> = passed.and_then(|passed| passed.as_map().cloned()).unwrap_or_default();
    let included: HashSet<String> =
        template.included_paths.iter().map(|(written, _)| resolve_path(path, written)).collect();
    let inputs = RootInputs { values: &values, forced_conditions: &Default::default(), told: &Default::default() };
    let mut only_included = |path: &str| if included.contains(path) { fetch(path) } else { None };
    Some(evaluate_tree(template, &inputs, &analysis.environment, &mut Cache::default(), parser, &mut only_included))
}
