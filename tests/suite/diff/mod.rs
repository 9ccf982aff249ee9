//! `heatscope diff`, and pasted files on the command line.

mod aws_updates;
mod git;
mod review;
mod updates;

use serde_json::{Value as Json, json};

use crate::command_line::run;

const OLD: &str = "heat_template_version: wallaby
parameters:
  size: {type: number, default: 1}
resources:
  child: {type: My::Child}
  disk:
    type: OS::Cinder::Volume
    properties: {size: {get_param: size}}
";
const ADDED: &str = "  backup:\n    type: OS::Heat::None\n    depends_on: disk\n";
const PATCH: &str =
    "--- a/heat/main.yaml\n+++ b/heat/main.yaml\n@@ -8 +8,4 @@ resources:\n     properties: {size: {get_param: size}}
+  backup:\n+    type: OS::Heat::None\n+    depends_on: disk";

/// The old or the new version of a text in which `«old|new»` stands for a piece of each.
fn version(text: &str, side: usize) -> String {
    let pieces = text.split(['«', '»']).enumerate();
    pieces.map(|(index, piece)| if index % 2 == 0 { piece } else { piece.split('|').nth(side).unwrap() }).collect()
}

fn diff(arguments: &str, input: &str) -> (i32, String, String) {
    let new = format!("{OLD}{ADDED}");
    let files = [
        ("a/main.yaml", OLD),
        ("b/main.yaml", &new),
        ("a/env.yaml", "resource_registry: {My::Child: child.yaml}"),
        ("b/env.yaml", "resource_registry: {My::Child: child.yaml}"),
        ("a/child.yaml", "heat_template_version: wallaby\nresources: {inner: {type: OS::Heat::None}}"),
        ("b/child.yaml", "heat_template_version: wallaby\nresources: {}"),
        ("copy.yaml", OLD),
        ("main.yaml", OLD),
        ("big.yaml", "parameters: {size: 9}"),
    ];
    run(&files.map(|(path, text)| (path, text.as_bytes())), arguments, input)
}

fn changes(arguments: &str, input: &str) -> Json {
    let (status, output, errors) = diff(&format!("diff --format json {arguments}"), input);
    assert_eq!(status, 0, "{errors}");
    serde_json::from_str(&output).unwrap()
}

#[test]
fn two_files_and_a_diff_give_the_same_changes() {
    let found = changes("a/main.yaml b/main.yaml", "");
    assert_eq!(found["resources"], json!({"added": ["backup"], "removed": [], "changed": []}));
    assert_eq!(found["edges"], json!({"added": [["backup", "disk"]], "removed": []}));
    for base in ["a/main.yaml", "a", "b/main.yaml", "copy.yaml"] {
        let from_patch = changes(&format!("{base} -"), PATCH);
        for key in ["resources", "edges", "order", "details"] {
            assert_eq!(from_patch[key], found[key], "{base}");
        }
    }
}

#[test]
fn each_folder_has_its_own_environment() {
    assert_eq!(
        changes("a b -e env.yaml", "")["resources"],
        json!({"added": ["backup"], "removed": ["child/inner"], "changed": ["child"]})
    );
    assert_eq!(changes("a b --root child.yaml", "")["resources"]["removed"], json!(["inner"]));
}

#[test]
fn one_template_under_two_sets_of_values() {
    for arguments in ["a/main.yaml --new-parameter size=9", "- --old-environment big.yaml"] {
        assert_eq!(
            changes(arguments, if arguments.starts_with('-') { OLD } else { "" })["resources"]["changed"],
            json!(["disk"])
        );
    }
    assert_eq!(diff("diff a/main.yaml", "").0, 2);
    assert!(diff("diff a/main.yaml --new-parameter sise=9", "").2.contains("neither version declares"));
}

#[test]
fn writes_markdown_and_svg() {
    assert!(
        diff("diff a b --format markdown", "")
            .1
            .contains("- Added: `backup` (`OS::Heat::None`)\n  - now waits for `disk`")
    );
    let svg = diff("diff a b --format svg --changes-only", "").1;
    assert!(svg.contains("data-change=\"added\"") && !svg.contains("child"));
}

#[test]
fn a_diff_that_cannot_be_used_is_explained() {
    let (status, _, errors) = diff("diff a/child.yaml -", &PATCH.replace("main", "other"));
    assert!(status == 2 && errors.contains("hunk 1"), "{errors}");
    let (status, _, errors) = diff("diff -", PATCH);
    assert!(
        status == 1 && errors.contains("adds 1 resource: `backup`") && errors.contains("Give the base"),
        "{errors}"
    );
}

#[test]
fn a_pasted_file_is_read_with_a_warning_and_its_own_places() {
    let pasted = format!("main.yaml\n1\n2\n3\n{}", OLD.replace("get_param: size", "get_param: sise"));
    let (_, output, errors) = diff("report -", &pasted);
    let report: Json = serde_json::from_str(&output).unwrap();
    assert_eq!(
        (&report["diagnostics"][0]["code"], &report["diagnostics"][0]["line"]),
        (&json!("undeclared-parameter"), &json!(12))
    );
    assert!(errors.starts_with("warning: <stdin>: The text came with line numbers and a heading"), "{errors}");
}

#[test]
fn spaces_after_a_diff_are_no_part_of_it() {
    let patch = "--- a/main.yaml\n+++ b/main.yaml\n@@ -3 +3 @@\n-  size: {type: number, default: 1}\n+  size: {type: number, default: 2}\n   \n";
    assert_eq!(changes("a/main.yaml -", patch)["parameters"]["changed"], json!(["size"]));
}

#[test]
fn of_two_folders_the_root_that_differs_is_compared() {
    let small = "heat_template_version: wallaby\nresources: {only: {type: OS::Heat::None}}";
    let renamed = small.replace("only", "other");
    let files = [("a/big.yaml", OLD), ("b/big.yaml", OLD), ("a/small.yaml", small), ("b/small.yaml", &renamed)];
    let (status, output, _) = run(&files.map(|(path, text)| (path, text.as_bytes())), "diff a b --fail-on delete", "");
    assert!(status == 1 && output.contains("deleted: only"), "{output}");
}

#[test]
fn the_gate_on_two_folders_passes_nothing_that_is_not_compared() {
    let small = "heat_template_version: wallaby\nresources: {only: {type: OS::Heat::None}}";
    let (described, renamed) = (format!("{small}\ndescription: new"), small.replace("only", "other"));
    let removed = vec![("a/z.yaml", small)];
    let second = vec![("a/y.yaml", small), ("b/y.yaml", &described), ("a/z.yaml", small), ("b/z.yaml", &renamed)];
    let environment = vec![("a/z.yaml", "parameters: {size: 1}"), ("b/z.yaml", "parameters: {size: 2}")];
    for mut files in [removed, second, environment] {
        files.extend([("a/big.yaml", OLD), ("b/big.yaml", OLD)]);
        let files = Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_bytes())));
        let (status, _, errors) = run(&files, "diff a b --fail-on delete", "");
        assert!(status == 1 && errors.contains("but not compared: `z.yaml`"), "{errors}");
        assert_eq!(run(&files, "diff a b --fail-on delete --root big.yaml", "").0, 0);
    }
}
