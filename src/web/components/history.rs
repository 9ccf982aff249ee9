//! The dialog that lists a workspace's steps, each with a way to undo it.

use yew::prelude::*;

use super::dialog::Dialog;
use super::saved::date_and_time;
use super::widgets::*;
use crate::web::app::App;
use crate::web::state::{Action, Step};

pub fn show_history(app: &App) {
    let history = app.state().session.history.clone();
    let note = if history.is_empty() {
        "Nothing has been replaced or removed in this workspace."
    } else {
        "What was replaced or removed in this workspace, the latest first. Each can be undone on its own."
    };
    let rows = history.iter().rev().map(|step| row(app, step));
    let content = [tag("p", "muted", [text(note)]), div("choices", rows)];
    app.open_dialog(html! { <Dialog title="History">{for content}</Dialog> });
}

fn row(app: &App, step: &Step) -> Html {
    let id = step.id;
    let flip = app.run(move |app| {
        app.close_dialog();
        app.dispatch(Action::Flip(id));
    });
    let time = date_and_time(step.time);
    let (detail, verb) = if step.is_undone { (format!("{time} · undone"), "Redo") } else { (time, "Undo") };
    div("step", [div("", [tag("p", "", [prose(&step.label)]), span("detail", &detail)]), button("button", verb, flip)])
}
