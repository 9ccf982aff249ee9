//! Heat's first look at nested stacks: it decides their conditions with the values that it has before any resource exists.
//!
//! Only the parameters that reach a condition, a group or a type with rules of its own are followed down the tree.

use std::rc::Rc;

use super::built_in::property_rules;
use super::null_attribute::while_null;
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::{Dialect, Function, GroupKind, passed_path, stack_properties};
use crate::eval::{Budget, Stack, as_parameter};
use crate::sorting::Sorting;
use crate::source::{HashMap, HashSet, Span, Text};
use crate::template::{Expr, Field, Item, ReferenceKind};
use crate::value::{Truth, Value, python};

type Names = Rc<HashSet<Text>>;
/// The parameters whose value during validation is not their real one.
type Changes = Vec<(usize, Value)>;

struct Walk<'a> {
    catalog: &'a Catalog,
    budget: Budget,
    /// By stack: the parameters, or the members' properties, that validation looks at.
    needed: HashMap<u64, Names>,
    visited: HashSet<(u64, Changes)>,
    path: Vec<(Text, Span)>,
    problems: Vec<Diagnostic>,
}

pub fn check(root: &Stack, catalog: Option<&Catalog>) -> Vec<Diagnostic> {
    if root.template.version.dialect() == Dialect::Aws {
        return Vec::new();
    }
    let no_catalog = Catalog::default();
    let mut walk = Walk {
        catalog: catalog.unwrap_or(&no_catalog),
        budget: Budget::default(),
        needed: HashMap::default(),
        visited: HashSet::default(),
        path: Vec::new(),
        problems: Vec::new(),
    };
    walk.visit(root, Vec::new());
    walk.problems
}

