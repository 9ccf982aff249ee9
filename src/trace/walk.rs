//! A breadth-first walk over the flows of stack instances, which are met as it goes.

use std::collections::VecDeque;
use std::rc::Rc;

use super::boundary::{Inner, inner_stacks};
use super::keys::{Keys, Passage, holds_key, passes_over};
use super::local::Flow;
use super::{Influence, Kind, Selection};
use super::{Link, Role, Step, Trace, Way};
use crate::dialect::Function;
use crate::eval::{Origin, Stack, VALUE_TYPE};
use crate::source::{HashMap, HashSet, Span, Text};
use crate::stacks::{IMPORT, Joins, ROOT};
use crate::template::Item;
use crate::value::{Truth, Value};

/// Shared stacks can stand for more instances than there is time to visit.
const MOST_INSTANCES: usize = 20_000;
/// How many different parts of a value are followed through one step, on average.
const VISITS_A_STEP: usize = 50;

/// An instance and a vertex of its flow.
type Spot = (usize, usize);

struct Instance {
    path: Vec<String>,
    stack: Rc<Stack>,
    /// The instance and the resource that hold it.
    holder: Option<(usize, usize, Inner)>,
    is_in_exporter: bool,
}

/// A link between a stack and the one that holds it.
struct Crossing {
    from: Spot,
    to: Spot,
    passage: Passage,
    span: Span,
}

/// A link seen from one of its ends.
struct Move {
    to: Spot,
    passage: Passage,
    influence: Influence,
    taken: Truth,
    span: Span,
}

pub(super) struct Walk<'a> {
    joins: &'a Joins,
    start: &'a Selection,
    limit: usize,
    instances: Vec<Instance>,
    children: HashMap<(usize, usize), Vec<usize>>,
    /// The outermost instance of each of the joined stacks.
    members: HashMap<usize, usize>,
    pub flows: HashMap<u64, Rc<Flow>>,
    earlier_flows: HashMap<u64, Rc<Flow>>,
    steps: HashMap<Spot, usize>,
    /// The step of each environment entry.
    entries: HashMap<Span, usize>,
    linked: HashMap<(usize, usize), usize>,
    pub trace: Trace,
}

impl<'a> Walk<'a> {
    pub fn new(
        root: &Rc<Stack>,
        joins: &'a Joins,
        start: &'a Selection,
        earlier_flows: HashMap<u64, Rc<Flow>>,
        limit: usize,
    ) -> Self {
        let instances = vec![Instance { path: Vec::new(), stack: root.clone(), holder: None, is_in_exporter: false }];
        Self {
            joins,
            members: HashMap::from_iter([(ROOT, 0)]),
            start,
            limit,
            instances,
            children: HashMap::default(),
            flows: HashMap::default(),
            earlier_flows,
            steps: HashMap::default(),
            entries: HashMap::default(),
            linked: HashMap::default(),
            trace: Trace::default(),
        }
    }

    pub fn starts(&mut self, property: Option<&str>) -> Vec<Spot> {
        let mut spots = Vec::new();
        if let Some(instance) = self.descend(0, &self.start.stack) {
            let stack = self.instances[instance].stack.clone();
            let flow = self.flow(instance);
            match self.start.kind.find(&stack.template, &self.start.name) {
                Some(Item::Parameter(index)) => spots.push((instance, index)),
                Some(Item::Condition(index)) => spots.push((instance, stack.parameters.len() + index)),
                Some(item) => {
                    let within = |inner: &str, outer: &str| {
                        inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
                    };
                    let wanted = |vertex: &&usize| {
                        let label = &flow.vertices[**vertex].label;
                        let path = property.map(|path| path.strip_prefix("properties.").unwrap_or(path));
                        path.is_none_or(|path| within(label, path) || within(path, label))
                    };
                    spots.extend(
                        flow.ends.get(&item).into_iter().flatten().filter(wanted).map(|vertex| (instance, *vertex)),
                    );
                }
                None => spots.extend(flow.pseudo_parameters.get(&*self.start.name).map(|vertex| (instance, *vertex))),
            }
        }
        if self.start.kind == Kind::Parameter {
            let (namesakes, are_all) = self.namesakes();
            if self.start.stack.is_empty() {
                spots.extend(namesakes);
                // Room is left for what the first of them lead to.
                self.trace.is_cut_short |= !are_all || spots.len() > self.limit / 3;
                spots.truncate((self.limit / 3).max(1));
            } else if spots.iter().any(|spot| namesakes.contains(spot)) {
                self.trace.namesakes = namesakes.len() - 1;
            }
        }
        spots.retain(|spot| self.step(*spot).is_some());
        for spot in &spots {
            self.trace.steps[self.steps[spot]].is_start = true;
        }
        spots
    }

