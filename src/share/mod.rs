//! What leaves the browser when work is shared: a [`Snapshot`] of what heatscope can vouch for, as a link.

mod answers;
pub mod link;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Request};
use crate::deployment::masked_log;
use crate::project::Deployment;
use crate::scene::{View, ViewOptions};
use crate::secrets::{Omission, Reason};
use crate::source::Text;
use crate::trace::Selection;

/// A workspace and the user's place in it. As JSON it is the content of a link, so a field here or in one of these
/// types may be added, with a default, but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub name: Text,
    pub files: BTreeMap<Text, Text>,
    pub request: Request,
    pub view: ViewOptions,
    pub selection: Option<Selection>,
    /// A deployment's logs, by name.
    pub logs: BTreeMap<Text, Text>,
}

/// What the user has ticked in, though it is left out by default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    pub files: BTreeSet<Text>,
    /// By their parameters' names.
    pub values: BTreeSet<Text>,
    pub logs: BTreeSet<Text>,
}

/// What a link holds and what it does not, for the user to look over.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub files: Vec<Text>,
    /// The form's values that go in.
    pub values: BTreeMap<String, String>,
    /// The files that neither the root nor an environment leads to, ticked in or not.
    pub unreached_files: Vec<Text>,
    /// The values that are left out unless they are ticked in. The name is empty for text that has none.
    pub doubtful_values: BTreeMap<Text, Reason>,
    /// All of the workspace's, ticked in or not.
    pub logs: Vec<Text>,
}

/// A snapshot without secrets, unused files or values that nothing vouches for. Only this can become a link.
#[derive(Debug)]
pub struct Redacted {
    snapshot: Snapshot,
    pub contents: Contents,
}

impl Redacted {
    /// `analysis` is that of the snapshot. The text comes from its secrets, never from the snapshot itself.
    pub fn new(mut snapshot: Snapshot, analysis: &Analysis, extras: &Extras) -> Self {
        let paths = std::mem::take(&mut snapshot.files).into_keys();
        let logs = std::mem::take(&mut snapshot.logs);
        snapshot.name = analysis.secrets.withhold_copies(&snapshot.name).into();
        // The other version of a comparison stays behind, so this filter would hide everything.
        snapshot.view.filters.unchanged = false;
        snapshot.request.deployment = Deployment::bare_record(&snapshot.request.deployment);
        let mut redacted = Self { snapshot, contents: Contents::default() };
        for path in paths {
            redacted.add_file(path, analysis, extras);
        }
        redacted.choose_values(analysis, extras);
        if !redacted.contents.doubtful_values.is_empty() {
            answers::add(&mut redacted.snapshot, analysis, extras);
        }
        for (name, text) in logs {
            if extras.logs.contains(&name) {
                redacted.snapshot.logs.insert(name.clone(), masked_log(&text, analysis).into());
            }
            redacted.contents.logs.push(name);
        }
        redacted
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn add_file(&mut self, path: Text, analysis: &Analysis, extras: &Extras) {
        let Some(file) = analysis.files.find(&path) else { return };
        let joins = &analysis.joins;
        let is_in_overview =
            self.snapshot.view.view == View::Stacks && joins.files_of(0..joins.members.len()).contains(&file.id);
        if !analysis.reached_files.contains(&file.id) && !is_in_overview {
            self.contents.unreached_files.push(path.clone());
            if !extras.files.contains(&path) {
                return;
            }
        }
        for Omission { name, reason, .. } in analysis.secrets.omissions(file) {
            self.contents.doubtful_values.insert(name, reason);
        }
        let blanked = analysis.secrets.withhold(file, &extras.values);
        self.snapshot.files.insert(path.clone(), blanked.text().into());
        self.contents.files.push(path);
    }

    fn choose_values(&mut self, analysis: &Analysis, extras: &Extras) {
        let secrets = &analysis.secrets;
        let request = &mut self.snapshot.request;
        for (name, text) in std::mem::take(&mut request.values) {
            let is_pseudo = name.starts_with("AWS::") || name.starts_with("OS::");
            let is_declared = is_pseudo || secrets.is_declared(&name);
            let blanked = secrets.withhold_copies(&text);
            let is_secret = secrets.secrecy(&name).is_some() && !text.is_empty();
            if is_secret || blanked != text {
                self.contents.doubtful_values.insert(name.as_str().into(), Reason::Hidden);
            } else if !is_declared {
                self.contents.doubtful_values.insert(name.as_str().into(), Reason::Undeclared);
            }
            if extras.values.contains(name.as_str()) {
                request.values.insert(name, text);
            } else if is_declared && is_secret {
                request.withheld.values.insert(name);
            } else if is_declared {
                request.values.insert(name, blanked);
            }
        }
        request.secret_values.retain(|name| request.values.contains_key(name));
        self.contents.values = request.values.clone();
    }
}
