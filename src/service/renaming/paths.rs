//! The paths in a template or an environment, once a file has moved.

use super::Changes;
use crate::checks::edits;
use crate::project::FileKind;
use crate::source::{File, Files, is_url, resolve_path};
use crate::yaml::{self, Node, NodeKind};

/// A template's keys whose value may be a path or, for a chain's `resources`, a list of them.
const PATH_KEYS: [&str; 6] = ["type", "Type", "get_file", "TemplateURL", "Location", "resources"];

/// The changes to `file` that keep its paths leading to the same files. `None` if its paths cannot be told.
pub fn after_move(file: &File, old: &str, new: &str, files: &Files) -> Option<Changes> {
    let kind = FileKind::of(&file.path, &file.text);
    if kind == FileKind::Other {
        return None;
    }
    let tree = yaml::parse(file.id, &file.text).root?;
    let mut written = Vec::new();
    collect_paths(&tree, false, kind, &mut written);

    let holder = if *file.path == *old { new } else { &file.path };
    let mut changes = Changes::new();
    for node in written {
        let Some(path) = node.as_str() else { continue };
        let target = resolve_path(&file.path, path);
        let moved_target = if target == old { new } else { &target };
        if files.find(&target).is_none() || resolve_path(holder, path) == moved_target {
            continue;
        }
        let relative = relative_path(holder, moved_target)?;
        let source = file.slice(node.span);
        let text = match source.strip_suffix(path) {
            Some(anchor) => format!("{anchor}{}", edits::scalar(&relative)),
            None if source.contains(path) && !relative.contains(['"', '\'']) => source.replacen(path, &relative, 1),
            None => return None,
        };
        // An alias leads to one scalar twice.
        if !changes.iter().any(|(span, _)| *span == node.span) {
            changes.push((node.span, text));
        }
    }
    Some(changes)
}

fn collect_paths<'n>(node: &'n Node, is_path: bool, kind: FileKind, found: &mut Vec<&'n Node>) {
    match &node.kind {
        NodeKind::Scalar(_) if is_path => found.push(node),
        NodeKind::Scalar(_) => {}
        NodeKind::List(items) => {
            for item in items.iter() {
                collect_paths(item, is_path, kind, found);
            }
        }
        NodeKind::Map(entries) => {
            for entry in entries.iter() {
                let is_below = match kind {
                    FileKind::Environment => is_path || *entry.key == *"resource_registry",
                    _ => PATH_KEYS.contains(&&*entry.key),
                };
                collect_paths(&entry.value, is_below, kind, found);
            }
        }
    }
}

/// How the file at `holder` names the one at `target`. `None` if it cannot, as from a URL.
fn relative_path(holder: &str, target: &str) -> Option<String> {
    if is_url(target) {
        return Some(target.into());
    }
    let mut folders = Vec::from_iter(holder.split('/'));
    folders.pop();
    let parts = Vec::from_iter(target.split('/'));
    let shared = folders.iter().zip(&parts[..parts.len() - 1]).take_while(|(a, b)| a == b).count();
    let relative = "../".repeat(folders.len() - shared) + &parts[shared..].join("/");
    (resolve_path(holder, &relative) == target).then_some(relative)
}
