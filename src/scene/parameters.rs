//! The parameter view: one trace if there is a focus, otherwise the parameters listed by reach.

use std::cmp::Reverse;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::draft::{Draft, origin_name};
use super::text::count;
use super::{Card, Edge, Family, LineStyle, Node, Note, Shape, Target};
use crate::eval::{Origin, Stack};
use crate::limits::TRACE_STEPS;
use crate::source::{FileId, HashMap, HashSet, Named, Span};
use crate::template::{Item, Version};
use crate::trace::{self, Kind, Role, Selection, Step, Tracer, Way};
use crate::value::Value;

/// The least reach that fills a meter.
const FULL_METER: usize = 8;

pub(super) fn draw(draft: &mut Draft, tracer: &mut Tracer) {
    match draft.target.clone() {
        Some(target) => draw_trace(draft, tracer, &target),
        None => draw_overview(draft),
    }
}

/// Who uses each parameter and condition of one stack, on any branch.
pub(super) struct Users(HashMap<Item, Vec<Item>>);

impl Users {
    pub fn of(stack: &Stack) -> Self {
        let mut users: HashMap<Item, Vec<Item>> = HashMap::default();
        for (reference, state) in stack.template.references.iter().zip(&stack.references) {
            if let Some(target @ (Item::Parameter(_) | Item::Condition(_))) = state.target {
                users.entry(target).or_default().push(reference.site.owner);
            }
        }
        for (name, item, _) in stack.template.loop_dependents() {
            if let Some(index) = stack.template.parameters.get_index_of(name) {
                users.entry(Item::Parameter(index)).or_default().push(item);
            }
        }
        Self(users)
    }

    /// Everything that uses an item, directly or through conditions.
    pub fn reach(&self, item: Item) -> Vec<Item> {
        self.spread([item]).split_off(1)
    }

    /// These items, and everything that uses one.
    fn spread(&self, items: impl IntoIterator<Item = Item>) -> Vec<Item> {
        let mut seen = HashSet::default();
        let mut reached = Vec::from_iter(items.into_iter().filter(|item| seen.insert(*item)));
        let mut done = 0;
        while let Some(item) = reached.get(done).copied() {
            reached.extend(self.0.get(&item).into_iter().flatten().filter(|user| seen.insert(**user)));
            done += 1;
        }
        reached
    }
}

fn draw_overview(draft: &mut Draft) {
    let stack = draft.stack;
    let path = draft.scene.stack.clone();
    let users = Users::of(stack);
    let mut reaches: Vec<_> =
        (0..stack.parameters.len()).map(|index| (index, users.reach(Item::Parameter(index)))).collect();
    reaches.sort_by_key(|(_, reach)| Reverse(reach.len()));
    let widest = reaches.first().map_or(1, |(_, reach)| reach.len()).max(FULL_METER);
    if !reaches.is_empty() {
        add_heading(draft, "Parameters by reach", "Pick one to see where it goes.");
    }
    // A loop generates nothing until its list has a value.
    let awaits_value = |index: usize, reach: &[Item]| {
        reach.is_empty()
            && stack.template.loop_parameters.contains_key(&stack.template.parameters[index].declaration.name)
    };
    for (index, reach) in &reaches {
        let mut node = draft.item(&path, stack, Item::Parameter(*index));
        let caption = if awaits_value(*index, reach) { "decides a loop".to_owned() } else { reach_text(reach) };
        node.card = node.card.line(LineStyle::Caption, caption);
        node.card.meter = Some((reach.len() * 100).div_ceil(widest) as u8);
        draft.add(node);
    }
    let pseudo = stack.template.pseudo_uses();
    if !pseudo.is_empty() {
        add_heading(draft, "Pseudo parameters", "The cloud gives these. The form can try values.");
    }
    for (name, uses) in &pseudo {
        let reach = users.spread(uses.users.iter().copied());
        let selection = Selection { kind: Kind::Parameter, stack: path.clone(), name: name.to_string() };
        let mut node = pseudo_node(selection, &stack.pseudo_value(name), uses.first);
        node.card = node.card.line(LineStyle::Caption, reach_text(&reach));
        node.card.meter = Some((reach.len() * 100).div_ceil(widest.max(reach.len())) as u8);
        draft.add(node);
    }
    let deeper = if path.is_empty() { draw_nested_names(draft) } else { 0 };
    let unused = reaches.iter().filter(|(index, reach)| reach.is_empty() && !awaits_value(*index, reach)).count();
    let mut parts = vec![count(reaches.len(), "parameter")];
    parts.extend((unused > 0).then(|| format!("{unused} unused")));
    parts.extend((deeper > 0).then(|| format!("{deeper} more in nested stacks")));
    draft.scene.is_list = true;
    draft.scene.summary =
        if draft.scene.nodes.is_empty() { "This template has no parameters.".to_owned() } else { parts.join(" · ") };
}

