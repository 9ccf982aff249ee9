//! `heatscope diff` as a reviewer reads it: causes, what is turned off, and problems.

use super::version;
use crate::command_line::run;

const HEAD: &str = "heat_template_version: wallaby\n";

/// The output after its heading.
fn review(files: &[(&str, &str)], arguments: &str) -> String {
    let mut both = Vec::new();
    for (side, folder) in ["old", "new"].into_iter().enumerate() {
        for (path, text) in files {
            let text = version(text, side);
            let head = if path.starts_with("env") || !path.ends_with(".yaml") { "" } else { HEAD };
            both.push((format!("{folder}/{path}"), format!("{head}{text}")));
        }
    }
    let both: Vec<_> = both.iter().map(|(path, text)| (path.as_str(), text.as_bytes())).collect();
    let (_, output, errors) = run(&both, &format!("diff old new --root t.yaml {arguments}"), "");
    output.split_once("\n\n").map_or(errors + &output, |(_, rest)| rest.into())
}

#[test]
fn a_change_under_a_disabled_stack_and_an_empty_group_says_what_turns_it_on() {
    let files = [
        (
            "t.yaml",
            "parameters: {with_lb: {type: boolean, default: false}}
resources: {lb: {type: lb.yaml, condition: {get_param: with_lb}}}",
        ),
        (
            "lb.yaml",
            "resources: {nodes: {type: OS::Heat::ResourceGroup, properties: {count: 0, resource_def: {type: node.yaml}}}}",
        ),
        ("node.yaml", "resources: {disk: {type: OS::Cinder::Volume, properties: {size: «1|2»}}}"),
    ];
    let expected = "node.yaml
  ~ disk (OS::Cinder::Volume)
      properties.size: 1 → 2
      takes effect when with_lb is true and lb/nodes has members
";
    assert_eq!(review(&files, ""), expected);
    assert!(review(&files, "--format json").contains("lb/nodes/0/disk"));
}

#[test]
fn a_change_on_an_untaken_branch_or_in_an_unused_script_says_so() {
    let template = "parameters: {tier: {type: string, default: small}}
conditions: {large: {equals: [{get_param: tier}, large]}}
resources: {setup: {type: OS::Heat::SoftwareConfig, condition: large, properties: {config: {get_file: setup.sh}}}}
outputs: {size: {value: {if: [large, «8|9», 1]}}}";
    let output = review(&[("t.yaml", template), ("setup.sh", "echo «a|b»")], "");
    assert_eq!(output.matches("takes effect when tier is \"large\"").count(), 2, "{output}");
    assert!(output.contains("~ setup.sh"), "{output}");
}

#[test]
fn a_turned_off_template_that_is_broken_is_not_called_unchanged() {
    let root = "resources: {off: {type: off.yaml, condition: false}}";
    let output = review(&[("t.yaml", root), ("off.yaml", "resources: {«}|»")], "");
    assert!(output.contains("Not compared: 1 file") && !output.contains("No change in meaning"), "{output}");
}

#[test]
fn each_consequence_stands_under_its_own_cause() {
    let root = "resources:
  a: {type: leaf.yaml, properties: {name: a}}
  b: {type: leaf.yaml, properties: {name: b}}
  script: {type: OS::Heat::SoftwareConfig, properties: {config: {get_attr: [a, greeting]}}}
  disk: {type: OS::Cinder::Volume, properties: {size: {get_attr: [a, size]}}}";
    let leaf = "parameters: {name: {type: string}, Size: {type: number}}
outputs:
  greeting: {value: {list_join: [' ', [«hi|hello», {get_param: name}]]}}
  size: {value: {get_param: Size}}";
    let output = review(
        &[("t.yaml", root), ("leaf.yaml", leaf), ("env.yaml", "parameter_defaults: {Size: «1|2»}")],
        "-e env.yaml",
    );
    let outline: Vec<&str> = output.lines().filter(|line| line.contains('~') || line.ends_with(".yaml")).collect();
    let expected = [
        "env.yaml",
        "  ~ Size (parameter_defaults)",
        "          ~ parameter a/Size, b/Size",
        "          ~ output a/size, b/size",
        "          ~ disk (OS::Cinder::Volume)",
        "leaf.yaml",
        "  ~ output greeting",
        "          ~ script (OS::Heat::SoftwareConfig) [replaced]",
        "          ~ output a/greeting",
        "          ~ output b/greeting",
    ];
    assert_eq!(outline, expected, "{output}");
}

