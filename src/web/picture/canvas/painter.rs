//! Keeps SVG elements in step with a scene, touching only what has changed and drawing only the detail that shows.

use std::mem::discriminant;
use std::rc::Rc;

use web_sys::Element;

use super::sketch::Sketch;
use super::{part, prefers_calm, set};
use crate::export::svg::draw::{self, Detail};
use crate::layout::Rect;
use crate::scene::{Edge, Emphasis, Light, Node, Scene, Shape};
use crate::source::HashMap;

/// Up to this many nodes glide to new places.
const MOST_GLIDING: usize = 130;
/// Up to this many are always drawn, with their text.
const SMALL: usize = 250;
/// Above this many, only nodes near the screen have elements, and they too are sketched when zoomed out.
const HUGE: usize = 2500;
/// Below this zoom, text cannot be read, and a scene that is not small has its edges sketched.
const TEXT_ZOOM: f64 = 0.26;
/// Below this zoom, lines are heavier.
const DISTANT_ZOOM: f64 = 0.6;
const SKETCH_ZOOM: f64 = 0.16;
/// Elements made or refilled in one frame, one with text counting as four. The rest wait for the next.
const WORK_A_FRAME: usize = 280;

struct Drawn {
    element: Element,
    detail: Detail,
    /// Far from the screen. Each element that is displayed makes every frame slower, also those of typed text.
    is_hidden: bool,
}

impl Drawn {
    fn set_hidden(&mut self, is_hidden: bool) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            let _ = self.element.toggle_attribute_with_force("data-unused", is_hidden);
        }
    }
}

/// A node or an edge whose markup has been written, and is yet to become an element.
struct Addition {
    index: usize,
    detail: Detail,
    is_hidden: bool,
}

pub struct Painter {
    world: Element,
    /// Frames, the three ranks of edges, and other nodes, from the back.
    layers: [Element; 5],
    sketch: Sketch,
    pub scene: Rc<Scene>,
    emphasis: Rc<Emphasis>,
    nodes: Vec<Option<Drawn>>,
    edges: Vec<Option<Element>>,

    glides: bool,
    /// Attributes that move elements, and have not been set yet.
    moves: Vec<Move>,
}

