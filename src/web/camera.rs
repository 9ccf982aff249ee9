//! Which part of a scene is on screen.

use crate::layout::{Direction, Point, Rect};
use crate::scene::{Pane, READABLE_ZOOM, Scene, Shape};

/// Screen pixels kept clear around a list.
const PADDING: f64 = 24.0;
const PLACES_TRIED: usize = 40;
/// A scene opens at its start unless another place shows this many times the cards.
const START_WEIGHT: usize = 2;
const MOST_ZOOM: f64 = 3.0;
/// Screen pixels of the scene that panning always leaves in sight.
const IN_SIGHT: f64 = 60.0;

/// A point of the scene is drawn at `point * zoom + (x, y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
}

/// The viewport's width and height.
pub type Size = (f64, f64);

impl Default for Camera {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, zoom: 1.0 }
    }
}

impl Camera {
    /// The whole of a graph; the top of a list.
    pub fn fitting(scene: &Scene, (width, height): Size) -> Self {
        if scene.is_list {
            let zoom = ((width - PADDING) / scene.width.max(1.0)).clamp(0.2, 1.0);
            return Self { x: ((width - scene.width * zoom) / 2.0).round(), y: PADDING / 3.0, zoom };
        }
        Self::framing(scene.bounds(), (width, height))
    }

    /// The whole of a scene if it can be read so. Otherwise its focus, or a place with many cards.
    pub fn opening(scene: &Scene, size: Size) -> Self {
        let whole = Self::fitting(scene, size);
        if scene.is_list || whole.zoom >= READABLE_ZOOM {
            return whole;
        }
        if let Some(focus) = scene.nodes.iter().find(|node| node.card.is_focus) {
            return Self::reading(scene, focus.rect, size);
        }
        let cards = Vec::from_iter(scene.nodes.iter().filter(|node| node.card.shape == Shape::Card));
        let mut best = Self::reading(scene, Rect::default(), size);
        let mut best_score = 0;
        for card in cards.iter().step_by(cards.len() / PLACES_TRIED + 1) {
            let at_start = match scene.direction {
                Direction::LeftRight => Rect { x: 0.0, ..card.rect },
                Direction::TopBottom => Rect { y: 0.0, ..card.rect },
            };
            // The depths of an open stack are no place to begin.
            for (area, weight) in [(at_start, START_WEIGHT), (card.rect, usize::from(card.parent.is_none()))] {
                let camera = Self::reading(scene, area, size);
                let window = camera.window(size);
                let score = weight * cards.iter().filter(|other| window.holds(&other.rect)).count();
                if score > best_score {
                    best = camera;
                    best_score = score;
                }
            }
        }
        best
    }

    /// An area at a readable zoom: in the middle if it fits, or else from its top left corner. No room is given to the
    /// emptiness beyond the scene.
    pub fn reading(scene: &Scene, area: Rect, (width, height): Size) -> Self {
        let zoom = READABLE_ZOOM;
        let offset = |start: f64, length: f64, whole: f64, room: f64| {
            if whole * zoom <= room - 2.0 * Pane::PADDING {
                return ((room - whole * zoom) / 2.0).round();
            }
            let wanted = ((room - length * zoom) / 2.0).max(Pane::PADDING) - start * zoom;
            wanted.max(room - Pane::PADDING - whole * zoom).min(Pane::PADDING).round()
        };
        Self {
            x: offset(area.x, area.width, scene.width, width),
            y: offset(area.y, area.height, scene.height, height),
            zoom,
        }
    }

    pub fn framing(area: Rect, (width, height): Size) -> Self {
        let scale = |room: f64, length: f64| (room - 2.0 * Pane::PADDING).max(room / 2.0) / length.max(1.0);
        let zoom = scale(width, area.width).min(scale(height, area.height)).clamp(1e-4, 1.0);
        Self { zoom, ..Self::default() }.centred_on(area.center(), (width, height))
    }

