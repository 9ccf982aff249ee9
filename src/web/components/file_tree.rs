//! The workspace's files.

use std::collections::BTreeSet;
use std::rc::Rc;

use yew::prelude::*;

use super::file_dialogs::{new_file, quick_open};
use super::icons;
use super::widgets::*;
use crate::service::project::GetFileProblems;
use crate::web::files::tree::{self, Row};
use crate::web::folder::{unsaved_mark, use_unsaved};
use crate::web::hooks::{use_app, use_select, use_trigger, use_watch};
use crate::web::state::Action;

#[component]
pub fn FileTree() -> Html {
    let app = use_app();
    let list = use_node_ref();
    let open = use_state_eq(BTreeSet::<String>::new);
    let (id, active, root, environments) = use_select(|state| {
        let session = &state.session;
        let request = &state.session.workspace.request;
        (session.id, session.active.clone(), request.root.clone(), request.environments.clone())
    });
    let state = app.state();
    let listed: Vec<_> = state.session.workspace.files.keys().cloned().collect();
    use_trigger(Box::new(move |app| {
        let now = &app.state().session.workspace.files;
        now.len() != listed.len() || now.keys().zip(&listed).any(|(now, listed)| !Rc::ptr_eq(now, listed))
    }));
    let unsaved = use_unsaved();
    let problems = use_watch(GetFileProblems).unwrap_or_default();
    use_effect_with((id, active.clone()), {
        let open = open.clone();
        move |(_, active)| {
            let mut folders = (*open).clone();
            folders.extend(tree::folders(active).map(String::from));
            open.set(folders);
        }
    });
    let is_listed = tree::folders(&active).all(|folder| open.contains(folder));
    use_effect_with((app.config.persistent && is_listed, active.clone(), list.clone()), |(scroll, _, list)| {
        if *scroll && let Some(row) = find(list, "[aria-selected=true]") {
            scroll_to(&row);
        }
    });

    let paths: Vec<&str> = state.session.workspace.files.keys().map(|path| &**path).collect();
    let rows = tree::rows(&paths, &open);
    let reachable = rows.iter().position(|row| row.path == &*active).unwrap_or(0);
    let show = |(index, row): (usize, &Row)| {
        let expanded = row.is_folder().then(|| open.contains(row.path));
        let onclick = match expanded {
            None => app.on(Action::OpenTab(row.path.into())),
            Some(_) => {
                let open = open.clone();
                let folder = row.path.to_owned();
                Callback::from(move |_| {
                    let mut folders = (*open).clone();
                    if !folders.remove(&folder) {
                        folders.insert(folder.clone());
                    }
                    open.set(folders);
                })
            }
        };
        let icon =
            expanded.map_or(icons::FILE, |expanded| if expanded { icons::CHEVRON_DOWN } else { icons::CHEVRON_RIGHT });
        let role = match environments.iter().position(|path| path == row.path) {
            Some(index) => span("role", &format!("env {}", index + 1)),
            None => when(row.path == root, || span("role", "root")),
        };
        let holds = |path: &str| if expanded == Some(false) { path.starts_with(row.path) } else { path == row.path };
        let worst = problems.iter().find(|(path, _)| holds(path)).map(|(_, severity)| severity_icon(*severity));
        let indent: Html = (0..row.depth).map(|_| span("indent", "")).collect();
        html! {
            <button key={row.path} type="button" role="treeitem" title={row.path.to_owned()} aria-level={(row.depth + 1).to_string()}
                aria-expanded={expanded.map(flag)} aria-selected={flag(row.path == &*active)}
                tabindex={if index == reachable { "0" } else { "-1" }} {onclick}>
                {indent}{icon.html()}{span("name", row.name)}{unsaved_mark(&unsaved, row.path)}{role}{worst}
            </button>
        }
    };
    let onkeydown = |event: KeyboardEvent| {
        move_focus(&event, "[role=tree]", "[role=treeitem]", ["ArrowUp", "ArrowDown"]);
        let row: web_sys::HtmlElement = event.target_unchecked_into();
        let expanded = row.get_attribute("aria-expanded");
        if matches!(
            (event.key().as_str(), expanded.as_deref()),
            ("ArrowRight", Some("false")) | ("ArrowLeft", Some("true"))
        ) {
            row.click();
        }
    };
    let rows: Html = rows.iter().enumerate().map(show).collect();
    div(
        "file-tree",
        [
            div(
                "bar",
                [
                    span("muted", &counted(paths.len(), "file")),
                    icon_button(icons::SEARCH, "Go to file", app.run(quick_open)),
                    icon_button(icons::PLUS, "New file", app.run(new_file)),
                ],
            ),
            html! { <div ref={list} role="tree" aria-label="Files" {onkeydown}>{rows}</div> },
        ],
    )
}
