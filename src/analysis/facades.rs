//! A template that is mapped over another meaning of its type must have that meaning's interface.

use crate::catalog::{Catalog, Kind, ResourceType};
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::{Dialect, ParameterType};
use crate::environment::{Environment, Scope, Target};
use crate::eval::Stack;
use crate::parsing::{Fetch, Parser};
use crate::source::{HashSet, Named, Span, Text};
use crate::template::{Reading, Template};
use crate::value::Truth;

struct Interface {
    name: Text,
    properties: Named<Input>,
    attributes: Vec<Text>,
}

struct Input {
    /// `None` for a property that takes anything, which no parameter can stand for.
    kind: Option<ParameterType>,
    is_required: bool,
}

impl Interface {
    fn of_template(template: &Template, environment: &Environment) -> Self {
        let mut properties = Named::default();
        for (name, parameter) in &template.parameters {
            properties.insert(
                name.clone(),
                Input { kind: Some(parameter.kind), is_required: environment.leaves_required(parameter) },
            );
        }
        Self { name: template.file.path.clone(), properties, attributes: template.outputs.keys().cloned().collect() }
    }

    fn of_built_in(facts: &ResourceType) -> Self {
        let mut properties = Named::default();
        for (name, property) in &facts.properties {
            let kind = match property.kind {
                Kind::Any => None,
                Kind::String => Some(ParameterType::String),
                Kind::Integer | Kind::Number => Some(ParameterType::Number),
                Kind::Boolean => Some(ParameterType::Boolean),
                Kind::List => Some(ParameterType::List),
                Kind::Map => Some(ParameterType::Json),
            };
            properties.insert(name.clone(), Input { kind, is_required: property.required });
        }
        let attributes = facts.attributes.keys().filter(|name| &***name != "show").cloned().collect();
        Self { name: facts.name.clone(), properties, attributes }
    }

    /// Each follows "it".
    fn shortfalls(&self, facade: &Self) -> Vec<String> {
        let mut missing = Vec::new();
        let mut mistyped = Vec::new();
        for (name, wanted) in &facade.properties {
            match self.properties.get(name) {
                None if wanted.is_required => missing.push(name),
                Some(own) if own.kind != wanted.kind => mistyped.push(name),
                _ => {}
            }
        }
        let extra =
            self.properties.iter().filter(|(name, own)| own.is_required && !facade.properties.contains_key(*name));
        let outputs = facade.attributes.iter().filter(|name| !self.attributes.contains(name));
        let findings = [
            ("has no parameter", missing),
            ("has another type for", mistyped),
            ("has no default for its own", extra.map(|(name, _)| name).collect()),
            ("has no output", outputs.collect()),
        ];
        let mut shortfalls = Vec::new();
        for (words, names) in findings {
            if !names.is_empty() {
                let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
                shortfalls.push(format!("{words} {}", names.join(", ")));
            }
        }
        shortfalls
    }
}

struct Walk<'a, 'f> {
    environment: &'a Environment,
    catalog: Option<&'a Catalog>,
    parser: &'a mut Parser,
    fetch: &'a mut Fetch<'f>,
    visited: HashSet<u64>,
    problems: Vec<Diagnostic>,
}

pub(super) fn check(
    root: &Stack,
    environment: &Environment,
    catalog: Option<&Catalog>,
    parser: &mut Parser,
    fetch: &mut Fetch,
) -> Vec<Diagnostic> {
    let mut walk = Walk { environment, catalog, parser, fetch, visited: HashSet::default(), problems: Vec::new() };
    if environment.registry.may_have_facades() {
        walk.visit(root, &environment.registry.root_scope());
    }
    walk.problems
}

impl Walk<'_, '_> {
    fn visit(&mut self, stack: &Stack, scope: &Scope) {
        if !self.visited.insert(stack.id) {
            return;
        }
        let registry = &self.environment.registry;
        for (index, child) in stack.children() {
            if stack.resources[index].enabled != Truth::True || stack.resources[index].external {
                continue;
            }
            let resource = &stack.template.resources[index];
            let name = &resource.declaration.name;
            let resolution = registry.resolve(scope, &stack.template.file.path, name, &resource.type_name);
            if resolution.target == Target::Template
                && let Some(entry) = resolution.entries.last()
            {
                let facade = registry.facade(scope, name, &resource.type_name, *entry);
                if let Some(facade) = self.interface(facade.target, &facade.name) {
                    self.compare(&child.template, &facade, *entry, resource.type_span);
                }
            }
            self.visit(child, &registry.inner_scope(scope, name, &resolution));
        }
    }

    fn interface(&mut self, target: Target, name: &str) -> Option<Interface> {
        match target {
            Target::BuiltIn => Some(Interface::of_built_in(self.catalog?.find(name)?)),
            Target::Template => {
                let template = self.parser.template(&(self.fetch)(name)?, Reading::in_project(Dialect::Heat)).ok()?;
                Some(Interface::of_template(&template, self.environment))
            }
            Target::Unmapped => None,
        }
    }

    fn compare(&mut self, template: &Template, facade: &Interface, entry: Span, used_at: Span) {
        let shortfalls = Interface::of_template(template, self.environment).shortfalls(facade);
        if shortfalls.is_empty() {
            return;
        }
        let message =
            format!("`{}` cannot stand in for `{}`: it {}", template.file.path, facade.name, shortfalls.join("; it "));
        let problem = Diagnostic::error(&codes::FACADE, entry, message)
            .with_hint("Give it the same interface, or map it to a type's name of your own.");
        self.problems.push(problem.with_related(used_at, "Used here"));
    }
}
