//! Everything about one resource, parameter, condition, output, edge or stack.

use serde::{Deserialize, Serialize};

use super::derivation::{self, Source};
use super::row::{Node, Row, Tone, Unfolder};
use super::{Change, Instance, impact, imports, relations};
use crate::analysis::Analysis;
use crate::catalog::Status;
use crate::cdk::is_boilerplate;
use crate::dialect::Function;
use crate::eval::{Nested, Placeholder};
use crate::graph::Edge;
use crate::scenario::{self, Outcome, Solver};
use crate::sorting::Sorting;
use crate::source::{Span, Text};
use crate::template::{Expr, Field, Item, Output};
use crate::trace::{Kind, Selection};
use crate::value::{Truth, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// The stack at this path of resource names.
    Stack(Vec<String>),
    Item(Selection),
    /// A prerequisite and its dependent.
    Edge(Selection, Selection),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// Such as "resource".
    pub kind: String,
    pub title: String,
    /// The type, and what else there is room for.
    pub subtitle: String,
    pub description: String,
    pub span: Option<Span>,
    /// The type's page in the official reference.
    pub reference: Option<String>,
    /// The path of the stack inside a resource.
    pub inner_stack: Option<Vec<String>>,
    pub switch: Option<Switch>,
    pub sections: Vec<Row>,
}

/// A condition, or the one that turns a resource or an output on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub value: Truth,
    /// Each other value, with a change that gives it; otherwise whether there surely is none.
    pub flips: Vec<(bool, Result<Change, bool>)>,
    /// The name under which it can be forced: only the root's named conditions can.
    pub name: Option<String>,
    pub is_forced: bool,
}

/// `toggled` holds the ids of the rows that the user has opened or closed.
pub fn details(analysis: &Analysis, subject: &Subject, toggled: &[u32]) -> Option<Details> {
    let (mut details, sections) = match subject {
        Subject::Stack(path) => of_stack(analysis, &Instance::at(analysis, path)?),
        Subject::Item(selection) => of_item(analysis, selection)
            .or_else(|| of_pseudo_parameter(analysis, selection))
            .or_else(|| imports::details(analysis, selection))?,
        Subject::Edge(prerequisite, dependent) => of_edge(analysis, prerequisite, dependent)
            .or_else(|| imports::details(analysis, prerequisite))
            .or_else(|| of_item(analysis, dependent))?,
    };
    details.sections = Unfolder { files: &analysis.files, toggled, count: 0 }.rows(sections, 0, 0);
    Some(details)
}

fn of_stack(analysis: &Analysis, instance: &Instance) -> (Details, Vec<Node>) {
    let stack = &instance.stack;
    let template = &instance.stack.template;
    let output = |(index, output): (usize, &Output)| {
        let node = derivation::expression(&output.declaration.name, instance, &output.value, &[])
            .at(output.declaration.name_span);
        if stack.outputs[index].enabled.possible() { node } else { node.noted("off").toned(Tone::Idle) }
    };
    let condition = |(index, name): (usize, &Text)| {
        let state = stack.conditions[index];
        let value = state.value.decided().map_or_else(|| Value::unknown("undecided"), Into::into);
        let node = Node::new(&**name, Source::Explained(value, derivation::definition(instance, index)));
        node.linked(instance.select(Item::Condition(index))).noted(if state.forced { "what-if" } else { "" })
    };
    let is_own = |(index, _): &(usize, &Text)| !is_boilerplate(template, Item::Condition(*index));
    let sections = [
        Node::section("Outputs", template.outputs.values().enumerate().map(output).collect()),
        Node::section("Conditions", template.conditions.keys().enumerate().filter(is_own).map(condition).collect()),
    ];
    let details = Details {
        kind: if stack.group.is_some() { "group" } else { "stack" }.into(),
        title: match instance.path().split_last() {
            Some((holder, outer)) => analysis.title_of(outer, holder).to_owned(),
            None => template.file.path.to_string(),
        },
        subtitle: "Select something in the picture or the text to see its details.".into(),
        description: template.description.as_deref().unwrap_or_default().trim().into(),
        ..Details::default()
    };
    (details, sections.into_iter().flatten().collect())
}

