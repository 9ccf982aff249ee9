//! The deployments in a set of files, and the files that belong to each. Judged from the text, without evaluating it.

mod fitting;
mod links;
mod review;
#[cfg(test)]
mod tests;

use self::links::Links;
pub use self::review::mistakes;
use crate::analysis::{Analyzer, Request};
use crate::project::{Deployment, ProjectFile, cdk, has_yaml_ending, is_project_file};
use crate::source::{FileMap, HashSet, Text, file_name};

/// Whether finding deployments needs the text of the file at this path.
pub fn is_document(path: &str) -> bool {
    has_yaml_ending(path)
        || path.ends_with(".j2")
        || (file_name(path).starts_with("samconfig") && path.ends_with(".toml"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A project file names it.
    Named,
    /// No other file holds its template.
    Root,
    /// A template that is meant to be nested, on its own. What a parent would pass to it is unknown.
    Part,
}

#[derive(Clone, Debug)]
pub struct Found {
    pub deployment: Deployment,
    pub standing: Standing,
    /// All that it may read under any values, whether or not it exists.
    pub files: HashSet<Text>,
}

#[derive(Debug, Default)]
pub struct Repository {
    pub projects: Vec<ProjectFile>,
    /// The named ones, then the roots, then the parts.
    pub deployments: Vec<Found>,
    /// Those that no deployment applies.
    pub loose_environments: Vec<Text>,
    pub is_mostly_heat: bool,
}

impl Repository {
    pub fn find(files: &FileMap) -> Self {
        let mut repository = Self::default();
        for (path, text) in files.iter().filter(|(path, _)| is_project_file(path)) {
            repository.projects.push(ProjectFile::read(path, text));
        }
        let having = |word: &str| files.values().filter(|text| text.contains(word)).count();
        repository.is_mostly_heat = having("heat_template_version") > having("AWS::");
        let links = Links::of(files);
        let mut named_paths: HashSet<&str> = HashSet::default();
        let mut deployments = Vec::new();
        for project in &repository.projects {
            for deployment in &project.deployments {
                named_paths.extend(deployment.paths().filter_map(|path| links.file_for(path)));
                let mut found = links.found(deployment.clone(), Standing::Named);
                found.files.insert(project.path.as_str().into());
                deployments.push(found);
            }
        }

        let is_free = |path: &&str| !named_paths.contains(path) && !repository.ignores(path, None);
        let environments = Vec::from_iter(links.environments.iter().copied().filter(is_free));
        let mut roots = links.roots();
        roots.retain(|root| is_free(root) && !cdk::is_spare(root, files));
        for deployment in fitting::deployments(&links, &roots, &environments, &named_paths) {
            deployments.push(links.found(deployment, Standing::Root));
        }

        let used = deployments.iter().flat_map(|found| found.deployment.paths());
        let used: HashSet<&str> = used.filter_map(|path| links.file_for(path)).collect();
        for template in links.parents_first().into_iter().filter(is_free) {
            if !used.contains(template) && !cdk::is_left_behind(template, files) {
                deployments.push(links.found(Deployment::of_root(template, &[]), Standing::Part));
            }
        }
        let loose = environments.into_iter().filter(|path| !used.contains(path));
        repository.loose_environments = loose.map(Text::from).collect();
        repository.deployments = deployments;
        repository
    }

    /// The deployments that these files belong to. A part is given only for a file that belongs to no whole one.
    pub fn reached_by(&self, paths: &[impl AsRef<str>]) -> Vec<&Found> {
        let mut orphans: HashSet<&str> = paths.iter().map(AsRef::as_ref).collect();
        let mut reached = Vec::new();
        for found in self.deployments.iter().filter(|found| found.standing != Standing::Part) {
            if paths.iter().any(|path| found.files.contains(path.as_ref())) {
                orphans.retain(|path| !found.files.contains(*path));
                reached.push(found);
            }
        }
        let parts = self.deployments.iter().filter(|found| found.standing == Standing::Part);
        reached.extend(parts.filter(|part| orphans.iter().any(|path| part.files.contains(*path))));
        reached
    }

    /// Whether a project file leaves out this code in this file. Without a code, whether it leaves out the file.
    pub fn ignores(&self, path: &str, code: Option<&str>) -> bool {
        self.projects.iter().any(|project| project.ignores(path, code))
    }
}

impl Found {
    /// One that no search has found.
    pub fn alone(deployment: Deployment) -> Self {
        Self { deployment, standing: Standing::Root, files: HashSet::default() }
    }

    /// Sets the analyzer up for this deployment, and gives what to ask of it.
    pub fn prepare(&self, analyzer: &mut Analyzer) -> Request {
        let request = prepare(&self.deployment, analyzer);
        analyzer.lacks_parent = self.standing == Standing::Part;
        request
    }
}

/// Sets the analyzer up for a whole deployment, and gives what to ask of it.
pub fn prepare(deployment: &Deployment, analyzer: &mut Analyzer) -> Request {
    analyzer.jinja.roles_path = deployment.roles.clone();
    analyzer.jinja.networks_path = deployment.networks.clone();
    analyzer.choose_config_env(deployment.config_env.clone());
    analyzer.lacks_parent = false;
    Request {
        root: deployment.root.clone(),
        environments: deployment.environments.clone(),
        values: deployment.values.clone(),
        dialect: deployment.dialect,
        reject_undeclared_values: true,
        reject_missing_files: true,
        ..Request::default()
    }
}

impl Deployment {
    /// One that is named after its files.
    pub fn of_root(root: &str, environments: &[&str]) -> Self {
        Self {
            name: [&[root], environments].concat().join(" + "),
            root: root.into(),
            environments: environments.iter().map(|path| path.to_string()).collect(),
            ..Self::default()
        }
    }
}
