//! The draggable lines between panes.

use web_sys::Element;
use yew::prelude::*;

use crate::web::hooks::use_app;

#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    /// Between the text and the picture.
    Columns,
    /// Above the panel.
    Rows,
    /// The same while the panel has a log to show, which needs more room.
    LogRows,
}

#[derive(Properties, PartialEq)]
pub struct SplitterProps {
    pub split: Split,
}

const NARROW: i32 = 760;
const LEAST: u32 = 15;
const MOST: u32 = 85;

#[component]
pub fn Splitter(&SplitterProps { split }: &SplitterProps) -> Html {
    let app = use_app();
    // On a phone, the picture shares its height with the panel.
    let rows = if app.config.persistent && app.root.client_width() < NARROW { 70 } else { 60 };
    let log_rows = if app.config.editable && app.root.client_width() >= NARROW { 26 } else { 56 };
    let (variable, class, orientation, label, usual) = match split {
        Split::Columns => ("--columns", "splitter columns", "vertical", "Width of the text", 42),
        Split::Rows => ("--rows", "splitter rows", "horizontal", "Height above the panel", rows),
        Split::LogRows => ("--rows", "splitter rows", "horizontal", "Height above the panel", log_rows),
    };
    let setting = if split == Split::LogRows { "--log-rows" } else { variable };
    let remembered = || app.host.recall(setting, false).ok()??.parse().ok();
    let percent = use_state_eq(|| if app.config.persistent { remembered().unwrap_or(usual) } else { usual });
    use_effect_with((app.clone(), *percent), move |(app, percent)| {
        app.root.style().set_property(variable, &format!("{percent}%")).ok();
    });
    let now = *percent;
    let set = Callback::from(move |wanted: u32| {
        let wanted = wanted.clamp(LEAST, MOST);
        percent.set(wanted);
        if app.config.persistent {
            app.host.remember(setting, &wanted.to_string(), false).ok();
        }
    });
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
    };
    let dragged = set.filter_reform(move |event: PointerEvent| {
        let line: Element = event.target_unchecked_into();
        if !line.has_pointer_capture(event.pointer_id()) {
            return None;
        }
        let panes = line.parent_element()?.get_bounding_client_rect();
        let share = match split {
            Split::Columns => (f64::from(event.client_x()) - panes.x()) / panes.width(),
            Split::Rows | Split::LogRows => (f64::from(event.client_y()) - panes.y()) / panes.height(),
        };
        Some((share * 100.0).round() as u32)
    });
    let ondblclick = set.reform(move |_| usual);
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => set.emit(now.saturating_sub(2)),
        "ArrowRight" | "ArrowDown" => set.emit(now + 2),
        _ => {}
    };
    html! {
        <div {class} role="separator" tabindex="0" aria-label={label} aria-orientation={orientation} aria-valuenow={now.to_string()}
            {onpointerdown} onpointermove={move |event| { dragged.emit(event); }} {ondblclick} {onkeydown} />
    }
}
