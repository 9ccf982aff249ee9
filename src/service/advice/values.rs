//! Values that would create something, for a stack whose conditions turn everything off.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::explain::{Apply, Change};
use crate::scenario::{self, Formula, Solver, Witness};
use crate::sorting::Sorting;
use crate::template::Item;
use crate::value::Truth;

const MOST_GOALS: usize = 16;
const MOST_OFFERS: usize = 3;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub change: Change,
    /// How many of the stack's own resources then exist.
    pub resources: usize,
}

/// Empty unless the stack at `path` has disabled resources, and none that is surely created.
pub(super) fn offers(analysis: &Analysis, path: &[String]) -> Vec<Offer> {
    let Some(stack) = analysis.stack_at(path) else { return Vec::new() };
    let any_is = |truth| stack.resources.iter().any(|state| state.enabled == truth);
    if any_is(Truth::True) || !any_is(Truth::False) {
        return Vec::new();
    }
    let resources = || (0..stack.resources.len()).map(Item::Resource);
    let mut solver = Solver::new(stack);
    let mut goals = Vec::new();
    for resource in resources() {
        let goal = solver.enabled(resource, true);
        if goals.len() < MOST_GOALS && !goals.contains(&goal) {
            goals.push(goal);
        }
    }
    let mut offers: Vec<Offer> = Vec::new();
    let mut witnesses = witnesses(&mut solver, &goals);
    // A made-up value is a last resort.
    let is_real = |witness: &Witness| witness.iter().all(|choice| !choice.invented);
    if witnesses.iter().any(is_real) {
        witnesses.retain(is_real);
    }
    for witness in witnesses {
        solver.probe.assume(&witness);
        let resources = resources().filter(|resource| solver.probe.enabled(*resource) == Truth::True).count();
        let change = Change::of(analysis, path, &scenario::named(&stack.template, &witness));
        let is_new = offers.iter().all(|offer| offer.change != change);
        if is_new && resources > 0 && !witness.is_empty() && change.apply != Apply::Impossible {
            offers.push(Offer { change, resources });
        }
    }
    offers.order_by_key(|offer| Reverse(offer.resources));
    offers.truncate(MOST_OFFERS);
    offers
}

/// Values for each goal by itself, and then for as many together as agree.
fn witnesses(solver: &mut Solver, goals: &[Formula]) -> Vec<Witness> {
    let mut witnesses: Vec<Witness> = goals.iter().filter_map(|goal| solver.solve(*goal).witness()).collect();
    let mut agreed = Formula::TRUE;
    let mut together = None;
    for goal in goals {
        let with_it = solver.all(&[agreed, *goal]);
        if let Some(witness) = solver.solve(with_it).witness() {
            agreed = with_it;
            together = Some(witness);
        }
    }
    witnesses.extend(together);
    witnesses
}
