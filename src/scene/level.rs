//! The layout of what one frame holds, and the ways to keep it through an edit.

use super::{Edge, Scene, Shape, Stroke, View};
use crate::graph::EdgeKind;
use crate::layout::{self, Layout, Leaf, Rect, Route};
use crate::source::HashMap;

/// A box keeps its place while its text needs no more than this much less room.
const SLACK: f64 = 48.0;
/// Once this many unconnected boxes have come or gone, all are packed again.
const MOST_PATCHES: usize = 6;
/// With fewer boxes, a layout is quick, and its tidier result is worth the movement.
const FEWEST_TO_AMEND: usize = 60;
/// Once this many edges have come or gone, all is laid out again.
const MOST_AMENDMENTS: usize = 16;
/// That of a few cards. A stack that closes would leave a hole.
const MOST_VACATED_AREA: f64 = 50_000.0;

pub(super) struct Level {
    /// Each node's box in the layout. Some boxes may have fallen vacant.
    ids: HashMap<String, usize>,
    /// The box of the fold that holds a resource, by its path.
    folded: HashMap<String, usize>,
    /// Each edge's index in the layout, and whether it is implicit.
    edges: HashMap<layout::Edge, (usize, bool)>,
    layout: Layout,
    /// How many boxes the layout algorithm placed.
    laid_out: usize,
    /// How many edges have come or gone since it ran.
    amendments: usize,
}

/// The indexes of the nodes and edges directly inside one frame.
#[derive(Clone, Default)]
pub(super) struct Contents {
    pub nodes: Vec<usize>,
    pub edges: Vec<usize>,
    /// The nodes at which edges come in from outside.
    pub inlets: Vec<usize>,
}

impl Contents {
    /// Each edge's ends among these nodes, and whether it is implicit.
    fn links(&self, scene: &Scene) -> Vec<(layout::Edge, bool)> {
        let local = |node: usize| self.nodes.binary_search(&node).unwrap_or_default();
        let edges = self.edges.iter().map(|index| &scene.edges[*index]);
        let link = |edge: &Edge| layout::Edge { from: local(edge.from), to: local(edge.to) };
        edges.map(|edge| (link(edge), edge.stroke == Stroke::Waits(EdgeKind::Implicit))).collect()
    }
}

fn fits(needed: Rect, held: Rect) -> bool {
    (needed.height - held.height).abs() < 0.01 && (-0.01..=SLACK).contains(&(held.width - needed.width))
}

impl Level {
    /// Runs the layout, keeping the order of an `earlier` one where it can.
    pub fn lay_out(scene: &mut Scene, contents: &Contents, earlier: Option<&Self>, settings: &layout::Options) -> Self {
        let describe = |index: &usize| {
            let node = &scene.nodes[*index];
            let previous = earlier.and_then(|level| level.centre_of(&node.id));
            layout::Node {
                previous,
                is_entry: contents.inlets.contains(index),
                ..layout::Node::new(node.rect.width, node.rect.height)
            }
        };
        let nodes = Vec::from_iter(contents.nodes.iter().map(describe));
        let links = contents.links(scene);
        let layout = layout::layout(&nodes, &Vec::from_iter(links.iter().map(|(ends, _)| *ends)), settings);
        Self::of(scene, contents, &links, layout)
    }

    /// `layout` has the contents' boxes and routes, in their order.
    fn of(scene: &mut Scene, contents: &Contents, links: &[(layout::Edge, bool)], layout: Layout) -> Self {
        let laid_out = contents.nodes.len();
        let edges = links.iter().enumerate().map(|(index, (ends, implicit))| (*ends, (index, *implicit))).collect();
        let mut folded = HashMap::default();
        for (place, node) in contents.nodes.iter().enumerate() {
            folded.extend(scene.nodes[*node].card.members().iter().map(|member| (member.subject.path(), place)));
        }
        let mut level = Self { ids: HashMap::default(), folded, edges, layout, laid_out, amendments: 0 };
        level.apply(scene, contents, &Vec::from_iter(0..laid_out), &Vec::from_iter(0..links.len()));
        level
    }

