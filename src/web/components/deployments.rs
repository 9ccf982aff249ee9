//! The menu of the project file's deployments, and the dialog that saves one.

use std::rc::Rc;

use yew::prelude::*;

use super::dialog::prompt;
use super::icons;
use super::menu::{item, menu};
use crate::service::baseline::Baseline;
use crate::service::deployments::{GetDeployments, ListedDeployment, SaveDeployment};
use crate::web::app::App;
use crate::web::hooks::{use_app, use_watch};
use crate::web::review::COMPARE;
use crate::web::state::Action;

/// Mount it only where there is a project file. It also keeps the deployment in use in step with that file.
#[component]
pub fn DeploymentMenu() -> Html {
    let app = use_app();
    let deployments = use_watch(GetDeployments).unwrap_or_default();
    use_effect_with(deployments.followed.clone(), {
        let app = app.clone();
        move |followed| {
            if let Some(request) = followed {
                app.dispatch(Action::FollowProject(Rc::new(request.clone())));
            }
        }
    });
    if deployments.path.is_empty() {
        return Html::default();
    }
    let mut items = Vec::new();
    for ListedDeployment { name, detail, request, notice } in &deployments.listed {
        let is_there = |path: &String| app.state().session.workspace.has_source_of(path);
        // A reader cannot add the files that an embed did not fetch.
        if !app.config.editable && !request.environments.iter().chain([&request.root]).all(is_there) {
            continue;
        }
        let request = Rc::new(request.clone());
        let switch =
            app.on(Action::SetDeployment { request: request.clone(), files: [].into(), notice: notice.clone() });
        let label = format!("the deployment `{name}`");
        let compare = app.run(move |app| {
            let old = Baseline::of_deployment(label.clone(), &request, &app.state().session.workspace.request);
            app.dispatch(Action::Compare(Some(Rc::new(old))));
        });
        items.push(item(name, detail, switch).with_aside(COMPARE, &format!("Compare with {name}"), compare));
    }
    if app.config.editable {
        let name = deployments.name.clone();
        items.push(item("Save as a deployment…", "", app.run(move |app| save_deployment(app, &name))));
        items.push(item("Edit the project file", "", app.on(Action::OpenTab(deployments.path.clone()))));
    }
    menu("menu deployments from-right", icons::LAYERS, &deployments.title, items)
}

pub fn save_deployment(app: &App, name: &str) {
    let submit = Callback::from({
        let app = app.clone();
        move |(name, refuse): (String, Callback<String>)| {
            app.ask_then(SaveDeployment(name), move |app, answer| match answer {
                Ok(saved) => {
                    app.close_dialog();
                    let request = Rc::new(saved.request);
                    app.dispatch(Action::SetDeployment { request, files: saved.files, notice: saved.notice });
                }
                Err(reason) => refuse.emit(reason),
            });
        }
    });
    app.open_dialog(prompt("Save the root, environments and values", "Name of the deployment", name, "Save", submit));
}
