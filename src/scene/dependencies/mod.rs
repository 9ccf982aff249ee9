//! The dependency view: resources as cards, with arrows from prerequisite to dependent.

mod bridges;
mod imports;
mod nesting;
mod order;
mod owners;
mod waiting;
mod why;

use std::borrow::Cow;

pub(super) use nesting::Gaps;
pub(crate) use order::Order;
use order::Pair;
pub(super) use order::{adjacency, surroundings};
pub use waiting::Waiting;
pub use why::{Relation, Wait, relation};

use self::owners::Belonging;
use super::draft::Draft;
use super::text::{count, grouped};
use super::{Badge, Edge, Node, Note, Opening, Owner, Stroke, parameters};
use crate::cdk::is_boilerplate;
use crate::eval::Stack;
use crate::graph::{self, EdgeKind, Graph, Reason};
use crate::limits::OPEN_NODES;
use crate::source::{HashMap, HashSet};
use crate::template::Item;
use crate::trace::Selection;
use crate::value::Truth;

/// Whether a resource is drawn, or why not.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Shown,
    OutOfFocus,
    HiddenAsDisabled,
    HiddenByChoice,
    /// `CDKMetadata`, unless everything is asked for.
    Boilerplate,
}

#[derive(Default)]
struct Tally {
    resources: usize,
    disabled: usize,
    edges: usize,
    inactive: usize,
    out_of_focus: usize,
    hidden_disabled: usize,
    hidden_by_choice: usize,
    edges_of_hidden: usize,
    edges_by_kind: usize,
    implied: usize,
    gaps: Gaps,
}

pub(super) fn draw(draft: &mut Draft) {
    let mut tally = Tally::default();
    let path = draft.scene.stack.clone();
    let stack = draft.stack;
    draw_stack(draft, &mut tally, &path, stack, None);

    let scene = &mut draft.scene;
    let opens = |badge: &Badge| matches!(badge.opening, Opening::Open | Opening::Closed);
    scene.has_stacks = scene.nodes.iter().any(|node| node.card.badge.as_ref().is_some_and(opens));
    let of_which =
        |number: usize, word: &str| if number > 0 { format!(" ({} {word})", grouped(number)) } else { String::new() };
    let share = |drawn: usize, hidden: usize, noun: &str| match hidden {
        0 => count(drawn, noun),
        _ => format!("{} of {}", grouped(drawn), count(drawn + hidden, noun)),
    };
    let hidden_resources = tally.out_of_focus + tally.hidden_disabled + tally.hidden_by_choice;
    let hidden_edges = tally.edges_of_hidden + tally.edges_by_kind + tally.implied;
    let resources = share(tally.resources, hidden_resources, "resource") + &of_which(tally.disabled, "disabled");
    let edges = share(tally.edges, hidden_edges, "edge") + &of_which(tally.inactive, "inactive");
    scene.summary = match (stack.resources.len(), tally.resources) {
        (0, _) => "This stack has no resources.".to_owned(),
        (_, 0) => "Every resource is hidden.".to_owned(),
        _ => format!("{resources} · {edges}"),
    };
    let hidden = [
        (tally.out_of_focus, "resource", " out of focus"),
        (tally.hidden_disabled, "disabled resource", ""),
        (tally.hidden_by_choice, "resource", " by name or type"),
        (tally.edges_of_hidden, "edge", " with them"),
        (tally.edges_by_kind, "edge", " by kind"),
        (tally.implied, "implied edge", ""),
    ];
    let phrase = |(number, noun, rest): (usize, &str, &str)| (number > 0).then(|| count(number, noun) + rest);
    scene.hidden = hidden.into_iter().filter_map(phrase).collect();
    scene
        .notices
        .extend(stack.template.expansion.unexpanded_transforms().map(|name| format!("{name} is not expanded.")));
    scene.notices.extend(nesting::partial_group(stack));
    scene.notices.extend(tally.gaps.notices());
}

