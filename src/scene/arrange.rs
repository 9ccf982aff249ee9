//! Places a draft's boxes, one frame at a time from the inside out, and runs the layout only where it must.

use serde::{Deserialize, Serialize};

use super::level::{Contents, Level};
use super::{Scene, Shape, View, ViewOptions};
use crate::layout::{self, Direction};
use crate::source::HashMap;

/// From the bottom of a frame's text to its contents.
const FRAME_HEADER: f64 = 14.0;
const FRAME_PADDING: f64 = 20.0;
/// For each frame, as far as they hold no more than `NODES_REMEMBERED` together.
const LAYOUTS_REMEMBERED: usize = 8;
const NODES_REMEMBERED: usize = 2000;
const PICTURES_REMEMBERED: usize = 6;
/// Above this size, only one direction is tried.
const NODES_WORTH_TWO_LAYOUTS: usize = 400;
/// How much larger a picture that is already legible must come out before it is turned to run downwards.
const TURNING_GAIN: f64 = 1.15;
/// From this many nodes, a picture is first seen from afar.
const MANY_NODES: usize = 20;
/// Such a picture has cards of this height if it runs downwards, where that costs little and lets names be larger.
const TALL_CARD: f64 = 76.0;

/// The room on screen, in pixels. It shapes a new picture; one that has been laid out stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pane {
    pub width: u32,
    pub height: u32,
}

impl Default for Pane {
    fn default() -> Self {
        Self { width: 1280, height: 860 }
    }
}

#[derive(Default)]
pub(super) struct Layouts {
    /// The most recently used last.
    pictures: Vec<Picture>,
    pub runs: usize,
}

/// The last layout for one choice of view, stack, focus and filters.
struct Picture {
    choice: ViewOptions,
    settings: layout::Options,
    least_card_height: f64,
    /// By the id of the frame; `None` for the outermost.
    levels: HashMap<Option<String>, Vec<Level>>,
}

impl Layouts {
    pub fn arrange(&mut self, scene: &mut Scene, pane: Pane) {
        if scene.is_list {
            return super::page::arrange(scene, pane);
        }
        let choice = ViewOptions { open: Vec::new(), waves: false, longest_chain: false, ..scene.options.clone() };
        let known = self.pictures.iter().position(|picture| picture.choice == choice);
        let picture = match known.map(|index| self.pictures.remove(index)).filter(|picture| picture.resembles(scene)) {
            Some(mut picture) => {
                picture.place(scene, &mut self.runs);
                picture
            }
            None => self.first_picture(scene, choice, pane),
        };
        self.pictures.push(picture);
        if self.pictures.len() > PICTURES_REMEMBERED {
            self.pictures.remove(0);
        }
    }

    fn first_picture(&mut self, scene: &mut Scene, choice: ViewOptions, pane: Pane) -> Picture {
        let (width, height) = (f64::from(pane.width.max(200)), f64::from(pane.height.max(200)));
        let mut attempt = |scene: &mut Scene, direction| {
            let (node_gap, layer_gap) = if direction == Direction::LeftRight { (20.0, 56.0) } else { (20.0, 48.0) };
            let aspect_ratio = (width / height).clamp(0.6, 2.4);
            let keep_order = choice.view == View::Conditions;
            let settings = layout::Options { direction, node_gap, layer_gap, aspect_ratio, keep_order };
            let is_tall = direction == Direction::TopBottom
                && choice.view == View::Dependencies
                && scene.nodes.len() >= MANY_NODES;
            let least_card_height = if is_tall { TALL_CARD } else { 0.0 };
            let mut picture =
                Picture { choice: choice.clone(), settings, least_card_height, levels: HashMap::default() };
            picture.place(scene, &mut self.runs);
            picture
        };
        let zoom = |scene: &Scene| (width / (scene.width + 48.0)).min(height / (scene.height + 48.0)).min(1.0);
        let free = choice.direction.is_none() && scene.nodes.len() <= NODES_WORTH_TWO_LAYOUTS;
        let spare = free.then(|| scene.clone());
        let picture = attempt(scene, choice.direction.unwrap_or_default());
        if let Some(mut turned) = spare
            && zoom(scene) * TURNING_GAIN < 1.0
        {
            let other = attempt(&mut turned, Direction::TopBottom);
            // From afar only names show, and tall cards hold larger ones.
            let needed_gain = match zoom(scene) < 0.5 {
                true if other.least_card_height > 0.0 => 0.8,
                true => 1.0,
                false => TURNING_GAIN,
            };
            if zoom(&turned) > zoom(scene) * needed_gain {
                *scene = turned;
                return other;
            }
        }
        picture
    }
}

