//! The dependency view: resources as cards, with arrows from prerequisite to dependent.

mod fold;
mod nesting;
mod order;
mod why;

pub(crate) use order::Order;
use order::Pair;
pub(super) use order::surroundings;
pub use why::{Wait, why};

use super::draft::Draft;
use super::family::short_type;
use super::text::{count, grouped};
use super::{Badge, Card, Edge, Node, Note, Opening, Shape, Stroke, parameters};
use crate::eval::Stack;
use crate::graph::{self, EdgeKind, Graph, Reason};
use crate::limits::OPEN_NODES;
use crate::source::HashSet;
use crate::template::Item;
use crate::value::Truth;

const NAMES_IN_NOTE: usize = 12;

#[derive(Default)]
struct Tally {
    resources: usize,
    disabled: usize,
    edges: usize,
    inactive: usize,
    out_of_focus: usize,
    hidden_disabled: usize,
    hidden_by_choice: usize,
    folded: usize,
    edges_of_hidden: usize,
    edges_by_kind: usize,
    implied: usize,
    gaps: nesting::Gaps,
}

pub(super) fn draw(draft: &mut Draft) {
    let mut tally = Tally::default();
    let (path, stack) = (draft.scene.stack.clone(), draft.stack);
    draw_stack(draft, &mut tally, &path, stack, None);

    let scene = &mut draft.scene;
    let of_which =
        |number: usize, word: &str| if number > 0 { format!(" ({} {word})", grouped(number)) } else { String::new() };
    let resources = count(tally.resources, "resource") + &of_which(tally.disabled, "disabled");
    scene.summary = match (stack.resources.len(), tally.resources) {
        (0, _) => "This stack has no resources.".to_owned(),
        (_, 0) => "Every resource is hidden.".to_owned(),
        _ => format!("{resources} · {}{}", count(tally.edges, "edge"), of_which(tally.inactive, "inactive")),
    };
    let hidden = [
        (tally.out_of_focus, "resource", " out of focus"),
        (tally.hidden_disabled, "disabled resource", ""),
        (tally.hidden_by_choice, "resource", " by name or type"),
        (tally.edges_of_hidden, "edge", " with them"),
        (tally.edges_by_kind, "edge", " by kind"),
        (tally.implied, "implied edge", ""),
        (tally.folded, "resource", " in folds"),
    ];
    let phrase = |(number, noun, rest): (usize, &str, &str)| (number > 0).then(|| count(number, noun) + rest);
    scene.hidden = hidden.into_iter().filter_map(phrase).collect();
    scene.notices.extend(stack.template.unexpanded_transforms().map(|name| format!("{name} is not expanded.")));
    scene.notices.extend(nesting::partial_group(stack));
    scene.notices.extend(tally.gaps.notices());
}

fn draw_stack(draft: &mut Draft, tally: &mut Tally, path: &[String], stack: &Stack, parent: Option<usize>) {
    let (options, graph) = (draft.options, draft.analysis.graph(stack));
    let shown = shown_resources(draft, tally, path, stack, &graph, parent.is_none());
    let edges = shown_edges(draft, tally, &graph, &shown);
    let timing = (options.waves || options.longest_chain).then(|| {
        let live: Vec<Pair> = graph.edges.iter().filter(|edge| edge.active().possible()).map(ends).collect();
        Order::of(shown.len(), &live)
    });
    let chain = timing.as_ref().filter(|_| options.longest_chain && parent.is_none()).map(Order::longest_chain);
    let chain = chain.filter(|chain| chain.len() > 1).unwrap_or_default();
    if let [last, .., first] = chain[..] {
        let [first, last] = [first, last].map(|index| &stack.template.resources[index].declaration.name);
        draft.scene.notices.push(format!("Longest chain: {}, from {first} to {last}.", count(chain.len(), "resource")));
    }
    let chain_edges: HashSet<Pair> = chain.windows(2).map(|pair| (pair[1], pair[0])).collect();

    let mut node_of = vec![None; shown.len()];
    if options.filters.fold {
        draw_folds(draft, tally, (path, stack, parent), (&shown, &edges), &mut node_of);
    }
    for index in (0..shown.len()).filter(|index| shown[*index]) {
        let state = &stack.resources[index];
        tally.resources += 1;
        tally.disabled += usize::from(state.enabled == Truth::False);
        if node_of[index].is_some() {
            continue;
        }
        let mut node = Node { parent, ..draft.item(path, stack, Item::Resource(index)) };
        let wanted = options.open.contains(&node.id) && draft.scene.nodes.len() < OPEN_NODES;
        let inner = state.nested.stack().filter(|inner| wanted && !inner.resources.is_empty());
        nesting::describe(&mut node, state, inner.is_some(), &mut tally.gaps);
        let wave = timing.as_ref().and_then(|timing| timing.waves[index]);
        node.card.wave = wave.filter(|_| options.waves && state.enabled.possible());
        let added = draft.add(node);
        node_of[index] = Some(added);
        if let Some(inner) = inner {
            let name = stack.template.resources[index].declaration.name.to_string();
            draw_stack(draft, tally, &[path, &[name]].concat(), inner, Some(added));
        }
    }
    for node in chain.iter().filter_map(|resource| node_of[*resource]) {
        draft.scene.nodes[node].card.on_longest_chain = true;
    }
    for edge in edges {
        let (Some(from), Some(to)) = (node_of[edge.prerequisite], node_of[edge.dependent]) else { continue };
        let main = edge.main_reason();
        let others = edge.reasons.iter().filter(|reason| !std::ptr::eq(*reason, main));
        let notes = [main].into_iter().chain(others).map(reason_note).collect();
        let (in_cycle, on_longest_chain) = (edge.in_cycle, chain_edges.contains(&ends(edge)));
        draft.scene.nodes[from].card.in_cycle |= in_cycle;
        draft.scene.nodes[to].card.in_cycle |= in_cycle;
        draft.connect(Edge {
            notes,
            in_cycle,
            on_longest_chain,
            ..Edge::new(from, to, Stroke::Waits(main.kind), edge.active())
        });
        tally.edges += 1;
        tally.inactive += usize::from(edge.active() == Truth::False);
    }
}

