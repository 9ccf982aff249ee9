//! A whole repository, a list of changed files, and the project file.

use serde_json::Value as Json;

use super::{folder_with, run, run_in};

const MAIN: &[u8] = b"heat_template_version: rocky
parameters:
  size: {type: number, default: 1, constraints: [range: {max: 9}]}
  key: {type: string, hidden: true, default: ''}
resources:
  web: {type: parts/web.yaml, properties: {names: 'a,b'}}
outputs:
  both: {value: [{get_param: size}, {get_param: key}]}
";
/// Wrong with its default, and right with what its parent passes.
const WEB: &[u8] = b"heat_template_version: rocky
parameters: {names: {type: string, default: a}}
resources:
  second: {type: OS::Heat::Value, properties: {value: {str_split: [',', {get_param: names}, 1]}}}
outputs: {script: {value: {get_file: boot.sh}}}
";
const BROKEN: &[u8] = b"heat_template_version: rocky\nresources: {a: {type: OS::Heat::None, depends_on: b}}";

fn shop<'a>(more: &[(&'a str, &'a [u8])]) -> Vec<(&'a str, &'a [u8])> {
    let files: &[(&str, &[u8])] = &[
        (".git/HEAD", b""),
        (".gitignore", b"build/"),
        ("build/old.yaml", BROKEN),
        ("main.yaml", MAIN),
        ("parts/web.yaml", WEB),
        ("parts/boot.sh", b"true"),
        ("env/test.yaml", b"parameters: {size: 2}"),
        ("compose.yaml", b"services: {}"),
    ];
    [files, more].concat()
}

#[test]
fn a_folder_is_checked_through_its_roots_and_says_what_it_passed_over() {
    for command in ["check", "check .", "check parts"] {
        let (status, output, _) = run(&shop(&[]), command, "");
        assert!(status == 0 && output.contains("2 templates: 0 errors"), "{command}: {output}");
    }
    assert!(run(&shop(&[]), "check", "").2.contains("passed over: compose.yaml"));
    assert_eq!(run(&shop(&[]), "check build", "").0, 1);
    assert_eq!(run(&shop(&[]), "check --alone parts/web.yaml", "").0, 1);
}

#[test]
fn changed_files_stand_for_their_deployments() {
    let folder = folder_with(&shop(&[("env/prod.yaml", b"parameters: {size: 10}")]));
    for (changed, expected) in [
        ("parts/boot.sh", 1),
        ("parts/web.yaml compose.yaml", 1),
        ("env/prod.yaml", 1),
        ("env/test.yaml", 0),
        ("compose.yaml .gitignore", 0),
        ("main.yaml -e env/test.yaml", 0),
    ] {
        let (status, output, messages) = run_in(folder.path(), &format!("check {changed}"), "");
        assert_eq!(status, expected, "{changed}: {output}{messages}");
    }
    let (_, output, _) = run_in(&folder.path().join("env"), "check prod.yaml", "");
    assert!(output.contains("--> prod.yaml:1:"), "{output}");

    std::fs::remove_file(folder.path().join("parts/boot.sh")).unwrap();
    let (status, output, _) = run_in(folder.path(), "check parts/boot.sh", "");
    assert!(status == 1 && output.contains("--> parts/web.yaml:5:"), "{output}");
}

#[test]
fn what_no_deployment_uses_is_checked_without_guessing_at_its_values() {
    let part = b"heat_template_version: rocky\nresources: {a: {type: needy.yaml}}";
    let more: &[(&str, &[u8])] = &[
        ("extra/env.yaml", b"resource_registry: {My::Extra: part.yaml}\nparameter_defaults: {token: a}"),
        ("extra/part.yaml", part),
        ("extra/needy.yaml", b"heat_template_version: rocky\nparameters: {token: {type: string}}"),
    ];
    let (status, output, messages) = run(&shop(more), "check", "");
    assert!(status == 0 && messages.contains("extra/part.yaml") && messages.contains("extra/env.yaml"), "{output}");
    assert_eq!(run(&shop(&[more, &[("extra/part.yaml", BROKEN)]].concat()), "check", "").0, 1);
}

