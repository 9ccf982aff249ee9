//! What is wrong with a project file's shape. No message repeats its text, which may be a secret in the wrong place.

use crate::diagnostic::{Diagnostic, closest, codes};
use crate::dialect::Dialect;
use crate::source::Span;
use crate::yaml::{Document, Entry, Node};

const SECTIONS: &[&str] = &["deployments", "ignore"];
const DEPLOYMENT_KEYS: &[&str] = &["root", "environments", "values", "roles", "networks", "dialect", "config_env"];
const IGNORE_KEYS: &[&str] = &["codes", "paths"];
const IGNORE_HINT: &str = "Write entries such as `- codes: [unused-parameter]` or `- paths: [examples/]`.";

#[derive(Default)]
struct Mistakes(Vec<Diagnostic>);

pub(super) fn find(document: &Document) -> Vec<Diagnostic> {
    let mut mistakes = Mistakes::default();
    for problem in &document.diagnostics {
        if problem.is(&codes::DUPLICATE_KEY) {
            mistakes.add(problem.span, "This key is written twice", "Remove or rename one of them.");
        } else if problem.is_error() {
            mistakes.add(problem.span, "This is not valid YAML", "Check the indentation, quotes and brackets here.");
        }
    }
    if let Some(root) = document.root.as_ref().filter(|root| !root.is_null()) {
        mistakes.check_sections(root);
    }
    mistakes.0
}

impl Mistakes {
    fn add(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.0.push(Diagnostic::error(&codes::PROJECT_FILE, span, message).with_hint(hint));
    }

    /// The entries that have one of these keys, and a value.
    fn known_entries<'n>(&mut self, map: &'n Node, what: &str, keys: &[&str]) -> Vec<&'n Entry<Node>> {
        let listed = format!("Its keys are `{}`.", keys.join("`, `"));
        if map.as_map().is_none() {
            self.add(map.span, format!("{what} must be a map, but is {}", map.kind_name()), &listed);
        }
        let mut known = Vec::new();
        for entry in map.entries() {
            if !keys.contains(&&*entry.key) {
                let hint = closest(&entry.key, keys).map_or(listed.clone(), |key| format!("Did you mean `{key}`?"));
                self.add(entry.key_span, format!("{what} has no such key"), hint);
            } else if !entry.value.is_null() {
                known.push(entry);
            }
        }
        known
    }

    fn refuse(&mut self, entry: &Entry<Node>, needed: &str, hint: impl Into<String>) {
        let message = format!("`{}` must be {needed}, but is {}", entry.key, entry.value.kind_name());
        self.add(entry.key_span, message, hint);
    }

    fn check_sections(&mut self, root: &Node) {
        for section in self.known_entries(root, "A project file", SECTIONS) {
            match (&*section.key, section.value.as_map(), section.value.as_list()) {
                ("deployments", Some(deployments), _) => deployments.iter().for_each(|one| self.check_deployment(one)),
                ("deployments", ..) => self.refuse(section, "a map", "Write `NAME: {root: PATH}` for each."),
                (_, _, Some(ignores)) => ignores.iter().for_each(|one| self.check_ignore(one)),
                _ => self.refuse(section, "a list", IGNORE_HINT),
            }
        }
    }

    fn check_deployment(&mut self, deployment: &Entry<Node>) {
        let earlier = self.0.len();
        let fields = self.known_entries(&deployment.value, "A deployment", DEPLOYMENT_KEYS);
        if self.0.len() == earlier && !fields.iter().any(|field| &*field.key == "root") {
            self.add(deployment.key_span, "This deployment has no `root`", "Add `root:` with its template's path.");
        }
        for field in fields {
            match &*field.key {
                "environments" => self.check_texts(field),
                "values" => self.check_values(field),
                "dialect" if field.value.as_str().and_then(Dialect::named).is_none() => {
                    self.add(field.key_span, "There is no such dialect", "Write `heat` or `aws`.");
                }
                key if field.value.as_str().is_none() => {
                    self.refuse(field, "text", format!("Write one name after `{key}:`, in quotes if need be."));
                }
                _ => {}
            }
        }
    }

    fn check_values(&mut self, values: &Entry<Node>) {
        if values.value.as_map().is_none() {
            self.refuse(values, "a map", "Write `NAME: VALUE` for each parameter.");
        }
        for entry in values.value.entries().iter().filter(|entry| entry.value.is_null()) {
            self.add(entry.key_span, "This name has no value", "Write `NAME: VALUE`, or `NAME: ''` for empty text.");
        }
    }

    fn check_texts(&mut self, list: &Entry<Node>) {
        let Some(items) = list.value.as_list() else {
            return self.refuse(list, "a list", format!("Put brackets around it: `{}: [...]`.", list.key));
        };
        for item in items.iter().filter(|item| item.as_str().is_none()) {
            let message = format!("Each of `{}` must be text, but this is {}", list.key, item.kind_name());
            self.add(item.span, message, "Put it in quotes.");
        }
    }

    fn check_ignore(&mut self, ignore: &Node) {
        if ignore.entries().iter().all(|entry| entry.value.is_null()) {
            return self.add(ignore.span, "An entry of `ignore` needs `codes`, `paths` or both", IGNORE_HINT);
        }
        for list in self.known_entries(ignore, "An entry of `ignore`", IGNORE_KEYS) {
            self.check_texts(list);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::ProjectFile;

    #[test]
    fn each_mistake_has_a_place_and_a_hint_and_repeats_no_value() {
        for (text, place, hint) in [
            ("deployment: {}", "deployment", "`deployments`?"),
            ("deployments: [swordfish]", "deployments", "NAME"),
            ("deployments: {a: swordfish}", "swordfish", "`root`"),
            ("deployments: {a: {values: {}}}", "a", "Add `root:`"),
            ("deployments: {a: {root: r, environment: [e]}}", "environment", "`environments`?"),
            ("deployments: {a: {root: r, environments: e}}", "environments", "brackets"),
            ("deployments: {a: {root: r, values: swordfish}}", "values", "NAME: VALUE"),
            ("deployments: {a: {root: r, values: {key=swordfish}}}", "key=swordfish", "NAME: VALUE"),
            ("deployments: {a: {root: r, dialect: swordfish}}", "dialect", "`heat`"),
            ("ignore: [cycle]", "cycle", "codes"),
        ] {
            let project = ProjectFile::read("heatscope.yaml", text);
            let [problem] = &project.problems[..] else { panic!("{text}: {:?}", project.problems) };
            assert_eq!(&text[problem.span.range()], place);
            assert!(problem.hint.as_ref().unwrap().contains(hint), "{problem:?}");
            assert!(!format!("{problem:?}").contains("swordfish"));
        }
    }
}
