//! The architecture view: what is plugged into what.
//!
//! The draft has a node for each thing, and one for each resource that is folded into a thing, so that overlays can
//! mark both. [`Arranger`] folds them and places the things: beside bars, nested in VPCs, or as a flow.

mod arranger;
mod bars;
mod brackets;
mod flow;
mod labels;
mod looks;
mod nested;
mod paths;
mod placing;
#[cfg(test)]
mod tests;
mod trays;
mod vpc;
mod wording;

pub(super) use arranger::Arranger;

use super::dependencies::Gaps;
use super::draft::{Draft, condition_index};
use super::text::{count, listed};
use super::{Card, Edge, Family, Figure, Node, Note, Owner, Shape, Stroke, short_type};
use crate::architecture::{Architecture, Link, LinkKind, Thing};
use crate::eval::Stack;
use crate::layout::Rect;
use crate::sorting::Sorting;
use crate::source::HashSet;
use crate::template::Item;
use crate::trace::Selection;
use crate::value::Truth;

#[inline(never)]
pub(super) fn draw(draft: &mut Draft) {
    draw_things(draft, &Architecture::of(draft.analysis));
}

fn draw_things(draft: &mut Draft, architecture: &Architecture) {
    let things = &architecture.things;
    let dresses = looks::dresses(architecture, !draft.scene.is_cloudformation);
    let parts = parts(architecture);
    let shown = shown(draft, architecture, &parts);
    let order = Vec::from_iter(holders_first(things).into_iter().filter(|thing| shown[*thing]));

    let mut node_of = vec![None; things.len()];
    for &index in &order {
        let thing = &things[index];
        let mut node = resource_node(draft, thing.selection.as_ref());
        node.id = thing.id.clone();
        node.parent = thing.parent.and_then(|parent| node_of[parent]);
        let mut holders = std::iter::successors(thing.parent, |holder| things[*holder].parent);
        let is_in_existing = holders.any(|holder| dresses[holder].is_existing);
        looks::describe(&mut node, thing, dresses[index], is_in_existing);
        if !parts[index].is_empty() {
            node.notes.push(Note::new("With", listed(parts[index].iter().map(|part| part.name.clone()))));
        }
        node_of[index] = Some(draft.add(node));
    }
    let mut folded = HashSet::default();
    for &index in &order {
        let Some(owner) = node_of[index] else { continue };
        for &part in &parts[index] {
            folded.insert(part);
            add_part(draft, part, owner);
        }
    }
    let mut links = Vec::from_iter(&architecture.links);
    links.order_by_key(|link| link.kind);
    for link in links {
        if let Some((from, to)) = node_of[link.from].zip(node_of[link.to]) {
            add_link(draft, link, from, to);
        }
    }

    let disabled = draft.stack.resources.iter().filter(|resource| resource.enabled == Truth::False).count();
    let scene = &mut draft.scene;
    scene.summary = match (things.len(), order.len()) {
        (0, _) if disabled > 0 => why_disabled(draft.stack, disabled),
        (0, _) => "This stack has no machines, networks or services. Dependencies shows what it has.".to_owned(),
        (_, 0) => "Nothing that this view draws is in focus.".to_owned(),
        _ => looks::summary(order.iter().map(|index| &things[*index])),
    };
    let mut remarks = Vec::new();
    if !folded.is_empty() {
        remarks.push(format!("{} folded in", count(folded.len(), "resource")));
    }
    if architecture.left_out.len() + disabled > 0 {
        remarks.push(format!("{} not drawn", count(architecture.left_out.len() + disabled, "resource")));
    }
    scene.folded = (!remarks.is_empty()).then(|| remarks.join(", "));
    if order.len() < things.len() {
        scene.hidden.push(count(things.len() - order.len(), "thing"));
    }
    let mut gaps = Gaps::default();
    for resource in draft.analysis.stacks.iter().flat_map(|stack| &stack.resources) {
        if resource.enabled != Truth::False {
            gaps.note(resource);
        }
    }
    scene.notices.extend(gaps.notices());
    let unexpanded = draft.stack.template.expansion.unexpanded_transforms();
    scene.notices.extend(unexpanded.map(|name| format!("{name} is not expanded.")));
}

/// Names the first false condition, since that is what to change.
fn why_disabled(stack: &Stack, disabled: usize) -> String {
    let sentence = format!("Nothing to draw: these values disable {}.", count(disabled, "resource"));
    for (resource, state) in stack.template.resources.values().zip(&stack.resources) {
        if state.enabled == Truth::False
            && let Some(condition) = resource.condition().and_then(|condition| condition_index(stack, condition))
        {
            return format!("{sentence} The condition {} is false.", stack.title(Item::Condition(condition)));
        }
    }
    sentence
}

/// For each thing, the resources that are folded into it, its badges and its links.
fn parts(architecture: &Architecture) -> Vec<Vec<&Selection>> {
    let mut parts = Vec::new();
    for thing in &architecture.things {
        parts.push(Vec::from_iter(thing.badges.iter().flat_map(|badge| &badge.folded).chain(&thing.folded)));
    }
    for link in &architecture.links {
        parts[link.from].extend(&link.folded);
    }
    for (parts, thing) in parts.iter_mut().zip(&architecture.things) {
        let mut seen = HashSet::from_iter(&thing.selection);
        parts.retain(|part| seen.insert(*part));
    }
    parts
}

