//! What a file is for, judged from its text without parsing it: Jinja and half-typed files count too.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::dialect::VERSION_KEYS;
use crate::dialect::aws::samconfig::is_samconfig;
use crate::dialect::heat::ENVIRONMENT_SECTIONS;
use crate::source::HashMap;

pub const YAML_ENDINGS: &[&str] = &[".yaml", ".yml", ".json", ".template", ".env", ".hot"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    Template,
    Environment,
    Other,
}

/// The top-level keys that tell a file's kind, the surest first.
const TELLING_KEYS: &[(FileKind, &[&str])] = &[
    (FileKind::Template, VERSION_KEYS),
    (FileKind::Template, &["Resources", "StagesAvailable"]),
    (FileKind::Environment, &["resource_registry", "parameter_defaults", "parameter_merge_strategies"]),
    (FileKind::Environment, AWS_VALUE_KEYS),
    (FileKind::Template, &["resources"]),
    (FileKind::Environment, &["parameters"]),
];
pub const AWS_VALUE_KEYS: &[&str] = &["ParameterKey", "- ParameterKey", "template-file-path"];

impl FileKind {
    pub fn of(path: &str, text: &str) -> Self {
        // These render to one file for each role or network, so they name no single template.
        if path.ends_with("role.j2.yaml") || path.ends_with("network.j2.yaml") || path.ends_with(".j2") {
            return Self::Other;
        }
        let sections = sections(text);
        // Other JSON files have keys of these names too, but deeper inside.
        match (sections.first().copied(), Self::told_by(&sections)) {
            (Some(key), _) if super::cdk::describes_assembly(path, key) => Self::Other,
            (Some("TemplateBody"), _) => Self::Template,
            (_, Some((kind, _))) => kind,
            (Some("Parameters" | "Stacks" | "StackName"), None) => Self::Environment,
            _ if is_list_of_assignments(text) || is_samconfig(path, text) => Self::Environment,
            _ => Self::Other,
        }
    }

    /// The same in a repository, where other programs' files have `resources` and `parameters` too.
    pub fn among_strangers(path: &str, text: &str) -> Self {
        let kind = Self::of(if path.ends_with(".j2.yaml") { "" } else { path }, text);
        let keys = if kind == Self::Other { Vec::new() } else { sections(text) };
        if kind == Self::Template && text.trim_start().starts_with('{') && !has_telling_key_on_top(text) {
            return Self::Other;
        }
        let has_type = |prefix: &str| super::types_used(text).any(|name| name.contains(prefix));
        let is_ours = match Self::told_by(&keys) {
            Some((_, "Resources")) => has_type("::") || text.contains("AWS::"),
            Some((_, "resources")) => has_type("OS::"),
            Some((_, "parameters")) if text.trim_start().starts_with('{') => keys[0] == "parameters",
            Some((_, "parameters")) => keys.iter().all(|key| key.contains('#') || ENVIRONMENT_SECTIONS.contains(key)),
            _ => true,
        };
        match (is_ours, kind) {
            (true, Self::Template) => kind,
            _ if path.ends_with(".j2") => Self::Other,
            _ => Self::despite_slips(text).unwrap_or(if is_ours { kind } else { Self::Other }),
        }
    }

    /// A telling key may be misspelt, indented or without its colon. Such a file needs checking most of all.
    fn despite_slips(text: &str) -> Option<Self> {
        let json = serde_json::from_str::<HashMap<String, IgnoredAny>>(text);
        let words = json.as_ref().map_or_else(|_| first_words(text), |top| top.keys().map(String::as_str).collect());
        let has = |key: &str| words.iter().any(|word| is_nearly(word, key));
        let has_type = |prefix: &str| super::types_used(text).any(|name| name.starts_with(prefix));
        // The Serverless Framework has AWS's types under `resources`.
        let is_template = VERSION_KEYS.iter().any(|key| has(key))
            || (has("resources") && has_type("OS::"))
            || (has("Resources") && !words.contains(&"resources") && has_type("AWS::"));
        if is_template {
            return Some(Self::Template);
        }
        let has_only_values = json.is_err() && words.len() == 1 && has("parameters");
        (has("resource_registry") || has("parameter_defaults") || has_only_values).then_some(Self::Environment)
    }

    /// The kind of a file with these top-level keys, and the key that tells it.
    pub fn told_by<'a>(sections: &[&'a str]) -> Option<(Self, &'a str)> {
        TELLING_KEYS.iter().find_map(|(kind, keys)| Some((*kind, *sections.iter().find(|key| keys.contains(key))?)))
    }
}

pub fn has_yaml_ending(path: &str) -> bool {
    YAML_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// JSON may quote a template, as a macro's test event does. Broken JSON gets the benefit of the doubt.
fn has_telling_key_on_top(json: &str) -> bool {
    let Ok(top) = serde_json::from_str::<HashMap<String, IgnoredAny>>(json) else { return true };
    top.contains_key("TemplateBody") || FileKind::told_by(&Vec::from_iter(top.keys().map(String::as_str))).is_some()
}

fn is_list_of_assignments(text: &str) -> bool {
    let items: Vec<String> = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    !items.is_empty() && items.iter().all(|item| item.contains('='))
}

/// The first word of each line that is indented no further than the first.
fn first_words(text: &str) -> Vec<&str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '-', '{']);
    let lines = text.trim_start_matches('\u{feff}').lines();
    let first = lines.clone().find(|line| is_content(line) || line.starts_with(['{', '[']) || line.starts_with("- "));
    let top = first.map_or(0, indent);
    let outermost = lines.filter(|line| indent(line) <= top).filter(is_content);
    outermost.filter_map(|line| line.trim_start().split([':', ' ', '=']).next()).collect()
}

fn is_nearly(word: &str, key: &str) -> bool {
    let most_slips = if key.len() > 10 { 2 } else { 1 };
    word.len().abs_diff(key.len()) <= most_slips && strsim::osa_distance(word, key) <= most_slips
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_does_not_make_a_stranger() {
        for (text, kind) in [
            ("heat_template_versoin: rocky\nparameters: {}", FileKind::Template),
            ("heat_template_version rocky\nparameters: {}", FileKind::Template),
            ("# web\n---\n heat_template_version: rocky\n resources: {}", FileKind::Template),
            ("resources\n  a:\n    type: OS::Nova::Server", FileKind::Template),
            ("Resouces:\n  A:\n    Type: AWS::S3::Bucket", FileKind::Template),
            ("{\"Resouces\": {\"A\": {\"Type\": \"AWS::S3::Bucket\"}}}", FileKind::Template),
            ("paramters:\n  size: 1", FileKind::Environment),
            ("parameters: {}\nresource_registy: {}", FileKind::Environment),
            ("service: a\nresources:\n  Resources:\n    A:\n      Type: AWS::S3::Bucket", FileKind::Other),
            ("- copy:\n  heat_template_version: rocky", FileKind::Other),
            ("data: |\n  heat_template_version: rocky", FileKind::Other),
            ("kind: Kustomization\nresources: [a.yaml]", FileKind::Other),
        ] {
            assert_eq!(FileKind::among_strangers("f.yaml", text), kind, "{text}");
        }
    }

    #[test]
    fn tells_templates_from_environments() {
        for (text, kind) in [
            ("\u{feff}heat_template_version: rocky\nparameters: {}", FileKind::Template),
            ("- resources: []", FileKind::Other),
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
}
