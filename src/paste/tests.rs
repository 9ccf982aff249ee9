use proptest::prelude::*;

use super::*;
use crate::analysis::{Analysis, Analyzer, Request};
use crate::export::report::report;
use crate::value::Secrets;

const HOT: &str = r#"heat_template_version: wallaby
description: >
  A port and a server.
parameters:
  password:
    default: hunter2
    type: string
    hidden: true
  sizes:
    type: json
    default:
      small:
        description: one core
  public: {type: boolean,
    default: true}
conditions:
  is_public:
    equals: [{get_param: public}, true]
  is_private: {not: is_public}
resources:
  port:
    type: OS::Neutron::Port
    properties:
      network: private
  config:
    properties:
      outputs:
        - name: result
      config: |
        echo "café 7"
          # indented
    type: OS::Heat::SoftwareConfig
  group:
    type: OS::Heat::ResourceGroup
    condition: is_public
    depends_on:
      - config
    properties:
      resource_def:
        type: OS::Nova::Server
        properties:
          flavor: {get_param: [sizes, small, description]}
          admin_pass: {get_param: password}
          networks:
            - port:
                get_resource: port
outputs:
  address:
    description: Where it is
    value:
      get_attr:
        - port
        - fixed_ips
"#;

const CFN: &str = r#"Transform: Custom
Parameters:
  Name:
    Type: String
    NoEcho: 'true'
    Default: hunter2
Mappings:
  Sizes:
    Small:
      Type: String
Conditions:
  HasName: !Not [!Equals [!Ref Name, ""]]
Resources:
  Queue:
    Type: AWS::SQS::Queue
  Topic:
    Condition: HasName
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: !Sub "${Name}-${Queue.QueueName}"
  Child:
    Type: AWS::CloudFormation::Stack
    DependsOn: [Queue]
    Properties:
      Parameters:
        Arn: !GetAtt Topic.TopicArn
Outputs:
  Url:
    Value: !Ref Queue
  Settings:
    Value:
      first:
        Value: 1
      second:
        Value: 2
"#;

const JSON: &str = "{\n  \"Description\": \"A queue\",\n  \"AWSTemplateFormatVersion\": \"2010-09-09\",\n  \"Resources\": {\n    \"Queue\": {\"Type\": \"AWS::SQS::Queue\"}\n  }\n}\n";

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index + 1, line) + "\n").collect()
}

fn flat(text: &str) -> String {
    each_line(text, |_, line| line.trim_start().into())
}

fn pasted_forms(text: &str) -> Vec<String> {
    let numbers = each_line(text, |number, _| number.to_string());
    vec![
        format!("roles/web.yaml\n\n{numbers}\n{text}"),
        format!("Try this:\n\n```yaml\n{text}```\n\nIt should work.\n"),
        format!("$ cat web.yaml\n{text}$ \n"),
        format!(
            "Web role\n========\n\n.. code-block:: yaml\n\n{}\nThat is all.\n",
            each_line(text, |_, line| format!("   {line}"))
        ),
        each_line(text, |number, line| format!("{number:>6}\t{line}")),
        each_line(text, |number, line| format!("{number} {line}")),
        each_line(text, |number, line| format!("{number:<3}{line}")),
        each_line(text, |number, line| format!("{number:>2}{line}")),
        each_line(text, |number, line| format!("{}: {line}", number + 95)),
        each_line(text, |number, line| format!("{number:>3} | {line}")),
        each_line(text, |number, line| format!("{number}\n{line}")),
        each_line(text, |_, line| format!("{line}\n|\n|")),
        each_line(text, |_, line| format!("> > {line}")),
        each_line(text, |_, line| line.replace("  ", "\u{a0} ")),
        each_line(text, |_, line| line.replace(' ', "\u{a0}")),
        format!("```\n{}```", each_line(text, |number, line| format!("{number}. {line}"))).replace('\n', "\r\n"),
    ]
}

fn meaning(analysis: &Analysis) -> serde_json::Value {
    let mut report = report(analysis, Secrets::Revealed);
    report["diagnostics"].take();
    report
}

fn first_message(text: &str) -> String {
    Analysis::of_text(text, &[]).diagnostics.remove(0).message
}

