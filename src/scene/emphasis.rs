//! Which nodes and edges stand out for a selection, a path or a search.

use super::search::Words;
use super::{Scene, View, Waiting};
use crate::source::HashMap;
use crate::trace::{Kind, Selection};
use crate::value::Truth;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Light {
    #[default]
    None,
    Selected,
    /// What the selection waits for, or is computed from.
    Upstream,
    /// What waits for it, or is computed from it.
    Downstream,
    Match,
}

/// A light for each node and each edge of a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Emphasis {
    pub nodes: Vec<Light>,
    pub edges: Vec<Light>,
    /// Whether what has no light fades.
    pub dims: bool,
}

impl Emphasis {
    pub fn none(scene: &Scene) -> Self {
        Self { nodes: vec![Light::None; scene.nodes.len()], edges: vec![Light::None; scene.edges.len()], dims: false }
    }

    pub fn of_selection(scene: &Scene, selection: &Selection) -> Self {
        let mut emphasis = Self::none(scene);
        let selected: Vec<usize> = scene.showing(selection).collect();
        selected.iter().for_each(|node| emphasis.nodes[*node] = Light::Selected);
        // Nothing waits for a disabled resource, so its light shows what would.
        let is_ghost = selected.iter().any(|node| scene.nodes[*node].card.state == Truth::False);
        for light in [Light::Upstream, Light::Downstream] {
            let mut onward = vec![Vec::new(); scene.nodes.len()];
            for (index, edge) in scene.edges.iter().enumerate().filter(|(_, edge)| is_ghost || edge.active.possible()) {
                let (near, far) = if light == Light::Upstream { (edge.to, edge.from) } else { (edge.from, edge.to) };
                onward[near].push((index, far));
            }
            let mut pending = selected.clone();
            while let Some(node) = pending.pop() {
                for (edge, far) in std::mem::take(&mut onward[node]) {
                    emphasis.edges[edge] = light;
                    if emphasis.nodes[far] == Light::None {
                        emphasis.nodes[far] = light;
                    }
                    pending.push(far);
                }
            }
        }
        emphasis.dims = emphasis.edges.iter().any(|light| *light != Light::None);
        emphasis.light_contents(scene);
        emphasis
    }

    /// As [`Self::of_selection`], but also lights what is only reached through something that the scene hides.
    pub fn of_waiting(scene: &Scene, waiting: &Waiting) -> Self {
        let mut emphasis = Self::of_selection(scene, &waiting.resource);
        if scene.hidden.is_empty() || scene.options.view != View::Dependencies {
            return emphasis;
        }
        let mut lights: HashMap<&str, Light> = HashMap::default();
        lights.extend(waiting.dependents.iter().map(|name| (&**name, Light::Downstream)));
        lights.extend(waiting.prerequisites.iter().map(|name| (&**name, Light::Upstream)));
        for (node, light) in scene.nodes.iter().zip(&mut emphasis.nodes) {
            if let Some(Selection { kind: Kind::Resource, stack, name }) = node.card.shows()
                && *stack == waiting.resource.stack
                && let Some(reached) = lights.get(&**name)
            {
                *light = *reached;
                emphasis.dims = true;
            }
        }
        emphasis.light_contents(scene);
        emphasis
    }

    /// The nodes that `chosen` accepts, by index.
    pub fn of_nodes(scene: &Scene, chosen: &dyn Fn(usize) -> bool) -> Self {
        let nodes: Vec<_> =
            (0..scene.nodes.len()).map(|node| if chosen(node) { Light::Match } else { Light::None }).collect();
        Self { dims: nodes.contains(&Light::Match), nodes, ..Self::none(scene) }
    }

    /// Lights nothing unless the scene marks its longest chain.
    pub fn of_longest_chain(scene: &Scene) -> Self {
        let edges =
            scene.edges.iter().map(|edge| if edge.on_longest_chain { Light::Match } else { Light::None }).collect();
        Self { edges, ..Self::of_nodes(scene, &|node| scene.nodes[node].card.on_longest_chain) }
    }

    /// The nodes that a search for the text finds.
    pub fn of_search(scene: &Scene, text: &str) -> Self {
        let words = Words::new(text);
        Self::of_nodes(scene, &|node| {
            let card = &scene.nodes[node].card;
            let type_name = card.type_name.as_deref().unwrap_or_default();
            card.shows().is_some_and(|subject| words.find(&subject.stack, &subject.name, type_name))
        })
    }

    /// Resources that each wait for the next.
    pub fn of_path(scene: &Scene, path: &[Selection]) -> Self {
        let step = |node: usize| path.iter().position(|step| scene.nodes[node].card.shows() == Some(step));
        let steps: Vec<_> = (0..scene.nodes.len()).map(step).collect();
        let mut emphasis = Self::of_nodes(scene, &|node| steps[node].is_some());
        for (light, edge) in emphasis.edges.iter_mut().zip(&scene.edges) {
            if steps[edge.to].is_some_and(|step| steps[edge.from] == Some(step + 1)) {
                *light = Light::Match;
            }
        }
        emphasis
    }

    /// What is inside a lit frame is lit with it.
    fn light_contents(&mut self, scene: &Scene) {
        let inherited = |nodes: &[Light], node: usize| match scene.nodes[node].parent.map(|frame| nodes[frame]) {
            Some(Light::Selected) => Light::Downstream,
            light => light.unwrap_or_default(),
        };
        for node in 0..scene.nodes.len() {
            if self.nodes[node] == Light::None {
                self.nodes[node] = inherited(&self.nodes, node);
            }
        }
        for (light, edge) in self.edges.iter_mut().zip(&scene.edges).filter(|(light, _)| **light == Light::None) {
            *light = inherited(&self.nodes, edge.from);
        }
    }
}
