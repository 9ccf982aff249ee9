//! Draws the edges: level through the columns, and one S-curve in each gap where the height changes.
//!
//! All curves in a gap span the same stretch of x with the same shape, so two of them cross only if their order
//! changes, and then once. No curve can touch a box, because the gaps hold none.

use super::blocks::Blocks;
use super::columns::Column;
use super::{Point, Rect, Route, Segment};

/// The straight end of every curve, which holds the arrowhead.
pub const ARROW_ROOM: f64 = 8.0;
/// How far each loop of a box stands above the one inside it.
pub const LOOP_STEP: f64 = 18.0;

/// One route for each edge, from left to right.
pub fn routes(graph: &Blocks, columns: &[Column], boxes: &[Rect], ports: &[[f64; 2]]) -> Vec<Route> {
    let mut routes = Vec::new();
    let mut route = Route::default();
    for (link, &[start_y, end_y]) in graph.links.iter().zip(ports) {
        if let Some(source) = boxes.get(link.from) {
            route.start = Point::new(source.x + source.width, start_y);
        }
        if start_y != end_y {
            let layer = graph.blocks[link.from].last;
            let (left, right) = (columns[layer].right, columns[layer + 1].left - ARROW_ROOM);
            if route.end().x < left {
                route.segments.push(Segment::Line(Point::new(left, start_y)));
            }
            let middle = (left + right) / 2.0;
            route.segments.push(Segment::Curve(
                Point::new(middle, start_y),
                Point::new(middle, end_y),
                Point::new(right, end_y),
            ));
        }
        if let Some(target) = boxes.get(link.to) {
            route.segments.push(Segment::Line(Point::new(target.x, end_y)));
            routes.push(std::mem::take(&mut route));
        }
    }
    routes
}

/// An arch on top of a box: the `index`th from the inside, of `count`.
pub fn self_loop(owner: &Rect, index: usize, count: usize) -> Route {
    let half = (owner.width * 0.4 / count as f64).min(14.0) * (index + 1) as f64;
    let (left, right) = (owner.center().x - half, owner.center().x + half);
    let shoulder = owner.y - ARROW_ROOM;
    let top = owner.y - LOOP_STEP * (index + 1) as f64;
    // A cubic curve reaches three quarters of the way to its control points.
    let control = shoulder + (top - shoulder) / 0.75;
    let segments = vec![
        Segment::Line(Point::new(right, shoulder)),
        Segment::Curve(Point::new(right, control), Point::new(left, control), Point::new(left, shoulder)),
        Segment::Line(Point::new(left, owner.y)),
    ];
    Route { start: Point::new(right, owner.y), segments }
}
