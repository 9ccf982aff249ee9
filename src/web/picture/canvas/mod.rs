//! The drawing surface. It works on the DOM itself, so that panning and zooming never pass through Yew.

mod input;
mod minimap;
mod painter;
mod sketch;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo::render::{AnimationFrame, request_animation_frame};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, SvgElement};
use yew::Callback;

pub use self::input::ZOOM_STEP;
use self::minimap::Minimap;
use self::painter::Painter;
use crate::export::svg::draw::Px;
use crate::layout::{Point, Rect};
use crate::scene::{Emphasis, Hit, Light, Node, READABLE_ZOOM, Scene, Shape, ViewOptions};
use crate::source::{HashMap, HashSet};
use crate::trace::Selection;
use crate::web::camera::{Camera, Size};

const MARKUP: &str = r#"<svg class="p-scene"><g class="p-world"><g class="p-threads"/><g class="p-lit-threads"/><g class="p-patches"/><g class="p-lit-patches"/><g class="p-frames"/><g class="p-edges" aria-hidden="true"><g class="p-low"/><g class="p-middle"/><g class="p-high"/></g><g class="p-nodes"/></g></svg><div class="p-minimap" aria-hidden="true" hidden><svg></svg><div></div></div>"#;
const FLIGHT_MILLISECONDS: f64 = 240.0;
/// Going to a node zooms in at least this far, so that it can be read.
const READING_ZOOM: f64 = 0.85;
const CAMERAS_REMEMBERED: usize = 8;
/// An edit is animated in a scene with up to this many nodes and edges. Typed text is shown in the same frames as the
/// animation, and those of a denser scene take too long.
const MOST_ANIMATED_BY_EDITS: usize = 120;

/// What the user does that is more than moving the camera.
pub enum Signal {
    /// With whether Shift is held.
    Click(Option<Hit>, bool),
    /// A double click, Enter, or a click on a badge.
    Activate(usize),
    /// An arrow key has gone to this node.
    Step(usize),
    /// The pointer has come to rest on something, at this point of the viewport, or has left it.
    Hover(Option<(Hit, Point)>),
    Escape,
    Search,
    Resize(Size),
}

/// What the camera goes on showing until the user moves it.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Whole,
    /// The readable part that a large scene opens on.
    Start,
    Free,
}

#[derive(Clone)]
pub struct Canvas(Rc<RefCell<Surface>>);

struct Surface {
    this: Weak<RefCell<Surface>>,
    viewport: HtmlElement,
    world: Element,
    painter: Painter,
    minimap: Minimap,
    emphasis: Rc<Emphasis>,
    subject: Option<u32>,
    /// The scene that the camera was placed for. An edit that leaves nothing to draw does not replace it.
    framed: Rc<Scene>,
    size: Size,
    camera: Camera,
    aim: Aim,
    /// Where the user left the camera in other pictures of this subject.
    cameras: Vec<(ViewOptions, Camera)>,
    /// From, to, and when it began.
    flight: Option<(Camera, Camera, Option<f64>)>,
    /// What to go to once a scene has it.
    awaited: Option<Selection>,
    frame: Option<AnimationFrame>,
    /// Whether a frame has shown the current scene.
    is_painted: bool,
    input: Option<input::Input>,
}

fn part(holder: &Element, selector: &str) -> Element {
    holder.query_selector(selector).ok().flatten().expect("the canvas's own markup has it")
}

fn set(element: &Element, name: &str, text: &str) {
    let _ = element.set_attribute(name, text);
}

fn prefers_calm() -> bool {
    let query = gloo::utils::window().match_media("(prefers-reduced-motion: reduce)");
    query.ok().flatten().is_some_and(|query| query.matches())
}

/// Options that give the same picture, perhaps with more or less in it.
fn is_same_picture(a: &ViewOptions, b: &ViewOptions) -> bool {
    (a.view, &a.stack, &a.focus, a.depth, a.direction) == (b.view, &b.stack, &b.focus, b.depth, b.direction)
}

/// The box around what came out when one stack or one fold was opened.
fn opened_area(old: &Scene, new: &Scene) -> Option<Rect> {
    let before: HashMap<&str, &Node> = old.nodes.iter().map(|node| (&*node.id, node)).collect();
    let is_new_frame = |node: &&Node| {
        node.card.shape == Shape::Frame && before.get(&*node.id).is_none_or(|was| was.card.shape != Shape::Frame)
    };
    if old.options.opens_all == new.options.opens_all
        && let Some(frame) = new.nodes.iter().rfind(is_new_frame)
    {
        return Some(frame.rect);
    }
    let is_opened = |node: &&Node| {
        node.card.fold.as_ref().is_some_and(|fold| new.options.filters.unfolded.last() == Some(&fold.id))
    };
    let members: HashSet<String> = old.nodes.iter().find(is_opened)?.card.subjects().map(Selection::path).collect();
    let came_out =
        new.nodes.iter().filter(|node| node.card.subjects().any(|subject| members.contains(&subject.path())));
    let boxes = Vec::from_iter(came_out.map(|node| node.rect));
    (!boxes.is_empty()).then(|| Rect::around(&boxes, &[]))
}

