//! Saves each workspace in the browser as it changes.
//!
//! A save succeeds only on top of the revision that this tab last saw. If another tab got there first, this tab's
//! work goes on under a new key, so that both survive.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{Array, Date, Math};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::host::{describe, item, text_item};
use crate::web::app::App;
use crate::web::state::saved::Head;
use crate::web::state::{Action, Session};
use crate::web::workspace::{FileMap, changes};

/// The setting that holds the key of the workspace which this tab shows.
const TAB_WORKSPACE: &str = "workspace";

#[derive(Default)]
pub struct Saver {
    /// What the store holds for each session of this page.
    records: RefCell<Vec<Record>>,
    /// The latest snapshot of each session that awaits saving.
    queue: RefCell<VecDeque<Session>>,
    last_queued: RefCell<Option<(u32, Head, Rc<FileMap>)>>,
    writing: Cell<bool>,
}

#[derive(Clone, Default)]
struct Record {
    session: u32,
    key: String,
    /// 0 until the first save.
    revision: u32,
    head: Head,
    files: Rc<FileMap>,
}

/// A workspace in the store.
#[derive(Clone, PartialEq)]
pub struct Saved {
    pub key: String,
    revision: u32,
    pub head: Head,
}

impl Record {
    fn unsaved(session: u32) -> Self {
        let key = format!("{}-{}", Date::now() as u64, (Math::random() * 1e15) as u64);
        Self { session, key, ..Self::default() }
    }
}

impl Saved {
    fn read(stored: &JsValue) -> Option<Self> {
        stored.is_array().then_some(())?;
        Some(Self {
            key: text_item(stored, 0),
            revision: item(stored, 1).as_f64()? as u32,
            head: Head::parse(&text_item(stored, 2))?,
        })
    }
}

impl Saver {
    fn record(&self, session: u32) -> Option<Record> {
        self.records.borrow().iter().find(|record| record.session == session).cloned()
    }

    fn keep(&self, record: Record) {
        self.records.borrow_mut().retain(|kept| kept.session != record.session);
        self.records.borrow_mut().push(record);
    }
}

impl App {
    /// The latest first.
    pub async fn saved_workspaces(&self) -> Result<Vec<Saved>, JsValue> {
        let mut list: Vec<Saved> = Vec::new();
        let heads: Array = JsFuture::from(self.host.store().heads()).await?.unchecked_into();
        for saved in heads.iter().filter_map(|stored| Saved::read(&stored)) {
            list.insert(list.partition_point(|later| later.head.saved_at > saved.head.saved_at), saved);
        }
        Ok(list)
    }

    pub fn is_open(&self, saved: &Saved) -> bool {
        self.saver.record(self.state().session.id).is_some_and(|record| record.key == saved.key)
    }

    pub async fn load_saved(&self, key: &str) -> Option<Session> {
        let loaded = JsFuture::from(self.host.store().load(key)).await.ok()?;
        let Saved { key, revision, head } = Saved::read(&item(&loaded, 0))?;
        let mut files = FileMap::new();
        for file in item(&loaded, 1).unchecked_into::<Array>().iter() {
            files.insert(text_item(&file, 1).into(), text_item(&file, 2).into());
        }
        let session = head.into_session(files);
        let (head, files) = (Head::of(&session), session.workspace.files.clone());
        self.saver.keep(Record { session: session.id, key, revision, head, files });
        Some(session)
    }

    /// Returns what was removed, for undoing it.
    pub async fn remove_saved(&self, saved: &Saved) -> Option<Session> {
        let session = self.load_saved(&saved.key).await?;
        self.saver.keep(Record::unsaved(session.id));
        JsFuture::from(self.host.store().remove(&saved.key, saved.revision)).await.ok()?;
        Some(session)
    }

