//! What is said about waiting does not depend on what is drawn.

use super::*;
use crate::graph::EdgeKind;

fn resource(path: &str) -> Selection {
    at(Kind::Resource, path)
}

fn hiding(resource: &str) -> ViewOptions {
    ViewOptions {
        filters: Filters { resources: vec![resource.into()], ..Filters::default() },
        ..ViewOptions::default()
    }
}

fn nested() -> Analysis {
    tree(&[
        ("main.yaml", "resources: {net: {type: T}, db: {type: db.yaml, depends_on: net}, other: {type: T}}"),
        ("db.yaml", "resources: {primary: {type: T}, replica: {type: T, depends_on: primary}}"),
    ])
}

#[test]
fn a_resource_waits_through_one_that_is_hidden() {
    let analysis = Analysis::of_text(SHOP, &[("stage", "live")]);
    let waiting = Waiting::of(&analysis, &resource("mount")).unwrap();
    assert_eq!(waiting.prerequisites, ["disk", "server", "net", "port"].map(Into::into));
    let scene = draw(&analysis, hiding("server"));
    assert_eq!(scene.summary, "4 of 5 resources · 2 of 5 edges");
    let lights = Emphasis::of_waiting(&scene, &waiting).nodes;
    assert_eq!(lights, [Light::Upstream, Light::Upstream, Light::Upstream, Light::Selected]);
}

#[test]
fn a_wave_counts_its_hidden_resources() {
    let analysis = Analysis::of_text(SHOP, &[("stage", "live")]);
    assert_eq!(draw(&analysis, ViewOptions { waves: true, ..hiding("disk") }).wave_sizes, [2, 1, 1, 1]);
}

#[test]
fn a_resource_waits_for_what_its_stack_waits_for() {
    let waiting = Waiting::of(&nested(), &resource("db/replica")).unwrap();
    assert_eq!(Vec::from_iter(waiting.all_prerequisites()), [resource("db/primary"), resource("net")]);
}

#[test]
fn only_two_separate_resources_that_are_created_are_in_parallel() {
    let between = |analysis: &Analysis, first, second| relation(analysis, &resource(first), &resource(second));
    let part = Relation::Nested { outer: resource("db"), inner: resource("db/primary") };
    assert_eq!(between(&nested(), "db", "db/primary"), part);
    assert_eq!(between(&nested(), "db/primary", "db"), part);
    assert_eq!(between(&nested(), "db/primary", "other"), Relation::Parallel);
    assert!(matches!(between(&nested(), "net", "db/primary"), Relation::HoldsUp(_)));
    assert_eq!(between(&nested(), "db", "gone"), Relation::Absent(resource("gone")));
    assert_eq!(between(&Analysis::of_text(SHOP, &[]), "net", "disk"), Relation::Disabled(resource("disk")));
}

#[test]
fn a_pair_stays_joined_while_any_of_its_reasons_is_shown() {
    let text = "resources: {a: {type: T}, b: {type: T, depends_on: a, properties: {id: {get_resource: a}}}}";
    let stroke = |edge_kinds: &[EdgeKind]| {
        let filters = Filters { edge_kinds: edge_kinds.to_vec(), ..Filters::default() };
        let scene = draw(&tree(&[("a.yaml", text)]), ViewOptions { filters, ..ViewOptions::default() });
        scene.edge("a", "b").map(|edge| edge.stroke)
    };
    assert_eq!(stroke(&[EdgeKind::Reference]), Some(Stroke::Waits(EdgeKind::DependsOn)));
    assert_eq!(stroke(&[EdgeKind::DependsOn]), Some(Stroke::Waits(EdgeKind::Reference)));
    assert_eq!(stroke(&[EdgeKind::Reference, EdgeKind::DependsOn]), None);
}
