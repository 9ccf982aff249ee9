//! The page's side of the talk with the worker, without the worker itself.
//!
//! One message is in flight at a time. What changes meanwhile is gathered into the next, and answers that it has
//! already made stale are held back, to be replaced or confirmed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::protocol::{Message, Question, Reply};
use super::state::Session;
use crate::service::baseline::Baseline;
use crate::service::workspace::{Workspace, changes};

/// Gets an encoded answer, or `None` if a question asked once will have none that still holds.
pub type Receiver = Rc<dyn Fn(Option<&[u8]>)>;
/// A call to make once the link is no longer borrowed.
pub type Delivery = (Receiver, Option<Vec<u8>>);

struct Entry {
    question: Question,
    receiver: Receiver,
    once: bool,
    sent: bool,
    held: Option<Vec<u8>>,
}

impl Entry {
    fn new(question: Question, receiver: Receiver) -> Self {
        Self { question, receiver, once: false, sent: false, held: None }
    }

    /// The answer that is held back, if the worker has the text on show and this very question.
    fn release(&mut self, is_current: bool) -> Option<Delivery> {
        if !is_current || !self.sent {
            return None;
        }
        Some((self.receiver.clone(), Some(self.held.take()?)))
    }
}

#[derive(Default)]
pub struct Link {
    /// The session's id and workspace, as the worker has them.
    sent: Option<(u32, Workspace)>,
    sent_baseline: Option<Rc<Baseline>>,
    entries: BTreeMap<u32, Entry>,
    ended: Vec<u32>,
    next_id: u32,
    in_flight: bool,
    loading: bool,
    /// The worker has something that its answers do not reflect yet.
    has_news: bool,
}

impl Link {
    pub fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id
    }

    /// Returns whether the question is new.
    pub fn watch(&mut self, id: u32, question: Question, receiver: Receiver) -> bool {
        match self.entries.get_mut(&id) {
            Some(entry) if entry.question == question => return false,
            Some(entry) => *entry = Entry { held: entry.held.take(), ..Entry::new(question, receiver) },
            None => {
                self.entries.insert(id, Entry::new(question, receiver));
            }
        }
        true
    }

    pub fn unwatch(&mut self, id: u32) {
        if self.entries.remove(&id).is_some() {
            self.ended.push(id);
        }
    }

    pub fn ask(&mut self, question: Question, receiver: Receiver) {
        let id = self.new_id();
        self.entries.insert(id, Entry { once: true, ..Entry::new(question, receiver) });
    }

    pub fn is_busy(&self) -> bool {
        self.in_flight || self.loading
    }

    /// Whether the worker has this very text and these values.
    pub fn is_current(&self, session: &Session) -> bool {
        self.sent.as_ref().is_some_and(|(id, sent)| {
            *id == session.id
                && Rc::ptr_eq(&sent.files, &session.workspace.files)
                && Rc::ptr_eq(&sent.logs, &session.workspace.logs)
                && sent.request == session.workspace.request
                && self.has_baseline_of(session)
        })
    }

    fn has_baseline_of(&self, session: &Session) -> bool {
        self.sent_baseline.as_ref().map(Rc::as_ptr) == session.baseline.as_ref().map(Rc::as_ptr)
    }

    /// What to send now, if anything.
    pub fn next_message(&mut self, session: &Session) -> Option<Message> {
        let asks = self.entries.values().any(|entry| !entry.sent) || !self.ended.is_empty();
        if self.in_flight || !(asks || self.has_news || !self.is_current(session)) {
            return None;
        }
        let mut message = self.news(session);
        message.watches = self.ended.drain(..).map(|id| (id, None)).collect();
        for (id, entry) in self.entries.iter_mut().filter(|(_, entry)| !entry.sent) {
            entry.sent = true;
            if entry.once {
                message.asks.push((*id, entry.question.clone()));
            } else {
                message.watches.push((*id, Some(entry.question.clone())));
            }
        }
        self.in_flight = true;
        self.has_news = false;
        Some(message)
    }

    /// The files and values alone, for an idle worker to begin on while the components work out their questions.
    pub fn advance_message(&mut self, session: &Session) -> Option<Message> {
        if self.in_flight || self.is_current(session) {
            return None;
        }
        self.has_news = true;
        Some(Message { is_advance: true, ..self.news(session) })
    }

    /// What the worker lacks of the session, which it is then taken to have.
    fn news(&mut self, session: &Session) -> Message {
        let workspace = &session.workspace;
        let known = self.sent.replace((session.id, workspace.clone())).filter(|(id, _)| *id == session.id);
        let mut message = Message { reset: known.is_none(), ..Message::default() };
        let known = known.map(|(_, workspace)| workspace).unwrap_or_default();
        message.files = changes(&known.files, &workspace.files);
        message.logs = changes(&known.logs, &workspace.logs);
        if message.reset || known.request != workspace.request {
            message.request = Some(workspace.request.clone());
        }
        if message.reset || !self.has_baseline_of(session) {
            message.baseline = Some(session.baseline.clone());
        }
        self.sent_baseline = session.baseline.clone();
        message
    }

    pub fn receive(&mut self, reply: Reply, session: &Session) -> Vec<Delivery> {
        let current = self.is_current(session);
        match reply {
            Reply::Answer(id, bytes) => match self.entries.get_mut(&id) {
                Some(entry) if entry.once => {
                    let receiver = entry.receiver.clone();
                    self.entries.remove(&id);
                    return vec![(receiver, if current { Some(bytes.to_vec()) } else { None })];
                }
                Some(entry) => {
                    entry.held = Some(bytes.to_vec());
                    return Vec::from_iter(entry.release(current));
                }
                None => {}
            },
            Reply::Done { loading } => {
                self.in_flight = false;
                self.loading = loading;
                return self.entries.values_mut().filter_map(|entry| entry.release(current)).collect();
            }
            Reply::Loaded => self.has_news = true,
            Reply::Received | Reply::Warning(_) => {}
        }
        Vec::new()
    }

    pub fn is_loading(&self) -> bool {
        self.loading
    }

    /// The worker is gone, so its successor is told and asked everything.
    pub fn start_over(&mut self) {
        self.sent = None;
        self.in_flight = false;
        self.loading = false;
        for entry in self.entries.values_mut() {
            entry.sent = false;
        }
    }

    /// Starts over without the questions asked once, which may be what ended the worker.
    pub fn restart(&mut self) -> Vec<Delivery> {
        self.start_over();
        self.entries.extract_if(.., |_, entry| entry.once).map(|(_, entry)| (entry.receiver, None)).collect()
    }
}
