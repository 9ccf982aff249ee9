//! The dialog that lists, opens, renames and removes the saved workspaces.

use std::rc::Rc;

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::dialog::{Dialog, prompt};
use super::icons;
use super::widgets::*;
use crate::limits::REMOVED_DAYS;
use crate::web::app::App;
use crate::web::browser::{Saved, describe};
use crate::web::hooks::{use_app, use_select};
use crate::web::state::{Action, Session};

pub fn show_saved_workspaces(app: &App) {
    app.open_dialog(html! { <SavedWorkspaces /> });
}

#[component]
fn SavedWorkspaces() -> Html {
    let app = use_app();
    let content = use_state(Html::default);
    let held = use_select(|state| {
        let held = state.sessions().map(|session| (session.id, session.removed_at, session.is_discarded));
        (Vec::from_iter(held), state.save_failure.is_some())
    });
    use_effect_with(held, {
        let content = content.clone();
        move |_| app.clone().spawn(async move { content.set(list(&app).await) })
    });
    let note = tag("p", "muted", [text("Each workspace that you edit stays in this browser until you remove it.")]);
    html! { <Dialog title="Saved workspaces">{note}{(*content).clone()}</Dialog> }
}

async fn list(app: &App) -> Html {
    let (all, failure) = app.saved_workspaces().await;
    let rows = |removed: bool| {
        let listed = all.iter().filter(|saved| saved.head.removed_at.is_some() == removed);
        Vec::from_iter(listed.map(|saved| row(app, saved, &distinct_name(saved, &all))))
    };
    let kept = rows(false);
    let removed = rows(true);
    let mut parts = Vec::new();
    if let Some(error) = failure {
        parts.push(tag(
            "p",
            "refusal",
            [text(&format!("This browser's storage is unavailable ({}).", describe(error)))],
        ));
    } else if kept.is_empty() {
        parts.push(tag("p", "muted", [text("Nothing is saved yet.")]));
    }
    let heading = format!("Removed, and kept for {REMOVED_DAYS} days");
    let heading = when(!removed.is_empty(), || tag("h3", "choices-heading", [text(&heading)]));
    // Rows have keys, so that no button under the pointer comes to stand for another workspace.
    parts.push(div("choices", [Html::from_iter(kept), heading, Html::from_iter(removed)]));
    Html::from_iter(parts)
}

/// Namesakes are numbered from the oldest.
fn distinct_name(saved: &Saved, all: &[Saved]) -> String {
    let name = &saved.head.name;
    match all.iter().filter(|other| other.head.name == *name && other.key < saved.key).count() {
        0 => name.clone(),
        older => format!("{name} ({})", older + 1),
    }
}

/// As the user's locale writes it.
pub fn date_and_time(milliseconds: u64) -> String {
    Date::new(&(milliseconds as f64).into()).to_locale_string("default", &JsValue::UNDEFINED).into()
}

fn row(app: &App, saved: &Saved, name: &str) -> Html {
    let head = &saved.head;
    let mut facts = vec![counted(head.file_count, "file")];
    if !head.request.values.is_empty() {
        facts.push(counted(head.request.values.len(), "value"));
    }
    facts.push(format!("{} {}", if head.edited { "changed" } else { "opened" }, date_and_time(head.saved_at)));
    if saved.is_open {
        facts.push("open now".into());
    }
    let about = [
        span("", name),
        when(!head.summary.is_empty(), || span("detail", &head.summary)),
        span("detail", &facts.join(" · ")),
        when(saved.is_unsaved, || span("detail refusal", "Not saved: only this page has it")),
    ];
    let on = |handler: fn(&App, &Saved)| {
        let saved = saved.clone();
        app.run(move |app| handler(app, &saved))
    };
    let commands = if head.removed_at.is_some() {
        let restore = on(|app, saved| change(app, saved, Rc::new(|session| session.removed_at = None)));
        let delete = on(|app, saved| change(app, saved, Rc::new(|session| session.is_discarded = true)));
        let label = format!("Restore {name}");
        let restore =
            html! { <button type="button" class="button" aria-label={label} onclick={restore}>{"Restore"}</button> };
        [restore, button("link", "Delete for good", delete)]
    } else {
        let remove =
            on(|app, saved| change(app, saved, Rc::new(|session| session.removed_at = Some(Date::now() as u64))));
        [
            icon_button(icons::PENCIL, &format!("Rename {name}"), on(rename)),
            when(!saved.is_open, || icon_button(icons::CLOSE, &format!("Remove {name}"), remove)),
        ]
    };
    html! {
        <div key={&*saved.key} class="saved" data-removed={flag(head.removed_at.is_some())}>
            <button type="button" disabled={saved.is_open} onclick={on(open)}>{for about}</button>
            {for commands}
        </div>
    }
}

fn open(app: &App, saved: &Saved) {
    app.close_dialog();
    let saved = saved.clone();
    let opening = app.clone();
    app.spawn(async move {
        let name = &saved.head.name;
        opening.dispatch(match opening.load_saved(&saved).await {
            Ok(Some(session)) => Action::Open(Rc::new(session), format!("Opened `{name}`.")),
            Ok(None) => Action::warn(format!("`{name}` is no longer in this browser's storage.")),
            Err(error) => Action::warn(format!("`{name}` could not be read ({}).", describe(error))),
        });
    });
}

fn change(app: &App, saved: &Saved, change: Rc<dyn Fn(&mut Session)>) {
    let saved = saved.clone();
    let changing = app.clone();
    app.spawn(async move {
        if let Err(error) = changing.change_saved(&saved, &*change).await {
            changing.close_dialog();
            changing.dispatch(Action::warn(format!("`{}` could not be read ({}).", saved.head.name, describe(error))));
        }
    });
}

fn rename(app: &App, saved: &Saved) {
    let renamed = saved.clone();
    ask_for_name(
        app,
        &saved.head.name,
        Box::new(move |app, name| {
            if renamed.is_open {
                app.dispatch(Action::NameWorkspace(name.into()));
            } else {
                change(app, &renamed, Rc::new(move |session| session.name(name.as_str().into())));
            }
            show_saved_workspaces(app);
        }),
    );
}

pub fn rename_open_workspace(app: &App) {
    let name = app.state().session.workspace.name.clone();
    ask_for_name(app, &name, Box::new(|app, name| app.dispatch(Action::NameWorkspace(name.into()))));
}

type Accept = Box<dyn Fn(&App, String)>;

fn ask_for_name(app: &App, name: &str, accept: Accept) {
    let asking = app.clone();
    let submit = move |(typed, refuse): (String, Callback<String>)| {
        if typed.trim().is_empty() {
            return refuse.emit("Give it a name.".into());
        }
        asking.close_dialog();
        accept(&asking, typed.trim().into());
    };
    app.open_dialog(prompt("Rename the workspace", "Name", name, "Rename", submit.into()));
}
