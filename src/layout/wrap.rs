//! Wraps a very long picture into rows, like text.
//!
//! Before: routes run from left to right. After: the edges that pass the end of a row turn back underneath it, side
//! by side, and enter the next row in the same order, so no crossing is added.

use super::columns::Column;
use super::lists::sort_by_key;
use super::route::ARROW_ROOM;
use super::{Options, Point, Rect, Route, Segment};

/// A picture wraps only if it has more layers than this, is wider than `LONG_PICTURE`, and is `TOLERANCE` times
/// longer than the shape asked for.
const MANY_LAYERS: usize = 16;
const LONG_PICTURE: f64 = 3000.0;
const TOLERANCE: f64 = 5.0;
const TURN_RADIUS: f64 = 14.0;
const TRACK_GAP: f64 = 6.0;
/// Between a row and the tracks that run back under it.
const ROW_GAP: f64 = 40.0;

struct Row {
    /// Where the row starts and what heights it covers, before wrapping.
    left: f64,
    top: f64,
    bottom: f64,
    /// The routes that go on to the next row, and their heights.
    leaving: Vec<(usize, f64)>,
    /// What to add to its heights.
    drop: f64,
}

/// `headroom` is the most that loops stand above a box.
pub fn wrap(columns: &[Column], boxes: &mut [Rect], routes: &mut [Route], headroom: f64, options: &Options) {
    let mut rows = cut(columns, boxes, routes, options);
    if rows.len() < 2 {
        return;
    }
    let lefts: Vec<f64> = rows.iter().map(|row| row.left).collect();
    // A point on a cut belongs to the row that ends there.
    let row_at = |x: f64| lefts.partition_point(|&left| left < x).max(1) - 1;
    let mut cover =
        |row: usize, y: f64| (rows[row].top, rows[row].bottom) = (rows[row].top.min(y), rows[row].bottom.max(y));
    for rect in boxes.iter() {
        cover(row_at(rect.x), rect.y - headroom);
        cover(row_at(rect.x), rect.y + rect.height);
    }
    let mut passing = Vec::new();
    for (index, route) in routes.iter().enumerate() {
        let mut row = row_at(route.start.x);
        for end in route.segments.iter().map(Segment::end) {
            cover(row, end.y);
            while row < row_at(end.x) {
                passing.push((row, index, end.y));
                row += 1;
                cover(row, end.y);
            }
        }
    }
    passing.iter().for_each(|&(row, route, y)| rows[row].leaving.push((route, y)));

    // For each route, its track at each cut that it passes, counted from the top.
    let mut tracks = vec![Vec::new(); routes.len()];
    let mut y = 0.0;
    for row in &mut rows {
        let mut sorted: Vec<usize> = (0..row.leaving.len()).collect();
        sort_by_key(&mut sorted, |index| (row.leaving[index].1 * 1024.0) as i64);
        sorted.iter().enumerate().for_each(|(track, &index)| tracks[row.leaving[index].0].push(track));
        row.drop = (y - row.top).ceil();
        y = row.bottom + row.drop + 2.0 * ROW_GAP + TRACK_GAP * row.leaving.len() as f64;
    }

    for rect in boxes {
        let row = &rows[row_at(rect.x)];
        (rect.x, rect.y) = (rect.x - row.left, rect.y + row.drop);
    }
    for (route, tracks) in routes.iter_mut().zip(tracks) {
        let mut row = row_at(route.start.x);
        let moved = |point: Point, row: usize| Point::new(point.x - rows[row].left, point.y + rows[row].drop);
        route.start = moved(route.start, row);
        let mut tracks = tracks.into_iter();
        for segment in std::mem::take(&mut route.segments) {
            // Cuts lie where curves end, so only level lines pass them.
            while row < row_at(segment.end().x) {
                turn_back(route, &rows[row], &rows[row + 1], segment.end().y, tracks.next().unwrap_or(0));
                row += 1;
            }
            route.segments.push(segment.map(&|point| moved(point, row)));
        }
    }
}

/// Rows of about equal length, as many as bring the picture to the shape asked for.
fn cut(columns: &[Column], boxes: &[Rect], routes: &[Route], options: &Options) -> Vec<Row> {
    let width = columns.last().map_or(0.0, |column| column.right);
    if columns.len() <= MANY_LAYERS || width <= LONG_PICTURE {
        return Vec::new();
    }
    let height = Rect::around(boxes, routes).height;
    if width <= TOLERANCE * options.aspect_ratio * height {
        return Vec::new();
    }
    let count = (width / (options.aspect_ratio * (height + 2.0 * ROW_GAP))).sqrt().floor().max(2.0);
    let length = (width / count).max(LONG_PICTURE / 2.0);
    let mut rows: Vec<Row> = Vec::new();
    for column in columns {
        if column.left >= rows.len() as f64 * length {
            let left = column.left - ARROW_ROOM;
            rows.push(Row { left, top: f64::INFINITY, bottom: f64::NEG_INFINITY, leaving: Vec::new(), drop: 0.0 });
        }
    }
    rows
}

/// Leads a route at height `y` from the end of `row` to the start of `next`.
fn turn_back(route: &mut Route, row: &Row, next: &Row, y: f64, track: usize) {
    let inner = track as f64 * TRACK_GAP;
    let outer = (row.leaving.len() - 1 - track) as f64 * TRACK_GAP;
    let (right, left) = (next.left - row.left + TURN_RADIUS + outer, -TURN_RADIUS - inner);
    let start = y + row.drop;
    let under = row.bottom + row.drop + ROW_GAP + outer;
    let end = y + next.drop;
    let (across, down) = (Point::new(TURN_RADIUS, 0.0), Point::new(0.0, TURN_RADIUS));
    let back = Point::new(-TURN_RADIUS, 0.0);
    for (x, y, arrive, leave) in
        [(right, start, across, down), (right, under, down, back), (left, under, back, down), (left, end, down, across)]
    {
        let along = |step: Point, share: f64| Point::new(x + step.x * share, y + step.y * share);
        route.segments.push(Segment::Line(along(arrive, -1.0)));
        route.segments.push(Segment::Curve(along(arrive, -0.45), along(leave, 0.45), along(leave, 1.0)));
    }
}
