//! Finds the files that an analysis asks for: in the workspace, through the loader, or by rendering Jinja.

use std::rc::Rc;

use super::{Analysis, Loader, ReadFailure, Request};
use crate::diagnostic::{Diagnostic, Fix, codes};
use crate::jinja::{self, Jinja, Rendering};
use crate::source::{File, FileId, Files, HashMap, HashSet, Named, Span, Text, resolve_path};

/// The workspace and the loader, without what Jinja renders.
pub(super) struct RealFiles<'a> {
    files: &'a mut Files,
    loader: &'a mut Option<Loader>,
    failures: Named<ReadFailure>,
    reached: HashSet<FileId>,
}

impl<'a> RealFiles<'a> {
    pub fn new(files: &'a mut Files, loader: &'a mut Option<Loader>) -> Self {
        Self { files, loader, failures: Named::default(), reached: HashSet::default() }
    }

    pub fn read(&mut self, path: &str) -> Option<Rc<File>> {
        if let Some(text) = self.load(path) {
            self.files.set(path, &text);
        }
        let file = self.files.find(path)?;
        self.reached.insert(file.id);
        Some(file.clone())
    }

    pub fn unreadable_files(&self) -> Vec<(Text, ReadFailure)> {
        let existing = self.failures.iter().filter(|(_, failure)| failure.exists);
        existing.map(|(path, failure)| (path.clone(), failure.clone())).collect()
    }

    /// The text of a file that is not in the workspace yet.
    fn load(&mut self, path: &str) -> Option<String> {
        let loader = self.loader.as_mut()?;
        if self.files.find(path).is_some() || self.failures.contains_key(path) {
            return None;
        }
        match loader(path) {
            Ok(text) => Some(text),
            Err(failure) => {
                self.failures.insert(path.into(), failure);
                None
            }
        }
    }
}

/// Rendered files are kept apart from the workspace, so that one is never taken for a real file.
pub(super) struct Sources<'a> {
    real_files: RealFiles<'a>,
    jinja: &'a mut Jinja,
    /// Outlives the analysis: equal text keeps the same [`File`], so caches stay valid.
    rendered_files: &'a mut HashMap<Text, Rc<File>>,
    /// Each path that is no real file, and what renders it if anything does.
    asked: Named<Option<Rc<Rendering>>>,
}

impl<'a> Sources<'a> {
    pub fn new(
        real_files: RealFiles<'a>,
        jinja: &'a mut Jinja,
        rendered_files: &'a mut HashMap<Text, Rc<File>>,
    ) -> Self {
        jinja.start();
        Self { real_files, jinja, rendered_files, asked: Named::default() }
    }

    pub fn fetch(&mut self, path: &str) -> Option<Rc<File>> {
        self.real_files.read(path).or_else(|| self.render(resolve_path("", path).into()))
    }

    pub fn has_loader(&self) -> bool {
        self.real_files.loader.is_some()
    }

    /// Why the loader cannot give a file, unless Jinja does. The file is neither kept nor rendered for this.
    pub fn failure(&mut self, path: &str) -> Option<ReadFailure> {
        self.real_files.load(path);
        let failure = self.real_files.failures.get(path)?.clone();
        if !failure.exists && self.jinja.has_source(path, &mut |path| self.real_files.read(path)) {
            return None;
        }
        Some(failure)
    }

    pub fn unreadable_files(&self) -> Vec<(Text, ReadFailure)> {
        self.real_files.unreadable_files()
    }

    /// The top of a file, or of the Jinja source that fails to give it.
    pub fn start_of(&mut self, path: &str) -> Option<Span> {
        if let Some(file) = self.fetch(path) {
            return Some(Span::new(file.id, 0..0));
        }
        let rendering = self.asked.get(resolve_path("", path).as_str())?.as_ref()?;
        Some(Span::new(rendering.source.id, 0..0))
    }

    fn render(&mut self, path: Text) -> Option<Rc<File>> {
        if self.real_files.failures.get(&path).is_some_and(|failure| failure.exists) {
            return None;
        }
        let read = &mut |path: &str| self.real_files.read(path);
        let rendering = self.asked.entry(path.clone()).or_insert_with(|| self.jinja.render(&path, read));
        let text = rendering.as_ref()?.text.as_ref()?;
        if self.rendered_files.get(&path).is_none_or(|file| !Rc::ptr_eq(&file.text, text) && file.text != *text) {
            let file = File::new(self.real_files.files.reserve(&path), path.clone(), text.clone());
            self.rendered_files.insert(path.clone(), Rc::new(file));
        }
        self.rendered_files.get(&path).cloned()
    }

