//! The Share dialog: a link, the two snippets for embedding, and what they hold.

use js_sys::Promise;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::contents::ContentsList;
use crate::diagnostic::Severity;
use crate::service::sharing::{MakeLink, MakeZip};
use crate::share::Extras;
use crate::share::link::FRAGMENT;
use crate::web::app::App;
use crate::web::components::dialog::Dialog;
use crate::web::components::widgets::*;
use crate::web::hooks::{use_app, use_watch};
use crate::web::state::Action;

/// Past this, many chat and mail programs cut a link.
const SAFE_LENGTH: usize = 4000;

/// Each tab's name, and what it is for.
const FORMS: [(&str, &str); 3] = [
    ("Link", "The link itself holds the files, values, view and selection. Nothing is uploaded."),
    ("Web component", "For documentation sites. Several diagrams on a page need the script only once."),
    ("iframe", "For wikis and other sites that allow no scripts."),
];

pub fn share_button(app: &App) -> Html {
    button("button primary share-button", "Share", app.run(|app| app.open_dialog(html! { <ShareDialog /> })))
}

fn snippet(form: usize, home: &str, code: &str, has_log: bool) -> String {
    // A log opens the panel under the picture.
    let height = if has_log { 860 } else { 480 };
    match form {
        0 => format!("{home}{FRAGMENT}{code}"),
        1 => format!(
            "<script src=\"{home}heat-scope.js\" defer></script>\n<heat-scope height=\"{height}\" link=\"{code}\"></heat-scope>"
        ),
        _ => format!(
            "<iframe title=\"Template diagram\" width=\"100%\" height=\"{height}\" frameborder=\"0\" loading=\"lazy\"\n  \
             allow=\"clipboard-write\" \
             src=\"{home}embed.html{FRAGMENT}{code}\"></iframe>"
        ),
    }
}

#[component]
fn ShareDialog() -> Html {
    let app = use_app();
    let extras = use_state(Extras::default);
    let form = use_state(|| 0);
    let query = MakeLink { extras: (*extras).clone(), ..app.state().link() };
    let made = use_watch(query.clone());
    let Some(made) = made else {
        return html! { <Dialog title="Share">{tag("p", "muted", [text("Making the link…")])}</Dialog> };
    };
    let onzip = app.run({
        let query = query.clone();
        move |app| download_zip(app, query.clone())
    });
    let link = match &made.code {
        Some(code) => {
            // Until the worker answers, the last link may hold what has just been unticked.
            let code = if made.extras == *extras { code.clone() } else { String::new() };
            html! { <LinkBox {code} has_log={!extras.logs.is_empty()} form={*form} onform={setter(&form)} {onzip} /> }
        }
        None => {
            let lead = tag("strong", "", [text("This workspace is too large for a link. ")]);
            let advice = tag("p", "", [lead, text("Whoever gets the zip drops it on heatscope.")]);
            html! { <>{advice}{div("share-actions", [button("button primary", "Download a zip", onzip)])}</> }
        }
    };
    let comparison = when(app.state().session.baseline.is_some(), || {
        caution("The comparison is left out. The recipient gets only the version that you are editing.")
    });
    html! {
        <Dialog title="Share">
            {link}
            {comparison}
            <ContentsList {made} {query} extras={(*extras).clone()} onextras={setter(&extras)} />
        </Dialog>
    }
}

#[derive(Properties, PartialEq)]
struct LinkProps {
    /// Empty while a new one is being made.
    code: String,
    has_log: bool,
    form: usize,
    onform: Callback<usize>,
    onzip: Click,
}

#[component]
fn LinkBox(props: &LinkProps) -> Html {
    let app = use_app();
    let field = use_node_ref();
    // What was last copied, and whether the browser took it.
    let copied = use_state(|| None::<(String, bool)>);
    let home = app.host.home().unwrap_or_default();
    let shown =
        if props.code.is_empty() { String::new() } else { snippet(props.form, &home, &props.code, props.has_log) };
    let copy = app.run({
        let shown = shown.clone();
        let copied = copied.setter();
        let field = field.clone();
        move |app| {
            if let Some(field) = field.cast::<HtmlTextAreaElement>() {
                field.select();
            }
            let copying = app.host.copy("text/plain", &Promise::resolve(&wasm_bindgen::JsValue::from(&shown)));
            let shown = shown.clone();
            let copied = copied.clone();
            app.spawn(async move { copied.set(Some((shown, JsFuture::from(copying).await.is_ok()))) });
        }
    });
    let status = match &*copied {
        _ if shown.is_empty() => "Making the link…".into(),
        Some((text, true)) if *text == shown => "Copied.".into(),
        Some((text, false)) if *text == shown => "The browser refused. Press Ctrl+C to copy.".into(),
        _ => counted(shown.len(), "character"),
    };
    let tab = |(index, (name, _)): (usize, &(&str, &str))| Tab {
        content: text(name),
        selected: index == props.form,
        onclick: props.onform.reform(move |_| index),
    };
    let (name, purpose) = FORMS[props.form];
    let is_local = ["//localhost", "//127.0.0.1", "//[::1]"].iter().any(|host| home.contains(host));
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
    let status = html! { <span class="muted" role="status">{status}</span> };
    let actions =
        [status, button("button", "Download a zip", props.onzip.clone()), button("button primary", "Copy", copy)];
    Html::from_iter([
        div("share-forms", [tabs("Form", FORMS.iter().enumerate().map(tab).collect())]),
        tag("p", "muted", [prose(purpose)]),
        html! { <textarea ref={&field} class="share-text" readonly=true rows="3" aria-label={name} value={shown.clone()} {onfocus} /> },
        div("share-actions", actions),
        when(props.form == 0 && shown.len() > SAFE_LENGTH, || {
            caution("Some chat and mail programs cut a link this long. A zip always arrives whole.")
        }),
        when(is_local, || {
            caution("This address is your own computer's. Others need heatscope running at the same one.")
        }),
    ])
}

fn caution(message: &str) -> Html {
    div("share-caution", [severity_icon(Severity::Warning), tag("p", "", [prose(message)])])
}

fn download_zip(app: &App, query: MakeLink) {
    app.ask_then(MakeZip(query), |app, zip| match zip {
        Some(bytes) => app.host.download("shared.zip", "application/zip", &bytes),
        None => app.dispatch(Action::warn("The zip file could not be written: a path may be too long.")),
    });
}
