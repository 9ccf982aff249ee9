//! A box that holds exactly the text that it is given. A browser's own inputs drop line breaks and rewrite numbers.

use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use crate::value::MASK;
use crate::web::components::widgets::{flag, value_of};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Content {
    /// One line, until a text of several is put in.
    #[default]
    Text,
    Lines,
    Secret,
    /// The arrow keys count up and down within the bounds.
    Number {
        min: Option<f64>,
        max: Option<f64>,
    },
}

#[derive(Properties, PartialEq)]
pub struct TextBoxProps {
    pub label: AttrValue,
    pub value: AttrValue,
    pub set: Callback<String>,
    #[prop_or_default]
    pub content: Content,
    #[prop_or_default]
    pub placeholder: AttrValue,
    #[prop_or_default]
    pub is_invalid: bool,
}

#[component]
pub fn TextBox(props: &TextBoxProps) -> Html {
    let TextBoxProps { label, value, set, content, placeholder, is_invalid } = props;
    let area = use_node_ref();
    // A box never shrinks back, which would take the keyboard from whoever deletes the last line break.
    let has_grown = use_mut_ref(|| false);
    let caret_after_growing = use_mut_ref(|| None);
    use_effect({
        let area = area.clone();
        let caret = caret_after_growing.clone();
        move || {
            if let Some(area) = area.cast::<HtmlTextAreaElement>()
                && let Some(caret) = caret.take()
            {
                area.focus().ok();
                area.set_selection_range(caret, caret).ok();
            }
        }
    });

    let has_lines = value.contains(['\n', '\r']);
    *has_grown.borrow_mut() |= has_lines;
    let oninput = set.reform(|event: InputEvent| value_of(&event));
    let is_secret = *content == Content::Secret;
    if !is_secret && (*content == Content::Lines || *has_grown.borrow()) {
        return html! {
            <textarea ref={area} aria-label={label} aria-invalid={flag(*is_invalid)} {placeholder} {value} rows="1"
                spellcheck="false" autocapitalize="off" autocorrect="off" {oninput} />
        };
    }

    // A password field cannot hold lines, so it stands empty for them, and what is put in it replaces them.
    let shown = if has_lines { AttrValue::default() } else { value.clone() };
    let placeholder =
        if has_lines { format!("{MASK} ({} lines)", value.lines().count()).into() } else { placeholder.clone() };
    let keep_lines = Callback::from({
        let set = set.clone();
        move |event: Event| {
            if let Some((text, caret)) = with_arriving_lines(&event) {
                event.prevent_default();
                caret_after_growing.replace(Some(caret));
                set.emit(text);
            }
        }
    });
    let onkeydown = Callback::from({
        let set = set.clone();
        let content = *content;
        move |event: KeyboardEvent| {
            if let Some(number) = stepped(&event, content) {
                event.prevent_default();
                set.emit(number.to_string());
            }
        }
    });
    let role = if matches!(content, Content::Number { .. }) { Some("spinbutton") } else { None };
    html! {
        <input type={if is_secret { "password" } else { "text" }} {role} aria-label={label} aria-invalid={flag(*is_invalid)}
            {placeholder} value={shown} spellcheck="false" autocapitalize="off" autocorrect="off"
            autocomplete={if is_secret { "new-password" } else { "off" }}
            onpaste={&keep_lines} ondrop={keep_lines.reform(Event::from)} {oninput} {onkeydown} />
    }
}

/// If several lines are being pasted or dropped: the input's text with them in it, and the caret's place after them.
fn with_arriving_lines(event: &Event) -> Option<(String, u32)> {
    let transfer = match event.dyn_ref::<ClipboardEvent>() {
        Some(paste) => paste.clipboard_data()?,
        None => event.dyn_ref::<DragEvent>()?.data_transfer()?,
    };
    let arriving = transfer.get_data("text/plain").ok()?.replace("\r\n", "\n");
    // A word copied from a terminal often brings its line's end along.
    if !arriving.trim_end().contains('\n') {
        return None;
    }
    let input: HtmlInputElement = event.target_unchecked_into();
    let held = js_sys::JsString::from(input.value());
    let start = input.selection_start().ok()??;
    let end = input.selection_end().ok()??;
    let text = format!("{}{arriving}{}", held.slice(0, start), held.slice(end, held.length()));
    Some((text, start + arriving.encode_utf16().count() as u32))
}

/// The whole number that an arrow key leads to.
fn stepped(event: &KeyboardEvent, content: Content) -> Option<i64> {
    let Content::Number { min, max } = content else { return None };
    let step = match event.key().as_str() {
        "ArrowUp" => 1,
        "ArrowDown" => -1,
        _ => return None,
    };
    let next = value_of(event).parse::<i64>().ok()?.checked_add(step)?;
    let bound_passed =
        if step > 0 { max.is_some_and(|max| next as f64 > max) } else { min.is_some_and(|min| (next as f64) < min) };
    if bound_passed { None } else { Some(next) }
}
