use std::rc::Rc;

use serde_json::json;

use super::*;
use crate::analysis::{Analyzer, Request};
use crate::catalog::Catalog;
use crate::scene::{Composer, ViewOptions};

const SITE: &str = "heat_template_version: 2017-09-01
description: A small site
parameters:
  size: {type: number, default: 1}
  key: {type: string, default: ops}
  password: {type: string, hidden: true, default: hunter2}
  with_volume: {type: boolean, default: false}
conditions:
  has_volume: {get_param: with_volume}
resources:
  net: {type: OS::Neutron::Net, properties: {name: site}}
  port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}
  server:
    type: OS::Nova::Server
    depends_on: [net, port]
    properties:
      flavor: small
      image: debian
      key_name: {get_param: key}
      admin_pass: {get_param: password}
      metadata:
        map_merge: [{a: {get_attr: [port, name]}, b: {get_attr: [net, name]}}, {get_attr: [net, show]}, {size: {get_param: size}}]
  volume:
    type: OS::Cinder::Volume
    condition: has_volume
    depends_on: server
    properties: {size: 10}
outputs:
  ip: {value: {get_attr: [server, first_address]}}
";

fn analyze(files: &[(&str, &str)], values: &[(&str, &str)]) -> Analysis {
    thread_local!(static CATALOG: Rc<Catalog> = Rc::new(Catalog::built_in()));
    let mut analyzer = Analyzer::default();
    analyzer.finds_dormant = true;
    analyzer.catalog = Some(CATALOG.with(Rc::clone));
    for (path, text) in files {
        analyzer.files.set(path, text);
    }
    let values = values.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
    analyzer.analyze(&Request { root: files[0].0.into(), values, ..Request::default() })
}

fn of(text: &str) -> Analysis {
    analyze(&[("main.yaml", text)], &[])
}

fn compare(old: &Analysis, new: &Analysis) -> Comparison {
    Comparer::default().compare(old, new)
}

/// The causes and their consequences.
fn lines(old: &Analysis, new: &Analysis) -> Vec<String> {
    let Comparison { review, dialect, .. } = compare(old, new);
    let text = text(&Comparison { review, dialect, ..Comparison::default() }, ["a", "b"], Style::Full);
    let is_listed = |line: &&str| line.starts_with(' ') && !line.contains("leads to");
    text.lines().filter(is_listed).map(|line| line.trim().to_owned()).collect()
}

fn edited(from: &str, to: &str) -> Vec<String> {
    assert!(SITE.contains(from));
    lines(&of(SITE), &of(&SITE.replace(from, to)))
}

#[test]
fn spelling_and_the_order_of_keys_are_no_change() {
    fn reversed(value: serde_json::Value) -> serde_json::Value {
        match value {
            serde_json::Value::Object(map) => map.into_iter().rev().map(|(key, item)| (key, reversed(item))).collect(),
            serde_json::Value::Array(items) => items.into_iter().map(reversed).collect(),
            other => other,
        }
    }
    let respelt = SITE
        .replace("2017-09-01", "pike")
        .replace("A small site", ">\n  A small\n  site")
        .replace("default: 1}", "default: '1', hidden: false}")
        .replace("[net, port]", "[port, net]")
        .replace("depends_on: server", "depends_on: [server]\n    metadata: {}")
        .replace("{get_param: key}", "{get_param: [key]}");
    let as_json = reversed(serde_yaml::from_str(&respelt).unwrap()).to_string();
    assert_eq!(compare(&of(SITE), &of(&as_json)), Comparison::default());
}

#[test]
fn a_new_default_is_followed_to_what_it_replaces() {
    assert_eq!(
        edited("default: ops", "default: dev"),
        [
            "~ parameter key",
            r#"default: "ops" → "dev""#,
            "~ server (OS::Nova::Server) [replaced]",
            r#"properties.key_name: "ops" → "dev" (evaluated)"#,
        ]
    );
}

