//! The parameter view: one trace if there is a focus, otherwise the whole flow or, if that is too large, a table.

mod flow;
mod listing;
mod overview;
mod traced;

pub use listing::{Column, Listing, Subset};

use super::draft::Draft;
use super::{Card, Family, Node, Shape};
use crate::eval::Stack;
use crate::source::{HashMap, HashSet, Span};
use crate::template::Item;
use crate::trace::{Selection, Tracer};
use crate::value::Value;

#[inline(never)]
pub(super) fn draw(draft: &mut Draft, tracer: &mut Tracer) {
    match draft.target.clone() {
        Some(target) => traced::draw(draft, tracer, &target),
        None => overview::draw(draft),
    }
}

/// Who uses each parameter and condition of one stack, on any branch.
pub(super) struct Users(HashMap<Item, Vec<Item>>);

impl Users {
    pub fn of(stack: &Stack) -> Self {
        let mut users: HashMap<Item, Vec<Item>> = HashMap::default();
        for (reference, state) in stack.template.references.iter().zip(&stack.references) {
            if let Some(target @ (Item::Parameter(_) | Item::Condition(_))) = state.target {
                users.entry(target).or_default().push(reference.site.owner);
            }
        }
        for (name, item, _) in stack.template.loop_dependents() {
            if let Some(index) = stack.template.parameters.get_index_of(name) {
                users.entry(Item::Parameter(index)).or_default().push(item);
            }
        }
        Self(users)
    }

    /// Everything that uses an item, directly or through conditions.
    pub fn reach(&self, item: Item) -> Vec<Item> {
        self.spread([item], usize::MAX).items.split_off(1)
    }

    /// These items, and everything that uses one, as far as this many uses lead.
    fn spread(&self, items: impl IntoIterator<Item = Item>, most_uses: usize) -> Spread {
        let mut seen = HashSet::default();
        let items = Vec::from_iter(items.into_iter().filter(|item| seen.insert(*item)));
        let mut spread = Spread { items, uses: 0, is_whole: true };
        let mut done = 0;
        while let Some(item) = spread.items.get(done).copied() {
            for user in self.0.get(&item).into_iter().flatten() {
                if spread.uses == most_uses {
                    return Spread { is_whole: false, ..spread };
                }
                spread.uses += 1;
                if seen.insert(*user) {
                    spread.items.push(*user);
                }
            }
            done += 1;
        }
        spread
    }
}

struct Spread {
    items: Vec<Item>,
    /// How many were followed.
    uses: usize,
    is_whole: bool,
}

fn pseudo_node(selection: Selection, value: &Value, first_use: Span) -> Node {
    let card = Card::new(Shape::Card, Family::Parameter, Some(selection.clone())).title(&selection.name);
    Node::new(selection.path(), card, first_use).with_value(value)
}
