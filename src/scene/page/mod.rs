//! Places a scene that is read like a page: as wide as the pane, at full size, and as long as it takes.
//!
//! Up to the first heading, its rows are a flow of parameters or trees of conditions. From there on they are a list.

mod flow;
mod row;
mod trees;

pub use row::{Cell, ROW_HEIGHT};

use super::{Node, Pane, Scene, Shape, View};
use crate::layout::Rect;
use crate::source::HashMap;
use crate::trace::Kind;

/// Both sides together.
const MARGINS: f64 = 30.0;
const LEAST_WIDTH: f64 = 240.0;
const MOST_WIDTH: f64 = 920.0;
const ROW_GAP: f64 = 6.0;
const SECTION_GAP: f64 = 20.0;
/// Above the first row, for the signs on its corner.
const TOP: f64 = 4.0;

pub(super) fn arrange(scene: &mut Scene, pane: Pane) {
    scene.direction = scene.options.direction.unwrap_or_default();
    scene.width = (f64::from(pane.width) - MARGINS).clamp(LEAST_WIDTH, MOST_WIDTH);
    let joined = scene.nodes.iter().take_while(|node| node.card.shape != Shape::Heading).count();
    match scene.options.view {
        View::Conditions => trees::arrange(scene, joined),
        _ => flow::arrange(scene, joined, pane),
    }
    scene.height = scene.nodes[..joined].iter().map(bottom).fold(0.0, f64::max);
    for (index, node) in scene.nodes.iter_mut().enumerate().skip(joined) {
        let gap = match node.card.shape {
            Shape::Heading if index == 0 => 0.0,
            Shape::Heading => SECTION_GAP,
            _ => ROW_GAP,
        };
        place(node, 0.0, scene.height + gap, scene.width);
        scene.height = bottom(node);
    }
}

impl Scene {
    /// Whether it shows all the parameters, so that a click traces one.
    pub fn is_overview(&self) -> bool {
        self.is_list && self.options.view == View::Parameters
    }

    /// From the head of a condition's tree to each row that names it in another. No line joins those.
    pub(super) fn mentions(&self) -> Vec<(usize, usize)> {
        if self.options.view != View::Conditions {
            return Vec::new();
        }
        let condition = |node: usize| self.nodes[node].card.shows().filter(|subject| subject.kind == Kind::Condition);
        let mut heads = HashMap::default();
        for edge in &self.edges {
            heads.extend(condition(edge.to).map(|condition| (condition, edge.to)));
        }
        let mention = |node: usize| Some((*heads.get(condition(node)?)?, node));
        (0..self.nodes.len()).filter_map(mention).filter(|(head, node)| head != node).collect()
    }
}

fn place(node: &mut Node, x: f64, y: f64, width: f64) {
    node.rect = Rect { x, y, width, height: node.card.row_height(width) };
}

fn bottom(node: &Node) -> f64 {
    node.rect.y + node.rect.height
}
