//! What the picture's controls share, and the commands that they give.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::canvas::{Canvas, Signal};
use crate::layout::Point;
use crate::scene::{Card, Hit, Opening, Pane, Scene, View, ViewOptions};
use crate::service::navigation::LocateSelection;
use crate::service::picture::{Inspect, Inspection};
use crate::trace::{Kind, Selection};
use crate::web::app::App;
use crate::web::camera::Size;
use crate::web::components::widgets::find;
use crate::web::state::Action;

/// Panes are rounded down to this, so that dragging a splitter seldom asks for a scene.
const PANE_STEP: u32 = 40;

/// The picture's own state. None of it is saved or shared.
#[derive(Default)]
pub struct Local {
    pub canvas: Option<Canvas>,
    pub pane: Option<Pane>,
    pub search: String,
    /// The resource whose waiting is being explained, and what it waits for once that is chosen.
    pub why: Option<(Selection, Option<Selection>)>,
    pub wave: Option<u32>,
    /// The last thing selected in the picture itself, and the property that its node shows.
    pub picked: Option<(Selection, Option<String>)>,
    pub hovered: Option<Inspect>,
    pub tip: Option<Tip>,
}

pub struct Tip {
    pub title: String,
    pub at: Point,
    pub inspection: Inspection,
}

#[derive(Clone)]
pub struct Explorer {
    pub app: App,
    pub local: Rc<RefCell<Local>>,
    pub holder: NodeRef,
    pub render: UseForceUpdateHandle,
}

/// Adds an entry to a list, or takes it out.
pub fn toggle<T: PartialEq + Clone>(list: &mut Vec<T>, entry: &T) {
    match list.iter().position(|held| held == entry) {
        Some(index) => drop(list.remove(index)),
        None => list.push(entry.clone()),
    }
}

impl Explorer {
    pub fn canvas(&self) -> Option<Canvas> {
        self.local.borrow().canvas.clone()
    }

