//! The condition view: parameters, through expression trees, to what each condition controls.

use super::dependencies::surroundings;
use super::draft::{Draft, NOTE_CHARACTERS, condition_index};
use super::text::count;
use super::{Card, Edge, Family, LineStyle, Node, Note, Shape, Stroke};
use crate::eval::Stack;
use crate::source::{HashMap, Span};
use crate::template::{Call, Expr, Field, Function, Item};
use crate::trace::{self, Selection};
use crate::value::Truth;

const LITERAL_CHARACTERS: usize = 40;
/// A parameter that conditions read more often is drawn again in each tree, which keeps the trees apart.
const MOST_SHARED_READS: usize = 4;

struct Trees<'d, 'a> {
    draft: &'d mut Draft<'a>,
    stack: &'a Stack,
    path: Vec<String>,
    /// The one card of each parameter, condition, resource and output.
    cards: HashMap<Item, usize>,
    /// How often conditions read each parameter.
    reads: HashMap<Item, usize>,
}

pub(super) fn draw(draft: &mut Draft) {
    let stack = &**draft.stack;
    let path = draft.scene.stack.clone();
    let template = &stack.template;
    let mut reads = HashMap::default();
    for reference in template.references.iter().filter(|reference| reference.site.in_condition) {
        reference.target.into_iter().for_each(|target| *reads.entry(target).or_default() += 1);
    }
    let mut trees = Trees { draft, stack, path, cards: HashMap::default(), reads };
    for (index, condition) in template.conditions.values().enumerate() {
        let owner = Item::Condition(index);
        let state = stack.conditions[index];
        let card = trees.card(owner);
        let root = trees.tree(owner, &condition.expr, &format!("{}:", condition.declaration.name));
        // A forced condition is cut off from its definition.
        let stroke = if state.forced { Stroke::Value } else { Stroke::Deciding(state.value) };
        trees.link(root, card, stroke, (!state.forced).into(), Note::new("Defined as", "this").at(condition.expr.span));
    }
    let mut switched = 0;
    let mut branches = 0;
    for owner in template.items().filter(|item| matches!(item, Item::Resource(_) | Item::Output(_))) {
        if let Some((_, condition)) = template.fields(owner).into_iter().find(|(field, _)| *field == Field::Condition) {
            let root = trees.tree(owner, condition, &format!("{}.condition:", template.declaration(owner).name));
            let card = trees.card(owner);
            trees.link(
                root,
                card,
                Stroke::Decides,
                Truth::True,
                Note::new("Decides", "whether it exists").at(condition.span),
            );
            switched += 1;
        }
        // A path ends at the outermost function, so the key that an `if` stands under says more.
        let mut keys = HashMap::default();
        for (_, expr) in template.fields(owner) {
            expr.walk(&mut |part| {
                keys.extend(
                    part.entries()
                        .iter()
                        .filter(|entry| entry.value.as_call().is_some())
                        .map(|entry| (entry.value.span, &*entry.key)),
                )
            });
        }
        template.visit_calls(owner, &mut |cursor, expr, call| {
            if call.function == Function::If && !cursor.in_condition {
                let taken = cursor.guards.iter().map(|guard| {
                    let truth = stack.truth(&guard.condition);
                    if guard.branch { truth } else { !truth }
                });
                let property = trace::part_name(cursor.field, &cursor.path, stack.template.version);
                let key = keys.get(&expr.span).filter(|key| !property.ends_with(**key));
                trees.branch(owner, (&property, key.copied()), expr, call, Truth::all(taken));
                branches += 1;
            }
        });
    }
    let tally = |truth| stack.conditions.iter().filter(|state| state.value == truth).count();
    let mut parts = vec![count(stack.conditions.len(), "condition")];
    for (truth, word) in [(Truth::True, "true"), (Truth::False, "false"), (Truth::Undecided, "undecided")] {
        parts.extend((tally(truth) > 0).then(|| format!("{} {word}", tally(truth))));
    }
    let nothing = stack.conditions.is_empty() && switched + branches == 0;
    draft.scene.summary = if nothing { "This template has no conditions.".to_owned() } else { parts.join(" · ") };
    narrow_to_focus(draft);
}

impl Trees<'_, '_> {
    fn card(&mut self, item: Item) -> usize {
        if let Some(node) = self.cards.get(&item) {
            return *node;
        }
        let node = match item {
            Item::Resource(_) | Item::Output(_) => {
                let mut node = self.draft.named(&self.path, self.stack, item, None);
                node.card = node.card.verdict(self.stack.enabled(item), ["enabled", "disabled", "undecided"]);
                node
            }
            _ => self.draft.item(&self.path, self.stack, item),
        };
        let node = self.draft.add(node);
        self.cards.insert(item, node);
        node
    }

