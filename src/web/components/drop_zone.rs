//! Takes files dropped anywhere on the app.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::icons::{self, Icon};
use super::widgets::*;
use crate::web::app::App;
use crate::web::browser::Destination;
use crate::web::hooks::use_app;

#[component]
pub fn DropZone() -> Html {
    let app = use_app();
    let aim = use_state_eq(|| None);
    use_effect_with((), {
        let aim = setter(&aim);
        move |()| {
            let listeners = ["dragenter", "dragover", "dragleave", "drop"].map(|name| {
                let handling = app.clone();
                let aim = aim.clone();
                let options = EventListenerOptions::enable_prevent_default();
                EventListener::new_with_options(&app.root, name, options, move |event| {
                    aim.emit(follow(&handling, event.unchecked_ref()))
                })
            });
            move || drop(listeners)
        }
    });
    let zone = |class: &'static str, destination, icon: Icon, title, detail| {
        let content = [icon.html(), tag("strong", "", [text(title)]), span("muted", detail)];
        html! { <div {class} data-aimed={flag(*aim == Some(destination))}>{for content}</div> }
    };
    when(aim.is_some(), || {
        div(
            "drop-zone",
            [
                zone(
                    "drop-open",
                    Destination::NewWorkspace,
                    icons::FOLDER,
                    "Open",
                    "A template, several files, a folder or a zip. A log joins what is open",
                ),
                zone(
                    "drop-add",
                    Destination::ThisWorkspace,
                    icons::PLUS,
                    "Add to this workspace",
                    "Keeps the files that are open",
                ),
            ],
        )
    })
}

/// Where the dragged files would now go, if they are still being dragged.
fn follow(app: &App, event: &DragEvent) -> Option<Destination> {
    let transfer = event.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))?;
    event.prevent_default();
    let adding = event.target_unchecked_into::<Element>().closest(".drop-add").ok()?.is_some();
    let destination = if adding { Destination::ThisWorkspace } else { Destination::NewWorkspace };
    match event.type_().as_str() {
        "drop" => {
            app.take_dropped_files(&transfer, destination);
            None
        }
        "dragleave" => event.related_target().filter(|next| app.root.contains(next.dyn_ref())).map(|_| destination),
        _ => Some(destination),
    }
}
