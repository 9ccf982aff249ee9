//! A scene in the making, and the cards that every view draws alike.

use std::rc::Rc;

use super::family::{Families, short_type};
use super::{Badge, Card, Edge, Family, Node, Note, Opening, Scene, Shape, Target, ViewOptions};
use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, Severity};
use crate::dialect::{Function, GroupKind};
use crate::eval::{Origin, Stack};
use crate::expand::SERVERLESS;
use crate::layout::Rect;
use crate::sorting::Sorting;
use crate::source::{HashMap, Span};
use crate::template::{Expr, Item};
use crate::trace::Selection;
use crate::value::{Truth, Value};

/// The most of a value or a description that a note shows.
pub(super) const NOTE_CHARACTERS: usize = 240;
const PROBLEMS_IN_NOTES: usize = 3;

pub(super) struct Draft<'a> {
    pub analysis: &'a Analysis,
    pub options: &'a ViewOptions,
    /// The stack at [`Scene::stack`].
    pub stack: &'a Rc<Stack>,
    pub target: Option<Target>,
    pub scene: Scene,
    /// How often each id has been asked for.
    ids: HashMap<String, u32>,
    pairs: HashMap<(usize, usize), usize>,
    families: &'a mut Families,
    /// Errors and warnings by place, each also at the resources that lead to its stack.
    problems: Vec<(Span, &'a Diagnostic)>,
}

impl<'a> Draft<'a> {
    pub fn new(analysis: &'a Analysis, options: &'a ViewOptions, families: &'a mut Families) -> Option<Self> {
        let target = Target::of(analysis, options);
        let mut path = Vec::new();
        let mut stack = analysis.root.as_ref()?;
        for name in target.as_ref().map_or(&options.stack, |target| &target.selection.stack) {
            let Some(child) = stack.child(name) else { break };
            stack = child;
            path.push(name.clone());
        }
        let mut problems = Vec::new();
        for problem in analysis.diagnostics.iter().filter(|problem| problem.severity != Severity::Note) {
            let holders = problem.stack_path.iter().map(|(_, span)| *span);
            problems.extend(holders.chain([problem.rendered_span.unwrap_or(problem.span)]).map(|span| (span, problem)));
        }
        problems.order_by_key(|(span, _)| *span);
        let focus = target.as_ref().map(|target| target.title(stack));
        let mut scene = Scene { options: options.clone(), stack: path, focus, ..Scene::default() };
        scene.is_cloudformation = !stack.template.version.is_hot();
        if stack.template.is_outline {
            scene.notices.push("Recovered from text without indentation: values are unknown.".to_owned());
        }
        if options.focus.is_some() && target.is_none() {
            scene.notices.push("What was in focus is not in the template, so everything is shown.".to_owned());
        }
        let (ids, pairs) = Default::default();
        let mut draft = Self { analysis, options, stack, target, scene, ids, pairs, families, problems };
        draft.add_titles(&draft.scene.stack.clone(), stack);
        Some(draft)
    }

    /// For all of a stack's resources, since the page also names those that are folded or hidden.
    pub fn add_titles(&mut self, path: &[String], stack: &Stack) {
        for (index, construct) in stack.constructs.iter() {
            let selection = Selection::of(path, &stack.template, Item::Resource(index));
            self.scene.titles.extend(selection.map(|own| (own.path(), construct.title.to_string())));
        }
    }

    pub fn finish(mut self) -> Scene {
        self.scene.titles.order();
        self.scene
    }

    /// Adds a node and gives its index. Things of different kinds may share a name, so a taken id gets a number.
    pub fn add(&mut self, mut node: Node) -> usize {
        while let Some(uses) = self.ids.get_mut(&node.id) {
            *uses += 1;
            node.id = format!("{}#{uses}", node.id);
        }
        self.ids.insert(node.id.clone(), 1);
        (node.rect.width, node.rect.height) = node.card.size();
        self.scene.nodes.push(node);
        self.scene.nodes.len() - 1
    }