fn of_edge(analysis: &Analysis, prerequisite: &Selection, dependent: &Selection) -> Option<(Details, Vec<Node>)> {
    if prerequisite.stack != dependent.stack {
        return None;
    }
    let instance = Instance::at(analysis, &dependent.stack)?;
    let ends = [prerequisite, dependent].map(|end| end.kind.find(&instance.stack.template, &end.name));
    let graph = analysis.graph(&instance.stack);
    let ends_of = |edge: &Edge| [edge.prerequisite, edge.dependent].map(|end| Some(Item::Resource(end)));
    let edge = graph.edges.iter().find(|edge| ends_of(edge) == ends)?;
    let [first, second] = [edge.prerequisite, edge.dependent].map(|end| &**instance.stack.title(Item::Resource(end)));
    let end = |title: &str, role: &str, selection: &Selection| {
        Node::new(title, Source::Nothing).linked(Some(selection.clone())).noted(role)
    };
    let subtitle = match edge.active() {
        _ if edge.in_cycle => "part of a cycle",
        Truth::True => "",
        Truth::Undecided => "depends on an undecided condition",
        Truth::False => "inactive with these values",
    };
    let details = Details {
        kind: "edge".into(),
        title: format!("{second} waits for {first}"),
        subtitle: subtitle.into(),
        span: Some(edge.main_reason().span),
        ..Details::default()
    };
    let sections = [
        Node::section("Because of", relations::reasons(&instance, edge)),
        Node::section("Between", vec![end(first, "is created first", prerequisite), end(second, "waits", dependent)]),
    ];
    Some((details, sections.into_iter().flatten().collect()))
}

fn of_pseudo_parameter(analysis: &Analysis, selection: &Selection) -> Option<(Details, Vec<Node>)> {
    let (stack, span) = selection.resolve_pseudo(analysis)?;
    let details =
        Details { kind: "pseudo parameter".into(), title: selection.path(), span: Some(span), ..Details::default() };
    let value =
        Node::section("Value", vec![Node::new(&selection.name, Source::Data(stack.pseudo_value(&selection.name)))]);
    Some((details, value.into_iter().chain(impact::sections(analysis, selection)).collect()))
}

fn of_item(analysis: &Analysis, selection: &Selection) -> Option<(Details, Vec<Node>)> {
    let instance = Instance::at(analysis, &selection.stack)?;
    let stack = &instance.stack;
    let template = &instance.stack.template;
    let item = selection.kind.find(template, &selection.name)?;
    let span = Some(template.declaration(item).name_span);
    let mut details =
        Details { kind: selection.kind.name().into(), title: selection.path(), span, ..Details::default() };
    let mut sections = Vec::new();
    match item {
        Item::Parameter(index) => {
            let parameter = &template.parameters[index];
            let value = stack.parameters[index].value.clone();
            let own_secrecy = template.version.word(", hidden", ", NoEcho");
            let secrecy = if parameter.hidden_by_child { ", hidden by a nested template" } else { own_secrecy };
            details.subtitle = format!("{}{}", parameter.type_name, if parameter.hidden { secrecy } else { "" });
            details.description = parameter.description.as_deref().unwrap_or_default().trim().into();
            let mut nodes = derivation::settings(&instance, index, &[], &analysis.files);
            if nodes.len() > 1 {
                nodes.insert(0, Node::new("result", Source::Data(value)));
            }
            sections.extend(Node::section("Value", nodes));
        }
        Item::Condition(index) => {
            let expr = &template.conditions[index].expr;
            let state = stack.conditions[index];
            details.switch = Some(switch(analysis, &instance, expr, state.value, Some(index)));
            sections.extend(Node::section("Definition", derivation::definition(&instance, index)));
        }
        Item::Resource(index) => {
            sections.extend(describe_type(analysis, &instance, index, &mut details));
            if let Some(construct) = stack.constructs.get(index) {
                details.title = construct.title.to_string();
                details.subtitle += &format!(", logical ID {}", selection.name);
            }
        }
        Item::Output(index) => {
            details.description = template.outputs[index].description.as_deref().unwrap_or_default().trim().into()
        }
        Item::Assertion(_) => {}
    }
    let mut fields = template.fields(item);
    fields.order_by_key(|(field, _)| *field != Field::Condition);
    let types = std::mem::take(&mut sections);
    for (field, expr) in fields.into_iter().filter(|(field, _)| !matches!(field, Field::DependsOn | Field::Definition))
    {
        let nodes = match field {
            Field::Condition => {
                let call = expr.as_call().filter(|call| call.function == Function::Condition);
                let named = call.and_then(|call| template.conditions.get_index_of(call.arguments.as_str()?));
                details.switch = Some(switch(analysis, &instance, expr, stack.enabled(item), named));
                vec![derivation::operand(&instance, expr)]
            }
            _ if !expr.entries().is_empty() => derivation::written_parts(&instance, expr, None),
            Field::Properties if expr.constant.is_some() => {
                derivation::written_parts(&instance, expr, expr.constant.as_ref())
            }
            _ => vec![derivation::expression(field.written(template.version), &instance, expr, &[]).opened(true)],
        };
        let title = field.written(template.version).replace('_', " ");
        sections.extend(Node::section(&(title[..1].to_uppercase() + &title[1..]), nodes));
    }
    sections.extend(types);
    if let Item::Resource(index) = item {
        let graph = analysis.graph(stack);
        sections.extend(Node::section("Waits for", relations::neighbours(&instance, &graph, index, true)));
        sections.extend(Node::section("Needed by", relations::neighbours(&instance, &graph, index, false)));
    } else if selection.kind != Kind::Output {
        sections.extend(impact::sections(analysis, selection));
    }
    Some((details, sections))
}

