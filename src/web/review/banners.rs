//! What stands over the picture when it is a comparison, or is of text that needed mending.

use yew::prelude::*;

use super::list::rows;
use super::versions::COMPARE;
use crate::compare::CHANGES;
use crate::diagnostic::Severity;
use crate::scene::View;
use crate::service::changes::GetTotals;
use crate::service::pasted::{LoneDiff, Reading};
use crate::web::app::App;
use crate::web::browser::Destination;
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::{Action, PanelTab};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub reading: std::rc::Rc<Reading>,
}

#[component]
pub fn ReviewBanners(Props { reading }: &Props) -> Html {
    let app = use_app();
    let (label, is_dependencies, only_changes) = use_select(|state| {
        let label = state.session.baseline.as_ref().map(|old| old.label.clone());
        let view = &state.session.view;
        (label, view.view == View::Dependencies, view.filters.unchanged)
    });
    let totals = *use_watch(GetTotals).unwrap_or_default();
    let toggle = |app: &App| {
        let mut options = app.state().session.view.clone();
        options.filters.unchanged ^= true;
        app.dispatch(Action::SetView(options));
    };
    let comparing = label.map(|label| {
        let counts = CHANGES.into_iter().zip(totals.unwrap_or_default().resources).filter(|(_, count)| *count > 0);
        let counts = counts.map(|(change, count)| span(change.name(), &format!("{count} {}", change.name())));
        let rest = totals.map_or_else(|| "Comparing…".into(), |totals| totals.rest());
        let onclick = app.on(Action::ShowPanel(PanelTab::Changes));
        div(
            "review-banner comparing",
            [
                COMPARE.html(),
                tag("p", "", [text("Compared with "), prose(&label)]),
                html! { <button type="button" class="change-totals" {onclick}>{for counts}{span("muted", &rest)}</button> },
                when(is_dependencies, || chip("Changes only", None, only_changes, app.run(toggle))),
                icon_button(icons::CLOSE, "Stop comparing", app.returning_to_picture(app.on(Action::Compare(None)))),
            ],
        )
    });
    let warning = |lead: &str, rest: &str, action: Html| {
        let message = tag("p", "", [tag("strong", "", [text(lead)]), prose(rest)]);
        div("review-banner mended", [severity_icon(Severity::Warning), message, action])
    };
    let clean_up = |app: &App| app.clean_up(app.state().session.workspace.request.root.as_str().into());
    let mended = if reading.is_outline {
        let rest = "The text has lost its indentation, so every value is unknown.";
        warning("Recovered outline. ", rest, Html::default())
    } else {
        when(!reading.clutter.is_empty(), || {
            let action = when(app.config.editable, || button("button", "Clean up the text", app.run(clean_up)));
            warning("Pasted text. ", &format!("It is read without {}.", reading.clutter), action)
        })
    };
    Html::from_iter([comparing.unwrap_or_default(), mended])
}

/// In the picture's place, when the root is a diff.
pub fn lone_diff(app: &App, diff: &LoneDiff) -> Html {
    let pick = |label, class, folder| {
        button(class, label, app.run(move |app| app.pick_files(folder, Destination::NewWorkspace)))
    };
    let (title, cause) = diff.message.split_once(": ").map_or((&*diff.message, String::new()), |(title, cause)| {
        (title, format!("{}{}. ", cause[..1].to_uppercase(), &cause[1..]))
    });
    let base = || {
        let buttons = [pick("Open the base…", "button primary", false), pick("Open its folder…", "button", true)];
        div("actions", buttons.into_iter().chain([span("muted", "or paste it over the diff")]))
    };
    let content = [
        tag("h2", "", [COMPARE.html(), text(title)]),
        tag("p", "", [prose(&cause), prose(&diff.hint)]),
        when(diff.can_apply && app.config.editable, base),
        when(!diff.rows.is_empty(), || rows(app, &diff.rows, None, true)),
        diff.remark.as_ref().map(|remark| tag("p", "muted", [text(remark), text(".")])).unwrap_or_default(),
    ];
    div("lone-diff", [div("", content)])
}
