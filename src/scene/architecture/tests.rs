//! Seeded properties of the layouts, over made-up architectures.

use super::placing::{bottom, is_within, right};
use super::*;
use crate::analysis::Analysis;
use crate::architecture::{Badge, BadgeKind, Exposure, Presence, ThingKind};
use crate::layout::Point;
use crate::layout::tests::Random;
use crate::scene::fitting::Medium;
use crate::scene::{Pane, Scene, View, ViewOptions};
use crate::trace::Kind;

struct Maker {
    random: Random,
    made: Architecture,
}

impl Maker {
    fn new(seed: u32) -> Self {
        Self { random: Random(seed.wrapping_mul(0x9e37_79b9)), made: Architecture::default() }
    }

    fn words(&mut self, most: usize) -> Vec<String> {
        (0..self.random.below(most + 1)).map(|_| "word-".repeat(1 + self.random.below(5))).collect()
    }

    fn thing(&mut self, kind: ThingKind, parent: Option<usize>) -> usize {
        let index = self.made.things.len();
        let id = format!("thing{index}");
        let badge = |text| Badge { kind: BadgeKind::Volume, text, is_undecided: false, folded: Vec::new() };
        let part = |number| Selection::new(Kind::Resource, format!("{id}-part{number}"));
        let exposure = [None, Some(Exposure::Public), Some(Exposure::Private)][self.random.below(3)];
        let thing = Thing {
            selection: Some(Selection::new(Kind::Resource, &id)),
            kind,
            name: self.words(2).concat() + "name",
            caption: "Kind".to_owned(),
            details: self.words(2),
            parent,
            count: None,
            is_external: false,
            presence: [Presence::Created, Presence::Existing, Presence::Undecided][self.random.below(3)],
            exposure: exposure.filter(|_| kind == ThingKind::Subnet),
            badges: self.words(1).into_iter().map(badge).collect(),
            folded: (0..self.random.below(3)).map(part).collect(),
            id,
        };
        self.made.things.push(thing);
        index
    }

    fn link(&mut self, from: usize, to: usize, kind: LinkKind) {
        let labels = self.words(2);
        if from != to {
            self.made.links.push(Link { from, to, kind, labels, is_undecided: false, folded: Vec::new() });
        }
    }

    fn one_of(&mut self, things: &[usize]) -> usize {
        things[self.random.below(things.len())]
    }

    fn card(&mut self, parent: Option<usize>) -> usize {
        use ThingKind::*;
        let kind = [Server, Router, Gateway, LoadBalancer, Function, Edge][self.random.below(6)];
        self.thing(kind, parent)
    }

    fn flows(&mut self, cards: &[usize]) {
        for _ in 0..self.random.below(cards.len() + 1) {
            let from = self.one_of(cards);
            let to = self.one_of(cards);
            self.link(from, to, LinkKind::Flow);
        }
    }

    fn networks(mut self, machines: usize) -> Architecture {
        let mut bars = Vec::new();
        for _ in 0..=self.random.below(5) {
            let network = self.thing(ThingKind::Network, None);
            bars.push(network);
            for _ in 0..self.random.below(3) {
                bars.push(self.thing(ThingKind::Subnet, Some(network)));
            }
        }
        let cards = Vec::from_iter((0..machines).map(|_| self.card(None)));
        for &card in &cards {
            for _ in 0..self.random.below(5) {
                let bar = self.one_of(&bars);
                self.link(card, bar, LinkKind::Attachment);
            }
        }
        self.flows(&cards);
        self.made
    }

    fn vpcs(mut self, count: usize) -> Architecture {
        let mut cards = Vec::new();
        let vpc = self.thing(ThingKind::Vpc, None);
        let mut holders = vec![None, Some(vpc)];
        for _ in 0..self.random.below(5) {
            holders.push(Some(self.thing(ThingKind::Zone, Some(vpc))));
        }
        let mut subnets = Vec::new();
        for _ in 0..=self.random.below(7) {
            let holder = holders[self.random.below(holders.len())];
            subnets.push(self.thing(ThingKind::Subnet, holder));
        }
        for _ in 0..count {
            let subnet = self.one_of(&subnets);
            let place = [None, Some(vpc), Some(subnet)][self.random.below(3)];
            let card = self.card(place);
            cards.push(card);
            for _ in 0..if place == Some(vpc) { self.random.below(4) } else { 0 } {
                let subnet = self.one_of(&subnets);
                self.link(card, subnet, LinkKind::Attachment);
            }
        }
        self.flows(&cards);
        let gateway = self.one_of(&cards);
        self.link(subnets[0], gateway, LinkKind::Route);
        self.made
    }

    fn functions(mut self, count: usize) -> Architecture {
        let cards = Vec::from_iter((0..count).map(|_| self.card(None)));
        self.flows(&cards);
        self.made
    }
}

