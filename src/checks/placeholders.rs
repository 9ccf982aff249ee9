//! Where the keys of a `str_replace` match in its text.

use std::ops::Range;

use crate::eval::Stack;
use crate::source::Text;
use crate::template::{Call, Expr, Function};
use crate::yaml::Entry;

/// Bytes of text times keys.
const MOST_WORK: usize = 4 << 20;

pub(super) struct Replacement<'a> {
    pub call: &'a Call,
    pub text: Text,
    /// Each key with the places that it takes. Heat replaces longer keys first.
    pub keys: Vec<(&'a Entry<Expr>, Vec<Range<usize>>)>,
}

/// Visits each `str_replace` whose keys are written out, and whose text is too or is in an included file.
pub(super) fn visit(stack: &Stack, visit: &mut dyn FnMut(&Replacement)) {
    let template = &stack.template;
    for (_, expr) in template.items().flat_map(|item| template.fields(item)) {
        super::walk::calls(expr, &mut |call| replacement(stack, call).iter().for_each(&mut *visit));
    }
}

fn replacement<'a>(stack: &Stack, call: &'a Call) -> Option<Replacement<'a>> {
    if !matches!(call.function, Function::StrReplace | Function::StrReplaceStrict | Function::StrReplaceVeryStrict) {
        return None;
    }
    let (source, params) = (call.arguments.get("template")?, call.arguments.get("params")?.as_map()?);
    let is_fixed = source.as_call().is_none_or(|call| call.function == Function::GetFile);
    let text = is_fixed
        .then(|| stack.evaluate(source))?
        .as_text()
        .filter(|text| text.len() * params.len() <= MOST_WORK)?
        .clone();
    let mut keys: Vec<_> =
        params.iter().filter(|entry| !entry.key.is_empty()).map(|entry| (entry, Vec::new())).collect();
    keys.sort_by_key(|(entry, _)| (std::cmp::Reverse(entry.key.chars().count()), &entry.key));
    let mut is_taken = vec![false; text.len()];
    for (entry, places) in &mut keys {
        for (at, key) in text.match_indices(&*entry.key) {
            let place = at..at + key.len();
            if !is_taken[place.clone()].contains(&true) {
                is_taken[place.clone()].fill(true);
                places.push(place);
            }
        }
    }
    Some(Replacement { call, text, keys })
}
