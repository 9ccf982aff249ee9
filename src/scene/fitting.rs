//! Chooses how to draw a scene so that it can be read without zooming: how much to fold, how much to put on a card,
//! and which way to run.

use std::ops::Range;

use super::dependencies::{Order, adjacency};
use super::picture::Picture;
use super::summary::{self, ALIKE, FEW_CARDS, FORCEFUL, Folding, MOST_SUMMARISED, MOST_UNFOLDED, STRONGEST};
use super::{Density, Pane, Scene, Shape, View, inlets};
use crate::layout::{self, Direction};

/// At this zoom, names are over 10 pixels high and other text is over 9.
pub const READABLE_ZOOM: f64 = 0.82;
/// Above this size, only one direction is tried.
const NODES_WORTH_TWO_LAYOUTS: usize = 400;
/// How much larger a picture must come out before it is turned to run downwards.
const TURNING_GAIN: f64 = 1.1;
/// No picture fits whose cards alone cover more of the pane than this.
const FULLEST: f64 = 0.7;

/// Where a picture is going.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Medium {
    /// As large as it needs to be, with nothing left out.
    File,
    Screen,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Look {
    folding: Folding,
    style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Style {
    density: Density,
    /// A smaller card wraps a name that is wider than this. Narrow cards suit a broad graph, and low ones a deep graph.
    name_width: f64,
    /// Whether a layer that is longer than the pane may be folded, which makes its edges harder to follow.
    folds_layers: bool,
}

const fn style(density: Density, name_width: f64, folds_layers: bool) -> Style {
    Style { density, name_width, folds_layers }
}

/// The best first.
const STYLES: [Style; 9] = [
    style(Density::Full, 0.0, false),
    style(Density::Compact, 184.0, false),
    style(Density::Compact, 104.0, false),
    style(Density::Compact, 104.0, true),
    style(Density::Names, 240.0, false),
    style(Density::Names, 124.0, false),
    style(Density::Names, 84.0, false),
    style(Density::Names, 150.0, true),
    style(Density::Names, 84.0, true),
];
/// Those that keep the types, and a plain layout.
const CALM_STYLES: usize = 3;

impl Look {
    pub(crate) fn is_summary(self) -> bool {
        matches!(self.folding, Folding::Summary(_))
    }

    pub(crate) fn is_plain(self) -> bool {
        !self.is_summary() && self.style.density == Density::Full
    }

    /// Makes a draft into the boxes and lines that are drawn.
    pub fn apply(self, scene: &mut Scene) {
        if scene.options.view != View::Dependencies {
            return;
        }
        summary::fold(scene, self.folding);
        self.style.apply(scene);
    }
}

impl Style {
    fn apply(self, scene: &mut Scene) {
        // The overview of stacks sizes its own cards.
        if self.density != Density::Full && scene.options.view != View::Stacks {
            for node in scene.nodes.iter_mut().filter(|node| node.card.shape == Shape::Card) {
                // An open stack does not have to fit the pane, so its cards keep their types.
                let style = if node.parent.is_some() { STYLES[CALM_STYLES - 1] } else { self };
                node.card.tighten(style.density, style.name_width);
                (node.rect.width, node.rect.height) = node.card.size();
            }
        }
        inlets::add(scene);
    }
}

/// The first picture of a draft, with the layouts that were made for it.
pub(super) fn choose(draft: &Scene, pane: Pane, medium: Medium, runs: &mut usize) -> Picture {
    let mut chooser = Chooser { direction: draft.options.direction, runs };
    let asked = if draft.options.filters.fold { Folding::Siblings } else { Folding::None };
    let outermost = summary::outermost_cards(draft);
    let plain = Look { folding: asked, style: STYLES[0] };
    if draft.options.view == View::Stacks && (medium == Medium::Screen || draft.has_summary) {
        // Only the gaps differ here. A summary's cards are small, so it starts with narrower ones.
        let styles = [STYLES[0], STYLES[1], STYLES[CALM_STYLES + 1], STYLES[CALM_STYLES]];
        let styles = &styles[usize::from(draft.has_summary)..];
        let fitting = if medium == Medium::Screen { chooser.first_fitting(draft, asked, styles, pane) } else { None };
        return fitting.unwrap_or_else(|| chooser.largest(draft, Look { style: STYLES[1], ..plain }, pane));
    }
    if medium == Medium::File || draft.options.view != View::Dependencies || outermost > MOST_SUMMARISED {
        return chooser.largest(draft, plain, pane);
    }
    // What the user opens later changes no choice, so neither does what they opened before.
    let closed = closed(draft);
    let is_small = outermost <= MOST_UNFOLDED;
    if is_small && let Some(picture) = chooser.fitting(&closed, asked, &STYLES, pane) {
        return picture;
    }
    // A summary is the same in every pane, so that a link, an embed and the command line agree.
    let mut unturned = Chooser { direction: None, runs: chooser.runs };
    let is_smaller_pane = pane.width < Pane::PAGE.width || pane.height < Pane::PAGE.height;
    let may_fit_the_page = is_small && (is_smaller_pane || draft.options.direction.is_some());
    let is_needed = asked == Folding::None
        && !closed.nodes.iter().all(|node| summary::is_group_member(&node.card))
        && !(may_fit_the_page && unturned.fitting(&closed, asked, &STYLES, Pane::PAGE).is_some());
    let folding = if is_needed && !draft.options.everything { unturned.summary(&closed) } else { asked };
    let mut picture = chooser
        .fitting(&closed, folding, &STYLES, pane)
        .unwrap_or_else(|| chooser.largest(&closed, Look { folding, style: STYLES[CALM_STYLES - 1] }, pane));
    picture.has_summary = is_needed;
    picture
}

struct Chooser<'a> {
    /// `None` for either.
    direction: Option<Direction>,
    runs: &'a mut usize,
}

