//! A missing template may hide any of its parameters, so what it would get is in doubt.
//!
//! Doubt spreads only along the way that a value really takes. By name, as certainty does, it would empty a large tree.

use super::document::Form;
use super::jinja::{WILDCARD, is_anything, may_be_same};
use super::names::Names;
use super::nesting::Nesting;
use super::outline::Outline;
use super::{Feeder, Source};
use crate::source::{HashSet, Text};

const PARAMETERS: &[&str] = &["parameters", "Parameters"];

#[derive(Default)]
pub struct Doubt {
    /// The path or type of a missing template.
    pub missing: Option<String>,
    /// For each source, the sources and resources that may hold it.
    holders: Vec<Vec<(usize, usize)>>,
}

impl Doubt {
    pub fn start(sources: &mut [Source], nesting: &Nesting, hidden: &mut Names) -> Self {
        let mut doubt = Self { missing: None, holders: vec![Vec::new(); sources.len()] };
        let (mut declared, mut defaults) = (HashSet::<Text>::default(), Vec::<Text>::new());
        for (index, source) in sources.iter_mut().enumerate() {
            let Some((_, outline)) = source.readable() else { continue };
            let names = |sections| outline.members(sections).into_iter().map(|part| outline.key(part).into());
            if !outline.is_template() {
                defaults.extend(names(&["parameter_defaults"]));
                continue;
            }
            declared.extend(names(PARAMETERS));
            hidden.choices.extend(outline.choices().map(Text::from));
            hidden.constrained.extend(outline.constrained_parameters().map(Text::from));
            let mut feeders = Vec::new();
            for resource in outline.holders() {
                let held = nesting.held_by(source.path, outline, resource);
                let files = if held.is_computed { &nesting.mapped_files } else { &held.files };
                files.iter().for_each(|file| doubt.holders[*file].push((index, resource)));
                let passed = held.missing.iter().flat_map(|_| outline.passed_by(resource).all());
                feeders.extend(passed.map(|part| Feeder::doubted(outline.key(part), part, Form::Expression)));
                doubt.missing = doubt.missing.or(held.missing);
            }
            source.feeders = feeders;
        }
        doubt.missing = doubt.missing.or_else(|| Some(nesting.gaps.first()?.0.clone()));
        hidden.lacks_a_template = doubt.missing.is_some();
        // A default that nothing here declares can only be meant for what is missing.
        let patterns = Vec::from_iter(declared.iter().filter(|name| name.contains(WILDCARD) && !is_anything(name)));
        let is_declared = |name: &Text| declared.contains(name) || patterns.iter().any(|one| may_be_same(one, name));
        for name in defaults.iter().filter(|name| doubt.missing.is_some() && !is_anything(name) && !is_declared(name)) {
            hidden.doubt(name);
        }
        doubt
    }

    /// Where templates give a value to this parameter of the source at `index`: its default, and its holders.
    pub fn feeders_of(&self, sources: &[Source], index: usize, name: &str) -> Vec<(usize, Feeder)> {
        let mut found = Vec::new();
        let mut add = |index, parts: Vec<usize>, form| {
            found.extend(parts.into_iter().map(|part| (index, Feeder::doubted(name, part, form))));
        };
        if let Some((_, outline)) = sources[index].readable() {
            for declaration in outline.reached(outline.values(0, PARAMETERS), &[name]) {
                add(index, outline.defaults(declaration), Form::Data);
            }
        }
        for (holder, resource) in &self.holders[index] {
            let Some((_, outline)) = sources[*holder].readable() else { continue };
            let mut passed = outline.passed_by(*resource);
            passed.entries.retain(|part| may_be_same(outline.key(*part), name));
            add(*holder, passed.all(), Form::Expression);
        }
        found
    }
}

impl Outline {
    /// The texts in conditions and among allowed values.
    fn choices(&self) -> impl Iterator<Item = &str> {
        let lists = (0..self.0.len())
            .filter(|part| matches!(self.key(*part), "conditions" | "Conditions" | "allowed_values" | "AllowedValues"));
        lists.flat_map(|list| self.within(list)).map(|part| self.text(part))
    }
}
