//! The search field and its matches, from every stack of the tree.

use yew::prelude::*;

use super::explorer::Explorer;
use crate::scene::{Found, ViewOptions, short_type};
use crate::service::picture::Search;
use crate::web::components::widgets::*;
use crate::web::hooks::use_watch;

pub fn search(explorer: &Explorer, text: &str, options: &ViewOptions) -> Html {
    let oninput = Callback::from({
        let explorer = explorer.clone();
        move |text| explorer.update(|local| local.search = text)
    });
    let onchoose = Callback::from({
        let explorer = explorer.clone();
        move |Found { selection, is_by_error, .. }| {
            explorer.update(|local| local.search.clear());
            explorer.app.select_and_reveal(selection.clone());
            if is_by_error {
                explorer.go_to_in_place(&selection);
            } else {
                explorer.go_to(&selection);
            }
            explorer.canvas().inspect(|canvas| canvas.focus(None));
        }
    });
    let onkeydown = {
        let explorer = explorer.clone();
        let onchoose = onchoose.clone();
        let options = options.clone();
        move |event: KeyboardEvent| {
            let in_field = event.target_unchecked_into::<web_sys::Element>().tag_name() == "INPUT";
            match &*event.key() {
                "ArrowUp" | "ArrowDown" => {
                    drop(move_focus(&event, ".p-search", "input, button", ["ArrowUp", "ArrowDown"]))
                }
                "Escape" => {
                    explorer.update(|local| local.search.clear());
                    explorer.canvas().inspect(|canvas| canvas.focus(None));
                }
                // The list on show may be for fewer letters than have been typed.
                "Enter" if in_field => {
                    let query = query(&explorer.local.borrow().search, &options);
                    let onchoose = onchoose.clone();
                    explorer.app.ask_then(query, move |_, (found, _)| {
                        found.into_iter().take(1).for_each(|best| onchoose.emit(best))
                    });
                }
                _ => {}
            }
        }
    };
    html! {
        <div class="p-search" {onkeydown}>
            {search_box("Find by name or type", text, oninput)}
            if !text.trim().is_empty() {
                <Matches text={text.to_owned()} options={options.clone()} {onchoose} />
            }
        </div>
    }
}

fn query(text: &str, options: &ViewOptions) -> Search {
    Search { text: text.to_owned(), view: options.view, stack: options.stack.clone() }
}

#[derive(Properties, PartialEq)]
struct Props {
    text: String,
    options: ViewOptions,
    onchoose: Callback<Found>,
}

#[component]
fn Matches(props: &Props) -> Html {
    let answer = use_watch(query(&props.text, &props.options));
    let Some((found, total)) = answer.as_deref() else { return Html::default() };
    let row = |found: &Found| {
        let Found { selection, title, detail, .. } = found;
        let chosen = found.clone();
        let onclick = props.onchoose.reform(move |_| chosen.clone());
        html! {
            <button type="button" class="p-row p-found" {onclick}>
                {span("p-found-name", title)}
                {span("detail", short_type(detail))}
                {when(!selection.stack.is_empty() || *title != selection.name, || span("detail p-found-path", &selection.path()))}
            </button>
        }
    };
    let tally = match *total {
        0 => "Nothing has that name, path or type.".to_owned(),
        total if total > found.len() => format!("The best {} of {total}", found.len()),
        total => format!("{total} found"),
    };
    // Safari does not focus a clicked button, and the list shows only while the focus is inside.
    let onmousedown = |event: MouseEvent| event.prevent_default();
    html! {
        <div class="p-sheet" {onmousedown}>
            <p class="p-row muted" role="status">{tally}</p>
            {for found.iter().map(row)}
        </div>
    }
}
