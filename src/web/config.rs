//! What an app is mounted with.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::examples::EXAMPLES;
use super::state::{Session, Theme, view_named};
use super::workspace::Workspace;

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Config {
    /// Text by path. Without any, the saved workspace or an example opens.
    pub files: BTreeMap<String, String>,
    /// Suggested from the files if left out, as are the environments then.
    pub root: Option<String>,
    pub environments: Option<Vec<String>>,
    pub values: BTreeMap<String, String>,
    pub view: Option<String>,
    pub theme: Option<String>,
    /// Whether the editor and the top bar are shown.
    pub editable: bool,
    /// Whether the app has the page to itself: it saves its work, and takes the whole page's shortcuts and pastes.
    pub persistent: bool,
}

impl Default for Config {
    fn default() -> Self {
        let (files, root, environments, values, view, theme) = Default::default();
        Self { files, root, environments, values, view, theme, editable: true, persistent: false }
    }
}

impl Config {
    pub fn theme(&self) -> Option<Theme> {
        Theme::named(self.theme.as_deref()?)
    }

    pub fn session(&self) -> Session {
        let files = self.files.iter().map(|(path, text)| (path.as_str().into(), text.as_str().into()));
        let mut workspace =
            if self.files.is_empty() { EXAMPLES[0].workspace() } else { Workspace::suggested("", files.collect()) };
        let request = &mut workspace.request;
        if let Some(root) = &self.root {
            (request.root, request.environments) = (root.clone(), Vec::new());
        }
        if let Some(environments) = &self.environments {
            request.environments = environments.clone();
        }
        request.values = self.values.clone();
        let mut session = Session::new(workspace);
        session.view.view = self.view.as_deref().and_then(view_named).unwrap_or_default();
        session
    }
}
