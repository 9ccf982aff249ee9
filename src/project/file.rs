//! The project file, which names deployments and holds ignores.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::mistakes;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::Dialect;
use crate::source::{FileId, HashMap, IndexMap, Span, file_name, resolve_path};
use crate::yaml::{self, Node};

pub const PROJECT_FILE: &str = "heatscope.yaml";

pub fn is_project_file(path: &str) -> bool {
    file_name(path) == PROJECT_FILE
}

/// A root template and what it is deployed with. The paths are those of the workspace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deployment {
    pub name: String,
    pub root: String,
    pub environments: Vec<String>,
    pub values: BTreeMap<String, String>,
    pub roles: Option<String>,
    pub networks: Option<String>,
    pub dialect: Option<Dialect>,
    pub config_env: Option<String>,
}

impl Deployment {
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        [&self.root].into_iter().chain(&self.environments).chain(&self.roles).chain(&self.networks)
    }
}

#[derive(Default, Deserialize)]
struct Written {
    deployments: Option<IndexMap<String, WrittenDeployment>>,
    ignore: Option<Vec<Ignore>>,
}

/// Its paths start from the project file's folder.
#[derive(Serialize, Deserialize)]
pub(super) struct WrittenDeployment {
    pub root: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environments: Option<Vec<String>>,
    /// Read from the text, where `1.10` is not yet `1.1`.
    #[serde(skip_deserializing, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roles: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub networks: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialect: Option<Dialect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_env: Option<String>,
}

/// Without codes it is for all, and without paths for everywhere.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Ignore {
    codes: Option<Vec<String>>,
    paths: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default)]
pub struct ProjectFile {
    pub path: String,
    pub text: String,
    pub deployments: Vec<Deployment>,
    /// With any of these, nothing else is taken from the file. None repeats a value.
    pub problems: Vec<Diagnostic>,
    pub(crate) ignores: Vec<Ignore>,
    /// For places, which serde_yaml does not keep.
    pub tree: Option<Node>,
    /// Where each deployment is, in `deployments` and in the tree alike.
    pub(crate) positions: HashMap<String, usize>,
}

impl ProjectFile {
    pub fn read(path: &str, text: &str) -> Self {
        let document = yaml::parse(FileId::default(), text);
        let mut project = Self { path: path.into(), text: text.into(), ..Self::default() };
        project.problems = mistakes::find(&document);
        project.tree = document.root;
        if !project.problems.is_empty() || project.tree.as_ref().is_none_or(Node::is_null) {
            return project;
        }
        match serde_yaml::from_str::<Written>(text.trim_start_matches('\u{feff}')) {
            Ok(written) => {
                project.ignores = written.ignore.unwrap_or_default();
                for (name, deployment) in written.deployments.unwrap_or_default() {
                    project.positions.insert(name.clone(), project.deployments.len());
                    project.deployments.push(project.resolve(name, deployment));
                }
            }
            // Its words may quote a value.
            Err(error) => {
                let at = text.floor_char_boundary(error.location().map_or(0, |place| place.index()));
                let span = Span::new(FileId::default(), at..at);
                let problem = Diagnostic::error(&codes::PROJECT_FILE, span, "This cannot be read as a project file");
                project.problems.push(problem.with_hint("Write one YAML document, without tags or `<<` merges."));
            }
        }
        project
    }

    fn resolve(&self, name: String, written: WrittenDeployment) -> Deployment {
        let resolve = |path: String| resolve_path(&self.path, &path);
        let mut values = BTreeMap::new();
        for entry in self.field(&name, "values").map(Node::entries).unwrap_or_default() {
            values.insert(entry.key.to_string(), self.as_typed(&entry.value));
        }
        Deployment {
            name,
            root: resolve(written.root),
            environments: written.environments.unwrap_or_default().into_iter().map(resolve).collect(),
            values,
            roles: written.roles.map(resolve),
            networks: written.networks.map(resolve),
            dialect: written.dialect,
            config_env: written.config_env,
        }
    }