impl Walk<'_> {
    fn needs(&mut self, stack: &Stack) -> Names {
        if let Some(names) = self.needed.get(&stack.id) {
            return names.clone();
        }
        let mut names = HashSet::default();
        let template = &stack.template;
        for (index, child) in stack.children() {
            let inner = self.needs(child);
            if stack.group.is_some() {
                names.extend(inner.iter().cloned());
                continue;
            }
            for reference in &template.references[template.references_from(Item::Resource(index))] {
                let key = reference.site.path.split(['.', '[']).next().unwrap_or_default();
                if reference.kind == ReferenceKind::Parameter && (child.group.is_some() || inner.contains(key)) {
                    names.extend(reference.name.constant.as_ref().and_then(Value::as_text).cloned());
                }
            }
        }
        let has_rule = |owner| matches!(owner, Item::Resource(index) if property_rules::has_rule(&stack.resources[index].resolved_type));
        for reference in &template.references {
            if let Some(parameter @ Item::Parameter(_)) = reference.target
                && (reference.site.in_condition || has_rule(reference.site.owner))
            {
                names.insert(template.declaration(parameter).name.clone());
            }
        }
        self.needed.entry(stack.id).or_insert(Rc::new(names)).clone()
    }

    fn visit(&mut self, stack: &Stack, changes: Changes) {
        if self.budget.is_spent() || !self.visited.insert((stack.id, changes.clone())) {
            return;
        }
        let changed_stack = if changes.is_empty() { None } else { Some(stack.with_values(&changes)) };
        let early = changed_stack.as_ref().unwrap_or(stack);
        if !changes.is_empty() {
            let failures = early.diagnostics.iter().filter(|problem| stops_validation(stack, problem));
            self.report(stack, &changes, failures);
            self.check_rules(stack, early, &changes);
        }
        for (index, child) in stack.children() {
            let state = &stack.resources[index];
            if early.resources[index].enabled != Truth::True || stack_properties(&state.resolved_type).is_some() {
                continue;
            }
            let resource = &stack.template.resources[index];
            let needs = self.needs(child);
            let mut properties = state.properties.clone();
            let mut failures = Vec::new();
            for entry in resource.properties().map_or(&[][..], Expr::entries) {
                let may_differ =
                    entry.value.constant.is_none() && (!changes.is_empty() || stack.reads_resources(&entry.value));
                if may_differ && (child.group.is_some() || needs.contains(&entry.key)) {
                    let expr = stack.without_resources(&entry.value, self.catalog);
                    let (value, failed) = early.try_evaluate_within(&expr, &self.budget);
                    // Heat passes a template an empty value in the place of one that fails.
                    let value = if failed.iter().any(Diagnostic::is_error) { Value::NULL } else { value };
                    failures.extend(failed);
                    properties = with_entry(&properties, &entry.key, value);
                }
            }
            if let Some(group) = child.group {
                if !has_members(group.kind, &properties) {
                    continue;
                }
                if !changes.is_empty() && !failures.is_empty() {
                    self.report(stack, &changes, failures.iter().filter(|failure| failure.is(&codes::FUNCTION_FAILED)));
                    continue;
                }
            }
            let passed = |properties: &Value| {
                passed_path(&state.resolved_type)
                    .iter()
                    .fold(properties.clone(), |map, key| map.get(key).unwrap_or_default())
            };
            self.path.push((resource.declaration.name.clone(), resource.declaration.name_span));
            self.pass(child, &passed(&properties), &passed(&state.properties));
            self.path.pop();
        }
    }

    fn check_rules(&mut self, stack: &Stack, early: &Stack, changes: &Changes) {
        for (index, state) in early.resources.iter().enumerate() {
            if let Some(facts) = self.catalog.types.get(&state.resolved_type)
                && state.enabled == Truth::True
                && !state.external
                && property_rules::check(stack, self.catalog, index, facts).is_empty()
            {
                self.report(stack, changes, property_rules::check(early, self.catalog, index, facts).iter());
            }
        }
    }

    fn pass(&mut self, child: &Stack, early: &Value, real: &Value) {
        if let Some(group) = child.group {
            let validated = if group.kind == GroupKind::Chain { usize::MAX } else { 1 };
            for (index, member) in child.children().take(validated).filter(|(_, member)| member.group.is_none()) {
                let declaration = &child.template.resources[index].declaration;
                self.path.push((declaration.name.clone(), declaration.name_span));
                self.pass(member, early, real);
                self.path.pop();
            }
            return;
        }
        let mut changes = Vec::new();
        for name in self.needs(child).iter() {
            if let Some((index, _, parameter)) = child.template.parameters.get_full(name)
                && let Some(value) = early.get(name)
                && real.get(name).as_ref() != Some(&value)
            {
                let converted =
                    as_parameter(parameter.kind, &value).or_else(|_| as_parameter(parameter.kind, &Value::NULL));
                changes.push((index, converted.unwrap_or_default()));
            }
        }
        changes.order_by_key(|(index, _)| *index);
        self.visit(child, changes);
    }

    fn report<'d>(&mut self, stack: &Stack, changes: &Changes, failures: impl Iterator<Item = &'d Diagnostic>) {
        for failure in failures.filter(|failure| failure.is_error()) {
            if stack.diagnostics.iter().any(|known| known.span == failure.span) {
                continue;
            }
            let names: Vec<_> = changes
                .iter()
                .map(|(index, _)| format!("`{}`", stack.template.parameters[*index].declaration.name))
                .collect();
            let hint = format!(
                "Heat validates this template before any resource exists, and passes it empty values for the attributes in {}.",
                names.join(", ")
            );
            let mut failure_text = failure.message.clone();
            if let Some(first) = failure_text.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            let problem = while_null(failure.span, &failure_text).with_hint(hint);
            self.problems.push(Diagnostic { stack_path: self.path.clone(), ..problem });
        }
    }
}

fn with_entry(map: &Value, key: &Text, value: Value) -> Value {
    let mut entries = map.as_map().cloned().unwrap_or_default();
    entries.insert(key.clone(), value);
    entries.into()
}

fn has_members(kind: GroupKind, properties: &Value) -> bool {
    let given = |key: &str| properties.get(key).filter(|value| !value.is_null());
    let is_positive = |count: Value| python::to_int(&count).is_some_and(|count| count > 0);
    match kind {
        GroupKind::Counted => given("count").is_none_or(is_positive),
        GroupKind::Scaling => given("desired_capacity").or(given("min_size")).is_some_and(is_positive),
        GroupKind::Chain => given("resources").is_some_and(|types| types.truthiness() == Truth::True),
        GroupKind::Deployments(_) => false,
    }
}

/// Of a nested template, Heat first evaluates only the conditions in use, and looks up the resources that are named.
fn stops_validation(stack: &Stack, problem: &Diagnostic) -> bool {
    let template = &stack.template;
    let Some(owner) = template.items().find(|item| template.declaration(*item).span.contains(problem.span)) else {
        return false;
    };
    if let Item::Condition(_) = owner {
        return template.references.iter().any(|reference| reference.target == Some(owner));
    }
    let mut in_condition = false;
    for (field, expr) in template.fields(owner) {
        in_condition |= field == Field::Condition && expr.span.contains(problem.span);
        super::walk::calls(expr, &mut |call| {
            let test = call.operands().first().filter(|test| test.span.contains(problem.span));
            in_condition |= call.function == Function::If && test.is_some();
        });
    }
    in_condition || problem.is(&codes::DISABLED_RESOURCE)
}
