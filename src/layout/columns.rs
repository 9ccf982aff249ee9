//! Gives each layer its stretch of the x axis, and each node its box.
//!
//! After: boxes lie within their columns, so the gaps between columns are free for edges.

use super::blocks::Blocks;
use super::{Node, Options, Rect};

/// The gap that a link asks for, as a share of its rise: steep curves blur into each other.
const GAP_PER_RISE: f64 = 0.06;
/// The same, where the picture is too tall for the screen and width costs nothing.
const SPARE_GAP_PER_RISE: f64 = 0.6;

#[derive(Clone, Copy, Default)]
pub struct Column {
    pub left: f64,
    pub right: f64,
}

pub fn columns(graph: &Blocks, nodes: &[Node], heights: &[i64], options: &Options) -> (Vec<Column>, Vec<Rect>) {
    let mut widths = vec![0.0_f64; graph.layer_count];
    for (node, block) in nodes.iter().zip(&graph.blocks) {
        widths[block.first] = widths[block.first].max(node.width);
    }
    let mut rises = vec![0.0_f64; graph.layer_count];
    for link in &graph.links {
        let rise = &mut rises[graph.blocks[link.from].last];
        *rise = rise.max(heights[link.from].abs_diff(heights[link.to]) as f64);
    }

    let height = heights.iter().max().zip(heights.iter().min()).map_or(0, |(bottom, top)| bottom - top) as f64;
    let spare = height * options.aspect_ratio - widths.iter().sum::<f64>();
    let gap_per_rise = (0.8 * spare / rises.iter().sum::<f64>().max(1.0)).clamp(GAP_PER_RISE, SPARE_GAP_PER_RISE);
    let mut x = 0.0;
    let column = |(width, rise): (&f64, &f64)| {
        let column = Column { left: x, right: x + width };
        x = (column.right + options.layer_gap.max(options.layer_gap / 2.0 + rise * gap_per_rise)).ceil();
        column
    };
    let columns: Vec<Column> = widths.iter().zip(&rises).map(column).collect();

    let place = |(index, node): (usize, &Node)| {
        let column = columns[graph.blocks[index].first];
        let room = column.right - column.left - node.width;
        // Beside a far wider box, a small one keeps to the side where most of its edges are.
        let share = match graph.left[index].len().cmp(&graph.right[index].len()) {
            std::cmp::Ordering::Greater if room > node.width => 0.0,
            std::cmp::Ordering::Less if room > node.width => 1.0,
            _ => 0.5,
        };
        let (x, y) = (column.left + (room * share).floor(), heights[index] as f64 - node.height / 2.0);
        Rect { x, y, width: node.width, height: node.height }
    };
    let boxes = nodes.iter().enumerate().map(place).collect();
    (columns, boxes)
}
