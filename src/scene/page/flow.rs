//! Parameters on the left and what they reach on the right, each in the order that the scene has them.

use std::ops::Range;

use super::{ROW_GAP, ROW_HEIGHT, TOP, bottom, place};
use crate::layout::{Point, Route, Segment};
use crate::scene::{Family, Pane, Scene};

/// The share of the page that each column takes.
const COLUMN: f64 = 0.41;
/// Rows stand further apart where the pane has room, so that the lines between them do.
const WIDEST_GAP: f64 = 22.0;
/// A curve ends in a straight piece, for its arrowhead.
const APPROACH: f64 = 9.0;

/// Places the first `count` nodes, and routes the edges.
pub(super) fn arrange(scene: &mut Scene, count: usize, pane: Pane) {
    let sources = scene.nodes[..count].iter().take_while(|node| node.card.family == Family::Parameter).count();
    let width = (scene.width * COLUMN).round();
    let rows = sources.max(count - sources) + scene.nodes.len() - count;
    let gap = (0.8 * f64::from(pane.height) / rows.max(1) as f64 - ROW_HEIGHT).floor().clamp(ROW_GAP, WIDEST_GAP);
    let left_end = stack(scene, 0..sources, 0.0, width, gap);
    let right_end = stack(scene, sources..count, scene.width - width, width, gap);
    if left_end < right_end {
        spread(scene, 0..sources, right_end, gap);
    } else {
        spread(scene, sources..count, left_end, gap);
    }
    for edge in &mut scene.edges {
        let start = Point::new(width, scene.nodes[edge.from].rect.center().y);
        let end = Point::new(scene.width - width, scene.nodes[edge.to].rect.center().y);
        let near = Point::new(end.x - APPROACH, end.y);
        let middle = (start.x + near.x) / 2.0;
        let curve = Segment::Curve(Point::new(middle, start.y), Point::new(middle, end.y), near);
        edge.route = Route { start, segments: vec![curve, Segment::Line(end)] };
    }
}

/// Puts rows one under another, and gives where the next would go.
fn stack(scene: &mut Scene, rows: Range<usize>, x: f64, width: f64, gap: f64) -> f64 {
    let mut y = TOP;
    for node in &mut scene.nodes[rows] {
        place(node, x, y, width);
        y = bottom(node) + gap;
    }
    y
}

/// Moves the shorter column's rows down towards those that they are joined to, but not past `end`.
fn spread(scene: &mut Scene, rows: Range<usize>, end: f64, gap: f64) {
    let mut free = TOP;
    for row in rows.clone() {
        let edges = scene.edges.iter().filter(|edge| edge.from == row || edge.to == row);
        let others: Vec<f64> = edges.map(|edge| scene.nodes[edge.from + edge.to - row].rect.center().y).collect();
        let middle = others.iter().sum::<f64>() / others.len().max(1) as f64;
        let node = &mut scene.nodes[row];
        node.rect.y = (middle - node.rect.height / 2.0).round().max(free);
        free = bottom(node) + gap;
    }
    let mut limit = end;
    for node in scene.nodes[rows].iter_mut().rev() {
        node.rect.y = node.rect.y.min(limit - gap - node.rect.height);
        limit = node.rect.y;
    }
}
