//! Finds things by name or type anywhere in the tree of stacks.

use serde::{Deserialize, Serialize};

use super::{Kind, Selection, View, flow};
use crate::analysis::Analysis;
use crate::template::Item;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub selection: Selection,
    /// A resource's type; otherwise the kind of thing.
    pub detail: String,
}

/// The best `limit` matches, and how many there are in all. Every word must be in the name or the type.
/// Of identical nested stacks, only the first is searched.
pub fn search(analysis: &Analysis, view: View, shown: &[String], text: &str, limit: usize) -> (Vec<Found>, usize) {
    let text = text.trim().to_lowercase();
    let (Some(root), false) = (&analysis.root, text.is_empty()) else { return Default::default() };
    let own_kind = match view {
        View::Dependencies => Kind::Resource,
        View::Parameters => Kind::Parameter,
        View::Conditions => Kind::Condition,
    };
    let mut stacks = flow::distinct_stacks(root);
    if let Some(current) = analysis.stack_at(shown) {
        stacks.retain(|(_, stack)| stack.id != current.id);
        stacks.insert(0, (shown.to_vec(), current));
    }
    let mut matches = Vec::new();
    for (order, (path, stack)) in stacks.iter().enumerate() {
        let (template, pseudo) = (&stack.template, stack.template.pseudo_uses());
        let declared = template.items().map(|item| (&template.declaration(item).name, Some(item)));
        for (written, item) in declared.chain(pseudo.keys().map(|name| (name, None))) {
            let name = written.to_lowercase();
            let type_name =
                if let Some(Item::Resource(index)) = item { &*template.resources[index].type_name } else { "" };
            let lowered_type = type_name.to_lowercase();
            let pseudo = || Some(Selection { kind: Kind::Parameter, stack: path.clone(), name: written.to_string() });
            if text.split_whitespace().all(|word| name.contains(word) || lowered_type.contains(word))
                && let Some(selection) = item.map_or_else(pseudo, |item| Selection::of(path, template, item))
            {
                let closeness = [name == text, name.starts_with(&text), name.contains(&text)].map(|close| !close);
                let detail = if type_name.is_empty() { selection.kind.name() } else { type_name }.to_owned();
                matches.push(((selection.kind != own_kind, order > 0, closeness), Found { selection, detail }));
            }
        }
    }
    matches.sort_by_key(|(rank, _)| *rank);
    let total = matches.len();
    (matches.into_iter().take(limit).map(|(_, found)| found).collect(), total)
}
