//! Where one readable file declares hidden parameters, and where it gives them values.

use super::jinja;
use super::names::Names;
use super::outline::{Outline, Shape, bare};
use super::passing::PROPERTIES;
use crate::environment::{SECTIONS, is_built_in};
use crate::eval::passed_path;
use crate::source::HashSet;
use crate::template::Version;
use crate::template::secrecy::HIDING_KEYS;

const DECLARATION_KEYS: &[&str] = &["default", "Default", "hidden", "NoEcho"];
const DEFAULT: &[&str] = &["default", "Default"];
pub const TYPE: &[&str] = &["type", "Type"];
const PARAMETER_SECTIONS: &[&str] = &["parameters", "Parameters", "parameter_defaults"];
const TEMPLATE_SECTIONS: &[&str] = &[
    "heat_template_version",
    "HeatTemplateFormatVersion",
    "AWSTemplateFormatVersion",
    "resources",
    "Resources",
    "outputs",
];

/// A place that gives a hidden parameter a value.
pub struct Setting<'a> {
    pub name: &'a str,
    pub part: usize,
    pub form: Form,
    /// False if it is only that a missing template may hide the value.
    pub is_sure: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A default, or an environment's value.
    Data,
    /// `NAME=value` as one string.
    Pair,
    /// What a template passes to a nested one, which may call functions.
    Expression,
}

impl Outline {
    fn is_flagged(&self, part: usize) -> bool {
        let is_on = |flag: &usize| !matches!(&*self.text(*flag).to_ascii_lowercase(), "false" | "no" | "off" | "0");
        self.0[self.target(part)].shape == Shape::Map && self.values(part, HIDING_KEYS).iter().any(is_on)
    }

    /// The maps that declare a hidden parameter, each with its name.
    pub fn hidden_declarations(&self) -> Vec<(&str, usize)> {
        let declares = |part: &usize| {
            let is_likely = PARAMETER_SECTIONS.contains(&self.section(*part))
                || !self.values(*part, DEFAULT).is_empty()
                || self.is_declaration(*part) && !self.key(*part).ends_with("roperties");
            is_likely && self.key(*part) != "<<" && self.is_flagged(*part)
        };
        (0..self.0.len()).filter(declares).map(|part| (self.key(part), part)).collect()
    }

    /// Where a flag has lost its indentation, and with it the parameter that it hides.
    pub fn stray_flag(&self) -> Option<usize> {
        let is_outside = |part: &usize| self.0[*part].parent.is_none() || PARAMETER_SECTIONS.contains(&self.key(*part));
        let maps = (0..self.0.len()).filter(is_outside).filter(|part| self.is_flagged(*part));
        let mut flags = maps.flat_map(|map| self.values(map, HIDING_KEYS));
        flags.find(|flag| self.0[*flag].shape == Shape::Scalar).map(|flag| self.0[flag].range.start)
    }

    fn is_declaration(&self, part: usize) -> bool {
        !self.values(part, TYPE).is_empty()
    }

    /// The default, and whatever may be it: under a misspelt key, or swallowed by the text before it.
    pub fn defaults(&self, declaration: usize) -> Vec<usize> {
        let is_known =
            |key: &str| [Version::Queens, Version::Aws].iter().any(|version| version.parameter_keys().contains(&key));
        let is_default = |key: &str| key.eq_ignore_ascii_case("default");
        let mut values = self.values_where(declaration, &|_| true);
        values.retain(|value| {
            let swallows = self
                .text(*value)
                .lines()
                .any(|line| line.split_once(':').is_some_and(|(key, _)| is_default(bare(key))));
            let is_misspelt = !is_known(self.key(*value)) && PARAMETER_SECTIONS.contains(&self.section(declaration));
            is_default(self.key(*value)) || is_misspelt || swallows
        });
        values
    }

    pub fn section(&self, part: usize) -> &str {
        self.0[part].parent.map_or("", |parent| self.key(parent))
    }

    pub fn is_template(&self) -> bool {
        !self.0.is_empty() && !self.values(0, TEMPLATE_SECTIONS).is_empty()
    }