    /// A large layout without what has gone and with new leaves in its free room. `None` if anything else is new.
    pub fn amended(&self, scene: &mut Scene, contents: &Contents, settings: &layout::Options) -> Option<Self> {
        let is_large = contents.nodes.len() >= FEWEST_TO_AMEND;
        if !is_large || scene.options.view != View::Dependencies || !contents.inlets.is_empty() {
            return None;
        }
        let node = |local: usize| &scene.nodes[contents.nodes[local]];
        let links = contents.links(scene);
        let mut degrees = vec![0; contents.nodes.len()];
        for (ends, _) in &links {
            degrees[ends.from] += 1;
            degrees[ends.to] += 1;
        }
        let kept_place = |local: usize| {
            self.ids.get(&node(local).id).copied().filter(|place| fits(node(local).rect, self.layout.boxes[*place]))
        };
        let mut places = Vec::from_iter((0..degrees.len()).map(kept_place));
        // A leaf follows its edge to another neighbour.
        for (ends, _) in &links {
            if places[ends.from].is_some() && places[ends.to].is_some() && self.route(*ends, &places).is_none() {
                places[[ends.to, ends.from].into_iter().find(|end| degrees[*end] == 1)?] = None;
            }
        }
        let kept_routes = Vec::from_iter(links.iter().map(|(ends, _)| self.route(*ends, &places)));
        let new_links = kept_routes.iter().filter(|route| route.is_none()).count();
        let gone_links = self.edges.len().saturating_sub(links.len() - new_links);
        let amendments = self.amendments + (new_links + gone_links).max(1);
        let new_nodes = places.iter().filter(|place| place.is_none()).count();
        if amendments > MOST_AMENDMENTS || new_nodes != new_links || self.vacated_area(&places) > MOST_VACATED_AREA {
            return None;
        }

        let mut boxes = Vec::from_iter(places.iter().map(|place| place.map(|place| self.layout.boxes[place])));
        let kept = kept_routes.iter().flatten().map(|(route, _)| self.layout.routes[*route].clone());
        let mut layout =
            Layout { boxes: boxes.iter().flatten().copied().collect(), routes: kept.collect(), ..self.layout };
        for ((ends, _), _) in links.iter().zip(&kept_routes).filter(|(_, route)| route.is_none()) {
            let is_target = places[ends.to].is_none();
            let (leaf, neighbour) = if is_target { (ends.to, ends.from) } else { (ends.from, ends.to) };
            let is_leaf = places[leaf].is_none() && degrees[leaf] == 1 && node(leaf).card.shape == Shape::Card;
            if !is_leaf || node(neighbour).card.shape == Shape::Frame {
                return None;
            }
            let Rect { width, height, .. } = node(leaf).rect;
            if !layout.add_leaf(Leaf { width, height, neighbour: boxes[neighbour]?, is_target }, settings) {
                return None;
            }
            boxes[leaf] = layout.boxes.last().copied();
        }
        let mut added = layout.routes.split_off(links.len() - new_links).into_iter();
        let mut kept = layout.routes.into_iter();
        let routes = kept_routes.iter().map(|route| if route.is_some() { kept.next() } else { added.next() });
        layout.routes = routes.collect::<Option<_>>()?;
        layout.boxes = boxes.into_iter().collect::<Option<_>>()?;
        Some(Self { amendments, ..Self::of(scene, contents, &links, layout) })
    }

    fn vacated_area(&self, places: &[Option<usize>]) -> f64 {
        let area = |place: &usize| self.layout.boxes[*place].width * self.layout.boxes[*place].height;
        self.ids.values().map(area).sum::<f64>() - places.iter().flatten().map(area).sum::<f64>()
    }

    /// Where a node was, or the fold that it was in.
    fn centre_of(&self, id: &str) -> Option<layout::Point> {
        Some(self.layout.boxes[*self.ids.get(id).or_else(|| self.folded.get(id))?].center())
    }

    pub fn size(&self) -> (f64, f64) {
        (self.layout.width, self.layout.height)
    }

    /// Places the contents as before if the edges are the same. Unconnected boxes may have come, gone or changed size.
    pub fn reuse(&mut self, scene: &mut Scene, contents: &Contents, gap: f64) -> bool {
        let links = contents.links(scene);
        let Some((mut places, unplaced)) = self.assign(scene, contents, &links) else { return false };
        let mut is_taken = vec![false; self.layout.boxes.len()];
        places.iter().flatten().for_each(|place| is_taken[*place] = true);
        let keeps_ends = self.edges.keys().all(|ends| is_taken[ends.from] && is_taken[ends.to]);
        if !keeps_ends {
            return false;
        }
        let Some(routes) = self.routes(&links, &places) else { return false };
        for node in &unplaced {
            let spot = self.free_spot(scene.nodes[contents.nodes[*node]].rect, &is_taken, gap);
            let place = is_taken.iter().position(|taken| !taken).unwrap_or(is_taken.len());
            self.layout.boxes.resize(self.layout.boxes.len().max(place + 1), spot);
            is_taken.resize(self.layout.boxes.len(), false);
            self.layout.boxes[place] = spot;
            is_taken[place] = true;
            places[*node] = Some(place);
        }
        let places = Vec::from_iter(places.into_iter().flatten());
        if !unplaced.is_empty() || places.len() != self.ids.len() {
            let boxes = Vec::from_iter(places.iter().map(|place| self.layout.boxes[*place]));
            let bounds = Rect::around(&boxes, &self.layout.routes);
            (self.layout.width, self.layout.height) = (bounds.x + bounds.width, bounds.y + bounds.height);
        }
        self.apply(scene, contents, &places, &routes);
        true
    }

