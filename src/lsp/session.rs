//! One deployment's service, which reads the project's files as it needs them.

use std::cell::RefCell;
use std::rc::Rc;

use super::picture::Picture;
use super::texts::Texts;
use crate::analysis::{Analyzer, Request};
use crate::catalog::{AwsCatalog, Catalog};
use crate::jinja;
use crate::project::Deployment;
use crate::repository::{Found, Repository, Standing};
use crate::service::Service;
use crate::service::navigation::Cursor;
use crate::source::{HashSet, Text, TextPosition};

thread_local! {
    static CATALOG: Rc<Catalog> = Catalog::built_in().into();
    static AWS_CATALOG: Rc<AwsCatalog> = AwsCatalog::built_in().into();
}

pub struct Session {
    /// Its root is empty for an environment on its own.
    pub deployment: Deployment,
    pub service: Service,
    pub picture: Picture,
    pub standing: Standing,
    request: Request,
    texts: Rc<RefCell<Texts>>,
    /// The paths that the service has, or has asked for. A change to any other needs no analysis.
    wanted: Rc<RefCell<HashSet<Text>>>,
    /// The files to give to the service before it is next asked; `None` while it is up to date.
    pending: Option<HashSet<Text>>,
}

impl Session {
    pub fn new(found: &Found, texts: &Rc<RefCell<Texts>>) -> Self {
        let wanted: Rc<RefCell<HashSet<Text>>> = Rc::default();
        let mut analyzer = Analyzer::default();
        analyzer.catalog = Some(CATALOG.with(Rc::clone));
        analyzer.aws_catalog = AWS_CATALOG.with(Rc::clone);
        analyzer.jinja.renderer = Some(Box::new(jinja::engine::render));
        let source = texts.clone();
        let asked = wanted.clone();
        analyzer.loader = Some(Box::new(move |path| {
            asked.borrow_mut().insert(path.into());
            source.borrow_mut().read(path).map(|text| text.to_string())
        }));
        let mut request = found.prepare(&mut analyzer);
        request.reject_missing_files &= !request.root.is_empty();
        Self {
            deployment: found.deployment.clone(),
            standing: found.standing,
            request,
            service: Service::of(analyzer),
            picture: Picture::default(),
            texts: texts.clone(),
            wanted,
            pending: Some(HashSet::default()),
        }
    }

    pub fn is_for(&self, found: &Found) -> bool {
        self.standing == found.standing && self.deployment == found.deployment
    }

    /// Takes the ignores, and what else the project file says, from the repository's deployment at this index.
    pub fn belong_to(&mut self, repository: &Rc<Repository>, index: usize) {
        let repository = repository.clone();
        let request = self.request.clone();
        self.service.set_review(Box::new(move |analyzer, analysis| {
            if request.root.is_empty() && !analysis.diagnostics.is_empty() {
                // No template is there to say which values are hidden.
                let names = analysis.environment.parameters.keys().chain(analysis.environment.defaults.keys());
                let secret_values = names.map(|name| name.to_string()).collect();
                *analysis = analyzer.analyze(&Request { secret_values, ..request.clone() });
            }
            repository.prefer_heat(&request, analyzer, analysis);
            repository.review(&repository.deployments[index], analyzer, analysis);
        }));
        self.pending.get_or_insert_default();
    }

    /// Gives the service a file that its templates may not name.
    pub fn add(&mut self, path: &Text) {
        self.wanted.borrow_mut().insert(path.clone());
        self.note_change(path);
    }

    pub fn note_change(&mut self, path: &Text) {
        if self.wanted.borrow().contains(path) {
            self.pending.get_or_insert_default().insert(path.clone());
        }
    }

    pub fn analyze(&mut self) {
        let Some(paths) = self.pending.take() else { return };
        let files = paths.into_iter().map(|path| (path.clone(), self.texts.borrow_mut().read(&path).ok())).collect();
        self.service.update(false, files, Some(self.request.clone()));
    }

    /// A template that is used many times has the values of the stack that the picture shows.
    pub fn cursor(&self, path: &Text, position: TextPosition) -> Cursor {
        Cursor { path: path.clone(), position, near: self.picture.stack().to_vec() }
    }
}
