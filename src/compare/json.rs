//! A comparison as JSON. Names in nested stacks are paths.

use serde_json::{Value as Json, json};

use super::model::{Comparison, Detail, Effect, KINDS, Remark};
use crate::scene::{Change, Kind};

pub fn json(comparison: &Comparison) -> Json {
    let mut result = json!({});
    for kind in KINDS.into_iter().flatten() {
        result[format!("{}s", kind.name())] = json!({"added": [], "removed": [], "changed": []});
    }
    result["edges"] = json!({"added": [], "removed": []});
    let (mut order, mut details) = (Vec::new(), Vec::new());
    let mut add =
        |section: &str, change: &str, item: Json| result[section][change].as_array_mut().map(|list| list.push(item));
    for (stack, changes) in
        comparison.stacks.iter().flat_map(|stack| stack.paths.iter().map(|path| (path, &stack.changes)))
    {
        let path = |name: &String| -> String { stack.iter().flat_map(|name| [name, "/"]).chain([&**name]).collect() };
        for (entry, name) in changes.entries.iter().flat_map(|entry| entry.names.iter().map(move |name| (entry, name)))
        {
            entry.kind.and_then(|kind| add(&format!("{}s", kind.name()), entry.change.name(), path(name).into()));
            if entry.change == Change::Changed {
                details.push(json!({
                    "kind": entry.kind.map_or("template", Kind::name),
                    "name": path(name),
                    "effect": entry.effect.map(Effect::text),
                    "also_replaces": Json::from_iter(entry.also_replaces.iter().map(path)),
                    "changes": Json::from_iter(entry.details.iter().map(detail)),
                }));
            }
        }
        for edge in &changes.edges {
            add("edges", edge.change.name(), json!([path(&edge.dependent), path(&edge.prerequisite)]));
        }
        let moves = changes.moves.iter();
        order.extend(
            moves.map(|moved| json!({"name": path(&moved.name), "before": moved.waves[0], "after": moved.waves[1]})),
        );
    }
    result["order"] = order.into();
    result["details"] = details.into();
    result["notices"] = comparison.notices.clone().into();
    result
}

fn detail(detail: &Detail) -> Json {
    json!({
        "path": detail.path,
        "before": detail.before,
        "after": detail.after,
        "remark": detail.remark.map(Remark::text),
        "effect": detail.effect.map(Effect::text),
    })
}
