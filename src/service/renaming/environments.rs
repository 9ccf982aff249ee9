//! A name in the files that the analysis does not use: other environments, and other parents of a template.

use super::{Changes, own_files};
use crate::analysis::Analysis;
use crate::checks::edits;
use crate::project::FileKind;
use crate::source::{File, HashSet, Span, Text, file_name};
use crate::template::{Item, Template};
use crate::yaml::{self, Node};

const FOR_THE_ROOT: [&str; 2] = ["parameters", "Parameters"];
const FOR_EVERY_TEMPLATE: [&str; 2] = ["parameter_defaults", "parameter_merge_strategies"];

/// Adds the settings that can only mean this item. Returns the files where the name may or may not mean it.
pub fn rename(analysis: &Analysis, template: &Template, item: Item, new: &str, changes: &mut Changes) -> Vec<Text> {
    let name = &*template.declaration(item).name;
    if name == new {
        return Vec::new();
    }
    let changed = HashSet::from_iter(changes.iter().map(|(span, _)| span.file));
    let drawn = HashSet::from_iter(analysis.stacks.iter().map(|stack| &stack.template.file.path));
    let is_root = analysis.root.as_ref().is_some_and(|root| root.template.file.id == template.file.id);
    let is_parameter = matches!(item, Item::Parameter(_));
    let others = own_files(analysis).filter(|file| !changed.contains(&file.id) && file.text.contains(name));
    let others = Vec::from_iter(others.map(|file| (file, FileKind::of(&file.path, &file.text))));

    let templates = || others.iter().filter(|(_, kind)| *kind == FileKind::Template).map(|(file, _)| *file);
    let namesakes = Vec::from_iter(templates().filter(|file| is_parameter && declares(file, name)));
    let has_rival_root = namesakes.iter().any(|file| !drawn.contains(&file.path));
    let other_parents =
        templates().filter(|file| !drawn.contains(&file.path) && file.text.contains(file_name(&template.file.path)));
    let mut unchanged = Vec::from_iter(other_parents.map(|file| file.path.clone()));

    for (file, _) in others.iter().filter(|(_, kind)| is_parameter && *kind == FileKind::Environment) {
        let Some(tree) = yaml::parse(file.id, &file.text).root else {
            unchanged.push(file.path.clone());
            continue;
        };
        let is_in_use = analysis.environment.files.contains(&file.id);
        let for_root = if is_root { settings(&tree, &FOR_THE_ROOT, name) } else { Vec::new() };
        let for_all = if is_in_use { Vec::new() } else { settings(&tree, &FOR_EVERY_TEMPLATE, name) };
        let is_ambiguous =
            (!for_root.is_empty() && has_rival_root && !is_in_use) || (!for_all.is_empty() && !namesakes.is_empty());
        let is_taken = [FOR_THE_ROOT, FOR_EVERY_TEMPLATE].iter().any(|keys| !settings(&tree, keys, new).is_empty());
        let places = [for_root, for_all].concat();
        if !places.is_empty() && (is_ambiguous || is_taken) {
            unchanged.push(file.path.clone());
            continue;
        }
        for place in places {
            let is_quoted = file.slice(place).ends_with('"');
            changes
                .push((place, if is_quoted { serde_json::Value::from(new).to_string() } else { edits::scalar(new) }));
        }
    }
    unchanged
}

/// Text that cannot be read, such as Jinja, is taken to.
fn declares(template: &File, name: &str) -> bool {
    let Some(tree) = yaml::parse(template.id, &template.text).root else { return true };
    FOR_THE_ROOT.iter().any(|section| tree.get(section).is_some_and(|parameters| parameters.get(name).is_some()))
}

/// Where these sections set a name. A list is AWS's `ParameterKey` form, which is for the root.
fn settings(tree: &Node, sections: &[&str; 2], name: &str) -> Vec<Span> {
    let mut nodes = Vec::from_iter(sections.iter().filter_map(|section| tree.get(section)));
    if *sections == FOR_THE_ROOT && tree.as_list().is_some() {
        nodes.push(tree);
    }
    let mut places = Vec::new();
    for node in nodes {
        places.extend(node.entry(name).map(|entry| entry.key_span));
        let keys = node.as_list().unwrap_or_default().iter().filter_map(|item| item.get("ParameterKey"));
        places.extend(keys.filter(|key| key.as_str() == Some(name)).map(|key| key.span));
    }
    places
}
