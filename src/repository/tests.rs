use super::*;
use crate::analysis::Analysis;
use crate::source::file_map;

const MAIN: &str = "heat_template_version: rocky
parameters: {size: {type: number, default: 1}, key: {type: string, hidden: true, default: ''}}
resources:
  web: {type: parts/web.yaml}
  store: {type: My::Store}
";
const WEB: &str = "heat_template_version: rocky\noutputs:\n  script: {value: {get_file: boot.sh}}\n";
const STORE: &str = "heat_template_version: rocky
parameters: {names: {type: string, default: a}}
resources:
  second: {type: OS::Heat::Value, properties: {value: {str_split: [',', {get_param: names}, 1]}}}
";

fn shop() -> FileMap {
    file_map(&[
        ("main.yaml", MAIN),
        ("parts/web.yaml", WEB),
        ("parts/store.yaml", STORE),
        ("parts/spare.yaml", STORE),
        ("env/registry.yaml", "resource_registry:\n  My::Store: ../parts/store.yaml\n"),
        ("env/prod.yaml", "parameters:\n  size: 3\n"),
        ("env/test.yaml", "parameters:\n  size: 1\n"),
        ("env/other.yaml", "resource_registry:\n  Their::Store: ../parts/spare.yaml\n"),
        ("k8s/kustomization.yaml", "resources:\n- service.yaml\n"),
        ("serverless.yml", "service: a\nresources:\n  Resources:\n    Q:\n      Type: AWS::SQS::Queue\n"),
        ("event.json", r#"{"fragment": {"Resources": {"Q": {"Type": "AWS::SQS::Queue"}}}}"#),
        ("pipeline.yml", "parameters:\n  size: 1\nsteps: []\n"),
    ])
}

fn names<'a>(found: impl IntoIterator<Item = &'a Found>) -> Vec<&'a str> {
    found.into_iter().map(|found| found.deployment.name.as_str()).collect()
}

fn analyze(files: &FileMap, name: &str) -> Analysis {
    let repository = Repository::find(files);
    let mut analyzer = Analyzer::default();
    for (path, text) in files {
        analyzer.files.set(path, text);
    }
    let found = repository.deployments.iter().find(|found| found.deployment.name == name).unwrap();
    let request = found.prepare(&mut analyzer);
    let mut analysis = analyzer.analyze(&request);
    repository.review(found, &mut analyzer, &mut analysis);
    analysis
}

#[test]
fn finds_a_deployment_for_each_file_of_values_and_passes_over_other_yaml() {
    let repository = Repository::find(&shop());
    let [prod, test] = ["prod", "test"].map(|name| format!("main.yaml + env/registry.yaml + env/{name}.yaml"));
    assert_eq!(
        names(&repository.deployments),
        [&prod, &test, "parts/spare.yaml", "parts/store.yaml", "parts/web.yaml"]
    );
    assert_eq!(repository.loose_environments, ["env/other.yaml".into()]);

    assert_eq!(names(repository.reached_by(&["parts/boot.sh"])), [&prod, &test]);
    assert_eq!(names(repository.reached_by(&["env/test.yaml", "parts/spare.yaml"])), [&test, "parts/spare.yaml"]);
    assert!(repository.reached_by(&["pipeline.yml"]).is_empty());
}

#[test]
fn a_base_environment_goes_under_the_others() {
    let mut files = shop();
    files.insert("env/common.yaml".into(), "parameters:\n  size: 2\n".into());
    let repository = Repository::find(&files);
    let first = "main.yaml + env/registry.yaml + env/common.yaml + env/prod.yaml";
    assert_eq!(names(repository.reached_by(&["env/prod.yaml"])), [first]);
    assert_eq!(repository.reached_by(&["env/common.yaml"]).len(), 2);
}

#[test]
fn a_part_is_not_judged_by_defaults_that_its_parent_may_replace() {
    assert!(Analysis::of_text(STORE, &[]).has_errors());
    assert!(!analyze(&shop(), "parts/spare.yaml").has_errors());
}

#[test]
fn a_jinja_tree_has_one_root_to_which_its_data_and_sources_belong() {
    let repository = Repository::find(&file_map(&[
        (
            "t/top.j2.yaml",
            "heat_template_version: rocky\n{% include 'x.j2' %}\nresources:\n a:\n  type: OS::TripleO::A",
        ),
        ("t/registry.j2.yaml", "resource_registry:\n  OS::TripleO::A: web-role.yaml"),
        ("t/role.role.j2.yaml", WEB),
        ("t/roles_data.yaml", "- name: Web"),
        ("t/extra/example.yaml", WEB),
    ]));
    for changed in ["t/roles_data.yaml", "t/role.role.j2.yaml", "t/boot.sh", "t/x.j2"] {
        assert_eq!(names(repository.reached_by(&[changed])), ["t/top.j2.yaml + t/registry.j2.yaml"], "{changed}");
    }
    assert_eq!(repository.reached_by(&["t/extra/example.yaml"])[0].standing, Standing::Part);
}

#[test]
fn a_project_file_gets_the_problems_of_its_paths_and_values() {
    let text =
        "deployments:\n  live: {root: main.yaml, environments: [gone.yaml], values: {key: swordfish, sise: 2}}\n";
    let mut files = shop();
    files.insert("heatscope.yaml".into(), text.into());
    let analysis = analyze(&files, "live");
    let errors = Vec::from_iter(analysis.diagnostics.iter().filter(|problem| problem.is_error()));
    let places = errors.iter().map(|error| analysis.files.get(error.span.file).unwrap().slice(error.span));
    assert_eq!(Vec::from_iter(places), ["gone.yaml", "key", "sise"]);
    assert!(!format!("{errors:?}").contains("swordfish"));
}
