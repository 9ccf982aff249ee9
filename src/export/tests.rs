use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::svg::{Theme, svg};
use super::{dot, drawio, mermaid, scene_json};
use crate::analysis::Analysis;
use crate::scene::{Composer, Focus, Pane, Scene, View, ViewOptions};

/// Every view of a template in which `name` stands for everything that can be named, and `value` for every value.
fn scenes(name: &str, value: &str, hidden: bool) -> Vec<Rc<Scene>> {
    let joined = json!({"list_join": ["-", ["x", {"get_param": name}]]});
    let template = json!({
        "heat_template_version": "2021-04-16",
        "parameters": {name: {"type": "string", "default": value, "hidden": hidden}},
        "conditions": {name: {"equals": [{"get_param": name}, ""]}},
        "resources": {
            name: {"type": name, "condition": name, "properties": {name: {"if": [name, {"get_param": name}, joined]}}},
            "other": {"type": "OS::Heat::Value", "depends_on": name, "properties": {"value": joined}},
        },
        "outputs": {name: {"value": {"get_attr": ["other", "value"]}}},
    });
    let analysis = Analysis::of_text(&template.to_string(), &[]);
    let views = View::ALL.into_iter().flat_map(|view| [(view, None), (view, Some(Focus::Named(name.into())))]);
    views
        .map(|(view, focus)| {
            Composer::default().scene(&analysis, &ViewOptions { view, focus, ..Default::default() }, Pane::default())
        })
        .collect()
}

fn every_format(scene: &Scene) -> [String; 5] {
    [svg(scene, Theme::Auto, None), dot(scene), mermaid(scene), drawio(scene), scene_json(scene).to_string()]
}

/// What is left of a text when all that is inside quotes is taken out.
fn unquoted(text: &str, has_escapes: bool) -> String {
    let (mut inside, mut escaped) = (false, false);
    let outside = |character: &char| {
        let was_escaped = escaped;
        escaped = has_escapes && !was_escaped && *character == '\\';
        inside ^= *character == '"' && !was_escaped;
        !inside
    };
    text.chars().filter(outside).collect()
}

#[test]
fn a_hidden_value_is_in_no_export() {
    let shows = |hidden| {
        scenes("key", "sesame", hidden)
            .iter()
            .flat_map(|scene| every_format(scene))
            .filter(|text| text.contains("sesame"))
            .count()
    };
    assert_eq!((shows(true), shows(false) >= 16), (0, true));
}

#[test]
fn an_svg_stands_alone() {
    let scene = &scenes("web", "x", false)[0];
    for (theme, canvas) in [(Theme::Light, "#f6f7f9"), (Theme::Dark, "#111419")] {
        let text = svg(scene, theme, None);
        assert!(text.contains(&format!(".p-backdrop {{ fill: {canvas}; }}")));
        assert!(!text.contains("var(") && !text.contains(": ;") && !text.contains("url(") && !text.contains("href"));
        assert!(text.contains(r#"data-node="web" data-kind="resource" data-state="disabled""#));
    }
}

#[test]
fn json_gives_boxes_and_routes_by_resource_name() {
    let json = scene_json(&scenes("web", "", false)[0]);
    let (node, edge) = (&json["nodes"][0], &json["edges"][0]);
    assert_eq!([&node["id"], &edge["from"], &edge["to"]], ["web", "web", "other"]);
    assert_eq!(edge["points"][0][0].as_f64(), Some(node["x"].as_f64().unwrap() + node["width"].as_f64().unwrap()));
}

#[test]
fn drawio_joins_the_boxes_where_they_stand() {
    let scene = &scenes("web", "", false)[0];
    let file = drawio(scene);
    assert!(file.contains(r#"edge="1" source="n0" target="n1""#) && file.contains("exitX=1.0000;"), "{file}");
    let rect = scene.nodes[1].rect;
    assert!(file.contains(&format!(r#"<mxGeometry x="{}" y="{}" width="{}""#, rect.x, rect.y, rect.width)), "{file}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn template_text_stays_text(name in r#"(<script>|</g>|]]>|-->|end|%%|[<>&"'\\;`|$\[\]{} \n\x1b\x00é網😀\u{202e}]){1,7}"#) {
        for (scene, plain) in scenes(&name, &name, false).iter().zip(scenes("plain", "plain", false)) {
            let [drawing, graphviz, flowchart, editable, _] = every_format(scene);
            let tags: Vec<_> = drawing.split('<').skip(1).map(|tag| tag.trim_start_matches('/').split([' ', '>']).next().unwrap()).collect();
            prop_assert!(tags.iter().all(|tag| ["svg", "title", "style", "rect", "g", "path", "text", "tspan"].contains(tag)));
            prop_assert_eq!(drawing.matches("<g").count(), drawing.matches("</g>").count());
            let skeleton = |text: &str, has_escapes| unquoted(text, has_escapes).replace("LR", "TB");
            prop_assert_eq!(skeleton(&graphviz, true), skeleton(&dot(&plain), true));
            prop_assert_eq!(skeleton(&flowchart, false), skeleton(&mermaid(&plain), false));
            prop_assert!(!flowchart.replace("<br>", "").contains(['<', '`', '%', '$']));
            prop_assert_eq!(editable.matches("<mxCell").count(), drawio(&plain).matches("<mxCell").count());
            let mut label_tags = editable.split("&lt;").skip(1);
            prop_assert!(label_tags.all(|tag| ["b style", "/b&gt;", "br&gt;"].iter().any(|own| tag.starts_with(own))));
            let controls = ['\x1b', '\0', '\u{202e}'];
            prop_assert!(![drawing, graphviz, flowchart, editable].concat().contains(controls));
        }
    }
}
