//! The architecture while it is built, and the order of the work.

use super::origins::Follower;
use super::rules::{Fact, Role};
use super::slot::Slot;
use super::targets::Identity;
use super::tree::Tree;
use super::{Architecture, Badge, BadgeKind, Link, LinkKind, Presence, Thing, ThingKind};
use crate::source::{HashMap, HashSet, IndexMap};
use crate::trace::Selection;

/// What a property names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Node(usize),
    /// A thing that is no resource.
    Existing(usize),
}

/// A thing, as one end of a link or as a part's owner.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub thing: usize,
    pub is_undecided: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub target: Target,
    pub is_undecided: bool,
}

pub(super) struct Builder<'a> {
    pub tree: &'a Tree<'a>,
    /// Each node's properties.
    pub properties: Vec<Slot<'a>>,
    pub things: Vec<Thing>,
    /// The node that each thing is, if it is one.
    pub node_of: Vec<Option<usize>>,
    pub links: IndexMap<(usize, usize, LinkKind), Link>,
    /// For each node, the things that it is or belongs to.
    pub owners: Vec<Vec<End>>,
    /// For each node, whether it is a thing, or a link or a badge remembers it.
    pub is_shown: Vec<bool>,
    /// The nodes that have each physical name.
    pub named: HashMap<String, Vec<usize>>,
    pub existing: HashMap<Identity, usize>,
    pub ids: HashSet<String>,
    /// The subnets in each of Neutron's networks.
    pub subnets: HashMap<usize, Vec<usize>>,
    /// By the port's node.
    pub vlans: HashMap<usize, String>,
    /// By thing, kind and text: the badge's place, and how many it counts.
    badges: HashMap<(usize, BadgeKind, String), (usize, usize)>,
}

pub(super) fn build<'a>(follower: &'a Follower<'a>) -> Architecture {
    let tree = follower.tree;
    let nodes = 0..tree.nodes.len();
    let mut builder = Builder {
        tree,
        properties: nodes.clone().map(|node| Slot::properties(follower, node)).collect(),
        things: Vec::new(),
        node_of: Vec::new(),
        links: IndexMap::default(),
        owners: vec![Vec::new(); nodes.len()],
        is_shown: vec![false; nodes.len()],
        named: HashMap::default(),
        existing: HashMap::default(),
        ids: HashSet::default(),
        subnets: HashMap::default(),
        vlans: HashMap::default(),
        badges: HashMap::default(),
    };
    for node in nodes.clone() {
        builder.learn_names(node);
        if tree.nodes[node].rule.role == Role::Thing {
            builder.make_thing(node);
        }
    }
    let mentions = builder.scan_properties();
    builder.find_owners(&mentions.uses);
    for node in nodes.clone() {
        builder.prepare_networks(node);
    }
    for node in nodes {
        builder.apply_facts(node);
    }
    builder.add_firewalls(&mentions.outside_firewalls);
    builder.place(&mentions.places);
    builder.add_references(&mentions.references);
    Architecture { is_partial: follower.gave_up.get(), ..builder.finish() }
}

impl<'a> Builder<'a> {
    pub fn add_thing(&mut self, id: String, kind: ThingKind, name: String, node: Option<usize>) -> usize {
        let mut unique = id.clone();
        let mut number = self.things.len();
        while !self.ids.insert(unique.clone()) {
            unique = format!("{id}:{number}");
            number += 1;
        }
        self.things.push(Thing {
            id: unique,
            selection: None,
            kind,
            name,
            caption: String::new(),
            details: Vec::new(),
            parent: None,
            count: None,
            presence: Presence::Existing,
            exposure: None,
            is_external: false,
            badges: Vec::new(),
            folded: Vec::new(),
        });
        self.node_of.push(node);
        self.things.len() - 1
    }

