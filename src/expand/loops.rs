//! Expands `Fn::ForEach` in the tree, as AWS's language extensions do before anything else is read.

use indexmap::IndexSet;

use super::Expansion;
use crate::diagnostic::{Diagnostic, codes};
use crate::dialect::aws::{SubPiece, sub_pieces};
use crate::limits;
use crate::source::{HashSet, Named, Span, Text};
use crate::value::{Value, python};
use crate::yaml::{Entry, Node, NodeKind};

const LOOP: &str = "Fn::ForEach::";

impl Expansion {
    pub(super) fn expand_loops(&mut self, tree: &mut Node, overrides: &Named<Value>, problems: &mut Vec<Diagnostic>) {
        self.first_loop = first_loop(tree);
        if self.first_loop.is_none() {
            return;
        }
        let written = tree.clone();
        let mut expander = Expander {
            tree: &written,
            overrides,
            used: Named::default(),
            read: Vec::new(),
            sources: IndexSet::default(),
            bindings: Vec::new(),
            unexpanded: Vec::new(),
            entries: 0,
            bytes: 0,
            problems,
        };
        *tree = expander.node(&written);
        self.loop_parameters = expander.used;
        self.unexpanded_prefixes = expander.unexpanded;
        self.loops = expander.sources.into_iter().collect();
    }
}

fn first_loop(node: &Node) -> Option<Span> {
    let in_entry = |entry: &Entry<Node>| {
        entry.key.starts_with(LOOP).then_some(entry.key_span).or_else(|| first_loop(&entry.value))
    };
    node.entries().iter().find_map(in_entry).or_else(|| node.as_list()?.iter().find_map(first_loop))
}

struct Expander<'a> {
    tree: &'a Node,
    overrides: &'a Named<Value>,
    used: Named<Value>,
    /// The parameters that the list being looked up has read.
    read: Vec<Text>,
    sources: IndexSet<(Text, Span), foldhash::fast::FixedState>,
    /// Each enclosing loop's identifier and current item.
    bindings: Vec<(Text, String)>,
    /// How the keys begin that loops have failed to generate.
    unexpanded: Vec<Text>,
    entries: usize,
    bytes: usize,
    problems: &'a mut Vec<Diagnostic>,
}

