//! One mounted app: its state, and the way to its worker, its store and the browser.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use js_sys::{Date, Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlElement;
use yew::{Callback, Html, MouseEvent};

use super::browser::{Host, Saver, Worker};
use super::components::widgets::flag;
use super::config::Config;
use super::link::Receiver;
use super::protocol::{Listed, Question, decode};
use super::state::{Action, State};
use crate::service::Place;
use crate::service::navigation::{Locate, LocateSelection};
use crate::source::Span;
use crate::trace::Selection;

#[derive(Clone)]
pub struct App(Rc<Inner>);

pub struct Inner {
    pub config: Config,
    pub host: Host,
    /// The element that carries the theme and holds everything else.
    pub root: HtmlElement,
    /// Those of the deployment that it was mounted on, which the configured ones go over.
    pub(super) base_values: RefCell<BTreeMap<String, String>>,
    pub(super) worker: Worker,
    pub(super) saver: Saver,
    state: RefCell<Rc<State>>,
    dialog: RefCell<Option<Rc<Html>>>,
    listeners: RefCell<Vec<Weak<dyn Fn()>>>,
    sync_is_due: Cell<bool>,
    tasks: Cell<usize>,
}

impl std::ops::Deref for App {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.0
    }
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl App {
    pub(super) fn new(config: Config, host: Host, root: HtmlElement, state: State) -> Self {
        Self(Rc::new(Inner {
            config,
            host,
            root,
            base_values: RefCell::default(),
            worker: Worker::default(),
            saver: Saver::default(),
            state: RefCell::new(Rc::new(state)),
            dialog: RefCell::default(),
            listeners: RefCell::default(),
            sync_is_due: Cell::new(false),
            tasks: Cell::new(0),
        }))
    }

    pub fn state(&self) -> Rc<State> {
        self.0.state.borrow().clone()
    }

    pub fn dispatch(&self, action: Action) {
        {
            let mut state = self.0.state.borrow_mut();
            let state = Rc::make_mut(&mut state);
            state.now = Date::now() as u64;
            state.apply(action);
        }
        self.announce();
    }

    /// A click handler that dispatches `action`.
    pub fn on(&self, action: Action) -> Callback<MouseEvent> {
        self.run(move |app| app.dispatch(action.clone()))
    }

    /// A click handler.
    pub fn run(&self, handler: impl Fn(&App) + 'static) -> Callback<MouseEvent> {
        self.run_boxed(Box::new(handler))
    }

    fn run_boxed(&self, handler: Box<dyn Fn(&App)>) -> Callback<MouseEvent> {
        let app = self.clone();
        Callback::from(move |_| handler(&app))
    }

    /// Calls `listener` after each change, for as long as it lives.
    pub fn subscribe(&self, listener: &Rc<dyn Fn()>) {
        self.listeners.borrow_mut().push(Rc::downgrade(listener));
    }

    /// Asks the worker once. There is no answer if the workspace changes meanwhile.
    pub async fn ask<Q: Listed>(&self, query: Q) -> Option<Q::Answer> {
        let answer = JsFuture::from(self.ask_promise(Question::of(&query))).await.ok()?;
        Some(decode(&answer.dyn_into::<Uint8Array>().ok()?.to_vec()))
    }

    /// [`ask`](Self::ask) for a handler, which is not called if there is no answer.
    pub fn ask_then<Q: Listed>(&self, query: Q, handler: impl Fn(&App, Q::Answer) + 'static) {
        let app = self.clone();
        let receiver = move |bytes: Option<&[u8]>| {
            if let Some(bytes) = bytes {
                handler(&app, decode(bytes));
            }
        };
        self.ask_encoded(Question::of(&query), Rc::new(receiver));
    }

    fn ask_promise(&self, question: Question) -> Promise {
        Promise::new(&mut |resolve, _| {
            let receiver = move |bytes: Option<&[u8]>| {
                resolve.call1(&JsValue::NULL, &bytes.map(Uint8Array::from).into()).ok();
            };
            self.ask_encoded(question.clone(), Rc::new(receiver));
        })
    }

    pub(super) fn ask_encoded(&self, question: Question, receiver: Receiver) {
        self.worker.link.borrow_mut().ask(question, receiver);
        self.sync_soon();
    }

    /// Follows a link to the text under a span from one of the worker's answers.
    pub fn reveal(&self, span: Span) {
        self.ask_then(Locate(span), Self::show_place);
    }

    /// Selects something, and scrolls the editor to where it is declared.
    pub fn select_and_reveal(&self, selection: Selection) {
        self.dispatch(Action::Select(Some(selection.clone())));
        self.ask_then(LocateSelection(selection), Self::scroll_to_place);
    }

    /// For a link. If the text has to come into sight, it may cover the link, so the keyboard goes with it.
    pub fn show_place(&self, place: Option<Place>) {
        if let Some(place) = place {
            self.dispatch(Action::Reveal(place, self.is_text_out_of_sight()));
        }
    }

    /// For a selection, which is no reason to put the picture away.
    pub fn scroll_to_place(&self, place: Option<Place>) {
        if let Some(place) = place {
            self.dispatch(Action::Reveal(place, false));
        }
    }

    /// The style sheet decides that, by the app's width.
    fn is_text_out_of_sight(&self) -> bool {
        let Ok(Some(source)) = self.root.query_selector("section.source") else { return false };
        let Ok(Some(style)) = gloo::utils::window().get_computed_style(&source) else { return false };
        style.get_property_value("visibility").is_ok_and(|visibility| visibility == "hidden")
    }

    /// `content` is a `<Dialog>`, or a component that renders one.
    pub fn open_dialog(&self, content: Html) {
        self.0.dialog.replace(Some(Rc::new(content)));
        self.announce();
    }

    pub fn close_dialog(&self) {
        self.0.dialog.take();
        self.announce();
    }

    pub(super) fn dialog(&self) -> Option<Rc<Html>> {
        self.0.dialog.borrow().clone()
    }

    /// Runs work that the app counts as busy until it ends.
    pub fn spawn(&self, work: impl Future<Output = ()> + 'static) {
        self.spawn_boxed(Box::pin(work));
    }

    fn spawn_boxed(&self, work: std::pin::Pin<Box<dyn Future<Output = ()>>>) {
        let app = self.clone();
        app.tasks.set(app.tasks.get() + 1);
        app.mark_root();
        spawn_local(async move {
            work.await;
            app.tasks.set(app.tasks.get() - 1);
            app.mark_root();
        });
    }

    fn announce(&self) {
        self.listeners.borrow_mut().retain(|listener| listener.strong_count() > 0);
        let listeners = self.listeners.borrow().clone();
        for listener in listeners.iter().filter_map(Weak::upgrade) {
            listener();
        }
        self.sync_soon();
    }

    /// Tells the worker and the store what has changed, after the components have had their say.
    pub(super) fn sync_soon(&self) {
        if !self.sync_is_due.replace(true) {
            let app = self.clone();
            self.spawn(async move {
                app.sync_is_due.set(false);
                app.sync_worker();
                app.save();
            });
        }
    }

    /// The root's attributes are set here, not rendered, so that being busy re-renders nothing.
    pub(super) fn mark_root(&self) {
        let busy = self.tasks.get() > 0 || self.worker.link.borrow().is_busy();
        let theme = if self.state().is_dark() { "dark" } else { "light" };
        for (name, value) in [("data-busy", flag(busy)), ("data-theme", theme)] {
            if self.root.get_attribute(name).as_deref() != Some(value) {
                self.root.set_attribute(name, value).ok();
            }
        }
    }
}
