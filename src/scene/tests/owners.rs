//! What SAM or the CDK generates folds into its owner.

use super::summary::{cards, lit, on_screen};
use super::*;
use crate::diagnostic::Severity;

/// Each line has a construct's path, its type, and the paths of what it waits for.
fn synthesized(lines: &str) -> Analysis {
    let id = |path: &str| path.replace('/', "") + "0A1B2C3D";
    let mut text = String::from("Resources:\n  CDKMetadata: {Type: AWS::CDK::Metadata}\n");
    for line in lines.trim().lines() {
        let words = Vec::from_iter(line.split_whitespace());
        let waits = Vec::from_iter(words[2..].iter().map(|path| id(path))).join(", ");
        text += &format!("  {}:\n    Type: AWS::{}\n    DependsOn: [{waits}]\n", id(words[0]), words[1]);
        text += &format!("    Metadata: {{aws:cdk:path: App/{}/Resource}}\n", words[0]);
    }
    Analysis::of_text(&text, &[])
}

const SERVICE: &str = "
    Table DynamoDB::Table
    Fn/Role IAM::Role
    Fn/Role/Policy IAM::Policy Fn/Role Table
    Fn Lambda::Function Fn/Role/Policy
    Fn/Invoke Lambda::Permission Fn Api
    Api ApiGatewayV2::Api
    Api/Target ApiGatewayV2::Integration Api Fn";

fn lines(scene: &Scene) -> Vec<String> {
    let name = |node: usize| scene.nodes[node].card.name();
    let mut lines = Vec::from_iter(scene.edges.iter().map(|edge| format!("{} → {}", name(edge.from), name(edge.to))));
    lines.sort();
    lines
}

#[test]
fn constructs_fold_at_any_size_and_draw_no_false_cycle() {
    let scene = on_screen(&synthesized(SERVICE), &ViewOptions::default());
    assert_eq!(cards(&scene), ["Table", "Fn (3 more)", "Api (1 more)"]);
    assert_eq!(lines(&scene), ["Fn → Api", "Table → Fn"]);
    assert_eq!(scene.node("Fn0A1B2C3D").unwrap().card.family, Family::Function);
    let said = "Summary: 6 resources in 2 folds, 1 return line left out, CDKMetadata left out";
    assert!(scene.has_summary && scene.folded.as_deref() == Some(said), "{:?}", scene.folded);

    let function = |index| format!("F{index} Lambda::Function F{index}/Role\nF{index}/Role IAM::Role\n");
    let large = on_screen(&synthesized(&String::from_iter((0..450).map(function))), &ViewOptions::default());
    assert_eq!(cards(&large).len(), 450);
}

#[test]
fn a_fold_opens_in_place_and_the_switch_shows_everything() {
    let analysis = synthesized(SERVICE);
    let mut options = ViewOptions::default();
    let fold = on_screen(&analysis, &options).node("Fn0A1B2C3D").unwrap().card.fold.clone().unwrap();
    options.filters.unfolded.push(fold.id);
    let opened = on_screen(&analysis, &options);
    assert_eq!(cards(&opened), ["Table", "Fn/Role", "Fn/Role/Policy", "Fn", "Fn/Invoke", "Api (1 more)"]);
    assert!(lines(&opened).contains(&"Api → Fn/Invoke".to_owned()));
    options.switch_summary();
    let everything = on_screen(&analysis, &options);
    assert!(cards(&everything).len() == 8 && everything.has_summary && everything.folded.is_none());
}

#[test]
fn errors_and_searches_show_through_and_a_cycle_stays_out() {
    let scene = on_screen(&synthesized(&SERVICE.replace("Fn/Role Table", "Fn/Role Gone")), &ViewOptions::default());
    assert_eq!(scene.node("Fn0A1B2C3D").unwrap().card.problem, Some(Severity::Error));
    for words in ["fn/role/pol", "FnRolePolicy0A1B"] {
        assert_eq!(lit(&scene, &Emphasis::of_search(&scene, words), Light::Match), ["Fn0A1B2C3D"]);
    }

    let cyclic = synthesized(&SERVICE.replace("Fn/Role Table", "Fn/Role Api/Target"));
    let scene = on_screen(&cyclic, &ViewOptions::default());
    assert_eq!(scene.edges.iter().filter(|edge| edge.in_cycle).count(), 3);
    assert!(cards(&scene).contains(&"Fn/Role/Policy".to_owned()) && cards(&scene).contains(&"Api/Target".to_owned()));
}

