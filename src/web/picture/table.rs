//! The table of parameters, which takes the canvas's place where their flow is too large to draw.

use std::rc::Rc;

use yew::prelude::*;

use super::explorer::Explorer;
use crate::scene::{Card, Column, Listing, Mark, Node, Scene, Shape, Subset};
use crate::trace::Selection;
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::hooks::use_app;
use crate::web::state::Action;

/// The filter finds the rest.
const MOST_ROWS: usize = 2000;

/// The controls that narrow the table.
pub fn filters(explorer: &Explorer, scene: &Scene) -> Html {
    let app = &explorer.app;
    let listing = app.state().listing.clone();
    let oninput = Callback::from({
        let app = app.clone();
        let listing = listing.clone();
        move |filter| app.dispatch(Action::SetListing(Listing { filter, ..listing.clone() }))
    });
    let subset = |label, subset: Subset| {
        let is_chosen = listing.subset == subset;
        let next = if is_chosen { Subset::All } else { subset };
        chip(label, None, is_chosen, app.on(Action::SetListing(Listing { subset: next, ..listing.clone() })))
    };
    let has_changes = scene.nodes.iter().any(|node| change(&node.card).is_some());
    Html::from_iter([
        div("p-search", [search_box("Filter by name or value", &listing.filter, oninput)]),
        subset("Unused", Subset::Unused),
        when(has_changes || listing.subset == Subset::Changed, || subset("Changed", Subset::Changed)),
    ])
}

pub fn table(explorer: &Explorer, listing: &Listing, scene: &Rc<Scene>, selection: Option<&Selection>) -> Html {
    let headers = Column::ALL.map(|column| header(explorer, listing, column));
    let rows = scene.nodes.iter().enumerate().take(MOST_ROWS).map(|(index, node)| {
        if node.card.shape == Shape::Heading {
            return section(node);
        }
        let scene = scene.clone();
        let trace = explorer.on(move |explorer| explorer.activate(&scene, index));
        row(node, selection, explorer.app.returning_to_picture(trace))
    });
    let remark = match scene.nodes.len() {
        0 => "No parameter matches.",
        1..=MOST_ROWS => "",
        _ => "There are more. The filter finds them.",
    };
    html! {
        <Scroller selection={selection.cloned()}>
            {tag("table", "", [tag("thead", "", [tag("tr", "", headers)]), tag("tbody", "", rows)])}
            {when(!remark.is_empty(), || div("empty", [text(remark)]))}
        </Scroller>
    }
}

fn header(explorer: &Explorer, listing: &Listing, column: Column) -> Html {
    let title = match column {
        Column::Name => "Name",
        Column::Value => "Value",
        Column::Reach => "Reaches",
    };
    let is_sorted = listing.sorted_by == column;
    let is_reversed = is_sorted && !listing.is_reversed;
    let onclick = explorer.app.on(Action::SetListing(Listing { sorted_by: column, is_reversed, ..listing.clone() }));
    let descends = (column == Column::Reach) != listing.is_reversed;
    let (order, arrow) = if descends { ("descending", icons::CHEVRON_DOWN) } else { ("ascending", icons::CHEVRON_UP) };
    html! {
        <th scope="col" aria-sort={is_sorted.then_some(order)}>
            <button type="button" {onclick}>{text(title)}{when(is_sorted, || arrow.html())}</button>
        </th>
    }
}

fn section(heading: &Node) -> Html {
    let title = text(Column::Name.text(&heading.card));
    let advice = span("detail", Column::Reach.text(&heading.card));
    html! { <tr class="p-section"><th colspan="3" scope="colgroup">{title}{advice}</th></tr> }
}

fn change(card: &Card) -> Option<&'static str> {
    card.marks.iter().find(|mark| matches!(mark, Mark::Change(_))).map(|mark| mark.name())
}

fn row(node: &Node, selection: Option<&Selection>, onclick: Click) -> Html {
    let card = &node.card;
    let change = change(card);
    let name = html! { <button type="button">{text(Column::Name.text(card))}</button> };
    let signs = [
        change.map(|change| span("p-change", change)).unwrap_or_default(),
        card.problem.map(severity_icon).unwrap_or_default(),
    ];
    let meter = html! { <progress aria-hidden="true" max="100" value={card.meter.unwrap_or(0).to_string()} /> };
    let cells = [
        tag("td", "", [name].into_iter().chain(signs)),
        tag("td", "p-cell-value", [text(Column::Value.text(card))]),
        tag("td", "p-cell-reach", [meter, text(Column::Reach.text(card))]),
    ];
    html! {
        <tr data-node={card.shows().map(Selection::path)} data-kind="parameter" data-change={change}
            data-selected={flag(card.shows() == selection)} {onclick}>{for cells}</tr>
    }
}

#[derive(Properties, PartialEq)]
struct ScrollerProps {
    selection: Option<Selection>,
    children: Html,
}

/// Keeps the selected row in sight, also on the way back from its trace.
#[component]
fn Scroller(props: &ScrollerProps) -> Html {
    let app = use_app();
    let holder = use_node_ref();
    use_effect_with((holder.clone(), props.selection.clone()), move |(holder, _)| {
        // In an embed, this would scroll the page around it too.
        if app.config.persistent
            && let Some(row) = find(holder, "[data-selected=true]")
        {
            scroll_to(&row);
        }
    });
    let onkeydown = |event: KeyboardEvent| {
        move_focus(&event, ".p-table", "tbody button", ["ArrowUp", "ArrowDown"]);
    };
    html! {
        <div ref={holder} class="p-table" role="group" aria-label="Table of parameters" {onkeydown}>
            {props.children.clone()}
        </div>
    }
}
