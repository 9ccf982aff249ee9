//! What the named files and folders stand for: deployments, and what is left over.

use std::path::{Path, PathBuf};

use crate::cli::boundary::{Boundary, absolute, relative, work_tree};
use crate::cli::folder::Documents;
use crate::cli::input::{self, Inputs, is_stream, with_slashes};
use crate::cli::project;
use crate::dialect::VERSION_KEYS;
use crate::project::{FileKind, PROJECT_FILE, is_project_file};
use crate::repository::{Found, Repository, Standing, is_document};
use crate::source::{FileMap, HashSet, Text};

/// The current folder may be anything, such as a home, so only a small one is searched unasked.
const MOST_ENTRIES_UNASKED: usize = 3000;

/// Where the deployments of some named paths are looked for.
#[derive(Clone, PartialEq)]
pub enum Scope {
    /// A git work tree, a folder with a project file, or a folder that the user named.
    Repository(PathBuf),
    CurrentFolder,
    /// Nowhere: each is a root.
    Alone,
}

impl Scope {
    pub fn of(path: &Path, boundary: &Boundary) -> Self {
        if is_stream(path) {
            return Self::Alone;
        }
        let whole = absolute(path);
        let has_project = |folder: &&Path| folder.join(PROJECT_FILE).exists() && boundary.holds(folder);
        match work_tree(path).or_else(|| whole.ancestors().filter(has_project).last().map(Path::to_owned)) {
            Some(top) => Self::Repository(top),
            None if path.is_dir() => Self::Repository(whole),
            None if whole.starts_with(absolute(Path::new("."))) => Self::CurrentFolder,
            None => Self::Alone,
        }
    }
}

#[derive(Default)]
pub struct Plan {
    pub repository: Repository,
    pub files: FileMap,
    /// Named templates that are checked as roots, with the options alone.
    pub alone: Vec<PathBuf>,
    /// Parents come before their children.
    pub deployments: Vec<Found>,
    pub loose_environments: Vec<Text>,
    /// The files that were named or lie in a named folder, and that no project file ignores.
    pub wanted: Vec<Text>,
    pub ignored: Vec<Text>,
    /// Why some of the named files cannot be used.
    pub failures: Vec<String>,
    /// Why some files in the named folders cannot.
    pub warnings: Vec<String>,
    /// The top of the scope, as the paths in `files` start.
    top: PathBuf,
}

impl Plan {
    pub fn of(scope: &Scope, named: &[&Path], inputs: &Inputs, boundary: &Boundary) -> Result<Self, String> {
        let alone = || Self { alone: named.iter().map(PathBuf::from).collect(), ..Self::default() };
        let (top, most_entries) = match scope {
            Scope::Repository(top) => (top.clone(), usize::MAX),
            Scope::CurrentFolder => (absolute(Path::new(".")), MOST_ENTRIES_UNASKED),
            Scope::Alone => return Ok(alone()),
        };
        let mut plan = Self { top: if named[0].is_absolute() { top } else { relative(&top) }, ..Self::default() };
        let mut documents = Documents::default();
        if let Err(reason) = documents.add_folder(&with_slashes(&plan.top), boundary, most_entries) {
            if named.iter().any(|path| path.is_dir()) && named.iter().all(|path| plan.key(path) == plan.key(&plan.top))
            {
                return Err(reason);
            }
            plan.warnings
                .extend((*scope != Scope::CurrentFolder).then_some(format!("parents are not looked for: {reason}")));
        }
        // What is named counts even if `.gitignore` has it.
        for path in named {
            let key = plan.key(path);
            if path.is_dir() && key != plan.key(&plan.top) {
                documents.add_folder(&key, boundary, usize::MAX)?;
            } else if path.is_file() && is_document(&key) {
                documents.add(&key, boundary);
            }
        }
        plan.repository = Repository::find(&documents.files);
        plan.files = std::mem::take(&mut documents.files);
        for path in named {
            if path.is_dir() {
                plan.want_folder(path, &documents);
            } else {
                plan.want_file(path, scope, inputs, &documents);
            }
        }
        let wanted = std::mem::take(&mut plan.wanted).into_iter();
        (plan.ignored, plan.wanted) =
            wanted.partition(|path| plan.repository.ignores(path, None) && !is_project_file(path));
        plan.choose_deployments(inputs)?;
        let is_about_nothing =
            plan.alone.is_empty() && plan.deployments.is_empty() && plan.loose_environments.is_empty();
        // Outside a repository no hook passes strangers: the user means these, and wants to know what is wrong.
        Ok(if is_about_nothing && *scope == Scope::CurrentFolder { alone() } else { plan })
    }

