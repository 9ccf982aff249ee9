//! The overview of stacks: a card for each template, with arrows from exporter to importer.
//!
//! Many templates make a summary: those that import from and export to the same others share a card that lists them,
//! and optional imports and lines that a longer path implies are left out.

mod piles;
mod plan;

use self::plan::{Need, Plan};
use super::dependencies::surroundings;
use super::draft::{Draft, description};
use super::text::{count, listed};
use super::{Card, Density, Edge, Family, LineStyle, Node, Note, Order, Shape, Stroke};
use crate::cdk::created_resources;
use crate::sorting::Sorting;
use crate::source::{HashMap, Span};
use crate::stacks::{Joins, Match};
use crate::trace::{Kind, Selection};
use crate::value::Truth;

/// Up to this many stacks are drawn in full.
const MOST_UNFOLDED: usize = 12;

#[inline(never)]
pub(super) fn draw(draft: &mut Draft) {
    let analysis = draft.analysis;
    let joins = &analysis.joins;
    draft.scene.stack.clear();
    if !joins.has_overview() {
        draft.scene.summary = "No template here imports what another exports.".into();
        draft.scene.notices.extend(unreadable(joins));
        return;
    }
    let mut plan = Plan::of(joins);
    let notices = notices(joins, &plan);
    let shown = shown_members(draft, &mut plan);
    let has_summary = shown.len() > MOST_UNFOLDED;
    let is_summary = has_summary && !draft.options.everything;
    // Optional stacks would bury the rest in lines, but they are what a focus asks about.
    let is_optional = |need: &mut Need| is_summary && draft.target.is_none() && need.active == Truth::False;
    let optional = Vec::from_iter(plan.needs.extract_if(.., is_optional));
    let piles = if is_summary { piles::of(draft, &plan, &optional, &shown) } else { piles::singles(&shown) };

    let mut lines = Lines::default();
    for pile in &piles {
        let mut node = if let [member] = pile[..] { stack_node(draft, member) } else { piles::node(joins, pile) };
        node.card.wave = plan.waves[pile[0]];
        if has_summary {
            node.card.density = Density::Compact;
            node.card.lines.retain(|line| line.style == LineStyle::Title);
        }
        if let [member] = pile[..] {
            mention_optional_importers(&mut node, joins, &optional, member);
        }
        let added = draft.add(node);
        lines.node_of.extend(pile.iter().map(|member| (*member, added)));
    }
    for need in &plan.needs {
        lines.add(draft, need);
    }

    let scene = &mut draft.scene;
    scene.summary = count(shown.len(), "stack") + ", numbered in deployment order";
    scene.notices.extend(notices);
    if joins.members.iter().any(|member| member.is_synthesized()) {
        scene.notices.push("Only imports count, not the CDK's addDependency.".into());
    }
    scene.has_summary = has_summary;
    if is_summary {
        let implied = remove_implied(&scene.nodes, &mut scene.edges);
        let left_out = [(implied, "implied line"), (optional.len(), "optional link")];
        let left_out = left_out.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
        let left_out = Vec::from_iter(left_out).join(" and ");
        scene.folded = (!left_out.is_empty()).then(|| format!("Summary: {left_out} left out"));
    }
}

fn mention_optional_importers(node: &mut Node, joins: &Joins, optional: &[Need], member: usize) {
    let mut importers =
        Vec::from_iter(optional.iter().filter(|need| need.candidates == [member]).map(|need| need.importer));
    importers.dedup();
    if !importers.is_empty() {
        node.card = node.card.clone().caption(&format!("optional for {}", importers.len()));
        node.notes.push(Note::new("Optional for", listed(joins.titles_of(&importers).into_iter())));
    }
}

/// Those that import, export or are the CDK's, within the focus. The needs of the others are dropped.
fn shown_members(draft: &mut Draft, plan: &mut Plan) -> Vec<usize> {
    let analysis = draft.analysis;
    let members = &analysis.joins.members;
    let takes_part = |member: &usize| {
        members[*member].is_synthesized()
            || !members[*member].exports.is_empty()
            || members[*member].imports().next().is_some()
    };
    let mut shown = Vec::from_iter((0..members.len()).filter(takes_part));
    shown.order_by_key(|member| &members[*member].file().path);
    let Some(focus) = draft.target.as_ref().and_then(|target| analysis.joins.find(&target.selection.name)) else {
        return shown;
    };
    let counts = |need: &Need| need.active.possible() || need.importer == focus || need.candidates.contains(&focus);
    plan.needs.retain(counts);
    let pairs = plan.needs.iter().flat_map(|need| need.candidates.iter().map(|exporter| (*exporter, need.importer)));
    let is_near = surroundings(members.len(), &Vec::from_iter(pairs), &[focus], draft.options.depth);
    let all = shown.len();
    shown.retain(|member| is_near[*member]);
    plan.needs.retain(|need| is_near[need.importer]);
    if all > shown.len() {
        draft.scene.hidden.push(count(all - shown.len(), "stack") + " out of focus");
    }
    shown
}