    /// The members of a group are one thing.
    pub fn make_thing(&mut self, node: usize) {
        let tree = self.tree;
        let own = &tree.nodes[node];
        self.is_shown[node] = true;
        if let [first] = self.owners[own.first][..]
            && self.node_of[first.thing] == Some(own.first)
        {
            self.owners[node] = vec![first];
            let selection = self.selection(node);
            self.things[first.thing].folded.extend(selection);
            return;
        }
        let path = tree.selection(node).path();
        let exporter = tree.scope(node).exporter;
        let id = exporter.map_or(path.clone(), |member| format!("existing:{}/{path}", tree.exporter_title(member)));
        let index = self.add_thing(id, own.rule.kind, tree.title(node), Some(node));
        self.things[index].selection = self.selection(node);
        let thing = &mut self.things[index];
        thing.caption = own.rule.caption_for(&own.type_name);
        if exporter.is_none() && !tree.state(node).external {
            thing.presence = if own.is_undecided { Presence::Undecided } else { Presence::Created };
        }
        self.owners[node] = vec![End { thing: index, is_undecided: false }];
    }

    /// `None` in another stack than the root's, where nothing can be selected.
    pub fn selection(&self, node: usize) -> Option<Selection> {
        self.tree.scope(node).exporter.is_none().then(|| self.tree.selection(node))
    }

    /// The thing that a node is, as opposed to those that it belongs to.
    pub fn thing_of(&self, node: usize) -> Option<usize> {
        let [only] = self.owners[node][..] else { return None };
        let is_own =
            self.node_of[only.thing].is_some_and(|own| self.tree.nodes[own].first == self.tree.nodes[node].first);
        is_own.then_some(only.thing)
    }

    /// The things that a mention comes down to.
    pub fn ends(&self, mention: Mention) -> Vec<End> {
        let Mention { target, is_undecided } = mention;
        match target {
            Target::Existing(thing) => vec![End { thing, is_undecided }],
            Target::Node(node) => {
                let end = |owner: &End| End { thing: owner.thing, is_undecided: owner.is_undecided || is_undecided };
                self.owners[node].iter().map(end).collect()
            }
        }
    }

    /// Gives a part's selection for a link or a badge to remember.
    fn fold(&mut self, node: usize) -> Option<Selection> {
        if self.thing_of(node).is_some() {
            return None;
        }
        self.is_shown[node] = true;
        self.selection(node)
    }

    /// `by` is the resource that says so.
    pub fn link(&mut self, by: usize, from: End, to: End, kind: LinkKind, labels: &[String]) {
        if from.thing == to.thing {
            return;
        }
        let is_undecided = from.is_undecided || to.is_undecided || self.tree.nodes[by].is_undecided;
        let folded = self.fold(by);
        let new =
            || Link { from: from.thing, to: to.thing, kind, labels: Vec::new(), is_undecided, folded: Vec::new() };
        let link = self.links.entry((from.thing, to.thing, kind)).or_insert_with(new);
        link.is_undecided &= is_undecided;
        link.labels.extend_from_slice(labels);
        link.folded.extend(folded);
    }

    /// Alike badges are one, with their number. Each member of a group has the same ones.
    pub fn badge(&mut self, by: usize, owner: End, kind: BadgeKind, text: String) {
        if self.thing_of(by).is_some()
            && self.tree.nodes[by].rule.facts.iter().any(|fact| matches!(fact, Fact::Badge(..)))
        {
            if self.things[owner.thing].caption.to_lowercase() != text.to_lowercase() {
                self.things[owner.thing].details.push(text);
            }
            return;
        }
        let own = &self.tree.nodes[by];
        let is_undecided = owner.is_undecided || own.is_undecided;
        let folded = self.fold(by);
        let is_counted_by_owner = self.things[owner.thing].count.is_some() && own.first != by;
        let badges = &mut self.things[owner.thing].badges;
        let (place, count) = self.badges.entry((owner.thing, kind, text.clone())).or_insert((badges.len(), 0));
        if *count == 0 {
            badges.push(Badge { kind, text: String::new(), is_undecided, folded: Vec::new() });
        }
        if *count == 0 || !is_counted_by_owner {
            *count += 1;
        }
        let badge = &mut badges[*place];
        badge.is_undecided &= is_undecided;
        badge.folded.extend(folded);
        badge.text = match (kind, *count) {
            (BadgeKind::Alarm, 1) => "1 alarm".into(),
            (BadgeKind::Alarm, count) => format!("{count} alarms"),
            (BadgeKind::Volume, count @ 2..) => format!("{count} × {text}"),
            _ => text,
        };
    }
}
