//! The Export menu.

use js_sys::Promise;
use wasm_bindgen::JsError;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use yew::Html;

use crate::scene::Pane;
use crate::service::picture::GetScene;
use crate::service::sharing::{Export, Format};
use crate::source::file_name;
use crate::web::app::App;
use crate::web::browser::describe;
use crate::web::components::icons;
use crate::web::components::menu::{item, menu};
use crate::web::state::Action;

struct Choice {
    label: &'static str,
    purpose: &'static str,
    format: Format,
    extension: &'static str,
    /// The browser makes a PNG from the SVG.
    media_type: &'static str,
}

#[rustfmt::skip]
static CHOICES: [Choice; 6] = [
    Choice { label: "SVG", purpose: "This view, sharp at any size", format: Format::Svg, extension: "svg", media_type: "image/svg+xml" },
    Choice { label: "PNG", purpose: "This view, for slides and chat", format: Format::Svg, extension: "png", media_type: "image/png" },
    Choice { label: "draw.io", purpose: "This view, to edit by hand", format: Format::Drawio, extension: "drawio", media_type: "application/xml" },
    Choice { label: "DOT", purpose: "This view, for Graphviz", format: Format::Dot, extension: "dot", media_type: "text/vnd.graphviz" },
    Choice { label: "Mermaid", purpose: "This view, for Markdown", format: Format::Mermaid, extension: "mmd", media_type: "text/plain" },
    Choice { label: "JSON report", purpose: "Every value and problem", format: Format::Report, extension: "json", media_type: "application/json" },
];

pub fn export_menu(app: &App, class: &'static str) -> Html {
    let items = CHOICES.iter().map(|choice| {
        let download = app.run(|app| app.export(choice, false));
        let copy = app.run(|app| app.export(choice, true));
        item(choice.label, choice.purpose, download).with_aside(icons::COPY, &format!("Copy {}", choice.label), copy)
    });
    menu(class, icons::DOWNLOAD, "Export", items.collect())
}

impl App {
    pub fn exported(&self, format: Format) -> Promise {
        let app = self.clone();
        future_to_promise(async move {
            app.worker_caught_up().await;
            let state = app.state();
            // The picture may not have been drawn yet, or be out of sight. The export takes the last one composed.
            let scene = GetScene {
                options: state.session.view.clone(),
                listing: state.listing.clone(),
                pane: Some(app.pane()),
                subject: state.subject,
            };
            if format != Format::Report {
                app.ask_then(scene, |_, _| {});
            }
            let query = Export {
                format,
                dark: state.is_dark(),
                selection: state.selection.clone(),
                by_cursor: state.selected_by_cursor,
            };
            let text = app.ask(query).await.ok_or_else(|| JsError::new("The template changed meanwhile"))?;
            Ok(text.into())
        })
    }

    fn pane(&self) -> Pane {
        match self.root.query_selector(".p-viewport") {
            Ok(Some(room)) if room.client_width() > 0 && room.client_height() > 0 => {
                Pane { width: room.client_width() as u32, height: room.client_height() as u32 }
            }
            _ => Pane::default(),
        }
    }

    fn export(&self, choice: &Choice, to_clipboard: bool) {
        let text = self.exported(choice.format);
        if to_clipboard {
            let done = Action::inform(format!("Copied the {}.", choice.label));
            return self.finish_export(self.host.copy(choice.media_type, &text), Some(done));
        }
        let session = &self.state().session;
        let stem = file_name(&session.workspace.request.root).split('.').next().unwrap_or_default();
        let subject = if choice.format == Format::Report { "report" } else { session.view.view.name() };
        let name = format!("{stem}-{subject}.{}", choice.extension);
        self.finish_export(self.host.save(&name, choice.media_type, &text), None);
    }

    fn finish_export(&self, delivery: Promise, done: Option<Action>) {
        let app = self.clone();
        self.spawn(async move {
            match (JsFuture::from(delivery).await, done) {
                (Err(error), _) => app.dispatch(Action::warn(format!("Nothing was exported: {}.", describe(error)))),
                (Ok(_), Some(notice)) => app.dispatch(notice),
                (Ok(_), None) => {}
            }
        });
    }
}
