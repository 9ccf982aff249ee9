use super::*;
use crate::export::{dot, drawio, mermaid, scene_json};

const NETWORK: &str = "
heat_template_version: 2021-04-16
parameters:
  address: {type: string, default: 10.0.0.5}
resources:
  net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: net}, fixed_ips: [{ip_address: {get_param: address}}]}
  server:
    type: OS::Nova::Server
    properties: {flavor: small, image: debian, networks: [{port: {get_resource: port}}]}
  other: {type: OS::Nova::Server, properties: {flavor: small, networks: [{network: {get_resource: net}}]}}
";

fn whole() -> ViewOptions {
    ViewOptions { view: View::Architecture, ..ViewOptions::default() }
}

#[test]
fn every_export_joins_a_machine_to_its_subnet_with_its_address() {
    let scene = draw(&Analysis::of_text(NETWORK, &[]), whole());
    assert_eq!(ids(&scene), ["net", "other", "server", "subnet"]);
    let json = scene_json(&scene);
    let subnet = json["nodes"].as_array().unwrap().iter().find(|node| node["id"] == "subnet").unwrap();
    assert_eq!(subnet["parent"], "net");
    assert_eq!(scene.edge("server", "subnet").unwrap().labels, ["10.0.0.5"]);
    for text in [json.to_string(), dot(&scene), mermaid(&scene), drawio(&scene)] {
        assert!(text.contains("10.0.0.5"), "{text}");
    }
}

#[test]
fn a_folded_port_lights_its_server_and_opens_on_it() {
    let analysis = Analysis::of_text(NETWORK, &[]);
    let scene = draw(&analysis, whole());
    let server = scene.nodes.iter().position(|node| node.id == "server").unwrap();
    assert_eq!(Emphasis::of_selection(&scene, &at(Kind::Resource, "port")).nodes[server], Light::Selected);

    let mut options = whole();
    options.filters.unfolded.push(scene.nodes[server].card.fold.clone().unwrap().id);
    assert_eq!(draw(&analysis, options).node("port").unwrap().parent, Some(server));
}

#[test]
fn says_what_it_could_not_look_into() {
    let text = format!("{NETWORK}  tier: {{type: tier.yaml}}\n  cache: {{type: Shop::Cache}}\n");
    let notices = draw(&Analysis::of_text(&text, &[]), whole()).notices.clone();
    assert_eq!(notices, ["Add tier.yaml to see inside.", "Add an environment that maps Shop::Cache to see inside."]);
}

#[test]
fn a_focus_keeps_the_neighbours_and_their_holders() {
    let scene = draw(&Analysis::of_text(NETWORK, &[]), focused(View::Architecture, "server"));
    assert_eq!(ids(&scene), ["net", "server", "subnet"]);
    assert_eq!(scene.hidden, ["1 thing"]);
}

#[test]
fn a_value_of_the_same_size_needs_no_layout() {
    let mut composer = Composer::default();
    composer.scene(&Analysis::of_text(NETWORK, &[]), &whole(), Pane::PAGE);
    let scene = composer.scene(&Analysis::of_text(&NETWORK.replace("0.0.5", "0.0.8"), &[]), &whole(), Pane::PAGE);
    assert_eq!(scene.edge("server", "subnet").unwrap().label.as_ref().unwrap().lines, ["10.0.0.8"]);
    assert_eq!(composer.layouts_run(), 1);
}

#[test]
fn a_reference_to_a_network_ends_on_its_bar() {
    let text = format!("{NETWORK}  probe: {{type: Acme::Probe, properties: {{watches: {{get_resource: net}}}}}}");
    let scene = draw(&Analysis::of_text(&text, &[]), whole());
    let bar = scene.node("net").unwrap().rect.x;
    assert_eq!(Vec::from_iter(scene.edges.iter().map(|edge| edge.route.end().x)), [bar; 3]);
}

#[test]
fn an_empty_picture_names_the_condition_that_empties_it() {
    let text = "conditions: {live: false}\nresources: {net: {type: OS::Neutron::Net, condition: live}}";
    let scene = draw(&tree(&[("main.yaml", text)]), whole());
    assert_eq!(scene.summary, "Nothing to draw: these values disable 1 resource. The condition live is false.");
}
