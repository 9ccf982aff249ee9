//! Remembers how each view was last drawn, so that an edit moves as little as it can.

use serde::{Deserialize, Serialize};

use super::architecture::Arranger;
use super::fitting::{self, Medium, READABLE_ZOOM};
use super::picture::Picture;
use super::summary::MOST_SUMMARISED;
use super::{Scene, View, ViewOptions};
use crate::source::HashSet;

const PICTURES_REMEMBERED: usize = 6;
/// A picture that could be read is chosen afresh once edits have made it need less zoom than this.
const OUTGROWN_ZOOM: f64 = 0.66;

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

impl Pane {
    /// The picture's part of a window of 1440 by 900, with the editor open. Summaries are made to fit it.
    pub const PAGE: Self = Self { width: 800, height: 680 };
    /// Screen pixels kept clear around a picture.
    pub const PADDING: f64 = 16.0;

    pub(super) fn room(self) -> (f64, f64) {
        let room = |length: u32| f64::from(length.max(200)) - 2.0 * Self::PADDING;
        (room(self.width), room(self.height))
    }

    /// The zoom that shows all of a scene.
    pub fn zoom_for(self, scene: &Scene) -> f64 {
        let (width, height) = self.room();
        (width / scene.width.max(1.0)).min(height / scene.height.max(1.0)).min(1.0)
    }
}

#[derive(Default)]
pub(super) struct Layouts {
    /// The most recently used last.
    pictures: Vec<Remembered>,
    architecture: Arranger,
    pub runs: usize,
}

/// The last picture for one choice of view, stack, focus and filters.
struct Remembered {
    choice: ViewOptions,
    picture: Picture,
    /// The outermost nodes of the draft that it was chosen for, and of the last draft.
    first_ids: HashSet<String>,
    last_ids: HashSet<String>,
    /// The pane that it was chosen for, if it fitted that.
    fitted: Option<Pane>,
}

impl Layouts {
    pub(crate) fn arrange(&mut self, scene: &mut Scene, pane: Pane, medium: Medium) {
        if scene.is_list {
            return super::page::arrange(scene, pane);
        }
        if scene.options.view == View::Architecture {
            return self.architecture.arrange(scene, pane, medium, &mut self.runs);
        }
        if medium == Medium::File {
            scene.nodes.iter_mut().for_each(|node| node.card.owner = None);
        }
        let choice = scene.options.without_details();
        let ids = outermost_ids(scene);
        let known = self.pictures.iter().position(|known| known.choice == choice);
        let known = known.map(|index| self.pictures.remove(index)).filter(|known| known.suits(&ids));
        let mut remembered = match known {
            Some(known) => self.draw_again(known, scene, medium),
            None => {
                let picture = fitting::choose(scene, pane, medium, &mut self.runs);
                self.draw_first(picture, scene, pane)
            }
        };
        remembered.last_ids = ids;
        self.pictures.push(remembered);
        if self.pictures.len() > PICTURES_REMEMBERED {
            self.pictures.remove(0);
        }
    }

    fn draw_first(&mut self, mut picture: Picture, scene: &mut Scene, pane: Pane) -> Remembered {
        let first_ids = outermost_ids(scene);
        picture.look.apply(scene);
        picture.place(scene, &mut self.runs);
        let fitted = (pane.zoom_for(scene) >= READABLE_ZOOM).then_some(pane);
        Remembered { choice: scene.options.without_details(), picture, first_ids, last_ids: HashSet::default(), fitted }
    }

    fn draw_again(&mut self, mut known: Remembered, scene: &mut Scene, medium: Medium) -> Remembered {
        let may_outgrow = known.fitted.is_some()
            && medium == Medium::Screen
            && scene.options.view == View::Dependencies
            && scene.nodes.len() <= MOST_SUMMARISED
            && !scene.options.has_opened();
        let spare = may_outgrow.then(|| scene.clone());
        if known.picture.look.is_summary() {
            mark_new(scene, &known.first_ids);
        }
        known.picture.look.apply(scene);
        known.picture.place(scene, &mut self.runs);
        let Some((draft, pane)) = spare.zip(known.fitted) else { return known };
        if pane.zoom_for(scene) >= OUTGROWN_ZOOM {
            return known;
        }
        *scene = draft;
        let asked = scene.options.direction.replace(known.picture.direction());
        let picture = fitting::choose(scene, pane, medium, &mut self.runs);
        scene.options.direction = asked;
        if picture.look.is_summary() && outermost_ids(scene).difference(&known.last_ids).count() == 1 {
            mark_new(scene, &known.last_ids);
        }
        self.draw_first(picture, scene, pane)
    }
}

/// The nodes that have come out of the user's edits, and should not vanish into a fold as they are typed.
fn mark_new(draft: &mut Scene, earlier: &HashSet<String>) {
    for node in draft.nodes.iter_mut().filter(|node| node.parent.is_none()) {
        node.card.is_new = !earlier.contains(&node.id) && node.card.owner.is_none();
    }
}

/// Those of new nodes are left out, so that they stay new, and those that come and go with an owner.
fn outermost_ids(draft: &Scene) -> HashSet<String> {
    let outermost =
        draft.nodes.iter().filter(|node| node.parent.is_none() && !node.card.is_new && node.card.owner.is_none());
    outermost.map(|node| node.id.clone()).collect()
}

impl Remembered {
    /// Whether a draft with these nodes is an edit of this picture, not another template, and still needs its look.
    fn suits(&self, ids: &HashSet<String>) -> bool {
        let has_shrunk = ids.len() * 4 < self.first_ids.len() * 3 && !self.picture.look.is_plain();
        !has_shrunk && ids.intersection(&self.last_ids).count() * 3 >= ids.len().max(self.last_ids.len())
    }
}