#[test]
fn clutter_changes_nothing_but_is_announced() {
    for text in [HOT, CFN, JSON] {
        let clean = Analysis::of_text(text, &[]);
        assert!(!clean.diagnostics.iter().any(tells_of_reading));
        for pasted in pasted_forms(text) {
            let analysis = Analysis::of_text(&pasted, &[]);
            assert_eq!(meaning(&analysis), meaning(&clean), "{pasted}");
            assert_eq!(analysis.diagnostics.iter().find_map(clean_up).map(|(_, text)| text), Some(text), "{pasted}");
            for (name, resource) in &analysis.root.unwrap().template.resources {
                assert_eq!(pasted[resource.declaration.name_span.range()].trim_matches('"'), &**name);
            }
        }
    }
}

#[test]
fn indentation_is_removed_only_where_it_breaks_the_file() {
    let indented = each_line(HOT, |_, line| format!("    {line}"));
    assert!(!Analysis::of_text(&indented, &[]).diagnostics.iter().any(tells_of_reading));
    let analysis = Analysis::of_text(indented.trim_start(), &[]);
    assert_eq!(analysis.diagnostics.iter().find_map(clean_up), Some(("extra indentation", HOT)));
}

#[test]
fn a_mistake_is_not_taken_for_clutter() {
    for broken in [
        format!("descripton: typo\n{HOT}"),
        format!("{HOT}condi"),
        format!("resorces:\n  a: [\n{HOT}"),
        format!("{{% set name = 'web' %}}\n{HOT}"),
        HOT.replace("  port:", "port:"),
    ] {
        let analysis = Analysis::of_text(&broken, &[]);
        assert!(analysis.has_errors() && !analysis.diagnostics.iter().any(tells_of_reading), "{broken}");
    }
}

#[test]
fn problems_and_secrets_have_their_places_in_the_pasted_text() {
    let pasted =
        each_line(&HOT.replace("get_resource: port", "get_resource: prot"), |number, line| format!("{number} {line}"));
    let analysis = Analysis::of_text(&pasted, &[]);
    assert_eq!(&pasted[analysis.diagnostics[0].span.range()], "prot");
    assert_eq!(
        analysis.secrets.blank(analysis.files.iter().next().unwrap()).text(),
        pasted.replace("hunter2", "******")
    );
}

#[test]
fn a_pasted_environment_is_read_too() {
    let mut forms = pasted_forms("parameter_defaults:\n  public: false\n  other:\n    - 1\n");
    // These two are valid YAML, with another meaning.
    forms.extend(
        ["parameter_defaults:\n  public:\u{a0}false", "parameters:\n  public: false\n  password:\u{a0}'a: b'"]
            .map(String::from),
    );
    for pasted in forms {
        let mut analyzer = Analyzer::default();
        analyzer.files.set("main.yaml", HOT);
        analyzer.files.set("env.yaml", &pasted);
        let request = Request { root: "main.yaml".into(), environments: vec!["env.yaml".into()], ..Request::default() };
        assert_eq!(meaning(&analyzer.analyze(&request))["conditions"]["is_public"], false, "{pasted}");
    }
}

/// Names, types, edges and the parameters read.
fn outline(text: &str) -> Vec<String> {
    let analysis = Analysis::of_text(text, &[]);
    let root = analysis.root.as_ref().unwrap();
    let (template, graph) = (&root.template, analysis.graph(root));
    let names = template.items().map(|item| template.declaration(item).name.to_string());
    let types = template.resources.values().enumerate().map(|(index, resource)| {
        format!("{} {:?} {}", resource.type_name, root.reads(index), resource.condition().is_some())
    });
    let mut edges: Vec<_> =
        graph.edges.iter().map(|edge| format!("{} {}", edge.prerequisite, edge.dependent)).collect();
    edges.sort();
    names.chain(types).chain(edges).collect()
}

#[test]
fn recovers_an_outline_without_values() {
    for text in [HOT, CFN] {
        let collapsed =
            each_line(text, |_, line| format!("{}{}", if line.starts_with(' ') { " " } else { "" }, line.trim()));
        for pasted in [flat(text), collapsed, format!("Title\n1\n2\n3\n{}|\n", flat(text)).replace('\n', "\n\n")] {
            assert_eq!(outline(&pasted), outline(text), "{pasted}");
            let analysis = Analysis::of_text(&pasted, &[]);
            assert!(
                analysis.diagnostics.iter().all(tells_of_reading) && first_message(&pasted).contains("indentation")
            );
            assert_eq!(
                analysis.secrets.blank(analysis.files.iter().next().unwrap()).text(),
                pasted.replace("hunter2", "******")
            );
            let root = analysis.root.as_ref().unwrap();
            assert!(root.template.is_outline && root.parameters.iter().all(|state| state.value.is_unknown()));
            assert!(root.conditions.iter().all(|state| state.value.decided().is_none()));
            assert!(!meaning(&analysis).to_string().contains("hunter2"));
        }
    }
}

