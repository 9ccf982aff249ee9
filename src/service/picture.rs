//! What the picture asks of the worker.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Place, Query, Service};
use crate::scene::{self, Composer, Found, Listing, Note, Pane, Relation, Scene, View, ViewOptions, Waiting};
use crate::trace::Selection;

const MOST_FOUND: usize = 30;
const MOST_NOTES: usize = 8;

/// The scene to draw. [`Inspect`] and exports are about the last one.
#[derive(Serialize, Deserialize)]
pub struct GetScene {
    pub options: ViewOptions,
    pub listing: Listing,
    /// `None` until it has been measured.
    pub pane: Option<Pane>,
    /// Another number means another template, whose layout owes nothing to the last one.
    pub subject: u32,
}

impl Query for GetScene {
    type Answer = Option<(u32, Rc<Scene>)>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        if service.subject != self.subject {
            service.subject = self.subject;
            service.composer = Composer::default();
        }
        let analysis = service.shown();
        let pane = self.pane?;
        let compared = service.comparison();
        let composer = &mut service.composer;
        let mut draft = match compared {
            Some((old, comparison)) => crate::compare::draft(composer, [&old, &analysis], &comparison, &self.options),
            None => composer.draft(&analysis, &self.options),
        };
        self.listing.apply(&mut draft);
        if !service.logs.is_empty() {
            super::deployment::show_statuses(service, &mut draft);
        }
        Some((self.subject, service.composer.fit(draft, pane)))
    }
}

/// A node's id, or the ids at an edge's ends.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Inspect(pub String, pub Option<String>);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub notes: Vec<Note>,
    /// Notes left out.
    pub more: usize,
    /// The text that it stands for.
    pub place: Option<Place>,
}

impl Query for Inspect {
    type Answer = Inspection;

    fn answer(self, service: &mut Service) -> Inspection {
        let scene = service.composer.current().clone();
        let found = match &self.1 {
            None => scene.node(&self.0).map(|node| (&node.notes, node.span)),
            Some(to) => scene.edge(&self.0, to).map(|edge| (&edge.notes, edge.notes.iter().find_map(|note| note.span))),
        };
        let Some((notes, span)) = found else { return Inspection::default() };
        let place = span.and_then(|span| Place::existing(&service.shown(), span));
        Inspection {
            notes: notes.iter().take(MOST_NOTES).cloned().collect(),
            more: notes.len().saturating_sub(MOST_NOTES),
            place,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Search {
    pub text: String,
    pub view: View,
    pub stack: Vec<String>,
}

impl Query for Search {
    /// The best matches, and how many there are in all.
    type Answer = (Vec<Found>, usize);

    fn answer(self, service: &mut Service) -> Self::Answer {
        scene::search(&service.shown(), self.view, &self.stack, &self.text, MOST_FOUND)
    }
}

/// For a selected resource: all that it waits for and holds up, and how it is tied to a second one if that is given.
#[derive(Serialize, Deserialize)]
pub struct Why {
    pub resource: Option<Selection>,
    pub other: Option<Selection>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ties {
    pub waiting: Option<Waiting>,
    pub relation: Option<Relation>,
}

impl Query for Why {
    type Answer = Ties;

    fn answer(self, service: &mut Service) -> Ties {
        let Some(resource) = self.resource else { return Ties::default() };
        let analysis = service.shown();
        Ties {
            waiting: Waiting::of(&analysis, &resource),
            relation: self.other.map(|other| scene::relation(&analysis, &resource, &other)),
        }
    }
}

impl Service {
    /// What an export of the picture must say, since it lacks the page's banners.
    pub fn picture_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.is_stale() {
            warnings.push("Stale: the text cannot be read, and this is the last good picture.".to_owned());
        }
        if let Some(root) = &self.shown.root {
            warnings
                .extend(root.forced_conditions().map(|(name, value)| format!("What-if: {name} is forced {value}.")));
        }
        warnings
    }
}
