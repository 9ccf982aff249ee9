//! What every layout promises, checked on seeded random graphs and on the shapes that templates often have.

use super::*;

const SLACK: f64 = 1e-6;
const DIRECTIONS: [Direction; 2] = [Direction::LeftRight, Direction::TopBottom];

/// A seeded generator (xorshift).
pub struct Random(pub u32);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        ((u64::from(self.0) * limit as u64) >> 32) as usize
    }
}

fn cards(count: usize) -> Vec<Node> {
    vec![Node::new(190.0, 48.0); count]
}

fn edges(pairs: impl IntoIterator<Item = (usize, usize)>) -> Vec<Edge> {
    pairs.into_iter().map(|(from, to)| Edge { from, to }).collect()
}

fn toward(direction: Direction) -> Options {
    Options { direction, ..Options::default() }
}

/// Tangles with cycles, loops and repeats; long thin graphs, which wrap; and graphs with hubs, which fold.
fn random_graph(seed: u32) -> (Vec<Node>, Vec<Edge>) {
    let mut random = Random(seed.wrapping_mul(0x9e37_79b9) | 1);
    let shape = seed % 4;
    let count = 1 + random.below(if shape == 0 { 20 } else { 70 });
    let node = |_| match random.below(12) {
        0 if seed.is_multiple_of(3) => Node::new(200.0 + random.below(900) as f64, 50.0 + random.below(700) as f64),
        1..4 => Node::new(20.5 + random.below(200) as f64, 15.0 + random.below(60) as f64),
        _ => Node::new(190.0, 48.0),
    };
    let nodes = (0..count).map(node).collect();
    let edge = |index: usize| match shape {
        0 => (random.below(count), random.below(count)),
        1 if index < count => (index.saturating_sub(1), index),
        1 | 2 => {
            let from = random.below(count);
            (from, (from + random.below(5)).min(count - 1))
        }
        _ if index < count => (random.below(count.min(2)), index),
        _ => (random.below(count), count - 1 - random.below(count.min(6))),
    };
    (nodes, edges((0..count * (2 + seed as usize % 5) / 3).map(edge)))
}

fn enters(rect: &Rect, a: Point, b: Point) -> bool {
    // The stretch of the line that is inside the box, narrowed one axis at a time.
    let (mut start, mut end) = (0.0_f64, 1.0_f64);
    for (from, to, low, size) in [(a.x, b.x, rect.x, rect.width), (a.y, b.y, rect.y, rect.height)] {
        let (near, far) = ((low + SLACK - from) / (to - from), (low + size - SLACK - from) / (to - from));
        (start, end) = (start.max(near.min(far)), end.min(near.max(far)));
    }
    start < end
}

fn touches(rect: &Rect, point: Point) -> bool {
    (rect.x - SLACK..=rect.x + rect.width + SLACK).contains(&point.x)
        && (rect.y - SLACK..=rect.y + rect.height + SLACK).contains(&point.y)
}

fn assert_smooth(route: &Route) {
    let (mut at, mut heading) = (route.start, None);
    for segment in &route.segments {
        let (second, last_but_one) = match *segment {
            Segment::Line(end) => (end, at),
            Segment::Curve(first, second, _) => (first, second),
        };
        let angle = |from: Point, to: Point| (to.y - from.y).atan2(to.x - from.x);
        if (segment.end().x - at.x).hypot(segment.end().y - at.y) > SLACK {
            assert!(
                heading.is_none_or(|heading: f64| (heading - angle(at, second)).cos() > 0.999),
                "a corner: {route:?}"
            );
            heading = Some(angle(last_but_one, segment.end()));
        }
        at = segment.end();
    }
}

fn checked(nodes: &[Node], edges: &[Edge], options: &Options) -> Layout {
    let result = layout(nodes, edges, options);
    assert_sound(&result, nodes, edges, options);
    result
}

