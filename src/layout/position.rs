//! Gives each block its height on the page.
//!
//! Before: the blocks are ordered. After: blocks of one layer keep their order and their distance, and the links'
//! weighted rise and fall is least, which makes chains straight.

use super::Options;
use super::blocks::{Blocks, Link};
use super::fold::Folded;
use super::lists::{Lists, NONE, inverse, sort_by_key, sorted_indices};
use super::parts::Part;
use super::relax::{Spacing, relax};
use super::route::LOOP_STEP;
use super::simplex::{self, RIGID, Spring};
use super::trunks::are_bundled;

/// Between two lanes.
pub const LANE_GAP: i64 = 10;
/// Between lanes whose edges share an end, which read as one ribbon.
const RIBBON_GAP: i64 = 6;
/// How much the lanes of a trunk want to lie on each other.
const TRUNK_PULL: i64 = 30;
/// Between a lane and a box.
const CLEARANCE: f64 = 12.0;

/// The height of each block's centre.
pub fn position(folded: &Folded, part: &Part, trunks: &[usize], options: &Options) -> Box<[i64]> {
    let graph = &folded.graph;
    let spacings = spacings(folded, part, trunks, options);
    let mut heights = relax(graph, &spacings);

    let spine = spine(graph);
    let pull = |link: &Link| {
        let weight = weight(graph, link, spine[link.from] == link.to);
        Spring { tail: link.from, head: link.to, length: 0, squeeze: weight, stretch: weight }
    };
    let push = |spacing: &Spacing| Spring {
        tail: spacing.upper,
        head: spacing.lower,
        length: spacing.distance,
        squeeze: RIGID,
        stretch: if are_bundled(graph, trunks, spacing.upper, spacing.lower) { TRUNK_PULL } else { 0 },
    };
    let springs: Vec<Spring> = graph.links.iter().map(pull).chain(spacings.iter().map(push)).collect();
    simplex::minimise(&mut heights, &springs, springs.len().saturating_mul(70).max(150_000));
    centre_forks(graph, &spacings, &spine, &mut heights, options.keep_order);
    heights
}

/// How much a link wants to be level: most in a chain, least in a fan.
fn weight(graph: &Blocks, link: &Link, on_spine: bool) -> i64 {
    let leaving = graph.right[link.from].len();
    let arriving = graph.left[link.to].len();
    let between_nodes = graph.is_node(link.from) && graph.is_node(link.to);
    match (leaving.max(arriving), between_nodes) {
        (1, true) => 120,
        (..=6, true) if on_spine => 100,
        (1, false) => 8,
        (2..=4, true) => 6,
        (_, true) => 4,
        (2..=4, false) => 3,
        (_, false) => 2,
    }
}

/// For each node, the next one on the longest chain of neighbouring nodes through both, or `NONE`.
/// Such a chain should stay straight while side branches join and leave it.
fn spine(graph: &Blocks) -> Vec<usize> {
    let mut nodes = sorted_indices(graph.node_count, |node| graph.blocks[node].first as i64);
    let [before, mut after] = [&graph.left, &graph.right].map(|side| {
        let mut lengths = vec![0; graph.node_count];
        let mut longest = vec![NONE; graph.len()];
        for &node in &nodes {
            for &other in side[node].iter().filter(|&&other| graph.is_node(other)) {
                // A tie is a fork, which looks best centred.
                match lengths[other] + 1 - lengths[node] {
                    1.. => (lengths[node], longest[node]) = (lengths[other] + 1, other),
                    0 => longest[node] = NONE,
                    _ => {}
                }
            }
        }
        nodes.reverse();
        longest
    });
    for (node, next) in after.iter_mut().enumerate() {
        if before.get(*next) != Some(&node) {
            *next = NONE;
        }
    }
    after
}

