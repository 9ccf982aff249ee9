//! The deployments of the workspace's project files: choosing one, keeping up with its edits, and saving one.

use serde::{Deserialize, Serialize};

use super::workspace::FileChange;
use super::{Query, Service};
use crate::analysis::{Analysis, Request};
use crate::paste::{listed, named};
use crate::project::{Deployment, PROJECT_FILE, ProjectFile, is_project_file};
use crate::repository::{Found, Standing, mistakes};
use crate::sorting::Sorting;
use crate::source::{FileMap, Text, file_name};

/// Each costs an embed an analysis before its first picture.
const MOST_OTHERS: usize = 7;

/// What the page analyses for a deployment. Unlike the command line, it may lack files.
pub fn request_for(deployment: &Deployment) -> Request {
    Request {
        root: deployment.root.clone(),
        environments: deployment.environments.clone(),
        values: deployment.values.clone(),
        dialect: deployment.dialect,
        deployment: deployment.record(),
        ..Request::default()
    }
}

/// The deployment that a request began as, with what has been chosen and typed since.
pub fn deployment_of(request: &Request) -> Deployment {
    Deployment {
        root: request.root.clone(),
        environments: request.environments.clone(),
        values: request.values.clone(),
        dialect: request.dialect,
        ..Deployment::recorded(&request.deployment)
    }
}

/// Puts the files nearest the top first.
fn sort(projects: &mut [ProjectFile]) {
    projects.order_by_key(|project| (project.path.matches('/').count(), project.path.clone()));
}

pub fn read_projects(files: &FileMap) -> Vec<ProjectFile> {
    let found = files.iter().filter(|(path, _)| is_project_file(path));
    let mut projects = Vec::from_iter(found.map(|(path, text)| ProjectFile::read(path, text)));
    sort(&mut projects);
    projects
}

/// The request with what has changed between two versions of its deployment, except where the user has chosen otherwise.
fn followed(request: &Request, old: &Deployment, new: &Deployment) -> Request {
    let mut request = Request { deployment: new.record(), ..request.clone() };
    if request.root != old.root && request.root != new.root {
        return request;
    }
    request.root = new.root.clone();
    if request.environments == old.environments {
        request.environments = new.environments.clone();
    }
    if request.dialect == old.dialect {
        request.dialect = new.dialect;
    }
    let typed = request.values.clone();
    for name in old.values.keys().chain(new.values.keys()).filter(|name| typed.get(*name) == old.values.get(*name)) {
        match new.values.get(name) {
            Some(text) => request.values.insert(name.clone(), text.clone()),
            None => request.values.remove(name),
        };
    }
    request
}

impl Service {
    pub(super) fn reread_project(&mut self, (path, text): &FileChange) {
        if is_project_file(path) {
            let projects = &mut self.repository.projects;
            projects.retain(|project| *project.path != **path);
            projects.extend(text.as_ref().map(|text| ProjectFile::read(path, text)));
            sort(projects);
        }
    }

    /// Adds the project files' mistakes, and takes out what they ignore.
    pub(super) fn apply_projects(&mut self, analysis: &mut Analysis) {
        if self.repository.projects.is_empty() {
            return;
        }
        for project in &self.repository.projects {
            mistakes(project, analysis);
        }
        let deployment = self.chosen().map(|(_, deployment)| deployment.clone()).unwrap_or_default();
        let found = Found { deployment, standing: Standing::Named, files: Default::default() };
        self.repository.review(&found, &mut self.analyzer, analysis);
    }

    fn deployments(&self) -> impl Iterator<Item = (&ProjectFile, &Deployment)> {
        let projects = self.repository.projects.iter();
        projects.flat_map(|project| project.deployments.iter().map(move |deployment| (project, deployment)))
    }

    /// The deployment that the request began as, as its file has it now.
    fn chosen(&self) -> Option<(&ProjectFile, &Deployment)> {
        self.present_version(&Deployment::recorded(&self.request.deployment))
    }

    /// The request with the edits that its deployment has had since.
    pub(super) fn up_to_date(&self, request: &Request) -> Request {
        let recorded = Deployment::recorded(&request.deployment);
        match self.present_version(&recorded) {
            Some((_, deployment)) => followed(request, &recorded, deployment),
            None => request.clone(),
        }
    }

    /// Several files may use one name.
    fn present_version(&self, recorded: &Deployment) -> Option<(&ProjectFile, &Deployment)> {
        let namesakes = self.deployments().filter(|(_, deployment)| deployment.name == recorded.name);
        namesakes.min_by_key(|(_, deployment)| deployment.root != recorded.root)
    }

    /// Whether a value that is typed for this name must stay out of a project file.
    fn is_unsavable(&self, name: &str) -> bool {
        let secrets = &self.current.secrets;
        let has_secret = self.request.values.get(name).is_some_and(|text| secrets.withhold_copies(text) != *text);
        let is_declared = name.contains("::") || secrets.is_declared(name);
        !is_declared || has_secret || secrets.secrecy(name).is_some() || self.request.secret_values.contains(name)
    }
}

/// What a workspace with these project files opens on: the deployment of this name, or else the first.
#[derive(Serialize, Deserialize)]
pub struct ChooseDeployment {
    pub files: FileMap,
    pub name: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Chosen {
    pub name: String,
    pub request: Request,
    /// Unless a name was asked for, the next few deployments.
    pub others: Vec<Request>,
}

impl Query for ChooseDeployment {
    type Answer = Result<Chosen, String>;

