//! The last step: folds what is left, drops what repeats, and keeps of other stacks only what this one touches.

use std::hash::Hash;

use super::builder::Builder;
use super::grants::{BY_WILDCARD, DESCRIBE, READ};
use super::rules::Role;
use super::{Architecture, Link, LinkKind, Presence, Thing, ThingKind};
use crate::source::{HashMap, HashSet};

const MOST_LABELS: usize = 4;
const MOST_DETAILS: usize = 6;

impl Builder<'_> {
    pub fn finish(mut self) -> Architecture {
        let mut left_out = Vec::new();
        for node in 0..self.tree.nodes.len() {
            let Some(selection) = self.selection(node) else { continue };
            if self.tree.nodes[node].rule.role == Role::LeftOut {
                left_out.push(selection);
            } else if !self.is_shown[node] {
                for owner in &self.owners[node] {
                    self.things[owner.thing].folded.push(selection.clone());
                }
            }
        }
        self.merge_grants();
        let mut kept = self.kept_things();
        self.fold_private_logs(&mut kept);
        self.name_things(&kept);
        self.name_exporters();
        let mut places = Vec::new();
        let mut things = Vec::new();
        for (thing, is_kept) in self.things.into_iter().zip(kept) {
            places.push(is_kept.then_some(things.len()));
            if is_kept {
                things.push(thing);
            }
        }
        for thing in &mut things {
            thing.parent = thing.parent.and_then(|parent| places[parent]);
            tidy_thing(thing);
        }
        let renumber = |link: Link| Some(Link { from: places[link.from]?, to: places[link.to]?, ..link });
        let mut links = Vec::from_iter(self.links.into_values().filter_map(renumber));
        for link in &mut links {
            link.is_undecided |= [link.from, link.to].iter().any(|end| things[*end].presence == Presence::Undecided);
            tidy_link(link);
        }
        Architecture { things, links, left_out, is_partial: false }
    }

    /// A grant that only makes a flow possible is part of that flow: a queue's consumer may read it.
    fn merge_grants(&mut self) {
        let mut merged = HashSet::default();
        for index in 0..self.links.len() {
            if self.links[index].kind != LinkKind::Grant {
                continue;
            }
            let grant = self.links[index].clone();
            let only_reads = grant.labels.iter().all(|label| [READ, DESCRIBE, BY_WILDCARD].contains(&&**label));
            let along = self.links.get_index_of(&(grant.from, grant.to, LinkKind::Flow));
            let against = self.links.get_index_of(&(grant.to, grant.from, LinkKind::Flow));
            let Some(flow) = along.or(if only_reads { against } else { None }) else { continue };
            let flow = &mut self.links[flow];
            if along.is_some() && flow.labels.is_empty() {
                // That a queue is sent to or a function invoked goes without saying.
                let stores = matches!(self.things[grant.to].kind, ThingKind::Database | ThingKind::Bucket);
                flow.labels.extend(grant.labels.into_iter().filter(|label| stores && label != DESCRIBE));
            }
            flow.folded.extend(grant.folded);
            merged.insert((grant.from, grant.to, LinkKind::Grant));
        }
        self.links.retain(|key, _| !merged.contains(key));
    }

    /// A log group that one thing writes to, and that has no other link, is a part of that thing.
    fn fold_private_logs(&mut self, kept: &mut [bool]) {
        let mut links_of = vec![0usize; self.things.len()];
        for link in self.links.values() {
            links_of[link.from] += 1;
            links_of[link.to] += 1;
        }
        for link in self.links.values().filter(|link| link.kind == LinkKind::Grant && links_of[link.to] == 1) {
            let is_log = |node: usize| self.tree.nodes[node].type_name.ends_with("::LogGroup");
            let log = &self.things[link.to];
            if self.node_of[link.to].is_some_and(is_log) && log.badges.is_empty() {
                let folded = Vec::from_iter(log.selection.iter().chain(&log.folded).chain(&link.folded).cloned());
                self.things[link.from].folded.extend(folded);
                kept[link.to] = false;
            }
        }
    }

    /// This tree's things, what they are linked with or lie in, and the gateways of the subnets among those.
    fn kept_things(&self) -> Vec<bool> {
        let is_own = |thing: usize| {
            let has_own_parts = !self.things[thing].folded.is_empty()
                || self.things[thing].badges.iter().any(|badge| !badge.folded.is_empty());
            has_own_parts || self.node_of[thing].is_some_and(|node| self.tree.scope(node).exporter.is_none())
        };
        let own = Vec::from_iter((0..self.things.len()).map(is_own));
        let mut kept = own.clone();
        for link in self.links.values().filter(|link| own[link.from] || own[link.to] || !link.folded.is_empty()) {
            kept[link.from] = true;
            kept[link.to] = true;
        }
        self.keep_ancestors(&mut kept);
        for link in self.links.values().filter(|link| link.kind == LinkKind::Route) {
            kept[link.to] |= kept[link.from];
        }
        self.keep_ancestors(&mut kept);
        kept
    }

    fn keep_ancestors(&self, kept: &mut [bool]) {
        for thing in 0..kept.len() {
            if kept[thing] {
                self.ancestors(thing).for_each(|ancestor| kept[ancestor] = true);
            }
        }
    }

    fn name_things(&mut self, kept: &[bool]) {
        let tree = self.tree;
        let nodes = Vec::from_iter(
            (0..kept.len()).filter(|thing| kept[*thing]).filter_map(|thing| Some((thing, self.node_of[thing]?))),
        );
        let mut things_in = vec![0usize; tree.scopes.len()];
        for &(_, node) in &nodes {
            things_in[tree.nodes[node].scope] += 1;
        }
        // Heat's nested templates wrap one thing, under a general name such as `server`.
        let mut uses: HashMap<String, usize> = HashMap::default();
        for &(thing, node) in &nodes {
            let scope = tree.scope(node);
            if let Some(holder) = scope.holder
                && things_in[tree.nodes[node].scope] == 1
                && scope.stack.template.version.is_hot()
            {
                self.things[thing].name = tree.title(holder);
            }
            *uses.entry(self.things[thing].name.clone()).or_default() += 1;
        }
        for (thing, node) in nodes {
            let mut name = self.things[thing].name.clone();
            let outer = tree.holders(node).map(|holder| tree.title(holder)).find(|title| *title != name);
            let outer = if uses[&name] > 1 { outer } else { None };
            if !tree.scope(node).stack.constructs.is_empty() {
                let holders = self.ancestors(thing).filter_map(|holder| self.node_of[holder]);
                name = short_construct(&name, &Vec::from_iter(holders.map(|holder| tree.title(holder))));
            }
            self.things[thing].name = outer.map(|outer| outer + "/").unwrap_or_default() + &name;
        }
    }

    /// The outermost things of another stack say where they are from.
    fn name_exporters(&mut self) {
        let tree = self.tree;
        for (thing, node) in self.things.iter_mut().zip(&self.node_of) {
            let Some(node) = *node else { continue };
            let scope = tree.scope(node);
            if let (Some(member), None) = (scope.exporter, thing.parent) {
                let has_parameters = !scope.stack.reads(tree.nodes[node].index).is_empty() && !thing.details.is_empty();
                let caveat = if has_parameters { ", with its defaults" } else { "" };
                thing.details.push(format!("from {}{caveat}", tree.exporter_title(member)));
            }
        }
    }
}

