//! An app inside another page: its few controls, its events, and what www/src/element.ts may ask of it.

use js_sys::Promise;
use wasm_bindgen::{JsError, JsValue};
use wasm_bindgen_futures::future_to_promise;
use yew::prelude::*;

use super::export::export_menu;
use crate::scene::Focus;
use crate::service::overview::{GetOverview, Overview, Status};
use crate::service::sharing::Format;
use crate::share::link::FRAGMENT;
use crate::trace::{Kind, Selection};
use crate::web::app::App;
use crate::web::browser::Signal;
use crate::web::components::icons;
use crate::web::components::widgets::span;
use crate::web::config::Config;
use crate::web::hooks::{use_app, use_select, use_trigger, use_watch};
use crate::web::state::{Action, view_named};

#[component]
pub fn EmbedControls() -> Html {
    let app = use_app();
    let selection = use_select(|state| state.selection.clone());
    use_effect_with((app.clone(), selection), |(app, selection)| {
        app.host.emit(&match selection {
            Some(chosen) => Signal::Select { kind: chosen.kind, path: chosen.path() },
            None => Signal::Deselect,
        });
    });
    let overview = use_watch(GetOverview(Vec::new())).filter(|overview| overview.status != Status::Loading);
    // The code that makes links is fetched on demand, and the first picture should not wait for it.
    let is_read = overview.is_some();
    use_effect_with((app.clone(), overview), |(app, overview)| {
        if let Some(&Overview { resources, errors, warnings, .. }) = overview.as_deref() {
            app.host.emit(&Signal::Summary { resources, errors, warnings });
        }
    });
    let inputs = use_select(|state| {
        (std::rc::Rc::as_ptr(&state.session.workspace.files), state.session.workspace.request.clone())
    });
    use_effect_with((app.clone(), inputs), |(app, _)| app.host.emit(&Signal::Change));
    html! { <>{export_menu(&app, "menu compact from-right")}if is_read { <EditorLink /> }</> }
}

#[component]
fn EditorLink() -> Html {
    let app = use_app();
    use_trigger(Box::new(|_| true));
    let mut link = app.state().link();
    // Only the link that it was opened from can have brought them, and there they were ticked.
    if !app.config.editable {
        link.extras.logs.extend(app.state().session.workspace.logs.keys().cloned());
    }
    let made = use_watch(link);
    let Some(href) = made.and_then(|made| app.editor_address(made.code.as_deref())) else { return Html::default() };
    let label = "Open in the full editor";
    html! {
        <a class="editor-link" {href} target="_blank" rel="noopener noreferrer" aria-label={label} title={label}>
            {span("label", label)}{icons::EXTERNAL.html()}
        </a>
    }
}

impl App {
    /// What cannot be a link opens from its address, if it has one.
    fn editor_address(&self, code: Option<&str>) -> Option<String> {
        let home = self.host.home()?;
        let by_address = || {
            let encoded = |url: &String| String::from(js_sys::encode_uri_component(url));
            let environments: String =
                self.config.environment_urls.iter().map(|url| format!("&environment={}", encoded(url))).collect();
            Some(format!("{home}?url={}{environments}", encoded(self.config.src.as_ref()?)))
        };
        code.map(|code| format!("{home}{FRAGMENT}{code}")).or_else(by_address)
    }

    /// Applies the one setting of `config` that has this name.
    pub fn reconfigure(&self, name: &str, config: &str) -> Result<(), JsError> {
        let config: Config = serde_json::from_str(config)?;
        let session = self.state().session.clone();
        self.dispatch(match name {
            "view" => Action::ShowView(config.view.as_deref().and_then(view_named).unwrap_or_default()),
            "focus" => {
                Action::SetView(crate::scene::ViewOptions { focus: config.focus.map(Focus::Named), ..session.view })
            }
            "theme" => Action::SetTheme(config.theme().unwrap_or_default()),
            _ => {
                let cleared = session.workspace.request.values.into_keys().map(|name| (name, None));
                let values = self.base_values.borrow().clone().into_iter().chain(config.values);
                Action::SetValues(cleared.chain(values.map(|(name, text)| (name, Some(text)))).collect())
            }
        });
        Ok(())
    }

    /// `path` is as `data-node` gives it; an empty one selects nothing.
    pub fn select_named(&self, kind: &str, path: &str) {
        let kinds = [Kind::Resource, Kind::Parameter, Kind::Condition, Kind::Output];
        let mut stack = Vec::from_iter(path.split('/').map(String::from));
        match kinds.into_iter().find(|known| known.name() == kind).zip(stack.pop().filter(|name| !name.is_empty())) {
            Some((kind, name)) => self.select_and_reveal(Selection { kind, stack, name }),
            None => self.dispatch(Action::Select(None)),
        }
    }

    /// An export by its name in the element's API, or the editor's address for `link`.
    pub fn produce(&self, name: &str) -> Result<Promise, JsError> {
        let app = self.clone();
        Ok(match name {
            "svg" => self.exported(Format::Svg),
            "dot" => self.exported(Format::Dot),
            "mermaid" => self.exported(Format::Mermaid),
            "drawio" => self.exported(Format::Drawio),
            "json" => self.exported(Format::Report),
            "link" => future_to_promise(async move {
                let made = app.ask(app.state().link()).await;
                Ok(made.and_then(|made| app.editor_address(made.code.as_deref())).map_or(JsValue::NULL, JsValue::from))
            }),
            _ => return Err(JsError::new("The formats are svg, dot, mermaid, drawio and json")),
        })
    }
}
