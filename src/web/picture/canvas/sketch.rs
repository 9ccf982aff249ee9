//! Thousands of edges or nodes as a few paths, for when they are too small to tell apart.

use std::fmt::Write;

use web_sys::Element;

use super::{part, set};
use crate::export::svg::draw::{Px, edge_class};
use crate::layout::Segment;
use crate::scene::{Emphasis, Light, Node, Scene, Shape};
use crate::value::Truth;

/// A path grows no longer, so that a browser can skip those that are off screen.
const PATH_BYTES: usize = 24_000;
/// Above this many edges, curves are straightened.
const MOST_CURVES: usize = 6000;

struct Layer {
    element: Element,
    is_current: bool,
    is_shown: bool,
}

pub struct Sketch {
    threads: Layer,
    lit_threads: Layer,
    patches: Layer,
    lit_patches: Layer,
}

impl Layer {
    fn show(&mut self, shown: bool, markup: &dyn Fn(&Element) -> String) {
        if std::mem::replace(&mut self.is_shown, shown) != shown {
            let _ = self.element.toggle_attribute_with_force("data-unused", !shown);
        }
        if shown && !std::mem::replace(&mut self.is_current, true) {
            self.element.set_inner_html(&markup(&self.element));
        }
    }
}

impl Sketch {
    pub fn new(world: &Element) -> Self {
        let layer = |selector| Layer { element: part(world, selector), is_current: false, is_shown: true };
        let [threads, lit_threads, patches, lit_patches] =
            [".p-threads", ".p-lit-threads", ".p-patches", ".p-lit-patches"].map(layer);
        Self { threads, lit_threads, patches, lit_patches }
    }

    pub fn invalidate(&mut self) {
        self.threads.is_current = false;
        self.patches.is_current = false;
        self.invalidate_lights();
    }

    pub fn invalidate_lights(&mut self) {
        self.lit_threads.is_current = false;
        self.lit_patches.is_current = false;
    }

    pub fn shows_edges(&self) -> bool {
        self.threads.is_shown && self.threads.is_current
    }

    pub fn show(&mut self, scene: &Scene, emphasis: &Emphasis, edges: bool, nodes: bool) {
        // Wide enough to leave a trace when the whole scene is on screen.
        let width = (scene.width.max(scene.height) / 6000.0).clamp(2.6, 8.0);
        self.threads.show(edges, &|layer| {
            set(layer, "stroke-width", &Px(width).to_string());
            threads(scene, &|_| Some(Light::None))
        });
        self.lit_threads.show(edges, &|layer| {
            set(layer, "stroke-width", &Px(width * 3.0).to_string());
            let is_marked = |index: usize| {
                let edge = &scene.edges[index];
                edge.in_cycle || edge.on_longest_chain || !edge.marks.is_empty()
            };
            threads(scene, &|index| {
                Some(emphasis.edges[index]).filter(|light| *light != Light::None || is_marked(index))
            })
        });
        self.patches.show(nodes, &|_| patches(scene));
        self.lit_patches.show(nodes, &|_| {
            let mut path = String::new();
            let lit = scene
                .nodes
                .iter()
                .zip(&emphasis.nodes)
                .filter(|(node, light)| **light != Light::None && is_patch(node));
            lit.for_each(|(node, _)| push_box(&mut path, node));
            format!(r#"<path class="p-marked" d="{path}"/>"#)
        });
    }
}

/// Paths that are being gathered, each with its class.
#[derive(Default)]
struct Paths(Vec<(String, String)>);

impl Paths {
    fn of_class(&mut self, class: String) -> &mut String {
        let open =
            self.0.iter().rposition(|(known, _)| *known == class).filter(|index| self.0[*index].1.len() < PATH_BYTES);
        let index = open.unwrap_or_else(|| {
            self.0.push((class, String::new()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    fn markup(&self, inner: &str) -> String {
        self.0
            .iter()
            .map(|(class, path)| format!(r#"<g class="{class}"><path class="{inner}" d="{path}"/></g>"#))
            .collect()
    }
}

/// The edges that `light` gives a light for.
fn threads(scene: &Scene, light: &dyn Fn(usize) -> Option<Light>) -> String {
    let mut paths = Paths::default();
    for (edge, light) in scene.edges.iter().enumerate().filter_map(|(index, edge)| Some((edge, light(index)?))) {
        let path = paths.of_class(edge_class(edge, light));
        let _ = write!(path, "M{} {}", edge.route.start.x as i32, edge.route.start.y as i32);
        for segment in &edge.route.segments {
            let (command, points) = match segment {
                Segment::Curve(first, second, end) if scene.edges.len() <= MOST_CURVES => {
                    ('C', &[first, second, end][..])
                }
                Segment::Curve(_, _, end) | Segment::Line(end) => ('L', &[end][..]),
            };
            path.push(command);
            for point in points {
                let _ = write!(path, " {} {}", point.x as i32, point.y as i32);
            }
        }
    }
    paths.markup("p-thread")
}

fn is_patch(node: &Node) -> bool {
    matches!(node.card.shape, Shape::Card | Shape::Chip)
}

pub fn patches(scene: &Scene) -> String {
    let mut paths = Paths::default();
    for node in scene.nodes.iter().filter(|node| is_patch(node)) {
        let colour = if node.card.state == Truth::False { "disabled" } else { node.card.family.hue() };
        push_box(paths.of_class(["p-", colour].concat()), node);
    }
    paths.markup("p-block")
}

pub fn push_box(path: &mut String, node: &Node) {
    let [x, y, width, height] =
        [node.rect.x, node.rect.y, node.rect.width, node.rect.height].map(|length| length as i32);
    let _ = write!(path, "M{x} {y}h{width}v{height}h-{width}z");
}
