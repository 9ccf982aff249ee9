//! What a value is made of, one level at a time: through functions, branches, parameters and nested stacks.

use super::row::{Node, Tone};
use super::{Instance, imports, origin_text};
use crate::dialect::Function;
use crate::eval::{Origin, VALUE_TYPE};
use crate::source::Files;
use crate::template::{Call, Expr, ExprKind, Item, ReferenceKind};
use crate::value::{Truth, Value, python};

/// Where a row's value and children come from.
#[derive(Clone, Default)]
pub(super) enum Source {
    #[default]
    Nothing,
    Data(Value),
    /// The part of the expression's value at these keys.
    Expr(Instance, Expr, Vec<Value>),
    Nodes(Vec<Node>),
    /// A value, and what explains it.
    Explained(Value, Vec<Node>),
}

impl Source {
    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Nothing | Self::Nodes(_) => None,
            Self::Data(value) | Self::Explained(value, _) => Some(value.clone()),
            Self::Expr(instance, expr, keys) => select(&instance.stack.evaluate(expr), keys),
        }
    }

    pub fn children(self, files: &Files, value: Option<&Value>) -> Vec<Node> {
        let (instance, expr, keys) = match self {
            Self::Nothing => return Vec::new(),
            Self::Data(_) => return value.map(parts).unwrap_or_default(),
            Self::Nodes(nodes) | Self::Explained(_, nodes) => return nodes,
            Self::Expr(instance, expr, keys) => (instance, expr, keys),
        };
        let Some(call) = expr.as_call() else { return written_parts(&instance, &expr, value) };
        let mut nodes = Vec::new();
        let passes_on = matches!(call.function, Function::If | Function::GetParam | Function::ParameterRef);
        if let Some(value) = value.filter(|value| !passes_on && value.depth() > 0 && !value.is_unknown()) {
            nodes.push(Node::new("result", Source::Data(value.clone())));
        }
        nodes.extend(match call.function {
            _ if call.fault.is_some() => arguments(&instance, call),
            Function::GetParam | Function::ParameterRef => parameter(&instance, call, keys, files),
            Function::GetAttr => attribute(&instance, call, keys),
            Function::GetResource | Function::GetFile => computed(&instance, call),
            Function::Condition => match target(&instance, call) {
                Some(Item::Condition(index)) => definition(&instance, index),
                _ => Vec::new(),
            },
            Function::External => [imports::exports_read(&instance, expr.span), arguments(&instance, call)].concat(),
            Function::If => branches(&instance, call, keys),
            Function::And | Function::Or | Function::Not => operands(&instance, call),
            Function::MapMerge if !keys.is_empty() && call.arguments.as_list().is_some() => {
                merged(&instance, call, keys)
            }
            _ => arguments(&instance, call),
        });
        nodes
    }
}

/// `None` if the value is known to have nothing there.
fn select(value: &Value, keys: &[Value]) -> Option<Value> {
    keys.iter().try_fold(value.clone(), |value, key| match value.as_list() {
        _ if value.is_unknown() || key.is_unknown() => Some(if value.is_unknown() { value } else { key.clone() }),
        Some(items) => Some(items[python::position(python::to_int(key)?, items.len())?].clone()),
        None => value.get(key.as_str()?),
    })
}

fn dotted(name: &str, keys: &[Value]) -> String {
    keys.iter().fold(name.to_owned(), |path, key| match key.as_str() {
        Some(text) if !text.is_empty() => format!("{path}.{text}"),
        _ => format!("{path}[{}]", key.preview(40)),
    })
}

/// The row for an expression, or for the part of it at `keys`, which is followed into the text as far as it is written.
pub(super) fn expression(label: &str, instance: &Instance, mut expr: &Expr, mut keys: &[Value]) -> Node {
    while let [key, rest @ ..] = keys
        && let Some(part) = key.as_str().and_then(|key| expr.get(key))
    {
        expr = part;
        keys = rest;
    }
    let mut node = Node::new(label, Source::Expr(instance.clone(), expr.clone(), keys.to_vec())).at(expr.span);
    if let Some(call) = expr.as_call() {
        let item = target(instance, call);
        node.row.link = item.and_then(|item| instance.select(item));
        node.row.source = match item {
            Some(item) => dotted(instance.stack.title(item), &[selectors(instance, call), keys.to_vec()].concat()),
            None => dotted(call.name, keys),
        };
    }
    node
}

fn target(instance: &Instance, call: &Call) -> Option<Item> {
    let kind = match call.function {
        Function::GetParam | Function::ParameterRef => ReferenceKind::Parameter,
        Function::GetResource | Function::GetAttr => ReferenceKind::Resource,
        Function::Condition => ReferenceKind::Condition,
        _ => return None,
    };
    let name = instance.stack.evaluate(call.operands().first()?);
    instance.stack.template.find(kind, name.as_str()?)
}

fn selectors(instance: &Instance, call: &Call) -> Vec<Value> {
    call.operands().iter().skip(1).map(|selector| instance.stack.evaluate(selector)).collect()
}

