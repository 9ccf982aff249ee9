//! Environment files, merged as `openstack stack create -e` merges them.

mod client_merge;
mod entries;
mod lists;
mod merge;
mod registry;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use merge::Strategy;
pub use registry::{Registry, Resolution, Scope, Target, is_built_in, is_template_path};

use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::Dialect;
use crate::dialect::aws::{samconfig, value_files};
use crate::dialect::heat::ENVIRONMENT_SECTIONS;
use crate::paste;
use crate::project::FileKind;
use crate::source::{File, FileId, Named, Span};
use crate::template::Parameter;
use crate::value::Value;
use crate::yaml::{Entry, Node};

#[derive(Debug, Default)]
pub struct Environment {
    pub files: Vec<FileId>,
    /// Those of the SAM CLI, which leaves out a value that the template has no parameter for.
    pub(crate) samconfigs: Vec<FileId>,
    /// For the root template only.
    pub parameters: Named<Assignments>,
    /// For every template in the tree.
    pub defaults: Named<Assignments>,
    /// Names without a value under `parameters`. Heat keeps those of the first file that has the section.
    pub empty_parameters: Named<Span>,
    /// The same under `parameter_defaults`. Each takes the default away in nested templates.
    pub empty_defaults: Named<Span>,
    pub registry: Registry,
    /// Each section that has contents, where it first has them. Heat merges later ones into that one.
    first_sections: Named<Span>,
    client_merge: client_merge::ClientMerge,
    pub diagnostics: Vec<Diagnostic>,
}

/// Every value that the files give one name in one section, earliest first. Never empty.
#[derive(Debug, PartialEq)]
pub struct Assignments {
    pub strategy: Strategy,
    pub given: Vec<Assignment>,
    /// The first file lists the name without a value.
    pub starts_empty: bool,
}

impl Assignments {
    pub fn last(&self) -> &Assignment {
        &self.given[self.given.len() - 1]
    }
}

#[derive(Debug, PartialEq)]
pub struct Assignment {
    pub value: Value,
    /// An earlier file has the same section, so Heat merges this value in, rather than take it as it is.
    pub is_merged: bool,
    pub name_span: Span,
    pub span: Span,
}

impl Environment {
    /// Later files win. AWS's parameter files are read too. `seal` hides the secrets in a value.
    /// `config_env` chooses among the environments of a samconfig.
    pub fn read(
        files: &[Rc<File>],
        root_dialect: Dialect,
        config_env: Option<&str>,
        seal: &dyn Fn(&File, &Node) -> Node,
    ) -> Self {
        let mut environment = Self { files: files.iter().map(|file| file.id).collect(), ..Self::default() };
        let mut strategies = Named::default();
        for file in files {
            if samconfig::is_samconfig(&file.path, &file.text) {
                environment.samconfigs.push(file.id);
                let entries = samconfig::read(file, config_env, &mut environment.diagnostics);
                environment.add_values(entries, &|node| seal(file, node));
                continue;
            }
            let document = paste::parse(file, ENVIRONMENT_SECTIONS);
            environment.diagnostics.extend(document.diagnostics);
            environment.diagnostics.extend(document.short_tags.into_iter().map(tag_in_values));
            let Some(tree) = document.root else { continue };
            let sections: Vec<&str> = tree.entries().iter().map(|section| &*section.key).collect();
            // `resources` may have slipped out of a registry.
            if matches!(FileKind::told_by(&sections), Some((FileKind::Template, key)) if key != "resources") {
                environment.refuse(&tree, "a template");
                continue;
            }
            let seal = |node: &Node| seal(file, node);
            let Some(entries) = value_files::read(file, &tree, root_dialect, &mut environment.diagnostics) else {
                environment.add(file, &tree, &mut strategies, &seal);
                continue;
            };
            environment.add_values(entries, &seal);
        }
        environment
    }

    fn add_values(&mut self, entries: Vec<Entry<Node>>, seal: &dyn Fn(&Node) -> Node) {
        for entry in entries {
            let sealed = Entry { value: seal(&entry.value), ..entry };
            assign(&mut self.parameters, &sealed, Strategy::Overwrite, false);
        }
    }

