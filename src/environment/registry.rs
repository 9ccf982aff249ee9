//! `resource_registry`: what a type's name means for one resource.

use super::entries;
use crate::diagnostic::{Diagnostic, codes};
use crate::pattern;
use crate::sorting::Sorting;
use crate::source::{Named, Span, Text, is_url, resolve_path};
use crate::yaml::{Entry, Node};

/// The services that have, or once had, resource types in Heat itself.
#[rustfmt::skip]
const SERVICES: &[&str] = &[
    "Aodh", "Barbican", "Blazar", "Ceilometer", "Cinder", "Designate", "Glance", "Heat", "Ironic", "Keystone", "Magnum",
    "Manila", "Metering", "Mistral", "Monasca", "Neutron", "Nova", "Octavia", "Quantum", "Sahara", "Senlin", "Swift",
    "Trove", "Vitrage", "Zaqar", "Zun",
];
/// The keys that are no types.
pub(super) const SETTINGS: &[&str] = &["base_url", "hooks", "restricted_actions"];
/// Aliases followed for one type, so that a loop of them ends.
const MOST_ALIASES: usize = 64;

/// Whether the name is in one of the engine's own namespaces. The catalogue knows whether the type exists.
pub fn is_built_in(type_name: &str) -> bool {
    let service = type_name.strip_prefix("OS::").and_then(|rest| rest.split_once("::"));
    type_name.starts_with("AWS::") || service.is_some_and(|(service, _)| SERVICES.contains(&service))
}

pub fn is_template_path(type_name: &str) -> bool {
    type_name.ends_with(".yaml") || type_name.ends_with(".template")
}

#[derive(Debug, Default, PartialEq)]
pub struct Registry {
    types: Named<Mapping>,
    /// The names in `types` that end in `*`.
    wildcards: Vec<Text>,
    /// The entries under `resources`, at any depth.
    overrides: Vec<Overrides>,
    top_overrides: Vec<(Text, usize)>,
    written_paths: Vec<(Text, Span)>,
    written_names: Vec<(Text, Span)>,
}

#[derive(Debug, PartialEq)]
struct Mapping {
    /// A type's name, or a path relative to the workspace.
    target: Text,
    span: Span,
    /// A path that lies too deep for the client to upload its file.
    is_unsent: bool,
}

#[derive(Debug, Default, PartialEq)]
struct Overrides {
    types: Named<Mapping>,
    /// By the name, or pattern, of a resource in the nested stack.
    inner: Vec<(Text, usize)>,
    restricted_actions: Vec<Text>,
}

/// The part of the registry that one stack sees.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    overrides: Vec<(Text, usize)>,
    /// A template that stands in for a type may use the type that it replaces.
    withdrawn: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    BuiltIn,
    Template,
    Unmapped,
}

#[derive(Debug)]
pub struct Resolution {
    pub target: Target,
    /// The type's name or the template's path.
    pub name: Text,
    /// The entries followed, in order.
    pub entries: Vec<Span>,
    /// The last entry names a file that the client does not upload.
    pub is_unsent: bool,
    /// The registry's name for the template.
    provides: Option<Text>,
}

impl Registry {
    pub(super) fn add(&mut self, holder: &str, section: &Node, problems: &mut Vec<Diagnostic>) {
        let base = base_of(holder, section);
        entries::check(section, problems);
        for entry in section.entries() {
            if &*entry.key == "resources" {
                // Files are merged one level deep, so a later `resources` replaces an earlier one whole.
                self.top_overrides = self.read_overrides(&base, &entry.value, 0, problems).inner;
            } else if let Some(mapping) = read_mapping(&base, entry, problems) {
                self.note_path(&mapping);
                self.written_names.push((entry.key.clone(), entry.key_span));
                self.types.insert(entry.key.clone(), mapping);
            } else if let Some(text) = entry.value.as_str()
                && !SETTINGS.contains(&&*entry.key)
            {
                // The client takes whatever has no `::` for a path, and reads it.
                self.written_paths.push((resolve_path(&base, text).into(), entry.span()));
            }
        }
        self.wildcards = self.types.keys().filter(|name| name.ends_with('*')).cloned().collect();
    }

    /// `depth` counts the resources' names above `node`.
    fn read_overrides(
        &mut self,
        outer_base: &str,
        node: &Node,
        depth: usize,
        problems: &mut Vec<Diagnostic>,
    ) -> Overrides {
        let base = base_of(outer_base, node);
        let mut level = Overrides::default();
        for entry in node.entries() {
            if entry.value.as_map().is_some() {
                let inner = self.read_overrides(&base, &entry.value, depth + 1, problems);
                level.inner.push((entry.key.clone(), self.overrides.len()));
                self.overrides.push(inner);
            } else if &*entry.key == "restricted_actions" {
                level.restricted_actions =
                    entry.value.one_or_many().iter().filter_map(Node::as_text).cloned().collect();
            } else if let Some(mut mapping) = read_mapping(&base, entry, problems) {
                mapping.is_unsent = depth > 1 && !entry.value.as_str().is_some_and(is_url);
                if !mapping.is_unsent {
                    self.note_path(&mapping);
                }
                level.types.insert(entry.key.clone(), mapping);
            }
        }
        level
    }

