//! The line over the picture that says how the operation ended. Its counts are the key to the cards' signs.

use yew::prelude::*;

use super::sign;
use crate::scene::text::grouped;
use crate::scene::{Mark, View};
use crate::service::deployment::GetLogSummary;
use crate::web::components::widgets::*;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::{Action, PanelTab};

#[component]
pub fn LogBanner() -> Html {
    let app = use_app();
    let (operation, subject) = use_select(|state| (state.session.view.operation, state.subject));
    let answer = use_watch(GetLogSummary(operation));
    let summary = answer.as_deref().and_then(Option::as_ref);
    let causes = summary.map(|summary| summary.causes.clone()).unwrap_or_default();
    // Only when they are news, so that what the user closes stays closed.
    use_effect_with((app.clone(), causes, subject), |(app, causes, _)| {
        let mut options = app.state().session.view.clone();
        options.open_ways_to(causes);
        if options == app.state().session.view {
            return;
        }
        let shows_all = options.view == View::Dependencies && options.stack.is_empty() && options.focus.is_none();
        app.dispatch(Action::SetView(options));
        if shows_all && let Some(first) = causes.first() {
            app.dispatch(Action::GoTo(first.clone()));
        }
    });
    let has_statuses = use_select(|state| matches!(state.session.view.view, View::Dependencies | View::Architecture));
    let (Some(summary), true) = (summary, has_statuses) else { return Html::default() };
    let title = button("log-title", &summary.title, app.on(Action::ShowPanel(PanelTab::Log)));
    let mut counts = Vec::new();
    for (state, count) in &summary.counts {
        let words = format!("{} {}", grouped(*count), Mark::Status(*state).word());
        counts.push(tag("span", "log-count", [sign(*state), text(&words)]));
    }
    div("review-banner log-banner", [title, div("log-counts", counts)])
}
