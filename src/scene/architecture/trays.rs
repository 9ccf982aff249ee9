//! Folds ports, roles and the like into their thing, or lists them on it once it is opened.

use crate::deployment::State;
use crate::layout::Rect;
use crate::scene::text::listed;
use crate::scene::{Badge, Card, Change, Density, Fold, Mark, Member, Node, Note, Opening, Scene, Shape};
use crate::source::{HashMap, HashSet};

const PADDING: f64 = 10.0;
const GAP: f64 = 6.0;
const NAME_WIDTH: f64 = 184.0;
/// A tray has this many times as many rows as columns, or more.
const ROWS_A_COLUMN: usize = 6;

/// The parts of an opened thing, placed from the tray's own corner.
pub struct Tray {
    owner: usize,
    parts: Vec<Node>,
    width: f64,
    height: f64,
}

/// Leaves only things in a draft. What is marked or wrong in a part shows on its thing.
pub fn fold(scene: &mut Scene) -> Vec<Tray> {
    let mut parts_of: HashMap<String, Vec<Node>> = HashMap::default();
    let mut places = Vec::new();
    for mut node in std::mem::take(&mut scene.nodes) {
        places.push(scene.nodes.len());
        match node.card.owner.take() {
            Some(owner) => parts_of.entry(owner.id).or_default().push(node),
            None => scene.nodes.push(Node { parent: node.parent.map(|parent| places[parent]), ..node }),
        }
    }
    for edge in &mut scene.edges {
        edge.from = places[edge.from];
        edge.to = places[edge.to];
    }
    let unfolded = HashSet::from_iter(&scene.options.filters.unfolded);
    let mut trays = Vec::new();
    for (owner, node) in scene.nodes.iter_mut().enumerate() {
        let Some(parts) = parts_of.remove(&node.id) else { continue };
        let id = format!("parts:{}", node.id);
        let is_open = unfolded.contains(&id);
        let card = &mut node.card;
        let mut members = Vec::from_iter(member(card));
        if !is_open {
            members.extend(parts.iter().filter_map(|part| member(&part.card)));
            parts.iter().for_each(|part| take_over(card, &part.card));
            node.notes.splice(0..0, status_note(card, &parts));
        }
        card.fold = Some(Fold { id, members });
        if is_open || card.badge.is_none() {
            let opening = if is_open { Opening::Open } else { Opening::Folded };
            card.badge = Some(Badge { text: format!("{} more", parts.len()), opening });
        }
        if is_open {
            card.shape = Shape::Frame;
            trays.push(Tray::new(owner, parts));
        }
    }
    trays
}

fn member(card: &Card) -> Option<Member> {
    Some(Member { subject: card.subject.clone()?, type_name: card.type_name.clone().unwrap_or_default(), wave: None })
}

/// Names the parts that have given a thing its status.
fn status_note(card: &Card, parts: &[Node]) -> Option<Note> {
    let mark = card.marks.iter().find(|mark| matches!(mark, Mark::Status(state) if *state != State::Complete))?;
    let mut marked = parts.iter().filter(|part| part.card.marks.contains(mark)).peekable();
    marked.peek()?;
    Some(Note::new(mark.meaning(), listed(marked.map(|part| part.card.name()))))
}

fn take_over(card: &mut Card, part: &Card) {
    card.problem = card.problem.into_iter().chain(part.problem).min();
    card.is_focus |= part.is_focus;
    for mark in &part.marks {
        if matches!(mark, Mark::Status(_)) {
            card.take_mark(*mark);
        } else if card.marks.iter().all(|own| own.key() != mark.key()) {
            // A thing that gains or loses a part has changed.
            card.marks.push(Mark::Change(Change::Changed));
        }
    }
    if card.badge.is_none() && part.badge.as_ref().is_some_and(|badge| badge.opening == Opening::Alert) {
        let has_failed = part.marks.contains(&Mark::Status(State::Failed));
        let text = if has_failed { "a part failed" } else { "a part is affected" };
        card.badge = Some(Badge { text: text.to_owned(), opening: Opening::Alert });
    }
}

impl Tray {
    fn new(owner: usize, mut parts: Vec<Node>) -> Self {
        let mut part_width = 0.0_f64;
        for part in &mut parts {
            part.card.tighten(Density::Compact, NAME_WIDTH);
            part.parent = Some(owner);
            part_width = part_width.max(part.card.size().0);
        }
        let columns = (parts.len() / ROWS_A_COLUMN).isqrt().max(1);
        let rows = parts.len().div_ceil(columns);
        let mut x = PADDING;
        let mut height = 0.0_f64;
        for column in parts.chunks_mut(rows) {
            let mut y = 0.0;
            for part in column {
                part.rect = Rect { x, y, width: part_width, height: part.card.size().1 };
                y += part.rect.height + GAP;
            }
            x += part_width + GAP;
            height = height.max(y - GAP + PADDING);
        }
        let width = x - GAP + PADDING;
        Self { owner, parts, width, height }
    }

    /// Before the layout: enlarges its thing.
    pub fn make_room(&self, scene: &mut Scene) {
        let rect = &mut scene.nodes[self.owner].rect;
        rect.width = rect.width.max(self.width);
        rect.height += self.height;
    }

    /// After the layout: adds the parts under their thing's text.
    pub fn fill(self, scene: &mut Scene) {
        let owner = &scene.nodes[self.owner];
        let left = owner.rect.x;
        let top = owner.rect.y + owner.card.size().1;
        for mut part in self.parts {
            part.rect.x += left;
            part.rect.y += top;
            scene.nodes.push(part);
        }
    }
}
