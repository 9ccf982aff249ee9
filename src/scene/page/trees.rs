//! One tree under another. Operands are indented under their operator, and what the head controls stands beside it,
//! or under the operands on a narrow page.

use super::{ROW_GAP, ROW_HEIGHT, TOP, bottom, place};
use crate::layout::{Point, Rect, Route, Segment};
use crate::scene::{Scene, Shape, Stroke};

const TWO_COLUMNS: f64 = 560.0;
const GUTTER: f64 = 40.0;
const INDENT: f64 = 26.0;
/// From a row's side to the line that its operands or the things that it controls hang on.
const TRUNK: f64 = 13.0;
const CORNER: f64 = 6.0;
const TREE_GAP: f64 = 24.0;
/// Deeper operands are not indented further.
const LEAST_WIDTH: f64 = 150.0;

#[derive(Clone, Copy)]
enum Part {
    Head,
    /// Of the node with this index.
    Operand(usize),
    Controlled,
}

/// Places the first `count` nodes, and routes the edges.
pub(super) fn arrange(scene: &mut Scene, count: usize) {
    let mut parts = vec![Part::Head; count];
    for edge in &scene.edges {
        match edge.stroke {
            Stroke::Decides => parts[edge.to] = Part::Controlled,
            _ => parts[edge.from] = Part::Operand(edge.to),
        }
    }
    let is_wide = scene.width >= TWO_COLUMNS;
    let column = if is_wide { ((scene.width - GUTTER) / 2.0).floor() } else { scene.width - INDENT };
    // The next free places for an operand and for something controlled.
    let mut left_y = TOP;
    let mut right_y = TOP;
    for (index, part) in parts.into_iter().enumerate() {
        let indent = match part {
            Part::Operand(operator) => (scene.nodes[operator].rect.x + INDENT).min(column - LEAST_WIDTH),
            _ => 0.0,
        };
        let node = &mut scene.nodes[index];
        match part {
            Part::Head => {
                let y = if index == 0 { TOP } else { left_y.max(right_y) - ROW_GAP + TREE_GAP };
                place(node, 0.0, y, if is_wide { column } else { scene.width });
                left_y = bottom(node) + ROW_GAP;
                right_y = y;
            }
            Part::Operand(_) => {
                let room = column - indent;
                let width = if node.card.shape == Shape::Chip { node.card.chip_width().min(room) } else { room };
                place(node, indent, left_y, width);
                left_y = bottom(node) + ROW_GAP;
            }
            Part::Controlled if is_wide => {
                place(node, scene.width - column, right_y, column);
                right_y = bottom(node) + ROW_GAP;
            }
            Part::Controlled => {
                place(node, 2.0 * INDENT, left_y, column - 2.0 * INDENT);
                left_y = bottom(node) + ROW_GAP;
            }
        }
    }
    for edge in &mut scene.edges {
        let from = scene.nodes[edge.from].rect;
        let to = scene.nodes[edge.to].rect;
        edge.route = match edge.stroke {
            Stroke::Decides if is_wide => across(from, to),
            Stroke::Decides => down_the_side(from, to),
            _ => up_to_operator(from, to),
        };
    }
}

fn middle(row: Rect) -> f64 {
    row.y + ROW_HEIGHT / 2.0
}

fn up_to_operator(operand: Rect, operator: Rect) -> Route {
    let x = (operator.x + TRUNK).min(operand.x - TRUNK);
    let y = middle(operand);
    rounded(&[Point::new(operand.x, y), Point::new(x, y), Point::new(x, operator.y + operator.height)])
}

fn across(head: Rect, controlled: Rect) -> Route {
    let start = Point::new(head.x + head.width, middle(head));
    let end = Point::new(controlled.x, middle(controlled));
    if controlled.y == head.y {
        return rounded(&[start, end]);
    }
    let x = start.x + TRUNK;
    rounded(&[start, Point::new(x, start.y), Point::new(x, end.y), end])
}

fn down_the_side(head: Rect, controlled: Rect) -> Route {
    let x = head.x + head.width - CORNER - 2.0;
    let y = middle(controlled);
    rounded(&[Point::new(x, head.y + head.height), Point::new(x, y), Point::new(controlled.x + controlled.width, y)])
}

/// A route through points that lie at right angles to each other.
fn rounded(points: &[Point]) -> Route {
    let towards = |corner: Point, other: Point| {
        let step = |distance: f64| distance.clamp(-CORNER, CORNER);
        Point::new(corner.x + step(other.x - corner.x), corner.y + step(other.y - corner.y))
    };
    let mut segments = Vec::new();
    for bend in points.windows(3) {
        let corner = bend[1];
        segments.push(Segment::Line(towards(corner, bend[0])));
        segments.push(Segment::Curve(corner, corner, towards(corner, bend[2])));
    }
    segments.push(Segment::Line(points[points.len() - 1]));
    Route { start: points[0], segments }
}