    /// A value as it would follow `--parameter NAME=`.
    fn as_typed(&self, value: &Node) -> String {
        if let Some(text) = value.as_str() {
            return text.into();
        }
        match self.text.get(value.span.range()) {
            Some(written) if value.scalar().is_some() && !written.starts_with(['&', '!', '*']) => written.into(),
            _ => crate::value::python::compact_json(&value.to_value()),
        }
    }

    /// One key of a deployment, as it is written.
    pub fn field(&self, deployment: &str, key: &str) -> Option<&Node> {
        let written = self.tree.as_ref()?.get("deployments")?.entries();
        written.get(*self.positions.get(deployment)?)?.value.get(key)
    }

    pub fn has(&self, deployment: &Deployment) -> bool {
        self.positions.get(&deployment.name).and_then(|at| self.deployments.get(*at)) == Some(deployment)
    }

    /// Whether a problem with this code in this file is left out. Without a code, whether the whole file is.
    pub fn ignores(&self, path: &str, code: Option<&str>) -> bool {
        let folder = &self.path[..self.path.len() - file_name(&self.path).len()];
        let Some(inside) = path.strip_prefix(folder) else { return false };
        self.ignores.iter().any(|ignore| {
            let has_code = |codes: &Vec<String>| codes.iter().any(|listed| Some(listed.as_str()) == code);
            let has_path = |paths: &Vec<String>| paths.iter().any(|pattern| covers(pattern, inside));
            ignore.codes.as_ref().is_none_or(has_code) && ignore.paths.as_ref().is_none_or(has_path)
        })
    }
}

/// Whether a pattern names this file or a folder above it.
fn covers(pattern: &str, path: &str) -> bool {
    let pattern = resolve_path("", pattern.trim_start_matches('/'));
    let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    pattern.is_empty() || ends.any(|end| matches(&pattern, &path[..end]))
}

/// `*` stands for any text, and `**/` for any folders or none.
fn matches(pattern: &str, text: &str) -> bool {
    let pattern = ["/", pattern].concat().replace("/**/", "*/");
    let text = ["/", text].concat();
    let mut pieces = pattern.split('*');
    let Some(mut rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_start_from_its_folder_and_values_stay_as_written() {
        let text = "deployments:\n  prod:\n    root: main.yaml\n    environments: [../env.yaml]\n    values: {version: 1.10, zones: [a, b], mode: 0644, name: 'x y'}\n";
        let project = ProjectFile::read("site/heatscope.yaml", text);
        let [prod] = &project.deployments[..] else { panic!("{:?}", project.problems) };
        assert_eq!(Vec::from_iter(prod.paths()), ["site/main.yaml", "env.yaml"]);
        assert_eq!(Vec::from_iter(prod.values.values()), ["0644", "x y", "1.10", r#"["a","b"]"#]);
    }

    #[test]
    fn each_deployment_has_its_own_values_whatever_its_name_looks_like() {
        let text = "deployments:\n  1.10: {root: a.yaml, values: {size: 1}}\n  on: {root: a.yaml, values: {size: 2}}\n";
        let project = ProjectFile::read("heatscope.yaml", text);
        let sizes = project.deployments.iter().map(|deployment| &deployment.values["size"]);
        assert_eq!(Vec::from_iter(sizes), ["1", "2"], "{:?}", project.problems);
        assert!(project.has(&project.deployments[1]));
        assert!(!project.has(&Deployment { root: "b.yaml".into(), ..project.deployments[1].clone() }));
    }

    #[test]
    fn ignores_by_code_and_by_path() {
        let text = "ignore:\n- codes: [cycle]\n- paths: [old/, '**/draft-*.yaml']\n- {codes: [sam], paths: [a.yaml]}";
        let project = ProjectFile::read("site/heatscope.yaml", text);
        for (path, code, is_ignored) in [
            ("site/b.yaml", Some("cycle"), true),
            ("other/b.yaml", Some("cycle"), false),
            ("site/b.yaml", None, false),
            ("site/old/x/b.yaml", None, true),
            ("site/older/b.yaml", None, false),
            ("site/draft-1.yaml", None, true),
            ("site/x/draft-1.yaml", None, true),
            ("site/a.yaml", Some("sam"), true),
            ("site/a.yaml", None, false),
        ] {
            assert_eq!(project.ignores(path, code), is_ignored, "{path} {code:?}");
        }
    }
}
