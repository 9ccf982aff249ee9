//! Rough heights for the simplex to start from: each block drifts toward its neighbours, and blocks push each other apart.

use super::blocks::Blocks;
use super::lists::filled;

const ROUNDS: usize = 12;

/// `lower` must be at least `distance` below `upper`.
#[derive(Clone, Copy)]
pub struct Spacing {
    pub upper: usize,
    pub lower: usize,
    pub distance: i64,
}

/// Heights that respect `spacings`, which must be sorted from top to bottom by `upper`.
pub fn relax(graph: &Blocks, spacings: &[Spacing]) -> Box<[i64]> {
    let mut heights = filled(0, graph.len());
    let mut scratch = heights.clone();
    separate(&mut heights, &mut scratch, spacings);
    let shares: Box<[f64]> =
        (0..graph.len()).map(|block| 1.0 / (1 + graph.left[block].len() + graph.right[block].len()) as f64).collect();
    for _ in 0..ROUNDS {
        scratch.copy_from_slice(&heights);
        for link in &graph.links {
            scratch[link.from] += heights[link.to];
            scratch[link.to] += heights[link.from];
        }
        for block in 0..graph.len() {
            heights[block] = (scratch[block] as f64 * shares[block]) as i64;
        }
        separate(&mut heights, &mut scratch, spacings);
    }
    heights
}

/// Pushing blocks down makes room, and so does pushing them up; so does the mean of the two, which has no bias.
fn separate(heights: &mut [i64], raised: &mut [i64], spacings: &[Spacing]) {
    raised.copy_from_slice(heights);
    for spacing in spacings {
        heights[spacing.lower] = heights[spacing.lower].max(heights[spacing.upper] + spacing.distance);
    }
    for spacing in spacings.iter().rev() {
        raised[spacing.upper] = raised[spacing.upper].min(raised[spacing.lower] - spacing.distance);
    }
    heights.iter_mut().zip(raised).for_each(|(height, raised)| *height = (*height + *raised) >> 1);
}
