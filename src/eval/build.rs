//! Fills a stack in, phase by phase: conditions, what is enabled, references, resources, outputs.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::evaluator::{Evaluator, Reach};
use super::functions::Budget;
use super::order::prerequisites_first;
use super::{
    ConditionState, NONE_TYPE, Nested, OutputState, ParameterState, ReferenceState, ResourceState, Stack, properties,
};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::{Function, Version};
use crate::source::{HashSet, Named, Span};
use crate::template::{Expr, Field, Guard, Item, Reference, ReferenceKind, Template};
use crate::value::{Truth, Value};

/// Gives the stack inside an evaluated resource, and reports what is wrong between the two.
pub(super) type Nest<'a> = dyn FnMut(&Stack, usize, &mut Vec<Diagnostic>) -> Nested + 'a;

impl ResourceState {
    /// Before its turn, and for good if it is part of a cycle, a resource's values are unknown.
    pub(super) fn pending(
        resolved_type: crate::source::Text,
        mapped_by: Vec<crate::source::Span>,
        unknown: &Value,
    ) -> Self {
        let properties = unknown.clone();
        let metadata = unknown.clone();
        Self {
            enabled: Truth::True,
            external: false,
            resolved_type,
            mapped_by,
            properties,
            metadata,
            nested: Nested::None,
        }
    }
}

