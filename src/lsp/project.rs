//! A folder of templates: its deployments, and a session for each that an open file belongs to.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use lsp_types::{Location, Uri};

use super::session::Session;
use super::texts::{Disk, Open, Texts, Top};
use super::{convert, uri};
use crate::analysis::Analysis;
use crate::project::{Deployment, is_project_file};
use crate::repository::{self, Found, Repository, Standing};
use crate::service::Place;
use crate::source::{File, FileMap, Position, Text, resolve_path};
use crate::stacks::neighbours::Signs;

/// For one open file. Each costs an analysis with every key.
const MOST_ANALYSED: usize = 4;

pub struct Project {
    pub top: Top,
    pub sessions: Vec<Session>,
    /// The name of the deployment that comes first, for the files that belong to it.
    pub chosen: Option<String>,
    texts: Rc<RefCell<Texts>>,
    repository: Rc<Repository>,
    /// What the repository was found in.
    documents: FileMap,
    /// The templates that export or import.
    joined: Vec<Text>,
    /// Finding the deployments reads every file, so after an edit it waits for a pause.
    is_edited: bool,
    must_find: bool,
}

impl Project {
    pub fn new(top: Top, disk: Box<dyn Disk>) -> Self {
        Self {
            texts: Rc::new(RefCell::new(Texts::new(top.clone(), disk))),
            top,
            sessions: Vec::new(),
            chosen: None,
            repository: Rc::default(),
            documents: FileMap::new(),
            joined: Vec::new(),
            is_edited: false,
            must_find: true,
        }
    }

    /// A file's path inside the project.
    pub fn name_of(&self, file: &Path) -> Option<Text> {
        let inside = file.strip_prefix(&self.top.folder).ok()?;
        Some(inside.to_str()?.replace(std::path::MAIN_SEPARATOR, "/").into())
    }

    pub fn uri(&self, path: &str) -> Option<Uri> {
        let top = self.top.folder.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        let whole = resolve_path(&format!("{top}/"), path);
        // A network share keeps both its slashes.
        let whole = if top.starts_with("//") { format!("/{whole}") } else { whole };
        if path.is_empty() { None } else { uri::from_path(Path::new(&whole)) }
    }

    pub fn location(&self, place: &Place) -> Option<Location> {
        Some(Location { uri: self.uri(&place.path)?, range: convert::range(place.range) })
    }

    pub fn open_paths(&self) -> Vec<Text> {
        self.texts.borrow().open.keys().cloned().collect()
    }

    /// `None` unless the file is open.
    pub fn version(&self, path: &str) -> Option<i32> {
        Some(self.texts.borrow().open.get(path)?.version)
    }

    pub fn text(&self, path: &str) -> Option<Text> {
        self.texts.borrow_mut().read(path).ok()
    }

    pub fn edit(&mut self, path: &Text, open: Open) {
        let is_as_found = self.documents.get(path) == Some(&open.text);
        let was_open = self.texts.borrow_mut().open.insert(path.clone(), open).is_some();
        self.is_edited |= !is_as_found;
        self.must_find |= is_project_file(path) || (!was_open && !is_as_found);
        self.note_change(path);
    }

    pub fn close(&mut self, path: &Text) {
        self.texts.borrow_mut().close(path);
        self.must_find |= self.documents.get(path) != self.text(path).as_ref();
        self.note_change(path);
    }

    fn note_change(&mut self, path: &Text) {
        for session in &mut self.sessions {
            session.note_change(path);
        }
    }

    /// Takes in what has changed on disk, and what edits have done to the deployments. Returns whether there is any.
    pub fn catch_up(&mut self) -> bool {
        let changed = self.texts.borrow_mut().look_at_disk();
        for path in &changed {
            self.note_change(path);
        }
        self.must_find |= self.is_edited || !changed.is_empty();
        self.must_find
    }

    /// Brings the sessions of the open files up to date, and drops the others.
    pub fn analyze(&mut self) {
        if std::mem::take(&mut self.must_find) {
            self.find_deployments();
        }
        let repository = self.repository.clone();
        let mut idle = std::mem::take(&mut self.sessions);
        for path in self.open_paths() {
            for found in self.deployments_of(&repository, &path).into_iter().take(MOST_ANALYSED) {
                self.run(found, &mut idle);
            }
            // These values leave the template out of each stack, and its own mistakes should still show.
            if !self.sessions.iter().any(|session| session.service.evaluates(&path))
                && let Some(alone) = part(&repository, &path)
            {
                self.run(alone, &mut idle);
            }
        }
    }

