//! Machines in a column, and beside them an upright bar for each network, with a drop from each machine to its bars.
//!
//! Every card has a row to itself, so a level line can meet no other card. A card's drops go to the nearest bar first,
//! like stairs, which leaves the room over the end of each one free for its label.

use super::brackets::Brackets;
use super::flow;
use super::placing::{self, Side, Spacing, bottom, label_size, right};
use crate::layout::{Direction, Point, Rect};
use crate::scene::{Family, Figure, Scene};
use crate::sorting::Sorting;

const ROW_GAP: f64 = 9.0;
/// Between the drops of one card.
const LEAST_PITCH: f64 = 6.0;
const MOST_PITCH: f64 = 10.0;
/// From the cards to the first bar.
const REACH: f64 = 24.0;
const BAR_GAP: f64 = 5.0;
/// From a bar to the labels beside it.
const LABEL_INDENT: f64 = 6.0;
/// How far a label reaches below its drop.
const LABEL_DEPTH: f64 = 5.0;
const FRAME_PADDING: f64 = 12.0;
const SECTION_GAP: f64 = 28.0;

struct Column<'a> {
    scene: &'a mut Scene,
    held: Vec<Vec<usize>>,
    /// For each node, its edges to bars, the nearest bar first.
    drops: Vec<Vec<usize>>,
    brackets: Brackets,
    /// Where the next row may start.
    top: f64,
    /// The lowest that a bar's name, a drop or a label reaches so far.
    floor: f64,
}

/// Up to `abreast` machines share a row, if they have no lines but their drops.
pub fn place(scene: &mut Scene, side: Side, abreast: usize) {
    let held = placing::held(&scene.nodes);
    let is_bar = Vec::from_iter(scene.nodes.iter().map(|node| node.card.figure().is_some_and(Figure::is_bar)));
    let outermost = Vec::from_iter((0..is_bar.len()).filter(|node| scene.nodes[*node].parent.is_none()));
    let networks = Vec::from_iter(outermost.iter().copied().filter(|node| is_bar[*node]));
    let machines = machines(scene, &outermost, &is_bar, &held);
    let mut needs_row = Vec::from_iter(held.iter().map(|held| abreast == 1 || !held.is_empty()));
    for edge in scene.edges.iter().filter(|edge| !is_bar[edge.from] && !is_bar[edge.to]) {
        needs_row[edge.from] = true;
        needs_row[edge.to] = true;
    }
    let (single, sharing): (Vec<usize>, Vec<usize>) = machines.iter().partition(|node| needs_row[**node]);
    let mut rows = Vec::new();
    let mut pending = Vec::from_iter(single.iter().rev().copied());
    while let Some(node) = pending.pop() {
        rows.push(node);
        pending.extend(held[node].iter().rev());
    }
    let width = machines.iter().map(|node| least_width(scene, &held, *node)).fold(0.0, f64::max);
    let heads = place_bars(scene, &networks, &held, width + REACH);

    let mut drops = vec![Vec::new(); is_bar.len()];
    for (index, edge) in scene.edges.iter().enumerate().filter(|(_, edge)| is_bar[edge.from] != is_bar[edge.to]) {
        drops[if is_bar[edge.to] { edge.from } else { edge.to }].push(index);
    }
    for (node, drops) in drops.iter_mut().enumerate() {
        let bar = |edge: usize| scene.edges[edge].from + scene.edges[edge].to - node;
        drops.order_by_key(|edge| scene.nodes[bar(*edge)].rect.x as usize);
    }
    let brackets = Brackets::plan(scene, &rows, &held);
    let mut column = Column { scene, held, drops, brackets, top: 0.0, floor: heads };
    for &node in &single {
        column.add(node, 0.0, width);
    }
    for row in sharing.chunks(abreast) {
        column.add_abreast(row, width);
    }
    let Column { brackets, top, floor, .. } = column;
    brackets.draw(scene);
    let mut height = (top - ROW_GAP).max(floor + 16.0);
    height = join_bars(scene, &is_bar, height);
    for bar in (0..is_bar.len()).filter(|node| is_bar[*node]) {
        scene.nodes[bar].rect.height = height - scene.nodes[bar].rect.y;
    }

    let mut is_placed = is_bar;
    rows.iter().chain(&sharing).for_each(|row| is_placed[*row] = true);
    let rest = Vec::from_iter(outermost.into_iter().filter(|node| !is_placed[*node]));
    let far_side = networks.last().map_or(width, |last| right(scene.nodes[*last].rect));
    if side == Side::Below {
        flow::place(scene, &rest, Direction::LeftRight, 6.0, Spacing::Close);
        let left = sharing.first().map_or(0.0, |first| scene.nodes[*first].rect.x);
        placing::shift(scene, &rest, left, height + SECTION_GAP);
    } else {
        flow::place(scene, &rest, Direction::LeftRight, 0.5, Spacing::Close);
        placing::shift(scene, &rest, far_side + SECTION_GAP, 0.0);
    }
}

