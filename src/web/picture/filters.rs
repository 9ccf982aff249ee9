//! The choices of what the dependency view leaves out.

use std::cmp::Reverse;

use yew::prelude::*;

use super::explorer::{Explorer, toggle};
use crate::graph::EdgeKind;
use crate::scene::{Filters, Scene, Stroke, short_type};
use crate::sorting::Sorting;
use crate::source::Named;
use crate::web::components::widgets::*;

const BUSIEST: usize = 5;
const COMMONEST: usize = 40;

pub fn filters(explorer: &Explorer, scene: &Scene) -> Html {
    let chosen = explorer.options().filters;
    Html::from_iter([
        general(explorer, &chosen),
        edge_kinds(explorer, scene, &chosen),
        hubs(explorer, scene, &chosen),
        types(explorer, scene, &chosen),
    ])
}

fn general(explorer: &Explorer, chosen: &Filters) -> Html {
    let imply = explorer.setting(|options| options.filters.implied ^= true);
    let disable = regroup(explorer, |filters| filters.disabled ^= true);
    let fold = regroup(explorer, |filters| {
        filters.fold ^= true;
        filters.unfolded.clear();
    });
    Html::from_iter([
        check("implied", "Edges that others imply", None, chosen.implied, imply),
        check("disabled", "Disabled resources", None, chosen.disabled, disable),
        check("fold", "Fold similar siblings", None, chosen.fold, fold),
    ])
}

fn edge_kinds(explorer: &Explorer, scene: &Scene, chosen: &Filters) -> Html {
    let mut rows = Vec::new();
    for stroke in Stroke::ALL {
        let Stroke::Waits(kind) = stroke else { continue };
        let drawn = scene.edges.iter().filter(|edge| edge.stroke == stroke).count();
        let hidden = chosen.edge_kinds.contains(&kind);
        // Only Heat adds edges of its own.
        if kind == EdgeKind::Implicit && scene.is_cloudformation && drawn == 0 && !hidden {
            continue;
        }
        let flip = explorer.setting(move |options| toggle(&mut options.filters.edge_kinds, &kind));
        let meaning = stroke.meaning(scene);
        rows.push(check(meaning, meaning, if hidden { None } else { Some(drawn) }, hidden, flip));
    }
    headed("Edges", rows)
}

fn hubs(explorer: &Explorer, scene: &Scene, chosen: &Filters) -> Html {
    let mut degrees = vec![0; scene.nodes.len()];
    scene.edges.iter().flat_map(|edge| [edge.from, edge.to]).for_each(|node| degrees[node] += 1);
    let resources = scene.nodes.iter().zip(degrees).filter(|(node, degree)| *degree > 2 && node.card.subject.is_some());
    let drawn = resources.map(|(node, degree)| (node.id.clone(), degree)).collect();
    let mut rows = Vec::new();
    for (path, degree) in listed(drawn, BUSIEST, &chosen.resources) {
        let flipped = path.clone();
        let flip = explorer.setting(move |options| toggle(&mut options.filters.resources, &flipped));
        rows.push(check(&path, &scene.title(&path), degree, degree.is_none(), flip));
    }
    headed("Resources with the most edges", rows)
}

fn types(explorer: &Explorer, scene: &Scene, chosen: &Filters) -> Html {
    let mut uses: Named<usize> = Named::default();
    for name in scene.nodes.iter().filter_map(|node| node.card.type_name.as_deref()) {
        *uses.entry(name.into()).or_default() += 1;
    }
    let drawn = uses.iter().map(|(name, count)| (name.to_string(), *count)).collect();
    let mut rows = Vec::new();
    for (name, count) in listed(drawn, COMMONEST, &chosen.types) {
        let flipped = name.clone();
        let flip = regroup(explorer, move |filters| toggle(&mut filters.types, &flipped));
        rows.push(check(&name, short_type(&name), count, count.is_none(), flip));
    }
    headed("Types", rows)
}

fn headed(title: &str, rows: Vec<Html>) -> Html {
    when(!rows.is_empty(), || Html::from_iter([tag("h2", "", [text(title)]), Html::from_iter(rows)]))
}

/// A click handler that hides or shows a whole group of resources, with no exceptions left over.
fn regroup(explorer: &Explorer, change: impl Fn(&mut Filters) + 'static) -> Click {
    explorer.setting(move |options| {
        options.filters.exceptions.clear();
        change(&mut options.filters);
    })
}

/// The hidden names, which have no count, and the drawn ones with the highest counts.
/// They are in order of name, so that a row keeps its place when it is ticked.
fn listed(mut drawn: Vec<(String, usize)>, limit: usize, hidden: &[String]) -> Vec<(String, Option<usize>)> {
    drawn.retain(|(name, _)| !hidden.contains(name));
    drawn.order_by_key(|(_, count)| Reverse(*count));
    let highest = drawn.into_iter().take(limit).map(|(name, count)| (name, Some(count)));
    let mut rows = Vec::from_iter(highest.chain(hidden.iter().map(|name| (name.clone(), None))));
    rows.order();
    rows.dedup();
    rows
}

/// The key keeps the focus on this row while others come and go.
fn check(key: &str, label: &str, count: Option<usize>, checked: bool, onclick: Click) -> Html {
    html! {
        <label {key} class="p-row">
            <input type="checkbox" {checked} {onclick} />
            {span("p-name", label)}
            {count.map(|count| span("count", &count.to_string())).unwrap_or_default()}
        </label>
    }
}