impl Picture {
    /// Whether the scene is an edit of this picture, not another template.
    fn resembles(&self, scene: &Scene) -> bool {
        let Some(level) = self.levels.get(&None).and_then(|levels| levels.first()) else { return false };
        let outermost = || scene.nodes.iter().filter(|node| node.parent.is_none());
        let kept = outermost().filter(|node| level.has(&node.id)).count();
        kept * 3 >= outermost().count().max(level.node_count())
    }

    fn place(&mut self, scene: &mut Scene, runs: &mut usize) {
        let mut frames: HashMap<Option<usize>, Contents> = HashMap::default();
        for (index, node) in scene.nodes.iter_mut().enumerate() {
            if node.card.shape == Shape::Card {
                node.rect.height = node.rect.height.max(self.least_card_height);
            }
            frames.entry(node.parent).or_default().nodes.push(index);
        }
        for (index, edge) in scene.edges.iter().enumerate() {
            frames.entry(scene.nodes[edge.from].parent).or_default().edges.push(index);
        }
        let mut frames: Vec<_> = frames.into_iter().collect();
        frames.sort_unstable_by_key(|(frame, _)| *frame);

        let mut earlier = std::mem::take(&mut self.levels);
        for (frame, contents) in frames.iter().rev() {
            let key = frame.map(|frame| scene.nodes[frame].id.clone());
            let mut levels = earlier.remove(&key).unwrap_or_default();
            self.place_level(scene, contents, &mut levels, runs);
            let (width, height) = levels[0].size();
            if let Some(frame) = frame {
                let rect = &mut scene.nodes[*frame].rect;
                rect.width = rect.width.max((width + 2.0 * FRAME_PADDING).ceil());
                rect.height += (FRAME_HEADER + height + FRAME_PADDING).ceil();
            } else {
                (scene.width, scene.height) = (width, height);
            }
            self.levels.insert(key, levels);
        }
        for (frame, contents) in &frames {
            let Some(frame) = frame.map(|frame| &scene.nodes[frame]) else { continue };
            let (x, y) = (frame.rect.x + FRAME_PADDING, frame.rect.y + frame.card.size().1 + FRAME_HEADER);
            for node in &contents.nodes {
                scene.nodes[*node].rect.x += x;
                scene.nodes[*node].rect.y += y;
            }
            contents.edges.iter().for_each(|edge| scene.edges[*edge].route.translate(x, y));
        }
        scene.direction = self.settings.direction;
    }

    /// `levels` has the frame's recent layouts, the latest first. Undoing an edit finds its old picture among them.
    fn place_level(&self, scene: &mut Scene, contents: &Contents, levels: &mut Vec<Level>, runs: &mut usize) {
        match levels.iter_mut().position(|level| level.reuse(scene, contents, self.settings.node_gap)) {
            Some(index) => levels[..=index].rotate_right(1),
            None => {
                *runs += 1;
                levels.insert(0, Level::lay_out(scene, contents, levels.first(), &self.settings));
                levels.truncate((NODES_REMEMBERED / contents.nodes.len().max(1)).clamp(1, LAYOUTS_REMEMBERED));
            }
        }
    }
}
