//! Packs the parts into an area of the shape asked for.
//!
//! After: the parts' bounding boxes keep apart. Larger parts come first, or the parts keep their previous order;
//! lone nodes come last, in a grid.

use super::lists::{sort_by_key, sorted_indices};
use super::{Direction, Options, Point};

#[derive(Clone, Copy)]
pub struct Piece {
    pub width: f64,
    pub height: f64,
    pub node_count: usize,
    /// Where its top left corner was in the previous picture.
    pub previous: Option<Point>,
    pub has_entry: bool,
}

/// With this many lone nodes, lining them up is worth some empty space.
const GRID_FROM: usize = 4;
/// Widths to try, as multiples of the width that a perfect packing would have.
const WIDTHS: [f64; 6] = [1.0, 1.12, 0.88, 1.3, 1.55, 0.7];
/// A later width must show the picture this much larger to win, so that small edits seldom change the choice.
const WORTH_CHANGING: f64 = 1.04;

/// The top left corner of each piece. Those with an entry stand along the side that edges start on.
pub fn pack(pieces: &[Piece], options: &Options) -> Vec<Point> {
    let mut corners = vec![Point::default(); pieces.len()];
    let mut offset = Point::default();
    for (corner, piece) in corners.iter_mut().zip(pieces).filter(|(_, piece)| piece.has_entry) {
        *corner = offset;
        match options.direction {
            Direction::LeftRight => offset.y += (piece.height + 2.0 * options.node_gap).ceil(),
            Direction::TopBottom => offset.x += (piece.width + 2.0 * options.node_gap).ceil(),
        }
    }
    let free = Vec::from_iter((0..pieces.len()).filter(|&index| !pieces[index].has_entry));
    let packed = pack_freely(&Vec::from_iter(free.iter().map(|&index| pieces[index])), options);
    for (index, corner) in free.into_iter().zip(packed) {
        corners[index] = Point::new(corner.x + offset.x, corner.y + offset.y);
    }
    corners
}

fn pack_freely(pieces: &[Piece], options: &Options) -> Vec<Point> {
    if pieces.len() < 2 {
        return vec![Point::default(); pieces.len()];
    }
    let cells = cells(pieces, options);
    let order = if options.keep_order { (0..pieces.len()).collect() } else { order(pieces) };
    let widest = cells.iter().map(|cell| cell.x).fold(0.0, f64::max);
    let ideal = (cells.iter().map(|cell| cell.x * cell.y).sum::<f64>() * options.aspect_ratio).sqrt();
    let mut best = Vec::new();
    let mut best_extent = f64::INFINITY;
    for factor in WIDTHS {
        let (corners, size) = fill(&cells, &order, widest.max(ideal * factor));
        let extent = size.x.max(size.y * options.aspect_ratio);
        if extent * WORTH_CHANGING < best_extent {
            best = corners;
            best_extent = extent;
        }
    }
    best
}

/// The room that each piece takes, with its margin. Lone nodes of about one size get one width, so that they line up.
fn cells(pieces: &[Piece], options: &Options) -> Vec<Point> {
    let mut lone: Vec<usize> = (0..pieces.len()).filter(|&index| pieces[index].node_count == 1).collect();
    sort_by_key(&mut lone, |index| pieces[index].width as i64);
    let typical = lone.get(lone.len() / 2).map_or(0.0, |&index| pieces[index].width);
    let common =
        lone.iter().map(|&index| pieces[index].width).filter(|&width| width <= 1.6 * typical).fold(0.0, f64::max);
    let margin = 2.0 * options.node_gap;
    let cell = |piece: &Piece| match piece.node_count {
        1 => Point::new((piece.width.max(common) + options.node_gap).ceil(), (piece.height + options.node_gap).ceil()),
        _ => Point::new((piece.width + options.layer_gap.max(margin)).ceil(), (piece.height + margin).ceil()),
    };
    let mut cells: Vec<Point> = pieces.iter().map(cell).collect();
    if lone.len() >= GRID_FROM {
        // With every cell a multiple of the typical one, lone nodes fall on one grid.
        let unit = cells[lone[lone.len() / 2]];
        for (cell, piece) in cells.iter_mut().zip(pieces) {
            let up = |length: f64, unit: f64| (length / unit).ceil() * unit;
            *cell = Point::new(up(cell.x, unit.x), if piece.node_count > 1 { up(cell.y, unit.y) } else { cell.y });
        }
    }
    cells
}

fn order(pieces: &[Piece]) -> Vec<usize> {
    let mut order = sorted_indices(pieces.len(), |index| -(pieces[index].node_count as i64));
    let connected = order.partition_point(|&index| pieces[index].node_count > 1);
    sort_by_key(&mut order[..connected], |index| pieces[index].previous.map_or(i64::MAX, |corner| corner.y as i64));
    // Pieces that started at about one height were side by side.
    let mut start = 0;
    while let Some(top) = order[..connected].get(start).and_then(|&index| pieces[index].previous) {
        let beside = |&&index: &&usize| {
            let tolerance = pieces[index].height.min(pieces[order[start]].height) / 2.0;
            pieces[index].previous.is_some_and(|corner| corner.y <= top.y + tolerance)
        };
        let end = start + order[start..connected].iter().take_while(beside).count();
        sort_by_key(&mut order[start..end], |index| pieces[index].previous.map_or(0, |corner| corner.x as i64));
        start = end;
    }
    order
}

/// Puts each cell as high as it fits in a strip of this width, then as far left. Also returns the size used.
fn fill(cells: &[Point], order: &[usize], width: f64) -> (Vec<Point>, Point) {
    // Where each step of the outline starts, and how far down the strip is filled there.
    let mut outline = vec![Point::default()];
    let mut corners = vec![Point::default(); cells.len()];
    let mut size = Point::default();
    for &index in order {
        let cell = cells[index];
        let mut corner = Point::new(0.0, f64::INFINITY);
        let mut covered = 0..0;
        for (first, step) in outline.iter().enumerate().take_while(|(_, step)| step.x + cell.x <= width) {
            if step.y < corner.y {
                let count = outline[first..].iter().take_while(|other| other.x < step.x + cell.x).count();
                let y = outline[first..first + count].iter().map(|other| other.y).fold(0.0, f64::max);
                if y < corner.y {
                    corner = Point::new(step.x, y);
                    covered = first..first + count;
                }
            }
        }
        let right = corner.x + cell.x;
        let bottom = corner.y + cell.y;
        let rest = Point::new(right, outline[covered.end - 1].y);
        let has_rest = outline.get(covered.end).is_none_or(|next| next.x > right);
        outline.drain(covered.start + 1..covered.end);
        outline[covered.start].y = bottom;
        if has_rest {
            outline.insert(covered.start + 1, rest);
        }
        outline.dedup_by(|next, step| next.y == step.y);
        corners[index] = corner;
        size = Point::new(size.x.max(right), size.y.max(bottom));
    }
    (corners, size)
}
