//! `get_param` paths that lead nowhere.

use super::Subject;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::Stack;
use crate::template::{Item, Reference};
use crate::value::{Truth, Value, python};

pub static CODE: Code = Code {
    name: "missing-path",
    explanation: "The parameter's value has nothing at this path, and Heat gives an empty string without complaint.

It is not reported where the miss is likely meant: in a condition, for a computed key, \
or where the map or list is empty, as a placeholder for a value that comes later.",
};

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let stack = subject.stack;
    let mut problems = Vec::new();
    for (reference, state) in stack.template.references.iter().zip(&stack.references) {
        let Some(Item::Parameter(index)) = state.target else { continue };
        if state.taken.and(stack.enabled(reference.site.owner)) == Truth::True && !reference.site.in_condition {
            problems.extend(miss(stack, reference, index));
        }
    }
    problems
}

fn miss(stack: &Stack, reference: &Reference, parameter: usize) -> Option<Diagnostic> {
    let mut value = stack.parameters[parameter].value.clone();
    for (depth, selector) in reference.selectors().iter().enumerate() {
        let key = selector.constant.as_ref()?;
        if value.truthiness() != Truth::True {
            return None;
        }
        let item = |items: &[Value]| Some(items[python::position(python::to_int(key)?, items.len())?].clone());
        if let Some(part) = value.as_list().and_then(item).or_else(|| value.get(key.as_str()?)) {
            value = part;
            continue;
        }
        // A number picks a character of a string.
        if value.as_str().is_some() && python::to_int(key).is_some() {
            return None;
        }
        let before = reference.selectors()[..depth].iter().filter_map(|key| key.constant.as_ref().map(python::text));
        let path = before
            .fold(stack.template.parameters[parameter].declaration.name.to_string(), |path, key| path + "." + &key);
        let key = python::text(key);
        let problem = Diagnostic::warning(
            &CODE,
            selector.span,
            format!("`{path}` has no `{key}`, so this gives an empty string"),
        )
        .caused_by(stack.template.parameters[parameter].declaration.name.clone());
        return Some(match value.as_map() {
            Some(entries) if entries.contains_key(&*key) => {
                problem.with_hint("The keys of a map are text: put the key in quotes.")
            }
            Some(entries) => problem.suggesting(&key, entries.keys()),
            None => problem.with_hint(format!("It is {}: {}.", value.kind_name(), value.preview(60))),
        });
    }
    None
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{check, fixed};
    use super::CODE;

    const START: &str = "parameters:
  nets: {type: json, default: {api: {names: [a]}}}
  later: {type: json, default: {}}
  keys: {type: json, hidden: true, default: {alice: 1}}
outputs:\n";

    #[test]
    fn suggests_the_key() {
        assert!(
            fixed(&CODE, &format!("{START}  o: {{value: {{get_param: [nets, api, «name»]}}}}"))
                .ends_with("api, names]}}")
        );
    }

    #[test]
    fn spares_placeholders_and_secrets() {
        let values = "[{get_param: [later, x]}, {get_param: [nets, api, names, «1»]}, {get_param: [keys, alise]}]";
        assert_eq!(check(&CODE, &format!("{START}  o: {{value: {values}}}")).len(), 1);
    }
}
