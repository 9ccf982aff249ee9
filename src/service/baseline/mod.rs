//! The old version, which the live one is compared with.

mod counterpart;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use self::counterpart::counterpart;
use super::Service;
use super::workspace::FileChange;
use crate::analysis::{Analysis, Analyzer, Request};
use crate::compare::{Comparer, Comparison};
use crate::project::Deployment;
use crate::repository::prepare;
use crate::source::FileMap;
use crate::stacks::Joining;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// Completes "Compared with …". Names stand in backticks.
    pub label: String,
    /// Without any, it has the live version's, and only the request differs.
    pub files: Rc<FileMap>,
    pub request: Request,
    /// Whether it takes the live version's values and environments, so that only the text differs.
    pub same_values: bool,
}

pub(super) struct Old {
    baseline: Rc<Baseline>,
    analyzer: Analyzer,
    /// With the request that it answers.
    analysis: Option<(Request, Rc<Analysis>)>,
    comparer: Comparer,
    /// With the revision that it is for.
    comparison: Option<(u32, Rc<Comparison>)>,
}

impl Baseline {
    /// No deployment holds a hidden value, so those that are typed count for both sides.
    pub fn of_deployment(label: String, request: &Request, live: &Request) -> Self {
        let mut request = request.clone();
        for (name, text) in live.values.iter().filter(|(name, _)| live.secret_values.contains(*name)) {
            request.values.insert(name.clone(), text.clone());
            request.secret_values.insert(name.clone());
        }
        Self { label, files: Rc::default(), request, same_values: false }
    }

    /// What to analyse in the old files. `live_files` are only called for if an environment is not among them.
    pub fn request_beside(&self, live: &Request, live_files: &dyn Fn() -> Rc<FileMap>) -> Request {
        if !self.same_values {
            return self.request.clone();
        }
        let mut request = Request { root: self.request.root.clone(), ..live.clone() };
        for path in &mut request.environments {
            if !self.files.contains_key(path.as_str())
                && let Some(old_path) = counterpart(path, &live_files(), &self.files)
            {
                *path = old_path.to_string();
            }
        }
        request
    }
}

impl Service {
    pub fn set_baseline(&mut self, baseline: Option<Rc<Baseline>>) {
        if baseline.is_some() || self.old.is_some() {
            self.revision += 1;
        }
        let starts = baseline.is_some() && !self.analyzer.finds_dormant;
        self.analyzer.finds_dormant = baseline.is_some();
        if starts {
            self.analyze(true);
        }
        self.old = baseline.map(|baseline| {
            let mut analyzer = Analyzer::default();
            analyzer.finds_dormant = true;
            analyzer.joining = Joining::Always;
            for (path, text) in baseline.files.iter() {
                analyzer.files.set(path, text);
            }
            if baseline.files.is_empty() {
                for file in self.analyzer.files.iter() {
                    analyzer.files.set(&file.path, &file.text);
                }
            }
            Box::new(Old { baseline, analyzer, analysis: None, comparer: Comparer::default(), comparison: None })
        });
    }

    pub(super) fn update_old_files(&mut self, changed: &[FileChange]) {
        let Some(old) = self.old.as_mut().filter(|old| old.baseline.files.is_empty()) else { return };
        for (path, text) in changed {
            old.analysis = None;
            match text {
                Some(text) => {
                    old.analyzer.files.set(path, text);
                }
                None => old.analyzer.files.remove(path),
            }
        }
    }

    /// An addon that has just arrived changes what the old version's analysis gives too.
    pub(super) fn reanalyze_baseline(&mut self) {
        let baseline = self.old.take().map(|old| old.baseline);
        self.set_baseline(baseline);
    }

    pub(super) fn baseline_needs_renderer(&self) -> bool {
        let has_jinja = |old: &Old| old.baseline.files.keys().any(|path| path.ends_with(".j2.yaml"));
        self.analyzer.jinja.renderer.is_none() && self.old.as_deref().is_some_and(has_jinja)
    }

    /// What the old version was last analysed with.
    pub(super) fn old_request(&self) -> Option<&Request> {
        let (request, _) = self.old.as_ref()?.analysis.as_ref()?;
        Some(request)
    }

    /// The old version's analysis, and how the one on show differs from it.
    pub fn comparison(&mut self) -> Option<(Rc<Analysis>, Rc<Comparison>)> {
        let mut baseline = Baseline::clone(&self.old.as_ref()?.baseline);
        if baseline.files.is_empty() {
            baseline.request = self.up_to_date(&baseline.request);
        }
        let old = self.old.as_mut()?;
        let live_files =
            || Rc::new(self.analyzer.files.iter().map(|file| (file.path.clone(), file.text.clone())).collect());
        let request = baseline.request_beside(&self.request, &live_files);
        old.analysis.take_if(|(answered, _)| *answered != request);
        let (_, analysis) = old.analysis.get_or_insert_with(|| {
            old.analyzer.catalog = self.analyzer.catalog.clone();
            old.analyzer.aws_catalog = self.analyzer.aws_catalog.clone();
            old.analyzer.jinja.renderer = self.analyzer.jinja.renderer.take();
            prepare(&Deployment::recorded(&request.deployment), &mut old.analyzer);
            let mut analysis = old.analyzer.analyze(&request);
            self.repository.apply_ignores(&mut analysis);
            let analysis = Rc::new(analysis);
            self.analyzer.jinja.renderer = old.analyzer.jinja.renderer.take();
            (request, analysis)
        });
        old.comparison.take_if(|(revision, _)| *revision != self.revision);
        let compare = || (self.revision, Rc::new(old.comparer.compare(analysis, &self.shown)));
        Some((analysis.clone(), old.comparison.get_or_insert_with(compare).1.clone()))
    }
}