    /// What this tab showed before a reload, or else the latest of any tab.
    pub(super) async fn last_session(&self) -> Option<Session> {
        let own = self.host.recall(TAB_WORKSPACE, true).ok().flatten();
        let saved = self.saved_workspaces().await.ok()?;
        let last = saved.iter().find(|saved| Some(&saved.key) == own.as_ref()).or(saved.first())?;
        self.load_saved(&last.key).await
    }

    /// Whether closing the page now would lose work.
    pub(super) fn has_unsaved_work(&self) -> bool {
        let state = self.state();
        state.session.edited && (self.saver.writing.get() || state.save_failure.is_some())
    }

    pub(in crate::web) fn save(&self) {
        if !self.config.persistent {
            return;
        }
        let (state, saver) = (self.state(), &self.saver);
        let session = &state.session;
        let (head, files) = (Head::of(session), session.workspace.files.clone());
        let last = saver.last_queued.replace(Some((session.id, head.clone(), files.clone())));
        // The session that the page starts with is either saved already or an untouched example.
        if last.is_none_or(|(id, last_head, last_files)| {
            id == session.id && last_head == head && Rc::ptr_eq(&last_files, &files)
        }) {
            return;
        }
        saver.queue.borrow_mut().retain(|queued| queued.id != session.id);
        saver.queue.borrow_mut().push_back(session.clone());
        if !saver.writing.replace(true) {
            let app = self.clone();
            self.spawn(async move {
                while let Some(session) = app.next_to_save() {
                    let failure = app.write(&session).await.err().map(describe);
                    if failure != app.state().save_failure {
                        app.dispatch(Action::SetSaveFailure(failure));
                    }
                }
            });
        }
    }

    fn next_to_save(&self) -> Option<Session> {
        let next = self.saver.queue.borrow_mut().pop_front();
        self.saver.writing.set(next.is_some());
        next
    }

    async fn write(&self, session: &Session) -> Result<(), JsValue> {
        let (head, files) = (Head::of(session), &session.workspace.files);
        let mut record = self.saver.record(session.id).unwrap_or_else(|| Record::unsaved(session.id));
        loop {
            let changed = changes(&record.files, files);
            // Looking around is no edit: it neither conflicts with another tab nor is worth a copy.
            let is_work = record.revision == 0 || !changed.is_empty() || !head.same_work(&record.head);
            let next = record.revision + u32::from(is_work);
            let changed =
                changed.iter().map(|(path, text)| Array::of2(&(**path).into(), &text.as_deref().into())).collect();
            let commit = self.host.store().commit(
                &record.key,
                record.revision,
                next,
                &head.to_json(Date::now() as u64),
                &changed,
            );
            let found = JsFuture::from(commit).await?.as_f64().unwrap_or_default() as u32;
            if found == record.revision || (found > 0 && !is_work) {
                record.revision = next;
                break;
            }
            if found > 0 {
                let message = "Another tab has changed this workspace. Your edits here are now saved as a separate copy; \
                               Open › Saved workspaces has both.";
                self.dispatch(Action::warn(message));
            }
            record = Record::unsaved(session.id);
        }
        self.host.remember(TAB_WORKSPACE, &record.key, true).ok();
        self.saver.keep(Record { head, files: files.clone(), ..record });
        self.forget_other_sessions(session.id).await
    }

    /// Earlier sessions stay in the store only if they hold edits, and in memory only while they can be gone back to.
    async fn forget_other_sessions(&self, current: u32) -> Result<(), JsValue> {
        let state = self.state();
        let offered = |id: u32| {
            state
                .notices
                .iter()
                .any(|notice| matches!(&notice.offer, Some((_, Action::Open(back, _))) if back.id == id))
        };
        let is_past = |record: &mut Record| {
            record.session != current && record.session != state.session.id && !offered(record.session)
        };
        let past: Vec<Record> = self.saver.records.borrow_mut().extract_if(.., is_past).collect();
        for record in past.iter().filter(|record| !record.head.edited) {
            JsFuture::from(self.host.store().remove(&record.key, record.revision)).await?;
        }
        Ok(())
    }
}
