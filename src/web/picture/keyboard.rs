//! Where the keyboard goes when a command takes away the control that had it.

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::web::app::App;
use crate::web::components::widgets::Click;

impl App {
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
