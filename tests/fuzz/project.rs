//! The project file: reading it, finding its deployments, and saving one into it.

use heatscope::internals::{Deployment, ProjectFile, Repository};
use heatscope::service::deployments::{GetDeployments, SaveDeployment, request_for};
use heatscope::service::project::GetFileProblems;
use heatscope::service::{Query, Service};
use heatscope::source::FileMap;

const PATH: &str = "heatscope.yaml";
const TEMPLATE: &str = "heat_template_version: rocky
parameters: {size: {type: number, default: 1}, key: {type: string, hidden: true}}
resources: {disk: {type: OS::Cinder::Volume, properties: {size: {get_param: size}}}}";

pub fn fuzz(text: &str) {
    let project = ProjectFile::read(PATH, text);
    for problem in &project.problems {
        assert!(text.get(problem.span.range()).is_some(), "{} lies outside the file", problem.message);
    }
    let added = Deployment { name: "prod".into(), root: "main.yaml".into(), ..Deployment::default() };
    if let Ok(saved) = project.saving(&added, &|_| false) {
        let again = ProjectFile::read(PATH, &saved);
        for kept in project.deployments.iter().filter(|kept| kept.name != added.name).chain([&added]) {
            assert!(again.deployments.contains(kept), "saving lost {}", kept.name);
        }
    }

    let files = [(PATH, text), ("main.yaml", TEMPLATE), ("env.yaml", "parameters: {size: 2}")];
    let files: FileMap = files.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
    Repository::find(&files).ignores("main.yaml", Some("unused-parameter"));
    let mut service = Service::default();
    let request = request_for(project.deployments.first().unwrap_or(&added));
    service.update(true, files.into_iter().map(|(path, text)| (path, Some(text))).collect(), Some(request));
    GetDeployments.answer(&mut service);
    GetFileProblems.answer(&mut service);
    let _ = SaveDeployment("new".into()).answer(&mut service);
}