/// The outermost nodes that lines join to a bar or a frame, from the way in to the servers. What is on no network
/// itself stands next to what it is joined to.
fn machines(scene: &Scene, outermost: &[usize], is_bar: &[bool], held: &[Vec<usize>]) -> Vec<usize> {
    let root = |node: usize| std::iter::successors(Some(node), |node| scene.nodes[*node].parent).last().unwrap_or(node);
    let mut is_anchored = Vec::from_iter(held.iter().map(|held| !held.is_empty()));
    let mut neighbours = vec![Vec::new(); is_bar.len()];
    for edge in &scene.edges {
        for (near, far) in [(edge.from, edge.to), (edge.to, edge.from)] {
            is_anchored[root(near)] |= is_bar[far];
            neighbours[root(near)].push(root(far));
        }
    }
    let mut anchored = Vec::from_iter(outermost.iter().copied().filter(|node| is_anchored[*node] && !is_bar[*node]));
    anchored.order_by_key(|node| match scene.nodes[*node].card.family {
        Family::Router | Family::Gateway => 0,
        Family::Balancer => 1,
        _ => 2_usize,
    });
    let mut is_listed = Vec::from_iter((0..is_bar.len()).map(|node| is_bar[node] || is_anchored[node]));
    let mut machines = Vec::new();
    for anchor in anchored {
        let mut pending = vec![anchor];
        let mut start = machines.len();
        while let Some(node) = pending.pop() {
            if scene.nodes[node].card.family == Family::Web && node != anchor {
                machines.insert(start, node);
                start += 1;
            } else {
                machines.push(node);
            }
            for &far in neighbours[node].iter().rev() {
                if !std::mem::replace(&mut is_listed[far], true) {
                    pending.push(far);
                }
            }
        }
    }
    machines
}

fn least_width(scene: &Scene, held: &[Vec<usize>], node: usize) -> f64 {
    let inner = held[node].iter().map(|inner| least_width(scene, held, *inner) + 2.0 * FRAME_PADDING);
    inner.fold(scene.nodes[node].rect.width, f64::max)
}

/// Gives each bar its place and width, and returns the height of their names.
fn place_bars(scene: &mut Scene, networks: &[usize], held: &[Vec<usize>], mut x: f64) -> f64 {
    let mut label_room: Vec<Option<f64>> = vec![None; scene.nodes.len()];
    for edge in &scene.edges {
        for end in [edge.from, edge.to] {
            label_room[end] = Some(label_room[end].unwrap_or(0.0).max(label_size(edge).width + LABEL_INDENT));
        }
    }
    let names = networks.iter().map(|network| scene.nodes[*network].rect.height).fold(0.0, f64::max);
    let mut heads = names;
    for &network in networks {
        let start = x;
        // The first subnet continues the network's bar, unless that has drops of its own.
        x += label_room[network].map_or(0.0, |room| room.max(REACH));
        for &subnet in &held[network] {
            let rect = &mut scene.nodes[subnet].rect;
            *rect = Rect { x, y: names, width: rect.width.max(label_room[subnet].unwrap_or(0.0)), ..*rect };
            heads = heads.max(bottom(*rect));
            x = right(*rect);
        }
        x = x.max(start + scene.nodes[network].rect.width);
        scene.nodes[network].rect = Rect { x: start, y: 0.0, width: x - start, height: names };
        if let Some(&last) = held[network].last() {
            scene.nodes[last].rect.width = x - scene.nodes[last].rect.x;
        }
        x += BAR_GAP;
    }
    heads
}

