//! Which files a resource may hold, under any of the workspace's environments.

use super::Source;
use super::jinja::{self, may_be_same};
use super::outline::{Outline, Shape};
use super::passing::PROPERTIES;
use crate::analysis::Request;
use crate::environment::{is_built_in, is_template_path};
use crate::eval::{GroupKind, stack_properties};
use crate::source::{HashSet, Text, resolve_path};

pub struct Nesting {
    /// Each source's path, as it is once rendered.
    paths: Vec<String>,
    mappings: Vec<Mapping>,
    /// The sources that the environments in use map types to.
    pub mapped_files: Vec<usize>,
    /// The paths that environments name and the workspace lacks, and whether that one is in use.
    pub gaps: Vec<(String, bool)>,
}

struct Mapping {
    name: Text,
    /// A type's name, or a path in the workspace.
    target: String,
    in_use: bool,
}

#[derive(Default)]
pub struct Held {
    /// Indexes of sources.
    pub files: Vec<usize>,
    /// Whether the type is not written out, so that it may be any file.
    pub is_computed: bool,
    /// The type or path that leads to no file.
    pub missing: Option<String>,
}

impl Nesting {
    pub fn of(sources: &[Source], request: &Request) -> Self {
        let mut mappings = Vec::new();
        for (source, outline) in sources.iter().filter_map(Source::readable) {
            let in_use = request.environments.iter().any(|path| path == source.path);
            for part in outline.values(0, &["resource_registry"]).into_iter().flat_map(|part| outline.within(part)) {
                let (name, target) = (outline.key(part), outline.text(part));
                let target = if is_template_path(target) { resolve_path(source.path, target) } else { target.into() };
                mappings.extend((!name.is_empty() && !target.is_empty()).then(|| Mapping {
                    name: name.into(),
                    target,
                    in_use,
                }));
            }
        }
        let rendered = |source: &Source| {
            let (folder, name) = source.path.split_at(source.path.rfind('/').map_or(0, |slash| slash + 1));
            let is_for_each = name.ends_with("role.j2.yaml") || name.ends_with("network.j2.yaml");
            if is_for_each {
                format!("{folder}{}.yaml", jinja::WILDCARD)
            } else {
                source.path.replace(".j2.yaml", ".yaml")
            }
        };
        let paths = sources.iter().map(rendered).collect();
        let mut nesting = Self { paths, mappings, mapped_files: Vec::new(), gaps: Vec::new() };
        for Mapping { target, in_use, .. } in
            nesting.mappings.iter().filter(|mapping| is_template_path(&mapping.target))
        {
            let files = nesting.files_at(target);
            nesting.gaps.extend(files.is_empty().then(|| (target.clone(), *in_use)));
            nesting.mapped_files.extend(files.into_iter().filter(|_| *in_use));
        }
        nesting
    }

    fn files_at(&self, path: &str) -> Vec<usize> {
        if let Some(index) = self.paths.iter().position(|held| held == path).filter(|_| !path.contains(jinja::WILDCARD))
        {
            return vec![index];
        }
        let depth = |path: &str| path.matches('/').count();
        let fits = |held: &String| may_be_same(held, path) && depth(held) == depth(path);
        (0..self.paths.len()).filter(|index| fits(&self.paths[*index])).collect()
    }

