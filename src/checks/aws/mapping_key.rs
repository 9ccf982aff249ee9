//! `Fn::FindInMap` with a second-level key that no row has, so that it fails whichever row is chosen.

use super::quota::MOST_ENTRIES;
use super::reach::Reach;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::Function;
use crate::eval::Stack;
use crate::source::{HashSet, Span};
use crate::template::{Call, Template};

pub(super) fn check<'s>(stack: &'s Stack, reach: &mut Reach<'s>, reported: &HashSet<Span>) -> Vec<Diagnostic> {
    let template = &stack.template;
    let mut problems = Vec::new();
    for owner in template.items() {
        template.visit_calls(owner, &mut |cursor, _, call| {
            if call.function == Function::FindInMap
                && !reported.contains(&call.name_span)
                && let Some(error) = absent_key(template, call)
            {
                problems.extend(reach.judge(error, owner, &cursor.guards));
            }
        });
    }
    problems
}

fn absent_key(template: &Template, call: &Call) -> Option<Diagnostic> {
    // A fourth operand gives a default.
    let [name, _, written_key] = call.operands() else { return None };
    let name = name.as_str()?;
    let key = written_key.as_str()?;
    let mapping = template.mappings.get(name)?;
    let rows = mapping.as_map()?;
    if rows.len() > MOST_ENTRIES || rows.keys().any(|row| row.contains("::")) {
        return None;
    }
    for row in rows.values() {
        let cells = row.as_map()?;
        if cells.contains_key(key) || cells.contains_key("Fn::Transform") {
            return None;
        }
    }
    let message = format!("No top-level key of the mapping `{name}` has `{key}` under it");
    let problem = Diagnostic::error(&codes::FUNCTION_FAILED, written_key.span, message);
    Some(problem.with_hint("Add it to the mapping.").suggesting(key, rows.values().next()?.as_map()?.keys()))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed, property};
    use crate::diagnostic::codes::FUNCTION_FAILED;

    #[test]
    fn needs_no_region() {
        let text = fixed(&FUNCTION_FAILED, &property("!FindInMap [Regions, !Ref 'AWS::Region', «Shrot»]"));
        assert!(text.ends_with("Short]"));
        check(&FUNCTION_FAILED, &text);
        check(&FUNCTION_FAILED, &property("!FindInMap [Regions, !Ref Text, Long, {DefaultValue: a}]"));
    }

    #[test]
    fn is_told_once_where_the_row_is_known() {
        check(&FUNCTION_FAILED, &property("«!FindInMap» [Regions, eu-west-1, Long]"));
    }
}