type Move = (Element, &'static str, String);

impl Painter {
    pub fn new(world: Element) -> Self {
        let layers = [".p-frames", ".p-low", ".p-middle", ".p-high", ".p-nodes"].map(|selector| part(&world, selector));
        let sketch = Sketch::new(&world);
        let scene = Rc::<Scene>::default();
        let emphasis = Rc::new(Emphasis::none(&scene));
        let nodes = Vec::new();
        let edges = Vec::new();
        Self { world, layers, sketch, scene, emphasis, nodes, edges, glides: false, moves: Vec::new() }
    }

    /// Displays it too, so that it can take the keyboard.
    pub fn node_element(&mut self, index: usize) -> Option<&Element> {
        let drawn = self.nodes.get_mut(index)?.as_mut()?;
        drawn.set_hidden(false);
        Some(&drawn.element)
    }

    pub fn mark_hovered(&self, edge: usize, hovered: bool) {
        let _ = self
            .edges
            .get(edge)
            .and_then(Option::as_ref)
            .map(|element| element.toggle_attribute_with_force("data-hovered", hovered));
    }

    pub fn node_index(&self, element: &Element) -> Option<usize> {
        self.nodes.iter().position(|drawn| drawn.as_ref().is_some_and(|drawn| drawn.element == *element))
    }

    /// Takes another scene. Unless it `continues` this one, nothing is kept. New elements come with [`Self::paint`].
    pub fn replace(&mut self, scene: Rc<Scene>, emphasis: Rc<Emphasis>, continues: bool, animates: bool) {
        let old = std::mem::replace(&mut self.scene, scene.clone());
        let old_emphasis = std::mem::replace(&mut self.emphasis, emphasis.clone());
        let mut old_nodes = std::mem::replace(&mut self.nodes, scene.nodes.iter().map(|_| None).collect());
        let mut old_edges = std::mem::replace(&mut self.edges, vec![None; scene.edges.len()]);
        self.start_moves();
        self.glides = animates && scene.nodes.len() <= MOST_GLIDING && !prefers_calm();
        self.sketch.invalidate();
        self.mark_world();
        if !continues {
            return self.layers.iter().for_each(|layer| layer.set_text_content(None));
        }
        let by_id: HashMap<&str, usize> =
            old.nodes.iter().enumerate().map(|(index, node)| (&*node.id, index)).collect();
        let earlier: Vec<Option<usize>> = scene.nodes.iter().map(|node| by_id.get(&*node.id).copied()).collect();
        for (index, node) in scene.nodes.iter().enumerate() {
            let Some(was) = earlier[index].filter(|was| layer_of(&old.nodes[*was]) == layer_of(node)) else { continue };
            self.nodes[index] = old_nodes[was].take();
            if let Some(drawn) = &self.nodes[index] {
                update_node(
                    drawn,
                    (&old.nodes[was], old_emphasis.nodes[was]),
                    (node, emphasis.nodes[index]),
                    &mut self.moves,
                );
            }
        }
        let by_ends: HashMap<(usize, usize), usize> =
            old.edges.iter().enumerate().map(|(index, edge)| ((edge.from, edge.to), index)).collect();
        for (index, edge) in scene.edges.iter().enumerate() {
            let Some(&was) = earlier[edge.from].zip(earlier[edge.to]).and_then(|ends| by_ends.get(&ends)) else {
                continue;
            };
            // A browser can only move one path into another of the same form. Any other fades in.
            let form = |edge: &Edge| edge.route.segments.iter().map(discriminant).collect::<Vec<_>>();
            if edge.label == old.edges[was].label && (!self.glides || form(edge) == form(&old.edges[was])) {
                self.edges[index] = old_edges[was].take();
            }
            if let Some(element) = &self.edges[index] {
                let layer = edge_layer(edge, emphasis.edges[index]);
                if layer != edge_layer(&old.edges[was], old_emphasis.edges[was]) {
                    restack(element, &self.layers[layer]);
                }
                update_edge(
                    element,
                    (&old.edges[was], old_emphasis.edges[was]),
                    (edge, emphasis.edges[index]),
                    &mut self.moves,
                );
            }
        }
        let left = old_nodes.into_iter().flatten().map(|drawn| drawn.element);
        left.chain(old_edges.into_iter().flatten()).for_each(|element| element.remove());
        if !self.glides {
            self.start_moves();
        }
    }

    pub fn has_moves(&self) -> bool {
        !self.moves.is_empty()
    }

    pub fn start_moves(&mut self) {
        self.moves.drain(..).for_each(|(element, name, text)| set(&element, name, &text));
    }

    pub fn emphasise(&mut self, emphasis: Rc<Emphasis>) {
        let old = std::mem::replace(&mut self.emphasis, emphasis.clone());
        for (index, drawn) in
            self.nodes.iter().enumerate().filter(|(index, _)| old.nodes[*index] != emphasis.nodes[*index])
        {
            let class = || draw::node_class(&self.scene.nodes[index].card, emphasis.nodes[index]);
            drawn.iter().for_each(|drawn| set(&drawn.element, "class", &class()));
        }
        for (index, element) in
            self.edges.iter().enumerate().filter(|(index, _)| old.edges[*index] != emphasis.edges[*index])
        {
            let Some(element) = element else { continue };
            let edge = &self.scene.edges[index];
            set(element, "class", &draw::edge_class(edge, emphasis.edges[index]));
            restack(element, &self.layers[edge_layer(edge, emphasis.edges[index])]);
        }
        self.sketch.invalidate_lights();
        self.mark_world();
    }

    fn mark_world(&self) {
        let classes = self.world.class_list();
        for (class, on) in
            [("p-dims", self.emphasis.dims), ("p-many", self.scene.nodes.len() > SMALL), ("p-glides", self.glides)]
        {
            let _ = classes.toggle_with_force(class, on);
        }
    }

    /// Makes, refills and removes elements for this window. Returns whether there is more to do.
    /// What is `arriving` came with an edit, and fades in.
    pub fn paint(&mut self, window: Rect, zoom: f64, arriving: bool) -> bool {
        let scene = self.scene.clone();
        let total = self.scene.nodes.len();
        let is_small = total <= SMALL;
        let is_huge = total > HUGE;
        let sketched = is_huge && zoom < SKETCH_ZOOM;
        let is_far = !is_small && zoom < TEXT_ZOOM;
        let around = |share: f64| window.grown(window.width * share, window.height * share);
        // What is drawn stays until it is well out of sight, so that small movements change nothing.
        let near = around(0.1);
        let far = around(0.5);
        let legible = Detail::at(zoom);
        let _ = self.world.class_list().toggle_with_force("p-distant", is_small && zoom < DISTANT_ZOOM);
        let _ = self.world.class_list().toggle_with_force("p-afar", legible != Detail::Full);
        let mut work = 0;
        let mut afford = |cost: usize| {
            work += cost;
            work <= WORK_A_FRAME
        };
        let extra = if arriving { " data-new>" } else { ">" };
        let mut additions: [(String, Vec<Addition>); 5] = Default::default();

        for (index, node) in scene.nodes.iter().enumerate() {
            let had = self.nodes[index].as_ref().map(|drawn| drawn.detail);
            let wanted = match () {
                _ if is_small || self.emphasis.nodes[index] == Light::Selected => Some(legible),
                _ if !is_far && node.rect.meets(if had == Some(legible) { &far } else { &near }) => Some(legible),
                _ if !is_huge || (!sketched && node.rect.meets(if had.is_some() { &far } else { &near })) => {
                    Some(Detail::Block)
                }
                _ => None,
            };
            let is_hidden = wanted == Some(Detail::Block) && !node.rect.meets(&far);
            if let Some(drawn) = &mut self.nodes[index] {
                // Hiding the element that has the keyboard would take it away.
                drawn.set_hidden(is_hidden && (drawn.is_hidden || drawn.element.matches(":focus") != Ok(true)));
            }
            match (wanted, &mut self.nodes[index]) {
                _ if wanted == had => {}
                (None, drawn) => drawn.take().into_iter().for_each(|drawn| drawn.element.remove()),
                (Some(detail), Some(drawn)) if afford(if detail != Detail::Block { 4 } else { 1 }) => {
                    drawn.detail = detail;
                    fill(drawn, node);
                }
                (Some(detail), None) if !is_huge || afford(1) => {
                    let detail =
                        if is_small || (detail != Detail::Block && afford(4)) { detail } else { Detail::Block };
                    let (markup, added) = &mut additions[layer_of(node)];
                    draw::open_node(markup, node, self.emphasis.nodes[index]);
                    markup.push_str(if node.card.shape == Shape::Heading {
                        r#" role="note""#
                    } else {
                        r#" role="img" aria-roledescription="node" tabindex="-1""#
                    });
                    markup.push_str(if is_hidden { " data-unused>" } else { extra });
                    draw::node_body(markup, node, detail);
                    markup.push_str("</g>");
                    added.push(Addition { index, detail, is_hidden });
                }
                _ => {}
            }
        }
        for (index, edge) in scene.edges.iter().enumerate() {
            let drawn = &mut self.edges[index];
            if !is_small && (is_far || !edge.may_cross(if drawn.is_some() { &far } else { &near })) {
                drawn.take().inspect(|element| element.remove());
            } else if drawn.is_none() && (is_small || afford(1)) {
                let (markup, added) = &mut additions[edge_layer(edge, self.emphasis.edges[index])];
                draw::open_edge(markup, &scene, edge, self.emphasis.edges[index]);
                markup.push_str(extra);
                draw::edge_body(markup, edge);
                markup.push_str("</g>");
                added.push(Addition { index, detail: Detail::Full, is_hidden: false });
            }
        }
        for (layer, (markup, added)) in additions.into_iter().enumerate().filter(|(_, (_, added))| !added.is_empty()) {
            let _ = self.layers[layer].insert_adjacent_html("beforeend", &markup);
            let backwards =
                std::iter::successors(self.layers[layer].last_element_child(), Element::previous_element_sibling);
            for (Addition { index, detail, is_hidden }, element) in added.into_iter().rev().zip(backwards) {
                if (1..=3).contains(&layer) {
                    self.edges[index] = Some(element)
                } else {
                    self.nodes[index] = Some(Drawn { element, detail, is_hidden })
                }
            }
        }
        let unfinished = !afford(0);
        // Sketched edges stay until their elements are all there.
        let threads = is_far || (unfinished && self.sketch.shows_edges());
        self.sketch.show(&scene, &self.emphasis, threads, sketched);
        unfinished
    }
}

fn layer_of(node: &Node) -> usize {
    if node.card.shape == Shape::Frame { 0 } else { 4 }
}

fn edge_layer(edge: &Edge, light: Light) -> usize {
    1 + draw::edge_rank(edge, light)
}

/// Moves an edge's element over or under the others, if it is not there yet.
fn restack(element: &Element, layer: &Element) {
    if element.parent_element().as_ref() != Some(layer) {
        let _ = element.remove_attribute("data-new");
        let _ = layer.append_child(element);
    }
}

fn fill(drawn: &Drawn, node: &Node) {
    let mut markup = String::new();
    draw::node_body(&mut markup, node, drawn.detail);
    drawn.element.set_inner_html(&markup);
}

fn update_node(drawn: &Drawn, (old, old_light): (&Node, Light), (node, light): (&Node, Light), moves: &mut Vec<Move>) {
    let same_card = old.card == node.card;
    if !same_card || old_light != light {
        for (before, (name, text)) in
            draw::node_attributes(old, old_light).into_iter().zip(draw::node_attributes(node, light))
        {
            match text {
                _ if before.1 == text || name == "transform" => {}
                Some(text) => set(&drawn.element, name, &text),
                None => drop(drawn.element.remove_attribute(name)),
            }
        }
    }
    if old.rect != node.rect {
        moves.push((drawn.element.clone(), "transform", draw::node_transform(node)));
    }
    if !same_card || (old.rect.width, old.rect.height) != (node.rect.width, node.rect.height) {
        fill(drawn, node);
    }
}

fn update_edge(
    element: &Element,
    (old, old_light): (&Edge, Light),
    (edge, light): (&Edge, Light),
    moves: &mut Vec<Move>,
) {
    let look = |edge: &Edge| (edge.stroke, edge.tint, edge.active, edge.in_cycle, edge.on_longest_chain);
    if look(old) != look(edge)
        || old.marks != edge.marks
        || old_light != light
        || old.route.start != edge.route.start
        || old.route.end() != edge.route.end()
    {
        set(element, "class", &draw::edge_class(edge, light));
    }
    if old.route != edge.route || old.stroke != edge.stroke {
        for (path, shape) in
            [element.first_element_child(), element.last_element_child()].iter().flatten().zip(draw::edge_paths(edge))
        {
            moves.push((path.clone(), "d", shape));
        }
    }
}