    /// Adds an edge, or merges it into the one that already joins its ends.
    pub fn connect(&mut self, edge: Edge) {
        let edges = &mut self.scene.edges;
        let index = *self.pairs.entry((edge.from, edge.to)).or_insert(edges.len());
        match edges.get_mut(index) {
            Some(first) => first.absorb(edge),
            None => edges.push(edge),
        }
    }

    pub fn family(&mut self, stack: &Stack, item: Item) -> Family {
        match item {
            Item::Parameter(_) => Family::Parameter,
            Item::Condition(_) | Item::Assertion(_) => Family::Condition,
            Item::Output(_) => Family::Output,
            Item::Resource(index) => {
                self.families.of(&stack.template.resources[index].type_name, &stack.resources[index].resolved_type)
            }
        }
    }

    /// A card with an item's name, icon, state and problems. `within` is the text whose problems count.
    pub fn named(&mut self, path: &[String], stack: &Stack, item: Item, within: Option<Span>) -> Node {
        let declaration = stack.template.declaration(item);
        let subject = Selection::of(path, &stack.template, item);
        let id = subject.as_ref().map_or_else(|| declaration.name.to_string(), Selection::path);
        let mut card = Card::new(Shape::Card, self.family(stack, item), subject).title(&title(stack, item));
        card.state = stack.enabled(item);
        card.is_focus = self.target.as_ref().is_some_and(|target| Some(&target.selection) == card.subject.as_ref());
        let mut node = Node::new(id, card, within.unwrap_or(declaration.name_span));
        if let Item::Resource(index) = item {
            let written = &stack.template.resources[index].type_name;
            let resolved = &stack.resources[index].resolved_type;
            node.card.type_name = Some(written.to_string());
            node.notes.push(Note::new("Type", &**written));
            let label = if written.starts_with(SERVERLESS) { "Deployed as" } else { "Mapped to" };
            node.notes.extend((written != resolved).then(|| Note::new(label, &**resolved)));
            if let Some(origin) = &stack.template.resources[index].origin {
                node.notes.push(Note::new("Generated by SAM for", &*origin.generated_by));
            }
            if let Some(construct) = stack.constructs.get(index) {
                node.card.construct = Some(construct.title.clone());
                node.notes.push(Note::new("Construct", &*construct.path));
                node.notes.push(Note::new("Logical ID", &*declaration.name));
            }
        }
        let span = within.unwrap_or(declaration.span);
        let first = self.problems.partition_point(|(at, _)| (at.file, at.start) < (span.file, span.start));
        let inside = self.problems[first..].iter().take_while(|(at, _)| at.file == span.file && at.start < span.end);
        node.card.problem = inside.clone().map(|(_, problem)| problem.severity).min();
        for (_, problem) in inside.take(PROBLEMS_IN_NOTES) {
            node.notes.push(Note::new(if problem.is_error() { "Error" } else { "Warning" }, &*problem.message));
        }
        node
    }

    /// An item's whole card: a parameter or an output with its value, a condition with its truth, a resource with
    /// its type and its condition.
    pub fn item(&mut self, path: &[String], stack: &Stack, item: Item) -> Node {
        let mut node = self.named(path, stack, item, None);
        let template = &stack.template;
        match item {
            Item::Parameter(index) => {
                let parameter = &template.parameters[index];
                let state = &stack.parameters[index];
                node = node.with_value(&state.value);
                let origin = state.settings.first().map_or("nothing yet", |setting| origin_name(setting.origin));
                node.notes.push(Note::new("Set by", origin));
                node.notes.extend(parameter.description.as_deref().map(description));
            }
            Item::Condition(index) => {
                node.card = node.card.truth(stack.conditions[index].value);
                if stack.conditions[index].forced {
                    node.card.badge = Some(Badge { text: "what-if".to_owned(), opening: Opening::Notice });
                    node.notes.push(Note::new("What-if", "Forced, whatever its definition gives"));
                }
            }
            Item::Resource(index) => {
                let resource = &template.resources[index];
                let type_name = if resource.type_name.is_empty() { "no type" } else { &resource.type_name };
                node.card = node.card.caption(short_type(type_name));
                if let Some(condition) = resource.condition() {
                    node = node.with_guard(stack, condition, stack.enabled(item));
                }
            }
            Item::Output(index) => {
                node = node.with_value(&stack.outputs[index].value);
                node.notes.extend(template.outputs[index].description.as_deref().map(description));
            }
            Item::Assertion(_) => {}
        }
        node
    }
}

