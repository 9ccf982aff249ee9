//! The editor's changes. One that wipes a file out is a step in the history, and another template pasted over the root
//! is another workspace, so that the first stays saved with its values.

use std::rc::Rc;

use super::{Session, State};
use crate::service::workspace::likeness::{is_document, is_version_of};
use crate::source::Text;

/// No template is shorter than this.
const NEXT_TO_NOTHING: usize = 20;
/// One key removes at most this many characters: a pair of brackets.
const ONE_KEY: usize = 2;
const PASTED: &str = "Pasted template";

#[derive(Clone, Debug)]
pub struct Edit {
    pub path: Text,
    pub text: Text,
    /// How many characters of the old text are left.
    pub kept: usize,
    /// Whether it is the editor's own undo or redo.
    pub is_undo: bool,
}

impl Edit {
    /// Whether little of the new text was there before.
    pub fn is_paste(&self) -> bool {
        self.kept * 4 < self.text.len()
    }

    fn wipes_out(&self, old: &str) -> bool {
        // Counting characters reads the whole text, which the length in bytes spares a keystroke.
        self.kept * 2 < old.len() && (self.kept * 2).max(self.kept + ONE_KEY) < old.chars().count()
    }
}

impl State {
    pub(super) fn edit(&mut self, edit: Edit) {
        if edit.is_undo && self.follow_undo(&edit) {
            return;
        }
        let old = self.session.workspace.files.get(&edit.path).cloned().unwrap_or_default();
        let replaces_root = edit.is_paste() && *edit.path == *self.session.workspace.request.root;
        if replaces_root && !edit.is_undo && self.is_another_template(&edit, &old) {
            return self.paste_as_new_workspace(edit);
        }
        let change = |session: &mut Session| {
            session.files_mut().insert(edit.path.clone(), edit.text.clone());
            if replaces_root {
                session.workspace.request.dialect = None;
                session.workspace.request.forced_conditions.clear();
            }
        };
        if edit.wipes_out(&old) {
            let verb = if edit.text.is_empty() { "Emptied" } else { "Replaced the text of" };
            self.session.record(format!("{verb} `{}`", edit.path), self.now, change);
        } else {
            change(&mut self.session);
        }
        self.is_typing = !edit.is_paste();
        if replaces_root {
            self.change_subject();
            self.notices.retain(|notice| notice.offer.is_some() || notice.is_warning);
        }
    }

    /// The editor undoes text in one file. Where that crosses a paste or a step, the rest of it goes too.
    fn follow_undo(&mut self, edit: &Edit) -> bool {
        let had_this_text = |earlier: &&Session| {
            earlier.editor_id == self.session.editor_id
                && *earlier.workspace.request.root == *edit.path
                && earlier.workspace.files.get(&edit.path) == Some(&edit.text)
        };
        if let Some(id) = self.session.step_back_to(&edit.path, &edit.text) {
            self.flip(id);
        } else if let Some(earlier) = self.left.iter().rev().find(had_this_text).cloned() {
            self.session.refill_root();
            self.show(earlier);
            self.session.open_tab(edit.path.clone());
            self.notices.retain(|notice| notice.offer.is_none());
        } else {
            return false;
        }
        self.session.files_mut().insert(edit.path.clone(), edit.text.clone());
        true
    }

    fn is_another_template(&self, edit: &Edit, old: &Text) -> bool {
        let emptied = self.session.emptied_root();
        let owner = emptied.as_ref().map_or(old, |(_, text)| text);
        let is_replaced = emptied.is_some() || (edit.wipes_out(old) && old.len() >= NEXT_TO_NOTHING);
        is_replaced && is_document(&edit.text) && !is_version_of(owner, &edit.text)
    }

    /// The other files, the environments and a comparison come along. The values do not.
    fn paste_as_new_workspace(&mut self, edit: Edit) {
        self.session.refill_root();
        let first = &self.session;
        let mut workspace = first.workspace.clone();
        workspace.name = PASTED.into();
        workspace.request = first.bare_request();
        let mut pasted = Session {
            editor_id: first.editor_id,
            tabs: first.tabs.clone(),
            baseline: first.baseline.clone(),
            public_names: first.public_names.clone(),
            ..Session::new(workspace)
        };
        pasted.view.view = first.view.view;
        pasted.files_mut().insert(edit.path, edit.text);
        self.notices.retain(|notice| notice.is_warning);
        if first.edited {
            let name = first.workspace.name.clone();
            self.open(pasted, format!("This is another template, so it is a new workspace. `{name}` is kept."));
        } else {
            self.show(pasted);
        }
    }

    /// Goes back to `before`, as if a paste that turned out to be a diff for it had never been made.
    pub(super) fn take_back_paste(&mut self, before: Rc<Session>) {
        if before.id != self.session.id {
            self.session.is_discarded = true;
        }
        self.show(Session { edited: true, ..Rc::unwrap_or_clone(before) });
    }
}

impl Session {
    /// If the last step left next to nothing in the root, and it still has no more: that step, and the text before it.
    fn emptied_root(&self) -> Option<(u32, Text)> {
        let root = &*self.workspace.request.root;
        let step = self.history.last().filter(|step| !step.is_undone)?;
        let is_empty = self.workspace.files.get(root)?.trim().len() < NEXT_TO_NOTHING;
        let before = step.other_side.files.get(root)?;
        (is_empty && before.len() >= NEXT_TO_NOTHING).then(|| (step.id, before.clone()))
    }

    /// A root that was emptied only to make room for another template is kept as it was before that.
    fn refill_root(&mut self) {
        if let Some((step, _)) = self.emptied_root() {
            self.flip(step);
        }
    }
}
