//! How values flow inside one stack.

use super::Influence;
use super::keys::{Keys, Passage};
use super::{Role, part_name, selector_text};
use crate::dialect::Function;
use crate::eval::{Stack, VALUE_TYPE};
use crate::source::{HashMap, Span};
use crate::template::{Call, Expr, ExprKind, Field, Item, ReferenceKind};
use crate::value::{Data, Truth, Value};

/// Keys in a resource's properties under which a nested stack's parameters stand.
const WRAPPERS: [&str; 5] = ["resource_def", "resource", "properties", "resource_properties", "Parameters"];

/// Parameters come first, then conditions, each at its index in the template.
#[derive(Default)]
pub(super) struct Flow {
    pub vertices: Vec<Vertex>,
    pub links: Vec<Link>,
    /// The slots and switches of each resource and output.
    pub ends: HashMap<Item, Vec<usize>>,
    /// The attributes that are read of each resource.
    pub attributes: HashMap<usize, Vec<usize>>,
    pub pseudo_parameters: HashMap<&'static str, usize>,
}

pub(super) struct Vertex {
    pub item: Item,
    pub role: Role,
    pub label: String,
    /// Tells it from the item's other vertices.
    pub key: String,
    pub expr: Option<Expr>,
    /// For a slot in properties or in an output's value, where it stands. For an attribute, what is read.
    pub place: Option<Keys>,
    pub incoming: Vec<usize>,
    pub outgoing: Vec<usize>,
}

pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub passage: Passage,
    pub influence: Influence,
    pub taken: Truth,
    pub span: Span,
}

/// Where the value of an expression goes.
#[derive(Clone)]
struct Sink {
    vertex: usize,
    place: Keys,
    influence: Influence,
    taken: Truth,
    /// Inside a condition, whose operators are left to the condition view.
    in_condition: bool,
}

struct Builder<'a> {
    stack: &'a Stack,
    flow: Flow,
    /// Selectors and attributes that are written alike share a vertex.
    shared: HashMap<(Item, String), usize>,
    owner: Item,
    /// The label of the slot being read, and how many functions it has had.
    slot: String,
    functions: usize,
}

impl Flow {
    pub fn of(stack: &Stack) -> Self {
        let template = &stack.template;
        let owner = Item::Parameter(0);
        let mut builder = Builder {
            stack,
            flow: Flow::default(),
            shared: HashMap::default(),
            owner,
            slot: String::new(),
            functions: 0,
        };
        for item in template.items() {
            match item {
                Item::Parameter(_) => builder.vertex(item, Role::Parameter, String::new(), None),
                Item::Condition(_) => builder.vertex(item, Role::Condition, String::new(), None),
                _ => break,
            };
        }
        for owner in template.items().filter(|item| !matches!(item, Item::Assertion(_))) {
            builder.owner = owner;
            for (field, expr) in template.fields(owner) {
                builder.field(field, expr);
            }
        }
        builder.pass_through_value_resources();
        builder.feed_loops();
        builder.flow
    }
}

