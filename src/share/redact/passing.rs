//! What a file's resources pass to the templates inside them.

use super::document::TYPE;
use super::ingredients::Callee;
use super::outline::{Outline, Shape};
use crate::eval::{GroupKind, passed_path};
use crate::source::HashSet;
use crate::template::Function;

pub const PROPERTIES: &[&str] = &["properties", "Properties"];

#[derive(Default)]
pub struct Passed {
    /// Values that stand under a parameter's name.
    pub entries: Vec<usize>,
    /// Calls that give a whole map, and so may give any parameter.
    pub calls: Vec<usize>,
}

impl Passed {
    pub fn all(self) -> Vec<usize> {
        [self.entries, self.calls].concat()
    }
}

impl Outline {
    pub fn type_name(&self, resource: usize) -> &str {
        self.values(resource, TYPE).first().map_or("", |name| self.text(*name))
    }

    /// Every resource, in a loop or not, and every definition of a group's members.
    pub fn holders(&self) -> Vec<usize> {
        let mut holders = Vec::new();
        let (mut pending, mut seen) = (self.members(&["resources", "Resources"]), HashSet::default());
        pending.reverse();
        while let Some(part) = pending.pop() {
            let children = &self.0[self.target(part)].children;
            if !self.key(part).starts_with("Fn::ForEach") {
                holders.extend(self.with_definitions(part).into_iter().filter(|holder| seen.insert(*holder)));
            } else if seen.insert(part) {
                pending.extend(self.reached(children.last().copied().into_iter().collect(), &[""]));
            }
        }
        holders
    }

    /// A resource, and the definitions of members inside it to any depth.
    pub fn with_definitions(&self, resource: usize) -> Vec<usize> {
        let (mut found, mut next) = (vec![resource], 0);
        let mut seen = HashSet::default();
        while let Some(&holder) = found.get(next) {
            next += 1;
            let is_scaling = GroupKind::of(self.type_name(holder)) == Some(GroupKind::Scaling);
            let key = if is_scaling { GroupKind::Scaling } else { GroupKind::Counted }.member_properties_path()[0];
            let definitions = self.alternatives(self.follow(holder, self.path_from(holder)).0, key);
            found.extend(definitions.into_iter().filter(|definition| seen.insert(*definition)));
        }
        found
    }

    /// The maps under this key, and the calls that give one.
    fn alternatives(&self, maps: Vec<usize>, key: &str) -> Vec<usize> {
        let (maps, calls) = self.spread(self.reached(maps, &[key]));
        [maps, calls].concat()
    }

    /// A definition of members is a holder of its own, so a group's path stops before it.
    fn path_from(&self, holder: usize) -> &'static [&'static str] {
        if self.defines_members(holder) { &[] } else { passed_path(self.type_name(holder)) }
    }

    pub fn defines_members(&self, holder: usize) -> bool {
        matches!(GroupKind::of(self.type_name(holder)), Some(GroupKind::Counted | GroupKind::Scaling))
    }

    pub fn passed_by(&self, holder: usize) -> Passed {
        if self.callee_of(holder).is_some() {
            return Passed { entries: Vec::new(), calls: vec![holder] };
        }
        let (maps, calls) = self.follow(holder, self.path_from(holder));
        Passed { entries: if self.defines_members(holder) { Vec::new() } else { self.reached(maps, &[""]) }, calls }
    }

    /// The maps at this path in a holder's properties, and the calls that are met on the way.
    fn follow(&self, holder: usize, path: &[&str]) -> (Vec<usize>, Vec<usize>) {
        path.iter().fold(self.spread(self.values(holder, PROPERTIES)), |(maps, outer), key| {
            let (maps, calls) = self.spread(self.reached(maps, &[key]));
            (maps, [outer, calls].concat())
        })
    }

    /// The maps that these expressions choose from or merge, and the other calls among them.
    pub fn spread(&self, mut pending: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
        let (mut maps, mut calls, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        while let Some(part) = pending.pop() {
            match self.callee_of(part) {
                _ if !seen.insert(self.target(part)) => {}
                Some(Callee { function: function @ (Function::If | Function::MapMerge), arguments })
                    if self.0[arguments].shape == Shape::List =>
                {
                    pending.extend(self.0[arguments].children.iter().skip(usize::from(function == Function::If)));
                }
                Some(_) => calls.push(part),
                None => maps.extend((self.0[self.target(part)].shape == Shape::Map).then_some(part)),
            }
        }
        (maps, calls)
    }
}
