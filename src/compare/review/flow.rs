//! Along which references a change can travel, within and between the stacks that differ.

use std::collections::VecDeque;

use super::Instance;
use crate::compare::model::{Entry, Remark};
use crate::dialect::CFN_STACK_TYPE;
use crate::eval::Stack;
use crate::source::{HashMap, HashSet};
use crate::template::{Field, Item, ReferenceKind, Template};
use crate::trace::Kind;

/// Something in the instance of this index.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Node<'a>(pub usize, pub Element<'a>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Element<'a> {
    /// No kind is the template itself.
    Declaration(Option<Kind>, &'a str),
    Property {
        resource: &'a str,
        key: &'a str,
    },
    /// All that the stack gives to its holder.
    Results,
}

impl<'a> Element<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        Self::Declaration(entry.kind, &entry.names[0])
    }

    fn of_item(template: &'a Template, item: Item) -> Self {
        let kind = match item {
            Item::Parameter(_) => Some(Kind::Parameter),
            Item::Condition(_) => Some(Kind::Condition),
            Item::Resource(_) => Some(Kind::Resource),
            Item::Output(_) => Some(Kind::Output),
            Item::Assertion(_) => None,
        };
        Self::Declaration(kind, &template.declaration(item).name)
    }

    /// The entry itself, and the properties that these of its details are in.
    pub fn all_of(entry: &'a Entry, only_written: bool) -> Vec<Self> {
        let mut parts = vec![Self::of(entry)];
        for detail in entry.details.iter().filter(|detail| detail.is_written || !only_written) {
            if let Some(path) = detail.path.strip_prefix("properties.") {
                parts.push(Self::Property { resource: &entry.names[0], key: first_key(path) });
            }
        }
        parts
    }
}

fn first_key(path: &str) -> &str {
    path.split(['.', '[', ',']).next().unwrap_or_default()
}

#[derive(Default)]
pub(super) struct Flow<'a> {
    next: HashMap<Node<'a>, Vec<Node<'a>>>,
    /// Ways that are tried only for what nothing else reaches.
    loose: HashMap<Node<'a>, Vec<Node<'a>>>,
    changed: HashSet<Node<'a>>,
}

impl<'a> Flow<'a> {
    pub fn of(instances: &[Instance<'a>]) -> Self {
        let mut flow = Self::default();
        let indexes: HashMap<&[String], usize> =
            instances.iter().enumerate().map(|(index, instance)| (instance.path, index)).collect();
        let mut children: Vec<HashMap<&str, usize>> = vec![HashMap::default(); instances.len()];
        for (index, instance) in instances.iter().enumerate() {
            flow.add_entries(index, instance);
            let Some((holder, outer)) = instance.path.split_last() else { continue };
            let Some(&parent) = indexes.get(outer) else { continue };
            children[parent].insert(holder, index);
            flow.add_handover(parent, holder, index, instance);
            if instances[parent].stacks[1].group.is_some() {
                flow.link(Node(index, Element::Results), Node(parent, Element::Results));
            }
        }
        for (index, instance) in instances.iter().enumerate() {
            for stack in instance.stacks {
                flow.add_references(index, stack, &children[index]);
            }
        }
        flow
    }

    fn link(&mut self, from: Node<'a>, to: Node<'a>) {
        self.next.entry(from).or_default().push(to);
    }

    fn link_loosely(&mut self, from: Node<'a>, to: Node<'a>) {
        self.loose.entry(from).or_default().push(to);
    }

    fn add_entries(&mut self, index: usize, instance: &Instance<'a>) {
        self.changed.insert(Node(index, Element::Results));
        let entries = &instance.changes.entries;
        for entry in entries {
            let thing = Node(index, Element::of(entry));
            for part in Element::all_of(entry, false) {
                self.changed.insert(Node(index, part));
            }
            if entry.kind == Some(Kind::Output) || instance.stacks[1].group.is_some() {
                self.link(thing.clone(), Node(index, Element::Results));
            }
            // Any definition may read the template's mappings.
            if let Some(template) = entries.first().filter(|first| first.kind.is_none()) {
                self.link_loosely(Node(index, Element::of(template)), thing);
            }
        }
    }

    fn add_handover(&mut self, parent: usize, holder: &'a str, index: usize, instance: &Instance<'a>) {
        let whole = Node(parent, Element::Declaration(Some(Kind::Resource), holder));
        for entry in &instance.changes.entries {
            let thing = Node(index, Element::of(entry));
            let goes_with_holder = entry.details.iter().any(|detail| detail.remark == Some(Remark::WithHolder));
            if instance.file.is_none() || goes_with_holder {
                self.link(whole.clone(), thing.clone());
            }
            self.link_loosely(whole.clone(), thing);
        }
        for name in instance.stacks[1].template.parameters.keys() {
            let parameter = Node(index, Element::Declaration(Some(Kind::Parameter), name));
            self.link(Node(parent, Element::Property { resource: holder, key: name }), parameter.clone());
            self.link_loosely(whole.clone(), parameter);
        }
    }

    fn add_references(&mut self, index: usize, stack: &'a Stack, children: &HashMap<&str, usize>) {
        let template = &*stack.template;
        for (reference, state) in template.references.iter().zip(&stack.references) {
            let Some(target) = state.target else { continue };
            if !state.taken.possible() || reference.kind == ReferenceKind::DependsOn {
                continue;
            }
            let site = &reference.site;
            let mut reader = Node(index, Element::of_item(template, site.owner));
            if site.field == Field::Properties && !site.path.is_empty() {
                let resource = &template.declaration(site.owner).name;
                let property = Node(index, Element::Property { resource, key: first_key(&site.path) });
                self.link(property.clone(), reader);
                reader = property;
            }
            let read = Node(index, Element::of_item(template, target));
            let inside = match target {
                Item::Resource(holder) => {
                    children.get(&*template.declaration(target).name).map(|child| (holder, *child))
                }
                _ => None,
            };
            let Some((holder, child)) = inside else {
                self.link(read, reader);
                continue;
            };
            let state = &stack.resources[holder];
            let is_plain = state.nested.stack().is_some_and(|inner| inner.group.is_none())
                && &*state.resolved_type != CFN_STACK_TYPE;
            let result = match reference.selectors().first().and_then(|name| name.as_str()) {
                Some(output) if is_plain && !output.starts_with("resource.") => {
                    Element::Declaration(Some(Kind::Output), output)
                }
                _ => Element::Results,
            };
            self.link(Node(child, result), reader.clone());
            self.link_loosely(read, reader);
        }
    }

    /// Gives each node the nearest cause, first through what has changed and then through anything. Nearest first.
    pub fn spread(
        &self,
        seeds: Vec<(Node<'a>, usize)>,
    ) -> indexmap::IndexMap<Node<'a>, usize, foldhash::fast::FixedState> {
        let mut causes = indexmap::IndexMap::default();
        for (node, cause) in seeds {
            causes.entry(node).or_insert(cause);
        }
        for is_loose in [false, true] {
            let mut queue: VecDeque<(Node, usize)> =
                causes.iter().map(|(node, cause)| (node.clone(), *cause)).collect();
            while let Some((node, cause)) = queue.pop_front() {
                let loose = if is_loose { self.loose.get(&node) } else { None };
                for next in self.next.get(&node).into_iter().chain(loose).flatten() {
                    if (is_loose || self.changed.contains(next)) && !causes.contains_key(next) {
                        causes.insert(next.clone(), cause);
                        queue.push_back((next.clone(), cause));
                    }
                }
            }
        }
        causes
    }
}