#[test]
fn every_command_takes_a_deployment_and_options_add_to_it() {
    let project = b"deployments:
  test: {root: main.yaml, environments: [env/test.yaml]}
  prod: {root: main.yaml, environments: [env/test.yaml], values: {size: 7}}
";
    let files = shop(&[("heatscope.yaml", project)]);
    for (options, size) in
        [("--deployment test", 2), ("--deployment prod", 7), ("main.yaml --deployment prod --parameter size=8", 8)]
    {
        let report: Json = serde_json::from_str(&run(&files, &format!("report {options}"), "").1).unwrap();
        assert_eq!(report["parameters"]["size"]["value"], size);
    }
    assert_eq!(run(&files, "graph --deployment prod", "").0, 0);
    assert_eq!(run(&files, "docs --deployment prod", "").0, 0);
    assert!(run(&files, "diff . --deployment prod --new-parameter size=3", "").1.contains('7'));
    assert_eq!(run(&files, "check --deployment prod --parameter size=10", "").0, 1);
    assert!(run(&files, "check --deployment prd", "").2.contains("did you mean `prod`"));
    assert!(run(&files, "report", "").2.contains("--deployment"));
}

#[test]
fn a_hidden_value_in_the_project_file_is_refused_and_never_shown() {
    for values in ["{key: swordfish}", "{key: 'swordfish}", "{kye: swordfish}", "swordfish"] {
        let project = format!("deployments:\n  prod: {{root: main.yaml, values: {values}}}");
        for command in ["check", "check --format sarif", "check --format github", "report"] {
            let (status, output, messages) = run(&shop(&[("heatscope.yaml", project.as_bytes())]), command, "");
            let all = output + &messages;
            assert!(status != 0 && all.contains("heatscope.yaml") && !all.contains("swordfish"), "{command}: {all}");
        }
    }
}

#[test]
fn the_project_file_cannot_read_outside_the_project() {
    for deployment in [
        "{root: ../private.yaml}",
        "{root: main.yaml, environments: [../private.yaml]}",
        "{root: main.yaml, roles: ../private.yaml}",
    ] {
        let project = format!("deployments: {{prod: {deployment}}}");
        let folder = folder_with(&[
            ("private.yaml", b"swordfish: ["),
            ("site/main.yaml", b"heat_template_version: rocky"),
            ("site/heatscope.yaml", project.as_bytes()),
        ]);
        for command in ["check", "report", "graph"] {
            let (status, output, messages) = run_in(&folder.path().join("site"), command, "");
            let all = output + &messages;
            assert!(
                status != 0 && all.contains("outside the project") && !all.contains("swordfish"),
                "{command}: {all}"
            );
        }
    }
}

#[test]
fn warnings_fail_when_asked_unless_the_project_ignores_them() {
    let twice: (&str, &[u8]) = ("old/a,b%.yaml", b"heat_template_version: rocky\ndescription: a\ndescription: b");
    assert_eq!(run(&shop(&[twice]), "check", "").0, 0);
    let (status, output, _) = run(&shop(&[twice]), "check --fail-on warning --format github", "");
    assert!(status == 1 && output.starts_with("::warning file=old/a%2Cb%25.yaml,line="), "{output}");
    for ignore in ["ignore: [{codes: [duplicate-key]}]", "ignore: [{paths: [old/]}]"] {
        for path in [".", "old/a,b%.yaml", "--alone old/a,b%.yaml"] {
            let files = shop(&[twice, ("heatscope.yaml", ignore.as_bytes())]);
            assert_eq!(run(&files, &format!("check --fail-on warning {path}"), "").0, 0, "{ignore} {path}");
        }
    }
}

#[test]
fn a_slip_in_the_telling_key_is_an_error_that_shows_no_value() {
    for text in [
        "heat_template_versoin: rocky\nparameters: {size: {type: number}}",
        "parameter_default: {key: swordfish}",
        "paramters:\n  key: swordfish",
    ] {
        for command in ["check", "check new.yaml"] {
            let (status, output, _) = run(&shop(&[("new.yaml", text.as_bytes())]), command, "");
            assert!(status == 1 && output.contains("new.yaml:1") && !output.contains("swordfish"), "{text}: {output}");
        }
    }
}

#[test]
fn drawing_a_folder_says_first_what_to_name() {
    let (status, _, errors) = run(&shop(&[]), "graph .", "");
    assert!(status == 2 && errors.starts_with("error: name one template, or a --deployment"), "{errors}");
}

#[test]
fn standard_input_is_one_template_whether_or_not_it_can_be_read() {
    for text in ["heat_template_version: wallaby", "["] {
        let (_, output, _) = run(&[], "check -", text);
        assert!(output.contains("1 template: "), "{output}");
    }
}
