//! The list of changes, linked to the text and the picture.

use std::rc::Rc;

use wasm_bindgen_futures::{JsFuture, future_to_promise};
use yew::prelude::*;

use crate::compare::sign;
use crate::diagnostic::Severity;
use crate::scene::Change;
use crate::service::baseline::Baseline;
use crate::service::changes::{Coverage, GetChanges, GetMarkdown, GetOldText, Role, Row};
use crate::trace::Selection;
use crate::web::app::App;
use crate::web::components::dialog::Dialog;
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::Action;

const PAGE: usize = 200;

#[component]
pub fn ChangesPanel() -> Html {
    let app = use_app();
    let limit = use_state_eq(|| PAGE);
    let holder = use_node_ref();
    let (selection, same_values) = use_select(|state| {
        (state.selection.clone(), state.session.baseline.as_ref().is_some_and(|old| old.same_values))
    });
    use_effect_with((selection.clone(), holder.clone()), |(_, holder)| {
        // A row that has just been clicked is in view already.
        if find(holder, "li button:focus").is_none()
            && let Some(row) = find(holder, "[aria-current=true]")
        {
            scroll_to(&row);
        }
    });
    let answer = use_watch(GetChanges(*limit));
    let Some(Some(list)) = answer.as_deref() else { return Html::default() };
    let tools = [
        chip("Same values for both", None, same_values, app.run(toggle_values)),
        when(list.coverage == Coverage::Stale, || span("stale-changes", "Stale: from the last good text")),
        button("button", "Copy as Markdown", app.run(copy_markdown)),
    ];
    let notice = |severity, sentence| div("change-notice", [severity_icon(severity), tag("p", "", [sentence])]);
    let mut notices = Vec::from_iter(list.losses.iter().map(|loss| notice(Severity::Error, prose(loss))));
    notices.extend(list.warning.iter().map(|warning| notice(Severity::Warning, text(warning))));
    notices.extend(list.gaps.iter().map(|gap| notice(Severity::Warning, prose(gap))));
    if list.coverage != Coverage::Nothing || list.gaps.is_empty() {
        notices.extend(list.notices.iter().map(|sentence| notice(Severity::Note, text(sentence))));
    }
    let more = *limit + PAGE * 2;
    html! {
        <div ref={holder} class="changes-panel">
            {div("panel-tools", tools)}
            {for notices}
            {when(list.rows.is_empty(), || verdict(list.coverage))}
            {rows(&app, &list.rows, selection.as_ref(), false)}
            {when(list.has_more, || button("button more", "Show more", setter(&limit).reform(move |_| more)))}
        </div>
    }
}

/// In place of an empty list.
fn verdict(coverage: Coverage) -> Html {
    match coverage {
        Coverage::Whole => div("empty", [icons::PASSED.html(), text("No change in meaning.")]),
        Coverage::Partial => div("empty", [text("No change was found in what could be compared.")]),
        Coverage::Stale | Coverage::Nothing => {
            div("empty", [text("Nothing is compared until both versions can be read.")])
        }
    }
}

fn toggle_values(app: &App) {
    if let Some(old) = app.state().session.baseline.as_deref() {
        app.dispatch(Action::Compare(Some(Rc::new(Baseline { same_values: !old.same_values, ..old.clone() }))));
    }
}

fn copy_markdown(app: &App) {
    let asking = app.clone();
    let markdown = future_to_promise(async move {
        let answer = asking.ask(GetMarkdown).await.ok_or("the text changed meanwhile")?;
        Ok(answer?.into())
    });
    let copying = app.host.copy("text/plain", &markdown);
    let done = app.clone();
    app.spawn(async move {
        // The clipboard may refuse in words of its own when there is no text to give it.
        let copied = JsFuture::from(copying).await;
        done.dispatch(match JsFuture::from(markdown).await.and(copied) {
            Ok(_) => Action::inform("Copied the changes as Markdown."),
            Err(reason) => Action::warn(format!("Nothing was copied: {}.", crate::web::browser::describe(reason))),
        });
    });
}

/// With `in_live_text`, the spans of removed things are in the editor's text too.
pub(super) fn rows(app: &App, rows: &[Row], selected: Option<&Selection>, in_live_text: bool) -> Html {
    let show = |row: &Row| {
        let side =
            |name, side: &Option<String>| side.as_ref().map(|side| tag(name, "", [text(side)])).unwrap_or_default();
        let (class, mark) = match row.role {
            Role::Note => return tag("li", "note", [text(&row.label)]),
            Role::Fold { is_open } => {
                let effect = when(!row.effect.is_empty(), || span("effect", &row.effect));
                let summary = tag("summary", "", [text(&row.label), effect]);
                let inner = self::rows(app, &row.inner, selected, in_live_text);
                return tag("li", "fold", [html! { <details open={is_open}>{summary}{inner}</details> }]);
            }
            Role::Problem(severity, _) => ("problem-change", severity_icon(severity)),
            Role::Heading => return tag("li", "heading", [text(&row.label)]),
            Role::Thing(change) => (
                change.name(),
                html! { <span class="mark" role="img" aria-label={change.name()}>{sign(change)}</span> },
            ),
            Role::Detail => ("part", Html::default()),
        };
        let content = [
            mark,
            if matches!(row.role, Role::Problem(..)) {
                tag("span", "", [prose(&row.label)])
            } else {
                span("name", &row.label)
            },
            side("del", &row.before),
            when(row.before.is_some() && row.after.is_some(), || span("muted", "→")),
            side("ins", &row.after),
            when(!row.remark.is_empty(), || span("muted", &row.remark)),
            when(!row.effect.is_empty(), || span("effect", &row.effect)),
        ];
        let current = flag(selected.is_some() && row.selection.as_ref() == selected);
        let is_old =
            matches!(row.role, Role::Thing(Change::Removed) | Role::Problem(_, Change::Removed)) && !in_live_text;
        let row = row.clone();
        let onclick = app.run(move |app| go_to(app, &row, is_old));
        tag("li", class, [html! { <button type="button" aria-current={current} {onclick}>{for content}</button> }])
    };
    tag("ul", "changes", rows.iter().map(show))
}

fn go_to(app: &App, row: &Row, is_old: bool) {
    if let Some(selection) = &row.selection {
        if selection.stack != app.state().session.view.stack {
            app.dispatch(Action::Enter(selection.stack.clone()));
        }
        app.dispatch(Action::Select(Some(selection.clone())));
    }
    match (row.span, &row.selection) {
        (Some(span), _) if is_old => app.ask_then(GetOldText(span), |app, found| {
            let Some((place, lines)) = found else { return };
            let place = tag("p", "muted", [text(&format!("{}, line {}", place.path, place.line))]);
            app.open_dialog(
                html! { <Dialog title="In the old version">{place}{tag("pre", "old-text", [text(&lines)])}</Dialog> },
            );
        }),
        (Some(span), _) => app.reveal(span),
        (None, Some(selection)) => app.select_and_reveal(selection.clone()),
        (None, None) => {}
    }
}
