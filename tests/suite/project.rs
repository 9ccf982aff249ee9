//! Tiny projects written inline. A problem's expected span is marked in the text with `«` and `»`.

use heatscope::analysis::{Analysis, Analyzer, Request};
use heatscope::diagnostic::Severity;
use heatscope::export::report::report;
use heatscope::value::Secrets;
use serde_json::Value as Json;

pub const HOT: &str = "heat_template_version: wallaby\n";

/// The first file is the root; files whose names start with `env` are its environments.
pub struct Project {
    pub analyzer: Analyzer,
    pub request: Request,
    marks: Vec<(String, std::ops::Range<usize>)>,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut project = Self { analyzer: Analyzer::default(), request: Request::default(), marks: Vec::new() };
        project.request.root = files[0].0.into();
        for (path, text) in files {
            let mut text = text.to_string();
            while let Some(start) = text.find('«') {
                text.remove(start);
                let end = text.find('»').unwrap();
                text.remove(end);
                project.marks.push((path.to_string(), start..end));
            }
            project.analyzer.files.set(path, &text);
            project.request.environments.extend(path.starts_with("env").then(|| path.to_string()));
        }
        project
    }

    pub fn of(template: &str) -> Self {
        Self::new(&[("main.yaml", template)])
    }

    /// The newest HOT version, then `body`.
    pub fn hot(body: &str) -> Self {
        Self::of(&format!("{HOT}{body}"))
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.request.values.insert(name.into(), value.into());
        self
    }

    pub fn analyze(&mut self) -> Analysis {
        self.analyzer.analyze(&self.request)
    }

    pub fn report(&mut self) -> Json {
        report(&self.analyze(), Secrets::Masked)
    }

    /// The report, which must have no errors.
    #[track_caller]
    pub fn clean_report(&mut self) -> Json {
        let errors: Vec<_> = self
            .analyze()
            .diagnostics
            .into_iter()
            .filter(|problem| problem.is_error())
            .map(|problem| problem.message)
            .collect();
        assert_eq!(errors, [""; 0]);
        self.report()
    }

    /// The value of the root's output `o`, as people are shown it.
    #[track_caller]
    pub fn output(&mut self) -> String {
        self.clean_report();
        let root = self.analyze().root.unwrap();
        root.outputs[root.template.outputs.get_index_of("o").unwrap()].value.to_string()
    }

    /// The marks are exactly the places of this code at this severity. Returns the first one's message and hint.
    #[track_caller]
    pub fn expect(&mut self, severity: Severity, code: &str) -> String {
        let analysis = self.analyze();
        let found: Vec<_> = analysis
            .diagnostics
            .iter()
            .filter(|problem| problem.code.name == code && problem.severity == severity)
            .collect();
        let places: Vec<_> = found
            .iter()
            .map(|problem| (analysis.files.get(problem.span.file).unwrap().path.to_string(), problem.span.range()))
            .collect();
        assert_eq!(
            places,
            self.marks,
            "{:#?}",
            analysis.diagnostics.iter().map(|problem| (problem.code.name, &problem.message)).collect::<Vec<_>>()
        );
        format!("{} {}", found[0].message, found[0].hint.as_deref().unwrap_or_default())
    }

    #[track_caller]
    pub fn error(&mut self, code: &str) -> String {
        self.expect(Severity::Error, code)
    }
}
