//! The overlay that shows how each resource fared in a deployment's log.

use super::draft::NOTE_CHARACTERS;
use super::text::{listed, shortened};
use super::{Badge, Mark, Marking, Node, Note, Opening, Overlay, Scene, View};
use crate::deployment::{Diagnosis, Row, State};
use crate::source::HashMap;
use crate::trace::{Kind, Selection};

/// The states that put a mark on a card, the worst first.
pub const MARKED_STATES: [State; 10] = [
    State::Failed,
    State::RollbackFailed,
    State::PassedOn,
    State::Cancelled,
    State::InProgress,
    State::Blocked,
    State::RolledBack,
    State::NotStarted,
    State::Deleted,
    State::Complete,
];
/// The stacks on the way to this many causes are opened.
const CAUSES_OPENED: usize = 5;

/// A lower rank is worse.
pub(super) fn rank(state: State) -> usize {
    MARKED_STATES.iter().position(|marked| *marked == state).unwrap_or(MARKED_STATES.len())
}

/// A colour of the palette.
pub(super) fn colour(state: State) -> &'static str {
    match state {
        State::Failed | State::PassedOn => "error",
        State::RollbackFailed => "orange",
        State::Cancelled => "warning",
        State::InProgress => "blue",
        State::RolledBack => "violet",
        State::Complete => "true",
        _ => "slate",
    }
}

/// A path to stroke, about 8 pixels wide around the origin. Fonts have no such signs in common.
pub(super) fn icon(state: State) -> &'static str {
    match state {
        State::Failed => "M0-3.8V.8M0 3.7v.1",
        State::RollbackFailed => "M-2.7-2.7l5.4 5.4m0-5.4-5.4 5.4",
        State::PassedOn => "M0 3.6v-7M-3-.6l3-3 3 3",
        State::Cancelled => "M-2.3-2.3h4.6v4.6h-4.6z",
        State::InProgress => "M0-3.8V0l2.8 1.8",
        State::Blocked => "M-1.8-3v6M1.8-3v6",
        State::RolledBack => "M-1.4-3.8-3.6-1.6-1.4.6M-3.6-1.6H1a2.5 2.5 0 0 1 0 5",
        State::Deleted => "M-3.2 0h6.4",
        State::Complete => "M-3.4.2-1 2.6 3.4-2.6",
        _ => "M-3.4 0h.1M0 0h.1M3.4 0h.1",
    }
}

/// The first causes that the template has.
pub fn causes_to_show(diagnosis: &Diagnosis) -> Vec<Selection> {
    let causes = diagnosis.causes.iter().filter(|cause| cause.place.is_some());
    causes.take(CAUSES_OPENED).map(|cause| Selection::of_resource(&cause.path)).collect()
}

impl Scene {
    /// Marks a draft of the Dependencies or the Architecture view. Other views stay as they are.
    #[inline(never)]
    pub fn show_statuses(&mut self, diagnosis: &Diagnosis) {
        if !matches!(self.options.view, View::Dependencies | View::Architecture) {
            return;
        }
        let statuses = Statuses::of(diagnosis, self);
        self.lay_over(&statuses);
    }
}

struct Statuses<'a> {
    /// By the path of the resource that is drawn.
    rows: HashMap<String, &'a Row>,
    is_architecture: bool,
}

impl<'a> Statuses<'a> {
    fn of(diagnosis: &'a Diagnosis, scene: &Scene) -> Self {
        let is_architecture = scene.options.view == View::Architecture;
        let mut drawn = HashMap::default();
        // An architecture draws a group's like members once.
        let mut stand_ins = HashMap::default();
        for path in scene.nodes.iter().filter_map(resource_path) {
            if is_architecture {
                stand_ins.entry(without_member_numbers(&path)).or_insert(path.clone());
            }
            drawn.insert(path.clone(), path);
        }
        let mut rows: HashMap<String, &Row> = HashMap::default();
        for row in diagnosis.rows.iter().filter(|row| MARKED_STATES.contains(&row.state)) {
            let mut path = drawn.get(&row.path);
            if path.is_none() && is_architecture {
                path = stand_ins.get(&without_member_numbers(&row.path));
            }
            let Some(path) = path else { continue };
            let worst = rows.entry(path.clone()).or_insert(row);
            if rank(row.state) < rank(worst.state) {
                *worst = row;
            }
        }
        Self { rows, is_architecture }
    }
}

fn resource_path(node: &Node) -> Option<String> {
    node.card.shows().filter(|subject| subject.kind == Kind::Resource).map(Selection::path)
}

fn without_member_numbers(path: &str) -> String {
    let steps = path.split('/').map(|step| if step.parse::<usize>().is_ok() { "*" } else { step });
    Vec::from_iter(steps).join("/")
}

impl Overlay for Statuses<'_> {
    fn node(&self, node: &Node) -> Marking {
        let Some(path) = resource_path(node) else { return Marking::default() };
        let Some(row) = self.rows.get(&path) else { return Marking::default() };
        let mark = Mark::Status(row.state);
        let mut status = if row.status.is_empty() { mark.word().to_owned() } else { row.status.clone() };
        if row.path != path {
            status += &format!(" in {}", row.path);
        }
        let mut notes = vec![Note::new("Status", status)];
        if !row.reason.is_empty() {
            notes.push(Note::new("Reason", shortened(&row.reason, NOTE_CHARACTERS)));
        }
        if !row.blocked_by.is_empty() {
            notes.push(Note::new("Blocked by", listed(row.blocked_by.iter().cloned())));
        }
        let opening = match row.state {
            State::Failed => Some(Opening::Alert),
            State::Complete => None,
            // There, a thing's badge is what opens it.
            _ if self.is_architecture => None,
            _ => Some(Opening::Notice),
        };
        let badge = opening.map(|opening| Badge { text: mark.word().to_owned(), opening });
        Marking { mark: Some(mark), badge, notes }
    }

    fn edge(&self, _: &Node, _: &Node) -> Option<Mark> {
        None
    }
}
