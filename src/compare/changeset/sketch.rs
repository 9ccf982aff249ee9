//! A picture of a change that is small enough for a comment.

use crate::analysis::Analysis;
use crate::compare::model::Comparison;
use crate::compare::picture::{draft, retain_nodes};
use crate::export::mermaid;
use crate::scene::text::count;
use crate::scene::{Change, Composer, LineStyle, Mark, Node, Opening, Scene, ViewOptions};

const MOST_CARDS: usize = 16;
/// Unchanged neighbours are drawn only while the picture has fewer cards than this.
const CARDS_WITH_NEIGHBOURS: usize = 8;
const MOST_EDGES: usize = 32;

/// As Mermaid. `None` if no resource or edge differs.
pub fn sketch(analyses: [&Analysis; 2], comparison: &Comparison) -> Option<String> {
    let mut composer = Composer::default();
    let open = comparison.stacks.iter().map(|stacks| stacks.paths[0].join("/")).filter(|path| !path.is_empty());
    let options = ViewOptions { open: open.take(MOST_CARDS).collect(), ..ViewOptions::default() };
    let mut scene = draft(&mut composer, analyses, comparison, &options);
    if !options.open.is_empty() && differing(&scene).len() > MOST_CARDS {
        scene = draft(&mut composer, analyses, comparison, &ViewOptions::default());
    }
    let differing = differing(&scene);
    if differing.is_empty() {
        return None;
    }
    let mut kept = vec![false; scene.nodes.len()];
    for index in differing.iter().take(MOST_CARDS) {
        kept[*index] = true;
    }
    add_neighbours(&scene, &mut kept);
    retain_nodes(&mut scene, kept);
    for node in &mut scene.nodes {
        node.card.lines.retain(|line| matches!(line.style, LineStyle::Title | LineStyle::Caption));
    }

    let mut left_out = Vec::new();
    if differing.len() > MOST_CARDS {
        left_out.push(count(differing.len() - MOST_CARDS, "more resource"));
    }
    if scene.edges.len() > MOST_EDGES {
        left_out.push(count(scene.edges.len() - MOST_EDGES, "arrow"));
        scene.edges.sort_by_key(|edge| edge.marks.is_empty());
        scene.edges.truncate(MOST_EDGES);
    }
    scene.warnings.clear();
    if !left_out.is_empty() {
        scene.warnings.push(format!("Not drawn: {}", left_out.join(" and ")));
    }
    Some(mermaid(&scene))
}

/// The nodes that are marked or end a marked edge, the most drastic first.
fn differing(scene: &Scene) -> Vec<usize> {
    let mut differs = Vec::from_iter(scene.nodes.iter().map(|node| !node.card.marks.is_empty()));
    for edge in scene.edges.iter().filter(|edge| !edge.marks.is_empty()) {
        differs[edge.from] = true;
        differs[edge.to] = true;
    }
    let mut indexes = Vec::from_iter((0..differs.len()).filter(|index| differs[*index]));
    indexes.sort_by_key(|index| rank(&scene.nodes[*index]));
    indexes
}

fn rank(node: &Node) -> u8 {
    match node.card.marks.last() {
        _ if node.card.badge.as_ref().is_some_and(|badge| badge.opening == Opening::Alert) => 0,
        Some(Mark::Change(Change::Removed)) => 0,
        Some(Mark::Change(Change::Added)) => 1,
        Some(_) => 2,
        None => 3,
    }
}

fn add_neighbours(scene: &Scene, kept: &mut [bool]) {
    let differs = kept.to_vec();
    let mut cards = kept.iter().filter(|is_kept| **is_kept).count();
    for edge in scene.edges.iter().filter(|edge| differs[edge.from] || differs[edge.to]) {
        for end in [edge.from, edge.to] {
            if !kept[end] && scene.nodes[end].card.state.possible() && cards < CARDS_WITH_NEIGHBOURS {
                kept[end] = true;
                cards += 1;
            }
        }
    }
}
