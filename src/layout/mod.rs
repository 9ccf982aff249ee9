//! Layered graph layout: sized boxes and edges in, positions and routes out.

mod geometry;

pub use geometry::{Point, Rect, Route, Segment};
use serde::{Deserialize, Serialize};

/// The way that edges point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    #[default]
    LeftRight,
    TopBottom,
}

/// A box to place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Node {
    pub width: f64,
    pub height: f64,
    /// The box's centre in the picture that this one replaces, if that had the same direction.
    /// Boxes that have one keep their order where they can.
    pub previous: Option<Point>,
}

impl Node {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, previous: None }
    }
}

/// An arrow between two boxes, given by their indices. Cycles, loops and repeats are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub direction: Direction,
    /// The least space between two boxes of one layer.
    pub node_gap: f64,
    /// The least space between two layers.
    pub layer_gap: f64,
    /// Width over height of the area to fill, for packing unconnected parts and folding wide layers.
    pub aspect_ratio: f64,
    /// For expression trees: a box's neighbours appear in the order of its edges, and nothing is folded.
    pub keep_order: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { direction: Direction::LeftRight, node_gap: 18.0, layer_gap: 64.0, aspect_ratio: 1.5, keep_order: false }
    }
}

/// Everything lies between (0, 0) and (`width`, `height`), with no margin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub width: f64,
    pub height: f64,
    /// One for each node, in the order given.
    pub boxes: Vec<Rect>,
    /// One for each edge, in the order given.
    pub routes: Vec<Route>,
}

/// Lays out a graph. The same input always gives the same result.
pub fn layout(nodes: &[Node], edges: &[Edge], options: &Options) -> Layout {
    let across = options.direction == Direction::TopBottom;
    let size = |node: &Node| if across { (node.height, node.width) } else { (node.width, node.height) };
    let mut rank = vec![0; nodes.len()];
    for _ in 0..nodes.len().min(30) {
        for edge in edges.iter().filter(|edge| edge.from != edge.to) {
            rank[edge.to] = rank[edge.to].max(rank[edge.from] + 1).min(nodes.len());
        }
    }
    let mut layers = vec![Vec::new(); nodes.len() + 1];
    (0..nodes.len()).for_each(|node| layers[rank[node]].push(node));
    let mut result = Layout { boxes: vec![Rect::default(); nodes.len()], ..Layout::default() };
    let mut x = 0.0;
    for layer in layers.iter().filter(|layer| !layer.is_empty()) {
        let mut y = 0.0;
        for &node in layer {
            let (width, height) = size(&nodes[node]);
            result.boxes[node] = Rect { x, y, width, height };
            (result.width, result.height) = (result.width.max(x + width), result.height.max(y + height));
            y += height + options.node_gap;
        }
        x = result.width + options.layer_gap;
    }
    for edge in edges {
        let (from, to) = (result.boxes[edge.from], result.boxes[edge.to]);
        let (start, end) = (Point::new(from.x + from.width, from.center().y), Point::new(to.x, to.center().y));
        let middle = (start.x + end.x) / 2.0;
        let segments = vec![Segment::Curve(Point::new(middle, start.y), Point::new(middle, end.y), end)];
        result.routes.push(Route { start, segments });
    }
    if across {
        (result.width, result.height) = (result.height, result.width);
        result.boxes.iter_mut().for_each(|r| *r = Rect { x: r.y, y: r.x, width: r.height, height: r.width });
        result.routes.iter_mut().for_each(|route| route.transform(|point| Point::new(point.y, point.x)));
    }
    result
}
