//! The JSON report: every value, edge and problem of an analysis.

use serde_json::{Map, Value as Json, json};

use super::declaration::declaration;
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::eval::Stack;
use crate::graph::{Edge, EdgeKind};
use crate::limits;
use crate::source::{Files, Span, Text};
use crate::template::Item;
use crate::value::{Data, Secrets, Value};

/// A section, a name, and the key under it.
const LEVELS_PER_STACK: usize = 3;

/// What `heatscope report` prints.
pub fn report(analysis: &Analysis, secrets: Secrets) -> Json {
    let mut writer =
        Writer { analysis, secrets, room: limits::REPORT_BYTES, declaration_room: limits::REPORT_BYTES, level: 0 };
    let mut report = match &analysis.root {
        Some(root) => writer.stack(root),
        None => json!({"parameters": {}, "conditions": {}, "resources": {}, "outputs": {}}),
    };
    report["dialect"] = analysis.root.as_ref().map(|root| root.template.version.rules().name).into();
    report["diagnostics"] =
        analysis.diagnostics.iter().map(|problem| diagnostic(problem, &analysis.files, secrets)).collect();
    report
}

/// One entry of the report's `diagnostics`.
pub fn diagnostic(problem: &Diagnostic, files: &Files, secrets: Secrets) -> Json {
    let placed = |span: Span, mut entry: Json| {
        if let Some(file) = files.get(span.file) {
            let (start, end) = (file.position(span.start), file.position(span.end));
            entry["file"] = (*file.path).into();
            for (key, number) in
                [("line", start.line), ("column", start.column), ("end_line", end.line), ("end_column", end.column)]
            {
                entry[key] = number.into();
            }
        }
        entry
    };
    let mut entry = placed(
        problem.span,
        json!({"severity": problem.severity.name(), "code": problem.code.name, "message": problem.message}),
    );
    if let Some(hint) = &problem.hint {
        entry["hint"] = hint.as_str().into();
    }
    if !problem.related.is_empty() {
        entry["related"] =
            problem.related.iter().map(|(span, message)| placed(*span, json!({"message": message}))).collect();
    }
    if !problem.stack_path.is_empty() {
        entry["stack"] = problem.stack_path.iter().map(|(name, _)| &**name).collect();
    }
    for (key, values) in [("witness", &problem.witness), ("witness_defaults", &problem.witness_defaults)] {
        if !values.is_empty() {
            entry[key] = values.iter().map(|(name, value)| (name.to_string(), value.to_json(secrets))).collect();
        }
    }
    entry
}

struct Writer<'a> {
    analysis: &'a Analysis,
    secrets: Secrets,
    /// Values and stacks are shared in memory but repeated here, so the report has a size limit of its own.
    room: usize,
    /// Apart, so that no value is left out for a description.
    declaration_room: usize,
    /// How deep the stack that is being written lies in the JSON.
    level: usize,
}

fn by_name<'a>(names: impl Iterator<Item = &'a Text>, entries: impl Iterator<Item = Json>) -> Json {
    names.map(|name| name.to_string()).zip(entries).collect::<Map<_, _>>().into()
}

