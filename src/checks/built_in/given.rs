//! A resource's properties as its plug-in sees them during validation, for the rules that span several.

use crate::catalog::Property;
use crate::source::{Named, Span};
use crate::template::Expr;
use crate::value::{Truth, Value};

/// The properties, or a map inside them. Each question is answered `true` only where that is certain.
pub(super) struct Given<'a> {
    pub schema: &'a Named<Property>,
    pub values: Value,
    pub written: Option<&'a Expr>,
    pub span: Span,
}

impl<'a> Given<'a> {
    /// The name that the property is given under: its own or its old one.
    fn key<'k>(&'k self, name: &'k str) -> &'k str {
        let old_name = self.schema.get(name).and_then(|property| property.old_name.as_deref());
        old_name.filter(|old_name| self.values.get(old_name).is_some()).unwrap_or(name)
    }

    /// Converted to its type, or else its default. Only a property that is left out is null.
    pub fn value(&self, name: &str) -> Value {
        let Some(property) = self.schema.get(name) else { return Value::NULL };
        match self.values.get(self.key(name)) {
            Some(value) => super::invalid_property::convert(property, &value, false).unwrap_or(Value::unknown(name)),
            None => property.default.clone(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        let value = self.value(name);
        !value.is_null() && !value.may_be_absent()
    }

    pub fn lacks(&self, name: &str) -> bool {
        self.value(name).is_null()
    }

    /// It is given, and not empty, zero or false.
    pub fn is_filled(&self, name: &str) -> bool {
        self.value(name).truthiness() == Truth::True
    }

    pub fn is_empty(&self, name: &str) -> bool {
        self.value(name).truthiness() == Truth::False
    }

    pub fn is(&self, name: &str, choices: &[&str]) -> bool {
        self.value(name).as_str().is_some_and(|text| choices.contains(&text))
    }

    pub fn is_not(&self, name: &str, choices: &[&str]) -> bool {
        self.value(name).is_known() && !self.is(name, choices)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.value(name).as_number()
    }

    pub fn exceeds(&self, name: &str, limit: &str) -> bool {
        self.number(name).zip(self.number(limit)).is_some_and(|(number, limit)| number > limit)
    }

    pub fn span_of(&self, name: &str) -> Span {
        self.written.and_then(|written| written.entry(self.key(name))).map_or(self.span, |entry| entry.key_span)
    }

    /// The maps in a list, or the one map, under this name. `None` if any of them is not known.
    pub fn parts(&self, name: &str) -> Option<Vec<Given<'a>>> {
        let schema = self.schema.get(name)?.keys();
        let value = self.value(name);
        let written = self.written.and_then(|written| written.get(name));
        if value.as_map().is_some() {
            return Some(vec![Given { schema, values: value, written, span: self.span_of(name) }]);
        }
        if value.is_unknown() || value.items().any(|item| item.as_map().is_none()) {
            return None;
        }
        let items = written.map(Expr::items).filter(|items| items.len() == value.items().count());
        let part = |(index, values): (usize, Value)| {
            let written = items.map(|items| &items[index]);
            Given { schema, values, written, span: written.map_or(self.span_of(name), |item| item.span) }
        };
        Some(value.items().enumerate().map(part).collect())
    }
}