fn parts(value: &Value) -> Vec<Node> {
    let entries = value.as_map().into_iter().flatten().map(|(key, part)| (key.to_string(), part.clone()));
    let items = value.items().enumerate().map(|(index, item)| (format!("[{index}]"), item));
    entries.chain(items).map(|(label, part)| Node::new(label, Source::Data(part))).collect()
}

pub(super) fn written_parts(instance: &Instance, expr: &Expr, value: Option<&Value>) -> Vec<Node> {
    match &expr.kind {
        ExprKind::Map(entries) => {
            entries.iter().map(|entry| expression(&entry.key, instance, &entry.value, &[]).at(entry.key_span)).collect()
        }
        ExprKind::List(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| expression(&format!("[{index}]"), instance, item, &[]))
            .collect(),
        _ => value.map(parts).unwrap_or_default(),
    }
}

/// The name and the keys of a look-up, where they are not written out.
fn computed(instance: &Instance, call: &Call) -> Vec<Node> {
    let operands = call.operands().iter().enumerate().filter(|(_, operand)| operand.constant.is_none());
    operands.map(|(at, operand)| expression(if at == 0 { "name" } else { "key" }, instance, operand, &[])).collect()
}

fn parameter(instance: &Instance, call: &Call, keys: Vec<Value>, files: &Files) -> Vec<Node> {
    let mut nodes = computed(instance, call);
    if let Some(Item::Parameter(index)) = target(instance, call) {
        nodes.extend(settings(instance, index, &[selectors(instance, call), keys].concat(), files));
    }
    nodes
}

/// The value that won, then those that it overrode or was merged with.
pub(super) fn settings(instance: &Instance, index: usize, keys: &[Value], files: &Files) -> Vec<Node> {
    let declared = &instance.stack.template.parameters[index];
    let state = &instance.stack.parameters[index];
    let held = |given: &Value| instance.stack.admit(declared, given).unwrap_or_else(|_| given.clone());
    let is_merged = state
        .settings
        .first()
        .is_some_and(|winner| state.value.is_known() && held(&winner.value).equals(&state.value) == Truth::False);
    let mut nodes = Vec::new();
    for (rank, setting) in state.settings.iter().enumerate() {
        let label = origin_text(files, setting);
        let part = select(&held(&setting.value), keys);
        let name = &declared.declaration.name;
        let passed = if setting.origin == Origin::Property { passed(&label, instance, name, keys) } else { None };
        let mut node = passed.unwrap_or_else(|| Node::new(label, part.clone().map_or(Source::Nothing, Source::Data)));
        node.row.span = node.row.span.or(setting.span);
        nodes.push(match rank {
            _ if part.is_none() => {
                node.noted("has nothing at this path").toned(if rank == 0 { Tone::Plain } else { Tone::Idle })
            }
            _ if is_merged && setting.origin == state.settings[0].origin => node.noted("merged").toned(Tone::Chosen),
            0 if state.settings.len() > 1 => node.noted("wins").toned(Tone::Chosen),
            0 => node,
            _ => node.noted("overridden").toned(Tone::Idle),
        });
    }
    if nodes.is_empty() {
        nodes.push(Node::new("no value yet", Source::Nothing).at(declared.declaration.name_span).toned(Tone::Idle));
    }
    nodes
}

/// The property that gives a nested stack's parameter its value. For a group's member, the group's definition of it.
fn passed(label: &str, instance: &Instance, name: &str, keys: &[Value]) -> Option<Node> {
    let (mut parent, mut resource) = instance.holder.as_ref().map(|(parent, resource)| (parent, *resource))?;
    let is_member = parent.stack.group.is_some();
    while parent.stack.group.is_some() {
        (parent, resource) = parent.holder.as_ref().map(|(parent, resource)| (parent, *resource))?;
    }
    let keys = [&[name.into()], keys].concat();
    let node = expression(label, parent, parent.stack.passed_properties(resource)?, &keys);
    Some(if is_member { node.noted("before the member's index is filled in") } else { node })
}

fn attribute(instance: &Instance, call: &Call, keys: Vec<Value>) -> Vec<Node> {
    let mut nodes = computed(instance, call);
    if let Some(Item::Resource(index)) = target(instance, call) {
        nodes.extend(attribute_sources(instance, index, &[selectors(instance, call), keys].concat()));
    }
    nodes
}