struct Trial {
    picture: Picture,
    zoom: f64,
}

impl Chooser<'_> {
    /// The weakest summary that fits. That of a large stack also folds look-alikes, and is calm if it can be.
    fn summary(&mut self, draft: &Scene) -> Folding {
        let is_large = summary::outermost_cards(draft) > MOST_UNFOLDED;
        if is_large && let Some(folding) = self.weakest(draft, ALIKE..FORCEFUL, FEW_CARDS, &STYLES[..CALM_STYLES]) {
            return folding;
        }
        let weakest = if is_large { ALIKE } else { 0 };
        self.weakest(draft, weakest..STRONGEST + 1, MOST_UNFOLDED, &STYLES).unwrap_or(Folding::Summary(FORCEFUL - 1))
    }

    fn weakest(
        &mut self,
        draft: &Scene,
        strengths: Range<usize>,
        most_cards: usize,
        styles: &[Style],
    ) -> Option<Folding> {
        let mut last_cards = usize::MAX;
        for folding in strengths.map(Folding::Summary) {
            let mut folded = draft.clone();
            summary::fold(&mut folded, folding);
            let cards =
                folded.nodes.iter().filter(|node| node.card.shape == Shape::Card && !node.card.is_import()).count();
            if cards <= most_cards
                && cards < last_cards
                && self.first_fitting(&folded, folding, styles, Pane::PAGE).is_some()
            {
                return Some(folding);
            }
            last_cards = cards;
        }
        None
    }

    fn fitting(&mut self, draft: &Scene, folding: Folding, styles: &[Style], pane: Pane) -> Option<Picture> {
        let mut folded = draft.clone();
        summary::fold(&mut folded, folding);
        self.first_fitting(&folded, folding, styles, pane)
    }

    /// In the first of the styles that lets all of a folded draft be read in the pane.
    fn first_fitting(&mut self, folded: &Scene, folding: Folding, styles: &[Style], pane: Pane) -> Option<Picture> {
        let (width, height) = pane.room();
        for &style in styles {
            let mut scene = folded.clone();
            style.apply(&mut scene);
            let look = Look { folding, style };
            let mut attempt = |direction: Direction| {
                let (length, breadth) =
                    if direction == Direction::LeftRight { (width, height) } else { (height, width) };
                let mut settings = settings(&scene, look, direction, pane);
                settings.breadth = if style.folds_layers { breadth / READABLE_ZOOM } else { f64::MAX };
                let may_fit = covered_area(&scene) * READABLE_ZOOM * READABLE_ZOOM <= FULLEST * width * height
                    && least_length(&scene, &settings) * READABLE_ZOOM <= length;
                may_fit
                    .then(|| Trial::of(&scene, look, settings, pane, self.runs))
                    .filter(|trial| trial.zoom >= READABLE_ZOOM)
            };
            if let Some(trial) = better_direction(self.direction, &mut attempt) {
                return Some(trial.picture);
            }
        }
        None
    }

    /// In the direction that comes out larger, whether that can be read or not.
    fn largest(&mut self, draft: &Scene, look: Look, pane: Pane) -> Picture {
        let untried = Picture::new(look, settings(draft, look, self.direction.unwrap_or_default(), pane));
        if draft.nodes.len() > NODES_WORTH_TWO_LAYOUTS {
            return untried;
        }
        let mut scene = draft.clone();
        look.apply(&mut scene);
        let mut attempt =
            |direction| Some(Trial::of(&scene, look, settings(&scene, look, direction, pane), pane, self.runs));
        better_direction(self.direction, &mut attempt).map_or(untried, |trial| trial.picture)
    }
}