    /// The instance at a path, which begins with that of the instance given.
    fn descend(&mut self, mut instance: usize, wanted: &[String]) -> Option<usize> {
        while let Some(name) = wanted.get(self.instances[instance].path.len()) {
            let resource = self.instances[instance].stack.template.resources.get_index_of(&**name)?;
            let children = self.children(instance, resource);
            instance = children.into_iter().find(|child| wanted.starts_with(&self.instances[*child].path))?;
        }
        Some(instance)
    }

    /// The nested parameters that `parameter_defaults` sets under the start's name. If the root does not declare
    /// the name, also those that it would set. With whether every instance was looked at.
    fn namesakes(&mut self) -> (Vec<Spot>, bool) {
        let root = &self.instances[0].stack.template;
        let in_root = root.parameters.contains_key(&*self.start.name);
        let mut spots = Vec::new();
        let mut instance = 0;
        while instance < self.instances.len().min(MOST_INSTANCES) {
            let stack = self.instances[instance].stack.clone();
            if instance > 0
                && let Some(index) = stack.template.parameters.get_index_of(&*self.start.name)
            {
                let origin = stack.parameters[index].settings.first().map(|setting| setting.origin);
                if origin == Some(Origin::EnvironmentDefaults) || (!in_root && origin != Some(Origin::Property)) {
                    spots.push((instance, index));
                }
            }
            for resource in (0..stack.resources.len()).filter(|index| stack.resources[*index].nested.stack().is_some())
            {
                self.children(instance, resource);
            }
            instance += 1;
        }
        (spots, instance == self.instances.len())
    }

    pub fn follow(&mut self, starts: &[Spot], way: Way) {
        let mut queue: VecDeque<(Spot, Rc<[Text]>)> = starts.iter().map(|spot| (*spot, Rc::default())).collect();
        let mut seen: HashSet<_> = queue.iter().cloned().collect();
        while let Some((spot, part)) = queue.pop_front() {
            let here = self.steps[&spot];
            if way == Way::Backward || self.trace.steps[here].is_start {
                self.add_environment(here);
            }
            for step in self.moves(spot, way) {
                if way == Way::Forward && part.first().is_some_and(|key| self.ignores(step.to, here, key)) {
                    continue;
                }
                let Some(part) = step.passage.carry(way, &part) else { continue };
                let Some(there) = self.step(step.to) else { continue };
                let (from, to) = if way == Way::Forward { (here, there) } else { (there, here) };
                let place = if let Passage::Into(place) = &step.passage { place.keys.join(".") } else { String::new() };
                self.link(Link { from, to, place, influence: step.influence, taken: step.taken, span: step.span });
                if seen.len() > self.limit.saturating_mul(VISITS_A_STEP) {
                    self.trace.is_cut_short = true;
                } else if step.influence != Influence::Indirect && seen.insert((step.to, part.clone())) {
                    queue.push_back((step.to, part));
                }
            }
        }
    }

