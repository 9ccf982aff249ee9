//! Finds room for a box with one edge in a finished layout, so that nothing else has to move.

use std::collections::BTreeSet;

use super::route::ARROW_ROOM;
use super::{Direction, Layout, Options, Point, Rect, Route, Segment};

/// How far from its neighbour a leaf may stand, along the flow and across it: a share of the picture's length.
const REACH_SHARE: f64 = 0.07;
const LEAST_REACH: f64 = 480.0;
const MOST_REACH: f64 = 1000.0;
/// The least space between the leaf and a line that passes it.
const LINE_GAP: f64 = 8.0;

/// A box to add, whose only edge joins it to a box that has its place.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub width: f64,
    pub height: f64,
    pub neighbour: Rect,
    /// Whether the edge points at the leaf.
    pub is_target: bool,
}

/// Turns the picture so that the leaf belongs to the right of its neighbour.
#[derive(Clone, Copy)]
struct Turn {
    transposes: bool,
    /// 1, or -1 to mirror.
    sign: f64,
}

impl Turn {
    fn apply(self, point: Point) -> Point {
        let point = if self.transposes { point.transposed() } else { point };
        Point::new(self.sign * point.x, point.y)
    }

    fn undo(self, point: Point) -> Point {
        let point = Point::new(self.sign * point.x, point.y);
        if self.transposes { point.transposed() } else { point }
    }
}

fn turned(rect: Rect, turn: impl Fn(Point) -> Point) -> Rect {
    Rect::between(turn(Point::new(rect.x, rect.y)), turn(Point::new(rect.x + rect.width, rect.y + rect.height)))
}

impl Layout {
    /// Appends the leaf's box and its route, and returns whether there was room near its neighbour.
    pub fn add_leaf(&mut self, leaf: Leaf, options: &Options) -> bool {
        let turn = Turn {
            transposes: options.direction == Direction::TopBottom,
            sign: if leaf.is_target { 1.0 } else { -1.0 },
        };
        let size = turned(Rect { x: 0.0, y: 0.0, width: leaf.width, height: leaf.height }, |point| turn.apply(point));
        let surroundings = Surroundings::of(self, leaf, turn, options);
        let is_inside = |spot: &Rect| {
            let spot = turned(*spot, |point| turn.undo(point));
            spot.x >= 0.0 && spot.y >= 0.0
        };
        let Some((spot, mut route)) = surroundings.nearest_spot(size, &is_inside, options) else { return false };
        let spot = Rect { width: leaf.width, height: leaf.height, ..turned(spot, |point| turn.undo(point)) };
        route.transform(&|point| turn.undo(point));
        if !leaf.is_target {
            route.reverse();
        }
        self.width = self.width.max(spot.x + spot.width);
        self.height = self.height.max(spot.y + spot.height);
        self.boxes.push(spot);
        self.routes.push(route);
        true
    }
}

/// What lies within a leaf's reach, turned.
struct Surroundings {
    neighbour: Rect,
    /// Without the neighbour.
    boxes: Vec<Rect>,
    /// Around short pieces of the routes.
    lines: Vec<Rect>,
    /// The level pieces of other boxes' routes. A line that ran along one would suggest a false pair.
    lanes: Vec<Rect>,
    reach: f64,
}

impl Surroundings {
    fn of(layout: &Layout, leaf: Leaf, turn: Turn, options: &Options) -> Self {
        let reach = (layout.width.max(layout.height) * REACH_SHARE).clamp(LEAST_REACH, MOST_REACH);
        let margin = reach + leaf.width.max(leaf.height) + options.node_gap + LINE_GAP;
        let area = leaf.neighbour.grown(margin, margin);
        let turned = |rect: Rect| turned(rect, |point| turn.apply(point));
        let others = layout.boxes.iter().filter(|rect| **rect != leaf.neighbour && rect.meets(&area));
        let mut lines = Vec::new();
        let mut lanes = Vec::new();
        for route in layout.routes.iter().filter(|route| route.hulls().any(|hull| hull.meets(&area))) {
            let points = route.points();
            let end = if leaf.is_target { route.start } else { route.end() };
            let is_neighbours = leaf.neighbour.grown(0.5, 0.5).meets(&Rect::between(end, end));
            let pieces = points.windows(2).map(|ends| Rect::between(ends[0], ends[1]));
            for piece in pieces.filter(|piece| piece.meets(&area)).map(turned) {
                lines.push(piece);
                if !is_neighbours && piece.height < 1.0 {
                    lanes.push(piece);
                }
            }
        }
        Self { neighbour: turned(leaf.neighbour), boxes: others.copied().map(turned).collect(), lines, lanes, reach }
    }

