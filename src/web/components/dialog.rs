//! Modal dialogs: a frame, a prompt for a text, and a list to pick from. Show one with `App::open_dialog`.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::field::TextBox;
use super::icons;
use super::widgets::*;
use crate::web::app::App;
use crate::web::files::search;
use crate::web::hooks::use_app;

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub title: AttrValue,
    pub children: Html,
}

#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let app = use_app();
    let element = use_node_ref();
    use_effect_with(element.clone(), {
        let app = app.clone();
        move |element| {
            let dialog: Option<HtmlDialogElement> = element.cast();
            let opener = js_sys::Reflect::get(&app.root.get_root_node(), &"activeElement".into()).ok();
            dialog.as_ref().map(HtmlDialogElement::show_modal);
            if let Some(input) = find(element, "input:not([type=checkbox]), .prompt textarea") {
                input.focus().ok();
                input.unchecked_into::<HtmlInputElement>().select();
            }
            move || {
                dialog.iter().for_each(HtmlDialogElement::close);
                opener.and_then(|opener| opener.dyn_into::<web_sys::HtmlElement>().ok()).map(|opener| opener.focus());
            }
        }
    });
    let close = app.run(App::close_dialog);
    let oncancel = Callback::from(move |_| app.close_dialog());
    let onmousedown = Callback::from({
        let element = element.clone();
        let close = close.clone();
        move |event: MouseEvent| {
            if element.get() == Some(event.target_unchecked_into()) {
                close.emit(event);
            }
        }
    });
    let title = div("dialog-title", [tag("h2", "", [text(&props.title)]), icon_button(icons::CLOSE, "Close", close)]);
    html! {
        <dialog ref={element} aria-label={&props.title} {oncancel} {onmousedown}>
            {div("dialog-body", [title, props.children.clone()])}
        </dialog>
    }
}

/// Takes the text, and either closes the dialog or tells the callback why not.
pub type Submit = Callback<(String, Callback<String>)>;

pub fn prompt(title: &str, label: &'static str, initial: &str, verb: &'static str, submit: Submit) -> Html {
    html! { <Prompt title={title.to_owned()} {label} initial={initial.to_owned()} {verb} {submit} /> }
}

#[derive(Properties, PartialEq)]
struct PromptProps {
    title: AttrValue,
    label: &'static str,
    initial: String,
    verb: &'static str,
    submit: Submit,
}

#[component]
fn Prompt(props: &PromptProps) -> Html {
    let typed = use_state_eq(|| props.initial.clone());
    let refusal = use_state_eq(String::new);
    let onsubmit = props.submit.reform({
        let typed = typed.clone();
        let refusal = refusal.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            (typed.to_string(), setter(&refusal))
        }
    });
    html! {
        <Dialog title={&props.title}>
            <form class="prompt" {onsubmit}>
                <label>{props.label}<TextBox label={props.label} value={typed.to_string()} set={setter(&typed)} /></label>
                <p class="refusal" role="alert">{prose(&refusal)}</p>
                <button class="button primary">{props.verb}</button>
            </form>
        </Dialog>
    }
}

#[derive(PartialEq)]
pub struct Choice {
    pub label: String,
    pub detail: String,
}

/// `pick` gets the index of the choice, after the dialog has closed.
pub fn picker(title: &str, choices: Vec<Choice>, pick: Callback<usize>) -> Html {
    html! { <Picker title={title.to_owned()} choices={Rc::new(choices)} {pick} /> }
}

#[derive(Properties, PartialEq)]
struct PickerProps {
    title: AttrValue,
    choices: Rc<Vec<Choice>>,
    pick: Callback<usize>,
}

#[component]
fn Picker(props: &PickerProps) -> Html {
    const MOST_SHOWN: usize = 100;
    let app = use_app();
    let typed = use_state_eq(String::new);
    let list = use_node_ref();
    let highlighted = use_state_eq(|| 0);
    use_effect_with((*highlighted, list.clone()), |(_, list)| {
        find(list, "[aria-current=true]").into_iter().for_each(|row| scroll_to(&row))
    });

    let names: Vec<String> = props.choices.iter().map(|choice| format!("{}/{}", choice.detail, choice.label)).collect();
    let mut found = search::matches(names.iter().map(String::as_str), &typed);
    let summary = match found.len() {
        0 => "Nothing matches.".into(),
        count if count > MOST_SHOWN => format!("{} more: type to narrow the list.", count - MOST_SHOWN),
        _ => String::new(),
    };
    found.truncate(MOST_SHOWN);
    let pick = props.pick.reform(move |index| {
        app.close_dialog();
        index
    });
    let rows = found.iter().enumerate().map(|(row, &index)| {
        let Choice { label, detail } = &props.choices[index];
        let onclick = pick.reform(move |_| index);
        let current = flag(row == *highlighted);
        html! { <button type="button" aria-current={current} {onclick}>{span("", label)}{span("detail", detail)}</button> }
    });
    let rows: Html = rows.collect();
    let search = search_box(
        "Search",
        &typed,
        setter(&typed).reform({
            let highlighted = highlighted.clone();
            move |text| {
                highlighted.set(0);
                text
            }
        }),
    );
    let onkeydown = move |event: KeyboardEvent| {
        let count = found.len().max(1);
        match event.key().as_str() {
            "ArrowDown" => highlighted.set((*highlighted + 1) % count),
            "ArrowUp" => highlighted.set((*highlighted + count - 1) % count),
            "Enter" => found.get(*highlighted).into_iter().for_each(|index| pick.emit(*index)),
            _ => return,
        }
        event.prevent_default();
    };
    html! {
        <Dialog title={&props.title}>
            <div {onkeydown}>{search}</div>
            <div ref={list} class="choices">{rows}</div>
            <p class="muted" role="status">{summary}</p>
        </Dialog>
    }
}
