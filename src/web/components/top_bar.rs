//! The bar above everything, and its menus.

use yew::prelude::*;

use super::dialog::Dialog;
use super::history::show_history;
use super::icons;
use super::menu::{item, menu};
use super::saved::{rename_open_workspace, show_saved_workspaces};
use super::widgets::*;
use crate::service::Place;
use crate::service::workspace::Workspace;
use crate::web::app::App;
use crate::web::browser::Destination::{NewWorkspace, ThisWorkspace};
use crate::web::examples::EXAMPLES;
use crate::web::hooks::{use_app, use_select};
use crate::web::share::{export_menu, share_button};
use crate::web::state::{Action, Theme};

#[component]
pub fn TopBar() -> Html {
    let app = use_app();
    let (name, theme) = use_select(|state| (state.session.workspace.name.clone(), state.theme));
    tag(
        "header",
        "top-bar",
        [
            tag("h1", "brand", [icons::LOGO.html(), span("label", "heatscope")]),
            examples_menu(&app),
            open_menu(&app),
            html! { <crate::web::review::CompareMenu /> },
            div(
                "workspace-name",
                [
                    html! { <button type="button" title="Rename the workspace" aria-label={format!("Rename the workspace {name}")} onclick={app.run(rename_open_workspace)}>{text(&name)}</button> },
                ],
            ),
            html! { <crate::web::folder::FolderStatus /> },
            export_menu(&app, "menu from-right"),
            share_button(&app),
            theme_menu(&app, theme),
            icon_button(icons::HELP, "Help", app.run(|app| app.open_dialog(help(app)))),
        ],
    )
}

fn examples_menu(app: &App) -> Html {
    let items = EXAMPLES.iter().map(|example| {
        let open =
            |app: &App| app.open_workspace(example.workspace(), format!("Opened the example “{}”.", example.title));
        item(example.title, example.summary, app.run(open))
    });
    menu("menu", icons::BOOK, "Examples", items.collect())
}

fn open_menu(app: &App) -> Html {
    let empty = |app: &App| {
        app.open_workspace(Workspace::of_text(""), "Started an empty template.".into());
        let path = app.state().session.active.clone();
        app.dispatch(Action::Reveal(Place { path, ..Place::default() }, true));
    };
    let mut items = vec![
        item("Files or a zip…", "Or drop them on the page", app.run(|app| app.pick_files(false, NewWorkspace))),
        item("Folder…", "A whole tree of templates", app.run(|app| app.pick_files(true, NewWorkspace))),
        item("Add files…", "Keeps the files that are open", app.run(|app| app.pick_files(false, ThisWorkspace))),
        item("Empty template", "", app.run(empty)),
        item("Saved workspaces…", "", app.run(show_saved_workspaces)),
        item("History…", "Undo what was replaced or removed here", app.run(show_history)),
        item("Download as a zip", "", app.run(App::download_zip)),
    ];
    if app.host.folder().is_possible() {
        items.insert(2, item("Link a folder…", "Follows the disk, and saves to it", app.run(App::link_folder)));
    }
    menu("menu", icons::FOLDER, "Open", items)
}

fn theme_menu(app: &App, current: Theme) -> Html {
    let themes = [(Theme::System, "Follow the system"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];
    let items = themes.map(|(theme, label)| {
        let choose = move |app: &App| {
            app.host.remember("theme", theme.name(), false).ok();
            app.dispatch(Action::SetTheme(theme));
        };
        item(label, if theme == current { "In use" } else { "" }, app.run(choose))
    });
    menu("menu compact from-right", icons::THEME, "Theme", items.into())
}

const SHORTCUTS: &[(&str, &str)] = &[
    ("Ctrl+P", "Go to a file"),
    ("Ctrl+S", "Save to the linked folder"),
    ("Ctrl+F", "Find and replace"),
    ("Ctrl+Space", "Complete"),
    ("Ctrl+B, F12, Ctrl+click", "Go to the definition"),
    ("Ctrl+Shift+B, Shift+F12", "Find references"),
    ("Ctrl+Z, Ctrl+Shift+Z", "Undo and redo, also outside the editor"),
    ("F2", "Rename"),
    ("Ctrl+.", "Quick fix"),
    ("F8", "Next problem"),
    ("Escape, then Tab", "Leave the editor"),
];

fn help(app: &App) -> Html {
    let about = "Paste a Heat or CloudFormation template, or drop a folder of them, and see what gets created in which order, \
                 where each parameter ends up, and which way each condition falls. Everything runs in this browser.";
    let pages =
        [("tutorial.html", "Ten-minute tutorial"), ("views.html", "Reading the pictures"), ("index.html", "Manual")];
    let links = pages.into_iter().filter_map(|(page, label)| manual_link(app, page, label));
    let keys = SHORTCUTS.iter().flat_map(|(keys, effect)| [tag("dt", "", [text(effect)]), tag("dd", "", [text(keys)])]);
    let note = format!("On a Mac, use ⌘ for Ctrl. Version {}.", env!("CARGO_PKG_VERSION"));
    html! {
        <Dialog title="About heatscope">
            {tag("p", "", [text(about)])}{tag("p", "manual-links", links)}{tag("dl", "shortcuts", keys)}{tag("p", "muted", [text(&note)])}
        </Dialog>
    }
}