impl Builder<'_> {
    fn vertex(&mut self, item: Item, role: Role, label: String, expr: Option<&Expr>) -> usize {
        let key = label.clone();
        let expr = expr.cloned();
        self.flow.vertices.push(Vertex {
            item,
            role,
            label,
            key,
            expr,
            place: None,
            incoming: vec![],
            outgoing: vec![],
        });
        let vertex = self.flow.vertices.len() - 1;
        if role.is_end() && role != Role::Attribute {
            self.flow.ends.entry(item).or_default().push(vertex);
        }
        vertex
    }

    fn link(&mut self, link: Link) {
        self.flow.vertices[link.from].outgoing.push(self.flow.links.len());
        self.flow.vertices[link.to].incoming.push(self.flow.links.len());
        self.flow.links.push(link);
    }

    /// A link that a value always flows along.
    fn pass(&mut self, from: usize, to: usize, passage: Passage, span: Span) {
        self.link(Link { from, to, passage, influence: Influence::Value, taken: Truth::True, span });
    }

    fn feed(&mut self, from: usize, sink: &Sink, span: Span) {
        let Sink { vertex: to, influence, taken, .. } = *sink;
        self.link(Link { from, to, passage: Passage::Into(sink.place.clone()), influence, taken, span });
    }

    fn field(&mut self, field: Field, expr: &Expr) {
        let (vertex, influence) = match (field, self.owner) {
            (Field::Definition, Item::Condition(index)) => (self.stack.parameters.len() + index, Influence::Value),
            (Field::Condition, owner) => {
                (self.vertex(owner, Role::Switch, String::new(), Some(expr)), Influence::Decides)
            }
            _ => return self.slots(field, expr, String::new(), Keys::whole()),
        };
        self.read(expr, &Sink { vertex, place: Keys::anywhere(), influence, taken: Truth::True, in_condition: true });
    }

    /// Makes a slot of each outermost call, and of each literal that is handed to a nested stack.
    fn slots(&mut self, field: Field, expr: &Expr, path: String, place: Keys) {
        let handed_down = field == Field::Properties
            && matches!(self.owner, Item::Resource(index) if self.stack.resources[index].nested.stack().is_some());
        let holds_parameters = place.keys.last().is_none_or(|key| WRAPPERS.contains(&&**key));
        let whole_output = field == Field::Value && path.is_empty();
        match &expr.kind {
            _ if expr.constant.is_some() && !handed_down && !whole_output => {}
            ExprKind::Map(entries) if expr.constant.is_none() || (handed_down && holds_parameters) => {
                for entry in entries.iter() {
                    let path = [&*path, if path.is_empty() { "" } else { "." }, &entry.key].concat();
                    self.slots(field, &entry.value, path, place.then(&entry.key));
                }
            }
            ExprKind::List(items) if expr.constant.is_none() => {
                for (index, item) in items.iter().enumerate().filter(|(_, item)| item.constant.is_none()) {
                    self.slots(field, item, format!("{path}[{index}]"), place.clone());
                }
            }
            _ => {
                let label = part_name(field, &path, self.stack.template.version);
                self.slot = label.clone();
                self.functions = 0;
                let vertex = self.vertex(self.owner, Role::Slot, label, Some(expr));
                self.flow.vertices[vertex].place = matches!(field, Field::Properties | Field::Value).then_some(place);
                let place = Keys::whole();
                let influence = Influence::Value;
                self.read(expr, &Sink { vertex, place, influence, taken: Truth::True, in_condition: false });
            }
        }
    }

    fn read(&mut self, expr: &Expr, sink: &Sink) {
        match &expr.kind {
            _ if expr.constant.is_some() => {}
            ExprKind::Call(call) => self.call(expr, call, sink),
            ExprKind::Map(entries) => {
                for entry in entries.iter() {
                    self.read(&entry.value, &Sink { place: sink.place.then(&entry.key), ..sink.clone() });
                }
            }
            _ => {
                for item in expr.children() {
                    self.read(item, sink);
                }
            }
        }
    }

    fn call(&mut self, expr: &Expr, call: &Call, sink: &Sink) {
        let kind = match call.function {
            Function::GetParam | Function::ParameterRef => ReferenceKind::Parameter,
            Function::GetAttr | Function::GetResource => ReferenceKind::Attribute,
            Function::Condition => ReferenceKind::Condition,
            _ if sink.in_condition => return self.read(&call.arguments, sink),
            _ => return self.function(expr, call, sink),
        };
        let [name, selectors @ ..] = call.operands() else { return };
        let target = self.stack.evaluate(name).as_str().and_then(|name| self.stack.template.find(kind, name));
        let mut place = Keys::whole();
        for selector in selectors {
            place = match selector.constant.as_ref().map(Value::data) {
                Some(Data::Int(_)) => place,
                // Digits in a string may be a key or an index.
                Some(Data::Str(key)) if key.parse::<i64>().is_err() => place.then(key),
                _ => place.blurred(),
            };
        }
        if let Some(name) = self.stack.template.pseudo_parameter_read_by(expr) {
            let source = self.pseudo_vertex(name, self.owner, Some(expr));
            return self.feed(source, sink, expr.span);
        }
        let source = match target {
            Some(Item::Condition(index)) => self.stack.parameters.len() + index,
            Some(Item::Parameter(index)) if selectors.is_empty() => index,
            Some(item @ Item::Parameter(index)) => {
                let (vertex, is_new) = self.shared_vertex(item, Role::Selector, selector_text(selectors), expr, call);
                if is_new {
                    self.pass(index, vertex, Passage::OutOf(place), expr.span);
                }
                vertex
            }
            Some(item @ Item::Resource(index)) => {
                let is_id = call.function == Function::GetResource;
                let label = selector_text(selectors).trim_start_matches('.').to_owned();
                let label =
                    if label.is_empty() { if is_id { "id" } else { "all attributes" }.to_owned() } else { label };
                let (vertex, is_new) = self.shared_vertex(item, Role::Attribute, label, expr, call);
                if is_new {
                    self.flow.vertices[vertex].place = Some(if is_id { Keys::of(&["OS::stack_id"]) } else { place });
                    self.flow.attributes.entry(index).or_default().push(vertex);
                }
                vertex
            }
            _ => return self.read(&call.arguments, &Sink { place: sink.place.blurred(), ..sink.clone() }),
        };
        // What computes a key flows into the selector; what computes a bare name has only the sink to flow into.
        let into_source = Sink { vertex: source, place: Keys::anywhere(), influence: Influence::Value, ..sink.clone() };
        let into_sink = Sink { place: sink.place.blurred(), ..sink.clone() };
        self.read(&call.arguments, if selectors.is_empty() { &into_sink } else { &into_source });
        self.feed(source, sink, expr.span);
    }

    fn pseudo_vertex(&mut self, name: &'static str, user: Item, expr: Option<&Expr>) -> usize {
        let known = self.flow.pseudo_parameters.get(name).copied();
        let vertex = known.unwrap_or_else(|| self.vertex(user, Role::Pseudo, name.to_owned(), expr));
        *self.flow.pseudo_parameters.entry(name).or_insert(vertex)
    }

    /// A loop's list decides what the loop generates.
    fn feed_loops(&mut self) {
        let template = &self.stack.template;
        for (name, item, span) in template.loop_dependents() {
            let from = match (template.parameters.get_index_of(name), template.pseudo_parameter(name)) {
                (Some(index), _) => index,
                (None, Some(pseudo)) => self.pseudo_vertex(pseudo, item, None),
                (None, None) => continue,
            };
            let is_switch = |vertex: &&usize| self.flow.vertices[**vertex].role == Role::Switch;
            let to = match (item, self.flow.ends.get(&item).and_then(|ends| ends.iter().find(is_switch))) {
                (Item::Condition(index), _) => template.parameters.len() + index,
                (Item::Resource(_) | Item::Output(_), switch) => {
                    switch.copied().unwrap_or_else(|| self.vertex(item, Role::Switch, String::new(), None))
                }
                _ => continue,
            };
            let passage = Passage::Into(Keys::anywhere());
            self.link(Link { from, to, passage, influence: Influence::Decides, taken: Truth::True, span });
        }
    }

    fn shared_vertex(&mut self, item: Item, role: Role, label: String, expr: &Expr, call: &Call) -> (usize, bool) {
        // Two computed keys can look alike and differ.
        let written =
            if call.arguments.constant.is_some() { label.clone() } else { self.flow.vertices.len().to_string() };
        let key = (item, written);
        if let Some(vertex) = self.shared.get(&key) {
            return (*vertex, false);
        }
        let vertex = self.vertex(item, role, label, Some(expr));
        self.shared.insert(key, vertex);
        (vertex, true)
    }

    fn function(&mut self, expr: &Expr, call: &Call, sink: &Sink) {
        let vertex = self.vertex(self.owner, Role::Function, call.name.to_owned(), Some(expr));
        self.functions += 1;
        self.flow.vertices[vertex].key = format!("{}:{}", self.slot, self.functions);
        self.feed(vertex, sink, expr.span);
        let inner = Sink { vertex, place: Keys::whole(), ..sink.clone() };
        match (call.function, call.arguments.as_list()) {
            (Function::If, Some([condition, branches @ ..])) => {
                let truth = self.stack.truth(condition);
                let influence = Influence::Decides;
                self.read(condition, &Sink { place: Keys::anywhere(), influence, in_condition: true, ..inner.clone() });
                for (branch, taken) in branches.iter().zip([truth, !truth]) {
                    self.read(branch, &Sink { taken: sink.taken.and(taken), ..inner.clone() });
                }
            }
            (Function::MapMerge | Function::ListConcat | Function::ListConcatUnique, _) => {
                self.read(&call.arguments, &inner)
            }
            _ => self.read(&call.arguments, &Sink { place: Keys::anywhere(), ..inner }),
        }
    }

    /// `OS::Heat::Value` gives its `value` property back as an attribute.
    fn pass_through_value_resources(&mut self) {
        for (index, _) in
            self.stack.resources.iter().enumerate().filter(|(_, state)| *state.resolved_type == *VALUE_TYPE)
        {
            let slots = self.flow.ends.get(&Item::Resource(index)).cloned().unwrap_or_default();
            for to in self.flow.attributes.get(&index).cloned().unwrap_or_default() {
                for &from in &slots {
                    let written = &self.flow.vertices[from];
                    let read = &self.flow.vertices[to];
                    let passage = written.place.as_ref().zip(read.place.as_ref()).and_then(|(a, b)| a.passage_to(b));
                    if let (Some(passage), Some(span)) = (passage, read.expr.as_ref().map(|expr| expr.span)) {
                        self.pass(from, to, passage, span);
                    }
                }
            }
        }
    }
}
