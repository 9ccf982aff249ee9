//! Puts an app on the page, and takes it off again.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsError, JsValue};
use web_sys::Element;
use yew::{AppHandle, Renderer};

use super::{Host, Signal};
use crate::web::app::App;
use crate::web::components::{Root, RootProps};
use crate::web::config::Config;
use crate::web::state::{Action, State, Theme};

/// In pixels.
const ROOM_FOR_TREE: i32 = 1700;

pub struct Mounted {
    pub app: App,
    rendered: Rc<RefCell<Option<AppHandle<Root>>>>,
    _listeners: Vec<EventListener>,
}

impl Mounted {
    /// `config` is a [`Config`] as JSON.
    pub fn new(element: &Element, host: Host, config: &str) -> Result<Self, JsValue> {
        let config: Config = serde_json::from_str(config).map_err(|error| JsError::new(&error.to_string()))?;
        let root = document().create_element("div")?;
        root.set_class_name("heatscope");
        element.append_child(&root)?;

        let remembered = || if config.persistent { Theme::named(&host.recall("theme", false).ok()??) } else { None };
        let mut state = State::new(config.session(), config.theme().or_else(remembered).unwrap_or_default());
        state.panel_open = config.panel;
        state.has_room_for_tree = element.client_width() >= ROOM_FOR_TREE;
        let dark = window().match_media("(prefers-color-scheme: dark)")?;
        state.system_is_dark = dark.as_ref().is_some_and(|dark| dark.matches());

        let app = App::new(config, host, root.unchecked_into(), state);
        let mut listeners = Vec::from_iter(dark.map(|dark| {
            let app = app.clone();
            EventListener::new(&dark.clone(), "change", move |_| app.dispatch(Action::SetSystemDark(dark.matches())))
        }));
        if app.config.persistent {
            let app = app.clone();
            let options = EventListenerOptions::enable_prevent_default();
            listeners.push(EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
                if app.has_unsaved_work() {
                    event.prevent_default();
                }
            }));
        }

        let mounted = Self { app: app.clone(), rendered: Rc::default(), _listeners: listeners };
        let rendered = Rc::downgrade(&mounted.rendered);
        mounted.app.spawn(async move {
            let opened = match app.open_source().await {
                Ok(opened) => opened,
                Err(reason) if app.config.persistent => {
                    app.dispatch(Action::warn(reason));
                    false
                }
                Err(message) => return app.host.emit(&Signal::Failed { message }),
            };
            if app.config.persistent && opened {
                // It would cover a warning about what was opened.
                if app.state().notices.is_empty() {
                    let news = "Opened as a new workspace. Any earlier ones are under Open › Saved workspaces.";
                    app.dispatch(Action::inform(news));
                }
            } else if app.config.persistent && app.config.files.is_empty() {
                match app.last_session().await {
                    Ok(Some(session)) => app.dispatch(Action::Resume(Rc::new(session))),
                    Ok(None) => {}
                    Err(error) => app.dispatch(Action::SetSaveFailure(Some(super::describe(error)))),
                }
            }
            app.start_saving();
            if let Some(rendered) = rendered.upgrade() {
                app.host.emit(&Signal::Mounted { opened });
                rendered
                    .replace(Some(Renderer::with_root_and_props(app.root.clone().into(), RootProps { app }).render()));
            }
        });
        Ok(mounted)
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.app.close_dialog();
        self.app.stop_worker();
        self.app.root.remove();
        if let Some(rendered) = self.rendered.take() {
            rendered.destroy();
        }
    }
}