/// Without what its holders say, or it says twice. In the VPC `Vpc`, `Vpc/PublicSubnet1/Subnet` is `PublicSubnet1`.
fn short_construct(title: &str, holders: &[String]) -> String {
    let mut steps = Vec::from_iter(title.split('/'));
    if matches!(steps[..], [.., outer, last] if outer.contains(last)) {
        steps.pop();
    }
    let shared = |holder: &String| holder.split('/').zip(&steps).take_while(|(outer, own)| outer == *own).count();
    let start = holders.iter().map(shared).max().unwrap_or(0).min(steps.len() - 1);
    steps[start..].join("/")
}

fn drop_repeats<T: Clone + Eq + Hash>(items: &mut Vec<T>) {
    if items.len() > 1 {
        let mut seen = HashSet::default();
        items.retain(|item| seen.insert(item.clone()));
    }
}

fn shorten(lines: &mut Vec<String>, most: usize) {
    drop_repeats(lines);
    if lines.len() > most {
        let more = lines.len() - (most - 1);
        lines.truncate(most - 1);
        lines.push(format!("{more} more"));
    }
}

fn tidy_thing(thing: &mut Thing) {
    shorten(&mut thing.details, MOST_DETAILS);
    drop_repeats(&mut thing.folded);
    for badge in &mut thing.badges {
        drop_repeats(&mut badge.folded);
    }
    if thing.kind == ThingKind::LoadBalancer {
        // Its listeners say more than its scheme, and they come from other resources.
        let is_scheme = |line: &&String| line.starts_with("intern");
        let (schemes, listeners): (Vec<_>, Vec<_>) = thing.details.iter().partition(is_scheme);
        thing.details = listeners.into_iter().chain(schemes).cloned().collect();
    }
}

fn tidy_link(link: &mut Link) {
    if link.labels.iter().any(|label| label != DESCRIBE) {
        link.labels.retain(|label| label != DESCRIBE);
    }
    // Policies list their actions in any order.
    for last in ["write", BY_WILDCARD] {
        if link.labels.iter().any(|label| label == last) {
            link.labels.retain(|label| label != last);
            link.labels.push(last.into());
        }
    }
    shorten(&mut link.labels, MOST_LABELS);
    drop_repeats(&mut link.folded);
}
