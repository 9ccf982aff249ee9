use super::*;
use crate::value::Truth;

fn conditions(values: &[(&str, &str)]) -> Rc<Scene> {
    draw(&Analysis::of_text(SHOP, values), ViewOptions { view: View::Conditions, ..ViewOptions::default() })
}

#[test]
fn every_node_has_a_value_and_the_deciding_operand_is_marked() {
    let scene = conditions(&[]);
    assert_eq!(says(&scene, "stage"), "stage | \"test\"");
    assert_eq!(says(&scene, "live:"), "equals | \"live\" | false");
    assert_eq!(says(&scene, "keeps:"), "and | false");
    assert_eq!(scene.edge("live", "keeps:").unwrap().stroke, Stroke::Deciding(Truth::False));
    assert_eq!(scene.edge("backups", "keeps:").unwrap().stroke, Stroke::Value);
    assert_eq!(says(&scene, "disk"), "disk | disabled");
    assert_eq!(says(&scene, "server.flavor"), "server | .flavor | then \"large\" | else \"small\" (taken)");

    let scene = conditions(&[("stage", "live"), ("backups", "false")]);
    assert_eq!(scene.edge("live", "keeps:").unwrap().stroke, Stroke::Value);
    assert_eq!(scene.edge("backups", "keeps:").unwrap().stroke, Stroke::Deciding(Truth::False));
}

#[test]
fn an_undecided_if_shows_both_branches_as_possible() {
    let analysis = Analysis::of_text(&SHOP.replace(", default: test", ""), &[]);
    let scene = draw(&analysis, focused(View::Conditions, "server"));
    assert_eq!(
        says(&scene, "server.flavor"),
        "server | .flavor | then \"large\" (possible) | else \"small\" (possible)"
    );
    assert_eq!(ids(&scene), ["live", "live:", "server.flavor", "stage"]);
    assert_eq!(scene.hidden, ["1 condition out of focus"]);
}

#[test]
fn a_forced_condition_is_marked_and_cut_off_from_its_definition() {
    let mut analyzer = Analyzer::default();
    analyzer.files.set("a.yaml", SHOP);
    let analysis = analyzer.analyze(&Request {
        root: "a.yaml".into(),
        forced_conditions: [("live".into(), true)].into(),
        ..Request::default()
    });
    let scene = draw(&analysis, focused(View::Conditions, "live"));
    assert_eq!(scene.node("live").unwrap().card.spoken(), "condition live, true, what-if");
    assert_eq!(scene.edge("live:", "live").unwrap().active, Truth::False);
}