#[test]
fn either_name_finds_and_focuses_a_construct() {
    let analysis = synthesized(SERVICE);
    for name in ["Fn/Role", "FnRole0A1B2C3D"] {
        let best = search(&analysis, View::Dependencies, &[], name, 1).0.remove(0);
        assert_eq!([&best.title, &best.selection.name], ["Fn/Role", "FnRole0A1B2C3D"]);
        assert_eq!(draw(&analysis, focused(View::Dependencies, name)).focus.as_deref(), Some("Fn/Role"));
    }
}

#[test]
fn hiding_an_owner_hides_its_parts() {
    let mut options = ViewOptions::default();
    options.filters.resources.push("Fn0A1B2C3D".into());
    assert_eq!(cards(&on_screen(&synthesized(SERVICE), &options)), ["Table", "Api (1 more)"]);
}

#[test]
fn a_construct_that_only_groups_others_folds_when_there_are_many() {
    let teams = |number: usize| {
        let team = |index| format!("T{index}/Jobs SQS::Queue\nT{index}/Run Lambda::Function T{index}/Jobs\n");
        cards(&on_screen(&synthesized(&String::from_iter((0..number).map(team))), &ViewOptions::default()))
    };
    assert_eq!(teams(2), ["T0/Jobs", "T0/Run", "T1/Jobs", "T1/Run"]);
    assert_eq!(teams(12)[..2], ["T0 (1 more)", "T1 (1 more)"]);
}

#[test]
fn a_stack_of_one_construct_opens_on_its_parts() {
    let network = "Vpc EC2::VPC
        Vpc/Subnet1/Subnet EC2::Subnet Vpc
        Vpc/Subnet1/Nat EC2::NatGateway Vpc/Subnet1/Subnet
        Vpc/Subnet1/Routes EC2::RouteTable Vpc";
    let scene = on_screen(&synthesized(network), &ViewOptions::default());
    assert_eq!(cards(&scene), ["Vpc", "Vpc/Subnet1 (2 more)"]);
    assert!(scene.node("VpcSubnet1Subnet0A1B2C3D").is_some());
}

const APPLICATION: &str = "
Transform: AWS::Serverless-2016-10-31
Resources:
  Pictures: {Type: AWS::S3::Bucket}
  Resize:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: src
      Policies: [{S3ReadPolicy: {BucketName: pictures}}]
      Events:
        Added: {Type: S3, Properties: {Bucket: !Ref Pictures, Events: 's3:ObjectCreated:*'}}
        Ask: {Type: Api, Properties: {Path: /size, Method: get}}
";

#[test]
fn what_sam_generates_folds_into_its_owner_unless_it_is_in_a_cycle() {
    let scene = on_screen(&Analysis::of_text(APPLICATION, &[]), &ViewOptions::default());
    assert_eq!(cards(&scene), ["Pictures", "Resize (3 more)", "ServerlessRestApi (2 more)"]);
    assert_eq!(lines(&scene), ["Resize → Pictures", "Resize → ServerlessRestApi"]);

    let cyclic = APPLICATION.replace("BucketName: pictures", "BucketName: !Ref Pictures");
    let scene = on_screen(&Analysis::of_text(&cyclic, &[]), &ViewOptions::default());
    for name in ["Pictures", "ResizeRole", "Resize"] {
        assert!(scene.node(name).is_some_and(|node| node.card.in_cycle), "{name}");
    }
}

#[test]
fn a_change_to_a_generated_resource_shows_on_its_owner() {
    let old = Analysis::of_text(APPLICATION, &[]);
    let new =
        Analysis::of_text(&format!("{APPLICATION}        Tick: {{Type: Schedule, Properties: {{Schedule: a}}}}"), &[]);
    let comparison = crate::compare::Comparer::default().compare(&old, &new);
    let mut composer = Composer::default();
    let draft = crate::compare::draft(&mut composer, [&old, &new], &comparison, &ViewOptions::default());
    let scene = composer.fit(draft, Pane::PAGE);
    assert_eq!(cards(&scene)[1], "Resize (5 more)");
    assert!(scene.nodes[1].card.marks.contains(&Mark::Change(Change::Added)));
}
