//! What uses what in one template, on every branch.

use super::markdown::folded;
use crate::dialect::Version;
use crate::eval::Stack;
use crate::export::code_span;
use crate::scene::text::count;
use crate::source::{HashMap, IndexMap};
use crate::template::{Field, Item, Site};
use crate::trace::part_name;

/// Each user of an item, with the parts of its definition that do the using.
type Users = IndexMap<Item, Vec<String>>;

pub struct Uses<'a> {
    stack: &'a Stack,
    users: HashMap<Item, Users>,
}

impl<'a> Uses<'a> {
    pub fn of(stack: &'a Stack) -> Self {
        let template = &stack.template;
        let mut users = HashMap::<Item, Users>::default();
        for (reference, state) in template.references.iter().zip(&stack.references) {
            let Some(target) = state.target else { continue };
            let site = &reference.site;
            let parts = users.entry(target).or_default().entry(site.owner).or_default();
            if matches!(site.owner, Item::Resource(_)) && site.field != Field::Condition {
                let part = property(site, template.version);
                if parts.last() != Some(&part) {
                    parts.push(part);
                }
            }
        }
        for (name, item, _) in template.loop_dependents() {
            if let Some(index) = template.parameters.get_index_of(name) {
                users.entry(Item::Parameter(index)).or_default().entry(item).or_default();
            }
        }
        Self { stack, users }
    }

    /// A cell with the places that use a parameter or a condition.
    pub fn users_of(&self, item: Item) -> String {
        let mut places = Vec::new();
        for (user, parts) in self.users.get(&item).into_iter().flatten() {
            if parts.is_empty() {
                places.push(self.named(*user));
            }
            places.extend(parts.iter().map(|part| code_span(&format!("{}{part}", self.stack.title(*user)))));
        }
        places.dedup();
        folded(&places, "<br>", &count(places.len(), "place"))
    }

    /// A cell with what an output's value is made from, or with the resources that a resource refers to.
    pub fn used_by(&self, owner: Item) -> String {
        let mut targets = Vec::new();
        for index in self.stack.template.references_from(owner) {
            let is_value = self.stack.template.references[index].site.field == Field::Value;
            match self.stack.references[index].target {
                Some(target @ Item::Resource(_)) => targets.push(target),
                Some(target @ Item::Parameter(_)) if is_value => targets.push(target),
                _ => {}
            }
        }
        targets.sort_unstable();
        targets.dedup();
        let names = Vec::from_iter(targets.into_iter().map(|target| self.named(target)));
        folded(&names, ", ", &count(names.len(), "name"))
    }

    fn named(&self, item: Item) -> String {
        let kind = match item {
            Item::Resource(_) => "",
            Item::Parameter(_) => "parameter ",
            Item::Condition(_) => "condition ",
            Item::Output(_) => "output ",
            Item::Assertion(_) => "rule ",
        };
        format!("{kind}{}", code_span(self.stack.title(item)))
    }
}

/// What follows a resource's name. The way into a property's value would make a row hard to read.
fn property(site: &Site, version: Version) -> String {
    let (members, path) = match site.path.strip_prefix("resource_def.properties.") {
        Some(path) => ("[*]", path),
        None => ("", &*site.path),
    };
    let property = path.split(['.', '[']).next().unwrap_or_default();
    format!("{members}.{}", part_name(site.field, property, version))
}
