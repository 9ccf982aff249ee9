//! Junctions, folds and what is hidden change how a graph is drawn, never what waits for what.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diagnostic::Severity;
use crate::scene::summary::{self, Folding};
use crate::source::HashSet;
use crate::value::Truth;

/// Networks, and servers that each have a port on every network, a volume and a configuration.
fn cluster(networks: usize, servers: &[&str]) -> String {
    let mut text = String::from("resources:\n");
    let subnets = Vec::from_iter((0..networks).map(|net| format!("subnet{net}"))).join(", ");
    for net in 0..networks {
        text += &format!("  net{net}: {{type: OS::Neutron::Net}}\n");
        text += &format!("  subnet{net}: {{type: OS::Neutron::Subnet, depends_on: net{net}}}\n");
    }
    for server in servers {
        let mut parts = vec![format!("{server}_disk"), format!("{server}_init")];
        text += &format!(
            "  {server}_disk: {{type: OS::Cinder::Volume}}\n  {server}_init: {{type: OS::Heat::CloudConfig}}\n"
        );
        for net in 0..networks {
            text += &format!("  {server}_port{net}: {{type: OS::Neutron::Port, depends_on: [{subnets}]}}\n");
            parts.push(format!("{server}_port{net}"));
        }
        text += &format!("  {server}: {{type: OS::Nova::Server, depends_on: [{}]}}\n", parts.join(", "));
    }
    text
}

fn large_cluster() -> String {
    cluster(4, &["web1", "web2", "web3", "web4", "web5", "db"])
}

fn one(text: &str) -> Analysis {
    tree(&[("a.yaml", text)])
}

pub(super) fn on_screen(analysis: &Analysis, options: &ViewOptions) -> Rc<Scene> {
    let mut composer = Composer::default();
    let draft = composer.draft(analysis, options);
    composer.fit(draft, Pane::PAGE)
}

pub(super) fn cards(scene: &Scene) -> Vec<String> {
    let cards = scene.nodes.iter().map(|node| &node.card).filter(|card| card.shape == Shape::Card);
    let badge = |card: &Card| card.badge.as_ref().map(|badge| format!(" ({})", badge.text)).unwrap_or_default();
    cards.map(|card| card.name() + &badge(card)).collect()
}

pub(super) fn lit(scene: &Scene, emphasis: &Emphasis, light: Light) -> Vec<String> {
    let nodes = scene.nodes.iter().zip(&emphasis.nodes);
    let nodes = nodes.filter(|(node, own)| **own == light && node.card.shape != Shape::Junction);
    nodes.map(|(node, _)| node.id.clone()).collect()
}

#[test]
fn all_before_all_is_one_junction() {
    let scene = draw(&one(&cluster(3, &["a", "b"])), ViewOptions::default());
    let junctions = Vec::from_iter(scene.nodes.iter().filter(|node| node.card.shape == Shape::Junction));
    assert_eq!(Vec::from_iter(junctions.iter().map(|node| node.card.name())), ["a junction (3 before 6)"]);
    assert_eq!((scene.edges.len(), scene.edges_without_junctions().len()), (3 + (3 + 6) + 10, 3 + 3 * 6 + 10));

    let path = ["a_port1", "subnet2"].map(|name| at(Kind::Resource, name));
    let lines = Emphasis::of_path(&scene, &path).edges;
    let ends =
        scene.edges.iter().zip(lines).filter(|(_, light)| *light == Light::Match).map(|(edge, _)| [edge.from, edge.to]);
    let names = Vec::from_iter(ends.flatten().map(|node| &*scene.nodes[node].id));
    assert_eq!(names, ["subnet2", &junctions[0].id, &junctions[0].id, "a_port1"]);
}

