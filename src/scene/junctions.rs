//! Draws N things that all come before M others as N + M lines that meet at a junction.
//!
//! A junction joins exactly the pairs that it replaces, so following lines through it never finds a false path.

use std::cmp::Reverse;

use super::text::listed;
use super::{Card, Edge, Family, LineStyle, Mark, Node, Note, Scene, Shape, Stroke};
use crate::graph::EdgeKind;
use crate::layout::Rect;
use crate::sorting::Sorting;
use crate::source::{HashMap, HashSet};
use crate::value::Truth;

/// A junction is one more thing to understand, so it must save this many lines.
const LEAST_SAVING: isize = 2;
/// The search stops after this many steps for each edge.
const STEPS_AN_EDGE: usize = 400;
/// How many of a node's prerequisites are tried as the first of a junction.
const STARTS: usize = 3;
const IMPLICIT: Stroke = Stroke::Waits(EdgeKind::Implicit);

/// Which edges may meet at one junction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meeting {
    OfOneKind,
    /// For a summary, where a line already stands for edges of several kinds.
    OfAnyKind,
}

#[derive(PartialEq)]
struct Class {
    /// `None` for any.
    stroke: Option<Stroke>,
    /// How sure the edges are, apart from whether their ends exist. So no flip of a condition changes a class.
    certainty: Truth,
    marks: Vec<Mark>,
}

/// Every source is joined to every target.
#[derive(Default)]
struct Crossing {
    sources: Vec<usize>,
    targets: Vec<usize>,
}

impl Crossing {
    fn saving(&self) -> isize {
        saving(self.sources.len(), self.targets.len())
    }
}

fn saving(sources: usize, targets: usize) -> isize {
    (sources * targets) as isize - (sources + targets) as isize
}

pub(super) fn add(scene: &mut Scene, meeting: Meeting) {
    let mut is_replaced = vec![false; scene.edges.len()];
    for (class, edges) in classes(scene, meeting) {
        let edges = edges.into_iter().filter(|edge| !is_replaced[*edge]);
        let by_ends: HashMap<(usize, usize), usize> =
            edges.map(|edge| ((scene.edges[edge].from, scene.edges[edge].to), edge)).collect();
        for crossing in Search::new(scene.nodes.len(), by_ends.keys().copied()).crossings() {
            add_junction(scene, &class, &crossing, &by_ends);
            for pair in crossing.sources.iter().flat_map(|from| crossing.targets.iter().map(move |to| (*from, *to))) {
                let edge = &scene.edges[by_ends[&pair]];
                // A pair that also has a written reason keeps a line for that.
                is_replaced[by_ends[&pair]] = !edge.is_conditional && class.stroke.is_none_or(|own| own == edge.stroke);
            }
        }
    }
    let mut is_replaced = is_replaced.into_iter();
    scene.edges.retain(|_| is_replaced.next() != Some(true));
}

/// The edges of each class, the implicit ones first.
fn classes(scene: &Scene, meeting: Meeting) -> Vec<(Class, Vec<usize>)> {
    let mut classes: Vec<(Class, Vec<usize>)> = Vec::new();
    for (index, edge) in scene.edges.iter().enumerate() {
        if edge.in_cycle || edge.from == edge.to || !edge.users.is_empty() {
            continue;
        }
        let ends = scene.nodes[edge.from].card.state.and(scene.nodes[edge.to].card.state);
        let mut enter = |stroke: Option<Stroke>, active: Truth| {
            let certainty = if active == ends { Truth::True } else { active };
            let class = Class { stroke, certainty, marks: edge.marks.clone() };
            match classes.iter_mut().find(|(known, _)| *known == class) {
                Some((_, edges)) => edges.push(index),
                None => classes.push((class, vec![index])),
            }
        };
        if meeting == Meeting::OfAnyKind {
            if !edge.is_conditional {
                enter(None, edge.active);
            }
            continue;
        }
        if let Some(active) = edge.implicit {
            enter(Some(IMPLICIT), active);
        }
        if !edge.is_conditional && edge.stroke != IMPLICIT {
            enter(Some(edge.stroke), edge.active);
        }
    }
    classes.order_by_key(|(class, _)| class.stroke != Some(IMPLICIT));
    classes.retain(|(_, edges)| edges.len() >= 6);
    classes
}

fn add_junction(scene: &mut Scene, class: &Class, crossing: &Crossing, by_ends: &HashMap<(usize, usize), usize>) {
    let Crossing { sources, targets } = crossing;
    let junction = scene.nodes.len();
    let line = |from: usize, to: usize, pairs: &mut dyn Iterator<Item = (usize, usize)>| {
        let mut line = Edge::new(from, to, class.stroke.unwrap_or(Stroke::Through), Truth::False);
        line.marks = class.marks.clone();
        line.ends_at_junction = to == junction;
        for (source, target) in pairs {
            let edge = &scene.edges[by_ends[&(source, target)]];
            let implicit = if class.stroke == Some(IMPLICIT) { edge.implicit } else { None };
            line.active = line.active.or(implicit.unwrap_or(edge.active));
            line.stroke = class.stroke.unwrap_or(line.stroke.min(edge.stroke));
            line.on_longest_chain |= edge.on_longest_chain;
            let other = &scene.nodes[if to == junction { target } else { source }];
            let reason = if line.stroke == edge.stroke { edge.notes.first() } else { edge.notes.last() };
            line.notes.extend(reason.map(|reason| Note { label: other.card.name(), ..reason.clone() }));
        }
        line
    };
    let mut lines = Vec::new();
    for &source in sources {
        lines.push(line(source, junction, &mut targets.iter().map(|target| (source, *target))));
    }
    for &target in targets {
        lines.push(line(junction, target, &mut sources.iter().map(|source| (*source, target))));
    }
    scene.edges.extend(lines);

    let names = |nodes: &[usize]| listed(nodes.iter().map(|node| scene.nodes[*node].card.name()));
    let notes = vec![Note::new("Each of", names(targets)), Note::new("Waits for all of", names(sources))];
    let first = &scene.nodes[sources[0]];
    let id = format!("{} → {} ({})", first.id, scene.nodes[targets[0]].id, class.stroke.map_or("all", Stroke::name));
    let title = format!("a junction ({} before {})", sources.len(), targets.len());
    scene.nodes.push(Node { notes, ..Node::junction(id, title, first.parent) });
}

