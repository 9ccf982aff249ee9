//! The lines between the cards of a column: straight between neighbours, and otherwise round the left side, where all
//! that leave one card share a track.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::placing::{bottom, centre_label, label_size, rounded};
use crate::layout::{Point, Rect};
use crate::scene::Scene;

const TRACK_PITCH: f64 = 10.0;
/// From the labels, or the cards, to the first track.
const STUB: f64 = 24.0;
/// Added to the gap between two rows that a line joins.
const JOINT: f64 = 16.0;
const PORT_HEIGHT: f64 = 12.0;

pub struct Brackets {
    /// By node.
    rows: Vec<Row>,
    /// The nodes from the top down.
    order: Vec<usize>,
}

#[derive(Clone, Default)]
struct Row {
    number: usize,
    /// Without what it holds.
    rect: Rect,
    /// The edge that joins it to the row above, and the room that this needs.
    joint: Option<usize>,
    room_above: f64,
    leaving: Vec<usize>,
    arriving: Vec<usize>,
    /// That of all its ports together.
    ports_height: f64,
}

impl Brackets {
    pub fn plan(scene: &Scene, order: &[usize], held: &[Vec<usize>]) -> Self {
        let mut rows = vec![Row::default(); scene.nodes.len()];
        let mut is_row = vec![false; scene.nodes.len()];
        for (number, &node) in order.iter().enumerate() {
            rows[node].number = number;
            is_row[node] = true;
        }
        for (index, edge) in scene.edges.iter().enumerate().filter(|(_, edge)| is_row[edge.from] && is_row[edge.to]) {
            let lower = if rows[edge.from].number > rows[edge.to].number { edge.from } else { edge.to };
            let upper = edge.from + edge.to - lower;
            let are_neighbours = rows[lower].number == rows[upper].number + 1 && held[upper].is_empty();
            if are_neighbours && rows[lower].joint.is_none() {
                rows[lower].joint = Some(index);
                rows[lower].room_above = JOINT + label_size(edge).height;
            } else {
                rows[edge.from].leaving.push(index);
                rows[edge.to].arriving.push(index);
            }
        }
        for row in &mut rows {
            let labels = Vec::from_iter(row.arriving.iter().filter_map(|edge| scene.edges[*edge].label.as_ref()));
            let shared_ports = usize::from(labels.len() < row.arriving.len()) + usize::from(!row.leaving.is_empty());
            row.ports_height = PORT_HEIGHT * shared_ports as f64;
            row.ports_height += labels.iter().map(|label| label.rect.height + 2.0).sum::<f64>();
        }
        Self { rows, order: order.to_vec() }
    }

    pub fn least_height(&self, node: usize) -> f64 {
        self.rows[node].ports_height + 4.0
    }

    pub fn room_above(&self, node: usize) -> f64 {
        self.rows[node].room_above
    }

    pub fn note_row(&mut self, node: usize, rect: Rect) {
        self.rows[node].rect = rect;
    }

    pub fn draw(&self, scene: &mut Scene) {
        let arriving = self.rows.iter().flat_map(|row| &row.arriving);
        let label_room = arriving.map(|edge| label_size(&scene.edges[*edge]).width).fold(0.0, f64::max);
        let tracks = self.tracks(scene);
        for &node in &self.order {
            let row = &self.rows[node];
            if let Some(joint) = row.joint {
                self.draw_joint(scene, joint, node);
            }
            // From the top: lines without a label, which share a port, each labelled line, and those that leave.
            let mut y = row.rect.center().y - row.ports_height / 2.0;
            let shared_level = y + PORT_HEIGHT / 2.0;
            if row.arriving.iter().any(|edge| scene.edges[*edge].label.is_none()) {
                y += PORT_HEIGHT;
            }
            for &edge in &row.arriving {
                let edge = &mut scene.edges[edge];
                let mut level = shared_level;
                if let Some(label) = &edge.label {
                    level = y + 1.0 + label.rect.height / 2.0;
                    y += label.rect.height + 2.0;
                }
                let source = &self.rows[edge.from];
                let start = source.rect.center().y + (source.ports_height - PORT_HEIGHT) / 2.0;
                let x = -(label_room + STUB + TRACK_PITCH * tracks[edge.from] as f64);
                let corners = [(source.rect.x, start), (x, start), (x, level), (row.rect.x, level)];
                edge.route = rounded(&corners.map(|(x, y)| Point::new(x, y)));
                centre_label(edge, Point::new(-(label_room + STUB) / 2.0 - 1.0, level));
            }
        }
    }

    fn draw_joint(&self, scene: &mut Scene, edge: usize, lower: usize) {
        let edge = &mut scene.edges[edge];
        let above = self.rows[edge.from + edge.to - lower].rect;
        let below = self.rows[lower].rect;
        let x = below.center().x;
        let mut ends = [Point::new(x, bottom(above)), Point::new(x, below.y)];
        if edge.from == lower {
            ends.reverse();
        }
        edge.route = rounded(&ends);
        let clear_of_arrow = if edge.from == lower { 3.0 } else { -3.0 };
        centre_label(edge, Point::new(x, (bottom(above) + below.y) / 2.0 + clear_of_arrow));
    }

    /// For each node, the track of the lines that leave it: the nearest that is free over all their rows.
    fn tracks(&self, scene: &Scene) -> Vec<usize> {
        let mut starting = vec![Vec::new(); self.order.len()];
        let mut ending = starting.clone();
        for &node in self.order.iter().filter(|node| !self.rows[**node].leaving.is_empty()) {
            let row = &self.rows[node];
            let reached = row.leaving.iter().map(|edge| self.rows[scene.edges[*edge].to].number);
            starting[reached.clone().fold(row.number, usize::min)].push(node);
            ending[reached.fold(row.number, usize::max)].push(node);
        }
        let mut tracks = vec![0; self.rows.len()];
        let mut free = BinaryHeap::from_iter((0..self.order.len()).map(Reverse));
        for (starting, ending) in starting.iter().zip(&ending) {
            for &node in starting {
                tracks[node] = free.pop().map_or(0, |Reverse(track)| track);
            }
            free.extend(ending.iter().map(|node| Reverse(tracks[*node])));
        }
        tracks
    }
}