/// Gives the node of each resource that is drawn.
fn draw_stack(
    draft: &mut Draft,
    tally: &mut Tally,
    path: &[String],
    stack: &Stack,
    parent: Option<usize>,
) -> Vec<Option<usize>> {
    let options = draft.options;
    let graph = draft.analysis.graph(stack);
    let mut belongings = owners::find(draft, stack);
    draft.scene.has_summary |= belongings.iter().any(Option::is_some);
    if options.everything {
        belongings.clear();
    }
    let mut sights = sights(draft, tally, path, stack, &graph, parent.is_none());
    hide_with_owners(&belongings, &mut sights, tally);
    let shown = Vec::from_iter(sights.iter().map(|sight| *sight == Sight::Shown));
    let edges = shown_edges(draft, tally, &graph, &shown);
    let timing = (options.waves || options.longest_chain).then(|| {
        let live: Vec<Pair> = graph.edges.iter().filter(|edge| edge.active().possible()).map(ends).collect();
        Order::of(shown.len(), &live)
    });
    if let Some(timing) = &timing
        && options.waves
        && parent.is_none()
    {
        draft.scene.wave_sizes = wave_sizes(stack, timing);
    }
    let mut chain = match &timing {
        Some(timing) if options.longest_chain && parent.is_none() => timing.longest_chain(),
        _ => Vec::new(),
    };
    if chain.len() == 1 {
        chain.clear();
    }
    if let [last, .., first] = chain[..] {
        let [first, last] = [first, last].map(|index| stack.title(Item::Resource(index)));
        draft.scene.notices.push(format!("Longest chain: {}, from {first} to {last}.", count(chain.len(), "resource")));
    }
    let chain_edges: HashSet<Pair> = chain.windows(2).map(|pair| (pair[1], pair[0])).collect();

    let mut node_of = vec![None; shown.len()];
    let mut users = HashMap::default();
    for index in (0..shown.len()).filter(|index| shown[*index]) {
        let state = &stack.resources[index];
        tally.resources += 1;
        tally.disabled += usize::from(state.enabled == Truth::False);
        let mut node = Node { parent, ..draft.item(path, stack, Item::Resource(index)) };
        let wanted = nesting::is_open(options, stack, index, &node.id) && draft.scene.nodes.len() < OPEN_NODES;
        let inner = state.nested.stack().filter(|inner| wanted && !inner.resources.is_empty());
        nesting::describe(&mut node, state, inner.is_some());
        tally.gaps.note(state);
        if let Some(Some(Belonging { owner, construct, depth })) = belongings.get(index).cloned() {
            let id = Selection::of(path, &stack.template, Item::Resource(owner)).map(|owner| owner.path());
            node.card.owner = id.map(|id| Box::new(Owner { id, construct, depth }));
        }
        if options.waves && state.enabled.possible() {
            node.card.wave = timing.as_ref().and_then(|timing| timing.waves[index]);
        }
        let added = draft.add(node);
        node_of[index] = Some(added);
        if let Some(inner) = inner {
            let name = stack.template.resources[index].declaration.name.to_string();
            let inner_path = [path, &[name]].concat();
            draft.add_titles(&inner_path, inner);
            let inner_nodes = draw_stack(draft, tally, &inner_path, inner, Some(added));
            users.insert(index, nesting::ParameterUsers::of(inner, &inner_nodes));
        }
    }
    for node in chain.iter().filter_map(|resource| node_of[*resource]) {
        draft.scene.nodes[node].card.on_longest_chain = true;
    }
    for edge in &edges {
        let (Some(from), Some(to)) = (node_of[edge.prerequisite], node_of[edge.dependent]) else { continue };
        let main = edge.main_reason();
        let others = edge.reasons.iter().filter(|reason| !std::ptr::eq(*reason, main));
        let notes = [main].into_iter().chain(others).map(reason_note).collect();
        let in_cycle = edge.in_cycle;
        let on_longest_chain = chain_edges.contains(&ends(edge));
        draft.scene.nodes[from].card.in_cycle |= in_cycle;
        draft.scene.nodes[to].card.in_cycle |= in_cycle;
        let is_on_a_branch = |reference: usize| !stack.template.references[reference].site.guards.is_empty();
        let implicit = edge.reasons.iter().filter(|reason| reason.kind == EdgeKind::Implicit);
        draft.connect(Edge {
            notes,
            in_cycle,
            on_longest_chain,
            users: users.get(&edge.dependent).map(|users| users.of_edge(stack, edge)).unwrap_or_default(),
            is_conditional: edge.reasons.iter().filter_map(|reason| reason.reference).any(is_on_a_branch),
            implicit: implicit.map(|reason| reason.active).max(),
            ..Edge::new(from, to, Stroke::Waits(main.kind), edge.active())
        });
        tally.edges += 1;
        tally.inactive += usize::from(edge.active() == Truth::False);
    }
    draw_bridges(draft, stack, &graph, &sights, &node_of);
    imports::draw(draft, path, stack, parent, &node_of);
    node_of
}

