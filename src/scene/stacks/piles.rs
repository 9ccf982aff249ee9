//! Stacks that stand in the same place share a card, which lists them.

use super::plan::{Need, Plan};
use super::subject;
use crate::scene::draft::Draft;
use crate::scene::text::{count, listed};
use crate::scene::{Badge, Card, Family, Fold, LineStyle, Member, Node, Note, Opening, Shape};
use crate::source::{IndexMap, Span};
use crate::stacks::Joins;

/// Names on a shared card.
const MOST_LISTED: usize = 14;
const NAME_ROOM: f64 = 220.0;

/// What puts a stack in its place in the picture.
#[derive(Default, PartialEq, Eq, Hash)]
struct Place<'a> {
    folder: &'a str,
    /// The candidates of each stack that it needs with these values, and each set of candidates that it is in.
    needs: Vec<&'a [usize]>,
    serves: Vec<&'a [usize]>,
    /// Set for a stack that must be seen by itself.
    alone: Option<usize>,
}

/// The members of each card.
pub(super) fn of(draft: &Draft, plan: &Plan, optional: &[Need], shown: &[usize]) -> Vec<Vec<usize>> {
    let joins = &draft.analysis.joins;
    let mut places = Vec::from_iter(joins.members.iter().map(|member| {
        let folder = member.file().path.rsplit_once('/').map_or("", |(folder, _)| folder);
        Place { folder, ..Place::default() }
    }));
    for need in &plan.needs {
        if need.active.possible() {
            places[need.importer].needs.push(&need.candidates);
        }
        if need.in_cycle {
            places[need.importer].alone = Some(need.importer);
        }
        for member in &need.candidates {
            places[*member].serves.push(&need.candidates);
        }
    }
    // Stacks without lines have nothing in common, unless they can stand in for each other.
    let is_loose = Vec::from_iter(places.iter().map(|place| place.needs.is_empty() && place.serves.is_empty()));
    for need in optional {
        for member in need.candidates.iter().filter(|member| is_loose[**member]) {
            places[*member].serves.push(&need.candidates);
        }
    }
    let mut piles: IndexMap<Place, Vec<usize>> = IndexMap::default();
    for &member in shown {
        let mut place = std::mem::take(&mut places[member]);
        for sets in [&mut place.needs, &mut place.serves] {
            sets.sort_unstable();
            sets.dedup();
        }
        let title = &joins.titles[member];
        if draft.scene.focus.as_ref() == Some(title) || draft.options.filters.exceptions.contains(title) {
            place.alone = Some(member);
        }
        piles.entry(place).or_default().push(member);
    }
    let mut cards = Vec::new();
    for pile in piles.into_values() {
        if draft.options.filters.unfolded.contains(&pile_id(joins, &pile)) {
            cards.extend(singles(&pile));
        } else {
            cards.push(pile);
        }
    }
    cards
}

fn pile_id(joins: &Joins, pile: &[usize]) -> String {
    format!("{} and alike", joins.titles[pile[0]])
}

pub(super) fn node(joins: &Joins, pile: &[usize]) -> Node {
    let id = pile_id(joins, pile);
    let titles = joins.titles_of(pile);
    let mut names = Vec::from_iter(titles.iter().map(|title| LineStyle::Title.font().keep_end(title, NAME_ROOM)));
    if names.len() > MOST_LISTED {
        names.truncate(MOST_LISTED - 1);
        names.push(format!("and {} more", pile.len() - names.len()));
    }
    let mut card = Card::new(Shape::Card, Family::Template, None);
    for (index, name) in names.iter().enumerate() {
        card = card.line(LineStyle::Title, if index + 1 < names.len() { format!("{name}, ") } else { name.clone() });
    }
    let member = |member: &usize| Member { subject: subject(joins, *member), type_name: String::new(), wave: None };
    card.fold = Some(Fold { id: id.clone(), members: pile.iter().map(member).collect() });
    card.badge = Some(Badge { text: count(pile.len(), "stack"), opening: Opening::Folded });
    let notes = vec![Note::new("Stacks", listed(titles.into_iter()))];
    Node { notes, span: None, ..Node::new(id, card, Span::default()) }
}

pub(super) fn singles(members: &[usize]) -> Vec<Vec<usize>> {
    members.iter().map(|member| vec![*member]).collect()
}
