//! Fetches a text from another site.

use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

use super::host::{Fetcher, describe};
use crate::limits::FILE_BYTES;
use crate::source::{Text, decode, inserted};
use crate::web::app::App;
use crate::web::components::dialog::Dialog;
use crate::web::components::widgets::{button, div, prose, tag};
use crate::web::hooks::use_app;
use crate::web::share::address::is_web_page;
use crate::web::state::Action;

impl Fetcher {
    /// Starts at once, so that several files can be on their way together.
    pub fn text(&self, url: &str) -> impl Future<Output = Result<String, String>> + use<> {
        let fetch = JsFuture::from(self.fetch(url, FILE_BYTES));
        async move {
            let bytes = Uint8Array::new(&fetch.await.map_err(describe)?).to_vec();
            let text = decode(&bytes).map_err(|reason| format!("it {reason}"))?.to_owned();
            if is_web_page(&text) { Err("it is a web page. Give the address of the raw file".into()) } else { Ok(text) }
        }
    }
}

impl App {
    /// Adds the file at a URL that a template names. Only a click leads here.
    pub fn fetch_file(&self, url: Text) {
        let app = self.clone();
        let session = self.state().session.id;
        let fetcher = self.host.create_fetcher();
        self.open_dialog(html! { <Fetching url={url.clone()} fetcher={fetcher.clone()} /> });
        self.spawn(async move {
            let fetched = fetcher.text(&url).await;
            if fetcher.is_cancelled() {
                return;
            }
            app.close_dialog();
            match fetched {
                _ if app.state().session.id != session => {}
                Ok(text) => {
                    let notice = format!("Fetched `{url}`.");
                    app.dispatch(Action::Write(inserted([(url, text.into())]), Some(notice)));
                }
                Err(reason) => app.dispatch(Action::warn(format!("Could not fetch `{url}`: {reason}."))),
            }
        });
    }
}

#[derive(Properties, PartialEq)]
struct FetchingProps {
    url: Text,
    fetcher: Fetcher,
}

/// Closing it in any way cancels the fetch.
#[component]
fn Fetching(FetchingProps { url, fetcher }: &FetchingProps) -> Html {
    let app = use_app();
    use_effect_with(fetcher.clone(), |fetcher| {
        let fetcher = fetcher.clone();
        move || fetcher.cancel()
    });
    let waiting = tag("p", "", [prose(&format!("Waiting for `{url}`…"))]);
    let cancel = button("button", "Cancel", app.run(App::close_dialog));
    html! { <Dialog title="Fetching">{div("prompt", [waiting, cancel])}</Dialog> }
}