fn wave_sizes(stack: &Stack, timing: &Order) -> Vec<usize> {
    let mut sizes = Vec::new();
    for (resource, wave) in stack.resources.iter().zip(&timing.waves) {
        if let Some(wave) = wave
            && resource.enabled.possible()
        {
            sizes.resize(sizes.len().max(*wave as usize), 0);
            sizes[*wave as usize - 1] += 1;
        }
    }
    sizes
}

fn ends(edge: &graph::Edge) -> Pair {
    (edge.prerequisite, edge.dependent)
}

fn sights(
    draft: &mut Draft,
    tally: &mut Tally,
    path: &[String],
    stack: &Stack,
    graph: &Graph,
    outermost: bool,
) -> Vec<Sight> {
    let filters = &draft.options.filters;
    let template = &stack.template;
    let focus = match &draft.target {
        Some(target) if outermost => target.selection.resolve(draft.analysis),
        _ => None,
    };
    let resources = |items: &mut dyn Iterator<Item = Item>| -> Vec<usize> {
        items.filter_map(|item| if let Item::Resource(index) = item { Some(index) } else { None }).collect()
    };
    let mut shown = vec![true; stack.resources.len()];
    if let Some((_, item)) = focus {
        let (seeds, depth) = match item {
            Item::Resource(index) => (vec![index], draft.options.depth),
            Item::Output(_) => {
                let mut read = template.references_from(item).filter_map(|index| stack.references[index].target);
                (resources(&mut read), Some(0))
            }
            _ => (resources(&mut parameters::Users::of(stack).reach(item).into_iter()), Some(0)),
        };
        shown = surroundings(shown.len(), &graph.edges.iter().map(ends).collect::<Vec<_>>(), &seeds, depth);
    }
    if outermost && let Some(users) = imports::users_in_focus(draft, stack) {
        shown = surroundings(shown.len(), &[], &users, None);
    }
    let prefix: String = path.iter().flat_map(|name| [name, "/"]).collect();
    let mut sights = Vec::new();
    for (index, (name, resource)) in template.resources.iter().enumerate() {
        let is_in = |paths: &[String]| paths.iter().any(|path| path.strip_prefix(&prefix) == Some(name));
        let is_exception = is_in(&filters.exceptions);
        let has_hidden_type = filters.types.iter().any(|hidden| **hidden == *resource.type_name);
        let chosen = is_in(&filters.resources) || (has_hidden_type && !is_exception);
        let is_boilerplate = is_boilerplate(template, Item::Resource(index));
        draft.scene.has_summary |= is_boilerplate;
        sights.push(if is_boilerplate && !draft.options.everything && !is_exception && focus.is_none() {
            draft.scene.folded = Some("CDKMetadata left out".to_owned());
            Sight::Boilerplate
        } else if !shown[index] {
            tally.out_of_focus += 1;
            Sight::OutOfFocus
        } else if filters.disabled && stack.resources[index].enabled == Truth::False && !is_exception {
            tally.hidden_disabled += 1;
            Sight::HiddenAsDisabled
        } else if chosen {
            tally.hidden_by_choice += 1;
            Sight::HiddenByChoice
        } else {
            Sight::Shown
        });
    }
    sights
}

