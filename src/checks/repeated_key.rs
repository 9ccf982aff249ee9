//! A `repeat` whose repetitions do not differ as they should.

use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Function;
use crate::template::{Call, Expr, Template};

pub static CODE: Code = Code {
    name: "same-repetition",
    explanation: "A placeholder of `repeat` is missing where it is needed.

If `map_merge` merges the repetitions and a key lacks a placeholder that its value has, each repetition overwrites the one before, \
and only the last is left. If the template lacks a placeholder altogether, its repetitions are the same.",
};

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (_, expr) in template.items().flat_map(|item| template.fields(item)) {
        super::walk::calls(expr, &mut |call| match call.function {
            Function::MapMerge => find_merged(&call.arguments, &mut problems),
            Function::Repeat => problems.extend(unused_placeholders(call)),
            _ => {}
        });
    }
    problems
}

/// `list` gives the maps that are merged.
fn find_merged(list: &Expr, problems: &mut Vec<Diagnostic>) {
    let Some(call) = list.as_call() else { return };
    match call.function {
        Function::Repeat => problems.extend(overwritten_keys(call)),
        Function::ListConcat | Function::If => {
            for part in call.operands() {
                find_merged(part, problems);
            }
        }
        _ => {}
    }
}

fn overwritten_keys(repeat: &Call) -> Vec<Diagnostic> {
    let placeholders = repeat.arguments.get("for_each").map_or(&[][..], Expr::entries);
    let in_step =
        repeat.arguments.get("permutations").and_then(|flag| flag.constant.as_ref()?.as_bool()) == Some(false);
    let mut problems = Vec::new();
    for entry in repeat.arguments.get("template").map_or(&[][..], Expr::entries) {
        if in_step && placeholders.iter().any(|placeholder| entry.key.contains(&*placeholder.key)) {
            continue;
        }
        let lacking = placeholders.iter().find(|placeholder| {
            placeholder.value.items().len() != 1
                && !entry.key.contains(&*placeholder.key)
                && mentions(&entry.value, &placeholder.key)
        });
        if let Some(placeholder) = lacking {
            let message = format!(
                "`{}` is the key for every `{}`, so `map_merge` keeps only the last",
                entry.key, placeholder.key
            );
            let hint = format!("Put `{}` in the key too.", placeholder.key);
            problems.push(Diagnostic::warning(&CODE, entry.key_span, message).with_hint(hint));
        }
    }
    problems
}

fn unused_placeholders(repeat: &Call) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    // A placeholder may also come in with a value that the template reads.
    let Some(template) = repeat.arguments.get("template").filter(|template| template.constant.is_some()) else {
        return problems;
    };
    let placeholders = repeat.arguments.get("for_each").map_or(&[][..], Expr::entries);
    for placeholder in placeholders {
        let is_in_list = placeholders.iter().any(|other| mentions(&other.value, &placeholder.key));
        if !is_in_list && !mentions(template, &placeholder.key) {
            let message = format!("`{}` does not occur in the template, so nothing is replaced", placeholder.key);
            let problem = Diagnostic::warning(&CODE, placeholder.key_span, message);
            problems.push(problem.with_hint("Spell it the same in both places."));
        }
    }
    problems
}

fn mentions(expr: &Expr, word: &str) -> bool {
    expr.as_str().is_some_and(|text| text.contains(word))
        || expr.entries().iter().any(|entry| entry.key.contains(word))
        || expr.children().any(|child| mentions(child, word))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;

    fn merged(arguments: &str) {
        check(&super::CODE, &format!("outputs: {{o: {{value: {{map_merge: {{repeat: {{{arguments}}}}}}}}}}}"));
    }

    #[test]
    fn finds_keys_that_overwrite_each_other() {
        merged("for_each: {N: [a, b]}, template: {«rule»: {from: N}, rule_N: N, fixed: 1}");
        merged("for_each: {N: [a, b], P: [c, d]}, template: {«rule_N»: P}");
        merged("for_each: {N: [a, b], P: [c, d]}, template: {rule_N: P}, permutations: false");
    }

    #[test]
    fn finds_a_placeholder_that_is_not_used() {
        merged("for_each: {«<%net%>»: [a, b]}, template: {<% net %>: 1}");
    }
}
