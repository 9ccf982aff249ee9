//! What stands around the canvas, or floats over it.

use yew::prelude::*;

use super::canvas::{Canvas, ZOOM_STEP};
use super::explorer::{Explorer, Local};
use crate::scene::{Scene, View};
use crate::source::file_name;
use crate::trace::{Kind, Selection};
use crate::web::components::icons::{self, Icon};
use crate::web::components::widgets::*;

const MINUS: Icon = Icon("M5 12h14");
const FIT: Icon = Icon("M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5");

pub fn empty(scene: &Scene) -> Html {
    when(scene.nodes.is_empty() && !scene.is_table, || tag("p", "p-empty muted", [text(&scene.summary)]))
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
    if scene.hidden.is_empty() || scene.is_table {
        return Html::default();
    }
    let offer = |label, command| button("link", label, explorer.app.returning_to_picture(command));
    let undo = if scene.options.view != View::Parameters {
        offer("Show all", explorer.setting(|options| (options.filters, options.focus) = Default::default()))
    } else if scene.namesakes > 0 {
        let shared = Selection::new(Kind::Parameter, scene.focus.clone().unwrap_or_default());
        offer("Trace all", explorer.setting(move |options| options.focus_on(View::Parameters, &shared, None)))
    } else {
        Html::default()
    };
    div("p-hidden", [span("", &format!("Hidden: {}", scene.hidden.join(", "))), undo])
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
        let holder = holder.clone();
        let at = props.at;
        let room = props.room;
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
