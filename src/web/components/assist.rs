//! The editor's commands at the cursor: popups, going to a definition, references, rename and quick fixes.

use yew::Callback;

use super::dialog::{Choice, picker, prompt};
use super::problems::write_edits;
use super::widgets::counted;
use crate::service::Place;
use crate::service::assist::{GetFixes, GetName, GetPlaces};
use crate::service::navigation::Cursor;
use crate::service::renaming::RenameItem;
use crate::web::app::App;
use crate::web::state::Action;

pub fn go_to_definition(app: &App, cursor: Cursor) {
    app.ask_then(GetPlaces::Definitions(cursor), |app, places| match &places[..] {
        [] => app.dispatch(Action::inform("There is no definition to go to from here.")),
        [(only, _)] => app.dispatch(Action::Reveal(only.clone(), true)),
        _ => pick_place(app, "definition", places),
    });
}

pub fn find_references(app: &App, cursor: Cursor) {
    app.ask_then(GetPlaces::References(cursor), |app, places| match places.is_empty() {
        true => app.dispatch(Action::inform("Put the cursor on a name to find its references.")),
        false => pick_place(app, "reference", places),
    });
}

fn pick_place(app: &App, noun: &str, places: Vec<(Place, String)>) {
    let choice = |(place, line): &(Place, String)| Choice {
        label: line.clone(),
        detail: format!("{}:{}", place.path, place.line),
    };
    let title = counted(places.len(), noun);
    let choices = places.iter().map(choice).collect();
    let picked = app.clone();
    let pick = move |index: usize| picked.dispatch(Action::Reveal(places[index].0.clone(), true));
    app.open_dialog(picker(&title, choices, pick.into()));
}

pub fn rename(app: &App, cursor: Cursor) {
    app.ask_then(GetName(cursor.clone()), move |app, name| {
        let Some(name) = name else {
            return app.dispatch(Action::inform(
                "Put the cursor on a parameter, resource, condition or output to rename it.",
            ));
        };
        let asking = app.clone();
        let cursor = cursor.clone();
        let submit = move |(new, refuse): (String, Callback<String>)| {
            asking.ask_then(RenameItem(cursor.clone(), new), move |app, renamed| match renamed {
                Ok(renaming) => {
                    app.close_dialog();
                    app.dispatch(Action::Rename(renaming));
                }
                Err(reason) => refuse.emit(reason),
            });
        };
        app.open_dialog(prompt(&format!("Rename {name}"), "New name", &name, "Rename", submit.into()));
    });
}

pub fn quick_fix(app: &App, cursor: Cursor) {
    app.ask_then(GetFixes(cursor), |app, fixes| {
        if fixes.is_empty() {
            return app.dispatch(Action::inform("There is no quick fix here."));
        }
        let choices =
            fixes.iter().map(|(title, _)| Choice { label: title.replace('`', ""), detail: String::new() }).collect();
        let picked = app.clone();
        app.open_dialog(picker(
            "Quick fix",
            choices,
            Callback::from(move |index: usize| write_edits(&picked, fixes[index].1.clone())),
        ));
    });
}
