//! Which environments go with which root, where no project file says. In doubt, an environment goes with none.

use std::cmp::Reverse;
use std::rc::Rc;

use super::links::{Links, folder};
use crate::dialect::Dialect;
use crate::dialect::aws::samconfig::is_samconfig;
use crate::environment::Environment;
use crate::project::{self, Deployment};
use crate::sorting::Sorting;
use crate::source::{File, FileId, HashSet, Text, file_name};
use crate::yaml::outline::{Outline, ROOT};

const TRIPLEO_TYPE: &str = "OS::TripleO::";
/// An environment with one of these in its name is meant to be applied under the others.
const BASE_WORDS: [&str; 6] = ["base", "common", "shared", "defaults", "global", "globals"];

struct Root<'a> {
    path: &'a str,
    dialect: Dialect,
    parameters: HashSet<String>,
    /// Its own, and those of the templates that it names.
    all_parameters: HashSet<String>,
    types: HashSet<&'a str>,
    fits: Vec<Fit<'a>>,
}

#[derive(Clone, Copy)]
struct Fit<'a> {
    path: &'a str,
    /// How many of the root's types it maps.
    types: usize,
    has_parameters: bool,
}

/// What an environment has to give.
struct Offer<'a> {
    path: &'a str,
    dialect: Dialect,
    parameters: Vec<Text>,
    defaults: Vec<Text>,
    types: Vec<&'a str>,
}

/// `named` are the files that a project file has placed already.
pub(super) fn deployments(
    links: &Links,
    roots: &[&str],
    environments: &[&str],
    named: &HashSet<&str>,
) -> Vec<Deployment> {
    let mut deployments = Vec::new();
    let mut roots = roots.to_vec();
    let mut environments = environments.to_vec();
    // In a TripleO tree, all but the overcloud is meant to be nested in it, or applied on top of its registry.
    for (root, registry) in tripleo_trees(links) {
        if roots.contains(&root) {
            deployments.push(Deployment::of_root(root, &[registry]));
        }
        roots.retain(|path| !path.starts_with(folder(root)));
        environments.retain(|path| !path.starts_with(folder(root)));
    }
    if environments.is_empty() {
        deployments.extend(roots.iter().map(|root| Deployment::of_root(root, &[])));
        return deployments;
    }
    // A root that is named competes for environments, lest a stranger get those that are meant for it.
    let rivals = links.templates.iter().filter(|path| named.contains(**path));
    let mut candidates = Vec::from_iter(roots.iter().chain(rivals).map(|path| Root::read(links, path)));
    for path in environments {
        give(&Offer::read(path, &links.files[path]), &mut candidates);
    }
    deployments.extend(candidates[..roots.len()].iter().flat_map(Root::deployments));
    deployments
}

fn mapped_types(text: &str) -> impl Iterator<Item = &str> {
    project::entries(text).map(|(key, _)| key).filter(|key| key.contains("::"))
}

/// Each overcloud with its registry: the pair in one folder that share the most of TripleO's types.
fn tripleo_trees<'a>(links: &Links<'a>) -> Vec<(&'a str, &'a str)> {
    let is_tripleo = |path: &&str| links.files[*path].contains(TRIPLEO_TYPE);
    let roots = Vec::from_iter(links.roots().into_iter().filter(is_tripleo));
    let mut pairs = Vec::new();
    for registry in links.environments.iter().copied().filter(is_tripleo) {
        let mapped: HashSet<&str> = mapped_types(&links.files[registry]).collect();
        for root in roots.iter().filter(|root| folder(root) == folder(registry)) {
            let used: HashSet<&str> = project::types_used(&links.files[*root]).collect();
            pairs.push((folder(root), Reverse(used.intersection(&mapped).count()), *root, registry));
        }
    }
    pairs.order();
    let mut trees: Vec<(&str, &str)> = Vec::new();
    for (_, Reverse(shared), root, registry) in pairs {
        if shared > 0 && !trees.iter().any(|(outer, _)| root.starts_with(folder(outer))) {
            trees.push((root, registry));
        }
    }
    trees
}

/// A registry goes to each of the nearest roots that it fits. Values go to one root, or to none.
fn give<'a>(offer: &Offer<'a>, roots: &mut [Root<'a>]) {
    let mut takers = Vec::from_iter(roots.iter_mut().filter(|root| offer.fits(root)));
    let rank = |root: &Root| {
        let nearness = shared_folders(root.path, offer.path);
        if offer.parameters.is_empty() && offer.types_of(root) > 0 {
            return (nearness, Reverse(0), 0, 0);
        }
        (nearness, Reverse(root.path.matches('/').count()), offer.names_of(root), offer.likeness(root))
    };
    let best = takers.iter().map(|root| rank(root)).max();
    takers.retain(|root| Some(rank(root)) == best);
    let is_registry = offer.parameters.is_empty() && takers.iter().all(|root| offer.types_of(root) > 0);
    if takers.len() == 1 || is_registry {
        for root in takers {
            let has_parameters = !offer.parameters.is_empty();
            root.fits.push(Fit { path: offer.path, types: offer.types_of(root), has_parameters });
        }
    }
}

