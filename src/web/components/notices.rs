//! Messages about what has just happened, an import's progress, and a store that is not saving.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::icons;
use super::saved::show_saved_workspaces;
use super::widgets::*;
use crate::diagnostic::Severity;
use crate::web::app::App;
use crate::web::hooks::{use_app, use_select};
use crate::web::state::{Action, Notice, Progress};

/// How long a notice stays, unless it warns or holds the only way back.
fn lifetime_ms(app: &App, notice: &Notice) -> Option<u32> {
    let state = app.state();
    let saves = app.config.persistent && state.save_failure.is_none();
    match &notice.offer {
        None if !notice.is_warning => Some(6000),
        Some((_, Action::Return(_) | Action::Flip(_))) if saves => Some(30_000),
        _ => None,
    }
}

#[component]
pub fn Notices() -> Html {
    let app = use_app();
    let (notices, progress, _) =
        use_select(|state| (state.notices.clone(), state.progress.clone(), state.save_failure.is_some()));
    // The latest is shown. The others wait, and come back when it has gone.
    let shown = notices.last();
    let passing = shown.and_then(|notice| Some((notice.clone(), lifetime_ms(&app, notice)?)));
    use_effect_with((app.clone(), passing), |(app, passing)| {
        let app = app.clone();
        let timer = passing.clone().map(|(notice, ms)| Timeout::new(ms, move || app.dispatch(Action::Dismiss(notice))));
        move || drop(timer)
    });
    let content = match progress {
        Some(progress) => Some(show_progress(progress)),
        None => shown.map(|notice| show_notice(&app, notice, notices.len() - 1)),
    };
    html! { <div class="notices" role="status">{content}</div> }
}

fn show_notice(app: &App, notice: &Rc<Notice>, waiting: usize) -> Html {
    let dismiss = Action::Dismiss(notice.clone());
    let offer = notice.offer.clone().map(|(label, action)| {
        let steps = [dismiss.clone(), action];
        button("button", label, app.run(move |app| steps.iter().for_each(|step| app.dispatch(step.clone()))))
    });
    div(
        "notice",
        [
            when(notice.is_warning, || severity_icon(Severity::Warning)),
            tag("p", "", [prose(&notice.text)]),
            offer.unwrap_or_default(),
            when(waiting > 0, || span("count", &format!("{waiting} more"))),
            icon_button(icons::CLOSE, "Dismiss", app.on(dismiss)),
        ],
    )
}

fn show_progress(Progress { done, total }: Progress) -> Html {
    let label = if total == 0 { "Reading files…".into() } else { format!("Reading file {done} of {total}…") };
    let value = (total > 0).then(|| done.to_string());
    div(
        "import-progress",
        [span("", &label), html! { <progress aria-label="Files read" max={total.max(1).to_string()} {value} /> }],
    )
}

#[component]
pub fn SaveFailure() -> Html {
    let app = use_app();
    let (failure, has_left_work) =
        use_select(|state| (state.save_failure.clone(), state.left.iter().any(|session| session.edited)));
    let Some(reason) = failure else { return Html::default() };
    let message = format!("This browser is not saving your work ({reason}). Download it before you close the page.");
    let download = button("button", "Download as a zip", app.run(App::download_zip));
    let others = when(has_left_work, || button("button", "Other workspaces…", app.run(show_saved_workspaces)));
    html! { <div class="banner" role="alert">{severity_icon(Severity::Warning)}{tag("p", "", [text(&message)])}{download}{others}</div> }
}