#[test]
fn names_what_is_no_template() {
    for (text, kind) in [
        ("parameter_defaults:\n  a: 1\n", "an environment"),
        ("parameters:\n  a: 1\n", "an environment"),
        (
            "```\nresource_registry:\n  My::Type: a.yaml\n  resources:\n    a: {hooks: pre-create}\n```",
            "an environment",
        ),
        ("[{\"ParameterKey\": \"a\", \"ParameterValue\": \"1\"}]", "a parameter file"),
        ("apiVersion: v1\nkind: Pod\n---\napiVersion: v1\nkind: Service\n", "Kubernetes"),
        ("apiVersion: v1\nkind: Kustomization\nresources:\n- a.yaml\n", "Kubernetes"),
        ("# Servers\nresource \"openstack_compute_instance_v2\" \"web\" {\n  name = \"web\"\n}\n", "Terraform"),
        ("{\n  \"contentVersion\": \"1.0.0.0\",\n  \"resources\": []\n}", "Azure"),
        ("- hosts: all\n  tasks:\n    - ping:\n", "Ansible"),
        ("<!DOCTYPE html>\n<p>heat_template_version: pike</p>", "a web page"),
        (&HOT.replace('\n', " "), "line breaks"),
    ] {
        assert!(first_message(text).contains(kind), "{text}: {}", first_message(text));
    }
}

const DIFF: &str = "Subject: Add a volume

diff --git a/roles/web.yaml b/roles/web.yaml
--- a/roles/web.yaml
+++ b/roles/web.yaml
@@ -19,6 +19,10 @@ conditions:
   is_private: {not: is_public}
 resources:
+  volume:
+    type: OS::Cinder::Volume
+    properties:
+      size: 1
   port:
     type: OS::Neutron::Port
     properties:
-      network: private
+      network: public
@@ -44,10 +48,4 @@ resources:
           networks:
             - port:
                 get_resource: port
 outputs:
-  address:
-    description: Where it is
-    value:
-      get_attr:
-        - port
-        - fixed_ips";

fn patched() -> String {
    let text = HOT.replace(
        "resources:\n",
        "resources:\n  volume:\n    type: OS::Cinder::Volume\n    properties:\n      size: 1\n",
    );
    text[..text.find("  address:").unwrap()].replace("network: private", "network: public")
}

fn apply(diff: &str, base: &str) -> Result<(String, bool), String> {
    let mut applied =
        Patch::read(diff).unwrap().apply("open.yaml", &|path| (path == "open.yaml").then(|| base.into()))?;
    Ok((applied.files.remove(0).1.unwrap(), applied.is_reversed))
}

#[test]
fn applies_a_diff_however_it_was_copied() {
    for diff in [
        DIFF.to_owned(),
        DIFF.replace('\n', "\r\n"),
        DIFF.replace("  ", "\u{a0} "),
        format!("```diff\n{DIFF}\n```\nThanks"),
        format!("{DIFF}\n-- \n2.43.0\n"),
        each_line(DIFF, |_, line| format!("    {line}")),
        DIFF[DIFF.find("@@").unwrap()..].into(),
    ] {
        assert_eq!(apply(&diff, HOT), Ok((patched(), false)), "{diff}");
    }
    assert_eq!(apply(DIFF, &format!("# One\n# Two\n{HOT}")), Ok((format!("# One\n# Two\n{}", patched()), false)));
    assert_eq!(apply(DIFF, &patched()), Ok((HOT.into(), true)));
}

#[test]
fn says_why_a_diff_does_not_apply() {
    assert!(apply(DIFF, &HOT.replace("Where", "What")).unwrap_err().contains("hunk 2 (near line 44)"));
    assert!(apply(&DIFF[..DIFF.len() - 40], HOT).unwrap_err().contains("fewer lines"));
    assert!(
        apply(
            &flat(DIFF).replace("+      ", "+ ").replace("+    ", "+ ").replace("+  ", "+ ").replace("-  ", "-"),
            HOT
        )
        .is_err()
    );
}

