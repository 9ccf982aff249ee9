//! The worker's answers about the opening example, recorded when the page is built.
//!
//! With them a first visit is drawn and usable before the worker, the larger part by far, has been downloaded.

use serde::{Deserialize, Serialize};

use super::{Listed, Question, decode, queries};
use crate::scene::{Listing, Pane, ViewOptions};
use crate::service::Service;
use crate::service::addons::{Addon, Loaded};
use crate::service::form::{GetForm, GetNames, Scope};
use crate::service::overview::GetOverview;
use crate::service::picture::GetScene;
use crate::service::workspace::changes;
use crate::web::examples::EXAMPLES;

/// Wide, squarish and tall.
const PANES: [Pane; 3] =
    [Pane { width: 1100, height: 600 }, Pane { width: 830, height: 780 }, Pane { width: 450, height: 900 }];

#[derive(Serialize, Deserialize)]
pub struct Opening(Vec<(Question, Vec<u8>)>);

impl Opening {
    /// `catalog` is the text of the catalogue's data file.
    pub fn record(catalog: String) -> Self {
        let form =
            GetForm { stack: Vec::new(), search: String::new(), scope: Scope::All, limit: usize::from(u16::MAX) };
        let scenes = PANES.map(|pane| {
            Question::of(&GetScene {
                options: ViewOptions::default(),
                listing: Listing::default(),
                pane: Some(pane),
                subject: 0,
            })
        });
        let others = [Question::of(&GetOverview(Vec::new())), Question::of(&form), Question::of(&GetNames)];
        let workspace = EXAMPLES[0].workspace();
        let mut service = Service::default();
        service.supply(Addon::Catalog, Some(Loaded::Catalog(catalog)));
        let answered = scenes.into_iter().chain(others).map(|question| {
            service.update(true, changes(&Default::default(), &workspace.files), Some(workspace.request.clone()));
            let answer = queries::answer(&question, &mut service);
            (question, answer)
        });
        Self(answered.collect())
    }

    /// The recorded question of the same kind, with its answer. For a scene, that of the most similar pane.
    pub fn closest(&self, asked: &Question) -> Option<&(Question, Vec<u8>)> {
        let shape = |question: &Question| match question.kind {
            GetScene::KIND => decode::<GetScene>(&question.bytes)
                .pane
                .map(|pane| 100 * pane.width / (pane.width + pane.height).max(1)),
            _ => Some(0),
        };
        let wanted = shape(asked)?;
        let alike = self.0.iter().filter(|(recorded, _)| recorded.kind == asked.kind);
        alike.min_by_key(|(recorded, _)| shape(recorded).map(|shape| shape.abs_diff(wanted)))
    }
}
