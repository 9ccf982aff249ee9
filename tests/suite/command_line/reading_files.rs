//! What the command line reads from disk, and what it says when it cannot or may not.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value as Json, json};

use super::{folder_with, run, run_in};
use crate::project::HOT;

const PRIVATE: &[u8] = b"swordfish: [\n";

fn including(path: &str) -> String {
    format!("{HOT}resources: {{a: {{type: OS::Heat::SoftwareConfig, properties: {{config: {{get_file: {path}}}}}}}}}")
}

fn nesting(path: &str) -> String {
    format!("{HOT}resources: {{a: {{type: {path}}}}}")
}

/// The file, line and code of each error.
fn errors(report: &str) -> Vec<String> {
    let report: Json = serde_json::from_str(report).unwrap();
    let found = report["diagnostics"].as_array().unwrap().iter().filter(|problem| problem["severity"] == "error");
    found
        .map(|problem| format!("{}:{} {}", problem["file"], problem["line"], problem["code"]).replace('"', ""))
        .collect()
}

#[test]
fn no_command_shows_a_file_outside_the_project() {
    let folder = folder_with(&[("private.yaml", PRIVATE), ("site/old.yaml", HOT.as_bytes())]);
    let site = folder.path().join("site");
    symlink("../private.yaml", site.join("link.yaml")).unwrap();
    symlink("..", site.join("up")).unwrap();
    let absolute = folder.path().join("private.yaml").display().to_string();
    for path in ["../private.yaml", "link.yaml", "up/private.yaml", &absolute, &format!("'file://{absolute}'")] {
        for template in [including(path), nesting(path)] {
            std::fs::write(site.join("main.yaml"), &template).unwrap();
            for command in [
                "report main.yaml",
                "check -",
                "check main.yaml --format sarif",
                "graph main.yaml",
                "diff old.yaml main.yaml --format markdown",
            ] {
                let (status, output, messages) =
                    run_in(&site, command, if command.ends_with('-') { &template } else { "" });
                let all = output + &messages;
                assert!(status != 0 && all.contains("--allow-read") && !all.contains("swordfish"), "{command}: {all}");
            }
        }
    }
}

#[test]
fn a_named_file_may_be_anywhere_but_may_not_be_a_link_that_leads_out() {
    let folder = folder_with(&[("private.yaml", PRIVATE), ("env.yaml", b"{}"), ("site/main.yaml", HOT.as_bytes())]);
    let site = folder.path().join("site");
    symlink("../private.yaml", site.join("link.yaml")).unwrap();
    assert_eq!(run_in(&site, "check main.yaml -e ../env.yaml", "").0, 0);
    for command in [
        "check link.yaml",
        "check main.yaml -e link.yaml",
        "diff . . --root main.yaml -e link.yaml",
        "diff . . --root link.yaml",
        "render link.yaml",
    ] {
        let (status, _, messages) = run_in(&site, command, "");
        assert!(status == 2 && messages.contains("--allow-read"), "{command}: {messages}");
    }
}

#[test]
fn the_project_is_the_work_tree_and_allowed_folders_but_never_git_itself() {
    let template = including("../notes.txt");
    let folder = folder_with(&[("notes.txt", b"hello"), ("site/main.yaml", template.as_bytes())]);
    let site = folder.path().join("site");
    assert_eq!(run_in(&site, "check main.yaml", "").0, 1);
    assert_eq!(run_in(&site, "check main.yaml --allow-read ..", "").0, 0);
    assert_eq!(run_in(folder.path(), "check site/main.yaml", "").0, 0);

    std::fs::create_dir(folder.path().join(".git")).unwrap();
    assert_eq!(run_in(&site, "check main.yaml", "").0, 0);
    // A folder that is named is the project, wherever it lies.
    assert_eq!(run_in(folder.path(), "diff site site --root main.yaml --new-parameter OS::stack_name=a", "").0, 2);

    std::fs::write(folder.path().join(".git/config"), PRIVATE).unwrap();
    std::fs::write(site.join("main.yaml"), including("../.git/config")).unwrap();
    let (status, output, _) = run_in(&site, "report main.yaml --allow-read ../.git", "");
    assert!(status == 1 && !output.contains("swordfish"), "{output}");
}