#[test]
fn a_large_stack_opens_on_a_summary_that_unfolds() {
    let analysis = one(&large_cluster());
    let mut options = ViewOptions::default();
    let scene = on_screen(&analysis, &options);
    assert_eq!(cards(&scene), ["net* (4 alike)", "web* (5 alike)", "db (6 more)"]);
    assert_eq!(scene.folded.as_deref(), Some("Summary: 50 resources in 3 folds"));

    options.filters.unfolded.push(scene.nodes[1].card.fold.clone().unwrap().id);
    assert_eq!(cards(&on_screen(&analysis, &options))[1..3], ["web1 (6 more)", "web2 (6 more)"]);
    options.show(&at(Kind::Resource, "db_port2"));
    assert!(on_screen(&analysis, &options).node("db_port2").is_some());
    options.switch_summary();
    let everything = on_screen(&analysis, &options);
    assert!(cards(&everything).len() == 50 && everything.has_summary && everything.folded.is_none());
}

#[test]
fn editing_a_summary_shows_what_is_new_and_moves_nothing_for_a_value() {
    let text = large_cluster();
    let mut composer = Composer::default();
    let mut edit = |text: &str| {
        let draft = composer.draft(&one(text), &ViewOptions::default());
        (cards(&composer.fit(draft, Pane::PAGE)), composer.layouts_run())
    };
    let first = edit(&text);
    assert_eq!(edit(&text.replace("db_disk: {", "db_disk: {properties: {size: 2}, ")), first);
    let added = text.clone() + "  db_ready: {type: OS::Heat::None, depends_on: db}\n";
    assert_eq!(edit(&added).0[2..], ["db (6 more)", "db_ready"]);
    assert_eq!(edit(&cluster(4, &["web1", "db"])).0.len(), 22);
}

#[test]
fn roles_fold_by_what_their_names_share() {
    let mut text = String::from("resources:\n  Networks: {type: Acme::Network}\n");
    let roles = ["Front", "BlockStore", "ObjectStore", "Batch", "Edge", "Audit", "Queue", "Search", "Mail", "Cache"];
    for role in roles {
        text += &format!(
            "  {role}Chain: {{type: Acme::{role}Services, depends_on: Networks}}
  {role}ChainData: {{type: OS::Heat::Value, depends_on: {role}Chain}}
  {role}: {{type: Acme::Server, depends_on: {role}ChainData}}
  {role}Hosts: {{type: OS::Heat::Value, depends_on: {role}}}\n"
        );
    }
    text += &format!("  Finish: {{type: Acme::Steps, depends_on: [{}]}}\n", roles.join(", "));
    let scene = on_screen(&one(&text), &ViewOptions::default());
    let drawn = [
        "Networks (unmapped)",
        "*Chain (10 alike)",
        "Front, BlockStore, ObjectStore, … (10 alike)",
        "Finish (unmapped)",
    ];
    assert_eq!((cards(&scene), scene.edges.len()), (drawn.map(String::from).into(), 3));
}

#[test]
fn errors_changes_and_search_hits_show_through_a_fold() {
    let text = large_cluster();
    let broken = one(&text.replace("web3_disk: {", "web3_disk: {depends_on: nothing, "));
    let scene = on_screen(&broken, &ViewOptions::default());
    let problems = Vec::from_iter(scene.nodes.iter().map(|node| node.card.problem));
    assert_eq!(problems, [None, Some(Severity::Error), None]);
    assert_eq!(lit(&scene, &Emphasis::of_search(&scene, "db_port3"), Light::Match), ["db"]);

    let old = one(&text);
    let new = one(&text.replace("db_disk: {", "db_disk: {metadata: {tier: fast}, "));
    let mut composer = Composer::default();
    let comparison = crate::compare::Comparer::default().compare(&old, &new);
    let draft = crate::compare::draft(&mut composer, [&old, &new], &comparison, &ViewOptions::default());
    assert_eq!(composer.fit(draft, Pane::PAGE).node("db").unwrap().card.marks, [Mark::Change(Change::Changed)]);
}

#[test]
fn cards_shrink_before_anything_is_folded() {
    let chain = |length: usize| {
        let step = |step: usize| format!("  step{step}: {{type: OS::Nova::Server, depends_on: step{}}}\n", step - 1);
        one(&format!("resources:\n  step0: {{type: OS::Nova::Server}}\n{}", String::from_iter((1..length).map(step))))
    };
    for (length, density) in [(8, Density::Full), (10, Density::Compact), (14, Density::Names)] {
        let scene = on_screen(&chain(length), &ViewOptions::default());
        assert_eq!((scene.nodes.len(), scene.nodes[0].card.density), (length, density));
        assert!(Pane::PAGE.zoom_for(&scene) >= READABLE_ZOOM);
    }
}

