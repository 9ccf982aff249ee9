//! The condition view: for each condition a tree of its operands, and what it controls.
//!
//! A tree's nodes follow each other in the scene: its head, its operands in reading order, then what it controls.

mod nested;
mod operands;
mod trees;

use self::operands::Operands;
use self::trees::{Branching, Controlled, Head, Tree};
use super::draft::{Draft, NOTE_CHARACTERS};
use super::text::count;
use super::{Edge, LineStyle, Node, Note, Stroke};
use crate::cdk::is_boilerplate;
use crate::eval::Stack;
use crate::sorting::Sorting;
use crate::source::HashMap;
use crate::template::Item;
use crate::value::Truth;

const BRANCH_CHARACTERS: usize = 40;

#[inline(never)]
pub(super) fn draw(draft: &mut Draft) {
    let stack = &**draft.stack;
    let mut trees = trees::of(stack);
    let all = trees.len();
    if draft.target.is_none() {
        trees.retain(
            |tree| !matches!(tree.head, Head::Named(index) if is_boilerplate(&stack.template, Item::Condition(index))),
        );
    }
    let has_trees = !trees.is_empty();
    draft.scene.is_list = true;
    draft.scene.summary = summary(stack, &trees);
    if trees.len() < all {
        if !has_trees {
            draft.scene.summary = "This template has only the CDK's own condition.".to_owned();
        }
        draft.scene.notices.push("CDKMetadataAvailable is left out.".to_owned());
    }
    if let Some(target) = &draft.target {
        trees = trees::involving(stack, trees, &target.selection);
        let dropped = stack.conditions.len() - trees.iter().filter(|tree| tree.is_named()).count();
        if dropped > 0 {
            draft.scene.hidden.push(count(dropped, "condition") + " out of focus");
        }
        if trees.is_empty() {
            draft.scene.summary = format!("No condition involves {}.", target.selection.name);
        }
    }
    let readers = readers(stack);
    for tree in &trees {
        draw_tree(draft, tree, &readers);
    }
    // Lines share a trunk, on which those that count must lie on top.
    draft.scene.edges.order_by_key(|edge| (edge.active, matches!(edge.stroke, Stroke::Deciding(_))));
    if draft.target.is_none() {
        nested::draw(draft, has_trees);
    }
}

fn summary(stack: &Stack, trees: &[Tree]) -> String {
    if trees.is_empty() {
        return "This template has no conditions.".to_owned();
    }
    let mut parts = Vec::new();
    let mut values = Vec::new();
    for tree in trees {
        if let Head::Named(index) = tree.head {
            values.push(stack.conditions[index].value);
        }
    }
    if !values.is_empty() {
        parts.push(count(values.len(), "condition"));
    }
    for (truth, word) in [(Truth::True, "true"), (Truth::False, "false"), (Truth::Undecided, "undecided")] {
        let number = values.iter().filter(|value| **value == truth).count();
        if number > 0 {
            parts.push(format!("{number} {word}"));
        }
    }
    let inline = trees.len() - values.len();
    if inline > 0 {
        parts.push(count(inline, "inline condition"));
    }
    parts.join(" · ")
}

/// How often each condition is named, by its index.
fn readers(stack: &Stack) -> HashMap<usize, usize> {
    let mut readers = HashMap::default();
    for state in &stack.references {
        if let Some(Item::Condition(index)) = state.target {
            *readers.entry(index).or_default() += 1;
        }
    }
    readers
}

fn draw_tree(draft: &mut Draft, tree: &Tree, readers: &HashMap<usize, usize>) {
    let stack = &**draft.stack;
    let path = draft.scene.stack.clone();
    let head = match &tree.head {
        Head::Named(index) => {
            let owner = Item::Condition(*index);
            let mut node = draft.item(&path, stack, owner).into_row();
            if tree.controlled.is_empty() && !readers.contains_key(index) {
                node.card = node.card.line(LineStyle::Caption, "unused");
            }
            let id = format!("{}:", node.id);
            let head = draft.add(node);
            let expr = &stack.template.conditions[*index].expr;
            let root = Operands { draft, owner }.condition(expr, &id);
            let state = stack.conditions[*index];
            // A forced condition is cut off from its definition.
            let stroke = if state.forced { Stroke::Value } else { Stroke::Deciding(state.value) };
            let notes = vec![Note::new("Defined as", "this").at(expr.span)];
            draft.connect(Edge { notes, ..Edge::new(root, head, stroke, (!state.forced).into()) });
            head
        }
        Head::Inline { owner, expr, id } => Operands { draft, owner: *owner }.condition(expr, id),
    };
    for controlled in &tree.controlled {
        let (node, what) = match &controlled.branching {
            Some(branching) => (branches(draft, controlled, branching), "which branch is taken"),
            None => (switched(draft, controlled.owner), "whether it exists"),
        };
        let node = draft.add(node);
        let notes = vec![Note::new("Decides", what).at(controlled.condition.span)];
        draft.connect(Edge { notes, ..Edge::new(head, node, Stroke::Decides, controlled.reached) });
    }
}

fn switched(draft: &mut Draft, owner: Item) -> Node {
    let stack = &**draft.stack;
    let path = draft.scene.stack.clone();
    let mut node = draft.named(&path, stack, owner, None).into_row();
    node.card = node.card.verdict(stack.enabled(owner), ["enabled", "disabled", "undecided"]);
    node
}

/// One `if`, with both its branches.
fn branches(draft: &mut Draft, controlled: &Controlled, branching: &Branching) -> Node {
    let stack = &**draft.stack;
    let path = draft.scene.stack.clone();
    let node = draft.named(&path, stack, controlled.owner, Some(branching.call.span));
    let mut node = node.with_property(&branching.property).into_row();
    if let Some(key) = &branching.key {
        node.card = node.card.line(LineStyle::Caption, &**key);
    }
    let truth = stack.truth(&controlled.condition);
    let arguments = branching.call.as_call().map_or(&[][..], |call| call.arguments.items());
    for (index, word, taken) in [(1, "then", truth), (2, "else", !truth)] {
        let value = arguments.get(index).map(|branch| stack.evaluate(branch));
        let preview = |limit| value.as_ref().map_or_else(|| "(left out)".to_owned(), |value| value.preview(limit));
        node.card = node.card.line(LineStyle::Branch(taken), format!("{word} {}", preview(BRANCH_CHARACTERS)));
        let label = match taken {
            Truth::True => "Taken",
            Truth::False => "Not taken",
            Truth::Undecided => "Possible",
        };
        node.notes.push(Note::new(label, format!("{word} {}", preview(NOTE_CHARACTERS))));
    }
    node
}
