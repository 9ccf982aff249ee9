//! A toolbar button that opens a small panel.

use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::web::components::icons::Icon;
use crate::web::components::widgets::{find, flag, span};

/// `content` is only called while the panel is open. `active` marks the button as having an effect.
pub fn popover(icon: Icon, label: &'static str, active: bool, content: Callback<(), Html>) -> Html {
    html! { <Popover {icon} {label} {active} {content} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    icon: Icon,
    label: &'static str,
    active: bool,
    content: Callback<(), Html>,
}

#[component]
fn Popover(props: &Props) -> Html {
    let open = use_state_eq(|| false);
    let holder = use_node_ref();
    let onclick = {
        let open = open.clone();
        let holder = holder.clone();
        move |_| {
            // Safari does not focus a clicked button, and without the focus nothing would close the panel.
            find(&holder, "button").map(|button| button.focus());
            open.set(!*open);
        }
    };
    let onfocusout = {
        let open = open.clone();
        let holder = holder.clone();
        move |event: FocusEvent| {
            let next = event.related_target();
            if holder.get().is_some_and(|holder| holder.contains(next.as_ref().map(JsCast::unchecked_ref))) {
                return;
            }
            let (open, holder) = (open.clone(), holder.clone());
            let left: web_sys::Node = event.target_unchecked_into();
            // A row that is being removed loses the focus too, which shows only once it is gone.
            spawn_local(async move {
                if left.is_connected() {
                    open.set(false);
                } else {
                    find(&holder, ".p-sheet").map(|sheet| sheet.focus());
                }
            });
        }
    };
    let onkeydown = {
        let open = open.clone();
        let holder = holder.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                find(&holder, "button").map(|button| button.focus());
                open.set(false);
            }
        }
    };
    html! {
        <div ref={&holder} class="p-popover" tabindex="-1" {onfocusout} {onkeydown}>
            <button type="button" class="p-tool" aria-expanded={flag(*open)} data-active={flag(props.active)}
                aria-label={props.label} title={props.label} {onclick}>
                {props.icon.html()}{span("label", props.label)}
            </button>
            if *open {
                <div class="p-sheet" role="group" tabindex="0" aria-label={props.label}>{props.content.emit(())}</div>
            }
        </div>
    }
}
