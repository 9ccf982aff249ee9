//! A part of a resource's properties: its value, together with where that comes from.

use super::origins::{Follower, Origin, Origins, Source};
use crate::dialect::passed_path;
use crate::source::Text;
use crate::value::{Data, Shape, Value, python};

const LONGEST_TEXT: usize = 80;

#[derive(Clone)]
pub(super) struct Slot<'a> {
    follower: &'a Follower<'a>,
    pub value: Value,
    pub origins: Origins<'a>,
}

impl<'a> Slot<'a> {
    pub fn properties(follower: &'a Follower<'a>, node: usize) -> Self {
        let state = follower.tree.state(node);
        let whole = Self { follower, value: state.properties.clone(), origins: follower.properties(node) };
        if !follower.tree.nodes[node].stands_for_members {
            return whole;
        }
        let inner = passed_path(&state.resolved_type).iter().try_fold(whole, |slot, key| slot.get(key));
        inner.unwrap_or(Self { follower, value: Value::NULL, origins: Vec::new() })
    }

    /// Whether it is there only on a branch that may not be taken.
    pub fn is_undecided(&self) -> bool {
        !self.origins.is_empty() && self.origins.iter().all(|origin| origin.is_undecided)
    }

    /// A map's entry, unless that is absent or empty.
    pub fn get(&self, key: &str) -> Option<Self> {
        let value = self.value.get(key).filter(|value| !value.is_null() && value.as_str() != Some(""))?;
        Some(Self { follower: self.follower, value, origins: self.follower.step(&self.origins, key) })
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Text, Self)> {
        let keys = self.value.as_map().into_iter().flat_map(|entries| entries.keys());
        keys.filter_map(|key| Some((key, self.get(key)?)))
    }

    /// A list's items, or the alternatives of an undecided value, or else itself.
    pub fn each(&self) -> Vec<Self> {
        self.follower.within_limits(|| match self.value.data() {
            Data::List(values) => self.items(values).iter().flat_map(Self::each).collect(),
            Data::Unknown(unknown) if unknown.shape != Shape::Text && !self.value.is_secret() => self.alternatives(),
            Data::Null => Vec::new(),
            _ => vec![self.clone()],
        })
    }

    fn items(&self, values: &[Value]) -> Vec<Self> {
        let follower = self.follower;
        let written = if let [only] = &self.origins[..] { follower.items(only) } else { None };
        match written {
            Some(written) if written.len() == values.len() => values
                .iter()
                .zip(written)
                .map(|(value, origins)| Self { follower, value: value.clone(), origins })
                .collect(),
            Some(written) if !self.value.is_known() && !self.value.holds_secret() => {
                written.into_iter().flatten().map(|origin| self.at_origin(origin)).collect()
            }
            _ => {
                let item = |(index, value): (usize, &Value)| {
                    let step =
                        |origin: &Origin<'a>| Origin { steps: format!("{}[{index}]", origin.steps), ..origin.clone() };
                    Self { follower, value: value.clone(), origins: self.origins.iter().map(step).collect() }
                };
                values.iter().enumerate().map(item).collect()
            }
        }
    }

    fn alternatives(&self) -> Vec<Self> {
        let mut found = Vec::new();
        for origin in &self.origins {
            if let Some(items) = self.follower.items(origin) {
                found.extend(items.into_iter().flatten().flat_map(|item| self.at_origin(item).each()));
                continue;
            }
            let alternative = self.at_origin(origin.clone());
            if alternative.value.as_list().is_some() {
                found.extend(alternative.each());
            } else if alternative.value.is_unknown() && self.origins.len() == 1 && !origin.is_undecided {
                found.push(self.clone());
            } else {
                found.push(alternative);
            }
        }
        found
    }

    fn at_origin(&self, origin: Origin<'a>) -> Self {
        Self { follower: self.follower, value: self.follower.value(&origin), origins: vec![origin] }
    }

    /// Everything at these paths.
    pub fn at(&self, paths: &str) -> Vec<Self> {
        let mut found = Vec::new();
        for path in paths.split_whitespace() {
            let mut slots = self.each();
            for key in path.split('.').filter(|key| !key.is_empty()) {
                slots = slots.iter().filter_map(|slot| slot.get(key)).flat_map(|slot| slot.each()).collect();
            }
            found.extend(slots);
        }
        found
    }

    /// The resources that it is made from, with whether each is on an undecided branch.
    pub fn resources(&self) -> Vec<(usize, bool)> {
        if self.value.is_known() && self.value.as_str().is_none() {
            return Vec::new();
        }
        let node = |origin: Origin| match origin.source {
            Source::Resource(node) => Some((node, origin.is_undecided)),
            _ => None,
        };
        self.follower.resources(&self.origins).into_iter().filter_map(node).collect()
    }

    /// The first value at these paths as people read it, masked.
    pub fn text(&self, paths: &str) -> Option<String> {
        paths.split(' ').find_map(|path| {
            let first = |value: Value| value.as_list().map_or(Some(value.clone()), |items| items.first().cloned());
            let mut keys = path.split('.').filter(|key| !key.is_empty());
            readable(&first(keys.try_fold(self.value.clone(), |value, key| first(value)?.get(key))?)?)
        })
    }

    /// The first of the formats whose values are all given.
    pub fn format(&self, formats: &str) -> Option<String> {
        formats.split('|').filter(|format| !format.is_empty()).find_map(|format| {
            let mut pieces = format.split('{');
            let mut line = pieces.next()?.to_owned();
            for piece in pieces {
                let (path, after) = piece.split_once('}')?;
                line += &self.text(path)?;
                line += after;
            }
            Some(line)
        })
    }
}

/// A scalar on one line. An unknown is worth showing only if it is the name of what it waits for.
fn readable(value: &Value) -> Option<String> {
    let is_telling = match value.data() {
        Data::Null | Data::List(_) | Data::Map(_) => false,
        Data::Unknown(unknown) => ![" of ", "…", "‹invalid›"].iter().any(|word| unknown.text.contains(word)),
        _ => true,
    };
    if !is_telling {
        return None;
    }
    let text = python::text(value);
    let mut line: String =
        text.trim().chars().take(LONGEST_TEXT).map(|one| if one.is_control() { ' ' } else { one }).collect();
    if text.trim().chars().nth(LONGEST_TEXT).is_some() {
        line.push('…');
    }
    Some(line).filter(|line| !line.is_empty())
}
