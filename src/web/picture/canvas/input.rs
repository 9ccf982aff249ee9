//! Mouse, trackpad, touch and keyboard.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent, MouseEvent, PointerEvent, ResizeObserver, WheelEvent};
use yew::Callback;

use super::{Canvas, READING_ZOOM, Signal, Surface};
use crate::layout::{Point, Rect};
use crate::scene::{Hit, Light, Shape};
use crate::web::camera::Camera;

/// Screen pixels that a pointer may wander in a click, and miss an edge by.
const TOLERANCE: f64 = 6.0;
const HOVER_MILLISECONDS: u32 = 280;
/// Wheel events this close together belong to one gesture.
const GESTURE_MILLISECONDS: f64 = 250.0;
const KEY_PAN: f64 = 80.0;
pub const ZOOM_STEP: f64 = 1.4;

/// Listens for as long as it lives.
pub(super) struct Input {
    _listeners: Vec<EventListener>,
    observer: Option<ResizeObserver>,
    _on_resize: Closure<dyn Fn()>,
}

impl Drop for Input {
    fn drop(&mut self) {
        self.observer.iter().for_each(ResizeObserver::disconnect);
    }
}

struct Gestures {
    surface: Weak<RefCell<Surface>>,
    viewport: HtmlElement,
    signals: Callback<Signal>,
    embedded: bool,
    /// Each pressed pointer, and where it last moved the camera from.
    pointers: RefCell<Vec<(i32, Point)>>,
    dragged: Cell<bool>,
    on_minimap: Cell<bool>,
    /// The last click has changed the picture, so a double click means nothing more.
    click_was_enough: Cell<bool>,
    hovered: Cell<Option<Hit>>,
    hover_timer: RefCell<Option<Timeout>>,
    /// When the wheel last turned, and whether it was a trackpad.
    last_wheel: Cell<(f64, bool)>,
}

type Handler = fn(&Gestures, &Canvas, &Event);

impl Input {
    pub fn new(canvas: &Canvas, embedded: bool, signals: Callback<Signal>) -> Self {
        let surface = Rc::downgrade(&canvas.0);
        let viewport = canvas.0.borrow().viewport.clone();
        let (pointers, dragged, on_minimap, click_was_enough, hovered, hover_timer, last_wheel) = Default::default();
        let gestures = Rc::new(Gestures {
            surface,
            viewport,
            signals,
            embedded,
            pointers,
            dragged,
            on_minimap,
            click_was_enough,
            hovered,
            hover_timer,
            last_wheel,
        });
        let handlers: [(&str, Handler); 9] = [
            ("pointerdown", Gestures::press),
            ("pointermove", Gestures::travel),
            ("pointerup", Gestures::release),
            ("pointercancel", Gestures::release),
            ("pointerleave", |gestures, _, _| gestures.hover(None, Point::default())),
            ("click", Gestures::click),
            ("dblclick", Gestures::double_click),
            ("wheel", Gestures::wheel),
            ("keydown", Gestures::key),
        ];
        let listen = |(name, handler): (&'static str, Handler)| {
            let own = gestures.clone();
            EventListener::new_with_options(
                &gestures.viewport,
                name,
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    own.surface.upgrade().into_iter().for_each(|surface| handler(&own, &Canvas(surface), event));
                },
            )
        };
        let own = gestures.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || own.resize());
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok();
        observer.iter().for_each(|observer| observer.observe(&gestures.viewport));
        Self { _listeners: handlers.map(listen).into(), observer, _on_resize: on_resize }
    }
}

fn client_point(event: &Event) -> Point {
    let event: &MouseEvent = event.unchecked_ref();
    Point::new(event.client_x().into(), event.client_y().into())
}

fn inside(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.unchecked_into::<Element>().closest(selector).ok()?
}

fn distance(a: Point, b: Point) -> f64 {
    ((a.x - b.x).powi(2) + (a.y - b.y).powi(2)).sqrt()
}

impl Gestures {
    fn resize(&self) {
        let size = (self.viewport.client_width().into(), self.viewport.client_height().into());
        if let Some(surface) = self.surface.upgrade()
            && size.0 > 0.0
            && size.1 > 0.0
        {
            surface.borrow_mut().resize(size);
            self.signals.emit(Signal::Resize(size));
        }
    }

    fn point(&self, event: &Event) -> Point {
        let client = client_point(event);
        let corner = self.viewport.get_bounding_client_rect();
        Point::new(client.x - corner.left(), client.y - corner.top())
    }

    fn under(&self, canvas: &Canvas, point: Point) -> Option<Hit> {
        let surface = canvas.0.borrow();
        surface.painter.scene.pick(surface.camera.to_scene(point), TOLERANCE / surface.camera.zoom)
    }

    /// The element comes first, because a click from a screen reader has no position and a badge overhangs its box.
    fn target(&self, canvas: &Canvas, event: &Event) -> Option<Hit> {
        let node = |selector| canvas.0.borrow().painter.node_index(&inside(event, selector)?).map(Hit::Node);
        node(".p-node:not(.p-frame, .p-heading)")
            .or_else(|| self.under(canvas, self.point(event)))
            .or_else(|| node(".p-frame"))
    }

