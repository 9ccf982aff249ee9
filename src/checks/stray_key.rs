//! Calls that have another key beside them.

use super::lookalike;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Availability, Function, Spelling};
use crate::template::{Expr, Template};
use crate::yaml::Entry;

pub static CODE: Code = Code {
    name: "stray-key",
    explanation: "A call is a map with exactly one key. With a second key beside it, the function is never called \
        and the whole map is passed on as data. Usually a line is indented too little.

```yaml
str_replace:
  template: http://HOST
params:  # belongs under str_replace
  HOST: {get_param: host}
```",
};

pub(super) fn check(template: &Template, map: &Expr, in_condition: bool) -> Option<Diagnostic> {
    let is_call = |entry: &&Entry<Expr>| {
        Spelling::named(&entry.key).is_some_and(|spelling| {
            spelling.availability(template.version, in_condition) == Availability::Available
                && lookalike::is_meant(spelling, &entry.value)
                && (spelling.function != Function::If || chooses(template, &entry.value))
        })
    };
    let entries @ [_, _, ..] = map.entries() else { return None };
    let call = entries.iter().find(is_call)?;
    let stray = entries.iter().find(|entry| entry.key != call.key)?;
    let message = format!("`{}` is never called, because `{}` stands beside it", call.key, stray.key);
    let problem = Diagnostic::warning(&CODE, call.key_span, message).with_related(stray.key_span, "The other key");
    Some(problem.with_hint(format!("A call is a map with one key. Check the indentation of `{}`.", stray.key)))
}

/// Other languages that are embedded in templates have an `if` too.
fn chooses(template: &Template, arguments: &Expr) -> bool {
    arguments
        .items()
        .first()
        .is_some_and(|first| first.as_str().is_none_or(|name| template.conditions.contains_key(name)))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::check;

    #[test]
    fn finds_a_key_that_slipped_out() {
        let text = "outputs:\n  o:\n    value:\n      «str_replace»: {template: A}\n      params: {A: 1}\n  p: {value: {filter: a, if: [x, y], name: b}}";
        assert_eq!(
            check(&super::CODE, text)[0].message,
            "`str_replace` is never called, because `params` stands beside it"
        );
    }
}