impl Node {
    pub(super) fn new(id: String, card: Card, span: Span) -> Self {
        Self { id, card, parent: None, rect: Rect::default(), span: Some(span), notes: Vec::new() }
    }

    pub(super) fn with_value(mut self, value: &Value) -> Self {
        self.card = self.card.value(value);
        self.notes.push(Note::new("Value", value.preview(NOTE_CHARACTERS)));
        self
    }

    /// Narrows the card to one part of its subject.
    pub(super) fn with_property(mut self, property: &str) -> Self {
        if !property.is_empty() {
            self.id = format!("{}.{property}", self.id);
            self.card = self.card.code(&format!(".{property}"));
            self.card.property = Some(property.to_owned());
        }
        self
    }

    pub(super) fn with_guard(mut self, stack: &Stack, condition: &Expr, enabled: Truth) -> Self {
        let text = condition_text(condition);
        let forced = condition_index(stack, condition).is_some_and(|index| stack.conditions[index].forced);
        self.card = self.card.guard(&format!("if {text}"), enabled);
        let (label, outcome) = match enabled {
            Truth::True => ("Enabled", "is true"),
            Truth::False => ("Disabled", "is false"),
            Truth::Undecided => ("Undecided", "cannot be decided yet"),
        };
        let what_if = if forced { " (forced, as a what-if)" } else { "" };
        self.notes.push(Note::new(label, format!("{text} {outcome}{what_if}")).at(condition.span));
        if forced {
            self.card.badge = Some(Badge { text: "what-if".to_owned(), opening: Opening::Notice });
        }
        self
    }
}

/// A chain's members are named by number alone, so their titles also say what they are.
fn title(stack: &Stack, item: Item) -> String {
    let name = stack.title(item);
    match (item, stack.group.map(|group| group.kind)) {
        (Item::Resource(index), Some(GroupKind::Chain)) => {
            let kind = stack.template.resources[index].type_name.rsplit(['/', ':']).next().unwrap_or_default();
            format!("{name} · {}", kind.rsplit_once('.').map_or(kind, |(stem, _)| stem))
        }
        _ => name.to_string(),
    }
}

/// The named condition that an expression is no more than the name of.
pub(super) fn condition_index(stack: &Stack, expr: &Expr) -> Option<usize> {
    let call = expr.as_call().filter(|call| call.function == Function::Condition)?;
    stack.template.conditions.get_index_of(call.arguments.as_str()?)
}

/// A condition in a few words: its name, or the names in it.
fn condition_text(expr: &Expr) -> String {
    let Some(call) = expr.as_call() else {
        return expr.constant.as_ref().map_or_else(|| "…".to_owned(), |value| value.preview(24));
    };
    let joined = |word: &str| {
        let nested = |operand: &Expr| match operand.as_call().map(|call| call.function) {
            Some(Function::And | Function::Or) => format!("({})", condition_text(operand)),
            _ => condition_text(operand),
        };
        call.operands().iter().take(6).map(nested).collect::<Vec<_>>().join(word)
    };
    match call.function {
        Function::Condition | Function::GetParam | Function::ParameterRef => {
            call.operands().iter().map(|part| part.as_str().unwrap_or("…")).collect::<Vec<_>>().join(".")
        }
        Function::Not => format!("not {}", joined("")),
        Function::And => joined(" and "),
        Function::Or => joined(" or "),
        Function::Equals => joined(" = "),
        _ => format!("{}(…)", call.name),
    }
}

pub(super) fn description(text: &str) -> Note {
    Note::new("About", super::text::shortened(text, NOTE_CHARACTERS))
}

pub(super) fn origin_name(origin: Origin) -> &'static str {
    match origin {
        Origin::User => "you",
        Origin::Property => "the parent's property",
        Origin::EnvironmentParameters => "parameters",
        Origin::EnvironmentDefaults => "parameter_defaults",
        Origin::TemplateDefault => "its default",
    }
}
