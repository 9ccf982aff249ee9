//! What floats over the canvas.

use yew::prelude::*;

use super::canvas::{Canvas, ZOOM_STEP};
use super::explorer::{Explorer, Local};
use crate::scene::{Emphasis, Light, Scene, Selection, View, Wait};
use crate::web::components::icons::{self, Icon};
use crate::web::components::widgets::*;
use crate::web::workspace::file_name;

const MINUS: Icon = Icon("M5 12h14");
const FIT: Icon = Icon("M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5");
/// More can be chosen by clicking them.
const MOST_CHOICES: usize = 300;

pub fn empty(scene: &Scene) -> Html {
    when(scene.nodes.is_empty(), || tag("p", "p-empty muted", [text(&scene.summary)]))
}

pub fn zoom(explorer: &Explorer) -> Html {
    let control = |icon, label, run: fn(&Canvas)| {
        icon_button(icon, label, explorer.on(move |explorer| explorer.canvas().iter().for_each(run)))
    };
    div(
        "p-zoom",
        [
            control(icons::PLUS, "Zoom in", |canvas| canvas.zoom_by(ZOOM_STEP)),
            control(MINUS, "Zoom out", |canvas| canvas.zoom_by(1.0 / ZOOM_STEP)),
            control(FIT, "Fit to screen", Canvas::fit),
        ],
    )
}

pub fn hidden(explorer: &Explorer, scene: &Scene) -> Html {
    let show_all = explorer.setting(|options| (options.filters, options.focus) = Default::default());
    let undo = when(scene.options.view != View::Parameters, || button("link", "Show all", show_all));
    when(!scene.hidden.is_empty(), || {
        div("p-hidden", [span("", &format!("Hidden: {}", scene.hidden.join(", "))), undo])
    })
}

pub fn why(explorer: &Explorer, local: &Local, scene: &Scene, steps: &[Wait]) -> Html {
    let Some((dependent, prerequisite)) = &local.why else { return Html::default() };
    let lit = Emphasis::of_selection(scene, dependent);
    let upstream = scene.nodes.iter().zip(&lit.nodes).filter(|(_, light)| **light == Light::Upstream);
    let mut choices: Vec<Selection> =
        upstream.filter_map(|(node, _)| node.card.subject.clone()).take(MOST_CHOICES).collect();
    choices.extend(prerequisite.clone().filter(|chosen| !choices.contains(chosen)));
    let prompt = (String::new(), if choices.is_empty() { "nothing" } else { "choose, or click one…" }.to_owned());
    let options = [prompt].into_iter().chain(choices.iter().map(|choice| (choice.path(), choice.path()))).collect();
    let onchange = Callback::from({
        let (explorer, dependent) = (explorer.clone(), dependent.clone());
        move |path: String| {
            let chosen = choices.iter().find(|choice| choice.path() == path).cloned();
            explorer.update(|local| local.why = Some((dependent.clone(), chosen)));
        }
    });
    let chosen = prerequisite.as_ref().map(Selection::path).unwrap_or_default();
    let name = |selection: &Selection| tag("strong", "", [text(&selection.name)]);
    let step = |step: &Wait| {
        let span = step.reason.span;
        let reveal = explorer.on(move |explorer| span.into_iter().for_each(|span| explorer.app.reveal(span)));
        let reason = button("link", &format!("{}: {}", step.reason.label, step.reason.text), reveal);
        tag("li", "", [name(&step.dependent), text(" waits for "), name(&step.prerequisite), div("", [reason])])
    };
    let remark = match (prerequisite, steps.first()) {
        (Some(_), None) => "Neither waits for the other, so they can be created in parallel.",
        (_, Some(first)) if !dependent.inner_stack().starts_with(&first.dependent.inner_stack()) => {
            "It is the other way round."
        }
        _ if steps.iter().any(|step| !step.active.possible()) => "With these values it does not.",
        _ => "",
    };
    let question = tag(
        "p",
        "",
        [
            text("Why does "),
            name(dependent),
            text(" wait for "),
            select("The resource that it waits for", options, &chosen, onchange),
        ],
    );
    let close = icon_button(
        icons::CLOSE,
        "Close the explanation",
        explorer.on(|explorer| explorer.update(|local| local.why = None)),
    );
    div(
        "p-why",
        [
            div("p-question", [question, close]),
            when(!remark.is_empty(), || tag("p", "muted", [text(remark)])),
            when(!steps.is_empty(), || tag("ol", "", steps.iter().take(MOST_CHOICES).map(step))),
        ],
    )
}

pub fn tip(local: &Local) -> Html {
    let (Some(tip), Some(canvas)) = (&local.tip, &local.canvas) else { return Html::default() };
    let notes = tip
        .inspection
        .notes
        .iter()
        .flat_map(|note| [tag("dt", "", [text(&note.label)]), tag("dd", "", [text(&note.text)])]);
    let place = tip.inspection.place.as_ref().map(|place| format!("{}:{}", file_name(&place.path), place.line));
    let more = (tip.inspection.more > 0).then(|| format!("and {} more", tip.inspection.more));
    let footer: Vec<String> = more.into_iter().chain(place).collect();
    let content: Html =
        [tag("strong", "", [text(&tip.title)]), tag("dl", "", notes), span("detail", &footer.join(" · "))]
            .into_iter()
            .collect();
    html! { <Tooltip at={(tip.at.x, tip.at.y)} room={canvas.size()} {content} /> }
}

#[derive(Properties, PartialEq)]
struct TooltipProps {
    at: (f64, f64),
    room: (f64, f64),
    content: Html,
}

/// Placed through the style object, since a strict policy refuses a style attribute.
#[component]
fn Tooltip(props: &TooltipProps) -> Html {
    let holder = use_node_ref();
    use_effect({
        let (holder, at, room) = (holder.clone(), props.at, props.room);
        move || {
            let Some(tooltip) = holder.cast::<web_sys::HtmlElement>() else { return };
            let (width, height) = (f64::from(tooltip.offset_width()), f64::from(tooltip.offset_height()));
            let top = if at.1 + 24.0 + height < room.1 { at.1 + 20.0 } else { at.1 - 16.0 - height };
            let left = (at.0 + 12.0).min(room.0 - width - 8.0);
            let _ = tooltip
                .style()
                .set_property("translate", &format!("{}px {}px", left.max(4.0) as i32, top.max(4.0) as i32));
        }
    });
    html! { <div ref={holder} class="p-tip" role="tooltip">{props.content.clone()}</div> }
}
