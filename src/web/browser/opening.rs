//! Serves a first visit from recorded answers, and puts off loading the worker until the user stirs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;

use super::worker::deliver;
use crate::web::app::App;
use crate::web::protocol::opening::Opening;
use crate::web::protocol::{Question, decode};
use crate::web::state::Session;

const STIRRINGS: [&str; 6] = ["pointermove", "pointerdown", "click", "keydown", "focusin", "dragenter"];

#[derive(Default)]
pub struct FirstVisit {
    /// The session that the recorded answers are about, until the worker has given its own.
    example: RefCell<Option<Session>>,
    recorded: RefCell<Option<(Opening, [EventListener; 6])>>,
    /// The recorded questions whose answers are on show.
    shown: RefCell<Vec<Question>>,
    stirred: Cell<bool>,
}

impl App {
    /// Call while the opening example is untouched. If the download fails, the worker starts as it would otherwise.
    pub(super) async fn open_from_record(&self) {
        let Ok(bytes) = JsFuture::from(self.host.download_opening()).await else { return };
        let listeners = STIRRINGS.map(|name| {
            let app = self.clone();
            EventListener::new_with_options(&self.root, name, EventListenerOptions::run_in_capture_phase(), move |_| {
                app.worker.first_visit.stirred.set(true);
                app.sync_soon();
            })
        });
        let visit = &self.worker.first_visit;
        visit.example.replace(Some(self.state().session.clone()));
        visit.recorded.replace(Some((decode(&Uint8Array::new(&bytes).to_vec()), listeners)));
    }

    /// Returns whether the recorded answers still do.
    pub(super) fn answer_from_record(&self) -> bool {
        let visit = &self.worker.first_visit;
        let link = &self.worker.link;
        let Some((opening, listeners)) = visit.recorded.take() else { return false };
        if visit.stirred.get() || self.shows_outdated_record() || link.borrow().has_asks() {
            // Asked first, they give the worker the layout that is on screen, so that nothing moves.
            if self.state().subject == 0 {
                for question in visit.shown.take() {
                    link.borrow_mut().ask(question, Rc::new(|_| {}));
                }
            }
            return false;
        }
        let deliveries = link.borrow_mut().foretell(|question| {
            let (recorded, answer) = opening.closest(question)?;
            visit.shown.borrow_mut().push(recorded.clone());
            Some(answer.clone())
        });
        visit.recorded.replace(Some((opening, listeners)));
        deliver(deliveries);
        true
    }

    /// Whether the user has moved on from the example, and the worker has yet to answer.
    pub(in crate::web) fn shows_outdated_record(&self) -> bool {
        let now = &self.state().session;
        let example = self.worker.first_visit.example.borrow();
        example.as_ref().is_some_and(|example| now.edited || now.id != example.id || now.view != example.view)
    }

    pub(super) fn forget_record(&self) {
        self.worker.first_visit.example.take();
        self.worker.first_visit.recorded.take();
    }
}
