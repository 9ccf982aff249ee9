//! The selection's values, and where each comes from.

use yew::prelude::*;

use super::advice::Choices;
use super::icons;
use super::what_if::apply_button;
use super::widgets::*;
use crate::explain::{Apply, Details, Row, Subject, Switch, Tone, truth_text};
use crate::service::explain::GetDetails;
use crate::trace::Kind;
use crate::value::Truth;
use crate::web::app::App;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::Action;

#[component]
pub fn DetailsPanel() -> Html {
    let app = use_app();
    let (subject, fallback) = use_select(|state| {
        let stack = &state.session.view.stack;
        let subject = match (&state.selection, &state.edge) {
            (Some(selected), Some((prerequisite, dependent))) if selected == dependent => {
                Subject::Edge(prerequisite.clone(), dependent.clone())
            }
            (Some(selected), _) => Subject::Item(selected.clone()),
            (None, _) => Subject::Stack(stack.clone()),
        };
        (subject, stack.clone())
    });
    // Rows are known by their labels, so a property stays open from one resource to the next.
    let toggled = use_state(Vec::<u32>::new);
    let choices = match &subject {
        Subject::Item(item) if item.kind == Kind::Resource => html! { <Choices resource={item.clone()} /> },
        _ => Html::default(),
    };
    let answer = use_watch(GetDetails { subject, fallback, toggled: (*toggled).clone() });
    let Some(details) = answer.as_deref().and_then(Option::as_ref) else {
        return when(answer.is_some(), || div("empty", [text("There is nothing to explain yet.")]));
    };
    let before = (*toggled).clone();
    let toggle = setter(&toggled).reform(move |id: u32| {
        let others = before.iter().copied().filter(|other| *other != id);
        others.chain((!before.contains(&id)).then_some(id)).collect()
    });
    // A new subject starts at the top.
    html! { <div class="details" key={details.title.clone()}>{heading(&app, details)}{choices}{rows(&app, &details.sections, &toggle)}</div> }
}

fn heading(app: &App, details: &Details) -> Html {
    let title = match details.span {
        Some(span) => button("", &details.title, app.run(move |app| app.reveal(span))),
        None => text(&details.title),
    };
    let state = details.switch.as_ref().map(|switch| {
        let words = if details.kind == "condition" { ["true", "false"] } else { ["on", "off"] };
        let label = switch.value.decided().map_or("undecided", |value| words[usize::from(!value)]);
        truth_pill(switch.value, &format!("{}{label}", if switch.is_forced { "what-if: " } else { "" }))
    });
    let enter =
        details.inner_stack.iter().map(|path| button("link", "Open stack", app.on(Action::Enter(path.clone()))));
    let reference = details
        .reference
        .iter()
        .map(|url| html! { <a class="link" href={url.clone()} target="_blank" rel="noreferrer">{"Reference"}</a> });
    let line = [
        span("kind", &details.kind),
        tag("h2", "", [title]),
        state.unwrap_or_default(),
        span("subtitle", &details.subtitle),
    ];
    tag(
        "div",
        "details-head",
        [
            div("details-title", line.into_iter().chain([div("details-actions", reference.chain(enter))])),
            when(!details.description.is_empty(), || tag("p", "description", [text(&details.description)])),
            details.switch.as_ref().map(|switch| flips(app, switch, details.kind == "condition")).unwrap_or_default(),
        ],
    )
}

pub fn truth_pill(value: Truth, label: &str) -> Html {
    html! { <span class="truth" data-truth={truth_text(value)}>{text(label)}</span> }
}

fn flips(app: &App, switch: &Switch, is_condition: bool) -> Html {
    let offers = switch.flips.iter().map(|(wanted, outcome)| {
        let (goal, result) = match (is_condition, wanted) {
            (true, true) => ("Make it true", "true"),
            (true, false) => ("Make it false", "false"),
            (false, true) => ("Turn it on", "on"),
            (false, false) => ("Turn it off", "off"),
        };
        let (action, remark) = match outcome {
            Ok(change) if change.apply == Apply::Impossible => {
                (Html::default(), format!("It is {result} with {}, which the parent template decides.", change.summary))
            }
            Ok(change) => (apply_button(app, goal, change), format!("with {}", change.summary)),
            Err(true) => (Html::default(), format!("No values make it {result}.")),
            Err(false) => (Html::default(), format!("No values were found that make it {result}.")),
        };
        div("flip", [action, tag("span", "", [prose(&remark)])])
    });
    let force = |name: &String| {
        let chips = [true, false].map(|value| {
            let pressed = switch.is_forced && switch.value == value.into();
            chip(
                &format!("Force {value}"),
                None,
                pressed,
                app.on(Action::ForceCondition(name.clone(), (!pressed).then_some(value))),
            )
        });
        div("flip force", [span("", "What if:")].into_iter().chain(chips))
    };
    div("flips", offers.chain(switch.name.iter().map(force)))
}

fn rows(app: &App, all: &[Row], toggle: &Callback<u32>) -> Html {
    let item = |one: &Row| {
        let class = match one.tone {
            Tone::Plain => "",
            Tone::Chosen => "chosen",
            Tone::Idle => "idle",
            Tone::Heading => "heading",
        };
        let block = when(!one.text.is_empty(), || tag("pre", "", [value(&one.text)]));
        tag("li", class, [row(app, one, toggle), block, rows(app, &one.children, toggle)])
    };
    when(!all.is_empty(), || tag("ul", "rows", all.iter().map(item)))
}

fn row(app: &App, row: &Row, toggle: &Callback<u32>) -> Html {
    let id = row.id;
    let flip = toggle.reform(move |_| id);
    let twisty = row.open.map(|open| {
        let label = format!("Explain {}", row.label);
        let onclick = flip.clone();
        html! { <button type="button" class="twisty" aria-label={label} aria-expanded={flag(open)} {onclick}>{icons::CHEVRON_RIGHT.html()}</button> }
    });
    let link = |class, label: &str| {
        let selection = row.link.clone()?;
        Some(button(class, label, app.run(move |app| app.select_and_reveal(selection.clone()))))
    };
    let label = if row.source.is_empty()
        && let Some(link) = link("label link", &row.label)
    {
        link
    } else if let Some(place) = row.span {
        button("label", &row.label, app.run(move |app| app.reveal(place)))
    } else if row.open.is_some() {
        button("label", &row.label, flip.clone())
    } else {
        span("label", &row.label)
    };
    let onclick = row.open.map(|_| flip.clone());
    let shown = html! { <span class="value" title={row.value.clone()} {onclick}>{value(&row.value)}</span> };
    let source = when(!row.source.is_empty(), || {
        link("source link", &row.source).unwrap_or_else(|| span("source", &row.source))
    });
    let note = when(!row.note.is_empty(), || span("note", &row.note));
    div(
        "row",
        [twisty.unwrap_or_else(|| span("twisty", "")), label, when(!row.value.is_empty(), || shown), note, source],
    )
}

/// With each unknown part marked.
fn value(shown: &str) -> Html {
    let mut parts = Vec::new();
    let mut rest = shown;
    while let Some(start) = rest.find('‹') {
        let mut depth = 0;
        let closes = |(_, mark): &(usize, &str)| {
            depth += if *mark == "‹" { 1 } else { -1 };
            depth == 0
        };
        let end = rest[start..]
            .match_indices(['‹', '›'])
            .find(closes)
            .map_or(rest.len(), |(at, mark)| start + at + mark.len());
        parts.extend([text(&rest[..start]), span("hole", &rest[start..end])]);
        rest = &rest[end..];
    }
    parts.into_iter().chain([text(rest)]).collect()
}
