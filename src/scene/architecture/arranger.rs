//! Chooses the layout and the wording with which the picture can be read, and keeps them through an edit.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::nested::{self, Nesting};
use super::placing::{self, Side, Spacing};
use super::trays::{self, Tray};
use super::wording::{self, Wording};
use super::{bars, flow};
use crate::layout::Direction;
use crate::scene::fitting::Medium;
use crate::scene::{Figure, LineStyle, Pane, READABLE_ZOOM, Scene};

/// Above this size, only one style is tried, and VPCs are drawn as a column, which takes no search for routes.
const MOST_NODES: usize = 150;
const MOST_EDGES: usize = 250;
/// With no more than this, each machine has a row of its own.
const FEW_NODES: usize = 14;
/// How much larger a picture that cannot be read anyway must come out, to be preferred to an earlier style.
const GAIN: f64 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Plan {
    /// With the side on which what has no network stands, and how many machines may share a row.
    Bars(Side, usize),
    /// With the side on which what is outside the VPCs stands.
    Nested(Side),
    Flow(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Style {
    plan: Plan,
    wording: Wording,
    spacing: Spacing,
}

#[derive(Default)]
pub(in crate::scene) struct Arranger {
    last: Option<Arranged>,
}

struct Arranged {
    style: Style,
    /// Of all that the layout depends on.
    signature: u64,
    placed: Scene,
}

impl Arranger {
    pub fn arrange(&mut self, scene: &mut Scene, pane: Pane, medium: Medium, runs: &mut usize) {
        let trays = trays::fold(scene);
        for edge in &mut scene.edges {
            edge.label = wording::label(edge);
        }
        let kept = self.last.as_ref().and_then(|last| last.reuse(scene, &trays, pane));
        *scene = kept.unwrap_or_else(|| {
            *runs += 1;
            let arranged = self.last.insert(choose(scene, &trays, pane, medium));
            arranged.placed.clone()
        });
        trays.into_iter().for_each(|tray| tray.fill(scene));
    }
}

impl Arranged {
    /// The draft in the same places, if nothing that takes room has changed.
    fn reuse(&self, draft: &Scene, trays: &[Tray], pane: Pane) -> Option<Scene> {
        if draft.nodes.len() != self.placed.nodes.len() {
            return None;
        }
        let mut scene = sized(draft, trays, self.style.wording);
        if signature(&scene, pane) != self.signature {
            return None;
        }
        for (node, placed) in scene.nodes.iter_mut().zip(&self.placed.nodes) {
            node.rect = placed.rect;
        }
        for (edge, placed) in scene.edges.iter_mut().zip(&self.placed.edges) {
            edge.route = placed.route.clone();
            match (&mut edge.label, &placed.label) {
                (Some(label), Some(placed)) => {
                    label.rect = placed.rect;
                    label.is_plain = placed.is_plain;
                }
                _ => edge.label = None,
            }
        }
        scene.width = self.placed.width;
        scene.height = self.placed.height;
        scene.direction = self.placed.direction;
        Some(scene)
    }
}

fn signature(scene: &Scene, pane: Pane) -> u64 {
    let mut hasher = DefaultHasher::new();
    (pane.width, pane.height, scene.options.direction).hash(&mut hasher);
    for node in &scene.nodes {
        (node.parent, node.card.figure(), node.card.family).hash(&mut hasher);
        (node.rect.width.to_bits(), node.rect.height.to_bits()).hash(&mut hasher);
    }
    for edge in &scene.edges {
        let label = edge.label.as_ref().map(|label| (label.rect.width.to_bits(), label.lines.len()));
        (edge.from, edge.to, edge.stroke, label).hash(&mut hasher);
    }
    hasher.finish()
}

/// Each node gets the size of its own text and tray, without what it holds.
fn sized(draft: &Scene, trays: &[Tray], wording: Wording) -> Scene {
    let mut scene = draft.clone();
    for node in &mut scene.nodes {
        wording.fit(&mut node.card);
        (node.rect.width, node.rect.height) = node.card.size();
    }
    trays.iter().for_each(|tray| tray.make_room(&mut scene));
    scene
}

/// The best first.
fn styles(draft: &Scene, medium: Medium) -> Vec<Style> {
    let has = |wanted: Figure| draft.nodes.iter().any(|node| node.card.figure() == Some(wanted));
    let is_large = draft.nodes.len() > MOST_NODES || draft.edges.len() > MOST_EDGES;
    let has_areas = has(Figure::Area) || has(Figure::Zone);
    let mut styles = Vec::new();
    let mut add = |plan: Plan, wording: Wording, spacing: Spacing| {
        // A file is as large as it needs to be, so it leaves no fact out.
        if medium == Medium::Screen || wording.is_complete() {
            styles.push(Style { plan, wording, spacing });
        }
    };
    if has(Figure::Bar) || (has_areas && is_large) {
        if is_large {
            add(Plan::Bars(Side::Below, (draft.nodes.len() / 8).isqrt().clamp(1, 8)), Wording::FULL, Spacing::Close);
        }
        for wording in [Wording::WIDE, Wording::FULL, Wording::NARROW, Wording::LOW, Wording::BRIEF, Wording::NAMES] {
            add(Plan::Bars(Side::Below, 1), wording, Spacing::Close);
            add(Plan::Bars(Side::Right, 1), wording, Spacing::Close);
            if draft.nodes.len() > FEW_NODES && [Wording::FULL, Wording::BRIEF].contains(&wording) {
                (2..=4).for_each(|abreast| add(Plan::Bars(Side::Below, abreast), wording, Spacing::Close));
            }
        }
    } else if has_areas {
        add(Plan::Nested(Side::Below), Wording::FULL, Spacing::Roomy);
        add(Plan::Nested(Side::Right), Wording::FULL, Spacing::Roomy);
        for wording in [Wording::FULL, Wording::NARROW, Wording::LOW, Wording::BRIEF, Wording::NAMES] {
            add(Plan::Nested(Side::Below), wording, Spacing::Close);
            add(Plan::Nested(Side::Right), wording, Spacing::Close);
        }
    } else {
        let across = Plan::Flow(draft.options.direction.unwrap_or(Direction::LeftRight));
        let down = Plan::Flow(draft.options.direction.unwrap_or(Direction::TopBottom));
        // Tags are a list, which looks ragged when it is centred.
        let mut lines = draft.nodes.iter().flat_map(|node| &node.card.lines);
        if is_large || lines.any(|line| matches!(line.style, LineStyle::Tag(_))) {
            add(across, Wording::FULL, Spacing::Roomy);
            add(across, Wording::FULL, Spacing::Close);
        }
        add(across, Wording::TILES, Spacing::Roomy);
        add(across, Wording::TILES, Spacing::Middling);
        add(across, Wording::TILES, Spacing::Close);
        add(across, Wording::NARROW, Spacing::Close);
        add(across, Wording::NARROW_TILES, Spacing::Close);
        add(down, Wording::FULL, Spacing::Close);
        add(across, Wording::BRIEF, Spacing::Close);
        add(down, Wording::NARROW_TILES, Spacing::Close);
        add(down, Wording::BRIEF, Spacing::Close);
        for wording in [Wording::NAMES, Wording::NAMED_TILES] {
            add(across, wording, Spacing::Close);
            add(down, wording, Spacing::Close);
        }
    }
    if is_large {
        styles.truncate(1);
    }
    styles
}

struct Trial {
    arranged: Arranged,
    /// Its lines are routed only once it has been chosen.
    nesting: Option<Nesting>,
    zoom: f64,
}

impl Trial {
    fn of(draft: &Scene, trays: &[Tray], style: Style, pane: Pane) -> Self {
        let mut placed = sized(draft, trays, style.wording);
        let signature = signature(&placed, pane);
        let (width, height) = pane.room();
        let mut nesting = None;
        match style.plan {
            Plan::Bars(side, abreast) => bars::place(&mut placed, side, abreast),
            Plan::Nested(side) => nesting = Some(nested::place(&mut placed, side, style.spacing)),
            Plan::Flow(direction) => {
                let all = Vec::from_iter(0..placed.nodes.len());
                flow::place(&mut placed, &all, direction, width / height, style.spacing);
                placed.direction = direction;
            }
        }
        if nesting.is_none() {
            placing::trim(&mut placed);
        }
        Self { zoom: pane.zoom_for(&placed), arranged: Arranged { style, signature, placed }, nesting }
    }
}

fn choose(draft: &Scene, trays: &[Tray], pane: Pane, medium: Medium) -> Arranged {
    // A file has the shape that the page gives it.
    let room = if medium == Medium::File { Pane::PAGE } else { pane };
    let styles = styles(draft, medium);
    let mut best = Trial::of(draft, &[], styles[0], room);
    for &style in &styles[1..] {
        if best.zoom >= READABLE_ZOOM {
            break;
        }
        let trial = Trial::of(draft, &[], style, room);
        // Facts are given up only to make all of it readable.
        let is_larger = trial.zoom > best.zoom * GAIN && style.wording.is_complete();
        if trial.zoom >= READABLE_ZOOM || is_larger {
            best = trial;
        }
    }
    // Opening a thing changes no other card.
    if !trays.is_empty() {
        best = Trial::of(draft, trays, best.arranged.style, room);
    }
    if let Some(nesting) = best.nesting.take()
        && !nesting.connect(&mut best.arranged.placed)
    {
        best = Trial::of(draft, trays, Style { plan: Plan::Bars(Side::Below, 1), ..best.arranged.style }, room);
    }
    best.arranged
}
