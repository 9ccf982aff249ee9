//! Conditions that control nothing.

use super::edits;
use crate::diagnostic::{Code, Diagnostic};
use crate::template::{Condition, Item, Template};

pub static CODE: Code = Code {
    name: "unused-condition",
    explanation: "No resource, output, `if` or other condition uses this condition. \
        A `condition:` key may have been forgotten.",
};

pub(super) fn check(template: &Template) -> Vec<Diagnostic> {
    if template.expansion.has_unseen_parts() {
        return Vec::new();
    }
    let for_transforms = template.text_for_transforms();
    let mut is_used: Vec<bool> = template.conditions.keys().map(|name| for_transforms.contains(&**name)).collect();
    for item in template.named_items() {
        if let Item::Condition(index) = item {
            is_used[index] = true;
        }
    }
    let describe = |Condition { declaration, .. }: &Condition| {
        let problem =
            Diagnostic::note(&CODE, declaration.name_span, format!("Condition `{}` is never used", declaration.name));
        match edits::declaration_removal(template, declaration) {
            Some(span) => problem.with_fix(format!("Remove `{}`", declaration.name), span, ""),
            None => problem,
        }
    };
    template
        .conditions
        .values()
        .zip(is_used)
        .filter(|(_, is_used)| !is_used)
        .map(|(unused, _)| describe(unused))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::fixture::fixed;

    #[test]
    fn the_last_one_takes_its_section_along() {
        assert_eq!(fixed(&super::CODE, "conditions:\n  «a»: true\nresources: {}"), "resources: {}");
    }

    #[test]
    fn counts_uses_by_other_conditions() {
        let text = "conditions: {a: true, «b»: true, c: {not: a}}\noutputs: {o: {value: {if: [c, 1, 2]}}}";
        assert!(fixed(&super::CODE, text).starts_with("conditions: {a: true, c: {not: a}}\n"));
    }
}
