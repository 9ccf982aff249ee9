//! Keeps a worker running, and carries the link's messages to and from it.

use std::cell::{Cell, RefCell};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;

use super::opening::FirstVisit;
use crate::web::app::App;
use crate::web::engine::protocol::{Reply, decode, encode};
use crate::web::link::{Delivery, Link};
use crate::web::state::Action;
use crate::web::workspace::Workspace;

/// How long a worker may stay on text that the user has since changed.
const PATIENCE_MS: u32 = 20_000;

#[derive(Default)]
pub struct Worker {
    pub link: RefCell<Link>,
    pub(super) first_visit: FirstVisit,
    running: RefCell<Option<Running>>,
    /// Failures since the last finished message.
    failures: Cell<u32>,
    /// What two workers in a row failed on. The next starts when it changes.
    fatal: RefCell<Option<Workspace>>,
    watchdog: RefCell<Option<Timeout>>,
    stopped: Cell<bool>,
}

struct Running {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

pub(super) fn deliver(deliveries: Vec<Delivery>) {
    deliveries.into_iter().for_each(|(receiver, answer)| receiver(answer.as_deref()));
}

impl App {
    fn start_worker(&self) -> Option<web_sys::Worker> {
        if self.worker.running.borrow().is_none() {
            let worker = self.host.spawn_worker().ok()?;
            let (app, failed) = (self.clone(), self.clone());
            let on_message = EventListener::new(&worker, "message", move |event| {
                app.receive(&event.unchecked_ref::<MessageEvent>().data().unchecked_into::<Uint8Array>().to_vec());
            });
            let on_error = EventListener::new_with_options(
                &worker,
                "error",
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    event.prevent_default();
                    failed.worker_failed();
                },
            );
            self.worker.running.replace(Some(Running { worker, _listeners: [on_message, on_error] }));
        }
        self.worker.running.borrow().as_ref().map(|running| running.worker.clone())
    }

    pub(super) fn stop_worker(&self) {
        self.worker.stopped.set(true);
        self.forget_record();
        self.end_worker();
    }

    pub(in crate::web) fn sync_worker(&self) {
        let state = self.state();
        let worker = &self.worker;
        if worker.stopped.get() || worker.fatal.borrow().as_ref() == Some(&state.session.workspace) {
            return self.end_worker();
        }
        worker.fatal.take();
        if self.answer_from_record() {
            return;
        }
        let message = worker.link.borrow_mut().next_message(&state.session);
        if let Some(message) = message {
            let bytes = Uint8Array::from(encode(&message).as_slice());
            let post =
                |worker: web_sys::Worker| worker.post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).ok();
            if self.start_worker().and_then(post).is_none() {
                self.worker_failed();
            }
        } else if !worker.link.borrow().is_current(&state.session) && worker.watchdog.borrow().is_none() {
            let app = self.clone();
            worker.watchdog.replace(Some(Timeout::new(PATIENCE_MS, move || {
                app.end_worker();
                app.sync_soon();
            })));
        }
    }

    fn receive(&self, bytes: &[u8]) {
        let reply = decode(bytes);
        let is_answer = matches!(reply, Reply::Answer(..));
        if let Reply::Warning(text) = reply {
            self.dispatch(Action::warn(text));
        }
        if matches!(reply, Reply::Done { .. }) {
            self.forget_record();
            self.worker.failures.set(0);
            self.worker.watchdog.take();
        }
        let deliveries = self.worker.link.borrow_mut().receive(reply, &self.state().session);
        deliver(deliveries);
        if !is_answer {
            self.sync_soon();
        }
    }

    fn end_worker(&self) {
        self.worker.running.take();
        self.worker.watchdog.take();
        let dropped = self.worker.link.borrow_mut().restart();
        deliver(dropped);
    }

    fn worker_failed(&self) {
        self.end_worker();
        if self.worker.failures.replace(self.worker.failures.get() + 1) > 0 {
            self.worker.fatal.replace(Some(self.state().session.workspace.clone()));
            let message = "The analyser stopped or could not be loaded, so the picture may be out of date. Your text is intact, and the next edit tries again.";
            self.dispatch(Action::warn(message));
        }
        self.sync_soon();
    }
}
