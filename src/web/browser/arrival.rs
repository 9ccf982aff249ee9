//! Files that open as a workspace of their own, and which root, environments and values they open with.

use std::rc::Rc;

use super::Saved;
use crate::analysis::Request;
use crate::project::is_project_file;
use crate::service::deployments::{ChooseDeployment, Chosen};
use crate::service::workspace::Workspace;
use crate::source::{FileMap, inserted};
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
    /// The deployment of this name, or else the first. `None` if there is neither a name nor a project file.
    pub async fn choose_deployment(&self, all: &FileMap, name: Option<String>) -> Option<Result<Chosen, String>> {
        let mut files = all.clone();
        files.retain(|path, _| is_project_file(path));
        if files.is_empty() && name.is_none() { None } else { self.ask(ChooseDeployment { files, name }).await }
    }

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
        let mut earlier = earlier_copy(saved, &workspace);
        let mut how = String::new();
        if let Some(request) = request {
            workspace.request = request;
        } else if earlier.as_ref().is_none_or(|earlier| earlier.head.request.deployment.is_empty())
            && let Some(Ok(chosen)) = self.choose_deployment(&workspace.files, None).await
        {
            workspace.request = chosen.request;
            how = format!(", on the deployment `{}`", chosen.name);
            earlier = None;
        }
        let mut session = Session::new(workspace);
        session.view.view = self.state().session.view.view;
        if let Some(earlier) = earlier {
            earlier.head.pass_on(&mut session);
            how = ", with the root, environments and values as before".into();
        } else if how.is_empty() && session.workspace.files.len() > 1 {
            how = format!(", with `{}` as the root", session.workspace.request.root);
        }
        // They were in a file or in the store, so they are no secrets.
        session.public_names = Rc::new(inserted(session.workspace.request.values.keys().cloned()));
        // Otherwise a saved copy of the same files, without logs, could pass for this one.
        session.edited |= !session.workspace.logs.is_empty();
        self.state().pass_on_logs(&mut session);
        let notice = format!("{} {what}{how}.", if link.is_some() { "Linked" } else { "Opened" });
        if let Some(key) = link {
            session.folder = Some(Folder { key, on_disk: session.workspace.files.clone(), conflicts: Vec::new() });
            session.edited = true;
        }
        self.dispatch(Action::Open(Rc::new(session), notice));
    }
}

/// The workspace of the same name that was last looked at, if its root is among these files.
fn earlier_copy(saved: Vec<Saved>, workspace: &Workspace) -> Option<Saved> {
    let is_copy = |saved: &Saved| {
        let Request { root, .. } = &saved.head.request;
        *saved.head.name == *workspace.name && workspace.has_source_of(root)
    };
    saved.into_iter().filter(is_copy).max_by_key(|saved| if saved.is_open { u64::MAX } else { saved.last_seen() })
}