impl Stack {
    pub(super) fn start(
        template: Rc<Template>,
        parameters: Vec<ParameterState>,
        pseudo_parameters: Named<Value>,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            conditions: vec![ConditionState { value: Truth::Undecided, forced: false }; template.conditions.len()],
            template,
            parameters,
            pseudo_parameters,
            resources: Vec::new(),
            outputs: Vec::new(),
            references: Vec::new(),
            group: None,
            constructs: Default::default(),
            diagnostics: Vec::new(),
            facade: None,
            included: Rc::default(),
            told: Rc::default(),
            imported: Rc::default(),
        }
    }

    /// Needs the conditions decided and a pending state for each resource.
    pub(super) fn finish(&mut self, budget: &Budget, nest: &mut Nest) {
        let template = self.template.clone();
        for (index, resource) in template.resources.values().enumerate() {
            self.resources[index].enabled =
                self.run(budget, Reach::Evaluation, |evaluator| is_on(evaluator, resource.condition()));
        }
        for output in template.outputs.values() {
            let enabled = self.run(budget, Reach::Evaluation, |evaluator| is_on(evaluator, output.condition.as_ref()));
            self.outputs.push(OutputState { enabled, value: Value::NULL });
        }
        self.references = self.run(budget, Reach::Nothing, |evaluator| {
            let mut states = Vec::with_capacity(template.references.len());
            for run in template.references.chunk_by(|left, right| Rc::ptr_eq(&left.site.guards, &right.site.guards)) {
                let taken = are_passed(evaluator, &run[0].site.guards);
                states.extend(
                    run.iter()
                        .map(|reference| ReferenceState { target: target(evaluator, &template, reference), taken }),
                );
            }
            states
        });
        let needs = template.references.iter().zip(&self.references).filter_map(|(reference, state)| {
            match (reference.site.owner, state.target?) {
                (Item::Resource(user), Item::Resource(used))
                    if state.taken.possible() && self.resources[used].enabled.possible() =>
                {
                    Some((user, used))
                }
                _ => None,
            }
        });
        for index in prerequisites_first(self.resources.len(), needs) {
            self.evaluate_resource(index, budget);
            if self.resources[index].enabled.possible() {
                let mut problems = Vec::new();
                self.resources[index].nested = nest(self, index, &mut problems);
                self.diagnostics.append(&mut problems);
            }
        }
        self.evaluate_outputs(budget);
        if template.version.rules().checks_every_branch {
            self.check_every_branch(budget);
        }
    }

    fn run<T>(&mut self, budget: &Budget, reach: Reach, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let mut evaluator = Evaluator::new(self, budget, reach);
        let result = work(&mut evaluator);
        let mut problems = evaluator.problems;
        self.diagnostics.append(&mut problems);
        result
    }

    fn evaluate_resource(&mut self, index: usize, budget: &Budget) {
        let template = self.template.clone();
        let resource = &template.resources[index];
        let enabled = self.resources[index].enabled;
        let rules = template.version.rules();
        let reach = match enabled {
            Truth::True => Reach::Evaluation,
            _ if rules.checks_every_branch => Reach::Nothing,
            _ => Reach::Parsing,
        };
        let external = resource.field(Field::ExternalId).is_some_and(|id| {
            id.as_call().is_some_and(|call| call.function == Function::GetResource)
                || self.run(budget, Reach::Nothing, |evaluator| evaluator.value(id)).truthiness() == Truth::True
        });
        if !rules.evaluates_fields_together {
            self.diagnostics.extend(self.reads_too_early(index));
        }
        self.resources[index].external = external;
        let mut properties = Value::NULL;
        let mut metadata = Value::NULL;
        for (field, expr) in
            resource.fields.iter().filter(|(field, _)| !matches!(field, Field::Condition | Field::DependsOn))
        {
            let earlier_problems = self.diagnostics.len();
            let value = self.run(budget, reach, |evaluator| {
                evaluator.in_external = external;
                evaluator.in_metadata = *field == Field::Metadata && !rules.evaluates_fields_together;
                evaluator.value(expr)
            });
            let is_turned_off = &*self.resources[index].resolved_type == NONE_TYPE && &*resource.type_name != NONE_TYPE;
            if *field == Field::Properties && is_turned_off {
                self.excuse_discarded(expr, earlier_problems, budget);
            }
            match field {
                Field::Properties => properties = value,
                Field::Metadata => metadata = value,
                Field::DeletionPolicy | Field::UpdateReplacePolicy => {
                    self.diagnostics.extend(check_policy(template.version, &value, expr))
                }
                _ => {}
            }
        }
        let state = &mut self.resources[index];
        state.properties = if properties.is_null() { Value::map([]) } else { properties };
        state.metadata = metadata;
        if enabled == Truth::True {
            self.check_enabled_resource(index, budget);
        }
    }

    /// A type mapped to `OS::Heat::None` has its properties parsed, and waits for what they name, but never evaluates them.
    fn excuse_discarded(&mut self, properties: &Expr, first_problem: usize, budget: &Budget) {
        if self.diagnostics.len() == first_problem {
            return;
        }
        let mut parser = Evaluator::new(self, budget, Reach::Parsing);
        parser.value(properties);
        let fatal: HashSet<Span> = parser.problems.iter().map(|problem| problem.span).collect();
        for problem in &mut self.diagnostics[first_problem..] {
            let is_about_waiting = problem.is(&codes::UNDECLARED_RESOURCE) || problem.is(&codes::DISABLED_RESOURCE);
            if problem.is_error() && !is_about_waiting && !problem.is(&codes::LIMIT) && !fatal.contains(&problem.span) {
                problem.severity = Severity::Warning;
                problem.message += ", though `OS::Heat::None` never evaluates its properties";
            }
        }
    }

    /// Heat needs a deletion policy while it still parses the template, and keeps no attribute for an external id alone.
    fn reads_too_early(&self, resource: usize) -> Vec<Diagnostic> {
        let uses = self.template.references_from(Item::Resource(resource));
        let refuse = |index: usize| {
            let reference @ Reference { kind, site, .. } = &self.template.references[index];
            let attribute = |reference: &Reference| {
                (reference.target, reference.selectors().first().and_then(|name| name.constant.clone()))
            };
            let is_kept = || {
                let mut others = self.template.references.iter().filter(|other| other.site.field != Field::ExternalId);
                others.any(|other| other.kind == *kind && attribute(other) == attribute(reference))
            };
            let when = match (site.field, kind) {
                (Field::DeletionPolicy, ReferenceKind::Resource | ReferenceKind::Attribute) => Truth::True,
                (Field::ExternalId, ReferenceKind::Attribute) if !is_kept() => self.resources[resource].enabled,
                _ => Truth::False,
            };
            (when.and(self.references[index].taken) == Truth::True).then(|| {
                let message = format!("`{}` cannot be read from another resource", site.field.name());
                Diagnostic::error(&codes::STRUCTURE, site.expr.span, message)
                    .with_hint("Write it out, or use a parameter.")
            })
        };
        uses.filter_map(refuse).collect()
    }

    fn check_enabled_resource(&mut self, index: usize, budget: &Budget) {
        let template = self.template.clone();
        let resource = &template.resources[index];
        let external = self.resources[index].external;
        let name = &resource.declaration.name;
        if template.version.rules().has_plugins && name.contains('/') {
            let message = format!("Heat does not allow `/` in the name `{name}`");
            let problem = Diagnostic::error(&codes::STRUCTURE, resource.declaration.name_span, message);
            self.diagnostics.push(problem.with_hint("Rename it."));
        }
        if let Some(parameter) = template.parameters.get(name) {
            let problem = Diagnostic::error(
                &codes::STRUCTURE,
                resource.declaration.name_span,
                format!("`{name}` is the name of both a resource and a parameter"),
            );
            self.diagnostics.push(
                problem.with_hint("Rename one of them.").with_related(parameter.declaration.name_span, "The parameter"),
            );
        }
        for written in resource.field(Field::DependsOn).map_or(&[][..], Expr::items) {
            match written.as_str().and_then(|name| template.resources.get_index_of(name)) {
                _ if external => {
                    let problem = Diagnostic::error(
                        &codes::STRUCTURE,
                        written.span,
                        "A resource with `external_id` cannot have `depends_on`",
                    );
                    self.diagnostics.push(problem.with_hint("It exists already, so it waits for nothing."));
                }
                None => {
                    let name = written.constant.clone().unwrap_or_default();
                    self.run(budget, Reach::Evaluation, |evaluator| {
                        evaluator.undeclared(ReferenceKind::DependsOn, &name, written)
                    });
                }
                Some(_) if template.version.rules().skips_disabled_prerequisites => {}
                Some(other) if !self.resources[other].enabled.possible() => {
                    self.diagnostics.push(template.disabled(other, written.span))
                }
                Some(_) => {}
            }
        }
        if !external {
            self.diagnostics.extend(properties::check_value_resource(resource, &self.resources[index]));
        }
    }

    fn evaluate_outputs(&mut self, budget: &Budget) {
        for (index, output) in self.template.clone().outputs.values().enumerate() {
            let enabled = self.outputs[index].enabled;
            let reach = if enabled == Truth::True { Reach::Evaluation } else { Reach::Nothing };
            if enabled.possible() {
                let value = self.run(budget, reach, |evaluator| {
                    evaluator.in_output = true;
                    if let Some(export) = &output.export {
                        evaluator.value(export);
                    }
                    evaluator.value(&output.value)
                });
                self.outputs[index].value = if enabled == Truth::True {
                    value
                } else {
                    Value::unknown(format_args!("{} or null", value.preview(80)))
                };
            }
        }
    }

    /// AWS checks names and forms on every branch, taken or not. Repeats are dropped later.
    fn check_every_branch(&mut self, budget: &Budget) {
        let template = self.template.clone();
        self.run(budget, Reach::Evaluation, |evaluator| {
            evaluator
                .problems
                .extend(template.faulty_calls.iter().filter_map(|site| site.expr.as_call()?.fault.as_deref().cloned()));
            for reference in template.references.iter().filter(|reference| reference.target.is_none()) {
                let is_pseudo = |name: &&Value| {
                    name.as_str().is_some_and(|name| template.version.pseudo_parameters().contains(&name))
                };
                if let Some(name) = reference.name.constant.as_ref().filter(|name| !is_pseudo(name)) {
                    let kind = if reference.kind == ReferenceKind::Attribute {
                        ReferenceKind::Resource
                    } else {
                        reference.kind
                    };
                    evaluator.undeclared(kind, name, &reference.name);
                }
            }
        });
    }
}

