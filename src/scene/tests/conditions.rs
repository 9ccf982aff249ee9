use super::*;
use crate::value::Truth;

fn conditions(values: &[(&str, &str)]) -> Rc<Scene> {
    draw(&Analysis::of_text(SHOP, values), ViewOptions { view: View::Conditions, ..ViewOptions::default() })
}

#[test]
fn every_node_has_a_value_and_the_deciding_operand_is_marked() {
    let scene = conditions(&[]);
    assert_eq!(says(&scene, "live:"), r#"stage | = "live" | now "test" | false"#);
    assert_eq!(says(&scene, "keeps:"), "and | false");
    assert_eq!(scene.edge("keeps:.0", "keeps:").unwrap().stroke, Stroke::Deciding(Truth::False));
    assert_eq!(scene.edge("keeps:.1", "keeps:").unwrap().stroke, Stroke::Value);
    assert_eq!(says(&scene, "disk"), "disk | disabled");
    assert_eq!(says(&scene, "server.flavor"), "server | .flavor | then \"large\" | else \"small\" (taken)");

    let scene = conditions(&[("stage", "live"), ("backups", "false")]);
    assert_eq!(scene.edge("keeps:.0", "keeps:").unwrap().stroke, Stroke::Value);
    assert_eq!(scene.edge("keeps:.1", "keeps:").unwrap().stroke, Stroke::Deciding(Truth::False));
}

#[test]
fn an_undecided_if_shows_both_branches_as_possible() {
    let analysis = Analysis::of_text(&SHOP.replace(", default: test", ""), &[]);
    let scene = draw(&analysis, focused(View::Conditions, "server"));
    assert_eq!(
        says(&scene, "server.flavor"),
        "server | .flavor | then \"large\" (possible) | else \"small\" (possible)"
    );
    assert_eq!(ids(&scene), ["live", "live:", "server.flavor"]);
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

fn in_pane(analysis: &Analysis, width: u32) -> Rc<Scene> {
    let options = ViewOptions { view: View::Conditions, ..ViewOptions::default() };
    Composer::default().scene(analysis, &options, Pane { width, height: 400 })
}

#[test]
fn a_comparison_with_a_constant_is_one_node() {
    for (definition, expected) in [
        ("{equals: [a, {get_param: name}]}", r#"name | = "a" | now "a" | true"#),
        ("{not: {equals: [{get_param: name}, '']}}", r#"name | ≠ "" | now "a" | true"#),
        ("{equals: [{get_param: [map, key]}, 2]}", "map | .key = 2 | now 1 | false"),
        ("{contains: [{get_param: name}, [b, c]]}", r#"name | in ["b", "c"] | now "a" | false"#),
        ("{not: {contains: [b, {get_param: list}]}}", r#"list | lacks "b" | now ["b"] | false"#),
        ("{equals: [{get_param: open}, x]}", r#"open | = "x" | unknown | undecided"#),
        ("{equals: [{get_param: secret}, '']}", r#"secret | = "" | now ****** | false"#),
    ] {
        let text = format!(
            "parameters:
  name: {{type: string, default: a}}
  map: {{type: json, default: {{key: 1}}}}
  list: {{type: comma_delimited_list, default: [b]}}
  open: {{type: string}}
  secret: {{type: string, hidden: true, default: sesame}}
conditions: {{c: {definition}}}"
        );
        let scene = in_pane(&tree(&[("a.yaml", &text)]), 800);
        assert_eq!((ids(&scene), &*says(&scene, "c:")), (vec!["c", "c:"], expected));
    }
}

#[test]
fn a_computed_key_stands_under_the_comparison() {
    let text = "parameters: {map: {type: json, default: {a: 1}}, key: {type: string, default: a}}
conditions: {c: {equals: [{get_param: [map, {get_param: key}]}, 1]}}";
    let scene = in_pane(&tree(&[("a.yaml", text)]), 800);
    assert_eq!([says(&scene, "c:"), says(&scene, "c:.0")], ["map | [key] = 1 | now 1 | true", r#"key | now "a""#]);
}

#[test]
fn trees_stand_one_under_another_within_the_pane_and_show_all_their_text() {
    let long = "a_name_that_is_too_long_for_one_line_of_a_narrow_page";
    let analysis = Analysis::of_text(&SHOP.replace("stage", long), &[]);
    for width in [360, 560, 800, 1400] {
        let scene = in_pane(&analysis, width);
        let rect = |id| scene.node(id).unwrap().rect;
        assert!(scene.is_list && scene.width <= f64::from(width));
        assert!(rect("live").y < rect("live:").y && rect("server.flavor").y < rect("keeps").y);
        assert!(rect("keeps").x < rect("keeps:").x && rect("keeps:").x < rect("keeps:.0").x);
        for (index, node) in scene.nodes.iter().enumerate() {
            assert!(scene.bounds().holds(&node.rect));
            assert!(scene.nodes[..index].iter().all(|other| !other.rect.meets(&node.rect)));
        }
        let cells = scene.node("live:").unwrap().card.row_cells(rect("live:").width);
        let shown: String = cells.iter().map(|cell| &*cell.text).collect();
        assert_eq!(shown, format!(r#"{long}= "live"now "test""#));
    }
}

#[test]
fn a_parameter_that_serves_as_a_condition_has_one_tree() {
    let text = "parameters: {tls: {type: boolean, default: true}}
outputs: {a: {value: {if: [{get_param: tls}, 1, 2]}}, b: {value: {if: [{get_param: tls}, 3, 4]}}}";
    let scene = in_pane(&tree(&[("a.yaml", text)]), 800);
    assert_eq!((scene.nodes.len(), scene.edges.len(), &*scene.summary), (3, 2, "1 inline condition"));
}

#[test]
fn a_focus_keeps_the_trees_that_it_feeds() {
    let analysis = Analysis::of_text(SHOP, &[]);
    let heads = |name| {
        let scene = draw(&analysis, focused(View::Conditions, name));
        ["live", "keeps"].map(|id| scene.node(id).is_some())
    };
    assert_eq!(
        ["stage", "backups", "disk", "size"].map(heads),
        [[true, true], [false, true], [true, true], [false, false]]
    );
}

#[test]
fn a_stack_without_conditions_leads_to_the_nested_ones_that_have_some() {
    let root = "resources:
  plain: {type: plain.yaml}
  pool: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: node.yaml}}}";
    let analysis = tree(&[("main.yaml", root), ("plain.yaml", ""), ("node.yaml", "conditions: {a: true, b: false}")]);
    let scene = in_pane(&analysis, 800);
    assert_eq!(scene.summary, "No conditions here, but in 1 nested template");
    assert_eq!(ids(&scene), ["(Only nested stacks have conditions)", "pool/0"]);
    assert_eq!(scene.nodes[1].card.way_in(), Some("2 conditions"));
}

#[test]
fn a_selection_lights_its_way_from_one_tree_into_the_next() {
    let scene = conditions(&[]);
    let light = |kind, name, id| {
        let node = scene.nodes.iter().position(|node| node.id == id).unwrap();
        Emphasis::of_selection(&scene, &at(kind, name)).nodes[node]
    };
    assert_eq!(light(Kind::Parameter, "stage", "disk"), Light::Downstream);
    assert_eq!(light(Kind::Resource, "disk", "live:"), Light::Upstream);
    assert_eq!(light(Kind::Parameter, "backups", "live"), Light::None);
}
