//! The workspace's environments that map a stack's types, with those that map the same ones as alternatives.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::eval::{Nested, Placeholder, Stack};
use crate::project::FileKind;
use crate::service::{Query, Service};
use crate::sorting::Sorting;
use crate::source::{File, FileId, HashMap, Text};
use crate::template::Item;
use crate::trace::{self, Selection};

type Names = BTreeSet<Text>;

/// Environments of which a stack would use one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// The stack's types that they map or, if any of those is not mapped now, only such.
    pub types: Vec<Text>,
    pub is_unmapped: bool,
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    pub path: Text,
    pub in_use: bool,
}

impl Choice {
    /// The environments in use once `path` has taken the place of its alternatives.
    pub fn with(&self, path: &str, in_use: &[String]) -> Vec<String> {
        let is_rival = |used: &String| self.alternatives.iter().any(|alternative| *alternative.path == **used);
        let place = in_use.iter().position(is_rival).unwrap_or(in_use.len());
        let mut environments: Vec<String> = in_use.iter().filter(|used| !is_rival(used)).cloned().collect();
        environments.insert(place, path.to_owned());
        environments
    }
}

/// The choices that would map an unmapped type, and those between an environment in use and others. With a resource,
/// only for its type.
#[derive(Serialize, Deserialize)]
pub struct GetChoices(pub Option<Selection>);

impl Query for GetChoices {
    type Answer = Vec<Choice>;

    fn answer(self, service: &mut Service) -> Vec<Choice> {
        let analysis = service.shown();
        let mut types = Types::default();
        match self.0 {
            None => analysis.root.iter().for_each(|root| types.add_tree(root)),
            Some(selection) => {
                if let Some((stack, Item::Resource(index))) = selection.resolve(&analysis) {
                    types.add(stack, index);
                }
            }
        }
        let mut choices = choices(service, &types);
        choices.retain(|choice| {
            let is_made = choice.alternatives.iter().any(|alternative| alternative.in_use);
            choice.is_unmapped || (is_made && choice.alternatives.len() > 1)
        });
        choices
    }
}

/// The choices that would map an unmapped type in the stack at `path`, or below it.
pub(super) fn open_choices(service: &mut Service, path: &[String]) -> Vec<Choice> {
    let analysis = service.shown();
    let mut types = Types::default();
    analysis.stack_at(path).into_iter().for_each(|stack| types.add_tree(stack));
    if types.unmapped.is_empty() {
        return Vec::new();
    }
    let mut choices = choices(service, &types);
    choices.retain(|choice| choice.is_unmapped);
    choices
}

#[derive(Default)]
struct Types {
    mapped: Names,
    unmapped: Names,
}

impl Types {
    fn add_tree(&mut self, top: &Rc<Stack>) {
        for (_, stack) in trace::distinct_stacks(top) {
            (0..stack.resources.len()).for_each(|index| self.add(stack, index));
        }
    }

    fn add(&mut self, stack: &Stack, resource: usize) {
        let state = &stack.resources[resource];
        if matches!(state.nested, Nested::Placeholder(Placeholder::UnmappedType)) {
            self.unmapped.insert(state.resolved_type.clone());
        } else if !state.mapped_by.is_empty() {
            self.mapped.insert(stack.template.resources[resource].type_name.clone());
        }
    }
}

/// The names that each file's `resource_registry` maps, kept until the file changes.
#[derive(Default)]
pub(in crate::service) struct Registries(HashMap<FileId, (Rc<File>, Rc<Names>)>);

impl Registries {
    fn of(&mut self, file: &Rc<File>) -> Rc<Names> {
        if let Some((seen, names)) = self.0.get(&file.id)
            && Rc::ptr_eq(seen, file)
        {
            return names.clone();
        }
        let mut names = Names::new();
        if file.text.contains("resource_registry") && FileKind::of(&file.path, &file.text) == FileKind::Environment {
            let environment =
                Environment::read(std::slice::from_ref(file), Dialect::Heat, None, &|_, node| node.clone());
            names.extend(environment.registry.mappings().map(|(name, _)| name.clone()));
        }
        let names = Rc::new(names);
        self.0.insert(file.id, (file.clone(), names.clone()));
        names
    }
}