fn pseudo_node(selection: Selection, value: &Value, first_use: Span) -> Node {
    let card = Card::new(Shape::Card, Family::Parameter, Some(selection.clone())).title(&selection.name);
    Node::new(selection.path(), card, first_use).with_value(value)
}

fn reach_text(reach: &[Item]) -> String {
    let tally = |test: fn(&Item) -> bool| reach.iter().filter(|item| test(item)).count();
    let tallies = [
        (tally(|item| matches!(item, Item::Resource(_))), "resource"),
        (tally(|item| matches!(item, Item::Condition(_))), "condition"),
        (tally(|item| matches!(item, Item::Output(_))), "output"),
        (tally(|item| matches!(item, Item::Assertion(_))), "rule"),
    ];
    let parts: Vec<_> =
        tallies.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
    if parts.is_empty() { "unused".to_owned() } else { parts.join(", ") }
}

/// The parameters of one name in nested stacks.
struct Namesakes<'a> {
    /// The shallowest stack that declares one, and its index there.
    stack: &'a Stack,
    index: usize,
    files: HashSet<FileId>,
    /// Each distinct value, with the first template that has it.
    values: IndexMap<&'a Value, &'a str, FixedState>,
}

/// Lists the names that only nested templates declare and that no parent passes, and says how many there are.
fn draw_nested_names(draft: &mut Draft) -> usize {
    let root = draft.stack;
    let mut names: Named<Namesakes> = Named::default();
    for (_, stack) in trace::distinct_stacks(root) {
        for (index, name) in stack.template.parameters.keys().enumerate() {
            let state = &stack.parameters[index];
            let origin = state.settings.first().map(|setting| setting.origin);
            if origin != Some(Origin::Property) && !root.template.parameters.contains_key(name) {
                let first = || Namesakes { stack, index, files: HashSet::default(), values: IndexMap::default() };
                let namesakes = names.entry(name.clone()).or_insert_with(first);
                namesakes.files.insert(stack.template.file.id);
                namesakes.values.entry(&state.value).or_insert(&stack.template.file.path);
            }
        }
    }
    let mut names: Vec<Namesakes> = names.into_values().collect();
    names.sort_by_key(|namesakes| Reverse(namesakes.files.len()));
    let Some(widest) = names.first().map(|namesakes| namesakes.files.len()) else { return 0 };
    let is_aws = root.template.version == Version::Aws;
    add_heading(
        draft,
        "In nested stacks",
        if is_aws { "Their parents do not pass these." } else { "Set these under parameter_defaults." },
    );
    for Namesakes { stack, index, files, values } in &names {
        let mut node = if values.len() == 1 {
            draft.item(&[], stack, Item::Parameter(*index))
        } else {
            let mut node = draft.named(&[], stack, Item::Parameter(*index), None);
            node.card = node.card.line(LineStyle::Value, count(values.len(), "different value"));
            node.notes.extend(values.iter().map(|(value, file)| Note::new(file, value.preview(120))));
            node
        };
        node.card = node.card.line(LineStyle::Caption, format!("in {}", count(files.len(), "template")));
        node.card.meter = Some((files.len() * 100).div_ceil(widest.max(FULL_METER)) as u8);
        draft.add(node);
    }
    names.len()
}

fn add_heading(draft: &mut Draft, title: &str, caption: &str) {
    let card =
        Card::new(Shape::Heading, Family::Other, None).line(LineStyle::Title, title).line(LineStyle::Caption, caption);
    draft.add(Node { span: None, ..Node::new(format!("({title})"), card, Default::default()) });
}