    pub fn settings(&self, hidden: &Names) -> Vec<Setting<'_>> {
        let is_template = self.is_template();
        let passed = if is_template { self.passed_entries() } else { HashSet::default() };
        let mut settings = Vec::new();
        let mut add = |name, parts: Vec<usize>, form: Form| {
            let parts = parts.into_iter().filter(|part| !self.is_blank(*part));
            let is_sure = !hidden.is_only_doubted(bare(name));
            let parts = parts.filter(|part| is_sure || !hidden.is_harmless(self.text(*part)));
            settings.extend(parts.map(|part| Setting { name, part, form, is_sure }));
        };
        for (name, declaration) in self.hidden_declarations() {
            add(name, self.defaults(declaration), Form::Data);
        }
        for part in 0..self.0.len() {
            let (name, section) = (self.key(part), self.section(part));
            for (line, text) in self.text(part).lines().enumerate().filter(|_| !is_template) {
                let pair = text.split_once(['=', ':']).filter(|(_, value)| !value.is_empty());
                if let Some(name) = pair.map(|(name, _)| bare(name)).filter(|name| hidden.is_certainly_hidden(name)) {
                    add(name, vec![part], if line == 0 { Form::Pair } else { Form::Data });
                }
            }
            if name == "ParameterKey" && hidden.may_be_hidden(bare(self.text(part))) {
                let values = self.0[part].parent.map(|item| self.values(item, &["ParameterValue"]));
                add(self.text(part), values.unwrap_or_default(), Form::Data);
            }
            let in_parameters = PARAMETER_SECTIONS.contains(&section);
            if !is_template && !in_parameters && hidden.fields.contains(name) {
                add(name, vec![part], Form::Data);
            }
            let is_structure = !in_parameters && (SECTIONS.contains(&name) || PARAMETER_SECTIONS.contains(&name));
            let is_anything = !in_parameters && jinja::is_anything(name);
            // In a template, a name that Jinja completes fits too many others by chance.
            let is_other_pattern = is_template && name.contains(jinja::WILDCARD) && !hidden.holds(name);
            if is_structure || is_anything || is_other_pattern || name == "<<" || !hidden.may_be_hidden(name) {
                continue;
            }
            if (is_template || !in_parameters) && hidden.is_only_doubted(name) {
                continue;
            }
            if !is_template {
                if !matches!(section, "parameter_merge_strategies" | "resource_registry") {
                    add(name, vec![part], Form::Data);
                }
            } else if in_parameters && (self.is_declaration(part) || !self.values(part, DECLARATION_KEYS).is_empty()) {
                add(name, self.defaults(part), Form::Data);
            } else if in_parameters || passed.contains(&part) {
                add(name, vec![part], Form::Expression);
            }
        }
        settings
    }

    /// The values that may go to a nested template under their keys. A slip may have put their holder anywhere.
    fn passed_entries(&self) -> HashSet<usize> {
        let mut passed = HashSet::default();
        for (index, part) in self.0.iter().enumerate() {
            if let Some(holder) = part.parent.filter(|_| PROPERTIES.contains(&self.key(index))) {
                let name = self.type_name(holder);
                if !is_built_in(name) || !passed_path(name).is_empty() {
                    passed.extend(self.passed_by(holder).entries);
                }
            }
            // A map with an anchor may be some resource's properties, and a chain's type may have another name.
            if part.is_aliased || self.key(index) == "resource_properties" {
                passed.extend(self.reached(self.spread(vec![index]).0, &[""]));
            }
        }
        passed
    }

    /// The parameters that may refuse a placeholder.
    pub fn constrained_parameters(&self) -> impl Iterator<Item = &str> {
        const CONSTRAINTS: &[&str] = &["constraints", "AllowedPattern", "AllowedValues", "MinLength", "MaxLength"];
        let is_constrained = |declaration: &usize| {
            ["number", "boolean", "json"].contains(&&*self.type_name(*declaration).to_ascii_lowercase())
                || !self.values(*declaration, CONSTRAINTS).is_empty()
        };
        self.members(PARAMETER_SECTIONS).into_iter().filter(is_constrained).map(|declaration| self.key(declaration))
    }
}