impl Expander<'_> {
    fn exhausted(&self) -> bool {
        self.entries > limits::LOOP_ENTRIES || self.bytes > limits::VALUE_BYTES
    }

    fn node(&mut self, node: &Node) -> Node {
        self.bytes += if self.bindings.is_empty() { 0 } else { 8 };
        let kind = match &node.kind {
            NodeKind::Scalar(value) => {
                NodeKind::Scalar(value.as_text().map_or_else(|| value.clone(), |text| self.fill(text).into()))
            }
            NodeKind::List(items) => NodeKind::List(items.iter().map(|item| self.node(item)).collect()),
            NodeKind::Map(entries) => match self.bound_item(node) {
                Some(item) => NodeKind::Scalar(item.into()),
                None => {
                    let mut expanded = Vec::new();
                    self.entries(entries, &mut expanded, &mut HashSet::default());
                    NodeKind::Map(expanded.into())
                }
            },
        };
        Node { span: node.span, kind }
    }

    /// The current item, if the node is a `Ref` to a loop's identifier.
    fn bound_item(&self, node: &Node) -> Option<&str> {
        let ([_], Some(name)) = (node.entries(), node.get("Ref")?.as_text()) else { return None };
        self.bindings.iter().rev().find(|(identifier, _)| identifier == name).map(|(_, item)| item.as_str())
    }

    fn fill(&mut self, text: &Text) -> Text {
        let mut filled = text.clone();
        for (identifier, item) in &self.bindings {
            let whole = format!("${{{identifier}}}");
            let bare = format!("&{{{identifier}}}");
            self.bytes = self.bytes.saturating_add(
                (filled.matches(&whole).count() + filled.matches(&bare).count()).saturating_mul(item.len())
                    + filled.len(),
            );
            if !self.exhausted() {
                filled = filled
                    .replace(&whole, item)
                    .replace(&bare, &item.replace(|c: char| !c.is_ascii_alphanumeric(), ""))
                    .into();
            }
        }
        filled
    }

    fn entries(&mut self, entries: &[Entry<Node>], expanded: &mut Vec<Entry<Node>>, keys: &mut HashSet<Text>) {
        for entry in entries {
            if entry.key.starts_with(LOOP) {
                self.run_loop(entry, expanded, keys);
                continue;
            }
            let key = self.fill(&entry.key);
            if keys.insert(key.clone()) {
                expanded.push(Entry { key, key_span: entry.key_span, value: self.node(&entry.value) });
            } else if !self.exhausted() {
                let problem = Diagnostic::error(&codes::DUPLICATE_KEY, entry.key_span, "A loop gives this key twice");
                self.problems
                    .push(problem.with_hint("Put the loop's identifier in the key, and keep its items distinct."));
            }
        }
    }

    fn run_loop(&mut self, entry: &Entry<Node>, expanded: &mut Vec<Entry<Node>>, keys: &mut HashSet<Text>) {
        let parts = entry.value.as_list().and_then(|parts| match parts {
            [identifier, collection, body] => Some((identifier.as_text()?, collection, body.as_map()?)),
            _ => None,
        });
        let Some((identifier, collection, body)) = parts else {
            let problem =
                Diagnostic::error(&codes::FUNCTION_ARGUMENTS, entry.key_span, "`Fn::ForEach` takes a list of 3 items");
            self.unexpanded.push("".into());
            return self.problems.push(problem.with_hint("Write `[identifier, list, {key: value}]`."));
        };
        let collection = self.node(collection);
        let items = self.look_up(&collection).as_ref().and_then(items_of);
        self.sources.extend(self.read.drain(..).map(|name| (name, entry.span())));
        let Some(items) = items else {
            self.leave_unexpanded(body);
            return self.problems.push(not_expanded(collection.span));
        };
        for item in items {
            if self.exhausted() {
                return;
            }
            self.entries += body.len().max(1);
            self.bindings.push((identifier.clone(), item));
            self.entries(body, expanded, keys);
            self.bindings.pop();
            if self.exhausted() {
                let message = format!(
                    "Loops generate more than {} entries or {} MB",
                    limits::LOOP_ENTRIES,
                    limits::VALUE_BYTES >> 20
                );
                self.problems.push(Diagnostic::error(&codes::LIMIT, entry.key_span, message));
                self.unexpanded.push("".into());
            }
        }
    }

    fn leave_unexpanded(&mut self, body: &[Entry<Node>]) {
        for entry in body {
            match entry.value.as_list() {
                Some([_, _, inner]) if entry.key.starts_with(LOOP) => self.leave_unexpanded(inner.entries()),
                _ => self.unexpanded.extend(entry.key.split(['$', '&']).next().map(Text::from)),
            }
        }
        self.unexpanded.dedup();
    }

    /// The value of what may stand for a collection: literals, parameters, mappings and text made from those.
    fn look_up(&mut self, node: &Node) -> Option<Value> {
        if let Some(name) = node.get("Ref").and_then(Node::as_text) {
            return self.parameter(name);
        }
        if let [call] = node.entries()
            && &*call.key != "Fn::FindInMap"
        {
            return self.compute(&call.key, &call.value);
        }
        if let Some([name, outer, inner, options @ ..]) = node.get("Fn::FindInMap").and_then(Node::as_list) {
            let [name, outer, inner] = [name, outer, inner].map(|key| self.look_up(key).filter(Value::is_known));
            let found = [name?, outer?, inner?]
                .iter()
                .try_fold(self.tree.get("Mappings")?, |map, key| map.get(&python::text(key)));
            return found.map(Node::to_value).or_else(|| self.look_up(options.first()?.get("DefaultValue")?));
        }
        match node.as_list() {
            Some(items) => items.iter().map(|item| self.look_up(item)).collect::<Option<Vec<_>>>().map(Value::from),
            None => node.scalar().cloned(),
        }
    }

    fn parameter(&mut self, name: &Text) -> Option<Value> {
        self.read.push(name.clone());
        if name.starts_with("AWS::") {
            let value = self.overrides.get(name).cloned();
            self.used.insert(name.clone(), value.clone().unwrap_or_default());
            return value;
        }
        parameter_value(self.tree, self.overrides, name, &mut self.used)
    }

    fn compute(&mut self, function: &str, arguments: &Node) -> Option<Value> {
        match (function, arguments.one_or_many()) {
            ("Fn::Split", [delimiter, text]) => {
                let text = self.text(text)?;
                let delimiter = delimiter.as_str().filter(|delimiter| !delimiter.is_empty())?;
                Some(Value::list(text.split(delimiter).take(limits::LOOP_ENTRIES + 1).map(Value::from)))
            }
            ("Fn::Join", [delimiter, list]) => {
                let items = items_of(&self.look_up(list)?)?;
                let delimiter = delimiter.as_str()?;
                self.spend(items.iter().map(|item| item.len() + delimiter.len()).sum())?;
                Some(items.join(delimiter).into())
            }
            ("Fn::Select", [index, list]) => {
                let items = items_of(&self.look_up(list)?)?;
                Some(items.get(self.text(index)?.parse::<usize>().ok()?)?.as_str().into())
            }
            ("Fn::Sub", [text, variables @ ..]) => {
                let mut filled = String::new();
                for piece in sub_pieces(text.as_str()?) {
                    let part = match piece {
                        SubPiece::Text(text) => text.to_owned(),
                        SubPiece::Variable(name) => match variables.first().and_then(|given| given.get(name)) {
                            Some(value) => self.text(value)?,
                            None => plain_text(&self.parameter(&name.into())?)?,
                        },
                    };
                    self.spend(part.len())?;
                    filled += &part;
                }
                Some(filled.into())
            }
            _ => None,
        }
    }

    fn text(&mut self, node: &Node) -> Option<String> {
        plain_text(&self.look_up(node)?)
    }

    /// `None` once loops have built too much.
    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.bytes = self.bytes.saturating_add(bytes + 8);
        (!self.exhausted()).then_some(())
    }
}

