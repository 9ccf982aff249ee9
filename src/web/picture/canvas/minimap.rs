//! The whole scene in small, with a frame around what is on screen. It shows only while something is off screen.
//! For a list it is a scroll bar.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::{part, set, sketch};
use crate::export::svg::draw::Px;
use crate::layout::{Point, Rect};
use crate::scene::{Emphasis, Light, Scene};

const ROOM: (f64, f64) = (156.0, 104.0);

pub struct Minimap {
    pub element: Element,
    drawing: Element,
    frame: HtmlElement,
    /// The bounds of the scene that is drawn; `None` while the drawing is out of date.
    bounds: Option<Rect>,
}

impl Minimap {
    pub fn new(element: Element) -> Self {
        Self { drawing: part(&element, "svg"), frame: part(&element, "div").unchecked_into(), element, bounds: None }
    }

    pub fn invalidate(&mut self) {
        self.bounds = None;
    }

    pub fn show(&mut self, scene: &Scene, emphasis: &Emphasis, window: Rect) {
        let needed = !scene.nodes.is_empty() && !window.holds(&scene.bounds());
        let _ = self.element.toggle_attribute_with_force("hidden", !needed);
        if !needed {
            return;
        }
        if self.bounds.replace(scene.bounds()).is_none() {
            self.draw(scene, emphasis);
        }
        let percent = |x: f64, y: f64| {
            Point::new((100.0 * x / scene.width).clamp(0.0, 100.0), (100.0 * y / scene.height).clamp(0.0, 100.0))
        };
        let seen =
            Rect::between(percent(window.x, window.y), percent(window.x + window.width, window.y + window.height));
        for (name, length) in [("left", seen.x), ("top", seen.y), ("width", seen.width), ("height", seen.height)] {
            let _ = self.frame.style().set_property(name, &format!("{}%", Px(length)));
        }
    }

    fn draw(&self, scene: &Scene, emphasis: &Emphasis) {
        let mut selected = String::new();
        for (node, light) in scene.nodes.iter().zip(&emphasis.nodes) {
            if matches!(light, Light::Selected | Light::Match) {
                sketch::push_box(&mut selected, node);
            }
        }
        let scale = (ROOM.0 / scene.width).min(ROOM.1 / scene.height);
        set(&self.drawing, "width", &Px(scene.width * scale).to_string());
        set(&self.drawing, "height", &Px(scene.height * scale).to_string());
        set(&self.drawing, "viewBox", &format!("0 0 {} {}", Px(scene.width), Px(scene.height)));
        set(&self.drawing, "preserveAspectRatio", "none");
        let patches = if scene.is_list { String::new() } else { sketch::patches(scene) };
        self.drawing.set_inner_html(&format!(r#"{patches}<path class="p-marked" d="{selected}"/>"#));
    }

    /// The point of the scene under a pointer.
    pub fn point_at(&self, client: Point) -> Option<Point> {
        let area = self.drawing.get_bounding_client_rect();
        let bounds = self.bounds?;
        let x = (client.x - area.left()) / area.width().max(1.0);
        let y = (client.y - area.top()) / area.height().max(1.0);
        Some(Point::new(x * bounds.width, y * bounds.height))
    }
}
