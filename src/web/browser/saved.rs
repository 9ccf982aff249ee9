//! Finds and loads the workspaces in the browser's store.

use js_sys::{Array, Date};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::host::Stored;
use super::store::{Record, TAB_WORKSPACE, described};
use crate::limits::{REMOVED_DAYS, UNEDITED_WORKSPACES};
use crate::source::FileMap;
use crate::web::app::App;
use crate::web::state::saved::Head;
use crate::web::state::{Action, Session};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// A workspace in the store, or one that should be.
#[derive(Clone, PartialEq)]
pub struct Saved {
    /// Keys sort by when they were made.
    pub key: String,
    revision: u32,
    pub head: Head,
    pub is_open: bool,
    /// Whether the page holds changes that the store has refused.
    pub is_unsaved: bool,
}

impl Saved {
    fn read(stored: &Stored) -> Option<Self> {
        let head = Head::parse(&stored.head())?;
        Some(Self { key: stored.key(), revision: stored.revision(), head, is_open: false, is_unsaved: false })
    }

    pub(super) fn last_seen(&self) -> u64 {
        self.head.seen_at.max(self.head.saved_at)
    }
}

/// Without `sort`, whose code would count against the first load.
fn latest_first(all: impl IntoIterator<Item = Saved>, time: fn(&Saved) -> u64) -> Vec<Saved> {
    let mut list: Vec<Saved> = Vec::new();
    for saved in all {
        list.insert(list.partition_point(|later| time(later) > time(&saved)), saved);
    }
    list
}

impl App {
    /// The last seen first.
    async fn stored(&self) -> Result<Vec<Saved>, JsValue> {
        let heads: Array = JsFuture::from(self.host.store().heads()).await?.unchecked_into();
        Ok(latest_first(heads.iter().filter_map(|stored| Saved::read(stored.unchecked_ref())), Saved::last_seen))
    }

    /// What the store has, brought up to date with what the page holds, the last changed first.
    /// If the store cannot be read, the reason comes with what the page holds.
    pub async fn saved_workspaces(&self) -> (Vec<Saved>, Option<JsValue>) {
        let (mut all, failure) = match self.stored().await {
            Ok(stored) => (stored, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let state = self.state();
        for session in state.sessions() {
            let record = self.saver.record(session.id);
            let is_open = session.id == state.session.id;
            if !record.is_behind(&session) && failure.is_none() {
                if let Some(saved) = all.iter_mut().find(|saved| saved.key == record.key) {
                    saved.is_open |= is_open;
                }
                continue;
            }
            all.retain(|saved| saved.key != record.key);
            if session.is_worth_keeping() {
                let mut head = described(&session);
                head.saved_at = record.saved_at;
                let is_unsaved = state.save_failure.is_some() && record.is_behind(&session);
                all.push(Saved { key: record.key, revision: record.revision, head, is_open, is_unsaved });
            }
        }
        (latest_first(all, |saved| saved.head.saved_at), failure)
    }

    /// The page's own copy if it is as new as the store's, since it has the hidden values too.
    pub async fn load_saved(&self, saved: &Saved) -> Result<Option<Session>, JsValue> {
        if let Some(held) = self.holder_of(&saved.key) {
            let record = self.saver.record(held.id);
            if record.revision >= saved.revision || record.is_behind(&held) || saved.is_open {
                return Ok(Some(held));
            }
            self.forget_session(held.id);
        }
        let record = self.read_record(&saved.key).await?;
        Ok(record.and_then(|record| self.saver.keep(record).settled))
    }

    /// Changes a workspace that is not on show.
    pub async fn change_saved(&self, saved: &Saved, change: &dyn Fn(&mut Session)) -> Result<(), JsValue> {
        if let Some(mut session) = self.load_saved(saved).await? {
            change(&mut session);
            self.dispatch(Action::Hold(session.into()));
        }
        Ok(())
    }

    fn holder_of(&self, key: &str) -> Option<Session> {
        self.state().sessions().find(|session| self.saver.record(session.id).key == key)
    }

    async fn read_record(&self, key: &str) -> Result<Option<Record>, JsValue> {
        let loaded = JsFuture::from(self.host.store().load(key)).await?;
        if loaded.is_undefined() {
            return Ok(None);
        }
        let stored: Stored = loaded.unchecked_into();
        let Some(Saved { key, revision, head, .. }) = Saved::read(&stored) else { return Ok(None) };
        let mut records = FileMap::new();
        stored.records().for_each(&mut |text, path| {
            records.insert(path.as_string().unwrap_or_default().into(), text.as_string().unwrap_or_default().into());
        });
        let saved_at = head.saved_at;
        let session = head.into_session(records);
        Ok(Some(Record { id: session.id, key, revision, saved_at, settled: Some(session), was_on_show: false }))
    }

    /// What this tab showed before a reload, or else the last seen in any tab.
    pub(super) async fn last_session(&self) -> Result<Option<Session>, JsValue> {
        let own = self.host.recall(TAB_WORKSPACE, true).ok().flatten();
        let mut stored = self.stored().await?;
        stored.retain(|saved| saved.head.removed_at.is_none());
        match stored.iter().find(|saved| Some(&saved.key) == own.as_ref()).or(stored.first()) {
            Some(last) => self.load_saved(last).await,
            None => Ok(None),
        }
    }

    /// The same link or files, opened before and not edited since. The session then takes its place in the store.
    pub(super) async fn stored_twin(&self, session: &Session) -> Result<Option<Record>, JsValue> {
        let head = Head::of(session);
        for saved in self.stored().await? {
            let stored = &saved.head;
            if stored.edited || stored.name != head.name || stored.request != head.request {
                continue;
            }
            let Some(record) = self.read_record(&saved.key).await? else { continue };
            if record.settled.as_ref().is_none_or(|twin| twin.workspace.files != session.workspace.files) {
                continue;
            }
            if let Some(held) = self.holder_of(&saved.key) {
                if held.edited || held.id == self.state().session.id {
                    continue;
                }
                // It can still be gone back to, but the store's copy is no longer its own.
                self.saver.keep(Record { settled: Some(held.clone()), ..Record::unsaved(held.id) });
            }
            let settled = Session { removed_at: stored.removed_at, ..session.clone() };
            return Ok(Some(Record { id: session.id, settled: Some(settled), ..record }));
        }
        Ok(None)
    }

    /// Deletes what was removed long ago, and all but the last few workspaces that were only looked at.
    pub(super) async fn tidy_store(&self) -> Result<(), JsValue> {
        let mut unedited = 0;
        for saved in self.stored().await? {
            let head = &saved.head;
            unedited += usize::from(!head.edited);
            let has_expired = head.removed_at.is_some_and(|time| time + REMOVED_DAYS * DAY_MS < Date::now() as u64);
            let is_surplus = !head.edited && unedited > UNEDITED_WORKSPACES;
            if (has_expired || is_surplus) && self.holder_of(&saved.key).is_none() {
                JsFuture::from(self.host.store().remove(&saved.key, saved.revision)).await?;
            }
        }
        Ok(())
    }
}
