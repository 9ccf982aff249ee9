//! Saves each workspace that the page holds, as it changes.
//!
//! A save succeeds only on top of the revision that this tab last saw. If another tab got there first, this tab's
//! work goes on under a new key, so that both survive.

use std::cell::{Cell, RefCell};

use gloo::timers::callback::Timeout;
use js_sys::{Date, Map, Math};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use super::host::describe;
use crate::service::workspace::Workspace;
use crate::service::workspace::likeness::summary;
use crate::web::app::App;
use crate::web::state::saved::Head;
use crate::web::state::{Action, Session};

/// The setting that holds the key of the workspace which this tab shows.
pub(super) const TAB_WORKSPACE: &str = "workspace";
const RETRY_MS: u32 = 3000;
/// Saved workspaces that stay in memory, with their hidden values, after they are left.
const MOST_HELD: usize = 8;

#[derive(Default)]
pub struct Saver {
    /// One for each session that the page holds.
    records: RefCell<Vec<Record>>,
    is_started: Cell<bool>,
    is_writing: Cell<bool>,
    retry: RefCell<Option<Timeout>>,
}

/// What the store holds of a session.
#[derive(Clone)]
pub(super) struct Record {
    pub id: u32,
    pub key: String,
    /// 0 while the store has nothing of it.
    pub revision: u32,
    pub saved_at: u64,
    /// The session when it was last saved, or found not to need saving.
    pub settled: Option<Session>,
    pub was_on_show: bool,
}

impl Record {
    pub fn unsaved(id: u32) -> Self {
        let now = Date::now() as u64;
        let key = format!("{now}-{}", (Math::random() * 1e15) as u64);
        Self { id, key, revision: 0, saved_at: now, settled: None, was_on_show: false }
    }

    pub fn is_behind(&self, session: &Session) -> bool {
        self.settled.as_ref().is_none_or(|settled| {
            !settled.same_records(session)
                || settled.is_discarded != session.is_discarded
                || Head::of(settled) != Head::of(session)
        })
    }
}

impl Saver {
    pub(super) fn record(&self, id: u32) -> Record {
        let found = self.records.borrow().iter().find(|record| record.id == id).cloned();
        found.unwrap_or_else(|| self.keep(Record::unsaved(id)))
    }

    pub(super) fn keep(&self, record: Record) -> Record {
        self.records.borrow_mut().retain(|kept| kept.id != record.id);
        self.records.borrow_mut().push(record.clone());
        record
    }
}

/// The head to write and to list, but for its times.
pub(super) fn described(session: &Session) -> Head {
    let mut head = Head::of(session);
    let workspace = &session.workspace;
    head.summary = workspace.files.get(&*workspace.request.root).map(|text| summary(text)).unwrap_or_default();
    head
}

impl App {
    /// Call once the first workspace is on show. Until then only edits are saved, not what is half fetched.
    pub(super) fn start_saving(&self) {
        self.saver.is_started.set(true);
        // A visit that touches nothing leaves nothing behind.
        let session = self.state().session.clone();
        if !session.is_worth_keeping() {
            let record = self.saver.record(session.id);
            self.saver.keep(Record { settled: Some(session), was_on_show: true, ..record });
        }
        self.save();
        if self.config.persistent {
            let app = self.clone();
            self.spawn(async move {
                app.tidy_store().await.ok();
            });
        }
    }

    /// Whether closing the page now would lose work, in any workspace.
    pub(super) fn has_unsaved_work(&self) -> bool {
        let is_behind = |session: &Session| self.saver.record(session.id).is_behind(session);
        self.state().sessions().any(|session| session.edited && !session.is_discarded && is_behind(&session))
    }

    fn unsaved(&self) -> Vec<Session> {
        let state = self.state();
        let is_unsaved = |session: &Session| {
            let record = self.saver.record(session.id);
            let is_due = self.saver.is_started.get() || session.edited;
            is_due && (record.is_behind(session) || record.was_on_show != (session.id == state.session.id))
        };
        state.sessions().filter(is_unsaved).collect()
    }

