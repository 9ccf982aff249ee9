//! The canvas that shows a scene.

use yew::prelude::*;

#[component]
pub fn Picture() -> Html {
    html! { <div class="picture" /> }
}
