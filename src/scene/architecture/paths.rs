//! Finds level and upright lines round cards and names, by a search for the cheapest way over a grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use super::placing::{bottom, is_within, right};
use crate::architecture::LinkKind;
use crate::layout::{Point, Rect};
use crate::scene::{Edge, Scene, Stroke};

const PITCH: f64 = 10.0;
/// No line comes nearer to a card.
const CLEARANCE: f64 = 4.0;
const MOST_CELLS: usize = 60_000;
/// States that the searches of one picture may visit together.
const MOST_WORK: usize = 1_500_000;

const STEP_COST: u32 = 10;
const BEND_COST: u32 = 60;
/// For running along another line.
const OVERLAP_COST: u32 = 90;
const CROSSING_COST: u32 = 40;
/// For running along a frame's border, or close to a card or another line.
const BORDER_COST: u32 = 14;
const CLOSENESS_COST: u32 = 3;
/// For a step through a frame that holds neither end.
const TRESPASS_COST: u32 = 8;

/// Right, down, left and up. A heading's axis is its index modulo 2.
const HEADINGS: [(isize, isize); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

#[derive(Clone, Copy, Default)]
struct Cell {
    is_blocked: bool,
    /// The innermost frame around it.
    frame: Option<usize>,
    /// Added to a level step, and to an upright one.
    costs: [u32; 2],
}

pub struct Paths {
    columns: usize,
    rows: usize,
    cells: Vec<Cell>,
    work: usize,
}

/// The first cell outside a box.
struct Port {
    cell: usize,
    outward: usize,
    border: Point,
    /// Grows with the distance from the middle of the side.
    cost: u32,
}

/// The grid lines from one coordinate to another.
fn grid_lines(low: f64, high: f64, count: usize) -> RangeInclusive<usize> {
    (low / PITCH).ceil().max(0.0) as usize..=((high / PITCH).floor() as usize).min(count - 1)
}

impl Paths {
    /// `None` if the scene is too large. No line will cross one of the `heads`.
    pub fn new(scene: &Scene, heads: &[Rect]) -> Option<Self> {
        let columns = (scene.width / PITCH) as usize + 1;
        let rows = (scene.height / PITCH) as usize + 1;
        if columns.saturating_mul(rows) > MOST_CELLS {
            return None;
        }
        let mut paths = Self { columns, rows, cells: vec![Cell::default(); columns * rows], work: 0 };
        for (index, (node, head)) in scene.nodes.iter().zip(heads).enumerate() {
            let rect = node.rect;
            if rect == *head {
                paths.mark(rect.grown(PITCH, PITCH), &|cell| cell.costs = cell.costs.map(|cost| cost + CLOSENESS_COST));
                paths.mark(rect.grown(CLEARANCE, CLEARANCE), &|cell| cell.is_blocked = true);
                continue;
            }
            paths.mark(rect, &|cell| cell.frame = Some(index));
            paths.mark(head.grown(1.0, 1.0), &|cell| cell.is_blocked = true);
            for y in [rect.y, bottom(rect)] {
                paths.mark(Rect { y, height: 0.0, ..rect }.grown(0.0, 5.0), &|cell| cell.costs[0] += BORDER_COST);
            }
            for x in [rect.x, right(rect)] {
                paths.mark(Rect { x, width: 0.0, ..rect }.grown(5.0, 0.0), &|cell| cell.costs[1] += BORDER_COST);
            }
        }
        Some(paths)
    }

    fn mark(&mut self, area: Rect, change: &dyn Fn(&mut Cell)) {
        for row in grid_lines(area.y, bottom(area), self.rows) {
            for column in grid_lines(area.x, right(area), self.columns) {
                change(&mut self.cells[row * self.columns + column]);
            }
        }
    }

    /// Makes later lines keep off this one.
    pub fn occupy(&mut self, corners: &[Point]) {
        for piece in corners.windows(2) {
            let area = Rect::between(piece[0], piece[1]);
            let axis = usize::from(area.height > area.width);
            self.mark(area.grown(5.0, 5.0), &|cell| {
                cell.costs[axis] += OVERLAP_COST;
                cell.costs[1 - axis] += CROSSING_COST;
            });
            self.mark(area.grown(PITCH, PITCH), &|cell| cell.costs[axis] += CLOSENESS_COST);
        }
    }

    fn point(&self, cell: usize) -> Point {
        Point::new((cell % self.columns) as f64 * PITCH, (cell / self.columns) as f64 * PITCH)
    }

    fn next(&self, cell: usize, heading: usize) -> Option<usize> {
        let column = (cell % self.columns).checked_add_signed(HEADINGS[heading].0)?;
        let row = (cell / self.columns).checked_add_signed(HEADINGS[heading].1)?;
        let next = row * self.columns + column;
        (column < self.columns && row < self.rows && !self.cells[next].is_blocked).then_some(next)
    }

    fn ports(&self, rect: Rect) -> Vec<Port> {
        let outer = rect.grown(CLEARANCE + 0.01, CLEARANCE + 0.01);
        let middle = rect.center();
        let before = |at: f64| (at / PITCH).floor() as usize;
        let after = |at: f64| (at / PITCH).ceil() as usize;
        let mut ports = Vec::new();
        let mut add = |column: usize, row: usize, outward: usize, border: Point, aside: f64| {
            let cell = row * self.columns + column;
            if column < self.columns && row < self.rows && !self.cells[cell].is_blocked {
                ports.push(Port {
                    cell,
                    outward,
                    border,
                    cost: (aside.abs() * 1.1).min(40.0 + aside.abs() / 5.0) as u32,
                });
            }
        };
        for row in grid_lines(rect.y + 9.0, bottom(rect) - 9.0, self.rows) {
            let y = row as f64 * PITCH;
            add(after(right(outer)), row, 0, Point::new(right(rect), y), y - middle.y);
            add(before(outer.x), row, 2, Point::new(rect.x, y), y - middle.y);
        }
        for column in grid_lines(rect.x + 12.0, right(rect) - 12.0, self.columns) {
            let x = column as f64 * PITCH;
            add(column, after(bottom(outer)), 1, Point::new(x, bottom(rect)), x - middle.x);
            add(column, before(outer.y), 3, Point::new(x, rect.y), x - middle.x);
        }
        ports
    }

    /// The corners of an edge's line, from border to border. A state of the search is a cell and a heading.
    pub fn find(&mut self, scene: &Scene, edge: &Edge) -> Option<Vec<Point>> {
        let target = scene.nodes[edge.to].rect;
        let source = scene.nodes[edge.from].rect;
        let mut starts = self.ports(source);
        if edge.stroke == Stroke::Link(LinkKind::Route) {
            // So that the routes of two zones mirror each other.
            let towards = if target.y < source.y { 3 } else { 1 };
            for port in &mut starts {
                let aside = (port.border.x - source.center().x).abs() as u32;
                port.cost =
                    if port.outward == towards { (3 * aside).min(90 + aside / 4) } else { port.cost + 5 * BEND_COST };
            }
        }
        let goals = self.ports(target);
        let trespass = |frame: usize| match frame {
            _ if frame == edge.from || frame == edge.to => OVERLAP_COST,
            _ if is_within(&scene.nodes, edge.from, frame) || is_within(&scene.nodes, edge.to, frame) => 0,
            _ => TRESPASS_COST,
        };
        let frame_costs = Vec::from_iter((0..scene.nodes.len()).map(trespass));
        let near = target.grown(CLEARANCE + PITCH, CLEARANCE + PITCH);
        let remaining = |point: Point| {
            let dx = (near.x - point.x).max(point.x - right(near)).max(0.0);
            let dy = (near.y - point.y).max(point.y - bottom(near)).max(0.0);
            (dx + dy) as u32 + if dx > 0.0 && dy > 0.0 { BEND_COST } else { 0 }
        };
        let mut costs = vec![u32::MAX; self.cells.len() * 4];
        let mut earlier = vec![u32::MAX; costs.len()];
        let mut queue = BinaryHeap::new();
        for port in &starts {
            let state = port.cell * 4 + port.outward;
            costs[state] = port.cost + self.cells[port.cell].costs[port.outward % 2];
            queue.push(Reverse((costs[state] + remaining(self.point(port.cell)), state)));
        }
        let mut best: Option<(u32, &Port)> = None;
        while let Some(Reverse((estimate, state))) = queue.pop() {
            self.work += 1;
            if self.work > MOST_WORK || best.is_some_and(|(cost, _)| cost <= estimate) {
                break;
            }
            let cell = state / 4;
            let heading = state % 4;
            let left = remaining(self.point(cell));
            if estimate > costs[state] + left {
                continue;
            }
            if left == 0
                && let Some(goal) = goals.iter().find(|goal| goal.cell == cell && goal.outward == (heading + 2) % 4)
                && best.is_none_or(|(cost, _)| costs[state] + goal.cost < cost)
            {
                best = Some((costs[state] + goal.cost, goal));
            }
            // A line leaves its box straight.
            let turns: &[usize] = if earlier[state] == u32::MAX { &[0] } else { &[0, 1, 3] };
            for turn in turns {
                let onward = (heading + turn) % 4;
                let Some(next) = self.next(cell, onward) else { continue };
                let entered = &self.cells[next];
                let mut cost = costs[state] + STEP_COST + entered.costs[onward % 2];
                cost += entered.frame.map_or(0, |frame| frame_costs[frame]) + if *turn == 0 { 0 } else { BEND_COST };
                if cost < costs[next * 4 + onward] {
                    costs[next * 4 + onward] = cost;
                    earlier[next * 4 + onward] = state as u32;
                    queue.push(Reverse((cost + remaining(self.point(next)), next * 4 + onward)));
                }
            }
        }
        let (_, goal) = best?;
        let mut state = goal.cell * 4 + (goal.outward + 2) % 4;
        let mut corners = vec![goal.border];
        while earlier[state] != u32::MAX {
            let before = earlier[state] as usize;
            if before % 4 != state % 4 {
                corners.push(self.point(before / 4));
            }
            state = before;
        }
        corners.push(starts.iter().find(|port| port.cell * 4 + port.outward == state)?.border);
        corners.reverse();
        Some(corners)
    }
}
