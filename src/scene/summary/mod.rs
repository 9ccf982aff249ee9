//! A summary of the dependency view: plumbing folds into what it serves, look-alikes fold into one, and lines that
//! others imply go. Before all that, and at any size, what SAM or the CDK has generated folds into its owner.
//!
//! It works on a draft, after overlays, and looks only at types, names and structure. A line between two cards means
//! that something in the second waits for something in the first. Folding never draws a cycle.

mod alike;
mod folds;
mod groups;
mod implied;
mod names;
mod owned;
mod plumbing;
mod siblings;

use self::groups::Groups;
pub(super) use self::plumbing::{Weight, weight_of};
use super::junctions::{self, Meeting};
use super::text::count;
use super::{Card, Edge, Node, Note, Scene};
use crate::source::{HashMap, HashSet, IndexMap};

/// Up to this many cards are drawn as they are, if they fit.
pub(super) const MOST_UNFOLDED: usize = 40;
/// Beyond this, a stack is too large for a summary to be quick or to say much.
pub(super) const MOST_SUMMARISED: usize = 400;
/// A summary with no more cards than this is taken in at a glance.
pub(super) const FEW_CARDS: usize = 20;
/// From this strength on, numbered resources and roles are folded.
pub(super) const ALIKE: usize = 4;
/// From this strength on, any resource may be folded into a neighbour.
pub(super) const FORCEFUL: usize = 9;
pub(super) const STRONGEST: usize = FORCEFUL + 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Folding {
    /// Only into owners.
    None,
    /// What the user asks for with "Fold similar siblings".
    Siblings,
    /// With its strength. The weakest, 0, only leaves out implied lines.
    Summary(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Kinship {
    Owned,
    Part,
    Alike,
}

/// One group joins another. Each is named by the index of the card that leads it.
#[derive(Clone, Copy)]
struct Merge {
    into: usize,
    from: usize,
    kinship: Kinship,
}

/// Someone who opens a group wants to see its members.
pub(super) fn is_group_member(card: &Card) -> bool {
    card.subject.as_ref().is_some_and(|subject| !subject.stack.is_empty() && subject.name.parse::<usize>().is_ok())
}

/// Each strength adds one step to those before it.
fn take_step(groups: &mut Groups, weights: &[Weight], strength: usize) {
    match strength {
        1 => return plumbing::fold(groups, weights, Weight::Detail),
        2 => {}
        3 => alike::fold_numbered(groups),
        4 => alike::fold_roles(groups),
        5 => alike::fold_namesakes(groups),
        6 => alike::fold_parallel(groups),
        7 => plumbing::fold_loosely(groups, weights),
        8 => alike::fold_kinds(groups),
        _ => {
            let goal = (groups.all().len() * 5 / 6).clamp(2, MOST_UNFOLDED);
            plumbing::fold_down_to(groups, weights, goal);
        }
    }
    // What several things shared may now have one owner.
    plumbing::fold(groups, weights, Weight::Fitting);
}

/// The cards directly inside one frame, and their edges.
#[derive(Default)]
struct Frame {
    nodes: Vec<usize>,
    pairs: Vec<(usize, usize)>,
}

/// Those into owners, and then those among the cards that this leaves.
fn merges(scene: &Scene, folding: Folding) -> Vec<Merge> {
    let mut all = owned::merges(scene);
    if folding == Folding::None {
        return all;
    }
    let leads = owned::leads(scene.nodes.len(), &all);
    let returning = if all.is_empty() { HashSet::default() } else { owned::returning(scene, &leads) };
    let mut frames: IndexMap<Option<usize>, Frame> = IndexMap::default();
    let mut places = Vec::new();
    for (index, node) in scene.nodes.iter().enumerate() {
        let frame = frames.entry(node.parent).or_default();
        places.push(frame.nodes.len());
        // An import is no part of this stack, so it is never folded.
        if leads[index] == index && !node.card.is_import() {
            frame.nodes.push(index);
        }
    }
    for edge in scene.edges.iter().filter(|edge| !scene.nodes[edge.from].card.is_import()) {
        let (from, to) = (leads[edge.from], leads[edge.to]);
        if (from != to || edge.from == edge.to) && !returning.contains(&(from, to)) {
            frames[&scene.nodes[from].parent].pairs.push((places[from], places[to]));
        }
    }
    for (parent, Frame { nodes, pairs }) in frames {
        let cards: Vec<&Card> = nodes.iter().map(|node| &scene.nodes[*node].card).collect();
        let merges = match folding {
            Folding::Siblings => siblings::merges(&cards, &pairs),
            _ if cards.len() > MOST_SUMMARISED => continue,
            Folding::Summary(strength) if parent.is_none() => summary_merges(cards, &pairs, strength, 0),
            Folding::Summary(_) if cards.len() > MOST_UNFOLDED => {
                summary_merges(cards, &pairs, FORCEFUL - 1, FEW_CARDS)
            }
            _ => continue,
        };
        all.extend(merges.into_iter().map(|merge| Merge { into: nodes[merge.into], from: nodes[merge.from], ..merge }));
    }
    all
}

/// Stops early once no more than `enough` cards are left.
fn summary_merges(cards: Vec<&Card>, pairs: &[(usize, usize)], strength: usize, enough: usize) -> Vec<Merge> {
    let weights = Vec::from_iter(cards.iter().map(|card| plumbing::weight(card)));
    let mut groups = Groups::new(cards, pairs);
    for step in 1..=strength {
        if weights.len() - groups.merges.len() > enough {
            take_step(&mut groups, &weights, step);
        }
    }
    groups.merges
}

/// How many cards a draft has outside its frames, once they are folded into their owners.
pub(super) fn outermost_cards(draft: &Scene) -> usize {
    let is_outermost = |node: usize| draft.nodes[node].parent.is_none();
    let owned = owned::merges(draft).iter().filter(|merge| is_outermost(merge.from)).count();
    (0..draft.nodes.len()).filter(|node| is_outermost(*node)).count() - owned
}

/// Makes a draft's resources and edges into cards, junctions and lines.
pub(super) fn fold(scene: &mut Scene, folding: Folding) {
    let merges = merges(scene, folding);
    if merges.is_empty() && folding == Folding::None {
        return junctions::add(scene, Meeting::OfOneKind);
    }
    let has_owners = merges.first().is_some_and(|merge| merge.kinship == Kinship::Owned);
    let piles = folds::piles(scene, &merges);
    let folds = Vec::from_iter(piles.iter().filter(|pile| pile.members.len() > 1));
    let folded: usize = folds.iter().map(|pile| pile.members.len()).sum();
    let mut remarks = Vec::new();
    if folded > 0 {
        remarks.push(format!("{} in {}", count(folded, "resource"), count(folds.len(), "fold")));
        let returning = if has_owners { owned::remove_returning(scene, &piles) } else { 0 };
        if returning > 0 {
            remarks.push(count(returning, "return line") + " left out");
        }
        replace_with_folds(scene, &piles);
    }
    if folding == Folding::Siblings && !has_owners {
        scene.hidden.extend((folded > 0).then(|| count(folded, "resource") + " in folds"));
        return junctions::add(scene, Meeting::OfOneKind);
    }
    if let Folding::Summary(_) = folding {
        let pairs = scene.edges.len();
        thin_out(scene);
        let implied = pairs - scene.edges_without_junctions().len();
        if implied > 0 {
            remarks.push(count(implied, "implied line") + " left out");
        }
    } else {
        junctions::add(scene, Meeting::OfOneKind);
    }
    if !remarks.is_empty() {
        remarks.extend(scene.folded.take());
        scene.folded = Some(format!("Summary: {}", remarks.join(", ")));
    }
}

/// Leaving out an implied line can spoil a junction, so both orders are tried.
fn thin_out(scene: &mut Scene) {
    let mut joined_first = scene.clone();
    junctions::add(&mut joined_first, Meeting::OfAnyKind);
    implied::remove(&mut joined_first);
    implied::remove(scene);
    junctions::add(scene, Meeting::OfAnyKind);
    if joined_first.edges.len() < scene.edges.len() {
        *scene = joined_first;
    }
}

fn replace_with_folds(scene: &mut Scene, piles: &[folds::Pile]) {
    let old = std::mem::take(&mut scene.nodes);
    let mut places = vec![0; old.len()];
    for pile in piles.iter().filter(|pile| !pile.members.is_empty()) {
        pile.members.iter().for_each(|member| places[*member] = scene.nodes.len());
        let mut node: Node = if let [only] = pile.members[..] { old[only].clone() } else { folds::node(&old, pile) };
        node.parent = node.parent.map(|frame| places[frame]);
        if pile.members.len() > 1 {
            (node.rect.width, node.rect.height) = node.card.size();
        }
        scene.nodes.push(node);
    }
    let mut by_ends = HashMap::default();
    for mut edge in std::mem::take(&mut scene.edges) {
        let (from, to) = (places[edge.from], places[edge.to]);
        if from == to && edge.from != edge.to {
            continue;
        }
        if scene.nodes[from].card.fold.is_some() || scene.nodes[to].card.fold.is_some() {
            let pair = format!("{} waits for {}", old[edge.to].card.name(), old[edge.from].card.name());
            edge.notes.truncate(1);
            edge.notes.iter_mut().for_each(|note: &mut Note| note.text = format!("{pair}: {}", note.text));
        }
        edge.users.iter_mut().for_each(|user| *user = places[*user]);
        let edge = Edge { from, to, ..edge };
        let index = *by_ends.entry((from, to)).or_insert(scene.edges.len());
        match scene.edges.get_mut(index) {
            Some(first) => first.absorb(edge),
            None => scene.edges.push(edge),
        }
    }
}
