//! What the picture asks of the worker.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Engine, Place, Query};
use crate::scene::{self, Composer, Found, Note, Pane, Scene, Selection, View, ViewOptions, Wait};

const MOST_FOUND: usize = 30;
const MOST_NOTES: usize = 8;

/// The scene to draw. Afterwards it is also `engine.cache::<Composer>().current()`.
#[derive(Serialize, Deserialize)]
pub struct GetScene {
    pub options: ViewOptions,
    /// `None` until it has been measured.
    pub pane: Option<Pane>,
    /// Another number means another template, whose layout owes nothing to the last one.
    pub subject: u32,
}

#[derive(Default)]
struct LastSubject(u32);

impl Query for GetScene {
    type Answer = Option<(u32, Rc<Scene>)>;

    fn answer(self, engine: &mut Engine) -> Self::Answer {
        if std::mem::replace(&mut engine.cache::<LastSubject>().0, self.subject) != self.subject {
            *engine.cache() = Composer::default();
        }
        let analysis = engine.shown();
        let (pane, compared) = (self.pane?, engine.comparison());
        let composer = engine.cache::<Composer>();
        let draft = match compared {
            Some((old, comparison)) => crate::compare::draft(composer, [&old, &analysis], &comparison, &self.options),
            None => composer.draft(&analysis, &self.options),
        };
        Some((self.subject, composer.arrange(draft, pane)))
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

    fn answer(self, engine: &mut Engine) -> Inspection {
        let scene = engine.cache::<Composer>().current().clone();
        let found = match &self.1 {
            None => scene.node(&self.0).map(|node| (&node.notes, node.span)),
            Some(to) => scene.edge(&self.0, to).map(|edge| (&edge.notes, edge.notes.iter().find_map(|note| note.span))),
        };
        let Some((notes, span)) = found else { return Inspection::default() };
        let place = span.map(|span| Place::of(&engine.shown(), span)).filter(|place| !place.path.is_empty());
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

    fn answer(self, engine: &mut Engine) -> Self::Answer {
        scene::search(&engine.shown(), self.view, &self.stack, &self.text, MOST_FOUND)
    }
}

/// Why the first resource waits for the second or, if it does not, why the second waits for the first.
#[derive(Serialize, Deserialize)]
pub struct Why(pub Option<(Selection, Selection)>);

impl Query for Why {
    type Answer = Vec<Wait>;

    fn answer(self, engine: &mut Engine) -> Vec<Wait> {
        let (Some((first, second)), analysis) = (self.0, engine.shown()) else { return Vec::new() };
        let steps = scene::why(&analysis, &first, &second);
        if steps.is_empty() { scene::why(&analysis, &second, &first) } else { steps }
    }
}
