//! A deployment's statuses on the cards.

use super::*;
use crate::deployment::{Log, State};
use crate::export::mermaid;
use crate::export::svg::{Theme, svg};

const NODE: &str = "resources:
  port: {type: OS::Neutron::Port, properties: {network: public}}
  server: {type: OS::Nova::Server, properties: {networks: [{port: {get_resource: port}}]}}";
const SITE: &str = "resources:
  disk: {type: OS::Cinder::Volume}
  web: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: node.yaml}}}
  name: {type: OS::Heat::None, depends_on: web}";
const EVENTS: [&str; 16] = [
    "[site]: CREATE_IN_PROGRESS  Stack CREATE started",
    "[site.disk]: CREATE_IN_PROGRESS  state changed",
    "[site.disk]: CREATE_COMPLETE  state changed",
    "[site.web]: CREATE_IN_PROGRESS  state changed",
    "[site.web.0]: CREATE_IN_PROGRESS  state changed",
    "[site.web.0.port]: CREATE_IN_PROGRESS  state changed",
    "[site.web.0.port]: CREATE_COMPLETE  state changed",
    "[site.web.0.server]: CREATE_IN_PROGRESS  state changed",
    "[site.web.0.server]: CREATE_COMPLETE  state changed",
    "[site.web.0]: CREATE_COMPLETE  state changed",
    "[site.web.1]: CREATE_IN_PROGRESS  state changed",
    "[site.web.1.port]: CREATE_IN_PROGRESS  state changed",
    "[site.web.1.port]: CREATE_FAILED  Conflict: resources.port: No <more> addresses",
    "[site.web.1]: CREATE_FAILED  Conflict: resources[1].resources.port: No <more> addresses",
    "[site.web]: CREATE_FAILED  Conflict: resources.web.resources[1].resources.port: No <more> addresses",
    "[site]: CREATE_FAILED  Resource CREATE failed: Conflict: resources.web.resources[1].resources.port: No",
];

fn marked(view: View) -> Rc<Scene> {
    let analysis = tree(&[("site.yaml", SITE), ("node.yaml", NODE)]);
    let lines = EVENTS.iter().enumerate().map(|(second, event)| format!("2026-03-01 10:00:{second:02}Z {event}\n"));
    let diagnosis = Log::read(&[("log", &String::from_iter(lines))]).unwrap().diagnose(None, Some(&analysis));
    let mut options = ViewOptions { view, ..ViewOptions::default() };
    options.open_ways_to(&causes_to_show(&diagnosis));
    let mut composer = Composer::default();
    let mut draft = composer.draft(&analysis, &options);
    draft.show_statuses(&diagnosis);
    composer.arrange(draft, Pane::default())
}

#[test]
fn the_way_to_the_cause_is_open_and_each_card_has_its_status() {
    let scene = marked(View::Dependencies);
    for (id, state) in [
        ("web/1/port", State::Failed),
        ("web/1/server", State::Blocked),
        ("web/1", State::PassedOn),
        ("web/0", State::Complete),
        ("name", State::Blocked),
    ] {
        assert_eq!(scene.node(id).unwrap().card.marks, [Mark::Status(state)], "{id}");
    }
    assert!(scene.node("web/0/port").is_none());
}

#[test]
fn exports_say_the_status_in_words() {
    let scene = marked(View::Dependencies);
    let picture = svg(&scene, Theme::Light, None);
    for part in
        [r#"data-status="failed""#, ">Failed: a cause<", ">Blocked, never started<", "No &lt;more&gt; addresses"]
    {
        assert!(picture.contains(part), "{part}");
    }
    assert_eq!(mermaid(&scene).matches("blocked").count(), 2);
}

#[test]
fn an_architectures_card_shows_the_worst_of_its_members_and_parts() {
    let scene = marked(View::Architecture);
    let servers = Vec::from_iter(scene.nodes.iter().filter(|node| node.id.ends_with("server")));
    assert!(servers.iter().any(|server| server.card.marks == [Mark::Status(State::Failed)]), "{servers:?}");
    assert!(marked(View::Parameters).nodes.iter().all(|node| node.card.marks.is_empty()));
}

#[test]
fn a_fold_keeps_the_worst_status() {
    let mut card = Card::new(Shape::Card, Family::Other, None);
    for state in [State::Complete, State::Cancelled, State::Blocked] {
        card.take_mark(Mark::Status(state));
    }
    assert_eq!(card.marks, [Mark::Status(State::Cancelled)]);
}