/// Draws each line from one bar to another in a row of its own under the cards, and returns the height with those.
fn join_bars(scene: &mut Scene, is_bar: &[bool], mut height: f64) -> f64 {
    for edge in scene.edges.iter_mut().filter(|edge| is_bar[edge.from] && is_bar[edge.to]) {
        let y = height + label_size(edge).height;
        let [start, end] = [edge.from, edge.to].map(|bar| Point::new(scene.nodes[bar].rect.x, y));
        edge.route = placing::rounded(&[start, end]);
        if let Some(label) = &mut edge.label {
            label.rect = Rect { x: start.x.min(end.x) + LABEL_INDENT, y: height - 2.0, ..label.rect };
        }
        height = y + 16.0;
    }
    height
}

impl Column<'_> {
    /// Gives a node the next row, and what it holds the rows after that.
    fn add(&mut self, node: usize, x: f64, width: f64) {
        let drops = std::mem::take(&mut self.drops[node]);
        let gaps = drops.len().saturating_sub(1) as f64;
        let pitch =
            ((self.scene.nodes[node].rect.height - 20.0) / gaps.max(1.0)).floor().clamp(LEAST_PITCH, MOST_PITCH);
        let span = pitch * gaps;
        let height = self.scene.nodes[node].rect.height.max(span + 16.0).max(self.brackets.least_height(node));
        let offset = |number: usize| ((height - span) / 2.0).round() + pitch * number as f64;
        let mut y = self.top + self.brackets.room_above(node);
        for (number, &edge) in drops.iter().enumerate() {
            y = y.max(self.highest_level(edge) - offset(number));
        }
        let rect = Rect { x, y, width, height };
        self.scene.nodes[node].rect = rect;
        for (number, &edge) in drops.iter().enumerate() {
            self.draw_drop(edge, node, vec![Point::new(right(rect), y + offset(number))]);
        }
        self.brackets.note_row(node, rect);
        self.top = bottom(rect) + ROW_GAP;
        let inner = std::mem::take(&mut self.held[node]);
        for &inner in &inner {
            self.add(inner, x + FRAME_PADDING, width - 2.0 * FRAME_PADDING);
        }
        if !inner.is_empty() {
            self.scene.nodes[node].rect.height = self.top - y;
            self.top += ROW_GAP;
        }
    }

    /// The last card stands in the column, and the others left of it. Their drops run under the row.
    fn add_abreast(&mut self, row: &[usize], width: f64) {
        let Some((&last, others)) = row.split_last() else { return };
        let tallest = row.iter().map(|node| self.scene.nodes[*node].rect.height).fold(0.0, f64::max);
        self.scene.nodes[last].rect.height = tallest;
        self.add(last, 0.0, width);
        let mut rect = self.scene.nodes[last].rect;
        let mut level = bottom(rect) + LEAST_PITCH;
        for &node in others.iter().rev() {
            rect.x -= width + ROW_GAP + 3.0;
            self.scene.nodes[node].rect = rect;
            let drops = std::mem::take(&mut self.drops[node]);
            let pitch = (width / 2.0 / drops.len() as f64).min(MOST_PITCH);
            for (number, &edge) in drops.iter().enumerate() {
                let x = rect.center().x - pitch * number as f64;
                level = (level + LEAST_PITCH).max(self.highest_level(edge));
                self.draw_drop(edge, node, vec![Point::new(x, bottom(rect)), Point::new(x, level)]);
            }
        }
        self.top = level + ROW_GAP + 3.0;
    }

    /// At which a drop and its label are clear of those above.
    fn highest_level(&self, edge: usize) -> f64 {
        self.floor + (label_size(&self.scene.edges[edge]).height - LABEL_DEPTH).max(LEAST_PITCH)
    }

    /// From a node through some corners, and from the last of them level to the bar.
    fn draw_drop(&mut self, edge: usize, node: usize, mut corners: Vec<Point>) {
        let edge = &mut self.scene.edges[edge];
        let bar = self.scene.nodes[edge.from + edge.to - node].rect;
        let level = corners[corners.len() - 1].y;
        corners.push(Point::new(bar.x, level));
        if edge.to == node {
            corners.reverse();
        }
        edge.route = placing::rounded(&corners);
        if let Some(label) = &mut edge.label {
            label.is_plain = true;
            label.rect = Rect { x: bar.x + LABEL_INDENT, y: level + LABEL_DEPTH - label.rect.height, ..label.rect };
        }
        self.floor = level + LABEL_DEPTH;
    }
}
