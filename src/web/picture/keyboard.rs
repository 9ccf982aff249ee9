//! Where the keyboard goes when a command takes away the control that had it.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, MouseEvent};

use crate::web::app::App;
use crate::web::components::widgets::Click;

const CONTROLS: &str = "button, input, select, textarea, [tabindex='0']";

impl App {
    /// While the listener lives, a button that is pressed with a key and then disappears leaves the keyboard nearby.
    pub fn keep_keyboard_near(&self) -> EventListener {
        let app = self.clone();
        EventListener::new_with_options(
            &self.root,
            "click",
            EventListenerOptions::run_in_capture_phase(),
            move |event| {
                let is_by_key = event.unchecked_ref::<MouseEvent>().detail() == 0;
                if !is_by_key {
                    return;
                }
                // The button may be gone already, but the event's path still holds what was around it.
                let holders = event.composed_path().iter().filter_map(|target| target.dyn_into().ok()).collect();
                app.spawn(app.clone().recover_keyboard(holders));
            },
        )
    }

    /// `holders` are the button that was pressed and the elements around it, innermost first.
    async fn recover_keyboard(self, holders: Vec<Element>) {
        TimeoutFuture::new(0).await;
        self.worker_caught_up().await;
        let is_lost = gloo::utils::document().active_element() == Some(gloo::utils::body().into());
        if !is_lost || holders.first().is_some_and(|pressed| pressed.is_connected()) {
            return;
        }
        for holder in holders.iter().filter(|holder| self.root.contains(Some(holder))) {
            if let Ok(Some(control)) = holder.query_selector(CONTROLS) {
                control.unchecked_into::<HtmlElement>().focus().ok();
                return;
            }
        }
    }

    fn focus_on_first(&self, selector: &str) {
        if let Ok(Some(element)) = self.root.query_selector(selector) {
            element.unchecked_into::<HtmlElement>().focus().ok();
        }
    }

    /// Gives the keyboard to the first element that matches, once what has been dispatched is rendered.
    pub fn focus_soon(&self, selector: &str) {
        let app = self.clone();
        let selector = selector.to_owned();
        self.spawn(async move {
            TimeoutFuture::new(0).await;
            app.focus_on_first(&selector);
        });
    }

    pub fn focus_picture(&self) {
        self.focus_on_first(".p-viewport");
    }

    /// The click handler, for a button by the picture that is gone once it has been pressed.
    pub fn returning_to_picture(&self, onclick: Click) -> Click {
        let app = self.clone();
        onclick.reform(move |event| {
            app.focus_picture();
            event
        })
    }
}
