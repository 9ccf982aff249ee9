//! Files that open as a workspace of their own, and which root, environments and values they open with.

use std::rc::Rc;

use super::Saved;
use crate::analysis::Request;
use crate::service::workspace::Workspace;
use crate::source::inserted;
use crate::web::app::App;
use crate::web::state::{Action, Folder, Session};

pub(super) struct Arrival {
    pub workspace: Workspace,
    /// The files, in a sentence.
    pub what: String,
    /// From a zip's record.
    pub request: Option<Request>,
    pub is_folder: bool,
    /// The key of the folder to follow.
    pub link: Option<u32>,
}

impl App {
    pub(super) async fn open_arrival(&self, Arrival { mut workspace, what, request, is_folder, link }: Arrival) {
        let mut saved = if is_folder && request.is_none() { self.saved_workspaces().await.0 } else { Vec::new() };
        saved.retain(|saved| saved.head.removed_at.is_none());
        // It may have unsaved edits, which a second copy would hide.
        if let Some(linked) = saved.iter().find(|saved| Some(saved.head.folder) == link)
            && let Ok(Some(session)) = self.load_saved(linked).await
        {
            let notice = format!("That folder is linked already, as `{}`.", session.workspace.name);
            if linked.is_open {
                self.host.folder().resume();
                return self.dispatch(Action::inform(notice));
            }
            return self.dispatch(Action::Open(Rc::new(session), notice));
        }
        if let Some(request) = request {
            workspace.request = request;
        }
        let earlier = earlier_copy(saved, &workspace);
        let mut session = Session::new(workspace);
        session.view.view = self.state().session.view.view;
        let mut how = String::new();
        if let Some(earlier) = earlier {
            earlier.head.pass_on(&mut session);
            how = ", with the root, the environments and the values that they last had".into();
        } else if session.workspace.files.len() > 1 {
            how = format!(", with `{}` as the root", session.workspace.request.root);
        }
        // They were in a file or in the store, so they are no secrets.
        session.public_names = Rc::new(inserted(session.workspace.request.values.keys().cloned()));
        let mut notice = format!("Opened {what}{how}.");
        if let Some(key) = link {
            session.folder = Some(Folder { key, on_disk: session.workspace.files.clone(), conflicts: Vec::new() });
            session.edited = true;
            notice += " Changes on disk show here, and Ctrl+S writes yours back.";
        }
        self.dispatch(Action::Open(Rc::new(session), notice));
    }
}

/// The workspace of the same name that was last looked at, if its root is among these files.
fn earlier_copy(saved: Vec<Saved>, workspace: &Workspace) -> Option<Saved> {
    let is_copy = |saved: &Saved| {
        *saved.head.name == *workspace.name && workspace.files.contains_key(saved.head.request.root.as_str())
    };
    saved.into_iter().filter(is_copy).max_by_key(|saved| if saved.is_open { u64::MAX } else { saved.last_seen() })
}
