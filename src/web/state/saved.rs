//! A session's head as the browser stores it; its files are stored beside it, as they are.
//!
//! Every later release must read each format written here: add fields with defaults, or raise [`FORMAT`] and convert.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Session, view_named};
use crate::analysis::Request;
use crate::template::Dialect;
use crate::web::workspace::{FileMap, Workspace};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Head {
    format: u32,
    pub name: String,
    /// Milliseconds since 1970.
    pub saved_at: u64,
    pub file_count: usize,
    pub edited: bool,
    root: String,
    environments: Vec<String>,
    values: BTreeMap<String, String>,
    dialect: String,
    tabs: Vec<String>,
    active: String,
    view: String,
}

const DIALECTS: [(Dialect, &str); 2] = [(Dialect::Heat, "heat"), (Dialect::Aws, "aws")];

impl Head {
    /// Leaves out the values of hidden parameters, and what-ifs, which a reload should not mistake for facts.
    pub fn of(session: &Session) -> Self {
        let Workspace { name, files, request } = &session.workspace;
        let dialect = DIALECTS.iter().find(|(dialect, _)| Some(*dialect) == request.dialect);
        Self {
            format: FORMAT,
            name: name.to_string(),
            saved_at: 0,
            file_count: files.len(),
            edited: session.edited,
            root: request.root.clone(),
            environments: request.environments.clone(),
            values: session.public_values().map(|(name, text)| (name.clone(), text.clone())).collect(),
            dialect: dialect.map_or("", |(_, name)| name).into(),
            tabs: session.tabs.iter().map(|tab| tab.to_string()).collect(),
            active: session.active.to_string(),
            view: session.view.view.name().into(),
        }
    }

    /// `None` for what a newer release wrote, which is then left alone.
    pub fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok().filter(|head: &Self| head.format == FORMAT)
    }

    pub fn to_json(&self, now: u64) -> String {
        serde_json::to_string(&Self { saved_at: now, ..self.clone() }).unwrap_or_default()
    }

    /// Whether the two differ at most in where the user is looking.
    pub fn same_work(&self, other: &Self) -> bool {
        (&self.root, &self.environments, &self.values, &self.dialect)
            == (&other.root, &other.environments, &other.values, &other.dialect)
    }

    pub fn into_session(self, files: FileMap) -> Session {
        let Self { root, environments, values, .. } = self;
        let public_names = Rc::new(values.keys().cloned().collect());
        let dialect = DIALECTS.iter().find(|(_, name)| *name == self.dialect).map(|(dialect, _)| *dialect);
        let request = Request { root, environments, values, dialect, ..Request::default() };
        let mut session = Session::new(Workspace { name: self.name.into(), files: Rc::new(files), request });
        (session.public_names, session.edited) = (public_names, self.edited);
        if self.tabs.contains(&self.active) {
            session.tabs = self.tabs.iter().map(|tab| tab.as_str().into()).collect();
            session.active = self.active.into();
        }
        session.view.view = view_named(&self.view).unwrap_or_default();
        session
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_FORMAT: &str = r#"{"format":1,"name":"shop","saved_at":7,"file_count":0,"edited":true,"root":"main.yaml","environments":["prod.yaml"],"values":{"size":"3"},"dialect":"aws","tabs":["main.yaml","prod.yaml"],"active":"prod.yaml","view":"conditions"}"#;

    #[test]
    fn opens_the_first_format_and_writes_it_back_without_hidden_values() {
        let mut session = Head::parse(FIRST_FORMAT).unwrap().into_session(FileMap::new());
        session.workspace.request.values.insert("password".into(), "secret".into());
        assert_eq!(Head::of(&session).to_json(7), FIRST_FORMAT);
    }

    #[test]
    fn leaves_a_newer_format_alone() {
        assert_eq!(Head::parse(r#"{"format":2,"name":"shop"}"#), None);
    }
}
