//! Points, boxes and routes, in CSS pixels with y pointing down.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

/// A place in pixels, with `y` growing downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    /// The point at `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(super) fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }
}

/// A box; `x` and `y` are its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn center(&self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub(crate) fn meets(&self, other: &Rect) -> bool {
        self.x <= other.x + other.width
            && other.x <= self.x + self.width
            && self.y <= other.y + other.height
            && other.y <= self.y + self.height
    }

    pub fn holds(&self, other: &Rect) -> bool {
        self.x <= other.x
            && other.x + other.width <= self.x + self.width
            && self.y <= other.y
            && other.y + other.height <= self.y + self.height
    }

    #[must_use]
    pub(crate) fn grown(&self, x: f64, y: f64) -> Rect {
        Rect { x: self.x - x, y: self.y - y, width: self.width + 2.0 * x, height: self.height + 2.0 * y }
    }

    /// The box with these opposite corners.
    pub fn between(a: Point, b: Point) -> Rect {
        Rect { x: a.x.min(b.x), y: a.y.min(b.y), width: (a.x - b.x).abs(), height: (a.y - b.y).abs() }
    }

    /// The smallest box that holds these boxes and routes.
    pub fn around(boxes: &[Rect], routes: &[Route]) -> Self {
        let (mut low, mut high) = (Point::new(f64::MAX, f64::MAX), Point::new(f64::MIN, f64::MIN));
        let mut cover = |point: Point| {
            low = Point::new(low.x.min(point.x), low.y.min(point.y));
            high = Point::new(high.x.max(point.x), high.y.max(point.y));
        };
        for rect in boxes {
            cover(Point::new(rect.x, rect.y));
            cover(Point::new(rect.x + rect.width, rect.y + rect.height));
        }
        for segment in routes.iter().flat_map(|route| &route.segments) {
            cover(segment.end());
            if let Segment::Curve(control, ..) = segment {
                cover(*control);
            }
        }
        Self { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y }
    }
}

/// One piece of a route. It starts where the piece before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Segment {
    Line(Point),
    /// A cubic Bézier curve: two control points, then the end.
    Curve(Point, Point, Point),
}

impl Segment {
    /// Where it ends.
    pub fn end(&self) -> Point {
        let (Self::Line(end) | Self::Curve(_, _, end)) = *self;
        end
    }

    pub(super) fn map(self, change: &dyn Fn(Point) -> Point) -> Self {
        match self {
            Self::Line(end) => Self::Line(change(end)),
            Self::Curve(first, second, end) => Self::Curve(change(first), change(second), change(end)),
        }
    }
}

/// A smooth line from the border of an edge's `from` box to the border of its `to` box.
/// It meets both at a right angle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub start: Point,
    pub segments: Vec<Segment>,
}

/// Straight pieces that stand for one curve in [`Route::points`].
const CURVE_STEPS: u32 = 8;

impl Route {
    /// Where its arrowhead is.
    pub fn end(&self) -> Point {
        self.segments.last().map_or(self.start, Segment::end)
    }

    /// A polyline that follows the drawn route.
    pub fn points(&self) -> Vec<Point> {
        let mut points = vec![self.start];
        for segment in &self.segments {
            let start = points[points.len() - 1];
            match *segment {
                Segment::Line(end) => points.push(end),
                Segment::Curve(first, second, end) => {
                    let at = |step| on_curve([start, first, second, end], f64::from(step) / f64::from(CURVE_STEPS));
                    points.extend((1..=CURVE_STEPS).map(at));
                }
            }
        }
        points
    }

    /// For each segment, a box that holds it.
    pub(crate) fn hulls(&self) -> impl Iterator<Item = Rect> {
        self.segments.iter().scan(self.start, |start, segment| {
            let corners = match *segment {
                Segment::Line(end) => [*start, end, end, end],
                Segment::Curve(first, second, end) => [*start, first, second, end],
            };
            *start = corners[3];
            let extreme = |pick: fn(f64, f64) -> f64| {
                corners.iter().fold(*start, |a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y)))
            };
            Some(Rect::between(extreme(f64::min), extreme(f64::max)))
        })
    }

    /// The `d` attribute of an SVG `path`, to a tenth of a pixel.
    pub fn svg_path(&self) -> String {
        let mut path = String::with_capacity(16 + 40 * self.segments.len());
        push_command(&mut path, 'M', &[self.start]);
        for segment in &self.segments {
            match *segment {
                Segment::Line(end) => push_command(&mut path, 'L', &[end]),
                Segment::Curve(first, second, end) => push_command(&mut path, 'C', &[first, second, end]),
            }
        }
        path
    }

    /// This route, a straight line to the start of the next, and that one.
    #[must_use]
    pub fn followed_by(&self, next: &Self) -> Self {
        let segments = [&self.segments[..], &[Segment::Line(next.start)], &next.segments].concat();
        Self { start: self.start, segments }
    }

    pub fn translate(&mut self, dx: f64, dy: f64) {
        self.transform(&|point| Point::new(point.x + dx, point.y + dy));
    }

    pub(super) fn transform(&mut self, change: &dyn Fn(Point) -> Point) {
        self.start = change(self.start);
        self.segments.iter_mut().for_each(|segment| *segment = segment.map(change));
    }

    pub(super) fn reverse(&mut self) {
        for segment in &mut self.segments {
            let start = std::mem::replace(&mut self.start, segment.end());
            *segment = match *segment {
                Segment::Line(_) => Segment::Line(start),
                Segment::Curve(first, second, _) => Segment::Curve(second, first, start),
            };
        }
        self.segments.reverse();
    }
}

fn on_curve([a, b, c, d]: [Point; 4], t: f64) -> Point {
    let u = 1.0 - t;
    let mix = |a: f64, b: f64, c: f64, d: f64| u * u * u * a + 3.0 * u * t * (u * b + t * c) + t * t * t * d;
    Point::new(mix(a.x, b.x, c.x, d.x), mix(a.y, b.y, c.y, d.y))
}

fn push_command(path: &mut String, command: char, points: &[Point]) {
    path.push(command);
    for (index, value) in points.iter().flat_map(|point| [point.x, point.y]).enumerate() {
        // Whole tenths, because printing floats is several times slower.
        let tenths = (value * 10.0).round() as i64;
        path.push_str(if index > 0 { " " } else { "" });
        path.push_str(if tenths < 0 { "-" } else { "" });
        let _ = write!(path, "{}", tenths.unsigned_abs() / 10);
        if tenths % 10 != 0 {
            path.push('.');
            path.push(char::from(b'0' + (tenths.unsigned_abs() % 10) as u8));
        }
    }
}
