//! Samples of the lines that a scene uses.

use std::collections::BTreeSet;

use super::draw::{edge_class, edge_paths};
use crate::layout::{Point, Route, Segment};
use crate::scene::{Edge, Light, Scene, Stroke};
use crate::value::Truth;

/// A sample is 16 pixels high.
pub const SAMPLE_WIDTH: f64 = 34.0;

/// The markup of a short edge of each style in the scene, and what it means.
pub fn edge_samples(scene: &Scene) -> Vec<(String, &'static str)> {
    let route = Route { start: Point::new(1.0, 8.0), segments: vec![Segment::Line(Point::new(SAMPLE_WIDTH, 8.0))] };
    let [line, head] = edge_paths(&route);
    let plain = |stroke| Edge::new(0, 0, stroke, Truth::True);
    let strokes: BTreeSet<Stroke> = scene.edges.iter().map(|edge| edge.stroke).collect();
    let mut samples: Vec<_> = strokes.into_iter().map(|stroke| (plain(stroke), stroke.meaning())).collect();
    let any = |test: fn(&Edge) -> bool| scene.edges.iter().any(test);
    let base = || plain(Stroke::Value);
    let marks = [
        (any(|edge| edge.active == Truth::False), Edge { active: Truth::False, ..base() }, "Not with these values"),
        (any(|edge| edge.active == Truth::Undecided), Edge { active: Truth::Undecided, ..base() }, "Undecided"),
        (any(|edge| edge.on_longest_chain), Edge { on_longest_chain: true, ..base() }, "Longest chain"),
        (any(|edge| edge.in_cycle), Edge { in_cycle: true, ..base() }, "Cycle"),
    ];
    samples.extend(marks.into_iter().filter(|(used, ..)| *used).map(|(_, edge, meaning)| (edge, meaning)));
    let markup = |edge: &Edge| {
        let class = edge_class(edge, Light::None);
        format!(r#"<g class="{class}"><path class="p-line" d="{line}"/><path class="p-head" d="{head}"/></g>"#)
    };
    samples.iter().map(|(edge, meaning)| (markup(edge), *meaning)).collect()
}
