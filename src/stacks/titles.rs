//! What a template's stack is called, for want of the name that it is deployed under.

use crate::source::{HashMap, file_name};

/// A template with one of these names is known by its folder.
const BLAND_NAMES: &[&str] = &["template", "main", "stack", "cloudformation", "cfn", "index"];

/// For each path, the shortest of its forms that no other has.
pub(super) fn titles(paths: &[&str]) -> Vec<String> {
    let mut titles = Vec::from_iter(paths.iter().map(|path| stem(path, 1)));
    let longer_forms: [fn(&str) -> String; 3] = [|path| stem(path, 2), |path| file_name(path).into(), str::to_owned];
    for longer in longer_forms {
        let mut uses: HashMap<String, usize> = HashMap::default();
        for title in &titles {
            *uses.entry(title.clone()).or_default() += 1;
        }
        for (title, path) in titles.iter_mut().zip(paths) {
            if uses[&*title] > 1 {
                *title = longer(path);
            }
        }
    }
    titles
}

/// The last steps of a path, without the file's endings.
fn stem(path: &str, steps: usize) -> String {
    let mut parts = Vec::from_iter(path.split('/').filter(|part| !matches!(*part, "" | "..")));
    let file = parts.pop().unwrap_or_default();
    let name = file.split('.').find(|name| !name.is_empty()).unwrap_or(file);
    if parts.is_empty() || !BLAND_NAMES.contains(&name) {
        parts.push(name);
    }
    parts[parts.len().saturating_sub(steps)..].join("/")
}

#[cfg(test)]
mod tests {
    #[test]
    fn titles_are_short_and_differ() {
        let paths = ["a/Net.template.json", "orders/template.yaml", "a/db.yaml", "b/db.yaml", "a/q.yaml", "a/q.json"];
        assert_eq!(super::titles(&paths), ["Net", "orders", "a/db", "b/db", "q.yaml", "q.json"]);
    }
}