/// Hiding a card hides what is folded into it.
fn hide_with_owners(belongings: &[Option<Belonging>], sights: &mut [Sight], tally: &mut Tally) {
    let owner = |resource: &usize| belongings[*resource].as_ref().map(|belonging| belonging.owner);
    for resource in 0..belongings.len() {
        let mut owners = std::iter::successors(owner(&resource), owner);
        if sights[resource] == Sight::Shown && owners.any(|owner| sights[owner] == Sight::HiddenByChoice) {
            sights[resource] = Sight::HiddenByChoice;
            tally.hidden_by_choice += 1;
        }
    }
}

fn shown_edges<'g>(draft: &Draft, tally: &mut Tally, graph: &'g Graph, shown: &[bool]) -> Vec<Cow<'g, graph::Edge>> {
    let filters = &draft.options.filters;
    let is_hidden = |reason: &Reason| filters.edge_kinds.contains(&reason.kind);
    let mut edges = Vec::new();
    for edge in &graph.edges {
        if !shown[edge.prerequisite] || !shown[edge.dependent] {
            tally.edges_of_hidden += 1;
        } else if edge.reasons.iter().all(is_hidden) {
            tally.edges_by_kind += 1;
        } else if edge.reasons.iter().any(is_hidden) {
            // The pair is still joined, for its other reasons.
            let mut rest = edge.clone();
            rest.reasons.retain(|reason| !is_hidden(reason));
            edges.push(Cow::Owned(rest));
        } else {
            edges.push(Cow::Borrowed(edge));
        }
    }
    if filters.implied {
        // Only a path that certainly holds can stand in for an edge.
        let certain: Vec<Pair> =
            edges.iter().filter(|edge| edge.active() == Truth::True).map(|edge| ends(edge)).collect();
        let all: Vec<Pair> = edges.iter().map(|edge| ends(edge)).collect();
        let mut implied = Order::of(shown.len(), &certain).implies(&all).into_iter();
        edges.retain(|_| implied.next() == Some(false));
        tally.implied += all.len() - edges.len();
    }
    edges
}

/// Keeps the paths through the resources that the user has hidden.
fn draw_bridges(draft: &mut Draft, stack: &Stack, graph: &Graph, sights: &[Sight], node_of: &[Option<usize>]) {
    if !sights.contains(&Sight::HiddenByChoice) {
        return;
    }
    let hidden_kinds = &draft.options.filters.edge_kinds;
    let edges =
        graph.edges.iter().filter(|edge| edge.reasons.iter().any(|reason| !hidden_kinds.contains(&reason.kind)));
    let [shown, hidden] =
        [Sight::Shown, Sight::HiddenByChoice].map(|wanted| Vec::from_iter(sights.iter().map(|sight| *sight == wanted)));
    let Some(bridges) = bridges::find(&Vec::from_iter(edges), &shown, &hidden) else {
        return draft.scene.notices.push("Too many paths lead through what is hidden to draw them.".to_owned());
    };
    for bridge in bridges {
        let (Some(from), Some(to)) = (node_of[bridge.ends.0], node_of[bridge.ends.1]) else { continue };
        let through = &stack.template.resources[bridge.through].declaration;
        let notes = vec![Note::new("Through", &**stack.title(Item::Resource(bridge.through))).at(through.name_span)];
        draft.connect(Edge { notes, ..Edge::new(from, to, Stroke::Through, bridge.active) });
    }
}

fn reason_note(reason: &Reason) -> Note {
    let label = match reason.kind {
        EdgeKind::Attribute => "Attribute",
        EdgeKind::Reference => "Reference",
        EdgeKind::DependsOn => "Listed in",
        EdgeKind::Implicit => "Implicit",
    };
    let remark = match reason.active {
        Truth::True => "",
        Truth::False => " (not with these values)",
        Truth::Undecided => " (undecided)",
    };
    Note::new(label, [&reason.path, remark].concat()).at(reason.span)
}
