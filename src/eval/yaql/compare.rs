//! Python's equality, hashing, ordering and text for objects.

use std::cmp::Ordering;

use super::object::{Entries, Form, Kind, Object};
use super::{Step, Stop, failed, meter, unsupported};
use crate::source::Text;
use crate::value::{Data, Shape, Truth, python};

impl Object {
    pub fn equals(&self, other: &Object) -> Step<Truth> {
        let _level = meter::descend()?;
        if let (Kind::Plain(left), Kind::Plain(right)) = (&self.kind, &other.kind) {
            meter::spend_bytes(left.size().min(right.size()) / 8)?;
            return Ok(left.equals(right));
        }
        if let Some(unknown) = [self, other].into_iter().find(|side| side.as_unknown().is_some()) {
            return Ok(Truth::Undecided.and((!unknown.has_shape(Shape::Text)).into()));
        }
        let pairs: Vec<(Object, Object)> = if self.is_dict() && other.is_dict() {
            let (left, right) = (self.entries()?, other.entries()?);
            if left.values().chain(right.values()).any(|(_, item)| item.is_gap()) {
                return Ok(Truth::Undecided);
            }
            let count = left.len().max(right.len());
            let twins = left.into_iter().filter_map(|(id, (_, item))| Some((item, right.get(&id)?.1.clone())));
            let Some(pairs) = Some(twins.collect::<Vec<_>>()).filter(|pairs| pairs.len() == count) else {
                return Ok(Truth::False);
            };
            pairs
        } else if self.is_set() && other.is_set() {
            return Ok((self.compare_sets(other)? == Some(Ordering::Equal)).into());
        } else if self.is_list() && self.form() == other.form() {
            let (left, right) = (self.items()?, other.items()?);
            if left.iter().chain(&right).any(Object::is_gap) {
                return Ok(Truth::Undecided);
            } else if left.len() != right.len() {
                return Ok(Truth::False);
            }
            left.into_iter().zip(right).collect()
        } else if self.is_opaque() && other.is_opaque() {
            return unsupported("whether two lazy sequences or regular expressions are the same object");
        } else {
            return Ok(Truth::False);
        };
        let mut all = Truth::True;
        for (left, right) in &pairs {
            if all.possible() {
                all = all.and(left.equals(right)?);
            }
        }
        Ok(all)
    }

    /// Equality that stops if it is not known.
    pub fn is_equal_to(&self, other: &Object) -> Step<bool> {
        let cause = || Stop::Unknown(self.first_unknown().or_else(|| other.first_unknown()).unwrap_or_default());
        self.equals(other)?.decided().ok_or_else(cause)
    }

    /// Python compares and hashes it by identity, and writes it with its address.
    fn is_opaque(&self) -> bool {
        !(self.data().is_some() || self.is_list() || self.is_set() || self.is_dict())
    }

    /// Text that is the same for equal objects. For a string it is the string, as in a [`Value`](crate::value::Value)'s map.
    pub fn key(&self) -> Step<Text> {
        if let Some(Data::Str(text)) = self.data() {
            if text.starts_with('\0') {
                return unsupported("a key that begins with a null character");
            }
            return meter::spend_bytes(text.len()).map(|()| text.clone());
        }
        let mut key = String::from('\0');
        self.write_key(&mut key).map(|()| key.into())
    }

    fn write_key(&self, out: &mut String) -> Step<()> {
        let _level = meter::descend()?;
        match (&self.kind, self.data()) {
            (Kind::Items(Form::Mutable | Form::Keys, _) | Kind::Dict(Form::Mutable, _), _) => {
                return failed("Python cannot hash this list or map, so it cannot be a key or be made distinct");
            }
            _ if self.is_opaque() => return unsupported("a lazy sequence as a key"),
            _ if self.is_list() => {
                out.push('(');
                self.items()?.iter().try_for_each(|item| item.write_key(out))?;
            }
            _ if self.is_set() || self.is_dict() => {
                let mut entries = if self.is_set() { self.members()? } else { self.entries()? };
                entries.sort_unstable_keys();
                out.push(if self.is_set() { '<' } else { '{' });
                for (key, item) in entries.values() {
                    key.write_key(out)?;
                    item.write_key(out)?;
                }
            }
            (_, Some(Data::Str(text))) => {
                meter::spend_bytes(text.len() / 8)?;
                out.extend([&text.len().to_string(), "'", text]);
            }
            (_, Some(Data::Float(number))) => out.push_str(&(number + 0.0).to_string()),
            _ => out.extend(self.known()?.as_int().map(|number| number.to_string())),
        }
        out.push(';');
        Ok(())
    }