    fn note_path(&mut self, mapping: &Mapping) {
        if is_template_path(&mapping.target) {
            self.written_paths.push((mapping.target.clone(), mapping.span));
        }
    }

    /// Each template that an entry names, even if a later file replaces the entry.
    pub fn written_paths(&self) -> &[(Text, Span)] {
        &self.written_paths
    }

    /// Each name that a file maps for all resources, even if a later file maps it again.
    pub fn written_names(&self) -> &[(Text, Span)] {
        &self.written_names
    }

    /// Every name that is mapped for all resources, with what it is mapped to.
    pub fn mappings(&self) -> impl Iterator<Item = (&Text, &Text)> {
        self.types.iter().map(|(name, mapping)| (name, &mapping.target))
    }

    /// Every mapping and restriction in force: the keys that lead to it, its value, and its place if that is kept.
    pub fn entries(&self) -> Vec<(String, Text, Option<Span>)> {
        let entry = |lead: &str, name: &Text, mapping: &Mapping| {
            (format!("{lead}{name}"), mapping.target.clone(), Some(mapping.span))
        };
        let mut entries: Vec<_> = self.types.iter().map(|(name, mapping)| entry("", name, mapping)).collect();
        let mut pending = vec![("resources.".to_owned(), &self.top_overrides)];
        while let Some((outer, levels)) = pending.pop() {
            for (pattern, level) in levels {
                let lead = format!("{outer}{pattern}.");
                let level = &self.overrides[*level];
                entries.extend(level.types.iter().map(|(name, mapping)| entry(&lead, name, mapping)));
                if !level.restricted_actions.is_empty() {
                    entries.push((
                        format!("{lead}restricted_actions"),
                        level.restricted_actions.join(", ").into(),
                        None,
                    ));
                }
                pending.push((lead, &level.inner));
            }
        }
        entries
    }

    pub fn template_paths(&self) -> impl Iterator<Item = &Text> {
        let mappings = self.types.values().chain(self.overrides.iter().flat_map(|level| level.types.values()));
        mappings.map(|mapping| &mapping.target).filter(|target| is_template_path(target))
    }

    pub fn root_scope(&self) -> Scope {
        Scope { overrides: self.top_overrides.clone(), withdrawn: Vec::new() }
    }

    /// The scope of the stack inside a resource.
    pub fn inner_scope(&self, scope: &Scope, resource: &str, resolution: &Resolution) -> Scope {
        let patterned =
            scope.overrides.iter().filter(|(pattern, _)| &**pattern != resource && matches_glob(pattern, resource));
        let exact = scope.overrides.iter().filter(|(name, _)| &**name == resource);
        let overrides: Named<usize> =
            patterned.chain(exact).flat_map(|(_, level)| self.overrides[*level].inner.iter().cloned()).collect();
        // Withdrawing a name that has no other meaning would change nothing, but keep equal stacks from being shared.
        let shadows = |name: &&Text| is_built_in(name) || self.wildcards_for(name).next().is_some();
        let withdrawn = scope.withdrawn.iter().chain(resolution.provides.as_ref().filter(shadows)).cloned().collect();
        Scope { overrides: overrides.into_iter().collect(), withdrawn }
    }

    /// What an update may not do to a resource: `update`, `replace` or both.
    pub fn restricted_actions(&self, scope: &Scope, resource: &str) -> Vec<Text> {
        let matching =
            scope.overrides.iter().filter(|(pattern, _)| &**pattern == resource || matches_glob(pattern, resource));
        matching.flat_map(|(_, level)| self.overrides[*level].restricted_actions.iter().cloned()).collect()
    }

    /// `holder` is the path of the template that declares the resource.
    pub fn resolve(&self, scope: &Scope, holder: &str, resource: &str, type_name: &Text) -> Resolution {
        if is_template_path(type_name) {
            return Resolution {
                target: Target::Template,
                name: resolve_path(holder, type_name).into(),
                entries: Vec::new(),
                is_unsent: false,
                provides: None,
            };
        }
        self.follow(scope, resource, type_name, None, &mut { MOST_ALIASES })
    }

    /// Whether any type can have a second meaning.
    pub fn may_have_facades(&self) -> bool {
        !self.overrides.is_empty() || !self.wildcards.is_empty() || self.types.keys().any(|name| is_built_in(name))
    }

