//! VPCs with what they hold. What leads into them stands above and the rest below, or all of it beside them.

use super::paths::Paths;
use super::placing::{self, Side, Spacing, bottom, right};
use super::vpc::Holders;
use super::{flow, labels};
use crate::layout::{Direction, Point, Rect};
use crate::scene::{Family, Figure, Scene};
use crate::sorting::Sorting;

const SECTION_GAP: f64 = 32.0;
/// Holders stand side by side up to this width.
const ROW_WIDTH: f64 = 920.0;
/// So many things that lead in stay above, even if the rest stands beside.
const FEW_THINGS: usize = 2;
/// Kept around the picture, for lines that go round it.
const MARGIN: f64 = 20.0;

/// What is needed to draw the lines of a scene whose nodes have been placed.
pub struct Nesting {
    /// By node: the part that holds its own text, which no line may cross.
    heads: Vec<Rect>,
    level_edges: Vec<usize>,
}

pub fn place(scene: &mut Scene, side: Side, spacing: Spacing) -> Nesting {
    let held = placing::held(&scene.nodes);
    let sizes = Vec::from_iter(scene.nodes.iter().map(|node| node.rect));
    let is_frame =
        Vec::from_iter(scene.nodes.iter().map(|node| matches!(node.card.figure(), Some(Figure::Area | Figure::Zone))));
    let outermost = Vec::from_iter((0..sizes.len()).filter(|node| scene.nodes[*node].parent.is_none()));
    let frames = Vec::from_iter(outermost.iter().copied().filter(|node| is_frame[*node]));
    let mut holders = Holders { scene, held: &held, spacing, level_edges: Vec::new() };
    frames.iter().for_each(|frame| holders.fill(*frame));
    let level_edges = holders.level_edges;
    let core = place_frames(scene, &frames);

    let is_inside = Vec::from_iter((0..sizes.len()).map(|node| is_frame[node] || scene.nodes[node].parent.is_some()));
    let leads_in = leading_in(scene, &is_inside);
    let stays_above = side == Side::Below || leads_in.iter().filter(|leads| **leads).count() <= FEW_THINGS;
    let is_above = |node: usize| scene.nodes[node].card.family == Family::Gateway || (stays_above && leads_in[node]);
    let outside = outermost.into_iter().filter(|node| !is_inside[*node]);
    let (before, after): (Vec<usize>, Vec<usize>) = outside.partition(|node| is_above(*node));
    let block = flow::place(scene, &before, Direction::LeftRight, 8.0, Spacing::Close);
    let x = pull(scene, &before, &is_inside).map_or(0.0, |pull| pull.x).min(core.width - block.width).max(0.0);
    placing::shift(scene, &before, x.round(), -block.height - SECTION_GAP);
    if side == Side::Below {
        let block = flow::place(scene, &after, Direction::LeftRight, 4.0, Spacing::Close);
        let x = pull(scene, &after, &is_inside).map_or(0.0, |pull| pull.x).min(core.width - block.width).max(0.0);
        placing::shift(scene, &after, x.round(), core.height + SECTION_GAP);
    } else {
        let block = flow::place(scene, &after, Direction::TopBottom, 0.5, Spacing::Close);
        let y = pull(scene, &after, &is_inside).map_or(0.0, |pull| pull.y).min(core.height - block.height).max(0.0);
        placing::shift(scene, &after, core.width + SECTION_GAP, y.round());
    }

    let bounds = Rect::around(&Vec::from_iter(scene.nodes.iter().map(|node| node.rect)), &[]).grown(MARGIN, MARGIN);
    placing::shift(scene, &Vec::from_iter(0..sizes.len()), -bounds.x, -bounds.y);
    // Few lines go round, so the size that a style is chosen by has little of the margin.
    scene.width = bounds.width - MARGIN;
    scene.height = bounds.height - MARGIN;
    let head = |node: usize| {
        let rect = scene.nodes[node].rect;
        if is_frame[node] { Rect { x: rect.x, y: rect.y, ..sizes[node] } } else { rect }
    };
    Nesting { heads: (0..sizes.len()).map(head).collect(), level_edges }
}