fn assert_sound(result: &Layout, nodes: &[Node], edges: &[Edge], options: &Options) {
    let page = Rect { x: 0.0, y: 0.0, width: result.width, height: result.height };
    for (index, (rect, node)) in result.boxes.iter().zip(nodes).enumerate() {
        assert_eq!((rect.width, rect.height), (node.width, node.height));
        let (near, far) = (Point::new(rect.x, rect.y), Point::new(rect.x + rect.width, rect.y + rect.height));
        assert!(touches(&page, near) && touches(&page, far));
        for other in &result.boxes[..index] {
            let apart =
                far.x < other.x || far.y < other.y || other.x + other.width < near.x || other.y + other.height < near.y;
            assert!(apart, "{rect:?} overlaps {other:?}");
        }
    }
    for (index, (route, edge)) in result.routes.iter().zip(edges).enumerate() {
        assert!(touches(&result.boxes[edge.from], route.start) && touches(&result.boxes[edge.to], route.end()));
        assert!(options.bundles || !result.routes[..index].contains(route), "two edges share the route {route:?}");
        assert_smooth(route);
        for pair in route.points().windows(2) {
            assert!(touches(&page, pair[1]));
            assert!(!result.boxes.iter().any(|rect| enters(rect, pair[0], pair[1])), "{edge:?} passes through a box");
        }
    }
}

/// Pairs of edges with no common end whose drawn routes cross.
fn crossings(result: &Layout, edges: &[Edge]) -> usize {
    let lines: Vec<Vec<Point>> = result.routes.iter().map(Route::points).collect();
    let is_left = |line: &[Point], p: Point| {
        (line[1].x - line[0].x) * (p.y - line[0].y) > (line[1].y - line[0].y) * (p.x - line[0].x)
    };
    let straddles = |a: &[Point], b: &[Point]| is_left(a, b[0]) != is_left(a, b[1]);
    let cross = |&(i, j): &(usize, usize)| {
        [edges[i].from, edges[i].to].iter().all(|&end| end != edges[j].from && end != edges[j].to)
            && lines[i].windows(2).any(|a| lines[j].windows(2).any(|b| straddles(a, b) && straddles(b, a)))
    };
    (0..edges.len()).flat_map(|i| (0..i).map(move |j| (i, j))).filter(cross).count()
}

fn remembering(nodes: &[Node], before: &Layout) -> Vec<Node> {
    nodes.iter().zip(&before.boxes).map(|(node, rect)| Node { previous: Some(rect.center()), ..*node }).collect()
}

#[test]
fn random_graphs_keep_every_promise() {
    for seed in 0..160 {
        let (nodes, edges) = random_graph(seed);
        let options = Options { keep_order: seed % 7 == 0, ..toward(DIRECTIONS[seed as usize / 4 % 2]) };
        let result = checked(&nodes, &edges, &options);
        assert_eq!(result, layout(&nodes, &edges, &options), "seed {seed}");
        // Hints from an unrelated picture must do no harm.
        let mut hinted = remembering(&nodes, &result);
        let last = hinted.len() - 1;
        (hinted[0].previous, hinted[last / 2].previous) = (hinted[last].previous, None);
        checked(&hinted, &edges, &options);
    }
}

#[test]
fn added_leaves_keep_every_promise_and_move_nothing() {
    let (mut tried, mut added) = (0, 0);
    for seed in 0..48 {
        let (mut nodes, mut edges) = random_graph(seed);
        let options = toward(DIRECTIONS[seed as usize / 4 % 2]);
        let before = layout(&nodes, &edges, &options);
        let mut result = before.clone();
        let mut random = Random(seed + 77);
        for _ in 0..8 {
            let neighbour = random.below(nodes.len());
            let is_target = random.below(3) > 0;
            let leaf = Leaf { width: 120.0, height: 40.0, neighbour: result.boxes[neighbour], is_target };
            tried += 1;
            if result.add_leaf(leaf, &options) {
                added += 1;
                let (from, to) = if is_target { (neighbour, nodes.len()) } else { (nodes.len(), neighbour) };
                edges.push(Edge { from, to });
                nodes.push(Node::new(leaf.width, leaf.height));
            }
        }
        assert!(result.boxes.starts_with(&before.boxes) && result.routes.starts_with(&before.routes));
        assert_sound(&result, &nodes, &edges, &options);
    }
    assert!(added * 2 > tried, "{added} of {tried}");
}

