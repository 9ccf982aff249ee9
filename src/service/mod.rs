//! A workspace's files, its last good analysis, and the queries that a client can ask about them. Answers are plain data.

pub mod addons;
pub mod advice;
pub mod assist;
pub mod baseline;
pub mod changes;
pub mod deployment;
pub mod deployments;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod editor;
pub mod explain;
pub mod form;
pub mod navigation;
pub mod overview;
pub mod pasted;
pub mod picture;
pub mod problems;
pub mod project;
pub mod renaming;
pub mod sharing;
pub mod workspace;

use std::rc::Rc;

pub use navigation::Place;

use self::workspace::FileChange;
use crate::analysis::{Analysis, Analyzer, Request};
use crate::diagnostic::{Diagnostic, codes};
use crate::paste::named;
use crate::project::Deployment;
use crate::repository::{Repository, prepare};
use crate::scene::Composer;
use crate::source::{FileMap, Text};
use crate::stacks::Joining;

/// Something that a client wants to know.
pub trait Query {
    type Answer;

    fn answer(self, service: &mut Service) -> Self::Answer;
}

/// Has the last word on each analysis, such as what a project file ignores.
type Review = Box<dyn Fn(&mut Analyzer, &mut Analysis)>;

#[derive(Default)]
pub struct Service {
    analyzer: Analyzer,
    request: Request,
    current: Rc<Analysis>,
    /// The last good analysis.
    shown: Rc<Analysis>,
    revision: u32,
    /// Keeps the last layout, which is of the template that `subject` counts.
    composer: Composer,
    subject: u32,
    kinds: project::Kinds,
    /// Holds only the project files.
    repository: Repository,
    registries: advice::Registries,
    addons: addons::Addons,
    old: Option<Box<baseline::Old>>,
    review: Option<Review>,
    /// A deployment's logs, by name.
    logs: FileMap,
    reading: Option<Box<deployment::Reading>>,
}

impl Service {
    /// The analysis of the text as it is now: for problems, and anything else tied to places in it.
    pub fn current(&self) -> Rc<Analysis> {
        self.current.clone()
    }

    /// The analysis to draw: the current one or, while an edit has left some YAML broken, the last good one.
    pub fn shown(&self) -> Rc<Analysis> {
        self.shown.clone()
    }

    pub fn is_stale(&self) -> bool {
        self.shown.root.is_some() && !Rc::ptr_eq(&self.current, &self.shown)
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Grows with every analysis.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn update(&mut self, reset: bool, files: Vec<FileChange>, request: Option<Request>) {
        if !reset && files.is_empty() && request.is_none() {
            return;
        }
        if reset {
            let renderer = self.analyzer.jinja.renderer.take();
            *self = Self { revision: self.revision, addons: std::mem::take(&mut self.addons), ..Self::default() };
            self.addons.forget_failures();
            self.analyzer.jinja.renderer = renderer;
        }
        for change in &files {
            self.reread_project(change);
        }
        self.update_old_files(&files);
        for (path, text) in files {
            match text {
                Some(text) => {
                    self.analyzer.files.set(&path, &text);
                }
                None => self.analyzer.files.remove(&path),
            }
        }
        let same_root = request.as_ref().is_none_or(|request| request.root == self.request.root);
        if let Some(request) = request {
            if request.deployment != self.request.deployment {
                prepare(&Deployment::recorded(&request.deployment), &mut self.analyzer);
            }
            self.request = request;
        }
        self.analyze(same_root);
    }

    pub fn update_logs(&mut self, changes: Vec<FileChange>) {
        for (name, text) in changes {
            match text {
                Some(text) => self.logs.insert(name, text),
                None => self.logs.remove(&name),
            };
            self.reading = None;
            self.revision += 1;
        }
    }

    fn analyze(&mut self, same_root: bool) {
        self.revision += 1;
        self.analyzer.joining = Joining::Always;
        self.analyzer.catalog = self.addons.catalog.clone();
        self.analyzer.aws_catalog = self.addons.aws_catalog.clone();
        let mut analysis = self.analyzer.analyze(&self.request);
        if let Some(review) = &self.review {
            review(&mut self.analyzer, &mut analysis);
        } else {
            self.apply_projects(&mut analysis);
        }
        self.current = Rc::new(analysis);
        let emptied = self.current.files.find(&self.request.root).is_none_or(|file| file.text.trim().is_empty());
        let readable = self.current.root.is_some() && self.fresh_syntax_error().is_none();
        // Sound text that is no template, such as a diff, is another document rather than an edit in progress.
        let is_no_template = |problem: &Diagnostic| problem.is(&codes::NOT_A_TEMPLATE) || problem.is(&codes::DIFF);
        let is_other = self.current.root.is_none() && self.current.diagnostics.iter().any(is_no_template);
        if readable || is_other || self.shown.root.is_none() || !same_root || emptied {
            self.shown = self.current.clone();
        }
    }

    /// One in a file that could be read when the analysis on show was made, and has been edited since.
    fn fresh_syntax_error(&self) -> Option<&Diagnostic> {
        let is_syntax = |problem: &Diagnostic| problem.is_error() && problem.stops_reading();
        self.current.diagnostics.iter().filter(|problem| is_syntax(problem)).find(|problem| {
            let file = problem.span.file;
            let texts = self.shown.files.get(file).zip(self.current.files.get(file));
            texts.is_some_and(|(before, now)| !Rc::ptr_eq(before, now))
                && !self.shown.diagnostics.iter().any(|old| is_syntax(old) && old.span.file == file)
        })
    }
}

/// Their paths or, if there are many, their number and the first few.
fn some_files(paths: &[Text]) -> String {
    const MOST_NAMED: usize = 4;
    match paths.len() {
        ..=MOST_NAMED => named(paths),
        all => format!("{all} files, such as {}", named(&paths[..MOST_NAMED])),
    }
}