fn is_base(path: &str) -> bool {
    file_name(path).split(['-', '_', '.']).any(|word| BASE_WORDS.contains(&word))
}

fn shared_folders(first: &str, second: &str) -> usize {
    let pairs = folder(first).split_terminator('/').zip(folder(second).split_terminator('/'));
    pairs.take_while(|(one, other)| one == other).count()
}

fn declared(text: &Text) -> Vec<String> {
    let outline = Outline::read(text);
    let sections = outline.children(ROOT).filter(|section| outline.key(*section).eq_ignore_ascii_case("parameters"));
    sections.flat_map(|section| outline.children(section)).map(|part| outline.key(part).to_owned()).collect()
}

impl<'a> Root<'a> {
    fn read(links: &Links<'a>, path: &'a str) -> Self {
        let text = &links.files[path];
        let is_heat = text.contains("heat_template_version") || text.contains("HeatTemplateFormatVersion");
        let mut root = Self {
            path,
            dialect: if is_heat { Dialect::Heat } else { Dialect::Aws },
            parameters: declared(text).into_iter().collect(),
            all_parameters: HashSet::default(),
            types: HashSet::default(),
            fits: Vec::new(),
        };
        if is_heat {
            let mut tree = HashSet::default();
            links.reach(vec![path.into()], &mut tree);
            for text in tree.iter().filter_map(|path| links.files.get(path)) {
                root.all_parameters.extend(declared(text));
                root.types.extend(project::types_used(text));
            }
        }
        root
    }

    /// The registry that maps the most, and then any base, go under each file of values. Rivals are deployments of
    /// their own.
    fn deployments(&self) -> Vec<Deployment> {
        let most = self.fits.iter().map(|fit| fit.types).max().unwrap_or(0);
        let best = Vec::from_iter(self.fits.iter().filter(|fit| fit.types == most));
        let mut base = match best[..] {
            [only] if most > 0 && !only.has_parameters => vec![only.path],
            _ => Vec::new(),
        };
        for fit in &self.fits {
            if self.dialect == Dialect::Heat && is_base(fit.path) && !base.contains(&fit.path) {
                base.push(fit.path);
            }
        }
        let mut deployments = Vec::new();
        for fit in self.fits.iter().filter(|fit| !base.contains(&fit.path)) {
            if fit.has_parameters || fit.types == 0 || fit.types == most {
                deployments.push(Deployment::of_root(self.path, &[&base[..], &[fit.path]].concat()));
            }
        }
        if deployments.is_empty() {
            deployments.push(Deployment::of_root(self.path, &base));
        }
        deployments
    }
}

impl<'a> Offer<'a> {
    fn read(path: &'a str, text: &'a Text) -> Self {
        let is_heat = !is_samconfig(path, text)
            && ["parameters", "parameter_defaults", "resource_registry"].iter().any(|key| text.contains(key))
            && !project::AWS_VALUE_KEYS.iter().any(|key| text.contains(key));
        let dialect = if is_heat { Dialect::Heat } else { Dialect::Aws };
        let file = Rc::new(File::new(FileId::default(), path.into(), text.clone()));
        let environment = Environment::read(&[file], dialect, None, &|_, node| node.clone());
        let parameters = environment.parameters.keys().chain(environment.empty_parameters.keys());
        Self {
            path,
            dialect,
            parameters: parameters.filter(|name| !name.contains("::")).cloned().collect(),
            defaults: environment.defaults.keys().cloned().collect(),
            types: if text.contains("resource_registry") { mapped_types(text).collect() } else { Vec::new() },
        }
    }

    fn types_of(&self, root: &Root) -> usize {
        self.types.iter().filter(|name| root.types.contains(**name)).count()
    }

    /// How many of its names the root takes.
    fn names_of(&self, root: &Root) -> usize {
        let parameters = self.parameters.iter().filter(|name| root.parameters.contains(&***name));
        parameters.count() + self.defaults.iter().filter(|name| root.all_parameters.contains(&***name)).count()
    }

    /// The length of the root's name, if this lies beside it and is named after it, as `web-env.yaml` is.
    fn likeness(&self, root: &Root) -> usize {
        let stem = file_name(root.path).split('.').next().unwrap_or_default();
        let name = file_name(self.path);
        let is_named_after = name.strip_prefix(stem).is_some_and(|rest| rest.starts_with(['-', '_', '.']))
            || (name.starts_with("samconfig") && stem == "template");
        if is_named_after && folder(self.path) == folder(root.path) { stem.len() } else { 0 }
    }

    fn fits(&self, root: &Root) -> bool {
        if self.dialect != root.dialect {
            return false;
        }
        if self.likeness(root) > 0 || (self.parameters.is_empty() && self.types_of(root) > 0) {
            return true;
        }
        // Unrelated templates have many parameters' names in common, so values must lie near.
        let depth = |path: &str| path.matches('/').count();
        if shared_folders(root.path, self.path) + 1 < depth(root.path).min(depth(self.path)) {
            return false;
        }
        let taken = self.names_of(root);
        taken > 0 && taken * 2 >= self.parameters.len() + self.defaults.len()
    }
}
