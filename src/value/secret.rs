//! A secret is an unknown that carries its content. Code that does not ask for the content cannot show it.

use std::rc::Rc;

use super::{Data, Shape, Unknown, Value, python};

/// What is shown in a secret's place.
pub const MASK: &str = "******";
/// Stands in a shared file for text that was left out. It reads as a secret whose content is unknown.
pub const WITHHELD: &str = "<withheld>";

impl Value {
    /// This value as a secret, shown as a mask.
    #[must_use]
    pub fn sealed(&self) -> Self {
        self.sealed_as(MASK)
    }

    /// A secret with readable text around the mask, such as `mysql -p****** shop`.
    #[must_use]
    pub fn sealed_as(&self, shown: &str) -> Self {
        let content = self.revealed();
        let shape = match content.data() {
            Data::Str(_) => Shape::Text,
            Data::Unknown(unknown) => unknown.shape,
            _ => Shape::Any,
        };
        Self::new(Data::Unknown(Rc::new(Unknown { text: shown.into(), shape, content: Some(content) })))
    }

    /// The whole value is a secret.
    pub fn is_secret(&self) -> bool {
        self.content().is_some()
    }

    /// The value or some part of it is a secret.
    pub fn holds_secret(&self) -> bool {
        self.holds_secret
    }

    /// Whether a link's sender has left out the value, or a part of it.
    pub fn is_withheld(&self) -> bool {
        self.holds_secret && python::text(&self.revealed()).contains(WITHHELD)
    }

    /// A secret map as a map of secrets, for where its keys are names rather than data. Anything else as it is.
    #[must_use]
    pub fn with_entries_sealed(&self) -> Self {
        match self.content().and_then(Value::as_map) {
            Some(entries) => Self::map(entries.iter().map(|(key, item)| (key.clone(), item.sealed()))),
            None => self.clone(),
        }
    }

    pub(super) fn content(&self) -> Option<&Value> {
        self.as_unknown()?.content.as_ref()
    }

    /// With each secret's content in its place. This is for deciding and comparing, never for showing.
    #[must_use]
    pub fn revealed(&self) -> Self {
        match self.data() {
            Data::List(items) if self.holds_secret => Self::list(items.iter().map(Self::revealed)),
            Data::Map(entries) if self.holds_secret => {
                Self::map(entries.iter().map(|(key, item)| (key.clone(), item.revealed())))
            }
            _ => self.content().unwrap_or(self).clone(),
        }
    }

    /// What `work` makes of this value's content, as secret as it has to be. Its error must not quote a value.
    pub fn compute<E>(&self, work: impl Fn(&Value) -> Result<Value, E>) -> Result<Value, E> {
        if !self.holds_secret {
            return work(self);
        }
        Ok(work(&self.revealed())?.sealed_beyond(work(self).ok().as_ref()))
    }

    /// Seals each part that `outline` does not show. That is the same result, worked out without looking at any secret.
    #[must_use]
    pub fn sealed_beyond(&self, outline: Option<&Value>) -> Self {
        let Some(outline) = outline else { return self.sealed() };
        match (self.data(), outline.data()) {
            (Data::List(items), Data::List(shown)) if items.len() == shown.len() && !Rc::ptr_eq(items, shown) => {
                Self::list(items.iter().zip(&**shown).map(|(item, shown)| item.sealed_beyond(Some(shown))))
            }
            (Data::Map(entries), Data::Map(shown))
                if !Rc::ptr_eq(entries, shown) && entries.keys().eq(shown.keys()) =>
            {
                Self::map(entries.iter().map(|(key, item)| (key.clone(), item.sealed_beyond(shown.get(key)))))
            }
            _ if self == outline.content().unwrap_or(outline) => outline.clone(),
            (_, Data::Unknown(shown)) if shown.shape == Shape::Text && shown.text.contains(MASK) => {
                self.sealed_as(&shown.text)
            }
            _ => self.sealed(),
        }
    }
}