impl Node {
    pub(super) fn junction(id: String, title: String, parent: Option<usize>) -> Self {
        let card = Card::new(Shape::Junction, Family::Other, None).line(LineStyle::Title, title);
        let (width, height) = card.size();
        Self { id, card, parent, rect: Rect { width, height, ..Rect::default() }, span: None, notes: Vec::new() }
    }
}

/// A greedy search among the pairs that no junction has taken yet. Its lists are sorted.
struct Search {
    after: Vec<Vec<usize>>,
    before: Vec<Vec<usize>>,
    steps_left: usize,
}

impl Search {
    fn new(nodes: usize, pairs: impl ExactSizeIterator<Item = (usize, usize)>) -> Self {
        let steps_left = pairs.len() * STEPS_AN_EDGE;
        let mut after = vec![Vec::new(); nodes];
        let mut before = vec![Vec::new(); nodes];
        for (from, to) in pairs {
            after[from].push(to);
            before[to].push(from);
        }
        after.iter_mut().chain(&mut before).for_each(|list| list.sort_unstable());
        Self { after, before, steps_left }
    }

    /// The largest first.
    fn crossings(mut self) -> Vec<Crossing> {
        let mut seen = HashSet::default();
        let seeds: Vec<usize> = (0..self.before.len()).filter(|node| seen.insert(&self.before[*node])).collect();
        let mut hopes = std::collections::BinaryHeap::new();
        for seed in seeds {
            hopes.push((self.best_around(seed).saving(), Reverse(seed)));
        }
        let mut found = Vec::new();
        while let Some((hope, Reverse(seed))) = hopes.pop()
            && hope >= LEAST_SAVING
        {
            let crossing = self.best_around(seed);
            hopes.push((crossing.saving(), Reverse(seed)));
            if crossing.saving() >= hope {
                self.take(&crossing);
                found.push(crossing);
            }
        }
        found
    }

    fn best_around(&mut self, target: usize) -> Crossing {
        let mut candidates = self.before[target].clone();
        candidates.order_by_key(|source| Reverse(self.after[*source].len()));
        let mut best = Crossing::default();
        for start in 0..candidates.len().saturating_sub(1).min(STARTS) {
            let first = candidates[start];
            let mut sources = vec![first];
            let mut common: Option<Vec<usize>> = None;
            for &source in candidates[start + 1..].iter().chain(&candidates[..start]) {
                let so_far = common.as_ref().unwrap_or(&self.after[first]);
                let own = &self.after[source];
                let (short, long) = if own.len() < so_far.len() { (own, so_far) } else { (so_far, own) };
                let Some(steps_left) = self.steps_left.checked_sub(short.len()) else { return best };
                self.steps_left = steps_left;
                let shared: Vec<usize> = short.iter().copied().filter(|to| long.binary_search(to).is_ok()).collect();
                if shared.len() > 1 && saving(sources.len() + 1, shared.len()) >= saving(sources.len(), so_far.len()) {
                    sources.push(source);
                    common = Some(shared);
                }
            }
            sources.sort_unstable();
            let crossing = Crossing { sources, targets: common.unwrap_or_default() };
            if crossing.saving() > best.saving() {
                best = crossing;
            }
        }
        best
    }

    fn take(&mut self, Crossing { sources, targets }: &Crossing) {
        for source in sources {
            self.after[*source].retain(|to| targets.binary_search(to).is_err());
        }
        for target in targets {
            self.before[*target].retain(|from| sources.binary_search(from).is_err());
        }
    }
}

impl Scene {
    /// The edges with each junction written out as the pairs that it joins, for formats that have no junctions.
    pub fn edges_without_junctions(&self) -> Vec<Edge> {
        let is_junction = |node: usize| self.nodes[node].card.shape == Shape::Junction;
        let mut leaving = vec![Vec::new(); self.nodes.len()];
        let mut edges = Vec::new();
        for edge in &self.edges {
            if is_junction(edge.from) {
                leaving[edge.from].push(edge);
            } else if !is_junction(edge.to) {
                edges.push(edge.clone());
            }
        }
        let mut joined: HashSet<(usize, usize)> = edges.iter().map(|edge| (edge.from, edge.to)).collect();
        for first in self.edges.iter().filter(|edge| is_junction(edge.to)) {
            for second in leaving[first.to].iter().filter(|second| joined.insert((first.from, second.to))) {
                let stroke = first.stroke.max(second.stroke);
                let mut edge = Edge::new(first.from, second.to, stroke, first.active.and(second.active));
                edge.marks = first.marks.clone();
                edge.route = first.route.followed_by(&second.route);
                edges.push(edge);
            }
        }
        edges
    }
}
