//! What to do next: values that would create something, and environments that would map a type.

use yew::prelude::*;

use super::icons;
use super::what_if::apply;
use super::widgets::*;
use crate::service::advice::{Advice, Alternative, Choice, GetAdvice, GetChoices, Offer};
use crate::source::file_name;
use crate::trace::Selection;
use crate::web::app::App;
use crate::web::hooks::{use_app, use_select, use_watch};
use crate::web::state::{Action, PanelTab};

/// In the banner. The Project panel has them all.
const MOST_ALTERNATIVES: usize = 4;
const MOST_CHOICES: usize = 30;

/// Stands over the picture until it is followed or dismissed.
#[component]
pub fn AdviceBanner() -> Html {
    let app = use_app();
    let (subject, stack) = use_select(|state| (state.subject, state.session.view.stack.clone()));
    let dismissed = use_state_eq(|| None);
    let answer = use_watch(GetAdvice(stack));
    let content = match answer.as_deref() {
        _ if *dismissed == Some(subject) => return Html::default(),
        Some(Some(Advice::Values(offers))) => values(&app, offers),
        Some(Some(Advice::Environments { choice, later })) => environments(&app, choice, *later),
        _ => return Html::default(),
    };
    let dismiss = app.returning_to_picture(setter(&dismissed).reform(move |_| Some(subject)));
    div("advice", [icons::NOTE.html(), content, icon_button(icons::CLOSE, "Hide this advice", dismiss)])
}

fn values(app: &App, offers: &[Offer]) -> Html {
    let offer = |offer: &Offer| {
        let onclick = app.returning_to_picture(apply(app, &offer.change)?);
        let outcome = span("count", &format!(" for {}", counted(offer.resources, "resource")));
        Some(html! { <button type="button" class="chip" {onclick}>{prose(&offer.change.summary)}{outcome}</button> })
    };
    let lead = tag("p", "", [text("Nothing is created with these values.")]);
    let offers = [span("", "Try")].into_iter().chain(offers.iter().filter_map(offer));
    div("advice-body", [lead, div("offer", offers)])
}

fn environments(app: &App, choice: &Choice, later: usize) -> Html {
    let verb = if choice.types.len() == 1 { "is" } else { "are" };
    let lead = tag("p", "", [prose(&format!("{} {verb} not mapped.", type_names(choice)))]);
    let has_more = later > 0 || choice.alternatives.len() > MOST_ALTERNATIVES;
    let more = when(has_more, || button("link", "All choices", app.on(Action::ShowPanel(PanelTab::Project))));
    let prompt = span("", if choice.alternatives.len() == 1 { "Use" } else { "Use one of" });
    let offer = div("offer", [prompt, alternatives(app, choice, MOST_ALTERNATIVES), more]);
    div("advice-body", [lead, offer])
}

fn type_names(choice: &Choice) -> String {
    match &choice.types[..] {
        [] => String::new(),
        [only] => format!("`{only}`"),
        [first, rest @ ..] => format!("`{first}` and {}", counted(rest.len(), "more type")),
    }
}

fn alternatives(app: &App, choice: &Choice, most: usize) -> Html {
    let offer = |Alternative { path, in_use }: &Alternative| {
        let is_namesake = |other: &&Alternative| file_name(&other.path) == file_name(path);
        let label = if choice.alternatives.iter().filter(is_namesake).count() > 1 { path } else { file_name(path) };
        let onclick = app.run({
            let choice = choice.clone();
            let path = path.clone();
            move |app| choose(app, &choice, &path)
        });
        html! { <button type="button" class="chip" aria-pressed={flag(*in_use)} title={path.clone()} {onclick}>{text(label)}</button> }
    };
    choice.alternatives.iter().take(most).map(offer).collect()
}

/// Puts an environment in the place of its alternatives or, if it is in use, stops using it.
fn choose(app: &App, choice: &Choice, path: &str) {
    let mut environments = app.state().session.workspace.request.environments.clone();
    if environments.iter().any(|used| used == path) {
        environments.retain(|used| used != path);
        app.dispatch(Action::SetEnvironments(environments));
    } else {
        app.dispatch(Action::SetEnvironments(choice.with(path, &environments)));
        app.tell_effect(path.into());
    }
}

#[derive(Properties, PartialEq)]
pub struct ChoicesProps {
    /// `None` for the whole stack's types.
    #[prop_or_default]
    pub resource: Option<Selection>,
}

/// The environments to choose between, for a panel.
#[component]
pub fn Choices(props: &ChoicesProps) -> Html {
    let app = use_app();
    let choices = use_watch(GetChoices(props.resource.clone())).unwrap_or_default();
    if choices.is_empty() {
        return Html::default();
    }
    let row = |choice: &Choice| {
        let state = when(choice.is_unmapped, || span("unmapped", "not mapped"));
        let types = tag("p", "", [prose(&type_names(choice)), state]);
        tag("li", "", [types, div("offer", [alternatives(&app, choice, usize::MAX)])])
    };
    let heading =
        [tag("h2", "", [text("Environments to choose from")]), span("muted", "Those in one row are alternatives.")];
    let rest = choices.len().saturating_sub(MOST_CHOICES);
    div(
        "environment-choices",
        [
            div("project-heading", heading),
            tag("ul", "paths", choices.iter().take(MOST_CHOICES).map(row)),
            when(rest > 0, || span("muted", &format!("and {rest} more"))),
        ],
    )
}
