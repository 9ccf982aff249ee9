//! The frame: where each part goes, and the keys and pastes that belong to no single part.

use gloo::events::EventListenerPhase::{Bubble, Capture};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, EventTarget, HtmlElement};
use yew::prelude::*;

use super::drop_zone::DropZone;
use super::editor::EditorPane;
use super::file_dialogs::quick_open;
use super::file_tree::FileTree;
use super::notices::{Notices, SaveFailure};
use super::panel::Panel;
use super::splitter::{Split, Splitter};
use super::stage::Stage;
use super::top_bar::TopBar;
use super::widgets::{chip, div, flag, when};
use crate::deployment::is_log;
use crate::service::form::GetNames;
use crate::source::inserted;
use crate::web::app::App;
use crate::web::hooks::{use_app, use_select, use_trigger, use_watch};
use crate::web::state::{Action, PASTED_LOG};

#[derive(Properties, PartialEq)]
pub struct RootProps {
    pub app: App,
}

#[component]
pub fn Root(RootProps { app }: &RootProps) -> Html {
    use_effect_with(app.clone(), |app| {
        let listeners = app.config.editable.then(|| listen(app));
        let keyboard = app.keep_keyboard_near();
        move || drop((listeners, keyboard))
    });
    html! {
        <ContextProvider<App> context={app.clone()}>
            if app.config.persistent {
                <TopBar />
                <SaveFailure />
                <crate::web::folder::FolderBanner />
            }
            if app.config.editable {
                <DropZone />
            }
            <Panes />
            <Notices />
            <OpenDialog />
        </ContextProvider<App>>
    }
}

fn listen(app: &App) -> [EventListener; 3] {
    let target: EventTarget =
        if app.config.persistent { gloo::utils::document().into() } else { app.root.clone().into() };
    let on = |name: &'static str, phase, handler: fn(&App, &Event) -> Option<()>| {
        let app = app.clone();
        let options = EventListenerOptions { phase, passive: false };
        EventListener::new_with_options(&target, name, options, move |event| {
            if !event.default_prevented() && handler(&app, event).is_some() {
                event.prevent_default();
            }
        })
    };
    [on("keydown", Bubble, take_shortcut), on("paste", Capture, take_log), on("paste", Bubble, take_paste)]
}

fn take_shortcut(app: &App, event: &Event) -> Option<()> {
    let event: &KeyboardEvent = event.dyn_ref()?;
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() {
        return None;
    }
    let session = &app.state().session;
    let step = match (&*event.key().to_ascii_lowercase(), event.shift_key()) {
        ("p", false) => {
            quick_open(app);
            return Some(());
        }
        ("s", false) if session.folder.is_some() => {
            app.save_to_folder();
            return Some(());
        }
        _ if takes_text(event) => return None,
        ("z", false) => session.last_step(),
        ("z", true) | ("y", false) => session.next_step(),
        _ => return None,
    };
    app.dispatch(Action::Flip(step?));
    Some(())
}

/// Whether the event is in something that has its own pasting and undo.
fn takes_text(event: &Event) -> bool {
    is_inside(event, "input, textarea, dialog, .cm-editor")
}

fn is_inside(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

fn pasted_text(event: &Event) -> Option<String> {
    event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.get_data("text/plain").ok()
}

/// Comes before the editor's own turn, so that a log never gets into a template. One line in a field is a search.
fn take_log(app: &App, event: &Event) -> Option<()> {
    let text = pasted_text(event)?;
    let is_for_field =
        is_inside(event, "textarea, dialog") || (is_inside(event, "input") && !text.trim().contains('\n'));
    if is_for_field || !is_log(&text) {
        return None;
    }
    app.dispatch(Action::AddLogs(inserted([(PASTED_LOG.into(), text.into())])));
    // In the editor, Ctrl+Z would now undo the last edit instead.
    let root = app.root.clone();
    app.spawn(async move {
        TimeoutFuture::new(0).await;
        if let Ok(Some(tab)) = root.query_selector(".panel [role=tab][aria-selected=true]") {
            tab.unchecked_into::<HtmlElement>().focus().ok();
        }
    });
    Some(())
}

/// Text pasted where nothing takes text opens as a new template.
fn take_paste(app: &App, event: &Event) -> Option<()> {
    let text = pasted_text(event)?;
    (!takes_text(event) && !text.trim().is_empty()).then(|| app.open_pasted(&text))
}

#[component]
fn Panes() -> Html {
    let app = use_app();
    let (tree, text_in_front, panel_open, picture_alone) =
        use_select(|state| (state.shows_tree(), state.text_in_front, state.panel_open, state.picture_alone));
    let names = use_watch(GetNames);
    // Each workspace must learn them, even if the last had the same names.
    use_effect_with((names.as_ref().map(std::rc::Rc::as_ptr), app.clone(), names), |(_, app, names)| {
        let Some(names) = names else { return };
        app.dispatch(Action::LearnParameters(names.parameters.clone()));
        if let Some(conditions) = &names.conditions {
            app.dispatch(Action::LearnConditions(conditions.clone()));
        }
    });
    let (has_logs, has_only_logs) = use_select(|state| {
        let workspace = &state.session.workspace;
        (!workspace.logs.is_empty(), !workspace.logs.is_empty() && !workspace.has_files())
    });
    let rows = if has_logs { Split::LogRows } else { Split::Rows };
    let editable = app.config.editable;
    let switch = |label, front| chip(label, None, front == text_in_front, app.on(Action::PutTextInFront(front)));
    let source = || {
        html! {
            <>
                {div("pane-switch", [switch("Text", true), switch("Picture", false)])}
                <section class="source" aria-label="Source">
                    if tree {
                        <FileTree />
                    }
                    <EditorPane />
                </section>
                <Splitter split={Split::Columns} />
            </>
        }
    };
    html! {
        <@{if app.config.persistent { "main" } else { "div" }} class="panes" data-editable={flag(editable)}
            data-tree={flag(tree)} data-text-in-front={flag(text_in_front)} data-panel-open={flag(panel_open)}
            data-picture-alone={flag(picture_alone)} data-only-logs={flag(has_only_logs)}>
            {when(editable, source)}
            <Stage />
            <><Splitter key={flag(has_logs)} split={rows} /></>
            <Panel />
        </@>
    }
}

#[component]
fn OpenDialog() -> Html {
    let dialog = use_app().dialog();
    let address = dialog.as_ref().map(std::rc::Rc::as_ptr);
    let held = dialog.clone();
    use_trigger(Box::new(move |app| {
        app.dialog().as_ref().map(std::rc::Rc::as_ptr) != held.as_ref().map(std::rc::Rc::as_ptr)
    }));
    // The key makes one dialog that follows another start afresh.
    html! { if let (Some(dialog), Some(address)) = (dialog, address) { <div key={address as usize}>{(*dialog).clone()}</div> } }
}
