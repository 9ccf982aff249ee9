//! A session as the browser stores it: a head, and beside it a record for each file and log, for each step of the history, for
//! the old version of a comparison, and for each file of a linked folder as it was last seen.
//!
//! Every later release must read each format written here: add fields with defaults, or raise [`FORMAT`] and convert.
//! Format 1 has records for files alone.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Folder, Session, Step, view_named};
use crate::analysis::Request;
use crate::dialect::Dialect;
use crate::scene::ViewOptions;
use crate::service::baseline::Baseline;
use crate::service::workspace::{FileChange, Workspace, changes};
use crate::source::{FileMap, Text, inserted};
use crate::trace::Selection;

const FORMAT: u32 = 2;
/// No path starts with a control character.
const STEP: &str = "\u{1}step ";
const BASELINE: &str = "\u{1}baseline";
const LOG: &str = "\u{1}log ";
const ON_DISK: &str = "\u{1}disk ";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Head {
    format: u32,
    pub name: String,
    /// When its work last changed, in milliseconds since 1970.
    pub saved_at: u64,
    /// When it was last looked at.
    pub seen_at: u64,
    pub removed_at: Option<u64>,
    /// What the root template is about.
    pub summary: String,
    pub file_count: usize,
    pub edited: bool,
    pub request: Request,
    /// The key of the linked folder, or 0.
    pub folder: u32,
    conflicts: Vec<String>,
    tabs: Vec<String>,
    active: String,
    view_options: ViewOptions,
    selection: Option<Selection>,
}

/// What format 1 has at the top of its head.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FirstFormat {
    root: String,
    environments: Vec<String>,
    values: BTreeMap<String, String>,
    dialect: String,
    view: String,
}

impl Head {
    /// Without the times and the summary, which are added as it is written.
    pub fn of(session: &Session) -> Self {
        let folder = session.folder.clone().unwrap_or_default();
        Self {
            format: FORMAT,
            folder: folder.key,
            conflicts: folder.conflicts.iter().map(|path| path.to_string()).collect(),
            name: session.workspace.name.to_string(),
            removed_at: session.removed_at,
            file_count: session.workspace.files.len(),
            edited: session.edited,
            request: session.storable(&session.workspace.request),
            tabs: session.tabs.iter().map(|tab| tab.to_string()).collect(),
            active: session.active.to_string(),
            view_options: session.view.clone(),
            selection: session.selection.clone(),
            ..Self::default()
        }
    }

    /// `None` for what a newer release wrote, which is then left alone.
    pub fn parse(json: &str) -> Option<Self> {
        let mut head: Self = serde_json::from_str(json).ok()?;
        if head.format == 1 {
            let FirstFormat { root, environments, values, dialect, view } = serde_json::from_str(json).ok()?;
            let dialect = Dialect::named(&dialect);
            head.request = Request { root, environments, values, dialect, ..Request::default() };
            head.view_options.view = view_named(&view).unwrap_or_default();
            head.format = FORMAT;
        }
        (head.format == FORMAT).then_some(head)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn into_session(self, mut records: FileMap) -> Session {
        let baseline: Option<Baseline> = records.remove(BASELINE).and_then(|json| serde_json::from_str(&json).ok());
        let steps = records.extract_if(.., |key, _| key.starts_with(STEP));
        let history: Vec<Rc<Step>> = steps.filter_map(|(_, json)| serde_json::from_str(&json).ok()).collect();
        let folder = self.take_folder(&mut records);
        let logs = records.extract_if(.., |key, _| key.starts_with(LOG));
        let logs = Rc::new(inserted(logs.map(|(key, text)| (key[LOG.len()..].into(), text))));
        let request = self.request;
        let earlier = history.iter().flat_map(|step| step.requests()).chain(baseline.iter().map(|old| &old.request));
        let public_names = inserted(earlier.chain([&request]).flat_map(|request| request.values.keys().cloned()));
        let mut session = Session {
            view: self.view_options,
            selection: self.selection,
            public_names: Rc::new(public_names),
            edited: self.edited,
            baseline: baseline.map(Rc::new),
            folder,
            history: Rc::new(history),
            removed_at: self.removed_at,
            ..Session::new(Workspace { name: self.name.into(), files: Rc::new(records), request, logs })
        };
        if self.tabs.contains(&self.active) {
            session.tabs = self.tabs.iter().map(|tab| tab.as_str().into()).collect();
            session.active = self.active.into();
        }
        session
    }

    fn take_folder(&self, records: &mut FileMap) -> Option<Folder> {
        let mut on_disk = FileMap::new();
        for (key, text) in records.clone() {
            let Some(path) = key.strip_prefix(ON_DISK) else { continue };
            records.remove(&key);
            let shared = records.get(path).filter(|here| **here == text).cloned();
            on_disk.insert(path.into(), shared.unwrap_or(text));
        }
        let conflicts = self.conflicts.iter().map(|path| path.as_str().into()).collect();
        (self.folder != 0).then(|| Folder { key: self.folder, on_disk: Rc::new(on_disk), conflicts })
    }

    /// Gives a newer copy of the same files what was chosen in this one, and the place that was looked at.
    pub fn pass_on(self, session: &mut Session) {
        let files = session.workspace.files.clone();
        let mut request = self.request;
        request.environments.retain(|path| session.workspace.has_source_of(path));
        session.workspace.request = request;
        session.view = self.view_options;
        session.selection = self.selection;
        session.tabs.clear();
        for path in self.tabs.iter().chain([&self.active]).filter(|path| files.contains_key(path.as_str())) {
            session.open_tab(path.as_str().into());
        }
        if session.tabs.is_empty() {
            session.open_tab(session.workspace.request.root.as_str().into());
        }
    }
}

impl Session {
    fn on_disk(&self) -> Option<&Rc<FileMap>> {
        self.folder.as_ref().map(|folder| &folder.on_disk)
    }

