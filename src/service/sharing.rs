//! Links, zips and exports are made in the worker.

use serde::{Deserialize, Serialize};

use super::workspace::{archive, choices, logs};
use super::{Query, Service};
use crate::analysis::Request;
use crate::export::report::report;
use crate::export::svg::{Theme, svg};
use crate::export::{dot, drawio, mermaid};
use crate::scene::{Emphasis, Scene, Waiting};
use crate::share::{Contents, Extras, Redacted, Snapshot, link};
use crate::source::{FileMap, Text};
use crate::trace::Selection;
use crate::value::Secrets;

const ZIP_FOLDER: &str = "shared";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MakeLink {
    pub snapshot: Snapshot,
    pub extras: Extras,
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
    fn redacted(mut self, service: &Service) -> Redacted {
        // They may be large, so the page does not send them again.
        self.snapshot.logs = service.logs.clone();
        Redacted::new(self.snapshot, &service.current(), &self.extras)
    }
}

impl Query for MakeLink {
    type Answer = MadeLink;

    fn answer(self, service: &mut Service) -> MadeLink {
        let extras = self.extras.clone();
        let redacted = self.redacted(service);
        MadeLink { code: link::encode(&redacted), contents: redacted.contents, extras }
    }
}

/// One file's or log's text as the link has it.
#[derive(Serialize, Deserialize)]
pub struct ReadShared(pub MakeLink, pub Text);

impl Query for ReadShared {
    type Answer = Text;

    fn answer(self, service: &mut Service) -> Text {
        let redacted = self.0.redacted(service);
        let Snapshot { files, logs, .. } = redacted.snapshot();
        files.get(&self.1).or(logs.get(&self.1)).cloned().unwrap_or_default()
    }
}

/// The files and values of the link, whatever their size.
#[derive(Serialize, Deserialize)]
pub struct MakeZip(pub MakeLink);

impl Query for MakeZip {
    type Answer = Option<Vec<u8>>;

    fn answer(self, service: &mut Service) -> Self::Answer {
        let redacted = self.0.redacted(service);
        let snapshot = redacted.snapshot();
        let mut zipped = choices::for_zip(&snapshot.files, &snapshot.request);
        logs::put(&mut zipped, &snapshot.logs);
        archive::write(ZIP_FOLDER, &zipped).ok()
    }
}

/// The user's own copy of a workspace.
#[derive(Serialize, Deserialize)]
pub struct MakeOwnZip {
    pub folder: String,
    pub files: std::rc::Rc<FileMap>,
    pub logs: std::rc::Rc<FileMap>,
    /// Without hidden values.
    pub request: Request,
}

impl Query for MakeOwnZip {
    type Answer = Option<Vec<u8>>;

    fn answer(self, _: &mut Service) -> Self::Answer {
        let mut zipped = choices::for_zip(&self.files, &self.request);
        logs::put(&mut zipped, &self.logs);
        archive::write(&self.folder, &zipped).ok()
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Svg,
    Dot,
    Mermaid,
    Drawio,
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

    fn answer(self, service: &mut Service) -> String {
        let mut scene = Scene::clone(service.composer.current());
        scene.warnings.extend(service.picture_warnings());
        if !service.logs.is_empty() {
            super::deployment::name_operation(service, &mut scene);
        }
        match self.format {
            Format::Svg => {
                let emphasis = self.selection.map(|selection| match Waiting::of(&service.shown(), &selection) {
                    Some(waiting) => Emphasis::of_waiting(&scene, &waiting),
                    None => Emphasis::of_selection(&scene, &selection),
                });
                let emphasis = emphasis.map(|lit| Emphasis { dims: lit.dims && !self.by_cursor, ..lit });
                svg(&scene, if self.dark { Theme::Dark } else { Theme::Light }, emphasis.as_ref())
            }
            Format::Dot => dot(&scene),
            Format::Mermaid => mermaid(&scene),
            Format::Drawio => drawio(&scene),
            Format::Report => format!("{:#}\n", report(&service.current(), Secrets::Masked)),
        }
    }
}
