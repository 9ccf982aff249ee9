//! `heatscope diff --git`, in real repositories.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::command_line::{folder_with, run, run_in};

const SITE: &str = "heat_template_version: wallaby
parameters: {zone: {type: string, default: a}}
resources:
  web: {type: parts/server.yaml, properties: {zone: {get_param: zone}}}
  net: {type: OS::Neutron::Net}
";
const SERVER: &str = "heat_template_version: wallaby
parameters: {zone: {type: string}}
resources:
  host:
    type: OS::Nova::Server
    properties: {flavor: small, image: debian, key_name: ops, availability_zone: {get_param: zone}, networks: [{network: n}]}
";
const ORDERS: &str = "AWSTemplateFormatVersion: '2010-09-09'
Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
";

fn git(folder: &Path, arguments: &str) {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    let mut command = Command::new("git");
    let output = command.args(identity).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

struct Checkout(tempfile::TempDir);

impl Checkout {
    /// On a branch that starts at `main`.
    fn new() -> Self {
        let files = [("heat/site.yaml", SITE), ("heat/parts/server.yaml", SERVER), ("aws/orders.yaml", ORDERS)];
        let checkout = Self(folder_with(&files.map(|(path, text)| (path, text.as_bytes()))));
        checkout.git("init -q -b main");
        checkout.commit();
        checkout.git("checkout -q -b topic");
        checkout
    }

    fn git(&self, arguments: &str) {
        git(self.0.path(), arguments);
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.0.path().join(path), text).unwrap();
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -q -m change");
    }

    /// From a folder inside it.
    fn diff(&self, arguments: &str) -> (i32, String, String) {
        run_in(&self.0.path().join("heat"), &format!("diff --git {arguments}"), "")
    }

    fn json(&self, arguments: &str) -> Json {
        let (_, output, errors) = self.diff(&format!("{arguments} --format json"));
        serde_json::from_str(&output).expect(&errors)
    }

    /// Each deployment's name and change.
    fn reached(&self, arguments: &str) -> Vec<String> {
        let line = |one: &Json| format!("{} {}", one["name"].as_str().unwrap(), one["change"].as_str().unwrap());
        self.json(arguments)["deployments"].as_array().unwrap().iter().map(line).collect()
    }
}

#[test]
fn a_nested_edit_reaches_its_root_and_only_commits_are_read() {
    let checkout = Checkout::new();
    checkout.write("heat/parts/server.yaml", &SERVER.replace("ops", "dev"));
    checkout.commit();
    checkout.git("checkout -q main");
    checkout.write("aws/orders.yaml", &ORDERS.replace("Orders", "Sales"));
    checkout.commit();
    checkout.git("checkout -q topic");
    checkout.write("heat/site.yaml", "not: [committed");

    assert_eq!(checkout.reached("main...HEAD"), ["heat/site.yaml changed"]);
    assert_eq!(checkout.reached("main..HEAD").len(), 2);
    let (status, output, errors) = checkout.diff("main... --format markdown");
    assert_eq!(status, 0, "{errors}");
    assert!(output.contains("**replaced:** `web/host`") && output.contains("```mermaid"), "{output}");
    assert_eq!(checkout.diff("main... --fail-on delete").0, 0);
    assert_eq!(checkout.diff("main... --fail-on replace,delete").0, 1);
    assert_eq!(fs::read_to_string(checkout.0.path().join("heat/site.yaml")).unwrap(), "not: [committed");

    let (status, output, _) = checkout.diff("HEAD");
    assert!(status == 1 && output.contains("Not compared") && !output.contains("No change"), "{output}");
}

#[test]
fn roots_are_added_removed_and_renamed() {
    let checkout = Checkout::new();
    fs::rename(checkout.0.path().join("heat/site.yaml"), checkout.0.path().join("heat/shop.yaml")).unwrap();
    checkout.git("rm -q aws/orders.yaml");
    checkout.write("queue.yaml", "Resources:\n  Jobs: {Type: AWS::SQS::Queue}\n");
    let expected = ["aws/orders.yaml removed", "heat/shop.yaml changed", "queue.yaml added"];
    let sorted = |mut names: Vec<String>| {
        names.sort();
        names
    };
    assert_eq!(sorted(checkout.reached("main")), expected);
    checkout.commit();
    assert_eq!(sorted(checkout.reached("main...HEAD")), expected);

    let (status, output, _) = checkout.diff("main...HEAD");
    assert!(status == 0 && output.lines().nth(3).unwrap().contains("Data will be lost: Orders"), "{output}");
    assert_eq!(checkout.diff("main...HEAD --fail-on replace").0, 0);
    assert_eq!(checkout.diff("main...HEAD --fail-on delete").0, 1);
}

#[test]
fn an_environment_that_no_longer_fits_is_a_new_error_and_an_old_error_is_not() {
    let checkout = Checkout::new();
    checkout.write("heat/site.env.yaml", "parameters: {zone: b}");
    checkout.commit();
    checkout
        .write("heat/site.yaml", &SITE.replace("{zone: {type", "{area: {type").replace("param: zone", "param: area"));
    let (status, output, _) = checkout.diff("HEAD");
    assert!(status == 1 && output.contains("New problems") && output.contains("site.env.yaml:1"), "{output}");
    checkout.commit();
    checkout.write("heat/parts/server.yaml", &SERVER.replace("small", "large"));
    assert_eq!(checkout.diff("HEAD --root site.yaml -e site.env.yaml").0, 0);
}

