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
use super::state::State;
use crate::service::sharing::MakeLink;
use crate::service::workspace::Workspace;
use crate::share::Snapshot;

impl State {
    /// The query for a link with nothing ticked in.
    pub fn link(&self) -> MakeLink {
        let Workspace { name, files, request, .. } = self.session.workspace.clone();
        let view = self.session.view.clone();
        let selection = self.selection.clone();
        let snapshot =
            Snapshot { name, files: Rc::unwrap_or_clone(files), request, view, selection, ..Snapshot::default() };
        MakeLink { snapshot, extras: Default::default() }
    }
}