    /// Whether a spot is a yaql call that neither names one key of a step's value nor passes it on.
    fn ignores(&mut self, spot: Spot, step: usize, key: &str) -> bool {
        let flow = self.flow(spot.0);
        let vertex = &flow.vertices[spot.1];
        let (Role::Function, Some(expr)) = (vertex.role, &vertex.expr) else { return false };
        let call = expr.as_call().filter(|call| call.function == Function::Yaql);
        let expression = call.and_then(|call| call.arguments.get("expression")?.as_str());
        expression.is_some_and(|expression| passes_over(expression, &self.trace.steps[step].value, key))
            && !holds_key(&self.instances[spot.0].stack.evaluate(expr), key)
    }

    fn link(&mut self, link: Link) {
        let links = &mut self.trace.links;
        let index = *self.linked.entry((link.from, link.to)).or_insert(links.len());
        match links.get_mut(index) {
            Some(first) => first.taken = first.taken.or(link.taken),
            None => links.push(link),
        }
    }

    fn moves(&mut self, (instance, index): Spot, way: Way) -> Vec<Move> {
        let flow = self.flow(instance);
        let vertex = &flow.vertices[index];
        let local = |link: &usize| {
            let link = &flow.links[*link];
            let to = (instance, if way == Way::Forward { link.to } else { link.from });
            Move { to, passage: link.passage.clone(), influence: link.influence, taken: link.taken, span: link.span }
        };
        let mut moves: Vec<_> =
            if way == Way::Forward { &vertex.outgoing } else { &vertex.incoming }.iter().map(local).collect();
        let children = match (vertex.item, vertex.role, way) {
            (Item::Resource(resource), Role::Slot, Way::Forward)
            | (Item::Resource(resource), Role::Attribute, Way::Backward) => {
                let children = self.children(instance, resource);
                if children.is_empty() && way == Way::Forward {
                    moves.extend(self.moves_to_outputs(instance, resource));
                }
                children
            }
            (Item::Parameter(_), Role::Parameter, Way::Backward) | (Item::Output(_), Role::Slot, Way::Forward) => {
                vec![instance]
            }
            (_, Role::Function, Way::Backward) if vertex.label == IMPORT => {
                moves.extend(vertex.expr.iter().flat_map(|call| self.moves_to_export(instance, call.span)).flatten());
                Vec::new()
            }
            _ => Vec::new(),
        };
        let downwards = matches!((vertex.item, way), (Item::Resource(_), Way::Forward) | (Item::Parameter(_), _));
        for child in children {
            let crossings = if downwards { self.crossings_down(child) } else { self.crossings_up(child) };
            for Crossing { from, to, passage, span } in crossings {
                let (near, far) = if way == Way::Forward { (from, to) } else { (to, from) };
                if near == (instance, index) {
                    moves.push(Move { to: far, passage, influence: Influence::Value, taken: Truth::True, span });
                }
            }
        }
        moves
    }

    /// From an import to the value of the output that it reads, if it is clear which that is.
    fn moves_to_export(&mut self, importer: usize, call: Span) -> Option<Vec<Move>> {
        let joins = self.joins;
        let (member, export) = joins.with_link(&self.instances[importer].stack, call, |source, link| {
            let [offer] = &link.offers[..] else { return None };
            Some((source.exporter()?, offer.export.clone()))
        })??;
        let outermost = *self.members.entry(member).or_insert_with(|| {
            let path = vec![joins.titles[member].clone()];
            let stack = joins.members[member].stack().clone();
            self.instances.push(Instance { path, stack, holder: None, is_in_exporter: true });
            self.instances.len() - 1
        });
        let path = [self.instances[outermost].path.clone(), joins.members[member].path_to(&export)].concat();
        let exporter = self.descend(outermost, &path)?;
        let flow = self.flow(exporter);
        let slots = flow.ends.get(&Item::Output(export.output))?;
        let to_slot = |slot: &usize| Move {
            to: (exporter, *slot),
            passage: Passage::Into(Keys::anywhere()),
            influence: Influence::Value,
            taken: export.enabled(),
            span: call,
        };
        Some(slots.iter().filter(|slot| flow.vertices[**slot].place.is_some()).map(to_slot).collect())
    }