#[test]
fn bundled_and_fitted_graphs_keep_every_promise() {
    for seed in 0..24 {
        let (nodes, edges) = random_graph(seed);
        let breadth = if seed % 3 == 0 && edges.len() < 40 { f64::INFINITY } else { 600.0 };
        checked(&nodes, &edges, &Options { bundles: true, breadth, ..toward(DIRECTIONS[seed as usize / 4 % 2]) });
    }
}

#[test]
fn the_long_edges_of_a_hub_share_a_trunk() {
    // Node 0 is needed by each step of a chain.
    let edges = edges((1..7).map(|step| (0, step)).chain((1..6).map(|step| (step, step + 1))));
    let result = checked(&cards(7), &edges, &Options { bundles: true, ..Options::default() });
    let mut starts = Vec::from_iter(result.routes[..6].iter().map(|route| route.start.y as i64));
    starts.sort_unstable();
    starts.dedup();
    assert!(starts.len() <= 3, "{starts:?}");
}

#[test]
fn nothing_stands_between_an_entry_and_the_side() {
    let mut nodes = cards(8);
    nodes[2].is_entry = true;
    nodes[5].is_entry = true;
    let edges = edges([(0, 1), (1, 3), (2, 3), (5, 6), (4, 6)]);
    let sideways = checked(&nodes, &edges, &toward(Direction::LeftRight)).boxes;
    let upright = checked(&nodes, &edges, &toward(Direction::TopBottom)).boxes;
    assert_eq!([sideways[2].x, sideways[5].x, upright[2].y, upright[5].y], [0.0; 4]);
}

#[test]
fn edges_point_forward_unless_they_close_a_cycle() {
    let edges = edges([(3, 0), (0, 1), (1, 2), (2, 0), (2, 4), (3, 4)]);
    let result = checked(&cards(5), &edges, &Options::default());
    let backward: Vec<_> = edges.iter().filter(|edge| result.boxes[edge.from].x >= result.boxes[edge.to].x).collect();
    assert_eq!(backward, [&Edge { from: 2, to: 0 }]);
}

#[test]
fn a_chain_of_steps_is_straight_despite_its_side_inputs() {
    // Node 0 is the server of steps 1 to 7, each of which has its own configuration.
    let edges =
        edges((1..=7).flat_map(|step| [(0, step), (7 + step, step)]).chain((1..7).map(|step| (step, step + 1))));
    let result = checked(&cards(15), &edges, &Options::default());
    assert!((1..7).all(|step| result.boxes[step].y == result.boxes[step + 1].y), "{:?}", result.boxes);
    assert_eq!(crossings(&result, &edges), 0);
}

#[test]
fn trees_have_no_crossings_even_when_folded() {
    let mut random = Random(5);
    for (count, parents) in [(10, 10), (40, 40), (90, 3), (90, 90)] {
        let outward = edges((1..count).map(|node| (random.below(node.min(parents)), node)));
        let inward = edges(outward.iter().map(|edge| (edge.to, edge.from)));
        for (edges, direction) in [outward, inward].iter().zip(DIRECTIONS) {
            assert_eq!(crossings(&checked(&cards(count), edges, &toward(direction)), edges), 0);
        }
    }
}

#[test]
fn wrapping_adds_no_crossings() {
    let edges = edges((0..59).map(|node| (node, node + 1)).chain((0..57).step_by(2).map(|node| (node, node + 2))));
    let result = checked(&cards(60), &edges, &Options::default());
    assert!(result.width < 4.0 * result.height);
    assert_eq!(crossings(&result, &edges), 0);
}

#[test]
fn a_hub_passes_between_the_small_sources_of_its_dependents() {
    // A network with 12 ports, and a firewall for each two of them.
    let edges = edges((0..12).flat_map(|port| [(0, 1 + port), (13 + port / 2, 1 + port)]));
    assert_eq!(crossings(&checked(&cards(19), &edges, &Options::default()), &edges), 0);
}