/// Those of the `types` that a registry with these `names` maps.
fn matching<'t>(names: &Names, types: &'t Names) -> Vec<&'t Text> {
    let mut found = Vec::new();
    for name in names {
        match name.strip_suffix('*') {
            Some(prefix) => found.extend(types.iter().filter(|type_name| type_name.starts_with(prefix))),
            None => found.extend(types.get(name)),
        }
    }
    found
}

/// Of the names that either maps, the share that both do.
fn likeness(a: &Names, b: &Names) -> f64 {
    let shared = a.intersection(b).count();
    shared as f64 / (a.len() + b.len() - shared) as f64
}

struct Mapper {
    alternative: Alternative,
    names: Rc<Names>,
}

/// Those that map the most unmapped types come first.
fn choices(service: &mut Service, types: &Types) -> Vec<Choice> {
    if types.mapped.is_empty() && types.unmapped.is_empty() {
        return Vec::new();
    }
    let analysis = service.shown();
    let mut files: Vec<&Rc<File>> = analysis.files.iter().collect();
    files.order_by_key(|file| &file.path);
    let mut mappers = Vec::new();
    for file in files {
        let names = service.registries.of(file);
        if matching(&names, &types.unmapped).is_empty() && matching(&names, &types.mapped).is_empty() {
            continue;
        }
        let in_use = service.request().environments.iter().any(|used| **used == *file.path);
        mappers.push(Mapper { alternative: Alternative { path: file.path.clone(), in_use }, names });
    }
    let mut choices: Vec<Choice> = alternatives(mappers).into_iter().map(|group| choice(group, types)).collect();
    choices.order_by_key(|choice| Reverse(if choice.is_unmapped { choice.types.len() } else { 0 }));
    choices
}

/// Alternatives have most of their names in common. Half is enough only for those that would otherwise stand alone.
fn alternatives(mappers: Vec<Mapper>) -> Vec<Vec<Mapper>> {
    let (alone, mut groups): (Vec<_>, Vec<_>) =
        grouped(mappers, |share| share > 0.5).into_iter().partition(|group| group.len() == 1);
    groups.extend(grouped(alone.into_iter().flatten().collect(), |share| share >= 0.5));
    groups
}

fn grouped(mappers: Vec<Mapper>, is_enough: fn(f64) -> bool) -> Vec<Vec<Mapper>> {
    let mut groups: Vec<Vec<Mapper>> = Vec::new();
    for mapper in mappers {
        let is_like = |other: &Mapper| is_enough(likeness(&other.names, &mapper.names));
        match groups.iter_mut().find(|group| group.iter().all(is_like)) {
            Some(group) => group.push(mapper),
            None => groups.push(vec![mapper]),
        }
    }
    groups
}

fn choice(group: Vec<Mapper>, types: &Types) -> Choice {
    let mapped_by_group =
        |types: &Names| -> Names { group.iter().flat_map(|mapper| matching(&mapper.names, types)).cloned().collect() };
    // Once one is in use, what only its alternatives map is no reason to ask again.
    let is_made = group.iter().any(|mapper| mapper.alternative.in_use);
    let unmapped = mapped_by_group(&types.unmapped);
    let mapped = mapped_by_group(&types.mapped);
    let is_unmapped = !is_made && !unmapped.is_empty();
    Choice {
        types: if is_unmapped { Vec::from_iter(unmapped) } else { mapped.union(&unmapped).cloned().collect() },
        is_unmapped,
        alternatives: group.into_iter().map(|mapper| mapper.alternative).collect(),
    }
}
