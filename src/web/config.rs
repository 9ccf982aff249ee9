//! What an app is mounted with.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::examples::EXAMPLES;
use super::state::{Session, Theme, view_named};
use crate::scene::Focus;
use crate::service::workspace::Workspace;
use crate::source::inserted;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Config {
    /// Text by path. Without any, the saved workspace or an example opens.
    pub files: BTreeMap<String, String>,
    /// Suggested from the files if left out, as are the environments then.
    pub root: Option<String>,
    pub environments: Option<Vec<String>>,
    /// A share link or its code, to open in place of `files`.
    pub link: Option<String>,
    /// The address of the root template, which is fetched with the files that it needs from the same site.
    pub src: Option<String>,
    pub environment_urls: Vec<String>,
    /// A name in the project file, which is `src`, lies beside it, or is among `files`.
    pub deployment: Option<String>,
    pub values: BTreeMap<String, String>,
    pub view: Option<String>,
    pub focus: Option<String>,
    pub theme: Option<String>,
    /// Whether the editor is shown.
    pub editable: bool,
    /// Whether the panel starts open.
    pub panel: bool,
    /// Whether the app has the page to itself: it saves its work, and takes the whole page's shortcuts and pastes.
    pub persistent: bool,
}

impl Config {
    pub fn theme(&self) -> Option<Theme> {
        Theme::named(self.theme.as_deref()?)
    }

    pub fn session(&self) -> Session {
        let files = self.files.iter().map(|(path, text)| (path.as_str().into(), text.as_str().into()));
        let mut workspace =
            if self.files.is_empty() { EXAMPLES[0].workspace() } else { Workspace::suggested("", inserted(files)) };
        let request = &mut workspace.request;
        if let Some(root) = &self.root {
            request.root = root.clone();
            request.environments = Vec::new();
        }
        if let Some(environments) = &self.environments {
            request.environments = environments.clone();
        }
        let mut session = Session::new(workspace);
        self.adjust(&mut session);
        session
    }

    /// Puts the values, view and focus that are set here over the session's own.
    pub fn adjust(&self, session: &mut Session) {
        session.workspace.request.values.extend(self.values.clone());
        if let Some(view) = self.view.as_deref().and_then(view_named) {
            session.view = session.view.switched_to(view);
        }
        if let Some(name) = &self.focus {
            session.view.focus = Some(Focus::Named(name.clone()));
        }
    }
}
