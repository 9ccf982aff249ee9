//! Every instance of every stack, and the enabled resources in them, in flat lists.

use super::rules::{CLOSED_STACK, NO_RULE, OPEN_STACK, Role, Rule};
use crate::analysis::Analysis;
use crate::dialect::GroupKind;
use crate::eval::{Nested, Placeholder, ResourceState, Stack};
use crate::limits;
use crate::source::{HashMap, Text};
use crate::template::Item;
use crate::trace::{Kind, Selection};
use crate::value::Truth;

pub(super) struct Tree<'a> {
    pub analysis: &'a Analysis,
    pub scopes: Vec<Scope<'a>>,
    pub nodes: Vec<Node>,
    /// The first instance of each stack, by the stack's id.
    pub scope_of: HashMap<u64, usize>,
    /// By the first of its holders, its name and its type: the first node that is alike.
    firsts: HashMap<(usize, Text, Text), usize>,
}

/// One instance of a stack.
pub(super) struct Scope<'a> {
    pub stack: &'a Stack,
    pub holder: Option<usize>,
    pub path: Vec<String>,
    /// For each of the template's resources, unless it is off.
    pub nodes: Vec<Option<usize>>,
    /// The joined stack that it is part of, unless it is under the root.
    pub exporter: Option<usize>,
}

/// One instance of a resource.
pub(super) struct Node {
    pub scope: usize,
    pub index: usize,
    pub rule: &'static Rule,
    pub type_name: Text,
    pub inner: Option<usize>,
    pub is_undecided: bool,
    /// The same resource in the first member of the groups around it: itself, outside groups.
    pub first: usize,
    /// How many resources it stands for. More than one in the last member that is read of a large group.
    pub copies: usize,
    /// It is a group whose members are not known, and stands for them.
    pub stands_for_members: bool,
}

impl<'a> Tree<'a> {
    pub fn of(analysis: &'a Analysis, root: &'a Stack) -> Self {
        let mut tree = Self {
            analysis,
            scopes: Vec::new(),
            nodes: Vec::new(),
            scope_of: HashMap::default(),
            firsts: HashMap::default(),
        };
        tree.add_scope(root, None, None);
        tree.add_exporters();
        tree
    }

    pub fn add_scope(&mut self, stack: &'a Stack, holder: Option<usize>, exporter: Option<usize>) -> usize {
        let scope = self.scopes.len();
        let path = holder.map(|holder| self.selection(holder).inner_stack()).unwrap_or_default();
        self.scopes.push(Scope { stack, holder, path, nodes: vec![None; stack.resources.len()], exporter });
        self.scope_of.entry(stack.id).or_insert(scope);
        for (index, state) in stack.resources.iter().enumerate() {
            if !state.enabled.possible() {
                continue;
            }
            let node = self.add_node(scope, index, state);
            if let Some(inner) = state.nested.stack()
                && std::ptr::eq(self.nodes[node].rule, &OPEN_STACK)
            {
                self.nodes[node].inner = Some(self.add_scope(inner, Some(node), exporter));
            }
        }
        scope
    }

    fn add_node(&mut self, scope: usize, index: usize, state: &ResourceState) -> usize {
        let node = self.nodes.len();
        let Scope { stack, holder, .. } = self.scopes[scope];
        let member_type = unknown_members_type(state);
        let type_name = member_type.clone().unwrap_or_else(|| state.resolved_type.clone());
        let rule = match (Rule::of(&type_name), &state.nested) {
            (Some(rule), _) if rule.role == Role::LeftOut => rule,
            (_, Nested::Stack(_)) if member_type.is_none() && node < limits::ARCHITECTURE_RESOURCES => &OPEN_STACK,
            (Some(rule), _) => rule,
            (None, Nested::None | Nested::Placeholder(Placeholder::UnmappedType)) => &NO_RULE,
            (None, _) => &CLOSED_STACK,
        };
        let around = holder.map(|holder| &self.nodes[holder]);
        let mut copies = around.map_or(1, |holder| holder.copies);
        let mut name = stack.template.resources[index].declaration.name.clone();
        if let Some(group) = stack.group.filter(|group| group.kind != GroupKind::Chain) {
            name = Text::default();
            if index + 1 == stack.resources.len() {
                copies = copies.saturating_mul(group.size.saturating_sub(index));
            }
        }
        let is_undecided = state.enabled != Truth::True || around.is_some_and(|holder| holder.is_undecided);
        let first = match around {
            Some(holder) => *self.firsts.entry((holder.first, name, type_name.clone())).or_insert(node),
            None => node,
        };
        let stands_for_members = member_type.is_some();
        self.nodes.push(Node {
            scope,
            index,
            rule,
            type_name,
            inner: None,
            is_undecided,
            first,
            copies,
            stands_for_members,
        });
        self.scopes[scope].nodes[index] = Some(node);
        node
    }

    pub fn scope(&self, node: usize) -> &Scope<'a> {
        &self.scopes[self.nodes[node].scope]
    }

    pub fn state(&self, node: usize) -> &'a ResourceState {
        &self.scope(node).stack.resources[self.nodes[node].index]
    }

    /// The resource of this name in a scope, unless it is off.
    pub fn find(&self, scope: usize, name: &str) -> Option<usize> {
        let scope = &self.scopes[scope];
        scope.nodes[scope.stack.template.resources.get_index_of(name)?]
    }

    pub fn selection(&self, node: usize) -> Selection {
        let scope = self.scope(node);
        let name = scope.stack.template.resources[self.nodes[node].index].declaration.name.to_string();
        Selection { kind: Kind::Resource, stack: scope.path.clone(), name }
    }

    /// The name of the condition that it is under.
    pub fn condition(&self, node: usize) -> Option<&'a str> {
        let resource = &self.scope(node).stack.template.resources[self.nodes[node].index];
        resource.condition()?.as_call()?.arguments.as_str()
    }

    /// Its own name or, for a group's member, the group's.
    pub fn title(&self, node: usize) -> String {
        let scope = self.scope(node);
        match scope.holder {
            Some(holder) if scope.stack.group.is_some_and(|group| group.kind != GroupKind::Chain) => self.title(holder),
            _ => scope.stack.title(Item::Resource(self.nodes[node].index)).to_string(),
        }
    }

    /// The resources that hold it, the innermost first.
    pub fn holders(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.scope(node).holder, |holder| self.scope(*holder).holder)
    }
}

/// The type of the members of a group whose size is not known, or that scales up from none.
fn unknown_members_type(state: &ResourceState) -> Option<Text> {
    let kind = GroupKind::of(&state.resolved_type)?;
    match &state.nested {
        Nested::Placeholder(_) => {}
        Nested::Stack(members) if kind == GroupKind::Scaling && members.resources.is_empty() => {}
        _ => return None,
    }
    let key = kind.member_properties_path().first()?;
    state.properties.get(key)?.get("type")?.as_text().cloned()
}
