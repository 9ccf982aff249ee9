//! The tabs beside the picture.

use yew::prelude::*;

use super::details::DetailsPanel;
use super::form::ParameterForm;
use super::icons;
use super::problems::ProblemList;
use super::project::ProjectPanel;
use super::scenarios::ScenarioPanel;
use super::widgets::*;
use crate::diagnostic::Severity;
use crate::service::overview::GetOverview;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::Action;

type Content = fn() -> Html;

/// Each tab's name and content. Only the open one is mounted, so the others cost the worker nothing.
static PANELS: &[(&str, Content)] = &[
    ("Changes", || html! { <crate::web::review::ChangesPanel /> }),
    ("Parameters", || html! { <ParameterForm /> }),
    ("Details", || html! { <DetailsPanel /> }),
    ("Scenarios", || html! { <ScenarioPanel /> }),
    ("Problems", || html! { <ProblemList /> }),
    ("Project", || html! { <ProjectPanel /> }),
];

#[component]
pub fn Panel() -> Html {
    let app = use_app();
    let (chosen, open, comparing) =
        use_select(|state| (state.panel, state.panel_open, state.session.baseline.is_some()));
    // The first is there only during a comparison.
    let panels = &PANELS[usize::from(!comparing)..];
    let shown = if panels.iter().any(|(name, _)| *name == chosen) { chosen } else { panels[0].0 };
    let overview = use_watch(GetOverview(Vec::new())).unwrap_or_default();
    let badge = |severity, count: usize| {
        when(count > 0, || tag("span", "badge", [severity_icon(severity), text(&count.to_string())]))
    };
    let tab = |&(name, _): &(&'static str, _)| {
        let badges =
            || Html::from_iter([badge(Severity::Error, overview.errors), badge(Severity::Warning, overview.warnings)]);
        let content = Html::from_iter([text(name), when(name == "Problems", badges)]);
        Tab { content, selected: name == shown, onclick: app.on(Action::ShowPanel(name)) }
    };
    let (icon, label) =
        if open { (icons::CHEVRON_DOWN, "Hide the panel") } else { (icons::CHEVRON_UP, "Show the panel") };
    let content = PANELS.iter().find(|(name, _)| open && *name == shown).map(|(_, content)| content());
    html! {
        <section class="panel" aria-label="Panel">
            {div("bar", [tabs("Panel", panels.iter().map(tab).collect()), icon_button(icon, label, app.on(Action::TogglePanel))])}
            if let Some(content) = content {
                <div class="panel-body" role="tabpanel" aria-label={shown} tabindex="0">{content}</div>
            }
        </section>
    }
}
