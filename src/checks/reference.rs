//! The reference page, generated from the codes' explanations.

use crate::diagnostic::Code;
use crate::sorting::Sorting;

const INTRODUCTION: &str = "# Problems

<!-- Generated from the explanations in src/checks and src/diagnostic/codes.rs. To refresh it, run the tests with UPDATE_DOCS=1. -->

Every problem has a stable code and one of three severities.

| Severity | Meaning |
|---|---|
| error | The engine rejects the template, or cannot evaluate it, with the current values. `heatscope check` exits with 1 |
| warning | It fails with other values, or does something that was probably not meant |
| note | Harmless, but worth knowing |

A fault on a branch that is not taken has the code that it would have as an error, but is a warning.
It carries a *witness*: parameter values that trigger it. See [Explaining](explaining.md).

## Ignoring a problem

```yaml
# heatscope: ignore-file unused-parameter, unused-condition
resources:
  server:
    # heatscope: ignore redundant-depends-on
    depends_on: port
    properties:
      name: 0644  # heatscope: ignore misread-scalar because it is a number
```

A comment on a line of its own covers the next line, one after text covers that line, and `ignore-file` covers the
file. The page and the command line both honour them. `heatscope check --ignore CODE` covers every file, JSON too.
`syntax`, `not-a-template` and `limit` cannot be ignored.

## Codes
";

/// The text of `docs/problems.md`.
pub fn reference_page() -> String {
    let mut codes: Vec<&Code> = super::all_codes().collect();
    codes.order_by_key(|code| code.name);
    let index = Vec::from_iter(codes.iter().map(|code| format!("[`{0}`](#{0})", code.name)));
    let sections = codes.iter().map(|code| format!("\n### {}\n\n{}\n", code.name, code.explanation));
    format!("{INTRODUCTION}\n{}\n{}", index.join(" ·\n"), sections.collect::<String>())
}

#[cfg(test)]
mod tests {
    use crate::source::HashSet;

    #[test]
    fn the_page_is_current() {
        let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/problems.md"), super::reference_page());
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == page,
            "docs/problems.md is stale: run the tests with UPDATE_DOCS=1"
        );
    }

    #[test]
    fn names_are_unique() {
        let mut seen = HashSet::default();
        assert!(super::super::all_codes().all(|code| seen.insert(code.name)));
    }
}
