//! What the layouts share. Each starts from nodes that have the size of their own text, and no place.

use crate::layout::{Point, Rect, Route, Segment};
use crate::scene::{Edge, Node, Scene};

const CORNER_RADIUS: f64 = 7.0;
/// For the signs on a card's corner, and the cards under a group's.
const MARGIN: f64 = 4.0;

/// Where a second part of a picture stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Below,
    Right,
}

/// How much room lines get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spacing {
    Roomy,
    Middling,
    Close,
}

/// What each node holds directly.
pub fn held(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut held = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            held[parent].push(index);
        }
    }
    held
}

/// Whether a node is another, or lies in it.
pub fn is_within(nodes: &[Node], node: usize, holder: usize) -> bool {
    std::iter::successors(Some(node), |node| nodes[*node].parent).any(|outer| outer == holder)
}

pub fn right(rect: Rect) -> f64 {
    rect.x + rect.width
}

pub fn bottom(rect: Rect) -> f64 {
    rect.y + rect.height
}

pub fn label_size(edge: &Edge) -> Rect {
    edge.label.as_ref().map(|label| label.rect).unwrap_or_default()
}

pub fn centred(size: Rect, centre: Point) -> Rect {
    Rect { x: centre.x - size.width / 2.0, y: centre.y - size.height / 2.0, ..size }
}

pub fn centre_label(edge: &mut Edge, centre: Point) {
    if let Some(label) = &mut edge.label {
        label.rect = centred(label.rect, centre);
    }
}

/// Level and upright lines through the points, with round corners.
pub fn rounded(points: &[Point]) -> Route {
    let length = |a: Point, b: Point| (a.x - b.x).abs() + (a.y - b.y).abs();
    let towards = |from: Point, to: Point, distance: f64| {
        let share = distance / length(from, to).max(1e-9);
        Point::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)
    };
    let mut route = Route { start: points[0], segments: Vec::new() };
    for bend in points.windows(3) {
        let [before, corner, after] = [bend[0], bend[1], bend[2]];
        let radius = CORNER_RADIUS.min(length(before, corner) / 2.0).min(length(corner, after) / 2.0);
        let control = |end: Point| towards(corner, end, radius * 0.45);
        route.segments.push(Segment::Line(towards(corner, before, radius)));
        route.segments.push(Segment::Curve(control(before), control(after), towards(corner, after, radius)));
    }
    route.segments.push(Segment::Line(points[points.len() - 1]));
    route
}

/// Moves some nodes, and the lines among them.
pub fn shift(scene: &mut Scene, nodes: &[usize], dx: f64, dy: f64) {
    let mut moves = vec![false; scene.nodes.len()];
    for &node in nodes {
        moves[node] = true;
        scene.nodes[node].rect.x += dx;
        scene.nodes[node].rect.y += dy;
    }
    for edge in scene.edges.iter_mut().filter(|edge| moves[edge.from] && moves[edge.to]) {
        edge.route.translate(dx, dy);
        if let Some(label) = &mut edge.label {
            label.rect.x += dx;
            label.rect.y += dy;
        }
    }
}

/// Moves the picture into the corner, and gives the scene its size.
pub fn trim(scene: &mut Scene) {
    if scene.nodes.is_empty() {
        return;
    }
    let mut boxes = Vec::from_iter(scene.nodes.iter().map(|node| node.rect));
    for edge in &scene.edges {
        boxes.extend(edge.label.as_ref().map(|label| label.rect));
        boxes.push(Rect::around(
            &[Rect::between(edge.route.start, edge.route.start)],
            std::slice::from_ref(&edge.route),
        ));
    }
    let bounds = Rect::around(&boxes, &[]).grown(MARGIN, MARGIN);
    shift(scene, &Vec::from_iter(0..scene.nodes.len()), -bounds.x.floor(), -bounds.y.floor());
    scene.width = bounds.width.ceil() + 1.0;
    scene.height = bounds.height.ceil() + 1.0;
}
