//! Both versions in one scene, so that they share a layout.

use super::model::{Comparison, Detail, Effect, Entry};
use crate::analysis::Analysis;
use crate::scene::text::count;
use crate::scene::{
    Badge, Change, Composer, Edge, Mark, Marking, Node, Note, Opening, Overlay, Scene, Shape, View, ViewOptions,
};
use crate::source::{HashMap, HashSet};
use crate::trace::Kind;

const DETAILS_IN_NOTES: usize = 4;

/// The new version's draft with its changes marked. The dependency view gains what only the old version has.
pub fn draft(
    composer: &mut Composer,
    [old, new]: [&Analysis; 2],
    comparison: &Comparison,
    options: &ViewOptions,
) -> Scene {
    let mut scene = composer.draft(new, options);
    if options.view == View::Stacks || old.root.is_none() || new.root.is_none() {
        return scene;
    }
    let mut marks = Marks::of(comparison);
    if options.view == View::Architecture {
        marks.edges.clear();
        let before = composer.draft(old, options);
        if before.stack == scene.stack && before.focus == scene.focus {
            mark_links(&mut scene, &before);
            merge(&mut scene, before, &marks);
        }
    } else if options.view != View::Dependencies {
        // Only that view's lines say what waits for what.
        marks.edges.clear();
    } else {
        // The old version may lack what is in focus, and would then be drawn whole.
        let before = composer.draft(old, options);
        if before.stack == scene.stack && before.focus == scene.focus {
            merge(&mut scene, before, &marks);
        }
    }
    scene.lay_over(&marks);
    scene.warnings.splice(0..0, comparison.loss_warnings(&str::to_owned));
    if options.view == View::Dependencies {
        summarise(&mut scene);
        if options.filters.unchanged {
            keep_changes(&mut scene);
        }
    }
    scene
}

#[derive(Default)]
struct Marks<'a> {
    entries: HashMap<(Kind, &'a [String], &'a str), &'a Entry>,
    /// By the stack, the prerequisite and the dependent.
    edges: HashMap<(&'a [String], &'a str, &'a str), Change>,
}

impl<'a> Marks<'a> {
    fn of(comparison: &'a Comparison) -> Self {
        let mut marks = Self::default();
        for (path, changes) in
            comparison.stacks.iter().flat_map(|stack| stack.paths.iter().map(|path| (&path[..], &stack.changes)))
        {
            for entry in &changes.entries {
                marks.entries.extend(entry.names.iter().filter_map(|name| Some(((entry.kind?, path, &**name), entry))));
            }
            marks
                .edges
                .extend(changes.edges.iter().map(|edge| ((path, &*edge.prerequisite, &*edge.dependent), edge.change)));
        }
        marks
    }

    fn entry<'n>(&'n self, node: &'n Node) -> Option<&'n Entry> {
        let subject = node.card.shows()?;
        self.entries.get(&(subject.kind, &subject.stack, &subject.name)).copied()
    }

    /// What stands inside an added or removed resource is added or removed with it.
    fn change(&self, node: &Node) -> Option<Change> {
        let stack = &node.card.shows()?.stack;
        let mut holders =
            (0..stack.len()).filter_map(|depth| self.entries.get(&(Kind::Resource, &stack[..depth], &stack[depth])));
        holders.find(|holder| holder.change != Change::Changed).copied().or(self.entry(node)).map(|entry| entry.change)
    }
}

/// An architecture's lines are no dependencies, so they are compared as they are drawn.
fn mark_links(scene: &mut Scene, before: &Scene) {
    let ends = |edge: &Edge| (&*before.nodes[edge.from].id, &*before.nodes[edge.to].id);
    let earlier: HashMap<_, _> = before.edges.iter().map(|edge| (ends(edge), &edge.labels)).collect();
    for edge in &mut scene.edges {
        match earlier.get(&(&*scene.nodes[edge.from].id, &*scene.nodes[edge.to].id)) {
            None => edge.mark(Mark::Change(Change::Added)),
            Some(labels) if **labels != edge.labels => edge.mark(Mark::Change(Change::Changed)),
            Some(_) => {}
        }
    }
}

