//! Where the keys of a `str_replace` match in its text.

use std::ops::Range;

use crate::dialect::Function;
use crate::eval::{Budget, Stack, placeholder_places};
use crate::sorting::Sorting;
use crate::source::{Span, Text};
use crate::template::{Call, Expr};
use crate::yaml::Entry;

/// Bytes of text times keys.
const MOST_WORK: usize = 4 << 20;

pub(super) struct Replacement<'a> {
    pub call: &'a Call,
    pub text: Text,
    /// The text is written out or in an included file, so it is the same under any values.
    pub is_fixed: bool,
    /// Heat replaces longer keys first.
    pub keys: Vec<Key<'a>>,
}

pub(super) struct Key<'a> {
    pub text: Text,
    /// Where it is written, or else the function that gives it.
    pub span: Span,
    pub entry: Option<&'a Entry<Expr>>,
    /// The places that it takes in the text, in order.
    pub places: Vec<Range<usize>>,
}

impl Replacement<'_> {
    pub fn is_replaced(&self, at: usize) -> bool {
        self.keys.iter().any(|key| {
            let next = key.places.partition_point(|place| place.end <= at);
            key.places.get(next).is_some_and(|place| place.contains(&at))
        })
    }
}

/// Visits each `str_replace` whose text and keys are known.
pub(super) fn visit(stack: &Stack, visit: &mut dyn FnMut(&Replacement)) {
    let template = &stack.template;
    let budget = Budget::default();
    for (_, expr) in template.items().flat_map(|item| template.fields(item)) {
        super::walk::calls(expr, &mut |call| {
            if let Some(found) = replacement(stack, call, &budget) {
                visit(&found);
            }
        });
    }
}

fn replacement<'a>(stack: &Stack, call: &'a Call, budget: &Budget) -> Option<Replacement<'a>> {
    if !matches!(call.function, Function::StrReplace | Function::StrReplaceStrict | Function::StrReplaceVeryStrict) {
        return None;
    }
    let source = call.arguments.get("template")?;
    let params = call.arguments.get("params")?;
    let value = stack.try_evaluate_within(source, budget).0;
    let text = value.as_text()?.clone();
    let key = |text: &Text, span, entry| Key { text: text.clone(), span, entry, places: Vec::new() };
    let mut keys: Vec<Key> = match params.as_map() {
        Some(entries) => entries.iter().map(|entry| key(&entry.key, entry.key_span, Some(entry))).collect(),
        None => {
            let computed = stack.try_evaluate_within(params, budget).0;
            computed.as_map()?.keys().map(|text| key(text, params.span, None)).collect()
        }
    };
    if text.len() * keys.len() > MOST_WORK {
        return None;
    }
    keys.retain(|key| !key.text.is_empty());
    keys.order_by_cached_key(|key| (std::cmp::Reverse(key.text.chars().count()), key.text.clone()));
    let names: Vec<&str> = keys.iter().map(|key| &*key.text).collect();
    for (start, index) in placeholder_places(&text, &names, budget).ok()? {
        let key = &mut keys[index];
        key.places.push(start..start + key.text.len());
    }
    let is_fixed = source.as_call().is_none_or(|call| call.function == Function::GetFile);
    Some(Replacement { call, text, is_fixed, keys })
}