#[test]
fn places_the_files_of_a_diff_in_the_workspace() {
    let diff = "--- a/heat/main.yaml\n+++ b/heat/main.yaml\n@@ -1 +1 @@\n-a\n+b\n--- /dev/null\n+++ b/heat/new/c.yaml\n@@ -0,0 +1 @@\n+c\n\
        --- a/README\n+++ b/README\n@@ -1 +1 @@\n-d\n+e\n--- a/heat/old.yaml\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n";
    let held = |path: &str| ["x/main.yaml", "x/old.yaml"].contains(&path).then(|| "a\n".into());
    let applied = Patch::read(diff).unwrap().apply("x/main.yaml", &held).unwrap();
    let files = [("x/main.yaml", Some("b\n")), ("x/new/c.yaml", Some("c\n")), ("x/old.yaml", None)];
    assert_eq!(applied.files, files.map(|(path, text)| (path.into(), text.map(String::from))));
    assert_eq!(applied.skipped, ["README"]);
}

#[test]
fn follows_a_series_of_commits_and_a_rename() {
    let step = |from, to| format!("--- a/main.yaml\n+++ b/main.yaml\n@@ -1 +1 @@\n-{from}\n+{to}\n");
    let diff =
        step("a", "b") + "diff --git a/x.yaml b/y.yaml\nrename from x.yaml\nrename to y.yaml\n" + &step("b", "c");
    let held = |path: &str| ["main.yaml", "x.yaml"].contains(&path).then(|| "a\n".into());
    let files = [("main.yaml", "c\n"), ("x.yaml", "a\n"), ("y.yaml", "a\n")];
    let applied = Patch::read(&diff).unwrap().apply("main.yaml", &held).unwrap();
    assert_eq!(applied.files, files.map(|(path, text)| (path.into(), Some(text.into()))));
}

#[test]
fn lists_what_a_diff_shows() {
    let messages = |text: &str| {
        Vec::from_iter(Analysis::of_text(text, &[]).diagnostics.into_iter().map(|problem| problem.message))
    };
    assert_eq!(
        messages(DIFF),
        [
            "This is a diff, not a template",
            "The diff adds 1 resource: `volume`",
            "The diff touches 1 resource: `port`",
            "The diff removes 1 output: `address`"
        ]
    );
    let damaged = messages(
        "resources:\n+ volume:\n+ type: OS::Cinder::Volume\n+ properties:\n+ size: 1\nport:\n- type: A::B\n+ type: A::C\n",
    );
    assert!(damaged[0].contains("lost its indentation") && damaged[0].contains("no hunk headers"));
    assert_eq!(damaged[1..], ["The diff adds 1 resource: `volume`"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mangled_text_keeps_every_place_inside_the_file(form in 0..21usize, edits in prop::collection::vec((any::<prop::sample::Index>(), 0..40usize, "[\n :{}#\u{a0}é\"1+>-]{0,3}"), 0..6)) {
        let forms = [pasted_forms(HOT), vec![flat(HOT), flat(CFN), DIFF.into(), flat(DIFF), pasted_forms(JSON).remove(1)]];
        let mut text = forms.concat().remove(form);
        for (place, length, insert) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &insert);
        }
        for problem in Analysis::of_text(&text, &[]).diagnostics {
            prop_assert!(text.get(problem.span.range()).is_some());
        }
        if let Some(patch) = Patch::read(&text) {
            drop(patch.apply("a", &|_| Some(HOT.into())));
        }
    }
}

#[test]
fn a_diff_leaves_the_endings_of_other_lines_alone() {
    let patch = Patch::read("--- a/f.yaml\n+++ b/f.yaml\n@@ -1,3 +1,3 @@\n a: 1\n b: 2\n-c: 3\n+c: 4\n").unwrap();
    let applied = patch.apply("f.yaml", &|_| Some("a: 1\r\nb: 2\nc: 3\r\nd: 5\n".into())).unwrap();
    assert_eq!(applied.files[0].1.as_deref(), Some("a: 1\r\nb: 2\nc: 4\r\nd: 5\n"));
    let applied = patch.apply("f.yaml", &|_| Some("a: 1\nb: 2\r\nc: 3\r\nd: 5\n".into())).unwrap();
    assert_eq!(applied.files[0].1.as_deref(), Some("a: 1\nb: 2\r\nc: 4\r\nd: 5\n"));
}