impl PartialEq for Canvas {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Canvas {
    /// An `embedded` canvas leaves the plain wheel and one finger's vertical swipe to the page around it.
    pub fn new(viewport: HtmlElement, embedded: bool, signals: Callback<Signal>) -> Self {
        viewport.set_inner_html(MARKUP);
        let world = part(&viewport, ".p-world");
        let painter = Painter::new(world.clone());
        let minimap = Minimap::new(part(&viewport, ".p-minimap"));
        let emphasis = Rc::new(Emphasis::none(&painter.scene));
        let size = (viewport.client_width().into(), viewport.client_height().into());
        let (subject, framed, camera, cameras, flight, awaited, frame, is_painted, input) = Default::default();
        let canvas = Self(Rc::new_cyclic(|this| {
            let this = this.clone();
            RefCell::new(Surface {
                this,
                viewport,
                world,
                painter,
                minimap,
                emphasis,
                subject,
                framed,
                size,
                camera,
                aim: Aim::Whole,
                cameras,
                flight,
                awaited,
                frame,
                is_painted,
                input,
            })
        }));
        let input = input::Input::new(&canvas, embedded, signals);
        canvas.0.borrow_mut().input = Some(input);
        canvas
    }

    pub fn size(&self) -> Size {
        self.0.borrow().size
    }

    pub fn scene(&self) -> Rc<Scene> {
        self.0.borrow().painter.scene.clone()
    }

    pub fn show(&self, subject: u32, scene: &Rc<Scene>, emphasis: &Rc<Emphasis>) {
        let mut surface = self.0.borrow_mut();
        let had_keyboard = surface.viewport.matches(":focus-within") == Ok(true);
        let same_scene = Rc::ptr_eq(scene, &surface.painter.scene);
        if same_scene && surface.emphasis == *emphasis {
            return;
        }
        surface.emphasis = emphasis.clone();
        surface.minimap.invalidate();
        if same_scene {
            surface.painter.emphasise(emphasis.clone());
            surface.draw(false);
        } else {
            surface.change_scene(subject, scene);
        }
        let viewport = surface.viewport.clone();
        drop(surface);
        if had_keyboard && viewport.matches(":focus-within") == Ok(false) {
            // A stack that opens or closes gets a new element.
            self.focus(emphasis.nodes.iter().position(|light| *light == Light::Selected));
        }
    }

    pub fn fit(&self) {
        self.0.borrow_mut().fit(true);
    }

    pub fn zoom_by(&self, factor: f64) {
        let mut surface = self.0.borrow_mut();
        let from = surface.flight.map_or(surface.camera, |(_, goal, _)| goal);
        let size = surface.size;
        let goal = from.zoomed(factor, Point::new(size.0 / 2.0, size.1 / 2.0), &surface.painter.scene, size);
        surface.steer(goal, true);
    }

    /// Brings something to the middle at a readable size: now if it is drawn, or else with the next scene.
    pub fn go_to(&self, selection: &Selection) {
        let mut surface = self.0.borrow_mut();
        surface.awaited = Some(selection.clone());
        surface.seek();
    }

    /// Pans to something only if it is drawn and out of sight.
    pub fn bring_into_sight(&self, selection: &Selection) {
        let mut surface = self.0.borrow_mut();
        let scene = surface.painter.scene.clone();
        let window = surface.camera.window(surface.size);
        let places: Vec<Rect> = scene.showing(selection).map(|node| scene.nodes[node].rect).collect();
        if let Some(first) = places.first()
            && surface.flight.is_none()
            && !places.iter().any(|place| place.meets(&window))
        {
            let goal = surface.camera.centred_on(first.center(), surface.size);
            surface.steer(goal, true);
        }
    }

