//! The project file on disk, and the deployment of it that a command is about.

use std::path::{Path, PathBuf};

use super::boundary::{Boundary, absolute, relative};
use super::input::{Inputs, is_stream, with_slashes};
use super::{assembly, output, terminal};
use crate::analysis::Analysis;
use crate::checks::ignore::can_ignore;
use crate::diagnostic::closest;
use crate::paste;
use crate::project::{Deployment, PROJECT_FILE, ProjectFile};
use crate::repository::{self, Found, Repository, Standing};

/// The project file in this folder, or beside this template, or in the nearest folder above that may be read.
pub fn nearest(named: &Path, boundary: &Boundary) -> Result<Option<ProjectFile>, String> {
    let start = absolute(if is_stream(named) { Path::new(".") } else { named });
    for folder in start.ancestors().filter(|folder| folder.join(PROJECT_FILE).exists()) {
        if boundary.holds(folder) {
            let path = folder.join(PROJECT_FILE);
            let path = with_slashes(&if named.is_absolute() { path } else { relative(&path) });
            let text = boundary.read(Path::new(&path)).map_err(|failure| failure.describe(&path))?;
            return Ok(Some(ProjectFile::read(&path, &text)));
        }
    }
    Ok(None)
}

/// The same, for a command that would do the wrong thing without it.
fn usable(named: &Path, inputs: &Inputs) -> Result<Option<ProjectFile>, String> {
    let project = nearest(named, &Boundary::around_projects(&[named], &inputs.allowed)?)?;
    if let Some(project) = project.as_ref().filter(|project| !project.problems.is_empty()) {
        let mut analysis = Analysis::default();
        repository::mistakes(project, &mut analysis);
        output::tell(&terminal::problems(&analysis));
        return Err(format!("{} has mistakes", project.path));
    }
    Ok(project)
}

/// Goes by where each file is, however the user wrote its path.
pub fn apply_ignores(project: &ProjectFile, analysis: &mut Analysis) {
    let project = ProjectFile { path: with_slashes(&absolute(Path::new(&project.path))), ..project.clone() };
    let files = &analysis.files;
    analysis.diagnostics.retain(|problem| {
        let Some(file) = files.get(problem.span.file) else { return true };
        let path = with_slashes(&absolute(Path::new(&*file.path)));
        !can_ignore(problem.code) || !project.ignores(&path, Some(problem.code.name))
    });
}

pub fn has_root(deployment: &Deployment, template: &Path) -> bool {
    let rendered = |path: &Path| with_slashes(&absolute(path)).replace(".j2.yaml", ".yaml");
    rendered(Path::new(&deployment.root)) == rendered(template)
}

pub fn no_such_deployment<'a>(name: &str, projects: impl IntoIterator<Item = &'a ProjectFile>) -> String {
    let names = Vec::from_iter(projects.into_iter().flat_map(|project| &project.deployments).map(|one| &one.name));
    match closest(name, &names) {
        Some(meant) => format!("there is no deployment `{name}`; did you mean `{meant}`?"),
        None if names.is_empty() => format!("there is no deployment `{name}`: no {PROJECT_FILE} here names any"),
        None => format!("there is no deployment `{name}`, only {}", paste::named(&names)),
    }
}

/// A project file with the deployment that `--deployment` names, or with none.
pub struct Choice {
    pub repository: Repository,
    pub found: Found,
}

impl Inputs {
    /// For a folder, the root is the deployment's own. A template takes its place.
    pub fn choice(&self, named: &Path) -> Result<Choice, String> {
        let mut projects = Vec::from_iter(usable(named, self)?);
        if projects.is_empty() && self.deployment.is_some() {
            projects.extend(usable(Path::new("."), self)?);
        }
        let mut found = Found::alone(Deployment::default());
        if let Some(name) = &self.deployment {
            let mut all = projects.iter().flat_map(|project| &project.deployments);
            found.deployment =
                all.find(|one| one.name == *name).ok_or_else(|| no_such_deployment(name, &projects))?.clone();
            found.standing = Standing::Named;
            found.files.insert(projects[0].path.as_str().into());
        }
        Ok(Choice { repository: Repository { projects, ..Repository::default() }, found })
    }

    /// The names of the project's deployments of this template, or of all for a folder.
    pub fn deployments_of(&self, named: &Path) -> Result<Vec<String>, String> {
        let deployments = usable(named, self)?.map(|project| project.deployments).unwrap_or_default();
        Ok(deployments.into_iter().filter(|one| named.is_dir() || has_root(one, named)).map(|one| one.name).collect())
    }

    /// With the template's only deployment, unless `--deployment` names one.
    pub fn for_template(&self, template: &Path) -> Result<Self, String> {
        let mut inputs = self.clone();
        if self.deployment.is_none() {
            match &self.deployments_of(template)?[..] {
                [] => {}
                [only] => inputs.deployment = Some(only.clone()),
                several => output::say(&format!(
                    "note: no deployment is applied; --deployment chooses among {}",
                    paste::named(several)
                )),
            }
        }
        Ok(inputs)
    }

    /// The template that an argument stands for. Without one, it is the root of the project's deployment.
    pub fn template(&self, named: Option<&Path>) -> Result<PathBuf, String> {
        let named = named.unwrap_or(Path::new("."));
        if !named.is_dir() || assembly::is_assembly(named) {
            return assembly::one_template(named, &self.allowed);
        }
        let deployment = match (&self.deployment, &self.deployments_of(named)?[..]) {
            (Some(name), _) | (None, [name]) => Some(name.clone()),
            (None, []) => return Err(format!("name a template, or a folder whose {PROJECT_FILE} has a deployment")),
            (None, several) => return Err(format!("choose among {} with --deployment", paste::named(several))),
        };
        let root = Self { deployment, ..self.clone() }.choice(named)?.found.deployment.root;
        // The user did not name it, so it may not be just anywhere.
        let boundary = Boundary::around_projects(&[named], &self.allowed)?;
        match boundary.read(Path::new(&root)) {
            Err(failure) if failure.exists || !boundary.holds(Path::new(&root)) => Err(failure.describe(&root)),
            _ => Ok(root.into()),
        }
    }
}
