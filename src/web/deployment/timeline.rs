//! A bar for each resource, nested like the stacks. The worker chooses the rows.

use yew::prelude::*;

use super::{go_to, sign};
use crate::scene::Mark;
use crate::service::deployment::{Bar, ExportTimeline, GetTimeline, TimelineRow};
use crate::web::app::App;
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::hooks::{use_app, use_select, use_watch};

/// In thousandths of the axis, so that what took no time can be seen.
const LEAST_BAR: u16 = 8;
/// A label past this would run off the end of the axis.
const LAST_LABEL: u16 = 930;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub operation: Option<usize>,
}

#[component]
pub fn TimelineView(props: &Props) -> Html {
    let app = use_app();
    let choices = use_state(GetTimeline::default);
    let selected = use_select(|state| state.selection.as_ref().map(|selection| selection.path()));
    let query = GetTimeline { operation: props.operation, ..(*choices).clone() };
    let timeline = use_watch(query.clone()).unwrap_or_default();
    if timeline.rows.is_empty() && !timeline.is_long && query.filter.is_empty() {
        return Html::default();
    }
    let ontoggle = setter(&choices).reform({
        let query = query.clone();
        move |path: String| {
            let mut query = query.clone();
            match query.toggled.iter().position(|toggled| *toggled == path) {
                Some(index) => drop(query.toggled.remove(index)),
                None => query.toggled.push(path),
            }
            query
        }
    });
    let filter = query.filter.clone();
    let onfilter = setter(&choices).reform(move |filter| GetTimeline { filter, ..query.clone() });
    let has_times = !timeline.ticks.is_empty();
    let head = [
        tag("h2", "", [text(if has_times { "Timeline" } else { "Resources" })]),
        when(timeline.has_critical_path, || span("timeline-key", "Critical path")),
        when(timeline.rows.iter().any(|row| row.undo.is_some()), || span("timeline-key undo", "Undone")),
        when(timeline.is_long || !filter.is_empty(), || search_box("Filter by path or status", &filter, onfilter)),
        icon_button(icons::DOWNLOAD, "Download the timeline as SVG", app.run(download)),
    ];
    let is_selected = |row: &TimelineRow| selected.as_ref() == Some(&row.path);
    let rows = timeline.rows.iter().map(|each| row(&app, each, &timeline.ticks, is_selected(each), &ontoggle));
    let footer = match timeline.left_out {
        0 if timeline.rows.is_empty() => "Nothing has that path or status.".to_owned(),
        0 => String::new(),
        left_out => format!(
            "{} not shown: failures, the critical path and the longest come first. Filter to see others.",
            counted(left_out, "more row")
        ),
    };
    let parts = [
        div("timeline-head", head),
        when(has_times, || axis(&timeline.ticks)),
        tag("ul", "", rows),
        when(!footer.is_empty(), || tag("p", "muted", [text(&footer)])),
    ];
    tag("section", "timeline", parts)
}

fn download(app: &App) {
    let state = app.state();
    app.ask_then(ExportTimeline { operation: state.session.view.operation, dark: state.is_dark() }, |app, svg| {
        if let Some(svg) = svg {
            app.host.download("timeline.svg", "image/svg+xml", svg.as_bytes());
        }
    });
}

fn percent(thousandths: u16) -> String {
    format!("{}.{}%", thousandths / 10, thousandths % 10)
}

/// Lengths are attributes of SVG, because a page's policy may forbid styles.
fn track(content: Vec<Html>) -> Html {
    html! { <svg class="timeline-track" aria-hidden="true">{for content}</svg> }
}

fn axis(ticks: &[(u16, String)]) -> Html {
    let mut labels = Vec::new();
    for (at, label) in ticks {
        let anchor = match *at {
            0 => "start",
            LAST_LABEL.. => "end",
            _ => "middle",
        };
        labels.push(html! { <text x={percent(*at)} y="14" text-anchor={anchor}>{text(label)}</text> });
    }
    div("timeline-axis", [span("", ""), track(labels)])
}

fn bar(class: &'static str, bar: Bar) -> Html {
    let width = (bar.end - bar.start).max(LEAST_BAR);
    html! { <rect {class} x={percent(bar.start.min(1000 - width))} width={percent(width)} y="6" height="12" rx="2" /> }
}

fn row(app: &App, row: &TimelineRow, ticks: &[(u16, String)], is_selected: bool, ontoggle: &Callback<String>) -> Html {
    let mut name = vec![span("timeline-indent", ""); row.depth];
    name.push(match row.is_open {
        Some(is_open) => {
            let path = row.path.clone();
            let icon = if is_open { icons::CHEVRON_DOWN } else { icons::CHEVRON_RIGHT };
            let label = format!("{} {path}", if is_open { "Close" } else { "Open" });
            icon_button(icon, &label, ontoggle.reform(move |_| path.clone()))
        }
        None => span("timeline-leaf", ""),
    });
    name.push(sign(row.state));
    let word = Mark::Status(row.state).word();
    let spoken = format!("{}, {word}{}", row.path, if row.is_critical { ", on the critical path" } else { "" });
    name.push(if row.in_template {
        let onclick = go_to(app, &row.path);
        html! { <button type="button" class="timeline-title" aria-label={spoken} {onclick}>{text(&row.title)}</button> }
    } else {
        span("timeline-title", &row.title)
    });

    let mut marks = Vec::new();
    for (at, _) in ticks {
        marks.push(html! { <rect class="timeline-grid" x={percent(*at)} width="1" height="100%" /> });
    }
    marks.extend(row.bar.map(|own| bar("timeline-bar", own)));
    marks.extend(row.undo.map(|undo| bar("timeline-undo", undo)));
    let middle = if row.bar.is_some() || row.undo.is_some() { track(marks) } else { span("timeline-word", word) };
    html! {
        <li key={row.path.clone()} title={row.hint.clone()} data-path={row.path.clone()} data-status={row.state.key()}
            data-critical={flag(row.is_critical)} data-holder={flag(row.is_open.is_some())} aria-current={flag(is_selected)}>
            {div("timeline-name", name)}{middle}{span("timeline-duration", &row.duration)}
        </li>
    }
}
