//! Trying other values, and forcing conditions.

use yew::prelude::*;

use super::widgets::*;
use crate::explain::{Apply, Change};
use crate::web::app::App;
use crate::web::hooks::{use_app, use_select};
use crate::web::state::Action;

/// `None` if the change cannot be made from here.
pub fn action(app: &App, change: &Change) -> Option<Action> {
    match &change.apply {
        Apply::Values(values) => Some(Action::ReplaceValues(values.clone())),
        Apply::Environment { path, text } if app.config.editable => Some(Action::Add {
            files: [(path.as_str().into(), text.as_str().into())].into(),
            apply: true,
            notice: format!("Set {} in `{path}`.", change.summary),
        }),
        _ => None,
    }
}

/// A click handler, or `None` if the change cannot be made from here.
pub fn apply(app: &App, change: &Change) -> Option<Click> {
    let action = action(app, change)?;
    // A forced condition would hide what the values do.
    Some(app.run(move |app| {
        stop_forcing(app);
        app.dispatch(action.clone());
    }))
}

pub fn apply_button(app: &App, label: &str, change: &Change) -> Html {
    apply(app, change).map(|onclick| button("button", label, onclick)).unwrap_or_default()
}

fn stop_forcing(app: &App) {
    for name in app.state().session.workspace.request.forced_conditions.keys() {
        app.dispatch(Action::ForceCondition(name.clone(), None));
    }
}

/// Stands over the picture for as long as any condition is forced.
#[component]
pub fn WhatIfBanner() -> Html {
    let app = use_app();
    let forced = use_select(|state| {
        let forced = state.session.workspace.request.forced_conditions.iter();
        forced.map(|(name, value)| format!("`{name}` is forced {value}")).collect::<Vec<_>>().join(", ")
    });
    let message = tag(
        "p",
        "",
        [tag("strong", "", [text("What-if: ")]), prose(&forced), text(". A real stack would not do this.")],
    );
    when(!forced.is_empty(), || {
        div("what-if", [message, button("button", "Stop forcing", app.returning_to_picture(app.run(stop_forcing)))])
    })
}