/// Places the outermost frames in rows, gives what they hold its place in the scene, and returns their bounds.
fn place_frames(scene: &mut Scene, frames: &[usize]) -> Rect {
    let mut bounds = Rect::default();
    let mut corner = Point::default();
    for &frame in frames {
        let rect = &mut scene.nodes[frame].rect;
        if corner.x > 0.0 && corner.x + rect.width > ROW_WIDTH {
            corner = Point::new(0.0, bounds.height + SECTION_GAP);
        }
        *rect = Rect { x: corner.x, y: corner.y, ..*rect };
        bounds.width = bounds.width.max(right(*rect));
        bounds.height = bounds.height.max(bottom(*rect));
        corner.x = right(*rect) + SECTION_GAP;
    }
    for node in 0..scene.nodes.len() {
        let Some(holder) = scene.nodes[node].parent.map(|parent| scene.nodes[parent].rect) else { continue };
        scene.nodes[node].rect.x += holder.x;
        scene.nodes[node].rect.y += holder.y;
    }
    bounds
}

/// Marks each joined set of outside things that leads inside, and that nothing inside leads to.
fn leading_in(scene: &Scene, is_inside: &[bool]) -> Vec<bool> {
    let joined_to = |mut pending: Vec<usize>| {
        let mut is_joined = vec![false; is_inside.len()];
        while let Some(node) = pending.pop() {
            if !is_inside[node] && !std::mem::replace(&mut is_joined[node], true) {
                let edges = scene.edges.iter().filter(|edge| edge.from == node || edge.to == node);
                pending.extend(edges.map(|edge| edge.from + edge.to - node));
            }
        }
        is_joined
    };
    let before = joined_to(scene.edges.iter().filter(|edge| is_inside[edge.to]).map(|edge| edge.from).collect());
    let after = joined_to(scene.edges.iter().filter(|edge| is_inside[edge.from]).map(|edge| edge.to).collect());
    (0..is_inside.len()).map(|node| before[node] && !after[node]).collect()
}

/// How far to move some nodes to bring them in line with what they are joined to inside.
fn pull(scene: &Scene, nodes: &[usize], is_inside: &[bool]) -> Option<Point> {
    let mut sum = Point::default();
    let mut count = 0.0;
    for edge in &scene.edges {
        for (near, far) in [(edge.from, edge.to), (edge.to, edge.from)] {
            if is_inside[far] && nodes.contains(&near) {
                let [near, far] = [near, far].map(|node| scene.nodes[node].rect.center());
                sum = Point::new(sum.x + far.x - near.x, sum.y + far.y - near.y);
                count += 1.0;
            }
        }
    }
    (count > 0.0).then(|| Point::new(sum.x / count, sum.y / count))
}

impl Nesting {
    /// Draws the lines and places their labels. False if that takes too long a search.
    pub fn connect(&self, scene: &mut Scene) -> bool {
        scene.width += MARGIN;
        scene.height += MARGIN;
        let Some(mut paths) = Paths::new(scene, &self.heads) else { return false };
        let mut corners = vec![Vec::new(); scene.edges.len()];
        for &index in &self.level_edges {
            let edge = &scene.edges[index];
            let card = scene.nodes[edge.from].rect;
            let subnet = scene.nodes[edge.to].rect;
            let sides = if subnet.x < card.x { [card.x, right(subnet)] } else { [right(card), subnet.x] };
            corners[index] = sides.map(|x| Point::new(x, card.center().y)).to_vec();
            paths.occupy(&corners[index]);
        }
        // Short lines first, so that they come out straight.
        let mut order = Vec::from_iter((0..scene.edges.len()).filter(|edge| corners[*edge].is_empty()));
        order.order_by_key(|edge| {
            let [from, to] = [scene.edges[*edge].from, scene.edges[*edge].to].map(|end| scene.nodes[end].rect.center());
            ((from.x - to.x).abs() + (from.y - to.y).abs()) as usize
        });
        for index in order {
            let Some(path) = paths.find(scene, &scene.edges[index]) else { return false };
            paths.occupy(&path);
            corners[index] = path;
        }
        for (edge, corners) in scene.edges.iter_mut().zip(&corners) {
            edge.route = placing::rounded(corners);
        }
        labels::place(scene, &self.heads, &corners);
        placing::trim(scene);
        true
    }
}
