//! The steps of one trace.

use super::pseudo_node;
use crate::limits::TRACE_STEPS;
use crate::scene::draft::{Draft, origin_name};
use crate::scene::text::count;
use crate::scene::{Card, Edge, Family, Node, Note, Shape, Target};
use crate::source::HashSet;
use crate::trace::{Kind, Role, Step, Tracer, Way};
use crate::value::Value;

pub(super) fn draw(draft: &mut Draft, tracer: &mut Tracer, target: &Target) {
    let ways: &[Way] = match target.selection.kind {
        Kind::Parameter if target.selection.stack.is_empty() => &[Way::Forward],
        Kind::Parameter | Kind::Condition => &[Way::Backward, Way::Forward],
        Kind::Resource | Kind::Output | Kind::Import | Kind::Template => &[Way::Backward],
    };
    let trace = tracer.trace(draft.analysis, &target.selection, target.property.as_deref(), ways, TRACE_STEPS);
    for step in &trace.steps {
        let mut node = step_node(draft, step);
        // A selection names only what is in the root's tree.
        if step.is_in_exporter {
            node.card.subject = None;
        }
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
    let name = target.title(draft.stack);
    let parts = parts.join(" · ");
    draft.scene.summary = match (ways, parts.is_empty()) {
        ([Way::Backward], true) => format!("{name} reads no parameter and no other resource."),
        ([Way::Backward], false) => format!("{name} comes from {parts}"),
        ([Way::Forward], true) => format!("Nothing uses {name}."),
        ([Way::Forward], false) => format!("{name} reaches {parts}"),
        _ => format!("{name} is linked to {}", if parts.is_empty() { "nothing" } else { &parts }),
    };
    if trace.steps.iter().any(|step| step.is_in_exporter) {
        draft.scene.notices.push("The stacks that it imports from are shown with their defaults.".to_owned());
    }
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
                .is_some_and(|unknown| unknown.text.starts_with(&format!("‹{}", stack.title(step.item))));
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
