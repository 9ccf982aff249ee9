//! Every parameter joined to the resources and outputs that it reaches, where that is few enough lines to follow.

use super::Users;
use super::overview::Source;
use crate::scene::draft::Draft;
use crate::scene::{Edge, LineStyle, Note, Stroke, short_type};
use crate::sorting::Sorting;
use crate::source::HashMap;
use crate::template::Item;
use crate::trace;
use crate::value::Truth;

const MOST_ROWS: usize = 30;
const MOST_LINKS: usize = 80;
const MOST_CROSSINGS: usize = 200;
const SWEEPS: usize = 8;

pub(super) struct Flow<'s> {
    /// Both from the top down.
    sources: Vec<&'s Source>,
    targets: Vec<Item>,
}

/// The resources and outputs that a parameter reaches or, if there are none, the conditions and rules.
fn ends(source: &Source) -> Vec<Item> {
    let is_end = |item: &Item| matches!(item, Item::Resource(_) | Item::Output(_));
    let ends: Vec<Item> = source.reach.iter().copied().filter(is_end).collect();
    if ends.is_empty() { source.reach.clone() } else { ends }
}

fn mean(places: impl Iterator<Item = usize>) -> f64 {
    let places: Vec<usize> = places.collect();
    places.iter().sum::<usize>() as f64 / places.len() as f64
}

fn sorted_by<T: Copy>(items: &[T], place: impl Fn(usize) -> f64) -> Vec<T> {
    let mut order: Vec<(f64, T)> = items.iter().enumerate().map(|(index, item)| (place(index), *item)).collect();
    order.order_by(|a, b| a.0.total_cmp(&b.0));
    order.into_iter().map(|(_, item)| item).collect()
}

impl<'s> Flow<'s> {
    /// Each of the `sources` reaches something.
    pub fn if_readable(sources: &[&'s Source]) -> Option<Self> {
        if sources.len() > MOST_ROWS {
            return None;
        }
        let mut flow = Self { sources: sources.to_vec(), targets: Vec::new() };
        for end in sources.iter().flat_map(|source| ends(source)) {
            if !flow.targets.contains(&end) {
                flow.targets.push(end);
            }
            if flow.targets.len() > MOST_ROWS {
                return None;
            }
        }
        if flow.links().len() > MOST_LINKS {
            return None;
        }
        for _ in 0..SWEEPS {
            flow.untangle();
        }
        if flow.crossings() > MOST_CROSSINGS { None } else { Some(flow) }
    }

    /// The place of a source, and that of a target which it reaches.
    fn links(&self) -> Vec<(usize, usize)> {
        let mut links = Vec::new();
        for (from, source) in self.sources.iter().enumerate() {
            let places = ends(source).into_iter().filter_map(|end| self.targets.iter().position(|item| *item == end));
            links.extend(places.map(|to| (from, to)));
        }
        links
    }

    /// Moves each row towards the middle of those that it is joined to.
    fn untangle(&mut self) {
        let links = self.links();
        self.targets = sorted_by(&self.targets, |to| mean(links.iter().filter(|link| link.1 == to).map(|link| link.0)));
        let links = self.links();
        self.sources =
            sorted_by(&self.sources, |from| mean(links.iter().filter(|link| link.0 == from).map(|link| link.1)));
    }

    fn crossings(&self) -> usize {
        let links = self.links();
        links.iter().map(|a| links.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count()).sum()
    }

    pub fn draw(&self, draft: &mut Draft, users: &Users) {
        let stack = &**draft.stack;
        let path = draft.scene.stack.clone();
        let sources: Vec<usize> = self.sources.iter().map(|source| draft.add(source.node.clone())).collect();
        let mut targets = Vec::new();
        for item in &self.targets {
            let mut node = draft.named(&path, stack, *item, None).into_row();
            let caption = match item {
                Item::Resource(index) => short_type(&stack.template.resources[*index].type_name),
                Item::Output(_) => "output",
                Item::Assertion(_) => "rule",
                _ => "condition",
            };
            node.card = node.card.line(LineStyle::Caption, caption);
            targets.push(draft.add(node));
        }
        let reads = reads(draft);
        for (from, to) in self.links() {
            let source = self.sources[from];
            let target = self.targets[to];
            let name = source.node.card.subject.as_ref().map_or("", |subject| &subject.name);
            let edge = Edge::new(sources[from], targets[to], Stroke::Decides, Truth::True);
            let direct = reads.get(&(name, target)).map_or(&[][..], Vec::as_slice);
            for reference in direct {
                let edge = read_edge(draft, *reference, edge.clone());
                draft.connect(edge);
            }
            let conditions = source.reach.iter().copied().filter(|item| matches!(item, Item::Condition(_)));
            if users.spread(conditions, usize::MAX).items.contains(&target) {
                draft.connect(Edge { notes: vec![Note::new("Decides", "through a condition")], ..edge });
            } else if direct.is_empty() {
                draft.connect(Edge { notes: vec![Note::new("Decides", "through a loop")], ..edge });
            }
        }
        // Lines share an arrowhead, and the one on top must not say that nothing arrives.
        draft.scene.edges.order_by_key(|edge| edge.active);
    }
}

/// The indexes of the references to parameters, by the parameter's name and what reads it.
fn reads<'a>(draft: &Draft<'a>) -> HashMap<(&'a str, Item), Vec<usize>> {
    let stack = &**draft.stack;
    let template = &stack.template;
    let mut reads: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, reference) in template.references.iter().enumerate() {
        let name = match stack.references[index].target {
            Some(item @ Item::Parameter(_)) => Some(&*template.declaration(item).name),
            _ => template.pseudo_parameter_read_by(&reference.site.expr),
        };
        if let Some(name) = name {
            reads.entry((name, reference.site.owner)).or_default().push(index);
        }
    }
    reads
}

fn read_edge(draft: &Draft, reference: usize, mut edge: Edge) -> Edge {
    let stack = draft.stack;
    let site = &stack.template.references[reference].site;
    let part = trace::part_name(site.field, &site.path, stack.template.version);
    edge.notes.push(Note::new("Read in", if part.is_empty() { "its value" } else { &part }).at(site.expr.span));
    if !site.in_condition {
        edge.stroke = Stroke::Value;
        edge.active = Truth::all([stack.references[reference].taken, stack.enabled(site.owner)]);
    }
    edge
}
