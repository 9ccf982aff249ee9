//! One version of a repository, with its deployments.

use super::snapshot::Snapshot;
use crate::analysis::{Analysis, Analyzer, Request};
use crate::cli::input::{self, Inputs, JinjaData};
use crate::jinja::DATA_FILES;
use crate::repository::{Found, Repository};
use crate::source::{FileMap, HashSet, Text, file_name};
use crate::stacks::Joining;
use crate::stacks::neighbours::Signs;

pub struct Revision {
    pub snapshot: Snapshot,
    pub documents: FileMap,
    pub repository: Repository,
    pub analyzer: Analyzer,
    /// The real paths of the files that comparisons have covered.
    pub compared: HashSet<String>,
}

impl Revision {
    pub fn of(snapshot: Snapshot) -> Self {
        let documents = snapshot.documents();
        let mut analyzer = input::analyzer(snapshot.boundary.clone());
        let source = snapshot.clone();
        analyzer.loader = Some(Box::new(move |path| source.read(path).map(|text| text.to_string())));
        analyzer.finds_dormant = true;
        analyzer.joining = Joining::Always;
        // An update is refused if it changes an export that another stack imports.
        let joined = Vec::from_iter(documents.iter().filter(|(path, text)| Signs::of(path, text).takes_part));
        if joined.iter().any(|(path, text)| Signs::of(path, text).imports) {
            for (path, text) in joined {
                analyzer.files.set(path, text);
            }
        }
        Self { repository: Repository::find(&documents), snapshot, documents, analyzer, compared: HashSet::default() }
    }

    /// As a file, or once Jinja is rendered.
    pub fn has(&mut self, path: &str) -> bool {
        self.analyzer.files.find(path).is_some()
            || self.snapshot.entries.contains_key(&self.snapshot.real_path(path))
            || self.analyzer.is_rendered(path).unwrap_or(false)
    }

    /// The options that give values are added to the deployment's own.
    pub fn analyze(&mut self, found: &Found, inputs: &Inputs) -> Result<Analysis, String> {
        let mut request = found.prepare(&mut self.analyzer);
        // The files that options name are in the deployment already, as this version has them.
        let values = Inputs { environments: Vec::new(), jinja: JinjaData::default(), ..inputs.clone() };
        let own_values = request.values.len();
        values.add_to(&mut request, &mut self.analyzer)?;
        // The options go to every root, and each takes those that it declares.
        request.reject_undeclared_values = request.values.len() == own_values;
        let mut analysis = self.analyzer.analyze(&request);
        self.repository.review(found, &mut self.analyzer, &mut analysis);
        Ok(analysis)
    }

    /// Stands for a deployment that only the other version has.
    pub fn empty_like(&self, other: &Analysis) -> Analysis {
        let Some(root) = &other.root else { return Analysis::default() };
        let version = root.template.version;
        let path = root.template.file.path.to_string();
        let resources = version.word("resources", "Resources");
        let mut analyzer = input::analyzer(self.snapshot.boundary.clone());
        analyzer.loader = None;
        analyzer.joining = Joining::Always;
        analyzer.files.set(&path, &format!("{}: '{}'\n{resources}: {{}}", version.key(), version.date()));
        let mut empty =
            analyzer.analyze(&Request { root: path, dialect: Some(version.dialect()), ..Request::default() });
        empty.diagnostics.clear();
        empty
    }

    /// A template that is only mapped, and that no resource has as its type, is read but not compared.
    pub fn note_compared(&mut self, analysis: &Analysis) {
        let mut paths: HashSet<Text> = analysis.used_paths();
        if !analysis.renderings.is_empty() {
            let reached = analysis.reached_files.iter().filter_map(|id| analysis.files.get(*id));
            let data = reached.filter(|file| is_jinja_data(&file.path, &self.analyzer));
            paths.extend(data.map(|file| file.path.clone()));
        }
        self.compared.extend(paths.iter().map(|path| self.snapshot.real_path(path)));
        self.compared.extend(paths.iter().map(|path| path.to_string()));
    }
}

fn is_jinja_data(path: &str, analyzer: &Analyzer) -> bool {
    let chosen = [&analyzer.jinja.roles_path, &analyzer.jinja.networks_path];
    chosen.into_iter().flatten().any(|data| data == path)
        || DATA_FILES.contains(&file_name(path))
        || path.ends_with(".j2")
}
