//! The files beside a template in `cdk.out`. They are read only for what the template itself does not say.

use super::names::MOST_STEPS;
use super::{Fetch, is_boilerplate, metadata};
use crate::project::cdk::{MANIFEST, MARKER, TEMPLATE_ENDING};
use crate::source::{HashSet, Named, Text, file_name, resolve_path};
use crate::template::Template;
use crate::yaml::{self, Node};

/// The template that a nested stack's metadata names.
pub fn asset_path(template: &Template, holder: usize) -> Option<String> {
    let written = metadata(&template.resources[holder], "aws:asset:path")?;
    Some(resolve_path(&template.file.path, &written))
}

/// The file that the CDK uploads to a nested stack's `url`.
pub fn nested_template(template: &Template, holder: usize, url: &str, root: &str, fetch: &mut Fetch) -> Option<String> {
    if let Some(path) = asset_path(template, holder) {
        return Some(path);
    }
    let list = format!("{}.assets.json", root.strip_suffix(TEMPLATE_ENDING)?);
    let assets = read(&list, fetch)?;
    let asset = assets.get("files")?.entries().iter().find(|asset| url.ends_with(&format!("{}.json", asset.key)))?;
    Some(resolve_path(&list, asset.value.get("source")?.get("path")?.as_str()?))
}

/// For each resource, the path that the assembly's metadata gives to its logical id.
pub(super) fn construct_paths(template: &Template, root: &str, fetch: &mut Fetch) -> Option<Vec<Option<Text>>> {
    if !root.ends_with(TEMPLATE_ENDING) {
        return None;
    }
    // Other programs have a `manifest.json` too, and what is read goes into links.
    let has_boilerplate = template.items().any(|item| is_boilerplate(template, item));
    if !has_boilerplate && fetch(&resolve_path(root, MARKER)).is_none() {
        return None;
    }
    let stacks = paths_by_stack(&stack_metadata(root, fetch)?);
    let matches = |paths: &Named<Text>| paths.keys().filter(|id| template.resources.contains_key(*id)).count();
    let own = stacks.values().max_by_key(|paths| matches(paths))?;
    Some(template.resources.keys().map(|id| own.get(id).cloned()).collect())
}

fn read(path: &str, fetch: &mut Fetch) -> Option<Node> {
    let file = fetch(path)?;
    yaml::parse(file.id, &file.text).root
}

/// Maps from construct paths to their entries. Newer assemblies keep them in a file for each stack.
fn stack_metadata(root: &str, fetch: &mut Fetch) -> Option<Vec<Node>> {
    let manifest = read(&resolve_path(root, MANIFEST), fetch)?;
    let is_of_root = |artifact: &&Node| {
        let written = artifact.get("properties").and_then(|properties| properties.get("templateFile"));
        written.and_then(Node::as_str) == Some(file_name(root))
    };
    let artifact = manifest.get("artifacts")?.entries().iter().map(|entry| &entry.value).find(is_of_root)?;
    let mut maps = Vec::from_iter(artifact.get("metadata").cloned());
    if let Some(name) = artifact.get("additionalMetadataFile").and_then(Node::as_str) {
        maps.extend(read(&resolve_path(root, name), fetch));
    }
    Some(maps)
}

/// Paths by logical id, apart for each nested stack, since ids are unique only in one.
fn paths_by_stack(maps: &[Node]) -> Named<Named<Text>> {
    let constructs = || maps.iter().flat_map(Node::entries);
    let nested: HashSet<&str> =
        constructs().filter_map(|construct| Some(construct.key.rsplit_once(".NestedStack/")?.0)).collect();
    let mut stacks: Named<Named<Text>> = Named::default();
    for construct in constructs() {
        let path = &construct.key;
        let mut holders = path.rmatch_indices('/').take(MOST_STEPS).map(|(end, _)| &path[..end]);
        let stack = holders.find(|holder| nested.contains(holder)).unwrap_or_default();
        for entry in construct.value.one_or_many() {
            if entry.get("type").and_then(Node::as_str) == Some("aws:cdk:logicalId")
                && let Some(id) = entry.get("data").and_then(Node::as_text)
            {
                stacks.entry(stack.into()).or_default().insert(id.clone(), path.trim_start_matches('/').into());
            }
        }
    }
    stacks
}
