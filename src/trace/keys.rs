//! Follows one part of a map, so that a trace does not spread to every reader of the whole.

use std::rc::Rc;

use super::Way;
use crate::source::Text;
use crate::value::Value;

/// A way down through maps. Lists on the way are looked through. It ends at a computed key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Keys {
    pub keys: Rc<[Text]>,
    /// Whether the keys go all the way.
    pub exact: bool,
}

/// How the value at a link's start stands to the value at its end.
#[derive(Clone, Debug)]
pub(super) enum Passage {
    /// It is put at this place in the end.
    Into(Keys),
    /// The end is taken from this place in it.
    OutOf(Keys),
}

impl Keys {
    pub fn whole() -> Self {
        Self { keys: Rc::default(), exact: true }
    }

    /// Somewhere inside.
    pub fn anywhere() -> Self {
        Self::whole().blurred()
    }

    pub fn of(names: &[&str]) -> Self {
        Self { keys: names.iter().map(|name| Text::from(*name)).collect(), exact: true }
    }

    pub fn blurred(&self) -> Self {
        Self { keys: self.keys.clone(), exact: false }
    }

    pub fn then(&self, key: &Text) -> Self {
        if self.exact {
            Self { keys: self.keys.iter().chain([key]).cloned().collect(), exact: true }
        } else {
            self.clone()
        }
    }

    /// How a value written at this place reaches a reader of another, if their places overlap.
    pub fn passage_to(&self, read: &Keys) -> Option<Passage> {
        let rest = |longer: &Keys, shorter: &Keys| {
            let keys = longer.keys.strip_prefix(&*shorter.keys)?;
            Some(if shorter.exact { Keys { keys: keys.into(), exact: longer.exact } } else { Keys::anywhere() })
        };
        rest(self, read).map(Passage::Into).or_else(|| rest(read, self).map(Passage::OutOf))
    }
}

impl Passage {
    /// The traced part on the other side, or `None` if it does not pass.
    pub fn carry(&self, way: Way, part: &[Text]) -> Option<Rc<[Text]>> {
        // Bounds the keys that a value wrapped again and again can gather.
        const MOST_KEYS: usize = 8;
        let (Self::Into(place) | Self::OutOf(place)) = self;
        let inside = if place.exact { part } else { &[] };
        if matches!((self, way), (Self::Into(_), Way::Forward) | (Self::OutOf(_), Way::Backward)) {
            return Some(place.keys.iter().chain(inside).take(MOST_KEYS).cloned().collect());
        }
        let overlaps = place.keys.iter().zip(part).all(|(a, b)| a == b);
        if overlaps { Some(inside.iter().skip(place.keys.len()).cloned().collect()) } else { None }
    }
}

/// Whether a yaql expression names other keys of the maps in its data but not this one.
pub(super) fn passes_over(expression: &str, data: &Value, key: &str) -> bool {
    let names = |key: &str| {
        let in_word = |character: char| character.is_alphanumeric() || character == '_';
        let stands_alone =
            |at: usize| !expression[..at].ends_with(in_word) && !expression[at + key.len()..].starts_with(in_word);
        expression.match_indices(key).any(|(at, _)| stands_alone(at))
    };
    let maps = data.as_list().unwrap_or(std::slice::from_ref(data)).iter().filter_map(Value::as_map);
    let gets_by_name = expression.contains(".get('") || expression.contains(".get(\"");
    !names(key) && (gets_by_name || maps.flat_map(|map| map.keys()).any(|other| &**other != "data" && names(other)))
}

pub(super) fn holds_key(value: &Value, key: &str) -> bool {
    let mut parts =
        value.as_list().unwrap_or_default().iter().chain(value.as_map().into_iter().flat_map(|map| map.values()));
    value.as_map().is_some_and(|map| map.contains_key(key)) || parts.any(|part| holds_key(part, key))
}