impl Writer<'_> {
    fn fits(&mut self, bytes: usize) -> bool {
        self.room = self.room.saturating_sub(bytes);
        self.room > 0
    }

    /// Counts the value as it is printed, with each part on an indented line of its own.
    fn value_fits(&mut self, value: &Value, level: usize) -> bool {
        const LINE_BYTES: usize = 16;
        let line = LINE_BYTES + 2 * level;
        match value.data() {
            Data::List(items) => self.fits(2 * line) && items.iter().all(|item| self.value_fits(item, level + 1)),
            Data::Map(entries) => {
                self.fits(2 * line)
                    && entries.iter().all(|(key, item)| self.fits(key.len()) && self.value_fits(item, level + 1))
            }
            Data::Unknown(_) if value.is_secret() && self.secrets == Secrets::Revealed => {
                self.value_fits(&value.revealed(), level)
            }
            Data::Unknown(unknown) => self.fits(3 * line + unknown.text.len()),
            _ => self.fits(line + value.size()),
        }
    }

    fn value(&mut self, value: &Value) -> Json {
        if self.value_fits(value, self.level + LEVELS_PER_STACK) {
            value.to_json(self.secrets)
        } else {
            json!({"$unknown": "‹past the report's size limit›"})
        }
    }

    fn stack(&mut self, stack: &Stack) -> Json {
        let template = &stack.template;
        let graph = self.analysis.graph(stack);
        let mut incoming = vec![Vec::new(); stack.resources.len()];
        graph.edges.iter().for_each(|edge| incoming[edge.dependent].push(edge));
        let mut entry = json!({});
        for (name, value) in stack.forced_conditions() {
            entry["what_if"]["forced_conditions"][&**name] = value.into();
            entry["what_if"]["warning"] = "These are forced, so this is not what the parameters give.".into();
        }
        entry["parameters"] =
            by_name(template.parameters.keys(), (0..stack.parameters.len()).map(|index| self.parameter(stack, index)));
        entry["conditions"] =
            by_name(template.conditions.keys(), stack.conditions.iter().map(|state| state.value.decided().into()));
        entry["resources"] = by_name(
            template.resources.keys(),
            incoming.iter().enumerate().map(|(index, edges)| self.resource(stack, index, edges)),
        );
        entry["outputs"] =
            by_name(template.outputs.keys(), stack.outputs.iter().map(|state| self.holding(&state.value)));
        if let Some(group) = stack.group {
            entry["size"] = group.size.into();
        }
        entry
    }

    fn holding(&mut self, value: &Value) -> Json {
        [("value", self.value(value))].into_iter().collect()
    }

    fn parameter(&mut self, stack: &Stack, index: usize) -> Json {
        let parameter = &stack.template.parameters[index];
        let mut entry = Map::new();
        entry.insert("value".into(), self.value(&stack.parameters[index].value));
        if self.declaration_room > 0 {
            let declared = declaration(self.analysis, parameter, self.secrets);
            let bytes = declared.values().map(|field| field.to_string().len()).sum();
            self.declaration_room = self.declaration_room.saturating_sub(bytes);
            entry.extend(declared);
        }
        entry.into()
    }

    fn resource(&mut self, stack: &Stack, index: usize, edges: &[&Edge]) -> Json {
        const ENTRY_BYTES: usize = 500;
        let template = &stack.template;
        let state = &stack.resources[index];
        let name = |item| &*template.declaration(item).name;
        let has = |edge: &Edge, implicit: bool, active: bool| {
            edge.reasons
                .iter()
                .any(|reason| (reason.kind == EdgeKind::Implicit) == implicit && reason.active.possible() == active)
        };
        let prerequisites = |keep: &dyn Fn(&Edge) -> bool| -> Json {
            edges.iter().filter(|edge| keep(edge)).map(|edge| name(Item::Resource(edge.prerequisite))).collect()
        };
        let mut entry = json!({"type": *template.resources[index].type_name, "enabled": state.enabled.decided()});
        let resource = &template.resources[index];
        if !state.mapped_by.is_empty() || template.deployed_type(resource) != resource.type_name {
            entry["resolved_type"] = (*state.resolved_type).into();
        }
        if let Some(construct) = stack.constructs.get(index) {
            entry["construct"] = (*construct.path).into();
        }
        if let Some(origin) = &resource.origin {
            entry["generated_by"] = (*origin.generated_by).into();
        }
        entry["depends_on"] = prerequisites(&|edge| has(edge, false, true));
        entry["implicit_depends_on"] = prerequisites(&|edge| has(edge, true, true) && !has(edge, false, true));
        entry["inactive_depends_on"] = prerequisites(&|edge| has(edge, false, false) && !has(edge, false, true));
        entry["reads"] = stack.reads(index).into_iter().map(|parameter| name(Item::Parameter(parameter))).collect();
        entry["properties"] = self.value(&state.properties);
        if let Some(child) = state.nested.stack().filter(|child| self.fits(ENTRY_BYTES * (child.resources.len() + 1))) {
            self.level += LEVELS_PER_STACK;
            entry["stack"] = self.stack(child);
            self.level -= LEVELS_PER_STACK;
        }
        entry
    }
}
