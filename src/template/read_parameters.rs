//! Parameter declarations, their constraints and their groups.

use super::read::{Reader, declaration, text_at};
use super::{Constraint, Parameter, ParameterGroup, Rule};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::{ParameterType, Release, Version};
use crate::pattern;
use crate::source::{HashSet, Named, Span, Text};
use crate::value::python;
use crate::yaml::{Entry, Node};

/// In the order that Heat looks for them: only the first in a constraint counts.
const CONSTRAINT_KEYS: &[&str] =
    &["modulo", "range", "length", "allowed_values", "allowed_pattern", "custom_constraint", "description"];

impl Reader<'_> {
    fn refuse(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.problems.push(Diagnostic::error(&codes::PARAMETER_DEFINITION, span, message).with_hint(hint));
    }

    pub fn parameter(&mut self, entry: &Entry<Node>) -> Parameter {
        let version = self.version;
        let node = &entry.value;
        self.check_keys(node, version.parameter_keys(), "a key of a parameter", Severity::Error);
        if let Some(tags) = node.entry("tags") {
            self.expect(tags.value.as_list().is_some(), tags, "a list");
        }
        let written_type = self.required(entry, "type", "Type").map(|written| &written.value);
        let kind = written_type.and_then(|written| self.parameter_type(written));
        let flag = |key| node.get(key).is_some_and(|flag| !flag.is_empty());
        let no_echo =
            node.get("NoEcho").is_some_and(|flag| python::text(&flag.to_value()).eq_ignore_ascii_case("true"));
        let hidden = flag("hidden") || no_echo;
        let default = node.get(version.word("default", "Default")).filter(|default| !default.is_null());
        let mut constraints = if version.is_hot() { self.hot_constraints(node) } else { self.cfn_constraints(node) };
        constraints.retain(|constraint| kind.is_some_and(|kind| self.constraint_suits(constraint, kind)));
        let mut parameter = Parameter {
            declaration: declaration(entry),
            kind: kind.unwrap_or(ParameterType::String),
            type_name: written_type.and_then(Node::as_text).cloned().unwrap_or_default(),
            label: text_at(node, version.word("label", "Label")),
            description: text_at(node, version.word("description", "Description")),
            default: default.map(|default| (default.to_value(), default.span)),
            hidden: false,
            hidden_by_child: false,
            immutable: flag("immutable"),
            constraints,
        };
        if hidden {
            parameter.hide();
        }
        parameter
    }

    fn parameter_type(&mut self, written: &Node) -> Option<ParameterType> {
        let name = written.as_str().unwrap_or_default();
        let kind = self.version.parameter_type(name);
        if kind.is_none() {
            let names: Vec<&str> = self.version.parameter_types().iter().map(|(_, spelling)| *spelling).collect();
            let message = format!("{} is not a parameter type", written.to_value().preview(40));
            let problem = Diagnostic::error(&codes::PARAMETER_DEFINITION, written.span, message);
            self.problems.push(problem.with_hint(format!("Use one of: {}.", names.join(", "))).suggesting(name, names));
        }
        kind
    }

    fn constraint_suits(&mut self, constraint: &Constraint, kind: ParameterType) -> bool {
        use ParameterType::{Json, List, Number, String};
        let (suits, types) = match constraint.rule {
            Rule::Range { .. } | Rule::Modulo { .. } => (kind == Number, "numbers"),
            Rule::Length { .. } => (matches!(kind, String | List | Json), "strings, lists and JSON"),
            Rule::AllowedPattern(_) => {
                (kind == String || (kind == List && self.version.rules().scalars_are_text), "strings")
            }
            Rule::AllowedValues(_) | Rule::Custom(_) => (kind != Json, "every type but JSON"),
        };
        if !suits && self.version.rules().refuses_unsuited_constraints {
            self.refuse(
                constraint.span,
                "This constraint does not apply to the parameter's type",
                format!("It applies to {types}."),
            );
        }
        suits
    }

    fn hot_constraints(&mut self, parameter: &Node) -> Vec<Constraint> {
        let Some(written) = parameter.entry("constraints").filter(|entry| !entry.value.is_null()) else {
            return Vec::new();
        };
        self.expect(written.value.as_list().is_some(), written, "a list");
        written.value.as_list().unwrap_or_default().iter().filter_map(|node| self.hot_constraint(node)).collect()
    }

    fn hot_constraint(&mut self, node: &Node) -> Option<Constraint> {
        self.check_keys(node, CONSTRAINT_KEYS, "a constraint", Severity::Error);
        let kinds = &CONSTRAINT_KEYS[usize::from(!self.version.since(Release::Ocata))..CONSTRAINT_KEYS.len() - 1];
        let Some(entry) = kinds.iter().find_map(|key| node.entry(key)) else {
            if node.entries().iter().all(|entry| CONSTRAINT_KEYS.contains(&&*entry.key)) {
                self.refuse(
                    node.span,
                    "This item holds no constraint that this template version has",
                    format!("Give it one of: {}.", kinds.join(", ")),
                );
            }
            return None;
        };
        let rule = match &*entry.key {
            "allowed_values" => self.allowed_values(entry)?,
            "allowed_pattern" => self.allowed_pattern(entry)?,
            "custom_constraint" => Rule::Custom(entry.value.as_text()?.clone()),
            _ if !self.expect(entry.value.as_map().is_some(), entry, "a map") => return None,
            "modulo" => self.modulo(entry)?,
            key => {
                self.check_keys(&entry.value, &["min", "max"], "a bound", Severity::Error);
                self.bounds(key == "length", entry.value.entry("min"), entry.value.entry("max"), entry.span())?
            }
        };
        Some(Constraint { rule, description: text_at(node, "description"), span: entry.span() })
    }

    fn cfn_constraints(&mut self, node: &Node) -> Vec<Constraint> {
        let mut rules = Vec::new();
        for (is_length, min, max) in [(false, "MinValue", "MaxValue"), (true, "MinLength", "MaxLength")] {
            let (min, max) = (node.entry(min), node.entry(max));
            rules.extend(
                min.or(max).and_then(|first| Some((self.bounds(is_length, min, max, first.span())?, first.span()))),
            );
        }
        rules.extend(node.entry("AllowedValues").and_then(|entry| Some((self.allowed_values(entry)?, entry.span()))));
        rules.extend(node.entry("AllowedPattern").and_then(|entry| Some((self.allowed_pattern(entry)?, entry.span()))));
        let description = text_at(node, "ConstraintDescription");
        rules.into_iter().map(|(rule, span)| Constraint { rule, description: description.clone(), span }).collect()
    }

    fn allowed_values(&mut self, entry: &Entry<Node>) -> Option<Rule> {
        self.expect(entry.value.as_list().is_some(), entry, "a list");
        Some(Rule::AllowedValues(entry.value.as_list()?.iter().map(Node::to_value).collect()))
    }

    fn allowed_pattern(&mut self, entry: &Entry<Node>) -> Option<Rule> {
        self.expect(entry.value.as_text().is_some(), entry, "a string");
        if !self.version.rules().has_java_patterns
            && let Some(fault) = entry.value.as_str().and_then(pattern::fault)
        {
            self.refuse(entry.value.span, format!("This is not a regular expression: {fault}"), "Mend the pattern.");
            return None;
        }
        Some(Rule::AllowedPattern(entry.value.as_text()?.clone()))
    }

    fn number(&mut self, entry: Option<&Entry<Node>>, whole: bool) -> Option<f64> {
        let entry = entry.filter(|entry| !entry.value.is_null())?;
        let number = python::to_number(&entry.value.to_value());
        let fits =
            number.as_ref().is_some_and(|number| !whole || number.as_int().is_some() || number.as_bool().is_some());
        self.expect(fits, entry, if whole { "a whole number" } else { "a number" });
        number?.as_number()
    }

    fn bounds(
        &mut self,
        is_length: bool,
        min: Option<&Entry<Node>>,
        max: Option<&Entry<Node>>,
        span: Span,
    ) -> Option<Rule> {
        if [min, max].into_iter().flatten().all(|bound| bound.value.is_null()) {
            self.refuse(span, "This constraint has no bound", "Give it a minimum, a maximum or both.");
            return None;
        }
        let (min, max) = (self.number(min, is_length), self.number(max, is_length));
        Some(if is_length { Rule::Length { min, max } } else { Rule::Range { min, max } })
    }

    fn modulo(&mut self, entry: &Entry<Node>) -> Option<Rule> {
        self.check_keys(&entry.value, &["step", "offset"], "a key of `modulo`", Severity::Error);
        let numbers =
            self.number(entry.value.entry("step"), false).zip(self.number(entry.value.entry("offset"), false));
        let sound = |&(step, offset): &(f64, f64)| {
            step.fract() == 0.0 && offset.fract() == 0.0 && offset.abs() < step.abs() && step * offset >= 0.0
        };
        let rule = numbers.filter(sound).map(|(step, offset)| Rule::Modulo { step, offset });
        if rule.is_none() {
            self.refuse(
                entry.span(),
                "`modulo` needs a whole `step` and `offset`",
                "The offset must be nearer to zero than the step, and on the same side.",
            );
        }
        rule
    }

    pub fn groups(&mut self, tree: &Node, parameters: &Named<Parameter>) -> Vec<ParameterGroup> {
        if !self.version.is_hot() {
            return console_groups(tree).unwrap_or_default();
        }
        let Some(section) = tree.entry("parameter_groups").filter(|section| !section.value.is_empty()) else {
            return Vec::new();
        };
        self.expect(section.value.as_list().is_some(), section, "a list");
        let mut grouped = HashSet::default();
        let mut read = |node: &Node| {
            let names = node.get("parameters").and_then(Node::as_list);
            if names.is_none() {
                self.refuse(
                    node.span,
                    "This group has no list of `parameters`",
                    "List the names of its parameters under `parameters:`.",
                );
            }
            let members = members(names.unwrap_or_default());
            for (name, span) in &members {
                if !parameters.contains_key(name) && !Version::NEWEST_HOT.pseudo_parameters()[1..].contains(&&**name) {
                    let problem = Diagnostic::error(
                        &codes::UNDECLARED_PARAMETER,
                        *span,
                        format!("The grouped parameter `{name}` is not declared"),
                    );
                    self.problems.push(
                        problem
                            .with_hint("Declare it, or take it out of the group.")
                            .suggesting(name, parameters.keys()),
                    );
                } else if !grouped.insert(name.clone()) {
                    self.refuse(
                        *span,
                        format!("`{name}` is already in a group"),
                        "A parameter can be in one group only.",
                    );
                }
            }
            ParameterGroup { label: text_at(node, "label"), description: text_at(node, "description"), members }
        };
        section.value.as_list().unwrap_or_default().iter().map(&mut read).collect()
    }
}

fn members(names: &[Node]) -> Vec<(Text, Span)> {
    names.iter().map(|name| (python::text(&name.to_value()).into(), name.span)).collect()
}

/// What a template tells AWS's console, which the engine does not check.
fn for_console<'a>(tree: &'a Node, key: &str) -> Option<&'a Node> {
    tree.get("Metadata")?.get("AWS::CloudFormation::Interface")?.get(key)
}

pub(super) fn apply_console_labels(tree: &Node, parameters: &mut Named<Parameter>) {
    for entry in for_console(tree, "ParameterLabels").map_or(&[][..], Node::entries) {
        if let Some(parameter) = parameters.get_mut(&entry.key) {
            parameter.label = text_at(&entry.value, "default").or(parameter.label.take());
        }
    }
}

fn console_groups(tree: &Node) -> Option<Vec<ParameterGroup>> {
    let groups = for_console(tree, "ParameterGroups")?.as_list()?;
    let read = |node: &Node| {
        let label = node.get("Label").and_then(|label| text_at(label, "default"));
        Some(ParameterGroup { label, description: None, members: members(node.get("Parameters")?.as_list()?) })
    };
    Some(groups.iter().filter_map(read).collect())
}
