//! An analysis and view options to what is drawn, with stable ids.
//!
//! A view drafts sized boxes and edges, and [`Composer::arrange`] places them. No size depends on a value, so an edit
//! that leaves the structure alone reuses the last layout. Values reach a scene only through `Value::preview`, which
//! masks secrets.

mod architecture;
mod arrange;
mod card;
mod conditions;
mod dependencies;
mod deployment;
mod draft;
mod dress;
mod emphasis;
mod error_search;
mod family;
mod fitting;
mod focus;
mod inlets;
mod junctions;
mod level;
mod model;
mod options;
mod overlay;
mod page;
mod parameters;
mod picking;
mod picture;
mod search;
mod stacks;
mod summary;
#[cfg(test)]
mod tests;
pub mod text;

use std::rc::Rc;

pub use arrange::Pane;
pub use card::{Badge, Card, Density, Fold, Line, LineStyle, Member, Opening, Owner, Shape};
pub(crate) use dependencies::Order;
pub use dependencies::{Relation, Wait, Waiting, relation};
pub use deployment::{MARKED_STATES, causes_to_show};
pub use dress::{Dress, Figure, Label, Tint};
pub use emphasis::{Emphasis, Light};
pub use family::{Family, short_type};
pub use fitting::READABLE_ZOOM;
pub use focus::Target;
pub use model::{Edge, Node, Note, Scene, Stroke};
pub use options::{Filters, Focus, View, ViewOptions};
pub use overlay::{Change, Mark, Marking, Overlay};
pub use page::{Cell, ROW_HEIGHT};
pub use parameters::{Column, Listing, Subset};
pub use picking::Hit;
pub use search::{Found, search};

pub use crate::stacks::Match;

use self::fitting::Medium;
use crate::analysis::Analysis;
use crate::trace::Tracer;

/// Builds scenes, and remembers their layouts so that the next one moves as little as it can.
#[derive(Default)]
pub struct Composer {
    layouts: arrange::Layouts,
    tracer: Tracer,
    families: family::Families,
    current: Rc<Scene>,
}

impl Composer {
    pub fn scene(&mut self, analysis: &Analysis, options: &ViewOptions, pane: Pane) -> Rc<Scene> {
        let draft = self.draft(analysis, options);
        self.arrange(draft, pane)
    }

    /// The boxes and edges of a view, sized but not placed. Drafts can be merged by node id before they are arranged.
    pub fn draft(&mut self, analysis: &Analysis, options: &ViewOptions) -> Scene {
        let Some(mut draft) = draft::Draft::new(analysis, options, &mut self.families) else {
            return Scene { options: options.clone(), ..Scene::default() };
        };
        match options.view {
            View::Dependencies => dependencies::draw(&mut draft),
            View::Parameters => parameters::draw(&mut draft, &mut self.tracer),
            View::Architecture => architecture::draw(&mut draft),
            View::Conditions => conditions::draw(&mut draft),
            View::Stacks => stacks::draw(&mut draft),
        }
        draft.finish()
    }

    /// Places all of a draft at full size, as for a file. The pane gives only its shape.
    pub fn arrange(&mut self, draft: Scene, pane: Pane) -> Rc<Scene> {
        self.arrange_for(Medium::File, draft, pane)
    }

    /// Places a draft so that it can be read in the pane, with smaller cards or as a summary if need be.
    pub fn fit(&mut self, draft: Scene, pane: Pane) -> Rc<Scene> {
        self.arrange_for(Medium::Screen, draft, pane)
    }

    fn arrange_for(&mut self, medium: Medium, mut draft: Scene, pane: Pane) -> Rc<Scene> {
        self.layouts.arrange(&mut draft, pane, medium);
        self.current = Rc::new(draft);
        self.current.clone()
    }

    /// The scene that was arranged last.
    pub fn current(&self) -> &Rc<Scene> {
        &self.current
    }

    /// How many times the layout algorithm has run.
    pub fn layouts_run(&self) -> usize {
        self.layouts.runs
    }
}
