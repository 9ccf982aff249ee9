//! The Log panel: the causes, what they kept from starting, the rest, the timeline, and the logs themselves.

use yew::prelude::*;

use super::timeline::TimelineView;
use super::{go_to, sign};
use crate::deployment::State;
use crate::diagnostic::Severity;
use crate::scene::Mark;
use crate::scene::text::grouped;
use crate::service::deployment::{Failure, GetLogReport, Group, LogReport};
use crate::source::Text;
use crate::web::app::App;
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::Action;

#[component]
pub fn LogPanel() -> Html {
    let app = use_app();
    let operation = use_select(|state| state.session.view.operation);
    let names = use_select(|state| Vec::from_iter(state.session.workspace.logs.keys().cloned()));
    let Some(report) = use_watch(GetLogReport(operation)) else {
        return div("log", [tag("p", "muted", [text("Reading the log…")])]);
    };
    let mut parts = vec![heading(&app, &report)];
    parts.push(report.refusals.iter().map(|refusal| remark(Severity::Error, refusal, Html::default())).collect());
    parts.push(causes(&app, &report));
    parts.push(tag("dl", "log-groups", report.groups.iter().map(|each| group(&app, each))));
    let saving = |(sentence, place): &(String, Option<_>)| {
        remark(Severity::Warning, sentence, place.as_ref().map(|place| place_link(&app, place)).unwrap_or_default())
    };
    parts.push(report.savings.iter().map(saving).collect());
    parts.push(report.notes.iter().map(|note| remark(Severity::Note, note, Html::default())).collect());
    parts.push(when(!report.operations.is_empty(), || html! { <TimelineView {operation} /> }));
    parts.push(sources(&app, &names));
    div("log", parts)
}

fn heading(app: &App, report: &LogReport) -> Html {
    let title = match &report.operations[..] {
        [] => tag("h2", "", [text("No log could be read")]),
        [only] => tag("h2", "", [text(only)]),
        all => {
            let options = all.iter().enumerate().rev().map(|(index, title)| (index.to_string(), title.clone()));
            let app = app.clone();
            let onchange = Callback::from(move |index: String| app.dispatch(Action::ShowOperation(index.parse().ok())));
            select("Operation", options.collect(), &report.shown.to_string(), onchange)
        }
    };
    let remove = |app: &App| {
        app.dispatch(Action::RemoveLogs(app.state().session.workspace.logs.keys().cloned().collect()));
    };
    let label = if app.state().session.workspace.logs.len() > 1 { "Remove logs" } else { "Remove log" };
    let remove = when(app.config.editable, || button("button", label, app.returning_to_picture(app.run(remove))));
    div("log-heading", [title, remove])
}

fn remark(severity: Severity, sentence: &str, link: Html) -> Html {
    div("log-remark", [severity_icon(severity), tag("p", "", [prose(sentence), text(" "), link])])
}

/// A link if there is a card to go to.
fn resource(app: &App, path: &str, in_template: bool) -> Html {
    if in_template { button("link", path, go_to(app, path)) } else { span("log-name", path) }
}

fn causes(app: &App, report: &LogReport) -> Html {
    let mut parts = Vec::new();
    if !report.reason.is_empty() {
        parts.push(tag("section", "log-cause", [tag("p", "log-reason", [text(&report.reason)])]));
    }
    for (index, failure) in report.causes.iter().enumerate() {
        parts.push(cause(app, failure, index == 0));
    }
    if report.more_causes > 0 {
        let more = format!("And {}. Filter the timeline by “failed”.", counted(report.more_causes, "later failure"));
        parts.push(tag("p", "muted", [text(&more)]));
    }
    parts.into_iter().collect()
}

fn cause(app: &App, failure: &Failure, is_first: bool) -> Html {
    let head = [
        sign(State::Failed),
        tag("strong", "", [resource(app, &failure.path, failure.place.is_some())]),
        span("muted", &failure.resource_type),
        failure.place.as_ref().map(|place| place_link(app, place)).unwrap_or_default(),
    ];
    let reason = if failure.reason.is_empty() {
        tag("p", "muted", [text(&format!("{}. This log gives no reason.", failure.status))])
    } else {
        tag("p", "log-reason", [text(&failure.reason)])
    };
    let mut values = Vec::new();
    for input in &failure.inputs {
        values.push(tag("dt", "", [text(&input.name), when(input.is_parameter, || span("muted", " parameter"))]));
        values.push(tag("dd", "", [text(&input.value)]));
    }
    let more = when(failure.more_inputs > 0, || span("muted", &format!("And {} more.", failure.more_inputs)));
    let inputs = when(!values.is_empty(), || {
        let summary = tag("summary", "", [text("Values that went in")]);
        html! { <details open={is_first}>{summary}{tag("dl", "log-inputs", values)}{more}</details> }
    });
    tag("section", "log-cause", [div("log-cause-head", head), reason, inputs])
}

fn group(app: &App, group: &Group) -> Html {
    let mut lines = Vec::new();
    for entries in group.entries.chunk_by(|one, other| one.remark == other.remark) {
        let names = entries.iter().map(|entry| resource(app, &entry.path, entry.in_template));
        lines.push(div("log-names", names.chain([span("muted", &entries[0].remark)])));
    }
    let more = group.total - group.entries.len();
    lines.push(when(more > 0, || span("muted", &format!("and {} more", grouped(more)))));
    let title = tag("dt", "", [sign(group.state), text(Mark::Status(group.state).meaning())]);
    html! { <div data-status={group.state.key()}>{title}{tag("dd", "", lines)}</div> }
}

fn sources(app: &App, names: &[Text]) -> Html {
    let source = |name: &Text| {
        let remove =
            || icon_button(icons::CLOSE, &format!("Remove {name}"), app.on(Action::RemoveLogs(vec![name.clone()])));
        tag("span", "log-source", [text(name), when(app.config.editable, remove)])
    };
    div("log-sources", [span("muted", "Read from")].into_iter().chain(names.iter().map(source)))
}
