//! What surrounds the picture: the views' tabs, the way back from a nested stack, and why nothing is drawn.

use yew::prelude::*;

use super::advice::AdviceBanner;
use super::icons;
use super::what_if::WhatIfBanner;
use super::widgets::*;
use crate::diagnostic::Severity;
use crate::scene::View;
use crate::service::overview::{GetOverview, Overview, Status};
use crate::service::pasted::GetReading;
use crate::source::file_name;
use crate::web::app::App;
use crate::web::deployment::LogBanner;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::picture::Picture;
use crate::web::review::{ReviewBanners, lone_diff};
use crate::web::share::EmbedControls;
use crate::web::state::Action;

#[component]
pub fn Stage() -> Html {
    let app = use_app();
    let (shown, stack, root) = use_select(|state| {
        let session = &state.session;
        (session.view.view, session.view.stack.clone(), session.workspace.request.root.clone())
    });
    let comparing = use_select(|state| state.session.baseline.is_some());
    let overview = use_watch(GetOverview(stack.clone())).unwrap_or_default();
    let is_offered = |view: &View| *view != View::Stacks || *view == shown || overview.has_joined_stacks;
    let views = View::ALL.into_iter().filter(is_offered).map(|view| Tab {
        content: text(view.title()),
        selected: view == shown,
        onclick: app.on(Action::ShowView(view)),
    });
    let alone = use_select(|state| state.picture_alone);
    let (icon, label) =
        if alone { (icons::SHRINK, "Show the text and the panel") } else { (icons::EXPAND, "Show the picture alone") };
    let widen = div("widen", [icon_button(icon, label, app.on(Action::ShowPictureAlone(!alone)))]);
    let reading = use_watch(GetReading).unwrap_or_default();
    let status = reading.diff.as_ref().map_or_else(|| status(&app, &overview), |diff| lone_diff(&app, diff));
    let drawn = reading.diff.is_none() && matches!(overview.status, Status::Drawn | Status::Stale);
    let is_forcing = use_select(|state| !state.session.workspace.request.forced_conditions.is_empty());
    let has_logs = use_select(|state| !state.session.workspace.logs.is_empty());
    let has_banner = comparing || is_forcing || has_logs;
    html! {
        <section class="stage" aria-label="Picture" data-stale={flag(overview.status == Status::Stale)} data-drawn={flag(drawn)}
            data-comparing={flag(comparing)}>
            {div("bar", [tabs("View", views.collect()), if app.config.persistent { widen } else { html! { <EmbedControls /> } }])}
            {when(!stack.is_empty() && shown != View::Stacks, || breadcrumbs(&app, &root, &stack, &overview))}
            <WhatIfBanner />
            <ReviewBanners {reading} />
            if has_logs {
                <LogBanner />
            }
            if matches!(shown, View::Dependencies | View::Architecture) && !has_banner {
                <AdviceBanner />
            }
            {div("stage-body", [html! { <Picture /> }, status])}
        </section>
    }
}

/// Steps past the overview's depth lead to a stack that the current values do not give.
fn breadcrumbs(app: &App, root: &str, stack: &[String], overview: &Overview) -> Html {
    let depth = overview.depth;
    let titles = stack.iter().enumerate().map(|(step, name)| overview.titles.get(step).unwrap_or(name).as_str());
    let names = [file_name(root)].into_iter().chain(titles);
    let steps = names.enumerate().flat_map(|(steps, name)| {
        let step = match steps {
            _ if steps > depth => tag("s", "muted", [text(name)]),
            _ if steps == stack.len() => tag("strong", "", [text(name)]),
            _ => button("link", name, app.returning_to_picture(app.on(Action::Enter(stack[..steps].to_vec())))),
        };
        [when(steps > 0, || icons::CHEVRON_RIGHT.html()), step]
    });
    html! { <nav class="breadcrumbs" aria-label="Nested stacks">{for steps}</nav> }
}

fn status(app: &App, overview: &Overview) -> Html {
    let (reason, link) =
        overview.obstacle.as_ref().map(|(reason, place)| (prose(reason), place_link(app, place))).unwrap_or_default();
    let message = |title, body: Html| div("stage-message", [icons::LOGO.html(), tag("h2", "", [text(title)]), body]);
    match overview.status {
        Status::Drawn => Html::default(),
        Status::Loading => div("stage-message loading", [span("muted", "Reading the template…")]),
        Status::Empty => message(
            "Paste a template",
            tag("p", "", [text("Or drop a file, a folder or a zip here, or pick one of the examples.")]),
        ),
        Status::Unreadable => message("Nothing to draw yet", tag("p", "", [reason, text(" "), link])),
        Status::Stale => div(
            "stale-note",
            [
                severity_icon(Severity::Warning),
                tag("p", "", [tag("strong", "", [text("Stale: this is the last good picture. ")]), reason]),
                link,
            ],
        ),
    }
}
