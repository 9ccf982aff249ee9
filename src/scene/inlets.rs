//! Leads an edge on into an open stack, to the resources that use the value which it brings.

use super::{Edge, Node, Scene, Stroke};
use crate::layout::{Direction, Point, Segment};

/// The room inside a frame in which edges bend towards their inlets.
pub(super) const GUTTER: f64 = 28.0;

/// Gives each such edge a junction inside the frame, with a line to each user.
pub(super) fn add(scene: &mut Scene) {
    for index in 0..scene.edges.len() {
        let mut users = std::mem::take(&mut scene.edges[index].users);
        if users.is_empty() {
            continue;
        }
        users.sort_unstable();
        users.dedup();
        let inlet = scene.nodes.len();
        let edge = &mut scene.edges[index];
        edge.inlet = Some(inlet);
        edge.ends_at_junction = true;
        let edge = edge.clone();
        let source = &scene.nodes[edge.from];
        let id = format!("{} → {}", source.id, scene.nodes[edge.to].id);
        let node = Node::junction(id, source.card.name(), Some(edge.to));
        scene.nodes.push(Node { notes: edge.notes.clone(), ..node });
        for user in users {
            let active = edge.active.and(scene.nodes[user].card.state);
            let stroke = if let Stroke::Waits(_) = edge.stroke { edge.stroke } else { Stroke::Value };
            scene.edges.push(Edge { notes: edge.notes.clone(), ..Edge::new(inlet, user, stroke, active) });
        }
    }
}

/// For each node, whether it is an inlet.
pub(super) fn find(scene: &Scene) -> Vec<bool> {
    let mut is_inlet = vec![false; scene.nodes.len()];
    scene.edges.iter().filter_map(|edge| edge.inlet).for_each(|inlet| is_inlet[inlet] = true);
    is_inlet
}

/// Extends the routes from the frames' borders, once everything has its place.
pub(super) fn reach(scene: &mut Scene) {
    for edge in &mut scene.edges {
        let Some(inlet) = edge.inlet else { continue };
        let border = edge.route.end();
        let dot = scene.nodes[inlet].rect;
        let centre = dot.center();
        let [start, first, second, end] = match scene.direction {
            Direction::LeftRight => {
                let start = (dot.x - 1.5 * GUTTER).max(border.x);
                let middle = (start + dot.x) / 2.0;
                [(start, border.y), (middle, border.y), (middle, centre.y), (dot.x, centre.y)]
            }
            Direction::TopBottom => {
                let start = (dot.y - 1.5 * GUTTER).max(border.y);
                let middle = (start + dot.y) / 2.0;
                [(border.x, start), (border.x, middle), (centre.x, middle), (centre.x, dot.y)]
            }
        }
        .map(|(x, y)| Point::new(x, y));
        edge.route.segments.extend([Segment::Line(start), Segment::Curve(first, second, end)]);
    }
}