    /// The path that a file has in `files`.
    pub fn key(&self, path: &Path) -> Text {
        let top = absolute(&self.top.join("."));
        let key = absolute(&Path::new(".").join(path))
            .strip_prefix(top)
            .map_or(path.to_owned(), |inside| self.top.join(inside));
        with_slashes(&key).trim_end_matches('/').into()
    }

    fn want_folder(&mut self, folder: &Path, documents: &Documents) {
        let key = self.key(folder);
        let is_inside = |path: &str| Path::new(path).starts_with(&*key);
        self.wanted.extend(self.files.keys().filter(|path| is_inside(path)).cloned());
        for (path, failure) in documents.unreadable.iter().filter(|(path, _)| is_inside(path)) {
            if is_project_file(path) {
                self.failures.push(failure.describe(path));
            } else if !self.repository.ignores(path, None) {
                self.warnings.push(failure.describe(path));
            }
        }
    }

    fn want_file(&mut self, path: &Path, scope: &Scope, inputs: &Inputs, documents: &Documents) {
        let key = self.key(path);
        let is_root = |standing| {
            let mut all = self.repository.deployments.iter();
            all.any(|found| found.standing == standing && project::has_root(&found.deployment, path))
        };
        if let Some((_, failure)) = documents.unreadable.iter().find(|(unreadable, _)| **unreadable == *key)
            && !self.repository.ignores(&key, None)
        {
            self.failures.push(failure.describe(&with_slashes(path)));
        } else if inputs.deployment.is_some() || is_root(Standing::Named) || self.repository.ignores(&key, None) {
            self.wanted.push(key);
        } else if (!path.exists() && (inputs.describes_root() || self.repository.reached_by(&[&key]).is_empty()))
            || is_pasted_template(path)
            || (*scope == Scope::CurrentFolder && is_root(Standing::Root))
            || (inputs.describes_root() && self.kind(&key) == FileKind::Template)
        {
            self.alone.push(path.to_owned());
        } else {
            self.wanted.push(key);
        }
    }

    pub fn kind(&self, path: &str) -> FileKind {
        self.files.get(path).map_or(FileKind::Other, |text| FileKind::among_strangers(path, text))
    }

    fn choose_deployments(&mut self, inputs: &Inputs) -> Result<(), String> {
        let all = &self.repository.deployments;
        if let Some(name) = &inputs.deployment {
            let is_meant = |found: &&Found| found.standing == Standing::Named && found.deployment.name == *name;
            self.deployments = all.iter().filter(is_meant).cloned().collect();
            if self.deployments.is_empty() && self.repository.projects.iter().all(|one| one.problems.is_empty()) {
                return Err(project::no_such_deployment(name, &self.repository.projects));
            }
            self.wanted.retain(|path| is_project_file(path));
            self.ignored.clear();
            return Ok(());
        }
        let reached: HashSet<*const Found> =
            self.repository.reached_by(&self.wanted).into_iter().map(std::ptr::from_ref).collect();
        let wanted: HashSet<&str> = self.wanted.iter().map(|path| &**path).collect();
        // A child that its parent has turned off is checked as a part.
        let is_meant =
            |found: &&Found| reached.contains(&std::ptr::from_ref(*found)) || wanted.contains(&*found.deployment.root);
        self.deployments = all.iter().filter(is_meant).cloned().collect();
        let loose = self.repository.loose_environments.iter();
        self.loose_environments = loose.filter(|path| wanted.contains(&***path)).cloned().collect();
        Ok(())
    }
}

/// A template under a name that no search would look at.
fn is_pasted_template(path: &Path) -> bool {
    let is_plain =
        path.extension().is_none_or(|ending| ["txt", "cfn", "cf", "tpl"].iter().any(|plain| ending == *plain));
    let is_template = |text: String| {
        !text.starts_with("#!")
            && (VERSION_KEYS.iter().any(|key| text.contains(key))
                || FileKind::among_strangers("", &text) == FileKind::Template)
    };
    is_plain && input::read(path).is_ok_and(is_template)
}
