//! What the page says of a linked folder: which files are unsaved, and what needs the user's word.

use std::rc::Rc;

use yew::prelude::*;

use crate::diagnostic::Severity;
use crate::paste::named;
use crate::service::baseline::Baseline;
use crate::web::app::App;
use crate::web::components::dialog::Dialog;
use crate::web::components::widgets::*;
use crate::web::hooks::{use_app, use_select};
use crate::web::state::{Action, Interruption, Unsaved};

const MOST_LISTED: usize = 100;

#[hook]
pub fn use_unsaved() -> Vec<Unsaved> {
    use_select(|state| state.session.unsaved())
}

/// A dot, if the file or something in the folder at this path is unsaved.
pub fn unsaved_mark(unsaved: &[Unsaved], path: &str) -> Html {
    let is_at = |file: &Unsaved| *file.path == *path || (path.ends_with('/') && file.path.starts_with(path));
    when(unsaved.iter().any(is_at), || span("unsaved", "unsaved"))
}

/// Stands in the top bar, and follows the folder for as long as its workspace is on show.
#[component]
pub fn FolderStatus() -> Html {
    let app = use_app();
    let count = use_unsaved().len();
    let (link, is_interrupted) = use_select(|state| {
        let session = &state.session;
        let link = session.folder.as_ref().map(|folder| (session.id, folder.key));
        (link, state.interruption.is_some())
    });
    use_effect_with(link, {
        let app = app.clone();
        move |_| app.follow_folder()
    });
    let label = match count {
        0 if is_interrupted => "Not following".into(),
        0 => "Same as on disk".into(),
        _ => format!("{count} unsaved"),
    };
    let class = if count > 0 { "menu-button folder-status has-unsaved" } else { "menu-button folder-status" };
    when(link.is_some(), || button(class, &label, app.run(show_unsaved)))
}

#[component]
pub fn FolderBanner() -> Html {
    let app = use_app();
    let interruption = use_select(|state| state.interruption.clone());
    let unsaved = use_unsaved();
    let conflicts = Vec::from_iter(unsaved.into_iter().filter(|file| file.is_conflict).map(|file| file.path));
    let resume = app.run(|app| app.host.folder().resume());
    let (message, command) = match interruption {
        Some(Interruption::NeedsPermission) => (
            "The browser needs your permission to go on following the folder.".into(),
            button("button", "Allow…", resume),
        ),
        Some(Interruption::Failed(reason)) => (
            format!("The folder cannot be read: {reason}. This is the copy that was last seen."),
            button("button", "Try again", resume),
        ),
        None if conflicts.is_empty() => return Html::default(),
        None => (
            format!("Changed both here and on disk: {}.", named(&conflicts)),
            button("button", "Choose…", app.run(show_unsaved)),
        ),
    };
    html! { <div class="banner" role="alert">{for [severity_icon(Severity::Warning), tag("p", "", [prose(&message)]), command]}</div> }
}

pub(super) fn show_unsaved(app: &App) {
    app.open_dialog(html! { <UnsavedFiles /> });
}

#[component]
fn UnsavedFiles() -> Html {
    let app = use_app();
    let unsaved = use_unsaved();
    let note = if unsaved.is_empty() {
        "Nothing is unsaved. Changes on disk show here by themselves, and Ctrl+S writes yours."
    } else {
        "Whichever side you give up, Open › History can bring it back."
    };
    let can_save = unsaved.iter().any(|file| file.is_here && !file.is_conflict);
    let has_files = app.state().session.folder.as_ref().is_some_and(|folder| !folder.on_disk.is_empty());
    let commands = [
        when(can_save, || button("button primary", "Save edited and new files", app.run(App::save_to_folder))),
        when(has_files && !unsaved.is_empty(), || button("button", "Compare with the disk", app.run(compare))),
        button("button", "Unlink", app.run(unlink)),
    ];
    let rows = unsaved.iter().take(MOST_LISTED).map(|file| row(&app, file));
    let content = [tag("p", "muted", [text(note)]), div("choices", rows), div("project-actions", commands)];
    html! { <Dialog title="Linked folder">{for content}</Dialog> }
}

fn row(app: &App, file: &Unsaved) -> Html {
    let (detail, keep, give_up) = match (file.is_here, file.is_on_disk, file.is_conflict) {
        (true, true, false) => ("Edited here", "Save", "Discard"),
        (true, false, false) => ("New here", "Save", "Discard"),
        (false, _, false) => ("Deleted here", "Delete on disk", "Restore"),
        (true, true, true) => ("Changed both here and on disk", "Save mine", "Take the disk's"),
        (true, false, true) => ("Edited here, but deleted on disk", "Save mine", "Discard"),
        (false, _, true) => ("Deleted here, but changed on disk", "Delete on disk", "Take the disk's"),
    };
    let path = file.path.clone();
    let overrules = file.is_conflict || !file.is_here;
    let write = app.run(move |app| {
        if overrules {
            app.dispatch(Action::OverruleDisk(path.clone()));
        }
        app.write_to_folder(&path);
    });
    let about = div("", [tag("p", "", [tag("code", "", [text(&file.path)])]), span("detail", detail)]);
    let take = app.on(Action::TakeFromDisk(file.path.clone()));
    div("step", [about, button("button", keep, write), button("button", give_up, take)])
}

fn compare(app: &App) {
    let session = &app.state().session;
    let Some(folder) = &session.folder else { return };
    let request = session.workspace.request.clone();
    let label = "what was on disk".into();
    let baseline = Baseline { label, files: folder.on_disk.clone(), request, same_values: true };
    app.close_dialog();
    app.dispatch(Action::Compare(Some(Rc::new(baseline))));
}

fn unlink(app: &App) {
    app.close_dialog();
    app.dispatch(Action::UnlinkFolder);
}