    fn held_by_type(&self, holder: &str, type_name: &str) -> Held {
        let start = if is_template_path(type_name) { resolve_path(holder, type_name) } else { type_name.into() };
        let (mut held, mut pending, mut is_found) = (Held::default(), vec![(&*start, true)], false);
        let mut seen = HashSet::default();
        while let Some((name, in_use)) = pending.pop() {
            if !seen.insert((name, in_use)) {
                continue;
            }
            let files = if is_template_path(name) { self.files_at(name) } else { Vec::new() };
            is_found |= is_built_in(name) || !files.is_empty();
            if in_use && is_template_path(name) && files.is_empty() {
                held.missing = Some(name.into());
            }
            held.files.extend(files);
            // A name that Jinja completes, such as a role's, would fit nearly every type.
            let is_named = self.mappings.iter().any(|mapping| *mapping.name == *name);
            let maps = |mapping: &&Mapping| match mapping.name.strip_suffix('*') {
                Some(start) => name.starts_with(start),
                None => {
                    *mapping.name == *name || !is_named && !is_template_path(name) && may_be_same(&mapping.name, name)
                }
            };
            pending
                .extend(self.mappings.iter().filter(maps).map(|mapping| (&*mapping.target, in_use && mapping.in_use)));
        }
        held.missing = held.missing.or_else(|| (!is_found).then(|| type_name.into()));
        held
    }

    /// For a resource, or the definition of a group's members.
    pub fn held_by(&self, path: &str, outline: &Outline, resource: usize) -> Held {
        let type_name = outline.type_name(resource);
        let (properties, _) = outline.spread(outline.values(resource, PROPERTIES));
        let is_aws = outline.values(0, &["resources", "HeatTemplateFormatVersion"]).is_empty();
        if let Some([template, _]) = stack_properties(type_name) {
            // The address may be computed, so a file counts if its name is written anywhere in it.
            let written = outline
                .reached(properties, &[template])
                .into_iter()
                .flat_map(|url| outline.within(outline.target(url)));
            let names = Vec::from_iter(written.filter_map(|part| outline.text(part).rsplit(['/', '}']).next()));
            let is_named =
                |held: &String| held != path && held.rsplit('/').next().is_some_and(|name| names.contains(&name));
            let files = Vec::from_iter((0..self.paths.len()).filter(|index| is_named(&self.paths[*index])));
            return Held { missing: files.is_empty().then(|| outline.key(resource).into()), files, is_computed: false };
        }
        let mut held = match type_name {
            _ if GroupKind::of(type_name) == Some(GroupKind::Chain) => {
                return self.held_by_chain(path, outline, outline.reached(properties, &["resources"]));
            }
            _ if type_name.is_empty()
                || jinja::is_anything(type_name)
                || outline.defines_members(resource) && !outline.passed_by(resource).calls.is_empty() =>
            {
                self.held_by_computed_type(outline.key(resource))
            }
            _ => self.held_by_type(path, type_name),
        };
        // On AWS, other types are a provider's, not templates.
        held.missing.take_if(|missing| is_aws && !is_template_path(missing));
        held
    }

    fn held_by_chain(&self, path: &str, outline: &Outline, lists: Vec<usize>) -> Held {
        let Some(list) =
            lists.first().map(|list| &outline.0[outline.target(*list)]).filter(|list| list.shape == Shape::List)
        else {
            return self.held_by_computed_type("OS::Heat::ResourceChain");
        };
        let members = list.children.iter().map(|member| self.held_by_type(path, outline.text(*member)));
        members.fold(Held::default(), |all, one| Held {
            files: [all.files, one.files].concat(),
            missing: all.missing.or(one.missing),
            is_computed: false,
        })
    }

    fn held_by_computed_type(&self, label: &str) -> Held {
        let has_registry = self.mappings.iter().any(|mapping| mapping.in_use);
        let missing = if has_registry {
            self.gaps.iter().find(|(_, in_use)| *in_use).map(|(path, _)| &**path)
        } else {
            Some(label)
        };
        Held { files: Vec::new(), is_computed: true, missing: missing.map(String::from) }
    }

    /// The sources whose outputs may be a resource's attributes. With `guess`, all of them if its type is computed.
    pub fn files_under(&self, path: &str, outline: &Outline, resource: usize, guess: bool) -> Vec<usize> {
        let held = outline.with_definitions(resource).into_iter().map(|part| self.held_by(path, outline, part));
        held.flat_map(|held| if held.is_computed && guess { (0..self.paths.len()).collect() } else { held.files })
            .collect()
    }
}
