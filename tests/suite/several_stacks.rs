//! Stacks that exports and imports join, in the page's service and on the command line.

use std::rc::Rc;

use heatscope::analysis::Request;
use heatscope::export::report::report;
use heatscope::internals::{Redacted, Row, Snapshot, Subject, details};
use heatscope::scene::{Composer, Focus, Pane, Scene, View, ViewOptions};
use heatscope::service::assist::GetHover;
use heatscope::service::baseline::Baseline;
use heatscope::service::changes::GetMarkdown;
use heatscope::service::navigation::Cursor;
use heatscope::service::overview::GetOverview;
use heatscope::service::{Query, Service};
use heatscope::value::Secrets;
use heatscope::{Kind, Selection};
use serde_json::{Value as Json, json};

use crate::command_line::run;

const NETWORK: &str = "Parameters:
  Range: {Type: String, Default: 10.0.0.0/16}
  Key: {Type: String, NoEcho: true, Default: swordfish42}
Resources:
  Vpc: {Type: Custom::Vpc}
Outputs:
  Id: {Value: !Ref Vpc, Export: {Name: !Sub '${AWS::StackName}-Id'}}
  Range: {Value: !Ref Range, Export: {Name: !Sub '${AWS::StackName}-Range'}}
  Key: {Value: !Sub 'key=${Key}', Export: {Name: !Sub '${AWS::StackName}-Key'}}
  Zones: {Value: 2, Export: {Name: !Sub '${AWS::StackName}-Zones'}}
";
const APP: &str = "Parameters:
  NetStack: {Type: String}
Resources:
  Server:
    Type: Custom::Server
    Properties:
      Id: {Fn::ImportValue: !Sub '${NetStack}-Id'}
      Range: {Fn::ImportValue: !Sub '${NetStack}-Range'}
      Key: {Fn::ImportValue: !Sub '${NetStack}-Key'}
      Zones: {Fn::ImportValue: !Sub '${NetStack}-Zones'}
";

/// A template that imports these literal names, and exports those.
fn literal(imports: &[&str], exports: &[&str]) -> String {
    let mut text = String::from("Resources:\n  Own: {Type: Custom::Thing}\n");
    for (index, name) in imports.iter().enumerate() {
        text += &format!("  User{index}: {{Type: Custom::Thing, Properties: {{In: !ImportValue '{name}'}}}}\n");
    }
    text += "Outputs:\n  Own: {Value: !Ref Own}\n";
    for (index, name) in exports.iter().enumerate() {
        text += &format!("  Out{index}: {{Value: one, Export: {{Name: '{name}'}}}}\n");
    }
    text
}

/// The first file is the root, and `net_stack` the value of its `NetStack`.
fn open(files: &[(&str, &str)], net_stack: Option<&str>) -> Service {
    let values = net_stack.map(|value| ("NetStack".to_owned(), value.to_owned())).into_iter().collect();
    let request = Request { root: files[0].0.into(), values, ..Request::default() };
    let mut service = Service::default();
    service.update(
        true,
        files.iter().map(|(path, text)| ((*path).into(), Some((*text).into()))).collect(),
        Some(request),
    );
    service
}

fn properties(service: &Service) -> Json {
    report(&service.current(), Secrets::Masked)["resources"]["Server"]["properties"].take()
}

fn warnings(service: &Service) -> Vec<String> {
    let analysis = service.current();
    let own =
        analysis.diagnostics.iter().filter(|problem| matches!(problem.code.name, "missing-export" | "import-cycle"));
    own.map(|problem| problem.message.clone()).collect()
}

fn scene(service: &Service, view: View) -> Rc<Scene> {
    Composer::default().scene(&service.current(), &ViewOptions { view, ..ViewOptions::default() }, Pane::default())
}

fn badge(service: &Service) -> Option<String> {
    Some(scene(service, View::Dependencies).node("import:NetStack").unwrap().card.badge.clone()?.text)
}

#[test]
fn a_lone_template_has_one_card_for_each_stack_and_no_warning() {
    let mut service = open(&[("app.yaml", APP)], None);
    let scene = scene(&service, View::Dependencies);
    assert!(scene.nodes.len() == 2 && scene.edge("import:NetStack", "Server").is_some());
    assert!(badge(&service).is_none() && warnings(&service).is_empty());
    assert_eq!(report(&service.current(), Secrets::Masked)["resources"]["Server"]["depends_on"], json!([]));
    assert!(!GetOverview(Vec::new()).answer(&mut service).has_joined_stacks);
}