fn ends(edge: &graph::Edge) -> Pair {
    (edge.prerequisite, edge.dependent)
}

fn shown_resources(
    draft: &Draft,
    tally: &mut Tally,
    path: &[String],
    stack: &Stack,
    graph: &Graph,
    outermost: bool,
) -> Vec<bool> {
    let (filters, template) = (&draft.options.filters, &stack.template);
    let focus = draft.target.as_ref().filter(|_| outermost).and_then(|target| target.selection.resolve(draft.analysis));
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
    let prefix: String = path.iter().flat_map(|name| [name, "/"]).collect();
    for (index, (name, resource)) in template.resources.iter().enumerate() {
        let chosen = filters.types.iter().any(|hidden| **hidden == *resource.type_name)
            || filters.resources.iter().any(|hidden| hidden.strip_prefix(&prefix) == Some(name));
        let reason = if !shown[index] {
            &mut tally.out_of_focus
        } else if filters.disabled && stack.resources[index].enabled == Truth::False {
            &mut tally.hidden_disabled
        } else if chosen {
            &mut tally.hidden_by_choice
        } else {
            continue;
        };
        *reason += 1;
        shown[index] = false;
    }
    shown
}

fn shown_edges<'g>(draft: &Draft, tally: &mut Tally, graph: &'g Graph, shown: &[bool]) -> Vec<&'g graph::Edge> {
    let filters = &draft.options.filters;
    let mut edges: Vec<_> = graph.edges.iter().collect();
    let mut keep = |hidden: &mut usize, kept: &dyn Fn(&[&graph::Edge]) -> Vec<bool>| {
        let mut kept = kept(&edges).into_iter();
        *hidden += edges.len();
        edges.retain(|_| kept.next().unwrap_or(true));
        *hidden -= edges.len();
    };
    keep(&mut tally.edges_of_hidden, &|edges| {
        edges.iter().map(|edge| shown[edge.prerequisite] && shown[edge.dependent]).collect()
    });
    keep(&mut tally.edges_by_kind, &|edges| {
        edges.iter().map(|edge| !filters.edge_kinds.contains(&edge.main_reason().kind)).collect()
    });
    if filters.implied {
        keep(&mut tally.implied, &|edges| {
            // Only a path that certainly holds can stand in for an edge.
            let certain: Vec<Pair> =
                edges.iter().filter(|edge| edge.active() == Truth::True).map(|edge| ends(edge)).collect();
            let all: Vec<Pair> = edges.iter().map(|edge| ends(edge)).collect();
            Order::of(shown.len(), &certain).implies(&all).into_iter().map(|implied| !implied).collect()
        });
    }
    edges
}

fn draw_folds(
    draft: &mut Draft,
    tally: &mut Tally,
    (path, stack, parent): (&[String], &Stack, Option<usize>),
    (shown, edges): (&[bool], &[&graph::Edge]),
    node_of: &mut [Option<usize>],
) {
    let resources = &stack.template.resources;
    let prefix: String = path.iter().flat_map(|name| [name, "/"]).collect();
    let name = |index: usize| &*resources[index].declaration.name;
    let singled_out = |index: usize| {
        draft.options.open.iter().any(|open| open.strip_prefix(&prefix) == Some(name(index)))
            || draft
                .target
                .as_ref()
                .is_some_and(|target| target.selection.stack == path && target.selection.name == name(index))
    };
    let candidates = (0..shown.len()).filter(|index| shown[*index] && !singled_out(*index)).collect();
    let pairs: Vec<Pair> = edges.iter().map(|edge| ends(edge)).collect();
    for members in fold::siblings(&stack.template, candidates, &pairs) {
        let (first, id) = (&resources[members[0]], format!("{prefix}{} and alike", name(members[0])));
        if draft.options.filters.unfolded.contains(&id) {
            continue;
        }
        let names: Vec<&str> = members.iter().map(|member| name(*member)).collect();
        let family = draft.family(stack, Item::Resource(members[0]));
        let mut card =
            Card::new(Shape::Card, family, None).title(&fold::pattern(&names)).caption(short_type(&first.type_name));
        card.type_name = Some(first.type_name.to_string());
        card.state = Truth::any(members.iter().map(|member| stack.resources[*member].enabled));
        card.problem = members
            .iter()
            .filter_map(|member| draft.named(path, stack, Item::Resource(*member), None).card.problem)
            .min();
        card.badge = Some(Badge { text: format!("{} alike", members.len()), opening: Opening::Folded });
        let more = if names.len() > NAMES_IN_NOTE { ", …" } else { "" };
        let notes = vec![Note::new("Folded", names[..names.len().min(NAMES_IN_NOTE)].join(", ") + more)];
        let node = draft.add(Node { parent, notes, ..Node::new(id, card, first.declaration.name_span) });
        members.iter().for_each(|member| node_of[*member] = Some(node));
        tally.folded += members.len();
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