/// Adds what is removed. Its spans are the old version's, so they are dropped.
fn merge(scene: &mut Scene, before: Scene, marks: &Marks) {
    let indexes: HashMap<String, usize> =
        scene.nodes.iter().enumerate().map(|(index, node)| (node.id.clone(), index)).collect();
    let unplaced = |notes: &[Note]| notes.iter().map(|note| Note { span: None, ..note.clone() }).collect();
    let mut places: Vec<Option<usize>> = Vec::new();
    for node in &before.nodes {
        let parent =
            node.parent.map(|parent| places[parent].filter(|parent| scene.nodes[*parent].card.shape == Shape::Frame));
        let mut place = indexes.get(&node.id).copied();
        if place.is_none() && parent != Some(None) && marks.change(node) == Some(Change::Removed) {
            place = Some(scene.nodes.len());
            let mut removed =
                Node { parent: parent.flatten(), span: None, notes: unplaced(&node.notes), ..node.clone() };
            (removed.card.problem, removed.card.wave, removed.card.in_cycle, removed.card.on_longest_chain) =
                Default::default();
            scene.nodes.push(removed);
        }
        places.push(place);
    }
    let drawn: HashSet<_> = scene.edges.iter().map(|edge| (edge.from, edge.to)).collect();
    for edge in &before.edges {
        let Some((from, to)) = places[edge.from].zip(places[edge.to]) else { continue };
        let is_removed = scene.options.view == View::Architecture
            || marks.edge(&before.nodes[edge.from], &before.nodes[edge.to]) == Some(Mark::Change(Change::Removed))
            || [from, to].iter().any(|end| marks.change(&scene.nodes[*end]) == Some(Change::Removed));
        if is_removed && !drawn.contains(&(from, to)) {
            scene.edges.push(Edge {
                notes: unplaced(&edge.notes),
                marks: vec![Mark::Change(Change::Removed)],
                labels: edge.labels.clone(),
                ..Edge::new(from, to, edge.stroke, edge.active)
            });
        }
    }
}

impl Overlay for Marks<'_> {
    fn node(&self, node: &Node) -> Marking {
        let change = self.change(node);
        let mut marking = Marking { mark: change.map(Mark::Change), ..Marking::default() };
        let Some(entry) = self.entry(node) else { return marking };
        marking.notes = entry.details.iter().take(DETAILS_IN_NOTES).map(note).collect();
        if let Some(loss) = entry.data_loss {
            marking.badge = Some(Badge { text: loss.badge().into(), opening: Opening::Alert });
        } else if let Some(effect) = entry.effect
            && effect != Effect::Updated
            && change != Some(Change::Removed)
        {
            let opening = if effect == Effect::Created { Opening::Notice } else { Opening::Alert };
            marking.badge = Some(Badge { text: effect.text().into(), opening });
        }
        marking
    }

    fn edge(&self, from: &Node, to: &Node) -> Option<Mark> {
        let from = from.card.shows()?;
        let to = to.card.shows()?;
        self.edges.get(&(&from.stack, &from.name, &to.name)).copied().map(Mark::Change)
    }
}

fn note(detail: &Detail) -> Note {
    let (label, sides) = match (&detail.before, &detail.after) {
        (Some(before), Some(after)) => ("Changed", format!("{before} → {after}")),
        (Some(before), None) => ("Removed", before.clone()),
        (None, Some(after)) => ("Added", after.clone()),
        (None, None) => ("Changed", detail.remark.map_or("", |remark| remark.text()).into()),
    };
    Note::new(label, format!("{}: {sides}", detail.path))
}

fn summarise(scene: &mut Scene) {
    for change in super::CHANGES {
        let number = scene.nodes.iter().filter(|node| node.card.marks.contains(&Mark::Change(change))).count();
        if number > 0 {
            scene.summary += &format!(" · {number} {}", change.name());
        }
    }
}

/// Keeps what differs, the ends of the edges that differ, and the frames around them.
fn keep_changes(scene: &mut Scene) {
    let mut kept: Vec<bool> = scene.nodes.iter().map(|node| !node.card.marks.is_empty()).collect();
    for edge in scene.edges.iter().filter(|edge| !edge.marks.is_empty()) {
        (kept[edge.from], kept[edge.to]) = (true, true);
    }
    let before = scene.nodes.len();
    retain_nodes(scene, kept);
    if before > scene.nodes.len() {
        scene.hidden.push(count(before - scene.nodes.len(), "unchanged resource"));
    }
    if scene.nodes.is_empty() {
        scene.summary = "No resource or edge differs here.".into();
    }
}

/// Also keeps the frames around them, and the edges between them.
pub(super) fn retain_nodes(scene: &mut Scene, mut kept: Vec<bool>) {
    for (index, node) in scene.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            kept[parent] |= kept[index];
        }
    }
    let mut places = Vec::new();
    for (node, kept) in std::mem::take(&mut scene.nodes).into_iter().zip(&kept) {
        places.push(kept.then_some(scene.nodes.len()));
        let parent = node.parent.and_then(|parent| places[parent]);
        scene.nodes.extend(kept.then_some(Node { parent, ..node }));
    }
    scene
        .edges
        .retain_mut(|edge| places[edge.from].zip(places[edge.to]).map(|ends| (edge.from, edge.to) = ends).is_some());
}