fn draw_trace(draft: &mut Draft, tracer: &mut Tracer, target: &Target) {
    let ways: &[Way] = match target.selection.kind {
        Kind::Parameter if target.selection.stack.is_empty() => &[Way::Forward],
        Kind::Parameter | Kind::Condition => &[Way::Backward, Way::Forward],
        Kind::Resource | Kind::Output => &[Way::Backward],
    };
    let trace = tracer.trace(draft.analysis, &target.selection, target.property.as_deref(), ways, TRACE_STEPS);
    for step in &trace.steps {
        let node = step_node(draft, step);
        draft.add(node);
    }
    for link in &trace.links {
        let note = Note::new("Passes", trace.steps[link.from].value.preview(120));
        let mut notes = vec![note.at(link.span)];
        notes.extend((!link.place.is_empty()).then(|| Note::new("Under", &*link.place)));
        draft.connect(Edge { notes, ..Edge::new(link.from, link.to, link.influence.into(), link.taken) });
    }
    let tally = |test: &dyn Fn(&Step) -> bool| {
        trace
            .steps
            .iter()
            .filter(|step| !step.is_start && test(step))
            .map(|step| &step.owner)
            .collect::<HashSet<_>>()
            .len()
    };
    let tallies = [
        (tally(&|step| matches!(step.role, Role::Parameter | Role::Pseudo)), "parameter"),
        (tally(&|step| step.role == Role::Condition), "condition"),
        (tally(&|step| step.owner.kind == Kind::Resource && step.role.is_end()), "resource"),
        (tally(&|step| step.owner.kind == Kind::Output && step.role.is_end()), "output"),
    ];
    let parts: Vec<_> =
        tallies.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
    let name = target.name();
    let parts = parts.join(" · ");
    draft.scene.summary = match (ways, parts.is_empty()) {
        ([Way::Backward], true) => format!("{name} reads no parameter and no other resource."),
        ([Way::Backward], false) => format!("{name} comes from {parts}"),
        ([Way::Forward], true) => format!("Nothing uses {name}."),
        ([Way::Forward], false) => format!("{name} reaches {parts}"),
        _ => format!("{name} is linked to {}", if parts.is_empty() { "nothing" } else { &parts }),
    };
    draft.scene.namesakes = trace.namesakes;
    if trace.namesakes > 0 {
        draft.scene.hidden.push(format!("{name} in {}", count(trace.namesakes, "other stack")));
    }
    if trace.is_cut_short {
        draft.scene.hidden.push(format!("steps past the nearest {TRACE_STEPS}"));
        draft.scene.notices.push("Trace from a later step to follow it further.".to_owned());
    }
}

fn step_node(draft: &mut Draft, step: &Step) -> Node {
    let path = &step.owner.stack;
    let stack = &step.stack;
    let chip = |fill: &dyn Fn(Card) -> Card| {
        let card = fill(Card::new(Shape::Chip, Family::Other, Some(step.owner.clone())));
        Node::new(format!("{}:{}", step.owner.path(), step.key), card, step.span).with_value(&step.value)
    };
    let mut node = match step.role {
        Role::Function => return chip(&|card| card.title(&step.label)),
        Role::Selector => {
            return chip(&|card| card.title("get_param").code(&[&*step.owner.name, &step.label].concat()));
        }
        Role::Environment(origin) => {
            let file = draft.analysis.files.get(step.span.file).map_or("", |file| &file.path);
            let card = Card::new(Shape::Card, Family::Environment, None).title(origin_name(origin)).caption(file);
            let mut node = Node::new(format!("{}.{}", origin_name(origin), step.owner.name), card, step.span);
            node.notes.push(Note::new("Sets", &*step.owner.name));
            return node.with_value(&step.value);
        }
        Role::Pseudo => pseudo_node(step.owner.clone(), &step.value, step.span),
        Role::Parameter | Role::Condition => draft.item(path, stack, step.item),
        Role::Switch => {
            let mut node = draft.named(path, stack, step.item, None);
            node.card = node.card.verdict(stack.enabled(step.item), ["enabled", "disabled", "undecided"]);
            Node { span: Some(step.span), ..node }
        }
        Role::Slot => {
            draft.named(path, stack, step.item, Some(step.span)).with_property(&step.label).with_value(&step.value)
        }
        Role::Attribute => {
            let mut node = draft.named(path, stack, step.item, Some(step.span));
            node.id = format!("{}@{}", node.id, step.label);
            node.card = node.card.code(&format!("gives {}", step.label));
            // Such a value would only repeat the two lines above it.
            let is_opaque = step
                .value
                .as_unknown()
                .is_some_and(|unknown| unknown.text.starts_with(&format!("‹{}", step.owner.name)));
            node.with_value(&if is_opaque { Value::unknown("once created") } else { step.value.clone() })
        }
    };
    node.card.is_focus = step.is_start;
    if *path != draft.scene.stack {
        let holder = format!("in {}", path.join("/"));
        node.card = node.card.caption(if path.is_empty() { "in the root" } else { &holder });
        node.notes.push(Note::new("File", &*stack.template.file.path));
    }
    node
}
