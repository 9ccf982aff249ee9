//! Above the editor: the open files' tabs, and what can be done with the one on show.

use std::rc::Rc;

use yew::prelude::*;

use super::file_dialogs::{add_environment, new_file, pick_path, quick_open, rename_file};
use super::icons;
use super::menu::{item, menu};
use super::widgets::*;
use crate::project::FileKind;
use crate::service::project::FileInfo;
use crate::source::{Text, file_name};
use crate::web::app::App;
use crate::web::folder::{unsaved_mark, use_unsaved};
use crate::web::hooks::{use_app, use_select};
use crate::web::state::Action;

#[derive(Properties, PartialEq)]
pub struct EditorBarProps {
    pub info: Option<Rc<FileInfo>>,
}

#[component]
pub fn EditorBar(EditorBarProps { info }: &EditorBarProps) -> Html {
    let app = use_app();
    let strip = use_node_ref();
    let (paths, active, tree, held, in_use) = use_select(|state| {
        let session = &state.session;
        let request = &state.session.workspace.request;
        let in_use = request.environments.iter().chain([&request.root]).any(|path| **path == *session.active);
        (
            session.tabs.clone(),
            session.active.clone(),
            state.shows_tree(),
            session.workspace.files.contains_key(&session.active),
            in_use,
        )
    });
    let file_count = use_select(|state| state.session.workspace.files.len());
    let unsaved = use_unsaved();
    use_effect_with((active.clone(), strip.clone()), |(_, strip)| {
        if let (Some(tab), Some(strip)) = (find(strip, "[data-active=true]"), strip.cast::<web_sys::Element>()) {
            let least = tab.offset_left() + tab.offset_width() - strip.client_width();
            strip.set_scroll_left(strip.scroll_left().max(least).min(tab.offset_left()));
        }
    });
    let tab = |path: &Text| {
        let current = flag(*path == active);
        let name = file_name(path);
        let close = || icon_button(icons::CLOSE, &format!("Close {name}"), app.on(Action::CloseTab(path.clone())));
        html! {
            <div class="file-tab" data-active={current}>
                <button type="button" aria-current={current} title={path.clone()} onclick={app.on(Action::OpenTab(path.clone()))}>{text(name)}{unsaved_mark(&unsaved, path)}</button>
                {when(paths.len() > 1, close)}
            </div>
        }
    };
    let mut commands =
        vec![item("Go to file…", "Ctrl+P", app.run(quick_open)), item("New file…", "", app.run(new_file))];
    if held {
        commands.push(item("Rename or move…", "", app.run(rename_file)));
        commands.push(item("Delete", "", app.on(Action::DeleteFile(active.clone()))));
    }
    let rendered = info.as_ref().and_then(|info| Some(info.rendered.as_ref()?.1.clone()));
    commands.push(item("Download this file", "", app.run(move |app| download(app, rendered.as_ref()))));
    Html::from_iter([
        div(
            "bar",
            [
                tree_switch(&app, tree, file_count),
                html! { <div ref={strip} class="file-tabs">{for paths.iter().map(tab)}</div> },
                menu("menu compact from-right", icons::MORE, "File actions", commands),
            ],
        ),
        info.as_ref().map(|info| offers(&app, info, in_use)).unwrap_or_default(),
    ])
}

/// While the tree is closed, it says how many files there are.
fn tree_switch(app: &App, is_open: bool, file_count: usize) -> Html {
    let onclick = app.on(Action::ShowTree(!is_open));
    if is_open || file_count < 2 {
        return icon_button(icons::SIDEBAR, if is_open { "Hide the files" } else { "Show the files" }, onclick);
    }
    html! {
        <button type="button" class="menu-button tree-switch" title="Show the files" {onclick}>
            {icons::SIDEBAR.html()}{text(&counted(file_count, "file"))}
        </button>
    }
}

fn download(app: &App, rendered: Option<&Text>) {
    let session = &app.state().session;
    if let Some(text) = session.workspace.files.get(&session.active).or(rendered) {
        app.download_text(&session.active, text);
    }
}

/// A line that says what the file is to the stack, where there is something to do about it.
fn offers(app: &App, info: &FileInfo, in_use: bool) -> Html {
    let path = info.path.clone();
    let mut parts = Vec::new();
    if let Some((source, _)) = &info.rendered {
        parts.push(tag("p", "", [prose(&format!("Rendered from `{}`, so read-only.", file_name(source)))]));
        parts.push(button("link", "Edit the source", app.on(Action::OpenTab(source.clone()))));
    } else if !info.renders.is_empty() {
        let renders = info.renders.clone();
        let view = move |app: &App| match &renders[..] {
            [only] => app.dispatch(Action::OpenTab(only.clone())),
            _ => {
                pick_path(app, "View a rendered file", renders.clone(), |app, path| app.dispatch(Action::OpenTab(path)))
            }
        };
        parts.push(tag("p", "", [text(&format!("Jinja source of {}.", counted(info.renders.len(), "file")))]));
        parts.push(button("link", "View rendered", app.run(view)));
    }
    let (said, offer) = match info.kind {
        _ if in_use => ("", None),
        FileKind::Template => (
            "Not the root template.",
            Some(button("link", "Draw this as the root", app.on(Action::SetRoot(path.to_string())))),
        ),
        FileKind::Environment => (
            "This environment is not in use.",
            Some(button("link", "Use it", app.run(move |app| add_environment(app, path.clone())))),
        ),
        FileKind::Other => ("", None),
    };
    if parts.is_empty() && offer.is_some() {
        parts.push(tag("p", "", [text(said)]));
    }
    parts.extend(offer);
    when(!parts.is_empty(), || div("file-offers", parts))
}
