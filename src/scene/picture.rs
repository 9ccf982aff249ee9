//! Places a scene's boxes, one frame at a time from the inside out, and runs the layout only where it must.

use super::fitting::Look;
use super::level::{Contents, Level};
use super::{Scene, inlets};
use crate::layout::{self, Direction, Point};
use crate::sorting::Sorting;
use crate::source::HashMap;

/// From the bottom of a frame's text to its contents.
const FRAME_HEADER: f64 = 14.0;
const FRAME_PADDING: f64 = 20.0;
/// For each frame, as far as they hold no more than `NODES_REMEMBERED` together.
const LAYOUTS_REMEMBERED: usize = 8;
const NODES_REMEMBERED: usize = 2000;

/// One way to draw a scene, and its recent layouts.
pub(super) struct Picture {
    pub look: Look,
    /// Whether the user has a choice between a summary and everything.
    pub has_summary: bool,
    settings: layout::Options,
    /// By the id of the frame; `None` for the outermost.
    levels: HashMap<Option<String>, Vec<Level>>,
}

impl Picture {
    pub fn new(look: Look, settings: layout::Options) -> Self {
        Self { look, has_summary: false, settings, levels: HashMap::default() }
    }

    pub fn direction(&self) -> Direction {
        self.settings.direction
    }

    pub fn place(&mut self, scene: &mut Scene, runs: &mut usize) {
        let mut frames: HashMap<Option<usize>, Contents> = HashMap::default();
        let is_inlet = inlets::find(scene);
        for (index, node) in scene.nodes.iter().enumerate() {
            let contents = frames.entry(node.parent).or_default();
            contents.nodes.push(index);
            contents.inlets.extend(is_inlet[index].then_some(index));
        }
        for (index, edge) in scene.edges.iter().enumerate() {
            frames.entry(scene.nodes[edge.from].parent).or_default().edges.push(index);
        }
        let mut frames: Vec<_> = frames.into_iter().collect();
        frames.order_by_key(|(frame, _)| *frame);

        let mut corners = HashMap::default();
        let mut earlier = std::mem::take(&mut self.levels);
        for (frame, contents) in frames.iter().rev() {
            let key = frame.map(|frame| scene.nodes[frame].id.clone());
            let mut levels = earlier.remove(&key).unwrap_or_default();
            self.place_level(scene, contents, &mut levels, frame.is_none(), runs);
            let (width, height) = levels[0].size();
            if let Some(frame) = frame {
                let rect = &mut scene.nodes[*frame].rect;
                let mut corner = Point::new(FRAME_PADDING, rect.height + FRAME_HEADER);
                let mut least_width = rect.width;
                match self.settings.direction {
                    _ if contents.inlets.is_empty() => {}
                    Direction::LeftRight => corner.x += inlets::GUTTER,
                    Direction::TopBottom => {
                        // Edges come in at the middle, which must be clear of the frame's name.
                        corner.y += inlets::GUTTER;
                        least_width = 2.0 * (rect.width + FRAME_PADDING);
                        corner.x = corner.x.max(((least_width - width) / 2.0).floor());
                    }
                }
                rect.width = least_width.max((corner.x + width + FRAME_PADDING).ceil());
                rect.height = (corner.y + height + FRAME_PADDING).ceil();
                corners.insert(*frame, corner);
            } else {
                (scene.width, scene.height) = (width, height);
            }
            self.levels.insert(key, levels);
        }
        for (frame, contents) in &frames {
            let Some(frame) = frame else { continue };
            let x = scene.nodes[*frame].rect.x + corners[frame].x;
            let y = scene.nodes[*frame].rect.y + corners[frame].y;
            for node in &contents.nodes {
                scene.nodes[*node].rect.x += x;
                scene.nodes[*node].rect.y += y;
            }
            contents.edges.iter().for_each(|edge| scene.edges[*edge].route.translate(x, y));
        }
        scene.direction = self.settings.direction;
        scene.has_summary |= self.has_summary;
        inlets::reach(scene);
    }

    /// `levels` has the frame's recent layouts, the latest first. Undoing an edit finds its old picture among them.
    fn place_level(
        &self,
        scene: &mut Scene,
        contents: &Contents,
        levels: &mut Vec<Level>,
        is_outermost: bool,
        runs: &mut usize,
    ) {
        match levels.iter_mut().position(|level| level.reuse(scene, contents, self.settings.node_gap)) {
            Some(index) => levels[..=index].rotate_right(1),
            None => {
                let mut settings = self.settings;
                // Once something is opened, the picture is larger than the pane whatever is folded.
                if !is_outermost || scene.options.has_opened() {
                    settings.breadth = f64::INFINITY;
                }
                let amended = levels.first().and_then(|latest| latest.amended(scene, contents, &settings));
                let level = amended.unwrap_or_else(|| {
                    *runs += 1;
                    Level::lay_out(scene, contents, levels.first(), &settings)
                });
                levels.insert(0, level);
                levels.truncate((NODES_REMEMBERED / contents.nodes.len().max(1)).clamp(1, LAYOUTS_REMEMBERED));
            }
        }
    }
}
