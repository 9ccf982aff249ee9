//! The problems of every session, by file, and which of them the editor has not been told yet.

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams};

use super::convert;
use super::project::Project;
use crate::analysis::Analysis;
use crate::diagnostic::{Diagnostic, Severity};
use crate::export::harmless;
use crate::service::Place;
use crate::source::{IndexMap, Span, Text, TextPosition};

const VALUE_CHARACTERS: usize = 100;

/// What the editor shows, by URI.
#[derive(Default)]
pub struct Published(IndexMap<String, PublishDiagnosticsParams>);

impl Published {
    /// What to send, so that the editor shows these projects' problems and no others.
    pub fn update(&mut self, projects: &[Project]) -> Vec<PublishDiagnosticsParams> {
        let mut now: IndexMap<String, PublishDiagnosticsParams> = IndexMap::default();
        for project in projects {
            for (path, diagnostics) in by_file(project) {
                let Some(uri) = project.uri(&path) else { continue };
                let file = now.entry(uri.as_str().to_owned());
                let file =
                    file.or_insert_with(|| PublishDiagnosticsParams::new(uri, Vec::new(), project.version(&path)));
                file.diagnostics.extend(diagnostics);
            }
        }
        let mut news: Vec<_> =
            now.iter().filter(|(uri, file)| self.0.get(*uri) != Some(file)).map(|(_, file)| file.clone()).collect();
        for (uri, file) in &self.0 {
            if !now.contains_key(uri) {
                news.push(PublishDiagnosticsParams::new(file.uri.clone(), Vec::new(), None));
            }
        }
        self.0 = now;
        news
    }
}

/// What makes two deployments' problems one.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    path: Text,
    line: u32,
    character: u32,
    severity: u8,
    message: String,
}

struct Problem<'a> {
    diagnostic: lsp_types::Diagnostic,
    deployments: Vec<&'a str>,
}

/// An open file of a deployment has an entry even without problems, so that each of its versions gets an answer.
fn by_file(project: &Project) -> IndexMap<Text, Vec<lsp_types::Diagnostic>> {
    let mut problems: IndexMap<Identity, Problem> = IndexMap::default();
    let mut add = |analysis: &Analysis, deployment| {
        for problem in &analysis.diagnostics {
            let Some(place) = Place::existing(analysis, problem.span) else { continue };
            let TextPosition { line, character } = place.range.start;
            let severity = problem.severity as u8;
            let identity =
                Identity { path: place.path.clone(), line, character, severity, message: problem.message.clone() };
            let new =
                || Problem { diagnostic: diagnostic(project, analysis, problem, &place), deployments: Vec::new() };
            problems.entry(identity).or_insert_with(new).deployments.extend(deployment);
        }
    };
    for session in &project.sessions {
        add(&session.service.current(), Some(session.deployment.name.as_str()));
    }
    for analysis in project.project_file_mistakes() {
        add(&analysis, None);
    }

    let readers = |path: &str| {
        project.sessions.iter().filter(|session| session.service.current().files.find(path).is_some()).count()
    };
    let mut files: IndexMap<Text, Vec<_>> = IndexMap::default();
    for path in project.open_paths().into_iter().filter(|path| readers(path) > 0) {
        files.insert(path, Vec::new());
    }
    for (Identity { path, .. }, Problem { mut diagnostic, mut deployments }) in problems {
        deployments.dedup();
        if !deployments.is_empty() && deployments.len() < readers(&path) {
            diagnostic.message += &printable(&format!("\nIn the deployment {}.", deployments.join(", and in ")));
        }
        files.entry(path).or_default().push(diagnostic);
    }
    files
}

fn diagnostic(project: &Project, analysis: &Analysis, problem: &Diagnostic, place: &Place) -> lsp_types::Diagnostic {
    let mut lines = vec![problem.message.clone()];
    lines.extend(problem.hint.clone());
    let witness = problem.witness.iter().chain(&problem.witness_defaults);
    let values = Vec::from_iter(witness.map(|(name, value)| format!("{name}={}", value.preview(VALUE_CHARACTERS))));
    if !values.is_empty() {
        lines.push(format!("Happens with {}.", values.join(", ")));
    }

    let mut related = Vec::new();
    let mut relate = |span: Span, message: &str| {
        let location = project.location(&Place::of(analysis, analysis.origin(span)));
        related.extend(location.map(|location| DiagnosticRelatedInformation { location, message: printable(message) }));
    };
    for (span, message) in problem.related.iter().filter(|(span, _)| Some(*span) != problem.rendered_span) {
        relate(*span, message);
    }
    for (name, span) in &problem.stack_path {
        relate(*span, &format!("In the nested stack `{name}`"));
    }

    lsp_types::Diagnostic {
        range: convert::range(place.range),
        severity: Some(match problem.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(problem.code.name.into())),
        source: Some("heatscope".into()),
        message: printable(&lines.join("\n")),
        related_information: (!related.is_empty()).then_some(related),
        ..Default::default()
    }
}

/// Many editors run in a terminal.
fn printable(text: &str) -> String {
    text.chars().map(|character| if character == '\n' { character } else { harmless(character) }).collect()
}