#[test]
fn only_a_value_that_changes_can_replace() {
    assert_eq!(
        edited("flavor: small", "flavor: small\n      name: web"),
        ["~ server (OS::Nova::Server)", r#"properties.name: added "web""#]
    );
    assert_eq!(
        edited("{get_param: key}", "ops")[1],
        r#"properties.key_name: {get_param: key} → "ops" (gives the same value)"#
    );
    let with_default = edited("flavor: small", "flavor: small\n      user_data_format: HEAT_CFNTOOLS");
    assert_eq!(with_default[0], "~ server (OS::Nova::Server)");
    assert_eq!(
        edited("{get_param: key}", "{get_attr: [net, name]}")[0],
        "~ server (OS::Nova::Server) [may be replaced]"
    );
}

#[test]
fn a_replacement_reaches_those_that_hold_the_id() {
    let found = edited("{name: site}", "{name: site, tenant_id: other}");
    assert_eq!(
        (&*found[0], &*found[2]),
        ("~ net (OS::Neutron::Net) [replaced]", "~ port (OS::Neutron::Port) [replaced]")
    );
    let changes = json(&compare(&of(SITE), &of(&SITE.replace("{name: site}", "{name: site, tenant_id: other}"))));
    assert_eq!(changes["details"][0]["also_replaces"], json!(["port"]));
}

#[test]
fn a_change_shows_even_where_the_result_is_unknown() {
    assert_eq!(edited("default: 1}", "default: 2}")[3], "properties.metadata: 1 → 2 (a value that it reads)");
}

#[test]
fn other_values_turn_things_on() {
    let [off, on] = ["false", "true"].map(|flag| analyze(&[("main.yaml", SITE)], &[("with_volume", flag)]));
    assert_eq!(
        lines(&off, &on),
        [
            "~ parameter with_volume",
            "value: false → true",
            "~ condition has_volume",
            "value: false → true (evaluated)",
            "~ volume (OS::Cinder::Volume) [created]",
            "enabled: false → true (evaluated)",
            "+ volume now waits for server"
        ]
    );
    assert_eq!(json(&compare(&on, &off))["edges"], json!({"added": [], "removed": [["volume", "server"]]}));
}

#[test]
fn tells_which_edges_change_the_order() {
    let chain = |c: &str| {
        of(&format!(
            "heat_template_version: pike\nresources:\n  a: {{type: A}}\n  b: {{type: A, depends_on: a}}\n  c: {{type: A, depends_on: [{c}]}}"
        ))
    };
    assert_eq!(lines(&chain("b"), &chain("a, b"))[2..], ["now waits for a (it did already, indirectly)"]);
    assert_eq!(lines(&chain("a, b"), &chain("a"))[2..], ["no longer waits for b", "moves from wave 3 to wave 2"]);
}

#[test]
fn a_changed_secret_is_reported_and_never_shown() {
    let open = SITE.replace("hidden: true, default: hunter2", "default: swordfish");
    for new in [SITE.replace("hunter2", "swordfish"), open] {
        for [old, new] in [[SITE, &new], [&new, SITE]] {
            let found = json(&compare(&of(old), &of(new)));
            assert_eq!(
                (&found["parameters"]["changed"], &found["resources"]["changed"]),
                (&json!(["password"]), &json!(["server"]))
            );
            assert!(!found.to_string().contains("hunter2") && !found.to_string().contains("swordfish"), "{found}");
        }
    }
}

const GROUP: &str = "heat_template_version: pike
resources:
  nodes:
    type: OS::Heat::ResourceGroup
    properties: {count: 2, resource_def: {type: node.yaml, properties: {token: hunter2}}}
";
const NODE: &str = "heat_template_version: pike
parameters:
  token: {type: string, hidden: true}
resources:
  config:
    type: OS::Heat::SoftwareConfig
    properties:
      config: |
        one
        two
      group: script
";

#[test]
fn goes_through_nested_stacks_and_lists_like_instances_once() {
    let old = analyze(&[("main.yaml", GROUP), ("node.yaml", NODE)], &[]);
    let node = NODE.replace("one\n", "one\n        more\n") + "  run: {type: OS::Heat::None, depends_on: config}";
    let new = analyze(&[("b/main.yaml", &GROUP.replace("count: 2", "count: 4")), ("b/node.yaml", &node)], &[]);
    let found = json(&compare(&old, &new));
    assert_eq!(found["resources"]["added"], json!(["nodes/2", "nodes/3", "nodes/0/run", "nodes/1/run"]));
    assert_eq!(found["edges"]["added"][1], json!(["nodes/1/run", "nodes/1/config"]));
    let listed = lines(&old, &new);
    assert!(
        listed.contains(&"~ nodes/0/config, nodes/1/config (OS::Heat::SoftwareConfig) [replaced]".into()),
        "{listed:#?}"
    );
    assert!(listed.contains(&r#"properties.config, line 2: added "more""#.into()), "{listed:#?}");
}

#[test]
fn text_that_is_passed_to_a_hidden_parameter_is_masked() {
    let [old, new] = ["hunter2", "swordfish"]
        .map(|token| analyze(&[("main.yaml", &GROUP.replace("hunter2", token)), ("node.yaml", NODE)], &[]));
    let listed = lines(&old, &new).join("\n");
    assert!(
        listed.contains("token: changed") && !listed.contains("hunter2") && !listed.contains("swordfish"),
        "{listed}"
    );
}

#[test]
fn compares_aws_templates_in_either_notation() {
    let short = "Mappings: {Sizes: {dev: {days: 1}}}\nResources:\n  Queue: {Type: AWS::SQS::Queue}\n  Logs:\n    Type: AWS::Logs::LogGroup\n    Properties:\n      \
        LogGroupName: !Sub '/q/${Queue.QueueName}'\n      KmsKeyId: !GetAtt Queue.Arn\n      RetentionInDays: !FindInMap [Sizes, dev, days]\n";
    let long = r#"{"Resources": {"Logs": {"Properties": {"RetentionInDays": {"Fn::FindInMap": ["Sizes", "dev", "days"]},
        "KmsKeyId": {"Fn::GetAtt": ["Queue", "Arn"]}, "LogGroupName": {"Fn::Sub": "/q/${Queue.QueueName}"}}, "Type": "AWS::Logs::LogGroup"},
        "Queue": {"Type": "AWS::SQS::Queue"}}, "Mappings": {"Sizes": {"dev": {"days": "7"}}}}"#;
    assert_eq!(
        lines(&of(short), &of(long)),
        [
            "~ main.yaml",
            "Mappings.Sizes.dev.days: 1 → 7",
            "~ Logs (AWS::Logs::LogGroup)",
            "Properties.RetentionInDays: 1 → 7 (evaluated)",
        ]
    );
}

