//! Which deployment of the old version becomes which of the new one.

use super::git::ChangedFiles;
use super::revision::Revision;
use crate::repository::{Found, Standing};
use crate::service::workspace::likeness::is_version_of;
use crate::source::{HashMap, HashSet};

/// A side is missing if the change adds or removes the deployment.
pub struct Pair {
    pub old: Option<Found>,
    pub new: Option<Found>,
}

impl Pair {
    pub fn sides(&self) -> impl Iterator<Item = &Found> {
        self.new.iter().chain(&self.old)
    }
}

/// What two deployments must share to be one, the surest first.
#[derive(Clone, Copy)]
enum Likeness {
    NameAndRoot,
    Name,
    Files,
    /// Only where a project file names it: without one, other environments make another deployment.
    Root,
}

impl Likeness {
    fn key(self, found: &Found, renames: &HashMap<String, String>) -> Option<Vec<String>> {
        let deployment = &found.deployment;
        let renamed = |path: &String| renames.get(path).unwrap_or(path).clone();
        let root = renamed(&deployment.root);
        match self {
            Self::NameAndRoot | Self::Name if found.standing != Standing::Named => None,
            Self::NameAndRoot => Some(vec![deployment.name.clone(), root]),
            Self::Name => Some(vec![deployment.name.clone()]),
            Self::Files => Some(deployment.environments.iter().map(renamed).chain([root]).collect()),
            Self::Root => Some(vec![root]),
        }
    }
}

/// Every deployment of either version, once.
pub fn all([old, new]: &mut [Revision; 2], changed: &ChangedFiles) -> Vec<Pair> {
    let renames = with_unseen_renames(old, new, changed);
    let mut unpaired = Vec::from_iter(old.repository.deployments.iter().cloned().map(Some));
    let mut pairs =
        Vec::from_iter(new.repository.deployments.iter().map(|found| Pair { old: None, new: Some(found.clone()) }));
    let both = old.repository.deployments.iter().chain(&new.repository.deployments);
    let named = both.filter(|found| found.standing == Standing::Named);
    let named_roots = HashSet::from_iter(named.map(|found| found.deployment.root.clone()));
    for likeness in [Likeness::NameAndRoot, Likeness::Name, Likeness::Files, Likeness::Root] {
        let mut by_key = HashMap::<Vec<String>, Vec<usize>>::default();
        for (index, found) in unpaired.iter().enumerate().rev() {
            if let Some(key) = found.as_ref().and_then(|found| likeness.key(found, &renames)) {
                by_key.entry(key).or_default().push(index);
            }
        }
        for pair in pairs.iter_mut().filter(|pair| pair.old.is_none()) {
            if matches!(likeness, Likeness::Root)
                && !pair.sides().any(|found| named_roots.contains(&found.deployment.root))
            {
                continue;
            }
            let key = pair.new.as_ref().and_then(|found| likeness.key(found, &HashMap::default()));
            if let Some(index) = key.and_then(|key| by_key.get_mut(&key)?.pop()) {
                pair.old = unpaired[index].take();
            }
        }
    }
    pairs.extend(unpaired.into_iter().flatten().map(|found| Pair { old: Some(found), new: None }));

    // Both versions may have the files of what only one finds: a broken template, or an environment that no longer fits.
    let undone = renames.iter().map(|(from, to)| (to.clone(), from.clone())).collect();
    for pair in &mut pairs {
        match (&pair.old, &pair.new) {
            (Some(found), None) => pair.new = same_files_in(new, found, &renames),
            (None, Some(found)) => pair.old = same_files_in(old, found, &undone),
            _ => {}
        }
    }
    pairs
}

fn same_files_in(revision: &mut Revision, found: &Found, renames: &HashMap<String, String>) -> Option<Found> {
    if found.standing == Standing::Named {
        return None;
    }
    let mut copy = found.clone();
    for path in copy.deployment.environments.iter_mut().chain([&mut copy.deployment.root]) {
        if let Some(renamed) = renames.get(path) {
            path.clone_from(renamed);
        }
        if !revision.has(path) {
            return None;
        }
    }
    Some(copy)
}

/// Git sees no rename in a file that is moved but not yet added, or is mostly rewritten too.
fn with_unseen_renames(old: &Revision, new: &Revision, changed: &ChangedFiles) -> HashMap<String, String> {
    /// Each file that goes is held against each that comes.
    const MOST_TRIALS: usize = 10_000;
    let mut renames = changed.renames.clone();
    let only_in = |one: &Revision, other: &Revision| {
        let own = changed.paths.iter().filter(|path| one.documents.contains_key(path.as_str()));
        Vec::from_iter(own.filter(|path| !other.snapshot.entries.contains_key(*path)))
    };
    let mut gone = only_in(old, new);
    let mut come = only_in(new, old);
    gone.retain(|path| !renames.contains_key(*path));
    come.retain(|path| !renames.values().any(|renamed| renamed == *path));
    if gone.len() * come.len() > MOST_TRIALS {
        return renames;
    }
    let is_alike = |before: &str, after: &str| is_version_of(before, after) && is_version_of(after, before);
    for is_same in [|before: &str, after: &str| before == after, is_alike] {
        gone.retain(|from| {
            let found = come.iter().position(|to| is_same(&old.documents[from.as_str()], &new.documents[to.as_str()]));
            let Some(index) = found else { return true };
            renames.insert((*from).clone(), come.remove(index).clone());
            false
        });
    }
    renames
}
