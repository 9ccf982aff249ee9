//! Small pieces of markup. Each is a plain function, compiled once however often it is used.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::icons::{self, Icon};
use crate::diagnostic::Severity;
pub use crate::scene::text::count as counted;
use crate::service::Place;
use crate::source::file_name;
use crate::web::app::App;
use crate::web::state::Action;

pub type Click = Callback<MouseEvent>;

/// An element with a class and children.
pub fn tag(name: &'static str, class: &'static str, children: impl IntoIterator<Item = Html>) -> Html {
    fn build(name: &'static str, class: &'static str, children: Vec<Html>) -> Html {
        html! { <@{name} class={(!class.is_empty()).then_some(class)}>{for children}</@> }
    }
    build(name, class, children.into_iter().collect())
}

pub fn div(class: &'static str, children: impl IntoIterator<Item = Html>) -> Html {
    tag("div", class, children)
}

pub fn span(class: &'static str, content: &str) -> Html {
    tag("span", class, [text(content)])
}

pub fn text(content: &str) -> Html {
    AttrValue::from(content.to_owned()).into()
}

/// Nothing unless `shown`.
pub fn when(shown: bool, content: impl FnOnce() -> Html) -> Html {
    if shown { content() } else { Html::default() }
}

/// Text in which names stand in `backticks`.
pub fn prose(content: &str) -> Html {
    let part = |(index, part)| if index % 2 == 1 { tag("code", "", [text(part)]) } else { text(part) };
    content.split('`').enumerate().map(part).collect()
}

/// `class` is `button`, `button primary`, `link` or one of the caller's own.
pub fn button(class: &'static str, label: &str, onclick: Click) -> Html {
    html! { <button type="button" {class} {onclick}>{text(label)}</button> }
}

pub fn icon_button(icon: Icon, label: &str, onclick: Click) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! { <button type="button" class="icon-button" aria-label={&label} title={&label} {onclick}>{icon.html()}</button> }
}

/// One of a row of toggles.
pub fn chip(label: &str, count: Option<usize>, pressed: bool, onclick: Click) -> Html {
    let count = count.map(|count| span("count", &format!(" {count}")));
    html! { <button type="button" class="chip" aria-pressed={flag(pressed)} {onclick}>{text(label)}{count}</button> }
}

/// The value of an ARIA state.
pub fn flag(on: bool) -> &'static str {
    if on { "true" } else { "false" }
}

pub fn search_box(label: &'static str, value: &str, oninput: Callback<String>) -> Html {
    let oninput = oninput.reform(|event: InputEvent| value_of(&event));
    let input = html! {
        <input type="search" aria-label={label} placeholder={label} spellcheck="false" value={value.to_owned()} {oninput} />
    };
    tag("label", "search-box", [icons::SEARCH.html(), input])
}

/// Each option is its value and its label.
pub fn select(label: &str, options: Vec<(String, String)>, chosen: &str, onchange: Callback<String>) -> Html {
    html! { <Select label={label.to_owned()} {options} chosen={chosen.to_owned()} {onchange} /> }
}

#[derive(Properties, PartialEq)]
struct SelectProps {
    label: String,
    options: Vec<(String, String)>,
    chosen: String,
    onchange: Callback<String>,
}

/// Once the user has chosen, a browser ignores the `selected` attribute, so the value is set after each render.
#[component]
fn Select(props: &SelectProps) -> Html {
    let element = use_node_ref();
    use_effect({
        let element = element.clone();
        let chosen = props.chosen.clone();
        move || element.cast::<web_sys::HtmlSelectElement>().into_iter().for_each(|select| select.set_value(&chosen))
    });
    let onchange = props.onchange.reform(|event: Event| value_of(&event));
    let options =
        props.options.iter().map(|(value, label)| html! { <option value={value.clone()}>{text(label)}</option> });
    html! { <select ref={element} aria-label={props.label.clone()} {onchange}>{for options}</select> }
}

/// The `value` of the input, select or text area that an event came from.
pub fn value_of(event: &Event) -> String {
    let value = event.target().and_then(|target| js_sys::Reflect::get(&target, &"value".into()).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default()
}

pub fn is_checked(event: &Event) -> bool {
    event.target_unchecked_into::<HtmlInputElement>().checked()
}

pub fn severity_icon(severity: Severity) -> Html {
    let icon = match severity {
        Severity::Error => icons::ERROR,
        Severity::Warning => icons::WARNING,
        Severity::Note => icons::NOTE,
    };
    let name = severity.name();
    html! { <span class="severity" data-severity={name} role="img" aria-label={name}>{icon.html()}</span> }
}

/// `file.yaml:12:5`, which leads there.
pub fn place_link(app: &App, place: &Place) -> Html {
    let label = format!("{}:{}:{}", file_name(&place.path), place.line, place.column);
    let title = AttrValue::from(place.path.clone());
    let onclick = app.on(Action::Reveal(place.clone(), true));
    when(
        !place.path.is_empty(),
        || html! { <button type="button" class="link place" {title} {onclick}>{label}</button> },
    )
}

pub struct Tab {
    pub content: Html,
    pub selected: bool,
    pub onclick: Click,
}

pub fn tabs(label: &'static str, tabs: Vec<Tab>) -> Html {
    let tabs = tabs.into_iter().map(|Tab { content, selected, onclick }| {
        let tabindex = if selected { "0" } else { "-1" };
        html! { <button type="button" role="tab" aria-selected={flag(selected)} {tabindex} {onclick}>{content}</button> }
    });
    let onkeydown = |event: KeyboardEvent| {
        move_focus(&event, "[role=tablist]", "[role=tab]", ["ArrowLeft", "ArrowRight"])
            .into_iter()
            .for_each(|tab| tab.click());
    };
    html! { <div class="tabs" role="tablist" aria-label={label} {onkeydown}>{for tabs}</div> }
}

/// Moves the keyboard among the `items` of the `container` around the event's target, and returns where it went.
pub fn move_focus(
    event: &KeyboardEvent,
    container: &str,
    items: &str,
    [back, forward]: [&str; 2],
) -> Option<HtmlElement> {
    let from: Element = event.target_unchecked_into();
    let items = from.closest(container).ok()??.query_selector_all(items).ok()?;
    let count = items.length();
    let last = count.checked_sub(1)?;
    let here = (0..count).find(|index| items.get(*index).is_some_and(|item| item.contains(Some(&from))));
    let next = match event.key().as_str() {
        key if key == back => here.and_then(|here| here.checked_sub(1)).unwrap_or(last),
        key if key == forward => here.map_or(0, |here| (here + 1) % count),
        "Home" => 0,
        "End" => last,
        _ => return None,
    };
    event.prevent_default();
    let next: HtmlElement = items.get(next)?.unchecked_into();
    next.focus().ok()?;
    Some(next)
}

/// The first element inside `container` that matches.
pub fn find(container: &NodeRef, selector: &str) -> Option<HtmlElement> {
    Some(container.cast::<Element>()?.query_selector(selector).ok()??.unchecked_into())
}

/// Scrolls the nearest scrolling ancestors just enough.
pub fn scroll_to(element: &Element) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// A callback that sets a piece of a component's state.
pub fn setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    Callback::from(move |value| setter.set(value))
}

/// A link to a page of the manual, which lies beside the full editor. The npm package may know of neither.
pub fn manual_link(app: &App, page: &str, label: &str) -> Option<Html> {
    let href = format!("{}manual/{page}", app.host.home()?);
    Some(html! { <a class="link" {href} target="_blank" rel="noreferrer">{text(label)}</a> })
}
