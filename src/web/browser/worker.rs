//! Keeps a worker running, and carries the link's messages to and from it.

use std::cell::{Cell, RefCell};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Interval;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;

use crate::service::workspace::Workspace;
use crate::web::app::App;
use crate::web::link::{Delivery, Link};
use crate::web::protocol::{Message, Reply, decode, encode};
use crate::web::state::Action;

/// How long an idle worker may take to say that it has a message. One that the browser has ended sends no error.
const RECEIPT_SECONDS: u32 = 4;
/// How long a worker may work without a word.
const PATIENCE_SECONDS: u32 = 20;
const IDLE_POLL_MS: u32 = 20;

#[derive(Default)]
pub struct Worker {
    pub link: RefCell<Link>,
    running: RefCell<Option<Running>>,
    /// Failures since the last finished message.
    failures: Cell<u32>,
    /// What two workers in a row failed on. The next starts when it changes.
    fatal: RefCell<Option<Workspace>>,
    watchdog: RefCell<Option<Watchdog>>,
    /// How often the patience has run out on text that is still wanted. It doubles each time, so slow work does end.
    overruns: Cell<u32>,
    stopped: Cell<bool>,
}

/// Times the message in flight. It counts ticks, so a page that was asleep or busy does not blame the worker.
struct Watchdog {
    silent_seconds: u32,
    awaits_receipt: bool,
    _ticks: Interval,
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

fn deliver(deliveries: Vec<Delivery>) {
    for (receiver, answer) in deliveries {
        receiver(answer.as_deref());
    }
}

fn post(worker: &web_sys::Worker, message: &Message) -> Option<()> {
    let bytes = Uint8Array::from(encode(message).as_slice());
    worker.post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).ok()
}

impl App {
    fn start_worker(&self) -> Option<web_sys::Worker> {
        if self.worker.running.borrow().is_none() {
            let worker = self.host.spawn_worker().ok()?;
            let app = self.clone();
            let failed = self.clone();
            let on_message = EventListener::new(&worker, "message", move |event| {
                app.receive(&event.unchecked_ref::<MessageEvent>().data().unchecked_into::<Uint8Array>().to_vec());
            });
            let options = EventListenerOptions::enable_prevent_default();
            let on_error = EventListener::new_with_options(&worker, "error", options, move |event| {
                event.prevent_default();
                failed.worker_failed();
            });
            self.worker.running.replace(Some(Running { worker, _listeners: [on_message, on_error] }));
        }
        self.worker.running.borrow().as_ref().map(|running| running.worker.clone())
    }

    pub(super) fn stop_worker(&self) {
        self.worker.stopped.set(true);
        self.end_worker();
    }

    pub(in crate::web) fn sync_worker(&self) {
        let state = self.state();
        let worker = &self.worker;
        if worker.stopped.get() || worker.fatal.borrow().as_ref() == Some(&state.session.workspace) {
            return self.end_worker();
        }
        worker.fatal.take();
        let is_idle = worker.running.borrow().is_some() && !worker.link.borrow().is_loading();
        let message = worker.link.borrow_mut().next_message(&state.session);
        if let Some(message) = message {
            if self.start_worker().and_then(|worker| post(&worker, &message)).is_none() {
                return self.worker_failed();
            }
            let app = self.clone();
            let ticks = Interval::new(1000, move || app.check_worker());
            worker.watchdog.replace(Some(Watchdog { silent_seconds: 0, awaits_receipt: is_idle, _ticks: ticks }));
        }
    }

    /// Lets a running worker analyse a paste while the editor draws it.
    pub(in crate::web) fn send_files_in_advance(&self) {
        let Some(worker) = self.worker.running.borrow().as_ref().map(|running| running.worker.clone()) else { return };
        let message = self.worker.link.borrow_mut().advance_message(&self.state().session);
        if message.is_some_and(|message| post(&worker, &message).is_none()) {
            self.worker_failed();
        }
    }

    fn check_worker(&self) {
        let worker = &self.worker;
        let Some(mut watchdog) = worker.watchdog.take() else { return };
        watchdog.silent_seconds += 1;
        let is_wanted = worker.link.borrow().is_current(&self.state().session);
        let patience = if is_wanted { PATIENCE_SECONDS << worker.overruns.get() } else { PATIENCE_SECONDS };
        let is_dead = watchdog.awaits_receipt && watchdog.silent_seconds >= RECEIPT_SECONDS;
        if !is_dead && watchdog.silent_seconds < patience {
            worker.watchdog.replace(Some(watchdog));
            return;
        }
        if is_wanted {
            worker.overruns.set(worker.overruns.get() + u32::from(!is_dead));
            worker.running.take();
            worker.link.borrow_mut().start_over();
        } else {
            self.end_worker();
        }
        self.sync_soon();
    }

    /// Waits until the worker has every change and every part that it needs, so that its next answer is final.
    pub async fn worker_caught_up(&self) {
        self.sync_worker();
        while self.worker.link.borrow().is_busy() {
            TimeoutFuture::new(IDLE_POLL_MS).await;
        }
    }

    fn receive(&self, bytes: &[u8]) {
        let reply = decode(bytes);
        if let Some(watchdog) = self.worker.watchdog.borrow_mut().as_mut() {
            watchdog.silent_seconds = 0;
            watchdog.awaits_receipt = false;
        }
        let is_under_way = matches!(reply, Reply::Received | Reply::Answer(..));
        if let Reply::Warning(text) = reply {
            self.dispatch(Action::warn(text));
        }
        if matches!(reply, Reply::Done { .. }) {
            self.worker.failures.set(0);
            self.worker.watchdog.take();
        }
        let deliveries = self.worker.link.borrow_mut().receive(reply, &self.state().session);
        deliver(deliveries);
        if !is_under_way {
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
