//! The line under the canvas: a summary, or the selection and what can be done with it.

use yew::prelude::*;

use super::explorer::{Explorer, Local, toggle};
use super::why;
use crate::scene::{Opening, Scene, View, Waiting};
use crate::trace::{Kind, Selection};
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::state::{Action, PanelTab};

/// Takes the selection, and the property that its node shows.
type Command = fn(&Explorer, &Selection, Option<&String>);

pub fn status(
    explorer: &Explorer,
    local: &Local,
    scene: &Scene,
    selection: Option<&Selection>,
    waiting: Option<&Waiting>,
) -> Html {
    let Some(selection) = selection else {
        let summary = when(!scene.nodes.is_empty(), || span("", &scene.summary));
        return div(
            "p-status",
            [summary].into_iter().chain(scene.notices.iter().map(|notice| span("p-name muted", notice))),
        );
    };
    let node = scene.showing(selection).next().map(|index| &scene.nodes[index]);
    let property =
        local.picked.as_ref().filter(|(picked, _)| picked == selection).and_then(|(_, property)| property.clone());
    let view = scene.options.view;
    let handler = |run: Command| {
        let selection = selection.clone();
        let property = property.clone();
        explorer.on(move |explorer| run(explorer, &selection, property.as_ref()))
    };
    let command = |label: &str, run: Command| button("link", label, handler(run));
    let last_command =
        |label: &str, run: Command| button("link", label, explorer.app.returning_to_picture(handler(run)));
    // A focus on something outside would leave the stack that has been entered.
    let is_inside = selection.stack.starts_with(&explorer.options().stack);
    let in_graph = if view == View::Dependencies { node } else { None };
    let opening = in_graph.and_then(|node| node.card.badge.as_ref()).map(|badge| badge.opening);
    let opens = matches!(opening, Some(Opening::Open | Opening::Closed));
    let trace_label = match (&property, selection.kind) {
        (Some(property), _) => &format!("Trace .{property}"),
        (None, Kind::Resource) => "Trace values",
        _ => "Trace",
    };
    let row = [
        tag("strong", "p-name", [text(&selection.path())]),
        waiting.map(counts).unwrap_or_default(),
        div("p-spacer", []),
        when(explorer.app.config.panel, || {
            button("link", "Explain", explorer.app.on(Action::ShowPanel(PanelTab::Details)))
        }),
        when(!scene.is_list, || command("Show", |explorer, selection, _| explorer.go_to(selection))),
        when(opens, || {
            command(if opening == Some(Opening::Open) { "Close" } else { "Open" }, |explorer, selection, _| {
                explorer.change_view(&|options| toggle(&mut options.open, &selection.path()));
            })
        }),
        when(opens, || {
            last_command("Enter", |explorer, selection, _| {
                explorer.app.dispatch(Action::Enter(selection.inner_stack()))
            })
        }),
        when(is_inside && view != View::Parameters && (node.is_some() || view == View::Dependencies), || {
            command("Focus", |explorer, selection, _| explorer.focus_on(explorer.options().view, selection, None))
        }),
        when(waiting.is_some(), || {
            command("Why does it wait?", |explorer, selection, _| why::ask(explorer, selection))
        }),
        command(trace_label, |explorer, selection, property| explorer.focus_on(View::Parameters, selection, property)),
        when(in_graph.is_some(), || {
            last_command("Hide it", |explorer, selection, _| {
                explorer.change_view(&|options| toggle(&mut options.filters.resources, &selection.path()));
                explorer.app.dispatch(Action::Select(None));
            })
        }),
        icon_button(
            icons::CLOSE,
            "Clear the selection",
            explorer.app.returning_to_picture(explorer.app.on(Action::Select(None))),
        ),
    ];
    div("p-status", row)
}

/// Doubles as the key to the two colours that a selection lights.
fn counts(waiting: &Waiting) -> Html {
    let outer = match waiting.outer_prerequisites.len() {
        0 => String::new(),
        outer => format!(", and {outer} outside"),
    };
    let parts = [
        span("p-before", &format!("waits for {}{outer}", waiting.prerequisites.len())),
        span("p-after", &format!("holds up {}", waiting.dependents.len())),
    ];
    tag("span", "p-counts", parts)
}
