//! `heatscope docs`, and declarations in the report.

use std::fs;

use serde_json::{Value as Json, json};

use crate::command_line::{folder_with, run, run_in};

const SITE: &str = "heat_template_version: wallaby
description: A <b>site</b>.
parameter_groups: [{label: Sizing, parameters: [size]}]
parameters:
  env: {type: string, constraints: [{allowed_values: [test, prod]}]}
  size: {type: number, default: 10, description: In GB | per disk, constraints: [{range: {min: 1, max: 99.5}}]}
  key: {type: string, hidden: true, default: swordfish1, constraints: [{allowed_pattern: swordfish1|x}]}
conditions:
  live: {not: {equals: [{get_param: env}, test]}}
resources:
  disk: {type: OS::Cinder::Volume, properties: {size: {get_param: size}}}
  copy: {type: OS::Cinder::Volume, condition: live, properties: {source_volid: {get_resource: disk}}}
outputs:
  where: {description: The disk, value: {get_resource: disk}}
";

#[test]
fn the_reference_tells_what_is_declared_and_what_it_reaches() {
    let (status, output, errors) = run(&[("heat/site.yaml", SITE.as_bytes())], "docs heat/site.yaml", "");
    assert_eq!(status, 0, "{errors}");
    for expected in [
        "# `site.yaml`\n\nA \\<b\\>site\\</b\\>.\n\n## Parameters\n\n### Sizing\n",
        "| `size` | `number` | `10` | In GB \\| per disk<br>Range: 1 to 99.5 | `disk.size` |",
        "| `env` | `string` | **required** | One of: `\"test\"`, `\"prod\"` | condition `live` |",
        "| `key` | `string`, hidden | `******` |",
        "| `live` | `env ≠ \"test\"` | `copy` |",
        "| `where` | The disk | `disk` |",
        "| `copy` | `OS::Cinder::Volume` | `disk` | `live` |",
        "```mermaid\nflowchart",
    ] {
        assert!(output.contains(expected), "{expected} is not in {output}");
    }
    assert!(!output.contains("swordfish"), "{output}");
}

#[test]
fn a_section_is_kept_current_from_any_folder() {
    let folder = folder_with(&[("heat/site.yaml", SITE.as_bytes()), ("README.md", b"# Mine\r\n")]);
    let readme = || fs::read_to_string(folder.path().join("README.md")).unwrap();
    let status = |arguments: &str| run_in(folder.path(), &format!("docs heat/site.yaml --into {arguments}"), "").0;
    assert_eq!(status("README.md --check"), 1);
    assert_eq!(readme(), "# Mine\r\n");
    assert_eq!(status("README.md"), 0);
    assert!(readme().starts_with("# Mine\r\n\r\n<!-- heatscope:start -->\r\n"));
    assert_eq!(run_in(&folder.path().join("heat"), "docs site.yaml --into ../README.md --check", "").0, 0);

    let current = readme();
    fs::write(folder.path().join("heat/site.yaml"), SITE.replace("default: 10", "default: 20")).unwrap();
    assert_eq!(status("README.md --check"), 1);
    assert_eq!(status("heat/site.yaml"), 2);
    assert_eq!(status("NEW.md"), 0);
    fs::write(folder.path().join("heat/site.yaml"), "resources: [").unwrap();
    assert_eq!(status("README.md"), 1);
    assert_eq!(readme(), current);
}

#[test]
fn the_report_has_each_declaration() {
    let (_, output, _) = run(&[], "report -", SITE);
    let parameters = &serde_json::from_str::<Json>(&output).unwrap()["parameters"];
    let constraints = json!([{"range": {"min": 1, "max": 99.5}}]);
    assert_eq!(
        parameters["size"],
        json!({"value": 10, "type": "number", "default": 10, "description": "In GB | per disk", "constraints": constraints})
    );
    assert_eq!(parameters["key"]["hidden"], true);
    assert!(!output.contains("swordfish"), "{output}");
}
