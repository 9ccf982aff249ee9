//! Follows an expression back through parameters, outputs, groups and imports, to where its value is made.
//!
//! An evaluated id is only a label, which means nothing in another stack. So ids are followed in the text.

use std::cell::Cell;

use super::imports::{Import, Outside};
use super::tree::Tree;
use crate::dialect::aws::NO_VALUE;
use crate::dialect::{Function, passed_path};
use crate::eval::{self, NONE_TYPE, VALUE_TYPE};
use crate::limits;
use crate::source::HashSet;
use crate::template::{Call, Expr};
use crate::value::{Value, python};

const MOST_DEPTH: usize = 100;

#[derive(Clone)]
pub(super) enum Source<'a> {
    /// A literal, a list, a map, or a call that computes something new.
    Written {
        scope: usize,
        expr: &'a Expr,
    },
    Resource(usize),
    /// A parameter that no outer stack sets.
    Parameter {
        scope: usize,
        index: usize,
    },
    Import {
        scope: usize,
        outside: Outside,
    },
}

#[derive(Clone)]
pub(super) struct Origin<'a> {
    pub source: Source<'a>,
    /// The keys that lead on into it, where they cannot be followed: `[0]`.
    pub steps: String,
    /// It is on a branch that may not be taken.
    pub is_undecided: bool,
}

impl<'a> From<Source<'a>> for Origin<'a> {
    fn from(source: Source<'a>) -> Self {
        Self { source, steps: String::new(), is_undecided: false }
    }
}

/// The alternatives. Empty for what is absent.
pub(super) type Origins<'a> = Vec<Origin<'a>>;

pub(super) struct Follower<'a> {
    pub tree: &'a Tree<'a>,
    steps_left: Cell<usize>,
    depth: Cell<usize>,
    /// Whether a limit has stopped it somewhere.
    pub gave_up: Cell<bool>,
}

