//! Which stacks import from which, and the order in which they can be deployed.

use crate::scene::Order;
use crate::source::Span;
use crate::stacks::{Joins, Match};
use crate::value::Truth;

/// One stack's imports from another.
pub(super) struct Need {
    pub importer: usize,
    /// What the importer calls the other.
    pub name: String,
    /// Empty if it is outside the workspace.
    pub candidates: Vec<usize>,
    pub certainty: Match,
    pub active: Truth,
    pub imports: Vec<String>,
    pub span: Span,
    pub in_cycle: bool,
}

pub(super) struct Plan {
    pub needs: Vec<Need>,
    /// For each member, from 1. `None` for one that is in a circle, or waits for one.
    pub waves: Vec<Option<u32>>,
}

impl Plan {
    pub fn of(joins: &Joins) -> Self {
        let members = joins.members.len();
        let mut needs = Vec::new();
        for importer in 0..members {
            joins.visit_sources(importer, &mut |source| {
                needs.push(Need {
                    importer,
                    name: source.name.clone(),
                    candidates: source.candidates.clone(),
                    certainty: source.certainty,
                    active: source.active(),
                    imports: source.links.iter().map(|link| link.label()).collect(),
                    span: source.span(),
                    in_cycle: false,
                });
            });
        }
        let settled = Order::of(members, &pairs(&needs, |need| need.candidates.len() == 1)).waves;
        for need in needs.iter_mut().filter(|need| need.active.possible()) {
            if let [exporter] = need.candidates[..] {
                need.in_cycle = settled[exporter].is_none() && joins.chain(exporter, need.importer).is_some();
            }
        }
        // A stack follows all its candidates. Where that closes a circle, they cannot all be meant.
        let mut waves = Order::of(members, &pairs(&needs, |_| true)).waves;
        if waves.contains(&None) {
            let is_safe = |need: &Need| need.candidates.iter().all(|member| waves[*member].is_some());
            waves = Order::of(members, &pairs(&needs, |need| need.candidates.len() == 1 || is_safe(need))).waves;
        }
        Self { needs, waves }
    }
}

/// Exporter and importer, for the chosen needs that hold with these values.
fn pairs(needs: &[Need], is_chosen: impl Fn(&Need) -> bool) -> Vec<(usize, usize)> {
    let chosen = needs.iter().filter(|need| need.active.possible() && is_chosen(need));
    chosen.flat_map(|need| need.candidates.iter().map(|exporter| (*exporter, need.importer))).collect()
}