    pub(in crate::web) fn save(&self) {
        if !self.config.persistent || self.unsaved().is_empty() || self.saver.is_writing.replace(true) {
            return;
        }
        let app = self.clone();
        self.spawn(async move {
            let failure = app.write_all().await;
            app.saver.is_writing.set(false);
            let retrying = app.clone();
            let retry = failure.is_some().then(|| Timeout::new(RETRY_MS, move || retrying.sync_soon()));
            app.saver.retry.replace(retry);
            if failure != app.state().save_failure {
                app.dispatch(Action::SetSaveFailure(failure));
            }
            app.forget_old_sessions();
        });
    }

    /// Returns why something could not be saved. That does not keep the rest from being saved.
    async fn write_all(&self) -> Option<String> {
        let mut failure = None;
        let mut failed = Vec::new();
        loop {
            let mut unsaved = self.unsaved();
            unsaved.retain(|session| !failed.contains(&session.id));
            // The one on show comes last, or steady typing would hold the others up.
            let Some(session) = unsaved.pop() else { return failure };
            if let Err(error) = self.write(&session).await {
                failed.push(session.id);
                failure = Some(describe(error));
            }
        }
    }

    async fn write(&self, session: &Session) -> Result<(), JsValue> {
        let is_on_show = session.id == self.state().session.id;
        let mut record = self.saver.record(session.id);
        if !is_on_show && !session.is_worth_keeping() {
            if record.revision > 0 {
                JsFuture::from(self.host.store().remove(&record.key, record.revision)).await?;
            }
            record = Record::unsaved(session.id);
        } else if is_on_show || record.is_behind(session) {
            if record.revision == 0 && !session.edited {
                record = self.stored_twin(session).await?.unwrap_or(record);
            }
            record = self.commit(session, record, is_on_show).await?;
        }
        if is_on_show {
            self.host.remember(TAB_WORKSPACE, &record.key, true).ok();
        }
        self.saver.keep(Record { settled: Some(session.clone()), was_on_show: is_on_show, ..record });
        Ok(())
    }

    async fn commit(&self, session: &Session, mut record: Record, is_on_show: bool) -> Result<Record, JsValue> {
        let nothing = Session::new(Workspace::default());
        let mut head = described(session);
        loop {
            let stored = if record.revision > 0 { record.settled.as_ref() } else { None };
            let stored = stored.unwrap_or(&nothing);
            let changed = session.changed_records(stored);
            let stored_head = Head::of(stored);
            let is_work = !changed.is_empty() || head.request != stored_head.request;
            // Looking around is no edit: it neither conflicts with another tab nor is worth a copy.
            let is_edit = is_work || head.name != stored_head.name || head.removed_at != stored_head.removed_at;
            let now = Date::now() as u64;
            head.saved_at = if is_work { now } else { record.saved_at };
            head.seen_at = if is_on_show { now } else { 0 };
            let next = record.revision + u32::from(is_edit);
            let changes = Map::new();
            for (path, text) in &changed {
                changes.set(&JsValue::from_str(path), &text.as_deref().into());
            }
            let commit = self.host.store().commit(&record.key, record.revision, next, &head.to_json(), &changes);
            let found = JsFuture::from(commit).await?.as_f64().unwrap_or_default() as u32;
            if found == record.revision || (found > 0 && !is_edit) {
                return Ok(Record { revision: next, saved_at: head.saved_at, ..record });
            }
            if found > 0 {
                let message = "Another tab has changed this workspace. Your edits here are now saved as a separate copy; \
                               Open › Saved workspaces has both.";
                self.dispatch(Action::warn(message));
            }
            record = Record::unsaved(session.id);
        }
    }

    fn forget_old_sessions(&self) {
        let state = self.state();
        for (age, session) in state.left.iter().rev().enumerate() {
            if (age >= MOST_HELD || session.is_discarded) && !self.saver.record(session.id).is_behind(session) {
                self.forget_session(session.id);
            }
        }
    }

    pub(super) fn forget_session(&self, id: u32) {
        self.saver.records.borrow_mut().retain(|record| record.id != id);
        self.dispatch(Action::Forget(id));
    }
}
