//! Turns a rule's facts into details, badges and links.

use super::builder::{Builder, End, Mention, Target};
use super::owners::range;
use super::rules::Fact;
use super::slot::Slot;
use super::{BadgeKind, LinkKind, ThingKind};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Out,
    In,
}

impl<'a> Builder<'a> {
    pub fn apply_facts(&mut self, node: usize) {
        let properties = self.properties[node].clone();
        for fact in self.tree.nodes[node].rule.facts {
            match *fact {
                Fact::Show(format) => self.show(node, &properties, ".", format),
                Fact::ShowEach(paths, format) => self.show(node, &properties, paths, format),
                Fact::Count(format) => {
                    if let Some(thing) = self.thing_of(node) {
                        self.things[thing].count = properties.format(format).map(|count| range(&count));
                    }
                }
                Fact::Badge(kind, format) => self.add_badges(node, ".", kind, format),
                Fact::BadgeEach(paths, kind, format) => self.add_badges(node, paths, kind, format),
                Fact::To(paths, label) => self.flows(node, Direction::Out, None, paths, label),
                Fact::From(paths, label) => self.flows(node, Direction::In, None, paths, label),
                Fact::ToA(kind, paths, label) => self.flows(node, Direction::Out, Some(kind), paths, label),
                Fact::FromA(kind, paths, label) => self.flows(node, Direction::In, Some(kind), paths, label),
                Fact::Via(step, paths, label) => {
                    for (between, _) in properties.at(step).iter().flat_map(Slot::resources) {
                        let ends = self.ends_at(&self.properties[between].clone(), paths, None);
                        self.link_owners(
                            node,
                            Direction::Out,
                            &ends,
                            LinkKind::Flow,
                            properties.format(label).as_slice(),
                        );
                    }
                }
                Fact::Route(paths, label) => {
                    let ends = self.ends_at(&properties, paths, Some(ThingKind::Gateway));
                    self.link_owners(node, Direction::Out, &ends, LinkKind::Route, properties.format(label).as_slice());
                }
                Fact::RoutedFrom(paths) => {
                    let tables = Vec::from_iter(properties.at(paths).iter().flat_map(|table| self.nodes_in(table)));
                    let subnets = Vec::from_iter(tables.into_iter().flat_map(|table| self.ends(table)));
                    self.link_owners(node, Direction::In, &subnets, LinkKind::Route, &[]);
                }
                Fact::Plugs(paths) => self.plug(node, paths),
                Fact::Grants(paths) => properties.at(paths).iter().for_each(|policy| self.grant(node, policy)),
                Fact::Admits(paths) => properties.at(paths).iter().for_each(|policy| self.admit(node, policy)),
                Fact::Permits => self.permit(node),
                Fact::Method => self.add_method(node),
                Fact::Routes => self.add_routes(node),
                _ => {}
            }
        }
    }

    fn show(&mut self, node: usize, properties: &Slot, paths: &str, format: &str) {
        for slot in properties.at(paths) {
            let Some(line) = slot.format(format) else { continue };
            for owner in &self.owners[node] {
                let is_open = owner.is_undecided || slot.is_undecided();
                self.things[owner.thing].details.push(if is_open { format!("{line}?") } else { line.clone() });
            }
        }
    }

    fn add_badges(&mut self, node: usize, paths: &str, kind: BadgeKind, format: &str) {
        for slot in self.properties[node].at(paths) {
            let Some(text) = slot.format(format) else { continue };
            for mut owner in self.owners[node].clone() {
                owner.is_undecided |= slot.is_undecided();
                self.badge(node, owner, kind, text.clone());
            }
        }
    }

    fn flows(&mut self, node: usize, direction: Direction, kind: Option<ThingKind>, paths: &str, format: &str) {
        let switch = self.properties[node].text("State DesiredState Enabled").unwrap_or_default().to_lowercase();
        let format = if matches!(&*switch, "disabled" | "stopped" | "false") { "disabled" } else { format };
        for path in paths.split_whitespace() {
            let (around, key) = path.rsplit_once('.').unwrap_or((".", path));
            for holder in self.properties[node].at(around) {
                for slot in holder.at(key) {
                    for mention in self.targets(&slot, kind) {
                        if self.is_identity(mention) {
                            continue;
                        }
                        let mut label = holder.format(format);
                        if label.is_none() && direction == Direction::In {
                            label = self.label_of(mention);
                        }
                        self.link_owners(node, direction, &self.ends(mention), LinkKind::Flow, label.as_slice());
                    }
                }
            }
        }
    }

    /// A role or a security group says nothing of the things that share it.
    pub fn is_identity(&self, mention: Mention) -> bool {
        let Target::Node(node) = mention.target else { return false };
        self.tree.nodes[node].rule.kind == ThingKind::Security && self.thing_of(node).is_none()
    }

    fn label_of(&self, mention: Mention) -> Option<String> {
        let Target::Node(node) = mention.target else { return None };
        let format =
            |fact: &Fact| if let Fact::Label(format) = fact { self.properties[node].format(format) } else { None };
        self.tree.nodes[node].rule.facts.iter().find_map(format)
    }

    /// Links each of a node's owners with each end.
    pub fn link_owners(&mut self, node: usize, direction: Direction, ends: &[End], kind: LinkKind, labels: &[String]) {
        for owner in self.owners[node].clone() {
            for &end in ends {
                let (from, to) = if direction == Direction::Out { (owner, end) } else { (end, owner) };
                self.link(node, from, to, kind, labels);
            }
        }
    }

    /// A reference is drawn only where nothing better joins the two.
    pub fn add_references(&mut self, references: &[(usize, Mention)]) {
        for &(node, mention) in references {
            let ends = self.ends(mention);
            if self.is_identity(mention) || ends.len() > 1 {
                continue;
            }
            for owner in self.owners[node].clone() {
                for &end in &ends {
                    if !self.are_joined(owner.thing, end.thing) {
                        self.link(node, owner, end, LinkKind::Reference, &[]);
                    }
                }
            }
        }
    }

    fn are_joined(&self, one: usize, other: usize) -> bool {
        let kinds = [LinkKind::Attachment, LinkKind::Route, LinkKind::Flow, LinkKind::Grant];
        let has_link = |from, to| kinds.iter().any(|kind| self.links.contains_key(&(from, to, *kind)));
        let holds = |outer, inner: usize| self.ancestors(inner).any(|ancestor| ancestor == outer);
        let mut subnets = self.subnets.get(&other).into_iter().flatten();
        has_link(one, other)
            || has_link(other, one)
            || holds(one, other)
            || holds(other, one)
            || subnets.any(|subnet| has_link(one, *subnet))
            || self.things[other].parent.is_some_and(|network| has_link(one, network))
    }

    pub fn ancestors(&self, thing: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.things[thing].parent, |parent| self.things[*parent].parent)
    }
}