    fn press(&self, canvas: &Canvas, event: &Event) {
        let pointer: &PointerEvent = event.unchecked_ref();
        if pointer.button() > 1 {
            return;
        }
        self.hover(None, Point::default());
        if pointer.is_primary() {
            self.pointers.borrow_mut().clear();
            self.on_minimap.set(inside(event, ".p-minimap").is_some());
            self.dragged.set(self.on_minimap.get());
        }
        self.pointers.borrow_mut().push((pointer.pointer_id(), self.point(event)));
        if self.on_minimap.get() {
            self.travel(canvas, event);
        }
    }

    fn travel(&self, canvas: &Canvas, event: &Event) {
        let pointer = event.unchecked_ref::<PointerEvent>();
        let point = self.point(event);
        let mut pointers = self.pointers.borrow_mut();
        // A button released outside the window sends nothing.
        pointers.retain(|(id, _)| *id != pointer.pointer_id() || pointer.buttons() != 0);
        let Some(index) = pointers.iter().position(|(id, _)| *id == pointer.pointer_id()) else {
            drop(pointers);
            let hit = if inside(event, ".p-minimap").is_some() { None } else { self.under(canvas, point) };
            return self.hover(hit, point);
        };
        let before = pointers[index].1;
        if !self.dragged.get() && pointers.len() == 1 && distance(before, point) < TOLERANCE {
            return;
        }
        pointers[index].1 = point;
        self.dragged.set(true);
        let _ = self.viewport.set_pointer_capture(pointer.pointer_id());
        let mut surface = canvas.0.borrow_mut();
        let camera = surface.camera;
        let size = surface.size;
        let (dx, dy) = (point.x - before.x, point.y - before.y);
        let goal = match pointers.iter().find(|(id, _)| *id != pointer.pointer_id()) {
            _ if self.on_minimap.get() => {
                surface.minimap.point_at(client_point(event)).map_or(camera, |point| camera.centred_on(point, size))
            }
            Some(&(_, other)) => {
                let middle = Point::new((point.x + other.x) / 2.0, (point.y + other.y) / 2.0);
                let spread = distance(point, other).max(1.0) / distance(before, other).max(1.0);
                camera.panned(dx / 2.0, dy / 2.0).zoomed(spread, middle, &surface.painter.scene, size)
            }
            None => camera.panned(dx, dy),
        };
        surface.steer(goal, false);
    }

    fn release(&self, _: &Canvas, event: &Event) {
        self.pointers.borrow_mut().retain(|(id, _)| *id != event.unchecked_ref::<PointerEvent>().pointer_id());
    }

    fn hover(&self, hit: Option<Hit>, point: Point) {
        let before = self.hovered.replace(hit);
        if before == hit {
            return;
        }
        for (end, hovered) in [(before, false), (hit, true)] {
            if let (Some(Hit::Edge(edge)), Some(surface)) = (end, self.surface.upgrade()) {
                surface.borrow().painter.mark_hovered(edge, hovered);
            }
        }
        let _ = self.viewport.toggle_attribute_with_force("data-pointing", hit.is_some());
        let signals = self.signals.clone();
        let rest = |hit| Timeout::new(HOVER_MILLISECONDS, move || signals.emit(Signal::Hover(Some((hit, point)))));
        self.hover_timer.replace(hit.map(rest));
        self.signals.emit(Signal::Hover(None));
    }

    fn click(&self, canvas: &Canvas, event: &Event) {
        let mouse: &MouseEvent = event.unchecked_ref();
        if self.dragged.get() && mouse.detail() > 0 {
            return;
        }
        let opened = if inside(event, ".p-opener, .p-pile").is_some() { inside(event, ".p-node") } else { None };
        let opened = opened.and_then(|element| canvas.0.borrow().painter.node_index(&element));
        // The second click of a double click would act on whatever the first has brought under the pointer.
        if mouse.detail() < 2 {
            self.click_was_enough.set(opened.is_some() || canvas.scene().is_overview());
            self.signals.emit(
                opened.map_or_else(|| Signal::Click(self.target(canvas, event), mouse.shift_key()), Signal::Activate),
            );
        }
    }

    fn double_click(&self, canvas: &Canvas, event: &Event) {
        match self.target(canvas, event) {
            _ if self.click_was_enough.get() || self.dragged.get() => {}
            Some(Hit::Node(node)) => self.signals.emit(Signal::Activate(node)),
            _ => {
                let mut surface = canvas.0.borrow_mut();
                let goal = surface.camera.zoomed(2.0, self.point(event), &surface.painter.scene, surface.size);
                surface.steer(goal, true);
            }
        }
    }