/// With every fifth thing opened.
fn drawn(architecture: &Architecture, is_heat: bool) -> Scene {
    let text = if is_heat { "heat_template_version: rocky" } else { "Resources: {Any: {Type: AWS::SNS::Topic}}" };
    let analysis = Analysis::of_text(text, &[]);
    let mut options = ViewOptions { view: View::Architecture, ..ViewOptions::default() };
    options.filters.unfolded =
        architecture.things.iter().step_by(5).map(|thing| format!("parts:{}", thing.id)).collect();
    let mut families = Default::default();
    let mut draft = Draft::new(&analysis, &options, &mut families).unwrap();
    draw_things(&mut draft, architecture);
    let mut scene = draft.finish();
    Arranger::default().arrange(&mut scene, Pane::PAGE, Medium::Screen, &mut 0);
    scene
}

fn inner(rect: Rect) -> Rect {
    rect.grown(-0.5, -0.5)
}

fn assert_boxes_are_apart(scene: &Scene, seed: u32) {
    for (index, node) in scene.nodes.iter().enumerate() {
        assert!(scene.bounds().holds(&node.rect), "{seed}: {} is outside the scene", node.id);
        if let Some(parent) = node.parent.map(|parent| &scene.nodes[parent]) {
            let below_name = parent.rect.y + parent.card.size().1 - 0.5;
            let is_beside_name = node.rect.x >= parent.rect.x + parent.card.size().0;
            assert!(parent.rect.holds(&inner(node.rect)), "{seed}: {} is outside {}", node.id, parent.id);
            assert!(node.rect.y >= below_name || is_beside_name, "{seed}: {} hides the name of {}", node.id, parent.id);
        }
        for (earlier, other) in scene.nodes[..index].iter().enumerate() {
            let is_apart = is_within(&scene.nodes, index, earlier) || !inner(node.rect).meets(&inner(other.rect));
            assert!(is_apart, "{seed}: {} overlaps {}", node.id, other.id);
        }
    }
}

fn is_on_border(point: Point, rect: Rect) -> bool {
    let spot = Rect::between(point, point);
    let sides = [point.x - rect.x, point.x - right(rect), point.y - rect.y, point.y - bottom(rect)];
    rect.grown(0.5, 0.5).meets(&spot) && sides.iter().any(|distance| distance.abs() < 0.5)
}

fn assert_lines_are_clear(scene: &Scene, seed: u32) {
    let cards = Vec::from_iter(scene.nodes.iter().filter(|node| !node.card.figure().is_some_and(Figure::is_holder)));
    let mut labels: Vec<Rect> = Vec::new();
    for edge in &scene.edges {
        let [from, to] = [edge.from, edge.to].map(|end| &scene.nodes[end]);
        let name = format!("{seed}: {} to {}", from.id, to.id);
        assert!(
            is_on_border(edge.route.start, from.rect) && is_on_border(edge.route.end(), to.rect),
            "{name} is loose"
        );
        let points = edge.route.points();
        for card in &cards {
            let crosses = points.windows(2).any(|piece| Rect::between(piece[0], piece[1]).meets(&inner(card.rect)));
            assert!(!crosses, "{name} crosses {}", card.id);
        }
        if let Some(label) = &edge.label {
            let rect = label.rect.grown(-1.5, -1.5);
            assert!(!cards.iter().any(|card| card.rect.meets(&rect)), "{name}: its label is on a card");
            assert!(!labels.iter().any(|other| other.meets(&rect)), "{name}: its label is on another");
            labels.push(rect);
        }
    }
}

fn assert_tidy(architecture: &Architecture, is_heat: bool, seed: u32) {
    let scene = drawn(architecture, is_heat);
    assert!(architecture.things.iter().all(|thing| scene.node(&thing.id).is_some()), "{seed}");
    assert_boxes_are_apart(&scene, seed);
    assert_lines_are_clear(&scene, seed);
}

#[test]
fn machines_beside_bars_are_tidy() {
    for seed in 1..60 {
        assert_tidy(&Maker::new(seed).networks(1 + seed as usize % 30), true, seed);
    }
}

#[test]
fn nested_vpcs_are_tidy() {
    for seed in 1..40 {
        assert_tidy(&Maker::new(seed).vpcs(1 + seed as usize % 12), false, seed);
    }
}

#[test]
fn flows_are_tidy() {
    for seed in 1..30 {
        assert_tidy(&Maker::new(seed).functions(1 + seed as usize % 12), false, seed);
    }
}

#[test]
fn large_architectures_are_tidy() {
    assert_tidy(&Maker::new(7).networks(200), true, 7);
    assert_tidy(&Maker::new(8).vpcs(200), false, 8);
}
