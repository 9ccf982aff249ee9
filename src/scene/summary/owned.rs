//! Folds what SAM or the CDK has generated into its owner, in a stack of any size.
//!
//! Such folds can wait for each other though no resources do: an API waits for its function, and that function's
//! permission waits for the API. The line that says least is then left out, so that only a real cycle looks like one.

use std::cmp::Reverse;

use super::folds::Pile;
use super::{Kinship, Merge, plumbing};
use crate::scene::Scene;
use crate::scene::dependencies::Order;
use crate::sorting::Sorting;
use crate::source::{HashMap, HashSet};

/// The search stops after this many steps for each line, and keeps the lines that it has not come to.
const STEPS_A_LINE: usize = 400;

/// The innermost first. What is in a cycle keeps its card.
pub(super) fn merges(scene: &Scene) -> Vec<Merge> {
    if scene.nodes.iter().all(|node| node.card.owner.is_none()) {
        return Vec::new();
    }
    let indexes: HashMap<&str, usize> =
        scene.nodes.iter().enumerate().map(|(index, node)| (&*node.id, index)).collect();
    let mut merges = Vec::new();
    for (from, node) in scene.nodes.iter().enumerate() {
        if let Some(owner) = &node.card.owner
            && let Some(&into) = indexes.get(&*owner.id)
            && !node.card.in_cycle
            && scene.nodes[into].parent == node.parent
        {
            merges.push((Reverse(owner.depth), into, from));
        }
    }
    merges.order();
    // In a comparison, owners come from two versions, and may not agree on which is the outer one.
    let mut is_taken = vec![false; scene.nodes.len()];
    merges.retain(|&(_, into, from)| {
        is_taken[from] = !is_taken[into];
        is_taken[from]
    });
    merges.into_iter().map(|(_, into, from)| Merge { into, from, kinship: Kinship::Owned }).collect()
}

/// For each node, the one that leads its fold.
pub(super) fn leads(nodes: usize, merges: &[Merge]) -> Vec<usize> {
    let mut leads = Vec::from_iter(0..nodes);
    for merge in merges.iter().rev() {
        leads[merge.from] = leads[merge.into];
    }
    leads
}

/// Leaves out the edges that would close a loop between these piles. Gives how many lines that saves.
pub(super) fn remove_returning(scene: &mut Scene, piles: &[Pile]) -> usize {
    let mut leads = vec![0; scene.nodes.len()];
    for (lead, pile) in piles.iter().enumerate() {
        pile.members.iter().for_each(|member| leads[*member] = lead);
    }
    let returning = returning(scene, &leads);
    scene.edges.retain(|edge| !returning.contains(&(leads[edge.from], leads[edge.to])));
    returning.len()
}

/// The pairs of leads to leave unjoined. Written resources and cycles keep the edges between them.
pub(super) fn returning(scene: &Scene, leads: &[usize]) -> HashSet<(usize, usize)> {
    let ends = |edge: usize| (leads[scene.edges[edge].from], leads[scene.edges[edge].to]);
    let mut edges = Vec::from_iter((0..scene.edges.len()).filter(|edge| ends(*edge).0 != ends(*edge).1));
    let waves = Order::of(leads.len(), &Vec::from_iter(edges.iter().map(|edge| ends(*edge)))).waves;
    edges.retain(|edge| waves[ends(*edge).0].is_none());
    let is_direct = |edge: usize| {
        let own = &scene.edges[edge];
        own.in_cycle || (ends(edge) == (own.from, own.to) && scene.nodes[own.to].card.owner.is_none())
    };
    edges.order_by_cached_key(|edge| {
        let dependent = scene.edges[*edge].to;
        Reverse((is_direct(*edge), leads[dependent] == dependent, plumbing::weight(&scene.nodes[dependent].card)))
    });

    let mut returning = HashSet::default();
    let mut judged = HashSet::default();
    let mut onward = vec![Vec::new(); leads.len()];
    let mut steps_left = edges.len() * STEPS_A_LINE;
    for edge in edges.into_iter().filter(|edge| judged.insert(ends(*edge))) {
        let (from, to) = ends(edge);
        if !is_direct(edge) && reaches(&onward, to, from, &mut steps_left) {
            returning.insert((from, to));
        } else {
            onward[from].push(to);
        }
    }
    returning
}

fn reaches(onward: &[Vec<usize>], start: usize, goal: usize, steps_left: &mut usize) -> bool {
    let mut seen = HashSet::default();
    let mut pending = vec![start];
    while let Some(node) = pending.pop() {
        if node == goal {
            return true;
        }
        let Some(left) = steps_left.checked_sub(onward[node].len()) else { return false };
        *steps_left = left;
        pending.extend(onward[node].iter().filter(|next| seen.insert(**next)));
    }
    false
}
