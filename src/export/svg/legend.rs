//! Samples of the lines and boxes that a scene uses.

use super::draw::{edge_body, edge_class, node_class, status_pin};
use crate::layout::{Point, Route, Segment};
use crate::scene::{Card, Edge, Family, Light, MARKED_STATES, Mark, Scene, Shape, Stroke};
use crate::value::Truth;

/// A sample is 16 pixels high.
pub const SAMPLE_WIDTH: f64 = 34.0;

const JUNCTION: &str = r#"<g class="p-edge"><path class="p-line" d="M1 2l32 12M1 14l32-12"/></g><circle class="p-dot" cx="17" cy="8" r="4"/>"#;

/// The markup of a short edge of each style in the scene, and what it means.
pub fn edge_samples(scene: &Scene) -> Vec<(String, &'static str)> {
    let route =
        Route { start: Point::new(1.0, 8.0), segments: vec![Segment::Line(Point::new(SAMPLE_WIDTH - 2.0, 8.0))] };
    let plain = |stroke| Edge::new(0, 0, stroke, Truth::True);
    let strokes = Stroke::ALL.into_iter().filter(|stroke| scene.edges.iter().any(|edge| edge.stroke == *stroke));
    let mut samples: Vec<_> = strokes.map(|stroke| (plain(stroke), stroke.meaning(scene))).collect();
    let any = |test: fn(&Edge) -> bool| scene.edges.iter().any(test);
    let base = || plain(Stroke::Value);
    let states = [
        (any(|edge| edge.active == Truth::False), Edge { active: Truth::False, ..base() }, "Not with these values"),
        (any(|edge| edge.active == Truth::Undecided), Edge { active: Truth::Undecided, ..base() }, "Undecided"),
        (any(|edge| edge.on_longest_chain), Edge { on_longest_chain: true, ..base() }, "Longest chain"),
        (any(|edge| edge.in_cycle), Edge { in_cycle: true, ..base() }, "Cycle"),
    ];
    samples.extend(states.into_iter().filter(|(used, ..)| *used).map(|(_, edge, meaning)| (edge, meaning)));
    for mark in scene.edges.iter().flat_map(|edge| &edge.marks) {
        if !samples.iter().any(|(sample, _)| sample.marks == [*mark]) {
            samples.push((Edge { marks: vec![*mark], ..base() }, mark.meaning()));
        }
    }
    let markup = |edge: &Edge| {
        let class = edge_class(edge, Light::None);
        let mut body = String::new();
        edge_body(&mut body, &Edge { route: route.clone(), ..plain(edge.stroke) });
        format!(r#"<g class="{class}">{body}</g>"#)
    };
    let mut samples = Vec::from_iter(samples.iter().map(|(edge, meaning)| (markup(edge), *meaning)));
    if scene.edges.iter().any(|edge| edge.ends_at_junction && edge.inlet.is_none()) {
        samples.push((JUNCTION.to_owned(), "Each line out waits for every line in"));
    }
    samples
}

/// The same for the statuses from a deployment's log.
pub fn status_samples(scene: &Scene) -> Vec<(String, &'static str)> {
    let mut samples = Vec::new();
    for mark in MARKED_STATES.map(Mark::Status) {
        if scene.nodes.iter().any(|node| node.card.marks.contains(&mark)) {
            let mut markup = format!(
                r#"<g class="p-{}"><rect class="p-box" x="9" y="1.5" width="24" height="13" rx="4"/></g>"#,
                mark.name()
            );
            status_pin(&mut markup, mark, Point::new(9.0, 8.0), 1.0);
            samples.push((markup, mark.meaning()));
        }
    }
    samples
}

/// The same for the states and the families of its cards.
pub fn node_samples(scene: &Scene) -> Vec<(String, &'static str)> {
    let cards =
        || scene.nodes.iter().map(|node| &node.card).filter(|card| matches!(card.shape, Shape::Card | Shape::Frame));
    let sample = |card: Card, body: &str| format!(r#"<g class="{}">{body}</g>"#, node_class(&card, Light::None));
    let mut samples = Vec::new();
    for (state, meaning) in
        [(Truth::False, "Disabled by its condition"), (Truth::Undecided, "Its condition is undecided")]
    {
        let card = Card { state, ..Card::new(Shape::Card, Family::Other, None) };
        let body = r#"<rect class="p-box" x="1" y="1" width="33" height="14" rx="4"/>"#;
        samples.extend(cards().any(|card| card.state == state).then(|| (sample(card, body), meaning)));
    }
    if cards().any(|card| card.dress.is_some_and(|dress| dress.is_existing)) {
        let body = r#"<g class="p-existing"><rect class="p-box" x="1" y="1" width="33" height="14" rx="4"/></g>"#;
        samples.push((body.to_owned(), "Exists already"));
    }
    let mut families = Vec::new();
    for family in cards().map(|card| card.family) {
        if !families.contains(&family) {
            families.push(family);
            let icon = format!(r#"<path class="p-icon" transform="translate(9)" d="{}"/>"#, family.icon());
            samples.push((sample(Card::new(Shape::Card, family, None), &icon), family.label()));
        }
    }
    samples
}
