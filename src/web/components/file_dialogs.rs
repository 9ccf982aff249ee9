//! The dialogs that find, create and rename files, and list saved workspaces.

use std::rc::Rc;

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::dialog::{Choice, Dialog, picker, prompt};
use super::icons;
use super::widgets::*;
use crate::source::Text;
use crate::web::app::App;
use crate::web::browser::{Saved, describe};
use crate::web::engine::Place;
use crate::web::hooks::use_app;
use crate::web::state::{Action, Notice};
use crate::web::workspace::{FileMap, file_name};

const NEW_ENVIRONMENT: &str = "parameter_defaults:\n  # Name: value\n";

pub fn pick_path(app: &App, title: &str, mut paths: Vec<Text>, pick: fn(&App, Text)) {
    paths.sort_unstable();
    let choice = |path: &Text| {
        let name = file_name(path);
        Choice { label: name.into(), detail: path[..path.len() - name.len()].trim_end_matches('/').into() }
    };
    let (choices, picked) = (paths.iter().map(choice).collect(), app.clone());
    app.open_dialog(picker(title, choices, Callback::from(move |index: usize| pick(&picked, paths[index].clone()))));
}

pub fn quick_open(app: &App) {
    let paths = app.state().session.workspace.files.keys().cloned().collect();
    pick_path(app, "Go to file", paths, edit_file);
}

/// Opens a file with the keyboard in it, where its cursor was.
fn edit_file(app: &App, path: Text) {
    app.dispatch(Action::Reveal(Place { path, ..Place::default() }, true));
}

type Accept = Box<dyn Fn(&App, Text)>;

fn ask_for_path(app: &App, title: &str, initial: &str, verb: &'static str, accept: Accept) {
    let asking = app.clone();
    let submit =
        move |(typed, refuse): (String, Callback<String>)| match asking.state().session.workspace.free_path(&typed) {
            Ok(path) => {
                asking.close_dialog();
                accept(&asking, path);
            }
            Err(reason) => refuse.emit(reason),
        };
    app.open_dialog(prompt(title, "Path", initial, verb, submit.into()));
}

pub fn create_file(app: &App, path: Text, text: &str) {
    app.dispatch(Action::Write(FileMap::from([(path.clone(), text.into())]), None));
    edit_file(app, path);
}

pub fn new_file(app: &App) {
    ask_for_path(app, "New file", "nested.yaml", "Create", Box::new(|app, path| create_file(app, path, "")));
}

pub fn new_environment(app: &App) {
    let accept = |app: &App, path: Text| {
        create_file(app, path.clone(), NEW_ENVIRONMENT);
        add_environment(app, path);
    };
    ask_for_path(app, "New environment", "my-environment.yaml", "Create", Box::new(accept));
}

pub fn add_environment(app: &App, path: Text) {
    let mut environments = app.state().session.workspace.request.environments.clone();
    environments.push(path.to_string());
    app.dispatch(Action::SetEnvironments(environments));
}

pub fn rename_file(app: &App) {
    let from = app.state().session.active.clone();
    let initial = from.clone();
    ask_for_path(
        app,
        "Rename or move",
        &initial,
        "Rename",
        Box::new(move |app, to| app.dispatch(Action::RenameFile(from.clone(), to))),
    );
}

fn saved_row(app: &App, saved: &Saved) -> Html {
    let head = &saved.head;
    let saved_at = Date::new(&(head.saved_at as f64).into()).to_locale_string("default", &JsValue::UNDEFINED);
    let is_open = app.is_open(saved);
    let detail = format!(
        "{} · {}{}",
        counted(head.file_count, "file"),
        String::from(saved_at),
        if is_open { " · open now" } else { "" }
    );
    let act = |remove: bool| {
        let saved = saved.clone();
        app.run(move |app| {
            app.close_dialog();
            app.spawn(open_or_remove(app.clone(), saved.clone(), remove));
        })
    };
    let open = html! { <button type="button" disabled={is_open} onclick={act(false)}>{span("", &head.name)}{span("detail", &detail)}</button> };
    div("saved", [open, when(!is_open, || icon_button(icons::CLOSE, &format!("Remove {}", head.name), act(true)))])
}

async fn open_or_remove(app: App, saved: Saved, remove: bool) {
    let name = &saved.head.name;
    let session = if remove { app.remove_saved(&saved).await } else { app.load_saved(&saved.key).await };
    app.dispatch(match session.map(|session| Action::Open(Rc::new(session), format!("Opened `{name}`."))) {
        None => Action::warn(format!("`{name}` is no longer in this browser's storage.")),
        Some(open) if !remove => open,
        Some(open) => Action::Notify(Rc::new(Notice {
            text: format!("Removed `{name}`."),
            is_warning: false,
            offer: Some(("Undo", open)),
        })),
    });
}

#[component]
pub fn SavedWorkspaces() -> Html {
    let (app, content) = (use_app(), use_state(Html::default));
    use_effect_with((), {
        let content = content.clone();
        move |()| {
            app.clone().spawn(async move {
                content.set(match app.saved_workspaces().await {
                    Ok(saved) if saved.is_empty() => tag("p", "muted", [text("Nothing is saved yet.")]),
                    Ok(saved) => div("choices", saved.iter().map(|saved| saved_row(&app, saved))),
                    Err(error) => tag(
                        "p",
                        "refusal",
                        [text(&format!("This browser's storage is unavailable ({}).", describe(error)))],
                    ),
                });
            });
        }
    });
    let note = tag("p", "muted", [text("Each workspace that you edit stays in this browser until you remove it.")]);
    html! { <Dialog title="Saved workspaces">{note}{(*content).clone()}</Dialog> }
}