    fn nearest_spot(&self, size: Rect, is_inside: &dyn Fn(&Rect) -> bool, options: &Options) -> Option<(Rect, Route)> {
        let side = self.neighbour.x + self.neighbour.width;
        let level = self.neighbour.center().y - size.height / 2.0;
        // In line with other boxes, or one gap after the neighbour or a wider box of its column.
        let starts = self.boxes.iter().map(|rect| rect.x);
        let ends = self.boxes.iter().filter(|rect| rect.x < side).map(|rect| rect.x + rect.width).chain([side]);
        let mut best = None;
        let mut least_cost = f64::INFINITY;
        let places = starts.chain(ends.map(|end| end + options.layer_gap)).map(|x| x.ceil() as i64);
        for x in BTreeSet::from_iter(places).into_iter().map(|x| x as f64) {
            if !(side + options.layer_gap..=side + self.reach).contains(&x) || x - side >= least_cost {
                continue;
            }
            let strip = Rect { x, y: level, ..size }.grown(0.0, self.reach);
            let boxes = self.boxes.iter().map(|rect| rect.grown(options.node_gap, options.node_gap));
            let lines = self.lines.iter().map(|piece| piece.grown(LINE_GAP, LINE_GAP));
            let taken = Vec::from_iter(boxes.chain(lines).filter(|rect| rect.meets(&strip)));
            let beside = taken.iter().flat_map(|rect| [rect.y - size.height - 1.0, rect.y + rect.height + 1.0]);
            for y in [level].into_iter().chain(beside) {
                let spot = Rect { x, y, ..size };
                let cost = x - side + (y - level).abs();
                let is_better = cost < least_cost && (y - level).abs() <= self.reach && is_inside(&spot);
                if is_better
                    && !taken.iter().any(|rect| rect.meets(&spot))
                    && let Some(route) = self.route_to(spot)
                {
                    least_cost = cost;
                    best = Some((spot, route));
                }
            }
        }
        best
    }

    /// Level, but for one S-curve: after all the boxes in its way, or else before those of later columns.
    fn route_to(&self, spot: Rect) -> Option<Route> {
        let start = Point::new(self.neighbour.x + self.neighbour.width, self.neighbour.center().y);
        let end = Point::new(spot.x, spot.center().y);
        let swept = Rect::between(start, end).grown(0.0, LINE_GAP);
        let in_the_way = Vec::from_iter(self.boxes.iter().filter(|rect| rect.meets(&swept)));
        let is_clear = |from: Point, to: Point| {
            let run = Rect::between(from, to).grown(-1.0, LINE_GAP / 2.0);
            !in_the_way.iter().copied().chain(&self.lanes).any(|rect| rect.meets(&run))
        };
        for passed_up_to in [end.x, start.x] {
            // Either end may get the arrowhead.
            let mut left = start.x + ARROW_ROOM;
            let mut right = end.x - ARROW_ROOM;
            for rect in &in_the_way {
                if rect.x < passed_up_to {
                    left = left.max(rect.x + rect.width);
                } else {
                    right = right.min(rect.x - ARROW_ROOM);
                }
            }
            let first = Point::new(left, start.y);
            let last = Point::new(right, end.y);
            if right - left >= ARROW_ROOM && is_clear(start, first) && is_clear(last, end) {
                let middle = (left + right) / 2.0;
                let curve = Segment::Curve(Point::new(middle, start.y), Point::new(middle, end.y), last);
                return Some(Route { start, segments: vec![Segment::Line(first), curve, Segment::Line(end)] });
            }
        }
        None
    }
}
