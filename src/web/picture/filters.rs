//! The choices of what the dependency view leaves out.

use yew::prelude::*;

use super::explorer::{Explorer, toggle};
use crate::graph::EdgeKind;
use crate::scene::{Filters, Scene, Stroke, short_type};
use crate::source::Named;
use crate::web::components::widgets::*;

const BUSIEST: usize = 5;
const COMMONEST: usize = 40;

pub fn filters(explorer: &Explorer, scene: &Scene) -> Html {
    let chosen = explorer.options().filters;
    let heading = |title| tag("h2", "", [text(title)]);
    let mut rows = vec![
        check(
            "Edges that others imply",
            None,
            chosen.implied,
            explorer.setting(|options| options.filters.implied ^= true),
        ),
        check("Disabled resources", None, chosen.disabled, regroup(explorer, |filters| filters.disabled ^= true)),
        check(
            "Fold similar siblings",
            None,
            chosen.fold,
            regroup(explorer, |filters| {
                filters.fold ^= true;
                filters.unfolded.clear();
            }),
        ),
        heading("Edges"),
    ];
    for stroke in Stroke::ALL {
        let Stroke::Waits(kind) = stroke else { continue };
        let drawn = scene.edges.iter().filter(|edge| edge.stroke == stroke).count();
        let hidden = chosen.edge_kinds.contains(&kind);
        // Only Heat adds edges of its own.
        if kind == EdgeKind::Implicit && scene.is_cloudformation && drawn == 0 && !hidden {
            continue;
        }
        let flip = explorer.setting(move |options| toggle(&mut options.filters.edge_kinds, &kind));
        rows.push(check(stroke.meaning(scene), if hidden { None } else { Some(drawn) }, hidden, flip));
    }

    let mut degrees = vec![0; scene.nodes.len()];
    scene.edges.iter().flat_map(|edge| [edge.from, edge.to]).for_each(|node| degrees[node] += 1);
    let resources = scene.nodes.iter().zip(degrees).filter(|(node, degree)| *degree > 2 && node.card.subject.is_some());
    let hubs = ranked(resources.map(|(node, degree)| (node.id.clone(), degree)).collect(), BUSIEST, &chosen.resources);
    rows.extend((!hubs.is_empty()).then(|| heading("Resources with the most edges")));
    for (path, degree) in hubs {
        let label = scene.title(&path);
        rows.push(check(
            &label,
            degree,
            degree.is_none(),
            explorer.setting(move |options| toggle(&mut options.filters.resources, &path)),
        ));
    }

    let mut types: Named<usize> = Named::default();
    scene
        .nodes
        .iter()
        .filter_map(|node| node.card.type_name.as_deref())
        .for_each(|name| *types.entry(name.into()).or_default() += 1);
    rows.push(heading("Types"));
    for (name, uses) in
        ranked(types.iter().map(|(name, uses)| (name.to_string(), *uses)).collect(), COMMONEST, &chosen.types)
    {
        let label = short_type(&name).to_owned();
        rows.push(check(
            &label,
            uses,
            uses.is_none(),
            regroup(explorer, move |filters| toggle(&mut filters.types, &name)),
        ));
    }
    rows.into_iter().collect()
}

/// A click handler that hides or shows a whole group of resources, with no exceptions left over.
fn regroup(explorer: &Explorer, change: impl Fn(&mut Filters) + 'static) -> Click {
    explorer.setting(move |options| {
        options.filters.exceptions.clear();
        change(&mut options.filters);
    })
}

/// The hidden names, which have no count, then the drawn ones with the highest counts.
fn ranked(mut drawn: Vec<(String, usize)>, limit: usize, hidden: &[String]) -> Vec<(String, Option<usize>)> {
    drawn.retain(|(name, _)| !hidden.contains(name));
    let highest = std::iter::from_fn(|| {
        let index = (0..drawn.len()).rev().max_by_key(|index| drawn[*index].1)?;
        Some(drawn.remove(index))
    });
    hidden
        .iter()
        .map(|name| (name.clone(), None))
        .chain(highest.take(limit).map(|(name, count)| (name, Some(count))))
        .collect()
}

fn check(label: &str, count: Option<usize>, checked: bool, onclick: Click) -> Html {
    let input = html! { <input type="checkbox" {checked} {onclick} /> };
    tag(
        "label",
        "p-row",
        [input, span("p-name", label), count.map(|count| span("count", &count.to_string())).unwrap_or_default()],
    )
}
