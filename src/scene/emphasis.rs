//! Which nodes and edges stand out for a selection, a path or a search.

use super::search::Words;
use super::{Edge, Figure, Node, Scene, Shape, View, Waiting};
use crate::source::{HashSet, Text};
use crate::trace::Selection;
use crate::value::Truth;

/// How a node or an edge stands out.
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
    /// Nothing stands out.
    pub fn none(scene: &Scene) -> Self {
        Self { nodes: vec![Light::None; scene.nodes.len()], edges: vec![Light::None; scene.edges.len()], dims: false }
    }

    pub(crate) fn of_selection(scene: &Scene, selection: &Selection) -> Self {
        let selected = holding(scene, selection);
        let upstream = reached(scene, &selected, Light::Upstream);
        let downstream = reached(scene, &selected, Light::Downstream);
        Self::of_reach(scene, &selected, &upstream, &downstream)
    }

    /// As [`Self::of_selection`], but by what really waits: the scene may hide a path, or join two in one fold.
    pub fn of_waiting(scene: &Scene, waiting: &Waiting) -> Self {
        let is_whole = scene.hidden.is_empty() && scene.folded.is_none();
        if is_whole || scene.options.view != View::Dependencies {
            return Self::of_selection(scene, &waiting.resource);
        }
        let selected = holding(scene, &waiting.resource);
        let really = |names: &[Text], light: Light| {
            let names: HashSet<&str> = names.iter().map(|name| &**name).collect();
            let mut reached = reached(scene, &selected, light);
            for (node, is_reached) in scene.nodes.iter().zip(&mut reached) {
                let mut subjects = node.card.subjects().peekable();
                if subjects.peek().is_some_and(|subject| subject.stack == waiting.resource.stack) {
                    *is_reached = subjects.any(|subject| names.contains(&*subject.name));
                }
            }
            reached
        };
        let upstream = really(&waiting.prerequisites, Light::Upstream);
        let downstream = really(&waiting.dependents, Light::Downstream);
        Self::of_reach(scene, &selected, &upstream, &downstream)
    }

    /// Lights the nodes, and the lines between them.
    fn of_reach(scene: &Scene, selected: &[usize], upstream: &[bool], downstream: &[bool]) -> Self {
        let mut emphasis = Self::none(scene);
        for (light, reached) in [(Light::Downstream, downstream), (Light::Upstream, upstream)] {
            let mut is_lit = reached.to_vec();
            selected.iter().for_each(|node| is_lit[*node] = true);
            let is_followed = |edge: &Edge| follows_inactive(scene, selected) || edge.active.possible();
            let lines = lines_between(scene, &is_lit, &is_lit, &is_followed);
            for (index, edge) in scene.edges.iter().enumerate().filter(|(index, _)| lines[*index]) {
                emphasis.edges[index] = light;
                emphasis.nodes[edge.from] = light;
            }
            for (index, node) in scene.nodes.iter().enumerate() {
                if reached[index] && node.card.shape != Shape::Junction {
                    emphasis.nodes[index] = light;
                }
            }
        }
        emphasis.dims = emphasis.nodes.iter().any(|light| *light != Light::None);
        selected.iter().for_each(|node| emphasis.nodes[*node] = Light::Selected);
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
            let is_found = |subject: &Selection, type_name: &str| {
                words.find(&subject.stack, &subject.name, type_name)
                    || scene.construct(&subject.path()).is_some_and(|title| words.find(&[], title, type_name))
            };
            card.shows().is_some_and(|subject| is_found(subject, card.type_name.as_deref().unwrap_or_default()))
                || card.members().iter().any(|member| is_found(&member.subject, &member.type_name))
        })
    }

    /// The outermost resources of one wave.
    pub fn of_wave(scene: &Scene, wave: Option<u32>) -> Self {
        Self::of_nodes(scene, &|node| {
            let Node { parent, card, .. } = &scene.nodes[node];
            parent.is_none() && (card.wave == wave || card.members().iter().any(|member| member.wave == wave))
        })
    }

    /// Resources that each wait for the next.
    pub fn of_path(scene: &Scene, path: &[Selection]) -> Self {
        let mut emphasis = Self::none(scene);
        let mut dependents = vec![false; scene.nodes.len()];
        for step in path {
            let mut holders = vec![false; scene.nodes.len()];
            for node in holding(scene, step) {
                holders[node] = true;
                emphasis.nodes[node] = Light::Match;
                emphasis.dims = true;
            }
            let lines = lines_between(scene, &holders, &dependents, &|_| true);
            for (index, edge) in scene.edges.iter().enumerate().filter(|(index, _)| lines[*index]) {
                emphasis.edges[index] = Light::Match;
                emphasis.nodes[edge.from] = Light::Match;
            }
            dependents = holders;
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
        // A network has the name and the bar of its only subnet.
        for (index, node) in scene.nodes.iter().enumerate() {
            if let Some(network) = node.parent
                && node.card.figure() == Some(Figure::Range)
                && self.nodes[index] != Light::None
                && self.nodes[network] == Light::None
            {
                self.nodes[network] = Light::Downstream;
            }
        }
    }
}

/// The nodes that show something, or the fold that it is in.
fn holding(scene: &Scene, selection: &Selection) -> Vec<usize> {
    let holds = |node: &usize| scene.nodes[*node].card.subjects().any(|subject| subject == selection);
    (0..scene.nodes.len()).filter(holds).collect()
}

/// Nothing waits for a disabled resource, so its light shows what would.
fn follows_inactive(scene: &Scene, selected: &[usize]) -> bool {
    selected.iter().any(|node| scene.nodes[*node].card.state == Truth::False)
}

/// Marks what the lines lead to from the selected nodes, up or down the stream.
fn reached(scene: &Scene, selected: &[usize], light: Light) -> Vec<bool> {
    let follows_inactive = follows_inactive(scene, selected);
    let mut onward = vec![Vec::new(); scene.nodes.len()];
    let mut links = scene.mentions();
    for edge in scene.edges.iter().filter(|edge| follows_inactive || edge.active.possible()) {
        links.extend([edge.to].into_iter().chain(edge.inlet).map(|to| (edge.from, to)));
    }
    for (from, to) in links {
        if light == Light::Upstream { onward[to].push(from) } else { onward[from].push(to) }
    }
    let mut reached = vec![false; scene.nodes.len()];
    let mut pending = selected.to_vec();
    while let Some(node) = pending.pop() {
        for far in std::mem::take(&mut onward[node]) {
            reached[far] = true;
            pending.push(far);
        }
    }
    reached
}

/// Marks the lines from one of `starts` to one of `ends`, both directly and through a junction.
fn lines_between(scene: &Scene, starts: &[bool], ends: &[bool], is_followed: &dyn Fn(&Edge) -> bool) -> Vec<bool> {
    let is_junction = |node: usize| scene.nodes[node].card.shape == Shape::Junction;
    let mut is_entered = vec![false; scene.nodes.len()];
    let mut is_left = vec![false; scene.nodes.len()];
    for edge in scene.edges.iter().filter(|edge| is_followed(edge)) {
        is_entered[edge.inlet.unwrap_or(edge.to)] |= starts[edge.from];
        is_left[edge.from] |= ends[edge.to];
    }
    let is_start = |node: usize| if is_junction(node) { is_entered[node] } else { starts[node] };
    let is_end = |node: usize| if is_junction(node) { is_left[node] } else { ends[node] };
    let is_lit =
        |edge: &Edge| is_followed(edge) && is_start(edge.from) && (is_end(edge.to) || edge.inlet.is_some_and(is_end));
    scene.edges.iter().map(is_lit).collect()
}
