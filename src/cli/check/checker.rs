//! Carries out plans, and gathers each problem once.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::plan::Plan;
use super::progress::Progress;
use crate::analysis::{Analysis, Analyzer, Request};
use crate::cli::boundary::{Boundary, absolute, relative};
use crate::cli::input::{self, Inputs, with_slashes};
use crate::cli::neighbours;
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::jinja;
use crate::project::{FileKind, cdk, is_project_file};
use crate::repository::{self, Found, Standing};
use crate::scene::text::count;
use crate::source::{HashSet, Text, is_url, resolve_path};
use crate::stacks::neighbours::Signs;

/// What was looked at in less than full, or not at all.
#[derive(Default)]
pub struct Gaps {
    pub parts: Vec<Text>,
    pub environments: Vec<Text>,
    pub ignored: Vec<Text>,
    pub left_behind: Vec<Text>,
    pub strangers: Vec<Text>,
}

pub struct Checker<'a> {
    pub analyses: Vec<Analysis>,
    pub failures: Vec<String>,
    pub gaps: Gaps,
    /// The names of `--parameter` that some deployment takes.
    pub declared: HashSet<String>,
    inputs: &'a Inputs,
    boundary: Boundary,
    /// Holds the stacks that are joined by exports, and lends its catalogues to the others.
    joined: Analyzer,
    /// The templates that were a root.
    roots: HashSet<Text>,
    /// Those of them that could not be evaluated.
    broken_roots: HashSet<Text>,
    /// How often a root was checked.
    deployments: usize,
    evaluated: HashSet<Text>,
    told: HashSet<(Text, Range<usize>, Severity, String)>,
    progress: Progress,
}

impl<'a> Checker<'a> {
    pub fn new(inputs: &'a Inputs, boundary: Boundary) -> Self {
        Self {
            analyses: Vec::new(),
            roots: HashSet::default(),
            broken_roots: HashSet::default(),
            deployments: 0,
            failures: Vec::new(),
            gaps: Gaps::default(),
            declared: HashSet::default(),
            inputs,
            joined: input::analyzer(boundary.clone()),
            boundary,
            evaluated: HashSet::default(),
            told: HashSet::default(),
            progress: Progress::start(),
        }
    }

    /// Such as "2 templates". Deployments are counted where a root has several.
    pub fn checked_in_words(&self) -> String {
        let templates = count(self.evaluated.len() + self.broken_roots.len(), "template");
        if self.deployments > self.roots.len() {
            return format!("{templates} in {}", count(self.deployments, "deployment"));
        }
        templates
    }

    fn count_root(&mut self, path: &str, analysis: &Analysis) {
        self.deployments += 1;
        self.roots.insert(path.into());
        if analysis.root.is_none() {
            self.broken_roots.insert(path.into());
        }
    }

    /// An analysis searches all of its analyzer's files for secrets, so one for everything would take quadratic time.
    fn fresh(&self) -> Analyzer {
        input::analyzer_with(self.boundary.clone(), self.joined.catalog.clone(), self.joined.aws_catalog.clone())
    }

    /// Roots that get nothing but the options, and are joined to each other.
    pub fn check_alone(&mut self, templates: &[PathBuf]) -> Result<(), String> {
        let mut together = [templates, &self.inputs.neighbours()?].concat();
        if let [only] = templates {
            together.extend(neighbours::of_assembly(only, &self.inputs.allowed));
        }
        let mut analyzer = self.fresh();
        if together.len() > 1 && neighbours::importers(templates).next().is_some() {
            neighbours::add(&mut analyzer, &together, &[]);
        }
        for (done, template) in templates.iter().enumerate() {
            self.progress.show(done, templates.len(), &template.to_string_lossy());
            let is_joined =
                input::read(template).is_ok_and(|text| Signs::of(&with_slashes(template), &text).takes_part);
            let mut own = self.fresh();
            // What one of them hides in the options' values stays hidden in the problems of the next.
            let analyzer = if is_joined || self.inputs.describes_root() { &mut analyzer } else { &mut own };
            match self.inputs.analyze_with(analyzer, template) {
                Ok(analysis) => {
                    self.count_root(&with_slashes(template), &analysis);
                    self.keep(analysis);
                }
                Err(reason) if self.failures.contains(&reason) => {}
                Err(reason) => self.failures.push(reason),
            }
        }
        self.progress.clear();
        Ok(())
    }