    /// From the holder's properties to an instance's parameters.
    fn crossings_down(&mut self, child: usize) -> Vec<Crossing> {
        let Some((parent, resource, inner)) = self.instances[child].holder.clone() else { return Vec::new() };
        let flow = self.flow(parent);
        let mut crossings = Vec::new();
        for (index, name) in inner.stack.template.parameters.keys().enumerate() {
            let read = inner.parameters.then(name);
            let passed =
                inner.stack.parameters[index].settings.iter().any(|setting| setting.origin == Origin::Property);
            for &slot in flow.ends.get(&Item::Resource(resource)).into_iter().flatten() {
                let vertex = &flow.vertices[slot];
                // A function that computes all the properties feeds only the parameters that it turned out to set.
                let written = vertex.place.as_ref().filter(|place| passed || place.keys.len() >= read.keys.len());
                if let (Some(passage), Some(expr)) = (written.and_then(|place| place.passage_to(&read)), &vertex.expr) {
                    crossings.push(Crossing { from: (parent, slot), to: (child, index), passage, span: expr.span });
                }
            }
        }
        crossings
    }

    /// From an instance's outputs to the attributes that are read of its holder.
    fn crossings_up(&mut self, child: usize) -> Vec<Crossing> {
        let Some((parent, resource, inner)) = self.instances[child].holder.clone() else { return Vec::new() };
        let outer_flow = self.flow(parent);
        let inner_flow = self.flow(child);
        let mut crossings = Vec::new();
        for &attribute in outer_flow.attributes.get(&resource).into_iter().flatten() {
            let vertex = &outer_flow.vertices[attribute];
            let (Some(place), Some(expr)) = (&vertex.place, &vertex.expr) else { continue };
            let read = inner.output_read(place);
            for (index, name) in inner.stack.template.outputs.keys().enumerate() {
                if read.keys.first().is_some_and(|key| key != name) {
                    continue;
                }
                for &slot in inner_flow.ends.get(&Item::Output(index)).into_iter().flatten() {
                    let Some(place) = &inner_flow.vertices[slot].place else { continue };
                    let written =
                        Keys { keys: [name].into_iter().chain(&*place.keys).cloned().collect(), exact: place.exact };
                    let Some(passage) = written.passage_to(&read) else { continue };
                    crossings.push(Crossing { from: (child, slot), to: (parent, attribute), passage, span: expr.span });
                }
            }
        }
        crossings
    }

    /// Only the cloud knows what a property does to an ordinary resource's attributes, so the outputs of the start's
    /// stack that read any of them are linked loosely, and not followed.
    fn moves_to_outputs(&mut self, instance: usize, resource: usize) -> Vec<Move> {
        let flow = self.flow(instance);
        let own = &self.instances[instance];
        if own.path != self.start.stack || *own.stack.resources[resource].resolved_type == *VALUE_TYPE {
            return Vec::new();
        }
        let attributes = flow.attributes.get(&resource).into_iter().flatten();
        let mut pending: Vec<usize> =
            attributes.flat_map(|attribute| &flow.vertices[*attribute].outgoing).copied().collect();
        let mut moves = Vec::new();
        while let Some(link) = pending.pop().map(|link| &flow.links[link]) {
            let vertex = &flow.vertices[link.to];
            match (vertex.item, vertex.role) {
                (Item::Output(_), Role::Function) => pending.extend(&vertex.outgoing),
                (Item::Output(_), Role::Slot) => {
                    let passage = Passage::Into(Keys::anywhere());
                    let to = (instance, link.to);
                    moves.push(Move {
                        to,
                        passage,
                        influence: Influence::Indirect,
                        taken: link.taken,
                        span: link.span,
                    });
                }
                _ => {}
            }
        }
        moves
    }

