//! The line under the canvas: a summary, or the selection and what can be done with it.

use yew::prelude::*;

use super::explorer::{Explorer, Local, toggle};
use crate::scene::{Emphasis, Kind, Light, Node, Opening, Scene, Selection, View};
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::state::Action;

pub fn status(explorer: &Explorer, local: &Local, scene: &Scene, selection: Option<&Selection>) -> Html {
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
    let command = |label: &str, run: fn(&Explorer, &Selection, Option<&String>)| {
        let (selection, property) = (selection.clone(), property.clone());
        button("link", label, explorer.on(move |explorer| run(explorer, &selection, property.as_ref())))
    };
    let in_graph = node.filter(|_| view == View::Dependencies);
    let opening = in_graph.and_then(|node| node.card.badge.as_ref()).map(|badge| badge.opening);
    let opens = matches!(opening, Some(Opening::Open | Opening::Closed));
    let trace_label = match (&property, selection.kind) {
        (Some(property), _) => &format!("Trace .{property}"),
        (None, Kind::Resource) => "Trace values",
        _ => "Trace",
    };
    let row = [
        tag("strong", "p-name", [text(&selection.path())]),
        in_graph.map(|node| neighbours(scene, selection, node)).unwrap_or_default(),
        div("p-spacer", []),
        when(explorer.app.config.panel, || button("link", "Explain", explorer.app.on(Action::ShowPanel("Details")))),
        when(!scene.is_list, || command("Show", |explorer, selection, _| explorer.go_to(selection))),
        when(opens, || {
            command(if opening == Some(Opening::Open) { "Close" } else { "Open" }, |explorer, selection, _| {
                explorer.change_view(&|options| toggle(&mut options.open, &selection.path()));
            })
        }),
        when(opens, || {
            command("Enter", |explorer, selection, _| explorer.app.dispatch(Action::Enter(selection.inner_stack())))
        }),
        when(view != View::Parameters && (node.is_some() || view == View::Dependencies), || {
            command("Focus", |explorer, selection, _| explorer.focus_on(explorer.options().view, selection, None))
        }),
        when(in_graph.is_some(), || {
            command("Why does it wait?", |explorer, selection, _| {
                explorer.update(|local| local.why = Some((selection.clone(), None)))
            })
        }),
        command(trace_label, |explorer, selection, property| explorer.focus_on(View::Parameters, selection, property)),
        when(in_graph.is_some(), || {
            command("Hide it", |explorer, selection, _| {
                explorer.change_view(&|options| toggle(&mut options.filters.resources, &selection.path()));
                explorer.app.dispatch(Action::Select(None));
            })
        }),
        icon_button(icons::CLOSE, "Clear the selection", explorer.app.on(Action::Select(None))),
    ];
    div("p-status", row)
}

/// Doubles as the key to the two colours that a selection lights.
fn neighbours(scene: &Scene, selection: &Selection, node: &Node) -> Html {
    let lit = Emphasis::of_selection(scene, selection);
    let count = |light| lit.count(scene, light, node.parent);
    let parts = [
        span("p-before", &format!("waits for {}", count(Light::Upstream))),
        span("p-after", &format!("holds up {}", count(Light::Downstream))),
    ];
    tag("span", "p-counts", parts)
}
