//! The sections of a template, with the structure that the engine demands of them.

use std::rc::Rc;

use super::calls::Place;
use super::{Assertion, Condition, Declaration, Expr, Field, Output, Resource, Template, read_parameters};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::{Dialect, Version, detect};
use crate::expand::{Deployment, Expansion, MACRO_CALL, calls_unknown_macro, expand};
use crate::source::{File, HashSet, Named, Span, Text};
use crate::value::Value;
use crate::yaml::{self, Entry, Node};

pub(super) struct Reader<'a> {
    pub file: &'a File,
    pub version: Version,
    /// `Ref` means a resource if one has the name, and a parameter otherwise.
    pub resource_names: HashSet<Text>,
    /// Someone's own macro may give meaning to keys that the engine alone would refuse.
    pub has_macros: bool,
    pub deployment: Option<Rc<Deployment>>,
    pub problems: Vec<Diagnostic>,
}

/// How a file's text reaches the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reading {
    /// `None` chooses by the contents.
    pub dialect: Option<Dialect>,
    /// The OpenStack client trims each file of a project, so a block of text at the very end loses its line break.
    pub trimmed: bool,
}

impl Reading {
    pub fn in_project(dialect: Dialect) -> Self {
        Self { dialect: Some(dialect), trimmed: dialect.rules().has_plugins }
    }
}

/// Each field's key in HOT and in CloudFormation.
const RESOURCE_FIELDS: &[(Field, &str, &str)] = &[
    (Field::Properties, "properties", "Properties"),
    (Field::Metadata, "metadata", "Metadata"),
    (Field::DependsOn, "depends_on", "DependsOn"),
    (Field::Condition, "condition", "Condition"),
    (Field::DeletionPolicy, "deletion_policy", "DeletionPolicy"),
    (Field::UpdatePolicy, "update_policy", "UpdatePolicy"),
    (Field::UpdateReplacePolicy, "", "UpdateReplacePolicy"),
    (Field::CreationPolicy, "", "CreationPolicy"),
    (Field::ExternalId, "external_id", ""),
];

/// The keys that SAM adds to a template, and to a resource.
const SAM_SECTIONS: &[&str] = &["Globals"];
const SAM_RESOURCE_KEYS: &[&str] = &["Connectors", "IgnoreGlobals"];

impl Template {
    /// Fails, with the reasons, only if the YAML is broken or the file is no template.
    /// `loop_values` overrides the defaults of the parameters that `Fn::ForEach` loops over.
    pub fn of_document(
        file: &Rc<File>,
        yaml::Document { root, short_tags, diagnostics: mut problems, .. }: yaml::Document,
        dialect: Option<Dialect>,
        loop_values: &Named<Value>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let Some(tree) = root else { return Err(problems) };
        let Some(version) = detect::version(&tree, dialect, &mut problems) else { return Err(problems) };
        let mut template = Self::empty(file, version, tree);
        if version.rules().has_transforms {
            template.expansion = expand(&mut template.tree, &file.text, loop_values, &mut problems);
        }
        if !version.rules().reads_short_tags {
            problems.extend(short_tags.into_iter().map(|span| {
                Diagnostic::error(&codes::SYNTAX, span, "Heat does not read short tags").with_hint(
                    "Write the function as a map, such as `{Ref: name}`, or put text that starts with `!` in quotes. For an AWS template, choose the AWS dialect.",
                )
            }));
        }
        let has_macros = template.expansion.has_unknown_macro();
        let deployment = template.expansion.sam.clone();
        let mut reader = Reader { file, version, resource_names: HashSet::default(), has_macros, deployment, problems };
        reader.read_sections(&mut template);
        template.diagnostics = reader.problems;
        template.collect_references();
        Ok(template)
    }

