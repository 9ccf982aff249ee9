use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::layout::{Direction, Rect};
use crate::source::HashSet;

fn every_picture() -> [ViewOptions; 4] {
    let [graph, list, trees, ..] = View::ALL.map(|view| ViewOptions { view, ..ViewOptions::default() });
    [graph, list, trees, focused(View::Parameters, "stage")]
}

fn places(scene: &Scene) -> Vec<Rect> {
    let mut places: Vec<_> = scene.nodes.iter().map(|node| node.rect).collect();
    places.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    places
}

/// Whether the second analysis is drawn without a layout, and with every box where one was.
fn stays(before: &Analysis, after: &Analysis, options: &ViewOptions) -> bool {
    let mut composer = Composer::default();
    let (first, runs) = (composer.scene(before, options, Pane::default()), composer.layouts_run());
    places(&composer.scene(after, options, Pane::default())) == places(&first) && composer.layouts_run() == runs
}

#[test]
fn an_edit_that_leaves_the_structure_alone_moves_nothing() {
    let net = "  net: {type: OS::Neutron::Net}\n";
    let edits = [
        format!("# a comment\n{SHOP}"),
        SHOP.replace("default: test", "default: a-much-longer-value-than-any-box-has-room-for"),
        SHOP.replace("mount:", "attach:"),
        SHOP.replace(net, "").replace("outputs:", &format!("{net}outputs:")),
    ];
    for (edit, options) in edits.iter().flat_map(|edit| every_picture().map(|options| (edit, options))) {
        assert!(stays(&Analysis::of_text(SHOP, &[]), &Analysis::of_text(edit, &[]), &options), "{options:?} {edit}");
    }
}

#[test]
fn shifting_the_text_sends_the_page_nothing_new() {
    let bytes =
        |text: &str| postcard::to_allocvec(&*draw(&Analysis::of_text(text, &[]), ViewOptions::default())).unwrap();
    assert_eq!(bytes(SHOP), bytes(&format!("# a comment\n{SHOP}")));
}

#[test]
fn a_new_edge_or_resource_is_laid_out() {
    for edit in [SHOP.replace("depends_on: net", "depends_on: [net, disk]"), SHOP.replace("    depends_on: net\n", "")]
    {
        assert!(!stays(&Analysis::of_text(SHOP, &[]), &Analysis::of_text(&edit, &[]), &ViewOptions::default()));
    }
}

#[test]
fn undoing_an_edit_brings_the_picture_back() {
    let mut composer = Composer::default();
    let mut draw = |text: &str| composer.scene(&Analysis::of_text(text, &[]), &ViewOptions::default(), Pane::default());
    let first = draw(SHOP);
    assert_ne!(places(&draw(&SHOP.replace("depends_on: net", "depends_on: [net, disk]"))), places(&first));
    draw(&SHOP.replace("    depends_on: net\n", ""));
    assert_eq!(draw(SHOP), first);
}

/// Ten chains from `r0`, which end at `r70` to `r79`, and then these resources.
fn large(more: &str) -> Analysis {
    let resource = |index: usize| format!("  r{index}: {{type: T, depends_on: r{}}}\n", index.saturating_sub(10));
    let resources: String = (1..80).map(resource).collect();
    Analysis::of_text(&format!("heat_template_version: rocky\nresources:\n  r0: {{type: T}}\n{resources}{more}"), &[])
}

#[test]
fn a_leaf_is_typed_into_a_large_picture_and_removed_without_moving_the_rest() {
    for direction in [Direction::LeftRight, Direction::TopBottom] {
        let options = ViewOptions { direction: Some(direction), ..ViewOptions::default() };
        let mut composer = Composer::default();
        let first = composer.scene(&large(""), &options, Pane::default());
        let runs = composer.layouts_run();
        for (more, new_edges) in [
            ("  leaf: {type: T}", 0),
            ("  leaf: {type: T, depends_on: r75}", 1),
            ("  leaf: {type: T, depends_on: r70}", 1),
            ("", 0),
        ] {
            let scene = composer.scene(&large(more), &options, Pane::default());
            assert_eq!(composer.layouts_run(), runs, "{more}");
            assert!(scene.nodes.iter().zip(&first.nodes).all(|(now, before)| now.rect == before.rect));
            assert_eq!(scene.edges.len(), first.edges.len() + new_edges);
            for edge in &scene.edges {
                let touches = |node: usize, end| scene.nodes[node].rect.grown(0.1, 0.1).meets(&Rect::between(end, end));
                assert!(touches(edge.from, edge.route.start) && touches(edge.to, edge.route.end()), "{more}");
            }
        }
    }
}

#[test]
fn a_large_picture_is_laid_out_again_for_more_than_a_leaf_and_after_many_leaves() {
    let leaves: Vec<_> =
        (80..100).map(|index| format!("  r{index}: {{type: T, depends_on: r{}}}\n", index - 10)).collect();
    let one_by_one = (1..=leaves.len()).map(|count| leaves[..count].concat()).collect();
    for edits in [vec!["  joint: {type: T, depends_on: [r7, r70]}".to_owned()], one_by_one] {
        let mut composer = Composer::default();
        composer.scene(&large(""), &ViewOptions::default(), Pane::default());
        let runs = composer.layouts_run();
        for edit in edits {
            composer.scene(&large(&edit), &ViewOptions::default(), Pane::default());
        }
        assert_eq!(composer.layouts_run(), runs + 1);
    }
}

