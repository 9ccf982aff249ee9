//! Which files a tree's sources render to, and with which data.

use std::rc::Rc;

use super::{Read, same_file};
use crate::diagnostic::{Diagnostic, codes};
use crate::limits;
use crate::source::{File, Named, Span, Text, resolve_path};
use crate::value::{Value, python};
use crate::yaml::{self, Node};

pub const ROLES_FILE: &str = "roles_data.yaml";
pub const NETWORKS_FILE: &str = "network_data.yaml";
const EXCLUDES_FILE: &str = "j2_excludes.yaml";
pub const DATA_FILES: [&str; 3] = [ROLES_FILE, NETWORKS_FILE, EXCLUDES_FILE];

const PLAIN: &str = ".j2.yaml";
const PER_ROLE: &str = ".role.j2.yaml";
const PER_NETWORK: &str = ".network.j2.yaml";
/// Templates for each role in this folder are named after the role alone.
const NIC_FOLDER: &str = "network/config";
const MOST_FOLDERS_UP: usize = 8;

/// The roles, the networks and the exclusions.
type Inputs = [Option<Rc<File>>; 3];

#[derive(Debug, Default)]
pub struct Plan {
    /// The tree's top folder: empty, or ending in `/`.
    pub top: String,
    pub problems: Vec<Diagnostic>,
    inputs: Inputs,
    roles: Vec<Value>,
    networks: Vec<Value>,
    excluded: Vec<String>,
}

pub struct Target {
    pub path: String,
    subject: Subject,
}

enum Subject {
    Tree,
    Role(Value),
    Network(Value),
}

pub fn is_source(path: &str) -> bool {
    path.ends_with(PLAIN)
}

/// `a/b.j2.yaml` for `a/b.yaml`.
pub fn plain_source(path: &str) -> String {
    [path.strip_suffix(".yaml").unwrap_or(path), PLAIN].concat()
}

/// Empty, or ending in `/`.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The nearest folder that holds the roles.
pub fn find_top(path: &str, read: &mut Read) -> Option<String> {
    let mut candidates = (0..MOST_FOLDERS_UP).map(|up| resolve_path(path, &("../".repeat(up) + ROLES_FILE)));
    candidates.find(|roles| read(roles).is_some()).map(|roles| folder(&roles).into())
}

fn text_of(entry: &Value, key: &str) -> Option<Text> {
    entry.get(key)?.as_text().filter(|text| !text.is_empty()).cloned()
}

fn lower_name(entry: &Value) -> String {
    text_of(entry, "name").unwrap_or_default().to_lowercase()
}

fn is_enabled(network: &Value) -> bool {
    network.get("enabled").and_then(|flag| flag.as_bool()) != Some(false)
}

impl Plan {
    pub fn inputs(top: &str, roles: Option<&str>, networks: Option<&str>, read: &mut Read) -> Inputs {
        [(roles, ROLES_FILE), (networks, NETWORKS_FILE), (None, EXCLUDES_FILE)]
            .map(|(chosen, usual)| read(chosen.unwrap_or(&[top, usual].concat())))
    }

    pub fn was_read_from(&self, inputs: &Inputs) -> bool {
        self.inputs.iter().zip(inputs).all(|(own, other)| same_file(own.as_ref(), other.as_ref()))
    }

    pub fn has_networks_file(&self) -> bool {
        self.inputs[1].is_some()
    }

    pub fn read(top: String, inputs: Inputs) -> Self {
        let mut problems = Vec::new();
        let [roles, networks, excludes] = inputs.each_ref().map(|file| {
            let document = file.as_ref().map(|file| yaml::parse(file.id, &file.text)).unwrap_or_default();
            problems.extend(document.diagnostics);
            document.root
        });
        let roles = named_entries(roles, "role", &mut problems);
        let networks = named_entries(networks, "network", &mut problems).iter().enumerate().map(complete).collect();
        let names = excludes.as_ref().and_then(|root| root.get("name")?.as_list()).unwrap_or_default();
        let excluded = names.iter().filter_map(Node::as_str).map(|name| [&top, name].concat()).collect();
        Self { top, problems, inputs, roles, networks, excluded }
    }

