//! The names whose values are secret.

use super::jinja::{WILDCARD, may_be_same};
use crate::source::{HashSet, Text};
use crate::template::secrecy::may_hold_secret;

#[derive(Default)]
pub struct Names {
    exact: HashSet<Text>,
    /// Names that Jinja completes.
    patterns: Vec<Text>,
    /// The text of each template that may hide parameters and cannot be read. Any name in one may be hidden.
    unreadable: Vec<Text>,
    /// Keys of data files whose values Jinja prints into hidden ones.
    pub fields: HashSet<Text>,
}

impl Names {
    /// Returns whether it is new.
    pub fn add(&mut self, name: &str) -> bool {
        let is_new = !name.is_empty() && self.exact.insert(name.into());
        if is_new && name.contains(WILDCARD) {
            self.patterns.push(name.into());
        }
        is_new
    }

    pub fn suspect_all_in(&mut self, text: &str) {
        let keys = text.lines().filter_map(|line| line.trim().strip_suffix(':'));
        for key in keys.filter(|key| key.contains(WILDCARD)) {
            self.add(key.trim_matches(['"', '\'']));
        }
        self.unreadable.push(text.into());
    }

    pub fn holds(&self, name: &str) -> bool {
        self.exact.contains(name)
    }

    pub fn is_certainly_hidden(&self, name: &str) -> bool {
        let fits = |hidden: &Text| may_be_same(hidden, name);
        self.holds(name) || self.patterns.iter().any(fits) || (name.contains(WILDCARD) && self.exact.iter().any(fits))
    }

    pub fn may_be_hidden(&self, name: &str) -> bool {
        !name.is_empty() && (self.is_certainly_hidden(name) || self.unreadable.iter().any(|text| text.contains(name)))
    }

    /// For text whose structure is unknown.
    pub fn may_occur_in(&self, text: &str) -> bool {
        !self.unreadable.is_empty()
            || text.contains(WILDCARD) && !self.exact.is_empty()
            || may_hold_secret(text, self.exact.iter().chain(&self.fields).map(|name| &**name), Some(WILDCARD))
    }
}