    pub fn carry_out(&mut self, plan: &Plan) -> Result<(), String> {
        self.failures.extend(plan.failures.iter().cloned());
        for project in &plan.repository.projects {
            let mut analysis = Analysis::default();
            repository::mistakes(project, &mut analysis);
            if !analysis.diagnostics.is_empty() {
                self.keep(analysis);
            }
        }
        let imports = |found: &Found| {
            let mut texts =
                found.files.iter().filter(|path| !is_project_file(path)).filter_map(|path| plan.files.get(path));
            found.standing != Standing::Part && texts.any(|text| text.contains("ImportValue"))
        };
        if plan.deployments.iter().any(imports) {
            self.joined = self.fresh();
            for (path, text) in plan.files.iter().filter(|(path, text)| Signs::of(path, text).takes_part) {
                if !cdk::is_left_behind(path, &plan.files) && !plan.repository.ignores(path, None) {
                    self.joined.files.set(path, text);
                }
            }
            let known = Vec::from_iter(plan.files.keys().map(|path| Path::new(&**path)));
            neighbours::add(&mut self.joined, &self.inputs.neighbours()?, &known);
        }
        let all = plan.deployments.len() + plan.loose_environments.len();
        for (done, found) in plan.deployments.iter().enumerate() {
            if found.standing != Standing::Part || !self.evaluated.contains(&*found.deployment.root) {
                self.progress.show(done, all, &found.deployment.root);
                self.check_deployment(found, plan, imports(found))?;
            }
        }
        for (done, path) in plan.loose_environments.iter().enumerate() {
            self.progress.show(plan.deployments.len() + done, all, path);
            self.check_environment(path, plan);
        }
        self.progress.clear();
        self.note_gaps(plan);
        Ok(())
    }

    fn check_deployment(&mut self, found: &Found, plan: &Plan, is_joined: bool) -> Result<(), String> {
        let deployment = &found.deployment;
        let mut own = self.fresh();
        let analyzer = if is_joined { &mut self.joined } else { &mut own };
        let mut request = found.prepare(analyzer);
        if found.standing == Standing::Part {
            self.inputs.jinja.give_to(analyzer)?;
            request.dialect = self.inputs.dialect;
            self.gaps.parts.push(deployment.root.as_str().into());
        } else {
            self.inputs.add_to(&mut request, analyzer)?;
        }
        let mut analysis = analyzer.analyze(&request);
        plan.repository.prefer_heat(&request, analyzer, &mut analysis);
        plan.repository.review(found, analyzer, &mut analysis);

        // A value on the command line is for whichever deployments declare it.
        for (name, _) in self.inputs.parameters.iter().chain(&self.inputs.parameter_files) {
            if input::declares(name, &analysis) {
                self.declared.insert(name.clone());
            }
            let start = format!("A value is given for `{name}`");
            analysis
                .diagnostics
                .retain(|problem| !problem.is(&codes::UNDECLARED_VALUE) || !problem.message.starts_with(&start));
        }
        if found.standing == Standing::Named || !deployment.environments.is_empty() {
            let is_own = |problem: &Diagnostic| problem.is_error() && !problem.is(&codes::PROJECT_FILE);
            for problem in analysis.diagnostics.iter_mut().filter(|problem| is_own(problem)) {
                let hint = problem.hint.take().map(|hint| hint + " ").unwrap_or_default();
                problem.hint = Some(format!("{hint}Found in the deployment `{}`.", deployment.name));
            }
        }
        self.count_root(&deployment.root, &analysis);
        self.keep(analysis);
        Ok(())
    }

