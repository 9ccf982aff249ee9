//! The Share dialog: a link, the two snippets for embedding, and what they leave out.

use js_sys::Promise;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::queries::{MadeLink, MakeLink, MakeZip, VALUES_FILE};
use crate::diagnostic::Severity;
use crate::share::link::FRAGMENT;
use crate::share::{LeftOut, Reason};
use crate::web::app::App;
use crate::web::components::dialog::Dialog;
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::hooks::{use_app, use_watch};
use crate::web::state::Action;

/// Past this, many chat and mail programs cut a link.
const SAFE_LENGTH: usize = 4000;
const MOST_NAMED: usize = 8;

/// Each tab's name, and what it is for.
const FORMS: [(&str, &str); 3] = [
    ("Link", "The link itself holds the files, values, view and selection. Nothing is uploaded."),
    ("Web component", "For documentation sites. Several diagrams on a page need the script only once."),
    ("iframe", "For wikis and other sites that allow no scripts."),
];

pub fn share_button(app: &App) -> Html {
    button("button primary share-button", "Share", app.run(|app| app.open_dialog(html! { <ShareDialog /> })))
}

fn snippet(form: usize, home: &str, code: &str) -> String {
    match form {
        0 => format!("{home}{FRAGMENT}{code}"),
        1 => format!(
            "<script src=\"{home}heat-scope.js\" defer></script>\n<heat-scope height=\"480\" link=\"{code}\"></heat-scope>"
        ),
        _ => format!(
            "<iframe title=\"Template diagram\" width=\"100%\" height=\"480\" frameborder=\"0\" loading=\"lazy\"\n  \
             src=\"{home}embed.html{FRAGMENT}{code}\"></iframe>"
        ),
    }
}

#[component]
fn ShareDialog() -> Html {
    let app = use_app();
    let (form, copied, field) = (use_state(|| 0), use_state(|| None), use_node_ref());
    let made = use_watch(MakeLink::of(&app.state()));
    let Some(MadeLink { code, left_out }) = made.as_deref() else {
        return html! { <Dialog title="Share">{tag("p", "muted", [text("Making the link…")])}</Dialog> };
    };
    let root = &app.state().session.workspace.request.root;
    let zip = |class| button(class, "Download a zip", app.run(download_zip));
    let body = match code {
        _ if left_out.files.iter().any(|(path, _)| **path == *root) => {
            vec![caution("There is no link, because the template itself would have to be left out.")]
        }
        None => {
            let advice =
                format!("Whoever gets the zip drops it on heatscope. Values from the form are in `{VALUES_FILE}`.");
            let lead = tag("strong", "", [text("This workspace is too large for a link. ")]);
            vec![tag("p", "", [lead, prose(&advice)]), div("share-actions", [zip("button primary")])]
        }
        Some(code) => {
            let home = app.host.home().unwrap_or_default();
            let shown = snippet(*form, &home, code);
            let choose = |(index, (name, _)): (usize, &(&str, &str))| {
                let (form, copied) = (form.clone(), copied.setter());
                let selected = index == *form;
                let onclick = Callback::from(move |_| {
                    form.set(index);
                    copied.set(None);
                });
                Tab { content: text(name), selected, onclick }
            };
            let copy = app.run({
                let (shown, copied, field) = (shown.clone(), copied.setter(), field.clone());
                move |app| {
                    field.cast::<HtmlTextAreaElement>().inspect(|field| field.select());
                    let (copying, copied) = (
                        app.host.copy("text/plain", &Promise::resolve(&wasm_bindgen::JsValue::from(&shown))),
                        copied.clone(),
                    );
                    app.spawn(async move { copied.set(Some(JsFuture::from(copying).await.is_ok())) });
                }
            });
            let status = match *copied {
                None => counted(shown.len(), "character"),
                Some(true) => "Copied.".into(),
                Some(false) => "The browser refused. Press Ctrl+C to copy.".into(),
            };
            let (name, purpose) = FORMS[*form];
            let is_local = ["//localhost", "//127.0.0.1", "//[::1]"].iter().any(|host| home.contains(host));
            let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
            vec![
                div("share-forms", [tabs("Form", FORMS.iter().enumerate().map(choose).collect())]),
                tag("p", "muted", [prose(purpose)]),
                html! { <textarea ref={&field} class="share-text" readonly=true rows="4" aria-label={name} value={shown.clone()} {onfocus} /> },
                div(
                    "share-actions",
                    [
                        html! { <span class="muted" role="status">{status}</span> },
                        zip("button"),
                        button("button primary", "Copy", copy),
                    ],
                ),
                when(*form == 0 && shown.len() > SAFE_LENGTH, || {
                    caution("Some chat and mail programs cut a link this long. A zip always arrives whole.")
                }),
                when(is_local, || {
                    caution("This address is your own computer's. Others need heatscope running at the same one.")
                }),
            ]
        }
    };
    html! { <Dialog title="Share">{for body}{secrets(left_out)}</Dialog> }
}

fn caution(message: &str) -> Html {
    div("share-caution", [severity_icon(Severity::Warning), tag("p", "", [prose(message)])])
}

fn named(names: &[String]) -> String {
    let first = Vec::from_iter(names.iter().take(MOST_NAMED).map(|name| format!("`{name}`"))).join(", ");
    if names.len() > MOST_NAMED { format!("{first} and {} more", names.len() - MOST_NAMED) } else { first }
}

fn secrets(LeftOut { parameters, doubted, missing, files }: &LeftOut) -> Html {
    let removed = match parameters.len() {
        0 if files.is_empty() && doubted.is_empty() => "This link needs nothing removed.".into(),
        0 => String::new(),
        _ => format!("Removed from the form, environments and defaults: {}.", named(parameters)),
    };
    let doubt = when(!doubted.is_empty(), || {
        let why = format!(
            "A missing template, such as `{missing}`, may hide what it is given, so these values are left out: {}. \
             Add the templates to share them.",
            named(doubted)
        );
        tag("p", "", [prose(&why)])
    });
    let withheld = files.iter().map(|(path, reason)| {
        let why = match reason {
            Reason::Unreadable { line } => {
                format!("its YAML is broken at line {line}, so a hidden value could be anywhere in it")
            }
            Reason::Computed => "its Jinja statements spell out a hidden value".into(),
            Reason::Included => "it is a hidden parameter's value".into(),
            Reason::Doubted => "it goes to a missing template, which may hide it".into(),
        };
        tag("p", "", [prose(&format!("`{path}` is left out: {why}."))])
    });
    let title = tag("strong", "", [text("Values of hidden parameters are left out")]);
    let lines =
        [title, when(!removed.is_empty(), || tag("p", "", [prose(&removed)])), doubt].into_iter().chain(withheld);
    div("share-secrets", [icons::LOCK.html(), div("", lines)])
}

fn download_zip(app: &App) {
    app.ask_then(MakeZip(MakeLink::of(&app.state())), |app, zip| match zip {
        Some(bytes) => app.host.download("shared.zip", "application/zip", &bytes),
        None => app.dispatch(Action::warn("The zip file could not be written: a path may be too long.")),
    });
}