#[test]
fn many_consequences_are_folded_unless_all_are_asked_for() {
    let outputs: String = (0..20)
        .map(|number| format!("  o{number}: {{value: {{list_join: ['', [{{get_param: p}}, '{number}']]}}}}\n"))
        .collect();
    let template = format!("parameters: {{p: {{type: string, default: «a|b»}}}}\noutputs:\n{outputs}");
    let files = [("t.yaml", template.as_str())];
    assert!(review(&files, "").contains("and 15 more changes"));
    assert_eq!(review(&files, "--all").matches("~ output").count(), 20);
    assert!(review(&files, "--format markdown").contains("<summary>leads to 20 changes</summary>"));
}

#[test]
fn lists_the_problems_that_come_and_go_but_not_those_that_move() {
    let template = "«|description: Moves all lines\n»parameters: {stays: {type: string, default: x}, «goes|comes»: {type: string, default: x}}";
    let output = review(&[("t.yaml", template)], "");
    let (new, gone) = output.split_once("New problems").unwrap().1.split_once("Problems that are gone").unwrap();
    assert!(
        new.contains("t.yaml:3") && new.contains("comes") && gone.contains("goes") && !output.contains("stays"),
        "{output}"
    );
}

#[test]
fn an_environment_may_exist_only_once_rendered() {
    let files = [
        ("t.yaml", "parameters: {WebCount: {type: number}}\noutputs: {count: {value: {get_param: WebCount}}}"),
        ("env.j2.yaml", "parameter_defaults:\n{% for role in roles %}\n  {{role.name}}Count: «1|2»\n{% endfor %}"),
        ("env-roles.yaml", "- name: Web"),
    ];
    let output = review(&files, "-e env.yaml -r env-roles.yaml");
    assert!(output.starts_with("env.j2.yaml\n  ~ WebCount (parameter_defaults)\n      value: 1 → 2"), "{output}");
}

#[test]
fn new_problems_with_one_cause_are_one() {
    let template = "parameters: {wanted: {type: boolean, default: true}}
resources:
  net: {type: OS::Heat::None«|, condition: {get_param: wanted}»}
  a: {type: OS::Heat::Value, properties: {value: {get_resource: net}}}
  b: {type: OS::Heat::Value, properties: {value: {get_resource: net}}}";
    let output = review(&[("t.yaml", template)], "");
    assert!(output.contains("brings 1 warning") && output.contains("and 1 more place"), "{output}");
}

#[test]
fn a_changed_template_that_the_root_does_not_use_is_not_called_unchanged() {
    let changed = "outputs: {o: {value: «1|2»}}";
    let output = review(&[("t.yaml", "resources: {}"), ("spare.yaml", changed)], "");
    assert!(!output.contains("No change in meaning") && output.contains("1 changed file that"), "{output}");
    let output = review(&[("t.yaml", "resources: {a: {type: off.yaml, condition: false}}"), ("off.yaml", changed)], "");
    assert!(!output.contains("Not compared"), "{output}");
}

#[test]
fn a_change_to_the_members_of_an_empty_group_says_what_fills_it() {
    let template = "parameters: {size: {type: number, default: 0}}
resources:
  group:
    type: OS::Heat::ResourceGroup
    properties: {count: {get_param: size}, resource_def: {type: OS::Heat::Value, properties: {value: «1|2»}}}";
    let output = review(&[("t.yaml", template)], "");
    assert!(output.contains("takes effect when size is above 0"), "{output}");
}
