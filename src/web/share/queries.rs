//! Links, zips and exports are made in the worker.

use serde::{Deserialize, Serialize};

use crate::export::svg::{Theme, svg};
use crate::export::{dot, mermaid, report::report};
use crate::scene::{Composer, Emphasis, Scene, Selection, Waiting};
use crate::share::{Contents, Extras, Redacted, Snapshot, link};
use crate::source::Text;
use crate::value::Secrets;
use crate::web::engine::{Engine, Query};
use crate::web::state::State;
use crate::web::workspace::{archive, choices};

const ZIP_FOLDER: &str = "shared";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MakeLink {
    snapshot: Snapshot,
    extras: Extras,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MadeLink {
    /// `None` if the workspace is too large.
    pub code: Option<String>,
    pub contents: Contents,
    /// What was ticked in when it was made.
    pub extras: Extras,
}

impl MakeLink {
    pub fn of(state: &State) -> Self {
        Self::with(state, Extras::default())
    }

    pub fn with(state: &State, extras: Extras) -> Self {
        Self { snapshot: state.snapshot(), extras }
    }

    fn redacted(self, engine: &Engine) -> Redacted {
        Redacted::new(self.snapshot, &engine.current(), &self.extras)
    }
}

impl Query for MakeLink {
    type Answer = MadeLink;

    fn answer(self, engine: &mut Engine) -> MadeLink {
        let extras = self.extras.clone();
        let redacted = self.redacted(engine);
        MadeLink { code: link::encode(&redacted), contents: redacted.contents, extras }
    }
}

/// One file's text as the link has it.
#[derive(Serialize, Deserialize)]
pub struct ReadShared(pub MakeLink, pub Text);

impl Query for ReadShared {
    type Answer = Text;

    fn answer(self, engine: &mut Engine) -> Text {
        self.0.redacted(engine).snapshot().files.get(&self.1).cloned().unwrap_or_default()
    }
}

/// The files and values of the link, whatever their size.
#[derive(Serialize, Deserialize)]
pub struct MakeZip(pub MakeLink);

impl Query for MakeZip {
    type Answer = Option<Vec<u8>>;

    fn answer(self, engine: &mut Engine) -> Self::Answer {
        let redacted = self.0.redacted(engine);
        let Snapshot { files, request, .. } = redacted.snapshot();
        archive::write(ZIP_FOLDER, &choices::beside(files, request)).ok()
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Svg,
    Dot,
    Mermaid,
    Report,
}

/// The picture on show, or the report.
#[derive(Serialize, Deserialize)]
pub struct Export {
    pub format: Format,
    pub dark: bool,
    pub selection: Option<Selection>,
    /// A selection that only follows the cursor fades nothing.
    pub by_cursor: bool,
}

impl Query for Export {
    type Answer = String;

    fn answer(self, engine: &mut Engine) -> String {
        let mut scene = Scene::clone(engine.cache::<Composer>().current());
        scene.warnings = engine.picture_warnings();
        match self.format {
            Format::Svg => {
                let emphasis = self.selection.map(|selection| match Waiting::of(&engine.shown(), &selection) {
                    Some(waiting) => Emphasis::of_waiting(&scene, &waiting),
                    None => Emphasis::of_selection(&scene, &selection),
                });
                let emphasis = emphasis.map(|lit| Emphasis { dims: lit.dims && !self.by_cursor, ..lit });
                svg(&scene, if self.dark { Theme::Dark } else { Theme::Light }, emphasis.as_ref())
            }
            Format::Dot => dot(&scene),
            Format::Mermaid => mermaid(&scene),
            Format::Report => format!("{:#}\n", report(&engine.current(), Secrets::Masked)),
        }
    }
}