/// Which things are drawn. A focus, or a nested stack that has been entered, brings its neighbours and their holders.
fn shown(draft: &mut Draft, architecture: &Architecture, parts: &[Vec<&Selection>]) -> Vec<bool> {
    let things = &architecture.things;
    let options = draft.options;
    let focus = draft.target.as_ref().map(|target| &target.selection);
    let inside_focus = focus.map(Selection::inner_stack);
    if focus.is_some() {
        draft.scene.stack = options.stack.clone();
    }
    let scope = inside_focus.as_ref().unwrap_or(&draft.scene.stack);
    let is_meant = |selection: &Selection| Some(selection) == focus || selection.stack.starts_with(scope);
    let order = holders_first(things);
    let mut meant = vec![scope.is_empty(); things.len()];
    for &index in &order {
        let thing = &things[index];
        meant[index] |= thing.selection.iter().chain(parts[index].iter().copied()).any(is_meant);
        meant[index] |= thing.parent.is_some_and(|parent| meant[parent]);
    }
    let mut shown = meant.clone();
    for link in architecture.links.iter().filter(|link| meant[link.from] || meant[link.to]) {
        shown[link.from] = true;
        shown[link.to] = true;
    }
    for &index in order.iter().rev() {
        let thing = &things[index];
        let has_hidden_type = |selection: &Selection| {
            type_name(draft, selection).is_some_and(|name| options.filters.types.iter().any(|hidden| hidden == name))
        };
        let is_hidden = options.filters.resources.contains(&thing.id)
            || (!options.filters.types.is_empty() && thing.selection.as_ref().is_some_and(has_hidden_type));
        shown[index] &= !is_hidden || options.filters.exceptions.contains(&thing.id);
        if let Some(parent) = thing.parent {
            shown[parent] |= shown[index];
        }
    }
    shown
}

fn type_name<'a>(draft: &Draft<'a>, selection: &Selection) -> Option<&'a str> {
    let stack = draft.analysis.stack_at(&selection.stack)?;
    Some(&stack.template.resources.get(&*selection.name)?.type_name)
}

/// Each holder, then all that it holds.
fn holders_first(things: &[Thing]) -> Vec<usize> {
    let mut held = vec![Vec::new(); things.len()];
    let mut pending = Vec::new();
    for (index, thing) in things.iter().enumerate().rev() {
        match thing.parent {
            Some(parent) => held[parent].push(index),
            None => pending.push(index),
        }
    }
    let mut order = Vec::new();
    while let Some(index) = pending.pop() {
        order.push(index);
        pending.extend(&held[index]);
    }
    order
}

/// With the place, type and problems of what is selected, if that is declared in this tree of stacks.
fn resource_node(draft: &mut Draft, selection: Option<&Selection>) -> Node {
    if let Some(selection) = selection
        && let Some((stack, item)) = selection.resolve(draft.analysis)
    {
        return draft.named(&selection.stack, stack, item, None);
    }
    let card = Card::new(Shape::Card, Family::Other, selection.cloned());
    let card = card.title(selection.map_or("", |selection| &selection.name));
    let id = selection.map(Selection::path).unwrap_or_default();
    Node { id, card, parent: None, rect: Rect::default(), span: None, notes: Vec::new() }
}

fn add_part(draft: &mut Draft, part: &Selection, owner: usize) {
    let mut node = resource_node(draft, Some(part));
    if let Some(type_name) = node.card.type_name.clone() {
        node.card = node.card.caption(short_type(&type_name));
    }
    let id = draft.scene.nodes[owner].id.clone();
    node.card.owner = Some(Box::new(Owner { id, construct: None, depth: 0 }));
    draft.add(node);
}

fn add_link(draft: &mut Draft, link: &Link, from: usize, to: usize) {
    let nodes = &draft.scene.nodes;
    // A network and its only subnet are one bar.
    let bar = |end: usize| match nodes.get(end + 1) {
        Some(next) if next.parent == Some(end) && next.card.figure() == Some(Figure::Range) => end + 1,
        _ => end,
    };
    let [from, to] = [from, to].map(bar);
    // The picture says that already.
    if placing::is_within(nodes, from, to) || placing::is_within(nodes, to, from) {
        return;
    }
    let stroke = Stroke::Link(link.kind);
    let mut edge = Edge::new(from, to, stroke, if link.is_undecided { Truth::Undecided } else { Truth::True });
    edge.labels = link.labels.clone();
    if link.kind == LinkKind::Attachment {
        edge.tint = nodes[to].card.dress.and_then(|dress| dress.tint);
    }
    let mut note = Note::new(stroke.meaning(&draft.scene), link.labels.join(", "));
    note.span = link.folded.first().and_then(|resource| resource.span(draft.analysis)).or(nodes[from].span);
    edge.notes.push(note);
    if !link.folded.is_empty() {
        edge.notes.push(Note::new("By", listed(link.folded.iter().map(Selection::path))));
    }
    draft.connect(edge);
}
