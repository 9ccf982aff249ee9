//! Which trees a stack has, and what each one controls.

use crate::dialect::Function;
use crate::eval::Stack;
use crate::scene::draft::condition_index;
use crate::scene::parameters::Users;
use crate::sorting::Sorting;
use crate::source::{HashMap, HashSet, Span, Text};
use crate::template::{Expr, Field, Item};
use crate::trace::{self, Selection};
use crate::value::Truth;

pub(super) struct Tree {
    pub head: Head,
    pub controlled: Vec<Controlled>,
}

pub(super) enum Head {
    /// A declared condition, by its index.
    Named(usize),
    /// One that is written where it is used.
    Inline { owner: Item, expr: Expr, id: String },
}

/// A resource or an output that a condition turns on, or an `if` in one.
pub(super) struct Controlled {
    pub owner: Item,
    pub condition: Expr,
    /// False for an `if` on a branch that is not taken.
    pub reached: Truth,
    pub branching: Option<Branching>,
}

pub(super) struct Branching {
    pub call: Expr,
    pub property: String,
    /// The key that the `if` stands under, where the property ends at a function further out.
    pub key: Option<Text>,
}

impl Tree {
    pub fn is_named(&self) -> bool {
        matches!(self.head, Head::Named(_))
    }
}

/// The declared conditions in their order, then the inline ones.
pub(super) fn of(stack: &Stack) -> Vec<Tree> {
    let template = &stack.template;
    let named = |index| Tree { head: Head::Named(index), controlled: Vec::new() };
    let mut trees: Vec<Tree> = (0..template.conditions.len()).map(named).collect();
    // A parameter that serves as a condition has one tree, however often it does.
    let mut by_parameter: HashMap<usize, usize> = HashMap::default();
    for owner in template.items().filter(|item| matches!(item, Item::Resource(_) | Item::Output(_))) {
        for controlled in controlled_in(stack, owner) {
            let expr = &controlled.condition;
            let index = match (condition_index(stack, expr), whole_parameter(stack, expr)) {
                (Some(index), _) => index,
                (None, Some(parameter)) => *by_parameter.entry(parameter).or_insert(trees.len()),
                (None, None) => trees.len(),
            };
            if index == trees.len() {
                let part = controlled.branching.as_ref().map_or("condition", |branching| &branching.property);
                let id = format!("{}.{part}:", template.declaration(owner).name);
                trees.push(Tree { head: Head::Inline { owner, expr: expr.clone(), id }, controlled: Vec::new() });
            }
            trees[index].controlled.push(controlled);
        }
    }
    for tree in &mut trees {
        tree.controlled.order_by_key(|controlled| controlled.branching.is_some());
    }
    trees
}

fn controlled_in(stack: &Stack, owner: Item) -> Vec<Controlled> {
    let template = &stack.template;
    let mut found = Vec::new();
    let mut keys: HashMap<Span, Text> = HashMap::default();
    for (field, expr) in template.fields(owner) {
        if field == Field::Condition {
            found.push(Controlled { owner, condition: expr.clone(), reached: Truth::True, branching: None });
        }
        expr.walk(&mut |part| {
            let calls = part.entries().iter().filter(|entry| entry.value.as_call().is_some());
            keys.extend(calls.map(|entry| (entry.value.span, entry.key.clone())));
        });
    }
    template.visit_calls(owner, &mut |cursor, expr, call| {
        if call.function != Function::If || cursor.in_condition {
            return;
        }
        let Some(condition) = call.arguments.items().first() else { return };
        let reached = Truth::all(cursor.guards.iter().map(|guard| {
            let truth = stack.truth(&guard.condition);
            if guard.branch { truth } else { !truth }
        }));
        let property = trace::part_name(cursor.field, &cursor.path, template.version);
        let key = keys.get(&expr.span).filter(|key| !property.ends_with(&***key)).cloned();
        let branching = Some(Branching { call: expr.clone(), property, key });
        found.push(Controlled { owner, condition: condition.clone(), reached, branching });
    });
    found
}

/// The declared parameter that a call reads, or reads a part of.
pub(super) fn parameter_read(stack: &Stack, expr: &Expr) -> Option<usize> {
    let call = expr.as_call().filter(|call| matches!(call.function, Function::GetParam | Function::ParameterRef))?;
    let name = stack.evaluate(call.operands().first()?);
    stack.template.parameters.get_index_of(name.as_str()?)
}

fn whole_parameter(stack: &Stack, expr: &Expr) -> Option<usize> {
    match expr.as_call()?.operands() {
        [name] if name.constant.is_some() => parameter_read(stack, expr),
        _ => None,
    }
}

/// The parameters and conditions that a tree names.
fn reads(stack: &Stack, head: &Head) -> Vec<Item> {
    let expr = match head {
        Head::Named(index) => &stack.template.conditions[*index].expr,
        Head::Inline { expr, .. } => expr,
    };
    let mut items = Vec::new();
    expr.walk(&mut |part| {
        items.extend(condition_index(stack, part).map(Item::Condition));
        items.extend(parameter_read(stack, part).map(Item::Parameter));
    });
    items
}

/// The trees that something feeds, and those that feed it. `trees` are all of the stack's.
pub(super) fn involving(stack: &Stack, mut trees: Vec<Tree>, selection: &Selection) -> Vec<Tree> {
    let Some(focus) = selection.kind.find(&stack.template, &selection.name) else { return Vec::new() };
    let mut pending = Vec::new();
    match focus {
        Item::Condition(index) => pending.push(index),
        Item::Resource(_) | Item::Output(_) => {
            for (index, tree) in trees.iter_mut().enumerate() {
                tree.controlled.retain(|controlled| controlled.owner == focus);
                if !tree.controlled.is_empty() {
                    pending.push(index);
                }
            }
        }
        _ => {}
    }
    let mut feeding = HashSet::default();
    while let Some(index) = pending.pop() {
        if !feeding.insert(index) {
            continue;
        }
        for item in reads(stack, &trees[index].head) {
            if let Item::Condition(read) = item {
                pending.push(read);
            }
        }
    }
    let mut fed = HashSet::from_iter(Users::of(stack).reach(focus));
    fed.insert(focus);
    let is_kept = |(index, tree): &(usize, Tree)| {
        feeding.contains(index) || reads(stack, &tree.head).iter().any(|item| fed.contains(item))
    };
    trees.into_iter().enumerate().filter(is_kept).map(|(_, tree)| tree).collect()
}