    fn answer(self, _: &mut Service) -> Self::Answer {
        let projects = read_projects(&self.files);
        let all = Vec::from_iter(projects.iter().flat_map(|project| &project.deployments));
        if let Some(found) = all.iter().find(|found| self.name.as_ref().is_none_or(|name| *name == found.name)) {
            let wanted = if self.name.is_none() { MOST_OTHERS } else { 0 };
            let others = all.iter().skip(1).take(wanted).map(|other| request_for(other)).collect();
            return Ok(Chosen { name: found.name.clone(), request: request_for(found), others });
        }
        for project in &projects {
            if let Some(problem) = project.problems.first() {
                let before = project.text.get(..problem.span.range().start).unwrap_or_default();
                let line = 1 + before.matches('\n').count();
                return Err(format!("`{}` has a mistake in line {line}: {}.", project.path, problem.message));
            }
        }
        let names = Vec::from_iter(all.iter().map(|deployment| &deployment.name));
        Err(match self.name {
            Some(name) if projects.is_empty() => format!("There is no `{PROJECT_FILE}` to find `{name}` in."),
            Some(name) if !all.is_empty() => format!("There is no deployment `{name}`, only {}.", named(&names)),
            _ => format!("`{PROJECT_FILE}` names no deployment."),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetDeployments;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Deployments {
    /// The name of the one in use, and whether anything in it has been changed since.
    pub title: String,
    /// The name of the one in use, or nothing.
    pub name: String,
    /// The project file that it is in, or else the topmost.
    pub path: Text,
    pub listed: Vec<ListedDeployment>,
    /// The request brought up to date, if the one in use has been edited in its file.
    pub followed: Option<Request>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedDeployment {
    pub name: String,
    pub detail: String,
    pub request: Request,
    /// What to say on switching to it.
    pub notice: String,
}

impl Query for GetDeployments {
    type Answer = Deployments;

    fn answer(self, service: &mut Service) -> Deployments {
        let Some(topmost) = service.repository.projects.first() else { return Deployments::default() };
        let request = &service.request;
        let recorded = Deployment::recorded(&request.deployment);
        let chosen = service.chosen();
        let mut answer = Deployments { title: "No deployment".into(), ..Deployments::default() };
        answer.path = chosen.map_or(topmost, |(project, _)| project).path.as_str().into();

        let typed = request.values.iter().filter(|(name, text)| recorded.values.get(*name) != Some(text));
        let typed = Vec::from_iter(typed.map(|(name, _)| name));
        let has_own_files = request.root != recorded.root || request.environments != recorded.environments;
        let is_being_typed = service.repository.projects.iter().any(|project| !project.problems.is_empty());
        if let Some((_, deployment)) = chosen {
            let is_changed = has_own_files
                || request.dialect != recorded.dialect
                || typed.iter().any(|name| !service.is_unsavable(name))
                || recorded.values.keys().any(|name| !request.values.contains_key(name));
            answer.name = deployment.name.clone();
            answer.title = format!("{}{}", deployment.name, if is_changed { " (changed)" } else { "" });
            if *deployment != recorded {
                answer.followed = Some(followed(request, &recorded, deployment));
            }
        } else if is_being_typed && !recorded.name.is_empty() {
            answer.title = recorded.name.clone();
        }

        let mut left = Vec::new();
        if !typed.is_empty() {
            left.push(format!("what you typed for {}", named(&typed)));
        }
        if has_own_files && chosen.is_some() {
            left.push("your choice of root and environments".into());
        }
        let left = if left.is_empty() { String::new() } else { format!(", leaving behind {}", listed(left)) };
        for (_, deployment) in service.deployments() {
            let environments = deployment.environments.iter().map(|path| file_name(path));
            let mut files = Vec::from_iter([deployment.root.as_str()].into_iter().chain(environments).take(4));
            if deployment.environments.len() > 3 {
                files.push("…");
            }
            answer.listed.push(ListedDeployment {
                name: deployment.name.clone(),
                detail: files.join(" + "),
                request: request_for(deployment),
                notice: format!("Switched to `{}`{left}.", deployment.name),
            });
        }
        answer
    }
}

/// Writes the request into the project file under this name.
#[derive(Serialize, Deserialize)]
pub struct SaveDeployment(pub String);

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedDeployment {
    /// The project file.
    pub files: FileMap,
    pub request: Request,
    pub notice: String,
}

impl Query for SaveDeployment {
    type Answer = Result<SavedDeployment, String>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let name = self.0.trim();
        if name.is_empty() {
            return Err("Give it a name, such as `production`.".into());
        }
        if service.current.root.is_none() || service.is_stale() {
            return Err("The template cannot be read, so it is not known which values are hidden.".into());
        }
        let chosen = service.chosen();
        let is_its_own = chosen.is_some_and(|(_, deployment)| deployment.name == name);
        if !is_its_own && service.deployments().any(|(_, deployment)| deployment.name == name) {
            return Err(format!("Another deployment is named `{name}`. To change that one, switch to it first."));
        }
        let empty = ProjectFile::read(PROJECT_FILE, "");
        let project = chosen.map(|(project, _)| project).or(service.repository.projects.first()).unwrap_or(&empty);

        let mut deployment = Deployment { name: name.into(), ..deployment_of(&service.request) };
        let left_out = deployment.values.extract_if(.., |name, _| service.is_unsavable(name));
        let left_out = Vec::from_iter(left_out.map(|(name, _)| name));
        let text = project.saving(&deployment, &|_| false)?;
        let mut notice = format!("Saved `{name}` in `{}`", project.path);
        if !left_out.is_empty() {
            notice += &format!(", without the hidden or undeclared {}", named(&left_out));
        }
        Ok(SavedDeployment {
            files: [(project.path.as_str().into(), text.into())].into(),
            request: Request { deployment: deployment.record(), ..service.request.clone() },
            notice: notice + ".",
        })
    }
}

#[cfg(test)]
mod tests;