fn subject(joins: &Joins, member: usize) -> Selection {
    Selection::new(Kind::Template, &joins.titles[member])
}

fn stack_node(draft: &Draft, number: usize) -> Node {
    let joins = &draft.analysis.joins;
    let member = &joins.members[number];
    let title = &joins.titles[number];
    let resources = member.parts.iter().map(|part| created_resources(&part.stack.template)).sum();
    let mut caption = count(resources, "resource");
    if !member.exports.is_empty() {
        caption += &format!(" · {}", count(member.exports.len(), "export"));
    }
    let mut card =
        Card::new(Shape::Card, Family::Template, Some(subject(joins, number))).title(title).caption(&caption);
    card.is_focus = draft.target.as_ref().is_some_and(|target| Some(&target.selection) == card.subject.as_ref());
    let mut node = Node::new(title.clone(), card, Span::new(member.file().id, 0..0));
    node.notes.push(Note::new("Template", &*member.file().path));
    node.notes.extend(member.stack().template.description.as_deref().map(description));
    if !member.exports.is_empty() {
        node.notes.push(Note::new("Exports", listed(member.exports.iter().map(|export| export.label()))));
    }
    node
}

#[derive(Default)]
struct Lines {
    /// The node of each member that is drawn.
    node_of: HashMap<usize, usize>,
    /// The nodes that stand for an outside stack or for a choice, by their ids.
    shared: HashMap<String, usize>,
}

impl Lines {
    fn add(&mut self, draft: &mut Draft, need: &Need) {
        let Some(&to) = self.node_of.get(&need.importer) else { return };
        let mut starts = Vec::from_iter(need.candidates.iter().filter_map(|member| self.node_of.get(member).copied()));
        starts.sort_unstable();
        starts.dedup();
        let from = match starts[..] {
            [] if need.candidates.is_empty() => self.outside(draft, need),
            [] => return,
            [only] => only,
            _ => self.choice(draft, need, &starts),
        };
        if from == to {
            return;
        }
        let label = format!("{}, as {}", draft.analysis.joins.titles[need.importer], need.name);
        let notes = vec![Note::new(&label, listed(need.imports.iter().cloned())).at(need.span)];
        let stroke = Stroke::Imports(if need.certainty == Match::Outside { Match::Named } else { need.certainty });
        draft.scene.nodes[from].card.in_cycle |= need.in_cycle;
        draft.connect(Edge { notes, in_cycle: need.in_cycle, ..Edge::new(from, to, stroke, need.active) });
    }

    fn outside(&mut self, draft: &mut Draft, need: &Need) -> usize {
        let node = *self.shared.entry(format!("import:{}", need.name)).or_insert_with_key(|id| {
            let card = Card::new(Shape::Card, Family::Import, None).title(&need.name).caption("not in the workspace");
            draft.add(Node::new(id.clone(), Card { state: Truth::False, ..card }, need.span))
        });
        let state = &mut draft.scene.nodes[node].card.state;
        *state = state.or(need.active);
        node
    }

    /// Where the candidates are on several cards, their lines meet first.
    fn choice(&mut self, draft: &mut Draft, need: &Need, starts: &[usize]) -> usize {
        let titles = draft.analysis.joins.titles_of(&need.candidates);
        let node = *self.shared.entry(format!("one of {}", titles.join(", "))).or_insert_with_key(|id| {
            let card = Card::new(Shape::Chip, Family::Template, None).caption("one of");
            let notes = vec![Note::new("Candidates", listed(titles.into_iter()))];
            draft.add(Node { notes, ..Node::new(id.clone(), card, need.span) })
        });
        for start in starts {
            draft.connect(Edge::new(*start, node, Stroke::Imports(Match::Ambiguous), need.active));
        }
        node
    }
}

/// Gives their number. A path through one of several candidates implies nothing, since another may be meant.
fn remove_implied(nodes: &[Node], edges: &mut Vec<Edge>) -> usize {
    let ends = |edge: &Edge| (edge.from, edge.to);
    let holds = |edge: &&Edge| edge.active == Truth::True && nodes[edge.to].card.shape != Shape::Chip;
    let all = Vec::from_iter(edges.iter().map(ends));
    let order = Order::of(nodes.len(), &Vec::from_iter(edges.iter().filter(holds).map(ends)));
    let mut implied = order.implies(&all).into_iter();
    edges.retain(|_| implied.next() == Some(false));
    all.len() - edges.len()
}

fn notices(joins: &Joins, plan: &Plan) -> Vec<String> {
    let mut notices = Vec::from_iter(unreadable(joins));
    let mut circular = Vec::from_iter(plan.needs.iter().filter(|need| need.in_cycle).map(|need| need.importer));
    circular.dedup();
    if !circular.is_empty() {
        let names = listed(joins.titles_of(&circular).into_iter());
        notices.push(format!("These import in a circle, so they have no order: {names}."));
    }
    notices
}

fn unreadable(joins: &Joins) -> Option<String> {
    let paths = listed(joins.unreadable.iter().map(|path| path.to_string()));
    (!paths.is_empty()).then(|| format!("Left out, as they cannot be read: {paths}."))
}