#[test]
fn template_text_stays_text_in_markdown() {
    let new = format!("{SITE}  \"``<b>@all | [x](y)\\n# \\e\": {{value: 1}}\n");
    let markdown = text(&compare(&of(SITE), &of(&new)), ["`a", "b"], Style::Markdown);
    assert!(markdown.starts_with("### Changes from `` `a `` to `b`\n"), "{markdown}");
    assert!(markdown.ends_with("- Added: output ``` ``<b>@all | [x](y)\u{fffd}# \u{fffd} ```\n"), "{markdown}");
}

#[test]
fn remembering_earlier_pairs_changes_no_result() {
    let (mut analyzer, mut comparer) = (Analyzer::default(), Comparer::default());
    analyzer.finds_dormant = true;
    let request = Request { root: "main.yaml".into(), ..Request::default() };
    let old = analyze(&[("main.yaml", GROUP), ("node.yaml", NODE)], &[]);
    analyzer.files = old.files.clone();
    for (path, text) in
        [("node.yaml", NODE.replace("two", "2")), ("main.yaml", GROUP.replace('2', "3")), ("node.yaml", NODE.into())]
    {
        analyzer.files.set(path, &text);
        let new = analyzer.analyze(&request);
        assert_eq!(comparer.compare(&old, &new), compare(&old, &new));
    }
}

#[test]
fn one_picture_holds_both_versions() {
    let template = |body: &str| {
        of(&format!("heat_template_version: pike\nresources:\n  a: {{type: A}}\n  same: {{type: A}}\n{body}"))
    };
    let old = template("  gone: {type: A, depends_on: a}\n  b: {type: A, depends_on: gone}");
    let new = template("  come: {type: A, depends_on: a}\n  b: {type: A, depends_on: come}");
    let mut options = ViewOptions::default();
    let mut drawn = |unchanged: bool| {
        options.filters.unchanged = unchanged;
        let scene = draft(&mut Composer::default(), [&old, &new], &compare(&old, &new), &options);
        let nodes = scene
            .nodes
            .iter()
            .map(|node| format!("{}{}", node.card.marks.first().map_or("", |mark| mark.sign()), node.id));
        let edges = scene.edges.iter().map(|edge| {
            format!(
                "{}{}>{}",
                edge.marks.first().map_or("", |mark| mark.sign()),
                scene.nodes[edge.from].id,
                scene.nodes[edge.to].id
            )
        });
        nodes.chain(edges).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(drawn(false), "a same +come ~b −gone +a>come +come>b −a>gone −gone>b");
    assert_eq!(drawn(true), "a +come ~b −gone +a>come +come>b −a>gone −gone>b");
}

#[test]
fn an_architecture_marks_things_by_their_parts_and_lines_as_they_are_drawn() {
    let template = |address: &str, last: &str| {
        let text = format!(
            "heat_template_version: rocky
resources:
  net: {{type: OS::Neutron::Net}}
  port: {{type: OS::Neutron::Port, properties: {{network: {{get_resource: net}}, fixed_ips: [{{ip_address: {address}}}]}}}}
  server: {{type: OS::Nova::Server, properties: {{networks: [{{port: {{get_resource: port}}}}]}}}}
  {last}: {{type: OS::Nova::Server, properties: {{networks: [{{network: {{get_resource: net}}}}]}}}}"
        );
        crate::analysis::Analysis::of_text(&text, &[])
    };
    let old = template("10.0.0.5", "gone");
    let new = template("10.0.0.6", "come");
    let options = ViewOptions { view: crate::scene::View::Architecture, ..ViewOptions::default() };
    let mut composer = Composer::default();
    let draft = draft(&mut composer, [&old, &new], &compare(&old, &new), &options);
    let scene = composer.arrange(draft, Default::default());
    for (id, change) in [("server", "changed"), ("come", "added"), ("gone", "removed")] {
        assert_eq!(scene.node(id).unwrap().card.marks[0].name(), change);
        assert_eq!(scene.edge(id, "net").unwrap().marks[0].name(), change);
    }
    assert_eq!(scene.node("net").unwrap().card.marks, []);
}