#[test]
fn a_diff_cannot_reach_outside() {
    let patch = "--- a/../private.yaml\n+++ b/../private.yaml\n@@ -1 +1 @@\n-swordfish: [\n+other\n";
    let main = including("../private.yaml");
    let folder = folder_with(&[
        ("private.yaml", PRIVATE),
        ("site/main.yaml", main.as_bytes()),
        ("site/x.diff", patch.as_bytes()),
    ]);
    let (status, output, _) = run_in(&folder.path().join("site"), "diff main.yaml x.diff", "");
    assert_eq!((status, &*output), (2, ""));
}

#[test]
fn a_path_that_does_not_exist_is_an_error_where_it_is_written() {
    let main = format!(
        "{HOT}resources:
  mapped: {{type: My::Used}}
  off: {{type: off.yaml, condition: false}}
  group: {{type: OS::Heat::ResourceGroup, properties: {{resource_def: {{type: member.yaml}}}}}}
  remote: {{type: 'https://example.org/a.yaml'}}
outputs: {{o: {{value: {{get_file: script.sh}}}}}}"
    );
    let environment = b"resource_registry:\n  My::Used: used.yaml\n  My::Unused: unused.yaml";
    let files: &[(&str, &[u8])] = &[("main.yaml", main.as_bytes()), ("env/a.yaml", environment)];
    let (_, report, _) = run(files, "report main.yaml -e env/a.yaml", "");
    let places = ["main.yaml:4", "main.yaml:5", "main.yaml:7", "env/a.yaml:2", "env/a.yaml:3"];
    assert_eq!(errors(&report), places.map(|place| format!("{place} missing-file")));
    assert!(!report.contains("not in the workspace"), "{report}");
    assert_eq!(run(files, "check - -e env/a.yaml", &main).0, 0);
}