impl Trial {
    fn of(scene: &Scene, look: Look, settings: layout::Options, pane: Pane, runs: &mut usize) -> Self {
        let mut picture = Picture::new(look, settings);
        let mut placed = scene.clone();
        picture.place(&mut placed, runs);
        Self { picture, zoom: pane.zoom_for(&placed) }
    }
}

fn better_direction(asked: Option<Direction>, attempt: &mut dyn FnMut(Direction) -> Option<Trial>) -> Option<Trial> {
    let first = attempt(asked.unwrap_or_default());
    let to_beat = first.as_ref().map_or(0.0, |trial| trial.zoom * TURNING_GAIN);
    if asked.is_some() || to_beat >= 1.0 {
        return first;
    }
    attempt(Direction::TopBottom).filter(|turned| turned.zoom > to_beat).or(first)
}

fn covered_area(scene: &Scene) -> f64 {
    scene.nodes.iter().map(|node| node.rect.width * node.rect.height).sum()
}

/// The length of the longest chain of boxes, which no layout can beat.
fn least_length(scene: &Scene, settings: &layout::Options) -> f64 {
    let pairs = Vec::from_iter(scene.edges.iter().map(|edge| (edge.from, edge.to)));
    let dependents = adjacency(scene.nodes.len(), pairs.iter().copied());
    let mut starts = vec![0.0_f64; scene.nodes.len()];
    let mut length = 0.0_f64;
    for node in Order::of(scene.nodes.len(), &pairs).sorted {
        let rect = scene.nodes[node].rect;
        let end = starts[node] + if settings.direction == Direction::LeftRight { rect.width } else { rect.height };
        length = length.max(end);
        for &dependent in &dependents[node] {
            starts[dependent] = starts[dependent].max(end + settings.layer_gap);
        }
    }
    length
}

fn settings(scene: &Scene, look: Look, direction: Direction, pane: Pane) -> layout::Options {
    let (width, height) = pane.room();
    let (node_gap, layer_gap) = match (look.style.density, direction) {
        (Density::Full, Direction::LeftRight) => (20.0, 56.0),
        (Density::Full, Direction::TopBottom) => (20.0, 48.0),
        (Density::Compact, Direction::LeftRight) => (18.0, 40.0),
        (Density::Compact, Direction::TopBottom) => (14.0, 34.0),
        (Density::Names, Direction::LeftRight) => (14.0, 32.0),
        (Density::Names, Direction::TopBottom) => (10.0, 28.0),
    };
    layout::Options {
        direction,
        node_gap,
        layer_gap,
        aspect_ratio: (width / height).clamp(0.6, 2.4),
        bundles: matches!(scene.options.view, View::Dependencies | View::Stacks),
        ..layout::Options::default()
    }
}

/// The draft with every stack and fold closed, and without its notes.
fn closed(draft: &Scene) -> Scene {
    let mut closed = Scene { options: draft.options.clone(), ..Scene::default() };
    closed.options.filters.unfolded.clear();
    closed.options.filters.exceptions.clear();
    let mut places = vec![0; draft.nodes.len()];
    for (index, node) in draft.nodes.iter().enumerate().filter(|(_, node)| node.parent.is_none()) {
        places[index] = closed.nodes.len();
        let mut card = node.card.clone();
        card.shape = Shape::Card;
        closed.nodes.push(super::Node { id: node.id.clone(), card, notes: Vec::new(), ..*node });
    }
    for edge in draft.edges.iter().filter(|edge| draft.nodes[edge.from].parent.is_none()) {
        let mut edge = edge.clone();
        edge.from = places[edge.from];
        edge.to = places[edge.to];
        edge.notes.clear();
        edge.users.clear();
        closed.edges.push(edge);
    }
    closed
}