#[test]
fn a_trace_goes_on_in_the_exporter_if_there_is_only_one() {
    let trace = |files: &[(&str, &str)]| {
        let focus = Some(Focus::Named("Server".into()));
        let options = ViewOptions { view: View::Parameters, focus, ..ViewOptions::default() };
        Composer::default().scene(&open(files, None).current(), &options, Pane::default())
    };
    let joined = trace(&[("app.yaml", APP), ("net.yaml", NETWORK)]);
    assert!(joined.node("net/Vpc@id").is_some_and(|node| node.card.subject.is_none()));
    assert!(joined.node("net/Key").is_some() && !format!("{joined:?}").contains("swordfish42"));
    let ambiguous = trace(&[("app.yaml", APP), ("net.yaml", NETWORK), ("other.yaml", NETWORK)]);
    assert!(ambiguous.node("net/Vpc@id").is_none());
}

#[test]
fn a_value_crosses_no_surer_than_it_is() {
    let files = [("app.yaml", APP), ("net.yaml", NETWORK)];
    let inferred = open(&files, None);
    assert_eq!(badge(&inferred).unwrap(), "inferred: net");
    assert_eq!(properties(&inferred)["Zones"], json!({"$unknown": "‹2 from net, inferred›"}));
    let expected = json!({
        "Id": {"$unknown": "‹Vpc from net›"},
        "Range": {"$unknown": "‹10.0.0.0/16 from net, with its defaults›"},
        "Key": {"$unknown": "‹key=****** from net, with its defaults›"},
        "Zones": "2",
    });
    assert_eq!(properties(&open(&files, Some("prod-net"))), expected);
}

#[test]
fn an_edit_of_the_exporter_reaches_the_importer() {
    let mut service = open(&[("app.yaml", APP), ("net.yaml", NETWORK)], Some("net"));
    service.update(false, vec![("net.yaml".into(), Some(NETWORK.replace("Value: 2", "Value: 3").into()))], None);
    assert_eq!(properties(&service)["Zones"], "3");
    service.update(false, vec![("net.yaml".into(), None)], None);
    assert_eq!(properties(&service), properties(&open(&[("app.yaml", APP)], Some("net"))));
}

#[test]
fn only_a_value_chooses_between_candidates() {
    let files =
        [("app.yaml", APP), ("net-small.yaml", NETWORK), ("net-large.yaml", NETWORK), ("net-large-old.yaml", NETWORK)];
    for (value, expected) in [
        (None, "3 candidates"),
        (Some("prod-net"), "3 candidates"),
        (Some("net-small"), "net-small"),
        (Some("prod-net-large"), "net-large"),
        (Some("NetLargeOld-eu"), "net-large-old"),
    ] {
        assert_eq!(badge(&open(&files, value)).unwrap(), expected, "{value:?}");
    }
    assert_eq!(properties(&open(&files, None))["Zones"], properties(&open(&files[..1], None))["Zones"]);
}

#[test]
fn warns_of_an_import_that_its_stack_lacks() {
    let lacking = NETWORK.replace("-Zones", "-Zone");
    let files = [("app.yaml", APP), ("net.yaml", &*lacking)];
    assert_eq!(warnings(&open(&files, Some("net"))), ["`net` does not export `net-Zones`"]);
    let inferred = "`net`, which `NetStack` is inferred to mean, does not export `‹NetStack›-Zones`";
    assert_eq!(warnings(&open(&files, None)), [inferred]);
    let importer = literal(&["Net:A", "Net:B"], &[]);
    assert_eq!(warnings(&open(&[("a.yaml", &importer), ("Net.yaml", &literal(&[], &["Net:A"]))], None)).len(), 1);
}

#[test]
fn does_not_warn_of_what_may_be_exported_elsewhere() {
    let off = APP
        .replace("Zones: {Fn::ImportValue: !Sub '${NetStack}-Zones'}", "Zones: !If [Never, !ImportValue net-More, 1]")
        + "Conditions: {Never: !Equals [1, 2]}";
    let under_macro = format!("Transform: Mine\n{}", NETWORK.replace("-Zones", "-Zone"));
    let one_of_four = "Resources: {}\nOutputs: {Id: {Value: a, Export: {Name: !Sub '${AWS::StackName}-Id'}}}";
    for (importer, exporter) in [
        (&*off, NETWORK),
        (APP, &*under_macro),
        (APP, one_of_four),
        (&*literal(&["prod-A", "prod-B"], &[]), &*literal(&[], &["prod-A"])),
    ] {
        assert_eq!(warnings(&open(&[("app.yaml", importer), ("net.yaml", exporter)], None)), [""; 0], "{exporter}");
    }
}

