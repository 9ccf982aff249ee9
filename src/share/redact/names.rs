//! The names whose values are secret.

use super::jinja::{WILDCARD, is_anything, may_be_same};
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
    /// Names whose values go to a missing template, which may hide them.
    doubted: HashSet<Text>,
    doubted_patterns: Vec<Text>,
    /// What conditions and `allowed_values` spell out, and so is no secret.
    pub choices: HashSet<Text>,
    /// The parameters that some template gives constraints, or a type that not any text has.
    pub constrained: HashSet<Text>,
    pub lacks_a_template: bool,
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

    /// Returns whether it is new.
    pub fn doubt(&mut self, name: &str) -> bool {
        let is_new = !name.is_empty() && self.doubted.insert(name.into());
        self.doubted_patterns.extend((is_new && name.contains(WILDCARD)).then(|| name.into()));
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
        self.is_suspected(name) || self.is_doubted(name)
    }

    pub fn is_only_doubted(&self, name: &str) -> bool {
        self.is_doubted(name) && !self.is_suspected(name)
    }

    fn is_doubted(&self, name: &str) -> bool {
        self.doubted.contains(name) || self.doubted_patterns.iter().any(|pattern| may_be_same(pattern, name))
    }

    /// Whether a scalar can stay though a missing template gets it: a switch, a small number, an address
    /// range, a choice or a Jinja variable.
    pub fn is_harmless(&self, text: &str) -> bool {
        const MOST_DIGITS: usize = 5;
        let is_switch = ["true", "false", "yes", "no", "on", "off"].iter().any(|word| text.eq_ignore_ascii_case(word));
        let is_small = text.len() <= MOST_DIGITS && text.bytes().all(|byte| b"0123456789-.".contains(&byte));
        let is_range = text
            .split_once('/')
            .is_some_and(|(address, bits)| address.parse::<std::net::IpAddr>().is_ok() && bits.parse::<u8>().is_ok());
        !text.is_empty() && (is_switch || is_small || is_range || is_anything(text) || self.choices.contains(text))
    }

    fn is_suspected(&self, name: &str) -> bool {
        !name.is_empty() && (self.is_certainly_hidden(name) || self.unreadable.iter().any(|text| text.contains(name)))
    }

    /// For text whose structure is unknown.
    pub fn may_occur_in(&self, text: &str) -> bool {
        !self.unreadable.is_empty()
            || text.contains(WILDCARD) && !self.exact.is_empty()
            || self.lacks_a_template && text.contains("parameter_defaults")
            || may_hold_secret(
                text,
                self.exact.iter().chain(&self.fields).chain(&self.doubted).map(|name| &**name),
                Some(WILDCARD),
            )
    }
}