    /// A collection's distinct items, each as its own key.
    pub fn members(&self) -> Step<Entries> {
        let mut members = Entries::default();
        for item in self.all_present()? {
            insert(&mut members, item, Object::NULL)?;
        }
        Ok(members)
    }

    fn compare_sets(&self, other: &Object) -> Step<Option<Ordering>> {
        let (left, right) = (self.members()?, other.members()?);
        let shared = left.keys().filter(|id| right.contains_key(*id)).count();
        Ok((shared == left.len().min(right.len())).then(|| left.len().cmp(&right.len())))
    }

    /// Null is the least of all. `None` for sets of which neither holds the other.
    pub fn compare(&self, other: &Object) -> Step<Option<Ordering>> {
        if let Some(source) = self.as_unknown().or_else(|| other.as_unknown()) {
            return Err(Stop::Unknown(source));
        }
        meter::spend_bytes(16 + self.text().len().min(other.text().len()) / 8)?;
        Ok(match (self.data(), other.data(), self.as_number().zip(other.as_number())) {
            _ if self.is_null() || other.is_null() => Some(other.is_null().cmp(&self.is_null())),
            (Some(Data::Str(left)), Some(Data::Str(right)), _) => Some(left.cmp(right)),
            (Some(Data::Int(left)), Some(Data::Int(right)), _) => Some(left.cmp(right)),
            (_, _, Some((left, right))) => left.partial_cmp(&right),
            _ if self.is_set() && other.is_set() => self.compare_sets(other)?,
            _ => {
                return Err(Stop::Mismatch(format!(
                    "{} cannot be compared with {}",
                    self.kind_name(),
                    other.kind_name()
                )));
            }
        })
    }

    /// yaql's `str`.
    pub fn to_text(&self) -> Step<String> {
        let mut text = String::new();
        match self.data() {
            Some(Data::Str(own)) => meter::spend_bytes(own.len()).map(|()| text.push_str(own))?,
            Some(Data::Null | Data::Bool(_)) => text = python::json(&self.plain().unwrap_or_default()),
            _ => self.write_repr(&mut text)?,
        }
        Ok(text)
    }

    fn write_repr(&self, out: &mut String) -> Step<()> {
        let _level = meter::descend()?;
        if self.is_list() {
            let items = self.items()?;
            let tuple = self.form() == Some(Form::Frozen);
            out.push(if tuple { '(' } else { '[' });
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                item.write_repr(out)?;
            }
            out.push_str(if tuple && items.len() == 1 { "," } else { "" });
            out.push(if tuple { ')' } else { ']' });
        } else if self.is_dict() {
            out.push('{');
            for (index, (key, item)) in self.entries()?.values().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                key.write_repr(out)?;
                out.push_str(": ");
                item.write_repr(out)?;
            }
            out.push('}');
        } else if let Some(scalar) = self.known()?.plain() {
            meter::spend_bytes(scalar.size())?;
            // Only inside a list does Python quote a string.
            let listed = python::text(&vec![scalar].into());
            out.push_str(&listed[1..listed.len() - 1]);
        } else {
            return unsupported(&format!("the text of {}", self.kind_name()));
        }
        Ok(())
    }
}

/// As in Python, an existing entry keeps its place and its first key.
pub fn insert(entries: &mut Entries, key: Object, item: Object) -> Step<()> {
    match entries.entry(key.key()?) {
        indexmap::map::Entry::Occupied(mut old) => {
            let surely_present = if item.is_gap() && !old.get().1.is_gap() { item.as_unknown() } else { None };
            old.get_mut().1 = surely_present.map_or(item, |source| Object::unknown(&source));
        }
        indexmap::map::Entry::Vacant(slot) => drop(slot.insert((key, item))),
    }
    Ok(())
}
