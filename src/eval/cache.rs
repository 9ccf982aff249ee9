//! What lasts from one evaluation of a tree to the next: the stacks that no change has reached.

use std::rc::Rc;

use super::{Imported, Stack};
use crate::environment::{Assignments, Environment, Scope};
use crate::parsing::Fetch;
use crate::secrets::{Answers, Secrets};
use crate::source::{File, HashMap, HashSet, Named, Text};
use crate::template::Template;
use crate::value::Value;

#[derive(Default)]
pub struct Cache {
    stacks: HashMap<Key, Kept>,
    environment: Rc<Environment>,
    pseudo_parameters: Named<Value>,
    secrets: Rc<Secrets>,
    pub(super) imported: Rc<Imported>,
}

/// Everything that a nested stack's evaluation depends on, besides files and the environment.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// The template's address. The entry keeps the template alive, so no other can take it.
    pub template: usize,
    /// For a group: the index of its resource in that template.
    pub group: Option<usize>,
    /// Listed, so that each is hashed.
    pub values: Vec<(Text, Value)>,
    pub facade: Option<Value>,
    pub scope: Scope,
    pub told: Option<Rc<Answers>>,
    pub told_size: Option<usize>,
}

pub(super) struct Kept {
    pub stack: Rc<Stack>,
    pub template: Rc<Template>,
    /// The paths that this stack itself asked for, and what it got.
    pub files: Vec<(Text, Option<Rc<File>>)>,
    /// Cut short by a limit or by recursion, which depends on where it stands: good for this run only.
    pub partial: bool,
}

impl Cache {
    /// Sets what imports give from now on. Returns whether that differs from before, which outdates every stack.
    pub fn use_imported(&mut self, imported: Imported) -> bool {
        if *self.imported == imported {
            return false;
        }
        self.imported = Rc::new(imported);
        self.stacks.clear();
        true
    }

    /// Drops the stacks whose files are now sealed in another way.
    pub(super) fn use_secrets(&mut self, secrets: &Rc<Secrets>) {
        let before = std::mem::replace(&mut self.secrets, secrets.clone());
        let mut verdicts = HashMap::default();
        let mut is_alike = |file: &File| *verdicts.entry(file.id).or_insert_with(|| secrets.seals_alike(&before, file));
        self.stacks.retain(|_, kept| {
            is_alike(&kept.template.file) && kept.files.iter().flat_map(|(_, file)| file).all(|file| is_alike(file))
        });
    }

    pub(super) fn stack(&self, key: &Key) -> Option<&Kept> {
        self.stacks.get(key)
    }

    pub(super) fn keep(&mut self, key: Key, kept: Kept) {
        self.stacks.insert(key, kept);
    }

    /// Drops every stack that a changed file or environment reaches, directly or through a stack inside it.
    pub(super) fn drop_outdated(
        &mut self,
        fetch: &mut Fetch,
        environment: &Rc<Environment>,
        pseudo_parameters: &Named<Value>,
    ) {
        let before = std::mem::replace(&mut self.environment, environment.clone());
        let same_environment = Rc::ptr_eq(&before, environment);
        if self.pseudo_parameters != *pseudo_parameters
            || (!same_environment && before.registry != environment.registry)
            || (!same_environment && before.empty_defaults != environment.empty_defaults)
        {
            self.pseudo_parameters = pseudo_parameters.clone();
            self.stacks.clear();
        }
        let changed =
            if same_environment { Vec::new() } else { changed_names(&before.defaults, &environment.defaults) };
        let mut is_current =
            |path: &str, seen: Option<&Rc<File>>| fetch(path).as_ref().map(Rc::as_ptr) == seen.map(Rc::as_ptr);
        let mut sound: HashMap<u64, bool> = HashMap::default();
        for Kept { stack, template, files, partial } in self.stacks.values() {
            let same_files = is_current(&template.file.path, Some(&template.file))
                && files.iter().all(|(path, seen)| is_current(path, seen.as_ref()));
            let same_defaults = !changed.iter().any(|name| stack.template.parameters.contains_key(*name));
            sound.insert(stack.id, !partial && same_files && same_defaults);
        }
        let mut verdicts = HashMap::default();
        self.stacks.retain(|_, kept| is_wholly_sound(&kept.stack, &sound, &mut verdicts));
    }

    pub(super) fn keep_only_under(&mut self, root: &Stack) {
        let mut reached = HashSet::default();
        let mut pending = vec![root];
        while let Some(stack) = pending.pop() {
            pending.extend(stack.children().map(|(_, child)| &**child).filter(|child| reached.insert(child.id)));
        }
        self.stacks.retain(|_, kept| reached.contains(&kept.stack.id));
    }
}

fn changed_names<'a>(old: &'a Named<Assignments>, new: &'a Named<Assignments>) -> Vec<&'a Text> {
    old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)).collect()
}

fn is_wholly_sound(stack: &Stack, sound: &HashMap<u64, bool>, verdicts: &mut HashMap<u64, bool>) -> bool {
    if let Some(verdict) = verdicts.get(&stack.id) {
        return *verdict;
    }
    let verdict = sound.get(&stack.id) == Some(&true)
        && stack.children().all(|(_, child)| is_wholly_sound(child, sound, verdicts));
    verdicts.insert(stack.id, verdict);
    verdict
}
