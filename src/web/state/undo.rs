//! The two ways back: to a workspace that was left, and across a step in a workspace's history.

use std::rc::Rc;

use super::{Action, Notice, PanelTab, Session, State};
use crate::paste::named;
use crate::service::renaming::{Renamed, Renaming};

impl State {
    /// Puts a session on show. The one that was stays in the page.
    pub(super) fn show(&mut self, mut session: Session) {
        session.removed_at = None;
        session.is_discarded = false;
        if session.id != self.session.id {
            let leaving = self.sessions().next();
            self.left.retain(|held| held.id != session.id);
            self.left.extend(leaving);
            self.notices.retain(|notice| !matches!(notice.offer, Some((_, Action::Flip(_)))));
            self.subject += 1;
            self.listing = Default::default();
            self.is_typing = false;
            self.selection = session.selection.take();
            self.selected_by_cursor = false;
            self.reveal = None;
            self.tree_open = None;
            if session.baseline.is_some() {
                self.panel = PanelTab::Changes;
            } else if !session.workspace.logs.is_empty() {
                self.panel = PanelTab::Log;
            }
        }
        self.session = session;
    }

    pub(super) fn open(&mut self, session: Session, notice: String) {
        let back = Action::Return(self.session.id);
        self.show(session);
        self.offer("Undo", notice, back);
    }

    pub(super) fn return_to(&mut self, id: u32) {
        if let Some(session) = self.left.iter().find(|held| held.id == id).cloned() {
            let notice = format!("Went back to `{}`.", session.workspace.name);
            self.open(session, notice);
        }
    }

    pub(super) fn hold(&mut self, session: Session) {
        self.left.retain(|held| held.id != session.id);
        self.left.push(session);
    }

    pub(super) fn forget(&mut self, id: u32) {
        self.left.retain(|held| held.id != id);
        self.notices.retain(|notice| !matches!(notice.offer, Some((_, Action::Return(back))) if back == id));
    }

    /// Makes a change as a step, and says so.
    pub(super) fn step(&mut self, notice: String, change: impl FnOnce(&mut Session)) {
        self.is_typing = false;
        if let Some(step) = self.session.record(notice.trim_end_matches('.').into(), self.now, change) {
            self.offer("Undo", notice, Action::Flip(step));
        }
    }

    pub(super) fn rename(&mut self, Renaming { renamed, files, remark }: Renaming) {
        self.is_typing = false;
        let others = files.keys().filter(|path| **path != self.session.active).map(|path| path.to_string());
        let others = Vec::from_iter(others);
        let step = self.session.record(renamed.label(), self.now, |session| {
            session.files_mut().extend(files);
            match &renamed {
                Renamed::Item { old, new } => session.rename_setting(old, new),
                Renamed::File { old, new } => session.rename_file(old, new),
            }
        });
        let Some(id) = step else { return };
        if let Renamed::Item { old, new } = &renamed {
            self.rename_in_view(old, new);
        }
        let also = if others.is_empty() { String::new() } else { format!(", also in {}", named(&others)) };
        self.offer("Undo", format!("{}{also}.", renamed.label()), Action::Flip(id));
        if let Some(remark) = remark {
            self.apply(Action::warn(remark));
        }
        if let Some(step) = self.session.step_mut(id) {
            step.renamed = Some(renamed.reversed());
        }
    }

    pub(super) fn flip(&mut self, id: u32) {
        let Some(step) = self.session.step(id).cloned() else { return };
        let root = self.session.workspace.request.root.clone();
        let overwritten = self.session.flip(id);
        if step.is_of_logs() {
            self.session.view.operation = None;
        }
        self.is_typing = false;
        match &step.renamed {
            Some(Renamed::Item { old, new }) => self.rename_in_view(old, new),
            None if root != self.session.workspace.request.root => self.change_subject(),
            _ => {}
        }
        let (done, way_back) = if step.is_undone { ("Redone", "Undo") } else { ("Undone", "Redo") };
        let mut notice = format!("{done}: {}.", step.label);
        if !overwritten.is_empty() {
            notice +=
                &format!(" Later edits to {} went with it, and {way_back} brings them back.", named(&overwritten));
        }
        self.offer(way_back, notice, Action::Flip(id));
    }

    /// Only the latest way back is on offer. The history and the saved workspaces have the others.
    pub(super) fn offer(&mut self, label: &'static str, text: String, action: Action) {
        self.notices.retain(|notice| !matches!(notice.offer, Some((_, Action::Return(_) | Action::Flip(_)))));
        self.notify(Rc::new(Notice { text, is_warning: false, offer: Some((label, action)) }));
    }
}