    fn link(&mut self, from: usize, to: usize, stroke: Stroke, active: Truth, note: Note) {
        self.draft.connect(Edge { notes: vec![note], ..Edge::new(from, to, stroke, active) });
    }

    /// A card for one `if`, with both its branches.
    fn branch(&mut self, owner: Item, (property, key): (&str, Option<&str>), expr: &Expr, call: &Call, reached: Truth) {
        let Some(condition) = call.arguments.items().first() else { return };
        let mut node = self.draft.named(&self.path, self.stack, owner, Some(expr.span)).with_property(property);
        if let Some(key) = key {
            node.card = node.card.caption(key);
        }
        let truth = self.stack.truth(condition);
        for (index, (word, taken)) in [("then", truth), ("else", !truth)].into_iter().enumerate() {
            let value = call.arguments.items().get(index + 1).map(|branch| self.stack.evaluate(branch));
            let preview = |limit| value.as_ref().map_or_else(|| "(left out)".to_owned(), |value| value.preview(limit));
            node.card = node.card.line(LineStyle::Branch(taken), format!("{word} {}", preview(LITERAL_CHARACTERS)));
            let label = taken.decided().map_or("Possible", |taken| if taken { "Taken" } else { "Not taken" });
            node.notes.push(Note::new(label, format!("{word} {}", preview(NOTE_CHARACTERS))));
        }
        let card = self.draft.add(node);
        let root = self.tree(owner, condition, &format!("{}:", self.draft.scene.nodes[card].id));
        self.link(
            root,
            card,
            Stroke::Decides,
            reached,
            Note::new("Decides", "which branch is taken").at(condition.span),
        );
    }

    /// Draws an expression and gives the node at its root. A name is the card of what it names.
    fn tree(&mut self, owner: Item, expr: &Expr, id: &str) -> usize {
        let stack = self.stack;
        if let Some(index) = condition_index(stack, expr) {
            return self.card(Item::Condition(index));
        }
        let chip = Card::new(Shape::Chip, Family::Other, Selection::of(&self.path, &stack.template, owner));
        let add = |trees: &mut Self, node: Node| trees.draft.add(Node { id: id.to_owned(), ..node });
        let node = |card: Card, span: Span| Node::new(String::new(), card, span);
        if let Some(value) = &expr.constant {
            return add(self, node(chip.code(&value.preview(LITERAL_CHARACTERS)), expr.span));
        }
        let Some(call) = expr.as_call() else {
            let label = if expr.as_list().is_some() { "list" } else { "map" };
            let root = add(self, node(chip.title(label), expr.span).with_value(&stack.evaluate(expr)));
            self.inputs(owner, &mut expr.children().filter(|part| part.constant.is_none()), root, id);
            return root;
        };
        let operands = call.operands();
        match call.function {
            Function::GetParam | Function::ParameterRef if !operands.is_empty() => {
                let name = stack.evaluate(&operands[0]);
                let declared = name.as_str().and_then(|name| stack.template.parameters.get_index_of(name));
                let item = declared.map(Item::Parameter);
                let is_shared =
                    item.is_some_and(|item| self.reads.get(&item).is_none_or(|reads| *reads <= MOST_SHARED_READS));
                let label = trace::selector_text(&operands[usize::from(item.is_some())..]);
                let value = stack.evaluate(expr);
                let root = match item {
                    Some(item) if is_shared && label.is_empty() => return self.card(item),
                    // A key that another parameter computes is a step of its own.
                    Some(item) if call.arguments.constant.is_none() => {
                        let root = add(self, node(chip.title(call.name).code(&label), expr.span).with_value(&value));
                        let source = self.card(item);
                        self.link(
                            source,
                            root,
                            Stroke::Value,
                            Truth::True,
                            Note::new("Read by", call.name).at(expr.span),
                        );
                        root
                    }
                    Some(item) => {
                        let mut leaf = self.draft.named(&self.path, stack, item, Some(expr.span));
                        if !label.is_empty() {
                            leaf.card = leaf.card.code(&label);
                        }
                        add(self, leaf.with_value(&value))
                    }
                    None => add(
                        self,
                        node(chip.title(call.name).code(label.trim_start_matches('.')), expr.span).with_value(&value),
                    ),
                };
                self.inputs(owner, &mut operands.iter().filter(|part| part.constant.is_none()), root, id);
                root
            }
            Function::And | Function::Or | Function::Not => {
                let truth = stack.truth(expr);
                let root = add(self, node(chip.title(call.name).truth(truth), expr.span));
                for (index, operand) in operands.iter().enumerate() {
                    let child = self.tree(owner, operand, &format!("{id}.{index}"));
                    let own = stack.truth(operand);
                    let decides = call.function == Function::Not || own == truth;
                    let (stroke, role) = if decides {
                        (Stroke::Deciding(own), "decides it")
                    } else {
                        (Stroke::Value, "does not decide it")
                    };
                    self.link(child, root, stroke, Truth::True, Note::new("Operand", role).at(operand.span));
                }
                root
            }
            Function::Equals
                if operands.len() == 2 && operands.iter().filter(|part| part.constant.is_some()).count() == 1 =>
            {
                let literal = operands.iter().find_map(|part| part.constant.as_ref()).cloned().unwrap_or_default();
                let card = chip.title(call.name).code(&literal.preview(LITERAL_CHARACTERS)).truth(stack.truth(expr));
                let root = add(self, node(card, expr.span));
                self.inputs(owner, &mut operands.iter().filter(|part| part.constant.is_none()), root, id);
                root
            }
            Function::Equals | Function::Contains => {
                let root = add(self, node(chip.title(call.name).truth(stack.truth(expr)), expr.span));
                self.inputs(owner, &mut operands.iter(), root, id);
                root
            }
            Function::Condition => {
                let name = call.arguments.as_str().unwrap_or("condition");
                add(self, node(chip.code(name).caption("not declared"), expr.span))
            }
            _ => {
                let root = add(self, node(chip.title(call.name), expr.span).with_value(&stack.evaluate(expr)));
                match call.arguments.as_map() {
                    Some(_) => self.inputs(owner, &mut call.arguments.children(), root, id),
                    None => self.inputs(owner, &mut operands.iter(), root, id),
                }
                root
            }
        }
    }