/// Where an attribute is written, if it is known before deployment: in `OS::Heat::Value`, or in nested outputs.
fn attribute_sources(instance: &Instance, resource: usize, path: &[Value]) -> Vec<Node> {
    let Some((name, keys)) = path.split_first().and_then(|(name, keys)| Some((name.as_str()?, keys))) else {
        return Vec::new();
    };
    let holder = &instance.stack.template.resources[resource];
    let Some(child) = instance.inside(resource) else {
        let is_value = &*instance.stack.resources[resource].resolved_type == VALUE_TYPE;
        return match holder.properties() {
            Some(properties) if is_value => {
                vec![expression(&format!("{}.value", holder.declaration.name), instance, properties, path)]
            }
            _ => Vec::new(),
        };
    };
    let members = &child.stack.template.resources;
    if let Some(rest) = name.strip_prefix("resource.") {
        let mut steps = rest.splitn(2, '.');
        let member = steps.next().and_then(|member| members.get_index_of(member));
        let path: Vec<Value> = steps.map(Value::from).chain(keys.iter().cloned()).collect();
        return member.map(|member| attribute_sources(&child, member, &path)).unwrap_or_default();
    }
    if child.stack.group.is_some() {
        let path = if matches!(name, "attributes" | "outputs" | "outputs_list") { keys } else { path };
        return (0..members.len()).flat_map(|member| attribute_sources(&child, member, path)).collect();
    }
    let outputs = &child.stack.template.outputs;
    let output = outputs.get(name).or_else(|| outputs.get(name.strip_prefix("Outputs.")?));
    let label = |name| format!("output {name} of {}", holder.declaration.name);
    Vec::from_iter(output.map(|output| expression(&label(&output.declaration.name), &child, &output.value, keys)))
}

/// A named condition's expression, open down to its comparisons.
pub(super) fn definition(instance: &Instance, index: usize) -> Vec<Node> {
    let node = operand(instance, &instance.stack.template.conditions[index].expr);
    let is_forced = instance.stack.conditions[index].forced;
    vec![if is_forced { node.noted("overruled by a what-if").toned(Tone::Idle) } else { node }]
}

/// A condition has no key, so its function or its name is its label.
pub(super) fn operand(instance: &Instance, expr: &Expr) -> Node {
    let mut node = expression("", instance, expr, &[]);
    let source = std::mem::take(&mut node.row.source);
    node.row.label = if source.is_empty() { "constant".into() } else { source };
    let is_named = node.row.link.is_some();
    node.opened(!is_named)
}

fn operands(instance: &Instance, call: &Call) -> Vec<Node> {
    let decisive = Truth::from(call.function == Function::Or);
    let describe = |expr: &Expr| match operand(instance, expr) {
        node if call.function != Function::Not && instance.stack.truth(expr) == decisive => {
            node.noted("decides").toned(Tone::Chosen)
        }
        node => node,
    };
    call.operands().iter().map(describe).collect()
}

fn branches(instance: &Instance, call: &Call, keys: Vec<Value>) -> Vec<Node> {
    let Some((condition, branches)) = call.operands().split_first() else { return Vec::new() };
    let truth = instance.stack.truth(condition);
    let mut nodes = vec![expression("if", instance, condition, &[])];
    for (branch, is_then) in branches.iter().zip([true, false]) {
        let node = expression(if is_then { "then" } else { "else" }, instance, branch, &keys);
        nodes.push(match truth.decided() {
            None => node.noted("possible"),
            Some(value) if value == is_then => node.noted("taken").toned(Tone::Chosen),
            Some(_) => node.noted("not taken").toned(Tone::Idle),
        });
    }
    nodes
}

/// Of the merged maps, those that have the key. The last one wins.
fn merged(instance: &Instance, call: &Call, keys: Vec<Value>) -> Vec<Node> {
    let has_key = |(_, map): &(usize, &Expr)| select(&instance.stack.evaluate(map), &keys[..1]).is_some();
    let mut nodes: Vec<Node> = Vec::new();
    let mut is_decided = false;
    for (at, map) in call.operands().iter().enumerate().rev().filter(has_key) {
        let node = expression(&format!("map {}", at + 1), instance, map, &keys);
        let is_known = !instance.stack.evaluate(map).is_unknown();
        nodes.push(match (is_decided, is_known) {
            (true, _) => node.noted("overridden").toned(Tone::Idle),
            (false, true) => node.toned(Tone::Chosen),
            (false, false) => node.noted("possible"),
        });
        is_decided |= is_known;
    }
    nodes
}

fn arguments(instance: &Instance, call: &Call) -> Vec<Node> {
    let roles: &[&str] = match call.function {
        Function::Join => &["delimiter", "list"],
        Function::Split | Function::StrSplit => &["delimiter", "text", "index"],
        Function::Equals => &["left", "right"],
        Function::Contains => &["value", "list"],
        Function::Digest => &["algorithm", "text"],
        Function::Select => &["index", "list"],
        Function::Filter => &["remove", "list"],
        Function::MapReplace => &["map", "replace"],
        Function::FindInMap => &["mapping", "key", "second key", "default"],
        Function::Replace => &["params", "text"],
        Function::Sub => &["text", "variables"],
        _ => &[],
    };
    if call.arguments.as_call().is_some() || call.arguments.children().next().is_none() {
        return vec![expression("of", instance, &call.arguments, &[])];
    }
    let mut nodes = written_parts(instance, &call.arguments, None);
    for (index, (node, argument)) in nodes.iter_mut().zip(call.arguments.children()).enumerate() {
        if call.arguments.as_list().is_some()
            && let Some(role) = roles.get(index)
        {
            node.row.label = (*role).into();
        }
        node.starts_open = argument.constant.is_none() && argument.as_call().is_none();
    }
    nodes
}
