//! Finds the lanes that may lie on each other, as one trunk.
//!
//! An edge follows the trunk of only one of its ends, the busier one, so a trunk is a tree and joins no false pair.

use super::Edge;
use super::blocks::Blocks;
use super::lists::NONE;

/// For each edge, a number that it shares with the others of its trunk. An edge that was `turned` to break a cycle
/// has none.
pub fn trunks(graph: &Blocks, edges: &[Edge], turned: &[bool]) -> Vec<usize> {
    let mut leaving = vec![0; graph.node_count];
    let mut arriving = vec![0; graph.node_count];
    for lane in &graph.blocks[graph.node_count..] {
        leaving[edges[lane.edge].from] += 1;
        arriving[edges[lane.edge].to] += 1;
    }
    let trunk = |(edge, turned): (&Edge, &bool)| match leaving[edge.from] >= arriving[edge.to] {
        _ if *turned => NONE,
        true => edge.from,
        false => graph.node_count + edge.to,
    };
    edges.iter().zip(turned).map(trunk).collect()
}

/// Whether two blocks are lanes of one trunk. `trunks` is empty if there are to be none.
pub fn are_bundled(graph: &Blocks, trunks: &[usize], one: usize, other: usize) -> bool {
    let trunk = |block: usize| trunks.get(graph.blocks[block].edge).copied().unwrap_or(NONE);
    trunk(one) != NONE && trunk(one) == trunk(other)
}