/// A declared parameter's value, which is noted in `used`.
pub(super) fn parameter_value(
    tree: &Node,
    overrides: &Named<Value>,
    name: &Text,
    used: &mut Named<Value>,
) -> Option<Value> {
    let parameter = tree.get("Parameters")?.get(name)?;
    // A `NoEcho` parameter's value would show in names. AWS refuses to loop over one.
    let hidden = parameter.get("NoEcho").is_some_and(|flag| python::to_bool(&flag.to_value()) == Some(true));
    let value = overrides.get(name).cloned().or_else(|| parameter.get("Default").map(Node::to_value));
    used.insert(name.clone(), value.clone().unwrap_or_default());
    value.filter(|value| !hidden && !value.holds_secret())
}

fn plain_text(value: &Value) -> Option<String> {
    (value.is_known() && !value.is_null() && value.as_list().is_none()).then(|| python::text(value))
}

fn items_of(collection: &Value) -> Option<Vec<String>> {
    match collection.as_str() {
        Some(text) => Some(text.split(',').map(|item| item.trim().into()).collect()),
        None => collection.is_known().then_some(collection.as_list()?.iter().map(python::text).collect()),
    }
}

fn not_expanded(span: Span) -> Diagnostic {
    Diagnostic::note(&codes::NOT_EVALUATED, span, "This loop is not drawn, because its list is not known").with_hint(
        "Give a value to each parameter that the list depends on, `AWS::Region` included. A list may come from parameters that are not `NoEcho`, from mappings, and from `Fn::Split` of those.",
    )
}
