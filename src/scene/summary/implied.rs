//! Removes the lines of a summary that a longer path implies.
//!
//! Only a path that holds whenever the line does can stand in for it. That is judged from the text, so that flipping a
//! condition moves nothing: the path takes no branch of an `if`, and what it passes has no condition, or that of an end.

use crate::scene::dependencies::{Order, adjacency};
use crate::scene::{LineStyle, Scene};
use crate::value::Truth;

/// The search stops after this many steps for each line, which only a very large open stack reaches.
const STEPS_A_LINE: usize = 800;

pub(super) fn remove(scene: &mut Scene) {
    let mut implied = find(scene).into_iter();
    scene.edges.retain(|_| implied.next() == Some(false));
}

fn find(scene: &Scene) -> Vec<bool> {
    let count = scene.nodes.len();
    let pairs = Vec::from_iter(scene.edges.iter().map(|edge| (edge.from, edge.to)));
    let waves = Order::of(count, &pairs).waves;
    let guard = |node: usize| {
        let line = scene.nodes[node].card.lines.iter().find(|line| matches!(line.style, LineStyle::Guard(_)));
        line.map(|line| &line.text)
    };
    let guards = Vec::from_iter((0..count).map(guard));
    let mut implied = vec![false; pairs.len()];
    // For each node, the walk that last came to it by a longer path, and how sure that path is.
    let mut reached = vec![(usize::MAX, Truth::False); count];
    let mut steps_left = pairs.len() * STEPS_A_LINE;
    let mut passed = vec![usize::MAX; count];
    for (half, forwards) in [true, false].into_iter().enumerate() {
        let near = |edge: usize| if forwards { pairs[edge].0 } else { pairs[edge].1 };
        let far = |edge: usize| if forwards { pairs[edge].1 } else { pairs[edge].0 };
        let edges_of = adjacency(count, (0..pairs.len()).map(|edge| (near(edge), edge)));
        for start in (0..count).filter(|start| edges_of[*start].len() > 1) {
            let walk = half * count + start;
            let surest = Truth::any(edges_of[start].iter().map(|edge| scene.edges[*edge].active));
            let mut pending = vec![start];
            while let Some(node) = pending.pop() {
                let Some(left) = steps_left.checked_sub(edges_of[node].len()) else { return implied };
                steps_left = left;
                for &index in edges_of[node].iter().filter(|edge| !scene.edges[**edge].is_conditional) {
                    let active = scene.edges[index].active;
                    let next = far(index);
                    if node != start && (reached[next].0 != walk || reached[next].1 < active) {
                        reached[next] = (walk, active);
                    }
                    let is_sure = active >= surest && (guards[next].is_none() || guards[next] == guards[start]);
                    if is_sure && waves[next].is_some() && std::mem::replace(&mut passed[next], walk) != walk {
                        pending.push(next);
                    }
                }
            }
            for &index in &edges_of[start] {
                let edge = &scene.edges[index];
                let (last_walk, certainty) = reached[far(index)];
                let must_show = edge.in_cycle || !edge.marks.is_empty() || !edge.users.is_empty();
                implied[index] |= last_walk == walk && certainty >= edge.active && !must_show;
            }
        }
    }
    implied
}
