//! What each file is for, judged from its text without parsing it: Jinja and half-typed files count too.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::source::{FileMap, HashMap, HashSet, file_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    Template,
    Environment,
    Other,
}

impl FileKind {
    pub fn of(path: &str, text: &str) -> Self {
        let sections = sections(text);
        let has = |keys: &[&str]| sections.iter().any(|section| keys.contains(section));
        // These render to one file for each role or network, so they name no single template.
        if path.ends_with("role.j2.yaml") || path.ends_with("network.j2.yaml") || path.ends_with(".j2") {
            Self::Other
        } else if has(&["heat_template_version", "HeatTemplateFormatVersion", "AWSTemplateFormatVersion", "Resources"])
            || sections.first() == Some(&"TemplateBody")
            || has(&["StagesAvailable"])
        {
            Self::Template
        } else if has(&["resource_registry", "parameter_defaults", "parameter_merge_strategies"])
            || holds_aws_values(text, &sections)
        {
            Self::Environment
        } else if has(&["resources"]) {
            Self::Template
        } else if has(&["parameters"]) {
            Self::Environment
        } else {
            Self::Other
        }
    }
}

fn holds_aws_values(text: &str, sections: &[&str]) -> bool {
    let is_telling = |key: &&str| matches!(key.trim_start_matches("- "), "ParameterKey" | "template-file-path");
    // Other JSON files have keys of these names too, but deeper inside.
    let opens_with_values = matches!(sections.first(), Some(&("Parameters" | "Stacks" | "StackName")));
    let is_list_of_assignments = || {
        let items: Vec<String> = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        !items.is_empty() && items.iter().all(|item| item.contains('='))
    };
    sections.iter().any(is_telling) || opens_with_values || is_list_of_assignments()
}

/// The keys that start a line of YAML, or all those of JSON.
fn sections(text: &str) -> Vec<&str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().strip_prefix(['{', '[']).is_some_and(|rest| !rest.starts_with(['%', '#'])) {
        return text.split(':').filter_map(|before| before.trim_end().strip_suffix('"')?.rsplit('"').next()).collect();
    }
    let unindented = text.lines().filter(|line| !line.starts_with(' '));
    unindented.filter_map(|line| Some(line.split_once(':')?.0.trim_matches([' ', '"', '\'']))).collect()
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

fn of_kind(files: &FileMap, kind: FileKind) -> impl Iterator<Item = (&str, &str)> {
    files.iter().map(|(path, text)| (&**path, &**text)).filter(move |(path, text)| FileKind::of(path, text) == kind)
}

/// What follows each `type:`, in block style, flow style or JSON.
fn types_used(text: &str) -> impl Iterator<Item = &str> {
    entries(text).filter(|(key, _)| matches!(*key, "type" | "Type" | "TemplateURL")).map(|(_, value)| value)
}

/// Each key that has its value on the same line, with that value.
fn entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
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
        (held.contains(file_name(path)), depth(path), Reverse(resources))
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
    fn tells_templates_from_environments() {
        for (text, kind) in [
            ("\u{feff}heat_template_version: rocky\nparameters: {}", FileKind::Template),
            ("{\"Resources\" : {}}", FileKind::Template),
            ("resource_registry:\n  resources: {}", FileKind::Environment),
            ("{\"TemplateBody\": \"Resources:\\n\"}", FileKind::Template),
            ("- ParameterKey: Env\n  ParameterValue: prod", FileKind::Environment),
            ("[\"Env=prod\"]", FileKind::Environment),
            ("{\"Parameters\": {\"Env\": \"prod\"}}", FileKind::Environment),
            ("{\"States\": {\"Send\": {\"Parameters\": {}}}}", FileKind::Other),
            ("{% set a = 1 %}\n'resources':", FileKind::Template),
            ("parameter_defaults:\n  Policy: {\"Resources\": []}", FileKind::Environment),
            ("parameters:\r\n  a: 1", FileKind::Environment),
            ("[{\"ParameterKey\": \"A\"}]", FileKind::Environment),
            ("# heat_template_version: rocky\n- name: Compute", FileKind::Other),
        ] {
            assert_eq!(FileKind::of("f.yaml", text), kind, "{text}");
        }
    }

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
