//! The SAM CLI's configuration as a file of values.

use heatscope::diagnostic::Severity;

use crate::command_line::run;
use crate::project::Project;
use crate::sharing::{received, share};

const TEMPLATE: &str = "Parameters: {Stage: {Type: String, Default: none}, Title: {Type: String, Default: none}}
Resources: {A: {Type: T}}
Outputs: {o: {Value: !Sub '${Stage}|${Title}'}}";

fn with(name: &str, config: &str) -> Project {
    let mut project = Project::new(&[("main.yaml", TEMPLATE), (name, config)]);
    project.request.environments = vec![name.into()];
    project
}

fn toml(overrides: &str) -> String {
    format!("version = 0.1\n[default.deploy.parameters]\nconfirm_changeset = true\nparameter_overrides = {overrides}\n")
}

#[test]
fn overrides_are_read_in_every_form() {
    for overrides in [
        r#""Stage=\"010\" Title=\"My shop\"""#,
        r#"'Stage=010 Title="My shop"'"#,
        "[\n  \"Stage=010\", # note\n  \"Title='My shop'\",\n]",
        "\"\"\"\nStage=010 \\\n  Title=\"My shop\"\n\"\"\"",
        r#"'ParameterKey=Stage,ParameterValue=010 ParameterKey=Title,ParameterValue=My\ shop'"#,
        r#"{ Stage = "010", Title = "My shop" }"#,
    ] {
        assert_eq!(with("samconfig.toml", &toml(overrides)).output(), r#""010|My shop""#, "{overrides}");
    }
    for overrides in
        [r#"Stage=010 Title="My shop""#, r#"[Stage=010, 'Title="My shop"']"#, "[Stage: 010, Title: My shop]"]
    {
        let yaml =
            format!("version: 0.1\ndefault:\n  global:\n    parameters:\n      parameter_overrides: {overrides}");
        assert_eq!(with("samconfig.yaml", &yaml).output(), r#""010|My shop""#, "{overrides}");
    }
}

#[test]
fn mistakes_have_their_places() {
    // The SAM CLI leaves out what the template does not declare.
    let problem = with("samconfig.toml", &toml(r#""Stage=a «Titel»=b""#)).expect(Severity::Warning, "undeclared-value");
    assert!(problem.contains("Did you mean `Title`?"), "{problem}");
    assert!(with("samconfig.toml", &toml("\"Stage=a")).analyze().has_errors());
}

#[test]
fn the_command_line_chooses_an_environment() {
    let config =
        toml("'Stage=test'") + "[prod.deploy.parameters]\nregion = 'eu-west-1'\nparameter_overrides = 'Stage=live'";
    let template = TEMPLATE.replace("${Title}", "${AWS::Region}");
    let files = [("t.yaml", template.as_bytes()), ("samconfig.toml", config.as_bytes())];
    let report = |options: &str| run(&files, &format!("report t.yaml -e samconfig.toml{options}"), "").1;
    assert!(report("").contains("test|") && report("").contains("the values come from `default`"));
    assert!(report(" --config-env prod").contains("live|eu-west-1"));
    assert!(report(" --config-env pord").contains("no environment `pord`"));
}

#[test]
fn a_hidden_parameter_is_masked_and_its_neighbours_are_not() {
    let template = TEMPLATE.replace("Stage: {Type: String, Default: none", "Stage: {Type: Number, NoEcho: true");
    for (name, config) in [
        ("samconfig.toml", toml(r#""Stage=\"hunter2 go\" Title=shop""#)),
        ("samconfig.toml", toml("['Stage=hunter2', 'Title=shop']")),
        ("samconfig.toml", toml(r#""Stgae=hunter2 Stage=x Title=shop""#)),
        ("samconfig.toml", toml(r#"{ Stage = "hunter2", Title = "shop" }"#)),
        (
            "samconfig.yaml",
            "default: {deploy: {parameters: {parameter_overrides: {Stage: hunter2, Title: shop}}}}".into(),
        ),
    ] {
        let files = [("t.yaml", template.as_bytes()), (name, config.as_bytes())];
        let (_, report, _) = run(&files, &format!("report t.yaml -e {name}"), "");
        let (_, excerpts, _) = run(&files, &format!("check t.yaml -e {name}"), "");
        assert!(report.contains("\"shop\"") && excerpts.contains("shop"), "{report}{excerpts}");
        assert!(!report.contains("hunter2") && !excerpts.contains("hunter2"), "{report}{excerpts}");
    }
}

#[test]
fn a_link_withholds_hidden_and_undeclared_values_and_keeps_the_rest() {
    let template = TEMPLATE.replace("Stage: {Type: String,", "Stage: {Type: String, NoEcho: true,");
    for (name, config) in [
        (
            "samconfig.toml",
            toml(r#""Stage=\"%\" Title=shop Token=%""#) + "stack_name = 'orders'\n# parameter_overrides = Stage=%\n",
        ),
        ("samconfig.toml", toml("['Title=shop', 'Stage=%']")),
        ("samconfig.toml", toml("'ParameterKey=Stage,ParameterValue=% Title=shop'")),
        (
            "samconfig.yaml",
            "default:\n deploy:\n  parameters:\n   parameter_overrides:\n   - Stage=%\n   - Token: %\n   - Title=shop"
                .into(),
        ),
    ] {
        let mut project = Project::new(&[("main.yaml", &template), (name, &config.replace('%', "two words"))]);
        project.request.environments = vec![name.into()];
        let shared = share(&mut project, &Default::default());
        assert_eq!(*shared.snapshot().files[name], config.replace('%', "<withheld>"));
        assert!(received(&shared).output().contains("shop"));
    }
}