/// Fills in the heading, and gives a section on how the registry maps the type.
fn describe_type(analysis: &Analysis, instance: &Instance, index: usize, details: &mut Details) -> Option<Node> {
    let resource = &instance.stack.template.resources[index];
    let state = &instance.stack.resources[index];
    let facts = analysis.resource_facts(&instance.stack, index);
    details.subtitle = match facts {
        Some(facts) if facts.status != Status::Supported => format!("{}, {}", resource.type_name, facts.status.name()),
        _ => resource.type_name.to_string(),
    };
    details.reference = facts.and_then(|facts| facts.reference_url());
    details.inner_stack = instance.inside(index).map(|inner| inner.path());
    details.description = match &state.nested {
        Nested::Stack(inner) => match inner.group {
            Some(group) => format!("A group of {}.", group.size),
            None => inner.template.description.as_deref().unwrap_or_default().trim().into(),
        },
        Nested::Placeholder(Placeholder::MissingFile(path)) => format!("Add {path} to see inside it."),
        Nested::Placeholder(Placeholder::UnmappedType) => {
            "Add an environment that maps this type to see inside it.".into()
        }
        _ => String::new(),
    };
    let entry = |(step, span): (usize, &Span)| {
        let file = analysis.files.get(span.file)?;
        let is_last = step + 1 == state.mapped_by.len();
        let source = if is_last { Source::Data(state.resolved_type.clone().into()) } else { Source::Nothing };
        Some(Node::new(format!("resource_registry in {}", file.path), source).at(*span))
    };
    Node::section("Type", state.mapped_by.iter().enumerate().filter_map(entry).collect())
}

fn switch(analysis: &Analysis, instance: &Instance, expr: &Expr, value: Truth, named: Option<usize>) -> Switch {
    let stack = &instance.stack;
    let path = instance.path();
    let mut solver = Solver::new(stack);
    let is_forced = named.is_some_and(|index| stack.conditions[index].forced);
    let mut flips = Vec::new();
    for wanted in [true, false].into_iter().filter(|wanted| is_forced || value != Truth::from(*wanted)) {
        let goal = solver.condition(expr, wanted);
        match solver.solve(goal) {
            Outcome::Found(witness) if witness.is_empty() => {}
            Outcome::Found(witness) => {
                flips.push((wanted, Ok(Change::of(analysis, &path, &scenario::named(&stack.template, &witness)))));
            }
            outcome => flips.push((wanted, Err(outcome == Outcome::Impossible))),
        }
    }
    let name = match named {
        Some(index) if path.is_empty() => Some(stack.template.conditions[index].declaration.name.to_string()),
        _ => None,
    };
    Switch { value, flips, name, is_forced }
}