    fn find_deployments(&mut self) {
        self.is_edited = false;
        self.documents = self.texts.borrow_mut().documents();
        let mut repository = Repository::find(&self.documents);
        for path in &repository.loose_environments {
            // Without a root, only Heat's own keys tell that it is meant for Heat.
            let text = self.documents.get(path).map_or("", |text| text);
            if text.contains("resource_registry") || text.contains("parameter_defaults") {
                let deployment = Deployment {
                    name: path.to_string(),
                    environments: vec![path.to_string()],
                    ..Deployment::default()
                };
                let files = [path.clone()].into_iter().collect();
                repository.deployments.push(Found { deployment, standing: Standing::Part, files });
            }
        }
        self.repository = Rc::new(repository);
        let joined = self.documents.iter().filter(|(path, text)| Signs::of(path, text).takes_part);
        self.joined = joined.map(|(path, _)| path.clone()).collect();
        let mut sessions = std::mem::take(&mut self.sessions);
        sessions.retain_mut(|session| self.attach(session));
        self.sessions = sessions;
    }

    /// Returns whether the repository has the session's deployment.
    fn attach(&self, session: &mut Session) -> bool {
        let deployments = &self.repository.deployments;
        let Some(index) = deployments.iter().position(|found| session.is_for(found)) else {
            return false;
        };
        session.belong_to(&self.repository, index);
        if self.joined.iter().any(|path| deployments[index].files.contains(path)) {
            self.joined.iter().for_each(|path| session.add(path));
        }
        true
    }

    fn start(&self, found: &Found) -> Session {
        let mut session = Session::new(found, &self.texts);
        self.attach(&mut session);
        session
    }

    fn run(&mut self, found: &Found, idle: &mut Vec<Session>) {
        let is_its = |session: &Session| session.is_for(found);
        if self.sessions.iter().any(is_its) {
            return;
        }
        let kept = idle.iter().position(is_its).map(|index| idle.swap_remove(index));
        let mut session = kept.unwrap_or_else(|| self.start(found));
        session.analyze();
        self.sessions.push(session);
    }

    fn deployments_of<'a>(&self, repository: &'a Repository, path: &str) -> Vec<&'a Found> {
        let mut deployments = repository.reached_by(&[path]);
        deployments.sort_by_key(|found| Some(&found.deployment.name) != self.chosen.as_ref());
        deployments
    }

    pub fn deployment_names(&self, path: &str) -> Vec<String> {
        self.deployments_of(&self.repository, path).iter().map(|found| found.deployment.name.clone()).collect()
    }

    /// The session that answers for a file: the first that evaluates it or, for an environment, that reads it.
    pub fn session(&mut self, path: &str) -> Option<&mut Session> {
        let mut candidates = self.deployments_of(&self.repository, path);
        candidates.extend(part(&self.repository, path));
        let index_of = |found: &Found| self.sessions.iter().position(|session| session.is_for(found));
        let running = candidates.into_iter().filter_map(index_of);
        let best = running.min_by_key(|index| !self.sessions[*index].service.evaluates(path))?;
        Some(&mut self.sessions[best])
    }

    /// A fresh session for each deployment of a file, open or not, with the documents that hold one of these words.
    pub fn all_sessions(&self, path: &str, words: &[&str]) -> impl Iterator<Item = Session> {
        let documents = self.documents.iter().filter(|(_, text)| words.iter().any(|word| text.contains(word)));
        let others: Vec<&Text> = documents.map(|(path, _)| path).collect();
        self.deployments_of(&self.repository, path).into_iter().map(move |found| {
            let mut session = self.start(found);
            others.iter().for_each(|path| session.add(path));
            session.analyze();
            session
        })
    }

    /// Where a project file gives a deployment's parameter its value.
    pub fn setting(&self, deployment: &Deployment, parameter: &str) -> Option<Place> {
        let project = self.repository.projects.iter().find(|project| project.has(deployment))?;
        let span = project.field(&deployment.name, "values")?.entry(parameter)?.key_span;
        let file = File::new(span.file, project.path.as_str().into(), project.text.as_str().into());
        let Position { line, column } = file.position(span.start);
        Some(Place { range: file.text_range(span), path: file.path, line, column })
    }

    /// An analysis for each project file, with the mistakes in it. YAML that is no template brings up none.
    pub fn project_file_mistakes(&self) -> Vec<Analysis> {
        let mut analyses = Vec::new();
        for project in &self.repository.projects {
            if !self.sessions.is_empty() || self.version(&project.path).is_some() {
                let mut analysis = Analysis::default();
                repository::mistakes(project, &mut analysis);
                analyses.push(analysis);
            }
        }
        analyses
    }
}

/// A template that is meant to be nested, on its own.
fn part<'a>(repository: &'a Repository, path: &str) -> Option<&'a Found> {
    repository.deployments.iter().find(|found| found.standing == Standing::Part && found.deployment.root == path)
}