#[test]
fn a_file_that_cannot_be_read_is_never_missing_or_unchanged() {
    let utf16: Vec<u8> = [0xfeff].into_iter().chain(HOT.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let main = nesting("child.yaml");
    for (child, cause) in [(&utf16[..], "UTF-16"), (b"#\n# J\xfcrgen", "not UTF-8 text (line 2)")] {
        let files: &[(&str, &[u8])] = &[("main.yaml", main.as_bytes()), ("child.yaml", child)];
        for command in
            ["check main.yaml", "check child.yaml", "graph main.yaml", "diff main.yaml main.yaml", "diff . ."]
        {
            let (status, output, messages) = run(files, command, "");
            let all = output + &messages;
            assert!(status != 0 && all.contains(cause) && !all.contains("No change"), "{command}: {all}");
        }
    }
}

#[test]
fn unreadable_data_for_jinja_is_named() {
    let files: &[(&str, &[u8])] = &[("main.j2.yaml", HOT.as_bytes()), ("roles_data.yaml", b"- name: \xe9")];
    let (status, output, _) = run(files, "check main.yaml", "");
    assert!(status == 1 && output.contains("`roles_data.yaml` cannot be read"), "{output}");
}

#[test]
fn in_heat_an_environment_wins_over_the_command_line() {
    let main = format!("{HOT}parameters: {{a: {{type: string}}, b: {{type: string}}}}");
    let files: &[(&str, &[u8])] = &[
        ("main.yaml", main.as_bytes()),
        ("aws.yaml", b"Parameters: {a: {Type: String}, b: {Type: String}}\nResources: {A: {Type: T}}"),
        ("env.yaml", b"parameters: {a: file, b: file}\nparameter_merge_strategies: {b: merge}"),
    ];
    let values = |template: &str| {
        let (_, report, messages) =
            run(files, &format!("report {template} -e env.yaml --parameter a=x --parameter b=x"), "");
        let parameters = &serde_json::from_str::<Json>(&report).unwrap()["parameters"];
        (json!([parameters["a"]["value"], parameters["b"]["value"]]), messages)
    };
    let (heat, warning) = values("main.yaml");
    assert_eq!(heat, json!(["file", "xfile"]));
    assert!(warning.contains("`env.yaml` sets `a`"), "{warning}");
    assert_eq!(values("aws.yaml"), (json!(["x", "x"]), String::new()));
}

#[test]
fn standard_input_is_one_input_that_serves_both_versions() {
    let main = format!("{HOT}parameters: {{a: {{type: string}}}}\noutputs: {{o: {{value: {{get_param: a}}}}}}");
    let files: &[(&str, &[u8])] = &[("old.yaml", main.as_bytes()), ("new.yaml", main.as_bytes())];
    for command in ["check - -e -", "report - --parameter-file a=-", "diff - -", "diff old.yaml - --old-environment -"]
    {
        let (status, _, messages) = run(files, command, "");
        assert!(status == 2 && messages.contains("only once"), "{command}: {messages}");
    }
    for option in ["-e -", "--parameter-file a=-"] {
        let (_, output, _) = run(files, &format!("diff old.yaml new.yaml {option}"), "parameters: {a: x}");
        assert!(output.contains("No change"), "{output}");
    }
}

#[test]
fn a_png_is_the_svg_at_twice_its_size_with_its_text() {
    let named = |name: &str| format!("{HOT}resources:\n  {name}: {{type: OS::Heat::None}}\n");
    let folder = folder_with(&[("one.yaml", named("one").as_bytes()), ("two.yaml", named("two").as_bytes())]);
    let [one, two] = ["one", "two"].map(|name| {
        assert_eq!(run_in(folder.path(), &format!("graph {name}.yaml -o {name}.png"), "").0, 0);
        std::fs::read(folder.path().join(format!("{name}.png"))).unwrap()
    });
    let width = u32::from_be_bytes(one[16..20].try_into().unwrap());
    assert!(run_in(folder.path(), "graph one.yaml", "").1.contains(&format!(r#"viewBox="0 0 {} "#, width / 2)));
    assert!(one.starts_with(b"\x89PNG") && one != two);
}

#[test]
fn a_picture_is_not_written_under_another_formats_name() {
    let folder = folder_with(&[("main.yaml", HOT.as_bytes())]);
    for command in ["graph main.yaml --format svg -o a.PNG", "diff main.yaml main.yaml -o a.PNG"] {
        let (status, _, messages) = run_in(folder.path(), command, "");
        assert!(status == 2 && messages.contains("PNG is not") && !folder.path().join("a.PNG").exists(), "{messages}");
    }
}

#[test]
fn a_closed_standard_error_changes_no_exit_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = Command::new(env!("CARGO_BIN_EXE_heatscope")).args(["check", "absent.yaml"]).stderr(writer).status();
    assert_eq!(status.unwrap().code(), Some(2));
}

#[test]
fn the_paths_in_a_template_that_is_only_uploaded_must_exist_too() {
    let main = format!("{HOT}resources: {{off: {{type: off.yaml, condition: false}}}}");
    let (off, spare) = (including("gone.sh"), nesting("gone.yaml"));
    let files: &[(&str, &[u8])] = &[
        ("main.yaml", main.as_bytes()),
        ("off.yaml", off.as_bytes()),
        ("spare.yaml", spare.as_bytes()),
        ("env.yaml", b"resource_registry: {My::Spare: spare.yaml}"),
    ];
    let mut found = errors(&run(files, "report main.yaml -e env.yaml", "").1);
    found.sort();
    assert_eq!(found, ["off.yaml:2 missing-file", "spare.yaml:2 missing-file"]);
}

#[test]
fn many_missing_files_are_one_problem() {
    for (count, summary) in [(2, ": 2 errors"), (9, ": 1 error")] {
        let includes: Vec<String> = (0..count).map(|index| format!("{{get_file: s{index}.sh}}")).collect();
        let main = format!("{HOT}outputs: {{o: {{value: [{}]}}}}", includes.join(", "));
        let (_, output, _) = run(&[("main.yaml", main.as_bytes())], "check main.yaml", "");
        assert!(output.contains(summary), "{output}");
    }
}
