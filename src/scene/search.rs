//! Finds things by name, path or type anywhere in the tree of stacks.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::View;
use super::error_search::resources_named_in;
use crate::analysis::Analysis;
use crate::eval::Stack;
use crate::sorting::Sorting;
use crate::template::Item;
use crate::trace::{self, Kind, Selection};

/// Something that matches a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub selection: Selection,
    /// Its name, or that of its CDK construct.
    pub title: String,
    /// A resource's type; otherwise the kind of thing.
    pub detail: String,
    /// Whether an error's path leads to it. It is then shown inside the stacks that the path names.
    pub is_by_error: bool,
}

/// What has been typed, in lower case.
pub(super) struct Words(String);

impl Words {
    pub fn new(text: &str) -> Self {
        Self(text.trim().to_lowercase())
    }

    /// Whether each word is in the name or the type. If there is a slash, the whole path counts as the name.
    pub fn find(&self, stack: &[String], name: &str, type_name: &str) -> bool {
        let name = self.searched_name(stack, name);
        let type_name = type_name.to_lowercase();
        self.0.split_whitespace().all(|word| name.contains(word) || type_name.contains(word))
    }

    fn searched_name(&self, stack: &[String], name: &str) -> String {
        if self.0.contains('/') && !stack.is_empty() {
            return format!("{}/{name}", stack.join("/")).to_lowercase();
        }
        name.to_lowercase()
    }
}

/// The least comes first, and an earlier field outweighs all later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_inexact: bool,
    is_of_another_view: bool,
    is_in_another_stack: bool,
    starts_otherwise: bool,
    needs_its_type: bool,
}

/// The best `limit` matches, and how many there are in all.
pub fn search(analysis: &Analysis, view: View, shown: &[String], text: &str, limit: usize) -> (Vec<Found>, usize) {
    let words = Words::new(text);
    if words.0.is_empty() {
        return Default::default();
    }
    let own_kind = match view {
        View::Dependencies | View::Architecture => Kind::Resource,
        View::Parameters => Kind::Parameter,
        View::Conditions => Kind::Condition,
        View::Stacks => return templates(analysis, &words, limit),
    };
    let mut matches = Vec::new();
    for (path, stack) in searched_stacks(analysis, shown, text) {
        for found in matches_in(&path, stack, &words) {
            let mut name = words.searched_name(&path, &found.selection.name);
            if found.title != found.selection.name && name != words.0 {
                name = found.title.to_lowercase();
            }
            let rank = Rank {
                is_inexact: name != words.0,
                is_of_another_view: found.selection.kind != own_kind,
                is_in_another_stack: path != shown,
                starts_otherwise: !name.starts_with(&words.0),
                needs_its_type: !name.contains(&words.0),
            };
            matches.push((rank, found));
        }
    }
    matches.order_by_key(|(rank, _)| *rank);
    let mut all = Vec::from_iter(matches.into_iter().map(|(_, found)| found));
    if all.is_empty() {
        all = by_error(analysis, text);
    }
    let total = all.len();
    all.truncate(limit);
    (all, total)
}

fn by_error(analysis: &Analysis, text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    for selection in resources_named_in(analysis, text) {
        if let Some((stack, item @ Item::Resource(index))) = selection.resolve(analysis) {
            let detail = stack.template.resources[index].type_name.to_string();
            found.push(Found { title: stack.title(item).to_string(), detail, selection, is_by_error: true });
        }
    }
    found
}

fn templates(analysis: &Analysis, words: &Words, limit: usize) -> (Vec<Found>, usize) {
    let mut found = Vec::new();
    for (title, member) in analysis.joins.titles.iter().zip(&analysis.joins.members) {
        if words.find(&[], title, "") {
            found.push(Found {
                title: title.clone(),
                selection: Selection::new(Kind::Template, title),
                detail: member.file().path.to_string(),
                is_by_error: false,
            });
        }
    }
    let total = found.len();
    found.truncate(limit);
    (found, total)
}

/// One instance stands for all identical stacks: the one that a typed path leads to, the one on show, or the first.
fn searched_stacks<'a>(analysis: &'a Analysis, shown: &[String], text: &str) -> Vec<(Vec<String>, &'a Rc<Stack>)> {
    let Some(root) = &analysis.root else { return Vec::new() };
    let mut stacks = trace::distinct_stacks(root);
    let mut preferred = vec![shown.to_vec()];
    if let Some((holders, _)) = text.trim().rsplit_once('/') {
        preferred.push(holders.split('/').map(String::from).collect());
    }
    for path in preferred {
        if let Some(instance) = analysis.stack_at(&path) {
            stacks.retain(|(_, stack)| stack.id != instance.id);
            stacks.insert(0, (path, instance));
        }
    }
    stacks
}

fn matches_in(path: &[String], stack: &Stack, words: &Words) -> Vec<Found> {
    let template = &stack.template;
    let mut matches = Vec::new();
    for item in template.items() {
        let type_name = if let Item::Resource(index) = item { &*template.resources[index].type_name } else { "" };
        let name = &template.declaration(item).name;
        let title = stack.title(item);
        if (words.find(path, name, type_name) || (title != name && words.find(&[], title, type_name)))
            && let Some(selection) = Selection::of(path, template, item)
        {
            let detail = if type_name.is_empty() { selection.kind.name() } else { type_name };
            matches.push(Found { title: title.to_string(), detail: detail.to_owned(), selection, is_by_error: false });
        }
    }
    for name in template.pseudo_uses().keys() {
        if words.find(path, name, "") {
            let selection = Selection { kind: Kind::Parameter, stack: path.to_vec(), name: name.to_string() };
            matches.push(Found {
                selection,
                title: name.to_string(),
                detail: Kind::Parameter.name().to_owned(),
                is_by_error: false,
            });
        }
    }
    matches
}