#[test]
fn details_hover_and_definition_lead_to_the_output() {
    fn find<'r>(rows: &'r [Row], label: &str) -> Option<&'r Row> {
        rows.iter().find_map(|row| if row.label == label { Some(row) } else { find(&row.children, label) })
    }
    let mut service = open(&[("app.yaml", APP), ("net.yaml", NETWORK)], Some("net"));
    let analysis = service.current();
    let sections = details(&analysis, &Subject::Item(Selection::new(Kind::Import, "NetStack")), &[]).unwrap().sections;
    let row = find(&sections, "output Range of net").unwrap();
    assert_eq!((&*row.value, &*row.note, &row.link), ("\"10.0.0.0/16\"", "with its defaults", &None));
    assert!(!format!("{sections:?}").contains("swordfish"));

    let app = analysis.files.find("app.yaml").unwrap();
    let offset = APP.find("-Key").unwrap() as u32 + 2;
    let cursor = Cursor { path: "app.yaml".into(), position: app.text_position(offset), near: Vec::new() };
    let hover = GetHover(cursor).answer(&mut service).unwrap();
    assert_eq!((&*hover.facts[1].label, &*hover.facts[1].value), ("Key of net", "key=****** (with its defaults)"));
    let places = heatscope::internals::Caret::new(&analysis, app.id, offset, None).unwrap().definitions();
    assert_eq!(places[0].start as usize, NETWORK.find("Key: {Value").unwrap());
}

#[test]
fn the_overview_numbers_stacks_in_deployment_order() {
    let texts = [literal(&["a", "b"], &[]), literal(&["a", "elsewhere"], &["b"]), literal(&[], &["a"])];
    let mut service = open(&[("last.yaml", &texts[0]), ("middle.yaml", &texts[1]), ("first.yaml", &texts[2])], None);
    assert!(GetOverview(Vec::new()).answer(&mut service).has_joined_stacks);
    let scene = scene(&service, View::Stacks);
    assert_eq!(["first", "middle", "last"].map(|id| scene.node(id).unwrap().card.wave), [Some(1), Some(2), Some(3)]);
    assert!(scene.edges.len() == 4 && scene.edge("import:elsewhere", "middle").is_some());
}

#[test]
fn many_stacks_in_one_place_share_a_card() {
    let paths = Vec::from_iter((0..100).map(|index| format!("app{index}.yaml")));
    let mut files = Vec::from_iter(paths.iter().map(|path| (&**path, APP)));
    files.push(("net.yaml", NETWORK));
    let scene = scene(&open(&files, None), View::Stacks);
    assert_eq!((scene.nodes.len(), scene.edges.len(), scene.nodes[0].card.members().len()), (2, 1, 100));
}

#[test]
fn a_summary_keeps_a_line_that_only_one_candidate_implies() {
    let texts = [
        literal(&["base", "zone"], &[]),
        literal(&[], &["base"]),
        literal(&["base"], &["zone"]),
        literal(&[], &["zone"]),
    ];
    let mut files = Vec::from_iter(
        ["app.yaml", "net.yaml", "private.yaml", "public.yaml"].into_iter().zip(texts.iter().map(|text| &**text)),
    );
    let others = Vec::from_iter((0..10).map(|index| format!("other{index}.yaml")));
    files.extend(others.iter().map(|path| (&**path, APP)));
    let scene = scene(&open(&files, None), View::Stacks);
    assert!(scene.has_summary && scene.edge("net", "app").is_some());
    assert!(scene.edge("one of private, public", "app").is_some());
}

#[test]
fn a_circle_ends_with_a_message() {
    let [one, two] = [literal(&["b"], &["a"]), literal(&["a"], &["b"])];
    let service = open(&[("one.yaml", &one), ("two.yaml", &two)], None);
    assert_eq!(warnings(&service), ["Stacks import in a circle: `one` imports from `two`, which imports from `one`"]);
    let (status, output, message) = run(&[("one.yaml", one.as_bytes()), ("two.yaml", two.as_bytes())], "graph .", "");
    assert!(
        status == 0 && output.contains("in a cycle") && message.contains("so they have no order: one, two"),
        "{message}"
    );
}

fn review(old: &[(&str, &str)], new: &[(&str, &str)]) -> String {
    let mut service = open(new, None);
    let files = Rc::new(old.iter().map(|(path, text)| ((*path).into(), (*text).into())).collect());
    let request = Request { root: old[0].0.into(), ..Request::default() };
    service.set_baseline(Some(Rc::new(Baseline { label: String::new(), files, request, same_values: true })));
    GetMarkdown.answer(&mut service).unwrap()
}

#[test]
fn a_comparison_warns_of_a_change_to_an_export_in_use() {
    let old = literal(&[], &["used", "spare"]);
    let user = literal(&["used"], &[]);
    let compared = |new: &str| review(&[("net.yaml", &old)], &[("net.yaml", new), ("app.yaml", &user)]);
    for (new, reason) in [
        (old.replace("'used'", "'renamed'"), "remove or rename"),
        (literal(&[], &[]), "remove or rename"),
        (old.replacen("one", "two", 1), "change the value"),
    ] {
        let text = compared(&new);
        assert!(
            text.contains("is refused for 1 change") && text.contains("imported by app") && text.contains(reason),
            "{text}"
        );
    }
    for harmless in [old.replace("'spare'", "'other'"), old.replace("Out0", "Renamed")] {
        assert!(!compared(&harmless).contains("refuse"), "{harmless}");
    }
    // The importer must be deployed first.
    let text = review(
        &[("net.yaml", &old), ("app.yaml", &user)],
        &[("net.yaml", &literal(&[], &[])), ("app.yaml", &literal(&[], &[]))],
    );
    assert!(text.contains("may be refused"), "{text}");
}