    fn refuse(&mut self, tree: &Node, found: &str) {
        let start = Span { end: tree.span.start, ..tree.span };
        let problem = Diagnostic::error(&codes::ENVIRONMENT, start, format!("This is {found}, not an environment"));
        self.diagnostics.push(problem.with_hint("An environment is a map with sections such as `parameter_defaults`."));
    }

    fn add(&mut self, file: &File, tree: &Node, strategies: &mut Named<Strategy>, seal: &dyn Fn(&Node) -> Node) {
        let sealed = |entry: &Entry<Node>| Entry { value: seal(&entry.value), ..entry.clone() };
        if tree.as_map().is_none() && !tree.is_null() {
            return self.refuse(tree, tree.kind_name());
        }
        self.client_merge.add(tree, &mut self.diagnostics);
        let declared = tree.get("parameter_merge_strategies");
        for section in tree.entries() {
            self.check_section(section);
            if section.value.is_empty() {
                continue;
            }
            let earlier = self.first_sections.get(&section.key).copied();
            self.first_sections.entry(section.key.clone()).or_insert(section.key_span);
            self.diagnostics.extend(lists::check(section, earlier));
            if &*section.key == "resource_registry" {
                self.registry.add(&file.path, &section.value, &mut self.diagnostics);
            }
            let (assignments, empty) = match &*section.key {
                "parameters" => (&mut self.parameters, &mut self.empty_parameters),
                "parameter_defaults" => (&mut self.defaults, &mut self.empty_defaults),
                _ => continue,
            };
            for entry in section.value.entries() {
                let strategy = merge::strategy_for(entry, declared, strategies, &mut self.diagnostics);
                assign(assignments, &sealed(&client_merge::as_received(entry)), strategy, earlier.is_some());
                if entry.value.is_null() && earlier.is_none() {
                    empty.insert(entry.key.clone(), entry.key_span);
                }
                if let Some(given) = assignments.get_mut(&entry.key) {
                    given.starts_empty = empty.contains_key(&entry.key);
                }
            }
        }
    }

    /// Whether a nested template's parameter has no default, once `parameter_defaults` is applied.
    pub fn leaves_required(&self, parameter: &Parameter) -> bool {
        let name = &parameter.declaration.name;
        !self.defaults.contains_key(name) && (parameter.default.is_none() || self.empty_defaults.contains_key(name))
    }

    fn check_section(&mut self, Entry { key, key_span, value }: &Entry<Node>) {
        let error = |message: String| Diagnostic::error(&codes::ENVIRONMENT, *key_span, message);
        let takes_list = matches!(&**key, "encrypted_param_names" | "event_sinks");
        if !ENVIRONMENT_SECTIONS.contains(&&**key) {
            let hint = if key.contains("::") {
                "Indent it under `resource_registry`.".into()
            } else {
                format!("The sections are: {}.", ENVIRONMENT_SECTIONS.join(", "))
            };
            self.diagnostics.push(
                error(format!("`{key}` is not a section of an environment"))
                    .with_hint(hint)
                    .suggesting(key, ENVIRONMENT_SECTIONS),
            );
        } else if value.is_null() {
            self.diagnostics
                .push(error(format!("Heat refuses the empty section `{key}`")).with_hint("Fill it in or remove it."));
        } else if !takes_list && !value.is_empty() && value.as_map().is_none() {
            self.diagnostics.push(
                error(format!("`{key}` must be a map, but is {}", value.kind_name()))
                    .with_hint("Write `name: value` lines under it."),
            );
        }
    }
}

fn assign(section: &mut Named<Assignments>, entry: &Entry<Node>, strategy: Strategy, is_merged: bool) {
    // Null sets nothing, and does not undo an earlier file.
    if !entry.value.is_null() {
        let assignment =
            Assignment { value: entry.value.to_value(), is_merged, name_span: entry.key_span, span: entry.value.span };
        let none_yet = Assignments { strategy, given: Vec::new(), starts_empty: false };
        section.entry(entry.key.clone()).or_insert(none_yet).given.push(assignment);
    }
}

fn tag_in_values(span: Span) -> Diagnostic {
    Diagnostic::error(&codes::SYNTAX, span, "A file of values cannot hold a YAML tag")
        .with_hint("If this is text that starts with `!`, put it in quotes.")
}
