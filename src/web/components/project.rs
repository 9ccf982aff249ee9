//! The root template, the environments and their order, and the files that are missing.

use yew::prelude::*;

use super::advice::Choices;
use super::deployments::save_deployment;
use super::file_dialogs::{add_environment, create_file, new_environment, pick_path};
use super::icons;
use super::widgets::*;
use crate::service::project::{GetMissingFiles, GetProject};
use crate::source::{Text, is_url};
use crate::web::app::App;
use crate::web::browser::Destination;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::Action;

const MOST_MISSING: usize = 200;

#[component]
pub fn ProjectPanel() -> Html {
    let app = use_app();
    let (root, environments) = use_select(|state| {
        let request = &state.session.workspace.request;
        (request.root.clone(), request.environments.clone())
    });
    let missing = use_watch(GetMissingFiles::Needed).unwrap_or_default();
    let editable = app.config.editable;
    let heading = |title, note| div("project-heading", [tag("h2", "", [text(title)]), span("muted", note)]);
    let rows = (0..environments.len()).map(|index| environment_row(&app, &environments, index));
    let missing_files = || {
        let add = button("button", "Add files…", app.run(|app| app.pick_files(false, Destination::ThisWorkspace)));
        Html::from_iter([
            heading("Missing files", "What they would give is shown as unknown."),
            tag("ul", "paths", missing.iter().take(MOST_MISSING).map(|path| missing_row(&app, path))),
            div(
                "project-actions",
                [
                    when(editable, || add),
                    when(missing.len() > MOST_MISSING, || {
                        span("muted", &format!("and {} more", missing.len() - MOST_MISSING))
                    }),
                ],
            ),
        ])
    };
    div(
        "project",
        [
            heading("Root template", "The one that is drawn."),
            tag(
                "ul",
                "paths",
                [tag("li", "", [file_link(&app, &root), button("button", "Change…", app.run(choose_root))])],
            ),
            heading("Environments", "Applied in this order: later ones win."),
            when(!environments.is_empty(), || tag("ol", "paths environments", rows)),
            div(
                "project-actions",
                [
                    button("button", "Add an environment…", app.run(choose_environment)),
                    when(editable, || button("button", "New environment…", app.run(new_environment))),
                    when(editable, || {
                        button("button", "Save as a deployment…", app.run(|app| save_deployment(app, "")))
                    }),
                ],
            ),
            html! { <Choices /> },
            when(!missing.is_empty(), missing_files),
        ],
    )
}

fn file_link(app: &App, path: &str) -> Html {
    button("link path", path, app.on(Action::OpenTab(path.into())))
}

fn choose_root(app: &App) {
    app.ask_then(GetProject, |app, project| {
        pick_path(app, "Choose the root template", project.templates, |app, path| {
            app.dispatch(Action::SetRoot(path.to_string()));
            app.dispatch(Action::OpenTab(path));
        });
    });
}

fn choose_environment(app: &App) {
    app.ask_then(GetProject, |app, project| match project.unused_environments {
        unused if unused.is_empty() => app.dispatch(Action::inform(
            "The workspace has no other environment file. Drop one on the page, or make a new one.",
        )),
        unused => pick_path(app, "Add an environment", unused, |app, path| {
            add_environment(app, path.clone());
            app.tell_effect(path);
        }),
    });
}

fn environment_row(app: &App, environments: &[String], index: usize) -> Html {
    let path = &environments[index];
    let last = environments.len() - 1;
    // The keyboard follows the row. At either end it takes the one arrow that is left.
    let moved = |to: usize| {
        let mut reordered = environments.to_vec();
        reordered.swap(index, to);
        let arrow = if (to < index && to > 0) || to == last { "earlier" } else { "later" };
        set_environments(app, reordered, format!(".environments li:nth-child({}) [aria-label$=' {arrow}']", to + 1))
    };
    let removed = || {
        let mut rest = environments.to_vec();
        rest.remove(index);
        let next = match rest.len() {
            0 => ".project-actions button".to_owned(),
            left => format!(".environments li:nth-child({}) button:last-child", left.min(index + 1)),
        };
        set_environments(app, rest, next)
    };
    tag(
        "li",
        "",
        [
            file_link(app, path),
            when(index > 0, || icon_button(icons::CHEVRON_UP, &format!("Apply {path} earlier"), moved(index - 1))),
            when(index < last, || icon_button(icons::CHEVRON_DOWN, &format!("Apply {path} later"), moved(index + 1))),
            icon_button(icons::CLOSE, &format!("Stop using {path}"), removed()),
        ],
    )
}

/// A click handler. `next_focus` is a selector for where the keyboard is to be afterwards.
fn set_environments(app: &App, environments: Vec<String>, next_focus: String) -> Click {
    app.run(move |app| {
        app.dispatch(Action::SetEnvironments(environments.clone()));
        app.focus_soon(&next_focus);
    })
}

fn missing_row(app: &App, path: &Text) -> Html {
    let wanted = path.clone();
    let action = if path.starts_with("https://") || path.starts_with("http://") {
        button("button", "Fetch", app.run(move |app| app.fetch_file(wanted.clone())))
    } else {
        when(app.config.editable && !is_url(path), || {
            button("button", "Create", app.run(move |app| create_file(app, wanted.clone(), "")))
        })
    };
    tag("li", "", [span("path", path), action])
}