fn spacings(folded: &Folded, part: &Part, trunks: &[usize], options: &Options) -> Vec<Spacing> {
    let Folded { graph, order, .. } = folded;
    let mut headroom = vec![0.0; graph.len()];
    part.loops.iter().for_each(|&(node, _)| headroom[node] += LOOP_STEP);
    let half = |block: usize| part.nodes.get(block).map_or(0.0, |node| node.height / 2.0);
    let spacing = |(upper, lower): (usize, usize)| {
        let distance = if graph.is_node(upper) || graph.is_node(lower) {
            let gap = if graph.is_node(upper) && graph.is_node(lower) {
                options.node_gap
            } else {
                CLEARANCE.min(options.node_gap)
            };
            (half(upper) + gap + headroom[lower] + half(lower)).ceil() as i64
        } else if are_bundled(graph, trunks, upper, lower) {
            0
        } else {
            let one = part.edges[graph.blocks[upper].edge];
            let other = part.edges[graph.blocks[lower].edge];
            match (one.from == other.from) as u8 + (one.to == other.to) as u8 {
                0 => LANE_GAP,
                // Within a folded layer, a ribbon narrows to one trunk.
                1 if trunks.is_empty() && upper.min(lower) >= folded.first_fold_lane => 0,
                _ => RIBBON_GAP,
            }
        };
        Spacing { upper, lower, distance }
    };
    let mut spacings: Vec<Spacing> = graph.stacked_pairs(order).into_iter().map(spacing).collect();
    if folded.first_fold_lane < graph.len() {
        // The nodes of a folded layer never rise, so that the next layout can read their order from their positions.
        let chained = folded.next_in_fold.iter().enumerate().filter(|&(_, &next)| next != NONE);
        spacings.extend(chained.map(|(upper, &lower)| Spacing {
            upper,
            lower,
            distance: i64::from(graph.blocks[lower].first < graph.blocks[upper].first),
        }));
        let places = inverse(order);
        let sorted = sorted_indices(spacings.len(), |index| places[spacings[index].upper] as i64);
        spacings = sorted.into_iter().map(|index| spacings[index]).collect();
    }
    spacings
}

/// A node between two neighbours costs the same anywhere between them, and looks best in the middle.
/// It moves there together with the straight chain that it ends. In a tree, every parent does, whatever the cost.
fn centre_forks(graph: &Blocks, spacings: &[Spacing], spine: &[usize], heights: &mut [i64], is_tree: bool) {
    let ends =
        spacings.iter().enumerate().flat_map(|(index, spacing)| [(spacing.upper, index), (spacing.lower, index)]);
    let spacings_of = Lists::new(graph.len(), ends);
    let mut forks: Vec<usize> = (0..graph.node_count).collect();
    let mut chain = Vec::new();
    for (fan, stem) in [(&graph.left, &graph.right), (&graph.right, &graph.left)] {
        let sign = if std::ptr::eq(fan, &graph.left) { 1 } else { -1 };
        sort_by_key(&mut forks, |node| sign * graph.blocks[node].first as i64);
        for &fork in forks.iter().filter(|&&node| fan[node].len() > 1 && stem[node].len() <= 1) {
            chain.clear();
            let mut end = fork;
            chain.push(end);
            while let [next] = stem[end]
                && fan[next].len() == 1
                && stem[next].len() <= 1
                && heights[next] == heights[fork]
            {
                end = next;
                chain.push(end);
            }
            if !is_tree && (!stem[end].is_empty() || fan[fork].len() % 2 == 1) {
                continue;
            }
            let mut around = fan[fork].to_vec();
            sort_by_key(&mut around, |block| heights[block]);
            let above = around[(around.len() - 1) / 2];
            let below = around[around.len() / 2];
            let is_branch = |other: usize| graph.is_node(other) && spine[other] != fork && spine[fork] != other;
            if !(is_tree || is_branch(above) && is_branch(below)) {
                continue;
            }
            let mut height = (heights[above] + heights[below]) >> 1;
            let wanted = height;
            for &block in &chain {
                for &Spacing { upper, lower, distance } in spacings_of[block].iter().map(|&index| &spacings[index]) {
                    height = if upper == block {
                        height.min(heights[lower] - distance)
                    } else {
                        height.max(heights[upper] + distance)
                    };
                }
            }
            // Half way there would lose a straight edge and gain no symmetry.
            if height == wanted || is_tree {
                chain.iter().for_each(|&block| heights[block] = height);
            }
        }
    }
}