#[test]
fn hiding_a_resource_keeps_the_paths_through_it() {
    let filters = Filters { types: vec!["OS::Neutron::Port".into()], ..Filters::default() };
    let scene = draw(&one(&cluster(1, &["a"])), ViewOptions { filters, ..ViewOptions::default() });
    let bridge = scene.edge("subnet0", "a").unwrap();
    assert_eq!((bridge.stroke, &*bridge.notes[0].text), (Stroke::Through, "a_port0"));
}

#[test]
fn all_stacks_open_and_an_edge_goes_on_to_what_uses_its_value() {
    let root = "resources:
  net: {type: OS::Heat::None}
  app: {type: app.yaml, properties: {network: {get_resource: net}}}
  steps: {type: OS::Heat::ResourceChain, properties: {resources: [lib/dns.yaml]}}";
    let app = "parameters: {network: {type: string}}
resources: {key: {type: OS::Heat::None}, port: {type: OS::Heat::None, properties: {on: {get_param: network}}}}";
    let analysis = tree(&[("main.yaml", root), ("app.yaml", app), ("lib/dns.yaml", "resources: {zone: {type: T}}")]);
    for direction in [crate::layout::Direction::LeftRight, crate::layout::Direction::TopBottom] {
        let scene =
            draw(&analysis, ViewOptions { opens_all: true, direction: Some(direction), ..ViewOptions::default() });
        assert_eq!(scene.node("steps/0").unwrap().card.name(), "0 · dns");
        assert!(scene.node("steps/0/zone").is_some());
        let edge = scene.edge("net", "app").unwrap();
        let inlet = &scene.nodes[edge.inlet.unwrap()];
        assert!(inlet.rect.grown(0.1, 0.1).meets(&crate::layout::Rect::between(edge.route.end(), edge.route.end())));
        assert!(scene.edge(&inlet.id, "app/port").is_some() && scene.edge(&inlet.id, "app/key").is_none());
        assert_eq!(
            lit(&scene, &Emphasis::of_selection(&scene, &at(Kind::Resource, "app/port")), Light::Upstream),
            ["net"]
        );
        assert_eq!(scene.edges_without_junctions().len(), 1);
    }
}

const TYPES: [&str; 5] = ["Acme::Server", "Acme::Port", "Acme::Config", "Acme::Network", "Acme::Deployment"];

/// For each resource: its type, whether it has a condition, and a mask of the earlier ones that it waits for. There are
/// few masks, so that many resources wait for the same others.
fn random_template(resources: &[(usize, bool, usize)], masks: &[u64]) -> String {
    let mut text = String::from(
        "parameters: {on: {type: boolean, default: false}}\nconditions: {on: {get_param: on}}\nresources:\n",
    );
    let name = |index: usize| format!("{}_{}{index}", ["web", "db", "app"][index % 3], ["x", "y"][index / 3 % 2]);
    for (index, (kind, is_conditional, mask)) in resources.iter().enumerate() {
        let earlier = (0..index).filter(|earlier| masks[*mask] >> earlier & 1 == 1);
        let list = Vec::from_iter(earlier.map(name)).join(", ");
        let condition = if *is_conditional { "condition: 'on', " } else { "" };
        text += &format!("  {}: {{type: {}, {condition}depends_on: [{list}]}}\n", name(index), TYPES[*kind]);
    }
    text.replace("{on:", "{'on':").replace("get_param: on", "get_param: 'on'")
}

/// The pairs that one or more of these pairs join.
fn closure(pairs: impl Iterator<Item = (usize, usize)>) -> HashSet<(usize, usize)> {
    let mut all: HashSet<(usize, usize)> = pairs.collect();
    for middle in 0..=all.iter().map(|pair| pair.1).max().unwrap_or(0) {
        let before = Vec::from_iter(all.iter().filter(|pair| pair.1 == middle).map(|pair| pair.0));
        let after = Vec::from_iter(all.iter().filter(|pair| pair.0 == middle).map(|pair| pair.1));
        all.extend(before.iter().flat_map(|from| after.iter().map(|to| (*from, *to))));
    }
    all
}

