//! The files' parts in the stack: which can be the root or an environment, and which are missing.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Query, Service};
use crate::analysis::ReadFailure;
use crate::compare::Comparer;
use crate::diagnostic::Severity;
use crate::paste;
use crate::project::FileKind;
use crate::scene::text::count;
use crate::source::{File, FileId, HashMap, HashSet, Text};
use crate::trace::Kind;

const MOST_NAMED: usize = 4;

/// Spares each keystroke a scan of every file.
#[derive(Default)]
pub(super) struct Kinds(HashMap<FileId, (Rc<File>, FileKind)>);

impl Kinds {
    fn of(&mut self, file: &Rc<File>) -> FileKind {
        if self.0.get(&file.id).is_none_or(|(seen, _)| !Rc::ptr_eq(seen, file)) {
            self.0.insert(file.id, (file.clone(), FileKind::of(&file.path, &file.text)));
        }
        self.0[&file.id].1
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetProject;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub templates: Vec<Text>,
    pub unused_environments: Vec<Text>,
}

impl Query for GetProject {
    type Answer = Project;

    fn answer(self, service: &mut Service) -> Project {
        let analysis = service.current();
        let mut project = Project::default();
        for file in analysis.files.iter().filter(|file| !analysis.renderings.contains_key(&file.id)) {
            match service.kinds.of(file) {
                FileKind::Template => project.templates.push(file.path.clone()),
                FileKind::Environment if service.request().environments.iter().any(|used| **used == *file.path) => {}
                FileKind::Environment => project.unused_environments.push(file.path.clone()),
                FileKind::Other => {}
            }
        }
        project
    }
}

/// A sentence on what one of the environments in use changes.
#[derive(Serialize, Deserialize)]
pub struct GetEffect(pub Text);

impl Query for GetEffect {
    /// `None` if there is no stack to tell it by.
    type Answer = Option<String>;

    fn answer(self, service: &mut Service) -> Option<String> {
        let with = service.current();
        let mut request = service.request().clone();
        let is_broken = with.diagnostics.iter().any(|problem| problem.stops_reading());
        if with.root.is_none() || is_broken || service.is_loading() {
            return None;
        }
        request.environments.retain(|path| *path != *self.0);
        let stacks = Comparer::default().differing_stacks(&service.analyzer.analyze(&request), &with);
        let entries = || stacks.iter().flat_map(|stack| &stack.changes.entries);
        let mut counts = Vec::new();
        let mut names = Vec::new();
        for kind in [Kind::Parameter, Kind::Condition, Kind::Resource, Kind::Output] {
            let mut seen = HashSet::default();
            let of_kind = entries().filter(|entry| entry.kind == Some(kind)).flat_map(|entry| &entry.names);
            // A group's members have only numbers.
            names.extend(of_kind.filter(|name| name.parse::<usize>().is_err() && seen.insert(*name)));
            if !seen.is_empty() {
                counts.push(count(seen.len(), kind.name()));
            }
        }
        let path = self.0;
        let counts = paste::listed(counts);
        Some(match names.len() {
            0 => format!("`{path}` changes nothing in this stack."),
            1..=MOST_NAMED => format!("`{path}` changes {counts}: {}.", paste::named(&names)),
            _ => format!("`{path}` changes {counts}, such as {}.", paste::named(&names[..MOST_NAMED - 1])),
        })
    }
}

/// Paths and URLs that the workspace lacks.
#[derive(Serialize, Deserialize)]
pub enum GetMissingFiles {
    /// Those that the stack names.
    Needed,
    /// Also each place where a Jinja tree's roles, networks, sources and includes may be.
    LookedFor,
}

impl Query for GetMissingFiles {
    type Answer = Vec<Text>;

    fn answer(self, service: &mut Service) -> Vec<Text> {
        match self {
            Self::Needed => service.shown().missing_files.clone(),
            Self::LookedFor => looked_for(service),
        }
    }
}

fn looked_for(service: &mut Service) -> Vec<Text> {
    let paths: Rc<RefCell<Vec<Text>>> = Rc::default();
    let noted = paths.clone();
    service.analyzer.loader = Some(Box::new(move |path| {
        noted.borrow_mut().push(path.into());
        Err(ReadFailure::absent())
    }));
    service.analyzer.analyze(&service.request);
    service.analyzer.loader = None;
    paths.take()
}

#[derive(Serialize, Deserialize)]
pub struct GetFileInfo(pub Text);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct FileInfo {
    pub path: Text,
    pub kind: FileKind,
    /// The files that this Jinja source renders to.
    pub renders: Vec<Text>,
    /// For a rendered file, its source's path and its own text.
    pub rendered: Option<(Text, Text)>,
}

impl Query for GetFileInfo {
    type Answer = FileInfo;

    fn answer(self, service: &mut Service) -> FileInfo {
        let analysis = service.current();
        let file = analysis.files.find(&self.0).filter(|file| !analysis.renderings.contains_key(&file.id));
        let kind = file.map_or(FileKind::Other, |file| service.kinds.of(file));
        let rendering = service.analyzer.rendering(&self.0);
        let rendered = rendering.map(|made| (made.source.path.clone(), made.text.clone().unwrap_or_default()));
        FileInfo { renders: service.analyzer.rendered_paths(&self.0), path: self.0, kind, rendered }
    }
}

/// Each file with an error or a warning, and the worse of the two.
#[derive(Serialize, Deserialize)]
pub struct GetFileProblems;

impl Query for GetFileProblems {
    type Answer = Vec<(Text, Severity)>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let analysis = service.current();
        let mut worst: Self::Answer = Vec::new();
        for problem in analysis.diagnostics.iter().take_while(|problem| problem.severity != Severity::Note) {
            let Some(file) = analysis.files.get(problem.span.file) else { continue };
            if !worst.iter().rev().any(|(path, _)| *path == file.path) {
                worst.push((file.path.clone(), problem.severity));
            }
        }
        worst
    }
}
