//! How a card says what is inside it, or what to add to see that.

use crate::cdk::created_resources;
use crate::dialect::GroupKind;
use crate::eval::{Nested, Placeholder, ResourceState, Stack};
use crate::graph::Edge;
use crate::scene::text::{count, grouped};
use crate::scene::{Badge, Node, Note, Opening, Shape, ViewOptions};
use crate::source::{HashMap, HashSet, Text, is_url};
use crate::template::{Field, Item};

/// What keeps nested stacks from being shown.
#[derive(Default)]
pub(in crate::scene) struct Gaps {
    files: HashSet<Text>,
    types: HashSet<Text>,
}

impl Gaps {
    pub fn note(&mut self, state: &ResourceState) {
        match &state.nested {
            Nested::Placeholder(Placeholder::MissingFile(path)) => _ = self.files.insert(path.clone()),
            Nested::Placeholder(Placeholder::UnmappedType) => _ = self.types.insert(state.resolved_type.clone()),
            _ => {}
        }
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        let named = |names: &HashSet<Text>, noun: &str| {
            let first = names.iter().next()?;
            Some(if names.len() == 1 { first.to_string() } else { count(names.len(), noun) })
        };
        let files = named(&self.files, "missing template").map(|files| format!("Add {files} to see inside."));
        let types = named(&self.types, "custom type")
            .map(|types| format!("Add an environment that maps {types} to see inside."));
        files.into_iter().chain(types)
    }
}

/// "Open all stacks" opens only the first member of a group whose members have one definition.
pub(super) fn is_open(options: &ViewOptions, holder: &Stack, resource: usize, id: &String) -> bool {
    let is_repeat = resource > 0 && holder.group.is_some_and(|group| !matches!(group.kind, GroupKind::Chain));
    (options.opens_all && !is_repeat) != options.open.contains(id)
}

/// The nodes in an open stack that read each of its parameters.
pub(super) struct ParameterUsers<'a>(HashMap<&'a str, Vec<usize>>);

impl<'a> ParameterUsers<'a> {
    pub fn of(stack: &'a Stack, node_of: &[Option<usize>]) -> Self {
        let mut users: HashMap<&str, Vec<usize>> = HashMap::default();
        for (reference, state) in stack.template.references.iter().zip(&stack.references) {
            if let (Some(parameter @ Item::Parameter(_)), Item::Resource(user)) = (state.target, reference.site.owner) {
                users.entry(&stack.template.declaration(parameter).name).or_default().extend(node_of[user]);
            }
        }
        Self(users)
    }

    /// Those that read what an edge of the `holder` passes in.
    pub fn of_edge(&self, holder: &Stack, edge: &Edge) -> Vec<usize> {
        let mut users = Vec::new();
        for reference in edge.reasons.iter().filter_map(|reason| reason.reference) {
            let site = &holder.template.references[reference].site;
            let path = site.path.strip_prefix("Parameters.").unwrap_or(&site.path);
            if site.field == Field::Properties {
                users.extend(path.split(['.', '[']).next().and_then(|key| self.0.get(key)).into_iter().flatten());
            }
        }
        users
    }
}

pub(super) fn partial_group(stack: &Stack) -> Option<String> {
    let size = stack.group.map(|group| group.size).filter(|size| *size > stack.resources.len())?;
    Some(format!("The first {} of {} are shown.", stack.resources.len(), count(size, "member")))
}

pub(super) fn describe(node: &mut Node, state: &ResourceState, open: bool) {
    let (text, opening, note) = match &state.nested {
        Nested::None => return,
        Nested::Stack(inner) => {
            let held = created_resources(&inner.template);
            let (text, contents) = match inner.group {
                Some(group) if open && group.size > held => {
                    (format!("{held} of {}", grouped(group.size)), count(group.size, "member"))
                }
                Some(group) => (format!("× {}", grouped(group.size)), count(group.size, "member")),
                None => {
                    (count(held, "resource"), format!("{} in {}", count(held, "resource"), inner.template.file.path))
                }
            };
            node.notes.push(Note::new("Holds", contents));
            if open {
                node.card.shape = Shape::Frame;
            }
            if held > 0 || inner.group.is_some() {
                let closed = if held > 0 { Opening::Closed } else { Opening::Notice };
                node.card.badge = Some(Badge { text, opening: if open { Opening::Open } else { closed } });
            }
            return;
        }
        Nested::Placeholder(Placeholder::MissingFile(path)) => {
            let verb = if is_url(path) { "Fetch" } else { "Add" };
            let badge = format!("{} {}", verb.to_lowercase(), path.rsplit('/').next().unwrap_or(path));
            (badge, Opening::Notice, format!("{verb} {path} to see inside"))
        }
        Nested::Placeholder(Placeholder::UnmappedType) => {
            let advice = "Add an environment whose resource_registry maps this type";
            ("unmapped".to_owned(), Opening::Notice, advice.to_owned())
        }
        Nested::Placeholder(Placeholder::Unreadable(path)) => {
            ("unreadable".to_owned(), Opening::Notice, format!("Mend {path} to see inside"))
        }
        Nested::Placeholder(Placeholder::Undecided) => (
            "size unknown".to_owned(),
            Opening::Notice,
            "Give values to the parameters that set its size and type".to_owned(),
        ),
        Nested::Placeholder(Placeholder::Refused) => {
            ("not opened".to_owned(), Opening::Notice, "It contains itself, or is past a limit".to_owned())
        }
    };
    node.card.badge.get_or_insert(Badge { text, opening });
    node.notes.push(Note::new("Inside", note));
}
