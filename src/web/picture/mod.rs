//! The picture: a canvas that draws the worker's scene, and the controls around it.

mod canvas;
mod explorer;
mod filters;
mod keyboard;
mod legend;
mod overlays;
mod popover;
mod search;
mod status;
mod table;
mod toolbar;
mod why;

use std::rc::Rc;

use web_sys::HtmlElement;
use yew::prelude::*;

use self::canvas::Canvas;
use self::explorer::{Explorer, Local};
use crate::scene::{Emphasis, Relation, Scene, View, Waiting};
use crate::service::picture::{GetScene, Why};
use crate::trace::{Kind, Selection};
use crate::web::components::widgets::{div, flag, when};
use crate::web::hooks::{use_app, use_select, use_watch};

#[component]
pub fn Picture() -> Html {
    let viewport = use_node_ref();
    let app = use_app();
    let explorer =
        Explorer { app, local: use_mut_ref(Local::default), holder: use_node_ref(), render: use_force_update() };
    let (options, subject, selection, by_cursor) = use_select(|state| {
        (state.session.view.clone(), state.subject, state.selection.clone(), state.selected_by_cursor)
    });
    let edge =
        use_select(|state| state.edge.clone().filter(|(_, dependent)| state.selection.as_ref() == Some(dependent)));
    let embedded = !explorer.app.config.persistent;

    use_effect_with((), {
        let explorer = explorer.clone();
        let viewport = viewport.clone();
        move |()| {
            viewport.cast().into_iter().for_each(|viewport| mount(&explorer, viewport, embedded));
            // The canvas's callback holds the explorer, which holds the canvas.
            move || drop(explorer.local.take())
        }
    });

    let (pane, other) = {
        let mut local = explorer.local.borrow_mut();
        local.why.take_if(|(dependent, _)| selection.as_ref() != Some(dependent) || options.view != View::Dependencies);
        local.wave.take_if(|_| !options.waves || options.view != View::Dependencies);
        (local.pane, local.why.clone().and_then(|(_, other)| other))
    };
    let listing = use_select(|state| state.listing.clone());
    let answer = use_watch(GetScene { options: options.clone(), listing: listing.clone(), pane, subject });
    let resource = if options.view == View::Dependencies { selection.clone() } else { None };
    let ties = use_watch(Why { resource: resource.clone(), other: other.clone() }).unwrap_or_default();
    // Until the next answer comes, the last one is about something else.
    let waiting = ties.waiting.as_ref().filter(|waiting| Some(&waiting.resource) == resource.as_ref());
    let relation = if other.is_some() { ties.relation.as_ref() } else { None };
    let steps = relation.map(Relation::steps).unwrap_or_default();
    let drawn = answer.and_then(|answer| (*answer).clone());
    let scene = drawn.as_ref().map(|(_, scene)| scene.clone()).unwrap_or_default();
    let path = match steps.first() {
        Some(first) => {
            [&first.dependent].into_iter().chain(steps.iter().map(|step| &step.prerequisite)).cloned().collect()
        }
        None => edge.map(|(prerequisite, dependent)| vec![dependent, prerequisite]).unwrap_or_default(),
    };
    // A table takes the canvas's place.
    let painted = if scene.is_table {
        Rc::new(Scene { options: scene.options.clone(), ..Scene::default() })
    } else {
        scene.clone()
    };
    let emphasis = Rc::new(emphasis(&painted, &explorer.local.borrow(), &path, selection.as_ref(), waiting, by_cursor));

    use_effect({
        let explorer = explorer.clone();
        let emphasis = emphasis.clone();
        move || {
            if let Some((canvas, (subject, _))) = explorer.canvas().zip(drawn) {
                canvas.show(subject, &painted, &emphasis);
            }
        }
    });
    let session = use_select(|state| state.session.id);
    let last_shown = use_mut_ref(|| (session, options.view));
    let is_mounted = use_mut_ref(|| false);
    use_effect_with((session, options.view, selection.clone()), {
        let explorer = explorer.clone();
        move |(session, view, selection)| {
            let (last_session, last_view) = last_shown.replace((*session, *view));
            // A workspace opens on the picture that it was left with, whatever was selected in that.
            if !is_mounted.replace(true) || last_session != *session {
                return;
            }
            let switched = last_view != *view;
            if selection.is_some() && explorer.local.borrow().wave.is_some() {
                explorer.update(|local| local.wave = None);
            }
            selection.iter().for_each(|selection| follow_selection(&explorer, selection, by_cursor, switched));
        }
    });

    let destination = use_select(|state| state.destination.as_ref().map(Rc::as_ptr));
    use_effect_with(destination, {
        let explorer = explorer.clone();
        move |_| explorer.app.state().destination.iter().for_each(|resource| explorer.go_to_in_place(resource))
    });

    let label = format!(
        "{}: {} Arrow keys move between nodes, Enter opens one, and plus and minus zoom.",
        scene.options.view.title(),
        scene.summary
    );
    let surface = html! { <div ref={viewport} class="p-viewport" tabindex="0" role="group" aria-label={label} data-embedded={flag(embedded)} /> };
    let local = explorer.local.borrow();
    html! {
        <div ref={&explorer.holder} class="picture" data-list={flag(scene.is_list)}>
            {toolbar::toolbar(&explorer, &local, &options, &scene)}
            {div("p-area", [
                surface,
                when(scene.is_table, || table::table(&explorer, &listing, &scene, selection.as_ref())),
                overlays::empty(&scene),
                overlays::tip(&local),
            ])}
            {why::why(&explorer, &local, &scene, waiting, relation)}
            {overlays::hidden(&explorer, &scene)}
            {when(!scene.is_table && !scene.nodes.is_empty(), || overlays::zoom(&explorer))}
            {status::status(&explorer, &local, &scene, selection.as_ref(), waiting)}
        </div>
    }
}

