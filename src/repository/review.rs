//! What a project file, and the lack of a parent, change in an analysis's problems.

use super::{Found, Repository, Standing};
use crate::analysis::{Analysis, Analyzer, ReadFailure, Request};
use crate::checks::{self, ignore::can_ignore};
use crate::diagnostic::{Diagnostic, Severity, codes};
use crate::dialect::Dialect;
use crate::project::{Deployment, ProjectFile};
use crate::sorting::Sorting;
use crate::source::{Span, resolve_path};
use crate::yaml::Node;

impl Repository {
    pub fn review(&self, found: &Found, analyzer: &mut Analyzer, analysis: &mut Analysis) {
        let deployment = &found.deployment;
        if found.standing == Standing::Part {
            excuse_part(analysis);
        }
        if let Some(project) = self.projects.iter().find(|project| project.has(deployment)) {
            let mut problems = check_paths(project, deployment, analyzer, analysis);
            problems.extend(check_values(project, deployment, analysis));
            add(project, problems, analysis);
        }
        self.apply_ignores(analysis);
    }

    /// Among Heat's templates, one that only AWS refuses is meant for Heat.
    pub fn prefer_heat(&self, request: &Request, analyzer: &mut Analyzer, analysis: &mut Analysis) {
        let is_aws = analysis.root.as_ref().is_some_and(|root| root.template.version.dialect() == Dialect::Aws);
        if is_aws && request.dialect.is_none() && analysis.has_errors() && self.is_mostly_heat {
            let as_heat = analyzer.analyze(&Request { dialect: Some(Dialect::Heat), ..request.clone() });
            if !as_heat.has_errors() {
                *analysis = as_heat;
            }
        }
    }

    pub fn apply_ignores(&self, analysis: &mut Analysis) {
        let files = &analysis.files;
        analysis.diagnostics.retain(|problem| {
            let is_ignored =
                files.get(problem.span.file).is_some_and(|file| self.ignores(&file.path, Some(problem.code.name)));
            !is_ignored || !can_ignore(problem.code)
        });
    }
}

/// Adds what is wrong with a project file, whichever deployment is meant.
pub fn mistakes(project: &ProjectFile, analysis: &mut Analysis) {
    let mut problems = project.problems.clone();
    let ignores = project.tree.as_ref().and_then(|tree| tree.get("ignore")?.as_list()).unwrap_or_default();
    let names = || checks::all_codes().filter(|code| can_ignore(code)).map(|code| code.name);
    for code in ignores.iter().filter_map(|ignore| ignore.get("codes")?.as_list()).flatten() {
        if let Some(written) = code.as_str().filter(|written| names().all(|name| name != *written)) {
            let problem = Diagnostic::warning(&codes::PROJECT_FILE, code.span, "This is no code that can be ignored");
            problems.push(problem.with_hint("Write a code as `check` prints it.").suggesting(written, names()));
        }
    }
    add(project, problems, analysis);
}

fn add(project: &ProjectFile, mut problems: Vec<Diagnostic>, analysis: &mut Analysis) {
    if problems.is_empty() {
        return;
    }
    let file = analysis.files.set(&project.path, &project.text);
    for problem in &mut problems {
        problem.span.file = file;
        for (span, _) in problem.fixes.iter_mut().flat_map(|fix| &mut fix.edits) {
            span.file = file;
        }
    }
    analysis.diagnostics.extend(problems);
    analysis.diagnostics.order_by_key(|problem| problem.severity);
}

fn check_paths(
    project: &ProjectFile,
    deployment: &Deployment,
    analyzer: &mut Analyzer,
    analysis: &mut Analysis,
) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let fields = ["root", "environments", "roles", "networks"].map(|key| project.field(&deployment.name, key));
    for node in fields.into_iter().flatten().flat_map(Node::one_or_many) {
        let Some(path) = node.as_str().map(|written| resolve_path(&project.path, written)) else { continue };
        let Some(failure) = analyzer.failure_to_read(&path) else { continue };
        let ReadFailure { reason, hint, .. } = failure;
        let message = format!("`{path}` {reason}");
        // The analysis could only put it at the top of the root.
        analysis.diagnostics.retain(|problem| problem.message != message);
        problems.push(Diagnostic::error(&codes::PROJECT_FILE, node.span, message).with_hint(hint));
    }
    problems
}

fn check_values(project: &ProjectFile, deployment: &Deployment, analysis: &mut Analysis) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let root = analysis.root.as_ref().map(|root| root.template.file.id);
    for entry in project.field(&deployment.name, "values").map(Node::entries).unwrap_or_default() {
        let name = format!("`{}`", entry.key);
        if analysis.secrets.secrecy(&entry.key).is_some() {
            let message = format!("{name} is hidden, so its value does not belong in the project file");
            let hint = "Remove it, and give it with `--parameter-file`. If it was committed, change the secret.";
            problems.push(Diagnostic::error(&codes::PROJECT_FILE, entry.key_span, message).with_hint(hint));
        }
        let is_about_it = |problem: &mut Diagnostic| {
            problem.is(&codes::UNDECLARED_VALUE) && Some(problem.span.file) == root && problem.message.contains(&name)
        };
        for problem in analysis.diagnostics.extract_if(.., is_about_it) {
            problems.push(Diagnostic { span: entry.key_span, fixes: Vec::new(), ..problem });
        }
    }
    problems
}

/// What a parent, an environment or other roles may settle is no error yet.
fn excuse_part(analysis: &mut Analysis) {
    let root = analysis.root.as_ref().map(|root| &root.template);
    if root.is_some_and(|root| !root.version.rules().has_plugins) {
        return;
    }
    let outputs: Vec<Span> =
        root.iter().flat_map(|root| root.outputs.values()).map(|output| output.value.span).collect();
    let late_codes = [&codes::FUNCTION_FAILED, &codes::UNDECLARED_PARAMETER, &codes::NESTED_OUTPUT];
    for problem in analysis.diagnostics.iter_mut().filter(|problem| problem.is_error()) {
        let span = problem.rendered_span.unwrap_or(problem.span);
        if problem.is(&codes::NESTED_PROPERTY) && problem.message.contains("` needs a value for `") {
            problem.severity = Severity::Note;
            problem.message += ", unless `parameter_defaults` gives one";
            *problem = problem.clone().caused_by("values from an environment");
        } else if problem.is(&codes::JINJA) && problem.message.ends_with("renders to no file") {
            problem.severity = Severity::Note;
            problem.message += ", so it is not checked";
        } else if problem.is(&codes::PARAMETER_VALUE) && problem.message.starts_with("The default") {
            problem.severity = Severity::Warning;
            problem.message += ", though an environment may replace it";
        } else if late_codes.iter().any(|code| problem.is(code)) && outputs.iter().any(|output| output.contains(span)) {
            problem.severity = Severity::Warning;
            problem.message += ", though its parent may not read this output";
        }
    }
    analysis.diagnostics.order_by_key(|problem| problem.severity);
}
