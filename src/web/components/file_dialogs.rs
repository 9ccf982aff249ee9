//! The dialogs that find, create and rename files.

use yew::prelude::*;

use super::dialog::{Choice, picker, prompt};
use crate::service::Place;
use crate::service::renaming::RenameFile;
use crate::sorting::Sorting;
use crate::source::{Text, file_name, inserted};
use crate::web::app::App;
use crate::web::state::Action;

const NEW_ENVIRONMENT: &str = "parameter_defaults:\n  # Name: value\n";

pub fn pick_path(app: &App, title: &str, mut paths: Vec<Text>, pick: fn(&App, Text)) {
    paths.order();
    let choice = |path: &Text| {
        let name = file_name(path);
        Choice { label: name.into(), detail: path[..path.len() - name.len()].trim_end_matches('/').into() }
    };
    let choices = paths.iter().map(choice).collect();
    let picked = app.clone();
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
    app.dispatch(Action::Write(inserted([(path.clone(), text.into())]), None));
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
    let rename = move |app: &App, to| {
        app.ask_then(RenameFile(from.clone(), to), |app, renaming| app.dispatch(Action::Rename(renaming)));
    };
    ask_for_path(app, "Rename or move", &initial, "Rename", Box::new(rename));
}
