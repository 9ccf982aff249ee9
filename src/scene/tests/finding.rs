//! Searching, and getting to what is found without losing one's place.

use super::*;

fn site() -> Analysis {
    let root = "parameters: {CloudName: {type: string, default: a}}
resources:
  CloudNames: {type: OS::Heat::None}
  db: {type: db.yaml}
  web: {type: OS::Heat::ResourceGroup, properties: {count: 3, resource_def: {type: web.yaml}}}";
    let tier = |flavor: &str| {
        format!(
            "parameters: {{flavor: {{type: string, default: {flavor}}}}}
resources: {{Server: {{type: OS::Heat::None, properties: {{flavor: {{get_param: flavor}}}}}}}}"
        )
    };
    tree(&[("main.yaml", root), ("db.yaml", &tier("large")), ("web.yaml", &tier("small"))])
}

fn found(text: &str) -> Vec<String> {
    search(&site(), View::Dependencies, &[], text, 9).0.iter().map(|found| found.selection.path()).collect()
}

#[test]
fn an_exact_name_comes_first_whatever_its_kind() {
    assert_eq!(found("cloudname"), ["CloudName", "CloudNames"]);
    assert_eq!(found("cloud"), ["CloudNames", "CloudName"]);
}

#[test]
fn every_path_finds_what_it_names() {
    for path in found("e").iter().map(String::as_str).chain(["web/2/Server", "web/1"]) {
        assert_eq!(found(path)[0], path);
    }
    assert_eq!(found("DB/serv"), ["db/Server"]);
    let scene = draw(&site(), ViewOptions { open: vec!["db".into()], ..ViewOptions::default() });
    let lights = Emphasis::of_search(&scene, "db/server").nodes;
    assert_eq!(lights, [Light::None, Light::None, Light::Match, Light::None]);
}

#[test]
fn showing_a_hidden_resource_shows_no_other() {
    let analysis = Analysis::of_text(SHOP, &[]);
    let filters = Filters {
        disabled: true,
        implied: true,
        resources: vec!["net".into(), "port".into()],
        types: vec!["OS::Cinder::Volume".into()],
        ..Filters::default()
    };
    let mut options = ViewOptions { filters, ..ViewOptions::default() };
    options.show(&at(Kind::Resource, "disk"));
    assert_eq!(ids(&draw(&analysis, options.clone())), ["disk", "server"]);
    options.show(&at(Kind::Resource, "net"));
    assert_eq!(ids(&draw(&analysis, options.clone())), ["disk", "net", "server"]);
    assert!(options.filters.implied);
}

#[test]
fn each_view_keeps_its_focus_until_another_stack_is_entered() {
    let mut options = ViewOptions::default();
    options.enter(vec!["db".into()]);
    options.focus_on(View::Dependencies, &at(Kind::Resource, "db/Server"), None);
    let focused = options.focus.clone();
    options.focus_on(View::Parameters, &at(Kind::Parameter, "CloudName"), None);
    let traced = options.focus.clone();
    assert_eq!(options.stack, ["db"]);

    for (view, focus) in [(View::Conditions, None), (View::Dependencies, focused), (View::Parameters, traced)] {
        options = options.switched_to(view);
        assert_eq!(options.focus, focus);
    }
    options.enter(Vec::new());
    assert_eq!(options.switched_to(View::Dependencies).focus, None);
}

#[test]
fn one_nested_parameter_does_not_pass_for_all_of_its_name() {
    let list = draw(&site(), ViewOptions { view: View::Parameters, ..ViewOptions::default() });
    assert_eq!(says(&list, "flavor"), "flavor | 2 different values | in 2 templates");
    let one = draw(&site(), focused(View::Parameters, "db/flavor"));
    assert_eq!(one.hidden, ["flavor in 1 other stack"]);
    let all = draw(&site(), focused(View::Parameters, "flavor"));
    assert_eq!((&*all.summary, all.namesakes), ("flavor reaches 2 resources", 0));
}

#[test]
fn heats_error_paths_find_their_resource() {
    for text in [
        "resources.web.resources[1].resources.Server",
        "Resource CREATE failed: ValueError: resources.web.resources[1].resources.Server: No valid host.",
        "resources.web: resources[1]: resources.Server: No valid host",
        "resources[1]: resources.Server",
        "site.web.1.Server:",
        "2026-03-01 10:00:00Z [site.web]: CREATE_FAILED  Error: resources[1].resources.Server: No valid host",
        "2026-03-01 10:00:00Z [site.web.1.Server]: CREATE_FAILED  Error: resources.Server: No valid host",
    ] {
        assert_eq!(found(text), ["web/1/Server"], "{text}");
    }
    assert_eq!(found("resources.Server: No valid host"), ["db/Server", "web/0/Server"]);
    assert_eq!(found("resources.web.resources[7].resources.Server"), ["web"]);
    assert!(found("resources.gone").is_empty());
}

#[test]
fn showing_in_place_opens_the_stacks_on_the_way() {
    for mut options in [
        ViewOptions::default(),
        ViewOptions { opens_all: true, ..ViewOptions::default() },
        ViewOptions { stack: vec!["db".into()], view: View::Conditions, ..ViewOptions::default() },
    ] {
        options.show_in_place(&Selection::of_resource("web/1/Server"));
        let scene = draw(&site(), options);
        assert!(scene.node("web/1/Server").is_some() && scene.node("db").is_some());
        assert!(scene.node("web/0/Server").is_none());
    }
}
