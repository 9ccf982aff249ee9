//! The requests of heatscope's own, for the picture beside the text. editors/vscode/src/protocol.ts has their types.

use std::rc::Rc;

use lsp_types::{Location, Position, Uri};
use serde::{Deserialize, Serialize};

use super::convert;
use super::workspace::Workspace;
use crate::eval::Stack;
use crate::export::svg::{Theme, svg};
use crate::layout::Point;
use crate::scene::{Emphasis, Hit, Listing, Node, Opening, Pane, Scene, View, ViewOptions};
use crate::service::navigation::{Cursor, SelectionAt};
use crate::service::overview::GetOverview;
use crate::service::picture::GetScene;
use crate::service::{Place, Query, Service};
use crate::source::Span;
use crate::trace::{Kind, Selection};

/// How far from an edge a click may be.
const REACH: f64 = 6.0;

#[derive(Deserialize)]
pub struct DeploymentsParams {
    uri: Uri,
    choose: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Deployments {
    names: Vec<String>,
    chosen: Option<String>,
}

impl DeploymentsParams {
    pub fn chooses(&self) -> bool {
        self.choose.is_some()
    }
}

/// Those that a file belongs to.
pub fn deployments(workspace: &mut Workspace, params: DeploymentsParams) -> Deployments {
    let Some((project, path)) = workspace.find(&params.uri) else { return Deployments::default() };
    if params.chooses() {
        project.chosen = params.choose;
    }
    let names = project.deployment_names(&path);
    Deployments { chosen: names.first().cloned(), names }
}

#[derive(Deserialize)]
pub struct PictureParams {
    uri: Uri,
    action: Action,
    pane: Pane,
    theme: Theme,
}

/// What the user has done. A point is in the scene's coordinates.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Action {
    Refresh,
    Cursor {
        position: Position,
    },
    View {
        view: View,
    },
    Click(Point),
    Open(Point),
    /// To the stack that this many of the entered ones lead to.
    Leave {
        depth: usize,
    },
    /// Takes back the selection, or else the focus.
    Back,
    Everything,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Drawn {
    svg: String,
    views: Vec<Tab>,
    view: View,
    trail: Vec<String>,
    focus: Option<String>,
    everything: Option<bool>,
    is_list: bool,
    warnings: Vec<String>,
    reveal: Option<Location>,
}

#[derive(Serialize)]
struct Tab {
    name: &'static str,
    title: &'static str,
}

pub fn draw(workspace: &mut Workspace, params: PictureParams) -> Option<Drawn> {
    let (project, path) = workspace.find(&params.uri)?;
    let session = project.session(&path).filter(|session| !session.deployment.root.is_empty())?;
    let mut clicked = None;
    match params.action {
        Action::Cursor { position } => {
            let cursor = session.cursor(&path, convert::text_position(position));
            session.picture.follow(&mut session.service, cursor);
        }
        action => clicked = session.picture.act(action),
    }

    let Picture { options, selection, scene } = &mut session.picture;
    let service = &mut session.service;
    let query = GetScene { options: options.clone(), listing: Listing::default(), pane: Some(params.pane), subject: 0 };
    *scene = query.answer(service)?.1;
    let emphasis = selection.as_ref().map(|selection| Emphasis::of_selection(scene, selection));
    let overview = GetOverview(scene.stack.clone()).answer(service);
    let views = View::ALL.into_iter().filter(|view| *view != View::Stacks || overview.has_joined_stacks);
    let mut warnings = service.picture_warnings();
    if !service.is_stale() {
        warnings.extend(overview.obstacle.map(|(message, _)| message));
    }
    let analysis = service.shown();
    Some(Drawn {
        svg: svg(scene, params.theme, emphasis.as_ref()),
        views: views.map(|view| Tab { name: view.name(), title: view.title() }).collect(),
        view: options.view,
        trail: [vec![session.deployment.name.clone()], overview.titles].concat(),
        focus: scene.focus.clone(),
        everything: scene.has_summary.then_some(options.everything),
        is_list: scene.is_list,
        warnings,
        reveal: clicked.and_then(|span| project.location(&Place::of(&analysis, analysis.origin(span)))),
    })
}

/// What is shown and selected of one deployment.
#[derive(Default)]
pub struct Picture {
    options: ViewOptions,
    selection: Option<Selection>,
    /// The last that was sent, which a click is in.
    scene: Rc<Scene>,
}

impl Picture {
    pub fn stack(&self) -> &[String] {
        &self.options.stack
    }

    /// Selects what the cursor is in, and enters its template's stack unless that is drawn already.
    fn follow(&mut self, service: &mut Service, cursor: Cursor) {
        let Some(selection) = SelectionAt(cursor.clone()).answer(service) else { return };
        let is_drawn = selection.as_ref().is_some_and(|selection| self.scene.showing(selection).next().is_some());
        self.selection = selection;
        let cursor = service.rendered_cursor(&cursor);
        let is_its = |stack: &Stack| stack.group.is_none() && stack.template.file.path == cursor.path;
        if !is_drawn
            && let Some((stack, _)) = cursor.find_stack(&service.shown(), &is_its)
            && stack != self.options.stack
        {
            self.options.enter(stack);
        }
    }

    /// Returns the text of what was clicked.
    fn act(&mut self, action: Action) -> Option<Span> {
        let options = &mut self.options;
        match action {
            Action::Refresh | Action::Cursor { .. } => {}
            Action::View { view } => *options = options.switched_to(view),
            Action::Click(point) => return self.click(point),
            Action::Open(point) => {
                let scene = self.scene.clone();
                if let Some(Hit::Node(index)) = scene.pick(point, 0.0) {
                    self.open(&scene.nodes[index]);
                }
            }
            Action::Leave { depth } => options.enter(self.scene.stack.iter().take(depth).cloned().collect()),
            Action::Back if self.selection.is_some() => self.selection = None,
            Action::Back => options.focus = None,
            Action::Everything => options.switch_summary(),
        }
        None
    }

    fn click(&mut self, point: Point) -> Option<Span> {
        self.selection = None;
        match self.scene.pick(point, REACH)? {
            Hit::Edge(index) => self.scene.edges[index].notes.iter().find_map(|note| note.span),
            Hit::Node(index) => {
                self.selection = self.scene.nodes[index].card.subject.clone();
                self.scene.nodes[index].span
            }
        }
    }

    /// As a double click does in the page.
    fn open(&mut self, node: &Node) {
        let card = &node.card;
        let options = &mut self.options;
        let holds_stack =
            card.badge.as_ref().is_some_and(|badge| matches!(badge.opening, Opening::Open | Opening::Closed));
        match (&card.fold, &card.subject) {
            (_, Some(holder)) if card.way_in().is_some() => options.enter(holder.inner_stack()),
            (Some(fold), _) => toggle(&mut options.filters.unfolded, &fold.id),
            _ if holds_stack => toggle(&mut options.open, &node.id),
            (_, Some(subject)) if subject.kind != Kind::Template => {
                let traced = if options.view == View::Parameters { card.property.as_ref() } else { None };
                options.focus_on(options.view, subject, traced);
            }
            _ => {}
        }
    }
}

fn toggle(ids: &mut Vec<String>, id: &str) {
    match ids.iter().position(|held| held == id) {
        Some(index) => drop(ids.remove(index)),
        None => ids.push(id.to_owned()),
    }
}
