//! The question "Why does it wait?", and its answer.

use yew::prelude::*;

use super::explorer::{Explorer, Local};
use crate::scene::{Relation, Scene, Wait, Waiting};
use crate::trace::Selection;
use crate::web::components::icons;
use crate::web::components::widgets::*;

/// More can be chosen by clicking them.
const MOST_CHOICES: usize = 300;

/// Opens the question, with the keyboard on its list of prerequisites.
pub fn ask(explorer: &Explorer, resource: &Selection) {
    explorer.update(|local| local.why = Some((resource.clone(), None)));
    explorer.app.focus_soon(".p-why select");
}

fn close(explorer: &Explorer) {
    explorer.update(|local| local.why = None);
    explorer.app.focus_picture();
}

pub fn why(
    explorer: &Explorer,
    local: &Local,
    scene: &Scene,
    waiting: Option<&Waiting>,
    relation: Option<&Relation>,
) -> Html {
    let Some((dependent, chosen)) = &local.why else { return Html::default() };
    let choice = choice(explorer, scene, dependent, chosen.as_ref(), waiting);
    let question = tag("p", "", [text("Why does "), name(scene, dependent), text(" wait for "), choice]);
    let close_button = icon_button(icons::CLOSE, "Close the explanation", explorer.on(close));
    let remark = relation.map(remark).unwrap_or_default();
    let steps = relation.map(Relation::steps).unwrap_or_default();
    let onkeydown = {
        let explorer = explorer.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                close(&explorer);
            }
        }
    };
    html! {
        <div class="p-why" {onkeydown}>
            {div("p-question", [question, close_button])}
            {when(!remark.is_empty(), || tag("p", "muted", [prose(&remark)]))}
            {when(!steps.is_empty(), || tag("ol", "", steps.iter().take(MOST_CHOICES).map(|wait| step(explorer, scene, wait))))}
        </div>
    }
}

fn name(scene: &Scene, resource: &Selection) -> Html {
    tag("strong", "", [text(scene.construct(&resource.path()).unwrap_or(&resource.name))])
}

fn choice(
    explorer: &Explorer,
    scene: &Scene,
    dependent: &Selection,
    chosen: Option<&Selection>,
    waiting: Option<&Waiting>,
) -> Html {
    let mut choices: Vec<Selection> =
        waiting.into_iter().flat_map(Waiting::all_prerequisites).take(MOST_CHOICES).collect();
    let prompt = if waiting.is_some() && choices.is_empty() { "nothing" } else { "choose, or click one…" };
    if let Some(chosen) = chosen
        && !choices.contains(chosen)
    {
        choices.push(chosen.clone());
    }
    let mut options = vec![(String::new(), prompt.to_owned())];
    options.extend(choices.iter().map(|choice| (choice.path(), scene.title(&choice.path()))));
    let explorer = explorer.clone();
    let dependent = dependent.clone();
    let onchange = move |path: String| {
        let chosen = choices.iter().find(|choice| choice.path() == path).cloned();
        explorer.update(|local| local.why = Some((dependent.clone(), chosen)));
    };
    select("The resource that it waits for", options, &chosen.map(Selection::path).unwrap_or_default(), onchange.into())
}

fn remark(relation: &Relation) -> String {
    let holds = relation.steps().iter().all(|step| step.active.possible());
    match relation {
        Relation::Waits(_) if holds => String::new(),
        Relation::Waits(_) => "With these values it does not.".into(),
        Relation::HoldsUp(_) if holds => "It is the other way round.".into(),
        Relation::HoldsUp(_) => "It does not. With other values it could be the other way round.".into(),
        Relation::Nested { outer, inner } => {
            format!(
                "`{}` is a part of `{}`, which is complete only when all its parts are.",
                inner.path(),
                outer.path()
            )
        }
        Relation::Disabled(resource) => {
            format!("Neither waits for the other, and `{}` is not created with these values.", resource.path())
        }
        Relation::Absent(resource) => format!("`{}` is not in this version of the template.", resource.path()),
        Relation::Parallel => "Neither waits for the other, so they can be created in parallel.".into(),
    }
}

fn step(explorer: &Explorer, scene: &Scene, wait: &Wait) -> Html {
    let span = wait.reason.span;
    let reveal = explorer.on(move |explorer| span.into_iter().for_each(|span| explorer.app.reveal(span)));
    let reason = button("link", &format!("{}: {}", wait.reason.label, wait.reason.text), reveal);
    tag(
        "li",
        "",
        [name(scene, &wait.dependent), text(" waits for "), name(scene, &wait.prerequisite), div("", [reason])],
    )
}
