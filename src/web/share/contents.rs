//! The part of the Share dialog that lists what goes in, and what is left out unless it is ticked.

use std::collections::BTreeSet;
use std::rc::Rc;

use yew::prelude::*;

use crate::secrets::Reason;
use crate::service::sharing::{MadeLink, MakeLink, ReadShared};
use crate::share::{Contents, Extras};
use crate::source::Text;
use crate::web::components::icons;
use crate::web::components::widgets::*;
use crate::web::hooks::use_watch;

#[derive(Properties, PartialEq)]
pub struct ContentsProps {
    pub made: Rc<MadeLink>,
    pub query: MakeLink,
    pub extras: Extras,
    pub onextras: Callback<Extras>,
}

#[component]
pub fn ContentsList(props: &ContentsProps) -> Html {
    let opened = use_state(|| None::<Text>);
    let Contents { files, values, .. } = &props.made.contents;
    let files = Vec::from_iter(files.iter().chain(&props.made.extras.logs));
    let mut rows = Vec::new();
    for &path in &files {
        let is_open = opened.as_ref() == Some(path);
        let toggled = if is_open { None } else { Some(path.clone()) };
        let onclick = setter(&opened).reform(move |_| toggled.clone());
        rows.push(html! {
            <li><button type="button" class="link name" aria-expanded={flag(is_open)} {onclick}>{text(path)}</button></li>
        });
    }
    for (name, value) in values {
        rows.push(tag("li", "", [span("name", name), span("muted", value)]));
    }
    let reader = match &*opened {
        Some(path) if files.contains(&path) => {
            html! { <SharedFile key={&**path} query={props.query.clone()} path={path.clone()} /> }
        }
        _ => Html::default(),
    };
    let summary =
        format!("What goes in: {} and {}", counted(files.len(), "file"), counted(values.len(), "typed value"));
    let sent = [tag("summary", "", [text(&summary)]), tag("ul", "share-list", rows), div("", [reader])];
    html! { <>{tag("details", "share-contents", sent)}{left_out(props)}</> }
}

fn left_out(props: &ContentsProps) -> Html {
    let Contents { unreached_files, doubtful_values, logs, .. } = &props.made.contents;
    let mut rows = Vec::new();
    for name in logs {
        rows.push(tick_box(props, name, "log, which may quote secrets", |extras| &mut extras.logs));
    }
    // Files come first: ticking one can add values, and no row should move from under the pointer.
    for path in unreached_files {
        rows.push(tick_box(props, path, "file that nothing uses", |extras| &mut extras.files));
    }
    for (name, reason) in doubtful_values {
        let why = match reason {
            _ if name.is_empty() => "text that may be a value",
            Reason::Hidden => "hidden value",
            Reason::Undeclared => "no template declares it, so it may be hidden",
        };
        rows.push(tick_box(props, name, why, |extras| &mut extras.values));
    }
    if rows.is_empty() {
        let nothing = "Nothing is left out: no hidden parameter has a value, and every file is used.";
        return tag("p", "share-left-out", [text(nothing)]);
    }
    let is_secret_sent = props.extras.values.iter().any(|name| doubtful_values.get(name) == Some(&Reason::Hidden));
    let advice = if is_secret_sent {
        "Anyone who gets the link can read the hidden values that you have ticked."
    } else if !props.extras.logs.is_empty() {
        "In a log, only the hidden values that heatscope knows are masked. Read it under “What goes in”."
    } else {
        "Tick what you want to send all the same."
    };
    let title = tag("strong", "", [icons::LOCK.html(), text("Left out")]);
    div("share-left-out", [title, tag("p", "", [text(advice)]), tag("ul", "share-list", rows)])
}

fn tick_box(props: &ContentsProps, name: &Text, why: &str, list: fn(&mut Extras) -> &mut BTreeSet<Text>) -> Html {
    let mut toggled = props.extras.clone();
    let checked = list(&mut toggled).remove(name);
    if !checked {
        list(&mut toggled).insert(name.clone());
    }
    let onchange = props.onextras.reform(move |_| toggled.clone());
    let label = [html! { <input type="checkbox" {checked} {onchange} /> }, span("name", name), span("muted", why)];
    // The key keeps a focused box with its name when rows are added, so that a tick never sends another secret.
    html! { <li key={format!("{why}: {name}")}>{tag("label", "", label)}</li> }
}

#[derive(Properties, PartialEq)]
struct FileProps {
    query: MakeLink,
    path: Text,
}

/// A file as the recipient gets it.
#[component]
fn SharedFile(props: &FileProps) -> Html {
    let content = use_watch(ReadShared(props.query.clone(), props.path.clone()));
    let content = content.as_deref().map_or("", |content| &**content);
    html! { <pre class="share-file" tabindex="0" role="region" aria-label={props.path.to_string()}>{text(content)}</pre> }
}
