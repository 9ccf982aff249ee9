//! The deployments that options choose for `--git`, in place of those that the change reaches.

use std::path::Path;

use super::Diff;
use super::pairing::Pair;
use super::revision::Revision;
use crate::cli::input;
use crate::project::Deployment;
use crate::repository::{Found, Standing};
use crate::source::{HashSet, resolve_path};

impl Diff {
    pub(super) fn chooses(&self) -> bool {
        self.inputs.deployment.is_some() || self.root.is_some() || self.names_files()
    }

    fn names_files(&self) -> bool {
        !self.inputs.environments.is_empty() || self.inputs.jinja.paths().next().is_some()
    }

    pub(super) fn choose(&self, mut pairs: Vec<Pair>, revisions: &mut [Revision; 2]) -> Result<Vec<Pair>, String> {
        if let Some(name) = &self.inputs.deployment {
            pairs.retain(|pair| pair.sides().any(|found| found.deployment.name == *name));
            if pairs.is_empty() {
                return Err(format!("neither version has a deployment named `{name}`"));
            }
        }
        let root = match &self.root {
            Some(path) => inside(path, &revisions[1])?,
            None if self.inputs.deployment.is_some() => {
                pairs[0].sides().map(|found| found.deployment.root.clone()).next().unwrap_or_default()
            }
            None => only_root(&pairs)?,
        };
        pairs.retain(|pair| pair.sides().any(|found| found.deployment.root == root));
        // Environments that the user names take the place of those that were found to fit.
        if pairs.is_empty() || (self.inputs.deployment.is_none() && !self.inputs.environments.is_empty()) {
            let old_root =
                pairs.iter().find_map(|pair| pair.old.as_ref()).map_or(&root, |found| &found.deployment.root);
            let new_root =
                pairs.iter().find_map(|pair| pair.new.as_ref()).map_or(&root, |found| &found.deployment.root);
            let pair = Pair { old: alone(old_root, &mut revisions[0]), new: alone(new_root, &mut revisions[1]) };
            if pair.sides().next().is_none() {
                return Err(format!("neither version has `{root}`"));
            }
            pairs = vec![pair];
        }
        for pair in &mut pairs {
            for (side, found) in [&mut pair.old, &mut pair.new].into_iter().enumerate() {
                if let Some(found) = found {
                    self.add_files(&mut found.deployment, side, revisions)?;
                }
            }
        }
        Ok(pairs)
    }

    fn add_files(&self, deployment: &mut Deployment, side: usize, revisions: &mut [Revision; 2]) -> Result<(), String> {
        for path in &self.inputs.environments {
            deployment.environments.extend(named_file(path, side, revisions)?);
        }
        if let Some(path) = &self.inputs.jinja.roles_file {
            deployment.roles = named_file(path, side, revisions)?;
        }
        if let Some(path) = &self.inputs.jinja.networks_file {
            deployment.networks = named_file(path, side, revisions)?;
        }
        Ok(())
    }
}

fn only_root(pairs: &[Pair]) -> Result<String, String> {
    let whole = pairs.iter().filter_map(|pair| pair.sides().next()).filter(|found| found.standing != Standing::Part);
    let roots = HashSet::from_iter(whole.map(|found| &found.deployment.root));
    match Vec::from_iter(roots)[..] {
        [root] => Ok(root.clone()),
        _ => Err("say with --root which template the files of -e, -r and -n are for".into()),
    }
}

fn alone(root: &str, revision: &mut Revision) -> Option<Found> {
    if !revision.has(root) {
        return None;
    }
    Some(Found { deployment: Deployment::of_root(root, &[]), standing: Standing::Root, files: HashSet::default() })
}

/// Each version has its own copy, if it has one. A file that git does not have is read from disk, for both.
fn named_file(path: &Path, side: usize, revisions: &mut [Revision; 2]) -> Result<Option<String>, String> {
    let name = inside(path, &revisions[side]).unwrap_or_else(|_| input::workspace_name(path));
    let is_in_git = revisions.each_mut().map(|revision| revision.has(&name));
    if is_in_git == [false, false] {
        revisions[side].snapshot.boundary.check_named(path)?;
        let text = input::read(path)?;
        for revision in revisions {
            revision.analyzer.files.set(&name, &text);
        }
    } else if !is_in_git[side] {
        return Ok(None);
    }
    Ok(Some(name))
}

/// A path from the current folder as one from the top of the repository. It need not exist on disk.
fn inside(path: &Path, revision: &Revision) -> Result<String, String> {
    let real =
        |folder: &Path| folder.canonicalize().map_err(|error| format!("cannot use {}: {error}", folder.display()));
    let top = input::with_slashes(&real(&revision.snapshot.top)?.join(""));
    let whole = resolve_path("", &input::with_slashes(&real(Path::new("."))?.join(path)));
    match whole.strip_prefix(&resolve_path("", &top)).and_then(|rest| rest.strip_prefix('/')) {
        Some(name) if !input::is_stream(path) => Ok(name.into()),
        _ => Err(format!("{} is outside the repository", path.display())),
    }
}