fn is_on(evaluator: &mut Evaluator, condition: Option<&Expr>) -> Truth {
    condition.map_or(Truth::True, |condition| evaluator.truth(condition))
}

fn are_passed(evaluator: &mut Evaluator, guards: &[Guard]) -> Truth {
    Truth::all(guards.iter().map(|guard| {
        let truth = evaluator.truth(&guard.condition);
        if guard.branch { truth } else { !truth }
    }))
}

fn target(evaluator: &mut Evaluator, template: &Template, reference: &Reference) -> Option<Item> {
    reference.target.or_else(|| {
        let computed = evaluator.value(reference.name.as_call().map(|_| &reference.name)?);
        let name = computed.as_list().map_or(Some(&computed), <[Value]>::first)?.as_str()?;
        match template.find(reference.kind, name) {
            None if template.version.rules().evaluates_every_argument => template.find(ReferenceKind::Resource, name),
            found => found,
        }
    })
}

fn check_policy(version: Version, policy: &Value, written: &Expr) -> Option<Diagnostic> {
    let allowed = version.deletion_policies();
    let valid = policy.is_null() || policy.is_unknown() || policy.as_str().is_some_and(|name| allowed.contains(&name));
    (!valid).then(|| {
        let problem = Diagnostic::error(
            &codes::STRUCTURE,
            written.span,
            format!("{} is not a deletion policy", policy.preview(40)),
        );
        problem
            .with_hint(format!("Use one of: {}.", allowed.join(", ")))
            .suggesting(written.as_str().unwrap_or_default(), allowed)
    })
}
