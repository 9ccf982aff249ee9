//! The tabs beside the picture.

use yew::prelude::*;

use super::deployments::DeploymentMenu;
use super::details::DetailsPanel;
use super::form::ParameterForm;
use super::icons;
use super::problems::ProblemList;
use super::project::ProjectPanel;
use super::scenarios::ScenarioPanel;
use super::widgets::*;
use crate::diagnostic::Severity;
use crate::project::is_project_file;
use crate::service::overview::GetOverview;
use crate::web::deployment::LogPanel;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::review::ChangesPanel;
use crate::web::state::{Action, PanelTab};

impl PanelTab {
    const ALL: [Self; 7] =
        [Self::Changes, Self::Log, Self::Parameters, Self::Details, Self::Scenarios, Self::Problems, Self::Project];

    fn title(self) -> &'static str {
        match self {
            Self::Changes => "Changes",
            Self::Log => "Log",
            Self::Parameters => "Parameters",
            Self::Details => "Details",
            Self::Scenarios => "Scenarios",
            Self::Problems => "Problems",
            Self::Project => "Project",
        }
    }

    /// Only the open tab's is mounted, so the others cost the worker nothing.
    fn content(self) -> Html {
        match self {
            Self::Changes => html! { <ChangesPanel /> },
            Self::Log => html! { <LogPanel /> },
            Self::Parameters => html! { <ParameterForm /> },
            Self::Details => html! { <DetailsPanel /> },
            Self::Scenarios => html! { <ScenarioPanel /> },
            Self::Problems => html! { <ProblemList /> },
            Self::Project => html! { <ProjectPanel /> },
        }
    }
}

#[component]
pub fn Panel() -> Html {
    let app = use_app();
    let (chosen, open, comparing) =
        use_select(|state| (state.panel, state.panel_open, state.session.baseline.is_some()));
    let has_project = use_select(|state| state.session.workspace.files.keys().any(|path| is_project_file(path)));
    let deployments = when(has_project, || html! { <DeploymentMenu /> });
    let has_logs = use_select(|state| !state.session.workspace.logs.is_empty());
    let is_offered = |tab: &PanelTab| match tab {
        PanelTab::Changes => comparing,
        PanelTab::Log => has_logs,
        _ => true,
    };
    let shown = if is_offered(&chosen) { chosen } else { PanelTab::Parameters };
    let overview = use_watch(GetOverview(Vec::new())).unwrap_or_default();
    let badge = |severity, count: usize| {
        when(count > 0, || tag("span", "badge", [severity_icon(severity), text(&count.to_string())]))
    };
    let tab = |tab: PanelTab| {
        let badges =
            || Html::from_iter([badge(Severity::Error, overview.errors), badge(Severity::Warning, overview.warnings)]);
        let content = Html::from_iter([text(tab.title()), when(tab == PanelTab::Problems, badges)]);
        Tab { content, selected: tab == shown, onclick: app.on(Action::ShowPanel(tab)) }
    };
    let offered = PanelTab::ALL.into_iter().filter(is_offered);
    let (icon, label) =
        if open { (icons::CHEVRON_DOWN, "Hide the panel") } else { (icons::CHEVRON_UP, "Show the panel") };
    html! {
        <section class="panel" aria-label="Panel">
            {div("bar", [tabs("Panel", offered.map(tab).collect()), deployments, icon_button(icon, label, app.on(Action::TogglePanel))])}
            if open {
                <div class="panel-body" role="tabpanel" aria-label={shown.title()} tabindex="0">{shown.content()}</div>
            }
        </section>
    }
}