    #[must_use]
    pub fn centred_on(self, point: Point, (width, height): Size) -> Self {
        Self { x: (width / 2.0 - point.x * self.zoom).round(), y: (height / 2.0 - point.y * self.zoom).round(), ..self }
    }

    #[must_use]
    pub fn panned(self, dx: f64, dy: f64) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Zooms about a point on screen, from half of what fits the scene up to a fixed limit.
    #[must_use]
    pub fn zoomed(self, factor: f64, about: Point, scene: &Scene, size: Size) -> Self {
        let least = (Self::framing(scene.bounds(), size).zoom / 2.0).min(self.zoom);
        let zoom = (self.zoom * factor).clamp(least, MOST_ZOOM);
        let fixed = self.to_scene(about);
        Self { x: about.x - fixed.x * zoom, y: about.y - fixed.y * zoom, zoom }
    }

    /// Keeps a graph from being lost off screen, and a list from scrolling past its ends.
    #[must_use]
    pub fn confined(self, scene: &Scene, (width, height): Size) -> Self {
        let (drawn_width, drawn_height) = (scene.width * self.zoom, scene.height * self.zoom);
        let loose = |at: f64, drawn: f64, room: f64| at.max(IN_SIGHT - drawn).min(room - IN_SIGHT);
        if !scene.is_list {
            return Self { x: loose(self.x, drawn_width, width), y: loose(self.y, drawn_height, height), ..self };
        }
        let x = if drawn_width <= width {
            ((width - drawn_width) / 2.0).round()
        } else {
            loose(self.x, drawn_width, width)
        };
        Self { x, y: self.y.max(height - drawn_height - PADDING).min(PADDING / 3.0), ..self }
    }

    pub fn to_scene(self, point: Point) -> Point {
        Point::new((point.x - self.x) / self.zoom, (point.y - self.y) / self.zoom)
    }

    /// The part of the scene that is on screen.
    pub fn window(self, (width, height): Size) -> Rect {
        Rect::between(self.to_scene(Point::default()), self.to_scene(Point::new(width, height)))
    }

    /// The camera a share of the way to another.
    #[must_use]
    pub fn towards(self, goal: Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self { x: mix(self.x, goal.x), y: mix(self.y, goal.y), zoom: mix(self.zoom, goal.zoom) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = (800.0, 600.0);

    fn scene(width: f64, height: f64) -> Scene {
        Scene { width, height, ..Scene::default() }
    }

    #[test]
    fn a_fit_shows_everything_and_never_enlarges() {
        for scene in [scene(40_000.0, 300.0), scene(100.0, 50.0), scene(0.0, 0.0)] {
            let camera = Camera::fitting(&scene, SIZE);
            assert!(camera.window(SIZE).holds(&scene.bounds()) && camera.zoom <= 1.0);
        }
    }

    #[test]
    fn a_large_scene_opens_at_a_readable_zoom_and_wastes_no_room() {
        let scene = scene(3000.0, 400.0);
        let camera = Camera::opening(&scene, SIZE);
        assert_eq!(camera, Camera { x: Pane::PADDING, y: 136.0, zoom: READABLE_ZOOM });
        let end = Rect { x: 2900.0, y: 0.0, width: 100.0, height: 40.0 };
        assert_eq!(Camera::reading(&scene, end, SIZE).x, 800.0 - Pane::PADDING - 3000.0 * READABLE_ZOOM);
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let (scene, pointer) = (scene(2000.0, 2000.0), Point::new(130.0, 420.0));
        let before = Camera::fitting(&scene, SIZE);
        let after = before.zoomed(1000.0, pointer, &scene, SIZE);
        assert_eq!(after.zoom, MOST_ZOOM);
        assert!((after.to_scene(pointer).x - before.to_scene(pointer).x).abs() < 1e-6);
    }

    #[test]
    fn the_scene_cannot_be_dragged_out_of_sight() {
        let scene = scene(2000.0, 2000.0);
        assert!(Camera::default().panned(-1e6, 1e6).confined(&scene, SIZE).window(SIZE).meets(&scene.bounds()));
    }
}
