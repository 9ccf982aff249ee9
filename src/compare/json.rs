//! A comparison as JSON. Names in nested stacks are paths.

use serde_json::{Value as Json, json};

use super::model::{Comparison, DataLoss, Detail, Effect, KINDS, Loss, Problem, Remark, path_of};
use super::review::{Cause, Consequence, Section};
use super::when::Piece;
use crate::scene::Change;
use crate::source::HashMap;
use crate::trace::Kind;

pub fn json(comparison: &Comparison) -> Json {
    let loss = |loss: Loss| json!({"name": loss.path, "effect": loss.effect.text(), "certain": loss.certainty == DataLoss::Certain, "message": loss.certainty.text()});
    let mut result = json!({"data_loss": Json::from_iter(comparison.losses().into_iter().map(loss))});
    for kind in KINDS.into_iter().flatten() {
        result[format!("{}s", kind.name())] = json!({"added": [], "removed": [], "changed": []});
    }
    result["edges"] = json!({"added": [], "removed": []});
    let followers = followers(comparison);
    let mut order = Vec::new();
    let mut details = Vec::new();
    let mut add =
        |section: &str, change: &str, item: Json| result[section][change].as_array_mut().map(|list| list.push(item));
    for (stack, changes) in
        comparison.stacks.iter().flat_map(|stack| stack.paths.iter().map(|path| (path, &stack.changes)))
    {
        let path = |name: &String| path_of(stack, name);
        for (entry, name) in changes.entries.iter().flat_map(|entry| entry.names.iter().map(move |name| (entry, name)))
        {
            entry.kind.and_then(|kind| add(&format!("{}s", kind.name()), entry.change.name(), path(name).into()));
            if entry.change == Change::Changed {
                details.push(json!({
                    "kind": entry.kind.map_or("template", Kind::name),
                    "name": path(name),
                    "effect": entry.effect.map(Effect::text),
                    "also_replaces": followers.get(&(entry.kind, path(name))).cloned().unwrap_or_default(),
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
    let sections = comparison.review.sections.iter();
    result["causes"] = sections.flat_map(|section| section.causes.iter().map(move |own| cause(section, own))).collect();
    let problems = |change| Json::from_iter(comparison.problems.iter().filter(|own| own.change == change).map(problem));
    result["problems"] = json!({"added": problems(Change::Added), "removed": problems(Change::Removed)});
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

/// For each replaced resource, those that its new id replaces in turn.
fn followers(comparison: &Comparison) -> HashMap<(Option<Kind>, String), Vec<String>> {
    let mut followers = HashMap::<_, Vec<String>>::default();
    for instances in &comparison.stacks {
        for entry in instances.changes.entries.iter().filter(|entry| entry.effect == Some(Effect::Replaced)) {
            let Some(first) = &entry.follows else { continue };
            let paths = instances.paths.iter().flat_map(|stack| entry.names.iter().map(|name| path_of(stack, name)));
            followers.entry((Some(Kind::Resource), first.clone())).or_default().extend(paths);
        }
    }
    followers
}

fn cause(section: &Section, Cause { entry, when, consequences, .. }: &Cause) -> Json {
    let when: String = when.iter().map(Piece::text).collect();
    let changed = consequences.iter().filter(|consequence| consequence.sentence.is_empty());
    let named = |Consequence { paths, entry, .. }: &Consequence| {
        let kind = entry.kind.map_or("template", Kind::name);
        Vec::from_iter(paths.iter().map(|path| json!({"kind": kind, "name": path})))
    };
    json!({
        "file": (!section.file.is_empty()).then_some(&section.file),
        "kind": entry.kind.map_or(section.origin.name(), Kind::name),
        "name": entry.names[0],
        "change": entry.change.name(),
        "when": (!when.is_empty()).then_some(when),
        "changes": Json::from_iter(entry.details.iter().map(detail)),
        "leads_to": Json::from_iter(changed.flat_map(named)),
    })
}

fn problem(problem: &Problem) -> Json {
    json!({
        "severity": problem.severity,
        "code": problem.code,
        "message": problem.message,
        "file": problem.file,
        "line": problem.line,
        "places": problem.others + 1,
    })
}
