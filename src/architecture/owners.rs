//! Which things each part belongs to: a port to its server, a policy to the functions that have its role.

use super::builder::{Builder, End, Mention, Target};
use super::rules::{Fact, Role};
use crate::dialect::GroupKind;
use crate::source::{HashMap, HashSet};
use crate::value::python;

/// Who holds which parts directly.
#[derive(Default)]
struct Holdings {
    parts: HashMap<Target, Vec<Holding>>,
    held: HashSet<usize>,
}

#[derive(Clone, Copy)]
struct Holding {
    part: usize,
    is_undecided: bool,
}

impl Builder<'_> {
    pub fn find_owners(&mut self, uses: &[(usize, Mention)]) {
        let nodes = 0..self.tree.nodes.len();
        let mut holdings = Holdings::default();
        for &(node, part) in uses {
            self.hold(&mut holdings, itself(node), part);
        }
        for node in nodes.clone() {
            self.read_holdings(node, &mut holdings);
        }
        let mut reached = HashSet::default();
        for thing in 0..self.things.len() {
            self.spread(&holdings, Target::Existing(thing), thing, &mut reached);
        }
        for node in nodes.clone() {
            if self.tree.nodes[node].rule.role == Role::Thing {
                self.spread(&holdings, Target::Node(node), self.owners[node][0].thing, &mut reached);
            }
        }
        // What nothing holds becomes a thing first. What is left after that hold each other, like a trunk and its port.
        for must_be_free in [true, false] {
            for node in nodes.clone() {
                let is_stray = self.tree.nodes[node].rule.role == Role::Part && self.owners[node].is_empty();
                if is_stray && !(must_be_free && holdings.held.contains(&node)) {
                    self.make_thing(node);
                    self.spread(&holdings, Target::Node(node), self.owners[node][0].thing, &mut reached);
                }
            }
        }
        self.count_members();
    }

    fn read_holdings(&mut self, node: usize, holdings: &mut Holdings) {
        let properties = self.properties[node].clone();
        let nodes_at =
            |this: &Self, paths| Vec::from_iter(properties.at(paths).iter().flat_map(|slot| this.nodes_in(slot)));
        for fact in self.tree.nodes[node].rule.facts {
            let (holders, parts) = match *fact {
                Fact::Of(paths) => (nodes_at(self, paths), vec![itself(node)]),
                Fact::OfA(kind, paths) => {
                    let holders = properties.at(paths).iter().flat_map(|slot| self.targets(slot, Some(kind))).collect();
                    (holders, vec![itself(node)])
                }
                Fact::OfFirst(kind) => {
                    let first = self.tree.nodes.iter().position(|other| other.rule.kind == kind);
                    (Vec::from_iter(first.map(itself)), vec![itself(node)])
                }
                Fact::Uses(paths) => (vec![itself(node)], nodes_at(self, paths)),
                _ => continue,
            };
            for holder in holders {
                for part in &parts {
                    self.hold(holdings, holder, *part);
                }
            }
        }
    }

    fn hold(&self, holdings: &mut Holdings, holder: Mention, part: Mention) {
        let Target::Node(node) = part.target else { return };
        if self.tree.nodes[node].rule.role != Role::Part {
            return;
        }
        let is_undecided = holder.is_undecided || part.is_undecided || self.tree.nodes[node].is_undecided;
        if let Some(holder) = self.inside(holder.target) {
            holdings.parts.entry(holder).or_default().push(Holding { part: node, is_undecided });
            holdings.held.insert(node);
        }
    }

    /// What belongs to a group, as a scaling policy does, belongs to the first thing in it.
    fn inside(&self, target: Target) -> Option<Target> {
        let Target::Node(node) = target else { return Some(target) };
        if self.tree.nodes[node].inner.is_none() {
            return Some(target);
        }
        let later = node + 1..self.tree.nodes.len();
        let mut inner = later.take_while(|inner| self.tree.holders(*inner).any(|holder| holder == node));
        inner.find(|inner| self.tree.nodes[*inner].rule.role == Role::Thing).map(Target::Node)
    }

    /// Gives a thing every part that `start` holds, directly or not. `reached` has each part with each of its things.
    fn spread(&mut self, holdings: &Holdings, start: Target, thing: usize, reached: &mut HashSet<(usize, usize)>) {
        let parts_of = |holder| holdings.parts.get(&holder).into_iter().flatten();
        let mut pending = std::collections::VecDeque::from_iter(parts_of(start).copied());
        while let Some(Holding { part, is_undecided }) = pending.pop_front() {
            if self.is_shown[part] || !reached.insert((part, thing)) {
                continue;
            }
            self.owners[part].push(End { thing, is_undecided });
            for inner in parts_of(Target::Node(part)) {
                pending.push_back(Holding { part: inner.part, is_undecided: inner.is_undecided || is_undecided });
            }
        }
    }

    fn count_members(&mut self) {
        let tree = self.tree;
        let mut counts = vec![0usize; self.things.len()];
        for (node, own) in tree.nodes.iter().enumerate() {
            if let Some(thing) = self.thing_of(node) {
                counts[thing] = counts[thing].saturating_add(own.copies);
            }
        }
        for (thing, count) in counts.into_iter().enumerate() {
            let Some(node) = self.node_of[thing] else { continue };
            let kind_of =
                |node: usize| GroupKind::of(&tree.state(node).resolved_type).filter(|kind| *kind != GroupKind::Chain);
            let groups =
                Vec::from_iter([node].into_iter().chain(tree.holders(node)).filter(|node| kind_of(*node).is_some()));
            let limit = |group: usize, key| {
                tree.state(group).properties.get(key).map_or("?".into(), |size| python::text(&size))
            };
            self.things[thing].count = match groups[..] {
                [] => None,
                [group] if kind_of(group) == Some(GroupKind::Scaling) => {
                    Some(range(&format!("{}–{}", limit(group, "min_size"), limit(group, "max_size"))))
                }
                _ if groups[0] == node => Some("?".into()),
                _ => Some(count.to_string()),
            };
            for group in groups.into_iter().filter(|group| *group != node) {
                let selection = self.selection(group);
                self.things[thing].folded.extend(selection);
            }
        }
    }
}

/// A count or a range of counts, with `?` for each end that is no number.
pub(super) fn range(text: &str) -> String {
    let mut ends = Vec::from_iter(text.split('–').map(|end| if end.parse::<u32>().is_ok() { end } else { "?" }));
    ends.dedup();
    ends.join("–")
}

fn itself(node: usize) -> Mention {
    Mention { target: Target::Node(node), is_undecided: false }
}