    /// A pinch or Ctrl zooms. Otherwise a mouse wheel zooms a graph, and a trackpad pans it.
    fn wheel(&self, canvas: &Canvas, event: &Event) {
        let wheel: &WheelEvent = event.unchecked_ref();
        let unit = [1.0, 32.0, 400.0].get(wheel.delta_mode() as usize).copied().unwrap_or(1.0);
        let (dx, dy) = (wheel.delta_x() * unit, wheel.delta_y() * unit);
        let (last_time, was_trackpad) = self.last_wheel.get();
        let continues = event.time_stamp() - last_time < GESTURE_MILLISECONDS;
        let is_trackpad =
            dx != 0.0 || if continues { was_trackpad } else { unit == 1.0 && dy.abs() < 40.0 && dy.fract() == 0.0 };
        self.last_wheel.set((event.time_stamp(), is_trackpad));
        self.hover(None, Point::default());

        let mut surface = canvas.0.borrow_mut();
        let camera = surface.camera;
        let size = surface.size;
        let scene = surface.painter.scene.clone();
        let zoomed = |rate: f64| camera.zoomed((-dy * rate).clamp(-0.6, 0.6).exp(), self.point(event), &scene, size);
        let goal = match () {
            _ if wheel.ctrl_key() || wheel.meta_key() => zoomed(if dy.abs() < 40.0 { 0.01 } else { 0.002 }),
            _ if scene.is_list => camera.panned(-dx, -dy).confined(&scene, size),
            _ if self.embedded => return,
            _ if wheel.shift_key() => camera.panned(-dx - dy, 0.0),
            _ if is_trackpad => camera.panned(-dx, -dy),
            _ => zoomed(0.002),
        };
        // At the end of a list, the page around it scrolls on.
        if goal != camera || !scene.is_list || wheel.ctrl_key() {
            event.prevent_default();
            surface.steer(goal, false);
        }
    }

    fn key(&self, canvas: &Canvas, event: &Event) {
        let keyboard: &KeyboardEvent = event.unchecked_ref();
        if keyboard.ctrl_key() || keyboard.meta_key() || keyboard.alt_key() {
            return;
        }
        let surface = canvas.0.borrow();
        let focused = inside(event, ".p-node").and_then(|element| surface.painter.node_index(&element));
        let current = focused.or_else(|| surface.emphasis.nodes.iter().position(|light| *light == Light::Selected));
        let page = surface.size.1 * 0.8;
        drop(surface);
        let pan = |dx: f64, dy: f64| {
            let mut surface = canvas.0.borrow_mut();
            let goal = surface.camera.panned(-dx, -dy);
            surface.steer(goal, false);
        };
        let arrow = |x: f64, y: f64| {
            if keyboard.shift_key() {
                pan(x * KEY_PAN, y * KEY_PAN)
            } else {
                self.step(canvas, current, Point::new(x, y))
            }
        };
        match (&*keyboard.key(), current) {
            ("ArrowLeft", _) => arrow(-1.0, 0.0),
            ("ArrowRight", _) => arrow(1.0, 0.0),
            ("ArrowUp", _) => arrow(0.0, -1.0),
            ("ArrowDown", _) => arrow(0.0, 1.0),
            ("PageUp", _) => pan(0.0, -page),
            ("PageDown", _) => pan(0.0, page),
            ("+" | "=", _) => canvas.zoom_by(ZOOM_STEP),
            ("-" | "_", _) => canvas.zoom_by(1.0 / ZOOM_STEP),
            ("0" | "f", _) => canvas.fit(),
            ("/", _) => self.signals.emit(Signal::Search),
            ("Escape", _) => self.signals.emit(Signal::Escape),
            ("Enter", Some(node)) => self.signals.emit(Signal::Activate(node)),
            (" ", Some(node)) => self.signals.emit(Signal::Click(Some(Hit::Node(node)), keyboard.shift_key())),
            _ => return,
        }
        self.hover(None, Point::default());
        event.prevent_default();
    }

    /// Moves the keyboard to the next node that way or, from no node, to the first one in sight.
    fn step(&self, canvas: &Canvas, from: Option<usize>, direction: Point) {
        let mut surface = canvas.0.borrow_mut();
        let scene = surface.painter.scene.clone();
        let window = surface.camera.window(surface.size);
        let first = || {
            let rank = |rect: &Rect| (!window.holds(rect), (rect.x + rect.y) as i64);
            let nodes = scene
                .nodes
                .iter()
                .enumerate()
                .filter(|(_, node)| !matches!(node.card.shape, Shape::Heading | Shape::Junction));
            nodes.min_by_key(|(_, node)| rank(&node.rect)).map(|(index, _)| index)
        };
        let Some(next) = from.map_or_else(first, |from| scene.neighbour(from, direction)) else { return };
        let head = Rect { height: scene.nodes[next].card.size().1, ..scene.nodes[next].rect };
        let too_small = surface.camera.zoom < READING_ZOOM / 2.0;
        if too_small || !window.holds(&head) {
            let zoom = if too_small { READING_ZOOM } else { surface.camera.zoom };
            let goal = Camera { zoom, ..surface.camera }.centred_on(head.center(), surface.size);
            surface.steer(goal, false);
            surface.draw(false);
        }
        drop(surface);
        canvas.focus(Some(next));
        self.signals.emit(Signal::Step(next));
    }
}