    pub fn targets(&self, source: &str) -> Vec<Target> {
        let (home, name) = source.split_at(folder(source).len());
        let target = |name: &str, subject| Target { path: [home, name].concat(), subject };
        let mut targets: Vec<Target> = if let Some(stem) = name.strip_suffix(PER_ROLE) {
            let name_for = |role: &Value| match text_of(role, "deprecated_nic_config_name") {
                _ if !source.contains(NIC_FOLDER) => format!("{}-{stem}.yaml", lower_name(role)),
                Some(old_name) => old_name.to_string(),
                None => lower_name(role) + ".yaml",
            };
            self.roles.iter().map(|role| target(&name_for(role), Subject::Role(role.clone()))).collect()
        } else if let Some(stem) = name.strip_suffix(PER_NETWORK) {
            let name_for = |network: &Value| {
                stem.replace(placeholder(home), &text_of(network, "name_lower").unwrap_or_default()) + ".yaml"
            };
            let enabled = self.networks.iter().filter(|network| is_enabled(network));
            enabled.map(|network| target(&name_for(network), Subject::Network(network.clone()))).collect()
        } else {
            return name
                .strip_suffix(PLAIN)
                .map(|stem| target(&[stem, ".yaml"].concat(), Subject::Tree))
                .into_iter()
                .collect();
        };
        targets.retain(|target| !self.excluded.contains(&target.path));
        targets
    }

    /// Worked out from the name, since a folder on disk is never listed. [`Plan::targets`] confirms each.
    pub fn possible_sources(&self, path: &str) -> Vec<String> {
        let (home, name) = path.split_at(folder(path).len());
        let stem = name.strip_suffix(".yaml").unwrap_or(name);
        let mut sources = vec![plain_source(path)];
        let after_role = self.roles.iter().filter_map(|role| stem.strip_prefix(&lower_name(role))?.strip_prefix('-'));
        sources.extend(
            after_role.chain(path.contains(NIC_FOLDER).then_some("role")).map(|rest| [home, rest, PER_ROLE].concat()),
        );
        for network in self.networks.iter().filter_map(|network| text_of(network, "name_lower")) {
            for (at, found) in stem.match_indices(&*network) {
                sources.push([home, &stem[..at], placeholder(home), &stem[at + found.len()..], PER_NETWORK].concat());
            }
        }
        sources
    }

    /// The template's variables, as JSON.
    pub fn context(&self, target: &Target, source: &str) -> Text {
        let networks = ("networks", Value::from(self.networks.clone()));
        let variables = match &target.subject {
            Subject::Tree => vec![("roles", self.roles.clone().into()), networks],
            Subject::Network(network) => vec![("network", network.clone())],
            // TripleO tells the older templates, in which `role` is only a name, by this very text.
            Subject::Role(role) if source.contains("{{role.name}}") => vec![("role", role.clone()), networks],
            Subject::Role(role) => vec![("role", role.get("name").unwrap_or_default()), networks],
        };
        python::compact_json(&Value::map(variables.into_iter().map(|(name, value)| (name.into(), value)))).into()
    }
}

/// The word in a source's name that stands for each network's.
fn placeholder(folder: &str) -> &'static str {
    if folder.ends_with("ports/") { "port" } else { "network" }
}

fn named_entries(root: Option<Node>, kind: &str, problems: &mut Vec<Diagnostic>) -> Vec<Value> {
    let Some(root) = root.filter(|root| !root.is_null()) else { return Vec::new() };
    let mut refuse = |span: Span, message: String| {
        problems.push(Diagnostic::error(&codes::JINJA, span, message).with_hint("Begin each entry with `- name:`."));
    };
    let entries = root.as_list().unwrap_or_default();
    if root.as_list().is_none() || entries.len() > limits::JINJA_ENTRIES {
        refuse(
            Span { end: root.span.start, ..root.span },
            format!("This file must be a list of up to {} {kind}s", limits::JINJA_ENTRIES),
        );
        return Vec::new();
    }
    for entry in entries.iter().filter(|entry| entry.get("name").and_then(Node::as_str).is_none()) {
        refuse(entry.span, format!("This {kind} needs a `name` that is a string"));
    }
    entries.iter().map(Node::to_value).collect()
}

/// Adds what TripleO adds to each network.
fn complete((index, network): (usize, &Value)) -> Value {
    let mut entries: Named<Value> = network.as_map().cloned().unwrap_or_default();
    entries.insert("idx".into(), (index as i64).into());
    if is_enabled(network) && text_of(network, "name_lower").is_none() {
        entries.insert("name_lower".into(), lower_name(network).into());
    }
    entries.into()
}