fn mount(explorer: &Explorer, viewport: HtmlElement, embedded: bool) {
    let receiver = explorer.clone();
    let canvas = Canvas::new(viewport, embedded, Callback::from(move |signal| receiver.receive(signal)));
    // A narrow page may open with the editor in front.
    let whole = (explorer.app.root.client_width().into(), explorer.app.root.client_height().into());
    let size = Some(canvas.size()).filter(|(width, _)| *width > 0.0).unwrap_or(whole);
    explorer.local.borrow_mut().canvas = Some(canvas);
    explorer.measure(size);
}

fn emphasis(
    scene: &Scene,
    local: &Local,
    path: &[Selection],
    selection: Option<&Selection>,
    waiting: Option<&Waiting>,
    by_cursor: bool,
) -> Emphasis {
    if !local.search.trim().is_empty() {
        Emphasis::of_search(scene, &local.search)
    } else if !path.is_empty() && scene.options.view == View::Dependencies {
        Emphasis::of_path(scene, path)
    } else if local.wave.is_some() {
        Emphasis::of_wave(scene, local.wave)
    } else if let Some(selection) = selection {
        let lit = match waiting {
            Some(waiting) => Emphasis::of_waiting(scene, waiting),
            None => Emphasis::of_selection(scene, selection),
        };
        // Someone who is typing wants to see the whole picture change, and a page of trees is read on.
        Emphasis { dims: lit.dims && !by_cursor && scene.options.view != View::Conditions, ..lit }
    } else {
        Emphasis::of_longest_chain(scene)
    }
}

/// A parameter chosen outside the picture is traced, and anything else is brought into sight. The editor's cursor
/// never moves the camera.
fn follow_selection(explorer: &Explorer, selection: &Selection, by_cursor: bool, switched: bool) {
    let (Some(canvas), options) = (explorer.canvas(), explorer.options()) else { return };
    let is_own = explorer.local.borrow().picked.as_ref().is_some_and(|(picked, _)| picked == selection);
    let in_trace = options.focus.is_some() && canvas.scene().showing(selection).next().is_some();
    let wants_trace = if switched {
        options.focus.is_none() && !is_own
    } else {
        !is_own && !in_trace && (!by_cursor || options.focus.is_some())
    };
    if options.view == View::Parameters && selection.kind == Kind::Parameter && wants_trace {
        explorer.focus_on(View::Parameters, selection, None);
    } else if !by_cursor && !switched {
        if options.view != View::Parameters && selection.kind == Kind::Parameter && !is_own {
            // That view is to open on this parameter, not on an earlier trace.
            explorer.change_view(&|options| drop(options.take_other_focus(View::Parameters)));
        }
        canvas.bring_into_sight(selection);
    }
}
