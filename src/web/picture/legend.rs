//! What the lines, icons and keys mean, for the scene on show.

use yew::prelude::*;

use super::explorer::Explorer;
use crate::export::svg::legend::{edge_samples, node_samples, status_samples};
use crate::scene::{Scene, View};
use crate::web::components::widgets::*;

pub fn legend(explorer: &Explorer, scene: &Scene) -> Html {
    let reading = match scene.options.view {
        View::Dependencies => "An arrow runs from a resource to one that waits for it.",
        View::Architecture => "What these values deploy. An arrow runs the way that requests and events go.",
        View::Parameters => "An arrow runs from a value to what uses it.",
        View::Conditions => "An arrow runs from an operand to its operator, and on to what the condition controls.",
        View::Stacks => {
            "An arrow runs from a stack to one that imports from it. Deploy them in the order of their numbers."
        }
    };
    // The samples are the drawing's own markup, and hold no template text.
    let sample = |(markup, meaning): (String, &str)| {
        let drawing = format!(r#"<svg class="p-scene" width="36" height="16" aria-hidden="true">{markup}</svg>"#);
        div("p-row", [Html::from_html_unchecked(drawing.into()), text(meaning)])
    };
    let wheel_zooms = explorer.app.config.persistent && !scene.is_list;
    let mut keys = vec![
        ("Zoom", if wheel_zooms { "wheel, pinch, + and −" } else { "Ctrl and wheel, pinch, + and −" }),
        if scene.is_list { ("Scroll", "wheel, drag, Page Down") } else { ("Pan", "drag, or Shift and arrows") },
        if scene.is_overview() { ("Trace", "click, or Enter") } else { ("Open or focus", "double-click, or Enter") },
    ];
    if scene.options.view == View::Dependencies {
        keys.push(("Why does it wait?", "Shift-click the other"));
    }
    let keys = keys.into_iter().map(|(action, how)| div("p-row", [span("p-name", action), span("muted", how)]));
    let page = match scene.options.view {
        View::Architecture => "architecture-view.html",
        View::Stacks => "several-stacks.html",
        _ => "views.html",
    };
    let manual = manual_link(&explorer.app, page, "More in the manual");
    let samples = status_samples(scene).into_iter().chain(edge_samples(scene));
    let samples = samples.chain(lights(scene.options.view)).chain(node_samples(scene));
    [tag("p", "p-row muted", [text(reading)])]
        .into_iter()
        .chain(samples.map(sample))
        .chain([tag("h2", "", [text("Moving about")])])
        .chain(keys)
        .chain(manual.map(|link| tag("p", "p-row", [link])))
        .collect()
}

/// Samples of the borders that a selection gives.
fn lights(view: View) -> [(String, &'static str); 3] {
    let (before, after) = match view {
        View::Dependencies | View::Stacks => ("The selection waits for it", "The selection holds it up"),
        View::Architecture => ("It leads to the selection", "The selection leads to it"),
        View::Parameters => ("The selection comes from it", "The selection reaches it"),
        View::Conditions => ("It decides the selection", "The selection decides it"),
    };
    let sample = |class: &str| {
        format!(r#"<g class="{class}"><rect class="p-box" x="1" y="1" width="33" height="14" rx="4"/></g>"#)
    };
    [(sample("p-selected"), "Selected"), (sample("p-upstream"), before), (sample("p-downstream"), after)]
}