#[test]
fn named_deployments_keep_their_values_and_hide_their_secrets() {
    let checkout = Checkout::new();
    let project = "deployments:\n  one: {root: heat/site.yaml}\n  two: {root: heat/site.yaml, values: {zone: b}}\n";
    checkout.write("heatscope.yaml", project);
    checkout.commit();
    checkout.write("heatscope.yaml", &project.replace("zone: b", "zone: c"));
    assert_eq!(checkout.reached("HEAD"), ["one unchanged", "two changed"]);
    assert_eq!(checkout.reached("HEAD --deployment two"), ["two changed"]);
    checkout.write("heat/site.yaml", &SITE.replace("default: a", "hidden: true, default: swordfish"));
    let (_, output, _) = checkout.diff("HEAD --deployment one --format markdown");
    assert!(output.contains("******") && !output.contains("swordfish"), "{output}");
    checkout.write("heatscope.yaml", "deployments: [");
    assert_eq!(checkout.diff("HEAD").0, 2);
}

#[test]
fn what_is_not_compared_is_named() {
    let checkout = Checkout::new();
    assert!(checkout.diff("HEAD").1.contains("No file differs."));
    checkout.write("stray.yaml", "parameters: {unheard_of: 1}");
    checkout.write("notes.txt", "");
    let found = checkout.json("HEAD");
    assert_eq!(found["not_compared"][0]["file"], "stray.yaml");
    assert_eq!(found["other_files"], json!(["notes.txt"]));
    assert!(!checkout.diff("HEAD").1.contains("No change"));

    assert_eq!(checkout.diff("HEAD").0, 0);
    let (status, _, errors) = checkout.diff("HEAD --fail-on delete");
    assert!(status == 1 && errors.contains("not compared: `stray.yaml`"), "{errors}");
    assert_eq!(checkout.diff("HEAD --fail-on delete --root site.yaml").0, 0);
    checkout.write("heatscope.yaml", "ignore: [{paths: [stray.yaml]}]");
    assert_eq!(checkout.diff("HEAD --fail-on delete").0, 0);
}

#[test]
fn a_moved_submodule_that_holds_a_template_does_not_pass_the_gate() {
    let checkout = Checkout::new();
    checkout.git("rm -qr heat/parts");
    for digit in ["1", "2"] {
        checkout.git(&format!("update-index --add --cacheinfo 160000,{},heat/parts", digit.repeat(40)));
        checkout.git("commit -q -m move");
    }
    let (status, output, _) = checkout.diff("HEAD~..HEAD --fail-on replace");
    assert!(status == 1 && output.contains("is a submodule"), "{output}");
}

#[test]
fn the_output_takes_the_place_of_an_earlier_one_but_not_of_a_template() {
    let checkout = Checkout::new();
    assert_eq!(checkout.diff("HEAD -o site.yaml").0, 2);
    assert_eq!(fs::read_to_string(checkout.0.path().join("heat/site.yaml")).unwrap(), SITE);
    for _ in 0..2 {
        assert_eq!(run_in(checkout.0.path(), "diff heat/site.yaml heat/site.yaml -o out.json", "").0, 0);
    }
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed_inside_the_repository() {
    let checkout = Checkout::new();
    checkout.git("mv heat/parts shared");
    std::os::unix::fs::symlink("../shared", checkout.0.path().join("heat/parts")).unwrap();
    checkout.commit();
    checkout.write("shared/server.yaml", &SERVER.replace("ops", "dev"));
    checkout.commit();
    assert!(checkout.diff("HEAD~..HEAD").1.contains("replaced: web/host"));
}

#[test]
fn a_large_change_fits_in_a_comment_and_says_what_is_left_out() {
    let checkout = Checkout::new();
    let write_all = |value: &str| {
        for file in 0..16 {
            let resource =
                |number| format!("  r{number}: {{type: OS::Heat::Value, properties: {{value: {value}{file}}}}}\n");
            let resources = String::from_iter((0..100).map(resource));
            checkout
                .write(&format!("{file}.yaml"), &format!("heat_template_version: wallaby\nresources:\n{resources}"));
        }
    };
    write_all("before");
    checkout.commit();
    write_all("after");
    checkout.git("rm -q aws/orders.yaml");
    let (_, output, _) = checkout.diff("HEAD --format markdown");
    assert!(output.len() < 65_000 && output[..300].contains("Data will be lost"), "{output}");
    assert!(output.contains("more deployments do not fit") && output.contains("The rest does not fit"), "{output}");
    assert_eq!(output.matches("```").count(), 2 * output.matches("```mermaid").count());
}

#[test]
fn git_s_troubles_are_explained() {
    let (status, _, errors) = run(&[], "diff --git HEAD", "");
    assert!(status == 2 && errors.contains("needs a git work tree"), "{errors}");
    let checkout = Checkout::new();
    let (status, _, errors) = checkout.diff("mian...HEAD");
    assert!(status == 2 && errors.contains("no commit `mian`"), "{errors}");
    checkout.write("notes.txt", "");
    checkout.commit();
    checkout.git("clone -q --no-local --depth 1 --no-single-branch . shallow");
    let (status, _, errors) = run_in(&checkout.0.path().join("shallow"), "diff --git origin/main...HEAD", "");
    assert!(status == 2 && errors.contains("shallow clone"), "{errors}");
}

#[test]
fn two_files_have_the_same_gate() {
    let changed = SERVER.replace("ops", "dev");
    let files = [("old.yaml", SERVER.as_bytes()), ("new.yaml", changed.as_bytes())];
    assert_eq!(run(&files, "diff old.yaml new.yaml --fail-on delete", "").0, 0);
    let (status, _, errors) = run(&files, "diff old.yaml new.yaml --fail-on replace", "");
    assert!(status == 1 && errors.contains("replaced: `host`"), "{errors}");
}
