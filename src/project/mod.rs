//! A set of files as a project: what each is for, which is the root, and which environment fits it.

pub mod cdk;
mod comments;
mod file;
mod kind;
mod mistakes;
mod record;
mod saving;

use std::cmp::Reverse;

pub use self::file::{Deployment, PROJECT_FILE, ProjectFile, is_project_file};
pub use self::kind::{AWS_VALUE_KEYS, FileKind, YAML_ENDINGS, has_yaml_ending};
use crate::source::{FileMap, HashMap, HashSet, file_name};

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

fn of_kind(files: &FileMap, kind: FileKind) -> impl Iterator<Item = (&str, &str)> {
    files.iter().map(|(path, text)| (&**path, &**text)).filter(move |(path, text)| FileKind::of(path, text) == kind)
}

/// What follows each `type:`, in block style, flow style or JSON.
pub fn types_used(text: &str) -> impl Iterator<Item = &str> {
    entries(text)
        .filter(|(key, _)| matches!(*key, "type" | "Type" | "TemplateURL" | "Location"))
        .map(|(_, value)| value)
}

/// Each key that has its value on the same line, with that value.
pub fn entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let uncommented = text.lines().filter_map(|line| line.split('#').next());
    uncommented.flat_map(|line| line.split(',')).filter_map(|part| {
        let (keys, value) = part.rsplit_once(": ").or_else(|| part.rsplit_once("\":"))?;
        let key = keys.trim_end_matches([' ', '"', '\'']).rsplit([' ', '{', '"', '\'']).next()?;
        Some((key, value.trim_matches([' ', '"', '\'', '}', ']'])))
    })
}

/// The template that no other holds, nearest the top, with the most resources.
pub fn suggest_root(files: &FileMap) -> Option<String> {
    let templates: Vec<_> = of_kind(files, FileKind::Template).collect();
    let mut held: HashSet<&str> = templates.iter().flat_map(|(_, text)| types_used(text)).map(file_name).collect();
    for (_, text) in of_kind(files, FileKind::Environment) {
        held.extend(entries(text).map(|(_, value)| file_name(value)));
    }
    let best = templates.iter().min_by_key(|(path, text)| {
        let resources = types_used(text).filter(|name| name.contains([':', '.'])).count();
        (held.contains(file_name(path)) || cdk::is_spare(path, files), depth(path), Reverse(resources))
    });
    best.map(|(path, _)| *path).or(files.keys().next().map(|path| &**path)).map(String::from)
}

/// The only environment, or else the one that maps most of the root's mapped types if no other comes close.
pub fn suggest_environment(files: &FileMap, root: &str) -> Option<String> {
    let environments: Vec<_> = of_kind(files, FileKind::Environment).filter(|(path, _)| *path != root).collect();
    if let [(only, _)] = environments[..] {
        return Some(only.into());
    }
    let used: HashSet<&str> = types_used(files.get(root)?).filter(|name| name.contains("::")).collect();
    let mut mapped: HashMap<&str, usize> = HashMap::default();
    for (path, text) in environments {
        let keys = text.lines().filter_map(|line| Some(line.split_once(": ")?.0.trim_matches([' ', '"', '\''])));
        mapped.insert(path, keys.filter(|key| used.contains(key)).count());
    }
    let (best, most) = mapped.iter().min_by_key(|(path, count)| (Reverse(**count), depth(path), **path))?;
    let rivalled = mapped.iter().any(|(path, count)| path != best && count == most && depth(path) == depth(best));
    (*most > 0 && !rivalled).then(|| best.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::file_map;

    #[test]
    fn suggests_the_template_that_holds_the_others_and_its_registry() {
        let files = file_map(&[
            ("a.yaml", "resources:\n x:\n  type: A::B\n y:\n  type: A::B\n z:\n  type: A::B"),
            ("b.yaml", "resources:\n x:\n  type: A::B\n y:\n  type: A::B\n z:\n  type: A::B"),
            ("main.yaml", "resources:\n x:\n  type: ./a.yaml\n y:\n  type: My::B"),
            ("registry.yaml", "resource_registry:\n  My::B: b.yaml"),
            ("large.yaml", "parameters:\n  size: 3"),
        ]);
        assert_eq!(suggest_root(&files).unwrap(), "main.yaml");
        assert_eq!(suggest_environment(&files, "main.yaml").unwrap(), "registry.yaml");
    }

    #[test]
    fn suggests_a_sam_application_and_its_samconfig() {
        let files = file_map(&[
            ("a.yaml", "Resources:\n X:\n  Type: A::B\n Y:\n  Type: A::B"),
            ("samconfig.toml", "version = 0.1\n[default.deploy.parameters]\nparameter_overrides = 'A=https://b'"),
            (
                "template.yaml",
                "Resources:\n X:\n  Type: AWS::Serverless::Application\n  Properties:\n   Location: a.yaml",
            ),
        ]);
        assert_eq!(suggest_root(&files).unwrap(), "template.yaml");
        assert_eq!(suggest_environment(&files, "template.yaml").unwrap(), "samconfig.toml");
    }

    #[test]
    fn leaves_the_choice_between_alternative_environments_to_the_user() {
        let files = file_map(&[
            ("main.yaml", "resources:\n x:\n  type: My::B"),
            ("one.yaml", "resource_registry:\n  My::B: OS::Heat::None"),
            ("two.yaml", "resource_registry:\n  My::B: OS::Heat::Value"),
        ]);
        assert_eq!(suggest_environment(&files, "main.yaml"), None);
    }

    #[test]
    fn sees_what_a_template_holds_in_any_style() {
        for root in [
            "resources: {x: {type: a.yaml, condition: false}}",
            "resources:\n x:\n  type: a.yaml # the child",
            r#"{"Resources":{"X":{"Type":"AWS::CloudFormation::Stack","Properties":{"TemplateURL":"https://b/a.yaml"}}}}"#,
        ] {
            let files =
                file_map(&[("a.yaml", "resources:\n x:\n  type: A::B\n y:\n  type: A::B"), ("main.yaml", root)]);
            assert_eq!(suggest_root(&files).unwrap(), "main.yaml", "{root}");
        }
    }
}
