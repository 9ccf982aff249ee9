//! The line under the canvas: a summary, or the selection and what can be done with it.

use yew::prelude::*;

use super::explorer::{Explorer, Local, toggle};
use super::why;
use crate::scene::{Opening, Scene, View, ViewOptions, Waiting};
use crate::trace::{Kind, Selection};
use crate::web::components::icons;
use crate::web::components::menu::{item, menu};
use crate::web::components::widgets::*;
use crate::web::state::{Action, PanelTab};

/// A narrower pane has room for one command outside the menu, and a wider one for three.
const NARROW_PANE: u32 = 560;

struct Command {
    label: String,
    run: Click,
}

pub fn status(
    explorer: &Explorer,
    local: &Local,
    scene: &Scene,
    selection: Option<&Selection>,
    waiting: Option<&Waiting>,
) -> Html {
    let Some(selection) = selection else {
        let summary = when(!scene.nodes.is_empty() || scene.is_table, || span("p-summary", &scene.summary));
        return div(
            "p-status",
            [summary, folds(explorer, scene)]
                .into_iter()
                .chain(scene.notices.iter().map(|notice| span("p-name muted", notice))),
        );
    };
    let mut commands = commands(explorer, local, scene, selection, waiting.is_some());
    let room = if local.pane.is_some_and(|pane| pane.width < NARROW_PANE) { 1 } else { 3 };
    let rest = commands.split_off(room.min(commands.len()));
    let rest: Vec<_> = rest.into_iter().map(|command| item(&command.label, "", command.run)).collect();
    let clear = explorer.app.returning_to_picture(explorer.app.on(Action::Select(None)));
    let row = [
        tag("strong", "p-name", [text(&scene.title(&selection.path()))]),
        waiting.map(counts).unwrap_or_default(),
        div("p-spacer", []),
        commands.into_iter().map(|command| button("button", &command.label, command.run)).collect(),
        when(!rest.is_empty(), || menu("menu compact from-right upwards", icons::MORE, "More commands", rest)),
        icon_button(icons::CLOSE, "Clear the selection", clear),
    ];
    div("p-status p-selection", row)
}

/// What the summary has folded, and the way back to it once the user has opened some.
fn folds(explorer: &Explorer, scene: &Scene) -> Html {
    let filters = &scene.options.filters;
    let is_summary = scene.has_summary && !scene.options.everything;
    let has_opened = !filters.unfolded.is_empty() || !filters.exceptions.is_empty();
    let close = explorer.app.returning_to_picture(explorer.setting(ViewOptions::close_folds));
    let said = scene.folded.as_ref().map(|folded| span("p-name p-folded", folded)).unwrap_or_default();
    [said, when(is_summary && has_opened, || button("link", "Fold again", close))].into_iter().collect()
}

/// What can be done with the selection, the most useful first.
fn commands(explorer: &Explorer, local: &Local, scene: &Scene, selection: &Selection, waits: bool) -> Vec<Command> {
    let view = scene.options.view;
    let node = scene.showing(selection).next().map(|index| &scene.nodes[index]);
    let graph_node = if matches!(view, View::Dependencies | View::Architecture) { node } else { None };
    let opening = graph_node.and_then(|node| node.card.badge.as_ref()).map(|badge| badge.opening);
    let on = |run: fn(&Explorer, &Selection)| {
        let selection = selection.clone();
        explorer.on(move |explorer| run(explorer, &selection))
    };
    let mut commands = Vec::new();
    let mut add = |label: &str, run: Click| commands.push(Command { label: label.to_owned(), run });

    if node.is_none() && selection.kind != Kind::Parameter {
        add("Show", on(Explorer::go_to));
    }
    if selection.kind == Kind::Template {
        add("Open", on(Explorer::open_template));
    }
    if let Some(fold) = graph_node.and_then(|node| node.card.fold.clone()) {
        let label = if opening == Some(Opening::Open) && view == View::Architecture { "Fold" } else { "Unfold" };
        add(label, explorer.setting(move |options| toggle(&mut options.filters.unfolded, &fold.id)));
    }
    if view == View::Dependencies && matches!(opening, Some(Opening::Open | Opening::Closed)) {
        add(if opening == Some(Opening::Open) { "Close" } else { "Open" }, on(open_or_close));
        add("Enter", explorer.app.returning_to_picture(explorer.app.on(Action::Enter(selection.inner_stack()))));
    }
    // A focus on something outside would leave the stack that has been entered.
    let is_inside = selection.stack.starts_with(&explorer.options().stack);
    if is_inside && view != View::Parameters && (node.is_some() || view == View::Dependencies) {
        add("Focus", on(|explorer, selection| explorer.focus_on(explorer.options().view, selection, None)));
    }
    if waits {
        add("Why does it wait?", on(why::ask));
    }
    let property = match &local.picked {
        Some((picked, property)) if picked == selection => property.clone(),
        _ => None,
    };
    let label = match (&property, selection.kind) {
        (Some(property), _) => format!("Trace .{property}"),
        (None, Kind::Resource) => "Trace values".to_owned(),
        (None, _) => "Trace".to_owned(),
    };
    let mut tracing = scene.options.clone();
    tracing.focus_on(View::Parameters, selection, property.as_ref());
    if tracing != scene.options && !matches!(selection.kind, Kind::Import | Kind::Template) {
        let traced = selection.clone();
        add(&label, explorer.on(move |explorer| explorer.focus_on(View::Parameters, &traced, property.as_ref())));
    }
    if explorer.app.config.panel {
        add("Explain", explorer.app.on(Action::ShowPanel(PanelTab::Details)));
    }
    if node.is_some() && !scene.is_list {
        add("Zoom to it", on(Explorer::go_to));
    }
    if graph_node.is_some() {
        add("Hide it", explorer.app.returning_to_picture(on(hide)));
    }
    commands
}

fn open_or_close(explorer: &Explorer, stack: &Selection) {
    explorer.change_view(&|options| toggle(&mut options.open, &stack.path()));
}

fn hide(explorer: &Explorer, resource: &Selection) {
    explorer.change_view(&|options| toggle(&mut options.filters.resources, &resource.path()));
    explorer.app.dispatch(Action::Select(None));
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