    /// Whether the store would hold the same records for both. This reads no text.
    pub fn same_records(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.workspace.files, &other.workspace.files)
            && Rc::ptr_eq(&self.workspace.logs, &other.workspace.logs)
            && Rc::ptr_eq(&self.history, &other.history)
            && self.has_baseline_of(other)
            && self.on_disk().map(Rc::as_ptr) == other.on_disk().map(Rc::as_ptr)
    }

    /// The records to write and to remove, in a store that holds those of `stored`.
    pub fn changed_records(&self, stored: &Self) -> Vec<FileChange> {
        let mut changed = changes(&stored.workspace.files, &self.workspace.files);
        for (name, text) in changes(&stored.workspace.logs, &self.workspace.logs) {
            changed.push((format!("{LOG}{name}").into(), text));
        }
        let nothing = Rc::default();
        for (path, text) in changes(stored.on_disk().unwrap_or(&nothing), self.on_disk().unwrap_or(&nothing)) {
            changed.push((format!("{ON_DISK}{path}").into(), text));
        }
        if !self.has_baseline_of(stored) {
            let json = self.baseline.as_ref().map(|baseline| to_json(&self.storable_baseline(baseline)));
            changed.push((BASELINE.into(), json));
        }
        // Keys sort in the order of the steps.
        let key = |step: &Step| Text::from(format!("{STEP}{:010}", step.id));
        for step in stored.history.iter().filter(|step| self.step(step.id).is_none()) {
            changed.push((key(step), None));
        }
        for step in self.history.iter() {
            if stored.step(step.id).is_none_or(|held| !Rc::ptr_eq(held, step)) {
                changed.push((key(step), Some(to_json(&self.storable_step(step)))));
            }
        }
        changed
    }

    fn storable_baseline(&self, baseline: &Baseline) -> Rc<Baseline> {
        Rc::new(Baseline { request: self.storable(&baseline.request), ..baseline.clone() })
    }

    fn storable_step(&self, step: &Step) -> Step {
        let mut step = step.clone();
        for side in step.sides_mut() {
            side.request = self.storable(&side.request);
            side.baseline = side.baseline.as_ref().map(|baseline| self.storable_baseline(baseline));
        }
        step
    }
}

fn to_json(value: &impl Serialize) -> Text {
    serde_json::to_string(value).unwrap_or_default().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::View;
    use crate::source::file_map;

    /// Never change these: they are in people's browsers.
    const FIRST_FORMAT: &str = r#"{"format":1,"name":"shop","saved_at":7,"file_count":0,"edited":true,"root":"main.yaml","environments":["prod.yaml"],"values":{"size":"3"},"dialect":"aws","tabs":["main.yaml","prod.yaml"],"active":"prod.yaml","view":"conditions"}"#;
    const SECOND_FORMAT: &str = r#"{"format":2,"name":"shop","request":{"root":"main.yaml"},"removed_at":9,"view_options":{"view":"parameters","stack":["web"]},"selection":{"kind":"output","stack":[],"name":"url"}}"#;
    const SECOND_FORMAT_STEP: &str = r#"{"id":4,"label":"Renamed","time":8,"is_undone":false,"this_side":{"files":{"main.yaml":"b: 1"},"request":{"values":{"b":"2"}},"baseline":null},"other_side":{"files":{"main.yaml":"a: 1"},"request":{"values":{"a":"2"}},"baseline":null},"renamed":{"Item":{"old":{"kind":"parameter","stack":[],"name":"b"},"new":"a"}}}"#;
    const SECOND_FORMAT_BASELINE: &str = r#"{"label":"the pinned version","files":{"main.yaml":"old"},"request":{"root":"main.yaml"},"same_values":true}"#;

    #[test]
    fn opens_the_first_format_whole() {
        let files = file_map(&[("main.yaml", "a"), ("prod.yaml", "b")]);
        let head = Head::parse(FIRST_FORMAT).unwrap();
        assert_eq!(head.saved_at, 7);
        let session = head.into_session(files.clone());
        let Workspace { name, request, .. } = &session.workspace;
        assert_eq!((&**name, &*session.workspace.files, session.edited), ("shop", &files, true));
        assert_eq!((&*request.root, &*request.environments[0]), ("main.yaml", "prod.yaml"));
        assert_eq!(Head::of(&session).request.values["size"], "3");
        assert_eq!((request.dialect, session.view.view), (Some(Dialect::Aws), View::Conditions));
        assert_eq!((session.tabs.len(), &*session.active), (2, "prod.yaml"));
    }

    #[test]
    fn opens_the_second_format_whole() {
        let records = [
            ("main.yaml", "b: 1"),
            ("\u{1}step 0000000004", SECOND_FORMAT_STEP),
            ("\u{1}baseline", SECOND_FORMAT_BASELINE),
        ];
        let mut session = Head::parse(SECOND_FORMAT).unwrap().into_session(file_map(&records));
        assert_eq!((&*session.view.stack[0], session.view.view), ("web", View::Parameters));
        assert_eq!((&*session.selection.clone().unwrap().name, session.removed_at), ("url", Some(9)));
        assert_eq!(&*session.baseline.clone().unwrap().files["main.yaml"], "old");
        session.flip(4);
        assert_eq!(*session.workspace.files, file_map(&[("main.yaml", "a: 1")]));
        assert_eq!(Head::of(&session).request.values["a"], "2");
    }

    #[test]
    fn leaves_a_newer_format_alone() {
        assert_eq!(Head::parse(r#"{"format":3,"name":"shop"}"#), None);
    }
}
