//! Three-valued logic, Python's equality, and strict identity for caches.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Not;
use std::rc::Rc;

use foldhash::fast::FixedState;
use serde::{Deserialize, Serialize};

use super::{Data, Shape, Value};

/// Ordered so that `and` is the minimum and `or` the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Truth {
    False,
    Undecided,
    True,
}

impl Truth {
    /// False if either is, else undecided if either is.
    pub fn and(self, other: Self) -> Self {
        self.min(other)
    }

    /// True if either is, else undecided if either is.
    pub fn or(self, other: Self) -> Self {
        self.max(other)
    }

    /// [`Self::and`] of them all.
    pub fn all(truths: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::True;
        for truth in truths {
            all = all.and(truth);
            if all == Self::False {
                break;
            }
        }
        all
    }

    /// [`Self::or`] of them all.
    pub fn any(truths: impl IntoIterator<Item = Self>) -> Self {
        !Self::all(truths.into_iter().map(Not::not))
    }

    pub(crate) fn decided(self) -> Option<bool> {
        (self != Self::Undecided).then_some(self == Self::True)
    }

    /// True or undecided.
    pub fn possible(self) -> bool {
        self != Self::False
    }
}

impl From<bool> for Truth {
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        self.decided().map_or(self, |flag| (!flag).into())
    }
}

impl Value {
    /// Python's `==`, as Heat applies it: `1`, `1.0` and `true` are equal, and `"1"` is not.
    pub fn equals(&self, other: &Value) -> Truth {
        match (&self.data, &other.data) {
            (Data::Unknown(_), Data::Unknown(_)) => Truth::Undecided,
            (Data::Unknown(unknown), known) | (known, Data::Unknown(unknown)) => {
                let excluded = unknown.shape == Shape::Text && !matches!(known, Data::Str(_));
                Truth::Undecided.and((!excluded).into())
            }
            (Data::Null, Data::Null) => Truth::True,
            (Data::Int(left), Data::Int(right)) => (left == right).into(),
            (Data::Str(left), Data::Str(right)) => (left == right).into(),
            (Data::List(left), Data::List(right)) => {
                if !(self.is_known() && other.is_known()) && left.iter().chain(&**right).any(Value::may_be_absent) {
                    Truth::Undecided
                } else if left.len() == right.len() {
                    Truth::all(left.iter().zip(&**right).map(|(left, right)| left.equals(right)))
                } else {
                    Truth::False
                }
            }
            (Data::Map(left), Data::Map(right)) => {
                let unmatched = |item: &Value| Truth::Undecided.and(item.may_be_absent().into());
                let shared =
                    left.iter().map(|(key, item)| right.get(key).map_or(unmatched(item), |twin| item.equals(twin)));
                let extra = right.iter().filter(|(key, _)| !left.contains_key(*key)).map(|(_, item)| unmatched(item));
                Truth::all(shared.chain(extra))
            }
            _ => self.as_number().zip(other.as_number()).is_some_and(|(left, right)| left == right).into(),
        }
    }

    /// Python's `in` over a list's items.
    pub fn is_among(&self, items: &[Value]) -> Truth {
        Truth::any(items.iter().map(|item| self.equals(item)))
    }

    /// The same for values that are equal, so that most others need not be walked side by side.
    pub(crate) fn fingerprint(&self) -> u64 {
        let hasher = FixedState::default();
        match &self.data {
            _ if self.is_secret() => self.revealed().fingerprint(),
            Data::List(items) => items.iter().fold(0, |before, item| hasher.hash_one((before, item.fingerprint()))),
            Data::Map(entries) => {
                entries.iter().fold(0, |others, (key, item)| others ^ hasher.hash_one((key, item.fingerprint())))
            }
            Data::Str(text) => hasher.hash_one(text),
            // Adding zero takes the sign from -0.0.
            _ => self.as_number().map_or(0, |number| hasher.hash_one((number + 0.0).to_bits())),
        }
    }
}

/// Identity: types, key order, the text of unknowns and the content of secrets all count.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) => true,
            (Data::Bool(left), Data::Bool(right)) => left == right,
            (Data::Int(left), Data::Int(right)) => left == right,
            (Data::Float(left), Data::Float(right)) => left.to_bits() == right.to_bits(),
            (Data::Str(left), Data::Str(right)) => Rc::ptr_eq(left, right) || left == right,
            (Data::List(left), Data::List(right)) => Rc::ptr_eq(left, right) || left == right,
            (Data::Map(left), Data::Map(right)) => Rc::ptr_eq(left, right) || left.iter().eq(right.iter()),
            (Data::Unknown(left), Data::Unknown(right)) => left == right,
            _ => false,
        }
    }
}

impl Eq for Value {}

/// Looks no deeper than a container's size, so that hashing a large value costs nothing.
impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.data {
            Data::Null => {}
            Data::Bool(flag) => flag.hash(state),
            Data::Int(number) => number.hash(state),
            Data::Float(number) => number.to_bits().hash(state),
            Data::Str(text) => text.hash(state),
            Data::Unknown(unknown) => unknown.hash(state),
            Data::List(_) | Data::Map(_) => self.size.hash(state),
        }
    }
}