fn random_templates() -> impl Strategy<Value = String> {
    let resources = prop::collection::vec((0..TYPES.len(), prop::bool::weighted(0.15), 0..6usize), 2..45);
    let masks = prop::collection::vec(any::<[u64; 3]>().prop_map(|[a, b, c]| a & b & c), 6);
    (resources, masks).prop_map(|(resources, masks)| random_template(&resources, &masks))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn junctions_join_exactly_the_real_pairs(text in random_templates()) {
        let draft = Composer::default().draft(&one(&text), &ViewOptions::default());
        let mut scene = draft.clone();
        junctions::add(&mut scene, junctions::Meeting::OfOneKind);
        let pairs = |edges: &[Edge]| HashSet::from_iter(edges.iter().map(|edge| (edge.from, edge.to, edge.stroke, edge.active)));
        prop_assert_eq!(pairs(&scene.edges_without_junctions()), pairs(&draft.edges));
        for subject in draft.nodes.iter().filter_map(|node| node.card.shows()) {
            let lights = Emphasis::of_selection(&scene, subject).nodes;
            prop_assert_eq!(&lights[..draft.nodes.len()], Emphasis::of_selection(&draft, subject).nodes);
        }
    }

    #[test]
    fn folds_keep_every_path_and_add_none(text in random_templates(), strength in 0..12usize, opened in 0..45usize) {
        let analysis = one(&text);
        let mut draft = Composer::default().draft(&analysis, &ViewOptions::default());
        draft.options.filters.exceptions.extend(draft.nodes.get(opened).map(|node| node.id.clone()));
        let mut scene = draft.clone();
        summary::fold(&mut scene, Folding::Summary(strength));

        let mut card_of = Vec::new();
        for node in &draft.nodes {
            let holds = |card: &usize| scene.nodes[*card].card.subjects().any(|subject| Some(subject) == node.card.shows());
            let holders = Vec::from_iter((0..scene.nodes.len()).filter(holds));
            prop_assert_eq!(holders.len(), 1);
            card_of.push(holders[0]);
        }
        prop_assert!(card_of.get(opened).is_none_or(|card| scene.nodes[*card].card.fold.is_none()));
        let lines = scene.edges_without_junctions();
        for least in [Truth::True, Truth::False] {
            let real = draft.edges.iter().filter(|edge| edge.active >= least).map(|edge| (card_of[edge.from], card_of[edge.to]));
            let drawn = closure(lines.iter().filter(|line| line.active >= least).map(|line| (line.from, line.to)));
            prop_assert!(drawn.iter().all(|(from, to)| from != to));
            prop_assert_eq!(drawn, closure(real.filter(|(from, to)| from != to)));
        }
        for (subject, own) in draft.nodes.iter().filter_map(|node| node.card.shows()).zip(&card_of) {
            let waiting = Waiting::of(&analysis, subject).unwrap();
            let really = |card: usize| {
                card != *own && scene.nodes[card].card.subjects().any(|other| waiting.prerequisites.iter().any(|name| **name == *other.name))
            };
            let expected = Vec::from_iter((0..scene.nodes.len()).filter(|card| really(*card)).map(|card| scene.nodes[card].id.clone()));
            prop_assert_eq!(lit(&scene, &Emphasis::of_waiting(&scene, &waiting), Light::Upstream), expected);
        }
    }

    #[test]
    fn hiding_keeps_who_waits_for_whom(text in random_templates(), hidden in 0..TYPES.len()) {
        let analysis = one(&text);
        let filters = Filters { types: vec![TYPES[hidden].into()], ..Filters::default() };
        let [all, thinned] = [Filters::default(), filters].map(|filters| Composer::default().draft(&analysis, &ViewOptions { filters, ..ViewOptions::default() }));
        for subject in thinned.nodes.iter().filter_map(|node| node.card.shows()) {
            let mut expected = lit(&all, &Emphasis::of_selection(&all, subject), Light::Upstream);
            expected.retain(|id| thinned.node(id).is_some());
            prop_assert_eq!(lit(&thinned, &Emphasis::of_selection(&thinned, subject), Light::Upstream), expected);
        }
    }
}
