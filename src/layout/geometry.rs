//! Points, boxes and routes, in CSS pixels with y pointing down.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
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
}

/// One piece of a route. It starts where the piece before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Segment {
    Line(Point),
    /// A cubic Bézier curve: two control points, then the end.
    Curve(Point, Point, Point),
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
    pub fn end(&self) -> Point {
        match self.segments.last() {
            Some(Segment::Line(end) | Segment::Curve(_, _, end)) => *end,
            None => self.start,
        }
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

    pub fn translate(&mut self, dx: f64, dy: f64) {
        self.transform(|point| Point::new(point.x + dx, point.y + dy));
    }

    pub(super) fn transform(&mut self, change: impl Fn(Point) -> Point) {
        self.start = change(self.start);
        for segment in &mut self.segments {
            *segment = match *segment {
                Segment::Line(end) => Segment::Line(change(end)),
                Segment::Curve(first, second, end) => Segment::Curve(change(first), change(second), change(end)),
            };
        }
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
