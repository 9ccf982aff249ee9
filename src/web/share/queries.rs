//! Links, zips and exports are made in the worker.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::export::svg::{Theme, svg};
use crate::export::{dot, mermaid, report::report};
use crate::scene::{Composer, Emphasis, Scene, Selection, Waiting};
use crate::share::{LeftOut, Redacted, Snapshot, link};
use crate::value::{Secrets, Value, python};
use crate::web::engine::{Engine, Query};
use crate::web::state::State;
use crate::web::workspace::{archive, choices};

/// In a zip, the form's values travel as an environment.
pub const VALUES_FILE: &str = "shared-values.yaml";
const ZIP_FOLDER: &str = "shared";

#[derive(Serialize, Deserialize)]
pub struct MakeLink {
    snapshot: Snapshot,
    public: BTreeSet<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MadeLink {
    /// `None` if the workspace is too large, or its root had to be left out.
    pub code: Option<String>,
    pub left_out: LeftOut,
}

impl MakeLink {
    pub fn of(state: &State) -> Self {
        Self { snapshot: state.snapshot(), public: (*state.session.public_names).clone() }
    }
}

impl Query for MakeLink {
    type Answer = MadeLink;

    fn answer(self, _: &mut Engine) -> MadeLink {
        let redacted = Redacted::new(self.snapshot, &self.public);
        let has_root = redacted.left_out.files.iter().all(|(path, _)| **path != *redacted.snapshot().request.root);
        MadeLink { code: link::encode(&redacted).filter(|_| has_root), left_out: redacted.left_out }
    }
}

/// The files of the link, whatever their size.
#[derive(Serialize, Deserialize)]
pub struct MakeZip(pub MakeLink);

impl Query for MakeZip {
    type Answer = Option<Vec<u8>>;

    fn answer(self, _: &mut Engine) -> Self::Answer {
        let Snapshot { mut files, mut request, .. } = Redacted::new(self.0.snapshot, &self.0.public).snapshot().clone();
        let quoted = |text: &str| python::json(&Value::from(text));
        let values = request.values.iter().filter(|(name, _)| !name.contains("::"));
        let lines: String = values.map(|(name, text)| format!("  {}: {}\n", quoted(name), quoted(text))).collect();
        if !lines.is_empty() {
            let mut path = String::from(VALUES_FILE);
            while files.contains_key(&*path) {
                path.insert_str(0, "more-");
            }
            request.environments.push(path.clone());
            files.insert(path.into(), format!("parameters:\n{lines}").into());
        }
        archive::write(ZIP_FOLDER, &choices::beside(&files, &request)).ok()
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
