//! A judged tree as rows, causes and savings. Every text that leaves here has passed the mask.

use super::critical::NeedlessWait;
use super::diagnosis::{Cause, Input, Place, Row, Saving, State, Undo};
use super::reason::says_nothing;
use super::time::Time;
use super::tree::{ROOT, Tree};
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::source::Span;
use crate::template::{Item, Resource};
use crate::value::Value;

/// Characters shown of one value.
const VALUE_LENGTH: usize = 200;

pub struct Describer<'a> {
    tree: &'a Tree<'a>,
    analysis: Option<&'a Analysis>,
    origin: Option<Time>,
    /// By node.
    pub paths: Vec<String>,
}

impl<'a> Describer<'a> {
    pub fn new(tree: &'a Tree<'a>, analysis: Option<&'a Analysis>, origin: Option<Time>) -> Self {
        let mut describer = Self { tree, analysis, origin, paths: vec![String::new()] };
        for (index, node) in tree.nodes.iter().enumerate().skip(1) {
            let name = describer.name(index);
            let path = if node.holder == ROOT { name } else { [&describer.paths[node.holder], "/", &name].concat() };
            describer.paths.push(path);
        }
        describer
    }

    pub fn mask(&self, text: &str) -> String {
        self.analysis.map_or_else(|| text.to_owned(), |analysis| analysis.secrets.mask(text))
    }

    fn name(&self, node: usize) -> String {
        let node = &self.tree.nodes[node];
        if node.resource.is_some() { node.name.clone() } else { self.mask(&node.name) }
    }

    pub fn reason(&self, reason: &str) -> String {
        if says_nothing(reason) {
            return String::new();
        }
        self.analysis.map_or_else(|| reason.to_owned(), |analysis| analysis.secrets.mask_reason(reason))
    }

    fn resource_type(&self, node: usize) -> String {
        match self.tree.declared(node) {
            Some((stack, index)) => self.mask(&stack.template.resources[index].type_name),
            None => self.mask(self.tree.nodes[node].resource_type),
        }
    }

    pub fn rows(&self, critical_path: &[usize]) -> Vec<Row> {
        let nodes = &self.tree.nodes;
        let mut is_critical = vec![false; nodes.len()];
        for node in critical_path {
            is_critical[*node] = true;
        }
        let mut rows = Vec::new();
        let mut pending = vec![ROOT];
        while let Some(index) = pending.pop() {
            let mut children = nodes[index].children.clone();
            children.sort_by_cached_key(|child| {
                let node = &nodes[*child];
                let has_events = !node.work.is_empty() && !node.is_listed;
                // The rest keep the template's order.
                if has_events { node.work.first } else { usize::MAX / 2 + node.resource.unwrap_or(nodes.len() + child) }
            });
            pending.extend(children.iter().rev());
            if index != ROOT {
                rows.push(self.row(index, is_critical[index]));
            }
        }
        rows
    }

    fn row(&self, index: usize, is_critical: bool) -> Row {
        let node = &self.tree.nodes[index];
        let offset = |time: Option<Time>| Some(time?.since(self.origin?));
        let declared = self.tree.declared(index);
        let mut undo = None;
        if !node.undo.is_empty() {
            undo = Some(Undo {
                status: node.undo.status.into(),
                reason: self.reason(node.undo.reason),
                start: offset(node.undo.start),
                end: offset(node.undo.end),
            });
        }
        let blockers = if node.state == State::Blocked { &node.causes[..] } else { &[] };
        Row {
            path: self.paths[index].clone(),
            depth: node.depth - 1,
            title: declared.map_or_else(|| self.name(index), |(stack, at)| stack.title(Item::Resource(at)).to_string()),
            resource_type: self.resource_type(index),
            state: node.state,
            status: node.work.status.into(),
            reason: self.reason(node.work.reason),
            start: offset(node.work.start),
            end: offset(node.work.end),
            started: node.work.start.map(Time::text),
            ended: node.work.end.map(Time::text),
            undo,
            blocked_by: blockers.iter().map(|cause| self.paths[*cause].clone()).collect(),
            is_critical,
            is_holder: !node.children.is_empty(),
            in_template: declared.is_some() && !node.is_stood_in_for,
        }
    }

    pub fn cause(&self, index: usize) -> Cause {
        let node = &self.tree.nodes[index];
        let mut cause = Cause {
            path: self.paths[index].clone(),
            resource_type: self.resource_type(index),
            status: node.work.status.into(),
            reason: self.reason(node.work.reason),
            place: None,
            inputs: Vec::new(),
        };
        // What has no text of its own is shown at the nearest holder that has.
        cause.place = self.tree.upwards(index).find_map(|above| {
            let (stack, at) = self.tree.declared(above)?;
            let resource = &stack.template.resources[at];
            let property = if above == index { named_property(resource, node.work.reason) } else { None };
            let span = property.unwrap_or(resource.declaration.name_span);
            if stack.group.is_some() || span.range().is_empty() { None } else { self.place(span) }
        });
        // Another member's values would mislead.
        if let Some((stack, at)) = self.tree.declared(index)
            && !node.is_stood_in_for
        {
            for (name, value) in stack.resources[at].properties.as_map().into_iter().flatten() {
                cause.inputs.push(self.input(name, value, false));
            }
            for parameter in parameters_behind(stack, at) {
                let name = &stack.template.declaration(Item::Parameter(parameter)).name;
                cause.inputs.push(self.input(name, &stack.parameters[parameter].value, true));
            }
        }
        cause
    }

    fn input(&self, name: &str, value: &Value, is_parameter: bool) -> Input {
        Input { name: self.mask(name), value: self.mask(&value.preview(VALUE_LENGTH)), is_parameter }
    }

    pub fn saving(&self, wait: &NeedlessWait) -> Saving {
        Saving {
            dependent: self.paths[wait.dependent].clone(),
            prerequisite: self.paths[wait.prerequisite].clone(),
            milliseconds: wait.milliseconds,
            place: self.place(wait.span),
        }
    }

    fn place(&self, span: Span) -> Option<Place> {
        let file = self.analysis?.files.get(span.file)?;
        let position = file.position(span.start);
        Some(Place {
            file: file.path.to_string(),
            line: position.line as usize,
            column: position.column as usize,
            span,
        })
    }
}

/// Those that a resource reads on the branches taken, and those that chose the branches.
fn parameters_behind(stack: &Stack, resource: usize) -> Vec<usize> {
    let mut is_read = vec![false; stack.parameters.len()];
    let mut is_asked = vec![false; stack.conditions.len()];
    let mut pending = vec![Item::Resource(resource)];
    while let Some(item) = pending.pop() {
        let references = &stack.references[stack.template.references_from(item)];
        for target in references.iter().filter(|state| state.taken.possible()).filter_map(|state| state.target) {
            match target {
                Item::Parameter(parameter) => is_read[parameter] = true,
                Item::Condition(condition) if !is_asked[condition] => {
                    is_asked[condition] = true;
                    pending.push(target);
                }
                _ => {}
            }
        }
    }
    (0..is_read.len()).filter(|parameter| is_read[*parameter]).collect()
}

/// Heat says `resources.server.properties.flavor`, and AWS `#/BucketName`.
fn named_property(resource: &Resource, reason: &str) -> Option<Span> {
    let (_, rest) = reason.split_once(".properties.").or(reason.split_once("#/"))?;
    let name = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()?;
    Some(resource.properties()?.entry(name)?.key_span)
}
