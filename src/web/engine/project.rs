//! The files' parts in the stack: which can be the root or an environment, and which are missing.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Engine, Query};
use crate::diagnostic::Severity;
use crate::source::{File, FileId, HashMap, Text};
use crate::web::workspace::survey::FileKind;

/// Spares each keystroke a scan of every file.
#[derive(Default)]
struct Kinds(HashMap<FileId, (Rc<File>, FileKind)>);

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

    fn answer(self, engine: &mut Engine) -> Project {
        let analysis = engine.current();
        let mut project = Project::default();
        for file in analysis.files.iter().filter(|file| !analysis.renderings.contains_key(&file.id)) {
            match engine.cache::<Kinds>().of(file) {
                FileKind::Template => project.templates.push(file.path.clone()),
                FileKind::Environment if engine.request().environments.iter().any(|used| **used == *file.path) => {}
                FileKind::Environment => project.unused_environments.push(file.path.clone()),
                FileKind::Other => {}
            }
        }
        project
    }
}

/// Paths and URLs that the stack needs and the workspace lacks.
#[derive(Serialize, Deserialize)]
pub struct GetMissingFiles;

impl Query for GetMissingFiles {
    type Answer = Vec<Text>;

    fn answer(self, engine: &mut Engine) -> Vec<Text> {
        engine.shown().missing_files.clone()
    }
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

    fn answer(self, engine: &mut Engine) -> FileInfo {
        let analysis = engine.current();
        let file = analysis.files.find(&self.0).filter(|file| !analysis.renderings.contains_key(&file.id));
        let kind = file.map_or(FileKind::Other, |file| engine.cache::<Kinds>().of(file));
        let rendering = engine.analyzer.rendering(&self.0);
        let rendered = rendering.map(|made| (made.source.path.clone(), made.text.clone().unwrap_or_default()));
        FileInfo { renders: engine.analyzer.rendered_paths(&self.0), path: self.0, kind, rendered }
    }
}

/// Each file with an error or a warning, and the worse of the two.
#[derive(Serialize, Deserialize)]
pub struct GetFileProblems;

impl Query for GetFileProblems {
    type Answer = Vec<(Text, Severity)>;

    fn answer(self, engine: &mut Engine) -> Self::Answer {
        let analysis = engine.current();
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