    /// Each node's box, and the unconnected nodes that have none which fits. `None` if too much has changed.
    fn assign(
        &self,
        scene: &Scene,
        contents: &Contents,
        links: &[(layout::Edge, bool)],
    ) -> Option<(Vec<Option<usize>>, Vec<usize>)> {
        let nodes = || contents.nodes.iter().map(|node| &scene.nodes[*node]);
        let mut places: Vec<_> = nodes().map(|node| self.ids.get(&node.id).copied()).collect();
        if places.len() == self.ids.len() {
            // A renamed node takes the box that has fallen vacant.
            let mut is_vacant = vec![false; self.layout.boxes.len()];
            self.ids.values().for_each(|place| is_vacant[*place] = true);
            places.iter().flatten().for_each(|place| is_vacant[*place] = false);
            let mut vacant = (0..is_vacant.len()).filter(|place| is_vacant[*place]);
            places.iter_mut().for_each(|place| *place = place.or_else(|| vacant.next()));
        }
        for (place, node) in places.iter_mut().zip(nodes()) {
            place.take_if(|place| !fits(node.rect, self.layout.boxes[*place]));
        }
        let unplaced: Vec<usize> = (0..places.len()).filter(|node| places[*node].is_none()).collect();
        // Beside nothing but other unconnected boxes, or for an open stack, packing afresh looks better.
        let may_patch = !links.is_empty()
            && scene.options.view == View::Dependencies
            && unplaced.iter().all(|node| scene.nodes[contents.nodes[*node]].card.shape == Shape::Card)
            && unplaced.len().max(places.len().abs_diff(self.laid_out)) <= MOST_PATCHES;
        (may_patch || (unplaced.is_empty() && places.len() == self.ids.len())).then_some((places, unplaced))
    }

    fn route(&self, ends: layout::Edge, places: &[Option<usize>]) -> Option<(usize, bool)> {
        self.edges.get(&layout::Edge { from: places[ends.from]?, to: places[ends.to]? }).copied()
    }

    /// Each edge's route, if the layout has exactly these edges.
    fn routes(&self, links: &[(layout::Edge, bool)], places: &[Option<usize>]) -> Option<Vec<usize>> {
        let routes: Vec<(usize, bool)> =
            links.iter().map(|(ends, _)| self.route(*ends, places)).collect::<Option<_>>()?;
        // Implicit edges come and go with values, and one that has gone is no reason to move anything.
        let written = |(_, implicit): &&(usize, bool)| !implicit;
        let complete = routes.iter().filter(written).count() == self.edges.values().filter(written).count();
        complete.then(|| routes.into_iter().map(|(route, _)| route).collect())
    }

    /// The first clear place along the top of the picture, or else along its bottom, or else below it.
    fn free_spot(&self, size: Rect, is_taken: &[bool], gap: f64) -> Rect {
        let Layout { width, height, boxes, routes } = &self.layout;
        let boxes = boxes.iter().zip(is_taken).filter(|(_, taken)| **taken).map(|(rect, _)| *rect);
        let obstacles: Vec<Rect> = boxes.chain(routes.iter().flat_map(Route::hulls)).collect();
        let along = |y: f64| {
            let strip = Rect { x: 0.0, y, width: *width, ..size }.grown(gap, gap - 1.0);
            let near: Vec<&Rect> = obstacles.iter().filter(|obstacle| obstacle.meets(&strip)).collect();
            let starts = near.iter().map(|obstacle| (obstacle.x + obstacle.width + gap).ceil()).chain([0.0]);
            let spots = starts.filter(|x| x + size.width <= *width).map(|x| Rect { x, y, ..size });
            let is_clear = |spot: &Rect| !near.iter().any(|obstacle| obstacle.meets(&spot.grown(gap - 1.0, gap - 1.0)));
            spots.filter(is_clear).min_by(|a, b| a.x.total_cmp(&b.x))
        };
        let bottom = obstacles.iter().map(|obstacle| obstacle.y + obstacle.height).fold(0.0, f64::max);
        let below = Rect { x: 0.0, y: (bottom + gap).ceil(), ..size };
        along(0.0).or_else(|| along((height - size.height).max(0.0))).unwrap_or(below)
    }

    fn apply(&mut self, scene: &mut Scene, contents: &Contents, boxes: &[usize], routes: &[usize]) {
        self.ids.clear();
        for (node, place) in contents.nodes.iter().zip(boxes) {
            scene.nodes[*node].rect = self.layout.boxes[*place];
            self.ids.insert(scene.nodes[*node].id.clone(), *place);
        }
        for (edge, place) in contents.edges.iter().zip(routes) {
            scene.edges[*edge].route = self.layout.routes[*place].clone();
        }
    }
}
