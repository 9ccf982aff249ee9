//! Spreads the links along the sides of their boxes.
//!
//! After: links on one side stand in the order of their other ends, so they do not cross there, and a link whose
//! other end is level with the box runs straight.

use super::Node;
use super::blocks::Blocks;
use super::trunks::are_bundled;

/// A box that is no higher than this has one port on each side.
const DOT: f64 = 12.0;

/// For each link, the heights at which it starts and ends.
pub fn ports(graph: &Blocks, order: &[usize], nodes: &[Node], heights: &[i64], trunks: &[usize]) -> Vec<[f64; 2]> {
    let mut ports: Vec<[f64; 2]> =
        graph.links.iter().map(|link| [heights[link.from] as f64, heights[link.to] as f64]).collect();
    let (arriving, leaving) = graph.sorted_links(order);
    for (end, sides) in [leaving, arriving].iter().enumerate() {
        let mut bundles: Vec<&[usize]> = Vec::new();
        let mut links = Vec::new();
        for (node, size) in nodes.iter().enumerate() {
            let far_end = |link: usize| if end == 0 { graph.links[link].to } else { graph.links[link].from };
            let share_a_port = |&one: &usize, &other: &usize| {
                are_bundled(graph, trunks, far_end(one), far_end(other))
                    && heights[far_end(one)] == heights[far_end(other)]
            };
            bundles.clear();
            bundles.extend(sides[node].chunk_by(share_a_port));
            links.clear();
            links.extend(bundles.iter().map(|bundle| bundle[0]));
            let centre = heights[node] as f64;
            // Corners are round, so ports keep away from them.
            let reach = if size.height <= DOT { 0.0 } else { size.height / 2.0 - (size.height / 4.0).min(8.0) };
            let pitch = (size.height / 10.0).clamp(9.0, 24.0);
            let offset = |index: usize| ports[links[index]][1 - end] - centre;
            // A lane never moves, and a node's port is final once the starts are done.
            let is_fixed = |index: usize| end == 1 || !graph.is_node(graph.links[links[index]].to);
            let near = if links.len() > 1 { reach * 0.6 } else { reach * 0.4 };
            let level =
                (0..links.len()).filter(|&index| offset(index).abs() <= if is_fixed(index) { near } else { 0.0 });
            let middle = (links.len() as f64 - 1.0) / 2.0;
            let (anchor, anchor_offset) = match level.min_by_key(|&index| (offset(index).abs() * 4.0) as i64) {
                Some(index) => (index as f64, offset(index)),
                None => (middle, 0.0),
            };
            let pitch_above = pitch.min((reach + anchor_offset) / anchor.max(0.5));
            let pitch_below = pitch.min((reach - anchor_offset) / (2.0 * middle - anchor).max(0.5));
            for (index, bundle) in bundles.iter().enumerate() {
                let steps = index as f64 - anchor;
                let height = centre + anchor_offset + steps * if steps < 0.0 { pitch_above } else { pitch_below };
                bundle.iter().for_each(|&link| ports[link][end] = height);
            }
        }
    }
    ports
}
