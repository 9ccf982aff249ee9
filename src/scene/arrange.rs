//! Remembers how each view was last drawn, so that an edit moves as little as it can.

use serde::{Deserialize, Serialize};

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
    pub runs: usize,
}

/// The last picture for one choice of view, stack, focus and filters.
struct Remembered {
    choice: ViewOptions,
    picture: Picture,
    /// The outermost nodes of the last draft.
    ids: HashSet<String>,
    /// The pane that it was made for, if it fitted that.
    fitted: Option<Pane>,
}

impl Layouts {
    pub fn arrange(&mut self, scene: &mut Scene, pane: Pane, medium: Medium) {
        if scene.is_list {
            return super::page::arrange(scene, pane);
        }
        let choice = scene.options.without_details();
        let ids =
            HashSet::from_iter(scene.nodes.iter().filter(|node| node.parent.is_none()).map(|node| node.id.clone()));
        let known = self.pictures.iter().position(|known| known.choice == choice);
        let known = known.map(|index| self.pictures.remove(index)).filter(|known| known.resembles(&ids));
        let (picture, fitted) = match known {
            Some(known) => self.draw_again(known, scene, medium),
            None => {
                let picture = fitting::choose(scene, pane, medium, &mut self.runs);
                self.draw_first(picture, scene, pane)
            }
        };
        self.pictures.push(Remembered { choice, picture, ids, fitted });
        if self.pictures.len() > PICTURES_REMEMBERED {
            self.pictures.remove(0);
        }
    }

    fn draw_first(&mut self, mut picture: Picture, scene: &mut Scene, pane: Pane) -> (Picture, Option<Pane>) {
        picture.look.apply(scene);
        picture.place(scene, &mut self.runs);
        (picture, (pane.zoom_for(scene) >= READABLE_ZOOM).then_some(pane))
    }

    fn draw_again(&mut self, known: Remembered, scene: &mut Scene, medium: Medium) -> (Picture, Option<Pane>) {
        let Remembered { mut picture, fitted, .. } = known;
        let may_outgrow = fitted.is_some()
            && medium == Medium::Screen
            && scene.options.view == View::Dependencies
            && scene.nodes.len() <= MOST_SUMMARISED
            && !scene.options.has_opened();
        let spare = may_outgrow.then(|| scene.clone());
        picture.look.apply(scene);
        picture.place(scene, &mut self.runs);
        let Some((mut draft, pane)) = spare.zip(fitted) else { return (picture, fitted) };
        if pane.zoom_for(scene) >= OUTGROWN_ZOOM {
            return (picture, fitted);
        }
        let asked = draft.options.direction.replace(picture.direction());
        let picture = fitting::choose(&draft, pane, medium, &mut self.runs);
        draft.options.direction = asked;
        *scene = draft;
        self.draw_first(picture, scene, pane)
    }
}

impl Remembered {
    /// Whether a draft with these nodes is an edit of this picture, not another template.
    fn resembles(&self, ids: &HashSet<String>) -> bool {
        ids.intersection(&self.ids).count() * 3 >= ids.len().max(self.ids.len())
    }
}