    pub fn options(&self) -> ViewOptions {
        self.app.state().session.view.clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut Local)) {
        change(&mut self.local.borrow_mut());
        self.render.force_update();
    }

    pub fn change_view(&self, change: &dyn Fn(&mut ViewOptions)) {
        let mut options = self.options();
        change(&mut options);
        self.app.dispatch(Action::SetView(options));
    }

    /// A click handler.
    pub fn on(&self, handler: impl Fn(&Explorer) + 'static) -> Callback<MouseEvent> {
        self.on_boxed(Box::new(handler))
    }

    fn on_boxed(&self, handler: Box<dyn Fn(&Explorer)>) -> Callback<MouseEvent> {
        let explorer = self.clone();
        Callback::from(move |_| handler(&explorer))
    }

    /// A click handler that changes the view's options.
    pub fn setting(&self, change: impl Fn(&mut ViewOptions) + 'static) -> Callback<MouseEvent> {
        self.on(move |explorer| explorer.change_view(&change))
    }

    pub fn measure(&self, (width, height): Size) {
        // Panels that drop down from the toolbar stay within the canvas.
        self.holder
            .cast::<HtmlElement>()
            .map(|holder| holder.style().set_property("--p-height", &format!("{}px", height as u32)));
        let round = |length: f64| length as u32 / PANE_STEP * PANE_STEP;
        let pane = Some(Pane { width: round(width), height: round(height) });
        if self.local.borrow().pane != pane {
            self.update(|local| local.pane = pane);
        }
    }

    pub fn focus_on(&self, view: View, selection: &Selection, property: Option<&String>) {
        self.change_view(&|options| options.focus_on(view, selection, property));
    }

    /// Goes to something, in this picture if it is drawn there, or else in the view that is about its kind.
    pub fn go_to(&self, selection: &Selection) {
        self.go_to_by(selection, ViewOptions::show);
    }

    /// The same for a resource, but the stacks that hold it are opened instead of entered.
    pub fn go_to_in_place(&self, resource: &Selection) {
        self.go_to_by(resource, ViewOptions::show_in_place);
    }

    fn go_to_by(&self, selection: &Selection, show: fn(&mut ViewOptions, &Selection)) {
        let Some(canvas) = self.canvas() else { return };
        let scene = canvas.scene();
        canvas.go_to(selection);
        if !scene.is_overview() && scene.showing(selection).next().is_some() {
            return;
        }
        let holds = |card: &&Card| card.dress.is_some() && card.subjects().any(|subject| subject == selection);
        match scene.nodes.iter().map(|node| &node.card).find(holds).and_then(|card| card.fold.as_ref()) {
            Some(fold) => self.change_view(&|options| toggle(&mut options.filters.unfolded, &fold.id)),
            None => self.change_view(&|options| show(options, selection)),
        }
    }

    pub fn receive(&self, signal: Signal) {
        let Some(scene) = self.canvas().map(|canvas| canvas.scene()) else { return };
        match signal {
            Signal::Resize(size) => self.measure(size),
            Signal::Hover(hover) => self.hover(&scene, hover),
            Signal::Search => drop(find(&self.holder, "input[type=search]").map(|input| input.focus())),
            Signal::Escape => self.escape(),
            Signal::Step(node) => self.pick(&scene, node),
            Signal::Activate(node) => self.activate(&scene, node),
            Signal::Click(None, _) => self.app.dispatch(Action::Select(None)),
            Signal::Click(Some(Hit::Edge(edge)), _) => self.click_edge(&scene, edge),
            Signal::Click(Some(Hit::Node(node)), shift) => self.click(&scene, node, shift),
        }
    }

    fn click(&self, scene: &Scene, node: usize, shift: bool) {
        let resource =
            |selection: Option<&Selection>| selection.filter(|selection| selection.kind == Kind::Resource).cloned();
        let asking = shift || matches!(self.local.borrow().why, Some((_, None)));
        let pair = resource(self.app.state().selection.as_ref()).zip(resource(scene.nodes[node].card.shows()));
        match pair.filter(|(first, second)| asking && first != second && scene.options.view == View::Dependencies) {
            Some((first, second)) => self.update(|local| local.why = Some((first, Some(second)))),
            None if scene.is_overview() || scene.nodes[node].card.way_in().is_some() => self.activate(scene, node),
            None => self.pick(scene, node),
        }
    }

    fn click_edge(&self, scene: &Scene, edge: usize) {
        // A line at a fold may stand for the edges of other resources than the one that is named.
        let end = |node: usize| {
            let card = &scene.nodes[node].card;
            if card.fold.is_some() { None } else { card.subject.clone() }
        };
        if scene.options.view == View::Dependencies
            && let Some((prerequisite, dependent)) = end(scene.edges[edge].from).zip(end(scene.edges[edge].to))
        {
            self.app.dispatch(Action::SelectEdge(prerequisite, dependent));
            self.app.dispatch(Action::OfferDetails);
        }
        self.reveal(scene, Hit::Edge(edge));
    }

    fn pick(&self, scene: &Scene, node: usize) {
        let card = &scene.nodes[node].card;
        // Selecting what holds a nested stack would leave this one.
        if card.way_in().is_some() {
            return;
        }
        if let Some(subject) = &card.subject {
            self.update(|local| local.picked = Some((subject.clone(), card.property.clone())));
            self.app.dispatch(Action::Select(Some(subject.clone())));
            self.app.dispatch(Action::OfferDetails);
        }
        self.reveal(scene, Hit::Node(node));
    }

    pub fn activate(&self, scene: &Scene, index: usize) {
        let node = &scene.nodes[index];
        if node.card.way_in().is_some()
            && let Some(holder) = &node.card.subject
        {
            return self.app.dispatch(Action::Enter(holder.inner_stack()));
        }
        if node.card.fold.is_none() {
            self.pick(scene, index);
        }
        match (node.card.badge.as_ref().map(|badge| badge.opening), &node.card) {
            (_, Card { fold: Some(fold), .. }) => {
                self.change_view(&|options| toggle(&mut options.filters.unfolded, &fold.id))
            }
            (Some(Opening::Open | Opening::Closed), _) => {
                self.change_view(&|options| toggle(&mut options.open, &node.id))
            }
            (_, Card { subject: Some(subject), .. }) if subject.kind == Kind::Template => self.open_template(subject),
            (_, Card { subject: Some(subject), property, .. }) => {
                let traced = if scene.options.view == View::Parameters { property.as_ref() } else { None };
                self.focus_on(scene.options.view, subject, traced);
            }
            _ => {}
        }
    }

    /// Makes a stack of the overview the root, and shows its resources.
    pub fn open_template(&self, template: &Selection) {
        self.app.ask_then(LocateSelection(template.clone()), |app, place| {
            let Some(place) = place else { return };
            app.dispatch(Action::SetRoot(place.path.to_string()));
            app.dispatch(Action::OpenTab(place.path));
            app.dispatch(Action::ShowView(View::Dependencies));
        });
    }

    /// Takes back one thing: the question, the search, the selection, the focus.
    fn escape(&self) {
        let local = self.local.borrow();
        let has_own = local.why.is_some() || local.wave.is_some() || !local.search.is_empty();
        drop(local);
        if has_own {
            self.update(|local| (local.why, local.wave, local.search) = Default::default());
        } else if self.app.state().selection.is_some() {
            self.app.dispatch(Action::Select(None));
        } else {
            self.change_view(&|options| options.focus = None);
        }
    }

    fn reveal(&self, scene: &Scene, hit: Hit) {
        self.app.ask_then(question(scene, hit), |app, inspection| app.scroll_to_place(inspection.place));
    }

    fn hover(&self, scene: &Scene, hover: Option<(Hit, Point)>) {
        let exists = |(hit, _): &(Hit, Point)| match *hit {
            Hit::Node(index) => index < scene.nodes.len(),
            Hit::Edge(index) => index < scene.edges.len(),
        };
        let Some((hit, at)) = hover.filter(exists) else {
            let had_tip = self.local.borrow().tip.is_some();
            self.local.borrow_mut().hovered = None;
            return if had_tip {
                self.update(|local| local.tip = None)
            };
        };
        let name = |node: usize| {
            let card = &scene.nodes[node].card;
            let property = card.property.as_ref().map(|path| format!(".{path}")).unwrap_or_default();
            card.shows().map_or_else(
                || card.phrases().into_iter().next().unwrap_or_default(),
                |subject| scene.title(&subject.path()) + &property,
            )
        };
        let title = match hit {
            Hit::Node(node) => name(node),
            Hit::Edge(edge) if scene.options.view == View::Dependencies => {
                format!("{} waits for {}", name(scene.edges[edge].to), name(scene.edges[edge].from))
            }
            Hit::Edge(edge) => format!("{} → {}", name(scene.edges[edge].from), name(scene.edges[edge].to)),
        };
        let explorer = self.clone();
        let asked = question(scene, hit);
        self.local.borrow_mut().hovered = Some(asked.clone());
        self.app.spawn(async move {
            let inspection = explorer.app.ask(asked.clone()).await;
            let is_still_hovered = explorer.local.borrow().hovered == Some(asked);
            if is_still_hovered && let Some(inspection) = inspection {
                explorer.update(|local| local.tip = Some(Tip { title, at, inspection }));
            }
        });
    }
}

fn question(scene: &Scene, hit: Hit) -> Inspect {
    let id = |node: usize| scene.nodes[node].id.clone();
    match hit {
        Hit::Node(node) => Inspect(id(node), None),
        Hit::Edge(edge) => Inspect(id(scene.edges[edge].from), Some(id(scene.edges[edge].to))),
    }
}
