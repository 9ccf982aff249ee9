//! Things that are in no network, from what triggers to what stores.

use super::placing::{Spacing, centre_label, label_size};
use crate::layout::{self, Direction, Rect};
use crate::scene::Scene;

/// Up to this many lines, each has a box for its label, so that labels stand in columns of their own.
const MOST_ALIGNED: usize = 120;

/// Places some nodes and the lines among them from the origin, and gives their bounds.
pub fn place(scene: &mut Scene, nodes: &[usize], direction: Direction, aspect_ratio: f64, spacing: Spacing) -> Rect {
    let mut place_of = vec![None; scene.nodes.len()];
    let mut boxes = Vec::new();
    // Cards of about one size look better when they have exactly one.
    let widest = nodes.iter().map(|node| scene.nodes[*node].rect.width).fold(0.0, f64::max);
    let tallest = nodes.iter().map(|node| scene.nodes[*node].rect.height).fold(0.0, f64::max);
    let slack = if spacing == Spacing::Roomy { 32.0 } else { 16.0 };
    let evened = |length: f64, most: f64| if most - length <= slack { most } else { length };
    for &node in nodes {
        let rect = scene.nodes[node].rect;
        place_of[node] = Some(boxes.len());
        boxes.push(layout::Node::new(evened(rect.width, widest), evened(rect.height, tallest)));
    }
    let mut lines = Vec::new();
    for (index, edge) in scene.edges.iter().enumerate() {
        if let Some((from, to)) = place_of[edge.from].zip(place_of[edge.to]) {
            lines.push((index, layout::Edge { from, to }));
        }
    }
    let is_aligned = lines.len() <= MOST_ALIGNED && lines.iter().any(|(index, _)| scene.edges[*index].label.is_some());
    let mut pieces = Vec::new();
    let mut label_boxes = Vec::new();
    for &(index, ends) in &lines {
        let edge = &scene.edges[index];
        if !is_aligned && edge.label.is_none() {
            pieces.push(ends);
            label_boxes.push(None);
            continue;
        }
        let size = label_size(edge);
        let label = boxes.len();
        boxes.push(layout::Node::new(size.width, size.height));
        pieces.extend([layout::Edge { to: label, ..ends }, layout::Edge { from: label, ..ends }]);
        label_boxes.push(Some(label));
    }
    let layer_gap = match (spacing, is_aligned) {
        (Spacing::Roomy, true) => 42.0,
        (Spacing::Roomy, false) => 64.0,
        (Spacing::Middling, true) => 32.0,
        (Spacing::Middling, false) => 54.0,
        (Spacing::Close, true) => 20.0,
        (Spacing::Close, false) => 44.0,
    };
    let options = layout::Options { direction, node_gap: 22.0, layer_gap, aspect_ratio, ..layout::Options::default() };
    let layout = layout::layout(&boxes, &pieces, &options);

    for (&node, &rect) in nodes.iter().zip(&layout.boxes) {
        scene.nodes[node].rect = rect;
    }
    let mut routes = layout.routes.into_iter();
    for (&(index, _), label) in lines.iter().zip(label_boxes) {
        let edge = &mut scene.edges[index];
        edge.route = routes.next().unwrap_or_default();
        if let Some(label) = label {
            edge.route = edge.route.followed_by(&routes.next().unwrap_or_default());
            centre_label(edge, layout.boxes[label].center());
        }
    }
    Rect { x: 0.0, y: 0.0, width: layout.width, height: layout.height }
}