    fn children(&mut self, instance: usize, resource: usize) -> Vec<usize> {
        if let Some(children) = self.children.get(&(instance, resource)) {
            return children.clone();
        }
        let path = self.instances[instance].path.clone();
        let stack = self.instances[instance].stack.clone();
        let is_in_exporter = self.instances[instance].is_in_exporter;
        let first = self.instances.len();
        for inner in inner_stacks(&stack, resource, self.start.stack.strip_prefix(&path[..]).unwrap_or_default()) {
            let path = [&path[..], &inner.path].concat();
            let stack = inner.stack.clone();
            self.instances.push(Instance { path, stack, holder: Some((instance, resource, inner)), is_in_exporter });
        }
        self.children.entry((instance, resource)).or_insert((first..self.instances.len()).collect()).clone()
    }

    fn flow(&mut self, instance: usize) -> Rc<Flow> {
        let stack = &self.instances[instance].stack;
        let build = || self.earlier_flows.remove(&stack.id).unwrap_or_else(|| Rc::new(Flow::of(stack)));
        self.flows.entry(stack.id).or_insert_with(build).clone()
    }

    /// The step for a spot; `None` if it is new and the trace is full.
    fn step(&mut self, spot: Spot) -> Option<usize> {
        if let Some(step) = self.steps.get(&spot) {
            return Some(*step);
        }
        if self.trace.steps.len() >= self.limit {
            self.trace.is_cut_short = true;
            return None;
        }
        let flow = self.flow(spot.0);
        let vertex = &flow.vertices[spot.1];
        let Instance { path, stack, .. } = &self.instances[spot.0];
        let item = vertex.item;
        let role = vertex.role;
        let truth = |truth: Truth| truth.decided().map_or_else(|| Value::unknown("undecided"), Value::from);
        let value = match (role, item, &vertex.expr) {
            (Role::Parameter, Item::Parameter(index), _) => stack.parameters[index].value.clone(),
            (Role::Pseudo, ..) => stack.pseudo_value(&vertex.label),
            (Role::Condition, Item::Condition(index), _) => truth(stack.conditions[index].value),
            (Role::Switch, ..) | (_, _, None) => truth(stack.enabled(item)),
            (_, _, Some(expr)) => stack.evaluate(expr),
        };
        let owner = match role {
            Role::Pseudo => Selection { kind: Kind::Parameter, stack: path.clone(), name: vertex.label.clone() },
            _ => Selection::of(path, &stack.template, item)?,
        };
        let span = vertex.expr.as_ref().map_or(stack.template.declaration(item).name_span, |expr| expr.span);
        let stack = stack.clone();
        let label = vertex.label.clone();
        let key = vertex.key.clone();
        let is_in_exporter = self.instances[spot.0].is_in_exporter;
        let step = Step { role, owner, stack, item, label, key, span, value, is_start: false, is_in_exporter };
        self.trace.steps.push(step);
        self.steps.insert(spot, self.trace.steps.len() - 1);
        Some(self.trace.steps.len() - 1)
    }

    /// Puts the environment entry that sets a parameter before it.
    fn add_environment(&mut self, to: usize) {
        let step = &self.trace.steps[to];
        let (Role::Parameter, Item::Parameter(index)) = (step.role, step.item) else { return };
        let Some(setting) = step.stack.parameters[index].settings.first() else { return };
        let (Origin::EnvironmentDefaults | Origin::EnvironmentParameters, Some(span)) = (setting.origin, setting.span)
        else {
            return;
        };
        let entry = Step {
            role: Role::Environment(setting.origin),
            owner: Selection::new(Kind::Parameter, &*step.owner.name),
            stack: step.stack.clone(),
            item: step.item,
            label: String::new(),
            key: String::new(),
            span,
            value: setting.value.clone(),
            is_start: false,
            is_in_exporter: false,
        };
        let from = *self.entries.entry(span).or_insert(self.trace.steps.len());
        if from == self.trace.steps.len() {
            self.trace.steps.push(entry);
        }
        self.link(Link { from, to, place: String::new(), influence: Influence::Value, taken: Truth::True, span });
    }
}