impl<'a> Follower<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        Self { tree, steps_left: limits::ARCHITECTURE_STEPS.into(), depth: 0.into(), gave_up: false.into() }
    }

    /// Does one step of work, unless the limits are reached.
    pub fn within_limits<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        if self.steps_left.get() == 0 || self.depth.get() == MOST_DEPTH {
            self.gave_up.set(true);
            return T::default();
        }
        self.steps_left.set(self.steps_left.get() - 1);
        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// Where a resource's properties are written. A group's member has them in the group.
    pub fn properties(&self, node: usize) -> Origins<'a> {
        let scope = self.tree.scope(node);
        if let Some(holder) = scope.holder.filter(|_| scope.stack.group.is_some()) {
            return self.passed(holder);
        }
        let node = &self.tree.nodes[node];
        let written = scope.stack.template.resources[node.index].properties();
        written.map(|expr| self.resolve(node.scope, expr)).unwrap_or_default()
    }

    /// What a resource passes to the stack or the members inside it.
    pub fn passed(&self, holder: usize) -> Origins<'a> {
        let keys = passed_path(&self.tree.state(holder).resolved_type);
        keys.iter().fold(self.properties(holder), |origins, key| self.step(&origins, key))
    }

    fn resolve(&self, scope: usize, expr: &'a Expr) -> Origins<'a> {
        self.within_limits(|| {
            let followed = expr.as_call().and_then(|call| self.follow_call(scope, expr, call));
            followed.unwrap_or_else(|| vec![Source::Written { scope, expr }.into()])
        })
    }

    /// `None` for a call that makes a value of its own.
    fn follow_call(&self, scope: usize, expr: &'a Expr, call: &'a Call) -> Option<Origins<'a>> {
        let stack = self.tree.scopes[scope].stack;
        let operands = call.operands();
        let text = |operand: &Expr| python::text(&stack.evaluate(operand));
        let selectors = || Vec::from_iter(operands.iter().skip(1).map(text));
        match call.function {
            _ if call.fault.is_some() => None,
            Function::If => {
                let branch = |at: usize| operands.get(at).map(|branch| self.resolve(scope, branch)).unwrap_or_default();
                Some(match stack.truth(operands.first()?).decided() {
                    Some(taken) => branch(if taken { 1 } else { 2 }),
                    None => undecided([branch(1), branch(2)].concat(), true),
                })
            }
            Function::GetParam | Function::ParameterRef => {
                let name = text(operands.first()?);
                if name == NO_VALUE {
                    return Some(Vec::new());
                }
                let index = stack.template.parameters.get_index_of(&*name)?;
                Some(self.along(self.parameter(scope, index, &name), &selectors()))
            }
            Function::GetResource | Function::GetAttr => {
                let node = self.tree.find(scope, &text(operands.first()?));
                Some(node.map(|node| self.attribute(node, &selectors())).unwrap_or_default())
            }
            Function::Select => Some(self.step(&self.resolve(scope, operands.get(1)?), &text(&operands[0]))),
            Function::External => Some(match self.tree.import(scope, expr)? {
                Import::Joined { scope, output } => self.output(scope, output),
                Import::Outside(outside) => vec![Source::Import { scope, outside }.into()],
            }),
            _ => None,
        }
    }

    fn parameter(&self, scope: usize, index: usize, name: &str) -> Origins<'a> {
        let own = &self.tree.scopes[scope];
        let setting = own.stack.parameters[index].settings.first();
        match own.holder {
            Some(holder) if setting.is_some_and(|setting| setting.origin == eval::Origin::Property) => {
                self.step(&self.passed(holder), name)
            }
            _ => vec![Source::Parameter { scope, index }.into()],
        }
    }

    fn output(&self, scope: usize, index: usize) -> Origins<'a> {
        let stack = self.tree.scopes[scope].stack;
        if !stack.outputs[index].enabled.possible() {
            return Vec::new();
        }
        self.resolve(scope, &stack.template.outputs[index].value)
    }

    /// Without selectors, this is the resource's id.
    fn attribute(&self, node: usize, selectors: &[String]) -> Origins<'a> {
        let own = &self.tree.nodes[node];
        let Some(inner) = own.inner else {
            return match &*own.type_name {
                NONE_TYPE => Vec::new(),
                VALUE_TYPE => self.along(self.properties(node), selectors),
                _ => vec![Source::Resource(node).into()],
            };
        };
        let scope = &self.tree.scopes[inner];
        let key = selectors.first().map_or("OS::stack_id", String::as_str);
        let path = selectors.get(1..).unwrap_or_default();
        if let Some(dotted) = key.strip_prefix("resource.") {
            let mut parts = dotted.splitn(2, '.');
            let member = self.tree.find(inner, parts.next().unwrap_or_default());
            let selectors = Vec::from_iter(parts.map(String::from).chain(path.iter().cloned()));
            return member.map(|member| self.attribute(member, &selectors)).unwrap_or_default();
        }
        if scope.stack.group.is_some() {
            if let ("refs", [position]) = (key, path)
                && let Ok(position) = position.parse::<usize>()
                && let Some(&Some(member)) = scope.nodes.get(position)
            {
                return self.attribute(member, &[]);
            }
            let of_each = match key {
                "OS::stack_id" | "refs" | "refs_map" => &[],
                "attributes" | "outputs" | "outputs_list" => path,
                _ => selectors,
            };
            let of_member = |member: &usize| self.within_limits(|| self.attribute(*member, of_each));
            return scope.nodes.iter().flatten().flat_map(of_member).collect();
        }
        match scope.stack.template.outputs.get_index_of(key.trim_start_matches("Outputs.")) {
            Some(index) => self.along(self.output(inner, index), path),
            None => vec![Source::Resource(node).into()],
        }
    }

    fn along(&self, origins: Origins<'a>, path: &[String]) -> Origins<'a> {
        path.iter().fold(origins, |origins, key| self.step(&origins, key))
    }

    /// Where the part at a key or an index comes from.
    pub fn step(&self, origins: &[Origin<'a>], key: &str) -> Origins<'a> {
        let mut found = Vec::new();
        for origin in origins {
            let inside = self.within_limits(|| self.step_inside(origin, key));
            let inside =
                inside.unwrap_or_else(|| vec![Origin { steps: format!("{}[{key}]", origin.steps), ..origin.clone() }]);
            found.extend(undecided(inside, origin.is_undecided));
        }
        found
    }

    fn step_inside(&self, origin: &Origin<'a>, key: &str) -> Option<Origins<'a>> {
        let Source::Written { scope, expr } = origin.source else { return None };
        if expr.as_map().is_some() {
            return Some(expr.get(key).map(|entry| self.resolve(scope, entry)).unwrap_or_default());
        }
        let call = expr.as_call();
        if let Some(merge) = call.filter(|call| call.function == Function::MapMerge) {
            return Some(merge.operands().iter().flat_map(|map| self.step(&self.resolve(scope, map), key)).collect());
        }
        if let Some((Function::Split, [comma, text])) = call.map(|call| (call.function, call.operands()))
            && comma.as_str() == Some(",")
        {
            return Some(self.step(&self.resolve(scope, text), key));
        }
        let index: usize = key.parse().ok()?;
        self.items(origin)?.into_iter().nth(index)
    }

    /// Where each item of a list comes from, if that is written. A list stays one while it travels as text.
    pub fn items(&self, origin: &Origin<'a>) -> Option<Vec<Origins<'a>>> {
        let Source::Written { scope, expr } = origin.source else { return None };
        let of_list = |list: &'a Expr| {
            let mut items = Vec::new();
            for inner in self.resolve(scope, list) {
                items.extend(self.within_limits(|| self.items(&inner)).unwrap_or_else(|| vec![vec![inner]]));
            }
            items
        };
        let items: Vec<Origins> = match expr.as_call().map(|call| (call.function, call.operands())) {
            _ if !origin.steps.is_empty() => return None,
            None => {
                expr.as_list()?.iter().map(|item| self.resolve(scope, item)).filter(|item| !item.is_empty()).collect()
            }
            Some((Function::Join, [comma, list])) if comma.as_str() == Some(",") => of_list(list),
            Some((Function::Split | Function::StrSplit, [comma, text])) if comma.as_str() == Some(",") => {
                match &self.resolve(scope, text)[..] {
                    [whole] => self.within_limits(|| self.items(whole)).unwrap_or_else(|| vec![vec![whole.clone()]]),
                    _ => of_list(text),
                }
            }
            Some((Function::ListConcat | Function::ListConcatUnique, lists)) => {
                lists.iter().flat_map(of_list).collect()
            }
            _ => return None,
        };
        Some(items.into_iter().map(|item| undecided(item, origin.is_undecided)).collect())
    }

    /// For a value that was not reached by way of an evaluated one.
    pub fn value(&self, origin: &Origin<'a>) -> Value {
        match origin.source {
            _ if !origin.steps.is_empty() => Value::unknown("…"),
            Source::Written { scope, expr } => self.tree.scopes[scope].stack.evaluate(expr),
            Source::Parameter { scope, index } => self.tree.scopes[scope].stack.parameters[index].value.clone(),
            _ => Value::unknown("…"),
        }
    }

    /// The origins that are resources, at any depth.
    pub fn resources(&self, origins: &[Origin<'a>]) -> Origins<'a> {
        let mut found = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = Vec::from_iter(origins.iter().rev().cloned());
        while let Some(origin) = pending.pop() {
            match origin.source {
                Source::Resource(_) => found.push(origin),
                Source::Written { scope, expr }
                    if expr.constant.is_none() && seen.insert((scope, std::ptr::from_ref(expr))) =>
                {
                    let inside = Vec::from_iter(expr.children().flat_map(|child| self.resolve(scope, child)));
                    // A query may keep any part of its data.
                    let is_query = expr.as_call().is_some_and(|call| call.function == Function::Yaql);
                    pending.extend(undecided(inside, origin.is_undecided || is_query).into_iter().rev());
                }
                _ => {}
            }
        }
        found
    }
}

fn undecided(mut origins: Origins, is_undecided: bool) -> Origins {
    for origin in &mut origins {
        origin.is_undecided |= is_undecided;
    }
    origins
}
