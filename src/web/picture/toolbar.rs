//! The row of controls above the canvas.

use std::rc::Rc;

use yew::prelude::*;

use super::explorer::{Explorer, Local};
use super::popover::popover;
use super::{filters, legend, search, table};
use crate::layout::Direction;
use crate::scene::{Figure, Scene, View, ViewOptions};
use crate::web::components::icons::{self, Icon};
use crate::web::components::widgets::*;

const HIDE: Icon = Icon("M4 5h16l-6 7.5V19l-4-2v-4.5z");
const SUMMARY: Icon = Icon("M4 9h12v10H4zM8 9V5h12v10h-4");
const STACKS: Icon = Icon("M3 4h18v16H3zM7 9h4v3H7zM13 13h4v3h-4z");
const WAVES: Icon = Icon("M5 6v12M12 4v16M19 8v8");
const CHAIN: Icon = Icon("M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11");
const RIGHT: Icon = Icon("M4 12h15M13 6l6 6-6 6");
const DOWN: Icon = Icon("M12 4v15M6 13l6 6 6-6");
const LEGEND: Icon = Icon("M4 7h4M12 7h8M4 12h4M12 12h8M4 17h4M12 17h8");

pub fn toolbar(explorer: &Explorer, local: &Local, options: &ViewOptions, scene: &Rc<Scene>) -> Html {
    let is_graph = options.view == View::Dependencies;
    let sheet = |content: fn(&Explorer, &Scene) -> Html| {
        let explorer = explorer.clone();
        let scene = scene.clone();
        Callback::from(move |()| content(&explorer, &scene))
    };
    let (icon, turn, turned) = match scene.direction {
        Direction::LeftRight => (DOWN, "Lay out from top to bottom", Direction::TopBottom),
        Direction::TopBottom => (RIGHT, "Lay out from left to right", Direction::LeftRight),
    };
    let row = [
        if scene.is_table { table::filters(explorer, scene) } else { search::search(explorer, &local.search, options) },
        focus(explorer, options, scene),
        div("p-spacer", []),
        when(scene.has_summary, || {
            switch(SUMMARY, "Summary", !options.everything, explorer.setting(ViewOptions::switch_summary))
        }),
        when(is_graph && scene.has_stacks, || {
            switch(STACKS, "Open all stacks", options.opens_all, explorer.setting(ViewOptions::switch_all_stacks))
        }),
        when(is_graph, || popover(HIDE, "Hide", options.filters.hide_something(), sheet(filters::filters))),
        when(is_graph, || switch(WAVES, "Waves", options.waves, explorer.setting(|options| options.waves ^= true))),
        when(is_graph, || {
            switch(
                CHAIN,
                "Longest chain",
                options.longest_chain,
                explorer.setting(|options| options.longest_chain ^= true),
            )
        }),
        when(
            !scene.is_list && !scene.nodes.iter().any(|node| node.card.figure().is_some_and(Figure::is_holder)),
            || icon_button(icon, turn, explorer.setting(move |options| options.direction = Some(turned))),
        ),
        when(!scene.is_table, || popover(LEGEND, "Legend", false, sheet(legend::legend))),
    ];
    div("p-top", [div("p-toolbar", row), when(is_graph && options.waves, || waves(explorer, local.wave, scene))])
}

fn switch(icon: Icon, label: &'static str, pressed: bool, onclick: Click) -> Html {
    html! {
        <button type="button" class="p-tool" aria-pressed={flag(pressed)} aria-label={label} title={label} {onclick}>
            {icon.html()}{span("label", label)}
        </button>
    }
}

fn focus(explorer: &Explorer, options: &ViewOptions, scene: &Scene) -> Html {
    if options.focus.is_none() {
        return Html::default();
    }
    let leave = explorer.app.returning_to_picture(explorer.setting(|options| options.focus = None));
    if options.view == View::Parameters {
        return button("button", "← All parameters", leave);
    }
    let depths = [("", "All steps"), ("1", "1 step"), ("2", "2 steps"), ("3", "3 steps"), ("5", "5 steps")];
    let depth = || {
        let explorer = explorer.clone();
        let choose =
            Callback::from(move |steps: String| explorer.change_view(&|options| options.depth = steps.parse().ok()));
        let chosen = options.depth.map(|depth| depth.to_string()).unwrap_or_default();
        select(
            "Steps from the focus",
            depths.map(|(steps, label)| (steps.into(), label.into())).into(),
            &chosen,
            choose,
        )
    };
    let name = span("p-name", scene.focus.as_deref().unwrap_or("Focus not found"));
    div(
        "p-focused",
        [name, when(options.view == View::Dependencies, depth), icon_button(icons::CLOSE, "Leave the focus", leave)],
    )
}

fn waves(explorer: &Explorer, chosen: Option<u32>, scene: &Scene) -> Html {
    let sizes = scene.wave_sizes.iter().copied();
    let chips = (1..).zip(sizes).filter(|(_, size)| *size > 0).take(200).map(|(wave, size)| {
        let choose = explorer
            .on(move |explorer| explorer.update(|local| local.wave = (local.wave != Some(wave)).then_some(wave)));
        chip(&format!("Wave {wave} ·"), Some(size), chosen == Some(wave), choose)
    });
    div("p-waves", [span("muted", "Created in parallel:")].into_iter().chain(chips))
}
