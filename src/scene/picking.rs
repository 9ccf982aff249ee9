//! What is at a point of a scene, in a part of it, or next to a node.

use super::{Edge, Scene, Shape};
use crate::layout::{Point, Rect};

/// By index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    Node(usize),
    Edge(usize),
}

impl Edge {
    /// Errs towards yes.
    pub fn may_cross(&self, area: &Rect) -> bool {
        self.route.hulls().any(|hull| hull.meets(area))
    }

    fn distance(&self, point: Point) -> f64 {
        let to_piece = |piece: &[Point]| {
            let (dx, dy) = (piece[1].x - piece[0].x, piece[1].y - piece[0].y);
            let px = point.x - piece[0].x;
            let py = point.y - piece[0].y;
            let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
            ((px - along * dx).powi(2) + (py - along * dy).powi(2)).sqrt()
        };
        self.route.points().windows(2).map(to_piece).fold(f64::INFINITY, f64::min)
    }
}

impl Scene {
    pub(crate) fn bounds(&self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.width, height: self.height }
    }

    /// The card or the frame's header under a point, or else the nearest edge within `reach`.
    pub fn pick(&self, point: Point, reach: f64) -> Option<Hit> {
        let spot = Rect::between(point, point);
        let node = self.nodes.iter().rposition(|node| match node.card.shape {
            Shape::Heading => false,
            Shape::Frame => Rect { height: node.card.size().1, ..node.rect }.meets(&spot),
            _ => node.rect.meets(&spot),
        });
        let edge = || {
            let near = self.edges.iter().enumerate().filter(|(_, edge)| edge.may_cross(&spot.grown(reach, reach)));
            let measured =
                near.map(|(index, edge)| (index, edge.distance(point))).filter(|(_, distance)| *distance <= reach);
            measured.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| Hit::Edge(index))
        };
        node.map(Hit::Node).or_else(edge)
    }

    /// Where an arrow key leads: the nearest node in a direction, favouring those in line and those joined by an edge.
    pub fn neighbour(&self, from: usize, direction: Point) -> Option<usize> {
        let mut joined = vec![false; self.nodes.len()];
        for edge in self.edges.iter().filter(|edge| edge.from == from || edge.to == from) {
            joined[edge.from + edge.to - from] = true;
        }
        let anchor = |index: usize| Rect { height: self.nodes[index].card.size().1, ..self.nodes[index].rect }.center();
        let origin = anchor(from);
        let cost = |index: usize| {
            let (dx, dy) = (anchor(index).x - origin.x, anchor(index).y - origin.y);
            let ahead = dx * direction.x + dy * direction.y;
            let aside = (dx * direction.y - dy * direction.x).abs();
            let discount = if joined[index] && ahead > aside / 3.0 { 0.4 } else { 1.0 };
            (ahead > 20.0 && !matches!(self.nodes[index].card.shape, Shape::Heading | Shape::Junction))
                .then_some((index, (ahead + 2.5 * aside) * discount))
        };
        (0..self.nodes.len()).filter_map(cost).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}
