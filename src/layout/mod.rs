//! Layered graph layout: sized boxes and edges in, positions and routes out.
//!
//! The graph is split into connected parts, `run_phases` lays out each, and the parts are packed. Each phase's file
//! says what holds after it. No phase recurses, and each bounds its work by the size of the graph.

mod blocks;
mod columns;
mod cycles;
mod fold;
mod geometry;
mod layering;
mod leaf;
mod lists;
mod order;
mod pack;
mod parts;
mod ports;
mod position;
mod rank;
mod relax;
mod route;
mod simplex;
#[cfg(test)]
pub(crate) mod tests;
mod trunks;
mod wrap;

pub use geometry::{Point, Rect, Route, Segment};
pub use leaf::Leaf;
use serde::{Deserialize, Serialize};

use fold::Folded;
use pack::Piece;
use parts::Part;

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
    /// It has no arriving edge, and stands where a straight line can reach it from the side that edges start on.
    pub is_entry: bool,
}

impl Node {
    /// A box of this size, with no other demands.
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, previous: None, is_entry: false }
    }
}

/// An arrow between two boxes, given by their indices. Cycles, loops and repeats are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
}

/// The direction, gaps and effort of a layout.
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
    /// The long edges of a hub share a trunk, and a small graph gets a longer search for few crossings.
    pub bundles: bool,
    /// A layer that is longer than this is folded, however few boxes it has.
    pub breadth: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            direction: Direction::LeftRight,
            node_gap: 18.0,
            layer_gap: 64.0,
            aspect_ratio: 1.5,
            keep_order: false,
            bundles: false,
            breadth: f64::INFINITY,
        }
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
/// An edge with an end that is not among the nodes gets an empty route.
pub fn layout(nodes: &[Node], edges: &[Edge], options: &Options) -> Layout {
    let options = options.within_bounds();
    let mut result = Layout {
        boxes: vec![Rect::default(); nodes.len()],
        routes: vec![Route::default(); edges.len()],
        ..Layout::default()
    };
    let mut parts = parts::split(nodes, edges, options.direction);
    let drawings: Vec<Drawing> = parts.iter_mut().map(|part| draw(part, &options)).collect();
    let pieces: Vec<Piece> = parts.iter().zip(&drawings).map(|(part, drawing)| drawing.piece(part, nodes)).collect();
    for ((part, drawing), corner) in parts.iter().zip(drawings).zip(pack::pack(&pieces, &options)) {
        let (dx, dy) = (corner.x - drawing.bounds.x, corner.y - drawing.bounds.y);
        result.width = result.width.max(corner.x + drawing.bounds.width);
        result.height = result.height.max(corner.y + drawing.bounds.height);
        for (&id, rect) in part.node_ids.iter().zip(drawing.boxes) {
            result.boxes[id] = Rect { x: rect.x + dx, y: rect.y + dy, ..rect };
        }
        let edge_ids = part.edge_ids.iter().chain(part.loops.iter().map(|(_, id)| id));
        for (&id, mut route) in edge_ids.zip(drawing.routes) {
            route.translate(dx, dy);
            result.routes[id] = route;
        }
    }
    result
}

/// One connected part, laid out.
struct Drawing {
    boxes: Vec<Rect>,
    /// The part's edges, then its loops.
    routes: Vec<Route>,
    bounds: Rect,
}

fn draw(part: &mut Part, options: &Options) -> Drawing {
    let upright = options.direction == Direction::TopBottom;
    let aspect_ratio = if upright { options.aspect_ratio.recip() } else { options.aspect_ratio };
    let mut loop_counts = vec![0; part.nodes.len()];
    part.loops.iter().for_each(|&(node, _)| loop_counts[node] += 1);

    let (mut boxes, mut routes) = match part.nodes[..] {
        [Node { width, height, .. }] => (vec![Rect { x: 0.0, y: 0.0, width, height }], Vec::new()),
        _ => run_phases(part, &loop_counts, &Options { aspect_ratio, ..*options }),
    };
    let mut drawn = vec![0; part.nodes.len()];
    for &(node, _) in &part.loops {
        routes.push(route::self_loop(&boxes[node], drawn[node], loop_counts[node]));
        drawn[node] += 1;
    }
    if upright {
        boxes.iter_mut().for_each(|rect| *rect = Rect { x: rect.y, y: rect.x, width: rect.height, height: rect.width });
        routes.iter_mut().for_each(|route| route.transform(&Point::transposed));
    }
    Drawing { bounds: Rect::around(&boxes, &routes), boxes, routes }
}

/// The phases all work from left to right.
fn run_phases(part: &mut Part, loop_counts: &[usize], options: &Options) -> (Vec<Rect>, Vec<Route>) {
    let (turned, sorted) = cycles::break_cycles(part.nodes.len(), &mut part.edges);
    let (graph, order) = layering::layer(part, &sorted, options);
    let folded = if options.keep_order {
        Folded::unchanged(graph, order)
    } else {
        fold::fold(graph, order, &part.nodes, options)
    };
    let trunks = if options.bundles { trunks::trunks(&folded.graph, &part.edges, &turned) } else { Vec::new() };
    let heights = position::position(&folded, part, &trunks, options);
    let (columns, mut boxes) = columns::columns(&folded.graph, &part.nodes, &heights, options);
    let ports = ports::ports(&folded.graph, &folded.order, &part.nodes, &heights, &trunks);
    let mut routes = route::routes(&folded.graph, &columns, &boxes, &ports);
    let headroom = route::LOOP_STEP * loop_counts.iter().copied().max().unwrap_or(0) as f64;
    wrap::wrap(&columns, &mut boxes, &mut routes, headroom, options);
    routes.iter_mut().zip(turned).filter(|(_, turned)| *turned).for_each(|(route, _)| route.reverse());
    (boxes, routes)
}

impl Drawing {
    fn piece(&self, part: &Part, nodes: &[Node]) -> Piece {
        let corner = |(&id, rect): (&usize, &Rect)| {
            let before = nodes[id].previous?;
            let now = rect.center();
            Some(Point::new(before.x - now.x + self.bounds.x, before.y - now.y + self.bounds.y))
        };
        let previous =
            part.node_ids.iter().zip(&self.boxes).filter_map(corner).find(|corner| (corner.x + corner.y).is_finite());
        let has_entry = part.nodes.iter().any(|node| node.is_entry);
        Piece {
            width: self.bounds.width,
            height: self.bounds.height,
            node_count: part.nodes.len(),
            previous,
            has_entry,
        }
    }
}

impl Options {
    fn within_bounds(&self) -> Self {
        let within = |value: f64, low: f64, high: f64| if value > low { value.min(high) } else { low };
        Self {
            node_gap: within(self.node_gap, 1.0, 1e4),
            layer_gap: within(self.layer_gap, 2.0 * route::ARROW_ROOM, 1e4),
            aspect_ratio: within(self.aspect_ratio, 0.1, 10.0),
            breadth: within(self.breadth, 100.0, f64::INFINITY),
            ..*self
        }
    }
}
