use std::rc::Rc;

use super::*;
use crate::service::baseline::Baseline;
use crate::service::problems::GetMarks;
use crate::share::{Redacted, Snapshot};
use crate::source::file_map;

const MAIN: &str = "heat_template_version: rocky
parameters:
  size: {type: number, default: 1}
  zone: {type: string, default: a}
  spare: {type: string, default: a}
  key: {type: string, hidden: true, default: ''}
resources:
  disk: {type: OS::Heat::None, properties: {a: [{get_param: size}, {get_param: zone}, {get_param: key}]}}
";
const PROJECT: &str = "# ours
deployments:
  prod: {root: main.yaml, values: {size: 9, zone: b}}
  test: {root: main.yaml}
";

fn files(project: &str) -> FileMap {
    file_map(&[("main.yaml", MAIN), (PROJECT_FILE, project)])
}

fn choose(project: &str, name: Option<&str>) -> Result<Request, String> {
    let query = ChooseDeployment { files: files(project), name: name.map(String::from) };
    query.answer(&mut Service::default()).map(|chosen| chosen.request)
}

fn opened(typed: &[(&str, &str)]) -> Service {
    let mut request = choose(PROJECT, None).unwrap();
    request.values.extend(typed.iter().map(|(name, text)| (name.to_string(), text.to_string())));
    let mut service = Service::default();
    service.update(true, files(PROJECT).into_iter().map(|(path, text)| (path, Some(text))).collect(), Some(request));
    service
}

fn edit(service: &mut Service, path: &str, text: &str) {
    service.update(false, vec![(path.into(), Some(text.into()))], None);
}

#[test]
fn says_why_a_deployment_cannot_be_chosen() {
    assert_eq!(choose(PROJECT, Some("qa")).unwrap_err(), "There is no deployment `qa`, only `prod` and `test`.");
    assert!(choose("\ndeploy: {}", None).unwrap_err().starts_with("`heatscope.yaml` has a mistake in line 2"));
}

#[test]
fn switching_names_the_typed_values_that_it_leaves() {
    let untouched = GetDeployments.answer(&mut opened(&[]));
    assert_eq!((&*untouched.title, &*untouched.listed[1].notice), ("prod", "Switched to `test`."));
    let changed = GetDeployments.answer(&mut opened(&[("size", "3")]));
    assert_eq!(changed.title, "prod (changed)");
    assert_eq!(changed.listed[1].notice, "Switched to `test`, leaving behind what you typed for `size`.");
}

#[test]
fn an_edit_of_the_file_reaches_all_but_the_typed_values() {
    let mut service = opened(&[("size", "3")]);
    edit(&mut service, PROJECT_FILE, &PROJECT.replace("size: 9, zone: b", "size: 8, zone: c"));
    let request = GetDeployments.answer(&mut service).followed.unwrap();
    assert_eq!(Vec::from_iter(request.values.values()), ["3", "c"]);
    service.update(false, Vec::new(), Some(request));
    assert!(GetDeployments.answer(&mut service).followed.is_none());
}

#[test]
fn saving_leaves_out_hidden_values_and_spares_the_other_deployments() {
    let mut service = opened(&[("key", "hunter2-secret"), ("spare", "is hunter2-secret"), ("size", "3")]);
    assert!(SaveDeployment("test".into()).answer(&mut service).unwrap_err().contains("switch to it first"));
    let saved = SaveDeployment("qa".into()).answer(&mut service).unwrap();
    let text = &saved.files[PROJECT_FILE];
    assert!(text.starts_with(PROJECT) && !text.contains("hunter2") && !saved.request.deployment.contains("hunter2"));
    service.update(false, vec![(PROJECT_FILE.into(), Some(text.clone()))], Some(saved.request));
    assert_eq!(GetDeployments.answer(&mut service).title, "qa");
}

#[test]
fn ignores_apply_and_mistakes_are_marked() {
    let mut service = opened(&[]);
    let codes = |service: &mut Service, path: &str| {
        Vec::from_iter(GetMarks(path.into()).answer(service).iter().map(|mark| (mark.code, mark.range.start.line)))
    };
    assert_eq!(codes(&mut service, "main.yaml"), [("unused-parameter", 4)]);
    edit(&mut service, PROJECT_FILE, &format!("{PROJECT}ignore: [{{codes: [unused-parameter]}}]"));
    assert_eq!(codes(&mut service, "main.yaml"), []);
    edit(&mut service, PROJECT_FILE, &PROJECT.replace("values", "valuse"));
    assert_eq!(codes(&mut service, PROJECT_FILE), [("project-file", 2)]);
}

#[test]
fn two_deployments_are_compared_in_the_files_as_they_are_now() {
    let mut service = opened(&[]);
    let request = choose(PROJECT, Some("test")).unwrap();
    service.set_baseline(Some(Rc::new(Baseline {
        label: "".into(),
        files: Rc::default(),
        request,
        same_values: false,
    })));
    service.comparison();
    edit(&mut service, "main.yaml", &MAIN.replace("disk", "volume"));
    edit(&mut service, PROJECT_FILE, &PROJECT.replace("main.yaml}", "main.yaml, values: {size: 4}}"));
    let (old, _) = service.comparison().unwrap();
    assert_eq!(service.old_request().unwrap().values["size"], "4");
    assert!(old.root.as_ref().unwrap().template.resources.contains_key("volume"));
}

#[test]
fn a_link_has_no_value_from_the_record_of_its_deployment() {
    let project = PROJECT.replace("zone: b", "key: hunter2-secret");
    let request = choose(&project, None).unwrap();
    let mut service = opened(&[]);
    service.update(false, vec![(PROJECT_FILE.into(), Some(project.as_str().into()))], Some(request.clone()));
    let snapshot = Snapshot { files: files(&project), request, ..Snapshot::default() };
    let redacted = Redacted::new(snapshot, &service.current(), &Default::default());
    assert!(!serde_json::to_string(redacted.snapshot()).unwrap().contains("hunter2"));
}
