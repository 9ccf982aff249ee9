use super::*;
use crate::graph::EdgeKind;
use crate::value::Truth;

fn shop(options: ViewOptions) -> Rc<Scene> {
    draw(&Analysis::of_text(SHOP, &[("stage", "live")]), options)
}

fn filtered(filters: Filters) -> ViewOptions {
    ViewOptions { filters, ..ViewOptions::default() }
}

fn resource(name: &str) -> Selection {
    Selection::new(Kind::Resource, name)
}

#[test]
fn a_disabled_resource_stays_with_its_condition() {
    let scene = draw(&Analysis::of_text(SHOP, &[]), ViewOptions::default());
    assert_eq!(says(&scene, "disk"), "disk | Cinder::Volume | if keeps");
    assert_eq!(scene.node("disk").unwrap().card.state, Truth::False);
    assert_eq!(scene.edge("server", "mount").unwrap().active, Truth::False);
    assert_eq!(scene.summary, "5 resources (2 disabled) · 5 edges (2 inactive)");
}

#[test]
fn a_focus_keeps_what_it_waits_for_and_what_waits_for_it() {
    assert_eq!(ids(&shop(focused(View::Dependencies, "port"))), ["mount", "net", "port", "server"]);
    let near = shop(ViewOptions { depth: Some(1), ..focused(View::Dependencies, "port") });
    assert_eq!(ids(&near), ["net", "port", "server"]);
    assert_eq!(near.hidden, ["2 resources out of focus", "2 edges with them"]);
    assert_eq!(ids(&shop(focused(View::Dependencies, "backups"))), ["disk", "mount"]);
}

#[test]
fn every_filter_says_how_much_it_hides() {
    let implied = shop(filtered(Filters { implied: true, ..Filters::default() }));
    assert!(implied.edge("net", "server").is_none());
    assert_eq!(implied.hidden, ["1 implied edge"]);
    let by_kind = shop(filtered(Filters { edge_kinds: vec![EdgeKind::Reference], ..Filters::default() }));
    assert_eq!(by_kind.hidden, ["3 edges by kind"]);
    assert_eq!(by_kind.summary, "5 resources · 2 of 5 edges");
    let (resources, types) = (vec!["net".into()], vec!["OS::Cinder::Volume".into()]);
    let by_name = shop(filtered(Filters { resources, types, ..Filters::default() }));
    assert_eq!(by_name.hidden, ["2 resources by name or type", "3 edges with them"]);
    let enabled = draw(&Analysis::of_text(SHOP, &[]), filtered(Filters { disabled: true, ..Filters::default() }));
    assert_eq!(ids(&enabled), ["net", "port", "server"]);
}

#[test]
fn a_path_through_a_disabled_resource_implies_nothing() {
    let text =
        "resources: {a: {type: T}, b: {type: T, condition: false, depends_on: a}, c: {type: T, depends_on: [a, b]}}";
    let scene = draw(&tree(&[("a.yaml", text)]), filtered(Filters { implied: true, ..Filters::default() }));
    assert!(scene.edge("a", "c").is_some());
}

#[test]
fn siblings_fold_but_a_chain_does_not() {
    let text = "resources: {net: {type: N}, web1: {type: S, depends_on: net}, web2: {type: S, depends_on: net},
        step1: {type: D, depends_on: [web1, web2]}, step2: {type: D, depends_on: step1}}";
    let scene = draw(&tree(&[("a.yaml", text)]), filtered(Filters { fold: true, ..Filters::default() }));
    assert_eq!(ids(&scene), ["net", "step1", "step2", "web1 and alike"]);
    assert_eq!((says(&scene, "web1 and alike"), scene.edges.len()), ("web* | S".into(), 3));
}

#[test]
fn waves_and_the_longest_chain() {
    let scene = shop(ViewOptions { waves: true, longest_chain: true, ..ViewOptions::default() });
    let order: Vec<_> = scene.nodes.iter().map(|node| (node.card.wave.unwrap(), node.card.on_longest_chain)).collect();
    assert_eq!(order, [(1, true), (2, true), (3, true), (1, false), (4, true)]);
    assert!(!scene.edge("net", "server").unwrap().on_longest_chain);
}

#[test]
fn a_cycle_is_marked_and_has_no_wave() {
    let text = "resources: {a: {type: T, depends_on: b}, b: {type: T, depends_on: a}, c: {type: T}}";
    let scene = draw(&tree(&[("a.yaml", text)]), ViewOptions { waves: true, ..ViewOptions::default() });
    let marks: Vec<_> = scene.nodes.iter().map(|node| (node.card.in_cycle, node.card.wave)).collect();
    assert_eq!(marks, [(true, None), (true, None), (false, Some(1))]);
    assert!(scene.edges.iter().all(|edge| edge.in_cycle));
}

#[test]
fn a_selection_lights_both_ways() {
    let lit = Emphasis::of_selection(&shop(ViewOptions::default()), &resource("port"));
    assert_eq!(lit.nodes, [Light::Upstream, Light::Selected, Light::Downstream, Light::None, Light::Downstream]);
}

#[test]
fn why_gives_each_step_its_text() {
    let analysis = Analysis::of_text(SHOP, &[("stage", "live")]);
    let text = |step: &Wait| &SHOP[step.reason.span.unwrap().range()];
    let Relation::Waits(steps) = relation(&analysis, &resource("mount"), &resource("port")) else { panic!() };
    assert_eq!(steps.iter().map(text).collect::<Vec<_>>(), ["{get_attr: [server, id]}", "{get_resource: port}"]);
    assert_eq!(relation(&analysis, &resource("disk"), &resource("net")), Relation::Parallel);
}

#[test]
fn stacks_open_in_place_and_placeholders_say_what_to_add() {
    let root = "resources:
  pool: {type: OS::Heat::ResourceGroup, properties: {count: 100000, resource_def: {type: node.yaml}}}
  lost: {type: lib/lost.yaml}
  odd: {type: Acme::Thing}";
    let analysis = tree(&[
        ("main.yaml", root),
        ("node.yaml", "resources: {a: {type: OS::Heat::None}, b: {type: OS::Heat::None, depends_on: a}}"),
    ]);
    let badge = |scene: &Scene, id| scene.node(id).unwrap().card.badge.clone().unwrap().text;
    let closed = draw(&analysis, ViewOptions::default());
    assert_eq!(["pool", "lost", "odd"].map(|id| badge(&closed, id)), ["× 100,000", "add lost.yaml", "unmapped"]);
    assert_eq!(
        closed.notices,
        ["Add lib/lost.yaml to see inside.", "Add an environment that maps Acme::Thing to see inside."]
    );

    let open = draw(&analysis, ViewOptions { open: vec!["pool".into(), "pool/3".into()], ..ViewOptions::default() });
    let rect = |id| open.node(id).unwrap().rect;
    assert_eq!(badge(&open, "pool"), "100 of 100,000");
    assert!(rect("pool").holds(&rect("pool/3")) && rect("pool/3").holds(&rect("pool/3/b")));
    assert!(rect("pool/3/b").grown(0.1, 0.1).meets(&crate::layout::Rect::between(
        open.edge("pool/3/a", "pool/3/b").unwrap().route.end(),
        open.edge("pool/3/a", "pool/3/b").unwrap().route.end(),
    )));
    assert_eq!(ids(&draw(&analysis, focused(View::Dependencies, "pool/7/a"))), ["pool/7/a", "pool/7/b"]);
    let (found, total) = search(&analysis, View::Dependencies, &[], "heat::NONE b", 5);
    assert_eq!((found[0].selection.path(), total), ("pool/0/b".into(), 1));
}
