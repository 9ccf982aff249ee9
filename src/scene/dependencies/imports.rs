//! A card for each stack that the drawn one imports from, with a line to each resource that uses its values.

use crate::diagnostic::Severity;
use crate::eval::Stack;
use crate::scene::draft::Draft;
use crate::scene::text::{count, listed};
use crate::scene::{Badge, Card, Edge, Family, LineStyle, Node, Note, Opening, Shape, Stroke};
use crate::stacks::{Joins, Match, Source};
use crate::template::Item;
use crate::trace::{Kind, Selection};
use crate::value::Truth;

/// `node_of` has the node of each resource that is drawn.
pub(super) fn draw(
    draft: &mut Draft,
    path: &[String],
    stack: &Stack,
    parent: Option<usize>,
    node_of: &[Option<usize>],
) {
    let analysis = draft.analysis;
    let filters = &draft.options.filters;
    for source in analysis.joins.sources(stack).iter() {
        let subject = Selection { kind: Kind::Import, stack: path.to_vec(), name: source.name.clone() };
        let id = format!("import:{}", subject.path());
        let lines = lines(source, node_of);
        let is_hidden = filters.resources.iter().any(|hidden| *hidden == id || *hidden == subject.path());
        let is_unused = lines.is_empty() && draft.target.is_some();
        if is_hidden {
            draft.scene.hidden.push(format!("the imports from {}", source.name));
        }
        if is_hidden || is_unused || (filters.disabled && source.active() == Truth::False) {
            continue;
        }
        let mut card = card(&analysis.joins, source, subject);
        card.is_focus = draft.target.as_ref().is_some_and(|target| Some(&target.selection) == card.subject.as_ref());
        let is_at_import = |span| source.links.iter().any(|link| link.import.span() == span);
        let problems = analysis.diagnostics.iter().take_while(|problem| problem.severity != Severity::Note);
        card.problem = problems.filter(|problem| is_at_import(problem.span)).map(|problem| problem.severity).next();
        let notes = notes(&analysis.joins, source);
        let from = draft.add(Node { parent, notes, ..Node::new(id, card, source.span()) });
        for line in lines {
            draft.connect(Edge { from, ..line });
        }
    }
}

/// The resources that use what is in focus, if that is an import.
pub(super) fn users_in_focus(draft: &Draft, stack: &Stack) -> Option<Vec<usize>> {
    let focus = &draft.target.as_ref()?.selection;
    let sources = draft.analysis.joins.sources(stack);
    let source = sources.iter().find(|source| focus.kind == Kind::Import && source.name == focus.name)?;
    let owners = source.links.iter().flat_map(|link| &link.import.uses).map(|place| place.site.owner);
    Some(owners.filter_map(|owner| if let Item::Resource(index) = owner { Some(index) } else { None }).collect())
}

/// One for each use, with no start yet.
fn lines(source: &Source, node_of: &[Option<usize>]) -> Vec<Edge> {
    let mut lines = Vec::new();
    for link in &source.links {
        for place in &link.import.uses {
            let Item::Resource(user) = place.site.owner else { continue };
            let Some(to) = node_of[user] else { continue };
            let note = Note::new(&link.label(), &*place.site.path).at(place.site.expr.span);
            lines.push(Edge {
                notes: vec![note],
                is_conditional: !place.site.guards.is_empty(),
                ..Edge::new(to, to, Stroke::Imports(Match::Named), place.active)
            });
        }
    }
    lines
}

/// What a value can change, namely which template it is, stands in the badge, which takes no room.
fn card(joins: &Joins, source: &Source, subject: Selection) -> Card {
    let caption = count(source.links.len(), "import");
    let mut card =
        Card::new(Shape::Card, Family::Import, Some(subject)).title(&source.name).line(LineStyle::Caption, caption);
    card.state = source.active();
    let badge = match (source.certainty, source.exporter().map(|member| &joins.titles[member])) {
        (Match::Named, Some(title)) if *title != source.name => Some(title.clone()),
        (Match::Inferred, Some(title)) if *title != source.name => Some(format!("inferred: {title}")),
        (Match::Inferred, _) => Some("inferred".into()),
        (Match::Ambiguous, _) => Some(count(source.candidates.len(), "candidate")),
        _ => None,
    };
    card.badge = badge.map(|text| Badge { text, opening: Opening::Notice });
    card
}

fn notes(joins: &Joins, source: &Source) -> Vec<Note> {
    let (label, origin) = joins.origin(source);
    let mut notes = vec![Note::new(label, origin)];
    notes.push(Note::new("Imports", listed(source.links.iter().map(|link| link.label()))));
    if source.active() == Truth::False {
        notes.push(Note::new("Disabled", "Nothing imports from it with these values"));
    }
    notes
}
