//! A button that opens a list of commands.

use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::icons::Icon;
use super::widgets::{Click, div, find, flag, move_focus, span, when};

#[derive(Clone, PartialEq)]
pub struct Item {
    label: String,
    detail: String,
    run: Click,
    aside: Option<(Icon, String, Click)>,
}

impl Item {
    /// Adds a second command at the end of the row.
    pub fn with_aside(self, icon: Icon, label: &str, run: Click) -> Self {
        Self { aside: Some((icon, label.into(), run)), ..self }
    }
}

pub fn item(label: &str, detail: &str, run: Click) -> Item {
    Item { label: label.into(), detail: detail.into(), run, aside: None }
}

/// `class` is `menu`, with `compact` to show the icon alone, `from-right` to open leftwards, and `upwards`.
pub fn menu(class: &'static str, icon: Icon, label: &str, items: Vec<Item>) -> Html {
    html! { <Menu {class} {icon} label={label.to_owned()} {items} /> }
}

#[derive(Properties, PartialEq)]
struct MenuProps {
    class: &'static str,
    icon: Icon,
    label: AttrValue,
    items: Vec<Item>,
}

#[component]
fn Menu(props: &MenuProps) -> Html {
    let open = use_state_eq(|| false);
    let holder = use_node_ref();
    use_effect_with((*open, holder.clone()), |(_, holder)| {
        drop(find(holder, "[role=menuitem]").map(|first| first.focus()))
    });
    let close = Callback::from({
        let open = open.clone();
        let holder = holder.clone();
        move |()| {
            find(&holder, "button").map(|button| button.focus());
            open.set(false);
        }
    });
    let onclick = Callback::from({
        let open = open.clone();
        move |_| open.set(!*open)
    });
    let onfocusout = Callback::from({
        let open = open.clone();
        let holder = holder.clone();
        move |event: FocusEvent| {
            let next = event.related_target();
            if !holder.get().is_some_and(|holder| holder.contains(next.as_ref().map(JsCast::unchecked_ref))) {
                open.set(false);
            }
        }
    });
    let onkeydown = close.filter_reform(|event: KeyboardEvent| {
        move_focus(&event, ".menu", "[role=menuitem]", ["ArrowUp", "ArrowDown"]);
        (event.key() == "Escape").then_some(())
    });
    let items = props.items.iter().map(|Item { label, detail, run, aside }| {
        let command = |class: Option<&'static str>, name: Option<String>, run: &Click, content: Html| {
            let close = close.clone();
            let onclick = run.reform(move |event| {
                close.emit(());
                event
            });
            html! { <button type="button" role="menuitem" tabindex="-1" {class} aria-label={name.clone()} title={name} {onclick}>{content}</button> }
        };
        let detail = when(!detail.is_empty(), || span("detail", detail));
        let main = command(None, None, run, Html::from_iter([span("", label), detail]));
        match aside {
            Some((icon, name, run)) => div("menu-row", [main, command(Some("aside"), Some(name.clone()), run, icon.html())]),
            None => main,
        }
    });
    // Safari does not focus a clicked button, which would look like the focus leaving the menu.
    let onmousedown = |event: MouseEvent| event.prevent_default();
    html! {
        <div ref={&holder} class={props.class} {onfocusout} {onmousedown} onkeydown={move |event| { onkeydown.emit(event); }}>
            <button type="button" class="menu-button" aria-haspopup="menu" aria-expanded={flag(*open)}
                aria-label={&props.label} title={&props.label} {onclick}>
                {props.icon.html()}{span("label", &props.label)}
            </button>
            if *open {
                <div role="menu" aria-label={&props.label}>{for items}</div>
            }
        </div>
    }
}
