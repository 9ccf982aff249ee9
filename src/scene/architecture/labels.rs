//! Finds each label a clear place on its line. One that has none is left to the tooltip.

use super::placing::centred;
use crate::layout::{Point, Rect};
use crate::scene::Scene;
use crate::sorting::Sorting;

const STEP: f64 = 6.0;
const MOST_STEPS: usize = 40;
/// Kept clear at the end of a line, for its arrowhead.
const ARROW_ROOM: f64 = 8.0;

/// `heads` are the boxes that no label may touch, and `corners` has each edge's level and upright pieces.
pub fn place(scene: &mut Scene, heads: &[Rect], corners: &[Vec<Point>]) {
    let mut taken = heads.to_vec();
    taken.extend(corners.iter().filter_map(|line| line.last()).map(|end| spot(*end).grown(ARROW_ROOM, ARROW_ROOM)));
    for (index, edge) in scene.edges.iter_mut().enumerate() {
        let Some(label) = &mut edge.label else { continue };
        let own = &corners[index];
        let reach = Rect::around(&Vec::from_iter(own.iter().map(|corner| spot(*corner))), &[]);
        let reach = reach.grown(label.rect.width, label.rect.height);
        let obstacles = Vec::from_iter(taken.iter().filter(|rect| rect.meets(&reach)));
        let others = corners.iter().enumerate().filter(|(other, _)| *other != index);
        let pieces = others.flat_map(|(_, line)| line.windows(2)).map(|piece| Rect::between(piece[0], piece[1]));
        let lines = Vec::from_iter(pieces.filter(|piece| piece.meets(&reach)));
        let is_clear = |rect: &Rect| {
            !obstacles.iter().any(|obstacle| obstacle.meets(&rect.grown(1.0, 1.0)))
                && !lines.iter().any(|line| line.meets(&rect.grown(2.0, 2.0)))
        };
        match places(own, label.rect).into_iter().find(is_clear) {
            Some(rect) => {
                label.rect = rect;
                taken.push(rect);
            }
            None => edge.label = None,
        }
    }
}

fn spot(point: Point) -> Rect {
    Rect::between(point, point)
}

/// The best first: on a long piece, near its middle, and on the line rather than beside it.
fn places(corners: &[Point], size: Rect) -> Vec<Rect> {
    let mut pieces = Vec::from_iter(corners.windows(2).map(|piece| Rect::between(piece[0], piece[1])));
    pieces.order_by_key(|piece| usize::MAX - (piece.width + piece.height) as usize);
    let mut places = Vec::new();
    for aside in [0.0, 1.0, -1.0] {
        for piece in &pieces {
            let middle = piece.center();
            let steps = ((piece.width + piece.height) / 2.0 / STEP) as usize;
            for along in (0..=steps.min(MOST_STEPS)).flat_map(|step| [-STEP * step as f64, STEP * step as f64]) {
                let centre = if piece.width > piece.height {
                    Point::new(middle.x + along, middle.y - aside * (size.height / 2.0 + 1.0))
                } else {
                    Point::new(middle.x + aside * (size.width / 2.0 + 1.0), middle.y + along)
                };
                places.push(centred(size, centre));
            }
        }
    }
    places
}
