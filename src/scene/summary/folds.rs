//! Turns merges into the cards that stand for them.

use super::{Kinship, Merge, names};
use crate::diagnostic::Severity;
use crate::scene::family::short_type;
use crate::scene::text::{count, listed};
use crate::scene::{Badge, Card, Fold, LineStyle, Member, Node, Note, Opening, Scene, Shape};
use crate::source::HashSet;
use crate::value::Truth;

const PROBLEMS_IN_NOTES: usize = 3;

/// What one card stands for, as indexes of nodes. Both lists start with the node that leads it.
#[derive(Default)]
pub(super) struct Pile {
    pub members: Vec<usize>,
    /// The members that look alike. The others are their parts.
    heads: Vec<usize>,
    /// What opens it.
    id: String,
    /// The CDK construct that it is, if it is one.
    construct: Option<String>,
}

/// A pile for each node, which is empty if the node is in another's. Folds that the user has opened, or that hold
/// something that must be seen, are left out.
pub(super) fn piles(scene: &Scene, merges: &[Merge]) -> Vec<Pile> {
    let mut opened: HashSet<&str> = scene.options.filters.unfolded.iter().map(String::as_str).collect();
    let mut must_show = Vec::from_iter(scene.nodes.iter().map(|node| must_show(scene, node)));
    let mut has_alike = vec![false; scene.nodes.len()];
    let mut ids = Vec::new();
    let mut forced = Vec::new();
    for &Merge { into, from, kinship } in merges {
        has_alike[into] |= kinship == Kinship::Alike;
        must_show[into] |= must_show[from];
        let rest = match &scene.nodes[from].card.owner {
            Some(owner) if kinship == Kinship::Owned => &format!("its own at depth {}", owner.depth),
            _ if has_alike[into] => "alike",
            _ => "parts",
        };
        ids.push(format!("{} and {rest}", scene.nodes[into].id));
        forced.push(must_show[into]);
    }
    opened.extend(ids.iter().zip(forced).filter(|(_, forced)| *forced).map(|(id, _)| &**id));

    // From the outside in, since a fold inside a closed one stays closed.
    let mut is_covered = vec![false; scene.nodes.len()];
    let mut holds = vec![false; merges.len()];
    for (index, merge) in merges.iter().enumerate().rev() {
        if is_covered[merge.into] || !opened.contains(&*ids[index]) {
            holds[index] = true;
            is_covered[merge.into] = true;
            is_covered[merge.from] = true;
        }
    }
    let alone = |node: usize| Pile { members: vec![node], heads: vec![node], ..Pile::default() };
    let mut piles = Vec::from_iter((0..scene.nodes.len()).map(alone));
    for (index, merge) in merges.iter().enumerate().filter(|(index, _)| holds[*index]) {
        let taken = std::mem::take(&mut piles[merge.from]);
        let pile = &mut piles[merge.into];
        pile.members.extend(taken.members);
        if merge.kinship == Kinship::Alike {
            pile.heads.extend(taken.heads);
        }
        if let Some(owner) = &scene.nodes[merge.from].card.owner
            && merge.kinship == Kinship::Owned
        {
            pile.construct.clone_from(&owner.construct);
        }
        pile.id.clone_from(&ids[index]);
    }
    piles
}

fn must_show(scene: &Scene, node: &Node) -> bool {
    let card = &node.card;
    card.shape == Shape::Frame
        || card.is_focus
        || card.badge.as_ref().is_some_and(|badge| badge.opening == Opening::Alert)
        || scene.options.filters.exceptions.contains(&node.id)
}

/// The one node for a pile of two or more.
pub(super) fn node(nodes: &[Node], pile: &Pile) -> Node {
    let lead = &nodes[pile.members[0]];
    let members = || pile.members.iter().map(|member| &nodes[*member]);
    let name = |node: &usize| nodes[*node].card.name();
    let heads: HashSet<usize> = pile.heads.iter().copied().collect();
    let parts = Vec::from_iter(pile.members.iter().filter(|member| !heads.contains(*member)).map(name));
    let mut node = lead.clone();
    let mut badge = format!("{} more", parts.len());
    if let Some(construct) = &pile.construct {
        node.card.rename(construct);
    }
    if pile.heads.len() > 1 {
        node.id.clone_from(&pile.id);
        node.card = card_for_alike(&Vec::from_iter(pile.heads.iter().map(|head| &nodes[*head].card)));
        node.notes = vec![Note::new("Alike", listed(pile.heads.iter().map(name)))];
        badge = format!("{} alike", pile.heads.len());
    }
    if !parts.is_empty() {
        node.notes.push(Note::new(&format!("With {}", count(parts.len(), "part")), listed(parts.into_iter())));
    }

    let card = &mut node.card;
    card.badge = Some(Badge { text: badge, opening: Opening::Folded });
    card.problem = members().filter_map(|member| member.card.problem).min();
    card.on_longest_chain = members().any(|member| member.card.on_longest_chain);
    card.marks.clear();
    for mark in members().flat_map(|member| &member.card.marks) {
        card.take_mark(*mark);
    }
    let mut remarks = Vec::new();
    for mark in &card.marks {
        let marked = members().filter(|member| member.card.marks.contains(mark));
        remarks.push(Note::new(mark.meaning(), listed(marked.map(|member| member.card.name()))));
    }
    for member in members().filter(|member| member.card.problem.is_some()).take(PROBLEMS_IN_NOTES) {
        let label = if member.card.problem == Some(Severity::Error) { "Error in" } else { "Warning in" };
        remarks.push(Note::new(label, member.card.name()));
    }
    node.notes.splice(0..0, remarks);
    let describe = |member: &Node| {
        let card = &member.card;
        Some(Member { subject: card.subject.clone()?, type_name: card.type_name.clone()?, wave: card.wave })
    };
    let members = members().filter_map(describe).collect();
    node.card.fold = Some(Fold { id: pile.id.clone(), members });
    node
}

fn card_for_alike(cards: &[&Card]) -> Card {
    let first = cards[0];
    let names = Vec::from_iter(cards.iter().map(|card| names::plain_name(card)));
    let types = Vec::from_iter(cards.iter().map(|card| short_type(card.type_name.as_deref().unwrap_or_default())));
    let caption = names::pattern(&types).unwrap_or_else(|| "several types".to_owned());
    let mut card = Card::new(Shape::Card, first.family, None).title(&names::title(&names)).caption(&caption);
    card.state = Truth::any(cards.iter().map(|other| other.state));
    if cards.iter().all(|other| other.type_name == first.type_name) {
        card.type_name.clone_from(&first.type_name);
    }
    if cards.iter().all(|other| other.wave == first.wave) {
        card.wave = first.wave;
    }
    let guard = first.lines.iter().find(|line| matches!(line.style, LineStyle::Guard(_)));
    card.lines.extend(guard.filter(|guard| cards.iter().all(|other| other.lines.contains(guard))).cloned());
    card
}
