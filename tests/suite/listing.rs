//! How `heatscope check` lists problems: one for each cause, and errors last.

use crate::command_line::run;
use crate::project::HOT;

fn check(template: &str, options: &str) -> String {
    run(&[("main.yaml", format!("{HOT}{template}").as_bytes())], &format!("check main.yaml{options}"), "").1
}

#[test]
fn what_follows_from_a_replaced_map_stands_under_it() {
    let main = format!(
        "{HOT}parameters: {{ports: {{type: json, default: {{web: 80, db: 5432, cache: 6379}}}}}}
outputs:
  db: {{value: {{make_url: {{host: a, port: {{get_param: [ports, db]}}}}}}}}
  cache: {{value: {{make_url: {{host: a, port: {{get_param: [ports, cache]}}}}}}}}
  apart: {{value: {{make_url: {{host: a, port: ''}}}}}}"
    );
    let files: &[(&str, &[u8])] =
        &[("main.yaml", main.as_bytes()), ("env.yaml", b"parameter_defaults: {ports: {web: 1}}")];
    let (status, output, _) = run(files, "check main.yaml -e env.yaml", "");
    assert!(status == 1 && output.starts_with("error[replaced-map]"), "{output}");
    assert!(output.contains("4 problems that follow from it") && output.contains("main.yaml:5:19"), "{output}");
    assert!(output.ends_with("2 errors, 0 warnings, 0 notes\n"), "{output}");
}

#[test]
fn one_condition_gives_one_warning() {
    let template = "parameters: {wanted: {type: boolean, default: true}}
conditions: {extra: {get_param: wanted}}
resources: {a: {type: OS::Heat::None, condition: extra}, b: {type: OS::Heat::None, condition: extra}}
outputs: {a: {value: {get_resource: a}}, b: {value: {get_resource: b}}}";
    let output = check(template, "");
    assert!(output.contains("1 more place") && output.ends_with("0 errors, 1 warning, 0 notes\n"), "{output}");
    assert_eq!(check(template, " --format json").matches("optional-resource").count(), 2);
}

#[test]
fn a_long_list_is_short_and_ends_with_its_errors() {
    let conditions: String = (0..30).map(|index| format!("\n  idle{index}: true")).collect();
    let template = format!("outputs: {{o: {{value: {{get_param: absent}}}}}}\nconditions:{conditions}");
    let output = check(&template, "");
    assert!(output.starts_with("main.yaml:4:3: note[unused-condition]: Condition `idle0` is never used\n"), "{output}");
    assert!(output.find("error[") > output.rfind("note[") && output.lines().count() < 45, "{output}");
    assert_eq!(check(&template, " --full").matches("--> main.yaml").count(), 31);
}