    fn inputs(&mut self, owner: Item, inputs: &mut dyn Iterator<Item = &Expr>, root: usize, id: &str) {
        for (index, input) in inputs.enumerate() {
            let child = self.tree(owner, input, &format!("{id}.{index}"));
            let note = Note::new("Operand", self.stack.evaluate(input).preview(LITERAL_CHARACTERS)).at(input.span);
            self.link(child, root, Stroke::Value, Truth::True, note);
        }
    }
}

/// Keeps what the focus feeds, and all that feeds any of that.
fn narrow_to_focus(draft: &mut Draft) {
    let Some(target) = &draft.target else { return };
    let scene = &mut draft.scene;
    let pairs: Vec<_> = scene.edges.iter().map(|edge| (edge.from, edge.to)).collect();
    let seeds: Vec<usize> = scene.showing(&target.selection).collect();
    let mut kept = surroundings(scene.nodes.len(), &pairs, &seeds, None);
    // An operator makes no sense without its other operands.
    let mut operands = vec![Vec::new(); kept.len()];
    pairs.iter().for_each(|&(from, to)| operands[to].push(from));
    let is_chip = |node: &usize| scene.nodes[*node].card.shape == Shape::Chip;
    let mut pending: Vec<usize> = (0..kept.len()).filter(|node| kept[*node]).filter(is_chip).collect();
    while let Some(node) = pending.pop() {
        for operand in std::mem::take(&mut operands[node]) {
            kept[operand] = true;
            pending.extend(Some(operand).filter(is_chip));
        }
    }
    let is_condition = |node: &Node| node.card.family == Family::Condition;
    let dropped = scene.nodes.iter().zip(&kept).filter(|(node, kept)| !**kept && is_condition(node)).count();
    scene.hidden.extend((dropped > 0).then(|| count(dropped, "condition") + " out of focus"));
    if seeds.is_empty() {
        scene.summary = format!("No condition involves {}.", target.selection.name);
    }
    let new_index: Vec<usize> =
        kept.iter().scan(0, |next, kept| Some(std::mem::replace(next, *next + usize::from(*kept)))).collect();
    let mut flags = kept.iter();
    scene.nodes.retain(|_| flags.next() == Some(&true));
    scene.edges.retain(|edge| kept[edge.from] && kept[edge.to]);
    scene.edges.iter_mut().for_each(|edge| (edge.from, edge.to) = (new_index[edge.from], new_index[edge.to]));
}
