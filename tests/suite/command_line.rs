//! `heatscope report` and `heatscope check`, run as a user runs them.

mod reading_files;
mod repository;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};

/// Runs in a new folder with these files. Returns the exit status, standard output and standard error.
pub fn run(files: &[(&str, &[u8])], arguments: &str, input: &str) -> (i32, String, String) {
    run_in(folder_with(files).path(), arguments, input)
}

pub fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

pub fn run_in(folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_heatscope"));
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

const TEMPLATE: &str = "heat_template_version: wallaby
parameters:
  a: {type: string}
  b: {type: string}
  c: {type: string, hidden: true}
resources:
  child: {type: My::Child}
";

#[test]
fn report_takes_values_and_reads_nested_files_from_disk() {
    let files: &[(&str, &[u8])] = &[
        ("main.yaml", TEMPLATE.as_bytes()),
        (
            "env/prod.yaml",
            b"parameters: {a: file}\nparameter_defaults: {b: file}\nresource_registry: {My::Child: ../child.yaml}",
        ),
        ("child.yaml", b"heat_template_version: wallaby\noutputs: {o: {value: 1}}"),
        ("key.txt", b"swordfish"),
    ];
    let arguments = "report main.yaml -e env/prod.yaml --parameter b=x=y --parameter-file c=key.txt";
    let (status, output, _) = run(files, arguments, "");
    let report: Json = serde_json::from_str(&output).unwrap();
    assert_eq!(status, 0);
    assert_eq!(["a", "b", "c"].map(|name| report["parameters"][name]["value"].clone()), ["file", "x=y", "******"]);
    assert_eq!(report["resources"]["child"]["stack"]["outputs"]["o"]["value"], 1);
    assert!(run(files, &format!("{arguments} --reveal-hidden"), "").1.contains("swordfish"));
}

#[test]
fn exit_status_tells_errors_from_bad_usage() {
    assert_eq!(run(&[], "check -", TEMPLATE).0, 0);
    assert_eq!(run(&[], "check - --parameter d=1", TEMPLATE).0, 1);
    let (status, output, _) = run(&[], "report -", "a: [");
    assert_eq!(
        (status, &serde_json::from_str::<Json>(&output).unwrap()["diagnostics"][0]["code"]),
        (1, &json!("syntax"))
    );
    assert_eq!(run(&[], "check absent.yaml", "").0, 2);
    let (status, _, error) = run(&[("latin1.yaml", b"a: \xe9")], "check latin1.yaml", "");
    assert!(status == 2 && error.contains("UTF-8"), "{error}");
}

#[test]
fn check_shows_the_place_but_no_secret_and_no_escape_sequence() {
    let template = "heat_template_version: wallaby
parameters:
  pin: {type: number, hidden: true, default: swordfish}
outputs:
  o: {value: {get_param: \"\\e[2Jx\"}}
";
    let (_, output, _) = run(&[], "check -", template);
    assert!(output.contains("<stdin>:3:46") && output.contains("default: *****"), "{output}");
    assert!(!output.contains("swordfish") && !output.contains('\x1b'), "{output}");
    let (_, output, _) = run(&[], "check -", &template.replace("swordfish}", "'swordfish}"));
    assert!(output.contains("syntax") && !output.contains("swordfish"), "{output}");
}

#[test]
fn a_secret_stays_masked_wherever_it_is_written() {
    let main = "heat_template_version: wallaby
parameters:
  key: {type: string, hidden: true, default: SECRET1, default: SECRET2, defualt: SECRET3}
  choice: {type: string, hidden: true, default: SECRET4, constraints: [{allowed_values: [SECRET4]}]}
  size: {type: number, hidden: true, default: 4242}
  open: {type: string, default: x}
conditions: {same: {equals: [{get_param: open}, {get_param: choice}]}}
resources:
  a: {type: child.yaml, condition: {not: same}, properties: {pin: SECRET5}}
  b: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: child.yaml, properties: {pin: SECRET6}}}}
  c: {type: OS::Heat::ResourceGroup, properties: {count: {get_param: size}, resource_def: {type: OS::Heat::None}}}
  d: {type: OS::Heat::None, properties: {x: {get_resource: a}}}
";
    let other = main.replace("SECRET", "SECRET0");
    let files: &[(&str, &[u8])] = &[
        ("main.yaml", main.as_bytes()),
        ("other.yaml", other.as_bytes()),
        ("child.yaml", b"heat_template_version: wallaby\nparameters: {pin: {type: number, hidden: true}}"),
        ("env.yaml", b"parameter_defaults:\n  kye: SECRET7\nkey: SECRET8\n"),
        ("broken.yaml", b"resource_registry: {resources: {}}\nparameters: {key: SECRET9, x: [}"),
    ];
    for command in ["check main.yaml", "report main.yaml", "graph main.yaml", "diff main.yaml other.yaml"] {
        let (_, output, _) = run(files, &format!("{command} -e env.yaml -e broken.yaml"), "");
        assert!(
            !output.is_empty() && !["SECRET", "4242", "4,242"].iter().any(|secret| output.contains(secret)),
            "{output}"
        );
    }
}

#[test]
fn a_broken_file_that_names_a_hidden_parameter_shows_no_value() {
    let main = b"heat_template_version: rocky
parameters: {db_key: {type: string, hidden: true, default: ''}}
resources: {child: {type: child.yaml}}";
    let child = b"heat_template_version: rocky\nparameters:\n  db_key: {default: swordfish ]}\n";
    let (status, output, _) = run(&[("main.yaml", main), ("child.yaml", child)], "check main.yaml", "");
    assert!(status == 1 && output.contains("db_key") && !output.contains("swordfish"), "{output}");
}

#[test]
fn a_value_without_a_name_is_not_repeated() {
    for option in
        ["report a --parameter", "check a --parameter-file", "diff a --old-parameter", "diff a --new-parameter"]
    {
        let (status, _, errors) = run(&[], &format!("{option} swordfish"), "");
        assert!(status == 2 && errors.contains("expected a name, then `=`") && !errors.contains("sword"), "{errors}");
    }
}
