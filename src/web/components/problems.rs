//! The problems list.

use yew::prelude::*;

use super::icons;
use super::what_if::apply_button;
use super::widgets::*;
use crate::diagnostic::Severity;
use crate::service::problems::{ApplyFix, GetProblems, Problem};
use crate::source::FileMap;
use crate::web::app::App;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::Action;

const PAGE: usize = 100;

#[component]
pub fn ProblemList() -> Html {
    let app = use_app();
    let shown = use_state_eq(|| [true; 3]);
    let this_file = use_state_eq(|| false);
    let limit = use_state_eq(|| PAGE);
    let (active, several) = use_select(|state| (state.session.active.clone(), state.session.workspace.files.len() > 1));
    let path = (*this_file && several).then_some(active);
    let Some(problems) = use_watch(GetProblems { severities: *shown, path, limit: *limit }) else {
        return Html::default();
    };

    let severities = ["Errors", "Warnings", "Notes"].into_iter().enumerate().map(|(index, label)| {
        let toggled = std::array::from_fn(|other| shown[other] != (other == index));
        chip(label, Some(problems.counts[index]), shown[index], setter(&shown).reform(move |_| toggled))
    });
    let only = *this_file;
    let more = *limit + PAGE * 2;
    let file = when(several, || chip("This file only", None, only, setter(&this_file).reform(move |_| !only)));
    let list = match problems.counts {
        [0, 0, 0] => div("empty", [icons::PASSED.html(), text("No problems found.")]),
        _ => tag("ul", "problems", problems.listed.iter().map(|problem| show(&app, problem))),
    };
    Html::from_iter([
        div("panel-tools", severities.chain([file])),
        list,
        when(problems.more > 0, || {
            button("button more", &format!("Show more ({} left)", problems.more), setter(&limit).reform(move |_| more))
        }),
    ])
}

fn show(app: &App, problem: &Problem) -> Html {
    let go = app.on(Action::Reveal(problem.place.clone(), true));
    let message = html! { <button type="button" class="message" onclick={go}>{prose(&problem.message)}</button> };
    let related = problem
        .related
        .iter()
        .map(|(message, place)| tag("li", "", [prose(message), text(" "), place_link(app, place)]));
    let chain = problem
        .chain
        .iter()
        .flat_map(|(name, place)| [text(" › "), button("link", name, app.on(Action::Reveal(place.clone(), true)))]);
    let offered: &[String] = if app.config.editable { &problem.fixes } else { &[] };
    let fixes = offered.iter().map(|title| {
        let index = problem.index;
        let fix = title.clone();
        button("button", &title.replace('`', ""), app.run(move |app| apply_fix(app, index, &fix)))
    });
    let actions = fixes.chain(problem.witness.iter().map(|change| apply_button(app, "Try these values", change)));
    let explanation = manual_link(app, &format!("problems.html#{}", problem.code), &problem.code);
    let code = tag("span", "code", [explanation.unwrap_or_else(|| text(&problem.code))]);
    let body = div(
        "problem-body",
        [
            message,
            problem.hint.as_ref().map(|hint| tag("p", "hint", [prose(hint)])).unwrap_or_default(),
            when(!problem.related.is_empty(), || tag("ol", "related", related)),
            when(!problem.others.is_empty(), || other_places(app, problem)),
            when(!problem.chain.is_empty(), || tag("p", "chain", [text("In the stack")].into_iter().chain(chain))),
            div("problem-foot", [place_link(app, &problem.place), code].into_iter().chain(actions)),
        ],
    );
    let class = if problem.severity == Severity::Error { "problem error" } else { "problem" };
    tag("li", class, [severity_icon(problem.severity), body])
}

fn other_places(app: &App, problem: &Problem) -> Html {
    let places = problem
        .others
        .iter()
        .map(|(message, place)| tag("li", "", [prose(message), text(" "), place_link(app, place)]));
    let rest =
        when(problem.others_left_out > 0, || tag("li", "", [text(&format!("and {} more", problem.others_left_out))]));
    let summary = tag("summary", "", [text(&problem.others_title)]);
    tag("details", "other-places", [summary, tag("ol", "related", places.chain([rest]))])
}

pub fn apply_fix(app: &App, index: usize, title: &str) {
    app.ask_then(ApplyFix { index, title: title.into() }, |app, edited| match edited {
        Ok(files) => write_edits(app, files),
        Err(reason) => app.dispatch(Action::warn(reason)),
    });
}

/// The editor can undo a change to its own file; one that reaches others gets a notice that can.
pub fn write_edits(app: &App, files: FileMap) {
    let state = app.state();
    let elsewhere = files.keys().any(|path| *path != state.session.active);
    let notice = elsewhere.then(|| format!("Changed {}.", counted(files.len(), "file")));
    app.dispatch(Action::Write(files, notice));
}
