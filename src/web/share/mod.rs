//! Work going out as links and exports, and coming in from links, addresses and embedding pages.

pub mod address;

#[cfg(target_arch = "wasm32")]
mod contents;
#[cfg(target_arch = "wasm32")]
mod dialog;
#[cfg(target_arch = "wasm32")]
mod embed;
#[cfg(target_arch = "wasm32")]
mod export;
#[cfg(target_arch = "wasm32")]
mod opening;

use std::rc::Rc;

#[cfg(target_arch = "wasm32")]
pub use self::{dialog::share_button, embed::EmbedControls, export::export_menu};
use super::state::{Session, State};
use crate::service::sharing::MakeLink;
use crate::service::workspace::Workspace;
use crate::share::Snapshot;
use crate::trace::Selection;

impl State {
    /// The query for a link with nothing ticked in.
    pub fn link(&self) -> MakeLink {
        MakeLink { snapshot: self.snapshot(), extras: Default::default() }
    }

    pub fn snapshot(&self) -> Snapshot {
        let Workspace { name, files, request } = self.session.workspace.clone();
        let view = self.session.view.clone();
        let selection = self.selection.clone();
        Snapshot { name, files: Rc::unwrap_or_clone(files), request, view, selection }
    }
}

impl Session {
    /// A new session, so that it is saved beside the recipient's own.
    pub fn shared(Snapshot { name, files, request, view, selection }: Snapshot) -> (Self, Option<Selection>) {
        let public_names = Rc::new(request.values.keys().cloned().collect());
        (Self { view, public_names, ..Self::new(Workspace { name, files: Rc::new(files), request }) }, selection)
    }
}