    /// Gives the keyboard to the canvas, or to one of its nodes.
    pub fn focus(&self, node: Option<usize>) {
        let mut surface = self.0.borrow_mut();
        let element = node.and_then(|node| surface.painter.node_element(node).cloned());
        let viewport = surface.viewport.clone();
        drop(surface);
        let _ = element.map_or_else(|| viewport.focus(), |element| element.unchecked_into::<SvgElement>().focus());
    }
}

impl Surface {
    fn change_scene(&mut self, subject: u32, scene: &Rc<Scene>) {
        let old = self.framed.clone();
        let old_ids: HashSet<&str> = old.nodes.iter().map(|node| &*node.id).collect();
        let kept = scene.nodes.iter().filter(|node| old_ids.contains(&*node.id)).count();
        let same_subject = self.subject.replace(subject) == Some(subject);
        let same_picture = same_subject && is_same_picture(&old.options, &scene.options);
        let is_edit = same_subject && old.options == scene.options;
        // Most of the text was replaced. A few nodes can all be new after a mere rename.
        let is_another = is_edit && kept * 4 < scene.nodes.len().min(old.nodes.len()) && old.nodes.len() > 3;
        let continues = same_subject && old.options.view == scene.options.view && (kept > 0 || is_edit) && !is_another;
        let animates = continues && (!is_edit || scene.nodes.len() + scene.edges.len() <= MOST_ANIMATED_BY_EDITS);
        self.painter.replace(scene.clone(), self.emphasis.clone(), continues, animates);
        self.is_painted = false;
        if is_edit && scene.nodes.is_empty() {
            self.flight = None;
            return self.draw(false);
        }
        self.framed = scene.clone();

        if !same_subject || is_another {
            self.cameras.clear();
        } else if !same_picture && self.aim == Aim::Free {
            self.cameras.insert(0, (old.options.clone(), self.camera));
            self.cameras.truncate(CAMERAS_REMEMBERED);
        }
        let opened = if is_edit { None } else { opened_area(&old, scene) };
        let window = self.camera.window(self.size);
        if !same_picture || is_another || old.nodes.is_empty() {
            match self.cameras.iter().position(|(options, _)| is_same_picture(options, &scene.options)) {
                Some(index) => {
                    let (_, camera) = self.cameras.remove(index);
                    self.steer(camera, continues);
                }
                None => self.open(continues),
            }
        } else if let Some(area) = opened
            && Camera::fitting(scene, self.size).zoom < READABLE_ZOOM
        {
            self.steer(Camera::reading(scene, area, self.size), true);
        } else if !is_edit && (old.width, old.height) != (scene.width, scene.height) {
            self.open(true);
        } else if self.aim == Aim::Whole && (scene.is_list || !window.holds(&scene.bounds())) {
            self.fit(animates && !scene.is_list);
        } else if is_edit && !window.meets(&scene.bounds()) {
            self.open(animates);
        } else if scene.is_list {
            self.camera = self.camera.confined(scene, self.size);
        }
        self.seek();
        self.awaited = None;
        self.draw(animates);
    }

    fn seek(&mut self) {
        let scene = self.painter.scene.clone();
        let Some(node) = self.awaited.as_ref().and_then(|selection| scene.showing(selection).next()) else { return };
        self.awaited = None;
        let rect = scene.nodes[node].rect;
        let now = self.flight.map_or(self.camera, |(_, goal, _)| goal);
        if now.zoom < READABLE_ZOOM || !now.window(self.size).holds(&rect) {
            let zoom = now.zoom.max(READING_ZOOM).min(Camera::framing(rect, self.size).zoom.max(READABLE_ZOOM));
            self.steer(Camera { zoom, ..now }.centred_on(rect.center(), self.size), true);
        }
    }

    fn fit(&mut self, smoothly: bool) {
        self.steer(Camera::fitting(&self.painter.scene, self.size), smoothly);
        self.aim = Aim::Whole;
    }

    /// Shows the whole scene if it can be read so, or else the part where it starts.
    fn open(&mut self, smoothly: bool) {
        let scene = self.painter.scene.clone();
        if scene.is_list || Camera::fitting(&scene, self.size).zoom >= READABLE_ZOOM {
            return self.fit(smoothly);
        }
        self.steer(Camera::opening(&scene, self.size), smoothly);
        self.aim = Aim::Start;
    }

    fn steer(&mut self, goal: Camera, smoothly: bool) {
        let goal = goal.confined(&self.painter.scene, self.size);
        self.aim = Aim::Free;
        self.flight = (smoothly && !prefers_calm()).then_some((self.camera, goal, None));
        if self.flight.is_none() {
            self.camera = goal;
        }
        self.draw_soon();
    }

    fn resize(&mut self, size: Size) {
        self.size = size;
        match self.aim {
            Aim::Whole => self.fit(false),
            Aim::Start => self.open(false),
            Aim::Free => {}
        }
        self.draw(false);
    }

    fn draw_soon(&mut self) {
        let this = self.this.clone();
        self.frame.get_or_insert_with(|| {
            request_animation_frame(move |now| {
                if let Some(surface) = this.upgrade() {
                    surface.borrow_mut().advance(now);
                }
            })
        });
    }

    fn advance(&mut self, now: f64) {
        self.frame = None;
        // A glide's first frame shows the old places anyway, and is slow to set up, so what is new is shown before it.
        if std::mem::replace(&mut self.is_painted, true) {
            self.painter.start_moves();
        }
        if let Some((from, goal, began)) = &mut self.flight {
            let share = ((now - *began.get_or_insert(now - 16.0)) / FLIGHT_MILLISECONDS).min(1.0);
            self.camera = from.towards(*goal, 1.0 - (1.0 - share).powi(3));
            self.flight.take_if(|_| share >= 1.0);
        }
        self.draw(false);
    }

    fn draw(&mut self, arriving: bool) {
        let Camera { x, y, zoom } = self.camera;
        let window = self.camera.window(self.size);
        let millionths = (zoom * 1e6).round() as u32;
        let transform =
            format!("translate({} {}) scale({}.{:06})", Px(x), Px(y), millionths / 1_000_000, millionths % 1_000_000);
        if self.world.get_attribute("transform").as_ref() != Some(&transform) {
            set(&self.world, "transform", &transform);
        }
        let unfinished = self.painter.paint(window, zoom, arriving);
        self.minimap.show(&self.painter.scene, &self.emphasis, window);
        if unfinished || self.flight.is_some() || self.painter.has_moves() {
            self.draw_soon();
        }
    }
}