    pub(super) fn empty(file: &Rc<File>, version: Version, tree: Node) -> Self {
        Self {
            file: file.clone(),
            tree,
            version,
            description: None,
            expansion: Expansion::default(),
            parameters: Named::default(),
            groups: Vec::new(),
            mappings: Value::NULL,
            conditions: Named::default(),
            resources: Named::default(),
            outputs: Named::default(),
            assertions: Vec::new(),
            references: Vec::new(),
            written_names: Vec::new(),
            faulty_calls: Vec::new(),
            included_paths: Vec::new(),
            reads_facade: false,
            first_extension: None,
            is_outline: false,
            diagnostics: Vec::new(),
        }
    }
}

fn with_sam(template: &Template, keys: &[&'static str], added: &[&'static str]) -> Vec<&'static str> {
    if template.expansion.uses_sam() { [keys, added].concat() } else { keys.to_vec() }
}

pub(super) fn declaration(entry: &Entry<Node>) -> Declaration {
    Declaration { name: entry.key.clone(), name_span: entry.key_span, span: entry.span() }
}

pub(super) fn text_at(node: &Node, key: &str) -> Option<Text> {
    node.get(key)?.as_text().cloned()
}

impl Reader<'_> {
    fn read_sections(&mut self, template: &mut Template) {
        let tree = template.tree.clone();
        let version = self.version;
        self.check_keys(&tree, &with_sam(template, version.sections(), SAM_SECTIONS), "a section", Severity::Error);
        let resources = self.section(&tree, "resources", "Resources");
        self.resource_names = match &self.deployment {
            Some(deployment) => deployment.resources.iter().map(|deployed| deployed.entry.key.clone()).collect(),
            None => resources.iter().map(|entry| entry.key.clone()).collect(),
        };
        template.description = text_at(&tree, version.word("description", "Description"));
        if !version.is_hot() {
            template.mappings = tree.get("Mappings").map(Node::to_value).unwrap_or_default();
        }
        template.parameters = self.each(&tree, "parameters", "Parameters", Self::parameter);
        read_parameters::apply_console_labels(&tree, &mut template.parameters);
        template.groups = self.groups(&tree, &template.parameters);
        if version.has_conditions() {
            template.conditions = self.each(&tree, "conditions", "Conditions", Self::condition);
        }
        let keys = with_sam(template, version.resource_keys(), SAM_RESOURCE_KEYS);
        template.resources =
            resources.into_iter().map(|entry| (entry.key.clone(), self.resource(entry, &keys))).collect();
        if let Some(deployment) = self.deployment.clone() {
            self.read_deployed(template, &deployment, &keys);
        }
        template.outputs = self.each(&tree, "outputs", "Outputs", Self::output);
        if version.sections().contains(&"Rules") {
            template.assertions =
                self.section(&tree, "", "Rules").into_iter().flat_map(|rule| self.assertions(rule)).collect();
        }
        let place = tree.get("Transform").map_or(Span { end: tree.span.start, ..tree.span }, |node| node.span);
        self.problems.extend(template.expansion.unexpanded_transforms().map(|name| {
            let message = format!("The `{name}` transform is not expanded: resources are drawn as written");
            Diagnostic::note(&codes::TRANSFORM, place, message)
        }));
    }

    /// Whether a macro is called on this map, so that it may get more keys.
    fn is_open(&self, node: &Node) -> bool {
        self.has_macros || (self.version.rules().has_transforms && node.get(MACRO_CALL).is_some())
    }

    fn is_macro_call(&self, key: &str) -> bool {
        key == MACRO_CALL && self.version.rules().has_transforms
    }

    fn each<T>(
        &mut self,
        tree: &Node,
        hot: &'static str,
        cfn: &'static str,
        read: fn(&mut Self, &Entry<Node>) -> T,
    ) -> Named<T> {
        self.section(tree, hot, cfn).into_iter().map(|entry| (entry.key.clone(), read(self, entry))).collect()
    }

    fn section<'n>(&mut self, tree: &'n Node, hot: &'static str, cfn: &'static str) -> Vec<&'n Entry<Node>> {
        let Some(section) = tree.entry(self.version.word(hot, cfn)) else { return Vec::new() };
        // Heat takes any other empty section for an absent one.
        if hot == "conditions" || !section.value.is_empty() {
            self.expect(section.value.as_map().is_some(), section, "a map");
        }
        section.value.entries().iter().filter(|entry| !self.is_macro_call(&entry.key)).collect()
    }

    /// Reports an entry whose value has the wrong shape. Returns `holds`.
    pub fn expect(&mut self, holds: bool, entry: &Entry<Node>, shape: &str) -> bool {
        if !holds {
            let found = if entry.value.is_null() { "empty" } else { entry.value.kind_name() };
            let message = format!("`{}` must be {shape}, but is {found}", entry.key);
            let hint = if entry.value.is_null() {
                "Fill it in, check the indentation of the lines below it, or remove it.".into()
            } else {
                format!("Write {shape} here.")
            };
            self.problems.push(Diagnostic::error(&codes::STRUCTURE, entry.key_span, message).with_hint(hint));
        }
        holds
    }

    /// The entry that a definition must have. Its absence is reported.
    pub fn required<'n>(
        &mut self,
        definition: &'n Entry<Node>,
        hot: &'static str,
        cfn: &'static str,
    ) -> Option<&'n Entry<Node>> {
        let key = self.version.word(hot, cfn);
        let found = definition.value.entry(key);
        if found.is_none()
            && self.expect(definition.value.as_map().is_some(), definition, &format!("a map with `{key}`"))
            && !self.is_open(&definition.value)
        {
            let problem = Diagnostic::error(
                &codes::STRUCTURE,
                definition.key_span,
                format!("`{}` has no `{key}`", definition.key),
            );
            self.problems.push(problem.with_hint(format!("Add `{key}:` under it.")));
        }
        found
    }

    pub fn check_keys(&mut self, node: &Node, allowed: &[&str], role: &str, severity: Severity) {
        if self.has_macros || (self.version.rules().has_transforms && calls_unknown_macro(node)) {
            return;
        }
        for entry in node.entries() {
            if allowed.contains(&&*entry.key) || self.is_macro_call(&entry.key) {
                continue;
            }
            let newest = self.version.newest();
            let in_newer = [newest.sections(), newest.resource_keys(), newest.parameter_keys()]
                .iter()
                .zip([self.version.sections(), self.version.resource_keys(), self.version.parameter_keys()])
                .any(|(newer, own)| newer.contains(&&*entry.key) && !own.contains(&&*entry.key));
            let message =
                format!("`{}` is not {role}{}", entry.key, if in_newer { " in this template version" } else { "" });
            let hint = if in_newer {
                format!("Use a newer version, such as `{}: {}`.", newest.key(), newest.date())
            } else {
                format!("Allowed here: {}.", allowed.join(", "))
            };
            let problem = Diagnostic::new(severity, &codes::UNKNOWN_KEY, entry.key_span, message).with_hint(hint);
            self.problems.push(if in_newer { problem } else { problem.suggesting(&entry.key, allowed) });
        }
    }

    pub fn condition(&mut self, entry: &Entry<Node>) -> Condition {
        let expr = self.expr(&entry.value, Place::Condition);
        if expr.as_call().is_none() && expr.constant.as_ref().and_then(Value::as_bool).is_none() {
            let message = format!(
                "The condition `{}` must be true, false or a condition function, but is {}",
                entry.key,
                entry.value.kind_name()
            );
            let functions = self.version.word("equals, not, and, or", "Fn::Equals, Fn::Not, Fn::And, Fn::Or");
            self.problems.push(
                Diagnostic::error(&codes::INVALID_CONDITION, expr.span, message)
                    .with_hint(format!("Use one of: {functions}.")),
            );
            return Condition {
                declaration: declaration(entry),
                expr: Expr::literal(expr.span, Value::unknown("invalid")),
            };
        }
        Condition { declaration: declaration(entry), expr }
    }

    pub fn resource(&mut self, entry: &Entry<Node>, keys: &[&str]) -> Resource {
        let version = self.version;
        let is_lenient = matches!(version, Version::HeatCfn | Version::HeatAws);
        let severity = if is_lenient { Severity::Warning } else { Severity::Error };
        self.check_keys(&entry.value, keys, "a key of a resource", severity);
        let type_entry = self.required(entry, "type", "Type");
        let type_name = type_entry.and_then(|written| {
            let name = written.value.as_text().filter(|name| !name.is_empty());
            self.expect(name.is_some(), written, version.rules().type_wanted);
            name.cloned()
        });
        if let Some(description) = entry.value.entry(version.word("description", "Description")) {
            self.expect(description.value.as_text().is_some(), description, "a string");
        }
        let fields = entry.value.entries().iter().filter(|field| keys.contains(&&*field.key)).filter_map(|written| {
            let (field, ..) = RESOURCE_FIELDS.iter().find(|(_, hot, cfn)| version.word(hot, cfn) == &*written.key)?;
            Some((*field, self.resource_field(*field, written)?))
        });
        Resource {
            declaration: declaration(entry),
            type_name: type_name.unwrap_or_default(),
            type_span: type_entry.map_or(entry.key_span, |written| written.value.span),
            fields: fields.collect(),
            origin: None,
        }
    }

    fn resource_field(&mut self, field: Field, written: &Entry<Node>) -> Option<Expr> {
        let node = &written.value;
        if field == Field::DependsOn {
            let names = node.one_or_many();
            self.expect(
                names.iter().all(|name| name.as_text().is_some()),
                written,
                "a resource's name or a list of names",
            );
            let literals = names.iter().filter(|name| name.as_text().is_some()).map(|name| {
                let generated =
                    name.as_str().and_then(|written| self.generated_name(written).filter(|_| !written.contains('.')));
                Expr::literal(name.span, generated.map_or_else(|| name.to_value(), |meant| meant.clone().into()))
            });
            return Some(Expr::list(node.span, literals.collect()));
        }
        let expr = if field == Field::Condition { self.operand(node) } else { self.expr(node, Place::Value) };
        let (fits, shape) = match field {
            Field::Condition => (expr.constant.as_ref().and_then(Value::as_bool).is_some(), "a condition"),
            Field::DeletionPolicy | Field::UpdateReplacePolicy | Field::ExternalId => {
                (node.as_text().is_some(), "a string")
            }
            _ if self.version.rules().takes_empty_fields && (node.is_null() || field == Field::Metadata) => (true, ""),
            _ => (node.as_map().is_some(), "a map"),
        };
        self.expect(fits || expr.as_call().is_some(), written, shape).then_some(expr)
    }

    fn output(&mut self, entry: &Entry<Node>) -> Output {
        let version = self.version;
        let node = &entry.value;
        let severity = if version.rules().refuses_stray_output_keys { Severity::Error } else { Severity::Warning };
        self.check_keys(node, version.output_keys(), "a key of an output", severity);
        let value = self.required(entry, "value", "Value").map(|value| self.expr(&value.value, Place::Value));
        let known = |key: &str| if version.output_keys().contains(&key) { node.get(key) } else { None };
        let condition = known(version.word("condition", "Condition"));
        let export = known("Export");
        Output {
            declaration: declaration(entry),
            description: text_at(node, version.word("description", "Description")),
            value: value.unwrap_or_else(|| Expr::literal(entry.key_span, Value::NULL)),
            condition: condition.map(|condition| self.operand(condition)),
            export: export.map(|export| self.expr(export, Place::Value)),
        }
    }

    fn assertions(&mut self, rule: &Entry<Node>) -> Vec<Assertion> {
        let condition = rule.value.get("RuleCondition").map(|node| self.operand(node));
        let written = self.required(rule, "", "Assertions").and_then(|entry| entry.value.as_list()).unwrap_or_default();
        let read = |node: &Node| {
            let test = self.operand(node.get("Assert")?);
            let description = text_at(node, "AssertDescription");
            Some(Assertion { declaration: declaration(rule), condition: condition.clone(), test, description })
        };
        written.iter().filter_map(read).collect()
    }
}