/// For each resource, whether it has a condition and what it refers to, and how.
fn template(resources: &[(bool, Vec<(usize, u8)>)]) -> String {
    let mut text = String::from(
        "heat_template_version: 2021-04-16\nparameters: {stage: {type: string}}\n\
         conditions: {live: {equals: [{get_param: stage}, live]}}\nresources:\n",
    );
    for (index, (conditional, references)) in resources.iter().enumerate() {
        text += &format!("  r{index}:\n    type: Acme::Kind{}\n", index % 2);
        text += if *conditional { "    condition: live\n" } else { "" };
        text += "    properties:\n      name: {get_param: stage}\n";
        for (key, (target, form)) in references.iter().enumerate() {
            let target = target % resources.len();
            text += &match form {
                0 => format!("      k{key}: {{get_resource: r{target}}}\n"),
                1 => format!("      k{key}: {{get_attr: [r{target}, a]}}\n"),
                _ => format!("      k{key}: {{if: [live, {{get_resource: r{target}}}, {{get_param: stage}}]}}\n"),
            };
        }
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_template_draws_soundly_and_a_flip_moves_nothing(
        resources in prop::collection::vec((any::<bool>(), prop::collection::vec((0..12usize, 0..3u8), 0..3)), 1..12),
        (implied, fold) in any::<(bool, bool)>(),
    ) {
        let text = template(&resources);
        let [live, test, undecided] = [&[("stage", "live")][..], &[("stage", "test")], &[]].map(|values| Analysis::of_text(&text, values));
        for options in every_picture() {
            prop_assert!(stays(&live, &test, &options) && stays(&undecided, &live, &options));
            let options = ViewOptions { filters: Filters { implied, fold, ..Filters::default() }, ..options };
            let scene = draw(&live, options.clone());
            prop_assert_eq!(&scene, &draw(&Analysis::of_text(&text, &[("stage", "live")]), options));
            prop_assert_eq!(ids(&scene).into_iter().collect::<HashSet<_>>().len(), scene.nodes.len());
            for (index, node) in scene.nodes.iter().enumerate() {
                prop_assert!(scene.bounds().grown(0.1, 0.1).holds(&node.rect));
                prop_assert!(scene.nodes[..index].iter().all(|other| !other.rect.meets(&node.rect)));
                let picked = scene.pick(node.rect.center(), 1.0);
                prop_assert!(picked == Some(Hit::Node(index)) || node.card.shape == Shape::Heading);
            }
        }
    }

    #[test]
    fn unconnected_resources_come_and_go_without_moving_or_touching_the_others(
        resources in prop::collection::vec((any::<bool>(), prop::collection::vec((0..12usize, 0..3u8), 1..3)), 2..12),
        steps in prop::collection::vec(prop::collection::vec(1..40usize, 0..5), 1..6),
    ) {
        let (text, mut composer) = (template(&resources), Composer::default());
        let first = composer.scene(&Analysis::of_text(&text, &[]), &ViewOptions::default(), Pane::default());
        for lengths in steps {
            let added = lengths.iter().enumerate().map(|(index, length)| format!("  {}{index}: {{type: T}}\n", "x".repeat(*length)));
            let edited = Analysis::of_text(&(text.clone() + &added.collect::<String>()), &[]);
            let scene = composer.scene(&edited, &ViewOptions::default(), Pane::default());
            let (old, new) = scene.nodes.split_at(first.nodes.len());
            prop_assert!(old.iter().zip(&first.nodes).all(|(now, before)| now.rect == before.rect));
            for node in new {
                prop_assert!(scene.bounds().grown(0.1, 0.1).holds(&node.rect));
                prop_assert_eq!(scene.nodes.iter().filter(|other| other.rect.meets(&node.rect)).count(), 1);
                prop_assert!(!scene.edges.iter().any(|edge| edge.may_cross(&node.rect)));
            }
        }
    }

    #[test]
    fn hiding_implied_edges_keeps_who_waits_for_whom(
        resources in prop::collection::vec((any::<bool>(), prop::collection::vec((0..12usize, 0..3u8), 0..4)), 1..12),
    ) {
        let analysis = Analysis::of_text(&template(&resources), &[("stage", "test")]);
        let [all, reduced] = [false, true].map(|implied| draw(&analysis, ViewOptions { filters: Filters { implied, ..Filters::default() }, ..ViewOptions::default() }));
        for subject in all.nodes.iter().filter(|node| node.card.state.possible()).filter_map(|node| node.card.subject.as_ref()) {
            prop_assert_eq!(Emphasis::of_selection(&all, subject).nodes, Emphasis::of_selection(&reduced, subject).nodes);
        }
    }
}
