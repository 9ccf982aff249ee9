//! What a stack update does about a changed property, as far as the catalogue knows.

use super::model::Effect;
use super::values::same_if_any;
use crate::catalog::{Catalog, ResourceType, Update};
use crate::eval::Stack;
use crate::source::HashSet;
use crate::template::{Field, Item, ReferenceKind};
use crate::value::{Shape, Truth, Value, python};

/// For a top-level property whose value may have changed.
pub(super) fn effect_of(facts: &ResourceType, key: &str, values: &[Option<Value>; 2]) -> Option<Effect> {
    // The engine compares values after it has filled in defaults and converted types.
    let default = facts.properties.get(key).map(|property| &property.default).filter(|default| !default.is_null());
    let [old, new] = values.each_ref().map(|value| value.as_ref().or(default));
    let is_known = old.iter().chain(&new).all(|value| value.is_known());
    let is_scalar = |value: &&Value| value.depth() == 0;
    let same_text = old
        .filter(is_scalar)
        .zip(new.filter(is_scalar))
        .is_some_and(|(old, new)| python::text(old).eq(&python::text(new)));
    if is_known && (same_text || same_if_any(old, new)) {
        return None;
    }
    // Two unknown values may turn out equal, and one may turn out null.
    let is_certain = match (old, new) {
        (Some(old), Some(new)) => is_known || old.equals(new) == Truth::False,
        _ => old.or(new).is_some_and(|value| value.as_unknown().is_none_or(|unknown| unknown.shape == Shape::Text)),
    };
    match facts.update_of(key)? {
        Update::InPlace => None,
        Update::Replace if is_certain => Some(Effect::Replaced),
        Update::Replace | Update::MayReplace => Some(Effect::MayReplace),
        Update::Refused => Some(Effect::Refused),
    }
}

/// For each resource, those that take its id in a property that cannot be changed in place.
pub(super) fn id_holders(stack: &Stack, catalog: &Catalog) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); stack.resources.len()];
    for (reference, state) in stack.template.references.iter().zip(&stack.references) {
        let (site, is_id) = (&reference.site, reference.kind == ReferenceKind::Resource);
        let (Item::Resource(holder), Some(Item::Resource(held))) = (site.owner, state.target) else { continue };
        let is_live = state.taken.and(stack.resources[holder].enabled) == Truth::True;
        let property = site.path.split(['.', '[']).next().unwrap_or_default();
        let update = catalog.find(&stack.resources[holder].resolved_type).and_then(|facts| facts.update_of(property));
        if is_id && is_live && site.field == Field::Properties && update == Some(Update::Replace) {
            holders[held].push(holder);
        }
    }
    holders
}

/// Those that a replaced resource takes with it, and that are not in `seen` yet.
pub(super) fn replaced_in_turn(holders: &[Vec<usize>], replaced: usize, seen: &mut HashSet<usize>) -> Vec<usize> {
    let mut reached = vec![replaced];
    let mut done = 0;
    while let Some(&resource) = reached.get(done) {
        reached.extend(holders[resource].iter().filter(|holder| seen.insert(**holder)));
        done += 1;
    }
    reached.split_off(1)
}