    /// A source named as the root or as an environment stands for the first file that it renders to.
    pub fn with_rendered_paths(&mut self, request: &Request) -> Request {
        let mut request = request.clone();
        for path in request.environments.iter_mut().chain([&mut request.root]).filter(|path| jinja::is_source(path)) {
            let Some(source) = self.real_files.read(path) else { continue };
            match self.jinja.targets(&source.path, &mut |path| self.real_files.read(path)).first() {
                Some(target) => *path = target.to_string(),
                None => {
                    *path = source.path.replace(".j2.yaml", ".yaml");
                    let refusal = self.jinja.explain_no_targets(source, &mut |path| self.real_files.read(path));
                    self.asked.insert(path.as_str().into(), Some(refusal));
                }
            }
        }
        request
    }

    /// The real files that were asked for, Jinja's sources and data among them.
    pub fn into_reached(self) -> HashSet<FileId> {
        self.real_files.reached
    }

    /// Adds the files that were used, and the problems of rendering them.
    pub fn finish(self, analysis: &mut Analysis) {
        analysis.files = self.real_files.files.clone();
        analysis.reached_files = self.real_files.reached;
        for (path, rendering) in self.asked {
            let Some(rendering) = rendering else { continue };
            analysis.diagnostics.extend(rendering.problems());
            analysis.missing_files.retain(|missing| *missing != path);
            if rendering.text.is_some()
                && let Some(file) = self.rendered_files.get(&path)
            {
                analysis.files.insert(file.clone());
                analysis.renderings.insert(file.id, rendering);
            }
        }
    }
}

impl Analysis {
    /// Where the user can edit what a span covers: in a Jinja source if the span is in a rendered file.
    pub fn origin(&self, span: Span) -> Span {
        self.renderings.get(&span.file).map_or(span, |rendering| rendering.origin(span).0)
    }

    /// The first place in a rendered file that a byte of a Jinja source is copied to.
    pub fn destination(&self, source: FileId, offset: u32) -> Option<(Rc<File>, u32)> {
        self.files
            .iter()
            .find_map(|file| Some((file.clone(), self.renderings.get(&file.id)?.destination(source, offset)?)))
    }

    /// The same edits in the files that the user has; `None` if one touches text that Jinja computes.
    pub fn edits_at_origin(&self, edits: &[(Span, String)]) -> Option<Vec<(Span, String)>> {
        let mut moved = Vec::new();
        for (span, text) in edits {
            let (span, verbatim) =
                self.renderings.get(&span.file).map_or((*span, true), |rendering| rendering.origin(*span));
            if !verbatim {
                return None;
            }
            // A loop renders one place many times.
            let edit = (span, text.clone());
            if self.renderings.is_empty() || !moved.contains(&edit) {
                moved.push(edit);
            }
        }
        Some(moved)
    }

    /// Moves each problem in a rendered file to its source, and explains the syntax errors of unrendered Jinja.
    pub(super) fn trace_problems_to_jinja(&mut self) {
        let mut problems = std::mem::take(&mut self.diagnostics);
        for problem in &mut problems {
            let Some(file) = self.files.get(problem.span.file) else { continue };
            let is_rendered = self.renderings.contains_key(&file.id);
            if problem.is(&codes::SYNTAX)
                && !is_rendered
                && let Some(explained) = jinja::explain_unrendered(file, problem.span)
            {
                *problem = Diagnostic { severity: problem.severity, ..explained };
            }
            if !self.renderings.is_empty() {
                let at_origin =
                    |fix: &Fix| Some(Fix { title: fix.title.clone(), edits: self.edits_at_origin(&fix.edits)? });
                problem.fixes = problem.fixes.iter().filter_map(at_origin).collect();
                for (span, _) in &mut problem.related {
                    *span = self.origin(*span);
                }
                if is_rendered {
                    problem.related.push((problem.span, "As rendered".into()));
                    problem.rendered_span = Some(problem.span);
                }
                problem.span = self.origin(problem.span);
            }
        }
        self.diagnostics = problems;
    }
}