#[test]
fn operands_keep_the_order_given() {
    let edges = edges([(4, 0), (2, 0), (3, 0), (6, 2), (1, 2), (5, 4), (0, 8), (0, 7)]);
    let boxes = checked(&cards(9), &edges, &Options { keep_order: true, ..Options::default() }).boxes;
    for (upper, lower) in [(4, 2), (2, 3), (5, 6), (6, 1), (8, 7)] {
        assert!(boxes[upper].y < boxes[lower].y, "{upper} should be above {lower}");
    }
}

#[test]
fn adding_a_node_keeps_the_order_of_the_others() {
    for seed in 1..40 {
        let mut random = Random(seed * 7919);
        let mut edges = edges((1..24).chain(12..24).map(|node| (random.below(node), node)));
        let before = layout(&cards(24), &edges, &Options::default());
        let mut nodes = remembering(&cards(24), &before);
        nodes.push(Node::new(190.0, 48.0));
        edges.push(Edge { from: random.below(24), to: 24 });
        let (before, after) = (before.boxes, checked(&nodes, &edges, &Options::default()).boxes);
        for (a, b) in (0..24).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if before[a].x == before[b].x && after[a].x == after[b].x {
                assert_eq!(before[a].y < before[b].y, after[a].y < after[b].y, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_part_that_outgrows_another_keeps_its_place() {
    let mut edges = edges([(0, 1), (1, 2), (3, 4), (4, 5)]);
    let before = layout(&cards(6), &edges, &Options::default());
    let mut nodes = remembering(&cards(6), &before);
    nodes.push(Node::new(190.0, 48.0));
    edges.push(Edge { from: 4, to: 6 });
    let after = checked(&nodes, &edges, &Options::default());
    assert!(before.boxes[0].y < before.boxes[3].y && after.boxes[0].y < after.boxes[3].y);
}

#[test]
fn huge_graphs_are_never_a_thin_line_and_need_no_deep_stack() {
    let count = 10_000;
    let chain = edges((1..count).map(|node| (node - 1, node)));
    let star = edges((1..count).map(|node| (0, node)));
    let chain_on_a_hub = [&chain[..], &star[1..]].concat();
    for (edges, direction) in [chain, star, chain_on_a_hub, Vec::new()].into_iter().zip(DIRECTIONS.into_iter().cycle())
    {
        let small_stack = std::thread::Builder::new().stack_size(128 << 10);
        let result =
            small_stack.spawn(move || layout(&cards(count), &edges, &toward(direction))).unwrap().join().unwrap();
        assert!((0.3..6.0).contains(&(result.width / result.height)), "{} by {}", result.width, result.height);
    }
}

#[test]
fn senseless_input_still_gives_a_finite_picture() {
    assert_eq!(layout(&[], &[], &Options::default()), Layout::default());
    let odd = [f64::NAN, f64::INFINITY, -5.0, 0.0];
    let nodes =
        odd.map(|size| Node { is_entry: false, width: size, height: size, previous: Some(Point::new(size, size)) });
    for value in odd {
        let options = Options { node_gap: value, layer_gap: value, aspect_ratio: value, ..Options::default() };
        let result = layout(&nodes, &edges([(0, 1), (0, 2), (3, 3), (1, 9)]), &options);
        assert!(result.routes.iter().flat_map(Route::points).all(|point| (point.x + point.y).is_finite()));
        assert!((result.width + result.height).is_finite());
        assert_eq!(result.routes[3], Route::default());
    }
}

#[test]
fn paths_are_written_to_a_tenth_of_a_pixel() {
    let curve = Segment::Curve(Point::new(1.0, 2.0), Point::new(3.26, 4.0), Point::new(5.0, 60.04));
    let route = Route { start: Point::new(-0.5, 0.0), segments: vec![Segment::Line(Point::new(10.0, 0.0)), curve] };
    assert_eq!(route.svg_path(), "M-0.5 0L10 0C1 2 3.3 4 5 60");
}
