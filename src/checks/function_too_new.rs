//! Functions that a later version of the language added.

use super::{edits, lookalike};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Spelling;
use crate::template::{Expr, Template};

pub static CODE: Code = Code {
    name: "function-too-new",
    explanation: "The function was added after the template's version, so Heat silently passes it on as a plain map. \
        Raise `heat_template_version`.

```yaml
heat_template_version: 2015-04-30
outputs:
  all: {value: {map_merge: [{a: 1}, {b: 2}]}}  # gives {map_merge: [...]}, not {a: 1, b: 2}
```",
};

pub(super) fn check(template: &Template, map: &Expr, in_condition: bool) -> Option<Diagnostic> {
    let (version, [entry]) = (template.version, map.entries()) else { return None };
    let spelling = Spelling::named(&entry.key).filter(|found| lookalike::is_meant(found, &entry.value))?;
    let needed =
        spelling.hot_release_for(in_condition).filter(|needed| version.is_hot() && !version.since(*needed))?.date();
    let message = format!("`{}` needs template version {needed}, so here it is plain data", spelling.name);
    let problem = Diagnostic::warning(&CODE, entry.key_span, message)
        .with_hint(format!("This template declares {}.", version.date()));
    let written = if edits::is_json(&template.file) { format!("\"{needed}\"") } else { needed.into() };
    Some(problem.with_fix(format!("Raise the version to {needed}"), template.tree.get(version.key())?.span, written))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::fixed;

    #[test]
    fn raises_the_version_and_leaves_data_alone() {
        let text = "heat_template_version: 2015-04-30\noutputs: {o: {value: [{«map_merge»: []}, {filter: name}, {digest: [md5, a]}]}}";
        assert!(fixed(&super::CODE, text).starts_with("heat_template_version: 2016-04-08\n"));
    }
}
