//! What the page shows of a deployment's logs. None of it is mounted, or downloaded, until there is one.

mod banner;
mod panel;
mod timeline;

use yew::prelude::*;

pub use self::banner::LogBanner;
pub use self::panel::LogPanel;
use crate::deployment::State;
use crate::export::svg::draw::status_pin;
use crate::layout::Point;
use crate::scene::{MARKED_STATES, Mark};
use crate::trace::Selection;
use crate::web::app::App;
use crate::web::components::widgets::Click;
use crate::web::state::Action;

/// The sign that cards in this state have, or an empty space of its size.
fn sign(state: State) -> Html {
    let mut pin = String::new();
    if MARKED_STATES.contains(&state) {
        status_pin(&mut pin, Mark::Status(state), Point::new(8.0, 8.0), 1.0);
    }
    // This is the drawing's own markup, and holds no text from a log.
    let markup = format!(r#"<svg class="p-scene log-sign" viewBox="0 0 16 16" aria-hidden="true">{pin}</svg>"#);
    Html::from_html_unchecked(markup.into())
}

/// Selects the resource at this path, in the picture and in the text.
fn go_to(app: &App, path: &str) -> Click {
    let resource = Selection::of_resource(path);
    app.run(move |app| {
        app.select_and_reveal(resource.clone());
        app.dispatch(Action::GoTo(resource.clone()));
    })
}