#[test]
fn a_comparison_of_the_importer_sees_the_exporter_change_and_nothing_else() {
    let changed = NETWORK.replace("Value: 2", "Value: 3");
    let text = review(&[("app.yaml", APP), ("net.yaml", NETWORK)], &[("app.yaml", APP), ("net.yaml", &changed)]);
    assert!(text.contains("export-in-use") && text.contains("net.yaml:10"), "{text}");
    let text = review(&[("app.yaml", APP)], &[("app.yaml", APP), ("net.yaml", NETWORK)]);
    assert!(text.contains("No change in meaning"), "{text}");
}

#[test]
fn the_command_line_joins_only_what_it_is_given() {
    let lacking = NETWORK.replace("-Zones", "-Zone");
    let files = [("s/app.yaml", APP.as_bytes()), ("s/net.yaml", lacking.as_bytes()), ("old.yaml", NETWORK.as_bytes())];
    let output = |arguments: &str| run(&files, arguments, "").1;
    assert!(!output("check s/app.yaml").contains("missing-export"));
    for arguments in ["check s", "check s/app.yaml s/net.yaml", "check s/app.yaml --with s"] {
        assert!(output(arguments).contains("Did you mean `Zone`?"), "{arguments}");
    }
    assert!(!output("check s/app.yaml --with . --parameter NetStack=net").contains("Did you mean"));
    assert!(output("diff old.yaml s/net.yaml --with .").contains("may be imported by app"));
    assert!(output("graph s --format mermaid").contains("-.->|inferred|"));
    assert!(
        output("graph s/net.yaml s/app.yaml --format dot --parameter NetStack=net").contains("\"net\" -> \"app\";")
    );
    for arguments in ["graph s --view conditions", "graph s --parameter Other=1", "report s/app.yaml --with gone.yaml"]
    {
        assert_eq!(run(&files, arguments, "").0, 2, "{arguments}");
    }
}

#[test]
fn replacing_an_exported_resource_may_be_refused() {
    let old = "Resources: {Queue: {Type: AWS::SQS::Queue, Properties: {QueueName: a}}}
Outputs: {Url: {Value: !Ref Queue, Export: {Name: url}}}";
    let new = old.replace("QueueName: a", "QueueName: b");
    let user = literal(&["url"], &[]);
    let files = [("old/net.yaml", old), ("old/app.yaml", &user), ("new/net.yaml", &new), ("new/app.yaml", &user)];
    let (_, output, _) = run(&files.map(|(path, text)| (path, text.as_bytes())), "diff old new --root net.yaml", "");
    assert!(output.contains("update may be refused: Url") && output.contains("imported by app"), "{output}");
}

#[test]
fn a_nested_template_takes_part_through_its_parent() {
    let parent = |child: &str| {
        format!("Resources: {{Inner: {{Type: AWS::CloudFormation::Stack, Properties: {{TemplateURL: {child}}}}}}}")
    };
    let texts = [parent("user.yaml"), literal(&["a"], &[]), parent("giver.yaml"), literal(&[], &["a"])];
    let paths = ["app.yaml", "user.yaml", "net.yaml", "giver.yaml"];
    let service = open(&Vec::from_iter(paths.into_iter().zip(texts.iter().map(|text| &**text))), None);
    let scene = scene(&service, View::Stacks);
    assert!(scene.nodes.len() == 2 && scene.edge("net", "app").is_some());
    let report = report(&service.current(), Secrets::Masked);
    assert_eq!(report["resources"]["Inner"]["stack"]["resources"]["User0"]["properties"]["In"], "one");
}

#[test]
fn a_link_holds_the_exporter_without_its_secrets() {
    let files = [("app.yaml", APP), ("net.yaml", NETWORK), ("other.yaml", &*literal(&[], &["other"]))];
    let service = open(&files, None);
    let files = files.iter().map(|(path, text)| ((*path).into(), (*text).into())).collect();
    let snapshot = Snapshot { files, request: service.request().clone(), ..Snapshot::default() };
    let shared = Redacted::new(snapshot, &service.current(), &Default::default());
    assert_eq!(shared.contents.files, ["app.yaml".into(), "net.yaml".into()]);
    assert!(!shared.snapshot().files["net.yaml"].contains("swordfish"));
}
