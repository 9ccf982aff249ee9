//! Splits the graph into connected parts.
//!
//! After: each part numbers its own nodes from 0 and is turned to flow left to right.

use super::lists::NONE;
use super::{Direction, Edge, Node, Point};

/// Larger boxes are cut down to this, so that sums of sizes cannot overflow.
const LARGEST_SIDE: f64 = 1e8;

#[derive(Default)]
pub struct Part {
    pub nodes: Vec<Node>,
    /// The caller's index of each node.
    pub node_ids: Vec<usize>,
    /// Edges between two different nodes.
    pub edges: Vec<Edge>,
    /// The caller's index of each edge.
    pub edge_ids: Vec<usize>,
    /// Edges from a node to itself: the node, and the caller's index of the edge.
    pub loops: Vec<(usize, usize)>,
}

/// Parts come in the order of their first nodes.
pub fn split(nodes: &[Node], edges: &[Edge], direction: Direction) -> Vec<Part> {
    let edges = edges.iter().enumerate().filter(|(_, edge)| edge.from.max(edge.to) < nodes.len());
    let mut leaders: Vec<usize> = (0..nodes.len()).collect();
    for (_, edge) in edges.clone() {
        let (from, to) = (leader(&mut leaders, edge.from), leader(&mut leaders, edge.to));
        leaders[from.max(to)] = from.min(to);
    }

    let mut parts: Vec<Part> = Vec::new();
    let mut homes = vec![(NONE, NONE); nodes.len()];
    for (id, node) in nodes.iter().enumerate() {
        let first = leader(&mut leaders, id);
        let index = if first == id { parts.len() } else { homes[first].0 };
        if first == id {
            parts.push(Part::default());
        }
        homes[id] = (index, parts[index].nodes.len());
        parts[index].nodes.push(turned(node, direction));
        parts[index].node_ids.push(id);
    }
    for (id, edge) in edges {
        let ((index, from), (_, to)) = (homes[edge.from], homes[edge.to]);
        if from == to {
            parts[index].loops.push((from, id));
        } else {
            parts[index].edges.push(Edge { from, to });
            parts[index].edge_ids.push(id);
        }
    }
    parts
}

fn leader(leaders: &mut [usize], mut node: usize) -> usize {
    while leaders[node] != node {
        leaders[node] = leaders[leaders[node]];
        node = leaders[node];
    }
    node
}

fn turned(node: &Node, direction: Direction) -> Node {
    let side = |length: f64| if length > 0.0 { length.min(LARGEST_SIDE) } else { 0.0 };
    let (width, height) = (side(node.width), side(node.height));
    let previous = node.previous.filter(|point| point.x.abs() < 1e12 && point.y.abs() < 1e12);
    match direction {
        Direction::LeftRight => Node { width, height, previous, ..*node },
        Direction::TopBottom => {
            Node { width: height, height: width, previous: previous.map(Point::transposed), ..*node }
        }
    }
}