    /// What the type would mean without this entry, which maps it to a template.
    pub fn facade(&self, scope: &Scope, resource: &str, type_name: &Text, entry: Span) -> Resolution {
        self.follow(scope, resource, type_name, Some(entry), &mut { MOST_ALIASES })
    }

    fn wildcards_for(&self, type_name: &str) -> impl Iterator<Item = &Text> {
        self.wildcards.iter().filter(move |name| {
            type_name.starts_with(&name[..name.len() - 1]) && &*self.types[*name].target != type_name
        })
    }

    fn follow(
        &self,
        scope: &Scope,
        resource: &str,
        type_name: &Text,
        ignored: Option<Span>,
        aliases_left: &mut usize,
    ) -> Resolution {
        let level =
            scope.overrides.iter().find(|(name, _)| &**name == resource).map(|(_, level)| &self.overrides[*level]);
        let own = level.and_then(|level| level.types.get_key_value(type_name));
        // Heat tries names in alphabetical order, which puts a wildcard before the exact name.
        let mut names: Vec<&Text> =
            self.wildcards_for(type_name).chain([type_name]).filter(|name| !scope.withdrawn.contains(name)).collect();
        names.order();
        let mut dead_end = None;
        for (name, Mapping { target, span, is_unsent }) in
            own.into_iter().chain(names.into_iter().filter_map(|name| self.types.get_key_value(name)))
        {
            if ignored == Some(*span) {
                continue;
            }
            if is_template_path(target) {
                let is_own = own.is_some_and(|(_, mapping)| mapping.span == *span);
                return Resolution {
                    target: Target::Template,
                    name: target.clone(),
                    entries: vec![*span],
                    is_unsent: *is_unsent,
                    provides: if is_own { None } else { Some(name.clone()) },
                };
            }
            let Some(left) = aliases_left.checked_sub(1) else { break };
            *aliases_left = left;
            let alias = match (name.strip_suffix('*'), target.strip_suffix('*')) {
                (Some(old), Some(new)) => [new, &type_name[old.len()..]].concat().into(),
                _ => target.clone(),
            };
            let mut resolution = self.follow(scope, resource, &alias, None, aliases_left);
            if ignored.is_some() && resolution.entries.last() == ignored.as_ref() {
                continue;
            }
            resolution.entries.insert(0, *span);
            if resolution.target != Target::Unmapped {
                return resolution;
            }
            dead_end.get_or_insert(resolution);
        }
        let target = if is_built_in(type_name) { Target::BuiltIn } else { Target::Unmapped };
        if target == Target::Unmapped
            && let Some(dead_end) = dead_end
        {
            return dead_end;
        }
        Resolution { target, name: type_name.clone(), entries: Vec::new(), is_unsent: false, provides: None }
    }
}

/// A file in the folder that paths in this map are relative to.
fn base_of(holder: &str, node: &Node) -> String {
    node.get("base_url")
        .and_then(Node::as_str)
        .map_or_else(|| holder.into(), |url| resolve_path(holder, &format!("{url}/file")))
}

fn read_mapping(base: &str, entry: &Entry<Node>, problems: &mut Vec<Diagnostic>) -> Option<Mapping> {
    let name = &entry.key;
    let span = entry.span();
    let (message, hint) = match entry.value.as_str() {
        None => return None,
        _ if SETTINGS.contains(&&**name) => return None,
        Some(target) if target.contains("::") => {
            return Some(Mapping { target: target.into(), span, is_unsent: false });
        }
        Some(path) if is_template_path(path) && name.ends_with('*') => {
            ("cannot map to a template, being a wildcard", "Map it to a type's name, and that name to the template.")
        }
        Some(path) if is_template_path(path) => {
            return Some(Mapping { target: resolve_path(base, path).into(), span, is_unsent: false });
        }
        _ if !name.contains("::") => {
            ("is not mapped to a type or a template", "If it is a parameter, move it to `parameter_defaults`.")
        }
        _ => (
            "is not mapped to a type or a template",
            "Give a name with `::` in it, or a path that ends in `.yaml` or `.template`.",
        ),
    };
    problems
        .push(Diagnostic::warning(&codes::ENVIRONMENT, entry.key_span, format!("`{name}` {message}")).with_hint(hint));
    None
}

/// Shell-style patterns: `*`, `?` and `[...]`.
fn matches_glob(glob: &str, name: &str) -> bool {
    let regex = fancy_regex::escape(glob)
        .replace(r"\*", ".*")
        .replace(r"\?", ".")
        .replace(r"\[!", "[^")
        .replace(r"\[", "[")
        .replace(r"\]", "]");
    glob.contains(['*', '?', '[']) && pattern::matches_whole(&regex, name, true) == Some(true)
}
