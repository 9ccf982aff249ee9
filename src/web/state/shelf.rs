//! Values belong to the template that they were typed for, though another may have parameters of the same names.
//! They wait here, in memory alone, while another is the root.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use crate::analysis::Request;
use crate::source::Text;
use crate::web::workspace::survey::{is_document, is_version_of};

const MOST_TEMPLATES: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// The root's path and text before most of that text was deleted. The form's values are still this one's.
    emptied: Option<(String, Text)>,
    /// The latest last.
    waiting: Vec<Typed>,
}

#[derive(Clone, Debug)]
struct Typed {
    path: String,
    text: Text,
    values: BTreeMap<String, String>,
    secret_values: BTreeSet<String>,
}

impl Shelf {
    /// Follows an edit of the root. Returns whether it makes the root another template.
    pub fn is_replaced(&mut self, root: &str, old: &Text, new: &str, pasted_over: bool) -> bool {
        let owner = self.owner(root, old);
        let is_other = pasted_over && is_document(new) && !is_version_of(&owner, new) && !is_version_of(old, new);
        // Undoing a paste brings the very text back, however much the two have in common.
        let is_back = || self.waiting.iter().any(|typed| typed.path == root && *typed.text == *new);
        if is_other || *owner != *new && is_back() {
            return true;
        }
        self.emptied = (new.len() * 2 < owner.len()).then(|| (root.into(), owner));
        false
    }

    fn owner(&self, root: &str, text: &Text) -> Text {
        self.emptied.as_ref().filter(|(path, _)| path == root).map_or(text, |(_, text)| text).clone()
    }

    /// Puts the values of the root, whose text is `old`, aside, and brings back any that were typed for the new root.
    /// Returns whether there were.
    pub fn swap(&mut self, request: &mut Request, old: &Text, path: &str, new: &str) -> bool {
        let back = self.waiting.iter().rposition(|typed| typed.path == path && is_version_of(&typed.text, new));
        let back = back.map(|index| self.waiting.remove(index));
        let (values, secret_values) = (take(&mut request.values), take(&mut request.secret_values));
        if !values.is_empty() {
            let (path, text) = (request.root.clone(), self.owner(&request.root, old));
            self.waiting.push(Typed { path, text, values, secret_values });
            self.waiting.drain(..self.waiting.len().saturating_sub(MOST_TEMPLATES));
        }
        self.emptied = None;
        let Some(back) = back else { return false };
        (request.values, request.secret_values) = (back.values, back.secret_values);
        true
    }
}
