//! The whole scene in small, with a frame around what is on screen. It shows only while something is off screen.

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
    /// Minimap pixels to a pixel of the scene; `None` while the drawing is out of date.
    scale: Option<f64>,
}

impl Minimap {
    pub fn new(element: Element) -> Self {
        Self { drawing: part(&element, "svg"), frame: part(&element, "div").unchecked_into(), element, scale: None }
    }

    pub fn invalidate(&mut self) {
        self.scale = None;
    }

    pub fn show(&mut self, scene: &Scene, emphasis: &Emphasis, window: Rect) {
        let needed = !scene.nodes.is_empty() && !window.holds(&scene.bounds());
        let _ = self.element.toggle_attribute_with_force("hidden", !needed);
        if !needed {
            return;
        }
        let scale = *self.scale.get_or_insert_with(|| {
            let scale = (ROOM.0 / scene.width).min(ROOM.1 / scene.height);
            let mut selected = String::new();
            let lit = scene
                .nodes
                .iter()
                .zip(&emphasis.nodes)
                .filter(|(_, light)| matches!(light, Light::Selected | Light::Match));
            lit.for_each(|(node, _)| sketch::push_box(&mut selected, node));
            set(&self.drawing, "width", &Px(scene.width * scale).to_string());
            set(&self.drawing, "height", &Px(scene.height * scale).to_string());
            set(&self.drawing, "viewBox", &format!("0 0 {} {}", Px(scene.width), Px(scene.height)));
            self.drawing
                .set_inner_html(&format!(r#"{}<path class="p-marked" d="{selected}"/>"#, sketch::patches(scene)));
            scale
        });
        let corner = |x: f64, y: f64| Point::new(x.clamp(0.0, scene.width) * scale, y.clamp(0.0, scene.height) * scale);
        let seen = Rect::between(corner(window.x, window.y), corner(window.x + window.width, window.y + window.height));
        for (name, length) in [("left", seen.x), ("top", seen.y), ("width", seen.width), ("height", seen.height)] {
            let _ = self.frame.style().set_property(name, &format!("{}px", Px(length)));
        }
    }

    /// The point of the scene under a pointer.
    pub fn point_at(&self, client: Point) -> Option<Point> {
        let corner = self.drawing.get_bounding_client_rect();
        let scale = self.scale?;
        Some(Point::new((client.x - corner.left()) / scale, (client.y - corner.top()) / scale))
    }
}