    /// Without a root, only its form and its paths can be judged.
    fn check_environment(&mut self, path: &Text, plan: &Plan) {
        self.gaps.environments.push(path.clone());
        let text = &plan.files[path];
        let is_heat = ["resource_registry", "parameter_defaults", "\nparameters:"].iter().any(|key| text.contains(key));
        let is_misspelt = FileKind::of(path, text) == FileKind::Other && !jinja::is_source(path);
        if !is_heat && !is_misspelt && !text.starts_with("parameters:") {
            return;
        }
        let mut on_disk = self.fresh();
        let mut analyzer = self.fresh();
        analyzer.files.set(path, text);
        if !jinja::is_source(path) {
            analyzer.loader = None;
        }
        let mut request = Request { environments: vec![path.to_string()], ..Request::default() };
        let mut analysis = analyzer.analyze(&request);
        if !analysis.diagnostics.is_empty() {
            // No template is there to say which values are hidden.
            let names = analysis.environment.parameters.keys().chain(analysis.environment.defaults.keys());
            request.secret_values = names.map(|name| name.to_string()).collect();
            analysis = analyzer.analyze(&request);
        }
        for (mapped, span) in analysis.environment.clone().registry.written_paths() {
            let is_elsewhere = is_url(mapped) || !self.boundary.holds(Path::new(&**mapped));
            if !is_elsewhere
                && !plan.files.contains_key(mapped)
                && let Some(failure) = on_disk.failure_to_read(mapped)
            {
                let message = format!("`{mapped}` {}", failure.reason);
                let problem = Diagnostic::warning(&codes::MISSING_FILE, analysis.origin(*span), message);
                analysis.diagnostics.push(problem.with_hint(failure.hint));
            }
        }
        crate::checks::finish(None, &analysis.files, &mut analysis.diagnostics);
        plan.repository.apply_ignores(&mut analysis);
        self.keep(analysis);
    }

    fn note_gaps(&mut self, plan: &Plan) {
        let used: HashSet<&Text> = plan.deployments.iter().flat_map(|found| &found.files).collect();
        for path in plan.wanted.iter().filter(|path| !used.contains(path) && !is_project_file(path)) {
            match plan.kind(path) {
                FileKind::Template => self.gaps.left_behind.push(path.clone()),
                // A cdk.out's other files are the CDK's own.
                FileKind::Other if plan.files.contains_key(&*resolve_path(path, cdk::MANIFEST)) => {}
                FileKind::Other => self.gaps.strangers.push(path.clone()),
                FileKind::Environment => {}
            }
        }
        self.gaps.ignored.extend(plan.ignored.iter().cloned());
    }

    /// Templates share nested files and environments, whose problems are told once.
    fn keep(&mut self, mut analysis: Analysis) {
        for stack in &analysis.stacks {
            let file = &stack.template.file;
            let source = analysis.renderings.get(&file.id).map_or(file, |rendering| &rendering.source);
            self.evaluated.insert(source.path.clone());
        }
        analysis.files.show_as(&shortened);
        let files = &analysis.files;
        analysis.diagnostics.retain(|problem| {
            let path = files.get(problem.span.file).map(|file| file.path.clone()).unwrap_or_default();
            self.told.insert((path, problem.span.range(), problem.severity, problem.message.clone()))
        });
        // Trees of stacks are large, and only the problems are printed.
        analysis.root = None;
        analysis.stacks.clear();
        self.analyses.push(analysis);
    }
}

/// A path that goes up to the repository's top and down again, as the user would write it.
pub fn shortened(path: &str) -> Option<Text> {
    path.starts_with("../").then(|| with_slashes(&relative(&absolute(Path::new(path)))).into())
}
